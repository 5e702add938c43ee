//! The planner: from a game's shape and a region to formulas and engine jobs.

use super::job::{Engine, Job};
use super::{Method, Session};
use crate::engine::reach::Reach;
use crate::engine::sweep::Sweep;
use crate::engine::{Region, heap};
use crate::error::{Error, Result};
use crate::game::rulesets::{Ruleset, Subtraction};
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
            let parts = quantities.iter().map(|own| self.plan_part(shape, region, own));
            Ok(Source::Combined(operation, parts.collect::<Result<_>>()?))
        };
        let each = |operation, parts: &[Shape]| {
            let parts = parts.iter().map(|part| self.plan_part(part, region, quantity));
            Ok(Source::Combined(operation, parts.collect::<Result<_>>()?))
        };
        let search =
            || Ok(Source::Engine(Job::new(context, Engine::Search, shape, region, quantity)));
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
            (Outcome, _) if let Some(job) = self.outcomes(shape, region) => Ok(Source::Engine(job)),
            (Outcome, _) => from(Operation::Any, &[Value]),

            (Remoteness, Shape::Nim(_)) if by_parts => from(Operation::Any, &[Depth]),
            (Remoteness, Shape::Compound(Conjunctive, parts)) if by_parts => {
                each(Operation::Least, parts)
            }
            (Depth | Remoteness, _) => search(),

            (Value, Shape::Nim(_)) if by_parts => Ok(Source::Depth),
            (Value, Shape::Compound(Disjunctive, parts)) if by_parts => each(Operation::Xor, parts),
            (Value, _) if self.session.method == Method::Definition => search(),
            (Value, _) => self.values(shape, region).map(Source::Engine),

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
            (Threshold, _) => match (self.session.method, self.sweep(shape, region, quantity)) {
                (Method::Automatic | Method::Sweep, Some(job)) => Ok(Source::Engine(job)),
                (Method::Automatic, None) => search(),
                _ => Err(self.unsuited(quantity)),
            },
        }
    }

    /// Reach sets need only the bit of the value 0 for these.
    fn outcomes(&self, shape: &Shape, region: &Region) -> Option<Job> {
        let (context, method) = (&self.session.context, self.session.method);
        let is_free = context.shortcuts && [Method::Automatic, Method::Reach].contains(&method);
        let reach = Reach::new(context, shape, region, true).filter(|_| is_free)?;
        let job = Job::new(context, Engine::Reach(reach), shape, region, &Quantity::Outcome);
        context.admit(job.cost).is_ok().then_some(job)
    }

    /// The quickest engine that fits the memory.
    fn values(&self, shape: &Shape, region: &Region) -> Result<Job> {
        let (context, method) = (&self.session.context, self.session.method);
        let job = |engine| Job::new(context, engine, shape, region, &Quantity::Value);
        if region.0.len() < 2 {
            let ruleset = match shape {
                Shape::Played(ruleset, _) => Some(ruleset.clone()),
                Shape::Nim(_) => Some(Ruleset::Subtraction(Subtraction::nim()).into()),
                Shape::Compound(..) => None,
            };
            let ruleset =
                ruleset.filter(|own| context.shortcuts && heap::suits(own, context.convention));
            let heap = ruleset.map(|ruleset| job(Engine::Heap(ruleset)));
            // Where the heaps are too many, the few that play can reach may not be.
            let (search, fits) = (job(Engine::Search), |job: &Job| context.admit(job.cost).is_ok());
            return Ok(heap.filter(|heap| fits(heap) || !fits(&search)).unwrap_or(search));
        }
        let is_auxiliary = shape.as_auxiliary().is_some_and(|heaps| heaps.auxiliary.is_some());
        let sweep = || {
            self.sweep(shape, region, &Quantity::Value)
                .filter(|_| is_auxiliary && context.convention.is_normal())
        };
        let reach =
            || Reach::new(context, shape, region, false).map(|reach| job(Engine::Reach(reach)));
        let rank = |job: &Job| {
            let fits = context.budget.fits(job.cost.bytes);
            (!fits, if fits { job.wall_seconds(context) } else { job.cost.bytes })
        };
        // The estimate of a search is only a least one, so it does not compete with the others.
        let best = match method {
            Method::Sweep => sweep(),
            Method::Reach => reach(),
            // Only the sweep can be saved.
            _ if context.checkpoints.is_some()
                && let Some(sweep) = sweep() =>
            {
                Some(sweep)
            }
            _ => {
                let jobs = sweep().into_iter().chain(reach());
                let best = jobs.reduce(|x, y| if rank(&x) <= rank(&y) { x } else { y });
                // Where the box is too large, the few positions that play can reach may not be.
                let may_be_sparse =
                    !shape.depth_is_sum() && !shape.has(|own| matches!(own, Ruleset::Sets(_)));
                let best = best.filter(|best| !may_be_sparse || context.admit(best.cost).is_ok());
                best.or_else(|| Some(job(Engine::Search)))
            }
        };
        best.ok_or_else(|| self.unsuited(&Quantity::Value))
    }

    fn sweep(&self, shape: &Shape, region: &Region, quantity: &Quantity) -> Option<Job> {
        let context = &self.session.context;
        let sweep = Sweep::new(&shape.as_auxiliary()?, region, context.shortcuts)?;
        Some(Job::new(context, Engine::Sweep(sweep), shape, region, quantity))
    }

    fn unsuited(&self, quantity: &Quantity) -> Error {
        Error::bad_input(format!(
            "the method `{}` cannot compute the {quantity} of this game; leave the method out to have one chosen",
            self.session.method
        ))
    }
}
