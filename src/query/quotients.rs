//! The misère quotient of a game, when that is what is asked.

use crate::engine::tuning::quotient as tuning;
use crate::error::{Error, Result};
use crate::game::boards::BoardGame;
use crate::game::rulesets::Subtraction;
use crate::game::{Game, Shape, Tree};
use crate::quotient::{Extent, Quotient, build};
use crate::solve::Session;

pub fn quotient(session: &Session, game: &Game) -> Result<Quotient> {
    let context = &session.context;
    if let Tree::Boards(boards @ BoardGame::Treblecross) = game.0 {
        return Err(boards.refusal_of_numbers().expect("it takes only pictures"));
    }
    if game.has_several_heaps() || game.has_graph() || game.shape(1)?.has_boards() {
        return Err(Error::bad_input(format!(
            "a quotient is of a game of one heap, such as `kayles`, `sub(1,3,4)` or a rule, which `{game}` is not"
        )));
    }
    let written = game.shape(1)?;
    let simplest = written.taken_apart(&|_| false);
    let nim = Subtraction::nim();
    let ruleset = simplest.ruleset().or(Shape::ruleset(&written)).unwrap_or(&nim);
    let last_heap = context.period_limit.unwrap_or(tuning::LAST_HEAP);
    let mut quotient = build(
        context,
        ruleset,
        Extent { last_heap, last_growth: last_heap, seconds: context.time_limit },
    )?;
    quotient.title = game.to_string();
    Ok(quotient)
}
