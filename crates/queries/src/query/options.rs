//! The options of a position, with their values.

use std::ops::RangeInclusive;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_engines::lines::{Lines, Solved};
use grundy_engines::search;
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::{HEAP_LIMIT, heap_too_large};
use grundy_games::game::{AuxiliaryHeaps, Axis, FreeHeap, Listing, Operator, Shape};
use grundy_planner::table::Windows;
use grundy_planner::tuning::passes;
use grundy_planner::{Engine, Leaf, Margin, Task, region_at};
use grundy_proofs::period::{FAR, spare_tokens};
use grundy_theory::power;
use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive};

use super::frame::Frame;
use super::plain::plain_table;
use crate::solve::{Inquiry, Session};

/// What is computed for one option serves the others that lie within this distance.
const NEIGHBOURHOOD: u64 = 1 << 24;
/// A free heap that is shorter than so many windows has few enough options to look at each.
const WINDOWS_OF_FAR_HEAP: u64 = 4;
const BYTES_PER_HEAP_OF_FACET: f64 = 32.0;
const CELLS_PER_WINDOW: u64 = 1 << 16;

/// Calls `visit` with the pieces of each heap of each option, and with its `quantity`, which is the value, the
/// outcome or the remoteness. Any number but 0 may stand for the outcome N. `shape` must cover every heap.
pub fn for_each_option(
    session: &Session,
    shape: &Shape,
    sizes: &[BigUint],
    quantity: &Quantity,
    mut visit: impl FnMut(Vec<Vec<BigUint>>, BigUint) -> Result<()>,
) -> Result<()> {
    let context = &session.context;
    let stays_in_box = !shape.has(|ruleset| !ruleset.only_lowers());
    // A search cannot start from a far heap. It starts whole periods earlier, and each option gets those back.
    let mut sizes = sizes.to_vec();
    let mut spare = None;
    if !stays_in_box && session.has_theory() && *quantity != Quantity::Remoteness {
        spare = spare_tokens(&mut Inquiry::new(session), &Leaf::new(shape, &sizes, &[]))?;
        spare.iter().for_each(|(heap, tokens)| sizes[*heap] -= tokens);
    }
    let sizes = &sizes[..];
    let listing = Listing::every_move(&context.budget, shape, sizes)?;
    session.admit(Cost { seconds: listing.count * passes::SECONDS_PER_OPTION, bytes: 0.0 })?;
    let options = listing.changes().enumerate().map(|(number, change)| -> Result<_> {
        context.report("scanning options", Some(number as f64 / listing.count.max(1.0)))?;
        let mut option: Vec<_> = sizes.iter().map(|size| vec![size.clone()]).collect();
        change.into_iter().for_each(|(heap, pieces)| option[heap] = pieces);
        Ok(option)
    });
    if stays_in_box && !needs_search(shape, sizes) && context.shortcuts {
        let mut inquiry = Inquiry::new(session);
        let near = |distance: &BigUint| {
            distance.to_u64().map_or(NEIGHBOURHOOD, |distance| distance.min(NEIGHBOURHOOD))
        };
        let margin = |(left, size): (&BigUint, &BigUint)| Margin {
            below: near(left),
            above: near(&(size - left)),
        };
        for option in options {
            let option = option?;
            let left = option.concat();
            inquiry.margins = left.iter().zip(sizes).map(margin).collect();
            visit(option, inquiry.quantity(shape, &left, quantity)?)?;
        }
        return Ok(());
    }
    // One computation from the position serves all its options, wherever they lie.
    let position = region_at(sizes)?;
    let needs_values = *quantity == Quantity::Outcome && shape.has(|ruleset| ruleset.may_split());
    let quantity = if needs_values { Quantity::Value } else { quantity.clone() };
    let task = Task { shape: shape.clone(), region: position, quantity };
    let mut values = results_below(session, &task)?;
    let narrowed =
        |size: &BigUint| size.to_u64().filter(|&size| size < HEAP_LIMIT).ok_or_else(heap_too_large);
    for option in options {
        let mut option = option?;
        let heaps: Vec<_> = option
            .iter()
            .map(|pieces| pieces.iter().map(narrowed).collect())
            .collect::<Result<_>>()?;
        spare.iter().for_each(|(heap, tokens)| option[*heap][0] += tokens);
        visit(option, values.of(&heaps)?.into())?;
    }
    Ok(())
}

