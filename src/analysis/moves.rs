//! Moves, in rising order of the position that they leave, and lazily wherever there can be very many.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::{fmt, iter};

use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::options::for_each_option_within;
use crate::error::Result;
use crate::game::{Game, Operator, Position, Quantity, Shape};
use crate::solve::{Inquiry, Solver};
use crate::theory::Step;
use crate::words::joined;

/// Which options to list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// Those of this value.
    Value(BigUint),
    /// All of them.
    Any,
}

impl Target {
    /// The winning moves, which are those to value 0.
    pub const WINNING: Self = Self::Value(BigUint::ZERO);
}

/// The positions that moves lead to, in lexicographic order. There may be too many to collect.
pub struct Moves {
    sizes: Vec<BigUint>,
    changes: Changes,
    steps: Vec<Step>,
}

impl Moves {
    /// Why these are the moves, if the solver was told to [`explain`](Solver::explain).
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }
}

/// The heaps that one move lowers, with their new sizes.
type Change = Vec<(usize, BigUint)>;
type Changes = Box<dyn Iterator<Item = Change> + Send>;

impl Iterator for Moves {
    /// A game may find a fault only as its moves are listed.
    type Item = Result<Position>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut sizes = self.sizes.clone();
        self.changes.next()?.into_iter().for_each(|(heap, size)| sizes[heap] = size);
        Some(Ok(sizes.into_iter().collect()))
    }
}

impl fmt::Debug for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Moves").field("from", &self.sizes).finish_non_exhaustive()
    }
}

impl Solver {
    /// The options of a position that meet `target`.
    ///
    /// # Errors
    ///
    /// If the game takes another number of heaps, or the values of the options are too large to find.
    pub fn moves(&self, game: &Game, position: &Position, target: Target) -> Result<Moves> {
        let sizes = position.sizes();
        let shape = game.shape(sizes.len())?;
        let session = self.session()?;
        let mut inquiry = Inquiry::new(&session, self.explains);
        let listing = match target {
            Target::Any => every_move(&shape, &sizes),
            Target::Value(value) => moves_to(&mut inquiry, &shape, &sizes, &value)?,
        };
        Ok(Moves { sizes, changes: listing.changes(), steps: inquiry.steps })
    }
}

/// A set of moves, from which any number of iterators can be started.
#[derive(Clone)]
enum Listing {
    Listed(Arc<[Change]>),
    /// To every smaller size of one heap.
    Lowering(usize, BigUint),
    /// To every way for these heaps, at most as large as given, to hold this many tokens together.
    Totalling(Arc<[(usize, BigUint)]>, BigUint),
    /// One move from one of the listings.
    Either(Arc<[Listing]>),
    /// One move from each of the listings.
    Each(Arc<[Listing]>),
    /// One move from each of one or more of the listings.
    Some(Arc<[Listing]>),
}

impl Listing {
    fn changes(&self) -> Changes {
        match self.clone() {
            Self::Listed(changes) => Box::new((0..changes.len()).map(move |i| changes[i].clone())),
            Self::Lowering(heap, size) => {
                Box::new(sizes(BigUint::ZERO, size).map(move |size| vec![(heap, size)]))
            }
            Self::Totalling(heaps, total) => totalling(heaps, 0, total),
            Self::Either(parts) => Box::new((0..parts.len()).flat_map(move |i| parts[i].changes())),
            Self::Each(parts) => parts
                .iter()
                .cloned()
                .fold(no_change(), |so_far, part| extended(so_far, move || part.changes())),
            Self::Some(parts) => {
                let or_stay = |so_far, part: Self| {
                    extended(so_far, move || Box::new(part.changes().chain(no_change())))
                };
                Box::new(
                    parts
                        .iter()
                        .cloned()
                        .fold(no_change(), or_stay)
                        .filter(|change| !change.is_empty()),
                )
            }
        }
    }
}

fn no_change() -> Changes {
    Box::new(iter::once(Change::new()))
}

fn extended(so_far: Changes, more: impl Fn() -> Changes + Send + 'static) -> Changes {
    Box::new(so_far.flat_map(move |left| more().map(move |right| [&left[..], &right].concat())))
}

fn sizes(first: BigUint, end: BigUint) -> impl Iterator<Item = BigUint> {
    iter::successors(Some(first), |size| Some(size + 1u8)).take_while(move |size| *size < end)
}

