//! Questions beyond one quantity: formulas, lists, claims, moves, gaps, periods, and whether the theorems hold.

mod claims;
mod gaps;
mod listing;
mod moves;
mod observed;
#[cfg(feature = "cli")]
mod opponent;
mod options;
mod periods;
mod proofs;
#[cfg(feature = "cli")]
mod referee;
mod scan;
mod selection;
mod tables;
mod verify;

pub use claims::Check;
pub use gaps::Gaps;
pub use moves::{Moves, Target};
#[cfg(feature = "cli")]
pub use opponent::Choice;
pub use periods::{Period, Periodicity};
pub use selection::{Count, Selection};
pub use verify::Verdict;
