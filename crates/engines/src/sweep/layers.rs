//! Turns a tile's record, one bit for each step, into layers of values.

use std::ops::Range;

use fearless_simd::prelude::*;
use grundy_base::error::Result;

use super::layout::unskew;
use super::sheet::Form;
use super::tile::{Record, Tile};
use super::width::Width;
use super::{BAND, SIDE, thin};

/// The words of a line of the cache. Layers lie so much further apart than they are long, since a stride of a
/// whole page would put a cell's layers into one set of the cache.
const STAGGER: usize = 16;

/// A ring of the layers that are still being filled. It is used again for the next tile.
#[derive(Default)]
pub struct Layers {
    ring: Vec<u32>,
    counters: Vec<u32>,
    /// One band's takes, row by row.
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
    pub fn decode<S: Simd, W: Width<S>>(
        &mut self,
        simd: S,
        tile: &Tile,
        record: &mut Record,
        end: u32,
        emit: &mut dyn FnMut(Finished) -> Result<()>,
    ) -> Result<()> {
        let cells = tile.layout.rows * SIDE;
        let stride = cells + STAGGER;
        if let Form::Sets(_) = tile.form {
            self.ring.resize(end as usize * stride, 0);
            for (layer, offsets) in (0..).zip(self.ring.chunks_exact_mut(stride)) {
                thin::decode(tile, record, layer, W::LANES, &mut offsets[..cells]);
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
            .zip(record.takes.chunks_exact(tile.layout.diagonals()).map(Some));
        let saturated = (record.end_band..).map(|band| (band, None));
        let mut finished = 0;
        for (band, takes) in swept.chain(saturated) {
            match takes {
                Some(takes) => unskew(takes, W::LANES, &mut self.takes),
                None => self.takes.fill(u32::MAX),
            }
            let first_value = ((band - tile.first_band) * BAND as u64) as u32;
            self.scatter::<S, W>(simd, first_value, end, stride, capacity);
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

    /// Deals out one band. From the layer of its counter on, a cell gives up its lowest bit in each layer. Once it
    /// has none left it writes nonsense, but only to layers that a later band will write again.
    #[inline(always)]
    fn scatter<S: Simd, W: Width<S>>(
        &mut self,
        simd: S,
        first_value: u32,
        end: u32,
        stride: usize,
        capacity: usize,
    ) {
        let zero = W::Words::splat(simd, 0);
        let ring = self.ring.as_mut_slice();
        let groups =
            self.takes.chunks_exact(W::LANES).zip(self.counters.chunks_exact_mut(W::LANES));
        for (group, (takes, counters)) in groups.enumerate() {
            let mut takes = W::Words::from_slice(simd, takes);
            if takes.simd_eq(zero).all_true() {
                continue;
            }
            let counter = W::Words::from_slice(simd, counters);
            let afterwards = counter + takes.count_ones();
            afterwards.store_slice(counters);
            let is_idle = takes.simd_eq(zero);
            let first = is_idle.select(W::Words::splat(simd, end), counter).reduce_min();
            let last = is_idle.select(zero, afterwards).reduce_max().min(end);
            // A cell's delay is negative from the layer of its counter on.
            let mut delay = (counter - first - 1).bitcast::<W::Signed>();
            for layer in first..last {
                let is_due = delay.simd_lt(0);
                let rest = takes & (takes + (delay >> (u32::BITS - 1)).bitcast::<W::Words>());
                let value = W::place_of_bit(takes ^ rest, first_value).bitcast::<W::Signed>();
                let values = &mut ring
                    [(layer as usize & (capacity - 1)) * stride + group * W::LANES..][..W::LANES];
                let before = W::Words::from_slice(simd, values).bitcast::<W::Signed>();
                is_due.select(value, before).bitcast::<W::Words>().store_slice(values);
                takes = rest;
                delay -= 1;
            }
        }
    }
}
