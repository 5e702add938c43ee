//! What every job shares: threads, vector level, memory budget and the monitor.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use fearless_simd::Level;
use grundy_base::budget::{Budget, Cost};
use grundy_base::checkpoint::{Checkpoints, Journal};
use grundy_base::error::{Error, Result};
use grundy_base::watch::{REPORT_INTERVAL, lock};
use grundy_base::words::{self, about};
use grundy_games::game::{Convention, Shape};
use rayon_core::ThreadPool;

use super::crew::{Crew, on_pool};
use super::pace::Pace;
use super::{Workers, tuning};
use crate::Method;

/// This many results for each thread may be under way or waiting for their turn.
const SLOTS_PER_THREAD: u64 = 3;
/// An engine of one heap that keeps only its latest values starts with this many. They take 10 MB.
const WINDOW_WIDTH: u64 = 1 << 21;

/// It is not `Sync`, which keeps the monitor on the calling thread.
pub struct Context {
    pub workers: Arc<Workers>,
    pub level: Level,
    pub budget: Budget,
    /// Whether engines may lean on the bounds, saturation and symmetry.
    pub shortcuts: bool,
    pub convention: Convention,
    pub method: Method,
    /// Whether play may go on for ever, and is then a draw.
    pub draws: bool,
    /// In seconds.
    pub time_limit: f64,
    /// The most terms in which a proof of a period is sought, if not the default.
    pub period_limit: Option<u64>,
    /// The first width of the window of an octal game. Only tests choose another.
    pub window_width: u64,
    pub checkpoints: Option<Arc<Checkpoints>>,
    /// The one that was last reported with its share.
    pub stage: Cell<Option<Stage>>,
}

#[derive(Clone, Copy)]
pub struct Stage {
    name: &'static str,
    reported_at: Instant,
    pace: Pace,
}

impl Context {
    /// For normal play, with every shortcut and no limit on the time.
    pub fn new(workers: Arc<Workers>, level: Level, budget: Budget) -> Self {
        Self {
            workers,
            level,
            budget,
            shortcuts: true,
            convention: Convention::Normal,
            method: Method::Automatic,
            draws: false,
            time_limit: f64::INFINITY,
            period_limit: None,
            window_width: WINDOW_WIDTH,
            checkpoints: None,
            stage: Cell::new(None),
        }
    }

    /// Whether the solver is free to choose results and engines.
    pub fn has_theory(&self) -> bool {
        self.method == Method::Automatic && self.shortcuts
    }

    /// Whether the engines of this method may be used.
    pub fn allows(&self, method: Method) -> bool {
        [Method::Automatic, method].contains(&self.method)
    }

    /// Whether an answer may rest on the theory of normal play, such as the xor of a sum or the bounds.
    pub fn has_normal_theory(&self) -> bool {
        self.shortcuts && self.convention.is_normal()
    }

    /// Whether a game is to be solved as one whose play may not end.
    pub fn may_draw(&self, shape: &Shape) -> bool {
        self.draws && shape.may_cycle()
    }

    /// For all work that takes it for granted.
    pub fn ensure_play_ends(&self, shape: &Shape) -> Result<()> {
        if self.may_draw(shape) {
            return Err(self.not_with_draws());
        }
        shape.endless_play().map_or(Ok(()), |cause| Err(Error::endless(cause)))
    }

    pub fn not_with_draws(&self) -> Error {
        Error::bad_input(
            "where play may not end, a position has only a value, an outcome and moves",
        )
        .advised(|cause, caller| {
            format!("{cause}; anything else needs {} left out", caller.option("draws"))
        })
    }

    /// Refuses work that would pass a limit. Here `cost.seconds` is wall time.
    pub fn admit(&self, cost: Cost) -> Result<()> {
        self.budget.admit(cost)?;
        let left = self.budget.watch.seconds_left();
        if cost.seconds > tuning::MARGIN_OF_PACE * left {
            return Err(Error::too_large("this would outlast its trial"));
        }
        if cost.seconds <= self.time_limit {
            return Ok(());
        }
        let time = about(&words::duration(cost.seconds));
        let refusal = Error::too_large(format!("this would take {time}, and the limit is a day"));
        let refusal = refusal
            .advised(|cause, caller| format!("{cause} ({} lifts it)", caller.option("force")));
        Err(refusal.estimated(cost.seconds, cost.bytes))
    }

    /// The checkpoint of the job that `describe` gives in words, if there are to be any.
    pub fn journal(&self, describe: impl FnOnce() -> String) -> Result<Option<Journal>> {
        self.checkpoints.as_ref().map(|checkpoints| checkpoints.journal(describe())).transpose()
    }

    /// How many threads suit work that takes `seconds` on one. Starting any takes longer than a small job.
    pub fn threads_for(&self, seconds: f64) -> usize {
        if seconds < tuning::SECONDS_WORTH_THREADS { 1 } else { self.workers.count() }
    }

    /// Tells the monitor how far the job is, unless it has only just heard. Fails if it asks to stop.
    pub fn report(&self, stage: &'static str, fraction: Option<f64>) -> Result<()> {
        self.budget.watch.report(stage, fraction.map(|share| self.pace(stage, share).shown_share()))
    }

