//! When the classes of the first heaps show that they repeat for ever.
//!
//! Each test is one by which values repeat in normal play, with products in place of the xor. It shows that if the classes
//! go on repeating, so do the sets of the classes of the heaps' options. The verifier knows a heap only by its class and that set.
//! So a later heap is nothing new to it, and what it has proved holds for them all.

use grundy_base::budget::Budget;
use grundy_base::error::Result;
use grundy_engines::heap::{terms_for_proof, terms_for_three_heaps};
use grundy_engines::repeats::{Cycle, first_final_cycle};
use grundy_games::game::rulesets::{Hexadecimal, Octal, Rule, Ruleset};

use super::monoid::Element;
use crate::period::Tail;

pub enum PeriodTest<'a> {
    /// A heap follows from this many before it.
    Window(u64),
    GuyAndSmith(&'a Octal),
    ThreeHeaps(&'a Hexadecimal),
    /// The same test for a rule.
    Tail(Tail),
}

impl<'a> PeriodTest<'a> {
    /// None if no test suits the game.
    pub fn of(budget: &Budget, ruleset: &'a dyn Ruleset) -> Result<Option<Self>> {
        if let Some(window) = ruleset.window(0) {
            return Ok(u32::try_from(window).ok().map(|window| Self::Window(window.into())));
        }
        if let Some(rule) = ruleset.of_family::<Rule>() {
            return Ok(Tail::of(budget, rule, &vec![0], 0)?.map(Self::Tail));
        }
        if let Some(game) = ruleset.of_family() {
            return Ok(Some(Self::ThreeHeaps(game)));
        }
        Ok(ruleset.of_family().filter(|octal: &&Octal| !octal.unequal).map(Self::GuyAndSmith))
    }

    /// How many heaps, from 0 on, must keep to a cycle.
    pub fn heaps_needed(&self, cycle: Cycle) -> u64 {
        let Cycle { preperiod, period } = cycle;
        match self {
            Self::Window(window) => preperiod + period + window,
            Self::GuyAndSmith(octal) => terms_for_proof(octal, cycle),
            Self::ThreeHeaps(game) => terms_for_three_heaps(game, cycle),
            Self::Tail(tail) => tail.end_of_test(cycle).saturating_add(period),
        }
    }

    /// The least that these classes prove.
    pub fn cycle_of(&self, budget: &Budget, classes: &[Element]) -> Result<Option<Cycle>> {
        let count = classes.len();
        let is_proved = |cycle| self.heaps_needed(cycle) <= count as u64;
        first_final_cycle(&budget.watch, count, count, |x, y| classes[x] == classes[y], is_proved)
    }
}
