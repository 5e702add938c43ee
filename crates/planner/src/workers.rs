//! The threads, and how many of them the memory allows.

use std::sync::OnceLock;

use grundy_base::system;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// More threads than this only exhaust the system.
const MOST_THREADS: usize = 1024;
/// The buffers of the windows and tiles that one thread has under way. No budget counts those.
const BYTES_PER_THREAD: u64 = 6_000_000;
/// The buffers of this many threads are within the allowance on top of the memory limit.
const UNCOUNTED_THREADS: u64 = 2;
/// The C library reserves an arena for each thread, beside its stack.
const ADDRESS_SPACE_PER_THREAD: u64 = 66 << 20;
/// The threads get at most one part in this many of the memory, and of the address space.
const SHARE_OF_THREADS: u64 = 4;

/// A thread pool that starts when it is first needed, so that a quick answer does not pay for it.
#[derive(Debug, Default)]
pub struct Workers {
    /// Without it, one thread for each core is wanted.
    pub wanted: Option<usize>,
    memory_limit: Option<u64>,
    count: OnceLock<usize>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    pub fn new(wanted: Option<usize>, memory_limit: Option<u64>) -> Self {
        Self { wanted, memory_limit, ..Self::default() }
    }

    pub fn count(&self) -> usize {
        *self.count.get_or_init(|| {
            let cores = || std::thread::available_parallelism().map_or(1, usize::from);
            let wanted = self.wanted.unwrap_or_else(cores).min(MOST_THREADS);
            self.most_that_fit(wanted as u64) as usize
        })
    }

    fn most_that_fit(&self, wanted: u64) -> u64 {
        let by_address_space = system::address_space_limit()
            .map_or(wanted, |space| space / SHARE_OF_THREADS / ADDRESS_SPACE_PER_THREAD);
        let count = wanted.min(by_address_space).max(1);
        if count <= UNCOUNTED_THREADS {
            return count;
        }
        let memory = self.memory_limit.unwrap_or_else(system::memory_limit);
        count.min(UNCOUNTED_THREADS + memory / SHARE_OF_THREADS / BYTES_PER_THREAD)
    }

    /// What the threads take of the memory limit. The default limit leaves room for them anyway.
    pub fn reserved_bytes(&self) -> u64 {
        let counted = |_| (self.count() as u64).saturating_sub(UNCOUNTED_THREADS);
        self.memory_limit.map_or(0, counted) * BYTES_PER_THREAD
    }

    /// None if the calling thread is to do the work: there is one worker, or no thread can be started.
    pub fn pool(&self) -> Option<&ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.count()).build().ok();
        self.pool.get_or_init(|| if self.count() > 1 { start() } else { None }).as_ref()
    }
}
