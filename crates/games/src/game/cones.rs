//! Games whose moves are the same from every position, as far as the heaps allow.
//!
//! What such a move takes is a vector in one of a few *cones*: an apex, plus any of the cone's generators
//! any number of times. Nim on any family of sets, vector games, subtraction games and their `+`, `|` and `&`
//! compounds are all of this kind.
//!
//! In two heaps, "lower the first" is the cone with apex and generator (1, 0). "Lower both" has the apex (1, 1) and
//! the generators (1, 0) and (0, 1). Wythoff's diagonal has (1, 1) as both.

use std::collections::BTreeSet;
use std::mem;

use grundy_base::order::PutInOrder;

use itertools::iproduct;
use num_bigint::BigUint;
use num_traits::{CheckedSub, Zero};

use super::{Operator, Shape};

/// Past these, the search is the better engine.
pub const MOST_APEXES: usize = 1 << 14;
const MOST_HEAPS: usize = 64;

/// What is taken from each heap.
type Amounts = Vec<u64>;

#[derive(Clone, Debug)]
pub struct Cone {
    /// No two take from the same heap.
    pub generators: BTreeSet<Amounts>,
    pub apexes: BTreeSet<Amounts>,
}

impl Cone {
    pub fn closed(generators: BTreeSet<Amounts>) -> Self {
        Self { apexes: generators.clone(), generators }
    }

    /// Whether it is every sum of its generators but the empty one.
    pub fn is_closed(&self) -> bool {
        self.generators == self.apexes
    }

    /// Whether it has the vector that takes these amounts.
    pub fn contains(&self, taken: &[BigUint]) -> bool {
        let from_apex = |apex: &Amounts| {
            let mut rest = less(taken, apex, &BigUint::ONE)?;
            for generator in &self.generators {
                let heap = generator.iter().position(|&amount| amount > 0);
                let heap = heap.expect("a generator takes from some heap");
                rest = less(&rest, generator, &(&rest[heap] / generator[heap]))?;
            }
            Some(rest)
        };
        self.apexes.iter().filter_map(from_apex).any(|rest| rest.iter().all(BigUint::is_zero))
    }

    /// The same cone, with each vector spelt anew.
    pub fn mapped(&self, respell: impl Fn(&Amounts) -> Amounts) -> Self {
        Self {
            generators: self.generators.iter().map(&respell).collect(),
            apexes: self.apexes.iter().map(&respell).collect(),
        }
    }

    /// Every sum of a vector of each cone. They must take from different heaps.
    fn plus(&self, other: &Self) -> Self {
        let sum = |(x, y): (&Amounts, &Amounts)| x.iter().zip(y).map(|(x, y)| x + y).collect();
        Self {
            generators: &self.generators | &other.generators,
            apexes: iproduct!(&self.apexes, &other.apexes).map(sum).collect(),
        }
    }
}

impl Shape {
    /// The cones, without what is too long for heaps below `ends`. No heaps may be merged.
    pub fn cones(&self, ends: &[u64]) -> Option<Vec<Cone>> {
        if ends.len() > MOST_HEAPS {
            return None;
        }
        match self {
            Self::Nim(heaps) => gathered([Cone::closed(units(ends.len(), heaps))], ends),
            Self::Compound(operator, parts) => of_compound(*operator, parts, ends),
            Self::Played(ruleset, heaps) => {
                let placed = |amounts: &Amounts| {
                    let mut vector = vec![0; ends.len()];
                    heaps.iter().zip(amounts).for_each(|(&heap, &amount)| vector[heap] = amount);
                    vector
                };
                let ends_of_part: Vec<_> = heaps.iter().map(|&heap| ends[heap]).collect();
                Some(ruleset.cones(&ends_of_part)?.iter().map(|cone| cone.mapped(placed)).collect())
            }
        }
    }
}

/// What is left when a vector is taken `times` times. None if it does not fit.
fn less(amounts: &[BigUint], vector: &Amounts, times: &BigUint) -> Option<Vec<BigUint>> {
    amounts.iter().zip(vector).map(|(amount, &each)| amount.checked_sub(&(times * each))).collect()
}

/// The vector of this length that takes one token from each of these heaps.
pub fn ones(length: usize, heaps: &[usize]) -> Amounts {
    (0..length).map(|heap| heaps.contains(&heap).into()).collect()
}

/// For each of these heaps, the vector that takes one token from it alone.
pub fn units(length: usize, heaps: &[usize]) -> BTreeSet<Amounts> {
    heaps.iter().map(|&heap| ones(length, &[heap])).collect()
}

/// A sum has the cones of all its parts. A move in several parts at once is a sum of one move from each, so its
/// cones are the sums of one cone from each. In a selective compound a part may also stay, by the vector 0.
fn of_compound(operator: Operator, parts: &[Shape], ends: &[u64]) -> Option<Vec<Cone>> {
    let parts = parts.iter().map(|part| part.cones(ends)).collect::<Option<Vec<_>>>()?;
    let nothing = vec![0; ends.len()];
    let from_nothing = |generators| Cone { generators, apexes: [nothing.clone()].into() };
    // A closed cone with its apex moved to 0 has the vector 0 too, so staying then needs no cone of its own.
    let or_stay = |cones: Vec<Cone>| {
        let staying = (!cones.iter().any(Cone::is_closed)).then(|| from_nothing(BTreeSet::new()));
        let widened =
            |cone: Cone| if cone.is_closed() { from_nothing(cone.generators) } else { cone };
        cones.into_iter().map(widened).chain(staying).collect()
    };
    let factors = match operator {
        Operator::Disjunctive => return gathered(parts.concat(), ends),
        Operator::Sequential | Operator::Passing => return None,
        Operator::Conjunctive => parts,
        Operator::Selective => parts.into_iter().map(or_stay).collect(),
    };
    let apexes = |cones: &[Cone]| cones.iter().map(|cone| cone.apexes.len()).sum::<usize>();
    let mut product = vec![from_nothing(BTreeSet::new())];
    for factor in factors {
        if apexes(&product) * apexes(&factor) > MOST_APEXES {
            return None;
        }
        product = iproduct!(&product, &factor).map(|(left, right)| left.plus(right)).collect();
    }
    // To stay in every part is no move.
    let moving = |cone: Cone| {
        if cone.apexes.contains(&nothing) { Cone::closed(cone.generators) } else { cone }
    };
    gathered(product.into_iter().map(moving), ends)
}

/// Drops the vectors that do not fit, and joins the cones that have the same generators. None if there are too many.
pub fn gathered(cones: impl IntoIterator<Item = Cone>, ends: &[u64]) -> Option<Vec<Cone>> {
    let fits = |vector: &Amounts| vector.iter().zip(ends).all(|(amount, end)| amount < end);
    let mut fitting = Vec::new();
    let mut count = 0;
    for mut cone in cones {
        count += cone.apexes.len();
        if count > MOST_APEXES {
            return None;
        }
        cone.generators.retain(fits);
        cone.apexes.retain(fits);
        fitting.push(cone);
    }
    fitting.retain(|cone| !cone.apexes.is_empty());
    fitting.order_by(|x, y| x.generators.cmp(&y.generators));
    fitting.dedup_by(|later, earlier| {
        let are_alike = later.generators == earlier.generators;
        if are_alike {
            earlier.apexes.extend(mem::take(&mut later.apexes));
        }
        are_alike
    });
    Some(fitting)
}
