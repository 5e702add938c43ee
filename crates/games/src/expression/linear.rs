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

fn joined(needs_both: bool, x: Alternatives, y: Alternatives) -> Option<Alternatives> {
    if needs_both { both(&x, &y) } else { either(x, y) }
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
        self.comes_out(true, variables)
    }

    fn comes_out(&self, is_true: bool, variables: &[Linear]) -> Option<Alternatives> {
        if let Some(number) = self.linear(variables).and_then(|form| form.as_number()) {
            return Some(if (number != 0) == is_true { vec![Vec::new()] } else { Vec::new() });
        }
        match self {
            Self::Unary(Unary::Not, operand) => operand.comes_out(!is_true, variables),
            Self::Binary(operator @ (Binary::And | Binary::Or), operands) => {
                let [x, y] =
                    operands.each_ref().map(|operand| operand.comes_out(is_true, variables));
                joined((*operator == Binary::And) == is_true, x?, y?)
            }
            Self::Chain(first, rest) => {
                let lefts = [&**first].into_iter().chain(rest.iter().map(|(_, right)| right));
                let mut links = lefts.zip(rest).map(|(left, (comparison, right))| {
                    left.compared(*comparison, right, is_true, variables)
                });
                let first = links.next()??;
                links.try_fold(first, |so_far, link| joined(is_true, so_far, link?))
            }
            _ => self.compared(Comparison::Unequal, &Self::Number(0.into()), is_true, variables),
        }
    }

    fn compared(
        &self,
        comparison: Comparison,
        other: &Self,
        is_true: bool,
        variables: &[Linear],
    ) -> Option<Alternatives> {
        let exceeds = |high: &Self, low: &Self, by: i64| match low.linear(variables) {
            Some(low) => high.at_least(&low.plus_number(by)?, variables),
            None => low.at_most(&high.linear(variables)?.plus_number(-by)?, variables),
        };
        // Whether it comes out so where this one is less than the other, equal to it, and greater.
        match [-1, 0, 1].map(|difference| comparison.holds(&difference, &0) == is_true) {
            [false, true, false] => both(&exceeds(self, other, 0)?, &exceeds(other, self, 0)?),
            [true, false, true] => either(exceeds(self, other, 1)?, exceeds(other, self, 1)?),
            [true, if_equal, _] => exceeds(other, self, (!if_equal).into()),
            [false, if_equal, _] => exceeds(self, other, (!if_equal).into()),
        }
    }

    /// Where it is at least `floor`. That sees through `min`, `max`, `abs` and division by a positive number.
    pub fn at_least(&self, floor: &Linear, variables: &[Linear]) -> Option<Alternatives> {
        self.signed_at_least(1, floor, variables)
    }

    pub fn at_most(&self, ceiling: &Linear, variables: &[Linear]) -> Option<Alternatives> {
        self.signed_at_least(-1, &ceiling.times(-1)?, variables)
    }

    /// The same for its product with `sign`, which is 1 or −1.
    fn signed_at_least(
        &self,
        sign: i64,
        floor: &Linear,
        variables: &[Linear],
    ) -> Option<Alternatives> {
        if let Some(form) = self.linear(variables) {
            return Some(vec![vec![form.times(sign)?.plus(-1, floor)?]]);
        }
        let of =
            |operand: &Self, sign, floor: &Linear| operand.signed_at_least(sign, floor, variables);
        let (operator, [x, y]) = match self {
            Self::Unary(Unary::Abs, x) => {
                return joined(sign < 0, of(x, 1, floor)?, of(x, -1, floor)?);
            }
            Self::Binary(operator, operands) => (*operator, &**operands),
            _ => return None,
        };
        match (operator, x.linear(variables), y.linear(variables)) {
            (Binary::Min | Binary::Max, ..) => {
                let needs_both = (operator == Binary::Min) == (sign > 0);
                joined(needs_both, of(x, sign, floor)?, of(y, sign, floor)?)
            }
            (Binary::Add, Some(term), _) => of(y, sign, &floor.plus(-sign, &term)?),
            (Binary::Add, _, Some(term)) => of(x, sign, &floor.plus(-sign, &term)?),
            (Binary::Subtract, Some(term), _) => of(y, -sign, &floor.plus(-sign, &term)?),
            (Binary::Subtract, _, Some(term)) => of(x, sign, &floor.plus(sign, &term)?),
            (Binary::Divide, _, Some(divisor)) => {
                let divisor = divisor.as_number().filter(|&divisor| divisor > 0)?;
                // It rounds down, so a ceiling leaves room for a remainder.
                let room = if sign > 0 { 0 } else { divisor - 1 };
                of(x, sign, &floor.times(divisor)?.plus_number(-room)?)
            }
            _ => None,
        }
    }
}
