//! The fitted constants of this engine. None of them can change a value.
//!
//! A *turn* is one of a rule's loop, and a *fan* is a run of options in each of some cells.

use std::time::Duration;

/// The positions that a rule is tried at. The first this many are wanted ones, and the others lie anywhere in the box.
pub const SAMPLES: u64 = 48;
pub const WANTED_SAMPLES: u64 = 16;
pub const TURNS_PER_SAMPLE: u64 = 1 << 13;
/// This many of them are also listed with the cells that follow, to see how many cells a trace covers.
pub const SAMPLED_ROWS: u64 = 4;
pub const SAMPLED_CELLS: i64 = 32;
/// It is as quick to visit the options of a shorter run.
pub const LONG_RUN: i64 = 8;
/// A step has its lines kept if `LEAST_RUNS_OF_STEP` long runs of the sample have it, and it is among the `MOST_STEPS` best.
pub const LEAST_RUNS_OF_STEP: u64 = 2;
pub const MOST_STEPS: usize = 16;
/// A line gets a further window, where those that it has lie far from a run, until it has this many.
pub const WINDOWS_PER_LINE: usize = 3;
pub const BYTES_PER_ALLOCATION: usize = 16;
/// A run that only gains options is read afresh for a stretch of cells, if it has no more than this many for each.
pub const OPTIONS_READ_PER_CELL: i64 = 8;
pub const CELLS_WORTH_VECTORS: usize = 4;
pub const CELLS_WORTH_WORDS: i64 = 16;
/// Options that lie this far apart from cell to cell are read from a copy of their line, and each thread keeps so many of those.
pub const STRIDE_WORTH_A_COPY: u64 = 256;
pub const LINES_COPIED: usize = 8;
/// A cell whose options are visited counts as this many turns towards a poll.
pub const TURNS_PER_VISIT: u64 = 16;

/// A segment is as long as keeps its fans to this many, between the shortest and the longest.
pub const FANS_PER_SEGMENT: f64 = 262_144.0;
pub const SHORTEST_SEGMENT: f64 = 64.0;
pub const LONGEST_SEGMENT: u64 = 16_384;
/// Each segment reads its gaining runs afresh. So it may be a whole row, however long, in a box of so many rows.
pub const ROWS_WORTH_KEEPING_WHOLE: u64 = 4096;
/// It is shorter still, where its picked options would be more than this many.
pub const PICKED_PER_SEGMENT: f64 = 32_768.0;
/// About how long the cells of one job take: enough to hide its hand-over.
pub const JOB_SECONDS: f64 = 1e-3;
/// Of the time, where the table is read in place.
pub const SHARE_WITHOUT_DELIVERY: f64 = 0.7;
pub const PAGES_PER_BLOCK: u64 = 32;
pub const CELLS_KEPT_PER_WANTED_CELL: u64 = 2;

/// A search is the better engine where the rows are shorter, and a position has fewer options.
pub const LONG_ROW: u64 = 8;
pub const MANY_OPTIONS: f64 = 24.0;

/// A box of so few cells is left to a search.
pub const FEW_CELLS: u64 = 1024;

/// A position that takes more turns to list is taken to be followed plainly, unless the box is so large that to try some rows is a trifle.
pub const TURNS_OF_TRACES: f64 = 1024.0;
pub const CELLS_WORTH_SAMPLED_ROWS: u64 = 1 << 16;
pub const SECONDS_PER_TURN: f64 = 5e-9;
pub const SECONDS_PER_OUTCOME_AND_FAN: f64 = 7e-10;
pub const SECONDS_PER_VALUE_AND_FAN: f64 = 1e-8;
pub const SECONDS_PER_VISIT: f64 = 1e-9;

/// A front serves a box of at least so many slabs for each thread, with so many positions in each.
pub const SLABS_PER_THREAD: u64 = 4;
pub const FEWEST_CELLS_OF_SLAB: u64 = 512;
/// A thread follows the one before it by a chunk or two.
pub const CHUNKS_PER_SLAB: u64 = 8;
pub const LONGEST_CHUNK: u64 = 1024;
/// To yield costs little on an idle machine. On a busy one, the thread that is waited for may need this very core.
pub const SPINS_BEFORE_YIELD: u32 = 1 << 4;
/// Or it may stand in line for another core. The system brings it over only once this one is idle.
pub const NAP: Duration = Duration::from_micros(20);
/// It is well over what a nap really takes, or one thread's nap would bring on the other's, and so for ever.
pub const WAIT_BEFORE_NAP: Duration = Duration::from_micros(200);

/// A ring of bits that has proved too short is made this many times as long.
pub const GROWTH_OF_RING: u64 = 4;
pub const FEWEST_CELLS_OF_CLASS: u64 = 2;
/// Values are listed in strands where that takes this many times fewer turns.
pub const GAIN_OF_STRANDS: f64 = 2.0;
