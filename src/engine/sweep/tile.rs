//! One tile, through every band of values: its edges in, its edges and its record out.

use std::slice;

use fearless_simd::prelude::*;

use super::edge::Edge;
use super::kernel::{Cells, Minima, PaddedRows, sweep_band};
use super::layout::{IDLE, Lanes, Layout, Stored, load, store};
use super::{BAND, SIDE, thin};

pub struct Tile<'a> {
    pub layout: &'a Layout,
    /// The sum of the Nim heaps at the first cell.
    pub corner: u64,
    /// No cell has a value below this band.
    pub first_band: u64,
    /// Counters stop here.
    pub height: u16,
    /// Whether to pass over the bands that are not in doubt.
    pub shortcuts: bool,
    /// Whether to take the step for thin boxes, which always records.
    pub is_thin: bool,
}

pub struct Edges<'e, 'a> {
    pub rows: &'e mut Edge<'a>,
    pub columns: &'e mut Edge<'a>,
    pub others: Vec<&'e mut Edge<'a>>,
}

impl Edges<'_, '_> {
    /// No counter at or above this can take a value of the band.
    #[inline(always)]
    fn ceiling(&self, band: u64) -> u16 {
        let sides = self.rows.greatest(band).min(self.columns.greatest(band));
        self.others.iter().fold(sides, |ceiling, edge| ceiling.min(edge.greatest(band)))
    }
}

/// What became of a tile. It is used again for the next, to keep its buffers.
#[derive(Default)]
pub struct Record {
    pub cells: Cells,
    /// Every cell is saturated from this auxiliary heap on. If it is the height, nothing is known.
    pub unsaturated: u16,
    /// The bands that were swept, if takes were recorded.
    pub bands: Vec<u64>,
    /// For each of those bands and each diagonal, the values taken, as the kernel gives them.
    pub takes: Vec<[Lanes; 2]>,
    /// The first band in which every cell is saturated or at the height.
    pub end_band: u64,
    /// The most that two counters ever differed by, between bands.
    pub spread: u16,
    padded: PaddedRows,
    /// In a thin box, the values taken: for each diagonal, each layer's.
    pub taken: Vec<thin::Taken>,
    /// In a thin box, room for the sets of the rows and of the columns.
    pub sets: [thin::Sets; 2],
}

