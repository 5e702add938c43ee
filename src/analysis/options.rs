//! The options of a position, with their values.

use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive};

use super::listing::Listing;
use crate::engine::heap::Sequence;
use crate::engine::tuning::passes;
use crate::engine::{Cost, search};
use crate::error::Result;
use crate::game::rulesets::{HEAP_LIMIT, Ruleset, heap_too_large};
use crate::game::{AuxiliaryHeaps, Axis, Quantity, Shape};
use crate::solve::{Inquiry, Leeway, Session, around};
use crate::table::{Frame, Windows};
use crate::theory::power;

/// What is asked of each option.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Values,
    /// Only whether its value is 0. Any other may stand for the rest.
    Zeros,
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    Remoteness,
}

/// Calls `visit` with the pieces of each heap of each option, and its value. `shape` must cover every heap.
pub fn for_each_option(
    session: &Session,
    shape: &Shape,
    sizes: &[BigUint],
    wanted: Wanted,
    mut visit: impl FnMut(Vec<Vec<BigUint>>, BigUint) -> Result<()>,
) -> Result<()> {
    let context = &session.context;
    let listing = Listing::every_move(context, shape, sizes)?;
    session.admit(Cost { seconds: listing.count * passes::SECONDS_PER_OPTION, bytes: 0.0 })?;
    let mut options = listing.changes().enumerate().map(|(number, change)| {
        context.report("scanning options", Some(number as f64 / listing.count.max(1.0)))?;
        let mut option: Vec<_> = sizes.iter().map(|size| vec![size.clone()]).collect();
        change.into_iter().for_each(|(heap, pieces)| option[heap] = pieces);
        Ok(option)
    });
    let leaves_box = |ruleset: &Ruleset| match ruleset {
        Ruleset::Vectors(set) => !set.only_lowers(),
        Ruleset::Graph(_) => true,
        _ => ruleset.may_split() || ruleset.is_fallible(),
    };
    let quantity = match wanted {
        Wanted::Values => Quantity::Value,
        Wanted::Zeros => Quantity::Outcome,
        Wanted::Remoteness => Quantity::Remoteness,
    };
    if shape.has(leaves_box) || !context.shortcuts || wanted == Wanted::Remoteness {
        let position = around(sizes, &vec![Leeway::default(); sizes.len()])?;
        session.admit(search::cost(context, shape, &position, &Quantity::Value))?;
        let mut values = search::Values::below(context, shape, &position, &quantity)?;
        return options.try_for_each(|option| {
            let (option, size): (Vec<Vec<_>>, _) =
                (option?, |size: &BigUint| size.to_u64().filter(|&size| size < HEAP_LIMIT));
            let heaps = option
                .iter()
                .map(|pieces| pieces.iter().map(size).collect())
                .collect::<Option<Vec<_>>>();
            visit(option, values.of(&heaps.ok_or_else(heap_too_large)?)?.into())
        });
    }
    let mut inquiry = Inquiry::new(session, false);
    options.try_for_each(|option| {
        let option: Vec<Vec<_>> = option?;
        let own = option.concat();
        // What is computed for one option then serves the others.
        let near = |distance: &BigUint| distance.to_u64().unwrap_or(u64::MAX).min(1 << 24);
        let leeway = |(own, size): (&BigUint, &BigUint)| Leeway {
            below: near(own),
            above: near(&(size - own)),
        };
        inquiry.leeways = own.iter().zip(sizes).map(leeway).collect();
        visit(option, inquiry.quantity(shape, &own, &quantity)?)
    })
}

/// The lesser part and the value of each split of `total`, as far as `greatest` or one period past the preperiod.
pub fn splits<'s>(
    sequence: &'s Sequence,
    total: &BigUint,
    greatest: &BigUint,
) -> impl Iterator<Item = (u64, u32)> + 's {
    let end = sequence.cycle.map_or(u64::MAX, |cycle| cycle.preperiod.max(1) + cycle.period);
    let (end, total) = (
        greatest.to_u64().map_or(end, |greatest| end.min(greatest.saturating_add(1))),
        total.clone(),
    );
    (1..end).map(move |lesser| {
        (
            lesser,
            sequence.values[lesser as usize] ^ sequence.values[sequence.place(&(&total - lesser))],
        )
    })
}

/// For a game of Nim heaps in normal play, calls `visit` with each option whose value is in `values`, and that
/// value. An option may come more than once. `shape` must cover every heap of `sizes`.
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
        bytes: facets * 32.0 * sizes.len() as f64,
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
            let mut range =
                sizes[heap].checked_sub(&most_taken).unwrap_or_default()..=sizes[heap].clone();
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
        session.admit_pass(&frame, passes::SECONDS_TO_SIFT)?;
        let table = session.table(frame)?;
        let windows = Windows::new(table.frame.indices(), table.cells_per_window(1 << 16));
        for number in 0..windows.count() {
            session
                .context
                .report("scanning options", Some(number as f64 / windows.count() as f64))?;
            let window = windows.get(number);
            for (place, value) in table
                .cells(&session.context.budget.watch, &window)?
                .into_iter()
                .enumerate()
                .filter(|(_, value)| values.contains(value))
            {
                let option = table.frame.sizes_at(&window.position_at(place as u64));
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
