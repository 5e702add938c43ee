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
use grundy_games::expression::Quantity;
use grundy_games::game::Listing;
use grundy_games::game::boards::{Figure, NumberedBoards};
use grundy_planner::{Context, Engine, Sink, Task, deliver_each};

use self::built_in::{DiagramSearch, Start};
pub use self::contract::Board;
pub use self::own::BoardSearch;

const BYTES_PER_ALLOCATION: usize = 24;

/// The values or the outcomes of a built-in game of boards, in normal play.
pub struct Pruned;

impl Engine for Pruned {
    fn for_task(context: &Context, task: &Task) -> Option<Self> {
        let is_suited = context.has_normal_theory()
            && matches!(task.quantity, Quantity::Value | Quantity::Outcome);
        task.shape.ruleset_as::<NumberedBoards>().filter(|_| is_suited).map(|_| Self)
    }

    fn name(&self, _: &Context) -> &'static str {
        "board"
    }

    /// Nothing tells how soon the witnesses will turn up, and the table keeps within whatever memory there is.
    fn cost(&self, _: &Context, _: &Task) -> Cost {
        Cost::default()
    }

    fn has_sure_cost(&self, _: &Task) -> bool {
        false
    }

    fn run(&self, context: &Context, task: &Task, sink: &dyn Sink) -> Result<()> {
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
pub fn admit(context: &Context, boards: &NumberedBoards, position: &[u64]) -> Result<()> {
    let Some(numbers) = NumberedBoards::family_numbers(position) else { return Ok(()) };
    boards.game.board_of(numbers)?;
    if context.time_limit.is_infinite() || !boards.game.is_beyond_reach(numbers) {
        return Ok(());
    }
    let refusal =
        Error::too_large("this board is far larger than any of its kind that has been solved");
    Err(refusal.advised(|cause, caller| format!("{cause} ({} tries it)", caller.option("force"))))
}

/// The moves to a value, when the game is played on these heaps.
pub fn moves_to(
    context: &Context,
    boards: &NumberedBoards,
    heaps: &[usize],
    position: &[u64],
    value: u64,
) -> Result<Listing> {
    admit(context, boards, position)?;
    let diagram = &*boards.board_at(position)?;
    let mut search = Start { context, game: boards.game, diagram }.search()?;
    boards.chosen_moves(&context.budget, heaps, diagram, |option| search.has_value(option, value))
}
