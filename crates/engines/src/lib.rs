//! The engines, which compute a quantity at every position of a box, on machine integers. Each has a folder of its own.

mod below;
pub mod bit_rows;
pub mod blocking;
pub mod boards;
pub mod cone_sweep;
pub mod cycles;
pub mod heap;
pub mod lengths;
pub mod lines;
pub mod lists;
pub mod partitions;
pub mod reach;
pub mod repeats;
pub mod search;
pub mod sorted;
pub mod sweep;
mod wavefront;
mod weighted_sum;
