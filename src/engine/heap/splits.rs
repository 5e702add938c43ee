//! Octal games and Grundy's game, a block of heaps at a time.
//!
//! The splits into two heaps from before the block come from the [`Planes`], on all threads. What is left for
//! each heap is to seek the few values still missing among the splits that have a heap of the block itself.

use std::ops::BitXor;

use rayon::prelude::*;

use super::planes::{Found, LANES, Planes, WORDS, transpose};
use crate::engine::{Charge, Context, Cost, vectorised};
use crate::error::{Error, Result};
use crate::game::rulesets::Octal;

/// The totals in a block.
const BLOCK: usize = 2 * LANES;
/// The splits that are compared at once.
const STRIDE: usize = 128;
/// The heaps before this have too few splits for blocks. A block's near splits must have a lesser part before it.
const FIRST_BLOCK: usize = BLOCK + 2 * STRIDE;
const SECONDS_PER_SHIFT: f64 = 2e-9;

pub struct Splits<'a> {
    context: &'a Context<'a>,
    pub octal: Octal,
    /// The amounts that may leave one heap, and two.
    leaving_one: Vec<usize>,
    leaving_two: Vec<usize>,
    values: Vec<u32>,
    /// Above every value so far, and the values below it are sought in the planes.
    ceiling: usize,
    planes: Planes<'a>,
    /// For each parity of total and 64 values, the bits of each total.
    sets: Vec<[Found; 64]>,
    /// The work so far on one core, and that for each of the latest heaps, as estimated from what was done.
    seconds: f64,
    seconds_per_heap: f64,
    charge: Charge<'a>,
}

impl<'a> Splits<'a> {
    pub fn new(context: &'a Context<'a>, octal: &Octal) -> Self {
        Self {
            context,
            octal: octal.clone(),
            leaving_one: octal.leaving(1).collect(),
            leaving_two: octal.splitting().collect(),
            values: Vec::new(),
            ceiling: 8,
            planes: Planes::new(&context.budget),
            sets: Vec::new(),
            seconds: 0.0,
            seconds_per_heap: 0.0,
            charge: context.budget.charge(),
        }
    }

    pub fn len(&self) -> u64 {
        self.values.len() as u64
    }

    pub fn values(&self) -> &[u32] {
        &self.values
    }

    pub fn into_values(self) -> (Vec<u32>, Charge<'a>) {
        (self.values, self.charge)
    }

    /// What it would take to reach this many heaps, if none took longer than the latest.
    pub fn forecast(&self, heaps: f64) -> Cost {
        Cost {
            seconds: heaps * self.seconds_per_heap,
            bytes: heaps * (12.0 + self.planes.bytes_per_heap()),
        }
    }

    /// Solves the heaps below `end`, or stops once the work in all has passed `seconds`.
    pub fn extend(&mut self, end: u64, horizon: u64, seconds: f64) -> Result<()> {
        while self.len() < end && self.seconds < seconds {
            if self.len() >= 1 << 32 {
                return Err(Error::too_large("heaps that split are counted to 2^32"));
            }
            self.context.report("solving heaps", Some(self.len() as f64 / horizon as f64))?;
            let (start, end) = (self.values.len(), end.min(self.len() + BLOCK as u64) as usize);
            self.charge.reserve(&mut self.values, end - start)?;
            let work = match self.leaving_two.last() {
                Some(&most) if most < LANES && start >= FIRST_BLOCK + most => {
                    self.block(end, horizon as usize)?
                }
                _ => self.plainly(end.min(start + 64)),
            };
            self.seconds += work;
            self.seconds_per_heap = work / (self.values.len() - start).max(1) as f64;
        }
        Ok(())
    }

    fn raise_ceiling(&mut self, value: usize) {
        if value >= self.ceiling {
            self.ceiling = value + value / 16 + 2;
        }
    }

    /// Gives the work in seconds.
    fn plainly(&mut self, end: usize) -> f64 {
        let (mut seen, mut options) = (Vec::new(), 0);
        for size in self.values.len()..end {
            seen.clear();
            seen.resize(self.ceiling.next_power_of_two() + 1, false);
            seen[0] = size > 0 && self.octal.digit(size) & 1 == 1;
            for taken in self.leaving_one.iter().take_while(|&&taken| taken < size) {
                seen[self.values[size - taken] as usize] = true;
            }
            for total in self.leaving_two.iter().map_while(|&taken| size.checked_sub(taken)) {
                let count = self.octal.greatest_lesser(total as u64) as usize;
                let pairs = self.values[..total]
                    .iter()
                    .skip(1)
                    .zip(self.values[total - count..total].iter().rev());
                pairs.for_each(|(lesser, greater)| seen[(lesser ^ greater) as usize] = true);
                options += count;
            }
            options += 8 + self.leaving_one.len() + self.ceiling / 8;
            let mex = seen.iter().take_while(|&&seen| seen).count();
            self.raise_ceiling(mex);
            self.values.push(mex as u32);
        }
        options as f64 * 5e-10
    }

