//! The fitted constants: what each kind of step takes on one core, and where one way of working overtakes another.
//!
//! None of them can change a value. They choose the engine and the size of its jobs, give the estimates, and
//! so decide what is refused, and how far a period is sought by default. A time need only be right within a
//! small factor, since the engines that compete differ by far more. `cargo bench` shows the effect of a change.
//!
//! They are for release builds on the machine of `docs/performance.md`, two cores of an AMD EPYC with AVX2, and
//! for the boxes and heaps of that page. No other processor was measured.

/// Starting the threads takes longer than a job that is shorter than this.
pub const SECONDS_WORTH_THREADS: f64 = 1.5e-3;
/// Work is cut into at least so many jobs for each thread, so that the threads end at about the same time.
pub const JOBS_PER_THREAD: u64 = 4;
/// A running job is refused if its pace puts it at so many times the limit, unless it has already run for so long.
pub const MARGIN_OF_PACE: f64 = 2.0;
pub const MOST_SECONDS_LOST: f64 = 600.0;

pub mod sweep {
    /// About how long one job takes: enough to hide its hand-over, little enough to keep every core busy.
    pub const JOB_SECONDS: f64 = 1.5e-4;
    /// Slabs are widened until a column of tiles is under way for each so many rows. Their edges then stay a small
    /// part of the memory.
    pub const ROWS_PER_COLUMN_UNDER_WAY: u64 = 4;
    /// To set a tile up and to deliver it, whatever its bands.
    pub const SECONDS_PER_TILE: f64 = 1e-6;
    /// One step of the kernel.
    pub const SECONDS_PER_DIAGONAL: f64 = 3e-8;
    /// The steps of a band beyond one for each of its rows.
    pub const FURTHER_DIAGONALS: f64 = 15.0;
    /// A band that one look at the edges settles.
    pub const SECONDS_PER_PASSED_BAND: f64 = 3e-9;
    /// To turn what the kernel recorded into the values of one layer.
    pub const SECONDS_PER_DIAGONAL_OF_LAYER: f64 = 1.5e-8;
    /// A tile has one more layer below its saturation for each so many of the breadth.
    pub const BREADTH_PER_LAYER: f64 = 16.0;
    pub const BYTES_PER_EDGE: f64 = 128.0;
    pub const BYTES_PER_FACE: f64 = 32.0;

    /// The bands that are swept in an average tile. They grow slowly with the breadth, and in proportion to
    /// the height until that reaches the thresholds.
    pub fn swept_bands(height: f64, breadth: f64) -> f64 {
        1.0 + 0.5 * (1.0 + breadth / 16.0).log2() + height.min(breadth / 5.0) / 64.0
    }
}

pub mod cone_sweep {
    /// To offer a band to one cell, beside its terms.
    pub const SECONDS_PER_STEP: f64 = 8e-9;
    /// For each cone, each of its apexes and each of its generators.
    pub const SECONDS_PER_TERM: f64 = 2e-9;
    pub const CELLS_PER_JOB: usize = 4096;
    /// About how many rounds a sweep is cut into.
    pub const ROUNDS: f64 = 8.0;
    /// A search is as quick in a box with no more positions.
    pub const FEW_POSITIONS: f64 = 1024.0;
    /// A search is chosen if its least time is so many times less. Its thresholds are often far above the least possible.
    pub const DENSE_GAIN: f64 = 8.0;
    /// Where play may reach few positions of the box, a search is chosen if its least time is so many times less.
    pub const SPARSE_GAIN: f64 = 1e3;
    /// And if it is quicker with so many sizes of the Nim heap beside each position that play is likely to reach.
    pub const SPARSE_LAYERS: f64 = 32.0;
}

pub mod partitions {
    /// To number one option of a set of pieces.
    pub const SECONDS_PER_OPTION: f64 = 8e-9;
    /// To add one value to a set.
    pub const SECONDS_PER_VALUE: f64 = 1e-9;
    /// At least so many, on average, which hides the work of starting a run.
    pub const PARTITIONS_PER_RUN: f64 = 128.0;
    pub const BYTES_PER_RUN: f64 = 8.0;
    /// The monitor hears of progress between batches.
    pub const RUNS_PER_BATCH: usize = 1024;
    pub const PARTITIONS_PER_THREAD: f64 = 1e5;
}

