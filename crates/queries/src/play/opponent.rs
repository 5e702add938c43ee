//! The move that a perfect player makes.

use grundy_base::error::{ErrorKind, Result};
use grundy_base::order::Ordered;
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::Blocking;
use grundy_games::game::{EncodedPosition, Game, Heap, Listing, Position};
use grundy_planner::{Inquiry, Leaf, Session, for_each_option};
use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::drawn::{Best, best_moves};
use super::moves::{Target, moves};
use super::referee::objection;

/// How long the search for the longest defence may take.
const SECONDS_FOR_DEFENCE: f64 = 10.0;

/// The option that a perfect player moves to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// The first of the winning moves.
    Winning(Position),
    /// The first of the moves that hold a draw.
    Drawing(Position),
    /// Every move loses, and this one most slowly.
    Longest(Position),
    /// Every move loses, and ten seconds were too few to tell which does so most slowly. This one takes a single
    /// token from a large heap, if the game allows that.
    Stalling(Position),
}

impl Choice {
    /// The position after the move.
    pub fn into_option(self) -> Position {
        let (Self::Winning(option)
        | Self::Drawing(option)
        | Self::Longest(option)
        | Self::Stalling(option)) = self;
        option
    }
}

/// None if there is no move.
pub fn best_move(
    inquiry: &mut Inquiry,
    game: &Game,
    position: &Position,
) -> Result<Option<Choice>> {
    let Some(any) = moves(inquiry, game, position, &Target::Any)?.next().transpose()? else {
        return Ok(None);
    };
    let session = inquiry.session;
    let from = EncodedPosition::new(game, position.heaps())?;
    if from.shape.has_blocking() {
        return Err(Blocking::undefined());
    }
    if session.context.may_draw(&from.shape) {
        let first =
            |listing: Listing| listing.changes().next().map_or(any, |change| from.after(&change));
        return Ok(Some(match best_moves(inquiry, game, &from)? {
            Best::Winning(listing) => Choice::Winning(first(listing)),
            Best::Drawing(listing) => Choice::Drawing(first(listing)),
            Best::Losing(listing) => Choice::Longest(first(listing)),
        }));
    }
    if let Some(winning) = moves(inquiry, game, position, &Target::WINNING)?.next() {
        return winning.map(|option| Some(Choice::Winning(option)));
    }
    match session
        .context
        .budget
        .watch
        .within(SECONDS_FOR_DEFENCE, || longest_defence(session, &from))
    {
        Ok(Some(longest)) => Ok(longest.map(Choice::Longest)),
        Err(error) if error.kind() != ErrorKind::TooLarge => Err(error),
        _ => Ok(Some(Choice::Stalling(smallest_move(session, game, position).unwrap_or(any)))),
    }
}

/// One token off the largest heap that allows it.
fn smallest_move(session: &Session, game: &Game, position: &Position) -> Option<Position> {
    let lowered = position.heaps().iter().enumerate().filter_map(|(heap, given)| match given {
        Heap::Size(size) => Some((size.checked_sub(&BigUint::ONE)?, heap)),
        _ => None,
    });
    let mut options = lowered.ordered().rev().map(|(size, heap)| {
        let mut heaps = position.heaps().to_vec();
        heaps[heap] = Heap::Size(size);
        Position::from_iter(heaps)
    });
    options.find(|option| matches!(objection(session, game, position, option), Ok(None)))
}

/// The option of greatest remoteness.
fn longest_defence(session: &Session, from: &EncodedPosition) -> Result<Option<Position>> {
    let leaf = Leaf::new(&from.shape, &from.sizes, &[]);
    let mut best = None;
    for_each_option(session, &leaf, &Quantity::Remoteness, None, &mut |option, remoteness| {
        if best.as_ref().is_none_or(|(greatest, _)| remoteness > *greatest) {
            best = Some((remoteness, option));
        }
        Ok(())
    })?;
    Ok(best.map(|(_, option)| from.after(&from.shape.heaps().into_iter().zip(option).collect())))
}