fn totalling(heaps: Arc<[(usize, BigUint)]>, next: usize, total: BigUint) -> Changes {
    let Some((heap, size)) = heaps.get(next).cloned() else { return no_change() };
    let later: BigUint = heaps[next + 1..].iter().map(|(_, size)| size).sum();
    let choices =
        sizes(total.checked_sub(&later).unwrap_or_default(), size.min(total.clone()) + 1u8);
    Box::new(choices.flat_map(move |size| {
        totalling(heaps.clone(), next + 1, &total - &size).map(move |mut change| {
            change.push((heap, size.clone()));
            change
        })
    }))
}

fn every_move(shape: &Shape, sizes: &[BigUint]) -> Listing {
    match shape {
        Shape::Nim(heaps) => Listing::Lowering(heaps[0], sizes[heaps[0]].clone()),
        Shape::Compound(operator, parts) => {
            let parts = parts.iter().map(|part| every_move(part, sizes)).collect();
            match operator {
                Operator::Disjunctive => Listing::Either(parts),
                Operator::Selective => Listing::Some(parts),
            }
        }
    }
}

fn moves_to(
    inquiry: &mut Inquiry,
    shape: &Shape,
    sizes: &[BigUint],
    target: &BigUint,
) -> Result<Listing> {
    let none = Listing::Listed(Arc::new([]));
    if !inquiry.session.context.shortcuts {
        return scanned(inquiry, shape, sizes, target);
    }
    if let Shape::Nim(heaps) = shape.normal(&|heap| sizes[heap] == BigUint::ZERO) {
        let heaps: Arc<[_]> = heaps.into_iter().map(|heap| (heap, sizes[heap].clone())).collect();
        let size: BigUint = heaps.iter().map(|(_, size)| size).sum();
        let can = if *target < size { "can" } else { "cannot" };
        inquiry.step("nim", || format!("a Nim heap of {size} {can} be lowered to {target}"));
        return Ok(if *target < size { Listing::Totalling(heaps, target.clone()) } else { none });
    }
    match shape {
        Shape::Nim(_) => Ok(none),
        Shape::Compound(Operator::Disjunctive, parts) => {
            let values = inquiry.values(parts, sizes)?;
            let change = values.iter().fold(target.clone(), |xor, value| xor ^ value);
            inquiry.step("sum", || {
                let (xor, values) = (&change ^ target, joined(&values, " xor "));
                let plan = match change == BigUint::ZERO {
                    true => "and every move changes that".to_string(),
                    false => format!("so one part must go to its own value xor {change}"),
                };
                format!("the parts' values give {values} = {xor}, {plan}")
            });
            if change == BigUint::ZERO {
                return Ok(none);
            }
            let in_part = |(part, value)| moves_to(inquiry, part, sizes, &(&change ^ value));
            Ok(Listing::Either(parts.iter().zip(&values).map(in_part).collect::<Result<_>>()?))
        }
        Shape::Compound(Operator::Selective, parts) if *target == BigUint::ZERO => {
            inquiry.step("selective", || {
                "every part must be left a P-position, so move in just those that are not".into()
            });
            let mut moving = Vec::new();
            for part in parts {
                let mark = inquiry.steps.len();
                if inquiry.quantity(part, sizes, &Quantity::Outcome)? != BigUint::ZERO {
                    // The working of its moves says the same, and more.
                    inquiry.steps.truncate(mark);
                    moving.push(moves_to(inquiry, part, sizes, target)?);
                }
            }
            Ok(if moving.is_empty() { none } else { Listing::Each(moving.into()) })
        }
        Shape::Compound(Operator::Selective, _) => scanned(inquiry, shape, sizes, target),
    }
}

fn scanned(
    inquiry: &mut Inquiry,
    shape: &Shape,
    sizes: &[BigUint],
    target: &BigUint,
) -> Result<Listing> {
    let session = inquiry.session;
    let (own_shape, groups) = shape.standalone();
    let heaps = groups.concat();
    let own_sizes: Vec<_> = heaps.iter().map(|&heap| sizes[heap].clone()).collect();
    let bytes: u64 = own_sizes.iter().map(|size| 48 + size.bits() / 8).sum();
    let mut options = BTreeSet::new();
    for_each_option_within(
        session,
        &own_shape,
        &own_sizes,
        &(target.clone()..=target.clone()),
        |option, _| {
            options.insert(option);
            session.context.budget.spend(bytes as usize)
        },
    )?;
    inquiry.step("options", || {
        let (position, count) = (joined(&own_sizes, ", "), options.len());
        format!("a table of the options of ({position}) has {count} of value {target}")
    });
    let change = |option: Vec<BigUint>| {
        heaps.iter().copied().zip(option).filter(|(heap, size)| *size != sizes[*heap]).collect()
    };
    Ok(Listing::Listed(options.into_iter().map(change).collect()))
}
