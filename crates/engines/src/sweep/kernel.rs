//! The step of the sweep: one band of values offered to every cell of one tile.
//!
//! The rule for one cell and one value is short. The cell takes the value if its claim is above that of its row and
//! that of its column. Both then get its claim, and its own falls by 1. But a cell must wait for its left neighbour,
//! for the cell above it, and for the value before, so the obvious loops allow no vectors.
//!
//! So the work is skewed twice. Each lane is one row behind the lane before it, as [`layout`](super::layout) shows.
//! And each lane holds four claims, one for each quarter of the band, and each of those is one row behind the quarter
//! before it. In one *step*, lane l offers the eight values of quarter q to its cells in row step − l − q. No two of
//! those depend on each other, so the rule is five instructions for a whole vector, and has no branch.
//!
//! Between steps, a cell's claim moves on to the next quarter, which is a shift within its lane. A row's claims
//! move on to the next lane. A column's stay where they are.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::SIDE;
use super::encoding::Encoding;
use super::layout::Lanes;
use super::sheet::{CLAIM_LANES, QUARTER, QUARTERS, Sheet};
use super::width::{MOST_COLUMNS, Width};

/// The steps by which the last quarter is behind the first.
pub const DELAY: usize = QUARTERS - 1;
/// With this many lanes, a step is too short to hide a wait.
pub const MANY_LANES: usize = 16;
/// Of so many, a step stores only the last few, with the row that is leaving. A whole vector would nearly always straddle two cache lines.
const LANES_STORED: usize = 4;

/// The rows' words twice over, and room for idle lanes to read past them.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct PaddedRows(pub [u32; 3 * SIDE]);

/// Where the rows of a step start among padded rows. There are fewer than `2 * SIDE` steps, and the
/// remainder only tells the compiler so, which spares it a check of the bounds.
#[inline(always)]
pub fn first_padded_row(step: usize) -> usize {
    2 * SIDE - 1 - step % (2 * SIDE)
}

/// Room for the kernel's copies of the sheets.
pub struct Bench {
    pub rows: [PaddedRows; CLAIM_LANES],
    /// The encoded claims of the rows and of the columns.
    pub lines: [[Lanes; 2]; CLAIM_LANES],
}

impl Default for Bench {
    fn default() -> Self {
        Self { rows: [PaddedRows([0; 3 * SIDE]); CLAIM_LANES], lines: Default::default() }
    }
}

/// What one band works on.
pub struct Band<'a> {
    /// For each diagonal.
    pub claims: &'a mut [Lanes],
    /// No other diagonal takes a value.
    pub diagonals: Range<usize>,
    pub rows: &'a mut [Lanes],
    pub columns: &'a mut [Lanes],
    /// For each further Nim heap.
    pub others: &'a mut [Sheet],
    pub bench: &'a mut Bench,
}

impl Bench {
    /// Narrow claims fill only the first half of the lines.
    #[inline(always)]
    pub fn narrow_lines(&self) -> &[[Lanes; 2]; QUARTER] {
        self.lines.first_chunk().expect("a wide claim is twice a narrow one")
    }

    /// The later quarters' last rows have gone around to the first slots. The second copy has them where they are needed.
    #[inline(always)]
    pub fn pad_rows(&mut self, places: usize) {
        for (padded, [rows, _]) in self.rows.iter_mut().zip(&self.lines).take(places) {
            padded.0[..SIDE].copy_from_slice(&rows.0);
            padded.0[SIDE..2 * SIDE].copy_from_slice(&rows.0);
        }
    }

    /// The reverse. Claims only rise, so of the two copies the higher is right.
    #[inline(always)]
    pub fn fold_rows<S: Simd, W: Width<S>, E: Encoding<S, W>>(&mut self, simd: S) {
        for (padded, [rows, _]) in self.rows.iter().zip(&mut self.lines).take(QUARTER * E::WORDS) {
            for vector in 0..W::COLUMNS {
                let padded = &padded.0[vector * W::LANES..];
                let first = W::Words::from_slice(simd, &padded[..W::LANES]).bitcast::<E::Claims>();
                let second = W::Words::from_slice(simd, &padded[SIDE..][..W::LANES]);
                rows.write(vector, first.max(second.bitcast::<E::Claims>()).bitcast::<W::Words>());
            }
        }
    }
}

