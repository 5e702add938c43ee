//! Guesses the automaton or the formula behind a table, and hands it to the verifier. A wrong guess here is harmless, since only that says "proved".
//!
//! [`describe`] goes through ever larger tables and through the numerations. [`offers`] makes a strategy of it, so that a position
//! of any size gets its outcome, its value and its moves without the user's asking for a proof.

mod effort;
mod formulas;
mod learner;
mod moves;
mod ranking;
mod sample;
mod search;
mod strategy;

pub use self::effort::Effort;
pub use self::formulas::{Guess, Wording, as_beatty_pairs, candidate, formula_for};
pub use self::moves::{every_move, is_move};
pub use self::search::{Finding, Proofs, Question, describe, logic_for, with_bounded_values};
pub use self::strategy::{NAME, attempt, may_be_linear, offers};
