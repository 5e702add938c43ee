//! Which values the splits of one total have, by comparing many splits at once.
//!
//! The values are kept forwards and backwards, so that the two parts of successive splits are read the same way,
//! and a byte at a time, so that a vector holds as many as their size allows.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u64x4};
use grundy_base::budget::{Budget, Charge};
use grundy_base::error::Result;

use super::shortlist::Shortlist;

/// The splits that are compared with one value at once.
pub const STRIDE: usize = 128;
/// The same for a shortlist.
pub const STEP: usize = 1024;

const VECTOR: usize = 32;
const CACHE_LINE: usize = 64;

pub struct Mirror<'a> {
    /// Two rows for each byte of a value, the lowest first. Heap n is at n in the one, and at `room - 1 - n` in the other.
    rows: Vec<u8>,
    /// Where the first row starts. Each row starts a line of the cache.
    origin: usize,
    room: usize,
    /// Of a value, in hexadecimal: 2, 3, 4, 6 or 8.
    digits: usize,
    entered: usize,
    charge: Charge<'a>,
}

impl<'a> Mirror<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self {
            rows: Vec::new(),
            origin: 0,
            room: 0,
            digits: 0,
            entered: 0,
            charge: budget.charge(),
        }
    }

    #[inline(always)]
    pub fn digits(&self) -> usize {
        self.digits
    }

    #[inline(always)]
    fn bytes(&self) -> usize {
        self.digits.div_ceil(2)
    }

    /// Enters the new values, and makes room for heaps below `end` with values below `ceiling`.
    pub fn enter(&mut self, values: &[u32], end: usize, ceiling: usize) -> Result<()> {
        // Half of a byte is worth leaving out only at the one width that is common.
        let digits = match (ceiling - 1).ilog(16) as usize + 1 {
            3 => 3,
            digits => digits.next_multiple_of(2),
        };
        if end > self.room || digits != self.digits {
            self.digits = digits;
            self.room = (end + end / 2).next_multiple_of(CACHE_LINE);
            self.entered = 0;
            let length = 2 * self.bytes() * self.room + CACHE_LINE;
            // The old rows go first, so that the two are never held at once.
            self.rows = Vec::new();
            self.charge.set(length)?;
            self.rows = vec![0; length];
            self.origin = self.rows.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        }
        values[self.entered..].iter().for_each(|&value| self.push(value));
        Ok(())
    }

    #[inline(always)]
    pub fn push(&mut self, value: u32) {
        for (number, byte) in value.to_le_bytes().into_iter().enumerate().take(self.bytes()) {
            let [forwards, backwards] = self.offsets(number, self.entered, self.entered);
            self.rows[forwards] = byte;
            self.rows[backwards] = byte;
        }
        self.entered += 1;
    }

    /// Of one byte of two heaps: that of the lesser forwards, and that of the greater backwards.
    #[inline(always)]
    fn offsets(&self, byte: usize, lesser: usize, greater: usize) -> [usize; 2] {
        let first = self.origin + 2 * byte * self.room;
        [first + lesser, first + 2 * self.room - 1 - greater]
    }

    /// One byte of the lesser and the greater parts of a total's splits, from this lesser part on.
    #[inline(always)]
    fn parts(&self, byte: usize, total: usize, first: usize) -> [&[u8]; 2] {
        let [lesser, greater] = self.offsets(byte, first, total - first);
        [&self.rows[lesser..], &self.rows[greater..]]
    }

    /// Which places of the shortlist have the value of one of the [`STEP`] splits from the lesser part `first` on. Both parts of
    /// each must have been entered.
    #[inline(always)]
    pub fn places_found<S: Simd>(
        &self,
        simd: S,
        total: usize,
        first: usize,
        shortlist: &Shortlist,
    ) -> u8 {
        match self.digits {
            2 => self.step::<S, 2>(simd, total, first, shortlist),
            3 => self.step::<S, 3>(simd, total, first, shortlist),
            4 => self.step::<S, 4>(simd, total, first, shortlist),
            6 => self.step::<S, 6>(simd, total, first, shortlist),
            _ => self.step::<S, 8>(simd, total, first, shortlist),
        }
    }

    #[inline(always)]
    fn step<S: Simd, const DIGITS: usize>(
        &self,
        simd: S,
        total: usize,
        first: usize,
        shortlist: &Shortlist,
    ) -> u8 {
        let mut sides = [[&[0; STEP]; 2]; DIGITS];
        for (byte, side) in sides.iter_mut().enumerate().take(DIGITS.div_ceil(2)) {
            let [lesser, greater] = self.parts(byte, total, first);
            *side = [&lesser.as_chunks().0[0], &greater.as_chunks().0[0]];
        }
        let mut found = u8x32::splat(simd, 0);
        for vector in 0..STEP / VECTOR {
            found |= shortlist.places_of::<S, DIGITS>(
                simd,
                #[inline(always)]
                |byte| {
                    let [lesser, greater] = sides[byte];
                    u8x32::from_slice(simd, &lesser[vector * VECTOR..][..VECTOR])
                        ^ u8x32::from_slice(simd, &greater[vector * VECTOR..][..VECTOR])
                },
            );
        }
        let words: u64x4<S> = found.bitcast();
        let word = words[0] | words[1] | words[2] | words[3];
        [32, 16, 8].into_iter().fold(word, |word, bits| word | word >> bits) as u8
    }

    /// There must be [`STRIDE`] lesser parts or more, and both parts of each split must have been entered.
    #[inline(never)]
    pub fn has_split<S: Simd>(
        &self,
        simd: S,
        total: usize,
        lesser_parts: Range<usize>,
        value: usize,
    ) -> bool {
        simd.vectorize(
            #[inline(always)]
            || match self.bytes() {
                1 => self.scan::<S, 1>(simd, total, lesser_parts, value),
                2 => self.scan::<S, 2>(simd, total, lesser_parts, value),
                3 => self.scan::<S, 3>(simd, total, lesser_parts, value),
                _ => self.scan::<S, 4>(simd, total, lesser_parts, value),
            },
        )
    }

    #[inline(always)]
    fn scan<S: Simd, const BYTES: usize>(
        &self,
        simd: S,
        total: usize,
        lesser_parts: Range<usize>,
        value: usize,
    ) -> bool {
        let Range { start, end } = lesser_parts;
        // Most strides of lesser parts are read from whole lines of the cache. The first and the last overlap their neighbours.
        let on_line = start.next_multiple_of(CACHE_LINE);
        for (first, strides) in [(start, 1), (on_line, (end - on_line) / STRIDE), (end - STRIDE, 1)]
        {
            let mut sides = [[&[][..]; 2]; BYTES];
            for (byte, side) in sides.iter_mut().enumerate() {
                let [lesser, greater] = self.parts(byte, total, first);
                *side = [&lesser.as_chunks().0[..strides], &greater.as_chunks().0[..strides]];
            }
            for stride in 0..strides {
                if has_value::<S, BYTES>(simd, &sides, stride, value) {
                    return true;
                }
            }
        }
        false
    }
}

