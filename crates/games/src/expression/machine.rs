//! An expression compiled to closures on machine integers.
//!
//! A closure gives up at an overflow or a fault, and the exact evaluation then says what is right.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use grundy_base::error::{Error, Result};
use grundy_base::watch::Watch;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::series::small_divided_out;
use super::{Binary, Comparison, Expression, Quantified, Unary};

/// A closure cannot be told to stop, so it gives up after this many steps of a quantifier.
const MOST_STEPS: u64 = 1 << 22;

#[derive(Debug)]
pub struct Compiled {
    pub expression: Expression,
    code: Code,
}

impl Compiled {
    pub fn new(expression: Expression) -> Self {
        Self { code: Code::new(&expression), expression }
    }

    /// The value, or the nearest that a machine integer comes to it.
    #[inline(always)]
    pub fn clamped(&self, variables: &[i64], watch: &Watch) -> Result<i64> {
        self.code.run(variables).map_or_else(|| self.exactly(variables, watch), Ok)
    }

    /// None at an overflow or a fault.
    #[inline(always)]
    pub fn quickly(&self, variables: &[i64]) -> Option<i64> {
        self.code.run(variables)
    }

    /// What it adds to the variable after these, if that is all that it does.
    pub fn shift_of_next(&self, outer: &[i64]) -> Option<i64> {
        match self.code {
            Code::Offset(x, number) if x == outer.len() => Some(number),
            Code::Sum(x, y) if x.max(y) == outer.len() => outer.get(x.min(y)).copied(),
            Code::Difference(x, y) if x == outer.len() => outer.get(y)?.checked_neg(),
            _ => None,
        }
    }

    /// Where it holds, if it only compares this variable with a number.
    pub fn range_of(&self, variable: usize) -> Option<RangeInclusive<i64>> {
        match &self.code {
            Code::Within(x, range) if *x == variable => Some(range.clone()),
            _ => None,
        }
    }

    #[cold]
    fn exactly(&self, variables: &[i64], watch: &Watch) -> Result<i64> {
        let variables: Vec<_> = variables.iter().copied().map(BigInt::from).collect();
        let value = self.expression.watched(&variables, watch)?;
        Ok(value.to_i64().unwrap_or(if value.is_negative() { i64::MIN } else { i64::MAX }))
    }
}

type Closure = Box<dyn Fn(&[i64]) -> Option<i64> + Send + Sync>;

/// The commonest forms need no call.
enum Code {
    Number(i64),
    /// A variable plus a number.
    Offset(usize, i64),
    Sum(usize, usize),
    Difference(usize, usize),
    /// Whether a variable lies in a range.
    Within(usize, RangeInclusive<i64>),
    Closure(Closure),
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Code")
    }
}

