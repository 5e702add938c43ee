//! The fitted constants of this engine. None of them can change a value.
//!
//! A *term* is an apex or a generator, or a cone's own row.

pub const SECONDS_PER_CELL: f64 = 3e-9;
pub const SECONDS_PER_TERM: f64 = 6e-10;
pub const SECONDS_PER_ROW_AND_TERM: f64 = 1.5e-8;