/// For all that play can reach from one position.
fn results_below<'a>(session: &'a Session<'a>, task: &'a Task) -> Result<Solved<'a>> {
    let context = &session.context;
    let Task { shape, region, quantity } = task;
    let is_possible = |lines: &Lines| session.admit(lines.cost(context, task)).is_ok();
    if session.has_theory()
        && let Some(lines) = Lines::for_task(context, task).filter(is_possible)
    {
        return lines.solve(context, task);
    }
    session.admit(search::cost(context, shape, region, quantity))?;
    Ok(Solved::Search(search::Values::below(context, shape, region, quantity)?.into()))
}

/// Whether the box has no engine that is quicker than one that starts from the position.
fn needs_search(shape: &Shape, sizes: &[BigUint]) -> bool {
    let are_near = sizes.iter().all(|size| size.to_u16().is_some());
    are_near && matches!(shape, Shape::Compound(Operator::Sequential | Operator::Passing, _))
}

/// Whether [`for_each_option_within`] can do this position.
pub fn can_sift_options(session: &Session, shape: &Shape, sizes: &[BigUint]) -> bool {
    has_facets(session, shape) || far_free_heap(session, shape, sizes).is_some()
}

fn has_facets(session: &Session, shape: &Shape) -> bool {
    shape.is_of_nim_heaps() && session.context.convention.is_normal()
}

/// The longest heap, if it is free, and so long that few of its sizes can have any one value.
fn far_free_heap(session: &Session, shape: &Shape, sizes: &[BigUint]) -> Option<(usize, FreeHeap)> {
    let far = (0..sizes.len()).max_by_key(|&heap| &sizes[heap]).filter(|_| session.has_theory())?;
    let end = |(heap, size): (usize, &BigUint)| {
        if heap == far { Some(1) } else { size.to_u64()?.checked_add(1) }
    };
    let ends: Vec<_> = sizes.iter().enumerate().map(end).collect::<Option<_>>()?;
    let free = FreeHeap::of(shape, &ends, far, session.context.convention)?;
    let least = free.window().saturating_mul(WINDOWS_OF_FAR_HEAP).max(FAR);
    (sizes[far] > least.into()).then_some((far, free))
}

/// Where [`can_sift_options`], calls `visit` with each option whose value is in `values`, and that
/// value. An option may come more than once. `shape` must cover every heap of `sizes`.
///
/// Bounds on the values cut the options down to a few boxes, and each of those is one table.
pub fn for_each_option_within(
    session: &Session,
    shape: &Shape,
    sizes: &[BigUint],
    values: &RangeInclusive<BigUint>,
    mut visit: impl FnMut(Vec<BigUint>, BigUint) -> Result<()>,
) -> Result<()> {
    let free = far_free_heap(session, shape, sizes);
    let mut ranges: Vec<_> = sizes.iter().map(|size| BigUint::ZERO..=size.clone()).collect();
    if let Some((far, free)) = &free {
        let first = values.start() - values.start().min(&free.lead.into());
        ranges[*far] = first..=(values.end() + free.lag).min(sizes[*far].clone());
    }
    if ranges.iter().any(RangeInclusive::is_empty) {
        return Ok(());
    }
    if has_facets(session, shape) {
        return sift_facets(session, shape, sizes, &ranges, values, visit);
    }
    let (_, free) = free.expect("a position without facets is sifted only for its free heap");
    let axes: Vec<_> = ranges.into_iter().map(axis_of).collect();
    sift(session, shape, &axes, values, |position, value| {
        let taken: Vec<_> = sizes.iter().zip(&position).map(|(size, left)| size - left).collect();
        let is_option = free.cones.iter().any(|cone| cone.contains(&taken));
        if is_option { visit(position, value) } else { Ok(()) }
    })
}

fn axis_of(range: RangeInclusive<BigUint>) -> Axis {
    let (first, last) = range.into_inner();
    Axis::inclusive(first, last)
}

