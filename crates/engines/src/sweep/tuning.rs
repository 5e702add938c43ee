//! The fitted constants of this engine. None of them can change a value.

/// About how long one job takes: enough to hide its hand-over, little enough to keep every core busy.
pub const JOB_SECONDS: f64 = 1.5e-4;
/// Slabs are widened until a column of tiles is under way for each this many rows. Their edges then stay a small
/// part of the memory.
pub const ROWS_PER_COLUMN_UNDER_WAY: u64 = 2;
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
/// A tile has one more layer below its saturation for each this many of the breadth.
pub const BREADTH_PER_LAYER: f64 = 16.0;
pub const BYTES_PER_EDGE: f64 = 128.0;
pub const BYTES_PER_FACE: f64 = 32.0;
/// Each thread has room for a scene for each this many tiles of the sweep, up to the most.
pub const TILES_PER_SCENE: f64 = 32.0;
pub const MOST_SCENES: usize = 1024;
/// With its takes, and its share of the spare sheets.
pub const BYTES_PER_SCENE: f64 = 14e3;
/// The scenes of all threads take at most this share of the memory that is free.
pub const SHARE_FOR_SCENES: f64 = 1.0 / 32.0;
pub const SCENES_NOTED_PER_KEPT: usize = 32;
/// A scene with lower counters seldom comes again, unless its cells are about to be saturated, or have this much room below the ceiling.
pub const LEAST_COUNTER_OF_SCENE: u16 = 32;
pub const LEAST_ROOM_OF_SCENE: u16 = 24;
/// Together they are under 128 KiB, from which the allocator would map a block of its own.
pub const SHEETS_PER_EXTENSION: usize = 48;
/// Each thread has room for one spare sheet for each this many scenes.
pub const SCENES_PER_SPARE_SHEET: usize = 2;

/// The bands that are swept in an average tile. They grow slowly with the breadth, and in proportion to
/// the height until that reaches the thresholds.
pub fn swept_bands(height: f64, breadth: f64) -> f64 {
    1.0 + 0.5 * (1.0 + breadth / 16.0).log2() + height.min(breadth / 5.0) / 64.0
}
