//! Periods that are only seen in the terms computed.

use std::ops::Sub;

use grundy_base::error::Result;
use grundy_base::order::Ordered;
use grundy_base::watch::Watch;
use grundy_engines::repeats::{Cycle, first_final_cycle};
use grundy_games::expression::Mark;
use grundy_planner::table::Entries;
use grundy_planner::{Period, Repetition, Translation};
use num_bigint::BigInt;

/// A period is not even called observed unless it comes this many times.
const LEAST_REPEATS: usize = 3;
/// Nor is a vector, unless a square is this many times as wide as its sum, and as the border on which it fails.
const SIDE_PER_SUM: u64 = 4;
const SIDE_PER_BORDER: u64 = 8;

/// What [`observed_period`] has seen in `searched` terms.
pub fn observed(found: Option<Period>, searched: u64) -> Repetition {
    let subject = if found.is_some() { "with no proof, it" } else { "no period" };
    let reason =
        format!("{subject} holds over the last half of {searched} terms and for three periods");
    Repetition::unproved(found, reason, searched)
}

/// The least period that holds over the last half of `count` terms and for three periods, if there is one.
/// Its preperiod counts from the first term.
pub fn observed_period<T>(
    watch: &Watch,
    count: usize,
    term: impl Fn(usize) -> T,
) -> Result<Option<Period>>
where
    T: Sub<Output = T> + PartialEq + Into<BigInt>,
{
    // A saltus is the same at every place exactly when the differences repeat.
    let difference = |n: usize| term(n + 1) - term(n);
    let are_equal = |x, y| difference(x) == difference(y);
    let is_long_enough = |cycle: Cycle| {
        let span = count as u64 - cycle.preperiod;
        span >= LEAST_REPEATS as u64 * cycle.period && 2 * span >= count as u64
    };
    let differences = count.saturating_sub(1);
    let cycle =
        first_final_cycle(watch, differences, count / LEAST_REPEATS, are_equal, is_long_enough)?;
    Ok(cycle.map(|Cycle { preperiod, period }| {
        let saltus = term((preperiod + period) as usize) - term(preperiod as usize);
        Period::of(preperiod, period, saltus)
    }))
}

/// The same for the cells of a row from `first` on, which all have a number.
pub fn period_in_entries(watch: &Watch, entries: &Entries, first: usize) -> Result<Option<Period>> {
    let count = entries.len() - first;
    let found = if entries.large.is_empty() {
        observed_period(watch, count, |n| i128::from(entries.numbers[first + n]))?
    } else {
        observed_period(watch, count, |n| entries.number(first + n))?
    };
    Ok(found.map(|seen| Period::of(seen.preperiod + first, seen.period, seen.saltus)))
}

/// The first of the [`observed_vectors`] of a square's cells.
pub fn vector_in_entries(
    watch: &Watch,
    entries: &Entries,
    side: u64,
) -> Result<Option<Translation>> {
    // A formula that looks back has no value on the border, and so nothing holds there.
    let are_equal = |x: usize, y: usize| match (entries.marks[x], entries.marks[y]) {
        (Mark::Number, Mark::Number) => entries.numbers[x] == entries.numbers[y],
        (Mark::Large, Mark::Large) => entries.number(x) == entries.number(y),
        _ => false,
    };
    observed_vectors(watch, side, are_equal).next().transpose()
}

/// The vectors whose entries have this sum.
pub fn vectors_of_sum(sum: u64) -> impl Iterator<Item = [u64; 2]> {
    (0..=sum).map(move |p| [p, sum - p])
}

/// The vectors that hold on all of a square but a narrow border, with the least sum first, and then the least
/// border. `are_equal` gets the numbers of two cells, counted row by row.
///
/// Such tables are often cut into wedges, each with vectors of its own. Only with a narrow border do the steep and
/// the flat ones show.
pub fn observed_vectors(
    watch: &Watch,
    side: u64,
    are_equal: impl Fn(usize, usize) -> bool + Copy,
) -> impl Iterator<Item = Result<Translation>> {
    let of_vector = move |vector @ [p, q]: [u64; 2]| {
        let holds_at =
            |a: u64, b: u64| are_equal((a * side + b) as usize, ((a + p) * side + b + q) as usize);
        let holds_on_hook =
            |n: u64| (n..side - q).all(|b| holds_at(n, b)) && (n..side - p).all(|a| holds_at(a, n));
        let border = side / SIDE_PER_BORDER;
        let holds = (border..side - p).all(|a| (border..side - q).all(|b| holds_at(a, b)));
        let from = || (0..border).rfind(|&n| !holds_on_hook(n)).map_or(0, |n| n + 1);
        holds.then(|| Translation { vector, from: from() })
    };
    (1..=side / SIDE_PER_SUM).flat_map(move |sum| {
        let found = vectors_of_sum(sum).map(|vector| watch.poll().map(|()| of_vector(vector)));
        let found = found.filter_map(Result::transpose);
        found.ordered_by_key(|found| found.as_ref().ok().map(|found| found.from))
    })
}
