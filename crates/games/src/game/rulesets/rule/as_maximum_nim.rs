//! Reads a rule of one heap as Levine's *Maximum Nim*: a move takes any amount from 1 to f(n), and f never falls.

use num_bigint::BigInt;

use super::as_series::each_condition;
use super::{Move, Rule};
use crate::expression::{Binary, Clause, Comparison, Compiled, Expression, Linear};

const HEAP: Expression = Expression::Variable(0);
const AMOUNT: Expression = Expression::Variable(1);

/// f(n) is the greatest amount that one of the moves allows, or 0 if none allows any. It is cut down to n.
#[derive(Debug)]
pub struct MaximumNim {
    pub limits: Vec<Limit>,
    /// Whether f is known never to gain more than 1 at a time.
    pub is_regular: bool,
}

/// What one move may take. Its expressions have the heap and the amount as their variables.
#[derive(Debug)]
pub struct Limit {
    /// It never falls.
    pub most: Compiled,
    /// None of these may be negative. They never fall with the heap, and never rise with the amount.
    pub margins: Vec<Compiled>,
}

pub fn as_maximum_nim(rule: &Rule) -> Option<MaximumNim> {
    let limits: Vec<Limit> = rule.moves.iter().map(limit_of).collect::<Option<_>>()?;
    let is_gentle = |limit: &Limit| {
        limit.margins.is_empty()
            && limit.most.expression.growth(2).is_some_and(|it| it[0].is_at_most(1))
    };
    Some(MaximumNim { is_regular: limits.iter().all(is_gentle), limits })
}

fn limit_of(the_move: &Move) -> Option<Limit> {
    let ([option], false) = (&the_move.option[..], the_move.splits) else { return None };
    let clauses = the_move.clauses.iter().map(|clause| clause.map(|part| part.expression.clone()));
    let (loops, conditions): (Vec<_>, Vec<_>) =
        clauses.flat_map(each_condition).partition(Clause::is_loop);
    let variables = [Linear::unknown(0, 2), Linear::unknown(1, 2)];
    let is = |expression: &Expression, constant: i64, slopes: [i64; 2]| {
        expression.linear(&variables) == Some(Linear { constant, slopes: slopes.into() })
    };
    let less =
        |x: &Expression, y: &Expression| Expression::binary(Binary::Subtract, x.clone(), y.clone());
    let one = Expression::Number(BigInt::ONE);

    // The most that it takes, and its loop's variable in terms of the amount.
    let left = &option.expression;
    let (most, turn) = match &loops[..] {
        [] if is(left, -1, [1, 0]) => (one.clone(), AMOUNT),
        [Clause::Range { first, last, step }] if is(step, 1, [0, 0]) => {
            if is(left, 0, [1, -1]) && is(first, 1, [0, 0]) {
                (last.clone(), AMOUNT)
            } else if is(left, 0, [0, 1]) && is(last, -1, [1, 0]) {
                (less(&HEAP, first), less(&HEAP, &AMOUNT))
            } else {
                return None;
            }
        }
        _ => return None,
    };
    most.growth(2).filter(|growth| growth[0].never_falls())?;

    let mut margins = Vec::new();
    for condition in conditions {
        let Clause::If(Expression::Chain(first, links)) = condition else { return None };
        let lefts = [&*first].into_iter().chain(links.iter().map(|(_, right)| right));
        for (left, (comparison, right)) in lefts.zip(&links) {
            let margin = match comparison {
                Comparison::AtMost => less(right, left),
                Comparison::AtLeast => less(left, right),
                Comparison::Less => less(&less(right, left), &one),
                Comparison::Greater => less(&less(left, right), &one),
                Comparison::Equal | Comparison::Unequal => return None,
            };
            let margin = margin.replaced(&AMOUNT, &turn);
            margin.growth(2).filter(|growth| growth[0].never_falls() && growth[1].is_at_most(0))?;
            margins.push(Compiled::new(margin));
        }
    }
    Some(Limit { most: Compiled::new(most), margins })
}
