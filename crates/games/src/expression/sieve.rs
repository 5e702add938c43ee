//! A condition on many turns of a loop at once, an operator at a time, so that its tree is walked only once.

use super::{Binary, Expression};

/// An operand at each turn.
enum Operand {
    Same(i64),
    Each(Vec<i64>),
}

/// The turns of the innermost loop. `variables` has the others, and this one's comes next.
struct Turns<'a> {
    variables: &'a [i64],
    values: &'a [i64],
}

impl Expression {
    /// Keeps those `values` of the variable after `variables` at which it is true.
    ///
    /// It takes no short circuit but that of an outermost `and`. So it gives up wherever any part has a fault or
    /// overflows, and may then have dropped only some of the values at which it is false.
    pub fn sieve(&self, variables: &[i64], values: &mut Vec<i64>) -> Option<()> {
        if let Self::Binary(Binary::And, both) = self {
            return both.iter().try_for_each(|condition| condition.sieve(variables, values));
        }
        match (Turns { variables, values }).of(self)? {
            Operand::Same(0) => values.clear(),
            Operand::Same(_) => {}
            Operand::Each(truths) => {
                let mut kept = 0;
                for (turn, truth) in truths.into_iter().enumerate() {
                    values[kept] = values[turn];
                    kept += usize::from(truth != 0);
                }
                values.truncate(kept);
            }
        }
        Some(())
    }
}

impl Turns<'_> {
    fn of(&self, expression: &Expression) -> Option<Operand> {
        match expression {
            Expression::Number(number) => number.try_into().ok().map(Operand::Same),
            Expression::Variable(variable) => Some(match self.variables.get(*variable) {
                Some(&value) => Operand::Same(value),
                None => Operand::Each(self.values.to_vec()),
            }),
            Expression::Unary(operator, operand) => {
                combined(self.of(operand)?, &Operand::Same(0), |x, _| operator.machine(x))
            }
            Expression::Binary(operator, operands) => {
                let x = self.of(&operands[0])?;
                let y = &self.of(&operands[1])?;
                // The commonest get a loop each, in which the operator is no longer looked at.
                match operator {
                    Binary::Or => combined(x, y, |x, y| Some(if x == 0 { y } else { x })),
                    Binary::And => combined(x, y, |x, y| Some(if x == 0 { x } else { y })),
                    Binary::Implies => combined(x, y, |x, y| Some((x == 0 || y != 0).into())),
                    Binary::Add => combined(x, y, i64::checked_add),
                    Binary::Subtract => combined(x, y, i64::checked_sub),
                    Binary::BitAnd => combined(x, y, |x, y| Some(x & y)),
                    Binary::Remainder => combined(x, y, |x, y| Binary::Remainder.machine(x, y)),
                    _ => combined(x, y, |x, y| operator.machine(x, y)),
                }
            }
            Expression::Chain(first, rest) => {
                let [(comparison, second)] = &rest[..] else { return None };
                let [below, equal, above] = [-1, 0, 1].map(|sign| comparison.holds(&sign, &0));
                let holds = |x: i64, y: i64| (x < y) & below | (x == y) & equal | (x > y) & above;
                combined(self.of(first)?, &self.of(second)?, |x, y| Some(holds(x, y).into()))
            }
            Expression::Conditional(_) | Expression::Ask(..) | Expression::Quantified(_) => None,
        }
    }
}

#[inline(always)]
fn combined(x: Operand, y: &Operand, operate: impl Fn(i64, i64) -> Option<i64>) -> Option<Operand> {
    let in_place = |x: &mut i64, y: i64| operate(*x, y).map(|result| *x = result);
    let mut results = match (x, y) {
        (Operand::Same(x), &Operand::Same(y)) => return operate(x, y).map(Operand::Same),
        (Operand::Same(x), Operand::Each(ys)) => vec![x; ys.len()],
        (Operand::Each(xs), _) => xs,
    };
    match y {
        &Operand::Same(y) => results.iter_mut().try_for_each(|x| in_place(x, y))?,
        Operand::Each(ys) => results.iter_mut().zip(ys).try_for_each(|(x, &y)| in_place(x, y))?,
    }
    Some(Operand::Each(results))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_operator_keeps_the_turns_at_which_it_is_true() {
        let mut sieved = 0;
        for (outer, expression) in
            itertools::iproduct!(-3..9, Expression::every_operator(Expression::Variable(1)))
        {
            for values in [-4..9, 2..20] {
                let mut kept: Vec<_> = values.clone().collect();
                if expression.sieve(&[outer], &mut kept).is_some() {
                    let is_true = |&value: &i64| {
                        expression.evaluate(&[outer.into(), value.into()]).unwrap() != 0.into()
                    };
                    assert_eq!(
                        kept,
                        values.filter(is_true).collect::<Vec<_>>(),
                        "{expression:?} at {outer}"
                    );
                    sieved += 1;
                }
            }
        }
        assert!(sieved > 600, "{sieved}");
    }
}
