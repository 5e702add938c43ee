//! The gaps of a position: the numbers that are the value of none of its options.

use std::collections::BTreeSet;
use std::fmt;

use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive};

use super::options::{Wanted, for_each_option, for_each_option_within, splits};
use crate::engine::Cost;
use crate::engine::tuning::passes;
use crate::error::{Error, Result};
use crate::game::rulesets::Ruleset;
use crate::game::{Game, Operator, Position, Quantity, Setting, Shape};
use crate::solve::{Configuration, Inquiry, Session};
use crate::theory::{NimHeaps, gap_after, low_bits, power};

/// The gaps of a position in rising order, without end. The first is its value, unless play is misère and there is no move.
pub struct Gaps {
    finder: Finder,
    given: BigUint,
}

enum Finder {
    Nim(NimHeaps),
    Scan(Box<Scan>),
}

/// Looks at the options' values in ever larger blocks.
struct Scan {
    /// Each block is a question of its own, which may be asked long after the first.
    configuration: Configuration,
    shape: Shape,
    sizes: Vec<BigUint>,
    /// Made when the first gap is asked for.
    reached: Option<Reached>,
    /// Every gap below `end`.
    found: Vec<BigUint>,
    end: BigUint,
    /// The exponent of the next block's length.
    bits: u64,
}

pub fn gaps(session: &Session, game: &Game, position: &Position) -> Result<Gaps> {
    let Setting { shape, sizes, .. } = Setting::new(game, position.heaps())?;
    Ok(Gaps::new(session, &shape, &sizes))
}

impl Gaps {
    pub(super) fn new(session: &Session, shape: &Shape, sizes: &[BigUint]) -> Self {
        let normal =
            session.context.shortcuts.then(|| shape.normal(&|heap| sizes[heap] == BigUint::ZERO));
        let leaf = Inquiry::new(session, false).leaf(normal.as_ref().unwrap_or(shape), sizes);
        let is_nim = leaf.shape.as_auxiliary().is_some_and(|heaps| heaps.auxiliary.is_none());
        let finder = match is_nim && session.context.has_normal_theory() {
            true => Finder::Nim(NimHeaps::new(leaf.sizes)),
            false => Finder::Scan(Box::new(Scan {
                configuration: session.configuration.clone(),
                shape: leaf.shape,
                sizes: leaf.sizes,
                reached: None,
                found: Vec::new(),
                end: BigUint::ZERO,
                bits: 6,
            })),
        };
        Self { finder, given: BigUint::ZERO }
    }

    pub(super) fn contains(&mut self, number: &BigUint) -> Result<bool> {
        // The first gap that is no less comes after the `low`-th, and is no later than the `high`-th.
        let (mut low, mut high) = (BigUint::ZERO, BigUint::ONE);
        while self.get(&high)? < *number {
            (low, high) = (high.clone(), high * 2u8);
        }
        while &low + 1u8 < high {
            let middle = (&low + &high) / 2u8;
            if self.get(&middle)? < *number { low = middle } else { high = middle }
        }
        Ok(self.get(&high)? == *number)
    }

    /// The `j`-th gap, counting from 1. For Nim, the time goes with the number of bits.
    ///
    /// # Errors
    ///
    /// If `j` is 0, or the values of the options are too large to find.
    pub fn get(&mut self, j: &BigUint) -> Result<BigUint> {
        let earlier = j.checked_sub(&BigUint::ONE);
        let earlier = earlier.ok_or_else(|| Error::bad_input("gaps are counted from 1"))?;
        match &mut self.finder {
            Finder::Nim(heaps) => Ok(gap_after(heaps, &earlier)),
            Finder::Scan(scan) => scan.gap_after(&earlier),
        }
    }
}

impl Iterator for Gaps {
    type Item = Result<BigUint>;

    fn next(&mut self) -> Option<Self::Item> {
        self.given += 1u8;
        Some(self.get(&self.given.clone()))
    }
}

impl fmt::Debug for Gaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gaps").field("given", &self.given).finish_non_exhaustive()
    }
}

impl Scan {
    fn gap_after(&mut self, earlier: &BigUint) -> Result<BigUint> {
        let session = self.configuration.session()?;
        let reached = match &mut self.reached {
            Some(reached) => reached,
            empty => {
                let mut inquiry = Inquiry::new(&session, false);
                let reached = Reached::new(&mut inquiry, &self.shape, &self.sizes)?;
                if session.context.convention.is_normal() {
                    self.found.push(reached.value(&mut inquiry)?);
                    self.end = &self.found[0] + 1u8;
                }
                empty.insert(reached)
            }
        };
        loop {
            if let Some(gap) = earlier.to_usize().and_then(|earlier| self.found.get(earlier)) {
                return Ok(gap.clone());
            }
            if self.end >= reached.ceiling() {
                return Ok(&self.end + earlier - self.found.len());
            }
            let length = 2f64.powi(self.bits as i32);
            let bytes = length * (64.0 + self.end.bits() as f64 / 8.0);
            session.admit(Cost { seconds: length * passes::SECONDS_TO_SIFT, bytes })?;
            let first = &self.end - low_bits(&self.end, self.bits);
            let seen = reached.block(&session, &first, self.bits)?;
            let gaps = (0u64..).zip(seen).filter(|(_, seen)| !seen).map(|(i, _)| &first + i);
            self.found.extend(gaps.filter(|gap| *gap >= self.end));
            self.end = first + power(self.bits);
            self.bits += 2;
        }
    }
}

