//! The fitted constants of this engine. None of them can change a value.

/// Unless it is given, the horizon starts at twice the greatest heap, or at this. It is doubled until all is decided, until this many
/// seconds have passed, or until it reaches the last.
pub const FIRST_HORIZON: u64 = 64;
pub const SECONDS_FOR_HORIZON: f64 = 2.0;
pub const LAST_HORIZON: u64 = 1 << 30;
