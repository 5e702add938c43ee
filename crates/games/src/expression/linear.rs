//! Expressions that are linear in some unknowns, and conditions that come down to such expressions.
//!
//! Everything here gives None for what it cannot be sure of: a product of unknowns, a fault, or a large number.

use itertools::iproduct;
use num_traits::ToPrimitive;

use super::{Binary, Comparison, Expression, Unary};

/// No number in a form is as far from 0, so a sum of a few cannot overflow.
const TOO_LARGE: u64 = 1 << 40;
const MOST_ALTERNATIVES: usize = 256;

/// A constant, plus a multiple of each unknown.
#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    pub constant: i64,
    pub slopes: Vec<i64>,
}

/// A condition. It holds where, for one of its lists, no form in the list is negative.
pub type Alternatives = Vec<Vec<Linear>>;

impl Linear {
    pub fn number(constant: i64, unknowns: usize) -> Option<Self> {
        (constant.unsigned_abs() < TOO_LARGE).then(|| Self { constant, slopes: vec![0; unknowns] })
    }

    pub fn unknown(unknown: usize, unknowns: usize) -> Self {
        Self { constant: 0, slopes: (0..unknowns).map(|other| (other == unknown).into()).collect() }
    }

    pub fn as_number(&self) -> Option<i64> {
        self.slopes.iter().all(|&slope| slope == 0).then_some(self.constant)
    }

    /// Itself, and `other` multiplied by `times`.
    pub fn plus(&self, times: i64, other: &Self) -> Option<Self> {
        let add = |x: i64, y: i64| {
            x.checked_add(times.checked_mul(y)?).filter(|sum| sum.unsigned_abs() < TOO_LARGE)
        };
        let slopes = self.slopes.iter().zip(&other.slopes).map(|(&x, &y)| add(x, y));
        Some(Self {
            constant: add(self.constant, other.constant)?,
            slopes: slopes.collect::<Option<_>>()?,
        })
    }

    pub fn times(&self, factor: i64) -> Option<Self> {
        Self::number(0, self.slopes.len())?.plus(factor, self)
    }

    pub fn plus_number(&self, number: i64) -> Option<Self> {
        self.plus(1, &Self::number(number, self.slopes.len())?)
    }

    /// With each unknown replaced by a form in other unknowns.
    pub fn substituted(&self, unknowns: &[Self]) -> Option<Self> {
        let constant = Self::number(self.constant, unknowns[0].slopes.len())?;
        self.slopes
            .iter()
            .zip(unknowns)
            .try_fold(constant, |sum, (&slope, form)| sum.plus(slope, form))
    }

    #[inline]
    pub fn is_negative_at(&self, unknowns: impl IntoIterator<Item = i64>) -> bool {
        let terms = self
            .slopes
            .iter()
            .zip(unknowns)
            .map(|(&slope, unknown)| i128::from(slope) * i128::from(unknown));
        terms.sum::<i128>() < (-self.constant).into()
    }

    /// Whether it is at least 0 wherever the unknowns are.
    pub fn is_never_negative(&self) -> bool {
        self.constant >= 0 && self.slopes.iter().all(|&slope| slope >= 0)
    }

    /// Whether it is below 0 wherever no unknown is.
    pub fn is_always_negative(&self) -> bool {
        self.constant < 0 && self.slopes.iter().all(|&slope| slope <= 0)
    }
}

pub fn both(x: &Alternatives, y: &Alternatives) -> Option<Alternatives> {
    let joined = iproduct!(x, y).map(|(x, y)| [&x[..], y].concat());
    (x.len() * y.len() <= MOST_ALTERNATIVES).then(|| joined.collect())
}

fn either(x: Alternatives, y: Alternatives) -> Option<Alternatives> {
    Some([x, y].concat()).filter(|all| all.len() <= MOST_ALTERNATIVES)
}

