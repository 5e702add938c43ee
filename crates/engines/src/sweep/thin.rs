//! The step of the sweep for boxes of only a few layers, which is a step of reach sets on every lane.
//!
//! A line's minima for a band are one bit set for each layer: the values taken at or below it. A cell finds its
//! value as the first zero of two such sets, so the work goes with the layers and not with the values on offer.

use fearless_simd::prelude::*;

use super::kernel::{Band, first_padded_row};
use super::layout::{Lanes, claim_of, counter_of, unskew};
use super::tile::{Record, Tile};
use super::width::{MOST_COLUMNS, Width};
use super::{BAND, SIDE};

/// With more layers, offering each value in turn is as quick.
pub const MOST_LAYERS: u16 = 8;

/// Offers one band to every cell of a tile. `values` has a diagonal for each diagonal of the first layer, then for
/// each of the second, and so on. A cell that takes a value puts it there, as `first_value` plus its place in the band.
///
/// The options of a cell in layer a are the earlier cells of its row and of its column in the layers up to a, and
/// the cell itself in the layers below a. Their values within the band are three sets. A cell that has no value
/// in this layer yet takes the first zero of the union, or, if there is none, waits for the next band. A higher
/// layer has all the options of a lower, so it cannot find a zero while that waits.
#[inline(always)]
pub fn sweep_band<S: Simd, W: Width<S>>(
    simd: S,
    band: Band,
    first_layer: u16,
    first_value: u32,
    values: &mut [Lanes],
) {
    let Band { claims, diagonals, rows: row_sheet, columns, bench, .. } = band;
    let zero = W::Words::splat(simd, 0);
    let diagonals_per_layer = claims.len();
    let mut rows = [zero; MOST_LAYERS as usize];
    for ((rows, padded), sets) in rows.iter_mut().zip(&mut bench.rows).zip(&*row_sheet) {
        padded.0[SIDE..2 * SIDE].copy_from_slice(&sets.0);
        let before_first = &padded.0[first_padded_row(diagonals.start) + 1..];
        *rows = W::Words::from_slice(simd, &before_first[..W::LANES]);
    }
    for diagonal in diagonals {
        let claims = &mut claims[diagonal];
        let mut of_lower_layers = [zero; MOST_COLUMNS];
        for layer in first_layer.into()..columns.len().min(MOST_LAYERS.into()) {
            let rows = &mut rows[layer];
            let padded = &mut bench.rows[layer];
            let columns = &mut columns[layer];
            let values = &mut values[layer * diagonals_per_layer + diagonal];
            let padded = &mut padded.0[first_padded_row(diagonal)..][..W::LANES];
            let mut row = rows.shift_elements_right::<1>(padded[0]);
            let past_layer = claim_of(layer as u16 + 1) as i32;
            for (column, of_lower_layers) in of_lower_layers[..W::COLUMNS].iter_mut().enumerate() {
                let waits = claims
                    .read::<S, W::Words>(simd, column)
                    .bitcast::<W::Signed>()
                    .simd_gt(past_layer);
                let above = columns.read::<S, W::Words>(simd, column) | *of_lower_layers;
                let seen = row | above;
                // Adding 1 to a set carries as far as its first zero.
                let first_zero = (!seen & (seen + 1)).bitcast::<W::Signed>();
                let bit = waits.select(first_zero, zero.bitcast()).bitcast::<W::Words>();
                *of_lower_layers |= bit;
                row |= *of_lower_layers;
                columns.write(column, above | bit);
                let value = W::place_of_bit(bit, first_value);
                values.write(column, bit.simd_eq(zero).select(values.read(simd, column), value));
                let claim: W::Words = claims.read(simd, column);
                claims.write(column, claim - bit.min(1));
            }
            row.store_slice(padded);
            *rows = row;
        }
    }
    for (padded, sets) in bench.rows.iter().zip(row_sheet) {
        sets.0.copy_from_slice(&padded.0[SIDE..2 * SIDE]);
    }
}

/// Fills `offsets`, row by row, with one layer's values less the first of the tile's first band.
#[inline(always)]
pub fn decode(tile: &Tile, record: &mut Record, layer: u16, lanes: usize, offsets: &mut [u32]) {
    let diagonals = tile.layout.diagonals();
    let values = &mut record.values[usize::from(layer) * diagonals..][..diagonals];
    // A cell that is still waiting takes every value from the end band on.
    let saturated = (record.end_band - tile.first_band) as u32 * BAND as u32 + u32::from(layer);
    for (values, claims) in values.iter_mut().zip(&record.cells.claims) {
        for (value, &claim) in values.0.iter_mut().zip(&claims.0) {
            let counter = u32::from(counter_of(claim));
            *value = if counter > layer.into() { *value } else { saturated.wrapping_sub(counter) };
        }
    }
    unskew(values, lanes, offsets);
}
