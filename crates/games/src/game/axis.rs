//! The sizes that one heap takes in a table.

use std::collections::HashSet;
use std::num::NonZeroU64;
use std::ops::{Range, RangeFrom, RangeInclusive};
use std::sync::Arc;

use grundy_base::error::{Error, Result};
use grundy_base::words::joined;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::{Game, Heap};
use crate::expression::Quantity;

/// The sizes that one heap takes. A number fixes the heap and adds no dimension to a table.
///
/// In text, an axis may also have a step, as in `1..255:2`, or use the heaps before it, as in `0..a`, or list its
/// sizes, as in `{1,2,4}`.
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
    #[doc(hidden)]
    pub name: Option<String>,
    #[doc(hidden)]
    pub first: BigUint,
    /// An expression in the heaps before, which is added to `first`.
    #[doc(hidden)]
    pub start: Option<String>,
    #[doc(hidden)]
    pub step: BigUint,
    #[doc(hidden)]
    pub extent: Extent,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    Fixed,
    /// This many sizes.
    Length(BigUint),
    /// As far as an expression in the heaps before.
    Until(String),
    Open,
    /// These sizes, in this order. There is at least one.
    Listed(Arc<[BigUint]>),
    /// Fixed at a split heap or a vertex.
    FixedAt(Heap),
    /// Every vertex of a graph.
    Vertices,
    /// Not one heap, but the parts of each partition of each of these numbers. The axis's name is that of the number.
    Partitions(Box<Axis>),
}

impl Axis {
    /// The sizes from `first` to `last`, both included.
    pub fn inclusive(first: BigUint, last: BigUint) -> Self {
        let length = if last < first { BigUint::ZERO } else { last - &first + 1u8 };
        Self { extent: Extent::Length(length), ..first.into() }
    }

    /// These sizes, in this order. Without any, it is an empty range.
    pub fn listed(sizes: impl IntoIterator<Item = BigUint>) -> Self {
        let sizes: Arc<[_]> = sizes.into_iter().collect();
        match sizes.first().cloned() {
            Some(first) => Self { extent: Extent::Listed(sizes), ..first.into() },
            None => (0..0).into(),
        }
    }

    #[doc(hidden)]
    pub fn list(&self) -> Option<&Arc<[BigUint]>> {
        if let Extent::Listed(sizes) = &self.extent { Some(sizes) } else { None }
    }

    /// Every vertex of a graph, in the order that its file first names them.
    pub fn vertices() -> Self {
        Self { extent: Extent::Vertices, ..0.into() }
    }

    /// So many heaps in rising order, each in a range. They stand after `before` other heaps.
    ///
    /// ```
    /// use grundy::{Axis, Game, Selection, Solver};
    ///
    /// let triples = Selection::new(&Game::nim(), &Axis::sorted(0, 3, &Axis::from(0..4))?);
    /// assert_eq!(Solver::new().count(&triples, None)?.count, 20);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Unless it is a range without a name, and there is a heap.
    pub fn sorted(before: usize, count: usize, range: &Self) -> Result<Vec<Self>> {
        let extent = match &range.extent {
            _ if range.name.is_some() || count == 0 => None,
            Extent::Length(length) if *length != BigUint::ZERO => {
                Some(Extent::Until((&range.first + (length - 1u8) * &range.step).to_string()))
            }
            extent @ (Extent::Open | Extent::Until(_)) => Some(extent.clone()),
            _ => None,
        };
        let extent = extent.ok_or_else(|| Error::bad_input("`sorted` takes a number of heaps above 0, and a range without a name, as in `sorted(3, 0..10)`"))?;
        let after = |heap: usize| Self {
            start: Some(name_by_place(heap)),
            step: range.step.clone(),
            extent: extent.clone(),
            ..0.into()
        };
        Ok([range.clone()].into_iter().chain((before..before + count - 1).map(after)).collect())
    }

