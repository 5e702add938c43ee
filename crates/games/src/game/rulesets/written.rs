//! The moves of a built-in game, as a rule would state them. A proof for every size reads them in this form.

use num_bigint::BigInt;

use crate::expression::{Binary, Clause, Expression};
use crate::game::Cone;

/// An option, and the clauses that it runs under. An option with a negative heap is no move.
pub struct WrittenMove {
    /// Of the variables: the heaps, and then one for each loop.
    pub names: Vec<String>,
    pub option: Vec<Expression>,
    pub clauses: Vec<Clause>,
}

/// Or else why there are none, as a clause.
pub type WrittenMoves = Result<Vec<WrittenMove>, &'static str>;

/// No proof could take more.
pub(super) const MOST_MOVES: usize = 1000;
pub(super) const MAY_SPLIT: &str = "a move may split a heap";
pub(super) const TOO_MANY_MOVES: &str = "there are too many kinds of move";

pub(super) fn number(number: impl Into<BigInt>) -> Expression {
    Expression::Number(number.into())
}

pub(super) fn between(first: Expression, last: Expression) -> Clause {
    Clause::Range { first, last, step: number(1) }
}

impl WrittenMove {
    fn new(option: Vec<Expression>, clauses: Vec<Clause>) -> Self {
        let loops = clauses.iter().filter(|clause| clause.is_loop()).map(|_| "k".to_string());
        let names = option.iter().map(|_| "n".to_string()).chain(loops).collect();
        Self { names, option, clauses }
    }

    pub fn of_nim() -> Self {
        Self::taking(vec![between(number(1), Expression::Variable(0))])
    }

    /// It takes the variable of the one loop from the one heap.
    pub(super) fn taking(clauses: Vec<Clause>) -> Self {
        Self::new(vec![less(Expression::Variable(0), 1, Expression::Variable(1))], clauses)
    }

    /// It takes the vector once, or if it `repeats`, any number of times.
    pub(super) fn of_vector(entries: &[i64], repeats: bool) -> Self {
        let lowered = entries.iter().position(|&entry| entry > 0).filter(|_| repeats);
        let times = lowered.map_or(number(1), |_| Expression::Variable(entries.len()));
        let left = |(heap, &entry)| less(Expression::Variable(heap), entry, times.clone());
        let most = lowered.map(|heap| between(number(1), Expression::Variable(heap)));
        Self::new(entries.iter().enumerate().map(left).collect(), Vec::from_iter(most))
    }

    /// One for each apex. It takes that, and has a loop for each generator.
    pub(super) fn of_cones(cones: &[Cone]) -> impl Iterator<Item = Self> {
        cones.iter().flat_map(|cone| cone.apexes.iter().map(move |apex| Self::of_cone(apex, cone)))
    }

    fn of_cone(apex: &[u64], cone: &Cone) -> Self {
        let heaps = apex.len();
        let after_apex = |heap: usize| match apex[heap] {
            0 => Expression::Variable(heap),
            taken => less(Expression::Variable(heap), 1, number(taken)),
        };
        let mut option: Vec<_> = (0..heaps).map(after_apex).collect();
        let mut clauses = Vec::new();
        for (variable, generator) in (heaps..).zip(&cone.generators) {
            let lowered: Vec<_> = (0..heaps).filter(|&heap| generator[heap] > 0).collect();
            for &heap in &lowered {
                option[heap] =
                    less(option[heap].clone(), generator[heap], Expression::Variable(variable));
            }
            clauses.push(between(number(0), after_apex(lowered[0])));
        }
        Self::new(option, clauses)
    }
}

fn less(size: Expression, amount: impl Into<BigInt>, times: Expression) -> Expression {
    let taken = match amount.into() {
        amount if amount == BigInt::ONE => times,
        amount => Expression::binary(Binary::Multiply, number(amount), times),
    };
    Expression::binary(Binary::Subtract, size, taken)
}
