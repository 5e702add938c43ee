//! Whether one total has a split of one value, by comparing many splits at once.
//!
//! The values are kept forwards and backwards, so that the two parts of successive splits are read the same way,
//! and a byte at a time, so that a vector holds as many as their size allows.

use std::ops::Range;

use crate::engine::{Budget, Charge};
use crate::error::Result;

/// The splits that are compared at once.
pub const STRIDE: usize = 128;

pub struct Mirror<'a> {
    /// For each byte of a value, the lowest first. Heap n is at n, and at `room - 1 - n`.
    forwards: Vec<Vec<u8>>,
    backwards: Vec<Vec<u8>>,
    room: usize,
    entered: usize,
    charge: Charge<'a>,
}

impl<'a> Mirror<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self {
            forwards: Vec::new(),
            backwards: Vec::new(),
            room: 0,
            entered: 0,
            charge: budget.charge(),
        }
    }

    /// Enters the new values, and makes room for heaps below `end` with values below `ceiling`.
    pub fn enter(&mut self, values: &[u32], end: usize, ceiling: usize) -> Result<()> {
        let bytes = ((ceiling - 1).ilog2() / u8::BITS) as usize + 1;
        if end > self.room || bytes > self.forwards.len() {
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
        let sides = self.forwards.iter_mut().zip(&mut self.backwards);
        for ((forwards, backwards), byte) in sides.zip(value.to_le_bytes()) {
            forwards[self.entered] = byte;
            backwards[self.room - 1 - self.entered] = byte;
        }
        self.entered += 1;
    }

    /// There must be [`STRIDE`] lesser parts or more, and both parts of each split must have been entered.
    #[inline(always)]
    pub fn has_split(&self, total: usize, lesser_parts: Range<usize>, value: usize) -> bool {
        match self.forwards.len() {
            1 => self.scan::<1>(total, lesser_parts, value),
            2 => self.scan::<2>(total, lesser_parts, value),
            3 => self.scan::<3>(total, lesser_parts, value),
            _ => self.scan::<4>(total, lesser_parts, value),
        }
    }

    #[inline(always)]
    fn scan<const BYTES: usize>(
        &self,
        total: usize,
        lesser_parts: Range<usize>,
        value: usize,
    ) -> bool {
        let count = lesser_parts.len();
        let greater = self.room - 1 - (total - lesser_parts.start);
        let mut sides = [(&[][..], &[][..]); BYTES];
        for (byte, side) in sides.iter_mut().enumerate() {
            *side = (
                &self.forwards[byte][lesser_parts.start..][..count],
                &self.backwards[byte][greater..][..count],
            );
        }
        for first in (0..count).step_by(STRIDE) {
            // The last stride overlaps the one before.
            let first = first.min(count - STRIDE);
            let mut differences = [0u8; STRIDE];
            for (&(x, y), byte) in sides.iter().zip(value.to_le_bytes()) {
                let x = &x[first..][..STRIDE];
                let y = &y[first..][..STRIDE];
                (0..STRIDE).for_each(|i| differences[i] |= x[i] ^ y[i] ^ byte);
            }
            if differences.iter().fold(false, |any, &difference| any | (difference == 0)) {
                return true;
            }
        }
        false
    }
}
