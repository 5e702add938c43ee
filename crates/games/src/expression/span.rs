//! Bounds on an expression, from bounds on what it mentions.

use itertools::iproduct;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::{Binary, Clause, DigitFunction, Expression, Quantified, Quantifier, Question, Unary};

/// The least and the greatest.
pub type Span = [BigInt; 2];

fn around(numbers: impl IntoIterator<Item = Option<BigInt>>) -> Option<Span> {
    let numbers = numbers.into_iter().collect::<Option<Vec<_>>>()?;
    Some([numbers.iter().min()?.clone(), numbers.into_iter().max()?])
}

fn magnitude([least, greatest]: &Span) -> BigInt {
    least.abs().max(greatest.abs())
}

fn up_to(most: BigInt) -> Span {
    [BigInt::ZERO, most]
}

fn either_way(most: BigInt) -> Span {
    [-&most, most]
}

/// Of a number that can be negative only if one within `operand` can.
fn signed_like(operand: &Span, most: BigInt) -> Span {
    if operand[0].is_negative() { either_way(most) } else { up_to(most) }
}

impl Expression {
    /// Holds every value that it has without a fault. None if that is not known.
    pub fn span(
        &self,
        variables: &[Span],
        ask: &dyn Fn(&Question) -> Option<Span>,
    ) -> Option<Span> {
        let of = |operand: &Self| operand.span(variables, ask);
        match self {
            Self::Number(number) => Some([number.clone(), number.clone()]),
            Self::Variable(variable) => Some(variables[*variable].clone()),
            Self::Item(_, count) => around(variables[..*count].iter().flatten().cloned().map(Some)),
            Self::Ask(question, _) => ask(question),
            Self::Quantified(quantified) => quantified.span(variables, ask),
            Self::Chain(..)
            | Self::Unary(Unary::Not | Unary::Isprime | Unary::In(_), _)
            | Self::Binary(Binary::Equivalent | Binary::Implies | Binary::InPowers, _) => {
                Some(up_to(1.into()))
            }
            Self::Unary(operator, operand) => operator.span(of(operand)?),
            Self::Binary(operator, operands) => operator.span(of(&operands[0])?, of(&operands[1])?),
            Self::Conditional(operands) => {
                around([of(&operands[0])?, of(&operands[2])?].into_iter().flatten().map(Some))
            }
        }
    }

    /// The same without questions, but exact for a linear expression, where terms may cancel.
    pub fn tight_span(&self, variables: &[Span]) -> Option<Span> {
        let slopes: Option<Vec<_>> =
            (0..variables.len()).map(|variable| self.slope(variable)).collect();
        let Some(slopes) = slopes else { return self.span(variables, &|_| None) };
        around([false, true].map(|is_greatest| {
            let end = |(span, slope): (&Span, &i64)| {
                span[usize::from((*slope > 0) == is_greatest)].clone()
            };
            self.evaluate(&variables.iter().zip(&slopes).map(end).collect::<Vec<_>>()).ok()
        }))
    }

    /// About how many operators it works out. A loop that may stop early, or whose length is unknown, counts once.
    pub fn steps(&self, variables: &[Span]) -> f64 {
        let Self::Quantified(quantified) = self else {
            return 1.0
                + self.operands().into_iter().map(|operand| operand.steps(variables)).sum::<f64>();
        };
        let Some((variables, most_turns)) = quantified.scope(variables, &|_| None) else {
            return self.size() as f64;
        };
        let turns = match quantified.quantifier {
            Quantifier::All | Quantifier::Any => 1.0,
            _ => most_turns.to_f64().map_or(f64::MAX, |most_turns| most_turns / 2.0),
        };
        turns.max(1.0)
            * self.operands().into_iter().map(|operand| operand.steps(&variables)).sum::<f64>()
    }
}

impl Clause {
    /// Of a loop's variable.
    pub fn span(
        &self,
        variables: &[Span],
        ask: &dyn Fn(&Question) -> Option<Span>,
    ) -> Option<Span> {
        let of = |end: &Expression| end.span(variables, ask);
        match self {
            Self::If(_) => None,
            Self::Range { first, last, .. } => {
                let [least, _] = of(first)?;
                let [_, greatest] = of(last)?;
                Some([least.clone(), greatest.max(least)])
            }
            Self::List(items) => around(
                items.iter().map(of).collect::<Option<Vec<_>>>()?.concat().into_iter().map(Some),
            ),
        }
    }
}

