//! Where a tile's cells lie in vectors.
//!
//! Each lane has 32 bits. It owns a few neighbouring columns and runs one row behind the lane before it, so that the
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

use fearless_simd::prelude::*;

use super::SIDE;
use super::sheet::{Form, Side};
use super::width::{MOST_COLUMNS, Width};

/// A word for each cell of a diagonal, or for each line that crosses a side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Lanes(pub [u32; SIDE]);

impl Lanes {
    pub const ZERO: Self = Self([0; SIDE]);

    #[inline(always)]
    pub fn read<S: Simd, V: SimdBase<S, Element = u32>>(&self, simd: S, vector: usize) -> V {
        V::from_slice(simd, &self.0[vector * V::LEN..][..V::LEN])
    }

    #[inline(always)]
    pub fn write<S: Simd, V: SimdBase<S, Element = u32>>(&mut self, vector: usize, words: V) {
        words.store_slice(&mut self.0[vector * V::LEN..][..V::LEN]);
    }
}

/// A counter or a minimum is kept as a *claim*, its complement in 16 bits. So the lower counter has the higher
/// claim, and 0 is a claim that never wins. Idle slots have that.
#[inline(always)]
pub const fn claim_of(counter: u16) -> u32 {
    !counter as u32
}

#[inline(always)]
pub const fn counter_of(claim: u32) -> u16 {
    !(claim as u16)
}

pub struct Layout {
    pub rows: usize,
    /// For each diagonal, the claims of the counter 0.
    pub first_claims: Vec<Lanes>,
    /// For each diagonal, what each cell's claim is taken from to give its counter plus its distance from the
    /// corner, plus 1. An idle slot gives 0.
    pub distant_claims: Vec<Lanes>,
    pub of_rows: Side,
    pub of_columns: Side,
    /// Of the lines along any further Nim heap, which has one through each cell.
    pub of_planes: Side,
}

impl Layout {
    /// For vectors of `lanes` lanes.
    pub fn new(rows: usize, lanes: usize, form: Form) -> Self {
        let mut first_claims = vec![Lanes::ZERO; rows + lanes - 1];
        let mut distant_claims = first_claims.clone();
        for row in 0..rows {
            for column in 0..SIDE {
                let (diagonal, slot) = place_of_cell(row, column, lanes);
                first_claims[diagonal].0[slot] = claim_of(0);
                distant_claims[diagonal].0[slot] = claim_of(0) + (row + column) as u32 + 1;
            }
        }
        Self {
            rows,
            first_claims,
            distant_claims,
            of_rows: Side::of_rows(form, rows),
            of_columns: Side::of_columns(form, lanes),
            of_planes: Side::of_planes(form, rows, lanes),
        }
    }

    pub fn diagonals(&self) -> usize {
        self.first_claims.len()
    }
}

/// The diagonal of a cell, and its slot there.
#[inline(always)]
pub const fn place_of_cell(row: usize, column: usize, lanes: usize) -> (usize, usize) {
    let columns_per_lane = SIDE / lanes;
    let lane = column / columns_per_lane;
    (row + lane, column % columns_per_lane * lanes + lane)
}

/// Fills `cells`, row by row, with what the diagonals hold for them.
#[inline(always)]
pub fn unskew(diagonals: &[Lanes], lanes: usize, cells: &mut [u32]) {
    for (cells, diagonals) in cells.chunks_exact_mut(SIDE).zip(diagonals.windows(lanes)) {
        for (column, cell) in cells.iter_mut().enumerate() {
            let (diagonal, slot) = place_of_cell(0, column, lanes);
            *cell = diagonals[diagonal].0[slot];
        }
    }
}

#[inline(always)]
pub fn are_equal<S: Simd, W: Width<S>>(simd: S, these: &[Lanes], those: &[Lanes]) -> bool {
    let mut differing = W::Words::splat(simd, 0);
    for (this, that) in these.iter().zip(those) {
        for vector in 0..W::COLUMNS {
            differing |=
                this.read::<S, W::Words>(simd, vector) ^ that.read::<S, W::Words>(simd, vector);
        }
    }
    differing.simd_eq(0).all_true()
}

/// Sums in the manner of Fletcher's checksum, which take far less time than a hash of the whole.
#[inline(always)]
pub fn digest<S: Simd, W: Width<S>>(simd: S, all: &[Lanes]) -> u64 {
    /// An odd number with no pattern in its bits.
    const SCRAMBLER: u32 = 0x9e37_79b1;
    const FACTORS: [u32; SIDE] = {
        let mut powers = [SCRAMBLER; SIDE];
        let mut lane = 1;
        while lane < SIDE {
            powers[lane] = powers[lane - 1].wrapping_mul(SCRAMBLER);
            lane += 1;
        }
        powers
    };
    let zero = W::Words::splat(simd, 0);
    let [mut sums, mut mixed] = [[zero; MOST_COLUMNS]; 2];
    for lanes in all {
        for vector in 0..W::COLUMNS {
            sums[vector] += lanes.read::<S, W::Words>(simd, vector);
            mixed[vector] = (mixed[vector] << 5 | mixed[vector] >> 27) + sums[vector];
        }
    }
    let mut folded = zero;
    for &mixed in &mixed[..W::COLUMNS] {
        folded = (folded ^ folded >> 15) * SCRAMBLER + mixed;
    }
    // Each lane has a factor of its own, so that to exchange two changes the sum.
    let factors = W::Words::from_slice(simd, &FACTORS[..W::LANES]);
    ((folded ^ folded >> 15) * factors).reduce_sum().into()
}
