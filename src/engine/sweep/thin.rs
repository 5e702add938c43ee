//! The step of the sweep for boxes of only a few layers, which is a step of reach sets on every lane.
//!
//! A line's minima for sixteen values become one bit set for each layer: the values taken at or below it.
//! A cell then finds its value as the first zero of two such sets, so the work goes with the layers and
//! not with the values on offer.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::edge::Sheet;
use super::kernel::{HALF_BAND, MOST_COLUMNS, first_padded_row};
use super::layers::{place_of_bit, widened};
use super::layout::{Lanes, Stored, store};
use super::tile::{Record, Tile};
use super::{BAND, SIDE};

/// With more layers, offering each value in turn is as quick.
pub const MOST_LAYERS: usize = 8;
/// With longer rows, the half bands of one tile could not be numbered in a lane.
pub const MOST_BREADTH: u64 = 1 << 18;

/// The value that each cell of a diagonal has in one layer.
#[derive(Clone, Copy)]
pub struct Taken {
    /// Counted from the tile's first band.
    half_band: Lanes,
    /// The value's bit within that.
    bit: Lanes,
}

impl Taken {
    pub const NONE: Self = Self { half_band: Lanes([0; SIDE]), bit: Lanes([0; SIDE]) };
}

/// For each half of a band and each layer, a set for each line, with room for idle lanes on either side.
#[repr(align(64))]
pub struct Sets([[[Stored; 3 * SIDE]; MOST_LAYERS]; 2]);

impl Default for Sets {
    fn default() -> Self {
        Self([[[0; 3 * SIDE]; MOST_LAYERS]; 2])
    }
}

impl Sets {
    /// A layer's set has a value if the minimum for that value is at most the layer. The bits are shifted in from
    /// the highest value down.
    #[inline(always)]
    fn read<S: Simd, V: SimdInt<S, Element = Stored>>(
        &mut self,
        simd: S,
        sheet: &Sheet,
        layers: usize,
    ) {
        for (sets, minima) in self.0.iter_mut().zip(sheet.chunks_exact(HALF_BAND)) {
            for (layer, sets) in sets[..layers].iter_mut().enumerate() {
                let above = V::splat(simd, store(layer as u16 + 1));
                for first in (0..SIDE).step_by(V::LEN) {
                    let mut set = V::splat(simd, 0);
                    for minima in minima.iter().rev() {
                        let minima = V::from_slice(simd, &minima.0[first..][..V::LEN]);
                        set = set + set - all_ones::<S, V>(simd, minima.simd_lt(above));
                    }
                    set.store_slice(&mut sets[SIDE + first..][..V::LEN]);
                }
            }
        }
    }

    /// A minimum is the number of layers that lack the value.
    #[inline(always)]
    fn write<S: Simd, V: SimdInt<S, Element = Stored>>(
        &self,
        simd: S,
        sheet: &mut Sheet,
        layers: usize,
    ) {
        let zero = V::splat(simd, 0);
        for (sets, minima) in self.0.iter().zip(sheet.chunks_exact_mut(HALF_BAND)) {
            for first in (0..SIDE).step_by(V::LEN) {
                let mut counts = [V::splat(simd, store(layers as u16)); HALF_BAND];
                for sets in &sets[..layers] {
                    let mut set = V::from_slice(simd, &sets[SIDE + first..][..V::LEN]);
                    for count in counts.iter_mut().rev() {
                        *count += all_ones::<S, V>(simd, set.simd_lt(zero));
                        set += set;
                    }
                }
                for (minima, count) in minima.iter_mut().zip(counts) {
                    count.store_slice(&mut minima.0[first..][..V::LEN]);
                }
            }
        }
    }
}

#[inline(always)]
fn all_ones<S: Simd, V: SimdInt<S, Element = Stored>>(simd: S, mask: V::Mask) -> V {
    mask.select(V::splat(simd, -1), V::splat(simd, 0))
}

