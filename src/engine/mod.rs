//! Values over a region, on machine integers. Nothing here reads a file or prints.

mod block;
mod context;
pub mod heap;
pub mod reach;
mod region;
pub mod repeats;
pub mod search;
pub mod sweep;
mod vectors;
mod wavefront;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use crate::budget::{Budget, Charge, Cost};
pub use block::{Block, Resumable, Sink, page_sides};
pub use context::{Context, Monitor, Progress, Workers};
pub use region::{PerHeap, Region, for_each_run};
pub use vectors::{Vectors, vectorised};

/// A poisoned lock means that a panic is already on its way to the caller, so there is nothing to add.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
