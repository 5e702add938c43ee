//! A condition on a loop's variable, tried on 64 turns at once.
//!
//! It serves conditions that only compare the variable with numbers that stay fixed while the loop runs, such as `k not in h`. The turns that
//! pass one comparison are an interval of bits, and the logical operators join those.

use std::ops::Range;

use super::machine::as_membership;
use super::{Binary, Comparison, Compiled, Expression, Unary};

#[derive(Debug)]
pub struct Sifter {
    /// The last that the condition has.
    variable: usize,
    test: Test,
}

#[derive(Debug)]
enum Test {
    /// The loop's variable equals one of these others.
    Among(Range<usize>),
    Compared(Outcomes, Compiled),
    /// The truth of one, compared with that of another.
    Truths(Outcomes, Box<[Test; 2]>),
    All(Box<[Test; 2]>),
    Any(Box<[Test; 2]>),
    Not(Box<Test>),
}

/// All ones if a comparison holds where its left side is less, is equal, and is greater.
type Outcomes = [u64; 3];

fn outcomes(comparison: Comparison) -> Outcomes {
    [-1, 0, 1].map(|order| if comparison.holds(&order, &0) { u64::MAX } else { 0 })
}

impl Sifter {
    pub fn new(condition: &Expression) -> Option<Self> {
        let last = std::cell::Cell::new(None);
        let is_plain = condition.all_parts_are(&|part| {
            if let Expression::Variable(variable) = part {
                last.set(last.get().max(Some(*variable)));
            }
            !matches!(part, Expression::Quantified(_))
        });
        let variable = last.get().filter(|_| is_plain)?;
        Some(Self { variable, test: Test::new(condition, variable)? })
    }

    /// Bit i says whether it holds where the variable after these is `first` + i. None if it is about another, or meets a fault.
    #[inline(always)]
    pub fn passing(&self, outer: &[i64], first: i64) -> Option<u64> {
        (outer.len() == self.variable).then(|| self.test.passing(outer, first))?
    }
}

impl Test {
    fn new(condition: &Expression, variable: usize) -> Option<Self> {
        let turn = Expression::Variable(variable);
        let fixed = |side: &Expression| {
            side.all_parts_are(&|part| *part != turn).then(|| Compiled::new(side.clone()))
        };
        let both =
            |left, right| Some(Box::new([Self::new(left, variable)?, Self::new(right, variable)?]));
        match condition {
            _ if let Some((member, list)) = as_membership(condition)
                && *member == turn
                && list.end <= variable =>
            {
                Some(Self::Among(list))
            }
            Expression::Chain(left, links) if let [(comparison, ref right)] = links[..] => {
                let [less, equal, greater] = outcomes(comparison);
                if **left == turn {
                    Some(Self::Compared([less, equal, greater], fixed(right)?))
                } else if *right == turn {
                    Some(Self::Compared([greater, equal, less], fixed(left)?))
                } else {
                    // Every test is 0 or 1, since an `and` or an `or` of those is.
                    Some(Self::Truths([less, equal, greater], both(left, right)?))
                }
            }
            Expression::Binary(Binary::And, sides) => both(&sides[0], &sides[1]).map(Self::All),
            Expression::Binary(Binary::Or, sides) => both(&sides[0], &sides[1]).map(Self::Any),
            Expression::Binary(Binary::Xor, sides) => {
                Some(Self::Truths(outcomes(Comparison::Unequal), both(&sides[0], &sides[1])?))
            }
            Expression::Unary(Unary::Not, operand) => {
                Some(Self::Not(Self::new(operand, variable)?.into()))
            }
            _ => None,
        }
    }

    fn passing(&self, outer: &[i64], first: i64) -> Option<u64> {
        // The turns before this number.
        let below = |number: i64| match number.saturating_sub(first) {
            ..=0 => 0,
            turns => u64::MAX >> (i64::from(u64::BITS) - turns).max(0),
        };
        let at = |number: i64| match number.saturating_sub(first) {
            turn @ 0..64 => 1 << turn,
            _ => 0,
        };
        let both =
            |[left, right]: &[Self; 2]| left.passing(outer, first).zip(right.passing(outer, first));
        Some(match self {
            Self::Among(list) => outer[list.clone()].iter().fold(0, |bits, &item| bits | at(item)),
            Self::Compared([less, equal, greater], other) => {
                let other = other.quickly(outer)?;
                below(other) & less | at(other) & equal | !(below(other) | at(other)) & greater
            }
            Self::Truths([less, equal, greater], sides) => {
                let (left, right) = both(sides)?;
                !left & right & less | !(left ^ right) & equal | left & !right & greater
            }
            Self::All(sides) => both(sides).map(|(left, right)| left & right)?,
            Self::Any(sides) => both(sides).map(|(left, right)| left | right)?,
            Self::Not(test) => !test.passing(outer, first)?,
        })
    }
}
