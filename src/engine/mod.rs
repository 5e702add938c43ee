//! Values over a region, on machine integers. Nothing here reads a file or prints.

mod block;
pub mod boards;
pub mod cone_sweep;
mod context;
mod contract;
pub mod cycles;
pub mod heap;
mod leaf;
pub mod lengths;
pub mod lines;
mod pace;
pub mod partitions;
pub mod reach;
mod region;
pub mod repeats;
pub mod search;
pub mod sorted;
pub mod sweep;
pub mod tuning;
mod vectors;
mod wavefront;
mod workers;

pub use self::block::{Block, OFFSET_LIMIT, Resumable, Sink, deliver_each, page_sides};
pub use self::context::Context;
pub use self::contract::{Deliver, Engine, InOrder, Task, rest_of_page, run_in_order};
pub(crate) use self::leaf::{Leaf, Margin, region_at, tokens_in};
pub use self::region::{PerHeap, Region, for_each_run};
pub use self::vectors::{Vectors, vectorised};
pub use self::workers::Workers;
pub use crate::budget::{Budget, Charge, Cost};
pub use crate::watch::{Watch, lock};
