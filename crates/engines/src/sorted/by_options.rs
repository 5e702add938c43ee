//! Any quantity of a symmetric game, from the options of each sorted position. No line is kept, so it serves where the moves or the
//! quantity do not suit those.

use std::sync::Arc;

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_base::words::joined;
use grundy_games::expression::{Quantity, Recurrence};
use grundy_games::game::Shape;
use grundy_games::game::rulesets::{Rule, Ruleset, Visitor};
use grundy_planner::{Context, Region};

use super::ranks::Ranks;
use super::table::SortedTable;
use super::{MOST_HEAPS, MOST_POSITIONS, Sizes, tuning};
use crate::lines;

pub struct ByOptions {
    rule: Rule,
    side: u64,
    /// None for the value or the outcome.
    recurrence: Option<&'static Recurrence>,
    is_of_outcomes: bool,
    /// The mean for a position.
    options: f64,
}

impl ByOptions {
    /// For a cube of this side. `shape` is a normal form, in a position of `heaps` heaps.
    pub fn of(
        context: &Context,
        shape: &Shape,
        heaps: usize,
        side: u64,
        quantity: &Quantity,
    ) -> Option<Self> {
        let recurrence = quantity.recurrence();
        let is_possible = (2..=MOST_HEAPS).contains(&heaps)
            && shape.groups().len() == heaps
            && (recurrence.is_some() || matches!(quantity, Quantity::Value | Quantity::Outcome))
            && Ranks::count(heaps, side) < MOST_POSITIONS;
        let rule = is_possible.then(|| match shape.cones(&vec![side; heaps]) {
            Some(cones) => super::are_symmetric(&cones).then(|| Rule::of_cones(heaps, &cones)),
            None => {
                shape.ruleset_as::<Rule>().filter(|rule| rule.is_symmetric_and_lowering()).cloned()
            }
        })??;
        let played = Shape::Played(Arc::new(rule.clone()), (0..heaps).collect());
        let options =
            lines::mean_options(context, &played, &Region::from_sides(&vec![side; heaps]))?;
        Some(Self {
            rule,
            side,
            recurrence,
            is_of_outcomes: *quantity == Quantity::Outcome,
            options,
        })
    }

    fn positions(&self) -> f64 {
        Ranks::count(self.rule.heaps(), self.side)
    }

    /// Every move takes a token, so no play is longer than the heaps are large, and no value is greater by more than 1.
    fn width(&self) -> usize {
        let greatest = if self.is_of_outcomes { 1 } else { self.rule.heaps() as u64 * self.side };
        let is_known = self.recurrence.is_none_or(|recurrence| recurrence.is_within_depth);
        if is_known { (greatest.ilog2() / u8::BITS) as usize + 1 } else { size_of::<u32>() }
    }

    pub fn cost(&self) -> Cost {
        let per_option = self.rule.heaps() as f64 * tuning::SECONDS_PER_HEAP_OF_OPTION;
        Cost {
            seconds: self.positions() * (1.0 + self.options) * per_option,
            bytes: self.positions() * self.width() as f64,
        }
    }

    pub fn run(&self, context: &Context) -> Result<SortedTable> {
        let heaps = self.rule.heaps();
        let count = self.positions() as usize;
        context.budget.spend(count * self.width())?;
        let mut table = SortedTable::new(heaps, self.side, self.width());
        let mut player = self.rule.player(&context.budget);
        let terminal = context.convention.terminal_value();
        let per_report =
            (tuning::POSITIONS_PER_REPORT as f64 / (1.0 + self.options)).ceil() as usize;

        let mut sizes = Sizes::default();
        let mut results = Vec::new();
        let mut is_reached = Vec::new();
        let mut charge = context.budget.charge();
        for rank in 0..count {
            if rank % per_report == 0 {
                context.advance("solving sorted positions", rank as f64 / count as f64)?;
            }
            let position = &sizes.map(u64::from)[..heaps];
            results.clear();
            player(
                position,
                &mut Gatherer {
                    table: &table,
                    position,
                    keep: &mut |result| charge.push(&mut results, result),
                },
            )?;
            let result = match self.recurrence {
                Some(recurrence) => (recurrence.of_options)(&results, terminal),
                None if results.is_empty() => terminal.into(),
                None if self.is_of_outcomes => results.contains(&0).into(),
                None => {
                    is_reached.clear();
                    charge.lengthen(&mut is_reached, results.len() + 1)?;
                    results.iter().for_each(|&value| {
                        is_reached[results.len().min(value as usize)] |=
                            (value as usize) < results.len()
                    });
                    is_reached.iter().take_while(|&&is_reached| is_reached).count() as u64
                }
            };
            let result =
                u32::try_from(result).map_err(|_| Error::too_large("a result has over 32 bits"))?;
            table.set(rank, result as usize);
            Ranks::advance(&mut sizes[..heaps]);
        }
        Ok(table)
    }
}

struct Gatherer<'g> {
    table: &'g SortedTable,
    position: &'g [u64],
    keep: &'g mut dyn FnMut(u32) -> Result<()>,
}

impl Visitor for Gatherer<'_> {
    fn option(&mut self, heaps: &[u64]) -> Result<()> {
        if heaps == self.position {
            return Err(Error::endless(format!("({}) has a move to itself", joined(heaps, ", "))));
        }
        (self.keep)(self.table.get(heaps.iter().copied()).expect("no move raises a heap") as u32)
    }

    fn split(&mut self, _: &[u64]) -> Result<()> {
        unreachable!("the rule does not split")
    }
}
