//! Subtraction games: a move takes an amount that lies in a set, or one that does not.

use std::ops::Range;
use std::sync::Arc;
use std::{fmt, iter};

use crate::expression::is_prime;
use grundy_base::budget::{Budget, Charge};
use grundy_base::error::Result;
use grundy_base::order::PutInOrder;
use grundy_base::words::{approximate, joined};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::written::{MOST_MOVES, TOO_MANY_MOVES, WrittenMove, WrittenMoves, between, number};
use super::{Player, Proposal, Ruleset, SearchSize};
use crate::expression::{Binary, Clause, Comparison, Expression, Figures, Unary};
use crate::game::{Cone, Listing, Shape, cones, sizes_between};

/// Its set is some ranges together with some series.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subtraction {
    /// Rising, with a gap between each and the next. There may be a million, so clones share them.
    ranges: Arc<Vec<Range<BigUint>>>,
    series: Vec<Series>,
    takes: Takes,
}

/// Which positive numbers are the amounts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Takes {
    Members,
    AllButMembers,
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
    /// The condition that a number is a member.
    fn test(&self, member: Expression) -> Expression {
        let operator = match self {
            Self::Squares => Unary::In(Figures::Squares),
            Self::Cubes => Unary::In(Figures::Cubes),
            Self::Primes => Unary::Isprime,
            Self::Fibonacci => Unary::In(Figures::Fibonacci),
            Self::Triangular => Unary::In(Figures::Triangular),
            Self::Powers(base) => {
                return Expression::binary(Binary::InPowers, member, number(base.clone()));
            }
        };
        Expression::Unary(operator, member.into())
    }

    /// The least member that is greater than `floor`.
    fn after(&self, floor: &BigUint) -> Option<BigUint> {
        match self {
            Self::Squares => Some((floor.sqrt() + 1u8).pow(2)),
            Self::Cubes => Some((floor.cbrt() + 1u8).pow(3)),
            // Nothing that walks the amounts gets as far as 2^64.
            Self::Primes => {
                let mut later = (floor.to_u64()?..u64::MAX).map(|number| number + 1);
                later.find(|&number| is_prime(number)).map(BigUint::from)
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
    pub fn new(mut members: Vec<Range<BigUint>>, series: Vec<Series>, takes: Takes) -> Self {
        members.retain(|range| !range.is_empty());
        members.order_by(|x, y| x.start.cmp(&y.start));
        members.dedup_by(|later, earlier| {
            let touches = later.start <= earlier.end;
            if touches && later.end > earlier.end {
                std::mem::swap(&mut later.end, &mut earlier.end);
            }
            touches
        });
        Self { ranges: Arc::new(members), series, takes }
    }

    /// The game with these amounts, played on one heap of a position.
    pub(super) fn shape_of(amounts: impl Iterator<Item = u64>, heap: usize) -> Shape {
        let alone = |amount: u64| amount.into()..BigUint::from(amount) + 1u8;
        let members: Vec<_> = amounts.map(alone).collect();
        if members.is_empty() {
            return Shape::EMPTY;
        }
        Shape::Played(Arc::new(Self::new(members, Vec::new(), Takes::Members)), vec![heap])
    }

    pub fn nim() -> Self {
        Self::new(Vec::new(), Vec::new(), Takes::AllButMembers)
    }

    /// The greatest amount, if there is one.
    pub fn greatest(&self) -> Option<BigUint> {
        let last = self
            .ranges
            .last()
            .filter(|_| self.takes == Takes::Members && self.series.is_empty())?;
        Some(&last.end - 1u8)
    }

    /// The greatest amount that a move may not take, if there is one.
    pub fn greatest_barred(&self) -> Option<BigUint> {
        let is_finite = self.takes == Takes::AllButMembers && self.series.is_empty();
        self.ranges.last().filter(|_| is_finite).map(|last| &last.end - 1u8)
    }

    /// None if there is no amount.
    pub fn least(&self) -> Option<BigUint> {
        // No series has a gap or a run of this length at its start.
        let end = self.ranges.last().map_or(BigUint::ZERO, |last| last.end.clone()) + u64::MAX;
        self.clone().amounts_below(end).next().map(|range| range.start)
    }

    /// About how many amounts are at most `size`.
    pub fn count_up_to(&self, size: f64) -> f64 {
        let clipped = |number: &BigUint| approximate(number).min(size + 1.0);
        let in_series = |series: &Series| match series {
            Series::Squares | Series::Triangular => size.sqrt(),
            Series::Cubes => size.cbrt(),
            Series::Primes => size / (size + 3.0).ln(),
            Series::Fibonacci | Series::Powers(_) => (size + 1.0).log2(),
        };
        let in_ranges = self.ranges.iter().map(|range| clipped(&range.end) - clipped(&range.start));
        let members: f64 = in_ranges.chain(self.series.iter().map(in_series)).sum();
        match self.takes {
            Takes::Members => members,
            Takes::AllButMembers => (size - members).max(0.0),
        }
    }

    /// About how many ranges those amounts make.
    pub fn ranges_up_to(&self, size: f64) -> f64 {
        let series = Self::new(Vec::new(), self.series.clone(), Takes::Members);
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
    pub fn has(&self, amount: &BigUint) -> bool {
        let is_member = self.members_after(&(amount - 1u8)).is_some_and(|run| run.start == *amount);
        is_member == (self.takes == Takes::Members)
    }

    /// The amounts less than `end`, rising, in ranges.
    pub fn amounts_below(self, end: BigUint) -> impl Iterator<Item = Range<BigUint>> {
        let mut next = BigUint::ONE;
        let runs = iter::from_fn(move || {
            let members = (next < end).then(|| self.members_after(&(&next - 1u8)))?;
            let members = members.unwrap_or_else(|| end.clone()..end.clone());
            let before = std::mem::replace(&mut next, members.end.clone())..members.start.clone();
            let run = if self.takes == Takes::Members { members } else { before };
            Some(run.start..run.end.min(end.clone()))
        });
        runs.filter(|run| !run.is_empty())
    }

    /// The same in a list, on machine integers.
    pub fn listed_below(&self, end: u64, charge: &mut Charge) -> Result<Vec<Range<u64>>> {
        let mut listed = Vec::new();
        // A vast list is refused before any time goes into it.
        charge.reserve(&mut listed, self.ranges_up_to(end as f64) as usize)?;
        for run in self.clone().amounts_below(end.into()) {
            charge.budget().watch.poll_at(listed.len() as u64)?;
            charge.push(&mut listed, narrowed(run))?;
        }
        Ok(listed)
    }
}

/// Of a run of amounts below an end that is a machine integer.
fn narrowed(run: Range<BigUint>) -> Range<u64> {
    let narrowed = |amount: BigUint| amount.to_u64().expect("the run stops at its end");
    narrowed(run.start)..narrowed(run.end)
}

impl Ruleset for Subtraction {
    fn heaps(&self) -> usize {
        1
    }

    /// It keeps a list of the amounts, and doubles its reach whenever a heap passes that.
    fn player<'a>(&'a self, budget: &'a Budget) -> Player<'a> {
        let mut listed = Vec::new();
        let mut end = 0;
        let mut charge = budget.charge();
        Box::new(move |position, visitor| {
            let size = position[0];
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

    fn written_moves(&self) -> WrittenMoves {
        if self.ranges.len() > MOST_MOVES {
            return Err(TOO_MANY_MOVES);
        }
        let amount = || Expression::Variable(1);
        let every_amount = || between(number(1), Expression::Variable(0));
        let ends =
            self.ranges.iter().map(|range| [number(range.start.clone()), number(&range.end - 1u8)]);
        let in_series = self.series.iter().map(|series| series.test(amount()));
        if self.takes == Takes::Members {
            let of_ranges = ends.map(|[first, last]| vec![between(first, last)]);
            let of_series = in_series.map(|test| vec![every_amount(), Clause::If(test)]);
            return Ok(of_ranges.chain(of_series).map(WrittenMove::taking).collect());
        }
        let in_ranges = ends.map(|[first, last]| {
            Expression::Chain(
                first.into(),
                vec![(Comparison::AtMost, amount()), (Comparison::AtMost, last)],
            )
        });
        let barred = in_ranges
            .chain(in_series)
            .map(|test| Clause::If(Expression::Unary(Unary::Not, test.into())));
        Ok(vec![WrittenMove::taking([every_amount()].into_iter().chain(barred).collect())])
    }

    fn is_fallible(&self) -> bool {
        false
    }

    fn only_lowers(&self) -> bool {
        true
    }

    fn depth_is_sum(&self) -> bool {
        self.least() == Some(BigUint::ONE)
    }

    fn taken_apart(&self, heaps: &[usize], live: &[usize]) -> Option<Shape> {
        if live.is_empty() {
            return Some(Shape::EMPTY);
        }
        (*self == Self::nim()).then(|| Shape::Nim(heaps.to_vec()))
    }

    /// Each amount is an apex. But a run that goes on past the heap is one cone: its first amount and any more.
    fn cones(&self, ends: &[u64]) -> Option<Vec<Cone>> {
        let end = ends[0];
        let of_run = |run: Range<u64>| {
            let is_open = run.end == end && run.end - run.start > 1;
            let apexes = if is_open { run.start..run.start + 1 } else { run };
            apexes.map(move |amount| Cone {
                generators: is_open.then(|| vec![1]).into_iter().collect(),
                apexes: [vec![amount]].into(),
            })
        };
        cones::gathered(self.clone().amounts_below(end.into()).map(narrowed).flat_map(of_run), ends)
    }

    fn window(&self, _: usize) -> Option<BigUint> {
        self.greatest()
    }

    fn search_size(&self, ends: &[u64]) -> Option<SearchSize> {
        let end = ends[0] as f64;
        let least_amount = self.least().as_ref().map_or(end, approximate);
        Some(SearchSize { positions: end / least_amount, options: self.count_up_to(end / 2.0) })
    }

    fn every_move(&self, _: &Budget, heaps: &[usize], sizes: &[BigUint]) -> Result<Listing> {
        let game = self.clone();
        let heap = heaps[0];
        let size = sizes[0].clone();
        Ok(Listing::new(self.count_up_to(approximate(&size)), move || {
            let runs = game.clone().amounts_below(&size + 1u8);
            let amounts = runs.flat_map(|run| sizes_between(run.start, run.end));
            let size = size.clone();
            amounts.map(move |amount| vec![(heap, vec![&size - amount])])
        }))
    }

    fn objection(&self, _: &Budget, proposal: &Proposal) -> Result<Option<String>> {
        Ok(proposal.objection_unless_lowering().or_else(|| {
            let taken = &proposal.taken()[0];
            let place = proposal.place();
            (!self.has(taken.magnitude())).then(|| {
                format!("that takes {taken} from {place}, which is not an amount of the game")
            })
        }))
    }
}

/// Checkpoints hold this text, so it cannot change.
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
            if self.takes == Takes::Members { "sub" } else { "allbut" },
            joined(ranges.chain(series), ",")
        )
    }
}
