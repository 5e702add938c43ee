//! The questions that users ask: tables, formulas, lists, claims, gaps and periods in `query`, and moves in `play`.
//!
//! Each puts tasks to the planner and reads the solutions. None asks what kind of game it has.

mod batch;
pub mod play;
pub mod query;

pub use self::batch::Batch;
