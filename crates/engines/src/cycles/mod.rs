//! Games in which play need not end, and is then a draw. `docs/inside/engines.md` has the mathematics.

mod decided;
mod retrograde;
pub mod tuning;

use std::time::Instant;

use grundy_base::budget::Charge;
use grundy_base::error::{ErrorKind, Result};
use grundy_base::order::PutInOrder;
use grundy_base::value::{DRAWN, LOST, Value, WON};
use grundy_games::game::Shape;
use grundy_games::game::rulesets::HEAP_LIMIT;
use grundy_planner::{Context, Region};

pub use self::decided::offers;
use self::retrograde::{Beyond, NEVER, Predecessors, Round};
use super::search::Explored;

/// What is to be decided at each position.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Values,
    /// The outcome beside a Nim heap of this size.
    Outcomes(u64),
}

/// What is known of all that play can reach within a horizon.
pub struct Analysis<'a> {
    pub explored: Explored<'a>,
    /// The last round, by what is sure, and where anything lies past the horizon, by what is possible.
    sure: Round,
    possible: Option<Round>,
    /// For each position, the round in which it is sure to be P; and whether the horizon has left its outcome open in any.
    values: Vec<u32>,
    is_open: Vec<bool>,
    pub horizon: u64,
    _charge: Charge<'a>,
}

impl<'a> Analysis<'a> {
    /// Without a `horizon`, that grows until `is_enough` is content, or the work nears a limit.
    pub fn new(
        context: &'a Context,
        shape: &'a Shape,
        wanted: &Region,
        (goal, horizon): (Goal, Option<u64>),
        is_enough: impl Fn(&Self, usize) -> bool,
    ) -> Result<Self> {
        let within = |horizon: u64| Self::within(context, shape, wanted, goal, horizon);
        if let Some(horizon) = horizon {
            return within(horizon);
        }
        let greatest = wanted.ends().into_iter().fold(0, u64::max);
        let start = Instant::now();
        let mut analysis = within(greatest.saturating_mul(2).max(tuning::FIRST_HORIZON))?;
        // The wanted positions have the first numbers.
        while analysis.possible.is_some()
            && !(0..wanted.cells() as usize).all(|number| is_enough(&analysis, number))
        {
            let has_had_its_time = start.elapsed().as_secs_f64() > tuning::SECONDS_FOR_HORIZON
                && context.time_limit.is_finite();
            if has_had_its_time || analysis.horizon >= tuning::LAST_HORIZON {
                break;
            }
            match within(2 * analysis.horizon) {
                Err(error) if error.kind() == ErrorKind::TooLarge => break,
                wider => analysis = wider?,
            }
        }
        Ok(analysis)
    }

    fn within(
        context: &'a Context,
        shape: &'a Shape,
        wanted: &Region,
        goal: Goal,
        horizon: u64,
    ) -> Result<Self> {
        let mut greatest = vec![HEAP_LIMIT; wanted.0.len()];
        for leaf in shape
            .leaves()
            .into_iter()
            .filter(|leaf| leaf.may_cycle() && leaf.graphs().next().is_none())
        {
            leaf.heaps().into_iter().for_each(|heap| greatest[heap] = horizon);
        }
        let explored = Explored::new(context, shape, wanted, &greatest)?;
        let count = explored.is_beyond.len();
        let mut charge = context.budget.charge();
        charge.set(count * (3 * Round::BYTES_PER_POSITION + size_of::<u32>() + 1))?;
        let predecessors = Predecessors::of(context, &explored)?;
        let mut sure = Round::first(&explored, Beyond::Neither);
        let mut possible =
            explored.is_beyond.contains(&true).then(|| Round::first(&explored, Beyond::Both));
        let mut values = vec![NEVER; count];
        let mut is_open = vec![false; count];
        for nim_heap in 0.. {
            context.report("analysing", None)?;
            for round in [&mut sure].into_iter().chain(&mut possible) {
                round.run(context, &explored, &predecessors, nim_heap)?;
            }
            for number in 0..count {
                is_open[number] |= outcome_in(&sure, possible.as_ref(), number).is_none();
                if sure.lost_in[number] != NEVER {
                    values[number] = nim_heap;
                }
            }
            let has_all_values =
                possible.is_none() && goal == Goal::Values && !values.contains(&NEVER);
            if goal == Goal::Outcomes(nim_heap.into()) || has_all_values {
                break;
            }
            let may_change = sure.advance() | possible.as_mut().is_some_and(Round::advance);
            if !may_change && nim_heap >= context.convention.terminal_value() {
                break;
            }
        }
        Ok(Self { explored, sure, possible, values, is_open, horizon, _charge: charge })
    }

    /// For [`Goal::Outcomes`]. None if it is undecided.
    pub fn outcome(&self, number: usize) -> Option<u8> {
        outcome_in(&self.sure, self.possible.as_ref(), number)
    }

    /// For a position that is P or N, a number that falls along best play. The winner can keep it falling, and so ends the game.
    pub fn moves_to_end(&self, number: usize) -> u32 {
        self.sure.lost_in[number].min(self.sure.won_in[number])
    }

    /// If it is found to have one, up to the last round.
    pub fn finite_value(&self, number: usize) -> Option<u32> {
        Some(self.values[number]).filter(|&value| value != NEVER)
    }

    /// For [`Goal::Values`]. None if it is undecided.
    pub fn value(&self, number: usize) -> Option<Value<u32>> {
        if let Some(value) = self.finite_value(number) {
            return Some(Value::Finite(value));
        }
        let options = self.explored.options_of(number).iter();
        let mut finite: Vec<_> =
            options.filter_map(|&option| self.finite_value(option as usize)).collect();
        finite.order();
        finite.dedup();
        (!self.is_open[number]).then_some(Value::Infinite(finite))
    }
}

fn outcome_in(sure: &Round, possible: Option<&Round>, number: usize) -> Option<u8> {
    let outcome = |round: &Round| match (round.lost_in[number], round.won_in[number]) {
        (NEVER, NEVER) => DRAWN,
        (NEVER, _) => WON,
        _ => LOST,
    };
    Some(outcome(sure))
        .filter(|&found| found != DRAWN || possible.is_none_or(|round| outcome(round) == DRAWN))
}
