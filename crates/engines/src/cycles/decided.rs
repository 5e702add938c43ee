//! What an analysis has decided, as a solution.

use grundy_base::error::Result;
use grundy_base::value::Value;
use grundy_games::expression::Quantity;
use grundy_planner::{
    Certainty, Inquiry, Leaf, Need, Offer, Offers, Session, Solution, Tabulation, Task, region_at,
    solved, undecided,
};
use num_bigint::BigUint;

use super::{Analysis, Goal};

const NAME: &str = "retrograde";

struct Decided {
    task: Tabulation,
    /// For each position of the region, its value or its outcome. None if it is undecided.
    results: Vec<Option<Value<u32>>>,
}

/// This engine as a strategy.
pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    if task.need != Need::Drawn {
        return Vec::new();
    }
    vec![Offer::new(NAME, Certainty::AtLeast, |inquiry, _| {
        if inquiry.is_dry_run() {
            Err(inquiry.pass_over(0.0))
        } else {
            solved(Decided::of(session, task.tabulation()?)?)
        }
    })]
}

impl Decided {
    fn of(session: &Session, mut task: Tabulation) -> Result<Self> {
        let context = &session.context;
        // A graph has been read whole, so to solve it whole takes no longer than that did.
        if let (Some((_, graph)), [range]) = (task.shape.graphs().next(), &mut task.region.0[..]) {
            *range = 0..graph.vertex_count();
        }
        let goal =
            if task.quantity == Quantity::Outcome { Goal::Outcomes(0) } else { Goal::Values };
        let result = |analysis: &Analysis, number: usize| match goal {
            Goal::Values => analysis.value(number),
            Goal::Outcomes(_) => {
                analysis.outcome(number).map(|outcome| Value::Finite(outcome.into()))
            }
        };
        let cells = task.region.cells();
        context
            .budget
            .spend(cells.saturating_mul(2 * size_of::<Value>() as u64).min(1 << 60) as usize)?;
        let is_decided = |analysis: &Analysis, number| result(analysis, number).is_some();
        let analysis = Analysis::new(
            context,
            &task.shape,
            &task.region,
            (goal, session.configuration.horizon),
            is_decided,
        )?;
        let results = (0..cells as usize).map(|number| result(&analysis, number)).collect();
        drop(analysis);
        Ok(Self { task, results })
    }
}

impl Solution for Decided {
    fn covers(&self, _: &Session, task: &Task) -> bool {
        let Tabulation { shape, region, quantity } = &self.task;
        task.need == Need::Drawn
            && (task.quantity, &task.leaf.shape) == (quantity, shape)
            && region_at(&task.leaf.sizes).is_ok_and(|position| region.contains(&position))
    }

    fn with_draws(&self, _: &mut Inquiry, leaf: &Leaf) -> Result<Value<BigUint>> {
        let region = &self.task.region;
        let number = region.offset_of(&region_at(&leaf.sizes)?, &region.strides());
        self.results[number as usize].clone().map(Value::cast).ok_or_else(undecided)
    }
}
