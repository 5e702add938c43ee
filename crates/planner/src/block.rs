//! How results leave an engine: as finished blocks, in any order, from any thread.

use std::io;

use grundy_base::checkpoint::{Reader, Writer};
use grundy_base::error::{Error, Result};

use super::table::TallySink;
use super::{Context, PerHeap, Region};

/// Every offset of a [`Block`] is below this, which leaves room to add a cell's distance from a corner.
pub const OFFSET_LIMIT: u64 = 1 << 31;

/// The results on one region, viewed in whatever layout the engine had them.
pub struct Block<'a> {
    pub region: Region,
    pub strides: PerHeap,
    /// A cell's result is `base` plus its offset.
    pub base: u64,
    pub offsets: &'a [u32],
}

impl Block<'_> {
    /// The part of the block that lies in `region`.
    pub fn clipped(&self, region: &Region) -> Option<Self> {
        let region = self.region.intersection(region)?;
        let offsets = &self.offsets[self.region.offset_of(&region, &self.strides) as usize..];
        Some(Self { region, strides: self.strides.clone(), base: self.base, offsets })
    }
}

/// A fold over an engine's results. Every cell asked for arrives exactly once, and no block cuts
/// through one of the engine's pages.
pub trait Sink: Sync {
    fn block(&self, block: &Block) -> Result<()>;

    /// About what it does with each cell, where that is enough to make a short job worth threads.
    fn seconds_per_cell(&self) -> f64 {
        0.0
    }

    /// Two blocks with the same results, which differ only in that two heaps have changed places.
    fn mirrored(&self, block: &Block, mirror_image: &Block) -> Result<()> {
        self.block(block)?;
        self.block(mirror_image)
    }

    /// Every position of `region` has its depth as its value.
    fn saturated(&self, region: &Region) -> Result<()>;

    /// Itself, if it keeps only the figures of what it gets. An engine may then hand those over in place of the cells.
    fn as_tally(&self) -> Option<&TallySink> {
        None
    }

    /// Its part in a checkpoint, if it can have one.
    fn resumable(&self) -> Option<&dyn Resumable> {
        None
    }
}

/// A sink that can be saved between blocks.
pub trait Resumable {
    /// What it keeps, in words that no release may change.
    fn kind(&self) -> String;

    /// The output gets only what has come since the last save.
    fn save(&self, frontier: &mut Writer, output: &mut Writer);

    fn load(&self, frontier: &mut Reader, output: &mut Reader) -> io::Result<()>;
}

/// Page sides for an engine that has no tiles of its own: powers of two, as near a cube as fits.
pub fn page_sides(region: &Region) -> Vec<u64> {
    const CELLS: u64 = 4096;
    let lengths = region.sides();
    let mut sides = vec![1; lengths.len()];
    for _ in 0..CELLS.ilog2() {
        let can_grow = (0..sides.len()).rev().filter(|&heap| sides[heap] < lengths[heap]);
        let Some(heap) = can_grow.min_by_key(|&heap| sides[heap]) else { break };
        sides[heap] *= 2;
    }
    sides
}

/// Asks `result` for each position of the region, and delivers them in the pages of [`page_sides`].
pub fn deliver_each(
    context: &Context,
    region: &Region,
    sink: &dyn Sink,
    mut result: impl FnMut(&[u64]) -> Result<u64>,
) -> Result<()> {
    deliver_pages(context, region, sink, |page, results| {
        page.try_for_each(|position| result(position).map(|result| results.push(result)))
    })
}

/// The same, but `fill` puts the results of a whole page into an empty list.
pub fn deliver_pages(
    context: &Context,
    region: &Region,
    sink: &dyn Sink,
    mut fill: impl FnMut(&Region, &mut Vec<u64>) -> Result<()>,
) -> Result<()> {
    let sides = page_sides(region);
    let too_far_apart = || Error::too_large("the results here lie 2^31 or more apart");
    region.pages(&sides).try_for_each(|page| {
        context.budget.watch.poll()?;
        let page = region.page(page, &sides);
        let mut results = Vec::new();
        fill(&page, &mut results)?;
        let base = *results.iter().min().expect("a page has a cell");
        let offset =
            |result: &u64| (result - base < OFFSET_LIMIT).then_some((result - base) as u32);
        let offsets =
            results.iter().map(offset).collect::<Option<Vec<_>>>().ok_or_else(too_far_apart)?;
        sink.block(&Block { strides: page.strides(), region: page, base, offsets: &offsets })
    })
}
