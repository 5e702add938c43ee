//! Turns a tile's record, one bit for each step, into layers of values.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u16x32, u32x16};

use super::kernel::HALF_BAND;
use super::layout::Lanes;
use super::tile::{Record, Tile};
use super::{BAND, SIDE, thin};
use crate::error::Result;

/// Cells decoded together.
const GROUP: usize = 16;

/// A ring of the layers that are still being filled. It is used again for the next tile.
#[derive(Default)]
pub struct Layers {
    ring: Vec<u32>,
    counters: Vec<u32>,
    /// One band's takes, diagonal by diagonal.
    skewed: Vec<u32>,
    /// The same, row by row.
    takes: Vec<u32>,
}

/// Finished layers. Each holds, row by row, the values less the first of the tile's first band.
pub struct Finished<'a> {
    pub layers: Range<u64>,
    pub stride: usize,
    pub offsets: &'a [u32],
}

impl Layers {
    /// Hands the layers below `end` to `emit`, lowest first. `end` is at most the height.
    ///
    /// A cell's values rise with the layer, so the k-th bit that it set, over all bands, is its value in layer k.
    /// The bands are dealt out in order, each bit to the layer where its cell's counter stands. A layer is finished
    /// once every counter has passed it. Counters differ by at most the record's spread, so only that many layers
    /// and a band or two are open at a time, and a ring of them stays in the cache however tall the box is.
    #[inline(always)]
    pub fn decode<S: Simd>(
        &mut self,
        simd: S,
        tile: &Tile,
        record: &Record,
        end: u32,
        emit: &mut dyn FnMut(Finished) -> Result<()>,
    ) -> Result<()> {
        let cells = tile.layout.rows * SIDE;
        // A stride of a whole page would put a cell's layers into one set of the cache.
        let stride = cells + GROUP;
        if tile.is_thin {
            self.ring.resize(end as usize * stride, 0);
            for (layer, offsets) in (0..).zip(self.ring.chunks_exact_mut(stride)) {
                thin::decode(simd, tile, record, layer, offsets);
            }
            return emit(Finished { layers: 0..end.into(), stride, offsets: &self.ring });
        }
        let capacity =
            (usize::from(record.spread) + 2 * BAND).min(end as usize).next_power_of_two();
        if self.ring.len() < capacity * stride {
            self.ring.resize(capacity * stride, 0);
        }
        self.counters.clear();
        self.counters.resize(cells, 0);
        self.takes.resize(cells, 0);

        let swept = record
            .bands
            .iter()
            .copied()
            .zip(record.takes.chunks_exact(tile.layout.cells.len()).map(Some));
        let saturated = (record.end_band..).map(|band| (band, None));
        let mut finished = 0;
        for (band, takes) in swept.chain(saturated) {
            match takes {
                Some(takes) => self.unskew(simd, &tile.layout.places, takes),
                None => self.takes.fill(u32::MAX),
            }
            let first_value = ((band - tile.first_band) * BAND as u64) as u32;
            self.scatter(simd, first_value, end, stride, capacity);
            let least = self.counters.iter().fold(end, |least, &counter| least.min(counter));
            while finished < least {
                let first = finished as usize % capacity;
                let count = (least - finished).min((capacity - first) as u32);
                let layers = finished.into()..(finished + count).into();
                emit(Finished { layers, stride, offsets: &self.ring[first * stride..] })?;
                finished += count;
            }
            if finished == end {
                break;
            }
        }
        Ok(())
    }

    /// Joins the two halves of a band's takes, and puts them row by row.
    #[inline(always)]
    fn unskew<S: Simd>(&mut self, simd: S, places: &[u16], takes: &[[Lanes; 2]]) {
        const SLOTS: usize = 2 * SIDE * SIDE;
        self.skewed.resize(SLOTS, 0);
        let joined = &mut self.skewed[..SLOTS];
        for (joined, [low, high]) in joined.chunks_exact_mut(SIDE).zip(takes) {
            let low = widened(simd, low);
            let high = widened(simd, high);
            (low[0] | high[0] << HALF_BAND as u32).store_slice(&mut joined[..GROUP]);
            (low[1] | high[1] << HALF_BAND as u32).store_slice(&mut joined[GROUP..]);
        }
        for (takes, &place) in self.takes.iter_mut().zip(places) {
            *takes = joined[usize::from(place) % SLOTS];
        }
    }

    /// Deals out one band. In each layer, the cells whose counter stands there give up their lowest bit.
    #[inline(always)]
    fn scatter<S: Simd>(
        &mut self,
        simd: S,
        first_value: u32,
        end: u32,
        stride: usize,
        capacity: usize,
    ) {
        let zero = u32x16::splat(simd, 0);
        let groups = self.takes.chunks_exact(GROUP).zip(self.counters.chunks_exact_mut(GROUP));
        for (group, (takes, counters)) in groups.enumerate() {
            let mut takes = u32x16::from_slice(simd, takes);
            if takes.simd_eq(zero).all_true() {
                continue;
            }
            let mut counter = u32x16::from_slice(simd, counters);
            let of_takers = takes.simd_eq(zero).select(u32x16::splat(simd, end), counter);
            for layer in of_takers.reduce_min()..end {
                let lowest = counter.simd_eq(layer).select(takes & (zero - takes), zero);
                let idle = lowest.simd_eq(zero);
                let value = place_of_bit(lowest, first_value);
                let values = &mut self.ring
                    [(layer as usize & (capacity - 1)) * stride + group * GROUP..][..GROUP];
                idle.select(u32x16::from_slice(simd, values), value).store_slice(values);
                counter = idle.select(counter, counter + 1);
                takes ^= lowest;
                if takes.simd_eq(zero).all_true() {
                    break;
                }
            }
            counter.store_slice(counters);
        }
    }
}

#[inline(always)]
pub fn widened<S: Simd>(simd: S, lanes: &Lanes) -> [u32x16<S>; 2] {
    u16x32::from_slice(simd, bytemuck::cast_slice(&lanes.0)).widen().into()
}

/// The place of each lane's one bit, counted from `first`. A float shows it as its exponent.
#[inline(always)]
pub fn place_of_bit<S: Simd>(bit: u32x16<S>, first: u32) -> u32x16<S> {
    const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    const EXPONENT_BIAS: u32 = f32::MAX_EXP as u32 - 1;
    let float: f32x16<S> = bit.bitcast::<i32x16<S>>().to_float();
    // The top bit is converted as a negative number, so the sign is shifted out first.
    let exponent = float.bitcast::<u32x16<S>>() << 1 >> (MANTISSA_BITS + 1);
    exponent + first.wrapping_sub(EXPONENT_BIAS)
}
