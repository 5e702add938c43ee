//! The engines' results for single positions, and when to compute a table around many of them instead.
//!
//! Nobody knows how many more positions will come. So each is computed by itself until they have taken a good part of what a table
//! around them all would, and then that is made. The whole then takes at most a few times as long as the better of the two ways.

use std::time::Instant;

use num_bigint::BigUint;

use super::inquiry::{Inquiry, THEORY};
use super::plan::Plan;
use crate::engine::tuning::passes;
use crate::engine::{Leaf, Region, Task, region_at};
use crate::error::{Error, ErrorKind, Result};
use crate::expression::Quantity;
use crate::table::Source;
use crate::words::{joined, quoted_if_needed};

/// Of the results and of the games, only the latest so many are kept.
const MOST_KEPT: usize = 64;
/// A table is not thought of for fewer positions, and reaches past them by one part in so many.
const FEWEST_POSITIONS: u32 = 4;
const SHARE_BEYOND: u64 = 8;
/// A table is made when it takes so many times as long as the positions so far. Once there are a few, there tend to be many.
const EAGERNESS: f64 = 3.0;

#[derive(Default)]
pub struct Computed {
    /// The one that was used last stands last.
    results: Vec<Results>,
    efforts: Vec<Effort>,
    /// With it no engine is run. What each would take is added to it, and the position is refused.
    pub foreseen_seconds: Option<f64>,
}

struct Results {
    task: Task,
    source: Source,
    method: &'static str,
}

/// What has gone into single positions of one quantity of one game, since its last table.
struct Effort {
    /// Its region is their hull.
    task: Task,
    positions: u32,
    seconds: f64,
    /// To plan takes time too, so a table is next thought of when they have taken this long.
    seconds_at_next_look: f64,
}

fn is_same_question(task: &Task, other: &Task) -> bool {
    task.quantity == other.quantity && task.shape == other.shape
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
            format!("the {quantity} at ({}) is computed to be {}", joined(heaps, ", "), cell[0])
        });
        Ok(cell[0].into())
    }

    fn results_for(&mut self, task: Task) -> Result<Results> {
        let start = Instant::now();
        let plan = self.session.plan(&task.shape, &task.region, &task.quantity)?;
        if let Some(foreseen) = &mut self.computed.foreseen_seconds {
            *foreseen += self.session.cost(&plan).seconds + passes::SECONDS_PER_SMALL_TABLE;
            return Err(Error::too_large("an engine would be needed"));
        }
        let efforts = &mut self.computed.efforts;
        let mut effort = match efforts
            .iter()
            .position(|effort| is_same_question(&effort.task, &task))
        {
            Some(place) => efforts.remove(place),
            None => {
                Effort { task: task.clone(), positions: 0, seconds: 0.0, seconds_at_next_look: 0.0 }
            }
        };
        effort.task.region = effort.task.region.hull(&task.region);
        effort.positions = effort.positions.saturating_add(1);
        let seconds_alone = self.session.cost(&plan).seconds;
        let results = match self.table_around(&mut effort, seconds_alone)? {
            Some(results) => results,
            None => {
                let results = self.results_of(task, plan)?;
                effort.seconds += start.elapsed().as_secs_f64();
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

    /// None unless it is now worth its time. It would also save the seconds that the next position takes alone.
    fn table_around(&self, effort: &mut Effort, seconds_alone: f64) -> Result<Option<Results>> {
        // A checkpoint needs the same jobs on every run.
        let may_look =
            self.session.context.checkpoints.is_none() && effort.positions >= FEWEST_POSITIONS;
        let seconds = effort.seconds + seconds_alone;
        if !may_look || seconds < effort.seconds_at_next_look.max(passes::SECONDS_BEFORE_A_TABLE) {
            return Ok(None);
        }
        effort.seconds_at_next_look = seconds * (1.0 + 1.0 / SHARE_BEYOND as f64);
        let Some(task) = widened(&effort.task) else { return Ok(None) };
        let plan = self.session.plan(&task.shape, &task.region, &task.quantity)?;
        let cost = self.session.cost(&plan);
        let is_sure = plan.engines().iter().all(|job| job.has_sure_cost());
        let budget = &self.session.context.budget;
        if !is_sure
            || cost.seconds > EAGERNESS * seconds
            || !budget.fits(2.0 * cost.bytes + budget.used() as f64)
        {
            return Ok(None);
        }
        effort.seconds = 0.0;
        effort.seconds_at_next_look = 0.0;
        match self.results_of(task, plan) {
            // A rule may fail at a position that nobody has asked about.
            Err(error) if [ErrorKind::BadInput, ErrorKind::TooLarge].contains(&error.kind()) => {
                effort.seconds_at_next_look = f64::INFINITY;
                Ok(None)
            }
            results => results.map(Some),
        }
    }
}

fn keep<T>(kept: &mut Vec<T>, item: T) {
    if kept.len() == MOST_KEPT {
        kept.remove(0);
    }
    kept.push(item);
}

fn widened(task: &Task) -> Option<Task> {
    let beyond = |range: &std::ops::Range<u64>| {
        let more = (range.end - range.start) / SHARE_BEYOND;
        range.start.saturating_sub(more)..range.end + more
    };
    let mut ranges: crate::engine::PerHeap<_> = task.region.0.iter().map(beyond).collect();
    for (heap, graph) in task.shape.graphs() {
        ranges[heap] = 0..graph.vertex_count();
    }
    Some(Task { region: Region::checked(ranges)?, ..task.clone() })
}
