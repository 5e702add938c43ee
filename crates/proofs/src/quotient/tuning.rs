//! The fitted constants of this engine. None of them can change a value.

/// Without a limit, no later heap is tried. An octal game that gets so far has taken some seconds.
pub const LAST_HEAP: u64 = 100_000;
/// Work is done in batches of about so many lookups, between which it can be stopped, and on all threads if they are so many.
pub const STEPS_PER_BATCH: usize = 1 << 23;
pub const STEPS_WORTH_THREADS: usize = 1 << 17;
/// To multiply out one position of a box.
pub const SECONDS_PER_CELL: f64 = 3e-9;

/// No quotient is tried beside a shorter search. Beside a longer one it gets this share of the time, and at least so long.
pub const SECONDS_OF_SMALL_SEARCH: f64 = 2e-3;
pub const SHARE_OF_SEARCH: f64 = 0.5;
pub const LEAST_SECONDS: f64 = 0.05;
/// It gets so long where there is no other way.
pub const SECONDS_BEFORE_REFUSAL: f64 = 2.0;
/// One that has fallen short is kept for smaller heaps if there is so many times the memory.
pub const ROOM_PER_KEPT_BYTE: f64 = 8.0;

/// For a rule that splits, whose positions may be as many as the partitions of the tokens. That is Hardy and Ramanujan's figure.
pub fn seconds_of_unknown_search(tokens: u64) -> f64 {
    const SECONDS_PER_PARTITION: f64 = 1e-5;
    let tokens = tokens as f64 + 1.0;
    let partitions = (std::f64::consts::PI * (tokens / 1.5).sqrt()).exp() / (tokens * 48f64.sqrt());
    (partitions * SECONDS_PER_PARTITION).min(SECONDS_BEFORE_REFUSAL / SHARE_OF_SEARCH)
}
