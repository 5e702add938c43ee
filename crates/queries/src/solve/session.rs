//! One question's worth of solving: plans are checked against the limits, and then run.

use std::sync::Arc;

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_games::expression::{Expression, Quantity};
use grundy_games::game::Shape;
use grundy_planner::table::{Baseline, Source, Tally, TallySink};
use grundy_planner::{Context, Region, Sink};
use grundy_theory::{Operand, Operation, Premises, Reduction, Shortcuts, reduce};

use super::by_quotient::Attempts;
use super::configuration::Configuration;
use super::job::Job;
use super::method::Method;
use super::plan::{Plan, Planner};

pub struct Session<'a> {
    pub configuration: &'a Configuration,
    pub context: Context,
    pub method: Method,
    pub premises: Arc<Premises>,
    pub(super) quotients: Attempts,
}

impl Session<'_> {
    pub fn admit(&self, cost: Cost) -> Result<()> {
        self.context.admit(cost)
    }

    /// Whether the solver is free to choose results and engines.
    pub fn has_theory(&self) -> bool {
        self.method == Method::Automatic && self.context.shortcuts
    }

    pub fn ensure_defined(&self, quantity: &Quantity) -> Result<()> {
        let needs_normal_play = matches!(quantity, Quantity::Deficit | Quantity::Threshold);
        if needs_normal_play && !self.context.convention.is_normal() {
            return Err(Error::bad_input(format!(
                "the {quantity} is defined only for normal play, not for misère"
            )));
        }
        Ok(())
    }

    /// One step of taking a question apart, by the laws that this session allows.
    pub(super) fn reduce(&self, shape: &Shape, quantity: &Quantity) -> Option<Reduction> {
        let shortcuts = match self.method {
            _ if self.context.shortcuts => Shortcuts::All,
            Method::Definition => Shortcuts::None,
            _ => Shortcuts::OnlyDepth,
        };
        reduce(shape, quantity, self.context.convention, shortcuts)
    }

    /// A quantity of a normal form as arithmetic on the heaps, if the laws leave nothing else.
    pub fn arithmetic(&self, shape: &Shape, quantity: &Quantity) -> Option<Expression> {
        let of_value =
            || (*quantity == Quantity::Outcome).then(|| Reduction::outcome_of_value(shape));
        let Reduction { operation, operands, .. } =
            self.reduce(shape, quantity).or_else(of_value)?;
        let spelt = |operand: &Operand| match operand {
            Operand::Tokens(shape) => {
                Operation::Sum.spelt(shape.heaps().into_iter().map(Expression::Variable).collect())
            }
            Operand::Quantity(shape, quantity) => self.arithmetic(shape, quantity),
        };
        operation.spelt(operands.iter().map(spelt).collect::<Option<_>>()?)
    }

    /// How to get a named quantity at every position of a region.
    pub fn plan(&self, shape: &Shape, region: &Region, quantity: &Quantity) -> Result<Plan> {
        self.ensure_defined(quantity)?;
        self.context.ensure_play_ends(shape)?;
        Planner { session: self }.plan(shape, region, quantity)
    }

    /// The wall time and peak memory of a plan whose results are kept.
    pub fn cost(&self, plan: &Plan) -> Cost {
        let jobs = plan.engines();
        let working = jobs.iter().map(|job| job.cost.bytes).fold(0.0, f64::max);
        Cost {
            seconds: jobs.iter().map(|job| job.wall_seconds(&self.context)).sum(),
            bytes: working + jobs.iter().map(|job| job.kept_bytes()).sum::<f64>(),
        }
    }

    /// Runs each job of a plan, and keeps its results as pages.
    pub fn run(&self, plan: Plan) -> Result<Source> {
        self.admit(self.cost(&plan))?;
        plan.try_map(&mut |job: Job| {
            let writer = job.page_writer(&self.context);
            job.run(&self.context, &writer)?;
            Ok(writer.finish())
        })
    }

    /// Runs one job for a sink that keeps next to nothing.
    pub fn run_into(&self, job: &Job, sink: &dyn Sink) -> Result<()> {
        self.admit(Cost { seconds: job.wall_seconds(&self.context), ..job.cost })?;
        job.run(&self.context, sink)
    }

    /// Tallies a plan without keeping its results. None unless its cells are those of one job or formula.
    pub fn tally(&self, plan: &Plan, region: &Region) -> Result<Option<Tally>> {
        let (operation, parts) = match plan {
            Source::Depth => return Ok(Some(Tally::of_depths(region))),
            Source::Engine(job) => return self.tally_job(job, Baseline::Zero),
            Source::Combined(operation, parts) => (operation, parts),
        };
        let region_of_part = parts.first().map(|part| region.merged(&part.groups));
        let Some(region_of_part) = region_of_part.filter(|merged| merged.cells() == region.cells())
        else {
            return Ok(None);
        };
        let sources: Vec<_> = parts.iter().map(|part| &part.source).collect();
        match (operation, &sources[..]) {
            (Operation::Xor, [only]) => self.tally(only, &region_of_part),
            (Operation::Quotient(divisor), [Source::Depth]) => {
                Ok(Some(Tally::of_quotients(&region_of_part.0[0], *divisor)))
            }
            (Operation::Excess, [Source::Depth, Source::Engine(job)]) => {
                self.tally_job(job, Baseline::Depth)
            }
            _ => Ok(None),
        }
    }

    fn tally_job(&self, job: &Job, baseline: Baseline) -> Result<Option<Tally>> {
        let sink = TallySink::new(self.context.level, baseline);
        self.run_into(job, &sink)?;
        Ok(Some(sink.finish()))
    }
}
