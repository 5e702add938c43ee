//! Sets of moves that are listed lazily, since there can be more than could ever be kept.

use std::iter;
use std::sync::Arc;

use grundy_base::budget::Budget;
use grundy_base::error::Result;
use grundy_base::words::approximate;
use num_bigint::BigUint;

use super::{Operator, Shape};

/// The heaps that one move changes, each with its size in each piece that is left.
pub type Change = Vec<(usize, Vec<BigUint>)>;

pub type Changes = Box<dyn Iterator<Item = Change> + Send>;

/// A set of moves, each once, from which any number of iterators can be started.
#[derive(Clone)]
pub struct Listing {
    start: Arc<dyn Fn() -> Changes + Send + Sync>,
    /// About how many there are.
    pub count: f64,
}

impl Listing {
    pub fn new<I>(count: f64, start: impl Fn() -> I + Send + Sync + 'static) -> Self
    where
        I: Iterator<Item = Change> + Send + 'static,
    {
        Self { start: Arc::new(move || Box::new(start())), count }
    }

    pub fn changes(&self) -> Changes {
        (self.start)()
    }

    pub fn of(changes: impl IntoIterator<Item = Change>) -> Self {
        let changes: Arc<[_]> = changes.into_iter().collect();
        Self::new(changes.len() as f64, move || {
            let changes = changes.clone();
            (0..changes.len()).map(move |number| changes[number].clone())
        })
    }

    /// To every smaller size of one heap.
    pub fn lowering(heap: usize, size: BigUint) -> Self {
        Self::new(approximate(&size), move || {
            sizes_between(BigUint::ZERO, size.clone()).map(move |size| vec![(heap, vec![size])])
        })
    }

    /// To every way for these heaps, at most as large as given, to hold this many tokens together.
    pub fn totalling(heaps: Arc<[(usize, BigUint)]>, total: BigUint) -> Self {
        Self::new(f64::INFINITY, move || totalling(heaps.clone(), 0, total.clone()))
    }

    /// One move from one of the listings.
    pub fn either(parts: Vec<Self>) -> Self {
        let count = parts.iter().map(|part| part.count).sum();
        Self::new(count, move || parts.clone().into_iter().flat_map(|part| part.changes()))
    }

    /// One move from each of the listings.
    pub fn each(parts: Vec<Self>) -> Self {
        // One with no move would otherwise be tried for each of the others'.
        if parts.iter().any(Self::is_empty) {
            return Self::of([]);
        }
        let count = parts.iter().map(|part| part.count).product();
        Self::new(count, move || {
            parts.iter().cloned().fold(no_change(), |so_far, part| {
                Box::new(so_far.flat_map(move |left| {
                    part.changes().map(move |right| [&left[..], &right].concat())
                }))
            })
        })
    }

    /// One move from each of one or more of the listings.
    fn some(parts: Vec<Self>) -> Self {
        let or_stay = |part: Self| Self::either(vec![part, Self::of([Change::new()])]);
        let all = Self::each(parts.into_iter().map(or_stay).collect());
        Self::new(all.count - 1.0, move || all.changes().filter(|change| !change.is_empty()))
    }

    /// The same moves, where the game's heaps stand at these places of a position.
    pub fn on_heaps(self, places: Vec<usize>) -> Self {
        let places: Arc<[usize]> = places.into();
        Self::new(self.count, move || {
            let places = places.clone();
            self.changes().map(move |mut change| {
                change.iter_mut().for_each(|(heap, _)| *heap = places[*heap]);
                change
            })
        })
    }

    pub fn is_empty(&self) -> bool {
        self.changes().next().is_none()
    }

    /// Every move of the part of a position that `shape` covers. No heaps may be merged.
    pub fn every_move(budget: &Budget, shape: &Shape, sizes: &[BigUint]) -> Result<Self> {
        let (operator, parts) = match shape {
            Shape::Nim(heaps) => return Ok(Self::lowering(heaps[0], sizes[heaps[0]].clone())),
            Shape::Played(ruleset, heaps) => {
                let sizes: Vec<_> = heaps.iter().map(|&heap| sizes[heap].clone()).collect();
                return ruleset.every_move(budget, heaps, &sizes);
            }
            Shape::Compound(operator, parts) => (operator, parts),
        };
        let mut parts = parts.iter().map(|part| Self::every_move(budget, part, sizes));
        Ok(match operator {
            Operator::Disjunctive => Self::either(parts.collect::<Result<_>>()?),
            Operator::Selective => Self::some(parts.collect::<Result<_>>()?),
            Operator::Conjunctive => Self::each(parts.collect::<Result<_>>()?),
            Operator::Passing => match parts.collect::<Result<Vec<_>>>()? {
                parts if parts[0].is_empty() => Self::of([]),
                parts => Self::either(parts),
            },
            Operator::Sequential => parts
                .find(|part| !part.as_ref().is_ok_and(Self::is_empty))
                .unwrap_or_else(|| Ok(Self::of([])))?,
        })
    }
}

fn no_change() -> Changes {
    Box::new(iter::once(Change::new()))
}

/// From `first`, and below `end`.
pub fn sizes_between(first: BigUint, end: BigUint) -> impl Iterator<Item = BigUint> {
    iter::successors(Some(first), |size| Some(size + 1u8)).take_while(move |size| *size < end)
}

/// The heaps from the place `next` on hold `total`. The first of them leaves no more than the later ones can hold.
fn totalling(heaps: Arc<[(usize, BigUint)]>, next: usize, total: BigUint) -> Changes {
    let Some((heap, size)) = heaps.get(next).cloned() else { return no_change() };
    let later: BigUint = heaps[next + 1..].iter().map(|(_, size)| size).sum();
    let least = &total - (&total).min(&later);
    let most = size.min(total.clone());
    Box::new(sizes_between(least, most + 1u8).flat_map(move |size| {
        totalling(heaps.clone(), next + 1, &total - &size).map(move |mut change| {
            change.push((heap, vec![size.clone()]));
            change
        })
    }))
}
