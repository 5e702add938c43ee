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

pub use claims::{Check, check};
pub use gaps::{Gaps, gaps};
pub use moves::{Moves, Target, moves};
pub use periods::{Period, Periodicity, periods};
pub use selection::{Count, Selection, count, list_as};
pub use tables::{evaluate, summarise, tabulate};
pub use verify::{Verdict, verify};
#[cfg(feature = "cli")]
pub use {
    opponent::{Choice, choose},
    referee::objection,
};
