//! What every job shares: threads, vector level, memory budget and the monitor.

use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::OnceLock;

use fearless_simd::Level;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Budget, Cost};
use crate::checkpoint::{Checkpoints, Journal};
use crate::error::{Error, Result};
use crate::words;

/// A thread pool that starts when it is first needed, so that a quick answer does not pay for it.
#[derive(Debug, Default)]
pub struct Workers {
    /// One for each core, unless set.
    count: OnceLock<usize>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    pub fn exactly(count: usize) -> Self {
        Self { count: count.into(), pool: OnceLock::new() }
    }

    pub fn count(&self) -> usize {
        *self.count.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// None if the calling thread is to do the work: there is one worker, or no thread can be started.
    pub fn pool(&self) -> Option<&ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.count()).build().ok();
        self.pool.get_or_init(|| if self.count() > 1 { start() } else { None }).as_ref()
    }
}

/// It is not `Sync`, which keeps the monitor on the calling thread.
pub struct Context<'a> {
    pub workers: &'a Workers,
    pub level: Level,
    pub budget: Budget,
    /// Whether engines may lean on the bounds, saturation and symmetry.
    pub shortcuts: bool,
    /// Whether the last player to move loses.
    pub misere: bool,
    /// In seconds.
    pub time_limit: f64,
    /// The most terms in which a proof of a period is sought, if not the default.
    pub period_limit: Option<u64>,
    pub checkpoints: Option<&'a Checkpoints>,
    pub not_sync: PhantomData<Cell<()>>,
}

impl Context<'_> {
    /// Refuses work that would pass a limit. Here `cost.seconds` is wall time.
    pub fn admit(&self, cost: Cost) -> Result<()> {
        let over_memory = self.budget.exceeded_by(cost.bytes);
        let over_time = cost.seconds > self.time_limit;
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
        })
.estimated(cost.seconds, cost.bytes))
    }

    /// The checkpoint of the job that `describe` gives in words, if there are to be any.
    pub fn journal(&self, describe: impl FnOnce() -> String) -> Result<Option<Journal>> {
        self.checkpoints.map(|own| own.journal(describe())).transpose()
    }

    /// How many threads suit work that takes `seconds` on one. Starting any takes longer than a small job.
    pub fn threads_for(&self, seconds: f64) -> usize {
        if seconds < 1.5e-3 { 1 } else { self.workers.count() }
    }

    /// Tells the monitor how far the job is, unless it has only just heard. Fails if it asks to stop.
    pub fn report(&self, stage: &'static str, fraction: Option<f64>) -> Result<()> {
        self.budget.watch.report(stage, fraction)
    }

    /// Runs `work` where it can share itself out through rayon, if `shares`, and tells it whether it can.
    pub fn sharing<T: Send>(&self, shares: bool, work: impl FnOnce(bool) -> T + Send) -> T {
        match shares.then(|| self.workers.pool()).flatten() {
            Some(pool) => pool.install(|| work(true)),
            None => work(false),
        }
    }

    /// Runs `produce` on `0..count` on all threads, and `consume` on the results, in order, on this one.
    /// Each call of `produce` gets a slot to overwrite, so that buffers are used again.
    pub fn in_order<T: Default + Send>(
        &self,
        stage: &'static str,
        count: u64,
        produce: impl Fn(u64, &mut T) + Sync,
        mut consume: impl FnMut(&mut T) -> Result<()>,
    ) -> Result<()> {
        let mut deliver = |index: u64, slot: &mut T| {
            self.report(stage, Some(index as f64 / count as f64))?;
            consume(slot)
        };
        let Some(pool) = (count > 2).then(|| self.workers.pool()).flatten() else {
            let mut slot = T::default();
            return (0..count).try_for_each(|index| {
                produce(index, &mut slot);
                deliver(index, &mut slot)
            });
        };
        let ahead = count.min(3 * self.workers.count() as u64);
        let produce = &produce;
        pool.in_place_scope_fifo(|scope| {
            let start = |index: u64, mut slot: T| {
                let (sender, receiver) = std::sync::mpsc::sync_channel(1);
                scope.spawn_fifo(move |_| {
                    produce(index, &mut slot);
                    // The receiver is gone only when the job has already failed.
                    let _ = sender.send(slot);
                });
                receiver
            };
            let mut running: std::collections::VecDeque<_> =
                (0..ahead).map(|index| start(index, T::default())).collect();
            for index in 0..count {
                let mut slot = running
                    .pop_front()
                    .and_then(|receiver| receiver.recv().ok())
                    .ok_or_else(Error::cancelled)?;
                deliver(index, &mut slot)?;
                if count - index > ahead {
                    running.push_back(start(index + ahead, slot));
                }
            }
            Ok(())
        })
    }
}
