//! The misère quotient of a game, when that is what is asked.

use grundy_base::error::Result;
use grundy_games::game::Game;
use grundy_planner::{Certainty, Offer, Session, choose_among};
use grundy_proofs::quotient::{Extent, Quotient, build, tuning};

pub fn quotient(session: &Session, game: &Game) -> Result<Quotient> {
    let context = &session.context;
    let ruleset = &*game.ruleset_of_one_heap()?;
    let last_heap = context.period_limit.unwrap_or(tuning::LAST_HEAP);
    let extent = Extent { last_heap, last_growth: last_heap, seconds: context.time_limit };
    let offer = Offer::new("quotient", Certainty::AtLeast, |_, _| {
        build(context, ruleset, extent).map(Some)
    });
    let mut quotient = choose_among(session, &"the misère quotient", [offer])?;
    quotient.title = game.to_string();
    Ok(quotient)
}
