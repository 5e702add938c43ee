//! The engines' results for single positions, which are kept for the next.

use std::time::Instant;

use grundy_base::error::{Error, ErrorKind, Result};
use grundy_base::words::{joined, quoted_if_needed};
use grundy_games::expression::Quantity;
use grundy_planner::table::Source;
use grundy_planner::tuning::passes;
use grundy_planner::{Leaf, Region, Task, region_at};
use num_bigint::BigUint;

use super::effort::{Effort, Offer};
use super::inquiry::{Inquiry, THEORY};
use super::plan::Plan;

/// Of the results and of the games, only the latest so many are kept.
const MOST_KEPT: usize = 64;

#[derive(Default)]
pub struct Computed {
    /// The one that was used last stands last.
    results: Vec<Results>,
    efforts: Vec<Effort>,
    pub mode: Mode,
}

/// What becomes of a position that needs an engine. In a dry run it is refused.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Solving,
    /// A dry run that adds up the engines' seconds.
    Timing(f64),
    /// A dry run that notes it as one that is to come. No period is sought either.
    Expecting,
}

impl Computed {
    pub fn expect_nothing(&mut self) {
        self.efforts.iter_mut().for_each(Effort::expect_nothing);
    }

    pub fn has_met_others(&self) -> bool {
        self.mode == Mode::Expecting || !self.efforts.is_empty()
    }

    fn take_effort(&mut self, task: &Task) -> Effort {
        match self.efforts.iter().position(|effort| effort.is_for(task)) {
            Some(place) => self.efforts.remove(place),
            None => Effort::new(task.clone()),
        }
    }
}

pub fn left_by_dry_run() -> Error {
    Error::too_large("an engine would be needed")
}

struct Results {
    task: Task,
    source: Source,
    method: &'static str,
}

impl Inquiry<'_> {
    /// Runs an engine, unless an earlier run covered the position.
    pub(super) fn compute(&mut self, leaf: &Leaf, quantity: &Quantity) -> Result<BigUint> {
        let position = region_at(&leaf.sizes)?;
        let covers = |Results { task, .. }: &Results| {
            task.quantity == *quantity
                && task.shape == leaf.shape
                && task.region.contains(&position)
        };
        let results = match self.computed.results.iter().rposition(covers) {
            Some(place) => self.computed.results.remove(place),
            None => self.results_for(Task {
                shape: leaf.shape.clone(),
                region: leaf.region()?,
                quantity: quantity.clone(),
            })?,
        };
        let mut cell = [0u64];
        results.source.read(self.session.context.level, &position, &mut cell);
        let method = results.method;
        keep(&mut self.computed.results, results);
        if method != THEORY {
            self.method = method;
        }
        self.step(method, || {
            let mut heaps: Vec<_> = leaf.sizes.iter().map(BigUint::to_string).collect();
            for (heap, graph) in leaf.shape.graphs() {
                heaps[heap] = quoted_if_needed(graph.name(position.0[heap].start));
            }
            if leaf.shape.has_boards() {
                return format!("the {quantity} is computed to be {}", cell[0]);
            }
            format!("the {quantity} at ({}) is computed to be {}", joined(heaps, ", "), cell[0])
        });
        Ok(cell[0].into())
    }

    fn results_for(&mut self, task: Task) -> Result<Results> {
        if self.computed.mode == Mode::Expecting {
            let mut effort = self.computed.take_effort(&task);
            effort.expect(&task.region);
            keep(&mut self.computed.efforts, effort);
            return Err(left_by_dry_run());
        }
        let start = Instant::now();
        let plan = self.session.plan(&task.shape, &task.region, &task.quantity)?;
        let seconds_alone = self.session.cost(&plan).seconds;
        if let Mode::Timing(seconds) = &mut self.computed.mode {
            *seconds += seconds_alone + passes::SECONDS_PER_SMALL_TABLE;
            return Err(left_by_dry_run());
        }
        let mut effort = self.computed.take_effort(&task);
        let results = match self.table_around(&mut effort, &task.region, seconds_alone)? {
            Some(results) => results,
            None => {
                let results = self.results_of(task, plan)?;
                effort.note_position(start.elapsed().as_secs_f64());
                results
            }
        };
        keep(&mut self.computed.efforts, effort);
        Ok(results)
    }

    fn results_of(&self, task: Task, plan: Plan) -> Result<Results> {
        let job = plan.engines().first().copied().cloned();
        let source = self.session.run(plan)?;
        Ok(Results {
            task,
            source,
            method: job.map_or(THEORY, |job| job.method(&self.session.context)),
        })
    }

    /// None unless one is now worth its time.
    fn table_around(
        &self,
        effort: &mut Effort,
        next: &Region,
        seconds_alone: f64,
    ) -> Result<Option<Results>> {
        let context = &self.session.context;
        // A checkpoint needs the same jobs on every run.
        if context.checkpoints.is_some() {
            return Ok(None);
        }
        for Offer { task, seconds } in effort.offers(next, seconds_alone) {
            let plan = self.session.plan(&task.shape, &task.region, &task.quantity)?;
            let cost = self.session.cost(&plan);
            let is_sure = plan.engines().iter().all(|job| job.has_sure_cost());
            if !is_sure
                || cost.seconds > seconds
                || !context.budget.fits(2.0 * cost.bytes + context.budget.used() as f64)
            {
                continue;
            }
            effort.note_table();
            return match self.results_of(task, plan) {
                // A rule may fail at a position that nobody has asked about.
                Err(error)
                    if [ErrorKind::BadInput, ErrorKind::TooLarge].contains(&error.kind()) =>
                {
                    effort.give_up_tables();
                    Ok(None)
                }
                results => results.map(Some),
            };
        }
        Ok(None)
    }
}

fn keep<T>(kept: &mut Vec<T>, item: T) {
    if kept.len() == MOST_KEPT {
        kept.remove(0);
    }
    kept.push(item);
}
