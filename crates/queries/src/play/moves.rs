//! Moves to a value, by theory where it reaches, and lazily wherever there can be very many.

use std::fmt;
use std::sync::Arc;

use grundy_base::budget::{Budget, Cost};
use grundy_base::error::{ErrorKind, Result};
use grundy_base::words::{joined, rough};
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::Ruleset;
use grundy_games::game::{
    Change, Changes, EncodedPosition, Game, Listing, Operator, Position, Shape,
};
use grundy_planner::{BYTES_PER_HEAP, Inquiry, Leaf, Need, Task, tokens_in};
use grundy_theory::Step;
use num_bigint::BigUint;

use super::conjunctive;
use super::drawn::{self, Best};
use super::opponent::of_best_remoteness;

const MOVES_PER_POLL: u64 = 1 << 12;

/// Which options to list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// Those of this value.
    Value(BigUint),
    /// All of them.
    Any,
    /// Those of best remoteness: the quickest wins, or else the slowest losses.
    Best,
}

impl Target {
    /// The winning moves, which are those to value 0. With `Solver::draws`, they are those of them that
    /// bring the end nearer, and at a draw those that hold it.
    pub const WINNING: Self = Self::Value(BigUint::ZERO);
}

/// The positions that moves lead to, each once and in the same order on every run. There may be too many
/// to collect.
pub struct Moves {
    from: EncodedPosition,
    listing: Listing,
    changes: Changes,
    steps: Vec<Step>,
}

impl Moves {
    /// Why these are the moves, if the solver was told to `Solver::explain`.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// How many there are, from the first on. It fails if a list of them all would pass the memory limit.
    #[doc(hidden)]
    pub fn total(&self, budget: &Budget) -> Result<u64> {
        let bytes_per_move: u64 =
            self.from.sizes.iter().map(|size| BYTES_PER_HEAP + size.bits() / 8).sum();
        let admit = |count: f64, amount: &str| {
            let refusal = budget.admit(Cost { seconds: 0.0, bytes: count * bytes_per_move as f64 });
            refusal.map_err(|error| {
                error.advised(|cause, caller| {
                    let first = caller.option("first");
                    format!(
                        "{cause}\nThere are {amount} {} moves; {first} takes the first of them.",
                        rough(count)
                    )
                })
            })
        };
        if self.listing.count.is_finite() {
            admit(self.listing.count, "about")?;
        }
        let mut total = 0;
        for _ in self.listing.changes() {
            total += 1;
            if total % MOVES_PER_POLL == 0 {
                budget.watch.report("counting moves", None)?;
                admit(total as f64, "over")?;
            }
        }
        Ok(total)
    }
}

impl Iterator for Moves {
    /// A game may find a fault only as its moves are listed.
    type Item = Result<Position>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(Ok(self.from.after(&self.changes.next()?)))
    }
}

impl fmt::Debug for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Moves").field("from", &self.from.sizes).finish_non_exhaustive()
    }
}

/// By the laws of compounds as far as those reach, and then by the planner.
pub fn moves(
    inquiry: &mut Inquiry,
    game: &Game,
    position: &Position,
    target: &Target,
) -> Result<Moves> {
    let from = EncodedPosition::new(game, position.heaps())?;
    let EncodedPosition { shape, sizes, .. } = &from;
    let context = &inquiry.session.context;
    if !context.draws {
        context.ensure_play_ends(shape)?;
    }
    let listing = match target {
        Target::Any => every_move(&context.budget, shape, sizes)?,
        Target::Best => of_best_remoteness(inquiry.session, shape, sizes)?,
        Target::Value(value) if context.may_draw(shape) && *value != BigUint::ZERO => {
            drawn::moves_to_value(inquiry, game, &from, value)?
        }
        Target::Value(_) if context.may_draw(shape) => {
            match drawn::best_moves(inquiry, game, &from)? {
                Best::Winning(listing) => {
                    inquiry.step("retrograde", || {
                        "each of these leaves a P-position that is nearer to the end".into()
                    });
                    listing
                }
                Best::Drawing(listing) => {
                    inquiry.step("retrograde", || {
                        "the position is a draw, and each of these leaves one".into()
                    });
                    listing
                }
                Best::Losing(_) => Listing::of([]),
            }
        }
        Target::Value(value) if !context.shortcuts => in_leaf(inquiry, shape, sizes, value)?,
        Target::Value(value) => {
            let shape = shape.taken_apart(&|heap| sizes[heap] == BigUint::ZERO);
            let find = if context.convention.is_normal() { moves_to } else { in_leaf };
            find(inquiry, &shape, sizes, value)?
        }
    };
    let twins = from.twins();
    let is_new = move |change: &Change| change.iter().all(|&(heap, _)| !twins[heap]);
    let listing = Listing::new(listing.count, move || listing.changes().filter(is_new.clone()));
    Ok(Moves {
        changes: listing.changes(),
        listing,
        steps: std::mem::take(&mut inquiry.steps),
        from,
    })
}

