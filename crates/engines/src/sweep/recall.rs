//! Bands that have been swept before. The table is much like itself, so half of a large sweep's bands come again, in other tiles or for other values.
//!
//! The kernel knows nothing of where it is. With [narrow](Narrow) claims, all that it reads is a few thousand bytes, counted from a floor, and
//! those are all that it changes. We call them a *scene*. If a band starts with a scene that is kept here, to the last byte, it ends as that one did.

use std::hash::BuildHasher;
use std::ops::Range;

use fearless_simd::prelude::*;
use hashbrown::DefaultHashBuilder;

use super::SIDE;
use super::kernel::{Band, Narrow};
use super::layout::Lanes;
use super::sheet::QUARTER;
use super::tuning::{SCENES_KEPT, SCENES_NOTED};
use super::width::{MOST_COLUMNS, Width};

/// A word has a byte for each of this many diagonals.
const PACKED: usize = size_of::<u32>();

#[derive(Default)]
pub struct Recall {
    /// The start of the band under way.
    scene: Scene,
    hash: u64,
    hasher: DefaultHashBuilder,
    /// The hashes of recent scenes. Most never come again, so one is kept only when it is met for the second time.
    noted: Vec<u64>,
    kept: Vec<Swept>,
}

#[derive(Default)]
struct Scene {
    diagonals: Range<usize>,
    /// The rows, the columns, and then the cells.
    claims: Vec<Lanes>,
}

#[derive(Default)]
struct Swept {
    hash: u64,
    before: Scene,
    after: Scene,
    /// Empty unless they were recorded.
    takes: Vec<Lanes>,
}

impl Recall {
    pub fn bytes(&self) -> usize {
        let lanes = |swept: &Swept| {
            swept.before.claims.capacity() + swept.after.claims.capacity() + swept.takes.capacity()
        };
        size_of_val(&self.noted[..])
            + self.kept.iter().map(lanes).sum::<usize>() * size_of::<Lanes>()
    }

    /// Does the work of the kernel on a band that is on the bench, and says whether it could.
    #[inline(always)]
    pub fn replay<S: Simd, W: Width<S>>(
        &mut self,
        simd: S,
        band: &mut Band,
        narrow: Narrow,
        takes: &mut [Lanes],
    ) -> bool {
        self.scene.capture::<S, W>(simd, band, narrow);
        let digest = self.scene.digest::<S, W>(simd);
        self.hash = self.hasher.hash_one((digest.0, &band.diagonals, takes.len()));
        let Some(swept) = self.kept.get(self.hash as usize % SCENES_KEPT) else { return false };
        let is_same = swept.hash == self.hash
            && swept.takes.len() == takes.len()
            && swept.before.equals::<S, W>(simd, &self.scene);
        if !is_same {
            return false;
        }
        swept.after.restore::<S, W>(simd, band, narrow);
        takes.copy_from_slice(&swept.takes);
        true
    }

    /// After the kernel has swept a band that could not be replayed.
    #[inline(always)]
    pub fn note<S: Simd, W: Width<S>>(
        &mut self,
        simd: S,
        band: &Band,
        narrow: Narrow,
        takes: &[Lanes],
    ) {
        self.noted.resize(SCENES_NOTED, 0);
        let noted = &mut self.noted[self.hash as usize % SCENES_NOTED];
        if std::mem::replace(noted, self.hash) == self.hash {
            self.kept.resize_with(SCENES_KEPT, Swept::default);
            let swept = &mut self.kept[self.hash as usize % SCENES_KEPT];
            swept.hash = self.hash;
            std::mem::swap(&mut swept.before, &mut self.scene);
            swept.after.capture::<S, W>(simd, band, narrow);
            takes.clone_into(&mut swept.takes);
        }
    }
}

impl Scene {
    #[inline(always)]
    fn capture<S: Simd, W: Width<S>>(&mut self, simd: S, band: &Band, narrow: Narrow) {
        self.diagonals = band.diagonals.clone();
        let cells = band.claims[band.diagonals.clone()].chunks(PACKED);
        self.claims.resize(2 * QUARTER + cells.len(), Lanes::ZERO);
        let (lines, packed) = self.claims.split_at_mut(2 * QUARTER);
        for (value, [rows, columns]) in lines.as_chunks_mut().0.iter_mut().enumerate() {
            for vector in 0..W::COLUMNS {
                rows.write(vector, band.bench.rows[value].higher::<S, W, W::Bytes>(simd, vector));
            }
            *columns = band.bench.columns[value];
        }
        let zero = W::Words::splat(simd, 0);
        for (packed, diagonals) in packed.iter_mut().zip(cells) {
            let mut bytes = [zero; MOST_COLUMNS];
            for claims in diagonals.iter().rev() {
                for (vector, bytes) in bytes[..W::COLUMNS].iter_mut().enumerate() {
                    *bytes =
                        *bytes << u8::BITS | narrow.of_cells::<S, W>(claims.read(simd, vector));
                }
            }
            (0..W::COLUMNS).for_each(|vector| packed.write(vector, bytes[vector]));
        }
    }

    #[inline(always)]
    fn restore<S: Simd, W: Width<S>>(&self, simd: S, band: &mut Band, narrow: Narrow) {
        let (lines, packed) = self.claims.split_at(2 * QUARTER);
        for (value, [rows, columns]) in lines.as_chunks().0.iter().enumerate() {
            band.bench.rows[value].0[..SIDE].copy_from_slice(&rows.0);
            band.bench.columns[value] = *columns;
        }
        for (packed, diagonals) in
            packed.iter().zip(band.claims[self.diagonals.clone()].chunks_mut(PACKED))
        {
            for vector in 0..W::COLUMNS {
                let mut bytes: W::Words = packed.read(simd, vector);
                for claims in &mut *diagonals {
                    // The lesser of the two keeps an idle slot at 0.
                    let before: W::Words = claims.read(simd, vector);
                    claims.write(vector, before.min((bytes & u32::from(u8::MAX)) + narrow.floor));
                    bytes >>= u8::BITS;
                }
            }
        }
    }

    /// The same diagonals have as many claims.
    #[inline(always)]
    fn equals<S: Simd, W: Width<S>>(&self, simd: S, other: &Self) -> bool {
        let mut differing = W::Words::splat(simd, 0);
        for (own, others) in self.claims.iter().zip(&other.claims) {
            for vector in 0..W::COLUMNS {
                differing |= own.read::<S, W::Words>(simd, vector)
                    ^ others.read::<S, W::Words>(simd, vector);
            }
        }
        self.diagonals == other.diagonals && differing.simd_eq(0).all_true()
    }

    /// Sums in the manner of Fletcher's checksum, which take far less time than a hash of the whole.
    #[inline(always)]
    fn digest<S: Simd, W: Width<S>>(&self, simd: S) -> Lanes {
        let mut digest = Lanes::ZERO;
        for vector in 0..W::COLUMNS {
            let [mut sum, mut mixed] = [W::Words::splat(simd, 0); 2];
            for claims in &self.claims {
                sum += claims.read::<S, W::Words>(simd, vector);
                mixed = (mixed << 5 | mixed >> 27) + sum;
            }
            digest.write(vector, mixed);
        }
        digest
    }
}
