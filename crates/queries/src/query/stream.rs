//! A formula worked out on each block as an engine finishes it, so that no table is kept.

use fearless_simd::Level;
use grundy_base::error::Result;
use grundy_base::watch::Watch;
use grundy_games::expression::Quantity;
use grundy_planner::table::{Entries, Part, Source, Windows};
use grundy_planner::{Block, Job, Plan, Region, Session, Sink, for_each_run};
use grundy_theory::Operation;
use itertools::Itertools;

use super::evaluator::{Evaluator, Lookup, Reading};
use super::frame::Frame;
use super::reading::plan_for;

const CELLS_PER_WINDOW: u64 = 1 << 13;

pub type Visit<'v> = dyn Fn(&Region, &Entries) -> Result<()> + Sync + 'v;

/// The one job that gives all that a frame asks on a region, and how each quantity follows from its results.
pub struct OneJob {
    pub job: Job,
    /// For each heap of the job, the heaps of the frame that it stands for. In `nim | nim | kayles` the job's first
    /// heap stands for both Nim heaps. At most one heap of a group is a range, so each cell of the job is one of
    /// the frame.
    pub groups: Vec<Vec<usize>>,
    plans: Vec<(Quantity, Plan)>,
}

impl OneJob {
    /// None if it takes several.
    pub fn plan(session: &Session, frame: &Frame, region: &Region) -> Result<Option<Self>> {
        if session.context.may_draw(&frame.origin.shape) {
            return Ok(None);
        }
        let questions = frame.questions();
        let quantities =
            questions.iter().filter_map(|asked| asked.question.quantity()).unique().collect_vec();
        let has_values = quantities
            .iter()
            .any(|quantity| matches!(quantity, Quantity::Value | Quantity::Deficit));
        let each_heap = (0..region.0.len()).map(|heap| vec![heap]).collect_vec();
        let mut plans = Vec::new();
        for quantity in quantities {
            // Planned alone, the outcome might get a second job.
            let is_by_values = *quantity == Quantity::Outcome && has_values;
            let planned = if is_by_values { &Quantity::Value } else { quantity };
            let Some(mut plan) = plan_for(session, frame, planned, region)? else {
                return Ok(None);
            };
            if is_by_values {
                plan = Source::Combined(
                    Operation::Any,
                    vec![Part { groups: each_heap.clone(), source: plan }],
                );
            }
            plans.push((quantity.clone(), plan));
        }

        let jobs = plans.iter().flat_map(|(_, plan)| plan.engines_with(&each_heap)).collect_vec();
        let Some((job, groups)) = jobs.first() else { return Ok(None) };
        let is_one_job =
            jobs.iter().all(|(other, other_groups)| other_groups == groups && job.is_like(other));
        let suits = is_one_job && region.merged(groups).cells() == region.cells();
        Ok(suits.then(|| ((*job).clone(), groups.clone())).map(|(job, groups)| Self {
            job,
            groups,
            plans,
        }))
    }

    pub fn plan_of(&self, quantity: &Quantity) -> Option<&Plan> {
        self.plans.iter().find(|(planned, _)| planned == quantity).map(|(_, plan)| plan)
    }
}

/// Visits every window of indices, in any order and from any thread, if the frame asks only about its own
/// positions, and one job gives all that it asks. Says whether it did.
pub fn stream(session: &Session, frame: &Frame, visit: &Visit) -> Result<bool> {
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
    let sink = Stream {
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

struct Stream<'a> {
    frame: &'a Frame,
    level: Level,
    watch: &'a Watch,
    source: &'a OneJob,
    job_region: Region,
    visit: &'a Visit<'a>,
}

impl Stream<'_> {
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
        let lookup = BlockLookup { stream: self, block };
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

impl Sink for Stream<'_> {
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
    stream: &'a Stream<'a>,
    block: Option<&'a Block<'a>>,
}

impl Lookup for BlockLookup<'_> {
    fn has(&self, _: &Quantity) -> bool {
        true
    }

    fn read(&self, quantity: &Quantity, heaps: &Region, cells: &mut [u64]) -> bool {
        let level = self.stream.level;
        let read_job = |_: &Job, window: &Region, cells: &mut [u64]| match self.block {
            Some(block) => {
                copy_block(&block.clipped(window).expect("the window lies in the block"), cells)
            }
            None => <Source>::Depth.read(level, window, cells),
        };
        let plan = self.stream.source.plan_of(quantity);
        plan.map(|plan| plan.read_by(level, heaps, cells, &read_job)).is_some()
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