impl Band<'_> {
    /// Offers each value of the band to each cell, with the lines' claims on the bench.
    ///
    /// With `RECORD`, `takes` gets a word for each cell, with a bit for each value that it took. It must come
    /// zeroed, and with room for [`DELAY`] more diagonals.
    #[inline(always)]
    pub fn sweep<S: Simd, W: Width<S>, E: Encoding<S, W>, const RECORD: bool>(
        &mut self,
        simd: S,
        encoding: E,
        takes: &mut [Lanes],
    ) {
        let zero = W::Words::splat(simd, 0);
        let Range { start, end } = self.diagonals;
        let mut cells = [[zero + E::IDLE; 2]; MOST_COLUMNS];
        let mut rows = [zero; CLAIM_LANES];
        for (rows, padded) in rows.iter_mut().zip(&self.bench.rows) {
            *rows =
                W::Words::from_slice(simd, &padded.0[first_padded_row(start) + 1..][..W::LANES]);
        }
        #[expect(clippy::needless_range_loop, reason = "`takes` is empty unless it is recorded")]
        for step in start..end + DELAY {
            let entering = self.claims[..end].get(step).unwrap_or(&Lanes::ZERO);
            for (column, cells) in cells[..W::COLUMNS].iter_mut().enumerate() {
                *cells = encoding.passed_on(*cells, entering.read(simd, column));
            }
            let taken = self.offer::<S, W, E, RECORD>(simd, step, &mut cells, &mut rows);
            if RECORD {
                (0..W::COLUMNS).for_each(|column| takes[step].write(column, taken[column]));
            }
            if step >= start + DELAY {
                let claims = &mut self.claims[step - DELAY];
                for (column, &cells) in cells[..W::COLUMNS].iter().enumerate() {
                    // The lesser of the two keeps an idle slot at 0.
                    let before: W::Words = claims.read(simd, column);
                    claims.write(column, before.min(encoding.leaving(cells)));
                }
            }
        }
        if W::LANES >= MANY_LANES {
            for (rows, padded) in rows.iter().zip(&mut self.bench.rows).take(QUARTER * E::WORDS) {
                rows.store_slice(&mut padded.0[first_padded_row(end + DELAY - 1)..][..W::LANES]);
            }
        }
        if RECORD {
            join_quarters::<S, W>(simd, &mut takes[start..end + DELAY]);
        }
    }

    /// One step. It gives the values taken, each quarter in its byte.
    #[inline(always)]
    fn offer<S: Simd, W: Width<S>, E: Encoding<S, W>, const RECORD: bool>(
        &mut self,
        simd: S,
        step: usize,
        cells: &mut [[W::Words; 2]; MOST_COLUMNS],
        last_rows: &mut [W::Words; CLAIM_LANES],
    ) -> [W::Words; MOST_COLUMNS] {
        let claims = |words: W::Words| words.bitcast::<E::Claims>();
        let zero = W::Words::splat(simd, 0);
        let none = claims(zero);
        let one = none - !none;
        let mut taken = [zero; MOST_COLUMNS];
        let others = if E::ALLOWS_OTHERS { &mut *self.others } else { &mut [] };
        for value in 0..QUARTER {
            for (word, place) in (value * E::WORDS..(value + 1) * E::WORDS).enumerate() {
                let padded = &mut self.bench.rows[place].0[first_padded_row(step)..][..W::LANES];
                let columns = &mut self.bench.lines[place][1];
                // A load that overlaps a store must wait until that is done, and so short a step would feel it.
                let mut row = claims(if W::LANES >= MANY_LANES {
                    last_rows[place].shift_elements_right::<1>(padded[0])
                } else {
                    W::Words::from_slice(simd, padded)
                });
                for column in 0..W::COLUMNS {
                    let claim = claims(cells[column][word]);
                    let above = claims(columns.read(simd, column));
                    let mut to_beat = row.max(above);
                    for sheet in &*others {
                        let other = &sheet[step * CLAIM_LANES + place];
                        to_beat = to_beat.max(claims(other.read(simd, column)));
                    }
                    let takes = claim.simd_gt(to_beat);
                    row = takes.select(claim, row);
                    columns.write(column, takes.select(claim, above).bitcast::<W::Words>());
                    for sheet in &mut *others {
                        let other = &mut sheet[step * CLAIM_LANES + place];
                        let raised = takes.select(claim, claims(other.read(simd, column)));
                        other.write(column, raised.bitcast::<W::Words>());
                    }
                    // The next value waits for this. The widest vectors compare into a mask, which takes twice as long
                    // as to do without. For the others, all ones are −1. Only an idle claim of 0 could wrap, and a plain
                    // subtraction is the cheaper.
                    let lowered = match W::LANES >= MANY_LANES {
                        true if E::IDLE == 0 => claim.min(to_beat).max(claim.saturating_sub(one)),
                        true => claim.min(to_beat).max(claim - one),
                        false => claim + takes.select(!none, none),
                    };
                    cells[column][word] = lowered.bitcast();
                    if RECORD {
                        let first_bits = if E::WORDS == 1 {
                            0x0101_0101
                        } else {
                            0x0001_0001 << (QUARTER * word)
                        };
                        let bit = claims(W::Words::splat(simd, first_bits << value));
                        let before = claims(taken[column]);
                        taken[column] = match W::LANES >= MANY_LANES {
                            true => takes.select(before + bit, before).bitcast(),
                            false => (before | takes.select(bit, none)).bitcast(),
                        };
                    }
                }
                let row = row.bitcast::<W::Words>();
                if W::LANES >= MANY_LANES {
                    last_rows[place] = row;
                    let last = W::LANES - LANES_STORED;
                    padded[last..].copy_from_slice(&row.as_slice()[last..]);
                } else {
                    row.store_slice(padded);
                }
            }
        }
        taken
    }
}

/// Turns the takes of each step into those of each diagonal, whose quarters were offered in four steps.
#[inline(always)]
fn join_quarters<S: Simd, W: Width<S>>(simd: S, takes: &mut [Lanes]) {
    for diagonal in 0..takes.len() {
        for vector in 0..W::COLUMNS {
            let mut joined = W::Words::splat(simd, 0);
            for quarter in 0..QUARTERS {
                let mask = u32::from(u8::MAX) << (quarter * QUARTER);
                let of_step = takes.get(diagonal + quarter).unwrap_or(&Lanes::ZERO);
                joined |= of_step.read::<S, W::Words>(simd, vector) & mask;
            }
            takes[diagonal].write(vector, joined);
        }
    }
}