/// A *term* is one earlier set that goes into a cell's sets: that of a generator or of an apex.
pub mod reach {
    /// What a strip's sets should take, to stay in a core's own cache.
    pub const STRIP_BYTES: f64 = 6e5;
    /// A strip with fewer words in a column would spend its time on the rows that it shares with the next.
    pub const LEAST_WORDS_PER_STRIP: f64 = 4096.0;
    /// Enough to hide the hand-over of a job.
    pub const WORDS_PER_JOB: f64 = 32768.0;
    /// With several threads, each gets at least so many strips.
    pub const STRIPS_PER_THREAD: f64 = 2.0;
    /// A strip has at least so many times the rows that it must copy from the one before.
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
}

/// A *turn* is one of a rule's loop, and a *fan* is a run of options in each of some cells.
pub mod lines {
    /// The positions that a rule is tried at. The first so many are wanted ones, and the others lie anywhere in the box.
    pub const SAMPLES: u64 = 48;
    pub const WANTED_SAMPLES: u64 = 16;
    pub const TURNS_PER_SAMPLE: u64 = 1 << 13;
    /// So many of them are also listed with the cells that follow, to see how many cells a trace covers.
    pub const SAMPLED_ROWS: u64 = 4;
    pub const SAMPLED_CELLS: i64 = 32;
    /// It is as quick to visit the options of a shorter run.
    pub const LONG_RUN: i64 = 8;
    /// A step has its lines kept if so many long runs of the sample have it, and it is among so many best.
    pub const LEAST_RUNS_OF_STEP: u64 = 2;
    pub const MOST_STEPS: usize = 16;
    /// A line gets a further window, where those that it has lie far from a run, until it has so many.
    pub const WINDOWS_PER_LINE: usize = 3;
    pub const BYTES_PER_ALLOCATION: usize = 16;
    /// A run that only gains options is read afresh for a stretch of cells, if it has no more than so many for each.
    pub const OPTIONS_READ_PER_CELL: i64 = 8;
    pub const CELLS_WORTH_VECTORS: usize = 4;
    /// A cell whose options are visited counts as so many turns towards a pulse.
    pub const TURNS_PER_VISIT: u64 = 16;

    /// A segment is as long as keeps its fans to this many, within the next two.
    pub const FANS_PER_SEGMENT: f64 = 262_144.0;
    pub const SHORTEST_SEGMENT: f64 = 64.0;
    pub const LONGEST_SEGMENT: f64 = 16_384.0;
    /// About how long the cells of one job take: enough to hide its hand-over.
    pub const JOB_SECONDS: f64 = 1e-3;
    pub const PAGES_PER_BLOCK: u64 = 32;

    /// The outcomes of a game of cones are left to reach sets if those are so quick, or if the bits would take more.
    pub const QUICK_REACH_SECONDS: f64 = 0.05;
    pub const MOST_BYTES_BESIDE_REACH: f64 = 2.5e8;

    /// A search is the better engine where the rows are shorter, and a position has fewer options.
    pub const LONG_ROW: u64 = 8;
    pub const MANY_OPTIONS: f64 = 24.0;

    /// A search is tried first in a box of so few cells, or where few of them are wanted.
    pub const FEW_CELLS: u64 = 1024;
    /// It may take this share of the time of a pass, and at least so many steps.
    pub const SHARE_OF_SEARCH: f64 = 0.2;
    pub const LEAST_STEPS_OF_SEARCH: f64 = 1e5;
    /// Most options of a sparse search are new, and their places in the hash table are not in the cache.
    pub const SECONDS_PER_STEP_OF_SEARCH: f64 = 1e-7;

