//! Reads a move of one heap as one that takes a member of a named series.
//!
//! It may test the amount, as `n-k for k in 1..n if isprime(k)` does, or build it, as `n-k*k for k in 1..isqrt(n)` does.
//! Either way, what is left without the series must be a move that can take every member.

use super::Move;
use super::as_cones::cones_of_move;
use super::cases::Allowance;
use crate::expression::{Binary, Clause, Comparison, Expression, Figures, Linear, Unary};
use crate::game::rulesets::Series;

const HEAP: Expression = Expression::Variable(0);
const TURN: Expression = Expression::Variable(1);

pub fn series_of(the_move: &Move, allowance: &mut Allowance) -> Option<Series> {
    let [option] = &the_move.option[..] else { return None };
    let clauses = the_move.clauses.iter().map(|clause| clause.map(|part| part.expression.clone()));
    let clauses: Vec<_> = clauses.flat_map(each_condition).collect();
    let (series, plain) = (the_move.loops == 1).then(|| {
        tested(&option.expression, &clauses).or_else(|| built(&option.expression, &clauses))
    })??;
    let least = if series == Series::Primes { 2 } else { 1 };
    let cones = cones_of_move(&plain, 1, allowance)?;
    let mut endless = cones.iter().filter(|cone| cone.generators.contains(&vec![1]));
    endless.any(|cone| cone.apexes.iter().any(|apex| apex[0] <= least)).then_some(series)
}

/// `if x and y` as two clauses.
pub fn each_condition(clause: Clause) -> Vec<Clause> {
    match clause {
        Clause::If(Expression::Binary(Binary::And, both)) => {
            (*both).map(|condition| each_condition(Clause::If(condition))).concat()
        }
        clause => vec![clause],
    }
}

fn base_of(base: &Expression) -> Option<Series> {
    Some(Series::Powers(u64::try_from(base.constant()?).ok().filter(|&base| base > 1)?.into()))
}

/// The series that a condition holds the amount to, and the move without that condition.
fn tested(option: &Expression, clauses: &[Clause]) -> Option<(Series, Move)> {
    let variables = [Linear::unknown(0, 2), Linear::unknown(1, 2)];
    let amount = variables[0].plus(-1, &option.linear(&variables)?)?;
    clauses.iter().enumerate().find_map(|(place, clause)| {
        let (series, member) = match clause {
            Clause::If(Expression::Unary(test, member)) => {
                let series = match test {
                    Unary::Isprime => Series::Primes,
                    Unary::In(Figures::Squares) => Series::Squares,
                    Unary::In(Figures::Cubes) => Series::Cubes,
                    Unary::In(Figures::Fibonacci) => Series::Fibonacci,
                    Unary::In(Figures::Triangular) => Series::Triangular,
                    _ => return None,
                };
                (series, &**member)
            }
            Clause::If(Expression::Binary(Binary::InPowers, operands)) => {
                (base_of(&operands[1])?, &operands[0])
            }
            _ => return None,
        };
        // No series has 0, so that much of the condition stays.
        let mut others = clauses.to_vec();
        let one = Expression::Number(1.into());
        others[place] =
            Clause::If(Expression::Chain(member.clone().into(), vec![(Comparison::AtLeast, one)]));
        (member.linear(&variables)? == amount)
            .then(|| (series, Move::new(1, vec![option.clone()], false, &others)))
    })
}

/// The series whose members the amount goes through, and the move with any amount in their place.
fn built(option: &Expression, clauses: &[Clause]) -> Option<(Series, Move)> {
    let Expression::Binary(Binary::Subtract, operands) = option else { return None };
    let [size, amount] = &**operands;
    let series = series_built_by(amount).filter(|_| *size == HEAP)?;
    let with_any_amount = |clause: &Clause| match clause {
        Clause::Range { first, last, step } => {
            let first_turn = if matches!(series, Series::Powers(_)) { 0 } else { 1 };
            let meets_all = first.constant()? == first_turn
                && step.constant()? == 1
                && is_far_enough(last, &series);
            meets_all.then(|| Clause::Range { first: step.clone(), last: HEAP, step: step.clone() })
        }
        Clause::If(condition) => {
            let is_of_amount = !condition.replaced(amount, &HEAP).mentions(1);
            is_of_amount.then(|| Clause::If(condition.replaced(amount, &TURN)))
        }
        Clause::List(_) => None,
    };
    let clauses: Vec<_> = clauses.iter().map(with_any_amount).collect::<Option<_>>()?;
    Some((series, Move::new(1, vec![option.replaced(amount, &TURN)], false, &clauses)))
}

fn series_built_by(amount: &Expression) -> Option<Series> {
    let number = |number: u8| Expression::Number(number.into());
    let times = |x, y| Expression::binary(Binary::Multiply, x, y);
    let power = |exponent| Expression::binary(Binary::Power, TURN, number(exponent));
    let half = |x| Expression::binary(Binary::Divide, x, number(2));
    let next = || Expression::binary(Binary::Add, TURN, number(1));
    let spellings = [
        (times(TURN, TURN), Series::Squares),
        (power(2), Series::Squares),
        (times(times(TURN, TURN), TURN), Series::Cubes),
        (power(3), Series::Cubes),
        (half(times(TURN, next())), Series::Triangular),
        (half(times(next(), TURN)), Series::Triangular),
        (Expression::binary(Binary::ShiftLeft, number(1), TURN), Series::Powers(2u8.into())),
    ];
    match amount {
        Expression::Binary(Binary::Power, operands) if operands[1] == TURN => base_of(&operands[0]),
        _ => {
            spellings.into_iter().find(|(spelling, _)| spelling == amount).map(|(_, series)| series)
        }
    }
}

/// Whether a loop with this end comes to the last member that fits the heap.
fn is_far_enough(last: &Expression, series: &Series) -> bool {
    match (last, series) {
        _ if *last == HEAP => true,
        (Expression::Unary(Unary::Isqrt, size), Series::Squares | Series::Cubes)
        | (Expression::Unary(Unary::Bitlen, size), Series::Powers(_)) => **size == HEAP,
        (Expression::Binary(Binary::Add, terms), _) => {
            terms[1].constant().is_some_and(|more| more >= 0) && is_far_enough(&terms[0], series)
        }
        _ => false,
    }
}
