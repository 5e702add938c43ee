//! Where a sequence agrees with itself.

use std::ops::Range;

use grundy_base::error::Result;
use grundy_base::watch::Watch;

/// From `preperiod` on, a sequence repeats with this period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub preperiod: u64,
    pub period: u64,
}

impl Cycle {
    /// The least piece of a split from which the terms repeat. No piece is empty.
    pub fn first_repeating_piece(self) -> u64 {
        self.preperiod.max(1)
    }

    /// The same for a sequence that is worked out from this one term by term, with its least period and
    /// preperiod. `last_exception` gives the last n in a range whose term differs from that `lag` later.
    ///
    /// The least period divides every other. So it is enough to take each prime factor out of the period, and to keep
    /// it out if what is left is still a period.
    pub fn least(
        self,
        mut last_exception: impl FnMut(u64, Range<u64>) -> Result<Option<u64>>,
    ) -> Result<Self> {
        let mut period = self.period;
        let mut rest = self.period;
        let mut factor = 2;
        while rest > 1 {
            if !rest.is_multiple_of(factor) {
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

    /// As [`least`](Self::least), for a sequence that is at hand as far as one period past the preperiod.
    pub fn least_of<T: PartialEq>(self, term: impl Fn(u64) -> T) -> Result<Self> {
        self.least(|lag, mut range| Ok(range.rfind(|&n| term(n) != term(n + lag))))
    }
}

/// The least of the shifts from 1 to `last_shift` that `accepts`, which gets it with the number of items for
/// which a sequence of this length agrees with itself from there on. It gives both.
///
/// Trying each shift afresh takes quadratic time on just the sequences that are of interest, those that nearly repeat.
/// This is the Z-algorithm. Within the match that reaches furthest, the sequence is a copy of its own start, so a shift
/// there agrees for at least as long as its counterpart did, and only items past that match are compared. The time is
/// in proportion to the length.
pub fn first_self_match(
    watch: &Watch,
    length: usize,
    last_shift: usize,
    are_equal: impl Fn(usize, usize) -> bool,
    accepts: impl Fn(usize, usize) -> bool,
) -> Result<Option<(usize, usize)>> {
    let mut matches = vec![0];
    // The match that reaches furthest so far.
    let mut furthest = 0..0;
    for shift in (1..length).take(last_shift) {
        watch.poll_at(shift as u64)?;
        let mut matched = if furthest.contains(&shift) {
            (furthest.end - shift).min(matches[shift - furthest.start])
        } else {
            0
        };
        while shift + matched < length && are_equal(matched, shift + matched) {
            watch.poll_at(matched as u64)?;
            matched += 1;
        }
        if accepts(shift, matched) {
            return Ok(Some((shift, matched)));
        }
        if shift + matched > furthest.end {
            furthest = shift..shift + matched;
        }
        matches.push(matched);
    }
    Ok(None)
}

/// Of the cycles that a sequence of this length keeps up to its end, the one of least period that `accepts`.
pub fn first_final_cycle(
    watch: &Watch,
    length: usize,
    longest_period: usize,
    are_equal: impl Fn(usize, usize) -> bool,
    accepts: impl Fn(Cycle) -> bool,
) -> Result<Option<Cycle>> {
    let backwards = |x, y| are_equal(length - 1 - x, length - 1 - y);
    let cycle = |period: usize, matched: usize| Cycle {
        preperiod: (length - period - matched) as u64,
        period: period as u64,
    };
    let accepts = |period, matched| accepts(cycle(period, matched));
    let found = first_self_match(watch, length, longest_period, backwards, accepts)?;
    Ok(found.map(|(period, matched)| cycle(period, matched)))
}