    /// A position that takes more turns to list is taken to be followed plainly.
    pub const TURNS_OF_TRACES: f64 = 1024.0;
    pub const SECONDS_PER_TURN: f64 = 5e-9;
    pub const SECONDS_PER_OUTCOME_AND_FAN: f64 = 7e-10;
    pub const SECONDS_PER_VALUE_AND_FAN: f64 = 1e-8;
    pub const SECONDS_PER_VISIT: f64 = 1e-9;
}

/// A *term* is an apex or a generator, or a cone's own row.
pub mod lengths {
    pub const SECONDS_PER_CELL: f64 = 3e-9;
    pub const SECONDS_PER_TERM: f64 = 6e-10;
    pub const SECONDS_PER_ROW_AND_TERM: f64 = 1.5e-8;
    /// A search is as quick in a box with no more positions.
    pub const FEW_POSITIONS: f64 = 1024.0;
}

pub mod sorted {
    /// For each heap of an option or of a line whose rank is worked out.
    pub const SECONDS_PER_HEAP: f64 = 2e-9;
    /// One word of a line's set, which seldom is in the cache.
    pub const SECONDS_PER_WORD: f64 = 4e-10;
    pub const POSITIONS_PER_REPORT: usize = 1 << 14;
    /// It is chosen unless it takes so many times as long as the whole cube, whose table must then be kept and read too.
    pub const ALLOWANCE: f64 = 2.0;
}

pub mod heap {
    /// A value that is kept, with the room in which its list grows.
    pub const BYTES_PER_VALUE: f64 = 8.0;

    /// Of a subtraction game, beside its options.
    pub const SECONDS_PER_HEAP: f64 = 2e-9;
    /// An option, where the amounts are taken one by one.
    pub const SECONDS_PER_AMOUNT: f64 = 3e-10;
    /// The option that a range of amounts gains, and the one that it loses.
    pub const SECONDS_PER_RANGE: f64 = 3e-9;
    pub const BYTES_PER_RANGE: f64 = 24.0;
    /// A range costs as much as so many single amounts, so shorter ones are taken apart.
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
    /// To see how its values grow, one part in so many of the heaps is solved first, within the next two.
    pub const SHARE_OF_PILOT: u64 = 16;
    pub const SHORTEST_PILOT: u64 = 256;
    pub const LONGEST_PILOT: u64 = 4096;
    /// A heap's value and its two mirrored copies, with the room in which they grow.
    pub const BYTES_PER_OCTAL_HEAP: f64 = 18.0;
    /// What a heap takes beside its splits where they are taken one by one, counted in splits.
    pub const SPLITS_PER_PLAIN_HEAP: usize = 8;
    /// A new ceiling on the values leaves so much room, as one part of the value, since each rise cuts a block short.
    pub const SHARE_OF_HEADROOM: usize = 2;
    /// A symbol is rare if fewer than one heap in so many has it.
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
    /// A scan compares so many splits in the time of one shift.
    pub const SPLITS_PER_SHIFT: f32 = 256.0;
    /// The shifts that the commonest pair of symbols gets in its first turn.
    pub const SHIFTS_OF_FIRST_TURN: f32 = 300.0;
    /// The totals that are still missing are counted after so many shifts, and one part in so many of those so far.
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
    /// A period of a subtraction game is sought before a table of so many heaps, in one part in so many of them, and no more.
    pub const HEAPS_WORTH_A_PERIOD: u64 = 1 << 20;
    pub const SHARE_SOUGHT: u64 = 64;
    pub const MOST_SOUGHT: u64 = 1 << 20;
    /// Where only a proof could give a value, it is sought for so long among values that are still rising.
    pub const SECONDS_AMONG_RISING_VALUES: f64 = 1.5;
    /// To copy a value from a proved period.
    pub const SECONDS_PER_REPEATED_VALUE: f64 = 1e-9;
}