/// Offers one band to every cell of a tile. `band` counts from the tile's first.
///
/// The options of a cell in layer a are the earlier cells of its row and of its column in the layers up to a, and
/// the cell itself in the layers below a. Their values within half a band are three sets of 16 bits. The cell
/// *waits* in this layer if its counter stands there, which means that its options have every lower value. It then
/// takes the first zero of the union, or, if there is none, waits on into the next half band.
#[inline(always)]
pub fn sweep_band<S: Simd, V: SimdInt<S, Element = Stored>>(
    simd: S,
    record: &mut Record,
    [row_minima, column_minima]: [&mut Sheet; 2],
    layers: usize,
    band: u64,
) {
    let zero = V::splat(simd, 0);
    let one = V::splat(simd, 1);
    let Record { cells, sets: [rows, columns], taken, .. } = record;
    rows.read::<S, V>(simd, row_minima, layers);
    columns.read::<S, V>(simd, column_minima, layers);
    for (diagonal, (counters, taken)) in
        cells.counters.iter_mut().zip(taken.chunks_exact_mut(layers)).enumerate()
    {
        let first_row = first_padded_row(diagonal);
        let mut counter = [zero; MOST_COLUMNS];
        #[allow(clippy::needless_range_loop)]
        for column in 0..SIDE / V::LEN {
            counter[column] = V::from_slice(simd, &counters.0[column * V::LEN..][..V::LEN]);
        }
        for half in 0..2 {
            let half_band = V::splat(simd, (2 * band + half as u64) as i16);
            let mut of_lower_layers = [zero; MOST_COLUMNS];
            let sets = rows.0[half].iter_mut().zip(&mut columns.0[half]);
            for (layer, (taken, (rows, columns))) in taken.iter_mut().zip(sets).enumerate() {
                let rows = &mut rows[first_row..][..V::LEN];
                let mut row = V::from_slice(simd, rows);
                let layer = V::splat(simd, store(layer as u16));
                for column in 0..SIDE / V::LEN {
                    let lanes = column * V::LEN..(column + 1) * V::LEN;
                    let columns = &mut columns[SIDE..][lanes.clone()];
                    let above = V::from_slice(simd, columns);
                    let seen = row | above | of_lower_layers[column];
                    // Adding 1 to a set carries as far as its first zero.
                    let first_zero = !seen & (seen + one);
                    let waits = all_ones::<S, V>(simd, counter[column].simd_eq(layer));
                    let bit = first_zero & waits;
                    let takes = waits & !all_ones::<S, V>(simd, first_zero.simd_eq(zero));
                    counter[column] -= takes;
                    of_lower_layers[column] |= bit;
                    row |= of_lower_layers[column];
                    (above | of_lower_layers[column]).store_slice(columns);
                    for (kept, new) in
                        [(&mut taken.bit, bit), (&mut taken.half_band, half_band & takes)]
                    {
                        let kept = &mut kept.0[lanes.clone()];
                        (V::from_slice(simd, kept) | new).store_slice(kept);
                    }
                }
                row.store_slice(rows);
            }
        }
        #[allow(clippy::needless_range_loop)]
        for column in 0..SIDE / V::LEN {
            counter[column].store_slice(&mut counters.0[column * V::LEN..][..V::LEN]);
        }
    }
    rows.write::<S, V>(simd, row_minima, layers);
    columns.write::<S, V>(simd, column_minima, layers);
}

/// Fills `offsets`, row by row, with one layer's values less the first of the tile's first band.
#[inline(always)]
pub fn decode<S: Simd>(simd: S, tile: &Tile, record: &Record, layer: u16, offsets: &mut [u32]) {
    let mut skewed = [[0; SIDE]; 2 * SIDE];
    // A cell that is still waiting takes every value from the end band on.
    let saturated = (record.end_band - tile.first_band) as u32 * BAND as u32 + u32::from(layer);
    let saturated = u32x16::splat(simd, saturated);
    let taken = record.taken.iter().skip(layer.into()).step_by(tile.height.into());
    for ((skewed, taken), counters) in skewed.iter_mut().zip(taken).zip(&record.cells.counters) {
        let bits = widened(simd, &taken.bit);
        let half_bands = widened(simd, &taken.half_band);
        let counters = widened(simd, counters);
        for (i, skewed) in skewed.chunks_exact_mut(SIDE / 2).enumerate() {
            let counter = counters[i] ^ u32::from(store(0) as u16);
            let value = (half_bands[i] << HALF_BAND.ilog2()) + place_of_bit(bits[i], 0);
            counter
                .simd_gt(u32::from(layer))
                .select(value, saturated - counter)
                .store_slice(skewed);
        }
    }
    let skewed = skewed.as_flattened();
    for (offset, &place) in offsets.iter_mut().zip(&tile.layout.places) {
        *offset = skewed[usize::from(place) % (2 * SIDE * SIDE)];
    }
}