    /// The same for a stage that cannot end early, and whose estimate may be far too low. It is refused once its pace shows
    /// that it would pass the limit by far.
    pub fn advance(&self, stage: &'static str, share: f64) -> Result<()> {
        let pace = self.pace(stage, share);
        let is_hopeless = |seconds: &f64| {
            *seconds > tuning::MARGIN_OF_PACE * self.time_limit
                && pace.seconds_so_far() < tuning::MOST_SECONDS_LOST
        };
        if let Some(seconds) = pace.seconds_left().filter(is_hopeless) {
            self.admit(Cost { seconds, bytes: self.budget.used() as f64 })?;
        }
        self.budget.watch.report(stage, Some(pace.shown_share()))
    }

    fn pace(&self, name: &'static str, share: f64) -> Pace {
        let now = Instant::now();
        let pace = self.stage.get().filter(|stage| stage.name == name);
        let pace =
            pace.and_then(|stage| stage.pace.after((now - stage.reported_at).as_secs_f64(), share));
        let pace = pace.unwrap_or(Pace::starting_at(share));
        self.stage.set(Some(Stage { name, reported_at: now, pace }));
        pace
    }

    /// Runs `work` with all the threads as its crew if it is worth sharing out, and else with this one.
    pub fn sharing<T: Send>(&self, shares: bool, work: impl FnOnce(Crew) -> T + Send) -> T {
        let pool = shares.then(|| self.workers.pool()).flatten();
        let crew = Crew { has_threads: pool.is_some() };
        let mut work = Some(work);
        let mut result = None;
        let mut run = || result = work.take().map(|work| work(crew));
        match pool {
            Some(pool) => on_pool(pool, &mut run),
            None => run(),
        }
        result.expect("the work has been run")
    }

    /// Runs `produce` on `0..count` on all threads, and `consume` on the results, in order, on this one.
    /// Each call of `produce` gets a slot to overwrite, so that buffers are used again.
    pub fn in_order<T: Default + Send>(
        &self,
        stage: &'static str,
        count: u64,
        produce: impl Fn(u64, &mut T) -> Result<()> + Sync,
        mut consume: impl FnMut(&mut T) -> Result<()>,
    ) -> Result<()> {
        self.report(stage, Some(0.0))?;
        self.in_turn(count, produce, |number, slot| {
            consume(slot)?;
            self.report(stage, Some((number + 1) as f64 / count as f64))
        })
    }

    /// The same, but `consume` gets each result's number, and reports the progress itself.
    pub fn in_turn<T: Default + Send>(
        &self,
        count: u64,
        produce: impl Fn(u64, &mut T) -> Result<()> + Sync,
        mut consume: impl FnMut(u64, &mut T) -> Result<()>,
    ) -> Result<()> {
        let Some(pool) = (count > 2).then(|| self.workers.pool()).flatten() else {
            let mut slot = T::default();
            return (0..count).try_for_each(|number| {
                produce(number, &mut slot)?;
                consume(number, &mut slot)
            });
        };
        let ahead = count.min(SLOTS_PER_THREAD * self.workers.count() as u64);
        let slots: Vec<Mutex<T>> = (0..ahead).map(|_| Mutex::default()).collect();
        let slot = |number: u64| lock(&slots[(number % ahead) as usize]);
        self.pipeline(
            pool,
            0..count,
            ahead,
            &|number| produce(number, &mut slot(number)),
            &mut |number| consume(number, &mut slot(number)),
        )
    }

    /// Keeps `ahead` calls of `produce` under way, and starts another whenever the earliest has been consumed.
    /// It is not generic, since threads and channels are a lot of code to compile for each caller.
    fn pipeline(
        &self,
        pool: &ThreadPool,
        numbers: Range<u64>,
        ahead: u64,
        produce: &(dyn Fn(u64) -> Result<()> + Sync),
        consume: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<()> {
        let is_over = &AtomicBool::new(false);
        pool.in_place_scope_fifo(|scope| {
            let start = |number: u64| {
                let (sender, receiver) = mpsc::sync_channel(1);
                scope.spawn_fifo(move |_| {
                    if !is_over.load(Ordering::Relaxed) {
                        // The receiver is gone only when the job has already failed.
                        let _ = sender.send(produce(number));
                    }
                });
                receiver
            };
            let mut unstarted = numbers.clone();
            let mut running: VecDeque<_> =
                unstarted.by_ref().take(ahead as usize).map(start).collect();
            let outcome = numbers.into_iter().try_for_each(|number| {
                let receiver = running.pop_front().expect("each result is started before its turn");
                self.wait_for(&receiver)??;
                consume(number)?;
                running.extend(unstarted.next().map(start));
                Ok(())
            });
            // The scope waits for what has started, and only this thread can hear that it should stop.
            is_over.store(true, Ordering::Relaxed);
            running.iter().for_each(|receiver| drop(self.wait_for(receiver)));
            outcome
        })
    }

    /// Waits for a worker's result, and meanwhile lets the monitor stop the job.
    fn wait_for<T>(&self, result: &Receiver<T>) -> Result<T> {
        loop {
            match result.recv_timeout(REPORT_INTERVAL) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => self.budget.watch.poll()?,
                // The worker was told not to start, or its panic is on its way.
                Err(RecvTimeoutError::Disconnected) => return Err(Error::cancelled()),
            }
        }
    }
}
