//! The fitted constants of this engine. None of them can change a value.

/// To read one option from the array.
pub const SECONDS_PER_STEP: f64 = 2e-9;
/// What a position takes beside its options, in such steps.
pub const STEPS_PER_POSITION: f64 = 20.0;
/// A threshold is about the number of options divided by this.
pub const OPTIONS_PER_THRESHOLD: f64 = 4.0;
/// The memo is an array if that has no more cells than this, or than this many for each that is wanted.
pub const SMALL_ARRAY: f64 = 2e7;
pub const CELLS_PER_WANTED_CELL: f64 = 8.0;
/// To find one option in the hash table.
pub const SECONDS_PER_LOOKUP: f64 = 1e-8;
/// To look a wanted position up, and to deliver it.
pub const SECONDS_PER_RESULT: f64 = 2e-8;

/// A rule's options are sampled for a box with more positions. Each takes about this long, if it is not read with a run.
pub const CELLS_WORTH_A_SAMPLE: u64 = 4096;
pub const SECONDS_PER_SINGLE_OPTION: f64 = 8e-9;

/// A search is the better engine if its estimate, which is low, is this many times less than another's.
pub const HANDICAP: f64 = 3.0;
/// What a set of pieces takes in the two hash tables, and the share of those sets that play is sure to reach.
pub const BYTES_PER_SET_OF_PIECES: f64 = 100.0;
pub const SHARE_OF_SETS_REACHED: f64 = 0.25;
/// To tidy an option that has split, and to find it in both tables.
pub const SECONDS_PER_SPLIT_OPTION: f64 = 2.5e-7;
/// A position that waits on this many others has a forecast made, and so has any later one that waits on twice as many.
pub const WAITING_WORTH_A_FORECAST: usize = 4096;
/// The listing of a position is broken off for a forecast once this many are waiting. Each trial then gets this long.
pub const WAITING_WORTH_A_BREAK: usize = 1 << 21;
pub const SECONDS_PER_TRIAL: f64 = 0.25;
/// A shorter forecast is not worth making exact.
pub const SECONDS_WORTH_A_FORECAST: f64 = 10.0;
/// To copy an option of a run, and to mark its value.
pub const SECONDS_PER_COPIED_OPTION: f64 = 5e-10;

/// A position in the hash table: its heaps, its header and its slot, with the room in which they grow.
pub fn bytes_per_hashed(heaps: usize) -> f64 {
    1.5 * (8 * heaps + 18) as f64
}

/// A search for thresholds is chosen if its least time is this many times less than another's, since they are often far above the least possible.
pub const DENSE_HANDICAP: f64 = 8.0;
/// The same where play may reach few positions of the box. It must also be quicker with this many sizes of the Nim heap beside each
/// position that play is likely to reach.
pub const SPARSE_HANDICAP: f64 = 1e3;
pub const SPARSE_LAYERS: f64 = 32.0;
/// For a rule that splits, in misère play. Most such rules reach far fewer positions, so the guess has a limit.
pub const SECONDS_PER_PARTITION: f64 = 1e-5;
pub const LONGEST_GUESS_OF_PARTITIONS: f64 = 4.0;
/// That the options of a rule have as many options in turn is only likely, and so is no reason to refuse it.
pub const MOST_SECONDS_OF_SAMPLE: f64 = 1e3;
