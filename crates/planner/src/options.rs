//! The options of a position, for a solution that knows no better than to look at each.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::words::counted;
use grundy_games::expression::Quantity;
use grundy_games::game::pieces::pieces_of;
use grundy_games::game::{Change, Listing};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::tuning::passes;
use crate::{Context, Inquiry, Leaf, Margin, Need, Session, Task};

/// What a heap of an option that is kept takes, beside its digits.
pub const BYTES_PER_HEAP: u64 = 160;
const BYTES_PER_VALUE: usize = 64;
/// What is computed for one option serves the others that lie within this distance.
const NEIGHBOURHOOD: u64 = 1 << 24;

/// For each heap, its size in each piece that a move has left.
pub type Pieces = Vec<Vec<BigUint>>;

/// It gets an option and its quantity.
pub type Visit<'v> = dyn FnMut(Pieces, BigUint) -> Result<()> + 'v;

/// Every move of a leaf. It is refused if they are too many to go through.
pub fn moves_of(context: &Context, leaf: &Leaf) -> Result<Listing> {
    let listing = Listing::every_move(&context.budget, &leaf.shape, &leaf.sizes)?;
    context.admit(Cost { seconds: listing.count * passes::SECONDS_PER_OPTION, bytes: 0.0 })?;
    Ok(listing)
}

/// Goes through some moves, with progress.
pub fn for_each_move(
    context: &Context,
    moves: &Listing,
    mut visit: impl FnMut(Change) -> Result<()>,
) -> Result<()> {
    moves.changes().enumerate().try_for_each(|(number, change)| {
        context.report("scanning options", Some(number as f64 / moves.count.max(1.0)))?;
        visit(change)
    })
}

/// The option that a move from these sizes leads to.
pub fn option_after(change: Change, sizes: &[BigUint]) -> Pieces {
    let mut option: Pieces = sizes.iter().map(|size| vec![size.clone()]).collect();
    change.into_iter().for_each(|(heap, pieces)| option[heap] = pieces);
    option
}

/// Visits each option of a leaf with its quantity, by the best offer. See [`Solution::options`](crate::Solution::options).
pub fn for_each_option(
    session: &Session,
    leaf: &Leaf,
    quantity: &Quantity,
    within: Option<&RangeInclusive<BigUint>>,
    visit: &mut Visit,
) -> Result<()> {
    let task = Task { leaf, quantity, need: Need::Options(None) };
    Inquiry::new(session).solve(&task)?.options(session, &task, within, visit)
}

/// Asks about each option as a position of its own, which the session's solutions may cover. An option in pieces has the
/// xor of their values, so a game that splits must stand alone, in normal play.
pub fn ask_each_option(session: &Session, task: &Task, visit: &mut Visit) -> Result<()> {
    let Leaf { shape, sizes, .. } = task.leaf;
    let mut inquiry = Inquiry::new(session);
    let near = |distance: &BigUint| {
        distance.to_u64().map_or(NEIGHBOURHOOD, |distance| distance.min(NEIGHBOURHOOD))
    };
    let margin = |(left, size): (&BigUint, &BigUint)| Margin {
        below: near(left),
        above: near(&(size - left)),
    };
    let stays_in_box = !shape.has(|ruleset| !ruleset.only_lowers());
    let may_split = shape.has(|ruleset| ruleset.may_split());
    let quantity = if may_split { &Quantity::Value } else { task.quantity };
    for_each_move(&session.context, &moves_of(&session.context, task.leaf)?, |change| {
        let option = option_after(change, sizes);
        let pieces = if may_split { pieces_of(&option) } else { vec![option.concat()] };
        let mut xor = BigUint::ZERO;
        for piece in pieces {
            if stays_in_box {
                inquiry.margins = piece.iter().zip(sizes).map(margin).collect();
            }
            xor ^= inquiry.quantity(shape, &piece, quantity)?;
        }
        visit(option, xor)
    })
}

/// [`Solution::options`](crate::Solution::options) of one solution and one task.
type VisitOptions<'v> = dyn Fn(Option<&RangeInclusive<BigUint>>, &mut Visit) -> Result<()> + 'v;

pub fn moves_by_options(
    visit_options: &VisitOptions,
    inquiry: &mut Inquiry,
    task: &Task,
    target: &BigUint,
) -> Result<Listing> {
    let session = inquiry.session;
    let sizes = &task.leaf.sizes;
    let bytes: u64 = sizes.iter().map(|size| BYTES_PER_HEAP + size.bits() / 8).sum();
    let mut options = BTreeSet::new();
    visit_options(Some(&(target.clone()..=target.clone())), &mut |option, value| {
        let is_new = value == *target && options.insert(option);
        if is_new { session.context.budget.spend(bytes as usize) } else { Ok(()) }
    })?;
    inquiry.step("options", || {
        format!(
            "a look at every option finds {} to value {target}",
            counted(options.len() as u64, "move")
        )
    });
    let heaps = Vec::from_iter(0..sizes.len());
    Ok(Listing::of(options.into_iter().map(|option| change_to(option, &heaps, sizes))))
}

pub fn values_by_options(
    visit_options: &VisitOptions,
    session: &Session,
) -> Result<BTreeSet<BigUint>> {
    let mut values = BTreeSet::new();
    visit_options(None, &mut |_, value| {
        session.context.budget.spend(BYTES_PER_VALUE * usize::from(values.insert(value)))
    })?;
    Ok(values)
}

/// The move to an option of the part of a position that is played on these heaps.
pub fn change_to(option: Pieces, heaps: &[usize], sizes: &[BigUint]) -> Change {
    let is_changed = |(heap, pieces): &(usize, Vec<BigUint>)| *pieces != sizes[*heap..=*heap];
    heaps.iter().copied().zip(option).filter(is_changed).collect()
}
