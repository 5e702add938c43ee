//! Games in which a move subtracts a vector, as Wythoff's does.

use std::fmt;
use std::sync::Arc;

use grundy_base::budget::Budget;
use grundy_base::error::{Error, Result};
use grundy_base::order::PutInOrder;
use grundy_base::words::{approximate, joined};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use smallvec::SmallVec;

use super::components::components;
use super::written::{MOST_MOVES, TOO_MANY_MOVES, WrittenMove, WrittenMoves};
use super::{
    HEAP_LIMIT, Player, Proposal, Ruleset, SearchSize, Subtraction, Visitor, endless,
    heap_too_large,
};
use crate::game::{Cone, Listing, Operator, Shape, cones, sizes_between};

/// An objection lists no more vectors than this.
const MOST_VECTORS_SHOWN: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Vector {
    /// Each is less than 2^62 from 0.
    pub entries: Vec<i64>,
    /// Whether any positive multiple may be subtracted.
    pub repeats: bool,
}

impl Vector {
    /// The heaps that it takes tokens from.
    fn support(&self) -> Vec<usize> {
        self.entries.iter().positions(|&entry| entry > 0).collect()
    }

    /// Whether one move by this vector can take just these tokens.
    fn can_take(&self, taken: &[BigInt]) -> bool {
        let lowered = self.entries.iter().position(|&entry| entry > 0);
        let lowered = lowered.expect("play ends, so each vector lowers a heap");
        let times = taken[lowered].div_floor(&self.entries[lowered].into());
        let may_take_so_often = times == BigInt::ONE || self.repeats && times > BigInt::ONE;
        may_take_so_often
            && self.entries.iter().zip(taken).all(|(&entry, taken)| &times * entry == *taken)
    }

    /// A move that two vectors can make is listed as one of the shorter.
    fn is_shorter_than(&self, other: &Self) -> bool {
        let length = |vector: &Self| vector.entries.iter().map(|entry| entry.unsigned_abs()).max();
        length(self) < length(other)
    }

    fn times(&self, times: &BigInt) -> Vec<BigInt> {
        self.entries.iter().map(|&entry| times * entry).collect()
    }
}

/// Play ends from every position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VectorSet {
    pub heaps: usize,
    /// Sorted, and none twice.
    pub vectors: Vec<Vector>,
}

impl VectorSet {
    pub fn new(heaps: usize, mut vectors: Vec<Vector>) -> Self {
        vectors.order_by(|x, y| (&x.entries, !x.repeats).cmp(&(&y.entries, !y.repeats)));
        vectors.dedup_by(|later, earlier| later.entries == earlier.entries);
        Self { heaps, vectors }
    }

    pub fn wythoff() -> Self {
        let repeated = |entries: [i64; 2]| Vector { entries: entries.into(), repeats: true };
        Self::new(2, [[1, 0], [0, 1], [1, 1]].map(repeated).into())
    }

    /// As a game. If play can go on for ever, that claims nothing but its moves, and names those that do it.
    pub fn into_ruleset(self) -> Result<Arc<dyn Ruleset>> {
        let Some(times) = endless::combination(&self)? else { return Ok(Arc::new(self)) };
        let used = self.vectors.iter().zip(times).filter(|(_, times)| times.bits() > 0);
        let moves =
            used.map(|(vector, times)| format!("{times} × ({})", joined(&vector.entries, ",")));
        let cause = format!(
            "play can go on for ever: the cycle of moves {} lowers no heap",
            joined(moves, " + ")
        );
        if self
            .vectors
            .iter()
            .any(|vector| vector.repeats && vector.entries.iter().all(|&entry| entry <= 0))
        {
            return Err(Error::bad_input(format!("{cause}, and one position has endless options")));
        }
        Ok(Arc::new(EndlessVectors { set: self, cause }))
    }

    fn lowers_each_alone(&self) -> bool {
        let is_unit =
            |vector: &&Vector| vector.entries.iter().filter(|&&entry| entry != 0).eq([&1]);
        self.vectors.iter().filter(is_unit).count() == self.heaps
    }

