//! One tile, through every band of values: its edges in, its edges and its record out.

use std::slice;

use fearless_simd::prelude::*;

use super::edge::Edge;
use super::kernel::{Cells, Minima, PaddedRows, sweep_band};
use super::layout::{IDLE, Lanes, Layout, Stored, load, store};
use super::{BAND, SIDE};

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
}

impl Tile<'_> {
    #[inline(always)]
    pub fn sweep<S: Simd, V, const RECORD: bool>(
        &self,
        simd: S,
        edges: &mut Edges,
        record: &mut Record,
    ) where
        V: SimdInt<S, Element = Stored>,
    {
        let layout = self.layout;
        let start = layout
            .cells
            .iter()
            .map(|distances| Lanes(distances.map(|d| store(if d == IDLE { IDLE } else { 0 }))));
        record.cells.counters.clear();
        record.cells.counters.extend(start);
        record.cells.thresholds.clone_from(&record.cells.counters);
        record.bands.clear();
        record.takes.clear();
        record.spread = 0;

        let (mut least, mut deepest) = self.extremes(&record.cells.counters);
        let mut missed_band = false;
        let mut band = self.first_band;
        while least < self.height
            && !(self.shortcuts && band * BAND as u64 >= self.corner + u64::from(deepest))
        {
            let ceiling = if self.shortcuts { edges.ceiling(band) } else { IDLE };
            if ceiling <= least {
                missed_band = true;
            } else {
                if std::mem::take(&mut missed_band) {
                    record.cells.thresholds.clone_from(&record.cells.counters);
                }
                self.sweep_band::<S, V, RECORD>(simd, band, ceiling, edges, record);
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
            edges.columns.saturate(band, self.corner + layout.rows as u64 - 1);
            edges.others.iter_mut().for_each(|edge| edge.saturate(band, self.corner));
        }
    }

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
        if minima.others.is_empty() {
            sweep_band::<S, V, RECORD, false>(
                simd,
                cells,
                minima,
                store(ceiling),
                padded,
                &mut takes[recorded..],
            );
        } else {
            sweep_band::<S, V, RECORD, true>(
                simd,
                cells,
                minima,
                store(ceiling),
                padded,
                &mut takes[recorded..],
            );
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
        let (mut least, mut deepest) = ([IDLE; SIDE], [0; SIDE]);
        for (counters, distances) in counters.iter().zip(&self.layout.cells) {
            for slot in 0..SIDE {
                let (counter, distance) = (load(counters.0[slot]), distances[slot]);
                least[slot] = least[slot].min(counter);
                deepest[slot] =
                    deepest[slot].max(if distance == IDLE { 0 } else { counter + distance });
            }
        }
        (least.into_iter().fold(IDLE, u16::min), deepest.into_iter().fold(0, u16::max))
    }
}
