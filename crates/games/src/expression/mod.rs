//! Integer expressions: the tree, its exact value, a quick form on machine integers, and the quantities of a
//! position that one can ask for.

mod digits;
mod exact;
mod formula;
mod fraction;
mod growth;
mod lanes;
mod linear;
mod machine;
mod other_game;
mod primes;
mod quantifier;
mod quantity;
mod recurrence;
mod series;
mod sifter;
mod span;
mod trace;

use grundy_base::numeration::Numeration;
use grundy_base::words::joined;
use num_bigint::BigInt;

pub use self::digits::DigitFunction;
pub use self::exact::{MAX_BITS, power, within_limit};
pub use self::formula::{Definition, Definitions, Formula};
pub use self::lanes::{Lanes, Mark, Variables, count_marks, leave_for_exact_work, one_by_one};
pub use self::linear::{Alternatives, Linear, both};
pub use self::machine::Compiled;
pub use self::other_game::{NamedGame, OtherGame, Sealed};
pub use self::primes::is_prime;
pub use self::quantifier::{Clause, MOST_TURNS, Quantified, Quantifier, Stop};
pub use self::quantity::{Quantity, Question};
pub use self::recurrence::{DEPTH, Recurrence};
pub use self::series::Figures;
pub use self::sifter::Sifter;
pub use self::span::Span;
pub use self::trace::{Form, Trace};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expression {
    Number(BigInt),
    /// By its place among the names in scope.
    Variable(usize),
    /// `heaps[i]`: the variable at this place, among so many from the first on. At any other place it has no value.
    Item(Box<Expression>, usize),
    Unary(Unary, Box<Expression>),
    Binary(Binary, Box<[Expression; 2]>),
    /// `a < b <= c`: each operand is worked out once, and none after a comparison fails.
    Chain(Box<Expression>, Vec<(Comparison, Expression)>),
    /// The first if the second is true, and else the third.
    Conditional(Box<[Expression; 3]>),
    /// With its number, if it takes one, and then the heaps, unless they are those of the position itself.
    Ask(Question, Vec<Expression>),
    Quantified(Box<Quantified>),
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
    In(Figures),
    Digits(DigitFunction, Numeration),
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
    /// It rounds down.
    Divide,
    /// The exact `/` of a point's coordinate. [`Expression::as_fraction`] takes it out, so it is never worked out.
    Ratio,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    Valuation,
    /// Whether the first is a power of the second.
    InPowers,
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
    pub fn holds<T: Ord>(self, left: &T, right: &T) -> bool {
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

    pub fn operands(&self) -> Vec<&Self> {
        match self {
            Self::Number(_) | Self::Variable(_) => Vec::new(),
            Self::Item(operand, _) | Self::Unary(_, operand) => vec![operand],
            Self::Binary(_, operands) => operands.iter().collect(),
            Self::Chain(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect()
            }
            Self::Conditional(operands) => operands.iter().collect(),
            Self::Ask(_, given) => given.iter().collect(),
            Self::Quantified(quantified) => quantified
                .clauses
                .iter()
                .flat_map(Clause::expressions)
                .chain([&quantified.item])
                .collect(),
        }
    }

    /// How many operators and operands it has.
    pub fn size(&self) -> usize {
        1 + self.operands().into_iter().map(Self::size).sum::<usize>()
    }

    pub fn mentions(&self, variable: usize) -> bool {
        match self {
            Self::Variable(mentioned) => *mentioned == variable,
            Self::Item(_, count) if variable < *count => true,
            Self::Quantified(quantified) if variable >= quantified.outer_variables => false,
            _ => self.operands().into_iter().any(|operand| operand.mentions(variable)),
        }
    }

    /// With `new` for each `old`, but for those in a question or a quantifier.
    pub fn replaced(&self, old: &Self, new: &Self) -> Self {
        let within = |operand: &Self| operand.replaced(old, new);
        match self {
            _ if self == old => new.clone(),
            Self::Unary(operator, operand) => Self::Unary(*operator, within(operand).into()),
            Self::Binary(operator, operands) => {
                Self::Binary(*operator, operands.each_ref().map(within).into())
            }
            Self::Chain(first, rest) => Self::Chain(
                within(first).into(),
                rest.iter().map(|(comparison, right)| (*comparison, within(right))).collect(),
            ),
            Self::Conditional(operands) => {
                Self::Conditional(operands.each_ref().map(within).into())
            }
            other => other.clone(),
        }
    }

    /// Its value, if it is arithmetic on small numbers alone.
    pub fn constant(&self) -> Option<i64> {
        let is_free = |expression: &Self| {
            !matches!(expression, Self::Variable(_) | Self::Item(..) | Self::Ask(..))
        };
        let value =
            self.all_parts_are(&is_free).then(|| Trace::of_cells(0..1).value(self, &[]))??;
        value.as_number()
    }

    fn all_parts_are(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) && self.operands().into_iter().all(|operand| operand.all_parts_are(test))
    }

    /// Why these skip a position. It completes "a formula …".
    pub fn cause_of_skips(expressions: &[&Self], may_be_infinite: bool) -> String {
        let has = |test: &dyn Fn(&Self) -> bool| {
            !expressions.iter().all(|whole| whole.all_parts_are(&|part| !test(part)))
        };
        let is_extreme = |quantifier| matches!(quantifier, Quantifier::Min | Quantifier::Max);
        let may_be_empty = has(
            &|part| matches!(part, Self::Quantified(quantified) if is_extreme(quantified.quantifier)),
        );
        let causes = [
            may_be_infinite.then_some("meets an infinite value"),
            may_be_empty.then_some("takes `min` or `max` of nothing"),
            has(&|part| matches!(part, Self::Item(..)))
                .then_some("takes a place that `heaps` does not have"),
            Some("asks about a negative heap"),
        ];
        joined(causes.into_iter().flatten(), ", or ")
    }

    /// The operands, joined by an operator that is associative. A long row of them is no deeper than it must be.
    pub fn joined(operator: Binary, mut operands: Vec<Self>) -> Option<Self> {
        const LONGEST_ROW: usize = 500;
        if operands.len() <= LONGEST_ROW {
            return operands.into_iter().reduce(|x, y| Self::binary(operator, x, y));
        }
        let later = Self::joined(operator, operands.split_off(operands.len() / 2))?;
        Some(Self::binary(operator, Self::joined(operator, operands)?, later))
    }

    pub fn depth(&self) -> usize {
        1 + self.operands().into_iter().map(Self::depth).fold(0, usize::max)
    }

    /// Whether it asks about play, and not just about the sizes of heaps.
    pub fn has_question(&self) -> bool {
        matches!(self, Self::Ask(..)) || self.operands().into_iter().any(Self::has_question)
    }

    /// What the expression gains when the variable gains 1, if that is always the same.
    pub fn slope(&self, variable: usize) -> Option<i64> {
        let scaled = |factor: &BigInt, operand: &Self| {
            operand.slope(variable)?.checked_mul(factor.try_into().ok()?)
        };
        match self {
            Self::Variable(mentioned) => Some((*mentioned == variable).into()),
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
