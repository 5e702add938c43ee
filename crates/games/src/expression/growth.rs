//! How an expression changes when a variable gains 1, from its text alone. That is how a rule is shown to allow ever more.
//!
//! Each operator has bounds on its change, from those on its operands. So x / 3 gains 0 or 1 where x gains 1, and x − x / 3 does too.
//! The variables are natural numbers. Whatever has such bounds also has a value everywhere, since it divides only by positive constants,
//! and takes roots only of what starts at 0 or more and never falls.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use super::{Binary, Expression, Unary};

const GREATEST_EXPONENT: u8 = 8;

/// The least and the greatest change. None is no bound.
#[derive(Clone, Default)]
pub struct Growth {
    pub least: Option<BigInt>,
    pub most: Option<BigInt>,
}

impl Growth {
    fn exactly(change: BigInt) -> Self {
        Self { least: Some(change.clone()), most: Some(change) }
    }

    pub fn never_falls(&self) -> bool {
        self.least.as_ref().is_some_and(|least| !least.is_negative())
    }

    pub fn is_at_most(&self, change: u8) -> bool {
        self.most.as_ref().is_some_and(|most| *most <= change.into())
    }

    fn joined(
        self,
        other: Self,
        least: fn(BigInt, BigInt) -> BigInt,
        most: fn(BigInt, BigInt) -> BigInt,
    ) -> Self {
        Self {
            least: self.least.zip(other.least).map(|(x, y)| least(x, y)),
            most: self.most.zip(other.most).map(|(x, y)| most(x, y)),
        }
    }

    fn plus(self, other: Self) -> Self {
        self.joined(other, |x, y| x + y, |x, y| x + y)
    }

    fn times(self, factor: &BigInt) -> Self {
        let [least, most] = [self.least, self.most].map(|bound| bound.map(|bound| bound * factor));
        if factor.is_negative() { Self { least: most, most: least } } else { Self { least, most } }
    }

    fn negated(self) -> Self {
        self.times(&-BigInt::ONE)
    }

    fn divided(self, divisor: &BigInt) -> Self {
        Self {
            least: self.least.map(|least| least.div_floor(divisor)),
            most: self.most.map(|most| Integer::div_ceil(&most, divisor)),
        }
    }

    /// Of a product of natural numbers that never fall.
    fn of_product(self, other: Self) -> Self {
        let is_fixed = self.is_at_most(0) && other.is_at_most(0);
        Self { least: Some(BigInt::ZERO), most: is_fixed.then_some(BigInt::ZERO) }
    }
}

impl Expression {
    /// For each of so many variables. None where no rule here applies.
    pub fn growth(&self, variables: usize) -> Option<Vec<Growth>> {
        let at_origin = |operand: &Self| operand.evaluate(&vec![BigInt::ZERO; variables]).ok();
        let constant = |operand: &Self| {
            let is_fixed = |part: &Self| !matches!(part, Self::Variable(_) | Self::Quantified(_));
            operand.all_parts_are(&is_fixed).then(|| at_origin(operand))?
        };
        let of = |operand: &Self| operand.growth(variables);
        let of_natural = |operand: &Self| {
            let rising = of(operand).filter(|growth| growth.iter().all(Growth::never_falls))?;
            (!at_origin(operand)?.is_negative()).then_some(rising)
        };
        let each = |growth: Vec<Growth>, change: &dyn Fn(Growth) -> Growth| {
            Some(growth.into_iter().map(change).collect())
        };
        let both = |x: Vec<Growth>, y: Vec<Growth>, combine: fn(Growth, Growth) -> Growth| {
            Some(x.into_iter().zip(y).map(|(x, y)| combine(x, y)).collect())
        };

        let (operator, [x, y]) = match self {
            Self::Variable(own) => {
                return Some(
                    (0..variables).map(|other| Growth::exactly((other == *own).into())).collect(),
                );
            }
            _ if constant(self).is_some() => {
                return Some(vec![Growth::exactly(BigInt::ZERO); variables]);
            }
            Self::Unary(Unary::Negate, operand) => return each(of(operand)?, &Growth::negated),
            Self::Unary(Unary::Isqrt | Unary::Bitlen, operand) => {
                return each(of_natural(operand)?, &|growth| Growth {
                    least: Some(BigInt::ZERO),
                    ..growth
                });
            }
            Self::Binary(operator, operands) => (*operator, &**operands),
            _ => return None,
        };
        let right = constant(y);
        match (operator, right.as_ref().filter(|number| number.is_positive())) {
            (Binary::Add, _) => both(of(x)?, of(y)?, Growth::plus),
            (Binary::Subtract, _) => both(of(x)?, of(y)?, |x, y| x.plus(y.negated())),
            (Binary::Multiply, _) if let Some(factor) = constant(x) => {
                each(of(y)?, &|y| y.times(&factor))
            }
            (Binary::Multiply, _) if let Some(factor) = &right => {
                each(of(x)?, &|x| x.times(factor))
            }
            (Binary::Multiply, _) => both(of_natural(x)?, of_natural(y)?, Growth::of_product),
            (Binary::Power, Some(exponent)) if *exponent <= GREATEST_EXPONENT.into() => {
                each(of_natural(x)?, &|base| base.clone().of_product(base))
            }
            (Binary::Divide, Some(divisor)) => each(of(x)?, &|x| x.divided(divisor)),
            (Binary::ShiftRight, Some(bits)) => {
                let divisor = BigInt::ONE << u8::try_from(bits).ok()?;
                each(of(x)?, &|x| x.divided(&divisor))
            }
            (Binary::Remainder, Some(divisor)) => {
                each(of(x)?, &|x| x.clone().plus(x.divided(divisor).times(divisor).negated()))
            }
            (Binary::Min | Binary::Max, _) => {
                both(of(x)?, of(y)?, |x, y| x.joined(y, Ord::min, Ord::max))
            }
            _ => None,
        }
    }
}
