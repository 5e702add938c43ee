//! An expression whose `/` divides exactly, as one integer expression over another.

use grundy_base::error::{Error, Result};
use num_bigint::BigInt;

use super::{Binary, Expression, Unary};

/// Each sum of fractions repeats their denominators, so a long one is refused before it grows past this.
const LARGEST_SIZE: usize = 1000;

/// The denominator is 0 just where the expression divides by 0.
#[derive(Clone)]
pub struct Fraction {
    pub numerator: Expression,
    /// None for 1.
    pub denominator: Option<Expression>,
}

fn times(x: Expression, y: &Option<Expression>) -> Expression {
    y.iter().cloned().fold(x, |x, y| Expression::binary(Binary::Multiply, x, y))
}

fn product(x: &Option<Expression>, y: &Option<Expression>) -> Option<Expression> {
    x.clone().map(|x| times(x, y)).or_else(|| y.clone())
}

impl Expression {
    fn has_ratio(&self) -> bool {
        matches!(self, Self::Binary(Binary::Ratio, _))
            || self.operands().into_iter().any(Self::has_ratio)
    }

    /// Neither part has a [`Binary::Ratio`].
    pub fn as_fraction(&self) -> Result<Fraction> {
        let fraction = match self {
            _ if !self.has_ratio() => Fraction { numerator: self.clone(), denominator: None },
            Self::Unary(Unary::Negate, operand) => {
                let Fraction { numerator, denominator } = operand.as_fraction()?;
                Fraction { numerator: Self::Unary(Unary::Negate, numerator.into()), denominator }
            }
            Self::Unary(Unary::Abs, operand) => {
                operand.as_fraction()?.with_both(|part| Self::Unary(Unary::Abs, part.into()))
            }
            Self::Binary(Binary::Power, operands) if !operands[1].has_ratio() => {
                let raised = |part| Self::binary(Binary::Power, part, operands[1].clone());
                operands[0].as_fraction()?.with_both(raised)
            }
            Self::Binary(operator, operands) => Fraction::combined(
                *operator,
                operands[0].as_fraction()?,
                operands[1].as_fraction()?,
            )?,
            Self::Conditional(operands) if !operands[1].has_ratio() => {
                let [if_true, if_false] = [operands[0].as_fraction()?, operands[2].as_fraction()?];
                let either = |x, y| Self::Conditional([x, operands[1].clone(), y].into());
                let or_one = |part: Option<Self>| part.unwrap_or(Self::Number(BigInt::ONE));
                Fraction {
                    numerator: either(if_true.numerator, if_false.numerator),
                    denominator: Some(either(
                        or_one(if_true.denominator),
                        or_one(if_false.denominator),
                    )),
                }
            }
            _ => return Err(needs_integer()),
        };
        match fraction.denominator.iter().chain([&fraction.numerator]).map(Self::size).max() {
            Some(size) if size > LARGEST_SIZE && self.has_ratio() => {
                Err(Error::too_large("the formula has too many fractions"))
            }
            _ => Ok(fraction),
        }
    }
}

fn needs_integer() -> Error {
    Error::bad_input(
        "in x and y, `/` gives a fraction, which can stand only in + - * / **, abs, min, max and the branches of an `if`; `//` rounds down",
    )
}

impl Fraction {
    fn with_both(self, change: impl Fn(Expression) -> Expression) -> Self {
        Self { numerator: change(self.numerator), denominator: self.denominator.map(change) }
    }

    fn combined(operator: Binary, x: Self, y: Self) -> Result<Self> {
        let common = product(&x.denominator, &y.denominator);
        let left = times(x.numerator.clone(), &y.denominator);
        let right = times(y.numerator.clone(), &x.denominator);
        let (numerator, denominator) = match operator {
            Binary::Add | Binary::Subtract => (Expression::binary(operator, left, right), common),
            Binary::Multiply => (Expression::binary(operator, x.numerator, y.numerator), common),
            // The divisor's denominator stays below the line too, in case it is 0.
            Binary::Ratio => (times(left, &y.denominator), Some(times(right, &y.denominator))),
            // Over a square, which is not negative, the numerators are in the order of the fractions.
            Binary::Min | Binary::Max => (
                Expression::binary(operator, times(left, &common), times(right, &common)),
                product(&common, &common),
            ),
            _ => return Err(needs_integer()),
        };
        Ok(Self { numerator, denominator })
    }
}
