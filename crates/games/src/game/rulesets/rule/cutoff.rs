//! Sees when a loop can give no further move, as that of `n-k*k for k in 1..n` gives none past the root of n.
//!
//! A move needs each heap of its option to be at least 0, and each comparison among its conditions to hold. If one of those
//! never rises with the loop's variable, then after its first failure it fails for good.

use super::sieve::{conjuncts_after_loops, is_faultless};
use crate::expression::{Binary, Clause, Comparison, Expression, Unary};

/// What never rises in the last loop of a move, and is negative at no turn that gives an option.
///
/// None if there is no such thing but what is linear, which needs no help, or if a later turn could have a fault, which must be told.
pub(super) fn cutoff(
    heaps: usize,
    option: &[Expression],
    clauses: &[Clause],
) -> Option<Expression> {
    let Clause::Range { first, .. } = clauses.iter().rfind(|clause| clause.is_loop())? else {
        return None;
    };
    let variable = heaps + clauses.iter().filter(|clause| clause.is_loop()).count() - 1;
    let mut the_loop = Loop { heaps, variable, least: None };
    the_loop.least = the_loop.trend(first).and_then(|trend| trend.least);

    let conditions = conjuncts_after_loops(clauses);
    let is_safe = |part| is_faultless(part, &|part| the_loop.trend(part).is_some());
    if !option.iter().chain(conditions.iter().copied()).all(is_safe) {
        return None;
    }
    let needed = option.iter().cloned().chain(conditions.into_iter().flat_map(slacks));
    let falls = |needed: &Expression| {
        needed.slope(variable).is_none()
            && the_loop.trend(needed).is_some_and(|trend| trend.may_fall && !trend.may_rise)
    };
    Expression::joined(Binary::Min, needed.filter(falls).collect())
}

/// For each inequality of a chain, what is negative only where that fails.
fn slacks(condition: &Expression) -> Vec<Expression> {
    let Expression::Chain(first, links) = condition else { return Vec::new() };
    let lefts = std::iter::once(&**first).chain(links.iter().map(|(_, right)| right));
    let slack = |(left, (comparison, right)): (&Expression, &(_, Expression))| {
        let (greater, lesser) = match comparison {
            Comparison::Less | Comparison::AtMost => (right, left),
            Comparison::Greater | Comparison::AtLeast => (left, right),
            Comparison::Equal | Comparison::Unequal => return None,
        };
        Some(Expression::binary(Binary::Subtract, greater.clone(), lesser.clone()))
    };
    lefts.zip(links).filter_map(slack).collect()
}

struct Loop {
    heaps: usize,
    variable: usize,
    /// Of its variable, if that is known.
    least: Option<i64>,
}

/// What an expression may do from one turn to the next.
#[derive(Clone, Copy)]
struct Trend {
    may_rise: bool,
    may_fall: bool,
    /// It is never below this.
    least: Option<i64>,
}

impl Trend {
    fn fixed(least: Option<i64>) -> Self {
        Self { may_rise: false, may_fall: false, least }
    }

    fn is_at_least(self, number: i64) -> bool {
        self.least.is_some_and(|least| least >= number)
    }

    fn negated(self) -> Self {
        Self { may_rise: self.may_fall, may_fall: self.may_rise, least: None }
    }

    /// Of a function that falls with neither of the two.
    fn with(self, other: Self, least: impl Fn(i64, i64) -> Option<i64>) -> Self {
        Self {
            may_rise: self.may_rise || other.may_rise,
            may_fall: self.may_fall || other.may_fall,
            least: self.least.zip(other.least).and_then(|(own, other)| least(own, other)),
        }
    }
}

impl Loop {
    /// None unless each operator in it is monotone where it is used, and has a value there.
    fn trend(&self, expression: &Expression) -> Option<Trend> {
        match expression {
            _ if let Some(number) = expression.constant() => Some(Trend::fixed(Some(number))),
            Expression::Variable(variable) if *variable == self.variable => {
                Some(Trend { may_rise: true, may_fall: false, least: self.least })
            }
            Expression::Variable(other) => Some(Trend::fixed((*other < self.heaps).then_some(0))),
            Expression::Unary(Unary::Negate, operand) => Some(self.trend(operand)?.negated()),
            Expression::Unary(Unary::Isqrt, operand) => {
                let trend = self.trend(operand).filter(|trend| trend.is_at_least(0))?;
                Some(Trend { least: Some(0), ..trend })
            }
            Expression::Binary(operator, operands) => {
                let left = self.trend(&operands[0])?;
                let right = self.trend(&operands[1])?;
                trend_of_binary(*operator, left, right, operands[1].constant())
            }
            _ => None,
        }
    }
}

/// `number` is the right operand, if that is a constant.
fn trend_of_binary(
    operator: Binary,
    left: Trend,
    right: Trend,
    number: Option<i64>,
) -> Option<Trend> {
    let are_natural = left.is_at_least(0) && right.is_at_least(0);
    Some(match operator {
        Binary::Add => left.with(right, i64::checked_add),
        Binary::Subtract => {
            let least = number.and_then(i64::checked_neg);
            left.with(Trend { least, ..right.negated() }, i64::checked_add)
        }
        Binary::Min => left.with(right, |left, right| Some(left.min(right))),
        Binary::Max => {
            Trend { least: left.least.max(right.least), ..left.with(right, |_, _| None) }
        }
        Binary::Multiply if are_natural => left.with(right, i64::checked_mul),
        Binary::Divide if number? > 0 => left.with(right, i64::checked_div_euclid),
        Binary::ShiftLeft if are_natural => left.with(right, |left, _| Some(left)),
        // 0 to a power falls from 1 to 0.
        Binary::Power if are_natural && (left.is_at_least(1) || number.is_some()) => {
            left.with(right, |base, _| Some(base.min(1)))
        }
        _ => return None,
    })
}
