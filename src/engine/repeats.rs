//! Where a sequence agrees with itself.

use std::ops::Range;

use crate::error::Result;

/// From `preperiod` on, a sequence repeats with this period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub preperiod: u64,
    pub period: u64,
}

impl Cycle {
    /// The same for a sequence that is worked out from this one term by term, with its least period and
    /// preperiod. `last_exception` gives the last n in a range whose term differs from that `lag` later.
    pub fn least(
        self,
        mut last_exception: impl FnMut(u64, Range<u64>) -> Result<Option<u64>>,
    ) -> Result<Self> {
        let (mut period, mut rest, mut factor) = (self.period, self.period, 2);
        while rest > 1 {
            if rest % factor != 0 {
                factor = if factor * factor > rest { rest } else { factor + 1 };
                continue;
            }
            rest /= factor;
            let shorter = period / factor;
            if last_exception(shorter, self.preperiod..self.preperiod + period - shorter)?.is_none()
            {
                period = shorter;
            }
        }
        let preperiod = last_exception(period, 0..self.preperiod)?.map_or(0, |last| last + 1);
        Ok(Self { preperiod, period })
    }

    /// The same, for a sequence that is at hand as far as one period past the preperiod.
    pub fn least_of<T: PartialEq>(self, term: impl Fn(u64) -> T) -> Result<Self> {
        self.least(|lag, mut range| Ok(range.rfind(|&n| term(n) != term(n + lag))))
    }
}

/// For each shift from 1 on, for how many items a sequence of this length agrees with itself from there on.
/// It is the Z-algorithm, so the time is in proportion to the length.
pub fn self_matches(
    length: usize,
    are_equal: impl Fn(usize, usize) -> bool,
) -> impl Iterator<Item = (usize, usize)> {
    let mut matches = vec![0];
    // The match that reaches furthest so far.
    let (mut start, mut end) = (0, 0);
    (1..length).map(move |shift| {
        let mut matched = if shift < end { (end - shift).min(matches[shift - start]) } else { 0 };
        while shift + matched < length && are_equal(matched, shift + matched) {
            matched += 1;
        }
        if shift + matched > end {
            (start, end) = (shift, shift + matched);
        }
        matches.push(matched);
        (shift, matched)
    })
}

/// For each period from 1 on, the cycle that a sequence of this length keeps up to its end.
pub fn final_cycles(
    length: usize,
    are_equal: impl Fn(usize, usize) -> bool,
) -> impl Iterator<Item = Cycle> {
    let matches = self_matches(length, move |x, y| are_equal(length - 1 - x, length - 1 - y));
    matches.map(move |(period, matched)| Cycle {
        preperiod: (length - period - matched) as u64,
        period: period as u64,
    })
}
