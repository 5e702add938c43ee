//! Periods that are only seen in the terms computed.

use std::ops::Sub;

use num_bigint::BigInt;

use super::Period;
use crate::engine::repeats::{Cycle, final_cycles};

/// The least period that holds over the last half of `count` terms and for three periods, if there is one.
/// Its preperiod counts from the first term.
pub fn observed_period<T>(count: usize, term: impl Fn(usize) -> T) -> Option<Period>
where
    T: Sub<Output = T> + PartialEq + Into<BigInt>,
{
    // A saltus is the same at every place exactly when the differences repeat.
    let difference = |n: usize| term(n + 1) - term(n);
    let mut cycles =
        final_cycles(count.checked_sub(1)?, |x, y| difference(x) == difference(y)).take(count / 3);
    let Cycle { preperiod, period } = cycles.find(|cycle| {
        let span = count as u64 - cycle.preperiod;
        span >= 3 * cycle.period && 2 * span >= count as u64
    })?;
    let saltus = term((preperiod + period) as usize) - term(preperiod as usize);
    Some(Period { preperiod: preperiod.into(), period: period.into(), saltus: saltus.into() })
}
