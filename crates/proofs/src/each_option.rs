//! The options of a position, each asked about as a position of its own. So whatever gives values gives moves too.

use grundy_base::budget::Cost;
use grundy_games::expression::Quantity;
use grundy_games::game::Listing;
use grundy_planner::tuning::passes;
use grundy_planner::{
    Inquiry, Leaf, Means, Need, Offer, Offers, Session, Solution, Task, moves_of, solved,
};
use num_traits::Zero;

use crate::period::FAR;

const NAME: &str = "each-option";

struct EachOption;

impl Solution for EachOption {
    fn is_worth_keeping(&self) -> bool {
        false
    }
}

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let Leaf { shape, sizes, .. } = task.leaf;
    if !matches!(task.need, Need::Options(_)) || !context.shortcuts {
        return Vec::new();
    }
    if task.leaf.has_options_in_box() {
        // Whatever stops the listing will stop the work too, which says why, unless another offer does better.
        let count = Listing::every_move(&context.budget, shape, sizes)
            .map_or(f64::INFINITY, |moves| moves.count);
        let cost = Cost { seconds: count * passes::SECONDS_PER_OPTION, bytes: 0.0 };
        return vec![Offer::sure(NAME, cost, |_| solved(EachOption))];
    }

    // An engine would start anew for each of these options. But a proof that reaches the position is likely to reach them too.
    let adds_up = !shape.has(|ruleset| ruleset.may_split())
        || shape.ruleset().is_some() && context.convention.is_normal();
    if !adds_up
        || !task.is_served_by(&Quantity::Value)
        || !context.has_theory()
        || sizes.iter().all(|size| *size <= FAR.into())
    {
        return Vec::new();
    }
    vec![Offer::attempt(NAME, move |_| {
        let leaf = Leaf::new(&shape.normal(&|heap| sizes[heap].is_zero()), sizes, &[]);
        let proved = Inquiry::new(session).by(Means::Proof, &leaf, task.quantity)?;
        // Too many options are refused, here or by the trial's limit on time.
        proved.map_or(Ok(None), |_| moves_of(context, task.leaf).and_then(|_| solved(EachOption)))
    })]
}