/// In each method, `variables` has the form of each variable. There is at least one.
impl Expression {
    pub fn linear(&self, variables: &[Linear]) -> Option<Linear> {
        let of = |operand: &Self| operand.linear(variables);
        let number = |number: i64| Linear::number(number, variables[0].slopes.len());
        match self {
            Self::Number(constant) => number(constant.to_i64()?),
            Self::Variable(variable) => Some(variables[*variable].clone()),
            Self::Unary(Unary::Negate, operand) => of(operand)?.times(-1),
            Self::Unary(operator, operand) => number(operator.machine(of(operand)?.as_number()?)?),
            Self::Binary(operator, operands) => {
                let [x, y] = [of(&operands[0])?, of(&operands[1])?];
                match (operator, x.as_number(), y.as_number()) {
                    (Binary::Add, ..) => x.plus(1, &y),
                    (Binary::Subtract, ..) => x.plus(-1, &y),
                    (Binary::Multiply, Some(factor), _) => y.times(factor),
                    (Binary::Multiply, _, Some(factor)) => x.times(factor),
                    (Binary::And, Some(0), _) => number(0),
                    (Binary::Or, Some(x), _) if x != 0 => number(x),
                    (Binary::Implies, Some(0), _) => number(1),
                    (_, x, y) => number(operator.machine(x?, y?)?),
                }
            }
            Self::Chain(first, rest) => {
                let mut left = of(first)?.as_number()?;
                let mut holds = true;
                for (comparison, right) in rest {
                    let right = of(right)?.as_number()?;
                    holds &= comparison.holds(&left, &right);
                    left = right;
                }
                number(holds.into())
            }
            Self::Conditional(operands) => {
                let [yes, condition, no] = &**operands;
                of(if of(condition)?.as_number()? != 0 { yes } else { no })
            }
            Self::Item(..) | Self::Ask(..) | Self::Quantified(_) => None,
        }
    }

    /// Where it is true.
    pub fn truth(&self, variables: &[Linear]) -> Option<Alternatives> {
        if let Some(form) = self.linear(variables) {
            return match form.as_number() {
                Some(0) => Some(Vec::new()),
                Some(_) => Some(vec![Vec::new()]),
                None => {
                    Some(vec![vec![form.plus_number(-1)?], vec![form.times(-1)?.plus_number(-1)?]])
                }
            };
        }
        match self {
            Self::Binary(Binary::And, operands) => {
                both(&operands[0].truth(variables)?, &operands[1].truth(variables)?)
            }
            Self::Binary(Binary::Or, operands) => {
                either(operands[0].truth(variables)?, operands[1].truth(variables)?)
            }
            Self::Chain(first, rest) => {
                let lefts = [&**first].into_iter().chain(rest.iter().map(|(_, right)| right));
                lefts.zip(rest).try_fold(vec![Vec::new()], |so_far, (left, (comparison, right))| {
                    both(&so_far, &left.compared(*comparison, right, variables)?)
                })
            }
            _ => None,
        }
    }

    fn compared(
        &self,
        comparison: Comparison,
        other: &Self,
        variables: &[Linear],
    ) -> Option<Alternatives> {
        let exceeds = |high: &Self, low: &Self, by: i64| {
            high.at_least(&low.linear(variables)?.plus_number(by)?, variables)
        };
        match comparison {
            Comparison::AtLeast => exceeds(self, other, 0),
            Comparison::Greater => exceeds(self, other, 1),
            Comparison::AtMost => exceeds(other, self, 0),
            Comparison::Less => exceeds(other, self, 1),
            Comparison::Equal => both(&exceeds(self, other, 0)?, &exceeds(other, self, 0)?),
            Comparison::Unequal => either(exceeds(self, other, 1)?, exceeds(other, self, 1)?),
        }
    }

    /// Where it is at least `floor`. That sees through `min`, `max` and division by a positive number.
    pub fn at_least(&self, floor: &Linear, variables: &[Linear]) -> Option<Alternatives> {
        if let Some(form) = self.linear(variables) {
            return Some(vec![vec![form.plus(-1, floor)?]]);
        }
        let Self::Binary(operator, operands) = self else { return None };
        let [x, y] = &**operands;
        match (operator, x.linear(variables), y.linear(variables)) {
            (Binary::Min, ..) => {
                both(&x.at_least(floor, variables)?, &y.at_least(floor, variables)?)
            }
            (Binary::Max, ..) => {
                either(x.at_least(floor, variables)?, y.at_least(floor, variables)?)
            }
            (Binary::Add, Some(term), _) => y.at_least(&floor.plus(-1, &term)?, variables),
            (Binary::Add, _, Some(term)) => x.at_least(&floor.plus(-1, &term)?, variables),
            (Binary::Subtract, _, Some(term)) => x.at_least(&floor.plus(1, &term)?, variables),
            (Binary::Divide, _, Some(divisor)) => x.at_least(
                &floor.times(divisor.as_number().filter(|&divisor| divisor > 0)?)?,
                variables,
            ),
            _ => None,
        }
    }
}
