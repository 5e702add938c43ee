//! The fitted constants of this engine. None of them can change a value.

/// To number one option of a set of pieces.
pub const SECONDS_PER_OPTION: f64 = 8e-9;
/// To add one value to a set.
pub const SECONDS_PER_VALUE: f64 = 1e-9;
/// At least this many, on average, which hides the work of starting a run.
pub const PARTITIONS_PER_RUN: f64 = 128.0;
pub const BYTES_PER_RUN: f64 = 8.0;
/// The monitor hears of progress between batches.
pub const RUNS_PER_BATCH: usize = 1024;
pub const PARTITIONS_PER_THREAD: f64 = 1e5;
