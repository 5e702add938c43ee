//! One rectangle of the thresholds of two Nim heaps, from the edges of its neighbours, as bytes. It is the tiles
//! and the kernel of any sweep, for a scheduler that runs on many machines.

use std::io;
use std::ops::Range;

use fearless_simd::Level;
use grundy_base::budget::Budget;
use grundy_base::checkpoint::{Reader, Writer, malformed};
use grundy_base::dispatch;
use grundy_base::error::{Error, Result};
use grundy_base::watch::Watch;

use super::edge::{Edge, EdgeState};
use super::layout::Layout;
use super::parcel::Parcel;
use super::sheet::{Form, Side, SpareSheets};
use super::tile::{Edges, Record, Tile, Wanted};
use super::tuning::MOST_SCENES;
use super::width::lanes;
use super::{FIRST_OVERFLOW, MAX_HEIGHT, SIDE, outlet, top_bit_below};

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
    /// The side is rounded up to a multiple of 32. In a square past 65536 it becomes a power of two, so that no patch is swept beyond that.
    pub fn new(length: u64, side: u64) -> Result<Self> {
        if length == 0 || side == 0 {
            return Err(Error::bad_input(
                "the sides of the square and of a tile must be at least 1",
            ));
        }
        if length > 2 * FIRST_OVERFLOW {
            return Err(Error::too_large(
                "a square of thresholds in patches has a side of at most 131072",
            ));
        }
        let side = side.min(length).next_multiple_of(SIDE as u64);
        let side = if length > FIRST_OVERFLOW {
            side.next_power_of_two().min(FIRST_OVERFLOW)
        } else {
            side
        };
        Ok(Self { length, side, swept_rows: top_bit_below(length).div_ceil(side) })
    }

    /// The sizes of a heap in one row or column of patches.
    pub fn sizes(&self, number: u64) -> Range<u64> {
        number * self.side..self.length.min((number + 1) * self.side)
    }

    /// For one of the swept rows, and `row` ≤ `column`. `left` is empty on the diagonal, and `top` in the first row.
    pub fn solve(
        &self,
        watch: &Watch,
        level: Level,
        [row, column]: [u64; 2],
        left: &[u8],
        top: &[u8],
    ) -> Result<Patch> {
        let rows = self.sizes(row);
        let columns = self.sizes(column);
        let budget = Budget::new(None);
        let lanes = dispatch!(level, simd => lanes(simd));
        let layout = Layout::new(SIDE, lanes, Form::Claims);
        let of_rows = |_| Side::of_rows(Form::Claims, SIDE);
        let of_columns = |lanes| Side::of_columns(Form::Claims, lanes);
        let unreadable = |error| Error::io("read an edge", error);
        let mut row_border =
            Border::read(&budget, left, &rows, lanes, of_rows).map_err(unreadable)?;
        let mut column_border =
            Border::read(&budget, top, &columns, lanes, of_columns).map_err(unreadable)?;

        let width = (columns.end - columns.start) as usize;
        let mut thresholds = vec![0; (rows.end - rows.start) as usize * width];
        let mut record = Record::new(MOST_SCENES);
        for (x, (c, column_edge)) in column_border.numbered_edges().enumerate() {
            let above_diagonal = row_border.numbered_edges().take_while(|&(b, _)| b <= c);
            for (y, (b, row_edge)) in above_diagonal.enumerate() {
                watch.poll()?;
                if b == c {
                    row_edge.mirror(column_edge, &layout, &mut record.spare);
                }
                let edges = Edges { rows: row_edge, columns: column_edge, others: Vec::new() };
                let cells = sweep_tile(level, &layout, [b, c], edges, &mut record)?;
                paste(&cells, [y * SIDE, x * SIDE], width, &mut thresholds);
                if row == column {
                    paste(&transposed(&cells), [x * SIDE, y * SIDE], width, &mut thresholds);
                }
            }
        }

        let later_columns = column_border.tiles.end..self.length.div_ceil(SIDE as u64);
        let later_rows = row_border.tiles.end..self.swept_rows * self.side / SIDE as u64;
        // No patch lies below one on the diagonal.
        let bottom = if row == column { Vec::new() } else { column_border.into_bytes(later_rows) };
        Ok(Patch { thresholds, right: row_border.into_bytes(later_columns), bottom })
    }
}

