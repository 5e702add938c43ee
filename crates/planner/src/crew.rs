//! Shares the turns of a loop among the threads.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use grundy_base::watch::lock;

/// Whoever is at hand for a piece of work: the threads of the pool that this code runs on, or else this thread alone.
#[derive(Clone, Copy)]
pub struct Crew {
    pub(crate) has_threads: bool,
}

impl Crew {
    /// Each item should be a microsecond's work or more.
    pub fn for_each<T: Send>(self, items: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
        let slots = Vec::from_iter(items.map(|item| Mutex::new(Some(item))));
        let take = |number: usize| lock(&slots[number]).take().expect("each item has one turn");
        self.for_each_number(0..slots.len(), &|number| work(take(number)));
    }

    /// The results of `work` on `0..count`, in order.
    pub fn map<T: Send>(self, count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let slots = Vec::from_iter((0..count).map(|_| Mutex::new(None)));
        self.for_each_number(0..count, &|number| *lock(&slots[number]) = Some(work(number)));
        let result = |slot: Mutex<_>| slot.into_inner().unwrap_or_else(PoisonError::into_inner);
        slots.into_iter().map(|slot| result(slot).expect("each number has had its turn")).collect()
    }

    /// By halves, so that each thread keeps to neighbouring numbers. It is not generic, since a fork is a lot of code to compile.
    fn for_each_number(self, numbers: Range<usize>, work: &(dyn Fn(usize) + Sync)) {
        if !self.has_threads || numbers.len() < 2 {
            return numbers.for_each(work);
        }
        let middle = numbers.start.midpoint(numbers.end);
        rayon_core::join(
            || self.for_each_number(numbers.start..middle, work),
            || self.for_each_number(middle..numbers.end, work),
        );
    }
}

/// Runs `work` on one of the pool's threads, and waits for it.
pub(crate) fn on_pool(pool: &rayon_core::ThreadPool, work: &mut (dyn FnMut() + Send)) {
    pool.install(work);
}
