//! One question's worth of solving: plans are checked against the limits, and then run.

use super::Method;
use super::plan::{Job, Plan, Planner};
use crate::engine::{Context, Cost, Region};
use crate::error::{Error, Result};
use crate::game::{Quantity, Shape};
use crate::table::{
    Baseline, Contents, Frame, Operation, Source, Summary, Table, Tally, TallySink,
};
use crate::words;

const DAY: f64 = 86_400.0;
/// The time to read one cell of a table and fold it, on one core.
const SECONDS_PER_CELL: f64 = 5e-10;

pub struct Session<'a> {
    pub context: Context<'a>,
    pub method: Method,
    pub force: bool,
}

impl Session<'_> {
    /// Refuses work that would pass a limit. Here `cost.seconds` is wall time.
    pub fn admit(&self, cost: Cost) -> Result<()> {
        let over_memory = self.context.budget.exceeded_by(cost.bytes);
        let over_time = cost.seconds > DAY && !self.force;
        let (memory, time) = (|| words::bytes(cost.bytes), || words::duration(cost.seconds));
        Err(Error::too_large(match over_memory {
            None if !over_time => return Ok(()),
            None => format!(
                "this would take about {}, and the limit is a day (--force lifts it)",
                time()
            ),
            Some(limit) => format!(
                "this would take about {} of memory and {}, and the memory limit is {} (--memory raises it)",
                memory(),
                time(),
                words::bytes(limit)
            ),
        }))
    }

    pub fn plan(&self, shape: &Shape, region: &Region, quantity: &Quantity) -> Result<Plan> {
        Planner { session: self }.plan(shape, region, quantity)
    }

    /// The wall time and peak memory of a plan whose results are kept.
    pub fn cost(&self, plan: &Plan) -> Cost {
        let jobs = plan.engines();
        let working = jobs.iter().map(|job| job.cost.bytes).fold(0.0, f64::max);
        Cost {
            seconds: jobs.iter().map(|job| job.wall_seconds(self)).sum(),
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

    pub fn table(&self, frame: Frame) -> Result<Table> {
        let region = frame.region().ok_or_else(|| Error::too_large("heaps"))?;
        let source = self.run(self.plan(&frame.game, &region, &frame.quantity)?)?;
        Ok(Table {
            frame,
            contents: Contents::Machine { source, region, level: self.context.level },
        })
    }

    pub fn summary(&self, frame: Frame) -> Result<Summary> {
        if let Some(region) = frame.region() {
            let plan = self.plan(&frame.game, &region, &frame.quantity)?;
            if let Some(tally) = self.fold(&plan, &region)? {
                return Ok(tally.into());
            }
        }
        self.admit_pass(&frame, SECONDS_PER_CELL)?;
        self.table(frame)?.summarise(&self.context)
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
        self.admit(Cost { seconds: job.wall_seconds(self), ..job.cost })?;
        let sink = TallySink::new(self.context.level, baseline);
        job.run(&self.context, &sink)?;
        Ok(Some(sink.finish()))
    }
}
