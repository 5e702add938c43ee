//! How a running job reports its progress, and hears that it must stop.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use crate::error::{Error, ErrorKind, Result};

/// The monitor hears of a job no more often than this.
pub const REPORT_INTERVAL: Duration = Duration::from_millis(25);

/// How far one stage of a job has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// A word for the stage, to show to a person.
    pub stage: &'static str,
    /// The share of the stage that is done, from 0 to 1, where that can be told.
    pub fraction: Option<f64>,
    /// Whether the solver was given a checkpoint, but has for some time been at
    /// work that it cannot save. That work would start again after a stop.
    pub is_unsaved: bool,
    /// Where it has come to, in a few words, if no share can tell that.
    pub detail: Option<String>,
}

impl Progress {
    const fn new(stage: &'static str, fraction: Option<f64>) -> Self {
        Self { stage, fraction, is_unsaved: false, detail: None }
    }

    /// What to tell the user, once, when the work [is unsaved](Self::is_unsaved).
    #[doc(hidden)]
    pub fn unsaved_remark(&self) -> String {
        format!(
            "no checkpoint can save this stage ({}), so it would start again after a stop",
            self.stage
        )
    }
}

pub type Monitor = dyn Fn(&Progress) -> ControlFlow<()> + Send + Sync;

/// The link between one question's work, on any thread, and its monitor.
///
/// The monitor may only be called on the thread that asked the question, since Python runs its signal
/// handlers nowhere else. So that thread calls it, also while it waits for the workers, and leaves the
/// answer in a flag that the workers read.
pub struct Watch {
    /// With the thread that asked the question.
    monitor: Option<(Arc<Monitor>, ThreadId)>,
    is_cancelled: AtomicBool,
    latest: Mutex<Latest>,
    /// In nanoseconds of the [`clock`], or [`NO_DEADLINE`].
    deadline: AtomicU64,
}

const NO_DEADLINE: u64 = u64::MAX;

/// The nanoseconds since it was first read.
fn clock() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

/// For work that no monitor can stop.
pub static UNWATCHED: Watch = Watch::of(None);

/// The last progress that was reported, and when the monitor last heard of any.
struct Latest {
    progress: Progress,
    told_at: Option<Instant>,
    first_poll: Option<Instant>,
}

thread_local! {
    /// Asking the standard library for this takes too long for an inner loop.
    static THIS_THREAD: ThreadId = thread::current().id();
}

impl Watch {
    pub fn new(monitor: Option<Arc<Monitor>>) -> Self {
        Self::of(monitor.map(|monitor| (monitor, THIS_THREAD.with(|id| *id))))
    }

    const fn of(monitor: Option<(Arc<Monitor>, ThreadId)>) -> Self {
        let latest =
            Latest { progress: Progress::new("working", None), told_at: None, first_poll: None };
        Self {
            monitor,
            is_cancelled: AtomicBool::new(false),
            latest: Mutex::new(latest),
            deadline: AtomicU64::new(NO_DEADLINE),
        }
    }

    /// Says how far the job is, and fails if it must stop.
    pub fn report(&self, stage: &'static str, fraction: Option<f64>) -> Result<()> {
        self.tell_monitor(Some(Progress::new(stage, fraction)))
    }

    /// The same for a stage whose end cannot be foreseen. The words are put together only if the monitor is to hear them.
    pub fn report_in_detail(
        &self,
        stage: &'static str,
        detail: impl FnOnce() -> String,
    ) -> Result<()> {
        let is_due = |told_at: Instant| told_at.elapsed() >= REPORT_INTERVAL;
        if self.monitor.is_none() || !lock(&self.latest).told_at.is_none_or(is_due) {
            return self.verdict();
        }
        self.tell_monitor(Some(Progress { detail: Some(detail()), ..Progress::new(stage, None) }))
    }

    /// Fails if the job must stop. Any loop that can run for long calls this, from whichever thread it is on.
    pub fn poll(&self) -> Result<()> {
        self.tell_monitor(None)
    }

    /// A [`poll`](Self::poll) once in some thousands of turns, for a loop whose turns take nanoseconds.
    #[inline(always)]
    pub fn poll_at(&self, turn: u64) -> Result<()> {
        const TURNS_PER_POLL: u64 = 1 << 12;
        if turn % TURNS_PER_POLL == TURNS_PER_POLL - 1 { self.poll() } else { Ok(()) }
    }

    fn tell_monitor(&self, news: Option<Progress>) -> Result<()> {
        let Some((monitor, asking_thread)) = &self.monitor else { return self.verdict() };
        if THIS_THREAD.with(|id| id != asking_thread) {
            return self.verdict();
        }
        let mut latest = lock(&self.latest);
        let now = Instant::now();
        // The first report is passed on at once. A poll has no news, so a quick job's are never heard.
        let quiet_since = match news {
            Some(progress) => {
                latest.progress = progress;
                latest.told_at
            }
            None => {
                let first_poll = *latest.first_poll.get_or_insert(now);
                latest.told_at.or(Some(first_poll))
            }
        };
        if quiet_since.is_none_or(|time| now - time >= REPORT_INTERVAL) {
            latest.told_at = Some(now);
            if self.verdict().is_ok() && monitor(&latest.progress).is_break() {
                self.is_cancelled.store(true, Ordering::Relaxed);
            }
        }
        self.verdict()
    }

    fn verdict(&self) -> Result<()> {
        let must_stop = self.is_cancelled.load(Ordering::Relaxed) || self.seconds_left() == 0.0;
        if must_stop { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// Gives `work` some seconds, after which it is stopped as the monitor would stop it. None if it was.
    pub fn within<T>(&self, seconds: f64, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let deadline = clock().saturating_add((1e9 * seconds) as u64);
        let outer = self.deadline.fetch_min(deadline, Ordering::Relaxed);
        let outcome = work();
        self.deadline.store(outer, Ordering::Relaxed);
        match outcome {
            Err(error) if error.kind() == ErrorKind::Cancelled && clock() >= deadline => {
                self.verdict().map(|()| None)
            }
            outcome => outcome.map(Some),
        }
    }

    /// Of the time that the work has been given [`within`](Self::within). It is endless outside that.
    pub fn seconds_left(&self) -> f64 {
        match self.deadline.load(Ordering::Relaxed) {
            NO_DEADLINE => f64::INFINITY,
            deadline => deadline.saturating_sub(clock()) as f64 / 1e9,
        }
    }
}

/// A poisoned lock means that a panic is already on its way to the caller, so there is nothing to add.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
