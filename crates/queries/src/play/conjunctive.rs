//! The winning moves of a conjunctive compound. They leave parts whose least remoteness is even.

use std::collections::BTreeMap;
use std::sync::Arc;

use grundy_base::error::Result;
use grundy_games::expression::Quantity;
use grundy_games::game::{Change, Changes, Listing, Shape};
use grundy_planner::{BYTES_PER_HEAP, Leaf, Session, change_to, for_each_option};
use num_bigint::BigUint;

/// The moves of one part, and what the parts after it can do.
struct Part {
    /// Each with the remoteness that it leaves.
    moves: Vec<(Change, BigUint)>,
    /// Of the later parts: how long they can all be made to last, and the least even remoteness that one can be left.
    longest_later: Option<BigUint>,
    least_even_later: Option<BigUint>,
}

impl Part {
    /// Whether the later parts can make the whole a P-position, where the least remoteness so far is this.
    fn can_win(&self, least: &BigUint) -> bool {
        let can_be_least = |remoteness: &BigUint| {
            remoteness <= least
                && self.longest_later.as_ref().is_none_or(|longest| remoteness <= longest)
        };
        !least.bit(0) && can_be_least(least)
            || self.least_even_later.as_ref().is_some_and(can_be_least)
    }
}

pub fn winning_moves(session: &Session, shapes: &[Shape], sizes: &[BigUint]) -> Result<Listing> {
    let mut parts = Vec::new();
    let mut longest_later: Option<BigUint> = None;
    let mut least_even_later: Option<BigUint> = None;
    for shape in shapes.iter().rev() {
        let moves = moves_of(session, shape, sizes)?;
        let remotenesses = || moves.iter().map(|(_, remoteness)| remoteness.clone());
        let Some(longest) = remotenesses().max() else { return Ok(Listing::of([])) };
        let least_even = remotenesses()
            .filter(|remoteness| !remoteness.bit(0))
            .chain(least_even_later.clone())
            .min();
        let longest = longest_later.iter().cloned().chain([longest]).min();
        parts.insert(
            0,
            Part {
                moves,
                longest_later: std::mem::replace(&mut longest_later, longest),
                least_even_later: std::mem::replace(&mut least_even_later, least_even),
            },
        );
    }
    let parts: Arc<[Part]> = parts.into();
    Ok(Listing::new(f64::INFINITY, move || completions(parts.clone(), 0, None)))
}

/// In the order of their options.
fn moves_of(session: &Session, shape: &Shape, sizes: &[BigUint]) -> Result<Vec<(Change, BigUint)>> {
    let leaf = Leaf::new(shape, sizes, &[]);
    let heaps = shape.heaps();
    let bytes: u64 = leaf.sizes.iter().map(|size| 2 * BYTES_PER_HEAP + size.bits() / 8).sum();
    let mut options = BTreeMap::new();
    for_each_option(session, &leaf, &Quantity::Remoteness, None, &mut |option, remoteness| {
        options.insert(option, remoteness);
        session.context.budget.spend(bytes as usize)
    })?;
    Ok(options
        .into_iter()
        .map(|(option, remoteness)| (change_to(option, &heaps, sizes), remoteness))
        .collect())
}

/// The ways to win in the parts from `next` on. No choice is made that cannot be completed.
fn completions(parts: Arc<[Part]>, next: usize, least: Option<BigUint>) -> Changes {
    let Some(part) = parts.get(next) else { return Box::new(std::iter::once(Change::new())) };
    let choices = 0..part.moves.len();
    Box::new(
        choices
            .filter_map(move |choice| {
                let (change, remoteness) = &parts[next].moves[choice];
                let least = least.iter().fold(remoteness, Ord::min);
                let change = parts[next].can_win(least).then(|| change.clone())?;
                Some(
                    completions(parts.clone(), next + 1, Some(least.clone()))
                        .map(move |later| [&change[..], &later].concat()),
                )
            })
            .flatten(),
    )
}
