//! The sizes that one heap takes in a table.

use std::collections::HashSet;
use std::ops::{Range, RangeFrom, RangeInclusive};

use num_bigint::BigUint;

use super::Quantity;
use crate::error::{Error, Result};

/// The sizes that one heap takes. A number fixes the heap and adds no dimension to a table.
///
/// A Rust range keeps its Rust meaning, while a range in text includes its end:
///
/// ```
/// use grundy::Axis;
///
/// assert_eq!(Axis::from(0..256), Axis::from(0..=255));
/// assert_eq!(Axis::from(0..256), "0..255".parse()?);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Axis {
    pub(crate) name: Option<String>,
    pub(crate) first: BigUint,
    pub(crate) extent: Extent,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    Fixed,
    Length(BigUint),
    Open,
}

impl Axis {
    /// The sizes from `first` to `last`, both included.
    pub fn inclusive(first: BigUint, last: BigUint) -> Self {
        let length = if last < first { BigUint::ZERO } else { last - &first + 1u8 };
        Self { name: None, first, extent: Extent::Length(length) }
    }

    /// How many sizes the heap takes. `name` is for the message if that is none, or endless.
    pub(crate) fn length(&self, name: &str) -> Result<BigUint> {
        match &self.extent {
            Extent::Fixed => Ok(BigUint::ONE),
            Extent::Length(length) if *length != BigUint::ZERO => Ok(length.clone()),
            Extent::Length(_) => {
                Err(Error::bad_input(format!("the range of heap {name} is empty")))
            }
            Extent::Open => Err(Error::bad_input(format!(
                "the range of heap {name} has no end; give one, as in `{}..{}`",
                self.first,
                &self.first + 255u8
            ))),
        }
    }
}

/// The name of each heap: its axis's own, or else `a` to `z`, and then `h27`, `h28` and so on.
pub fn heap_names(axes: &[Axis]) -> Result<Vec<String>> {
    let default = |heap: usize| match (b'a'..=b'z').nth(heap) {
        Some(letter) => char::from(letter).to_string(),
        None => format!("h{}", heap + 1),
    };
    let names: Vec<_> = axes
        .iter()
        .enumerate()
        .map(|(heap, axis)| axis.name.clone().unwrap_or_else(|| default(heap)))
        .collect();
    let mut seen = HashSet::new();
    for name in &names {
        if Quantity::NAMED.iter().any(|(quantity, _)| quantity.eq_ignore_ascii_case(name)) {
            return Err(Error::bad_input(format!(
                "`{name}` is a quantity, so it cannot name a heap"
            )));
        }
        if !seen.insert(name.to_ascii_lowercase()) {
            return Err(Error::bad_input(format!(
                "two heaps are called `{name}`; those without a name are a, b, c, … from the left"
            )));
        }
    }
    Ok(names)
}

impl From<BigUint> for Axis {
    fn from(size: BigUint) -> Self {
        Self { name: None, first: size, extent: Extent::Fixed }
    }
}

impl From<u64> for Axis {
    fn from(size: u64) -> Self {
        BigUint::from(size).into()
    }
}

impl From<RangeInclusive<u64>> for Axis {
    fn from(range: RangeInclusive<u64>) -> Self {
        Self::inclusive((*range.start()).into(), (*range.end()).into())
    }
}

impl From<Range<u64>> for Axis {
    fn from(range: Range<u64>) -> Self {
        Self {
            extent: Extent::Length(range.end.saturating_sub(range.start).into()),
            ..range.start.into()
        }
    }
}

impl From<RangeFrom<u64>> for Axis {
    fn from(range: RangeFrom<u64>) -> Self {
        Self { extent: Extent::Open, ..range.start.into() }
    }
}
