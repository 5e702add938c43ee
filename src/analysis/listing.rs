//! Sets of moves that are listed lazily, since there can be more than could ever be kept.

use std::collections::BTreeSet;
use std::iter;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive};

use crate::engine::{Charge, Context, Cost};
use crate::error::{Error, Result};
use crate::game::rulesets::{HEAP_LIMIT, Octal, Ruleset, Vector, VectorSet, Visitor, one_by_one};
use crate::game::{Change, Operator, Shape};
use crate::words::approximate;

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
    fn lowering(heap: usize, size: BigUint) -> Self {
        Self::new(approximate(&size), move || {
            sizes(BigUint::ZERO, size.clone()).map(move |size| vec![(heap, vec![size])])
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

    fn is_empty(&self) -> bool {
        self.changes().next().is_none()
    }

    /// Every move of the part of a position that `shape` covers. No heaps may be merged.
    pub fn every_move(context: &Context, shape: &Shape, sizes: &[BigUint]) -> Result<Self> {
        let (operator, parts) = match shape {
            Shape::Nim(heaps) => return Ok(Self::lowering(heaps[0], sizes[heaps[0]].clone())),
            Shape::Played(ruleset, heaps) => {
                let own = heaps.iter().map(|&heap| sizes[heap].clone()).collect();
                return of_ruleset(context, ruleset, heaps.clone(), own);
            }
            Shape::Compound(operator, parts) => (operator, parts),
        };
        let mut parts = parts.iter().map(|part| Self::every_move(context, part, sizes));
        Ok(match operator {
            Operator::Disjunctive => Self::either(parts.collect::<Result<_>>()?),
            Operator::Selective => Self::some(parts.collect::<Result<_>>()?),
            Operator::Conjunctive => Self::each(parts.collect::<Result<_>>()?),
            Operator::Sequential => parts
                .find(|part| !part.as_ref().is_ok_and(Self::is_empty))
                .unwrap_or_else(|| Ok(Self::of([])))?,
        })
    }
}

fn no_change() -> Changes {
    Box::new(iter::once(Change::new()))
}

pub fn sizes(first: BigUint, end: BigUint) -> impl Iterator<Item = BigUint> {
    iter::successors(Some(first), |size| Some(size + 1u8)).take_while(move |size| *size < end)
}

fn totalling(heaps: Arc<[(usize, BigUint)]>, next: usize, total: BigUint) -> Changes {
    let Some((heap, size)) = heaps.get(next).cloned() else { return no_change() };
    let later: BigUint = heaps[next + 1..].iter().map(|(_, size)| size).sum();
    let choices =
        sizes(total.checked_sub(&later).unwrap_or_default(), size.min(total.clone()) + 1u8);
    Box::new(choices.flat_map(move |size| {
        totalling(heaps.clone(), next + 1, &total - &size).map(move |mut change| {
            change.push((heap, vec![size.clone()]));
            change
        })
    }))
}

/// `own` are the sizes of `heaps`.
fn of_ruleset(
    context: &Context,
    ruleset: &Ruleset,
    heaps: Vec<usize>,
    own: Vec<BigUint>,
) -> Result<Listing> {
    let (heap, size) = (heaps[0], own[0].clone());
    Ok(match ruleset.clone() {
        Ruleset::Subtraction(subtraction) => {
            Listing::new(subtraction.count_up_to(approximate(&size)), move || {
                let amounts = subtraction
                    .clone()
                    .amounts_below(&size + 1u8)
                    .flat_map(|run| sizes(run.start, run.end));
                let size = size.clone();
                amounts.map(move |amount| vec![(heap, vec![&size - amount])])
            })
        }
        Ruleset::Octal(octal) => {
            let count = octal.splitting().count() as f64 * approximate(&size) / 2.0
                + octal.digits.len() as f64;
            octal_moves(
                &octal,
                heap,
                &size,
                count,
                |_| true,
                |total| {
                    let end = (&total + 2u8 - u8::from(octal.unequal)) / 2u8;
                    Arc::new(move || Box::new(sizes(BigUint::ONE, end.clone())))
                },
            )
        }
        Ruleset::Sets(sets) => {
            let live: Vec<_> = (0..own.len()).filter(|&heap| own[heap].bits() > 0).collect();
            let mut large: Vec<_> = own.iter().map(|size| 1.0 + approximate(size)).collect();
            large.sort_by(|x, y| y.total_cmp(x));
            let most = if sets.count() < 1e4 {
                sets.sets().map(|set| set.len()).max()
            } else {
                sets.sets().next().map(|set| set.len())
            };
            let count = sets.count() * large.iter().take(most.unwrap_or(0)).product::<f64>();
            let lowerings: Arc<[_]> = heaps
                .into_iter()
                .zip(own)
                .map(|(heap, size)| Listing::lowering(heap, size))
                .collect();
            Listing::new(count, move || {
                let lowerings = lowerings.clone();
                let lower = move |set: Vec<usize>| {
                    Listing::each(set.iter().map(|&heap| lowerings[heap].clone()).collect())
                        .changes()
                };
                sets.lowered(live.clone()).flat_map(lower)
            })
        }
        Ruleset::Vectors(set) => vector_moves(set, heaps, own),
        Ruleset::Rule(_) | Ruleset::Graph(_) | Ruleset::Custom(_) => {
            let fitting = own.iter().map(|size| size.to_u64().filter(|&size| size < HEAP_LIMIT));
            let position = fitting.collect::<Option<Vec<_>>>();
            let position =
                position.ok_or_else(|| Error::too_large("a rule stops at heaps of 2^62"))?;
            let (options, charge) = (BTreeSet::new(), context.budget.charge());
            let zero_is_dead = ruleset.may_split() && ruleset.zero_is_dead_within(&context.budget);
            let mut collector = Collector { context, zero_is_dead, options, charge };
            ruleset.player(&context.budget)(&position, &mut collector)?;
            let change = |option: Vec<u64>| {
                let sizes = option.into_iter().map(BigUint::from);
                match heaps[..] {
                    [heap] => vec![(heap, sizes.collect())],
                    _ => heaps.iter().copied().zip(sizes.map(|size| vec![size])).collect(),
                }
            };
            Listing::of(collector.options.into_iter().map(change))
        }
    })
}

pub type Lessers = Arc<dyn Fn() -> Box<dyn Iterator<Item = BigUint> + Send> + Send + Sync>;

/// The moves to one heap or none that `keeps` accepts, and the splits of each total that `lessers` gives.
pub fn octal_moves(
    octal: &Octal,
    heap: usize,
    size: &BigUint,
    count: f64,
    keeps: impl Fn(&BigUint) -> bool,
    lessers: impl Fn(BigUint) -> Lessers,
) -> Listing {
    let mut parts = Vec::new();
    for (left, digit) in
        (0usize..).map_while(|taken| size.checked_sub(&taken.into())).zip(&octal.digits)
    {
        if digit & if left.bits() == 0 { 1 } else { 2 } != 0 && keeps(&left) {
            parts.push(Listing::of([vec![(heap, vec![left.clone()])]]));
        }
        if digit & 4 != 0 {
            let lessers = lessers(left.clone());
            parts.push(Listing::new(0.0, move || {
                let left = left.clone();
                lessers().map(move |lesser| vec![(heap, vec![lesser.clone(), &left - lesser])])
            }));
        }
    }
    Listing { count, ..Listing::either(parts) }
}

fn vector_moves(set: VectorSet, heaps: Vec<usize>, own: Vec<BigUint>) -> Listing {
    let (vectors, position): (Arc<[_]>, Arc<[_]>) =
        (set.vectors.into(), heaps.into_iter().zip(own).collect());
    let part = |(number, own @ Vector { entries, repeats }): (usize, &Vector)| {
        // Every move of this one may be a shorter one's, and there could be too many to pass over.
        let once: Vec<_> = entries.iter().copied().map(BigInt::from).collect();
        if vectors
            .iter()
            .any(|vector| vector.repeats && precedes(vector, own) && takes(vector, &once))
        {
            return Listing::of([]);
        }
        let lowered = position.iter().zip(entries).filter(|(_, entry)| **entry > 0);
        let most = lowered
            .map(|((_, size), entry)| size / entry.unsigned_abs())
            .min()
            .expect("play ends, so each vector lowers a heap");
        let most = if *repeats { most } else { most.min(BigUint::ONE) };
        let (vectors, position) = (vectors.clone(), position.clone());
        Listing::new(approximate(&most), move || {
            let (vectors, position) = (vectors.clone(), position.clone());
            sizes(BigUint::ONE, &most + 1u8).filter_map(move |times| {
                let taken: Vec<_> = vectors[number]
                    .entries
                    .iter()
                    .map(|&entry| BigInt::from(times.clone()) * entry)
                    .collect();
                let left = |((heap, size), taken): (&(usize, BigUint), &BigInt)| {
                    (*heap, vec![(BigInt::from(size.clone()) - taken).into_parts().1])
                };
                let is_new = !vectors
                    .iter()
                    .any(|vector| precedes(vector, &vectors[number]) && takes(vector, &taken));
                is_new.then(|| position.iter().zip(&taken).map(left).collect())
            })
        })
    };
    Listing::either(vectors.iter().enumerate().map(part).collect())
}

/// Of two vectors that point the same way, whether a move that both can make counts as the first one's.
fn precedes(vector: &Vector, other: &Vector) -> bool {
    let length = |vector: &Vector| vector.entries.iter().map(|entry| entry.unsigned_abs()).max();
    length(vector) < length(other)
}

pub fn takes(vector: &Vector, taken: &[BigInt]) -> bool {
    let Some(place) = vector.entries.iter().position(|&entry| entry > 0) else { return false };
    let times = taken[place].div_floor(&vector.entries[place].into());
    (times == BigInt::ONE || vector.repeats && times > BigInt::ONE)
        && vector.entries.iter().zip(taken).all(|(&entry, taken)| &times * entry == *taken)
}

/// The options of a game that can only be asked for all of them, each once.
struct Collector<'a> {
    context: &'a Context<'a>,
    zero_is_dead: bool,
    options: BTreeSet<Vec<u64>>,
    charge: Charge<'a>,
}

impl Collector<'_> {
    /// What an option takes as a [`Change`].
    const BYTES_PER_HEAP: usize = 160;
}

impl Visitor for Collector<'_> {
    fn option(&mut self, heaps: &[u64]) -> Result<()> {
        let is_new = self.options.insert(heaps.to_vec());
        self.charge.add(usize::from(is_new) * heaps.len() * Self::BYTES_PER_HEAP)
    }

    fn split(&mut self, pieces: &[u64]) -> Result<()> {
        let mut pieces: Vec<_> =
            pieces.iter().copied().filter(|&piece| piece > 0 || !self.zero_is_dead).collect();
        pieces.resize(pieces.len().max(self.zero_is_dead.into()), 0);
        pieces.sort_unstable();
        self.option(&pieces)
    }

    fn run(&mut self, first: &mut [u64], step: &[i64], count: u64) -> Result<()> {
        self.context
            .admit(Cost { seconds: 0.0, bytes: count as f64 * Self::BYTES_PER_HEAP as f64 })?;
        one_by_one(self, first, step, count)
    }
}
