//! A quantity on a box: the laws of compounds take it apart, and each part that is left gets a job.

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_theory::{Operand, Operation, Reduction};

use crate::table::{Baseline, Part, Source, Summary, Tally, TallySink};
use crate::{Inquiry, Job, Leaf, Need, Region, Session, Sink, Tabulation, Task};

/// A tree of operations such as xor, whose leaves are jobs.
pub type Plan = Source<Job>;

impl Session {
    /// How to get a named quantity at every position of a region.
    pub fn plan(&self, shape: &Shape, region: &Region, quantity: &Quantity) -> Result<Plan> {
        self.plan_beside(f64::INFINITY, shape, region, quantity)
    }

    /// The same for an asker who has another way, which takes `rival_seconds`. With 0, nothing is tried, so it is an estimate.
    pub fn plan_beside(
        &self,
        rival_seconds: f64,
        shape: &Shape,
        region: &Region,
        quantity: &Quantity,
    ) -> Result<Plan> {
        self.ensure_defined(quantity)?;
        self.context.ensure_play_ends(shape)?;
        let is_empty = |heap: usize| region.0[heap].end == 1;
        let shape = if self.context.shortcuts { shape.normal(&is_empty) } else { shape.clone() };
        // The xor of one part is that part. It maps the heaps of the position to those of the normal form.
        let part =
            self.plan_operand(rival_seconds, &Operand::Quantity(shape, quantity.clone()), region)?;
        Ok(Source::Combined(Operation::Xor, vec![part]))
    }

    fn plan_operand(
        &self,
        rival_seconds: f64,
        operand: &Operand,
        region: &Region,
    ) -> Result<Part<Job>> {
        let (shape, quantity) = match operand {
            Operand::Tokens(shape) => {
                return Ok(Part { groups: shape.groups(), source: Source::Depth });
            }
            Operand::Quantity(shape, quantity) => (shape, quantity),
        };
        let (shape, groups) = shape.standalone();
        let region = region.merged(&groups);
        let source = match self.reduce(&shape, quantity) {
            None => self.plan_leaf(
                rival_seconds,
                Tabulation { shape, region, quantity: quantity.clone() },
            )?,
            Some(Reduction { operation, operands, .. }) => match (operation, &operands[..]) {
                (Operation::Sum, [Operand::Tokens(_)]) => Source::Depth,
                _ => {
                    let parts = operands
                        .iter()
                        .map(|operand| self.plan_operand(rival_seconds, operand, &region));
                    Source::Combined(operation, parts.collect::<Result<_>>()?)
                }
            },
        };
        Ok(Part { groups, source })
    }

    fn plan_leaf(&self, rival_seconds: f64, asked: Tabulation) -> Result<Plan> {
        let leaf = &Leaf::of_box(asked.shape.clone(), &asked.region);
        let task = Task { leaf, quantity: &asked.quantity, need: Need::Box { rival_seconds } };
        let job = Inquiry::new(self).solve(&task)?.fill(&self.context, &asked)?;
        if job.task.quantity == asked.quantity {
            return Ok(Source::Engine(job));
        }
        // These are values, which serve for outcomes.
        let groups = (0..leaf.sizes.len()).map(|heap| vec![heap]).collect();
        Ok(Source::Combined(Operation::Any, vec![Part { groups, source: Source::Engine(job) }]))
    }

    /// The summary of a box, if a solution has that without its cells.
    pub fn figures(
        &self,
        shape: &Shape,
        region: &Region,
        quantity: &Quantity,
    ) -> Result<Option<Summary>> {
        let leaf = &Leaf::of_box(shape.normal(&|_| false), region);
        let task = Task { leaf, quantity, need: Need::Figures };
        let solution = Inquiry::new(self).seek(&task)?;
        solution.map_or(Ok(None), |solution| solution.figures(&self.context, &task))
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

    /// Runs each job of a plan, and keeps its results.
    pub fn run(&self, plan: Plan) -> Result<Source> {
        self.admit(self.cost(&plan))?;
        plan.try_map(&mut |job: Job| job.keep(&self.context))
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
            // Checkpoints of these outcomes hold the table of the values, so a run that may resume must make that.
            (Operation::Any, [only]) if self.context.checkpoints.is_none() => {
                Ok(self.tally(only, &region_of_part)?.map(Tally::of_outcomes))
            }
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
