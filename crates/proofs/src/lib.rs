//! The strategies that reach positions of any size: known results, periods, recurrences, and misère quotients.

pub mod auxiliary;
pub mod closed_forms;
pub mod closed_moves;
pub mod each_option;
pub mod maximum_nim;
mod moore;
pub mod period;
pub mod quotient;
pub mod saturation;
mod splits;