    /// Solves heaps below `end` for as long as the block and the ceiling last. Gives the work in seconds.
    fn block(&mut self, end: usize, horizon: usize) -> Result<f64> {
        let (start, level, unequal) = (self.values.len(), self.context.level, self.octal.unequal);
        let first = (start - self.leaving_two[self.leaving_two.len() - 1]) / 2;
        let end = end.min(2 * first + BLOCK + self.leaving_two[0]);
        self.planes.enter(&self.values, self.ceiling, horizon)?;
        let (planes, ceiling) = (&self.planes, self.ceiling);
        let count = 2 * ceiling.div_ceil(64);
        self.charge.reserve(&mut self.sets, count)?;
        self.sets.resize(count, [[0; WORDS]; 64]);
        let find = |(number, found): (usize, &mut Found)| match number / 128 * 64 + number % 64 {
            value if value < ceiling => {
                planes.find(level, 2 * value + number / 64 % 2, first, unequal, found)
            }
            _ => {
                *found = [0; WORDS];
                0
            }
        };
        let rows = self.sets.as_flattened_mut();
        let shifts: u64 =
            self.context.sharing(self.seconds_per_heap > 8e-8, |shares| match shares {
                true => rows.par_iter_mut().with_max_len(16).enumerate().map(find).sum(),
                false => rows.iter_mut().enumerate().map(find).sum(),
            });
        vectorised(
            level,
            #[inline(always)]
            || {
                self.sets.iter_mut().for_each(transpose);
                match ceiling {
                    ..=0x100 => self.finish_block(first, end, |value| value as u8),
                    0x101..=0x1_0000 => self.finish_block(first, end, |value| value as u16),
                    _ => self.finish_block(first, end, |value| value),
                }
            },
        );
        Ok(shifts as f64 * SECONDS_PER_SHIFT + (self.values.len() - start) as f64 * 2e-8)
    }

    /// `narrow` keeps every value below the ceiling.
    #[inline(always)]
    fn finish_block<T>(&mut self, first: usize, end: usize, narrow: impl Fn(u32) -> T)
    where
        T: Copy + Default + PartialEq + BitXor<Output = T>,
    {
        let start = self.values.len();
        let lesser: Vec<T> =
            self.values[1..=BLOCK + STRIDE].iter().map(|&value| narrow(value)).collect();
        // Backwards from the end of the block, so that the two parts of each split are read the same way.
        let mut greater = vec![T::default(); end - start];
        greater.extend(self.values.iter().rev().take(STRIDE).map(|&value| narrow(value)));
        for size in start..end {
            let is_near = |value: usize, taken: usize| {
                let Some(count) = (size - taken).checked_sub(start) else { return false };
                let strides = lesser
                    .as_chunks::<STRIDE>()
                    .0
                    .iter()
                    .zip(greater[end + taken - size..].as_chunks::<STRIDE>().0);
                let value = narrow(value as u32);
                strides
                    .take(count.div_ceil(STRIDE))
                    .any(|(x, y)| (0..STRIDE).fold(false, |any, i| any | (x[i] ^ y[i] == value)))
            };
            let mut mex = self.ceiling;
            'words: for (word, sets) in self.sets.as_chunks::<2>().0.iter().enumerate() {
                let mut seen = 0;
                for taken in &self.leaving_two {
                    let (total, lane) = (size - taken, (size - taken) / 2 - first);
                    seen |= sets[total % 2][lane % 64][lane / 64];
                }
                for taken in self.leaving_one.iter().take_while(|&&taken| taken < size) {
                    seen |= 1u64
                        .unbounded_shl(self.values[size - taken].wrapping_sub(64 * word as u32));
                }
                while seen != u64::MAX {
                    let value = 64 * word + seen.trailing_ones() as usize;
                    let is_reached = value < self.ceiling
                        && (self.leaving_two.iter().any(|&taken| is_near(value, taken))
                            || value == 0 && self.reaches_zero(size));
                    if !is_reached {
                        mex = value;
                        break 'words;
                    }
                    seen |= seen + 1;
                }
            }
            if mex >= self.ceiling {
                return self.raise_ceiling(mex);
            }
            self.values.push(mex as u32);
            greater[end - 1 - size] = narrow(mex as u32);
        }
    }

    /// By the moves that the planes may have missed.
    #[cold]
    fn reaches_zero(&self, size: usize) -> bool {
        let is_even_split = |lesser: usize| self.values[lesser] == self.values[size - lesser];
        self.octal.digit(size) & 1 == 1
            || self.octal.unequal && (1..size.div_ceil(2)).any(is_even_split)
    }
}
