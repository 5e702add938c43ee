//! Subtraction games: a move takes an amount that lies in a set, or one that does not.

use std::ops::Range;
use std::sync::Arc;
use std::{fmt, iter};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Player;
use crate::budget::{Budget, Charge};
use crate::error::Result;
use crate::words::joined;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subtraction {
    /// Rising, with a gap between each and the next. There may be a million, so clones share them.
    ranges: Arc<Vec<Range<BigUint>>>,
    series: Vec<Series>,
    /// Whether the amounts are the positive numbers that are not in the set.
    all_but: bool,
}

/// An endless set with a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Series {
    Squares,
    Cubes,
    Primes,
    Fibonacci,
    Triangular,
    /// Of a base of 2 or more, from its 0th power on.
    Powers(BigUint),
}

impl Series {
    /// The least member that is greater than `floor`.
    fn after(&self, floor: &BigUint) -> Option<BigUint> {
        match self {
            Self::Squares => Some((floor.sqrt() + 1u8).pow(2)),
            Self::Cubes => Some((floor.cbrt() + 1u8).pow(3)),
            // Nothing that walks the amounts gets as far as 2^64.
            Self::Primes => {
                let mut later = (floor.to_u64()?..u64::MAX).map(|number| number + 1);
                later.find(|&number| primal_check::miller_rabin(number)).map(BigUint::from)
            }
            Self::Fibonacci => {
                let first = (BigUint::ONE, BigUint::from(2u8));
                let pairs = iter::successors(Some(first), |(x, y)| Some((y.clone(), x + y)));
                pairs.map(|(x, _)| x).find(|member| member > floor)
            }
            Self::Triangular => {
                let side = ((floor * 8u8 + 1u8).sqrt() + 1u8) / 2u8;
                Some(&side * (&side + 1u8) / 2u8)
            }
            Self::Powers(base) => iter::successors(Some(BigUint::ONE), |power| Some(power * base))
                .find(|member| member > floor),
        }
    }
}

impl Subtraction {
    /// No range may hold 0.
    pub fn new(mut members: Vec<Range<BigUint>>, series: Vec<Series>, all_but: bool) -> Self {
        members.retain(|range| !range.is_empty());
        members.sort_unstable_by(|x, y| x.start.cmp(&y.start));
        members.dedup_by(|later, earlier| {
            let touches = later.start <= earlier.end;
            if touches && later.end > earlier.end {
                std::mem::swap(&mut later.end, &mut earlier.end);
            }
            touches
        });
        Self { ranges: Arc::new(members), series, all_but }
    }

    pub fn of(amounts: impl Iterator<Item = u64>) -> Self {
        let alone = |amount: u64| amount.into()..BigUint::from(amount) + 1u8;
        Self::new(amounts.map(alone).collect(), Vec::new(), false)
    }

    pub fn nim() -> Self {
        Self::new(Vec::new(), Vec::new(), true)
    }

    /// The greatest amount, if there is one.
    pub fn greatest(&self) -> Option<BigUint> {
        let last = self.ranges.last().filter(|_| !self.all_but && self.series.is_empty())?;
        Some(&last.end - 1u8)
    }

    pub fn least(&self) -> Option<BigUint> {
        let end = self.ranges.last().map_or(BigUint::ZERO, |last| last.end.clone()) + u64::MAX;
        self.clone().amounts_below(end).next().map(|range| range.start)
    }

    /// About how many amounts are at most `size`.
    pub fn count_up_to(&self, size: f64) -> f64 {
        let clipped = |number: &BigUint| number.to_f64().unwrap_or(f64::MAX).min(size + 1.0);
        let in_series = |series: &Series| match series {
            Series::Squares | Series::Triangular => size.sqrt(),
            Series::Cubes => size.cbrt(),
            Series::Primes => size / (size + 3.0).ln(),
            Series::Fibonacci | Series::Powers(_) => (size + 1.0).log2(),
        };
        let in_ranges = self.ranges.iter().map(|range| clipped(&range.end) - clipped(&range.start));
        let members: f64 = in_ranges.chain(self.series.iter().map(in_series)).sum();
        if self.all_but { (size - members).max(0.0) } else { members }
    }

