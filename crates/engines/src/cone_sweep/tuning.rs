//! The fitted constants of this engine. None of them can change a value.

/// To offer a band to one cell, beside its terms.
pub const SECONDS_PER_STEP: f64 = 8e-9;
/// For each cone, each of its apexes and each of its generators.
pub const SECONDS_PER_TERM: f64 = 2e-9;
pub const CELLS_PER_JOB: usize = 4096;
/// About how many rounds a sweep is cut into.
pub const ROUNDS: f64 = 8.0;
/// A search is as quick in a box with no more positions.
pub const FEW_POSITIONS: f64 = 1024.0;
/// A search is chosen if its least time is so many times less. Its thresholds are often far above the least possible.
pub const DENSE_GAIN: f64 = 8.0;
/// Where play may reach few positions of the box, a search is chosen if its least time is so many times less.
pub const SPARSE_GAIN: f64 = 1e3;
/// And if it is quicker with so many sizes of the Nim heap beside each position that play is likely to reach.
pub const SPARSE_LAYERS: f64 = 32.0;
