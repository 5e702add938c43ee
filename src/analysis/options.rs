//! The options of a position whose values lie in a range, found by reading tables.

use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_traits::CheckedSub;

use crate::engine::Cost;
use crate::error::Result;
use crate::game::{AuxiliaryHeaps, Axis, Quantity, Shape};
use crate::solve::Session;
use crate::table::{Frame, Windows};
use crate::theory::power;

/// Calls `visit` with each option whose value is in `values`, and that value. An option may come more than
/// once. `shape` must cover every heap of `sizes`.
pub fn for_each_option_within(
    session: &Session,
    shape: &Shape,
    sizes: &[BigUint],
    values: &RangeInclusive<BigUint>,
    mut visit: impl FnMut(Vec<BigUint>, BigUint) -> Result<()>,
) -> Result<()> {
    let normal = shape.normal(&|heap| sizes[heap] == BigUint::ZERO);
    let facets = normal.facet_count();
    session.admit(Cost { seconds: facets * 1e-5, bytes: facets * 32.0 * sizes.len() as f64 })?;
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
        session.admit_pass(&frame, 1e-8)?;
        let table = session.table(frame)?;
        let windows = Windows::new(table.frame.indices(), 1 << 16);
        for number in 0..windows.count() {
            session
                .context
                .report("scanning options", Some(number as f64 / windows.count() as f64))?;
            let window = windows.get(number);
            for (place, value) in table
                .cells(&window)
                .into_iter()
                .enumerate()
                .filter(|(_, value)| values.contains(value))
            {
                let option = table.frame.position(&window.position_at(place as u64));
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
