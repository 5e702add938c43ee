//! What a sweep will cost.
//!
//! The time goes with the number of tiles and with the bands of each that the kernel must sweep. With the
//! shortcuts those are few, since a band below the tile's least value or past its saturation is settled by
//! one look at the edges. How many are left is a curve in the *breadth*, the greatest sum of all Nim heaps
//! but the longest, which was fitted to runs on squares and cubes.

use grundy_base::budget::Cost;

use super::layout::Lanes;
use super::{BAND, SIDE, Sweep, tuning};

impl Sweep {
    pub fn estimate(&self) -> Cost {
        Cost { seconds: self.seconds(), bytes: self.bytes() }
    }

    /// About how many layers of a tile are not saturated.
    pub(super) fn unsaturated_layers(&self) -> f64 {
        let mean_threshold = self.breadth() as f64 / tuning::BREADTH_PER_LAYER;
        f64::from(self.height).min(SIDE as f64 + mean_threshold)
    }

    /// The steps of the kernel in one band of a tile.
    fn diagonals(&self) -> f64 {
        self.length(self.row_heap).min(SIDE as u64) as f64 + tuning::FURTHER_DIAGONALS
    }

    /// The bands of an average tile that the kernel sweeps.
    fn swept_bands(&self) -> f64 {
        let height = f64::from(self.height);
        if self.shortcuts {
            return tuning::swept_bands(height, self.breadth() as f64);
        }
        (height + self.wanted.greatest_depth() as f64 / 2.0) / BAND as f64
    }

    fn seconds(&self) -> f64 {
        // The kernel reads one more edge for each further Nim heap.
        let edges = 1.0 + self.plane_heaps.len() as f64;
        let per_band = self.diagonals() * edges * tuning::SECONDS_PER_DIAGONAL;
        let sweeping = self.swept_bands() * per_band;

        let passed_bands =
            if self.shortcuts { self.breadth() as f64 / (2 * BAND) as f64 } else { 0.0 };
        let passing = passed_bands * tuning::SECONDS_PER_PASSED_BAND;

        // Thresholds are one layer, whose cost is within that of the tile.
        let layers = if self.auxiliary.is_some() { self.unsaturated_layers() } else { 0.0 };
        let delivering = layers * self.diagonals() * tuning::SECONDS_PER_DIAGONAL_OF_LAYER;

        self.tiles(self.coverage()) * (tuning::SECONDS_PER_TILE + sweeping + passing + delivering)
    }

    /// The memory is that of the edges. Each has a face for each band, and a sheet for those that were swept.
    fn bytes(&self) -> f64 {
        let swept = self.swept_bands();
        let breadth = self.breadth() as f64;
        let (faces, written_faces) = if self.shortcuts {
            let unsaturated_bands = f64::from(self.height).min(breadth) / (2 * BAND) as f64;
            (2.0 + breadth / (BAND / 2) as f64, 1.0 + swept + unsaturated_bands)
        } else {
            (2.0 * swept, 2.0 * swept)
        };
        let bytes_per_sheet = self.form().lanes_per_sheet() * size_of::<Lanes>();
        let bytes_of_edge = |sheets_per_face: f64| {
            let sheets = written_faces * sheets_per_face * bytes_per_sheet as f64;
            tuning::BYTES_PER_EDGE + tuning::BYTES_PER_FACE * faces + sheets
        };
        let edges_of_rows = self.planes() * (self.tiles_along(self.row_heap) as f64 + 2.0);
        // An edge between two planes is a whole tile, and not one side of it.
        let edges_of_planes = match self.plane_heaps.first() {
            Some(&heap) => 2.0 * self.planes() / self.length(heap) as f64,
            None => 0.0,
        };
        edges_of_rows * bytes_of_edge(1.0) + edges_of_planes * bytes_of_edge(self.diagonals())
    }
}
