//! The closed forms of `theory`, as a strategy.

use grundy_base::error::{Caller, Result};
use grundy_base::words::abridged;
use grundy_games::expression::Quantity;
use grundy_games::game::Convention;
use grundy_games::game::rulesets::Subtraction;
use grundy_planner::{Inquiry, Leaf, Means, Offer, Offers, Session, Solution, Task, solved};
use grundy_theory::{Bounds, Note, Rule, Step, Theorem};
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::Zero;

const NAME: &str = "closed-form";

/// A known result's answer for one position. The next position is as quick to work out as to look up.
pub struct Settled {
    pub number: BigUint,
    pub steps: Vec<Step>,
}

impl Solution for Settled {
    fn is_worth_keeping(&self) -> bool {
        false
    }

    fn at(&self, inquiry: &mut Inquiry, _: &Leaf) -> Result<BigUint> {
        inquiry.record(&self.steps);
        Ok(self.number.clone())
    }
}

/// There is an offer if a closed form speaks of the position. It gives up if that only bounds the number.
pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    if !task.is_position_for(Means::Theory) || !session.context.has_theory() {
        return Vec::new();
    }
    let conclusions = conclusions(session, task);
    let settles = |bounds: &Bounds| {
        bounds.is_exact() || *task.quantity == Quantity::Outcome && !bounds.least.is_zero()
    };
    if let Some((bounds, step)) = conclusions.iter().find(|(bounds, _)| settles(bounds)).cloned() {
        return vec![Offer::at_once(NAME, move |_| {
            solved(Settled { number: bounds.least.clone(), steps: vec![step.clone()] })
        })];
    }
    let Some((bounds, _)) = conclusions.first().filter(|_| *task.quantity == Quantity::Value)
    else {
        return Vec::new();
    };
    let least = bounds.least.clone();
    vec![Offer::at_once(NAME, move |inquiry| {
        let least = least.clone();
        inquiry.hint(move |caller| {
            let question = if caller == Caller::Program {
                "--of outcome"
            } else {
                "the working of its outcome"
            };
            format!(
                "It is an N-position, of value at least {}; {question} shows why.",
                abridged(&least)
            )
        });
        Ok(None)
    })]
}

/// What each closed form says of the position, up to the first that is exact.
fn conclusions(session: &Session, task: &Task) -> Vec<(Bounds, Step)> {
    let Leaf { shape, sizes, .. } = task.leaf;
    if let (Quantity::Depth, Some(least)) =
        (task.quantity, shape.ruleset_as().and_then(Subtraction::least))
    {
        let depth = &sizes[0] / &least;
        let text = format!("the longest play takes {least} at a time, {} times", abridged(&depth));
        return vec![(Bounds::exactly(depth), Step::new("depth", text))];
    }
    // The depth is the same under every convention.
    let convention = if *task.quantity == Quantity::Depth {
        Convention::Normal
    } else {
        session.context.convention
    };
    let conclude = |theorem: &&Theorem| {
        let Rule::ClosedForm(form) = theorem.rule else { return None };
        let mut note = Note::new(session.configuration.explains);
        let applies = task.is_served_by(&form.quantity) && form.convention == convention;
        let bounds = applies.then(|| (form.conclude)(shape, sizes, &mut note))??;
        Some((bounds, note.into_step(theorem)))
    };
    Theorem::all()
        .iter()
        .filter_map(conclude)
        .take_while_inclusive(|(bounds, _)| !bounds.is_exact())
        .collect()
}
