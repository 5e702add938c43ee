//! The fitted constants of this engine. None of them can change a value.

/// Without a limit, no later heap is tried. An octal game that gets so far has taken some seconds.
pub const LAST_HEAP: u64 = 100_000;
/// Work is done in batches of about `STEPS_PER_BATCH` lookups, between which it can be stopped, and on all threads if they are `STEPS_WORTH_THREADS`.
pub const STEPS_PER_BATCH: usize = 1 << 23;
pub const STEPS_WORTH_THREADS: usize = 1 << 17;
/// To multiply out one position of a box.
pub const SECONDS_PER_CELL: f64 = 3e-9;

/// It gets so long where there is no other way.
pub const SECONDS_BEFORE_REFUSAL: f64 = 2.0;
/// One that has fallen short is kept for smaller heaps if there is this many times the memory.
pub const ROOM_PER_KEPT_BYTE: f64 = 8.0;
/// A thread takes about this many steps at a time.
pub const STEPS_PER_TASK: usize = 1 << 13;