impl Code {
    #[inline(always)]
    fn run(&self, variables: &[i64]) -> Option<i64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Offset(x, number) => variables[x].checked_add(number),
            Self::Sum(x, y) => variables[x].checked_add(variables[y]),
            Self::Difference(x, y) => variables[x].checked_sub(variables[y]),
            Self::Within(x, ref range) => {
                Some((*range.start() <= variables[x] && variables[x] <= *range.end()).into())
            }
            Self::Closure(ref closure) => closure(variables),
        }
    }

    fn closure(closure: impl Fn(&[i64]) -> Option<i64> + Send + Sync + 'static) -> Self {
        Self::Closure(Box::new(closure))
    }

    fn new(expression: &Expression) -> Self {
        match expression {
            Expression::Number(number) => {
                number.to_i64().map_or_else(|| Self::closure(|_| None), Self::Number)
            }
            Expression::Variable(variable) => Self::Offset(*variable, 0),
            &Expression::Item(ref place, count) => {
                let place = Self::new(place);
                Self::closure(move |variables| {
                    variables[..count].get(place.run(variables)? as usize).copied()
                })
            }
            _ if let Some((member, list)) = as_membership(expression) => {
                let member = Self::new(member);
                Self::closure(move |variables| {
                    let member = member.run(variables)?;
                    Some(
                        variables[list.clone()]
                            .iter()
                            .fold(false, |is_in, &heap| is_in | (heap == member))
                            .into(),
                    )
                })
            }
            Expression::Ask(..) => Self::closure(|_| None),
            Expression::Quantified(quantified) if let Some(unrolled) = quantified.unrolled() => {
                Self::new(&unrolled)
            }
            Expression::Quantified(quantified) => Self::quantified(quantified),
            &Expression::Unary(operator, ref operand) => {
                let operand = Self::new(operand);
                Self::closure(move |variables| operator.machine(operand.run(variables)?))
            }
            Expression::Binary(operator, operands) => {
                Self::binary(*operator, Self::new(&operands[0]), Self::new(&operands[1]))
            }
            Expression::Chain(left, links) if let [(comparison, ref right)] = links[..] => {
                let left = Self::new(left);
                let right = Self::new(right);
                let holds = [-1, 0, 1].map(|order| i64::from(comparison.holds(&order, &0)));
                if let (&Self::Offset(x, 0), &Self::Number(number), false) =
                    (&left, &right, comparison == Comparison::Unequal)
                    && let (Some(below), Some(above)) =
                        (number.checked_sub(1), number.checked_add(1))
                {
                    let first = if holds[0] == 1 { i64::MIN } else { above - holds[1] };
                    return Self::Within(
                        x,
                        first..=if holds[2] == 1 { i64::MAX } else { below + holds[1] },
                    );
                }
                Self::closure(move |variables| {
                    let order = left.run(variables)?.cmp(&right.run(variables)?);
                    Some(holds[(order as i8 + 1) as usize])
                })
            }
            Expression::Chain(first, rest) => {
                let first = Self::new(first);
                let rest: Vec<_> = rest.iter().map(|(sign, x)| (*sign, Self::new(x))).collect();
                Self::closure(move |variables| {
                    let mut left = first.run(variables)?;
                    for (comparison, right) in &rest {
                        let right = right.run(variables)?;
                        if !comparison.holds(&left, &right) {
                            return Some(0);
                        }
                        left = right;
                    }
                    Some(1)
                })
            }
            Expression::Conditional(operands) => {
                let [yes, condition, no] = operands.each_ref().map(Self::new);
                Self::closure(move |variables| {
                    if condition.run(variables)? != 0 { &yes } else { &no }.run(variables)
                })
            }
        }
    }

    /// One within another is left to exact work, since their steps would multiply.
    fn quantified(quantified: &Quantified) -> Self {
        let Quantified { quantifier, ref item, ref clauses, outer_variables, .. } = *quantified;
        let is_plain = |part: &Expression| {
            part.all_parts_are(&|part| !matches!(part, Expression::Quantified(_)))
        };
        if !clauses.iter().flat_map(|clause| clause.expressions()).chain([item]).all(is_plain) {
            return Self::closure(|_| None);
        }
        let clauses = clauses.iter().map(|clause| clause.map(Self::new)).collect();
        let compiled = Quantified {
            quantifier,
            item: Self::new(item),
            clauses,
            outer_variables,
            names: Vec::new(),
        };
        Self::closure(move |variables| {
            let mut steps = 0..MOST_STEPS;
            let mut run = |code: &Self, variables: &[i64]| {
                steps.next().and_then(|_| code.run(variables)).ok_or_else(Error::cancelled)
            };
            compiled.fold(variables, MOST_STEPS, &mut run).ok()
        })
    }

    fn binary(operator: Binary, left: Self, right: Self) -> Self {
        match (operator, &left, &right) {
            (Binary::Add, &Self::Offset(x, 0), &Self::Offset(y, 0)) => Self::Sum(x, y),
            (Binary::Subtract, &Self::Offset(x, 0), &Self::Offset(y, 0)) => Self::Difference(x, y),
            (Binary::Add, &Self::Offset(x, 0), &Self::Number(number)) => Self::Offset(x, number),
            (Binary::Subtract, &Self::Offset(x, 0), &Self::Number(number @ 0..)) => {
                Self::Offset(x, -number)
            }
            _ => Self::closure(move |variables| match (operator, left.run(variables)?) {
                (Binary::And, 0) => Some(0),
                (Binary::Or, x) if x != 0 => Some(x),
                (Binary::Implies, 0) => Some(1),
                (_, x) => operator.machine(x, right.run(variables)?),
            }),
        }
    }
}

