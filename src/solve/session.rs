//! One question's worth of solving: plans are checked against the limits, and then run.

use super::holding::questions_of;
use super::job::Job;
use super::plan::{Plan, Planner};
use super::{Configuration, Inquiry, Method};
use crate::engine::tuning::passes;
use crate::engine::{Context, Cost, Region};
use crate::error::{Error, Result};
use crate::game::{Formula, Quantity, Shape};
use crate::table::{
    Baseline, Contents, Entries, Frame, Operation, Source, Summary, Table, Tally, TallySink,
};

pub struct Session<'a> {
    pub configuration: &'a Configuration,
    pub context: Context<'a>,
    pub method: Method,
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
        match quantity {
            Quantity::Deficit | Quantity::Threshold if !self.context.convention.is_normal() => {
                Err(Error::bad_input(format!(
                    "the {quantity} is defined only for normal play, not for misère"
                )))
            }
            _ => Ok(()),
        }
    }

    pub fn plan(&self, shape: &Shape, region: &Region, quantity: &Quantity) -> Result<Plan> {
        self.ensure_defined(quantity)?;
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

    pub fn run(&self, plan: Plan) -> Result<Source> {
        self.admit(self.cost(&plan))?;
        plan.try_map(&mut |job: Job| {
            let writer = job.page_writer(&self.context);
            job.run(&self.context, &writer)?;
            Ok(writer.finish())
        })
    }

    /// Refuses a pass over a whole table, at `seconds_per_cell`, that would take too long.
    pub fn admit_pass(&self, frame: &Frame, seconds_per_cell: f64) -> Result<()> {
        let seconds = frame.indices().cells() as f64 * seconds_per_cell;
        self.admit(Cost { seconds: seconds / self.context.threads_for(seconds) as f64, bytes: 0.0 })
    }

    /// This and [`summary`](Self::summary) take a plain frame.
    pub fn table(&self, frame: Frame) -> Result<Table> {
        let contents = match self.plan_frame(&frame)? {
            Some((plan, region)) => Contents::Machine {
                source: self.run(plan)?.into(),
                region,
                level: self.context.level,
            },
            None => Contents::Listed(self.cell_by_cell(&frame)?),
        };
        Ok(Table { frame, convention: self.context.convention, contents })
    }

    pub fn summary(&self, frame: Frame) -> Result<Summary> {
        if let Some((plan, region)) = self.plan_frame(&frame)?
            && let Some(tally) = self.fold(&plan, &region)?
        {
            return Ok(tally.into());
        }
        self.admit_pass(&frame, passes::SECONDS_TO_SUM)?;
        self.table(frame)?.summarise(&self.context)
    }

    /// The work that a table takes, on one core.
    pub fn core_seconds(&self, frame: &Frame) -> Result<f64> {
        let Some(region) = frame.region() else { return Ok(cost_by_cell(frame).seconds) };
        let seconds = questions_of(frame).into_iter().map(|(_, question, _)| {
            let plan =
                Quantity::asked(question).map(|own| self.plan(&frame.setting.shape, &region, &own));
            Ok(match plan.transpose()?.filter(|plan| !self.prefers_cells(frame, plan, &region)) {
                Some(plan) => plan.engines().iter().map(|job| job.cost.seconds).sum(),
                None => cost_by_cell(frame).seconds,
            })
        });
        seconds.sum()
    }

    /// None for a window so far out that its cells are better solved one by one.
    fn plan_frame(&self, frame: &Frame) -> Result<Option<(Plan, Region)>> {
        let Some(region) = frame.region() else { return Ok(None) };
        let plan = self.plan(&frame.setting.shape, &region, &frame.quantity)?;
        Ok((!self.prefers_cells(frame, &plan, &region)).then_some((plan, region)))
    }

    fn cell_by_cell(&self, frame: &Frame) -> Result<Entries> {
        let cost = cost_by_cell(frame);
        self.admit(cost)?;
        self.context.budget.spend(cost.bytes as usize)?;
        let (indices, mut inquiry) = (frame.indices(), Inquiry::new(self, false));
        let count = indices.cells();
        // The last cells are the likeliest to be refused, so they come first.
        let cells = (0..count).rev().map(|number| {
            self.context.report("solving", Some(1.0 - number as f64 / count as f64))?;
            let index = indices.position_at(number);
            inquiry.enter(frame, &index);
            inquiry.quantity(&frame.setting.shape, &frame.sizes_at(&index), &frame.quantity)
        });
        let mut entries = Entries::default();
        cells
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .rev()
            .for_each(|cell| entries.push(Ok(cell.into())));
        Ok(entries)
    }

    /// Tallies a plan without keeping its results, where its cells are those of one job or formula.
    fn fold(&self, plan: &Plan, region: &Region) -> Result<Option<Tally>> {
        let (job, baseline) = match plan {
            Source::Depth => return Ok(Some(Tally::of_depths(region))),
            Source::Engine(job) => (job, Baseline::Zero),
            Source::Combined(operation, parts) => {
                let own = parts.first().map(|part| region.merged(&part.groups));
                let Some(own) = own.filter(|own| own.cells() == region.cells()) else {
                    return Ok(None);
                };
                match (
                    operation,
                    &parts[0].source,
                    parts.get(1).map(|part| &part.source),
                    parts.len(),
                ) {
                    (Operation::Xor, only, None, _) => return self.fold(only, &own),
                    (Operation::Excess, Source::Depth, Some(Source::Engine(job)), 2) => {
                        (job, Baseline::Depth)
                    }
                    _ => return Ok(None),
                }
            }
        };
        self.admit(Cost { seconds: job.wall_seconds(&self.context), ..job.cost })?;
        let sink = TallySink::new(self.context.level, baseline);
        job.run(&self.context, &sink)?;
        Ok(Some(sink.finish()))
    }
}

pub fn cost_by_cell(frame: &Frame) -> Cost {
    let cells = frame.indices().cells() as f64;
    let bytes: f64 = frame.setting.sizes.iter().map(|size| 8.0 + size.bits() as f64 / 8.0).sum();
    let seconds = passes::SECONDS_PER_POSITION + bytes * passes::SECONDS_PER_BYTE_OF_POSITION;
    Cost { seconds: cells * seconds, bytes: cells * (40.0 + bytes) }
}

/// Formulas are taken apart before they get to the solver.
pub fn not_a_quantity(formula: &Formula) -> Error {
    Error::bad_input(format!("`{formula}` is not the name of a quantity"))
}
