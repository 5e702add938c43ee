//! Whether one total has a split of one value, by comparing many splits at once.
//!
//! The values are kept forwards and backwards, so that the two parts of successive splits are read the same way,
//! and a byte at a time, so that a vector holds as many as their size allows.
//!
//! A scan is as quick as its loads. So where values have only 2 or 4 bits past their first byte, those are *packed*: the second
//! byte of a place also has those bits of the places one, two and three vectors on, and one load serves them all.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use crate::engine::{Budget, Charge};
use crate::error::Result;

/// The splits that are compared at once.
pub const STRIDE: usize = 128;

const VECTOR: usize = 32;
const CACHE_LINE: usize = 64;

pub struct Mirror<'a> {
    /// For each byte of a value, the lowest first. Heap n is at n, and at `room - 1 - n`.
    forwards: Vec<Vec<u8>>,
    backwards: Vec<Vec<u8>>,
    /// How many places share a second byte: 1, 2 or 4.
    packing: usize,
    room: usize,
    entered: usize,
    charge: Charge<'a>,
}

impl<'a> Mirror<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self {
            forwards: Vec::new(),
            backwards: Vec::new(),
            packing: 1,
            room: 0,
            entered: 0,
            charge: budget.charge(),
        }
    }

    /// Enters the new values, and makes room for heaps below `end` with values below `ceiling`.
    pub fn enter(&mut self, values: &[u32], end: usize, ceiling: usize) -> Result<()> {
        let bits = (ceiling - 1).ilog2() as usize + 1;
        let bytes = bits.div_ceil(8);
        let packing = match bits {
            9..=10 => 4,
            11..=12 => 2,
            _ => 1,
        };
        if end > self.room || (bytes, packing) != (self.forwards.len(), self.packing) {
            self.packing = packing;
            self.room = end + end / 2;
            self.entered = 0;
            self.charge.set(2 * bytes * self.room)?;
            for side in [&mut self.forwards, &mut self.backwards] {
                side.clear();
                side.resize_with(bytes, || vec![0; self.room]);
            }
        }
        values[self.entered..].iter().for_each(|&value| self.push(value));
        Ok(())
    }

    #[inline(always)]
    pub fn push(&mut self, value: u32) {
        let places = [self.entered, self.room - 1 - self.entered];
        for (side, place) in [&mut self.forwards, &mut self.backwards].into_iter().zip(places) {
            for (number, (bytes, byte)) in side.iter_mut().zip(value.to_le_bytes()).enumerate() {
                let fields = if number == 1 { self.packing } else { 1 };
                for field in 0..fields.min(place / VECTOR + 1) {
                    bytes[place - field * VECTOR] |= byte << (field * 8 / fields);
                }
            }
        }
        self.entered += 1;
    }

    /// There must be [`STRIDE`] lesser parts or more, and both parts of each split must have been entered.
    #[inline(always)]
    pub fn has_split<S: Simd>(
        &self,
        simd: S,
        total: usize,
        lesser_parts: Range<usize>,
        value: usize,
    ) -> bool {
        match (self.forwards.len(), self.packing) {
            (1, _) => self.scan::<S, 1, 1>(simd, total, lesser_parts, value),
            (2, 4) => self.scan::<S, 2, 4>(simd, total, lesser_parts, value),
            (2, 2) => self.scan::<S, 2, 2>(simd, total, lesser_parts, value),
            (2, _) => self.scan::<S, 2, 1>(simd, total, lesser_parts, value),
            (3, _) => self.scan::<S, 3, 1>(simd, total, lesser_parts, value),
            _ => self.scan::<S, 4, 1>(simd, total, lesser_parts, value),
        }
    }

    #[inline(always)]
    fn scan<S: Simd, const BYTES: usize, const PACKING: usize>(
        &self,
        simd: S,
        total: usize,
        lesser_parts: Range<usize>,
        value: usize,
    ) -> bool {
        let count = lesser_parts.len();
        let greater = self.room - 1 - (total - lesser_parts.start);
        // Most strides of lesser parts are read from whole lines of the cache. The first and the last overlap their neighbours.
        let to_line =
            self.forwards[0][lesser_parts.start..].as_ptr().addr().wrapping_neg() % CACHE_LINE;
        let middle = (to_line, (count - to_line) / STRIDE);
        for (first, strides) in [(0, 1), middle, (count - STRIDE, 1)] {
            let mut sides = [[&[][..]; 2]; BYTES];
            for (byte, side) in sides.iter_mut().enumerate() {
                side[0] =
                    &self.forwards[byte][lesser_parts.start + first..].as_chunks().0[..strides];
                side[1] = &self.backwards[byte][greater + first..].as_chunks().0[..strides];
            }
            for stride in 0..strides {
                if has_value::<S, BYTES, PACKING>(simd, &sides, stride, value) {
                    return true;
                }
            }
        }
        false
    }
}

/// Whether a split in one stride has the value. The sides are the lesser and the greater parts, for each byte.
#[inline(always)]
fn has_value<S: Simd, const BYTES: usize, const PACKING: usize>(
    simd: S,
    sides: &[[&[[u8; STRIDE]]; 2]; BYTES],
    stride: usize,
    value: usize,
) -> bool {
    let mut least = u8x32::splat(simd, u8::MAX);
    for vector in 0..STRIDE / VECTOR {
        let mut differences = u8x32::splat(simd, 0);
        for (number, ([lesser, greater], byte)) in sides.iter().zip(value.to_le_bytes()).enumerate()
        {
            let fields = if number == 1 { PACKING } else { 1 };
            let field = vector % fields;
            let lowest_field = u8::MAX >> (8 - 8 / fields);
            let in_every_field = byte * (u8::MAX / lowest_field);
            let start = (vector - field) * VECTOR;
            let lesser = u8x32::from_slice(simd, &lesser[stride][start..][..VECTOR]);
            let greater = u8x32::from_slice(simd, &greater[stride][start..][..VECTOR]);
            differences |=
                (lesser ^ greater ^ in_every_field) & (lowest_field << (field * 8 / fields));
        }
        least = least.min(differences);
    }
    least.simd_eq(0).any_true()
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn a_scan_finds_just_the_values_of_its_splits_at_every_width() {
        const HEAPS: usize = 1000;
        let budget = Budget::new(None);
        let mut random = fastrand::Rng::with_seed(1);
        for bits in [3, 8, 9, 10, 11, 12, 13, 17, 25] {
            let values: Vec<_> = (0..HEAPS).map(|_| random.u32(..1 << bits)).collect();
            let mut mirror = Mirror::new(&budget);
            mirror.enter(&values, HEAPS, 1 << bits).unwrap();
            for _ in 0..3000 {
                let total = random.usize(HEAPS / 2..=HEAPS);
                let first = random.usize(1..STRIDE);
                let parts = first..random.usize(first + STRIDE..total);
                let xor = |lesser: usize| (values[lesser] ^ values[total - lesser]) as usize;
                // A split from in or near the range, or what differs from one in a single bit.
                let near = xor(random.usize(1..total.min(parts.end + 9)));
                let value = near ^ usize::from(random.bool()) << random.usize(..bits);
                let found = dispatch!(Level::new(), simd => mirror.has_split(simd, total, parts.clone(), value));
                assert_eq!(found, parts.map(xor).any(|other| other == value), "{bits} bits");
            }
        }
    }
}
