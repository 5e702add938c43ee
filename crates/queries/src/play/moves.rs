//! Moves to a value, by theory where it reaches, and lazily wherever there can be very many.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use grundy_base::budget::{Budget, Cost};
use grundy_base::error::Result;
use grundy_base::words::{counted, joined, rough};
use grundy_engines::boards;
use grundy_games::expression::Quantity;
use grundy_games::game::boards::numbers_of;
use grundy_games::game::rulesets::{Family, Lowering, Rule, Sets, Subtraction};
use grundy_games::game::{
    Change, Changes, Convention, EncodedPosition, Game, Listing, Operator, Position, Shape,
};
use grundy_planner::{Leaf, tokens_in};
use grundy_proofs::period::far_all_but;
use grundy_theory::{Step, WYTHOFF, wythoff_options};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::drawn::{self, Best};
use super::{conjunctive, misere, moore, splitting};
use crate::query::{can_sift_options, for_each_option, for_each_option_within};
use crate::solve::{Inquiry, Session};

/// What a heap of an option that is kept takes, beside its digits.
pub(super) const BYTES_PER_HEAP: u64 = 160;
const MOVES_PER_PULSE: u64 = 1 << 12;
const BITS_OF_NEAR_HEAP: u64 = 16;
/// So many options are soon looked at, and that rests on no theorem.
const FEW_OPTIONS: f64 = 1e4;

/// Which options to list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// Those of this value.
    Value(BigUint),
    /// All of them.
    Any,
}

