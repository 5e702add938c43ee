//! The planner: follows the reduction on a box of positions, and gives each leaf to the best engine for it.

use grundy_base::error::{Error, Result};
use grundy_engines::boards::Pruned;
use grundy_engines::cone_sweep::ConeSweep;
use grundy_engines::heap::{OneHeap, Sieve};
use grundy_engines::lengths::Lengths;
use grundy_engines::lines::Lines;
use grundy_engines::partitions::Partitions;
use grundy_engines::reach::Reach;
use grundy_engines::search::{self, Search};
use grundy_engines::sweep::Sweep;
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_games::game::rulesets::Subtraction;
use grundy_planner::table::{Part, Source};
use grundy_planner::{Engine, Region, Task};
use grundy_proofs::quotient::ByQuotient;
use grundy_theory::{Operand, Operation, Reduction};

use super::Method;
use super::by_quotient::MisereSum;
use super::job::Job;
use super::session::Session;

/// A tree of operations such as xor, whose leaves are jobs.
pub type Plan = Source<Job>;

pub struct Planner<'a> {
    pub session: &'a Session<'a>,
}

impl Planner<'_> {
    pub fn plan(&self, shape: &Shape, region: &Region, quantity: &Quantity) -> Result<Plan> {
        let is_empty = |heap: usize| region.0[heap].end == 1;
        let shape =
            if self.session.context.shortcuts { shape.normal(&is_empty) } else { shape.clone() };
        // The xor of one part is that part. It maps the heaps of the position to those of the normal form.
        let part = self.plan_operand(&Operand::Quantity(shape, quantity.clone()), region)?;
        Ok(Source::Combined(Operation::Xor, vec![part]))
    }

    fn plan_operand(&self, operand: &Operand, region: &Region) -> Result<Part<Job>> {
        let (shape, quantity) = match operand {
            Operand::Tokens(shape) => {
                return Ok(Part { groups: shape.groups(), source: Source::Depth });
            }
            Operand::Quantity(shape, quantity) => (shape, quantity),
        };
        let (shape, groups) = shape.standalone();
        let task = Task { shape, region: region.merged(&groups), quantity: quantity.clone() };
        let source = match self.session.reduce(&task.shape, quantity) {
            Some(reduction) => self.plan_reduction(&reduction, &task.region)?,
            None => self.plan_leaf(&task)?,
        };
        Ok(Part { groups, source })
    }

    fn plan_reduction(&self, reduction: &Reduction, region: &Region) -> Result<Plan> {
        if let (Operation::Sum, [Operand::Tokens(_)]) =
            (reduction.operation, &reduction.operands[..])
        {
            return Ok(Source::Depth);
        }
        let parts = reduction.operands.iter().map(|operand| self.plan_operand(operand, region));
        Ok(Source::Combined(reduction.operation, parts.collect::<Result<_>>()?))
    }

    fn plan_leaf(&self, task: &Task) -> Result<Plan> {
        if let Some(job) = Job::by::<Pruned>(&self.session.context, task) {
            return Ok(Source::Engine(job));
        }
        let job = match task.quantity {
            Quantity::Outcome => return self.plan_outcomes(task),
            Quantity::Value if self.session.method != Method::Definition => self.values(task)?,
            Quantity::Threshold if self.session.context.shortcuts => self.thresholds(task)?,
            Quantity::Depth | Quantity::Remoteness if self.session.context.shortcuts => {
                self.lengths(task)
            }
            _ => self.search(task),
        };
        Ok(Source::Engine(job))
    }

    fn plan_outcomes(&self, task: &Task) -> Result<Plan> {
        let by_engines = self.outcomes_by_engines(task)?;
        let Some(sum) = MisereSum::of(self.session, &task.shape) else { return Ok(by_engines) };
        Ok(match sum.quotient_for_box(&task.region, &by_engines)? {
            Some(quotient) => {
                Source::Engine(Job::new(&self.session.context, task, ByQuotient(quotient)))
            }
            None => by_engines,
        })
    }

    pub fn outcomes_by_engines(&self, task: &Task) -> Result<Plan> {
        let plan = match self.outcomes(task) {
            Some(job) => Source::Engine(job),
            None => self.plan_reduction(&Reduction::outcome_of_value(&task.shape), &task.region)?,
        };
        let context = &self.session.context;
        let is_better = |sieve: &Job| {
            self.is_within_limits(sieve)
                && sieve.wall_seconds(context) < self.session.cost(&plan).seconds
        };
        let sieve = self.session.has_theory().then(|| Job::by::<Sieve>(context, task)).flatten();
        Ok(sieve.filter(is_better).map_or(plan, Source::Engine))
    }

    fn thresholds(&self, task: &Task) -> Result<Job> {
        let context = &self.session.context;
        let method = self.session.method;
        let sweep = Job::by::<Sweep>(context, task);
        let job = match method {
            Method::Automatic => sweep.or_else(|| Some(self.thresholds_of_any_game(task))),
            Method::Sweep => sweep.or_else(|| Job::by::<ConeSweep>(context, task)),
            _ => None,
        };
        job.ok_or_else(|| self.unsuited(&task.quantity))
    }

    fn thresholds_of_any_game(&self, task: &Task) -> Job {
        let search = self.search(task);
        let positions: f64 = task.region.ends().iter().map(|&end| end as f64).product();
        // A saturated value needs as many options as it is deep, of the game or of the Nim heap.
        let least_steps = positions * task.region.greatest_depth() as f64;
        let beats_search = |sweep: &Job| {
            if may_be_sparse(&task.shape) {
                let seconds = (seconds_of_search(&search)
                    * grundy_engines::cone_sweep::tuning::SPARSE_LAYERS)
                    .max(search.cost.seconds * grundy_engines::cone_sweep::tuning::SPARSE_GAIN);
                return sweep.cost.seconds < seconds && self.is_within_limits(sweep);
            }
            let least_seconds = search
                .cost
                .seconds
                .max(least_steps * grundy_engines::search::tuning::SECONDS_PER_STEP);
            sweep.cost.seconds < least_seconds * grundy_engines::cone_sweep::tuning::DENSE_GAIN
        };
        if positions <= grundy_engines::cone_sweep::tuning::FEW_POSITIONS {
            return search;
        }
        Job::by::<ConeSweep>(&self.session.context, task).filter(beats_search).unwrap_or(search)
    }

    fn lengths(&self, task: &Task) -> Job {
        let search = self.search(task);
        let positions: f64 = task.region.ends().iter().map(|&end| end as f64).product();
        let is_better = |job: &Job| match self.session.method {
            Method::Reach => true,
            _ => {
                positions > grundy_engines::lengths::tuning::FEW_POSITIONS
                    && !self.is_search_better(&search, job)
            }
        };
        Job::by::<Lengths>(&self.session.context, task).filter(is_better).unwrap_or(search)
    }

    fn is_search_better(&self, search: &Job, other: &Job) -> bool {
        let is_quicker = seconds_of_search(search) * grundy_engines::search::tuning::HANDICAP
            < other.wall_seconds(&self.session.context);
        self.is_within_limits(search) && (is_quicker || !self.is_within_limits(other))
    }

    fn search(&self, task: &Task) -> Job {
        Job::by::<Search>(&self.session.context, task).expect("a search can do any task")
    }

    fn is_within_limits(&self, job: &Job) -> bool {
        self.session.admit(job.cost).is_ok()
    }

    /// None if it is past the limits, and a search might not be.
    fn lines(&self, task: &Task) -> Option<Job> {
        let context = &self.session.context;
        let lines = || Lines::for_task(context, task);
        let lines = match self.session.method {
            Method::Automatic if context.shortcuts => lines().filter(Lines::beats_search)?,
            Method::Reach if context.shortcuts => lines()?.without_first_search(),
            _ => return None,
        };
        Some(Job::new(context, task, lines))
            .filter(|job| task.region.is_dense() || self.is_within_limits(job))
    }

    /// Reach sets need only the bit of the value 0 for these, and lines only a bit for each position.
    fn outcomes(&self, task: &Task) -> Option<Job> {
        let context = &self.session.context;
        let method = self.session.method;
        if !has_cones(task) {
            return self.lines(task);
        }
        let may_use_reach =
            context.shortcuts && [Method::Automatic, Method::Reach].contains(&method);
        let reach = Job::by::<Reach>(context, task)
            .filter(|job| may_use_reach && self.is_within_limits(job))?;
        let seconds = reach.wall_seconds(context);
        if method == Method::Reach || seconds < grundy_engines::lines::tuning::QUICK_REACH_SECONDS {
            return Some(reach);
        }
        let is_better = |lines: &Job| {
            lines.wall_seconds(context) < seconds
                && lines.cost.bytes < grundy_engines::lines::tuning::MOST_BYTES_BESIDE_REACH
        };
        Some(self.lines(task).filter(is_better).unwrap_or(reach))
    }

    /// The engine for some values: the one that the method names, or else the best.
    fn values(&self, task: &Task) -> Result<Job> {
        let context = &self.session.context;
        if self.session.method == Method::Automatic
            && let Some(job) = Job::by::<Partitions>(context, task)
        {
            return Ok(job);
        }
        if !has_cones(task)
            && let Some(job) = self.lines(task)
        {
            return Ok(job);
        }
        if task.region.0.len() < 2 {
            return Ok(self.values_of_one_heap(task));
        }
        let job = match self.session.method {
            Method::Sweep => Job::by::<Sweep>(context, task),
            Method::Reach => Job::by::<Reach>(context, task),
            _ => Some(self.values_of_several_heaps(task)),
        };
        job.ok_or_else(|| self.unsuited(&Quantity::Value))
    }

    fn values_of_one_heap(&self, task: &Task) -> Job {
        let search = self.search(task);
        // Where the heaps are too many to go through, the few that play can reach may not be.
        Job::by::<OneHeap>(&self.session.context, task)
            .filter(|job| self.is_within_limits(job) || !self.is_within_limits(&search))
            .unwrap_or(search)
    }

    /// The quickest engine that fits the memory, or else the one that comes nearest to fitting.
    fn values_of_several_heaps(&self, task: &Task) -> Job {
        let context = &self.session.context;
        let sweep = match Job::by::<Sweep>(context, task) {
            // Only the sweep can be saved.
            Some(sweep) if context.checkpoints.is_some() => return sweep,
            sweep => sweep,
        };
        let candidates = [sweep, Job::by::<Reach>(context, task)];
        let rank = |job: &Job| {
            let fits = context.budget.fits(job.cost.bytes);
            (!fits, if fits { job.wall_seconds(context) } else { job.cost.bytes })
        };
        let best = candidates.into_iter().flatten();
        let best = best.reduce(|best, job| if rank(&best) <= rank(&job) { best } else { job });
        let search = self.search(task);
        let is_best = |best: &Job| {
            if may_be_sparse(&task.shape) && !self.is_within_limits(best) {
                return false;
            }
            best.cost.seconds < grundy_planner::tuning::SECONDS_WORTH_THREADS
                || !self.is_search_better(&search, best)
        };
        best.filter(is_best).unwrap_or(search)
    }

    fn unsuited(&self, quantity: &Quantity) -> Error {
        Error::bad_input(format!(
            "the method `{}` cannot compute the {quantity} of this game; leave the method out to have one chosen",
            self.session.method
        ))
    }
}

/// Such a game has engines of its own, and so has any subtraction game.
fn has_cones(task: &Task) -> bool {
    task.shape.ruleset_as::<Subtraction>().is_some()
        || task.shape.cones(&task.region.ends()).is_some()
}

/// The search's own estimate is only a lower bound, save for Nim heaps and subtraction games that fill their box.
fn seconds_of_search(search: &Job) -> f64 {
    let shape = &search.task.shape;
    let is_low =
        may_be_sparse(shape) || shape.has(|ruleset| ruleset.of_family::<Subtraction>().is_none());
    let likely = is_low.then(|| search::likely_seconds(&search.task)).flatten();
    search.cost.seconds.max(likely.unwrap_or(0.0))
}

/// Whether play may reach only a few positions of a box. Where the box is too large, those may not be.
fn may_be_sparse(shape: &Shape) -> bool {
    !shape.depth_is_sum() && !shape.has(|ruleset| ruleset.fills_its_box())
}
