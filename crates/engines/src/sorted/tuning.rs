//! The fitted constants of this engine. None of them can change a value.

/// For each heap of an option or of a line whose rank is worked out.
pub const SECONDS_PER_HEAP: f64 = 2e-9;
/// One word of a line's set, which seldom is in the cache.
pub const SECONDS_PER_WORD: f64 = 4e-10;
pub const POSITIONS_PER_REPORT: usize = 1 << 14;
/// It is chosen unless it takes this many times as long as the whole cube, whose table must then be kept and read too.
pub const ALLOWANCE: f64 = 2.0;
/// To list an option, to sort it and to read its result.
pub const SECONDS_PER_HEAP_OF_OPTION: f64 = 5e-9;