    /// About how many ranges those amounts make.
    pub fn ranges_up_to(&self, size: f64) -> f64 {
        let series = Self::new(Vec::new(), self.series.clone(), false);
        1.0 + self.ranges.len() as f64 + series.count_up_to(size)
    }

    /// The first run of members above `floor`.
    fn members_after(&self, floor: &BigUint) -> Option<Range<BigUint>> {
        let next = floor + 1u8;
        let range = self.ranges.get(self.ranges.partition_point(|range| range.end <= next));
        let range = range.map(|range| range.start.clone().max(next)..range.end.clone());
        let singles = self.series.iter().filter_map(|series| series.after(floor));
        let runs = range.into_iter().chain(singles.map(|member| member.clone()..member + 1u8));
        runs.min_by(|x, y| x.start.cmp(&y.start))
    }

    /// Whether a move may take this positive amount.
    #[cfg(feature = "cli")]
    pub fn has(&self, amount: &BigUint) -> bool {
        self.members_after(&(amount - 1u8)).is_some_and(|run| run.start == *amount) != self.all_but
    }

    /// The amounts less than `end`, rising, in ranges.
    pub fn amounts_below(self, end: BigUint) -> impl Iterator<Item = Range<BigUint>> {
        let mut next = BigUint::ONE;
        let runs = iter::from_fn(move || {
            let members = (next < end).then(|| self.members_after(&(&next - 1u8)))?;
            let members = members.unwrap_or_else(|| end.clone()..end.clone());
            let before = std::mem::replace(&mut next, members.end.clone())..members.start.clone();
            let run = if self.all_but { before } else { members };
            Some(run.start..run.end.min(end.clone()))
        });
        runs.filter(|run| !run.is_empty())
    }

    pub fn listed_below(&self, end: u64, charge: &mut Charge) -> Result<Vec<Range<u64>>> {
        let (mut listed, narrow) = (Vec::new(), |amount: BigUint| amount.to_u64().unwrap_or(end));
        // A vast list is refused before any time goes into it.
        charge.reserve(&mut listed, self.ranges_up_to(end as f64) as usize)?;
        for run in self.clone().amounts_below(end.into()) {
            charge.budget().watch.pulse_at(listed.len() as u64)?;
            charge.push(&mut listed, narrow(run.start)..narrow(run.end))?;
        }
        Ok(listed)
    }

    pub(super) fn player<'a>(&'a self, budget: &'a Budget) -> Player<'a> {
        let (mut listed, mut end, mut charge) = (Vec::new(), 0, budget.charge());
        Box::new(move |heaps, visitor| {
            let size = heaps[0];
            if size >= end {
                end = (2 * end).max(size + 1);
                charge.set(0)?;
                listed = self.listed_below(end, &mut charge)?;
            }
            listed.iter().take_while(|run| run.start <= size).try_for_each(|run| {
                match run.end.min(size + 1) - run.start {
                    1 => visitor.option(&[size - run.start]),
                    count => visitor.run(&mut [size + 1 - run.start - count], &[1], count),
                }
            })
        })
    }
}

impl fmt::Display for Subtraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges =
            self.ranges.iter().map(|range| format!("{}..{}", range.start, &range.end - 1u8));
        let series = self.series.iter().map(|series| match series {
            Series::Squares => "squares".into(),
            Series::Cubes => "cubes".into(),
            Series::Primes => "primes".into(),
            Series::Fibonacci => "fibonacci".into(),
            Series::Triangular => "triangular".into(),
            Series::Powers(base) => format!("powers({base})"),
        });
        write!(
            f,
            "{}({})",
            if self.all_but { "allbut" } else { "sub" },
            joined(ranges.chain(series), ",")
        )
    }
}
