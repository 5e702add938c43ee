//! The algebra of compounds: how a quantity of a game follows from quantities of its parts.
//!
//! [`reduce`] is the only place that knows these laws. The planner follows it for a box of positions, and the
//! inquiry for one position of any size, so the two cannot come to differ.

use grundy_base::words::joined;
use grundy_games::expression::{Binary, Expression, Quantity};
use grundy_games::game::rulesets::Subtraction;
use grundy_games::game::{Convention, Operator, Shape};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::Step;

/// How much an answer may take for granted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcuts {
    /// Every number comes from a look at every option.
    None,
    /// Only that a game which can lose its tokens one by one lasts as long as it has tokens.
    OnlyDepth,
    All,
}

/// A quantity is its `operation` on its `operands`.
pub struct Reduction {
    pub law: Law,
    pub operation: Operation,
    pub operands: Vec<Operand>,
}

pub enum Operand {
    /// The sum of this shape's heaps.
    Tokens(Shape),
    Quantity(Shape, Quantity),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// With no operand it is 0.
    Xor,
    /// 1 if any operand is not 0.
    Any,
    /// The first operand less the second, or 0 where that is negative.
    Excess,
    Sum,
    Least,
    /// The last bit of the one operand.
    Odd,
    /// The one operand divided by this, and rounded down.
    Quotient(u64),
    /// The second operand if the first is 0. Otherwise the first counts, from 1, through the numbers other than the second.
    Skipping,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Law {
    /// The longest play takes one token at a time.
    DepthIsTokens,
    /// The longest play moves in one part at a time, and so goes through the longest play of each.
    DepthsAdd,
    /// A conjunctive compound ends with its first part to end.
    ConjunctiveDepth,
    /// The longest play of a subtraction game takes the least amount each time.
    LeastAmount(u64),
    NimValue,
    /// Every move lowers the least of some Nim heaps, and can leave that at any lower size.
    ConjunctiveNim,
    /// Before another game, the positions of a Nim heap are options of each other, and only the empty one has that game's value.
    NimThen,
    /// Sprague and Grundy: the value of a sum is the xor of its parts' values.
    SumValue,
    /// A P-position is one of value 0.
    OutcomeOfValue,
    /// The player to move can make every N-part a P-position at once, and must spoil one if all are.
    SelectiveOutcome,
    /// A conjunctive compound is won by whoever wins the part that ends first.
    ConjunctiveOutcome,
    NimRemoteness,
    /// Smith: the winner of that part hurries in it, and the loser cannot make another end sooner.
    ConjunctiveRemoteness,
    /// By definition.
    Deficit,
    /// `nim | nim` is one Nim heap, which is saturated from the start.
    NimThreshold,
    /// A Nim heap that is already beside the game merges with the one whose threshold is sought.
    ThresholdBesideNim,
}

/// One step of taking a question apart. None if it is a *leaf*, for a closed form or an engine to answer.
///
/// With every shortcut, `shape` must be a normal form.
pub fn reduce(
    shape: &Shape,
    quantity: &Quantity,
    convention: Convention,
    shortcuts: Shortcuts,
) -> Option<Reduction> {
    use Operator::{Conjunctive, Disjunctive, Passing, Selective, Sequential};
    use Quantity::{Deficit, Depth, Outcome, Remoteness, Threshold, Value};

    let tokens = || Operand::Tokens(shape.clone());
    let of_whole = |quantity| Operand::Quantity(shape.clone(), quantity);
    let of_part = |part: &Shape| match (part, quantity) {
        (Shape::Nim(_), Value) => Operand::Tokens(part.clone()),
        _ => Operand::Quantity(part.clone(), quantity.clone()),
    };
    let of_each = |parts: &[Shape]| parts.iter().map(of_part).collect();
    let (law, operation, operands) = match (quantity, shape) {
        (Quantity::Formula(_), _) => {
            unreachable!("a formula is taken apart into named quantities first")
        }
        (Deficit, _) => (Law::Deficit, Operation::Excess, vec![of_whole(Depth), of_whole(Value)]),

        _ if shortcuts == Shortcuts::None => return None,
        (Depth, _) if shape.depth_is_sum() => (Law::DepthIsTokens, Operation::Sum, vec![tokens()]),

        _ if shortcuts == Shortcuts::OnlyDepth => return None,
        (Depth, Shape::Compound(Conjunctive, parts)) => {
            (Law::ConjunctiveDepth, Operation::Least, of_each(parts))
        }
        // The passes count only if the game has a move.
        (Depth, Shape::Compound(Passing, _)) => return None,
        (Depth, Shape::Compound(_, parts)) => (Law::DepthsAdd, Operation::Sum, of_each(parts)),

        (Depth, _)
            if let Some(least) =
                shape.ruleset_as().and_then(|game: &Subtraction| game.least()?.to_u64()) =>
        {
            (Law::LeastAmount(least), Operation::Quotient(least), vec![tokens()])
        }
        (Value, Shape::Compound(Sequential, parts))
            if let [heap @ Shape::Nim(_), later @ ..] = &parts[..] =>
        {
            let later = Operand::Quantity(Shape::of(Sequential, later.to_vec()), Value);
            (Law::NimThen, Operation::Skipping, vec![Operand::Tokens(heap.clone()), later])
        }

        (
            Outcome,
            Shape::Compound(Sequential, _) | Shape::Compound(Disjunctive, _) | Shape::Nim(_),
        ) if reduce(shape, &Value, convention, shortcuts).is_some() => {
            (Law::OutcomeOfValue, Operation::Any, vec![of_whole(Value)])
        }

        // Only in normal play does anything else follow from the parts.
        _ if !convention.is_normal() => return None,
        (Value, Shape::Nim(_)) => (Law::NimValue, Operation::Sum, vec![tokens()]),
        (Value, Shape::Compound(Disjunctive, parts)) => {
            (Law::SumValue, Operation::Xor, of_each(parts))
        }
        (Value, Shape::Compound(Conjunctive, parts))
            if parts.iter().all(|part| matches!(part, Shape::Nim(_))) =>
        {
            (Law::ConjunctiveNim, Operation::Least, of_each(parts))
        }
        (Outcome, Shape::Compound(Selective, parts)) => {
            (Law::SelectiveOutcome, Operation::Any, of_each(parts))
        }
        (Outcome, Shape::Compound(Conjunctive, _)) => {
            (Law::ConjunctiveOutcome, Operation::Odd, vec![of_whole(Remoteness)])
        }
        (Remoteness, Shape::Nim(_)) => (Law::NimRemoteness, Operation::Any, vec![tokens()]),
        (Remoteness, Shape::Compound(Conjunctive, parts)) => {
            (Law::ConjunctiveRemoteness, Operation::Least, of_each(parts))
        }
        (Threshold, _) if shape.is_of_nim_heaps() && shape.groups().len() < 2 => {
            (Law::NimThreshold, Operation::Xor, Vec::new())
        }
        (Threshold, _) if let Some((heaps, rest)) = shape.beside_nim() => {
            let beside = Operand::Tokens(Shape::Nim(heaps.to_vec()));
            (Law::ThresholdBesideNim, Operation::Excess, vec![of_part(&rest), beside])
        }
        _ => return None,
    };
    Some(Reduction { law, operation, operands })
}

impl Operation {
    /// The same as an expression, for those that need no test.
    pub fn spelt(self, operands: Vec<Expression>) -> Option<Expression> {
        let number = |number: u64| Expression::Number(number.into());
        let folded = |operator| {
            operands
                .iter()
                .cloned()
                .reduce(|x, y| Expression::binary(operator, x, y))
                .unwrap_or(number(0))
        };
        let with = |operator, x, y| Some(Expression::binary(operator, x, number(y)));
        match self {
            Self::Xor => Some(folded(Binary::Xor)),
            Self::Sum => Some(folded(Binary::Add)),
            Self::Least => Some(folded(Binary::Min)),
            Self::Any => with(Binary::Min, folded(Binary::BitOr), 1),
            Self::Excess => with(Binary::Max, folded(Binary::Subtract), 0),
            Self::Odd => with(Binary::BitAnd, folded(Binary::Add), 1),
            Self::Quotient(divisor) => with(Binary::Divide, folded(Binary::Add), divisor),
            Self::Skipping => None,
        }
    }