    fn options(&self, position: &[u64], visitor: &mut dyn Visitor) -> Result<()> {
        for Vector { entries, repeats } in &self.vectors {
            let lowered = position.iter().zip(entries).filter(|(_, entry)| **entry > 0);
            // A vector that lowers no heap does not repeat.
            let most = lowered.map(|(size, &entry)| size / entry as u64).min().unwrap_or(1);
            let count = if *repeats { most } else { most.min(1) };
            if count > 0 {
                let farthest = |(&size, &entry): (&u64, &i64)| {
                    let size = i128::from(size) - i128::from(entry) * i128::from(count);
                    (size < HEAP_LIMIT.into()).then_some(size as u64).ok_or_else(heap_too_large)
                };
                let mut first: SmallVec<[u64; 8]> =
                    position.iter().zip(entries).map(farthest).collect::<Result<_>>()?;
                visitor.run(&mut first, entries, count)?;
            }
        }
        Ok(())
    }

    /// The moves by the vector at `number` that no shorter vector makes. `position` has each heap with its size.
    fn moves_by(self: &Arc<Self>, number: usize, position: &Arc<[(usize, BigUint)]>) -> Listing {
        let vector = &self.vectors[number];
        // Every move of this one may be a shorter one's, and there could be too many to pass over one by one.
        let once = vector.times(&BigInt::ONE);
        if self
            .vectors
            .iter()
            .any(|other| other.repeats && other.is_shorter_than(vector) && other.can_take(&once))
        {
            return Listing::of([]);
        }
        let multiples = vector
            .support()
            .into_iter()
            .map(|heap| &position[heap].1 / vector.entries[heap].unsigned_abs());
        let most = multiples.min().expect("play ends, so each vector lowers a heap");
        let most = if vector.repeats { most } else { most.min(BigUint::ONE) };
        let game = self.clone();
        let position = position.clone();
        Listing::new(approximate(&most), move || {
            let game = game.clone();
            let position = position.clone();
            sizes_between(BigUint::ONE, &most + 1u8).filter_map(move |times| {
                let vector = &game.vectors[number];
                let taken = vector.times(&times.into());
                let left = |((heap, size), taken): (&(usize, BigUint), &BigInt)| {
                    let left = BigUint::try_from(BigInt::from(size.clone()) - taken);
                    (*heap, vec![left.expect("the heaps have room for these moves")])
                };
                let is_new = !game
                    .vectors
                    .iter()
                    .any(|other| other.is_shorter_than(vector) && other.can_take(&taken));
                is_new.then(|| position.iter().zip(&taken).map(left).collect())
            })
        })
    }

