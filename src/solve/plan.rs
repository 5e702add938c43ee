//! The planner: from a game's shape and a region to formulas and engine jobs.

use super::job::Job;
use super::{Method, Session};
use crate::engine::heap::OneHeap;
use crate::engine::reach::Reach;
use crate::engine::search::Search;
use crate::engine::sweep::Sweep;
use crate::engine::{Region, Task};
use crate::error::{Error, Result};
use crate::game::rulesets::Ruleset;
use crate::game::{Operator, Quantity, Shape};
use crate::table::{Operation, Part, Source};

pub type Plan = Source<Job>;

pub struct Planner<'a> {
    pub session: &'a Session<'a>,
}

impl Planner<'_> {
    pub fn plan(&self, shape: &Shape, region: &Region, quantity: &Quantity) -> Result<Plan> {
        let normal = match self.session.context.shortcuts {
            true => shape.normal(&|heap| region.0[heap].end == 1),
            false => shape.clone(),
        };
        let part = self.plan_part(&normal, region, quantity)?;
        Ok(Source::Combined(Operation::Xor, vec![part]))
    }

    fn plan_part(&self, shape: &Shape, region: &Region, quantity: &Quantity) -> Result<Part<Job>> {
        let (shape, groups) = shape.standalone();
        Ok(Part { source: self.plan_normal(&shape, &region.merged(&groups), quantity)?, groups })
    }

    fn plan_normal(&self, shape: &Shape, region: &Region, quantity: &Quantity) -> Result<Plan> {
        use {Operator::*, Quantity::*};
        let context = &self.session.context;
        let from = |operation, quantities: &[Quantity]| {
            let parts = quantities.iter().map(|quantity| self.plan_part(shape, region, quantity));
            Ok(Source::Combined(operation, parts.collect::<Result<_>>()?))
        };
        let each = |operation, parts: &[Shape]| {
            let parts = parts.iter().map(|part| self.plan_part(part, region, quantity));
            Ok(Source::Combined(operation, parts.collect::<Result<_>>()?))
        };
        let task =
            || Task { shape: shape.clone(), region: region.clone(), quantity: quantity.clone() };
        let search = || Ok(Source::Engine(self.search(&task())));
        // Only in normal play does anything but the depth follow from the parts.
        let by_parts = context.has_normal_theory();
        match (quantity, shape) {
            (Depth, _) if shape.depth_is_sum() && self.session.method != Method::Definition => {
                Ok(Source::Depth)
            }
            (Depth, Shape::Compound(Conjunctive, parts)) if context.shortcuts => {
                each(Operation::Least, parts)
            }
            (Depth, Shape::Compound(_, parts)) if context.shortcuts => each(Operation::Sum, parts),
            (Formula(formula), _) => Err(super::session::not_a_quantity(formula)),
            (Deficit, _) => from(Operation::Excess, &[Depth, Value]),

            (Outcome, Shape::Compound(Selective, parts)) if by_parts => each(Operation::Any, parts),
            (Outcome, Shape::Compound(Conjunctive, _)) if by_parts => {
                from(Operation::Odd, &[Remoteness])
            }
            (Outcome, Shape::Compound(Disjunctive, _)) if by_parts => {
                from(Operation::Any, &[Value])
            }
            (Outcome, _) if let Some(job) = self.outcomes(&task()) => Ok(Source::Engine(job)),
            (Outcome, _) => from(Operation::Any, &[Value]),

            (Remoteness, Shape::Nim(_)) if by_parts => from(Operation::Any, &[Depth]),
            (Remoteness, Shape::Compound(Conjunctive, parts)) if by_parts => {
                each(Operation::Least, parts)
            }
            (Depth | Remoteness, _) => search(),

            (Value, Shape::Nim(_)) if by_parts => Ok(Source::Depth),
            (Value, Shape::Compound(Disjunctive, parts)) if by_parts => each(Operation::Xor, parts),
            (Value, _) if self.session.method == Method::Definition => search(),
            (Value, _) => self.values(&task()).map(Source::Engine),

            (Threshold, _) if !context.shortcuts => search(),
            (Threshold, _) if region.0.len() < 2 && shape.is_of_nim_heaps() => {
                each(Operation::Xor, &[])
            }
            // A Nim heap that is already beside the game counts towards its threshold.
            (Threshold, _) if let Some((heaps, rest)) = shape.beside_nim() => {
                let beside = self.plan_part(&Shape::Nim(heaps.to_vec()), region, &Depth)?;
                let rest = self.plan_part(&rest, region, quantity)?;
                Ok(Source::Combined(Operation::Excess, vec![rest, beside]))
            }
            (Threshold, _) => match (self.session.method, Job::by::<Sweep>(context, &task())) {
                (Method::Automatic | Method::Sweep, Some(job)) => Ok(Source::Engine(job)),
                (Method::Automatic, None) => search(),
                _ => Err(self.unsuited(quantity)),
            },
        }
    }

    fn search(&self, task: &Task) -> Job {
        Job::by::<Search>(&self.session.context, task).expect("a search can do any task")
    }

    fn is_within_limits(&self, job: &Job) -> bool {
        self.session.admit(job.cost).is_ok()
    }

    /// Reach sets need only the bit of the value 0 for these.
    fn outcomes(&self, task: &Task) -> Option<Job> {
        let context = &self.session.context;
        let may_use_reach =
            context.shortcuts && [Method::Automatic, Method::Reach].contains(&self.session.method);
        Job::by::<Reach>(context, task).filter(|job| may_use_reach && self.is_within_limits(job))
    }

    /// The engine for some values: the one that the method names, or else the best.
    fn values(&self, task: &Task) -> Result<Job> {
        let context = &self.session.context;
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
        // The estimate of a search is only a lower bound, so it does not compete with the others.
        let candidates = [sweep, Job::by::<Reach>(context, task)];
        let rank = |job: &Job| {
            let fits = context.budget.fits(job.cost.bytes);
            (!fits, if fits { job.wall_seconds(context) } else { job.cost.bytes })
        };
        let best = candidates.into_iter().flatten();
        let best = best.reduce(|best, job| if rank(&best) <= rank(&job) { best } else { job });
        // Where the box is too large, the few positions that play can reach may not be.
        let may_be_sparse = !task.shape.depth_is_sum()
            && !task.shape.has(|ruleset| matches!(ruleset, Ruleset::Sets(_)));
        best.filter(|best| !may_be_sparse || self.is_within_limits(best))
            .unwrap_or_else(|| self.search(task))
    }

    fn unsuited(&self, quantity: &Quantity) -> Error {
        Error::bad_input(format!(
            "the method `{}` cannot compute the {quantity} of this game; leave the method out to have one chosen",
            self.session.method
        ))
    }
}
