//! The step of the sweep for a band whose ceiling is just above the least counter, as a quarter of them are.
//!
//! Only the cells with that counter can take a value, and each only one. So a line need only say which values are still *open* to them,
//! as a bit each, and a waiting cell takes the first that is open in both its row and its column. The lanes are skewed as in the
//! [kernel](super::kernel), but the quarters are not: the whole band is one word, and is offered at once.

use fearless_simd::prelude::*;

use super::SIDE;
use super::kernel::{Band, first_padded_row};
use super::layout::Lanes;
use super::sheet::{CLAIM_LANES, QUARTER, QUARTERS, WORDS_PER_LINE};
use super::width::{MOST_COLUMNS, Width};

/// `claim` is that of the least counter. `takes` is as for the kernel, or empty.
#[inline(always)]
pub fn sweep_band<S: Simd, W: Width<S>>(simd: S, band: Band, claim: u32, takes: &mut [Lanes]) {
    let Band { claims, diagonals, rows, columns, bench, .. } = band;
    let zero = W::Words::splat(simd, 0);
    let [of_sheet, padded, ..] = bench.rows.each_mut().map(|rows| &mut rows.0);
    let mut open_columns = [zero; MOST_COLUMNS];
    for (vector, open_columns) in open_columns[..W::COLUMNS].iter_mut().enumerate() {
        let open_rows = open_values::<S, W>(simd, rows, vector, claim);
        open_rows.store_slice(&mut of_sheet[vector * W::LANES..][..W::LANES]);
        open_rows.store_slice(&mut of_sheet[SIDE + vector * W::LANES..][..W::LANES]);
        *open_columns = open_values::<S, W>(simd, columns, vector, claim);
    }
    // A sheet has each quarter of a row one slot before the last, and around. Here a row has one slot.
    for slot in (SIDE..2 * SIDE).step_by(W::LANES) {
        let open_rows = of_quarters::<S, W>(simd, of_sheet, |quarter| slot - quarter);
        open_rows.store_slice(&mut padded[slot..][..W::LANES]);
    }

    let mut row =
        W::Words::from_slice(simd, &padded[first_padded_row(diagonals.start) + 1..][..W::LANES]);
    for (step, claims) in diagonals.clone().zip(&mut claims[diagonals]) {
        let padded = &mut padded[first_padded_row(step)..][..W::LANES];
        row = row.shift_elements_right::<1>(padded[0]);
        let mut taken = [zero; MOST_COLUMNS];
        for (column, open_columns) in open_columns[..W::COLUMNS].iter_mut().enumerate() {
            let before: W::Words = claims.read(simd, column);
            let on_offer = before.simd_eq(claim).select(*open_columns, zero);
            let open = row & on_offer;
            let after_first = open - 1;
            taken[column] = open & !after_first;
            // This closes the value that is taken. The next cell waits for it, so it does not go by way of `taken`.
            row &= after_first | !on_offer;
            *open_columns ^= taken[column];
            claims.write(column, before - open.min(1));
        }
        row.store_slice(padded);
        if let Some(takes) = takes.get_mut(step) {
            (0..W::COLUMNS).for_each(|column| takes.write(column, taken[column]));
        }
    }

    padded.copy_within(SIDE..SIDE + W::LANES, 2 * SIDE);
    for (vector, &open_columns) in open_columns[..W::COLUMNS].iter().enumerate() {
        close_others::<S, W>(columns, vector, claim, open_columns);
    }
    for vector in 0..W::COLUMNS {
        let slot = SIDE + vector * W::LANES;
        let open_rows = of_quarters::<S, W>(simd, padded, |quarter| slot + quarter);
        close_others::<S, W>(rows, vector, claim, open_rows);
    }
}

/// The vector that has the bits of each quarter from the words that start at its own `slot`.
#[inline(always)]
fn of_quarters<S: Simd, W: Width<S>>(
    simd: S,
    words: &[u32],
    slot: impl Fn(usize) -> usize,
) -> W::Words {
    let mut joined = W::Words::splat(simd, 0);
    for quarter in 0..QUARTERS {
        let words = W::Words::from_slice(simd, &words[slot(quarter)..][..W::LANES]);
        joined |= words & u32::from(u8::MAX) << (quarter * QUARTER);
    }
    joined
}

/// The bit of a value, in the half of a word that holds its claim at this place of a sheet.
#[inline(always)]
fn bit_of(place: usize) -> u16 {
    1 << (place / WORDS_PER_LINE + place % WORDS_PER_LINE * QUARTER)
}

/// For each line of one vector, the values at which its claim is below this one.
#[inline(always)]
fn open_values<S: Simd, W: Width<S>>(
    simd: S,
    sheet: &[Lanes],
    vector: usize,
    claim: u32,
) -> W::Words {
    let mut open = W::Halves::splat(simd, 0);
    for (place, claims) in sheet[..CLAIM_LANES].iter().enumerate() {
        let claims = claims.read::<S, W::Words>(simd, vector).bitcast::<W::Halves>();
        open = claims.simd_lt(claim as u16).select(open | bit_of(place), open);
    }
    open.bitcast()
}

/// Raises a line's claim to this one at each value that is not open.
#[inline(always)]
fn close_others<S: Simd, W: Width<S>>(
    sheet: &mut [Lanes],
    vector: usize,
    claim: u32,
    open: W::Words,
) {
    let open = open.bitcast::<W::Halves>();
    for (place, claims) in sheet[..CLAIM_LANES].iter_mut().enumerate() {
        let before = claims.read::<S, W::Words>(open.token(), vector).bitcast::<W::Halves>();
        let after = (open & bit_of(place)).simd_eq(0).select(before.max(claim as u16), before);
        claims.write(vector, after.bitcast::<W::Words>());
    }
}
