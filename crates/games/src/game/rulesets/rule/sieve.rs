//! A condition on a loop's variable that can be met without trying each turn: to divide a number, to be prime to one, or to be in a series.

use num_integer::Integer;

use super::Clause;
use crate::expression::{self, Binary, Comparison, Compiled, Expression, Figures, Unary};

/// A division finds out about as much as this many turns could in its time.
const TURNS_PER_DIVISION: i64 = 2;

#[derive(Debug)]
pub(super) struct Sieve {
    pub kind: Kind<Compiled>,
    /// The conditions that are left, in their order.
    pub rest: Vec<Clause>,
}

#[derive(Debug)]
pub(super) enum Kind<Number> {
    Divisors(Number),
    Coprime(Number),
    Series(Figures),
}

/// Some turns of a loop.
#[derive(Clone, Copy)]
pub(super) struct Progression {
    pub first: i64,
    pub step: i64,
    pub count: i64,
}

impl Sieve {
    /// For the conditions after the last loop. It passes over no condition that could have a fault.
    pub fn of(clauses: &[expression::Clause], variable: usize) -> Option<Self> {
        let mut conjuncts = conjuncts_after_loops(clauses);
        let place = conjuncts.iter().position(|conjunct| !is_faultless(conjunct, &|_| false))?;
        let kind = kind_of(conjuncts.remove(place), variable)?;
        Some(Self {
            kind,
            rest: conjuncts
                .into_iter()
                .map(|conjunct| Clause::If(Compiled::new(conjunct.clone())))
                .collect(),
        })
    }
}

/// All that must hold after the last loop, in the order in which it is worked out.
pub(super) fn conjuncts_after_loops(clauses: &[expression::Clause]) -> Vec<&Expression> {
    let after = clauses.iter().rposition(|clause| clause.is_loop()).map_or(0, |last| last + 1);
    let mut conjuncts = Vec::new();
    let conditions = clauses[after..].iter().flat_map(|clause| clause.expressions());
    conditions.for_each(|condition| add_conjuncts(condition, &mut conjuncts));
    conjuncts
}

fn add_conjuncts<'e>(condition: &'e Expression, conjuncts: &mut Vec<&'e Expression>) {
    match condition {
        Expression::Binary(Binary::And, operands) => {
            operands.iter().for_each(|operand| add_conjuncts(operand, conjuncts))
        }
        _ => conjuncts.push(condition),
    }
}

/// `is_known` vouches for parts whose operators alone do not show it.
pub(super) fn is_faultless(
    expression: &Expression,
    is_known: &dyn Fn(&Expression) -> bool,
) -> bool {
    use Binary::*;
    let is_plain = match expression {
        Expression::Number(_) | Expression::Variable(_) | Expression::Chain(..) => true,
        Expression::Binary(Divide | Remainder, operands) => {
            operands[1].constant().is_some_and(|divisor| divisor != 0)
        }
        Expression::Binary(operator, _) => {
            matches!(operator, Add | Subtract | Multiply | Min | Max | Or | And)
        }
        _ => false,
    };
    if !is_plain {
        return is_known(expression);
    }
    expression.operands().into_iter().all(|operand| is_faultless(operand, is_known))
}

fn kind_of(condition: &Expression, variable: usize) -> Option<Kind<Compiled>> {
    let turn = &Expression::Variable(variable);
    let (side, number) = match condition {
        Expression::Unary(Unary::In(figures), member) => {
            return (**member == *turn).then_some(Kind::Series(*figures));
        }
        Expression::Unary(Unary::Not, operand) => (&**operand, 0),
        Expression::Chain(left, links) if let [(Comparison::Equal, right)] = &links[..] => {
            match right.constant() {
                Some(number) => (&**left, number),
                None => (right, left.constant()?),
            }
        }
        _ => return None,
    };
    let Expression::Binary(operator, operands) = side else { return None };
    let fixed =
        |other: &Expression| (!other.mentions(variable)).then(|| Compiled::new(other.clone()));
    match (operator, &**operands, number) {
        (Binary::Remainder, [other, own], 0) if own == turn => fixed(other).map(Kind::Divisors),
        (Binary::Gcd, [other, own], 1) if own == turn => fixed(other).map(Kind::Coprime),
        (Binary::Gcd, [own, other], 1) if own == turn => fixed(other).map(Kind::Coprime),
        _ => None,
    }
}

impl Progression {
    pub fn last(self) -> i64 {
        self.first + (self.count - 1) * self.step
    }

    fn has(self, value: i64) -> bool {
        (self.first..=self.last()).contains(&value)
            && (self.step == 1 || (value - self.first) % self.step == 0)
    }

    /// Whether to sieve with this number is safe, and quicker than to try each turn.
    pub fn is_worth_sieving_with(self, number: i64) -> bool {
        self.first > 0 && number > 0 && number.isqrt() <= TURNS_PER_DIVISION * self.count
    }

    /// `primes` has the factors of the number, each as often as it divides that.
    pub fn select_divisors(self, primes: &[i64], values: &mut Vec<i64>) {
        values.push(1);
        for powers in primes.chunk_by(|x, y| x == y) {
            for lower in 0..values.len() * powers.len() {
                values.push(values[lower] * powers[0]);
            }
        }
        values.retain(|&value| self.has(value));
    }

    /// It strikes out the multiples of each of the primes.
    pub fn select_coprime(self, primes: &[i64], values: &mut Vec<i64>) {
        values.extend((0..self.count).map(|turn| self.first + turn * self.step));
        for &prime in primes.chunk_by(|x, y| x == y).map(|powers| &powers[0]) {
            let first_multiple = match self.step {
                1 => Some((-self.first).mod_floor(&prime)),
                step => {
                    (0..prime.min(self.count)).find(|turn| (self.first + turn * step) % prime == 0)
                }
            };
            let period = if self.step % prime == 0 { 1 } else { prime };
            let multiples = values
                .iter_mut()
                .skip(first_multiple.unwrap_or(self.count) as usize)
                .step_by(period as usize);
            multiples.for_each(|value| *value = 0);
        }
        let mut kept = 0;
        for turn in 0..values.len() {
            values[kept] = values[turn];
            kept += usize::from(values[turn] != 0);
        }
        values.truncate(kept);
    }

    pub fn select_members(self, figures: Figures, values: &mut Vec<i64>) {
        values.extend(
            figures
                .members()
                .take_while(|&member| member <= self.last())
                .filter(|&member| self.has(member)),
        );
    }
}

/// Adds the prime factors of a positive number in rising order, and says how many divisions that took.
pub(super) fn factorise(number: i64, primes: &mut Vec<i64>) -> u64 {
    let twos = number.trailing_zeros();
    primes.extend((0..twos).map(|_| 2));
    let mut rest = number as u64 >> twos;
    let mut divisor = 3;
    while divisor * divisor <= rest {
        if rest.is_multiple_of(divisor) {
            primes.push(divisor as i64);
            rest /= divisor;
        } else {
            divisor += 2;
        }
    }
    primes.extend((rest > 1).then_some(rest as i64));
    divisor / 2
}
