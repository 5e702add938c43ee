//! A formula worked out on each block as an engine finishes it, so that no table is kept.

use fearless_simd::Level;
use grundy_base::error::Result;
use grundy_base::watch::Watch;
use grundy_games::expression::Quantity;
use grundy_planner::table::{Entries, Source, Windows};
use grundy_planner::{Block, Region, Session, Sink, for_each_run};

use super::job::OneJob;
use crate::evaluator::{Evaluator, Lookup, Reading};
use crate::frame::Frame;

const CELLS_PER_WINDOW: u64 = 1 << 13;

type Visit<'v> = dyn Fn(&Region, &Entries) -> Result<()> + Sync + 'v;

/// Visits every window of indices, in any order and from any thread, if the frame asks only about its own
/// positions, and one job gives all that it asks. Says whether it did.
pub(super) fn visit_blocks(session: &Session, frame: &Frame, visit: &Visit) -> Result<bool> {
    // Blocks come in any order, so only a table of them can be saved.
    if session.context.checkpoints.is_some() {
        return Ok(false);
    }
    // A question without arguments takes no number, and so is for a quantity.
    let asks_elsewhere = frame.questions().iter().any(|asked| !asked.arguments.is_empty());
    let Some(region) = frame.region().filter(|_| frame.is_box() && !asks_elsewhere) else {
        return Ok(false);
    };
    let Some(source) = OneJob::plan(session, frame, &region)? else { return Ok(false) };
    let sink = Blocks {
        frame,
        level: session.context.level,
        watch: &session.context.budget.watch,
        source: &source,
        job_region: region.merged(&source.groups),
        visit,
    };
    session.run_into(&source.job, &sink)?;
    Ok(true)
}

struct Blocks<'a> {
    frame: &'a Frame,
    level: Level,
    watch: &'a Watch,
    source: &'a OneJob,
    job_region: Region,
    visit: &'a Visit<'a>,
}

impl Blocks<'_> {
    /// `region` is in the job's heaps. Without a block, it is saturated.
    fn take(&self, region: &Region, block: Option<&Block>) -> Result<()> {
        let mut indices = self.frame.indices();
        for (range, heap) in indices.0.iter_mut().zip(&self.frame.dimensions) {
            if range.end > 1
                && let Some(job_heap) =
                    self.source.groups.iter().position(|heaps| heaps.contains(heap))
            {
                let first = self.job_region.0[job_heap].start;
                *range = region.0[job_heap].start - first..region.0[job_heap].end - first;
            }
        }
        let lookup = BlockLookup { blocks: self, block };
        let evaluator =
            Evaluator { frame: self.frame, level: self.level, lookup: &lookup, watch: self.watch };
        self.visit_windows(
            &evaluator,
            &Windows::new(indices, CELLS_PER_WINDOW),
            &mut Entries::default(),
        )
    }

    fn visit_windows(
        &self,
        evaluator: &Evaluator,
        windows: &Windows,
        entries: &mut Entries,
    ) -> Result<()> {
        windows.iter().try_for_each(|window| match evaluator.try_read(&window, entries)? {
            Reading::Whole => (self.visit)(&window, entries),
            Reading::TooBulky => {
                self.visit_windows(evaluator, &Windows::parts_of(&window), entries)
            }
        })
    }
}

impl Sink for Blocks<'_> {
    fn seconds_per_cell(&self) -> f64 {
        self.frame.seconds_per_cell()
    }

    fn block(&self, block: &Block) -> Result<()> {
        self.take(&block.region, Some(block))
    }

    fn saturated(&self, region: &Region) -> Result<()> {
        self.take(region, None)
    }
}

/// Reads the plans with the block that has just come in place of their job.
struct BlockLookup<'a> {
    blocks: &'a Blocks<'a>,
    block: Option<&'a Block<'a>>,
}

impl Lookup for BlockLookup<'_> {
    fn has(&self, _: &Quantity) -> bool {
        true
    }

    fn read(&self, quantity: &Quantity, heaps: &Region, cells: &mut [u64]) -> bool {
        let level = self.blocks.level;
        let read_job = |window: &Region, cells: &mut [u64]| match self.block {
            Some(block) => {
                copy_block(&block.clipped(window).expect("the window lies in the block"), cells)
            }
            None => <Source>::Depth.read(level, window, cells),
        };
        self.blocks.source.read(level, quantity, (heaps, cells), &read_job)
    }
}

/// With the last heap fastest.
fn copy_block(block: &Block, cells: &mut [u64]) {
    let result = |offset: u32| block.base + u64::from(offset);
    let region = &block.region;
    for_each_run(
        &region.sides(),
        [&region.strides(), &block.strides],
        |[to, from], length, [_, step]| {
            let cells = cells[to..][..length].iter_mut();
            let offsets = &block.offsets[from..];
            match step {
                1 => cells.zip(offsets).for_each(|(cell, &offset)| *cell = result(offset)),
                _ => cells.enumerate().for_each(|(i, cell)| *cell = result(offsets[i * step])),
            }
        },
    );
}
