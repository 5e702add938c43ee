//! Questions that go beyond one quantity: moves, gaps, periods, and whether the theorems hold.

mod gaps;
mod listing;
mod moves;
mod observed;
mod options;
mod periods;
mod proofs;
mod verify;

pub use gaps::Gaps;
pub use moves::{Moves, Target};
pub use periods::{Period, Periodicity};
pub use verify::Verdict;
