//! The fitted constants of this engine. None of them can change a value.
//!
//! Octal games with few rare heaps. Fitted on .161, Officers, .56, .1777 and Grundy's game, with AVX2.

/// Whether few heaps are rare is first seen at this heap, and again whenever the heaps have grown by one part in this many.
pub const FIRST_LOOK: u64 = 1 << 12;
pub const SHARE_BETWEEN_LOOKS: u64 = 8;
/// A new rare heap costs most of a block, so among the last part in `SHARE_OF_LAST_HEAPS` of the heaps, there must be `HEAPS_PER_NEW_RARE_HEAP` for each.
pub const SHARE_OF_LAST_HEAPS: usize = 4;
pub const HEAPS_PER_NEW_RARE_HEAP: usize = 96;
/// The method is given up when they come this many times as often.
pub const PATIENCE: usize = 4;
/// With more rare heaps, digits or values than these, the planes are about as quick.
pub const MOST_RARE_HEAPS: usize = 1 << 14;
pub const MOST_DIGITS: usize = 64;
pub const LEAST_LARGE_VALUE: u32 = 1 << 12;

/// A rare part at a greater distance would make the octets too long for the cache.
pub const FURTHEST_IN_OCTETS: usize = 1 << 17;
/// The counts of the ranks are taken from this many heaps.
pub const HEAPS_IN_SAMPLE: usize = 1 << 14;
/// One heap in this many may have its rank past the octets that are united for all, and then looks at each rare part itself.
pub const SHARE_UNUSUAL: usize = 128;
/// New rare heaps are loose until they are `FEW_NEW_HEAPS`, and one part in `SHARE_OF_NEW_HEAPS` of all.
pub const FEW_NEW_HEAPS: usize = 16;
pub const SHARE_OF_NEW_HEAPS: usize = 16;

/// The lesser parts of the likely witnesses are among the first this many heaps.
pub const HEAPS_AMONG_WITNESSES: usize = 1 << 15;
/// Further parts of one rank would hardly ever be chosen.
pub const MOST_WITNESSES_OF_RANK: usize = 256;
/// For each octet they are chosen `PARTS_AT_ONCE` at once, until they are `MOST_WITNESSES`. Each time, a rank's chances are lowered by this factor.
pub const PARTS_AT_ONCE: usize = 8;
pub const MOST_WITNESSES: usize = 2048;
pub const DISCOUNT: f32 = 0.7;
/// The missing witnesses are counted after each round of `PARTS_PER_ROUND` parts. If no more than `FEW_MISSING`, a scan for each is quicker.
pub const PARTS_PER_ROUND: usize = 96;
pub const FEW_MISSING: u32 = 6;
/// Once a heap takes this long, the octets of a block go to all threads.
pub const SECONDS_WORTH_SHARING: f64 = 1e-7;

/// A window proves every period that the test of Guy and Smith does, if it is sought through this many widths.
pub const WIDTHS_FOR_A_PERIOD: u64 = 5;
/// Before a far heap is refused for its memory, this many are solved to see whether few are rare.
pub const HEAPS_BEFORE_A_REFUSAL: u64 = 1 << 17;
/// A window is widened by this factor, or if that is less, to hold all heaps and one part in this many more.
pub const WIDENING: usize = 4;
pub const SHARE_OF_HEADROOM: usize = 4;

/// A heap takes this long, and so much more for each octet, for each part that it looks at itself, and for each load of its group.
pub const SECONDS_PER_HEAP: f64 = 2.5e-8;
pub const SECONDS_PER_OCTET: f64 = 9e-9;
pub const SECONDS_PER_PART: f64 = 6e-10;
pub const SECONDS_PER_LOAD: f64 = 4.5e-10;
/// Where every value is kept: in four bytes and in two, with the room in which they grow.
pub const BYTES_PER_KEPT_HEAP: f64 = 9.0;
