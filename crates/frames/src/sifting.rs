//! The options that have some values, where bounds on the values cut them down to a few boxes. Each of those is one table.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_games::expression::Quantity;
use grundy_games::game::{AuxiliaryHeaps, Axis, FreeHeap, Shape};
use grundy_planner::table::Windows;
use grundy_planner::tuning::passes;
use grundy_planner::{Leaf, Need, Offer, Offers, Session, Solution, Task, Visit, solved};
use grundy_proofs::period::FAR;
use grundy_theory::power;
use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use crate::frame::Frame;
use crate::plain::plain_table;

/// A free heap that is shorter than this many windows has few enough options to look at each.
const WINDOWS_OF_FAR_HEAP: u64 = 4;
const BYTES_PER_HEAP_OF_FACET: f64 = 32.0;
const CELLS_PER_WINDOW: u64 = 1 << 16;

struct Sifting;

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let Leaf { shape, sizes, .. } = task.leaf;
    if !matches!(task.need, Need::Options(_))
        || !task.is_served_by(&Quantity::Value)
        || !can_sift_options(session, shape, sizes)
    {
        return Vec::new();
    }
    let boxes = if has_facets(session, shape) {
        shape.normal(&|heap| sizes[heap].is_zero()).facet_count()
    } else {
        1.0
    };
    let cost = Cost {
        seconds: boxes * passes::SECONDS_PER_SMALL_TABLE,
        bytes: boxes * BYTES_PER_HEAP_OF_FACET * sizes.len() as f64,
    };
    vec![Offer::sure("sifting", cost, move |_| session.admit(cost).and_then(|()| solved(Sifting)))]
}

impl Solution for Sifting {
    fn is_worth_keeping(&self) -> bool {
        false
    }

    fn options(
        &self,
        session: &Session,
        task: &Task,
        within: Option<&RangeInclusive<BigUint>>,
        visit: &mut Visit,
    ) -> Result<()> {
        let values = within.expect("its values are asked for range by range");
        for_each_option_within(
            session,
            &task.leaf.shape,
            &task.leaf.sizes,
            values,
            |option, value| visit(option.into_iter().map(|size| vec![size]).collect(), value),
        )
    }

    fn values_of_options(&self, _: &Session, _: &Task) -> Result<Option<BTreeSet<BigUint>>> {
        Ok(None)
    }
}

pub fn can_sift_options(session: &Session, shape: &Shape, sizes: &[BigUint]) -> bool {
    has_facets(session, shape) || far_free_heap(session, shape, sizes).is_some()
}

fn has_facets(session: &Session, shape: &Shape) -> bool {
    shape.is_of_nim_heaps() && session.context.convention.is_normal()
}

/// The longest heap, if it is free, and so long that few of its sizes can have any one value.
fn far_free_heap(session: &Session, shape: &Shape, sizes: &[BigUint]) -> Option<(usize, FreeHeap)> {
    let far = (0..sizes.len())
        .max_by_key(|&heap| &sizes[heap])
        .filter(|_| session.context.has_theory())?;
    let end = |(heap, size): (usize, &BigUint)| {
        if heap == far { Some(1) } else { size.to_u64()?.checked_add(1) }
    };
    let ends: Vec<_> = sizes.iter().enumerate().map(end).collect::<Option<_>>()?;
    let free = FreeHeap::of(shape, &ends, far, session.context.convention)?;
    let least = free.window().saturating_mul(WINDOWS_OF_FAR_HEAP).max(FAR);
    (sizes[far] > least.into()).then_some((far, free))
}

/// Calls `visit` with each option whose value is in `values`, and that value. An option may come more than once.
fn for_each_option_within(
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