impl Tile<'_> {
    /// Takes the tile through the bands, from its first until every cell is saturated or at the height.
    ///
    /// Most bands need no kernel. If the least counter has reached the [ceiling](Edges::ceiling), every cell misses
    /// every value, and neither a counter nor an edge changes. All that follows from such a band is that each
    /// counter is now the one at its cell's last miss, and that copy is put off until a band is swept again.
    ///
    /// Once the band starts at or above the depth of every cell, each takes all further values. The edges then
    /// follow a formula, and the loop ends.
    #[inline(always)]
    pub fn sweep<S: Simd, V, const RECORD: bool>(
        &self,
        simd: S,
        edges: &mut Edges,
        record: &mut Record,
    ) where
        V: SimdInt<S, Element = Stored>,
    {
        self.start(record);
        let (mut least, mut deepest) = self.extremes(&record.cells.counters);
        let mut missed_band = false;
        let mut band = self.first_band;
        while least < self.height && !self.is_saturated_from(band, deepest) {
            let ceiling = if self.shortcuts { edges.ceiling(band) } else { IDLE };
            if ceiling <= least {
                missed_band = true;
            } else {
                if missed_band && !self.is_thin {
                    record.cells.thresholds.clone_from(&record.cells.counters);
                }
                self.sweep_band::<S, V, RECORD>(simd, band, ceiling, edges, record);
                // The thin step keeps no misses. Taking every band for one only overstates the thresholds.
                missed_band = self.is_thin;
                (least, deepest) = self.extremes(&record.cells.counters);
                record.spread = record.spread.max(deepest - least);
            }
            band += 1;
        }
        if missed_band {
            record.cells.thresholds.clone_from(&record.cells.counters);
        }
        record.end_band = band;
        record.unsaturated = self.height;
        if least < self.height {
            let thresholds = record.cells.thresholds.iter().flat_map(|lanes| lanes.0).map(load);
            record.unsaturated = thresholds
                .fold(0, |most, threshold| most.max(if threshold == IDLE { 0 } else { threshold }));
            edges.rows.saturate(band, self.corner + SIDE as u64 - 1);
            edges.columns.saturate(band, self.corner + self.layout.rows as u64 - 1);
            edges.others.iter_mut().for_each(|edge| edge.saturate(band, self.corner));
        }
    }

    /// Empties the record, and sets every counter to 0.
    #[inline(always)]
    fn start(&self, record: &mut Record) {
        let counter = |distance: u16| store(if distance == IDLE { IDLE } else { 0 });
        let counters = self.layout.cells.iter().map(|distances| Lanes(distances.map(counter)));
        record.cells.counters.clear();
        record.cells.counters.extend(counters);
        record.cells.thresholds.clone_from(&record.cells.counters);
        record.bands.clear();
        record.takes.clear();
        record.spread = 0;
        if self.is_thin {
            let count = self.layout.cells.len() * usize::from(self.height);
            record.taken.clear();
            record.taken.resize(count, thin::Taken::NONE);
        }
    }

    /// `deepest` is as [`extremes`](Self::extremes) gives it.
    #[inline(always)]
    fn is_saturated_from(&self, band: u64, deepest: u16) -> bool {
        self.shortcuts && band * BAND as u64 >= self.corner + u64::from(deepest)
    }

    /// Takes one band out of the edges, runs the kernel on it, and puts it back.
    #[inline(always)]
    fn sweep_band<S: Simd, V, const RECORD: bool>(
        &self,
        simd: S,
        band: u64,
        ceiling: u16,
        edges: &mut Edges,
        record: &mut Record,
    ) where
        V: SimdInt<S, Element = Stored>,
    {
        let layout = self.layout;
        let mut rows = edges.rows.take(band, slice::from_ref(&layout.row_ends));
        let mut columns = edges.columns.take(band, slice::from_ref(&layout.column_ends));
        if RECORD && self.is_thin {
            let minima = [&mut rows[0], &mut columns[0]];
            thin::sweep_band::<S, V>(
                simd,
                record,
                minima,
                self.height.into(),
                band - self.first_band,
            );
            edges.rows.put(band, rows);
            return edges.columns.put(band, columns);
        }
        let mut others = Vec::new();
        for edge in &mut edges.others {
            others.push(edge.take(band, &layout.cells));
        }
        let recorded = record.takes.len();
        if RECORD {
            record.bands.push(band);
            record.takes.resize(recorded + layout.cells.len(), [Lanes([0; SIDE]); 2]);
        }
        let Record { cells, padded, takes, .. } = record;
        let minima = Minima { rows: &mut rows[0], columns: &mut columns[0], others: &mut others };
        let ceiling = store(ceiling);
        let takes = &mut takes[recorded..];
        if minima.others.is_empty() {
            sweep_band::<S, V, RECORD, false>(simd, cells, minima, ceiling, padded, takes);
        } else {
            sweep_band::<S, V, RECORD, true>(simd, cells, minima, ceiling, padded, takes);
        }
        edges.rows.put(band, rows);
        edges.columns.put(band, columns);
        for (edge, sheets) in edges.others.iter_mut().zip(others) {
            edge.put(band, sheets);
        }
    }

    /// The least counter, and the greatest sum of a counter and its cell's distance from the corner.
    /// A cell is saturated once the value on offer has reached its depth, the corner's plus that sum.
    #[inline(always)]
    fn extremes(&self, counters: &[Lanes]) -> (u16, u16) {
        let mut least = [IDLE; SIDE];
        let mut deepest = [0; SIDE];
        for (counters, distances) in counters.iter().zip(&self.layout.cells) {
            for slot in 0..SIDE {
                let counter = load(counters.0[slot]);
                let distance = distances[slot];
                least[slot] = least[slot].min(counter);
                deepest[slot] =
                    deepest[slot].max(if distance == IDLE { 0 } else { counter + distance });
            }
        }
        (least.into_iter().fold(IDLE, u16::min), deepest.into_iter().fold(0, u16::max))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, i16x8, i16x16, i16x32};
    use itertools::iproduct;

    use super::super::layers::Layers;
    use super::*;
    use crate::engine::Budget;

    const HEIGHT: u16 = 5;
    const ROWS: usize = SIDE + 7;

    /// Sweeps the tiles (0, 0), (0, 1) and, by symmetry, (1, 1) of one or two planes with vectors of type `V`,
    /// and gives each cell's heaps and value.
    fn sweep_corner<S: Simd, V: SimdInt<S, Element = Stored>>(
        simd: S,
        planes: usize,
    ) -> Vec<([u64; 4], u64)> {
        let budget = Budget::new(None);
        let open = || Edge::open(&budget, HEIGHT, 0);
        let mut rows = [open(), open()];
        let mut columns = [[open(), open()], [open(), open()]];
        let mut cells = Vec::new();
        for (row, column) in [(0, 0), (0, 1), (1, 1)] {
            let layout = Layout::new(SIDE.min(ROWS - row * SIDE), V::LEN);
            let mut across = open();
            for plane in 0..planes {
                let rows = &mut rows[plane];
                let columns = &mut columns[column][plane];
                if row == 1 {
                    rows.mirror(columns, &layout);
                }
                let corner = ((row + column) * SIDE + plane) as u64;
                let first_band = (row ^ column) as u64;
                let tile = Tile {
                    layout: &layout,
                    corner,
                    first_band,
                    height: HEIGHT,
                    shortcuts: true,
                    is_thin: planes == 1,
                };
                let mut record = Record::default();
                tile.sweep::<S, V, true>(
                    simd,
                    &mut Edges { rows, columns, others: vec![&mut across] },
                    &mut record,
                );
                let decoded = Layers::default().decode(
                    simd,
                    &tile,
                    &record,
                    HEIGHT.into(),
                    &mut |finished| {
                        for (a, layer) in
                            finished.layers.zip(finished.offsets.chunks(finished.stride))
                        {
                            for (cell, &offset) in layer[..layout.rows * SIDE].iter().enumerate() {
                                let [b, c] =
                                    [row * SIDE + cell / SIDE, column * SIDE + cell % SIDE]
                                        .map(|size| size as u64);
                                cells.push((
                                    [a, plane as u64, b, c],
                                    first_band * BAND as u64 + u64::from(offset),
                                ));
                            }
                        }
                        Ok(())
                    },
                );
                decoded.unwrap();
            }
        }
        cells
    }

    fn with_every_lane_count<S: Simd>(simd: S, planes: usize) -> Vec<([u64; 4], u64)> {
        let runs = [
            sweep_corner::<S, i16x8<S>>(simd, planes),
            sweep_corner::<S, i16x16<S>>(simd, planes),
            sweep_corner::<S, i16x32<S>>(simd, planes),
        ];
        runs.concat()
    }

    const SIDES: [usize; 4] = [HEIGHT as usize, 2, ROWS, 2 * SIDE];

    fn number_of(position: [usize; 4]) -> usize {
        position.iter().zip(SIDES).fold(0, |number, (size, side)| number * side + size)
    }

    /// The mex of the options, which lower the first heap, one of the others, or both.
    fn by_definition() -> Vec<u64> {
        let mut values: Vec<u64> = Vec::new();
        for (a, plane, b, c) in iproduct!(0..SIDES[0], 0..SIDES[1], 0..SIDES[2], 0..SIDES[3]) {
            let position = [a, plane, b, c];
            let mut is_reached = vec![false; a + plane + b + c + 1];
            for (lower_a, heap) in iproduct!(0..=a, 1..4) {
                for size in 0..=position[heap] {
                    let mut option = [lower_a, plane, b, c];
                    option[heap] = size;
                    if option != position {
                        is_reached[values[number_of(option)] as usize] = true;
                    }
                }
            }
            values.push(is_reached.iter().position(|is_reached| !is_reached).unwrap() as u64);
        }
        values
    }

    /// A processor without AVX-512 still runs the 32-lane kernel here, on pairs of narrower vectors.
    #[test]
    fn every_lane_count_agrees_with_the_definition() {
        let values = by_definition();
        for planes in [1, 2] {
            // A dispatch would compile all three for every level, and run one.
            #[cfg(target_arch = "x86_64")]
            let runs = with_every_lane_count(Level::baseline().as_sse2().unwrap(), planes);
            #[cfg(not(target_arch = "x86_64"))]
            let runs = fearless_simd::dispatch!(Level::baseline(), simd => with_every_lane_count(simd, planes));
            assert_eq!(runs.len(), 3 * usize::from(HEIGHT) * planes * (ROWS + SIDE) * SIDE);
            for (position, value) in runs {
                assert_eq!(
                    values[number_of(position.map(|size| size as usize))],
                    value,
                    "at {position:?}"
                );
            }
        }
    }
}
