//! The fitted constants of this engine. None of them can change a value.
//!
//! A *term* is one earlier set that goes into a cell's sets: that of a generator or of an apex.

/// What a strip's sets should take, to stay in a core's own cache.
pub const STRIP_BYTES: f64 = 6e5;
/// A strip with fewer words in a column would spend its time on the rows that it shares with the next.
pub const LEAST_WORDS_PER_STRIP: f64 = 4096.0;
/// Enough to hide the hand-over of a job.
pub const WORDS_PER_JOB: f64 = 32768.0;
/// With several threads, each gets at least this many strips.
pub const STRIPS_PER_THREAD: f64 = 2.0;
/// A strip has at least this many times the rows that it must copy from the one before.
pub const ROWS_PER_HALO_ROW: f64 = 4.0;
/// With fewer columns a job reloads its strip's sets too often, and with more its results leave the cache.
pub const FEWEST_COLUMNS: f64 = 4.0;
pub const MOST_COLUMNS: f64 = 4096.0;
/// With two heaps and sets of this many words, one cell is work enough to be a line, which frees a heap for strips.
pub const WIDE_SET: u64 = 48;
/// A ring holds a little more than whole layers of its axis, for what its vectors take along the later axes.
pub const SPARE_LAYERS_OF_RING: f64 = 0.1;
pub const SECONDS_PER_LINE: f64 = 1e-8;
pub const SECONDS_PER_LINE_AND_TERM: f64 = 5e-9;
pub const SECONDS_PER_CELL: f64 = 2e-9;
pub const SECONDS_PER_WORD: f64 = 3e-10;
pub const SECONDS_PER_WORD_AND_TERM: f64 = 1.5e-10;
