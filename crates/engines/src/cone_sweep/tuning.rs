//! The fitted constants of this engine. None of them can change a value.

/// To offer a band to one cell, beside its terms.
pub const SECONDS_PER_STEP: f64 = 5e-9;
/// For each line, and for each other cone, each of its apexes and each of its generators.
pub const SECONDS_PER_TERM: f64 = 1.5e-9;
pub const CELLS_PER_JOB: usize = 4096;
/// About how many rounds a sweep is cut into.
pub const ROUNDS: f64 = 16.0;
