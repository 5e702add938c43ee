//! A move of a rule as a few *cases*, in which everything is linear.
//!
//! A short loop over fixed numbers is unrolled. Any other loop gets an unknown that counts its turns from 0. The heaps
//! are the first unknowns, and the loops follow.

use super::{Clause, Move};
use crate::expression::{Alternatives, Expression, Linear, both};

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
                let first = first.expression.linear(variables)?;
                let step =
                    step.expression.linear(variables)?.as_number().filter(|&step| step > 0)?;
                self.turns(&first, &last.expression, step, variables)?
            }
        };
        turns.into_iter().try_for_each(|(value, bounds)| {
            self.follow(later, &[variables, &[value]].concat(), &both(conditions, &bounds)?, cases)
        })
    }

    /// The values of a loop's variable, each with the condition under which it has it.
    fn turns(
        &self,
        first: &Linear,
        last: &Expression,
        step: i64,
        variables: &[Linear],
    ) -> Option<Vec<(Linear, Alternatives)>> {
        let length = last.linear(variables).and_then(|last| last.plus(-1, first)?.as_number());
        if let Some(length) = length.filter(|length| length / step < MOST_TURNS_UNROLLED) {
            let turn = |offset| Some((first.plus_number(offset)?, vec![Vec::new()]));
            return (0..=length).step_by(step as usize).map(turn).collect();
        }
        let count = self.unknown(variables.len());
        let is_backwards = self.backwards >> (variables.len() - self.heaps) & 1 == 1;
        if is_backwards {
            let value = last.linear(variables).filter(|_| step == 1)?.plus(-1, &count)?;
            let bound = value.plus(-1, first)?;
            return Some(vec![(value, vec![vec![bound]])]);
        }
        let value = first.plus(step, &count)?;
        let bounds = last.at_least(&value, variables)?;
        Some(vec![(value, bounds)])
    }
}
