//! Integer expressions: the tree, its exact value, and a quick form on machine integers.

mod exact;
mod machine;

use num_bigint::BigInt;

pub use exact::{MAX_BITS, power, within_limit};
pub use machine::Compiled;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expression {
    Number(BigInt),
    /// By its place among the names in scope.
    Variable(usize),
    Unary(Unary, Box<Expression>),
    Binary(Binary, Box<[Expression; 2]>),
    /// `a < b <= c`: each operand is worked out once, and none after a comparison fails.
    Chain(Box<Expression>, Vec<(Comparison, Expression)>),
    /// The first if the second is true, and else the third.
    Conditional(Box<[Expression; 3]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Invert,
    Not,
    Abs,
    Isqrt,
    Isprime,
    Bitlen,
    Popcount,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Equivalent,
    Implies,
    Or,
    And,
    BitOr,
    Xor,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    #[inline(always)]
    fn holds<T: Ord>(self, left: &T, right: &T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        }
    }
}

impl Expression {
    pub fn binary(operator: Binary, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    fn operands(&self) -> Vec<&Self> {
        match self {
            Self::Number(_) | Self::Variable(_) => Vec::new(),
            Self::Unary(_, operand) => vec![operand],
            Self::Binary(_, operands) => operands.iter().collect(),
            Self::Chain(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect()
            }
            Self::Conditional(operands) => operands.iter().collect(),
        }
    }

    fn mentions(&self, variable: usize) -> bool {
        *self == Self::Variable(variable)
            || self.operands().into_iter().any(|operand| operand.mentions(variable))
    }

    /// What the expression gains when the variable gains 1, if that is always the same.
    pub fn slope(&self, variable: usize) -> Option<i64> {
        let scaled = |factor: &BigInt, operand: &Self| {
            operand.slope(variable)?.checked_mul(factor.try_into().ok()?)
        };
        match self {
            Self::Variable(own) => Some((*own == variable).into()),
            Self::Unary(Unary::Negate, operand) => operand.slope(variable)?.checked_neg(),
            Self::Binary(operator, operands) => match (operator, &**operands) {
                (Binary::Add, [x, y]) => x.slope(variable)?.checked_add(y.slope(variable)?),
                (Binary::Subtract, [x, y]) => x.slope(variable)?.checked_sub(y.slope(variable)?),
                (Binary::Multiply, [Self::Number(factor), x] | [x, Self::Number(factor)]) => {
                    scaled(factor, x)
                }
                _ => (!self.mentions(variable)).then_some(0),
            },
            _ => (!self.mentions(variable)).then_some(0),
        }
    }
}