/// The outcomes of subtraction games. Fitted on the squares and the primes.
pub mod sieve {
    /// A heap takes this long, and so much more for each shift. About half of the shifts reach the mean heap.
    pub const SECONDS_PER_HEAP: f64 = 2e-9;
    pub const SECONDS_PER_SHIFTED_HEAP: f64 = 2.5e-12;
    /// A bit for the amounts and one for the P-positions.
    pub const BYTES_PER_HEAP: f64 = 0.25;
    /// A range of amounts, or a shift in its two lists.
    pub const BYTES_PER_MEMBER: f64 = 24.0;
    /// The P-positions are foretold from so many heaps.
    pub const HEAPS_OF_PILOT: usize = 1 << 14;
    /// To mark one heap takes as long as to shift so many.
    pub const HEAPS_PER_SINGLE_MARK: usize = 256;
    /// With more shifts than this, a segment goes to all threads. They meet after so many, to hear the monitor.
    pub const SHIFTS_WORTH_SHARING: usize = 256;
    pub const SHIFTS_PER_PULSE: usize = 1 << 14;
    pub const USEFUL_THREADS: f64 = 4.0;
}

/// Hexadecimal games. Fitted on .28, .3f and .f6.
pub mod triples {
    /// For the splits into two, and again for each amount that may leave three heaps.
    pub const SECONDS_PER_SQUARED_HEAP: f64 = 1.5e-9;
    /// So many neighbouring least parts are taken together, since their sets share a line of the cache.
    pub const PARTS_PER_RUN: usize = 4;
    /// Whether a word is full is seen after so many runs.
    pub const RUNS_PER_CHECK: usize = 16;
    /// To see how the values grow, one part in so many of the heaps is solved first, and at most so many.
    pub const SHARE_OF_PILOT: u64 = 4;
    pub const HEAPS_OF_PILOT: u64 = 2048;
    /// By default a period is sought in so many heaps.
    pub const DEFAULT_TERMS: u64 = 1 << 14;
}

/// Octal games with few rare heaps. Fitted on .161, Officers, .56, .1777 and Grundy's game, with AVX2.
pub mod sparse {
    /// Whether few heaps are rare is first seen at this heap, and again whenever the heaps have grown by one part in so many.
    pub const FIRST_LOOK: u64 = 1 << 12;
    pub const SHARE_BETWEEN_LOOKS: u64 = 8;
    /// A new rare heap costs most of a block, so among the last part in so many of the heaps, there must be so many for each.
    pub const SHARE_OF_LAST_HEAPS: usize = 4;
    pub const HEAPS_PER_NEW_RARE_HEAP: usize = 96;
    /// The method is given up when they come so many times as often.
    pub const PATIENCE: usize = 4;
    /// With more rare heaps, digits or values than these, the planes are about as quick.
    pub const MOST_RARE_HEAPS: usize = 1 << 14;
    pub const MOST_DIGITS: usize = 64;
    pub const LEAST_LARGE_VALUE: u32 = 1 << 12;

    /// A rare part at a greater distance would make the octets too long for the cache.
    pub const FURTHEST_IN_OCTETS: usize = 1 << 17;
    /// The counts of the ranks are taken from so many heaps.
    pub const HEAPS_IN_SAMPLE: usize = 1 << 14;
    /// One heap in so many may have its rank past the octets that are united for all, and then looks at each rare part itself.
    pub const SHARE_UNUSUAL: usize = 128;
    /// New rare heaps are loose until they are so many, and one part in so many of all.
    pub const FEW_NEW_HEAPS: usize = 16;
    pub const SHARE_OF_NEW_HEAPS: usize = 16;

    /// The lesser parts of the likely witnesses are among the first so many heaps.
    pub const HEAPS_AMONG_WITNESSES: usize = 1 << 15;
    /// Further parts of one rank would hardly ever be chosen.
    pub const MOST_WITNESSES_OF_RANK: usize = 256;
    /// For each octet they are chosen so many at once, until they are so many. Each time, a rank's chances are lowered by this factor.
    pub const PARTS_AT_ONCE: usize = 8;
    pub const MOST_WITNESSES: usize = 2048;
    pub const DISCOUNT: f32 = 0.7;
    /// The missing witnesses are counted after each round of so many parts. If no more than so many, a scan for each is quicker.
    pub const PARTS_PER_ROUND: usize = 96;
    pub const FEW_MISSING: u32 = 6;
    /// Once a heap takes this long, the octets of a block go to all threads.
    pub const SECONDS_WORTH_SHARING: f64 = 1e-7;

