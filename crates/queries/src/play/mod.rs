//! Playing a game: the moves to a value, a perfect opponent, and a referee.

mod conjunctive;
mod drawn;
mod misere;
mod moore;
mod moves;
mod opponent;
mod referee;
mod splitting;

pub use self::moves::{Moves, Target, moves};
pub use self::opponent::{Choice, choose};
pub use self::referee::objection;