    /// The game, on these heaps of a position, as a Nim heap or a subtraction game if it is one.
    fn into_shape(self, heaps: Vec<usize>) -> Shape {
        match (&heaps[..], &self.vectors[..]) {
            ([_], [Vector { entries, repeats: true }, ..]) if *entries == [1] => Shape::Nim(heaps),
            (&[heap], vectors) if vectors.iter().all(|vector| !vector.repeats) => {
                Subtraction::shape_of(vectors.iter().map(|vector| vector.entries[0] as u64), heap)
            }
            _ => Shape::Played(Arc::new(self), heaps),
        }
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct EndlessVectors {
    set: VectorSet,
    cause: String,
}

impl Ruleset for EndlessVectors {
    fn heaps(&self) -> usize {
        self.set.heaps
    }

    fn player<'a>(&'a self, budget: &'a Budget) -> Player<'a> {
        self.set.player(budget)
    }

    fn endless_play(&self) -> Option<&str> {
        Some(&self.cause)
    }
}

impl Ruleset for VectorSet {
    fn heaps(&self) -> usize {
        self.heaps
    }

    fn player<'a>(&'a self, _: &'a Budget) -> Player<'a> {
        Box::new(|position, visitor| self.options(position, visitor))
    }

    fn written_moves(&self) -> WrittenMoves {
        if self.vectors.len() > MOST_MOVES {
            return Err(TOO_MANY_MOVES);
        }
        Ok(self
            .vectors
            .iter()
            .map(|vector| WrittenMove::of_vector(&vector.entries, vector.repeats))
            .collect())
    }

    fn is_fallible(&self) -> bool {
        false
    }

    fn only_lowers(&self) -> bool {
        self.vectors.iter().flat_map(|vector| &vector.entries).all(|&entry| entry >= 0)
    }

    fn depth_is_sum(&self) -> bool {
        self.only_lowers() && self.lowers_each_alone()
    }

    /// Where no move adds tokens, an empty heap stays so and its vectors drop out. What is left may be a sum.
    fn taken_apart(&self, heaps: &[usize], live: &[usize]) -> Option<Shape> {
        if !self.only_lowers() {
            return None;
        }
        let is_within = |kept: &[usize], vector: &Vector| {
            vector.support().iter().all(|heap| kept.binary_search(heap).is_ok())
        };
        let usable = self.vectors.iter().filter(|vector| is_within(live, vector));
        let part = |class: Vec<usize>| {
            let restricted = |vector: &Vector| Vector {
                entries: class.iter().map(|&place| vector.entries[place]).collect(),
                repeats: vector.repeats,
            };
            let vectors = usable.clone().filter(|vector| is_within(&class, vector)).map(restricted);
            Self::new(class.len(), vectors.collect())
                .into_shape(class.iter().map(|&place| heaps[place]).collect())
        };
        let classes = components(self.heaps, usable.clone().map(Vector::support));
        Some(Shape::of(Operator::Disjunctive, classes.into_iter().map(part).collect()))
    }

    fn cones(&self, ends: &[u64]) -> Option<Vec<Cone>> {
        if !self.only_lowers() {
            return None;
        }
        let cone = |vector: &Vector| {
            let apexes = [vector.entries.iter().map(|&entry| entry as u64).collect()].into();
            if vector.repeats {
                Cone::closed(apexes)
            } else {
                Cone { generators: [].into(), apexes }
            }
        };
        cones::gathered(self.vectors.iter().map(cone), ends)
    }

    fn has_finitely_many_cones(&self) -> bool {
        true
    }

    fn window(&self, heap: usize) -> Option<BigUint> {
        let takes = self.vectors.iter().filter(|vector| vector.entries[heap] > 0);
        let is_bounded = self.only_lowers() && takes.clone().all(|vector| !vector.repeats);
        let most = takes.map(|vector| vector.entries[heap] as u64).fold(1, u64::max);
        is_bounded.then(|| most.into())
    }

    fn search_size(&self, ends: &[u64]) -> Option<SearchSize> {
        let positions = ends.iter().map(|&end| end as f64).product();
        let shortest = *ends.iter().min()? as f64;
        let repeated = self.vectors.iter().filter(|vector| vector.repeats).count() as f64;
        self.lowers_each_alone()
            .then_some(SearchSize { positions, options: 1.0 + repeated * shortest / 2.0 })
    }

    fn every_move(&self, _: &Budget, heaps: &[usize], sizes: &[BigUint]) -> Result<Listing> {
        let game = Arc::new(self.clone());
        let position = heaps.iter().copied().zip(sizes.iter().cloned()).collect();
        Ok(Listing::either(
            (0..self.vectors.len()).map(|number| game.moves_by(number, &position)).collect(),
        ))
    }

    fn objection(&self, _: &Budget, proposal: &Proposal) -> Result<Option<String>> {
        let taken = proposal.taken();
        let is_legal = self.vectors.iter().any(|vector| vector.can_take(&taken));
        Ok(proposal.objection_to_split().or_else(|| {
            let taken = joined(&taken, ",");
            let vectors = joined(self.vectors.iter().take(MOST_VECTORS_SHOWN), ", ");
            (!is_legal).then(|| {
                format!(
                    "that takes ({taken}) from {}, but a move takes one of {vectors}",
                    proposal.place()
                )
            })
        }))
    }
}

impl fmt::Display for Vector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}){}", joined(&self.entries, ","), if self.repeats { "*" } else { "" })
    }
}
