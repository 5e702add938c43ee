//! The integers that windows are read into.

use std::ops::{Add, BitXor, Sub};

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
}

impl Cell for u16 {
    #[inline(always)]
    fn narrow(number: u64) -> Self {
        number.try_into().expect("the table's bound fits its cells")
    }
}

impl Cell for u64 {
    #[inline(always)]
    fn narrow(number: u64) -> Self {
        number
    }
}
