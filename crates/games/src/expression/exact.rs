//! What an expression means, on integers of any size. Operators are Python's, with `/` as its `//`.

use grundy_base::error::{Error, Result};
use grundy_base::watch::{UNWATCHED, Watch};
use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{Pow, Signed, ToPrimitive, Zero};

use super::series::divided_out;
use super::{Binary, Expression, MOST_TURNS, Question, Stop, Unary};

pub const MAX_BITS: u64 = 1_000_000;
/// Up to this length, any operation takes well under a millisecond.
const LONG_BITS: u64 = 4096;

/// Gets each question that is reached, with the values of its arguments.
type Answers<'a, E> = dyn FnMut(&Question, Vec<BigInt>) -> Result<BigInt, E> + 'a;

impl Expression {
    pub fn evaluate(&self, variables: &[BigInt]) -> Result<BigInt> {
        self.watched(variables, &UNWATCHED)
    }

    /// The same, unless the watch stops it.
    pub fn watched(&self, variables: &[BigInt], watch: &Watch) -> Result<BigInt> {
        self.answered(variables, watch, &mut |question, _| {
            Err(Error::bad_input(format!("`{}` cannot be asked here", question.name())))
        })
    }

    /// The same for a formula, whose questions `ask` answers.
    pub fn answered<E: Stop>(
        &self,
        variables: &[BigInt],
        watch: &Watch,
        ask: &mut Answers<E>,
    ) -> Result<BigInt, E> {
        match self {
            Self::Ask(question, given) => {
                let given = given
                    .iter()
                    .map(|argument| argument.answered(variables, watch, ask))
                    .collect::<Result<_, E>>()?;
                ask(question, given)
            }
            Self::Quantified(quantified) => {
                let mut turns = 0;
                let folded = quantified.fold(variables, MOST_TURNS, &mut |part, variables| {
                    turns += 1;
                    watch.poll_at(turns)?;
                    part.answered(variables, watch, ask)
                });
                Ok(within_limit(folded?)?)
            }
            Self::Number(number) => Ok(number.clone()),
            Self::Variable(variable) => Ok(variables[*variable].clone()),
            Self::Item(place, count) => {
                let place = place.answered(variables, watch, ask)?;
                let item = place.to_usize().and_then(|place| variables[..*count].get(place));
                item.cloned().ok_or_else(|| E::no_item(&place, *count))
            }
            Self::Unary(operator, operand) => {
                Ok(operator.exact(operand.answered(variables, watch, ask)?)?)
            }
            Self::Binary(operator, operands) => {
                let left = operands[0].answered(variables, watch, ask)?;
                match (operator, left.is_zero()) {
                    (Binary::And, true) | (Binary::Or, false) => Ok(left),
                    (Binary::Implies, true) => Ok(BigInt::ONE),
                    _ => {
                        let right = operands[1].answered(variables, watch, ask)?;
                        Ok(operator.watched(left, right, watch)?)
                    }
                }
            }
            Self::Chain(first, rest) => {
                let mut left = first.answered(variables, watch, ask)?;
                for (comparison, right) in rest {
                    let right = right.answered(variables, watch, ask)?;
                    if !comparison.holds(&left, &right) {
                        return Ok(BigInt::ZERO);
                    }
                    left = right;
                }
                Ok(BigInt::ONE)
            }
            Self::Conditional(operands) => {
                let is_false = operands[1].answered(variables, watch, ask)?.is_zero();
                operands[if is_false { 2 } else { 0 }].answered(variables, watch, ask)
            }
        }
    }
}

impl Unary {
    pub(super) fn exact(self, x: BigInt) -> Result<BigInt> {
        Ok(match self {
            Self::Negate => -x,
            Self::Invert => !x,
            Self::Not => x.is_zero().into(),
            Self::Abs => x.abs(),
            Self::Isqrt => natural(x, "the number in `isqrt`")?.sqrt().into(),
            Self::Isprime if x.is_negative() => BigInt::ZERO,
            Self::Isprime => {
                let x = x.to_u64().ok_or_else(|| Error::too_large("`isprime` stops at 2^64"))?;
                super::is_prime(x).into()
            }
            Self::Bitlen => x.bits().into(),
            Self::Popcount => x.magnitude().count_ones().into(),
            Self::Digits(function, numeration) => function.exact(numeration, x.magnitude())?.into(),
            Self::In(figures) => {
                figures.contains(&x).expect("these integers cannot overflow").into()
            }
        })
    }
}

