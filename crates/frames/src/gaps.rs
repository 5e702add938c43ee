//! The gaps of a position: the numbers that are the value of none of its options.

use std::collections::BTreeSet;
use std::fmt;

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::Blocking;
use grundy_games::game::{EncodedPosition, Game, Operator, Position, Shape};
use grundy_planner::tuning::passes;
use grundy_planner::{Configuration, Inquiry, Leaf, Need, Session, Task, for_each_option};
use grundy_theory::{NimHeaps, gap_after, low_bits, power};
use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive, Zero};

/// The first block has 2^6 numbers, and each later one four times as many.
const FIRST_BLOCK_BITS: u64 = 6;
/// A gap or a value that is kept, beside its digits.
const BYTES_PER_NUMBER: usize = 64;

/// The gaps of a position in rising order, without end. The first is its value, unless play is misère and there is no move.
pub struct Gaps {
    finder: Finder,
    given: BigUint,
}

enum Finder {
    Nim(NimHeaps),
    Search(Box<Search>),
}

/// Looks at the options' values in ever larger blocks.
struct Search {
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
    let EncodedPosition { shape, sizes, .. } = EncodedPosition::new(game, position.heaps())?;
    Ok(Gaps::new(session, &shape, &sizes))
}

impl Gaps {
    pub(crate) fn new(session: &Session, shape: &Shape, sizes: &[BigUint]) -> Self {
        let is_empty = |heap: usize| sizes[heap].is_zero();
        let shape = if session.context.shortcuts { &shape.normal(&is_empty) } else { shape };
        let leaf = Leaf::new(shape, sizes, &[]);
        let is_nim = leaf.shape.as_auxiliary().is_some_and(|heaps| heaps.auxiliary.is_none());
        let finder = if is_nim && session.context.has_normal_theory() {
            Finder::Nim(NimHeaps::new(leaf.sizes))
        } else {
            Finder::Search(Box::new(Search {
                configuration: Configuration {
                    premises: session.premises.clone(),
                    ..session.configuration.clone()
                },
                shape: leaf.shape,
                sizes: leaf.sizes,
                reached: None,
                found: Vec::new(),
                end: BigUint::ZERO,
                bits: FIRST_BLOCK_BITS,
            }))
        };
        Self { finder, given: BigUint::ZERO }
    }

    pub(crate) fn contains(&mut self, number: &BigUint) -> Result<bool> {
        // The first gap that is no less comes after the `low`-th, and is no later than the `high`-th.
        let mut low = BigUint::ZERO;
        let mut high = BigUint::ONE;
        while self.get(&high)? < *number {
            low = high.clone();
            high *= 2u8;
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
            Finder::Search(search) => search.gap_after(&earlier),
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

impl Search {
    fn gap_after(&mut self, earlier: &BigUint) -> Result<BigUint> {
        if self.shape.has_blocking() {
            return Err(Blocking::undefined());
        }
        let session = self.configuration.session()?;
        let reached = match &mut self.reached {
            Some(reached) => reached,
            empty => {
                let mut inquiry = Inquiry::new(&session);
                let reached = Reached::new(&mut inquiry, &self.shape, &self.sizes)?;
                if session.context.convention.is_normal() || matches!(reached, Reached::Tabled(..))
                {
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
            let bytes = length * (BYTES_PER_NUMBER as f64 + self.end.bits() as f64 / 8.0);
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
    /// A position whose options are read from tables as they are needed.
    Tabled(Leaf),
    /// Each part of a sum, with its value.
    Sum(Vec<(Reached, BigUint)>),
}

impl Reached {
    fn new(inquiry: &mut Inquiry, shape: &Shape, sizes: &[BigUint]) -> Result<Self> {
        let session = inquiry.session;
        let leaf = Leaf::new(shape, sizes, &[]);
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
            _ => {}
        }
        let task = Task { leaf: &leaf, quantity: &Quantity::Value, need: Need::Options(None) };
        let values = inquiry.solve(&task)?.values_of_options(session, &task)?;
        Ok(values.map_or_else(|| Self::Tabled(leaf.clone()), Self::Listed))
    }

    /// In normal play, or of a position that has a move.
    fn value(&self, inquiry: &mut Inquiry) -> Result<BigUint> {
        Ok(match self {
            Self::Below(size) => size.clone(),
            Self::Listed(values) => values
                .iter()
                .zip(0u64..)
                .take_while(|&(value, place)| *value == place.into())
                .count()
                .into(),
            Self::Tabled(leaf) => inquiry.quantity(&leaf.shape, &leaf.sizes, &Quantity::Value)?,
            Self::Sum(parts) => parts.iter().fold(BigUint::ZERO, |xor, (_, value)| xor ^ value),
        })
    }

    /// No value is as great as this, and the position's own is no greater.
    fn ceiling(&self) -> BigUint {
        match self {
            Self::Below(size) => size.clone(),
            Self::Listed(values) => values.last().map_or(BigUint::ZERO, |last| last + 1u8),
            Self::Tabled(leaf) => leaf.sizes.iter().sum(),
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
                let count = size - size.min(first);
                let count = count.to_usize().unwrap_or(usize::MAX).min(seen.len());
                seen[..count].fill(true);
            }
            Self::Listed(values) => {
                values.range(numbers).for_each(|value| seen[place(value)] = true)
            }
            Self::Tabled(leaf) => for_each_option(
                session,
                leaf,
                &Quantity::Value,
                Some(&numbers),
                &mut |_, value| {
                    seen[place(&value)] |= numbers.contains(&value);
                    Ok(())
                },
            )?,
            Self::Sum(parts) => {
                let xor = parts.iter().fold(BigUint::ZERO, |xor, (_, value)| xor ^ value);
                for (part, value) in parts {
                    let others = value ^ &xor;
                    // An xor with the other parts takes an aligned block to an aligned block, and permutes it.
                    let seen_in_part =
                        part.block(session, &((first ^ &others) >> bits << bits), bits)?;
                    let flip = place(&others);
                    seen_in_part
                        .into_iter()
                        .enumerate()
                        .for_each(|(i, is_seen)| seen[i ^ flip] |= is_seen);
                }
            }
        }
        Ok(seen)
    }
}
