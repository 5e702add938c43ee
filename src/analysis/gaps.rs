//! The gaps of a position: the numbers that are the value of none of its options.

use std::fmt;

use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive};

use super::options::for_each_option_within;
use crate::engine::Cost;
use crate::error::{Error, Result};
use crate::game::{Game, Operator, Position, Quantity, Shape};
use crate::solve::{Inquiry, Solver};
use crate::theory::{NimHeaps, gap_after, low_bits, power};

/// The gaps of a position in rising order, without end. The first is its value.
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
    solver: Solver,
    shape: Shape,
    sizes: Vec<BigUint>,
    /// Every gap below `end`.
    found: Vec<BigUint>,
    end: BigUint,
    /// The exponent of the next block's length.
    bits: u64,
}

impl Solver {
    /// The gaps of a position.
    ///
    /// # Errors
    ///
    /// If the game takes another number of heaps.
    pub fn gaps(&self, game: &Game, position: &Position) -> Result<Gaps> {
        let (sizes, session) = (position.sizes(), self.session()?);
        let mut shape = game.shape(sizes.len())?;
        if session.context.shortcuts {
            shape = shape.normal(&|heap| sizes[heap] == BigUint::ZERO);
        }
        let leaf = Inquiry::new(&session, false).leaf(&shape, &sizes);
        let is_nim = leaf.shape.as_auxiliary().is_some_and(|heaps| heaps.auxiliary.is_none());
        let finder = match is_nim && session.context.shortcuts {
            true => Finder::Nim(NimHeaps::new(leaf.sizes)),
            false => Finder::Scan(Box::new(Scan {
                solver: self.clone(),
                shape: leaf.shape,
                sizes: leaf.sizes,
                found: Vec::new(),
                end: BigUint::ZERO,
                bits: 6,
            })),
        };
        Ok(Gaps { finder, given: BigUint::ZERO })
    }
}

impl Gaps {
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
        let depth: BigUint = self.sizes.iter().sum();
        loop {
            if let Some(gap) = earlier.to_usize().and_then(|earlier| self.found.get(earlier)) {
                return Ok(gap.clone());
            }
            // No option has a value as great as the depth.
            if self.end >= depth {
                return Ok(&self.end + earlier - self.found.len());
            }
            self.extend()?;
        }
    }

    fn extend(&mut self) -> Result<()> {
        let session = self.solver.session()?;
        let mut inquiry = Inquiry::new(&session, false);
        if self.found.is_empty() {
            self.found.push(inquiry.quantity(&self.shape, &self.sizes, &Quantity::Value)?);
            self.end = &self.found[0] + 1u8;
            return Ok(());
        }
        let length = 2f64.powi(self.bits as i32);
        let bytes = length * (64.0 + self.end.bits() as f64 / 8.0);
        session.admit(Cost { seconds: length * 1e-8, bytes })?;
        let first = &self.end - low_bits(&self.end, self.bits);
        let reached = reached(&mut inquiry, &self.shape, &self.sizes, &first, self.bits)?;
        let gaps = (0u64..).zip(reached).filter(|(_, reached)| !reached).map(|(i, _)| &first + i);
        self.found.extend(gaps.filter(|gap| *gap >= self.end));
        self.end = first + power(self.bits);
        self.bits += 2;
        Ok(())
    }
}

/// For each of the 2^`bits` numbers from `first`, a multiple of that, whether an option has it as its value.
fn reached(
    inquiry: &mut Inquiry,
    shape: &Shape,
    sizes: &[BigUint],
    first: &BigUint,
    bits: u64,
) -> Result<Vec<bool>> {
    let mut seen = vec![false; 1 << bits];
    let place = |number: &BigUint| low_bits(number, bits).to_usize().unwrap_or_default();
    match shape {
        Shape::Nim(heaps) if inquiry.session.context.shortcuts => {
            let count = sizes[heaps[0]].checked_sub(first).unwrap_or_default();
            let count = count.to_usize().unwrap_or(usize::MAX).min(seen.len());
            seen[..count].fill(true);
        }
        Shape::Compound(Operator::Disjunctive, parts) if inquiry.session.context.shortcuts => {
            let values = inquiry.values(parts, sizes)?;
            let xor = values.iter().fold(BigUint::ZERO, |xor, value| xor ^ value);
            for (part, value) in parts.iter().zip(values) {
                let others = value ^ &xor;
                let own =
                    reached(inquiry, part, sizes, &((first ^ &others) >> bits << bits), bits)?;
                let flip = place(&others);
                own.into_iter().enumerate().for_each(|(i, own)| seen[i ^ flip] |= own);
            }
        }
        _ => {
            let leaf = inquiry.leaf(shape, sizes);
            let values = first.clone()..=first + power(bits) - 1u8;
            for_each_option_within(
                inquiry.session,
                &leaf.shape,
                &leaf.sizes,
                &values,
                |_, value| {
                    seen[place(&value)] = true;
                    Ok(())
                },
            )?;
        }
    }
    Ok(seen)
}