fn overlap(x: &RangeInclusive<BigUint>, y: &RangeInclusive<BigUint>) -> RangeInclusive<BigUint> {
    x.start().max(y.start()).clone()..=x.end().min(y.end()).clone()
}

/// Calls `visit` with each position on these axes whose value is in `values`, and that value.
fn sift(
    session: &Session,
    shape: &Shape,
    axes: &[Axis],
    values: &RangeInclusive<BigUint>,
    mut visit: impl FnMut(Vec<BigUint>, BigUint) -> Result<()>,
) -> Result<()> {
    let frame = Frame::untitled(shape.clone(), axes, Quantity::Value)?;
    frame.admit_pass(session, passes::SECONDS_TO_SIFT)?;
    let table = plain_table(session, frame)?;
    let windows = Windows::new(table.frame.indices(), table.cells_per_window(CELLS_PER_WINDOW));
    for (number, window) in windows.iter().enumerate() {
        session.context.report("scanning options", Some(number as f64 / windows.count() as f64))?;
        let cells = table.cells(&session.context.budget.watch, &window)?;
        for (place, value) in (0..).zip(cells).filter(|(_, value)| values.contains(value)) {
            visit(table.frame.sizes_at(&window.position_at(place)), value)?;
        }
    }
    Ok(())
}

/// For a game of Nim heaps in normal play, where the options that lower one [facet](Shape::facets) make a box.
/// Each heap stays within its range.
fn sift_facets(
    session: &Session,
    shape: &Shape,
    sizes: &[BigUint],
    ranges: &[RangeInclusive<BigUint>],
    values: &RangeInclusive<BigUint>,
    mut visit: impl FnMut(Vec<BigUint>, BigUint) -> Result<()>,
) -> Result<()> {
    let normal = shape.normal(&|heap| sizes[heap] == BigUint::ZERO);
    let facets = normal.facet_count();
    session.admit(Cost {
        seconds: facets * passes::SECONDS_PER_SMALL_TABLE,
        bytes: facets * BYTES_PER_HEAP_OF_FACET * sizes.len() as f64,
    })?;
    let shortcuts = session.context.shortcuts;
    let auxiliary = normal.as_auxiliary().filter(|_| shortcuts);
    let depth: BigUint = sizes.iter().sum();
    // No value exceeds its depth, so a move to one of `values` takes at most this many tokens.
    let Some(most_taken) =
        depth.checked_sub(if shortcuts { values.start() } else { &BigUint::ZERO })
    else {
        return Ok(());
    };

    'facets: for facet in normal.facets() {
        if (0..sizes.len())
            .any(|heap| !facet.contains(&heap) && !ranges[heap].contains(&sizes[heap]))
        {
            continue;
        }
        let mut axes: Vec<Axis> = sizes.iter().cloned().map(Axis::from).collect();
        for &heap in &facet {
            let within_reach = &sizes[heap] - (&sizes[heap]).min(&most_taken)..=sizes[heap].clone();
            let mut range = overlap(&ranges[heap], &within_reach);
            if let Some(heaps) = &auxiliary {
                range = overlap(&range, &sizes_with_values_up_to(heaps, sizes, heap, values.end()));
            }
            if range.is_empty() {
                continue 'facets;
            }
            axes[heap] = axis_of(range);
        }
        sift(session, shape, &axes, values, |position, value| {
            if position == sizes { Ok(()) } else { visit(position, value) }
        })?;
    }
    Ok(())
}

/// A value of Auxiliary Nim is at least the auxiliary heap plus the xor of the others. So these are the sizes
/// that `heap` can have at a value of at most `most`, when no other Nim heap moves.
fn sizes_with_values_up_to(
    heaps: &AuxiliaryHeaps,
    sizes: &[BigUint],
    heap: usize,
    most: &BigUint,
) -> RangeInclusive<BigUint> {
    if heaps.auxiliary == Some(heap) {
        return BigUint::ZERO..=most.clone();
    }
    let others = heaps
        .nim
        .iter()
        .filter(|&&other| other != heap)
        .fold(BigUint::ZERO, |xor, &other| xor ^ &sizes[other]);
    let first = &others >> most.bits() << most.bits();
    first.clone()..=(first + power(most.bits()) - 1u8).min(most + others)
}
