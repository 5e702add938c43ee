//! Euclid's game. A move takes a multiple of one heap from the other, and leaves some. With an empty heap there is no move.

use grundy_base::budget::Budget;
use grundy_base::error::Result;
use grundy_base::words::approximate;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use super::written::{between, number};
use super::{Player, Proposal, Ruleset, SearchSize, WrittenMove, WrittenMoves};
use crate::expression::{Binary, Clause, Expression};
use crate::game::{Listing, sizes_between};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Euclid;

impl Euclid {
    /// The heap that a move may lower, and the other.
    pub fn greater_and_lesser<T: Ord>(sizes: &[T]) -> [usize; 2] {
        if sizes[0] >= sizes[1] { [0, 1] } else { [1, 0] }
    }
}

impl Ruleset for Euclid {
    fn heaps(&self) -> usize {
        2
    }

    fn player<'a>(&'a self, _: &'a Budget) -> Player<'a> {
        Box::new(|sizes, visitor| {
            let [greater, lesser] = Self::greater_and_lesser(sizes);
            if sizes[lesser] == 0 || sizes[lesser] == sizes[greater] {
                return Ok(());
            }
            let mut first = [sizes[0], sizes[1]];
            first[greater] -= sizes[lesser];
            let mut step = [0; 2];
            step[greater] = -(sizes[lesser] as i64);
            visitor.run(&mut first, &step, (sizes[greater] - 1) / sizes[lesser])
        })
    }

    fn written_moves(&self) -> WrittenMoves {
        let lowering = |heap: usize| {
            let [size, other, times] = [heap, 1 - heap, 2].map(Expression::Variable);
            let taken = Expression::binary(Binary::Multiply, times, other.clone());
            let left = Expression::binary(Binary::Subtract, size.clone(), taken);
            let is_positive =
                |size: Expression| Clause::If(Expression::binary(Binary::Max, size, number(0)));
            let clauses =
                vec![is_positive(other), between(number(1), size), is_positive(left.clone())];
            let mut option = Vec::from([0, 1].map(Expression::Variable));
            option[heap] = left;
            WrittenMove { names: ["a", "b", "k"].map(String::from).into(), option, clauses }
        };
        Ok(vec![lowering(0), lowering(1)])
    }

    fn is_fallible(&self) -> bool {
        false
    }

    fn only_lowers(&self) -> bool {
        true
    }

    fn search_size(&self, ends: &[u64]) -> Option<SearchSize> {
        let [greater, lesser] = Self::greater_and_lesser(ends).map(|heap| ends[heap] as f64);
        Some(SearchSize { positions: greater, options: greater / lesser + lesser.ln() })
    }

    fn every_move(&self, _: &Budget, heaps: &[usize], sizes: &[BigUint]) -> Result<Listing> {
        let [greater, lesser] = Self::greater_and_lesser(sizes);
        let heap = heaps[greater];
        let step = sizes[lesser].clone();
        if step.is_zero() {
            return Ok(Listing::of([]));
        }
        let (count, below_least) = (&sizes[greater] - 1u8).div_rem(&step);
        Ok(Listing::new(approximate(&count), move || {
            let step = step.clone();
            let least = &below_least + 1u8;
            let left = move |steps: BigUint| vec![(heap, vec![&least + steps * &step])];
            sizes_between(BigUint::ZERO, count.clone()).map(left)
        }))
    }

    fn objection(&self, _: &Budget, proposal: &Proposal) -> Result<Option<String>> {
        let Proposal { from, to, .. } = proposal;
        let [greater, lesser] = Self::greater_and_lesser(from);
        let is_move = || {
            to[lesser] == from[lesser]
                && !to.iter().any(Zero::is_zero)
                && (&from[greater] - &to[greater]).is_multiple_of(&from[lesser])
        };
        let rule = "a move takes a multiple of the lesser heap from the greater, and leaves some";
        Ok(proposal.objection_unless_lowering().or_else(|| (!is_move()).then(|| rule.into())))
    }
}
