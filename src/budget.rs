//! Memory: what a job may use, and what it is using.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use crate::error::{Error, Result};
use crate::watch::{Monitor, Watch};
use crate::words;

/// Below this, the default limit is not worth the time that it takes to look up.
const TRIFLE: f64 = 4e6;

/// What a job is expected to take. `seconds` is on one core.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub seconds: f64,
    pub bytes: f64,
}

/// Counts the memory that grows with a job, so that a wrong estimate ends in an error and not in a kill.
pub struct Budget {
    limit: Option<u64>,
    used: AtomicU64,
    /// It travels with the budget, since whatever can take much memory can take much time too.
    pub watch: Watch,
}

impl Budget {
    /// Without a limit, it is half of what the process may use.
    pub fn new(limit: Option<u64>) -> Self {
        Self { limit, used: AtomicU64::new(0), watch: Watch::new(None) }
    }

    pub fn monitored(self, monitor: Option<Arc<Monitor>>) -> Self {
        Self { watch: Watch::new(monitor), ..self }
    }

    /// The limit, if `bytes` is over it.
    pub fn exceeded_by(&self, bytes: f64) -> Option<f64> {
        let limit = match self.limit {
            Some(limit) => limit,
            None if bytes < TRIFLE => return None,
            None => process_limit() / 2,
        };
        (bytes > limit as f64).then_some(limit as f64)
    }

    /// Counts `bytes` for the rest of the job.
    pub fn spend(&self, bytes: usize) -> Result<()> {
        let used = self.used.fetch_add(bytes as u64, Ordering::Relaxed) as f64 + bytes as f64;
        match self.exceeded_by(used) {
            None => Ok(()),
            Some(limit) => Err(Error::too_large(format!(
                "the job has reached the memory limit of {} (--memory raises it)",
                words::bytes(limit)
            ))),
        }
    }

    pub fn used(&self) -> u64 {
        self.used.load(Ordering::Relaxed)
    }

    pub fn charge(&self) -> Charge<'_> {
        Charge { budget: self, bytes: 0 }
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
        // No machine has this much, and the count cannot wrap below it.
        self.set(self.bytes.saturating_add(bytes).min(usize::MAX >> 4))
    }

    /// Makes room for `more` items, and counts that room before it is taken.
    #[inline]
    pub fn reserve<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<()> {
        if items.capacity() - items.len() >= more { Ok(()) } else { self.grow(items, more) }
    }

    #[cold]
    fn grow<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<()> {
        let more = more.max(items.len() / 2).max(4);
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

/// The least of the machine's memory, the control group's limit and the process's own limits.
fn process_limit() -> u64 {
    static LIMIT: OnceLock<u64> = OnceLock::new();
    *LIMIT.get_or_init(|| {
        let machine = sysinfo::System::new().ok().map(|mut system| {
            system.refresh_memory();
            system.total_memory()
        });
        let mut limits = vec![machine, control_group_limit()];
        #[cfg(unix)]
        for resource in [rustix::process::Resource::As, rustix::process::Resource::Data] {
            limits.push(rustix::process::getrlimit(resource).current);
        }
        limits.into_iter().flatten().filter(|&limit| limit > 0).min().unwrap_or(1 << 32)
    })
}

/// The least limit on the process's control group or on one above it, under version 1 or 2.
/// Asking `sysinfo` about a process would raise the host program's limit on open files.
fn control_group_limit() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let paths = groups.lines().filter_map(|line| line.splitn(3, ':').nth(2));
    let files =
        paths.flat_map(|path| Path::new(path).ancestors()).map(Path::display).flat_map(|group| {
            [
                format!("/sys/fs/cgroup{group}/memory.max"),
                format!("/sys/fs/cgroup/memory{group}/memory.limit_in_bytes"),
            ]
        });
    files.filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok()).min()
}
