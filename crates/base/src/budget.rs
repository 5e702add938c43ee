//! Memory: what a job may use, and what it is using.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Error, Result};
use crate::watch::{Monitor, Watch};
use crate::{system, words};

/// Below this, the default limit is not worth the time that it takes to look up.
const TRIFLE: f64 = 4e6;
/// No machine has this much, and a count cannot wrap below it.
const MOST_BYTES: usize = usize::MAX >> 4;
/// A list grows by half, and by at least this many items.
const LEAST_GROWTH: usize = 4;
/// What a job may have of a limited address space. The rest is for the program itself and its threads.
const FIFTHS_OF_ADDRESS_SPACE: u64 = 3;

/// What a job is expected to take. `seconds` is on one core.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub seconds: f64,
    pub bytes: f64,
}

/// Counts the memory that grows with a job, so that a wrong estimate ends in an error and not in a kill.
pub struct Budget {
    limit: Option<u64>,
    /// The part of the limit that is set aside for the buffers of threads.
    reserved: u64,
    used: Arc<AtomicU64>,
    /// It travels with the budget, since whatever can take much memory can take much time too.
    pub watch: Watch,
}

impl Budget {
    /// Without a limit, it is half of what the process may use.
    pub fn new(limit: Option<u64>) -> Self {
        let limit = limit.map(|limit| highest_limit().map_or(limit, |highest| limit.min(highest)));
        Self { limit, reserved: 0, used: Arc::default(), watch: Watch::new(None) }
    }

    pub fn monitored(self, monitor: Option<Arc<Monitor>>) -> Self {
        Self { watch: Watch::new(monitor), ..self }
    }

    pub fn reserving(self, reserved: u64) -> Self {
        Self { reserved, ..self }
    }

    pub fn limit(&self) -> u64 {
        self.limit.unwrap_or_else(|| system::memory_limit() / 2)
    }

    /// What is left of the limit.
    pub fn room(&self) -> u64 {
        self.limit().saturating_sub(self.reserved + self.used())
    }

    /// The lesser of that and `wanted`.
    pub fn room_up_to(&self, wanted: f64) -> f64 {
        if self.fits(self.used() as f64 + wanted) { wanted } else { self.room() as f64 }
    }

    /// Whether `bytes` are within the limit.
    pub fn fits(&self, bytes: f64) -> bool {
        self.limit.is_none() && bytes < TRIFLE || self.with_reserve(bytes) <= self.limit() as f64
    }

    /// Refuses work that would pass the limit. Its time is only for the message.
    pub fn admit(&self, cost: Cost) -> Result<()> {
        /// Work that is refused for its memory alone has no estimate of its time.
        const LEAST_SECONDS_SHOWN: f64 = 0.1;
        if self.fits(cost.bytes) {
            return Ok(());
        }
        let memory = words::about(&words::bytes(self.with_reserve(cost.bytes)));
        let and_time = if cost.seconds >= LEAST_SECONDS_SHOWN {
            format!(" and {}", words::duration(cost.seconds))
        } else {
            String::new()
        };
        let refusal = Error::too_large(format!(
            "this would take {memory} of memory{and_time}, and the memory limit is"
        ));
        Err(self.with_limit(refusal).estimated(cost.seconds, cost.bytes))
    }

    /// What a job that counts `bytes` takes in all.
    fn with_reserve(&self, bytes: f64) -> f64 {
        bytes + self.reserved as f64
    }

    /// Ends an error's message with the limit, and with what would raise it.
    fn with_limit(&self, error: Error) -> Error {
        let limit = words::bytes(self.limit() as f64);
        if highest_limit() == Some(self.limit()) {
            return error.reworded(|cause| format!("{cause} {limit} (ulimit allows no more)"));
        }
        error.advised(|cause, caller| {
            format!("{cause} {limit} ({} raises it)", caller.option("memory"))
        })
    }

    pub fn limit_reached(&self) -> Error {
        self.with_limit(Error::too_large("the job has reached the memory limit of"))
    }

