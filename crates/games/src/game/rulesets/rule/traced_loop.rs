//! Picks the loop of a move whose turns are cut into runs, from the text of the move alone.

use num_integer::Integer;

use super::{Clause, Move, Rule};
use crate::expression::{Binary, Compiled, Expression, Unary};

/// A loop of no more turns than this is not worth tracing, if the move has another.
const SHORT_LOOP: i64 = 16;
/// The most classes that the turns of a loop are parted into, to see through a division.
const MOST_CLASSES: i64 = 12;

/// Which loop of a move is traced, and how.
#[derive(Debug)]
pub(super) struct TracedLoop {
    pub clause: usize,
    /// Each class of turns by this modulus is traced alone, and within it `k / 2` or `k % 3` is linear.
    pub classes: i64,
}

impl TracedLoop {
    /// The last range that may be long, or else the last.
    pub fn of(heaps: usize, option: &[Compiled], clauses: &[Clause]) -> Option<Self> {
        let ranges = clauses.iter().enumerate().filter_map(|(place, clause)| match clause {
            Clause::Range { first, last, .. } => Some((may_be_long(first, last), place)),
            _ => None,
        });
        let (_, clause) = ranges.max()?;
        let variable = heaps + clauses[..clause].iter().filter(|clause| clause.is_loop()).count();
        let later = clauses[clause + 1..].iter().flat_map(Clause::expressions).chain(option);
        let classes = later.fold(1, |so_far, later| modulus(&later.expression, variable, so_far));
        Some(Self { clause, classes })
    }

    /// Whether its variable meets only operators that leave a few straight stretches.
    pub fn gives_runs(&self, heaps: usize, the_move: &Move) -> bool {
        let (outer, within) = the_move.clauses.split_at(self.clause);
        let variable = heaps + outer.iter().filter(|clause| clause.is_loop()).count();
        let mut later = within[1..].iter().flat_map(Clause::expressions).chain(&the_move.option);
        later.all(|later| is_piecewise_linear(&later.expression, variable))
    }
}

impl Rule {
    /// A modulus by which the sizes of a heap fall into classes, within each of which `n / 2` or `n % 3` is linear.
    pub fn classes_of_heap(&self, heap: usize) -> i64 {
        let mut classes = 1;
        for Move { clauses, option, .. } in self.moves.iter() {
            for compiled in clauses.iter().flat_map(Clause::expressions).chain(option) {
                classes = modulus(&compiled.expression, heap, classes);
            }
        }
        classes
    }
}

fn is_piecewise_linear(expression: &Expression, variable: usize) -> bool {
    use Binary::*;
    let is_fixed = |operand: &Expression| !operand.mentions(variable);
    let keeps_lines = match expression {
        _ if is_fixed(expression) => return true,
        Expression::Unary(operator, _) => {
            matches!(operator, Unary::Negate | Unary::Invert | Unary::Not | Unary::Abs)
        }
        Expression::Binary(Multiply, factors) => factors.iter().any(is_fixed),
        Expression::Binary(Divide | Remainder, operands) => is_fixed(&operands[1]),
        Expression::Binary(operator, _) => {
            matches!(operator, Add | Subtract | Min | Max | And | Or | Implies | Equivalent)
        }
        other => !matches!(other, Expression::Quantified(_) | Expression::Item(..)),
    };
    keeps_lines
        && expression.operands().into_iter().all(|operand| is_piecewise_linear(operand, variable))
}

fn may_be_long(first: &Compiled, last: &Compiled) -> bool {
    let ends = first.expression.constant().zip(last.expression.constant());
    ends.is_none_or(|(first, last)| last - first >= SHORT_LOOP)
}

/// The least multiple of `so_far` and of each small number by which something with the variable in it is divided.
fn modulus(expression: &Expression, variable: usize, so_far: i64) -> i64 {
    let within = |so_far, operand| modulus(operand, variable, so_far);
    let so_far = expression.operands().into_iter().fold(so_far, within);
    let Expression::Binary(Binary::Divide | Binary::Remainder, operands) = expression else {
        return so_far;
    };
    let divisor = operands[1].constant().filter(|divisor| (1..=MOST_CLASSES).contains(divisor));
    let divisor = divisor.filter(|_| operands[0].mentions(variable));
    let multiple = divisor.map(|divisor| so_far.lcm(&divisor));
    multiple.filter(|&multiple| multiple <= MOST_CLASSES).unwrap_or(so_far)
}
