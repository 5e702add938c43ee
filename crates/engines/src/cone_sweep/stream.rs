//! A box laid out as one *stream* of cells, in which each vector leads back by a fixed distance. Each row has *padding* at its end,
//! where a vector lands that leaves the box.

use std::ops::Range;

use grundy_base::error::Result;
use grundy_base::watch::Watch;
use grundy_games::game::Cone;
use grundy_planner::Region;

use super::lanes::{Cell, Count};
use super::ring::Offsets;

/// No stream of this many cells could be held.
const TOO_MANY_CELLS: f64 = 1e15;

#[derive(Clone)]
pub struct Stream {
    /// Its last heap runs along the rows.
    region: Region,
    strides: Vec<u64>,
    pub length: usize,
    pub cones: Vec<Offsets>,
}

impl Stream {
    pub fn new(cones: &[Cone], region: Region) -> Option<Self> {
        let mut strides = vec![0; region.0.len()];
        let mut length = 1;
        for (heap, side) in region.sides().into_iter().enumerate().rev() {
            let side = side + if heap == 0 { 0 } else { longest_step(cones, heap) };
            strides[heap] = length;
            length = (length as f64 * (side as f64) < TOO_MANY_CELLS).then(|| length * side)?;
        }
        let offset = |vector: &Vec<u64>| {
            vector.iter().zip(&strides).map(|(amount, stride)| amount * stride).sum::<u64>()
                as usize
        };
        let offsets = |cone: &Cone| Offsets {
            apexes: cone.apexes.iter().map(offset).collect(),
            generators: cone.generators.iter().map(offset).collect(),
        };
        Some(Self {
            cones: cones.iter().map(offsets).collect(),
            region,
            strides,
            length: length as usize,
        })
    }

    pub fn place_of(&self, position: impl Iterator<Item = u64>) -> usize {
        let terms = position.zip(&self.region.0).zip(&self.strides);
        terms.map(|((size, range), stride)| (size - range.start) * stride).sum::<u64>() as usize
    }

    /// The places from that of a position to the end of its row.
    pub fn row_from(&self, first: &[u64]) -> Range<usize> {
        let last = first.len() - 1;
        let start = self.place_of(first.iter().copied());
        start..start + (self.region.0[last].end - first[last]) as usize
    }

    /// Visits the first position of each, in order.
    pub fn for_each_row(
        &self,
        watch: &Watch,
        visit: &mut dyn FnMut(&[u64]) -> Result<()>,
    ) -> Result<()> {
        let mut firsts = self.region.clone();
        let along = firsts.0.last_mut().expect("there is a heap");
        along.end = along.start + 1;
        firsts.try_for_each(|first| watch.poll().and_then(|()| visit(first)))
    }

    /// Drops what it can of the positions whose heaps sum to less than `frontier`, which are saturated, and moves the cells of the rest up.
    ///
    /// A saturated position takes every value, with a claim of one more than its depth. No depth is above that of a position with
    /// greater heaps. So the first saturated option on each way down blocks all that those behind it would, and a rim of one step is enough.
    pub fn shrink<C: Count>(
        self,
        watch: &Watch,
        cones: &[Cone],
        frontier: u64,
        cells: &mut Vec<Cell<C>>,
    ) -> Result<Self> {
        let shortfall = self.region.greatest_depth() - frontier;
        let kept = self.region.0.iter().enumerate().map(|(heap, range)| {
            (range.end - 1).saturating_sub(shortfall + longest_step(cones, heap)).max(range.start)
                ..range.end
        });
        let smaller = Self::new(cones, Region(kept.collect())).expect("a larger box was laid out");
        let mut end = 0;
        smaller.for_each_row(watch, &mut |first| {
            let row = smaller.row_from(first);
            cells.copy_within(self.row_from(first), row.start);
            cells[std::mem::replace(&mut end, row.end)..row.start].fill(Cell::padding());
            Ok(())
        })?;
        cells.truncate(end);
        Ok(smaller)
    }
}

/// The most that one vector takes from a heap.
fn longest_step(cones: &[Cone], heap: usize) -> u64 {
    let vectors = cones.iter().flat_map(|cone| cone.apexes.iter().chain(&cone.generators));
    vectors.map(|vector| vector[heap]).fold(0, u64::max)
}
