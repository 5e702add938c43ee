//! The integers that windows are read into.

use std::ops::{Add, BitXor, Sub};

use fearless_simd::Level;

use super::Source;
use crate::Region;

/// Narrow cells make reading faster. The reader picks a type that holds the table's bound.
pub trait Cell:
    Copy
    + Default
    + Ord
    + Send
    + Into<u64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitXor<Output = Self>
{
    /// `number` must fit.
    fn narrow(number: u64) -> Self;

    /// The same for many. They are checked all at once, so that the loop runs on vectors.
    fn fill_from(cells: &mut [Self], numbers: &[u32]);

    /// For [`Source::read`]. Its loops are long to compile, and a generic function would be compiled again in each crate that reads.
    fn read(source: &Source, level: Level, window: &Region, cells: &mut [Self]);
}

impl Cell for u16 {
    #[inline(always)]
    fn narrow(number: u64) -> Self {
        number.try_into().expect("the table's bound fits its cells")
    }

    fn fill_from(cells: &mut [Self], numbers: &[u32]) {
        Self::narrow(numbers.iter().fold(0, |bits, number| bits | number).into());
        cells.iter_mut().zip(numbers).for_each(|(cell, &number)| *cell = number as Self);
    }

    fn read(source: &Source, level: Level, window: &Region, cells: &mut [Self]) {
        source.read_kept(level, window, cells);
    }
}

impl Cell for u64 {
    #[inline(always)]
    fn narrow(number: u64) -> Self {
        number
    }

    fn fill_from(cells: &mut [Self], numbers: &[u32]) {
        cells.iter_mut().zip(numbers).for_each(|(cell, &number)| *cell = number.into());
    }

    fn read(source: &Source, level: Level, window: &Region, cells: &mut [Self]) {
        source.read_kept(level, window, cells);
    }
}
