//! One rectangle of the thresholds of two Nim heaps, from the edges of its neighbours, as bytes. It is the tiles
//! and the kernel of any sweep, for a scheduler that runs on many machines.

use std::io;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::edge::{Edge, EdgeState};
use super::layout::{Layout, load};
use super::tile::{Edges, Record, Tile};
use super::{MAX_HEIGHT, SIDE, grid, outlet};
use crate::checkpoint::{Reader, Writer};
use crate::engine::{Budget, Watch};
use crate::error::{Error, Result};

/// The square of side `length`, cut into patches.
#[derive(Clone, Copy, Debug)]
pub struct Patches {
    length: u64,
    /// A multiple of the side of a tile.
    pub side: u64,
    /// A patch of a later row needs no edge, by threshold-same-length.
    pub swept_rows: u64,
}

/// What a patch gives.
#[derive(Debug, Default)]
pub struct Patch {
    /// Row by row. A patch on the diagonal is whole.
    pub thresholds: Vec<u16>,
    /// For the patch to its right.
    pub right: Vec<u8>,
    /// For the patch below it.
    pub bottom: Vec<u8>,
}

impl Patches {
    /// The side is rounded up to a multiple of 32.
    pub fn new(length: u64, side: u64) -> Result<Self> {
        if length == 0 || side == 0 {
            return Err(Error::bad_input(
                "the sides of the square and of a tile must be at least 1",
            ));
        }
        if length > 1 << 16 {
            return Err(Error::too_large(
                "a square of thresholds in patches has a side of at most 65536",
            ));
        }
        let side = side.min(length).next_multiple_of(SIDE as u64);
        Ok(Self { length, side, swept_rows: Self::top_bit(length).div_ceil(side) })
    }

    fn top_bit(length: u64) -> u64 {
        (length.next_power_of_two() / 2).max(SIDE as u64)
    }

    /// The sizes of a heap in one row or column of patches.
    pub fn sizes(&self, number: u64) -> Range<u64> {
        number * self.side..self.length.min((number + 1) * self.side)
    }

    /// For `row` ≤ `column`. `left` is empty on the diagonal, and `top` in the first row.
    pub(crate) fn solve(
        &self,
        watch: &Watch,
        [row, column]: [u64; 2],
        left: &[u8],
        top: &[u8],
    ) -> Result<Patch> {
        let (rows, columns) = (self.sizes(row), self.sizes(column));
        if row >= self.swept_rows {
            let end = 2 * Self::top_bit(self.length);
            let mut thresholds = Vec::with_capacity(rows.clone().count() * columns.clone().count());
            let (first, last) = (columns.start as u32, columns.end as u32);
            rows.for_each(|b| {
                thresholds.extend((first..last).map(|c| (end as u32 - c.max(b as u32)) as u16))
            });
            return Ok(Patch { thresholds, ..Patch::default() });
        }
        let (level, budget, side) = (Level::new(), Budget::new(None), SIDE as u64);
        let layout = Layout::new(SIDE, dispatch!(level, simd => grid::lanes(simd)));
        let [down, across] =
            [&rows, &columns].map(|sizes| sizes.start / side..sizes.end.div_ceil(side));
        let slots = [Layout::row_slots(), layout.column_slots()];
        let read = |mut bytes: &[u8], tiles: &Range<u64>, slots| {
            let (is_open, mut reader) = (bytes.is_empty(), Reader(&mut bytes));
            let edge = |_| match is_open {
                true => Ok(Edge::open(&budget, MAX_HEIGHT, 0)),
                false => EdgeState::read(&mut reader, slots)
                    .map(|state| Edge::of(&budget, MAX_HEIGHT, state)),
            };
            tiles
                .clone()
                .map(edge)
                .collect::<io::Result<Vec<_>>>()
                .map_err(|error| Error::io("read an edge", error))
        };
        let (mut row_edges, mut column_edges) =
            (read(left, &down, &slots[0])?, read(top, &across, &slots[1])?);

        let width = (columns.end - columns.start) as usize;
        let (mut thresholds, mut record) =
            (vec![0; (rows.end - rows.start) as usize * width], Record::default());
        for (c, columns_edge) in across.clone().zip(&mut column_edges) {
            for (b, rows_edge) in down.clone().zip(&mut row_edges).take_while(|own| own.0 <= c) {
                watch.pulse()?;
                if b == c {
                    rows_edge.mirror(columns_edge, &layout);
                }
                let tile = Tile {
                    layout: &layout,
                    corner: (b + c) * side,
                    first_band: b ^ c,
                    height: MAX_HEIGHT,
                    shortcuts: true,
                    is_thin: false,
                };
                let mut edges =
                    Edges { rows: rows_edge, columns: columns_edge, others: Vec::new() };
                dispatch!(level, simd => sweep(simd, &tile, &mut edges, &mut record));
                if record.unsaturated == MAX_HEIGHT {
                    return Err(outlet::overflow());
                }
                let corner =
                    [b * side - rows.start, c * side - columns.start].map(|own| own as usize);
                let mut cells = [[0; SIDE]; SIDE];
                let stored = layout.by_cell(&record.cells.thresholds);
                cells
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(stored)
                    .for_each(|(cell, own)| *cell = load(own));
                paste(&cells, corner, width, &mut thresholds);
                if row == column {
                    let mirror = std::array::from_fn(|y| std::array::from_fn(|x| cells[x][y]));
                    paste(&mirror, [corner[1], corner[0]], width, &mut thresholds);
                }
            }
        }

        // By the bounds, no tile has a value below the xor of its numbers, so lower bands need not travel.
        let ends = [self.length.div_ceil(side), self.swept_rows * self.side / side];
        let write = |edges: Vec<Edge>, tiles: Range<u64>, later: Range<u64>, slots| {
            let mut bytes = Vec::new();
            let mut writer = Writer::new(&mut bytes);
            for (own, mut edge) in tiles.zip(edges) {
                let Some(floor) = later.clone().map(|other| own ^ other).min() else { break };
                edge.forget_below(floor);
                edge.into_state().write(&mut writer, slots);
            }
            bytes
        };
        let below = down.end..if row == column { 0 } else { ends[1] };
        let bottom = write(column_edges, across.clone(), below, &slots[1]);
        Ok(Patch {
            thresholds,
            right: write(row_edges, down, across.end..ends[0], &slots[0]),
            bottom,
        })
    }
}

/// What lies past the sides of the patch is dropped.
fn paste(cells: &[[u16; SIDE]; SIDE], [y, x]: [usize; 2], width: usize, patch: &mut [u16]) {
    let length = SIDE.min(width - x);
    for (row, own) in patch.chunks_mut(width).skip(y).zip(cells) {
        row[x..][..length].copy_from_slice(&own[..length]);
    }
}

#[inline(always)]
fn sweep<S: Simd>(simd: S, tile: &Tile, edges: &mut Edges, record: &mut Record) {
    tile.sweep::<S, S::i16s, false>(simd, edges, record);
}
