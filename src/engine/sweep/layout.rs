//! Where a tile's cells lie in vectors.
//!
//! Each lane owns a few neighbouring columns and runs one row behind the lane before it, so that the
//! cells of one *diagonal* do not depend on each other. A diagonal fills one [`Lanes`]. Slots that fall
//! outside the tile are *idle*.
//!
//! A tile of 3 rows and 8 columns, on vectors of 4 lanes, would have each cell on this diagonal:
//!
//! ```text
//! lane    0 0 1 1 2 2 3 3
//! row 0   0 0 1 1 2 2 3 3
//! row 1   1 1 2 2 3 3 4 4
//! row 2   2 2 3 3 4 4 5 5
//! ```
//!
//! A diagonal is then two vectors: the left column of each lane, and after it the right one.

use super::SIDE;

/// One diagonal's worth of counters, or one side's worth of minima.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Lanes(pub [Stored; SIDE]);

/// A counter moved down by 2^15, since x86 compares only signed lanes in one instruction.
pub type Stored = i16;

pub const fn store(counter: u16) -> Stored {
    (counter ^ 0x8000) as i16
}

pub const fn load(stored: Stored) -> u16 {
    stored as u16 ^ 0x8000
}

/// For each slot of a [`Lanes`], how much its cell adds to the sum of the heaps at the tile's corner.
/// An idle slot has [`IDLE`].
pub type Distances = [u16; SIDE];

/// Above every height, so an idle counter never takes a value. As a distance it drives a minimum to 0.
pub const IDLE: u16 = u16::MAX;

pub struct Layout {
    pub rows: usize,
    /// The lanes of one machine vector.
    pub lanes: usize,
    /// For each diagonal.
    pub cells: Vec<Distances>,
    /// For the minima of the rows, which stand in reverse so that a diagonal reads them as one vector.
    pub row_ends: Distances,
    /// For the minima of the columns.
    pub column_ends: Distances,
    /// Where each cell stands, row by row: its diagonal times [`SIDE`], plus its slot.
    pub places: Vec<u16>,
}

impl Layout {
    pub fn new(rows: usize, lanes: usize) -> Self {
        let mut layout = Self {
            rows,
            lanes,
            cells: vec![[IDLE; SIDE]; rows + lanes - 1],
            row_ends: [IDLE; SIDE],
            column_ends: [IDLE; SIDE],
            places: Vec::new(),
        };
        for row in 0..rows {
            layout.row_ends[Self::row_slot(row)] = row as u16;
            for column in 0..SIDE {
                let slot = layout.column_slot(column);
                let diagonal = row + slot % lanes;
                layout.column_ends[slot] = column as u16;
                layout.cells[diagonal][slot] = (row + column) as u16;
                layout.places.push((diagonal * SIDE + slot) as u16);
            }
        }
        layout
    }

    pub fn row_slot(row: usize) -> usize {
        SIDE - 1 - row
    }

    pub fn column_slot(&self, column: usize) -> usize {
        let columns_per_lane = SIDE / self.lanes;
        column % columns_per_lane * self.lanes + column / columns_per_lane
    }

    pub fn row_slots() -> [usize; SIDE] {
        std::array::from_fn(Self::row_slot)
    }

    pub fn column_slots(&self) -> [usize; SIDE] {
        std::array::from_fn(|column| self.column_slot(column))
    }

    /// What `diagonals` holds for each cell, row by row.
    #[inline(always)]
    pub fn by_cell<'a>(&'a self, diagonals: &'a [Lanes]) -> impl Iterator<Item = Stored> + 'a {
        self.places.iter().map(|&place| diagonals[place as usize / SIDE].0[place as usize % SIDE])
    }
}
