//! Periods that are only seen in the terms computed.

use std::ops::Sub;

use num_bigint::BigInt;

use super::proof::Period;
use crate::engine::repeats::{Cycle, first_final_cycle};
use crate::error::Result;
use crate::watch::Watch;

/// A period is not even called observed unless it comes so many times.
const LEAST_REPEATS: usize = 3;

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
        Period { preperiod: preperiod.into(), period: period.into(), saltus: saltus.into() }
    }))
}
