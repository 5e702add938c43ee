//! The period of a finite subtraction game: as many values as its greatest amount have come again.

use grundy_base::error::Result;
use grundy_engines::heap::{OneHeap, RepeatedWindow, least_cycle, prove_finite};
use grundy_engines::repeats::Cycle;
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_games::game::rulesets::Subtraction;
use grundy_planner::{
    Context, Inquiry, Job, Leaf, Margin, Need, Offers, Repetition, Row, Session, Solution,
    Tabulation, Task,
};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Sought, go_along, is_along, level};

/// A period is sought before a table of `HEAPS_WORTH_A_PERIOD` heaps, in one part in `SHARE_SOUGHT` of them, and no more.
const HEAPS_WORTH_A_PERIOD: u64 = 1 << 20;
const SHARE_SOUGHT: u64 = 64;
const MOST_SOUGHT: u64 = 1 << 20;

/// It keeps no values, since there may be too many. They are stepped through again.
struct Repeating {
    shape: Shape,
    game: Subtraction,
    repeat: RepeatedWindow,
}

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let shape = &task.leaf.shape;
    let game = shape.ruleset_as::<Subtraction>().filter(|game| game.greatest().is_some());
    let is_proved = || session.earlier(|earlier: &Repeating| earlier.shape == *shape).is_some();
    let Some(game) = game.filter(|_| !is_proved()) else { return Vec::new() };
    let Some(sought) = Sought::of(context, task).or_else(|| for_table(context, task)) else {
        return Vec::new();
    };
    sought.offer("repeated-values", session, task.leaf, move || {
        let repeat = prove_finite(context, game, sought.most)?;
        Ok(repeat.map(|repeat| Repeating { shape: shape.clone(), game: game.clone(), repeat }))
    })
}

/// For a long table. Its checkpoint is of the steps.
fn for_table(context: &Context, task: &Task) -> Option<Sought> {
    let is_wanted = matches!(task.need, Need::Box { .. })
        && task.is_served_by(&Quantity::Value)
        && context.shortcuts
        && context.checkpoints.is_none();
    let end = is_wanted.then(|| task.leaf.region().ok())??.0[0].end;
    (end >= HEAPS_WORTH_A_PERIOD)
        .then_some(Sought { open: 0, most: (end / SHARE_SOUGHT).min(MOST_SOUGHT) })
}

impl Repeating {
    fn reason(&self) -> String {
        let RepeatedWindow { window, cycle: Cycle { preperiod, period }, .. } = self.repeat;
        format!(
            "a move takes at most {window}, and that many values from {preperiod} on come again from {} on",
            preperiod + period
        )
    }
}

impl Solution for Repeating {
    fn covers(&self, session: &Session, task: &Task) -> bool {
        let end_of_first = self.repeat.cycle.preperiod + self.repeat.cycle.period;
        match task.need {
            Need::Box { .. } => {
                task.leaf.shape == self.shape
                    && for_table(&session.context, task)
                        .is_some_and(|sought| end_of_first <= sought.most)
            }
            Need::Position(_) => {
                is_along(task, &self.shape, 0) && task.leaf.sizes[0] >= end_of_first.into()
            }
            _ => is_along(task, &self.shape, 0),
        }
    }

    fn at(&self, inquiry: &mut Inquiry, leaf: &Leaf) -> Result<BigUint> {
        let cycle = self.repeat.cycle;
        go_along(inquiry, (leaf, 0), (level(cycle), || self.reason()), |inquiry, size| {
            let margin =
                Margin { above: leaf.margins[0].above.min(cycle.period), ..leaf.margins[0] };
            let early =
                Leaf { shape: self.shape.clone(), sizes: vec![size.into()], margins: vec![margin] };
            inquiry.of_part(&self.shape, &early, &Quantity::Value)
        })
    }

    fn fill(&self, context: &Context, asked: &Tabulation) -> Result<Job> {
        let task = Tabulation { quantity: Quantity::Value, ..asked.clone() };
        Ok(Job::new(context, &task, OneHeap::periodic(context, &self.game, self.repeat.cycle)?))
    }

    fn period(&self, context: &Context, task: &Task, row: &Row) -> Result<Option<Repetition>> {
        let mut cycle = self.repeat.cycle;
        if *task.quantity == Quantity::Outcome {
            let losing = row.xor.to_u32();
            cycle = least_cycle(context, &self.game, cycle, |value| Some(value) == losing)?;
        }
        Ok(Some(Repetition::proved(level(cycle), self.reason(), self.repeat.searched)))
    }
}
