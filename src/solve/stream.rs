//! A formula worked out on each block as an engine finishes it, so that no table is kept.

use std::sync::Mutex;

use itertools::Itertools;

use super::Session;
use super::holding::questions_of;
use super::job::Job;
use crate::engine::{Block, Cost, Region, Sink, Watch, for_each_run, lock};
use crate::error::{Error, Result};
use crate::expression::Question;
use crate::game::Quantity;
use crate::table::{Entries, Evaluator, Frame, Lookup, Operation, Part, Reading, Source, Windows};

pub type Visit<'v> = dyn Fn(&Region, &Entries) -> Result<()> + Sync + 'v;

impl Session<'_> {
    /// Visits every window of indices, in any order and from any thread, if the frame asks only about its own
    /// positions, and one job gives them all. Says whether it did.
    pub fn stream(&self, frame: &Frame, visit: &Visit) -> Result<bool> {
        let (questions, region) = (
            questions_of(frame),
            frame.region().filter(|_| frame.is_box() && self.context.checkpoints.is_none()),
        );
        let Some(region) = region.filter(|_| questions.iter().all(|own| own.2.is_empty())) else {
            return Ok(false);
        };
        let mut plans = Vec::new();
        let heaps: Vec<_> = (0..region.0.len()).map(|heap| vec![heap]).collect();
        let plan =
            |question| self.plan(&frame.setting.shape, &region, &Quantity::named_by(question));
        let has_values =
            questions.iter().any(|own| [Question::Value, Question::Deficit].contains(&own.1));
        for question in questions.iter().map(|own| own.1).unique() {
            plans.push(match question {
                // On its own, it may have a job of its own.
                Question::Outcome if has_values => {
                    let values = Part { groups: heaps.clone(), source: plan(Question::Value)? };
                    (question, Source::Combined(Operation::Any, vec![values]))
                }
                _ => (question, plan(question)?),
            });
        }
        let jobs: Vec<_> = plans.iter().flat_map(|(_, plan)| plan.engines_with(&heaps)).collect();
        let Some((job, groups)) = jobs.first() else { return Ok(false) };
        if region.merged(groups).cells() != region.cells()
            || jobs.iter().any(|(other, own)| own != groups || !job.is_like(other))
            || plans.iter().any(|(_, plan)| self.prefers_cells(frame, plan, &region))
        {
            return Ok(false);
        }
        self.admit(Cost { seconds: job.wall_seconds(&self.context), ..job.cost })?;
        let sink = Stream {
            frame,
            level: self.context.level,
            watch: &self.context.budget.watch,
            plans: &plans,
            groups,
            whole: region.merged(groups),
            visit,
            fault: None.into(),
        };
        job.run(&self.context, &sink)?;
        lock(&sink.fault).take().map_or(Ok(true), Err)
    }
}

struct Stream<'a> {
    frame: &'a Frame,
    level: fearless_simd::Level,
    watch: &'a Watch,
    plans: &'a [(Question, Source<Job>)],
    /// The heaps that each of the job's sums. At most one of each is a range.
    groups: &'a [Vec<usize>],
    /// The job's region.
    whole: Region,
    visit: &'a Visit<'a>,
    /// From a saturated region, which cannot report one.
    fault: Mutex<Option<Error>>,
}

impl Stream<'_> {
    /// `region` is in the job's heaps. Without a block, it is saturated.
    fn take(&self, region: &Region, block: Option<&Block>) -> Result<()> {
        let mut indices = self.frame.indices();
        for (range, heap) in indices.0.iter_mut().zip(&self.frame.dimensions) {
            if let Some(own) =
                self.groups.iter().position(|heaps| heaps.contains(heap) && range.end > 1)
            {
                let first = self.whole.0[own].start;
                *range = region.0[own].start - first..region.0[own].end - first;
            }
        }
        let lookup = Fresh { stream: self, block };
        let evaluator =
            Evaluator { frame: self.frame, level: self.level, lookup: &lookup, watch: self.watch };
        self.visit_windows(&evaluator, &Windows::new(indices, 1 << 13), &mut Entries::default())
    }

    fn visit_windows(
        &self,
        evaluator: &Evaluator,
        windows: &Windows,
        entries: &mut Entries,
    ) -> Result<()> {
        (0..windows.count()).map(|number| windows.get(number)).try_for_each(
            |window| match evaluator.try_read(&window, entries)? {
                Reading::Whole => (self.visit)(&window, entries),
                Reading::TooBulky => {
                    self.visit_windows(evaluator, &Windows::parts_of(&window), entries)
                }
            },
        )
    }
}

impl Sink for Stream<'_> {
    fn block(&self, block: &Block) -> Result<()> {
        let fault = lock(&self.fault).take();
        fault.map_or_else(|| self.take(&block.region, Some(block)), Err)
    }

    fn saturated(&self, region: &Region) {
        if let Err(error) = self.take(region, None) {
            *lock(&self.fault) = Some(error);
        }
    }
}

struct Fresh<'a> {
    stream: &'a Stream<'a>,
    block: Option<&'a Block<'a>>,
}

impl Lookup for Fresh<'_> {
    fn has(&self, _: Question) -> bool {
        true
    }

    fn read(&self, question: Question, heaps: &Region, cells: &mut [u64]) -> bool {
        let level = self.stream.level;
        let from_block = |_: &Job, window: &Region, cells: &mut [u64]| {
            let Some(block) = self.block.and_then(|block| block.clipped(window)) else {
                return <Source>::Depth.read(level, window, cells);
            };
            for_each_run(
                &window.sides(),
                [&window.strides(), &block.strides],
                |[to, from], length, [_, step]| {
                    let (cells, offsets) =
                        (cells[to..][..length].iter_mut(), &block.offsets[from..]);
                    match step {
                        1 => cells
                            .zip(offsets)
                            .for_each(|(cell, &own)| *cell = block.base + u64::from(own)),
                        _ => cells.enumerate().for_each(|(i, cell)| {
                            *cell = block.base + u64::from(offsets[i * step])
                        }),
                    }
                },
            );
        };
        let plan = self.stream.plans.iter().find(|own| own.0 == question);
        plan.map(|(_, plan)| plan.read_by(level, heaps, cells, &from_block)).is_some()
    }
}
