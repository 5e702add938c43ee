//! A pruned search for the values of any game whose positions are objects that fall into independent parts.
//!
//! `worker.rs` is the search, `search.rs` runs it on all threads, and `table.rs` is what they share. Each quick form of a built-in
//! game is a [`Board`], as a user's own game is.

mod buckets;
mod built_in;
mod chomp;
mod contract;
mod graphs;
mod grid;
mod known;
mod own;
mod ranked_chomp;
mod search;
mod subsets;
mod symmetry;
mod table;
pub mod tuning;
mod worker;

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_base::words::counted;
use grundy_games::expression::Quantity;
use grundy_games::game::Listing;
use grundy_games::game::boards::{Figure, NumberedBoards, numbers_of};
use grundy_planner::{
    Certainty, Context, Engine, Inquiry, Leaf, Means, Need, Offer, Offers, Session, Sink, Solution,
    Tabulation, Task, deliver_each, offers_of, solved,
};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use self::built_in::{DiagramSearch, Start};
pub use self::contract::Board;
pub use self::own::BoardSearch;

const NAME: &str = "board";
const BYTES_PER_ALLOCATION: usize = 24;

/// The values or the outcomes of a built-in game of boards, in normal play.
struct Pruned;

/// This engine as a strategy.
pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let Some(boards) = task.leaf.shape.ruleset_as::<NumberedBoards>() else { return Vec::new() };
    let admitted = move || admit(context, boards, &numbers_of(&task.leaf.sizes));
    match task.need {
        // No other engine should try such a board either.
        Need::Position(Means::Engine) if admitted().is_err() => {
            vec![Offer::at_once(NAME, move |_| admitted().map(|()| None))]
        }
        Need::Options(Some(_)) if context.has_normal_theory() => {
            vec![Offer::new(NAME, Certainty::AtLeast, |_, _| solved(Pruned)).resumable()]
        }
        _ => offers_of(session, task, Pruned::for_task),
    }
}

impl Pruned {
    fn for_task(context: &Context, task: &Tabulation) -> Option<Self> {
        let is_suited = context.has_normal_theory()
            && matches!(task.quantity, Quantity::Value | Quantity::Outcome);
        task.shape.ruleset_as::<NumberedBoards>().filter(|_| is_suited).map(|_| Self)
    }
}

impl Engine for Pruned {
    fn name(&self, _: &Context) -> &'static str {
        NAME
    }

    /// Nothing tells how soon the witnesses will turn up, and the table keeps within whatever memory there is.
    fn cost(&self, _: &Context, _: &Tabulation) -> Cost {
        Cost::default()
    }

    fn has_sure_cost(&self, _: &Tabulation) -> bool {
        false
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        let boards: &NumberedBoards = task.shape.ruleset_as().expect("the task is of boards");
        let far_corner: Vec<_> = task.region.ends().into_iter().map(|end| end - 1).collect();
        admit(context, boards, &far_corner)?;
        let mut general: Option<Box<dyn DiagramSearch>> = None;
        deliver_each(context, &task.region, sink, |position| {
            let diagram = &*boards.board_at(position)?;
            // A search of whole graphs knows the parts of the boards before this one. But a picture's own form is far quicker.
            let earlier = general.take().filter(|_| matches!(diagram.figure, Figure::Network(_)));
            let mut search = earlier
                .map_or_else(|| Start { context, game: boards.game, diagram }.search(), Ok)?;
            let result = match task.quantity {
                Quantity::Value => search.value(diagram)?.into(),
                _ => u64::from(!search.has_value(diagram, 0)?),
            };
            general = search.is_general().then_some(search);
            Ok(result)
        })
    }

    fn can_resume(&self) -> bool {
        true
    }
}

/// Refuses a board that is too large to be drawn, or to be solved.
fn admit(context: &Context, boards: &NumberedBoards, position: &[u64]) -> Result<()> {
    let Some(numbers) = NumberedBoards::family_numbers(position) else { return Ok(()) };
    boards.game.board_of(numbers)?;
    if context.time_limit.is_infinite() || !boards.game.is_beyond_reach(numbers) {
        return Ok(());
    }
    let refusal =
        Error::too_large("this board is far larger than any of its kind that has been solved");
    Err(refusal.advised(|cause, caller| format!("{cause} ({} tries it)", caller.option("force"))))
}

impl Solution for Pruned {
    fn is_worth_keeping(&self) -> bool {
        false
    }

    fn moves_to(&self, inquiry: &mut Inquiry, task: &Task, target: &BigUint) -> Result<Listing> {
        let context = &inquiry.session.context;
        let Leaf { shape, sizes, .. } = task.leaf;
        let boards: &NumberedBoards = shape.ruleset_as().expect("the task is of boards");
        let position = numbers_of(sizes);
        admit(context, boards, &position)?;
        let diagram = &*boards.board_at(&position)?;
        let mut search = Start { context, game: boards.game, diagram }.search()?;
        let value = target.to_u64().unwrap_or(u64::MAX);
        let moves = boards.chosen_moves(&context.budget, &shape.heaps(), diagram, |option| {
            search.has_value(option, value)
        })?;
        inquiry.step("options", || {
            format!(
                "a search of each option finds {} to value {target}",
                counted(moves.count as u64, "move")
            )
        });
        Ok(moves)
    }
}
