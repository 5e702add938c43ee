//! Up to eight values, which a scan seeks at once.
//!
//! Each value has a *place*, which is one bit of a byte. For each hexadecimal digit of a value, a table of 16 bytes says which places
//! have which digit. One instruction looks up 32 digits in such a table. A number is on the list if some place has all its digits, so the
//! `and` of its entries is the bit of that place, or else 0.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32};

pub const PLACES: usize = u8::BITS as usize;
const BITS_PER_DIGIT: usize = 4;
const MOST_DIGITS: usize = u32::BITS as usize / BITS_PER_DIGIT;
const DIGIT_MASK: u8 = 0xf;

pub struct Shortlist {
    tables: [[u8; 16]; MOST_DIGITS],
    digits: usize,
}

impl Shortlist {
    /// For values of at most `digits` digits.
    #[inline(always)]
    pub fn new(digits: usize) -> Self {
        Self { tables: [[0; 16]; MOST_DIGITS], digits }
    }

    /// Puts a value in an empty place, or takes it out again.
    #[inline(always)]
    pub fn toggle(&mut self, place: usize, value: usize) {
        for (digit, table) in self.tables[..self.digits].iter_mut().enumerate() {
            table[value >> (BITS_PER_DIGIT * digit) & usize::from(DIGIT_MASK)] ^= 1 << place;
        }
    }

    /// For each of 32 numbers, the bit of its place, or 0. `bytes` gives each byte of theirs, from the lowest.
    #[inline(always)]
    pub fn places_of<S: Simd, const DIGITS: usize>(
        &self,
        simd: S,
        bytes: impl Fn(usize) -> u8x32<S>,
    ) -> u8x32<S> {
        let mut places = u8x32::splat(simd, u8::MAX);
        for (digit, table) in self.tables[..DIGITS].iter().enumerate() {
            let byte = bytes(digit / 2);
            let digits = match digit % 2 {
                // No digit stands above the last.
                0 if digit + 1 == DIGITS => byte,
                0 => byte & DIGIT_MASK,
                _ => byte >> BITS_PER_DIGIT as u32,
            };
            places &= u8x32::block_splat(u8x16::load_array(simd, *table))
                .swizzle_dyn_within_blocks(digits);
        }
        places
    }
}