/// For `x in heaps`, which is a row of `or`s: x, and the variables, which are neighbours.
pub(super) fn as_membership(expression: &Expression) -> Option<(&Expression, Range<usize>)> {
    match expression {
        Expression::Binary(Binary::Or, operands) => {
            let (member, last) = as_membership(&operands[1])?;
            let (same, earlier) = as_membership(&operands[0])?;
            (same == member && earlier.end == last.start)
                .then_some((member, earlier.start..last.end))
        }
        Expression::Chain(member, links)
            if let [(Comparison::Equal, Expression::Variable(heap))] = links[..] =>
        {
            Some((member, heap..heap + 1))
        }
        _ => None,
    }
}

impl Unary {
    #[inline(always)]
    pub fn machine(self, x: i64) -> Option<i64> {
        match self {
            Self::Negate => x.checked_neg(),
            Self::Invert => Some(!x),
            Self::Not => Some((x == 0).into()),
            Self::Abs => x.checked_abs(),
            Self::Isqrt => x.checked_isqrt(),
            Self::Isprime => Some(u64::try_from(x).is_ok_and(super::is_prime).into()),
            Self::Bitlen => Some((u64::BITS - x.unsigned_abs().leading_zeros()).into()),
            Self::Popcount => Some(x.unsigned_abs().count_ones().into()),
            Self::Digits(function, numeration) => {
                function.machine(numeration, x.unsigned_abs())?.try_into().ok()
            }
            Self::In(figures) => figures.contains(&x).map(i64::from),
        }
    }
}

impl Binary {
    /// Where there is a short circuit, `x` has not taken it.
    #[inline(always)]
    pub fn machine(self, x: i64, y: i64) -> Option<i64> {
        let shift = || u32::try_from(y).ok().filter(|&bits| bits < 63);
        match self {
            Self::Equivalent => Some(((x == 0) == (y == 0)).into()),
            Self::Implies => Some((y != 0).into()),
            Self::Or | Self::And => Some(y),
            Self::BitOr => Some(x | y),
            Self::Xor => Some(x ^ y),
            Self::BitAnd => Some(x & y),
            Self::ShiftLeft => x.checked_mul(1 << shift()?),
            Self::ShiftRight => Some(x >> shift()?),
            Self::Add => x.checked_add(y),
            Self::Subtract => x.checked_sub(y),
            Self::Multiply => x.checked_mul(y),
            Self::Divide => x.checked_div(y).map(|_| Integer::div_floor(&x, &y)),
            Self::Ratio => None,
            Self::Remainder if x >= 0 && y > 0 => Some((x as u64 % y as u64) as i64),
            Self::Remainder => x.checked_rem(y).map(|_| x.mod_floor(&y)),
            Self::Power => x.checked_pow(y.try_into().ok()?),
            Self::Min => Some(x.min(y)),
            Self::Max => Some(x.max(y)),
            Self::Gcd => x.unsigned_abs().gcd(&y.unsigned_abs()).try_into().ok(),
            Self::Valuation | Self::InPowers if y < 2 => None,
            Self::Valuation => {
                (x != 0).then(|| small_divided_out(x.unsigned_abs(), y as u64).0 as i64)
            }
            Self::InPowers => Some((x > 0 && small_divided_out(x as u64, y as u64).1 == 1).into()),
        }
    }
}