/// The edges of the rows of a patch, or those of its columns.
struct Border<'a> {
    /// The numbers of its rows or columns of tiles.
    tiles: Range<u64>,
    edges: Vec<Edge<'a>>,
    /// Those of this machine's vectors. The order of a sheet depends on them, so they come first in the bytes.
    lanes: usize,
    side: Side,
}

impl<'a> Border<'a> {
    /// Without any bytes, every edge is open. `side_for` gives its side with vectors of so many lanes.
    fn read(
        budget: &'a Budget,
        bytes: &[u8],
        sizes: &Range<u64>,
        lanes: usize,
        side_for: fn(usize) -> Side,
    ) -> io::Result<Self> {
        let tiles = sizes.start / SIDE as u64..sizes.end.div_ceil(SIDE as u64);
        let side = side_for(lanes);
        let Some((&their_lanes, mut bytes)) = bytes.split_first() else {
            let edges = tiles.clone().map(|_| Edge::open(budget, MAX_HEIGHT, 0)).collect();
            return Ok(Self { tiles, edges, lanes, side });
        };
        let their_lanes = usize::from(their_lanes);
        if !SIDE.is_multiple_of(their_lanes) {
            return Err(malformed());
        }
        let parcel =
            Parcel { side: &side, foreign: (their_lanes != lanes).then(|| side_for(their_lanes)) };
        let mut reader = Reader(&mut bytes);
        let edge = |_| Ok(Edge::of(budget, MAX_HEIGHT, EdgeState::read(&mut reader, &parcel)?));
        let edges = tiles.clone().map(edge).collect::<io::Result<_>>()?;
        Ok(Self { tiles, edges, lanes, side })
    }

    fn numbered_edges(&mut self) -> impl Iterator<Item = (u64, &mut Edge<'a>)> {
        self.tiles.clone().zip(&mut self.edges)
    }

    /// What the `later` tiles along its lines need. By the bounds, no tile has a value below the xor of its two
    /// numbers, so lower bands need not travel.
    fn into_bytes(self, later: Range<u64>) -> Vec<u8> {
        let parcel = Parcel { side: &self.side, foreign: None };
        let mut bytes = vec![self.lanes as u8];
        let mut writer = Writer::new(&mut bytes);
        for (number, mut edge) in self.tiles.zip(self.edges) {
            let Some(floor) = later.clone().map(|other| number ^ other).min() else { break };
            edge.forget_below(floor, &mut SpareSheets::default());
            edge.into_state().write(&mut writer, &parcel);
        }
        bytes
    }
}

/// The thresholds of a tile, row by row.
type Square = [[u16; SIDE]; SIDE];

/// `b` and `c` number the tile's row and column.
fn sweep_tile(
    level: Level,
    layout: &Layout,
    [b, c]: [u64; 2],
    mut edges: Edges,
    record: &mut Record,
) -> Result<Square> {
    let tile = Tile {
        layout,
        corner: (b + c) * SIDE as u64,
        first_band: b ^ c,
        height: MAX_HEIGHT,
        shortcuts: true,
        form: Form::Claims,
        wanted: Wanted::Thresholds,
    };
    tile.sweep_at(level, &mut edges, record);
    let mut thresholds = [0; SIDE * SIDE];
    dispatch!(level, simd => outlet::read_thresholds(simd, record, &mut thresholds))?;
    Ok(bytemuck::cast(thresholds.map(|threshold| threshold as u16)))
}

fn transposed(cells: &Square) -> Square {
    std::array::from_fn(|y| std::array::from_fn(|x| cells[x][y]))
}

/// What lies past the sides of the patch is dropped.
fn paste(cells: &Square, [y, x]: [usize; 2], width: usize, patch: &mut [u16]) {
    let length = SIDE.min(width - x);
    for (row_of_patch, row_of_tile) in patch.chunks_mut(width).skip(y).zip(cells) {
        row_of_patch[x..][..length].copy_from_slice(&row_of_tile[..length]);
    }
}
