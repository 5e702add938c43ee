//! The fitted constants of this engine. None of them can change a value.

/// The values of these games are nearly all below this. For a greater one, nearly every option would be needed anyway.
pub const PRUNED_VALUES: u32 = 12;
/// Most positions have a witness in the table. Their options are looked up this many at a time, until that turns up.
pub const OPTIONS_BEFORE_A_WITNESS: usize = 4;
/// The table grows when it is so full, by `GROWTH` times, and at first to `FIRST_BUCKETS` buckets. At last it takes this share of the
/// memory that is left. The rest is for the workers' lists, which get this many bytes more as long as the table has its least share.
pub const LOAD: f64 = 0.7;
pub const GROWTH: usize = 2;
pub const FIRST_BUCKETS: usize = 256;
pub const SHARE_OF_MEMORY: f64 = 0.8;
pub const BYTES_FOR_LISTS: f64 = 250e3;
pub const LEAST_SHARE_OF_MEMORY: f64 = 0.125;
/// A worker reports after `WORK_PER_REPORT` options, where a new entry counts as `WORK_PER_ENTRY`, and at each of its first few positions.
pub const WORK_PER_REPORT: usize = 1 << 13;
pub const WORK_PER_ENTRY: usize = 32;
pub const EARLY_REPORTS: u64 = 32;
/// How hard a part of Cram is to solve, for each of its cells, squares of four cells, holes, cells beside a dead end, and rows. A neck
/// takes off the cells on its lesser side, in twelfths that go by how many cells it joins. These were fitted to the least work on
/// boards of 35 to 42 cells.
pub const CRAM_WEIGHTS: [u32; 5] = [1, 4, 10, 5, 8];
pub const CRAM_NECKS: [u32; 6] = [0, 12, 4, 2, 2, 1];
/// A part that is known not to have some of the least values is likelier to have the one that is sought. For each of those, it counts
/// as smaller by one part in this many.
pub const PARTS_OF_SIZE: u64 = 16;
/// Other threads join a search that has gone through this many positions.
pub const POSITIONS_WORTH_THREADS: u64 = 1000;
/// They avoid each other down to this depth, by this many marks.
pub const SHARED_DEPTH: usize = 12;
pub const BUSY_SLOTS: usize = 1 << 12;