    /// Every partition of each of these numbers, as heaps in falling order. It must be the last axis, and its name stands for the number.
    ///
    /// ```
    /// use grundy::{Axis, Game, Selection, Solver};
    ///
    /// let lost = Selection::new(&Game::nim(), &[Axis::partitions(16.into())]).meeting("outcome == P".parse()?);
    /// assert_eq!(Solver::new().count(&lost, None)?.count, 43);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn partitions(mut numbers: Self) -> Self {
        Self { name: numbers.name.take(), extent: Extent::Partitions(numbers.into()), ..0.into() }
    }

    /// Every size from `first` on, for a period or for the first few of a list.
    pub fn onwards(first: BigUint) -> Self {
        Self { extent: Extent::Open, ..first.into() }
    }

    /// Only the first of its sizes and every `step`-th after that. A fixed heap and the vertices of a graph stay as
    /// they are.
    ///
    /// ```
    /// use grundy::{Axis, BigUint};
    /// use std::num::NonZeroU64;
    ///
    /// let odd = Axis::from(1..256).step_by(NonZeroU64::new(2).unwrap()).named("n")?;
    /// assert_eq!(odd, "n=1..255:2".parse()?);
    /// assert_eq!(Axis::onwards(BigUint::from(5u8)), "5..".parse()?);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    #[must_use]
    pub fn step_by(self, step: NonZeroU64) -> Self {
        self.thinned(&step.get().into())
    }

    /// The same for a step of any size but 0.
    pub(crate) fn thinned(mut self, step: &BigUint) -> Self {
        match &mut self.extent {
            Extent::Fixed | Extent::FixedAt(_) | Extent::Vertices | Extent::Partitions(_) => {
                return self;
            }
            Extent::Listed(sizes) => {
                *sizes =
                    sizes.iter().step_by(step.try_into().unwrap_or(usize::MAX)).cloned().collect();
                return self;
            }
            Extent::Length(length) => *length = Integer::div_ceil(&*length, step),
            Extent::Until(_) | Extent::Open => {}
        }
        self.step *= step;
        self
    }

    /// Whether the heap has one size at each position of the heaps before it, and so adds no dimension to a table.
    pub fn is_fixed(&self) -> bool {
        matches!(self.extent, Extent::Fixed | Extent::FixedAt(_))
    }

    /// Whether its sizes go on without end.
    pub fn is_open(&self) -> bool {
        self.extent == Extent::Open
    }

    /// Of an axis that uses the heaps before it, as text.
    #[doc(hidden)]
    pub fn sizes(&self) -> String {
        let first = self.start.clone().unwrap_or_else(|| self.first.to_string());
        match &self.extent {
            Extent::Until(last) if self.step == BigUint::ONE => format!("{first}..{last}"),
            Extent::Until(last) => format!("{first}..{last}:{}", self.step),
            _ => first,
        }
    }

    /// As it could be typed.
    #[doc(hidden)]
    pub fn text(&self) -> String {
        let first = self.start.clone().unwrap_or_else(|| self.first.to_string());
        let step =
            if self.step == BigUint::ONE { String::new() } else { format!(":{}", self.step) };
        let sizes = match &self.extent {
            Extent::Fixed => first,
            Extent::Length(length) => {
                let last = BigInt::from(&self.first + length * &self.step)
                    - BigInt::from(self.step.clone());
                format!("{first}..{last}{step}")
            }
            Extent::Until(last) => format!("{first}..{last}{step}"),
            Extent::Open => format!("{first}..{step}"),
            Extent::Listed(sizes) => format!("{{{}}}", joined(sizes.iter(), ",")),
            Extent::FixedAt(heap) => heap.to_string(),
            Extent::Vertices => "..".into(),
            Extent::Partitions(numbers) => {
                return format!(
                    "partitions({})",
                    Self { name: self.name.clone(), ..(**numbers).clone() }.text()
                );
            }
        };
        self.name
            .iter()
            .filter(|name| !is_by_place(name))
            .map(|name| format!("{name}="))
            .chain([sizes])
            .collect()
    }

    /// How many sizes the heap takes. `name` is for the message if that is none, or endless.
    #[doc(hidden)]
    pub fn length(&self, name: &str) -> Result<BigUint> {
        match &self.extent {
            Extent::Fixed | Extent::FixedAt(_) => Ok(BigUint::ONE),
            Extent::Vertices => Err(Error::bad_input(format!(
                "`..` is for the vertices of a graph; give heap {name} a range, such as `0..255`"
            ))),
            Extent::Partitions(_) => Err(Error::bad_input(
                "`partitions` has no fixed number of heaps; it must be the last axis, of a list, a count, a summary or a check",
            )),
            Extent::Length(length) if *length != BigUint::ZERO => Ok(length.clone()),
            Extent::Listed(sizes) => Ok(sizes.len().into()),
            Extent::Until(_) => {
                Err(Error::bad_input(format!("the range of {name} cannot use other names")))
            }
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

/// The name of each heap: that of its axis or of its rule, or else `a` to `z`, and then `h27`, `h28` and so on.
pub fn heap_names(game: Option<&Game>, axes: &[Axis]) -> Result<Vec<String>> {
    let named = |by_rules: &[Option<&str>]| {
        let name = |(heap, axis): (usize, &Axis)| {
            let given = axis.name.as_deref().or(by_rules.get(heap).copied().flatten());
            match (given, (b'a'..=b'z').nth(heap)) {
                (Some(name), _) => name.to_string(),
                (None, Some(letter)) => char::from(letter).to_string(),
                (None, None) => format!("h{}", heap + 1),
            }
        };
        checked(axes.iter().enumerate().map(name).collect())
    };
    // Two rules in a compound may well use one name.
    named(&game.map(|game| game.names(axes.len())).unwrap_or_default()).or_else(|_| named(&[]))
}

/// What an expression calls a heap that has no letter.
pub fn name_by_place(heap: usize) -> String {
    format!("heaps[{heap}]")
}

pub fn is_by_place(name: &str) -> bool {
    name.ends_with(']')
}

fn checked(names: Vec<String>) -> Result<Vec<String>> {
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
        Self { name: None, first: size, start: None, step: BigUint::ONE, extent: Extent::Fixed }
    }
}

impl From<Heap> for Axis {
    fn from(heap: Heap) -> Self {
        match heap {
            Heap::Size(size) => size.into(),
            heap => Self { extent: Extent::FixedAt(heap), ..0.into() },
        }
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
        Self::onwards(range.start.into())
    }
}
