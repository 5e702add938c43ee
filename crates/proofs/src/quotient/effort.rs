//! What the work on one quotient may use, and how it reports.

use std::cell::Cell;
use std::time::Instant;

use grundy_base::budget::Charge;
use grundy_base::error::{Error, Result};
use grundy_planner::Context;

use super::tuning;

pub struct Effort<'a> {
    pub context: &'a Context,
    start: Instant,
    most_seconds: f64,
    /// The heap that is being added, and the order of the quotient before it.
    pub place: Cell<(usize, usize)>,
}

impl<'a> Effort<'a> {
    pub fn new(context: &'a Context, most_seconds: f64) -> Self {
        Self { context, start: Instant::now(), most_seconds, place: Cell::new((0, 1)) }
    }

    /// Fails if the work must stop.
    pub fn poll(&self) -> Result<()> {
        if self.start.elapsed().as_secs_f64() > self.most_seconds {
            return Err(Error::too_large("the work has reached its limit of time"));
        }
        let (heap, order) = self.place.get();
        let detail = || format!("heap {heap}, order {order}");
        self.context.budget.watch.report_in_detail("finding the quotient", detail)
    }

    pub fn charge(&self, bytes: usize) -> Result<Charge<'a>> {
        let mut charge = self.context.budget.charge();
        charge.set(bytes).map(|()| charge)
    }

    /// The results of `work` on `0..count`, where each call takes about `steps` steps. It uses all threads if they are many.
    pub fn map<T: Send>(
        &self,
        count: usize,
        steps: usize,
        work: impl Fn(usize) -> T + Sync + Send,
    ) -> Result<Vec<T>> {
        let batch = (tuning::STEPS_PER_BATCH / steps.max(1)).max(self.context.workers.count());
        let mut results = Vec::with_capacity(count);
        while results.len() < count {
            self.poll()?;
            let numbers = results.len()..count.min(results.len() + batch);
            let per_task = tuning::STEPS_PER_TASK.div_ceil(steps.max(1));
            let of_task = |task: usize| {
                let first = numbers.start + task * per_task;
                Vec::from_iter((first..numbers.end.min(first + per_task)).map(&work))
            };
            let shares = numbers.len() * steps > tuning::STEPS_WORTH_THREADS;
            let tasks = numbers.len().div_ceil(per_task);
            let done = self.context.sharing(shares, |crew| crew.map(tasks, of_task));
            done.into_iter().for_each(|of_task| results.extend(of_task));
        }
        Ok(results)
    }
}
