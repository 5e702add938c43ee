//! Bands that have been swept before. The table is much like itself, so half of a large sweep's bands come again, in other tiles or for other values.
//!
//! The kernel knows nothing of where it is. With [narrow](super::encoding::Narrow) claims, all that it reads is a few thousand bytes, counted from a floor, and
//! those are all that it changes. We call them a *scene*. If a band starts with a scene that is kept here, to the last byte, it ends as that one did.
//!
//! Such bands come in long runs. So the cells that one leaves stay [packed](Packed) as the next will want them.

use std::hash::BuildHasher;

use fearless_simd::prelude::*;
use hashbrown::DefaultHashBuilder;

use super::cells::{Cells, Extremes, Packed};
use super::layout::{Lanes, are_equal, digest};
use super::sheet::QUARTER;
use super::tuning::SCENES_NOTED_PER_KEPT;
use super::width::Width;

/// For each value of a quarter, the narrow claims of the rows and those of the columns.
pub type Lines = [[Lanes; 2]; QUARTER];

pub struct Recall {
    hasher: DefaultHashBuilder,
    /// The hashes of recent scenes. Most never come again, so one is kept only when it is met for the second time.
    noted: Vec<u64>,
    /// Each in the place that its hash gives.
    kept: Vec<Option<Box<Swept>>>,
    /// The band under way, if it is to be kept.
    begun: Option<Box<Swept>>,
    /// What the kept bands take.
    bytes: usize,
}

#[derive(Default)]
struct Scene {
    lines: Lines,
    cells: Packed,
}

#[derive(Default)]
pub struct Swept {
    hash: u64,
    before: Scene,
    /// Its lines are counted from the floor before, and its cells from their own.
    after: Scene,
    /// How far the least and the greatest counter rose.
    rise: [u16; 2],
    /// Empty unless they were recorded.
    pub takes: Vec<Lanes>,
}

impl Recall {
    /// With room for this many scenes, which must be a power of two.
    pub fn new(scenes: usize) -> Self {
        Self {
            hasher: DefaultHashBuilder::default(),
            noted: vec![0; scenes * SCENES_NOTED_PER_KEPT],
            kept: (0..scenes).map(|_| None).collect(),
            begun: None,
            bytes: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.noted[..]) + self.bytes
    }

    /// The band that began as this one does, with its lines on the bench, and that recorded as many `takes`.
    /// If there is none, the kernel must run, and then [`finish`](Self::finish).
    #[inline(always)]
    pub fn find<S: Simd, W: Width<S>>(
        &mut self,
        simd: S,
        lines: &Lines,
        cells: &Packed,
        takes: usize,
    ) -> Option<&Swept> {
        let lines_digest = digest::<S, W>(simd, lines.as_flattened());
        let hash = self.hasher.hash_one((lines_digest, cells.digest, takes));
        let kept = place_of(&mut self.kept, hash);
        if let Some(swept) = kept
            && (swept.hash, swept.takes.len()) == (hash, takes)
            && swept.before.is::<S, W>(simd, lines, cells)
        {
            return kept.as_deref();
        }
        if std::mem::replace(place_of(&mut self.noted, hash), hash) == hash {
            self.bytes -= kept.as_ref().map_or(0, |swept| swept.bytes());
            let swept = self.begun.insert(kept.take().unwrap_or_default());
            swept.hash = hash;
            swept.before.lines = *lines;
            swept.before.cells = *cells;
        }
        None
    }

    /// Keeps the band that the kernel has just swept, if it has now been met twice.
    #[inline(always)]
    pub fn finish<S: Simd, W: Width<S>>(
        &mut self,
        simd: S,
        lines: &Lines,
        cells: &mut Cells,
        [before, after]: [Extremes; 2],
        takes: &[Lanes],
    ) {
        let (Some(mut swept), Some(narrow)) = (self.begun.take(), after.narrow()) else { return };
        swept.after.lines = *lines;
        swept.after.cells = *cells.packed::<S, W>(simd, narrow);
        swept.rise = [after.least - before.least, after.greatest - before.greatest];
        takes.clone_into(&mut swept.takes);
        self.bytes += swept.bytes();
        let place = place_of(&mut self.kept, swept.hash);
        *place = Some(swept);
    }
}

/// The length is a power of two.
#[inline(always)]
fn place_of<T>(places: &mut [T], hash: u64) -> &mut T {
    &mut places[hash as usize & (places.len() - 1)]
}

impl Scene {
    #[inline(always)]
    fn is<S: Simd, W: Width<S>>(&self, simd: S, lines: &Lines, cells: &Packed) -> bool {
        self.cells.diagonals == cells.diagonals
            && are_equal::<S, W>(simd, &self.cells.bytes, &cells.bytes)
            && are_equal::<S, W>(simd, self.lines.as_flattened(), lines.as_flattened())
    }
}

impl Swept {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.takes.capacity() * size_of::<Lanes>()
    }

    pub fn lines_after(&self) -> &Lines {
        &self.after.lines
    }

    /// Leaves the cells as this band did, and gives their counters.
    #[inline(always)]
    pub fn replay(&self, cells: &mut Cells, before: Extremes) -> Extremes {
        let after = Extremes {
            least: before.least + self.rise[0],
            greatest: before.greatest + self.rise[1],
        };
        cells.set_packed(&self.after.cells, after.narrow().expect("a kept scene is narrow"));
        after
    }
}
