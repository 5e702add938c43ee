//! The planner.

mod block;
mod context;
mod contract;
mod leaf;
mod pace;
mod region;
pub mod table;
pub mod tuning;
mod vectors;
mod workers;

pub use self::block::{Block, OFFSET_LIMIT, Resumable, Sink, deliver_each, page_sides};
pub use self::context::Context;
pub use self::contract::{Deliver, Engine, InOrder, Task, rest_of_page, run_in_order};
pub use self::leaf::{Leaf, Margin, region_at, tokens_in};
pub use self::region::{CELLS_PER_WANTED_CELL, PerHeap, Region, for_each_run};
pub use self::vectors::{Vectors, vectorised};
pub use self::workers::Workers;
