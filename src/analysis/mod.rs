//! Questions about a position's options.

mod moves;
mod options;

pub use moves::{Moves, Target};