    /// The first width of a window. It takes 10 MB.
    pub const WIDTH: u64 = 1 << 21;
    /// A window proves every period that the test of Guy and Smith does, if it is sought through so many widths.
    pub const WIDTHS_FOR_A_PERIOD: u64 = 5;
    /// Before a far heap is refused for its memory, so many are solved to see whether few are rare.
    pub const HEAPS_BEFORE_A_REFUSAL: u64 = 1 << 17;
    /// A window is widened by this factor, or if that is less, to hold all heaps and one part in so many more.
    pub const WIDENING: usize = 4;
    pub const SHARE_OF_HEADROOM: usize = 4;

    /// A heap takes this long, and so much more for each octet, for each part that it looks at itself, and for each load of its group.
    pub const SECONDS_PER_HEAP: f64 = 2.5e-8;
    pub const SECONDS_PER_OCTET: f64 = 9e-9;
    pub const SECONDS_PER_PART: f64 = 6e-10;
    pub const SECONDS_PER_LOAD: f64 = 4.5e-10;
    /// Where every value is kept: in four bytes and in two, with the room in which they grow.
    pub const BYTES_PER_KEPT_HEAP: f64 = 9.0;
}

pub mod search {
    /// To read one option from the array.
    pub const SECONDS_PER_STEP: f64 = 2e-9;
    /// What a position takes beside its options, in such steps.
    pub const STEPS_PER_POSITION: f64 = 20.0;
    /// A threshold is about the number of options divided by this.
    pub const OPTIONS_PER_THRESHOLD: f64 = 4.0;
    /// The memo is an array if that has no more cells than this, or than so many for each that is wanted.
    pub const SMALL_ARRAY: f64 = 2e7;
    pub const CELLS_PER_WANTED_CELL: f64 = 8.0;
    /// To find one option in the hash table.
    pub const SECONDS_PER_LOOKUP: f64 = 1e-8;
    /// To look a wanted position up, and to deliver it.
    pub const SECONDS_PER_RESULT: f64 = 2e-8;

    /// A rule's options are sampled for a box with more positions. Each takes about this long, if it is not read with a run.
    pub const CELLS_WORTH_A_SAMPLE: u64 = 4096;
    pub const SECONDS_PER_SINGLE_OPTION: f64 = 8e-9;

    /// A search is the better engine if its estimate, which is low, is so many times less than another's.
    pub const HANDICAP: f64 = 3.0;
    /// What a set of pieces takes in the two hash tables, and the share of those sets that play is sure to reach.
    pub const BYTES_PER_SET_OF_PIECES: f64 = 100.0;
    pub const SHARE_OF_SETS_REACHED: f64 = 0.25;
    /// To tidy an option that has split, and to find it in both tables.
    pub const SECONDS_PER_SPLIT_OPTION: f64 = 2.5e-7;
    /// A position that waits on so many others has a forecast made, and so has any later one that waits on twice as many.
    pub const WAITING_WORTH_A_FORECAST: usize = 4096;
    /// The listing of a position is broken off for a forecast once so many are waiting. Each trial then gets this long.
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
}