    pub fn apply(self, operands: &[BigUint]) -> BigUint {
        match self {
            Self::Xor => operands.iter().fold(BigUint::ZERO, |xor, operand| xor ^ operand),
            Self::Any => operands.iter().any(|operand| !operand.is_zero()).into(),
            Self::Excess => (&operands[0]).max(&operands[1]) - &operands[1],
            Self::Sum => operands.iter().sum(),
            Self::Least => operands.iter().min().expect("a conjunctive compound has parts").clone(),
            Self::Odd => operands[0].bit(0).into(),
            Self::Quotient(divisor) => &operands[0] / divisor,
            Self::Skipping if operands[0].is_zero() => operands[1].clone(),
            Self::Skipping => &operands[0] - u8::from(operands[0] <= operands[1]),
        }
    }
}

impl Law {
    /// The law with the numbers put in. None if it goes without saying.
    pub fn step(self, operands: &[BigUint], result: &BigUint) -> Option<Step> {
        let listed = || joined(operands, ", ");
        let (name, text) = match self {
            Self::DepthIsTokens => {
                ("depth", format!("the longest play takes the {result} tokens one by one"))
            }
            Self::DepthsAdd => {
                ("depth", format!("the sum of the parts' depths {} is {result}", listed()))
            }
            Self::ConjunctiveDepth => {
                ("depth", format!("the least of the parts' depths {} is {result}", listed()))
            }
            Self::LeastAmount(least) => {
                ("depth", format!("the longest play takes {least} at a time, {result} times"))
            }
            Self::ConjunctiveNim => (
                "conjunctive",
                format!("the Nim heaps {} play as the least of them, {result}", listed()),
            ),
            Self::NimThen => (
                "sequential",
                format!(
                    "a Nim heap of {} before a game of value {} has value {result}",
                    operands[0], operands[1]
                ),
            ),
            Self::NimValue => ("nim", format!("a Nim heap of {result} has value {result}")),
            Self::SumValue if operands.is_empty() => {
                ("sum", "there is no move, so the value is 0".into())
            }
            Self::SumValue => {
                ("sum", format!("the parts' values give {} = {result}", joined(operands, " xor ")))
            }
            Self::OutcomeOfValue => return None,
            Self::SelectiveOutcome if result.is_zero() => {
                ("selective", "every part is a P-position, so the whole is".into())
            }
            Self::SelectiveOutcome => {
                ("selective", "a part is an N-position, so the whole is".into())
            }
            Self::ConjunctiveOutcome if result.is_zero() => {
                ("conjunctive", format!("{} is even, so this is a P-position", operands[0]))
            }
            Self::ConjunctiveOutcome => {
                ("conjunctive", format!("{} is odd, so this is an N-position", operands[0]))
            }
            Self::NimRemoteness => {
                ("nim", format!("a Nim heap of {} is won in one move", operands[0]))
            }
            Self::ConjunctiveRemoteness => (
                "conjunctive",
                format!("the least of the parts' remotenesses {} is {result}", listed()),
            ),
            Self::Deficit => ("deficit", format!("{} − {} = {result}", operands[0], operands[1])),
            Self::NimThreshold => ("nim", "one Nim heap has its depth as its value".into()),
            Self::ThresholdBesideNim => (
                "merge",
                format!("the Nim heap of {} counts towards it, leaving {result}", operands[1]),
            ),
        };
        Some(Step::new(name, text))
    }
}