/// The values of a position's options.
enum Reached {
    /// Every number below this.
    Below(BigUint),
    Listed(BTreeSet<BigUint>),
    /// A game of Nim heaps, whose options are read from tables as they are needed.
    Tabled(Shape, Vec<BigUint>),
    /// Each part of a sum, with its value.
    Sum(Vec<(Reached, BigUint)>),
}

impl Reached {
    fn new(inquiry: &mut Inquiry, shape: &Shape, sizes: &[BigUint]) -> Result<Self> {
        let (session, leaf, mut values) =
            (inquiry.session, inquiry.leaf(shape, sizes), BTreeSet::new());
        let by_parts = session.context.has_normal_theory();
        match shape {
            Shape::Nim(heaps) if by_parts => return Ok(Self::Below(sizes[heaps[0]].clone())),
            Shape::Compound(Operator::Disjunctive, parts) if by_parts => {
                let mut part = |part| {
                    let reached = Self::new(inquiry, part, sizes)?;
                    reached.value(inquiry).map(|value| (reached, value))
                };
                return parts.iter().map(&mut part).collect::<Result<_>>().map(Self::Sum);
            }
            _ if shape.is_of_nim_heaps() && session.context.convention.is_normal() => {
                return Ok(Self::Tabled(leaf.shape, leaf.sizes));
            }
            _ if by_parts && let Some(Ruleset::Octal(octal)) = shape.ruleset() => {
                let sequence = inquiry.sequence(octal, &leaf.sizes[0])?;
                let lefts = (0usize..).map_while(|taken| leaf.sizes[0].checked_sub(&taken.into()));
                for (left, digit) in lefts.zip(&octal.digits) {
                    if digit & if left.bits() == 0 { 1 } else { 2 } != 0 {
                        values.insert(sequence.values[sequence.place(&left)].into());
                    }
                    if digit & 4 != 0 {
                        let greatest =
                            left.checked_sub(&octal.unequal.into()).unwrap_or_default() / 2u8;
                        values.extend(
                            splits(&sequence, &left, &greatest).map(|(_, value)| value.into()),
                        );
                    }
                }
            }
            _ => for_each_option(session, &leaf.shape, &leaf.sizes, Wanted::Values, |_, value| {
                session.context.budget.spend(64 * usize::from(values.insert(value)))
            })?,
        }
        Ok(Self::Listed(values))
    }

    /// In normal play.
    fn value(&self, inquiry: &mut Inquiry) -> Result<BigUint> {
        Ok(match self {
            Self::Below(size) => size.clone(),
            Self::Listed(values) => values
                .iter()
                .zip(0u64..)
                .take_while(|&(value, own)| *value == own.into())
                .count()
                .into(),
            Self::Tabled(shape, sizes) => inquiry.quantity(shape, sizes, &Quantity::Value)?,
            Self::Sum(parts) => parts.iter().fold(BigUint::ZERO, |xor, (_, value)| xor ^ value),
        })
    }

    /// No value is as great as this, and the position's own is no greater.
    fn ceiling(&self) -> BigUint {
        match self {
            Self::Below(size) => size.clone(),
            Self::Listed(values) => values.last().map_or(BigUint::ZERO, |last| last + 1u8),
            Self::Tabled(_, sizes) => sizes.iter().sum(),
            Self::Sum(parts) => parts.iter().map(|(part, _)| part.ceiling()).sum(),
        }
    }

    /// For each of the 2^`bits` numbers from `first`, a multiple of that, whether it is among them.
    fn block(&self, session: &Session, first: &BigUint, bits: u64) -> Result<Vec<bool>> {
        let mut seen = vec![false; 1 << bits];
        let place =
            |number: &BigUint| low_bits(number, bits).to_usize().expect("a block fits the memory");
        let numbers = first.clone()..=first + power(bits) - 1u8;
        match self {
            Self::Below(size) => {
                let count = size.checked_sub(first).unwrap_or_default();
                let count = count.to_usize().unwrap_or(usize::MAX).min(seen.len());
                seen[..count].fill(true);
            }
            Self::Listed(values) => {
                values.range(numbers).for_each(|value| seen[place(value)] = true)
            }
            Self::Tabled(shape, sizes) => {
                for_each_option_within(session, shape, sizes, &numbers, |_, value| {
                    seen[place(&value)] = true;
                    Ok(())
                })?
            }
            Self::Sum(parts) => {
                let xor = parts.iter().fold(BigUint::ZERO, |xor, (_, value)| xor ^ value);
                for (part, value) in parts {
                    let others = value ^ &xor;
                    let (own, flip) = (
                        part.block(session, &((first ^ &others) >> bits << bits), bits)?,
                        place(&others),
                    );
                    own.into_iter().enumerate().for_each(|(i, own)| seen[i ^ flip] |= own);
                }
            }
        }
        Ok(seen)
    }
}
