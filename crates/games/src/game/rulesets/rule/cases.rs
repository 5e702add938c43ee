//! A move of a rule as a few *cases*, in which everything is linear.
//!
//! A short loop over fixed numbers is unrolled. Any other loop gets an unknown that counts its turns from 0. The heaps
//! are the first unknowns, and the loops follow.

use super::{Clause, Move};
use crate::expression::{Alternatives, Binary, Expression, Linear, both};

const MOST_TURNS_UNROLLED: i64 = 256;

/// Counts down the work that the reading of one rule may take.
pub struct Allowance(pub u32);

impl Allowance {
    pub fn spend(&mut self) -> Option<()> {
        self.0 = self.0.checked_sub(1)?;
        Some(())
    }
}

/// It is a move for each choice of the unknowns at which none of these is negative, nor any unknown.
pub struct Case {
    pub option: Vec<Linear>,
    pub conditions: Vec<Linear>,
}

/// One way to read a move.
pub struct Reading<'a> {
    pub the_move: &'a Move,
    pub heaps: usize,
    /// A bit for each loop that is counted from its last turn.
    pub backwards: u32,
    pub allowance: &'a mut Allowance,
}

impl Reading<'_> {
    pub fn cases(mut self) -> Option<Vec<Case>> {
        let heaps: Vec<_> = (0..self.heaps).map(|heap| self.unknown(heap)).collect();
        let mut cases = Vec::new();
        let the_move = self.the_move;
        self.follow(&the_move.clauses, &heaps, &vec![Vec::new()], &mut cases)?;
        Some(cases)
    }

    fn unknown(&self, variable: usize) -> Linear {
        Linear::unknown(variable, self.heaps + self.the_move.loops)
    }

    fn follow(
        &mut self,
        clauses: &[Clause],
        variables: &[Linear],
        conditions: &Alternatives,
        cases: &mut Vec<Case>,
    ) -> Option<()> {
        self.allowance.spend()?;
        if conditions.is_empty() {
            return Some(());
        }
        let Some((clause, later)) = clauses.split_first() else {
            let option = self.the_move.option.iter().map(|heap| heap.expression.linear(variables));
            let option: Vec<_> = option.collect::<Option<_>>()?;
            for conditions in conditions {
                self.allowance.spend()?;
                cases.push(Case { option: option.clone(), conditions: conditions.clone() });
            }
            return Some(());
        };
        let turns = match clause {
            Clause::If(condition) => {
                let conditions = both(conditions, &condition.expression.truth(variables)?)?;
                return self.follow(later, variables, &conditions, cases);
            }
            Clause::List(items) => {
                let items = items
                    .iter()
                    .map(|item| Some((item.expression.linear(variables)?, vec![Vec::new()])));
                items.collect::<Option<_>>()?
            }
            Clause::Range { first, last, step } => {
                let step =
                    step.expression.linear(variables)?.as_number().filter(|&step| step > 0)?;
                self.turns(&first.expression, &last.expression, step, variables)?
            }
        };
        turns.into_iter().try_for_each(|(value, bounds)| {
            self.follow(later, &[variables, &[value]].concat(), &both(conditions, &bounds)?, cases)
        })
    }

    /// The values of a loop's variable, each with the condition under which it has it.
    fn turns(
        &self,
        first: &Expression,
        last: &Expression,
        step: i64,
        variables: &[Linear],
    ) -> Option<Vec<(Linear, Alternatives)>> {
        let ends = first.linear(variables).zip(last.linear(variables));
        if let Some((first, last)) = ends
            && let Some(length) = last.plus(-1, &first).and_then(|length| length.as_number())
            && length / step < MOST_TURNS_UNROLLED
        {
            let turn = |offset| Some((first.plus_number(offset)?, vec![Vec::new()]));
            return (0..=length).step_by(step as usize).map(turn).collect();
        }
        let count = self.unknown(variables.len());
        let is_backwards = self.backwards >> (variables.len() - self.heaps) & 1 == 1;
        let value = match step {
            1 if is_backwards => linear_among(Binary::Min, last, variables)?.plus(-1, &count)?,
            1 => linear_among(Binary::Max, first, variables)?.plus(1, &count)?,
            _ => first.linear(variables).filter(|_| !is_backwards)?.plus(step, &count)?,
        };
        let mut bounds =
            both(&first.at_most(&value, variables)?, &last.at_least(&value, variables)?)?;
        bounds.iter_mut().for_each(|forms| forms.retain(|form| !form.is_never_negative()));
        Some(vec![(value, bounds)])
    }
}

/// The end itself, or if that is the least or the greatest of several, one of those. A loop can be counted from there.
fn linear_among(extreme: Binary, end: &Expression, variables: &[Linear]) -> Option<Linear> {
    match end {
        Expression::Binary(operator, operands) if *operator == extreme => {
            end.linear(variables).or_else(|| {
                operands.iter().find_map(|operand| linear_among(extreme, operand, variables))
            })
        }
        _ => end.linear(variables),
    }
}