/// Whether a split in one stride has the value. The sides are the lesser and the greater parts, for each byte.
#[inline(always)]
fn has_value<S: Simd, const BYTES: usize>(
    simd: S,
    sides: &[[&[[u8; STRIDE]]; 2]; BYTES],
    stride: usize,
    value: usize,
) -> bool {
    let mut least = u8x32::splat(simd, u8::MAX);
    for start in (0..STRIDE).step_by(VECTOR) {
        let mut differences = u8x32::splat(simd, 0);
        for ([lesser, greater], byte) in sides.iter().zip(value.to_le_bytes()) {
            let lesser = u8x32::from_slice(simd, &lesser[stride][start..][..VECTOR]);
            let greater = u8x32::from_slice(simd, &greater[stride][start..][..VECTOR]);
            differences |= lesser ^ greater ^ byte;
        }
        least = least.min(differences);
    }
    least.simd_eq(0).any_true()
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;
    use grundy_base::dispatch;

    use super::super::shortlist::PLACES;
    use super::*;

    #[test]
    fn a_step_finds_just_the_places_of_its_splits_at_every_width() {
        const HEAPS: usize = 3 * STEP;
        let budget = Budget::new(None);
        let mut random = fastrand::Rng::with_seed(2);
        for bits in [3, 8, 9, 12, 13, 16, 17, 24, 25] {
            let values: Vec<_> = (0..HEAPS).map(|_| random.u32(..1 << bits)).collect();
            let mut mirror = Mirror::new(&budget);
            mirror.enter(&values, HEAPS, 1 << bits).unwrap();
            for _ in 0..300 {
                let total = random.usize(2 * STEP..=HEAPS);
                let first = random.usize(1..STEP);
                let xor = |lesser: usize| (values[lesser] ^ values[total - lesser]) as usize;
                let mut shortlist = Shortlist::new(mirror.digits());
                let mut expected = 0;
                for place in 0..PLACES {
                    let value = xor(random.usize(1..total))
                        ^ usize::from(random.bool()) << random.usize(..bits);
                    shortlist.toggle(place, value);
                    expected |=
                        u8::from((first..first + STEP).any(|lesser| xor(lesser) == value)) << place;
                }
                let found = dispatch!(Level::new(), simd => mirror.places_found(simd, total, first, &shortlist));
                assert_eq!(found, expected, "{bits} bits");
            }
        }
    }

    #[test]
    fn a_scan_finds_just_the_values_of_its_splits_at_every_width() {
        const HEAPS: usize = 1000;
        let budget = Budget::new(None);
        let mut random = fastrand::Rng::with_seed(1);
        for bits in [3, 8, 9, 13, 17, 25] {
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
