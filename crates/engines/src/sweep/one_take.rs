//! The step of the sweep for a band whose ceiling is just above the least counter, as a quarter of them are.
//!
//! Only the cells with that counter can take a value, and each only one. So a line need only say which values are still *open* to them,
//! as a bit each, and a waiting cell takes the first that is open in both its row and its column. The steps are those of the
//! [kernel](super::kernel), but the eight values of a quarter are one byte, and are offered at once.

use fearless_simd::prelude::*;

use super::SIDE;
use super::encoding::LAST_BYTE;
use super::kernel::{Band, DELAY, first_padded_row, join_quarters};
use super::layout::Lanes;
use super::sheet::{CLAIM_LANES, QUARTER, WORDS_PER_LINE};
use super::width::{MOST_COLUMNS, Width};

/// `claim` is that of the least counter. `takes` is as for the kernel, or empty.
#[inline(always)]
pub fn sweep_band<S: Simd, W: Width<S>>(simd: S, band: Band, claim: u32, takes: &mut [Lanes]) {
    let Band { claims, diagonals, rows, columns, bench, .. } = band;
    let zero = W::Words::splat(simd, 0);
    let bytes = |words: W::Words| words.bitcast::<W::Bytes>();
    let padded = &mut bench.rows[0].0;
    let mut open_columns = [zero; MOST_COLUMNS];
    for (vector, open_columns) in open_columns[..W::COLUMNS].iter_mut().enumerate() {
        *open_columns = open_values::<S, W>(simd, columns, vector, claim);
        let open_rows = open_values::<S, W>(simd, rows, vector, claim);
        open_rows.store_slice(&mut padded[vector * W::LANES..][..W::LANES]);
        open_rows.store_slice(&mut padded[SIDE + vector * W::LANES..][..W::LANES]);
    }

    let steps = diagonals.start..diagonals.end + DELAY;
    let mut row =
        W::Words::from_slice(simd, &padded[first_padded_row(steps.start) + 1..][..W::LANES]);
    // A byte of ones for each cell that has not yet taken its value.
    let mut waiting = [zero; MOST_COLUMNS];
    for step in steps.clone() {
        let padded = &mut padded[first_padded_row(step)..][..W::LANES];
        row = row.shift_elements_right::<1>(padded[0]);
        let entering = *claims[..diagonals.end].get(step).unwrap_or(&Lanes::ZERO);
        for (column, waiting) in waiting[..W::COLUMNS].iter_mut().enumerate() {
            let enters = entering.read::<S, W::Words>(simd, column).simd_eq(claim);
            *waiting = *waiting << u8::BITS | enters.select(zero + u32::from(u8::MAX), zero);
            let open = bytes(row & open_columns[column] & *waiting);
            let taken = (open & (bytes(zero) - open)).bitcast::<W::Words>();
            row ^= taken;
            open_columns[column] ^= taken;
            *waiting = open.simd_eq(0).select(bytes(*waiting), bytes(zero)).bitcast();
            if let Some(takes) = takes.get_mut(step) {
                takes.write(column, taken);
            }
        }
        row.store_slice(padded);
        if step >= steps.start + DELAY {
            let claims = &mut claims[step - DELAY];
            for (column, &waiting) in waiting[..W::COLUMNS].iter().enumerate() {
                // No other cell has a claim as high as one that has taken its value.
                let greatest = (waiting >> LAST_BYTE & 1) + (claim - 1);
                claims.write(column, greatest.min(claims.read::<S, W::Words>(simd, column)));
            }
        }
    }

    for (vector, &open_columns) in open_columns[..W::COLUMNS].iter().enumerate() {
        let first = W::Words::from_slice(simd, &padded[vector * W::LANES..][..W::LANES]);
        let second = W::Words::from_slice(simd, &padded[SIDE + vector * W::LANES..][..W::LANES]);
        close_others::<S, W>(rows, vector, claim, first & second);
        close_others::<S, W>(columns, vector, claim, open_columns);
    }
    if let Some(takes) = takes.get_mut(steps) {
        join_quarters::<S, W>(simd, takes);
    }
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
