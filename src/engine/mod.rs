//! Values over a region, on machine integers. Nothing here reads a file or prints.

mod block;
mod context;
mod contract;
pub mod heap;
pub mod reach;
mod region;
pub mod repeats;
pub mod search;
pub mod sweep;
pub mod tuning;
mod vectors;
mod wavefront;
mod workers;

pub use crate::budget::{Budget, Charge, Cost};
pub use crate::watch::{Watch, lock};
pub use block::{Block, Resumable, Sink, page_sides};
pub use context::Context;
pub use contract::{Engine, Task};
pub use region::{PerHeap, Region, for_each_run};
pub use vectors::{Vectors, vectorised};
pub use workers::Workers;
