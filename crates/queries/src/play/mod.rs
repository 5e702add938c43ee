//! Playing a game: the moves to a value, a perfect opponent, and a referee.

mod conjunctive;
mod drawn;
mod moves;
mod opponent;
mod referee;

pub use self::moves::{Moves, Target, moves};
pub use self::opponent::{Choice, best_move};
pub use self::referee::objection;
