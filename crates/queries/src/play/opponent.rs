//! The move that a perfect player makes.

use std::collections::BTreeSet;

use grundy_base::error::{ErrorKind, Result};
use grundy_base::order::Ordered;
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::Blocking;
use grundy_games::game::{EncodedPosition, Game, Heap, Listing, Position, Shape};
use grundy_planner::{BYTES_PER_HEAP, Inquiry, Leaf, Session, for_each_option};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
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

/// The first of those of greatest remoteness.
fn longest_defence(session: &Session, from: &EncodedPosition) -> Result<Option<Position>> {
    Ok(of_best_remoteness(session, &from.shape, &from.sizes)?
        .changes()
        .next()
        .map(|change| from.after(&change)))
}

/// The moves to the least remoteness of a P-position, or else to the greatest of all.
pub(super) fn of_best_remoteness(
    session: &Session,
    shape: &Shape,
    sizes: &[BigUint],
) -> Result<Listing> {
    let context = &session.context;
    context.ensure_play_ends(shape)?;
    let heaps = shape.heaps().into_iter().ordered().collect_vec();
    let leaf = Leaf::new(shape, sizes, &[]);
    let mut best = None;
    let mut options = BTreeSet::new();
    let mut charge = context.budget.charge();
    for_each_option(session, &leaf, &Quantity::Remoteness, None, &mut |option, remoteness| {
        let is_winning = remoteness.bit(0) != context.convention.is_normal();
        let merit = Some((is_winning, BigInt::from(remoteness) * if is_winning { -1 } else { 1 }));
        if merit > best {
            best.clone_from(&merit);
            options.clear();
        }
        if merit == best {
            options.insert(option);
            charge.set(options.len() * heaps.len() * BYTES_PER_HEAP as usize)?;
        }
        Ok(())
    })?;
    let has_changed = |(heap, pieces): &(usize, Vec<BigUint>)| pieces[..] != sizes[*heap..=*heap];
    let change =
        |option: Vec<Vec<BigUint>>| heaps.iter().copied().zip(option).filter(has_changed).collect();
    Ok(Listing::of(options.into_iter().map(change)))
}