impl Quantified {
    /// The spans of all the variables that its item sees, and a bound on its turns.
    fn scope(
        &self,
        variables: &[Span],
        ask: &dyn Fn(&Question) -> Option<Span>,
    ) -> Option<(Vec<Span>, BigInt)> {
        let mut variables = variables.get(..self.outer_variables)?.to_vec();
        let mut turns = BigInt::ONE;
        for clause in self.clauses.iter().filter(|clause| clause.is_loop()) {
            let span = clause.span(&variables, ask)?;
            let [least, greatest] = &span;
            let of_loop = match clause {
                Clause::Range { first, last, step } => {
                    let length = Expression::binary(Binary::Subtract, last.clone(), first.clone());
                    let length = length
                        .tight_span(&variables)
                        .map_or_else(|| greatest - least, |[_, longest]| longest);
                    let [shortest_step, _] = step.span(&variables, ask)?;
                    length.max(BigInt::ZERO) / shortest_step.max(BigInt::ONE) + 1
                }
                list => list.expressions().len().into(),
            };
            turns = Binary::Multiply.limited(turns, of_loop).ok()?;
            variables.push(span);
        }
        Some((variables, turns))
    }

    fn span(&self, variables: &[Span], ask: &dyn Fn(&Question) -> Option<Span>) -> Option<Span> {
        if matches!(self.quantifier, Quantifier::All | Quantifier::Any) {
            return Some(up_to(1.into()));
        }
        let (variables, turns) = self.scope(variables, ask)?;
        match self.quantifier {
            Quantifier::Min | Quantifier::Max => self.item.span(&variables, ask),
            Quantifier::Sum => {
                Binary::Multiply.span(self.item.span(&variables, ask)?, up_to(turns))
            }
            Quantifier::Xor => {
                Binary::Xor.span(self.item.span(&variables, ask)?, up_to(BigInt::ZERO))
            }
            _ => Some(up_to(turns)),
        }
    }
}

impl Unary {
    fn span(self, x: Span) -> Option<Span> {
        match self {
            Self::Negate | Self::Invert => around(x.map(|end| self.exact(end).ok())),
            Self::Isqrt => around(x.map(|end| self.exact(end.max(BigInt::ZERO)).ok())),
            Self::Bitlen | Self::Popcount => Some(up_to(magnitude(&x).bits().into())),
            // No place is more than this many times the one before.
            Self::Digits(DigitFunction::Shift, numeration) => {
                Some(up_to(magnitude(&x) * numeration.radix()))
            }
            _ => Some(up_to(magnitude(&x))),
        }
    }
}

impl Binary {
    fn span(self, x: Span, y: Span) -> Option<Span> {
        let corners = |x: &Span, y: &Span| {
            around(iproduct!(x, y).map(|(x, y)| self.limited(x.clone(), y.clone()).ok()))
        };
        let natural = y.clone().map(|end| end.max(BigInt::ZERO));
        let greater = magnitude(&x).max(magnitude(&y));
        match self {
            Self::Add | Self::Subtract | Self::Multiply | Self::Min | Self::Max => corners(&x, &y),
            Self::ShiftLeft | Self::ShiftRight => corners(&x, &natural),
            Self::Divide if y[0].is_positive() || y[1].is_negative() => corners(&x, &y),
            Self::Divide => Some(either_way(magnitude(&x))),
            Self::Remainder => Some(signed_like(&y, magnitude(&y))),
            Self::Power => {
                let [_, exponent] = natural;
                Some(signed_like(&x, self.limited(magnitude(&x).max(1.into()), exponent).ok()?))
            }
            Self::Gcd => Some(up_to(greater)),
            Self::Valuation => Some(up_to(magnitude(&x).bits().into())),
            Self::BitOr | Self::Xor | Self::BitAnd => {
                let power = BigInt::ONE << greater.bits();
                let is_signed = x[0].is_negative() || y[0].is_negative();
                Some(if is_signed { either_way(power) } else { up_to(power - 1) })
            }
            _ => around([x, y].into_iter().flatten().map(Some)),
        }
    }
}
