//! The options of a position, with their values.

use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive};

use super::frame::Frame;
use super::plain::plain_table;
use crate::engine::tuning::passes;
use crate::engine::{Cost, Margin, region_at, search};
use crate::error::Result;
use crate::expression::Quantity;
use crate::game::rulesets::{HEAP_LIMIT, heap_too_large};
use crate::game::{AuxiliaryHeaps, Axis, Listing, Shape};
use crate::solve::{Inquiry, Session};
use crate::table::Windows;
use crate::theory::power;

/// What is computed for one option serves the others that lie within this distance.
const NEIGHBOURHOOD: u64 = 1 << 24;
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
    let listing = Listing::every_move(&context.budget, shape, sizes)?;
    session.admit(Cost { seconds: listing.count * passes::SECONDS_PER_OPTION, bytes: 0.0 })?;
    let options = listing.changes().enumerate().map(|(number, change)| -> Result<_> {
        context.report("scanning options", Some(number as f64 / listing.count.max(1.0)))?;
        let mut option: Vec<_> = sizes.iter().map(|size| vec![size.clone()]).collect();
        change.into_iter().for_each(|(heap, pieces)| option[heap] = pieces);
        Ok(option)
    });
    let stays_in_box = !shape.has(|ruleset| !ruleset.only_lowers());
    if stays_in_box && context.shortcuts && *quantity != Quantity::Remoteness {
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
    // One search from the position serves all its options, wherever they lie.
    let position = region_at(sizes)?;
    session.admit(search::cost(context, shape, &position, &Quantity::Value))?;
    let mut values = search::Values::below(context, shape, &position, quantity)?;
    let narrowed =
        |size: &BigUint| size.to_u64().filter(|&size| size < HEAP_LIMIT).ok_or_else(heap_too_large);
    for option in options {
        let option = option?;
        let heaps: Vec<_> = option
            .iter()
            .map(|pieces| pieces.iter().map(narrowed).collect())
            .collect::<Result<_>>()?;
        visit(option, values.of(&heaps)?.into())?;
    }
    Ok(())
}

/// For a game of Nim heaps in normal play, calls `visit` with each option whose value is in `values`, and that
/// value. An option may come more than once. `shape` must cover every heap of `sizes`.
///
/// The options that lower one [facet](Shape::facets) make a box, so each facet is one table. The bounds cut that
/// down to where the wanted values can lie.
pub fn for_each_option_within(
    session: &Session,
    shape: &Shape,
    sizes: &[BigUint],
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
        let mut axes: Vec<Axis> = sizes.iter().cloned().map(Axis::from).collect();
        for &heap in &facet {
            let mut range = &sizes[heap] - (&sizes[heap]).min(&most_taken)..=sizes[heap].clone();
            if let Some(heaps) = &auxiliary {
                let (first, last) =
                    sizes_with_values_up_to(heaps, sizes, heap, values.end()).into_inner();
                range = first.max(range.start().clone())..=last.min(range.end().clone());
            }
            if range.is_empty() {
                continue 'facets;
            }
            axes[heap] = Axis::inclusive(range.start().clone(), range.end().clone());
        }
        let frame = Frame::untitled(shape.clone(), &axes, Quantity::Value)?;
        frame.admit_pass(session, passes::SECONDS_TO_SIFT)?;
        let table = plain_table(session, frame)?;
        let windows = Windows::new(table.frame.indices(), table.cells_per_window(CELLS_PER_WINDOW));
        for (number, window) in windows.iter().enumerate() {
            session
                .context
                .report("scanning options", Some(number as f64 / windows.count() as f64))?;
            let cells = table.cells(&session.context.budget.watch, &window)?;
            for (place, value) in (0..).zip(cells).filter(|(_, value)| values.contains(value)) {
                let option = table.frame.sizes_at(&window.position_at(place));
                if option != sizes {
                    visit(option, value)?;
                }
            }
        }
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