pub mod boards {
    /// The values of these games are nearly all below this. For a greater one, nearly every option would be needed anyway.
    pub const PRUNED_VALUES: u32 = 12;
    /// Most positions have a witness in the table. Their options are looked up so many at a time, until that turns up.
    pub const OPTIONS_BEFORE_A_WITNESS: usize = 4;
    /// The table grows when it is so full, by so many times, and at first to so many buckets. At last it takes this share of the
    /// memory that is left. The rest is for the workers' lists, which get so many bytes more as long as the table has its least share.
    pub const LOAD: f64 = 0.7;
    pub const GROWTH: usize = 2;
    pub const FIRST_BUCKETS: usize = 256;
    pub const SHARE_OF_MEMORY: f64 = 0.8;
    pub const BYTES_FOR_LISTS: f64 = 250e3;
    pub const LEAST_SHARE_OF_MEMORY: f64 = 0.125;
    /// A worker reports after so many options, where a new entry counts as so many, and at each of its first few positions.
    pub const WORK_PER_REPORT: usize = 1 << 13;
    pub const WORK_PER_ENTRY: usize = 32;
    pub const EARLY_REPORTS: u64 = 32;
    /// How hard a part of Cram is to solve, for each of its cells, squares of four cells, holes, cells beside a dead end, and rows. A neck
    /// takes off the cells on its lesser side, in twelfths that go by how many cells it joins. These were fitted to the least work on
    /// boards of 35 to 42 cells.
    pub const CRAM_WEIGHTS: [u32; 5] = [1, 4, 10, 5, 8];
    pub const CRAM_NECKS: [u32; 6] = [0, 12, 4, 2, 2, 1];
    /// A part that is known not to have some of the least values is likelier to have the one that is sought. For each of those, it counts
    /// as smaller by one part in so many.
    pub const PARTS_OF_SIZE: u64 = 16;
    /// Other threads join a search that has gone through so many positions.
    pub const POSITIONS_WORTH_THREADS: u64 = 1000;
    /// They avoid each other down to this depth, by so many marks.
    pub const SHARED_DEPTH: usize = 12;
    pub const BUSY_SLOTS: usize = 1 << 12;
}

pub mod cycles {
    /// Unless it is given, the horizon starts at twice the greatest heap, or at this. It is doubled until all is decided, until so many
    /// seconds have passed, or until it reaches the last.
    pub const FIRST_HORIZON: u64 = 64;
    pub const SECONDS_FOR_HORIZON: f64 = 2.0;
    pub const LAST_HORIZON: u64 = 1 << 30;
}

pub mod quotient {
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
        let partitions =
            (std::f64::consts::PI * (tokens / 1.5).sqrt()).exp() / (tokens * 48f64.sqrt());
        (partitions * SECONDS_PER_PARTITION).min(SECONDS_BEFORE_REFUSAL / SHARE_OF_SEARCH)
    }
}

/// The work that follows the engines. Each time is for one cell, unless its name says otherwise.
pub mod passes {
    /// To read a cell of a table and add it to a summary.
    pub const SECONDS_TO_SUM: f64 = 5e-10;
    pub const SECONDS_TO_WRITE_AS_BYTES: f64 = 1e-9;
    pub const SECONDS_TO_WRITE_AS_DIGITS: f64 = 2e-8;
    pub const SECONDS_TO_SHADE: f64 = 2e-9;
    /// To shade a cell that has a pixel to itself, and to compress that.
    pub const SECONDS_TO_ENCODE: f64 = 2e-8;
    /// One operator of a formula, on machine integers.
    pub const SECONDS_PER_OPERATOR: f64 = 3e-10;
    /// To hold a term against those before it, in the search for a period that is only observed.
    pub const SECONDS_TO_OBSERVE: f64 = 2e-8;
    /// To see whether a value is among those that are sought.
    pub const SECONDS_TO_SIFT: f64 = 1e-8;
    /// To try every theorem.
    pub const SECONDS_TO_VERIFY: f64 = 5e-7;
    /// To answer one position by theory, on integers of any size, and for each byte of those.
    pub const SECONDS_PER_POSITION: f64 = 5e-6;
    pub const SECONDS_PER_BYTE_OF_POSITION: f64 = 2e-8;
    /// To spell out one option, and to ask for its value.
    pub const SECONDS_PER_OPTION: f64 = 3e-6;
    /// To set up the table of one row, or of one set of heaps that a move may lower.
    pub const SECONDS_PER_SMALL_TABLE: f64 = 1e-5;
    /// To find a gap of one position by itself, and how much longer an option takes there than in a search.
    pub const SECONDS_PER_GAP: f64 = 5e-5;
    pub const SLOWDOWN_OF_SPELT_OPTIONS: f64 = 1e3;
    /// Single positions take this long before a table around them is thought of, and a table before they are.
    pub const SECONDS_BEFORE_A_TABLE: f64 = 5e-3;
    /// So many positions are tried, to see whether theory settles those of a frame.
    pub const PROBES: u64 = 6;
}
