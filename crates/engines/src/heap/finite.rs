//! The period of a finite subtraction game, in memory that does not grow with it.
//!
//! A *window* is as many values in a row as the greatest amount. It fixes every later value, so a window that
//! comes again is a proof.

use std::ops::Range;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::watch::Watch;
use grundy_games::game::rulesets::Subtraction;
use grundy_planner::Context;

use super::stepper::{self, BATCH, Stepper};
use super::tuning;
use crate::repeats::{Cycle, first_self_match};

/// No search gets this far.
const ENDLESS: u64 = 1 << 61;
/// By default a proof is sought for about this long.
const DEFAULT_SECONDS: f64 = 20.0;
/// Even the first window is sought for this many heaps past its end.
const LEAST_REACH: u64 = 16;

/// As many values or columns as the next one depends on have come again.
#[derive(Clone, Copy)]
pub struct RepeatedWindow {
    pub cycle: Cycle,
    pub window: u64,
    pub searched: u64,
}

/// None if no window comes again within `most` heaps, or within the limit.
pub fn prove_finite(
    context: &Context,
    subtraction: &Subtraction,
    most: u64,
) -> Result<Option<RepeatedWindow>> {
    let seconds_per_heap = stepper::cost(subtraction, ENDLESS).seconds / ENDLESS as f64;
    let affordable = DEFAULT_SECONDS / (seconds_per_heap + tuning::SECONDS_PER_MATCH);
    let limit = context.period_limit.unwrap_or(affordable as u64).min(most).min(ENDLESS);
    let window = subtraction.greatest().and_then(|greatest| u64::try_from(greatest).ok());
    let Some(window) = window.filter(|&window| window < limit) else { return Ok(None) };
    let bytes = tuning::BYTES_PER_SOUGHT_VALUE * (window + BATCH) as f64;
    // A heap that the engines can count to may be within reach of a search.
    if most < u64::MAX && !context.budget.fits(bytes) {
        return Ok(None);
    }
    context.admit(Cost { seconds: 0.0, bytes })?;
    let mut charge = context.budget.charge();
    // The steppers charge for the other half themselves.
    charge.set(bytes as usize / 2)?;

    let watch = &context.budget.watch;
    // Brent's method: each window is sought for as far again as it lies from the start.
    let mut stepper = Stepper::new(context, subtraction, ENDLESS)?;
    let mut from = 0;
    let last = limit - window;
    let (period, searched) = loop {
        let saved = stepper.values(from..from + window)?.to_vec();
        let next = last.min(2 * from + window + LEAST_REACH);
        if let Some(again) = find(watch, &mut stepper, &saved, from + 1..next + 1)? {
            break (again - from, again + window);
        }
        from = next;
        if from == last {
            // If any window has come again, then so has the last.
            let saved = stepper.values(last..limit)?.to_vec();
            let mut anew = Stepper::new(context, subtraction, ENDLESS)?;
            let Some(first) = find(watch, &mut anew, &saved, 0..last)? else { return Ok(None) };
            from = first;
            break (last - first, limit);
        }
    };
    let cycle =
        least_cycle(context, subtraction, Cycle { preperiod: from, period }, |value| value)?;
    Ok(Some(RepeatedWindow { cycle, window, searched }))
}

/// From a cycle of the values, the least cycle of what `term` makes of them.
pub fn least_cycle<T: PartialEq>(
    context: &Context,
    subtraction: &Subtraction,
    cycle: Cycle,
    term: impl Fn(u32) -> T,
) -> Result<Cycle> {
    cycle.least(|lag, sizes| {
        let stepper = || Stepper::new(context, subtraction, ENDLESS);
        let mut early = stepper()?;
        let mut late = stepper()?;
        let mut last = None;
        for first in sizes.clone().step_by(BATCH as usize) {
            let end = sizes.end.min(first + BATCH);
            let mut pairs =
                early.values(first..end)?.iter().zip(late.values(first + lag..end + lag)?);
            last = pairs
                .rposition(|(&x, &y)| term(x) != term(y))
                .map(|place| first + place as u64)
                .or(last);
        }
        Ok(last)
    })
}

/// The first of `starts` at which the values are those of `window`. With the window put before a batch of values,
/// that is a place where the whole agrees with its own start for the length of the window.
fn find(
    watch: &Watch,
    stepper: &mut Stepper,
    window: &[u32],
    starts: Range<u64>,
) -> Result<Option<u64>> {
    let length = window.len();
    let batch = BATCH.max(2 * window.len() as u64);
    for first in starts.clone().step_by(batch as usize) {
        let end = starts.end.min(first + batch) - 1 + length as u64;
        let both = [window, stepper.values(first..end)?].concat();
        let are_equal = |x: usize, y: usize| both[x] == both[y];
        let is_window = |shift, matched| shift >= length && matched >= length;
        if let Some((shift, _)) =
            first_self_match(watch, both.len(), both.len(), are_equal, is_window)?
        {
            return Ok(Some(first + (shift - length) as u64));
        }
    }
    Ok(None)
}
