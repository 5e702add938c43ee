//! The questions that users ask.

pub mod play;
pub mod query;
pub mod solve;