impl Target {
    /// The winning moves, which are those to value 0. With [`draws`](grundy_solver::Solver::draws), they are those of them that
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
    /// Why these are the moves, if the solver was told to [`explain`](grundy_solver::Solver::explain).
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
            if total % MOVES_PER_PULSE == 0 {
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

/// By theory as far as that reaches, and else by the value of each option.
pub fn moves(session: &Session, game: &Game, position: &Position, target: Target) -> Result<Moves> {
    let from = EncodedPosition::new(game, position.heaps())?;
    let EncodedPosition { shape, sizes, .. } = &from;
    let context = &session.context;
    let mut inquiry = Inquiry::for_user(session);
    if !context.draws {
        context.ensure_play_ends(shape)?;
    }
    let listing = match target {
        Target::Any => Listing::every_move(&context.budget, shape, sizes)?,
        Target::Value(value) if context.may_draw(shape) && value != BigUint::ZERO => {
            drawn::moves_to_value(&mut inquiry, game, &from, &value)?
        }
        Target::Value(_) if context.may_draw(shape) => {
            match drawn::best_moves(&mut inquiry, game, &from)? {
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
        Target::Value(value) if !context.shortcuts => scanned(&mut inquiry, shape, sizes, &value)?,
        Target::Value(value) => {
            // The moves of a rule come in the order of their positions, wherever they can all be looked at.
            let is_near = |heap: &usize| sizes[*heap].bits() <= BITS_OF_NEAR_HEAP;
            let shape = shape.with_leaves(&mut |leaf| match leaf.ruleset_as::<Rule>() {
                Some(_) if leaf.heaps().iter().all(is_near) => leaf.clone(),
                _ => leaf.taken_apart(&|heap| sizes[heap] == BigUint::ZERO),
            });
            let find = match context.convention {
                Convention::Normal => moves_to,
                Convention::Misere => misere::moves_to,
            };
            find(&mut inquiry, &shape, sizes, &value)?
        }
    };
    let twins = from.twins();
    let is_new = move |change: &Change| change.iter().all(|&(heap, _)| !twins[heap]);
    let listing = Listing::new(listing.count, move || listing.changes().filter(is_new.clone()));
    Ok(Moves { changes: listing.changes(), listing, steps: inquiry.steps, from })
}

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
            if is_winning && inquiry.session.has_theory() =>
        {
            inquiry.step("conjunctive", || {
                "the least remoteness of the parts that are left must be even".into()
            });
            conjunctive::winning_moves(inquiry.session, parts, sizes)
        }
        Shape::Played(_, heaps)
            if is_winning
                && inquiry.session.has_theory()
                && let Some(&Sets {
                    family: Family::Every(most),
                    lowering: Lowering::AnySubset,
                    ..
                }) = shape.ruleset_as()
                && Listing::every_move(&inquiry.session.context.budget, shape, sizes)?.count
                    > FEW_OPTIONS
                && let Some(listing) = moore::winning_moves(heaps, most, sizes) =>
        {
            inquiry.quantity(shape, sizes, &Quantity::Outcome)?;
            inquiry.step("options", || {
                format!("a winning move leaves each bit in a multiple of {} heaps", most + 1)
            });
            Ok(listing)
        }
        Shape::Played(_, heaps) if is_winning && shape.is_wythoff() => {
            let watch = &inquiry.session.context.budget.watch;
            let options = wythoff_options(watch, &sizes[heaps[0]], &sizes[heaps[1]])?;
            inquiry.quantity(shape, sizes, &Quantity::Outcome)?;
            inquiry.step(WYTHOFF.name(), || {
                format!(
                    "its row, column and diagonal have one P-position each, and it can move to {}",
                    options.len()
                )
            });
            let change = |option: [BigUint; 2]| {
                heaps.iter().copied().zip(option.map(|size| vec![size])).collect()
            };
            Ok(Listing::of(options.into_iter().map(change)))
        }
        Shape::Played(_, heaps) if let Some(boards) = shape.ruleset_as() => {
            let position = numbers_of(&Leaf::new(shape, sizes, &[]).sizes);
            let value = target.to_u64().unwrap_or(u64::MAX);
            let listing =
                boards::moves_to(&inquiry.session.context, boards, heaps, &position, value)?;
            inquiry.step("options", || {
                format!(
                    "a search of each option finds {} to value {target}",
                    counted(listing.count as u64, "move")
                )
            });
            Ok(listing)
        }
        Shape::Played(_, heaps) if let Some(octal) = shape.ruleset_as() => {
            splitting::moves_in_octal(inquiry, octal, heaps[0], &sizes[heaps[0]], target)
        }
        Shape::Played(_, heaps) if let Some(game) = shape.ruleset_as() => {
            splitting::moves_in_hexadecimal(inquiry, game, heaps[0], &sizes[heaps[0]], target)
        }
        Shape::Played(_, heaps) if let Some(game) = shape.ruleset_as() => {
            match moves_in_far_all_but(inquiry, game, &Leaf::new(shape, sizes, &[]), target)? {
                Some(left) => {
                    Ok(Listing::of(left.into_iter().map(|size| vec![(heaps[0], vec![size])])))
                }
                None => scanned(inquiry, shape, sizes, target),
            }
        }
        _ => scanned(inquiry, shape, sizes, target),
    }
}

/// The sizes to move to. Under a proved period that rises, only a few heaps have any one value.
fn moves_in_far_all_but(
    inquiry: &mut Inquiry,
    game: &Subtraction,
    leaf: &Leaf,
    target: &BigUint,
) -> Result<Option<Vec<BigUint>>> {
    let values = if inquiry.session.has_theory() { far_all_but(inquiry, leaf)? } else { None };
    let Some(values) = values else { return Ok(None) };
    let size = &leaf.sizes[0];
    let is_option = |left: &BigUint| left < size && game.has(&(size - left));
    let options: Vec<_> = values.sizes_with(target).into_iter().filter(is_option).collect();
    inquiry.step("options", || {
        format!("the period leaves {} to value {target}", counted(options.len() as u64, "move"))
    });
    Ok(Some(options))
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

/// By the value of each option.
pub(super) fn scanned(
    inquiry: &mut Inquiry,
    shape: &Shape,
    sizes: &[BigUint],
    target: &BigUint,
) -> Result<Listing> {
    let session = inquiry.session;
    let is_read = |leaf: &Shape| session.context.shortcuts && leaf.ruleset_as::<Rule>().is_some();
    let shape = shape.with_leaves(&mut |leaf| {
        if is_read(leaf) { leaf.taken_apart(&|_| false) } else { leaf.clone() }
    });
    let (part, groups) = shape.standalone();
    let heaps = groups.concat();
    let sizes_of_part: Vec<_> = heaps.iter().map(|&heap| sizes[heap].clone()).collect();
    let bytes: u64 = sizes_of_part.iter().map(|size| BYTES_PER_HEAP + size.bits() / 8).sum();
    let mut options = BTreeSet::new();
    let mut keep = |option: Vec<Vec<BigUint>>| {
        options.insert(option);
        session.context.budget.spend(bytes as usize)
    };
    if can_sift_options(session, &part, &sizes_of_part) {
        let values = target.clone()..=target.clone();
        for_each_option_within(session, &part, &sizes_of_part, &values, |option, _| {
            keep(option.into_iter().map(|size| vec![size]).collect())
        })?;
    } else {
        let wanted = if *target == BigUint::ZERO { &Quantity::Outcome } else { &Quantity::Value };
        for_each_option(session, &part, &sizes_of_part, wanted, |option, value| {
            if value == *target { keep(option) } else { Ok(()) }
        })?;
    }
    inquiry.step("options", || {
        format!(
            "a look at every option finds {} to value {target}",
            counted(options.len() as u64, "move")
        )
    });
    Ok(Listing::of(options.into_iter().map(|option| change_to(option, &heaps, sizes))))
}

/// The move to an option of the part that is played on these heaps.
pub(super) fn change_to(option: Vec<Vec<BigUint>>, heaps: &[usize], sizes: &[BigUint]) -> Change {
    let is_changed = |(heap, pieces): &(usize, Vec<BigUint>)| *pieces != sizes[*heap..=*heap];
    heaps.iter().copied().zip(option).filter(is_changed).collect()
}