/// In normal play.
pub(super) fn moves_to(
    inquiry: &mut Inquiry,
    shape: &Shape,
    sizes: &[BigUint],
    target: &BigUint,
) -> Result<Listing> {
    if let Shape::Nim(heaps) = shape.normal(&|heap| sizes[heap] == BigUint::ZERO) {
        let heaps: Arc<[_]> = heaps.into_iter().map(|heap| (heap, sizes[heap].clone())).collect();
        let size: BigUint = heaps.iter().map(|(_, size)| size).sum();
        let can = if *target < size { "can" } else { "cannot" };
        inquiry.step("nim", || format!("a Nim heap of {size} {can} be lowered to {target}"));
        return Ok(if *target < size {
            Listing::totalling(heaps, target.clone())
        } else {
            Listing::of([])
        });
    }
    let is_winning = *target == BigUint::ZERO;
    match shape {
        Shape::Nim(_) => Ok(Listing::of([])),
        Shape::Compound(Operator::Disjunctive, parts) => {
            moves_in_sum(inquiry, parts, sizes, target)
        }
        Shape::Compound(Operator::Passing, parts)
            if tokens_in(&parts[1].heaps(), sizes) == BigUint::ZERO =>
        {
            moves_to(inquiry, &parts[0], sizes, target)
        }
        Shape::Compound(Operator::Selective, parts) if is_winning => {
            inquiry.step("selective", || {
                "every part must be left a P-position, so move in just those that are not".into()
            });
            let mut moving = Vec::new();
            for part in parts {
                let mark = inquiry.steps.len();
                if inquiry.quantity(part, sizes, &Quantity::Outcome)? != BigUint::ZERO {
                    // The working of its moves says the same, and more.
                    inquiry.steps.truncate(mark);
                    moving.push(moves_to(inquiry, part, sizes, target)?);
                }
            }
            Ok(if moving.is_empty() { Listing::of([]) } else { Listing::each(moving) })
        }
        Shape::Compound(Operator::Conjunctive, parts)
            if is_winning && inquiry.session.context.has_theory() =>
        {
            inquiry.step("conjunctive", || {
                "the least remoteness of the parts that are left must be even".into()
            });
            conjunctive::winning_moves(inquiry.session, parts, sizes)
        }
        _ => in_leaf(inquiry, shape, sizes, target),
    }
}

/// For a part that no law takes apart.
fn in_leaf(
    inquiry: &mut Inquiry,
    shape: &Shape,
    sizes: &[BigUint],
    target: &BigUint,
) -> Result<Listing> {
    let quantity = if *target == BigUint::ZERO { &Quantity::Outcome } else { &Quantity::Value };
    let task =
        Task { leaf: &Leaf::new(shape, sizes, &[]), quantity, need: Need::Options(Some(target)) };
    let moves =
        inquiry.with_hints(|inquiry| inquiry.solve(&task)?.moves_to(inquiry, &task, target))?;
    Ok(without_forbidden(shape, moves.on_heaps(shape.heaps())))
}

/// If a blocking game has no more moves to the value than may be forbidden, they all will be.
fn without_forbidden(shape: &Shape, mut moves: Listing) -> Listing {
    for leaf in shape.leaves() {
        let Some((_, forbidden)) = leaf.ruleset().and_then(Ruleset::blocked_game) else { continue };
        let heaps = leaf.heaps();
        let is_in_leaf = move |change: &Change| heaps.contains(&change[0].0);
        if moves.changes().filter(&is_in_leaf).nth(forbidden as usize).is_none() {
            moves = Listing::new(moves.count, move || {
                let is_in_leaf = is_in_leaf.clone();
                moves.changes().filter(move |change| !is_in_leaf(change))
            });
        }
    }
    moves
}

/// A rule's player stops at large heaps, where a linear rule's automaton goes on.
fn every_move(budget: &Budget, shape: &Shape, sizes: &[BigUint]) -> Result<Listing> {
    match Listing::every_move(budget, shape, sizes) {
        Err(error) if error.kind() == ErrorKind::TooLarge => {
            grundy_prover::every_move(budget, shape, sizes)?.ok_or(error)
        }
        listing => listing,
    }
}

fn moves_in_sum(
    inquiry: &mut Inquiry,
    parts: &[Shape],
    sizes: &[BigUint],
    target: &BigUint,
) -> Result<Listing> {
    let values = inquiry.values(parts, sizes)?;
    let change = values.iter().fold(target.clone(), |xor, value| xor ^ value);
    inquiry.step("sum", || {
        let xor = &change ^ target;
        let values = joined(&values, " xor ");
        let plan = if change == BigUint::ZERO {
            "and every move changes that".to_string()
        } else {
            format!("so one part must go to its own value xor {change}")
        };
        if parts.is_empty() {
            "there is no move".into()
        } else {
            format!("the parts' values give {values} = {xor}, {plan}")
        }
    });
    if change == BigUint::ZERO {
        return Ok(Listing::of([]));
    }
    let in_part = |(part, value)| moves_to(inquiry, part, sizes, &(&change ^ value));
    Ok(Listing::either(parts.iter().zip(&values).map(in_part).collect::<Result<_>>()?))
}
