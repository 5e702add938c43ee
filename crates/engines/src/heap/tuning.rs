//! The fitted constants of this engine. None of them can change a value.

/// A value that is kept, with the room in which its list grows.
pub const BYTES_PER_VALUE: f64 = 8.0;

/// Of a subtraction game, beside its options.
pub const SECONDS_PER_HEAP: f64 = 2e-9;
/// An option, where the amounts are taken one by one.
pub const SECONDS_PER_AMOUNT: f64 = 3e-10;
/// The option that a range of amounts gains, and the one that it loses.
pub const SECONDS_PER_RANGE: f64 = 3e-9;
pub const BYTES_PER_RANGE: f64 = 24.0;
/// A range costs as much as this many single amounts, so shorter ones are taken apart.
pub const AMOUNTS_PER_RANGE: usize = 8;
/// With more short ranges than this, their amounts are read in vectors.
pub const FEW_RANGES: usize = 32;
/// With more scattered amounts than this, a batch goes to all threads.
pub const AMOUNTS_WORTH_SHARING: usize = 300;
/// Up to this many words, it is quicker to build their sets in vectors than to mark values one by one.
pub const MOST_WORDS_IN_VECTORS: usize = 6;
/// What the search for a repeated window takes for each value of the window and of a batch.
pub const BYTES_PER_SOUGHT_VALUE: f64 = 64.0;
/// To hold one value against the window whose return is sought.
pub const SECONDS_PER_MATCH: f64 = 4e-9;

/// A heap of an octal game takes this long, and so much more for the square of the greatest value.
pub const SECONDS_PER_OCTAL_HEAP: f64 = 1e-7;
pub const SECONDS_PER_SQUARED_VALUE: f64 = 3e-11;
/// To see how its values grow, one part in this many of the heaps is solved first, within the next two.
pub const SHARE_OF_PILOT: u64 = 16;
pub const SHORTEST_PILOT: u64 = 256;
pub const LONGEST_PILOT: u64 = 4096;
/// A heap's value and its two mirrored copies, with the room in which they grow.
pub const BYTES_PER_OCTAL_HEAP: f64 = 18.0;
/// What a heap takes beside its splits where they are taken one by one, counted in splits.
pub const SPLITS_PER_PLAIN_HEAP: usize = 8;
/// A new ceiling on the values leaves so much room, as one part of the value, since each rise cuts a block short.
pub const SHARE_OF_HEADROOM: usize = 2;
/// A symbol is rare if fewer than one heap in this many has it.
pub const HEAPS_PER_RARE_HEAP: usize = 1000;
/// With more rare heaps than this in a block's reach, a search is quicker than marking their splits.
pub const MOST_RARE_HEAPS: usize = 100;
/// When fewer totals than this lack a value that they need, a scan of each beats further shifts.
pub const FEW_TOTALS: f32 = 50.0;
/// The same where a scan seeks eight values at once.
pub const FEW_TOTALS_FOR_SHORTLISTS: f32 = 110.0;
/// What a value on a shortlist costs, in scans for one value; and a whole round, which the mex needs.
pub const SCANS_PER_PLACE: f32 = 0.2;
pub const SCANS_PER_ROUND: f32 = 2.0;
/// A scan compares this many splits in the time of one shift.
pub const SPLITS_PER_SHIFT: f32 = 256.0;
/// The shifts that the commonest pair of symbols gets in its first turn.
pub const SHIFTS_OF_FIRST_TURN: f32 = 300.0;
/// The totals that are still missing are counted after `SHIFTS_PER_COUNT` shifts, and one part in `SHARE_BETWEEN_COUNTS` of those so far.
pub const SHIFTS_PER_COUNT: usize = 128;
pub const SHARE_BETWEEN_COUNTS: usize = 16;
/// One split, where they are taken one by one.
pub const SECONDS_PER_SPLIT: f64 = 5e-10;
/// One shift of a plane of bits, with its share of the scans.
pub const SECONDS_PER_SHIFT: f64 = 6e-9;
/// One step of a scan with a shortlist, with the values that it replaces.
pub const SECONDS_PER_STEP: f64 = 5e-8;
/// The mex of one heap, once its block's shifts are done.
pub const SECONDS_PER_MEX: f64 = 2e-8;
/// Once a heap takes this long, a block's shifts go to all threads. The threads meet after each block.
pub const SECONDS_WORTH_SHARING_SHIFTS: f64 = 8e-8;
/// The same for its scans, which then have shortlists. Those are slower where few values are in doubt.
pub const SECONDS_WORTH_SHORTLISTS: f64 = 1e-6;
/// Where only a proof could give a value, it is sought for so long among values that are still rising.
pub const SECONDS_AMONG_RISING_VALUES: f64 = 1.5;
/// To copy a value from a proved period.
pub const SECONDS_PER_REPEATED_VALUE: f64 = 1e-9;
