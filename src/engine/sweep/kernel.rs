//! The step of the sweep: one band of values offered to every cell of one tile.

use fearless_simd::prelude::*;

use super::edge::Sheet;
use super::layout::{Lanes, Stored};
use super::{BAND, SIDE, wide};

/// The bits of one lane.
pub const HALF_BAND: usize = 16;
/// The most columns that a lane owns, with 128-bit vectors.
pub const MOST_COLUMNS: usize = 4;

/// The cells of a tile, diagonal by diagonal.
#[derive(Default)]
pub struct Cells {
    /// The next auxiliary heap that has no value yet.
    pub counters: Vec<Lanes>,
    /// The counter at the last miss.
    pub thresholds: Vec<Lanes>,
}

/// The minima along each heap, which the kernel reads and lowers.
pub struct Minima<'a> {
    pub rows: &'a mut Sheet,
    pub columns: &'a mut Sheet,
    /// For each further Nim heap, a sheet for each diagonal.
    pub others: &'a mut [Box<[Sheet]>],
}

/// Room for idle lanes to read past either end of the rows' minima.
#[repr(align(64))]
pub struct PaddedRows([[Stored; 3 * SIDE]; BAND]);

impl Default for PaddedRows {
    fn default() -> Self {
        Self([[0; 3 * SIDE]; BAND])
    }
}

/// Where the rows of a diagonal start among padded rows. There are fewer than `2 * SIDE` diagonals, and the
/// remainder only tells the compiler so, which spares it a check of the bounds.
#[inline(always)]
pub fn first_padded_row(diagonal: usize) -> usize {
    2 * SIDE - 1 - diagonal % (2 * SIDE)
}

/// Offers each value of a band to each cell of a tile.
///
/// The rule for one cell and one value is short: the cell takes the value if its counter is below the minimum of
/// its row and that of its column, and then both minima become the counter, which grows by 1. The obvious loop
/// goes along a row, where each cell must wait for the minimum that its left neighbour leaves. That allows no
/// vectors, and its branch is taken at random.
///
/// So the lanes are skewed, as [`layout`](super::layout) shows: each is one row behind the lane before it. No two
/// cells of such a *diagonal* then share a row or a column, and the rule becomes one compare and a few selects for
/// all of them. A column stays in its lane. A row moves on by one lane with each diagonal, which costs nothing,
/// because the rows' minima lie in reverse order in `padded` and are read from one place earlier each time.
///
/// The inner loop runs over the values and not over the diagonals. That keeps the counters in registers, and it
/// puts a whole band between the store of a row's minima and the load that overlaps it, which the processor could
/// not forward.
///
/// With `RECORD`, it sets a bit in `takes` for each value taken: the band's low half, then its high half. `OTHERS`
/// says that there are further Nim heaps. No counter at or above `ceiling` can take a value.
#[inline(always)]
pub fn sweep_band<S: Simd, V, const RECORD: bool, const OTHERS: bool>(
    simd: S,
    cells: &mut Cells,
    minima: Minima,
    ceiling: Stored,
    padded: &mut PaddedRows,
    takes: &mut [[Lanes; 2]],
) where
    V: SimdInt<S, Element = Stored>,
{
    // As a constant, this keeps the other kernel from being compiled for this width at all.
    if const { V::LEN == SIDE } {
        return wide::sweep_band::<S, V, RECORD, OTHERS>(simd, cells, minima, ceiling, takes);
    }
    let columns_per_lane = SIDE / V::LEN;
    let read =
        |lanes: &Lanes, column: usize| V::from_slice(simd, &lanes.0[column * V::LEN..][..V::LEN]);
    let write = |lanes: &mut Lanes, column: usize, vector: V| {
        vector.store_slice(&mut lanes.0[column * V::LEN..][..V::LEN])
    };
    let zero = V::splat(simd, 0);
    let one = V::splat(simd, 1);

    for (padded, rows) in padded.0.iter_mut().zip(&*minima.rows) {
        padded[SIDE..2 * SIDE].copy_from_slice(&rows.0);
    }
    for (diagonal, (counters, thresholds)) in
        cells.counters.iter_mut().zip(&mut cells.thresholds).enumerate()
    {
        let mut counter = [zero; MOST_COLUMNS];
        let mut threshold = [zero; MOST_COLUMNS];
        let mut least = V::splat(simd, ceiling);
        for column in 0..columns_per_lane {
            counter[column] = read(counters, column);
            threshold[column] = read(thresholds, column);
            least = least.min(counter[column]);
        }
        if least.simd_eq(ceiling).all_true() {
            // Every cell of the diagonal misses the whole band.
            *thresholds = *counters;
            continue;
        }
        let first_row = first_padded_row(diagonal);
        for half in 0..2 {
            let mut taken = [zero; MOST_COLUMNS];
            let mut bit = one;
            for value in half * HALF_BAND..(half + 1) * HALF_BAND {
                let rows = &mut padded.0[value][first_row..][..V::LEN];
                let mut row = V::from_slice(simd, rows);
                for column in 0..columns_per_lane {
                    let current = counter[column];
                    let above = read(&minima.columns[value], column);
                    let mut blocked_from = row.min(above);
                    if OTHERS {
                        for sheets in &*minima.others {
                            blocked_from = blocked_from.min(read(&sheets[diagonal][value], column));
                        }
                    }
                    // A cell takes the value unless an option with an equal or lower auxiliary heap has it.
                    let takes = current.simd_lt(blocked_from);
                    row = takes.select(current, row);
                    write(&mut minima.columns[value], column, takes.select(current, above));
                    if OTHERS {
                        for sheets in &mut *minima.others {
                            let other = &mut sheets[diagonal][value];
                            write(other, column, takes.select(current, read(other, column)));
                        }
                    }
                    threshold[column] = takes.select(threshold[column], current);
                    // All ones are −1, so taking them away counts up.
                    let all_ones = takes.select(!zero, zero);
                    counter[column] = current - all_ones;
                    taken[column] |= all_ones & bit;
                }
                row.store_slice(rows);
                bit += bit;
            }
            if RECORD {
                (0..columns_per_lane)
                    .for_each(|column| write(&mut takes[diagonal][half], column, taken[column]));
            }
        }
        for column in 0..columns_per_lane {
            write(counters, column, counter[column]);
            write(thresholds, column, threshold[column]);
        }
    }
    for (padded, rows) in padded.0.iter().zip(minima.rows) {
        rows.0.copy_from_slice(&padded[SIDE..2 * SIDE]);
    }
}
