//! Periods that are only seen in the terms computed.

use num_bigint::{BigInt, BigUint};

use super::Period;

/// The least period that holds over the last half of `terms` and for three periods, if there is one.
/// Its preperiod counts from the first term.
pub fn observed_period(terms: &[BigUint]) -> Option<Period> {
    // A saltus is the same at every place exactly when the differences repeat.
    let difference =
        |pair: &[BigUint]| BigInt::from(pair[1].clone()) - BigInt::from(pair[0].clone());
    let backwards: Vec<_> = terms.windows(2).rev().map(difference).collect();
    let (period, span) = self_matches(&backwards)
        .into_iter()
        .enumerate()
        .skip(1)
        .map(|(period, matched)| (period, matched + period + 1))
        .find(|&(period, span)| span >= 3 * period && 2 * span >= terms.len())?;
    Some(Period {
        preperiod: (terms.len() - span).into(),
        period: period.into(),
        saltus: backwards[..period].iter().sum(),
    })
}

/// For each shift, for how many items the sequence agrees with itself from there on: the Z-algorithm.
fn self_matches<T: PartialEq>(items: &[T]) -> Vec<usize> {
    let mut matches = vec![0; items.len()];
    // The match that reaches furthest so far.
    let (mut start, mut end) = (0, 0);
    for shift in 1..items.len() {
        let known = if shift < end { matches[shift - start].min(end - shift) } else { 0 };
        let pairs = items[known..].iter().zip(&items[shift + known..]);
        matches[shift] = known + pairs.take_while(|(x, y)| x == y).count();
        if shift + matches[shift] > end {
            (start, end) = (shift, shift + matches[shift]);
        }
    }
    matches
}
