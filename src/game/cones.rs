//! Games whose moves are the same from every position, as far as the heaps allow.
//!
//! What such a move takes is a vector in one of a few *cones*: an apex, plus any of the cone's generators
//! any number of times. Nim on any family of sets, vector games, subtraction games and their `+`, `|` and `&`
//! compounds are all of this kind.

use std::collections::{BTreeMap, BTreeSet};

use itertools::iproduct;
use num_traits::ToPrimitive;

use super::rulesets::Ruleset;
use super::{Operator, Shape};

/// Past these, the search is the better engine.
const MOST_APEXES: usize = 1 << 14;
const MOST_HEAPS: usize = 64;

type Vector = Vec<u64>;

#[derive(Clone, Debug)]
pub struct Cone {
    /// No two take from the same heap.
    pub generators: BTreeSet<Vector>,
    pub apexes: BTreeSet<Vector>,
}

impl Cone {
    fn closed(generators: BTreeSet<Vector>) -> Self {
        Self { apexes: generators.clone(), generators }
    }

    /// Whether it is every sum of its generators but the empty one.
    pub fn is_closed(&self) -> bool {
        self.generators == self.apexes
    }
}

impl Shape {
    /// The cones, without what is too long for heaps below `ends`. No heaps may be merged.
    pub fn cones(&self, ends: &[u64]) -> Option<Vec<Cone>> {
        if ends.len() > MOST_HEAPS {
            return None;
        }
        let placed = |heaps: &[usize], amounts: &mut dyn Iterator<Item = u64>| {
            let mut vector = vec![0; ends.len()];
            heaps.iter().zip(amounts).for_each(|(&heap, amount)| vector[heap] = amount);
            vector
        };
        let ones = |heaps: &[usize]| placed(heaps, &mut std::iter::repeat(1));
        let units = |heaps: &[usize]| heaps.iter().map(|&heap| ones(&[heap])).collect();
        let alone = |apex| Cone { generators: BTreeSet::new(), apexes: [apex].into() };
        let (ruleset, heaps) = match self {
            Self::Nim(heaps) => return gathered([Cone::closed(units(heaps))], ends),
            Self::Compound(operator, parts) => return of_compound(*operator, parts, ends),
            Self::Played(ruleset, heaps) => (&**ruleset, heaps),
        };
        match ruleset {
            Ruleset::Sets(sets) if sets.count() <= MOST_APEXES as f64 => {
                let cone = |set: Vec<usize>| {
                    let set: Vec<_> = set.into_iter().map(|own| heaps[own]).collect();
                    match sets.subsets {
                        true => Cone::closed(units(&set)),
                        false => Cone { generators: units(&set), apexes: [ones(&set)].into() },
                    }
                };
                gathered(sets.sets().map(cone), ends)
            }
            Ruleset::Vectors(set) if set.only_lowers() => {
                let cones = set.vectors.iter().map(|vector| {
                    let apex = placed(heaps, &mut vector.entries.iter().map(|&entry| entry as u64));
                    if vector.repeats { Cone::closed([apex].into()) } else { alone(apex) }
                });
                gathered(cones, ends)
            }
            Ruleset::Subtraction(subtraction) => {
                let end = ends[heaps[0]];
                let taking = |amount| placed(heaps, &mut std::iter::once(amount));
                let cones = subtraction.clone().amounts_below(end.into()).flat_map(|run| {
                    let [first, last] = [run.start, run.end].map(|own| own.to_u64().unwrap_or(end));
                    let is_open = last == end && last - first > 1;
                    (first..if is_open { first + 1 } else { last }).map(move |amount| Cone {
                        generators: if is_open { units(heaps) } else { BTreeSet::new() },
                        ..alone(taking(amount))
                    })
                });
                gathered(cones, ends)
            }
            _ => None,
        }
    }
}

fn of_compound(operator: Operator, parts: &[Shape], ends: &[u64]) -> Option<Vec<Cone>> {
    let parts = parts.iter().map(|part| part.cones(ends)).collect::<Option<Vec<_>>>()?;
    let nothing = vec![0; ends.len()];
    let stay = |generators| Cone { generators, apexes: [nothing.clone()].into() };
    let or_stay = |cones: Vec<Cone>| {
        let plain = (!cones.iter().any(Cone::is_closed)).then(|| stay(BTreeSet::new()));
        let widened = |cone: Cone| if cone.is_closed() { stay(cone.generators) } else { cone };
        cones.into_iter().map(widened).chain(plain).collect()
    };
    let mut product = vec![stay(BTreeSet::new())];
    for part in match operator {
        Operator::Disjunctive => return gathered(parts.concat(), ends),
        Operator::Sequential => return None,
        Operator::Conjunctive => parts,
        Operator::Selective => parts.into_iter().map(or_stay).collect(),
    } {
        let apexes = |cones: &[Cone]| cones.iter().map(|cone| cone.apexes.len()).sum::<usize>();
        if apexes(&product) * apexes(&part) > MOST_APEXES {
            return None;
        }
        let sum = |(x, y): (&Vector, &Vector)| x.iter().zip(y).map(|(x, y)| x + y).collect();
        let both = |(x, y): (&Cone, &Cone)| Cone {
            generators: &x.generators | &y.generators,
            apexes: iproduct!(&x.apexes, &y.apexes).map(sum).collect(),
        };
        product = iproduct!(&product, &part).map(both).collect();
    }
    // To stay in every part is no move.
    let moving = |cone: Cone| match cone.apexes.contains(&nothing) {
        true => Cone::closed(cone.generators),
        false => cone,
    };
    gathered(product.into_iter().map(moving), ends)
}

/// Drops the vectors that do not fit, and joins the cones that have the same generators.
fn gathered(cones: impl IntoIterator<Item = Cone>, ends: &[u64]) -> Option<Vec<Cone>> {
    let fits = |vector: &Vector| vector.iter().zip(ends).all(|(amount, end)| amount < end);
    let (mut joined, mut count) = (BTreeMap::<_, BTreeSet<_>>::new(), 0);
    for Cone { mut generators, apexes } in cones {
        count += apexes.len();
        if count > MOST_APEXES {
            return None;
        }
        generators.retain(fits);
        joined.entry(generators).or_default().extend(apexes.into_iter().filter(fits));
    }
    let cones = joined.into_iter().map(|(generators, apexes)| Cone { generators, apexes });
    Some(cones.filter(|cone| !cone.apexes.is_empty()).collect())
}