impl Binary {
    /// The time of one operation grows faster than its numbers, so each on long ones is followed by a poll.
    fn watched(self, mut x: BigInt, mut y: BigInt, watch: &Watch) -> Result<BigInt> {
        // Only a gcd can take seconds. Steps of Euclid's algorithm shorten it, and leave it the same.
        while self == Self::Gcd && x.bits().max(y.bits()) > LONG_BITS && !y.is_zero() {
            watch.poll()?;
            x %= &y;
            std::mem::swap(&mut x, &mut y);
        }
        let operand_bits = x.bits();
        let result = self.limited(x, y)?;
        if operand_bits.max(result.bits()) > LONG_BITS {
            watch.poll()?;
        }
        Ok(result)
    }

    pub(super) fn limited(self, x: BigInt, y: BigInt) -> Result<BigInt> {
        within_limit(self.exact(x, y)?)
    }

    /// Where there is a short circuit, `x` has not taken it.
    fn exact(self, x: BigInt, y: BigInt) -> Result<BigInt> {
        Ok(match self {
            Self::Equivalent => (x.is_zero() == y.is_zero()).into(),
            Self::Implies => (!y.is_zero()).into(),
            Self::Or | Self::And => y,
            Self::BitOr => x | y,
            Self::Xor => x ^ y,
            Self::BitAnd => x & y,
            Self::ShiftLeft | Self::ShiftRight => {
                // Any longer shift has the same outcome.
                let bits = natural(y, "a shift")?.to_u64().unwrap_or(u64::MAX).min(MAX_BITS + 1);
                if self == Self::ShiftLeft { x << bits } else { x >> bits }
            }
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide | Self::Remainder if y.is_zero() => {
                return Err(Error::bad_input("division by zero"));
            }
            Self::Divide => x.div_floor(&y),
            Self::Ratio => unreachable!("it has been taken out"),
            Self::Remainder => x.mod_floor(&y),
            Self::Power => power(x, &natural(y, "an exponent")?)?,
            Self::Min => x.min(y),
            Self::Max => x.max(y),
            Self::Gcd => x.gcd(&y),
            Self::Valuation | Self::InPowers if y < 2.into() => {
                return Err(Error::bad_input(
                    "the base of `valuation` or `powers` must be at least 2",
                ));
            }
            Self::Valuation if x.is_zero() => {
                return Err(Error::bad_input("0 has no `valuation`, since every power divides it"));
            }
            Self::Valuation => divided_out(x.into_parts().1, y.magnitude()).0.into(),
            Self::InPowers => (x.is_positive()
                && divided_out(x.into_parts().1, y.magnitude()).1 == BigUint::ONE)
                .into(),
        })
    }
}

fn natural(number: BigInt, role: &str) -> Result<BigUint> {
    number.try_into().map_err(|_| Error::bad_input(format!("{role} cannot be negative")))
}

pub fn power(base: BigInt, exponent: &BigUint) -> Result<BigInt> {
    if base.bits() <= 1 {
        return Ok(match base.sign() {
            Sign::NoSign if !exponent.is_zero() => base,
            _ if exponent.bit(0) => base,
            _ => BigInt::ONE,
        });
    }
    let fits = |exponent: &u64| exponent.saturating_mul(base.bits() - 1) < MAX_BITS;
    let exponent = exponent.to_u64().filter(fits).ok_or_else(too_long)?;
    within_limit(Pow::pow(base, exponent))
}

pub fn within_limit(number: BigInt) -> Result<BigInt> {
    if number.bits() > MAX_BITS { Err(too_long()) } else { Ok(number) }
}

fn too_long() -> Error {
    Error::too_large("a number may have at most a million bits")
}