    /// Counts `bytes` for the rest of the job. It is also a poll of the watch.
    pub fn spend(&self, bytes: usize) -> Result<()> {
        let used = self.used.fetch_add(bytes as u64, Ordering::Relaxed) as f64 + bytes as f64;
        if self.fits(used) { self.watch.poll() } else { Err(self.limit_reached()) }
    }

    /// For when all that was counted has been dropped.
    pub fn start_anew(&self) {
        self.used.store(0, Ordering::Relaxed);
    }

    pub fn used(&self) -> u64 {
        self.used.load(Ordering::Relaxed)
    }

    pub fn charge(&self) -> Charge<'_> {
        Charge { budget: self, bytes: 0 }
    }
}

/// As a [`Charge`], for a result that may outlive its budget.
#[derive(Default)]
pub struct Held {
    used: Arc<AtomicU64>,
    bytes: u64,
}

impl Held {
    pub fn add(&mut self, budget: &Budget, bytes: usize) -> Result<()> {
        if self.bytes == 0 {
            self.used = budget.used.clone();
        }
        self.bytes += bytes as u64;
        budget.spend(bytes)
    }
}

impl From<Charge<'_>> for Held {
    fn from(mut charge: Charge) -> Self {
        Self { used: charge.budget.used.clone(), bytes: std::mem::take(&mut charge.bytes) as u64 }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.used.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

/// One structure's share of a [`Budget`], given back when it is dropped.
pub struct Charge<'a> {
    budget: &'a Budget,
    bytes: usize,
}

impl<'a> Charge<'a> {
    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    pub fn set(&mut self, bytes: usize) -> Result<()> {
        let before = std::mem::replace(&mut self.bytes, bytes);
        if bytes < before {
            self.budget.used.fetch_sub((before - bytes) as u64, Ordering::Relaxed);
        }
        if bytes > before { self.budget.spend(bytes - before) } else { Ok(()) }
    }

    pub fn add(&mut self, bytes: usize) -> Result<()> {
        self.set(self.bytes.saturating_add(bytes).min(MOST_BYTES))
    }

    pub fn give_back(&mut self, bytes: usize) {
        self.bytes -= bytes;
        self.budget.used.fetch_sub(bytes as u64, Ordering::Relaxed);
    }

    /// Makes room for `more` items, and counts that room before it is taken.
    #[inline]
    pub fn reserve<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<()> {
        if items.capacity() - items.len() >= more { Ok(()) } else { self.grow(items, more) }
    }

    #[cold]
    fn grow<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<()> {
        let more = more.max(items.len() / 2).max(LEAST_GROWTH);
        self.add(
            more.saturating_sub(items.capacity() - items.len()).saturating_mul(size_of::<T>()),
        )?;
        items.try_reserve_exact(more).map_err(|_| out_of_memory())
    }

    /// The same for `more` bytes of text.
    pub fn reserve_text(&mut self, text: &mut String, more: usize) -> Result<()> {
        let spare = text.capacity() - text.len();
        if spare >= more {
            return Ok(());
        }
        let more = more.max(text.len() / 2);
        self.add(more - spare)?;
        text.try_reserve_exact(more).map_err(|_| out_of_memory())
    }

    #[inline]
    pub fn push<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<()> {
        self.reserve(items, 1).map(|()| items.push(item))
    }

    #[inline]
    pub fn extend<T: Copy>(&mut self, items: &mut Vec<T>, more: &[T]) -> Result<()> {
        self.reserve(items, more.len()).map(|()| items.extend_from_slice(more))
    }

    /// Lengthens `items` to at least `length`.
    #[inline]
    pub fn lengthen<T: Clone + Default>(
        &mut self,
        items: &mut Vec<T>,
        length: usize,
    ) -> Result<()> {
        if length > items.len() {
            self.reserve(items, length - items.len())?;
            items.resize(length, T::default());
        }
        Ok(())
    }
}

impl Drop for Charge<'_> {
    fn drop(&mut self) {
        // Shrinking cannot fail.
        let _ = self.set(0);
    }
}

fn out_of_memory() -> Error {
    Error::too_large("the system has no more memory")
}

fn highest_limit() -> Option<u64> {
    system::address_space_limit().map(|space| space / 5 * FIFTHS_OF_ADDRESS_SPACE)
}
