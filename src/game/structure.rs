//! Finds the Nim heaps, sums and selective compounds that a ruleset is made of.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::rulesets::{Family, Ruleset, Sets, Subtraction, Vector, VectorSet};
use super::{Operator, Shape};

/// Seeking a selective compound takes time in the square of the heaps.
const MOST_HEAPS_FACTORED: usize = 64;

impl Shape {
    /// The same game, move for move, with each ruleset in its simplest parts. No heaps are merged.
    pub fn taken_apart(&self, is_empty: &dyn Fn(usize) -> bool) -> Self {
        self.with_leaves(&mut |leaf| {
            let Self::Played(ruleset, heaps) = leaf else { return leaf.clone() };
            let live: Vec<_> = heaps.iter().positions(|&heap| !is_empty(heap)).collect();
            match &**ruleset {
                Ruleset::Subtraction(_) | Ruleset::Octal(_) if live.is_empty() => Self::nim(0..0),
                Ruleset::Subtraction(own) if *own == Subtraction::nim() => Self::Nim(heaps.clone()),
                Ruleset::Octal(octal)
                    if octal.digits.iter().all(|digit| digit % 3 == 0 && *digit < 4) =>
                {
                    subtraction(octal.leaving(1).map(|amount| amount as u64).collect(), heaps)
                }
                Ruleset::Sets(sets) => of_sets(sets, heaps, &live),
                Ruleset::Vectors(set) if set.only_lowers() => of_vectors(set, heaps, &live),
                _ => leaf.clone(),
            }
        })
    }
}

fn played(ruleset: Ruleset, heaps: &[usize], kept: &[usize]) -> Shape {
    Shape::Played(ruleset.into(), kept.iter().map(|&own| heaps[own]).collect())
}

fn subtraction(amounts: Vec<u64>, heaps: &[usize]) -> Shape {
    match amounts.is_empty() {
        true => Shape::nim(0..0),
        false => played(Ruleset::Subtraction(Subtraction::of(amounts.into_iter())), heaps, &[0]),
    }
}

/// The heaps that these sets hold, in the smallest classes that no set crosses.
fn components(heaps: usize, sets: impl Iterator<Item = Vec<usize>>) -> Vec<Vec<usize>> {
    let (mut leaders, mut used): (Vec<_>, _) = ((0..heaps).collect(), BTreeSet::new());
    let leader = |leaders: &mut [usize], mut heap: usize| {
        while leaders[heap] != heap {
            leaders[heap] = leaders[leaders[heap]];
            heap = leaders[heap];
        }
        heap
    };
    for set in sets {
        for pair in set.windows(2) {
            let [x, y] = [pair[0], pair[1]].map(|heap| leader(&mut leaders, heap));
            leaders[x.max(y)] = x.min(y);
        }
        used.extend(set);
    }
    let classes = used.into_iter().into_group_map_by(|&heap| leader(&mut leaders, heap));
    classes.into_values().sorted().collect()
}

/// The game on the heaps in `kept` alone, which are numbered anew.
fn restricted(sets: &Sets, kept: &[usize]) -> Sets {
    let (heaps, subsets) = (kept.len(), sets.subsets);
    match &sets.family {
        Family::Every(size) if heaps > 0 && (subsets || *size <= heaps) => {
            Sets { heaps, family: Family::Every(heaps.min(*size)), subsets }
        }
        Family::Every(_) => Sets { heaps, family: Family::Listed(Vec::new()), subsets },
        Family::Listed(_) if heaps == sets.heaps => sets.clone(),
        Family::Listed(listed) => {
            let within = |set: &Vec<usize>| {
                let own = set.iter().filter_map(|heap| kept.binary_search(heap).ok());
                Some(own.collect::<BTreeSet<_>>()).filter(|own| subsets || own.len() == set.len())
            };
            Sets::listed(heaps, listed.iter().filter_map(within), subsets)
        }
    }
}

fn of_sets(sets: &Sets, heaps: &[usize], kept: &[usize]) -> Shape {
    let sets = restricted(sets, kept);
    let heaps: Vec<_> = kept.iter().map(|&own| heaps[own]).collect();
    let all: Vec<_> = (0..heaps.len()).collect();
    let each = |operator, classes: Vec<Vec<usize>>| {
        Shape::of(operator, classes.iter().map(|class| of_sets(&sets, &heaps, class)).collect())
    };
    let nim =
        |operator| Shape::of(operator, heaps.iter().map(|&own| Shape::Nim(vec![own])).collect());
    match &sets.family {
        Family::Every(1) => nim(Operator::Disjunctive),
        Family::Every(size) if *size == heaps.len() => {
            nim(if sets.subsets { Operator::Selective } else { Operator::Conjunctive })
        }
        Family::Every(_) => played(Ruleset::Sets(sets), &heaps, &all),
        Family::Listed(listed) => match components(heaps.len(), sets.sets()) {
            classes if classes != [&all[..]] => each(Operator::Disjunctive, classes),
            _ if sets.subsets
                && let Some(factors) = factors(listed, &all) =>
            {
                each(Operator::Selective, factors)
            }
            _ => played(Ruleset::Sets(sets), &heaps, &all),
        },
    }
}

/// Two classes of heaps such that the sets are every way to choose one's share and the other's.
fn factors(sets: &[Vec<usize>], all: &[usize]) -> Option<Vec<Vec<usize>>> {
    if all.len() > MOST_HEAPS_FACTORED {
        return None;
    }
    let bits = |set: &Vec<usize>| set.iter().map(|heap| 1u64 << heap).sum::<u64>();
    let sets: Vec<u64> = sets.iter().map(bits).collect();
    let holding = |wanted: u64| sets.iter().filter(|&set| set & wanted == wanted).count();
    // Heaps of different factors occur independently, so only these classes need be tried.
    let are_related = |pair: &Vec<usize>| {
        holding(bits(pair)) * sets.len() != holding(1 << pair[0]) * holding(1 << pair[1])
    };
    let related = all.iter().copied().combinations(2).filter(are_related);
    let classes = components(all.len(), related.chain(all.iter().map(|&heap| vec![heap])));
    let shares = |mask: u64| sets.iter().map(|set| set & mask).unique().count();
    let is_factor = |class: &Vec<usize>| {
        class.len() < all.len() && shares(bits(class)) * shares(!bits(class)) == sets.len()
    };
    let class = classes.into_iter().find(is_factor)?;
    let rest = all.iter().copied().filter(|heap| !class.contains(heap)).collect();
    Some(vec![class, rest])
}

fn of_vectors(set: &VectorSet, heaps: &[usize], live: &[usize]) -> Shape {
    let support =
        |vector: &Vector| vector.entries.iter().positions(|&entry| entry > 0).collect_vec();
    let within = |kept: &[usize], vector: &Vector| {
        support(vector).iter().all(|heap| kept.binary_search(heap).is_ok())
    };
    let usable = set.vectors.iter().filter(|vector| within(live, vector));
    let part = |class: Vec<usize>| {
        let own = usable.clone().filter(|vector| within(&class, vector)).map(|vector| Vector {
            entries: class.iter().map(|&heap| vector.entries[heap]).collect(),
            repeats: vector.repeats,
        });
        let own = VectorSet::new(class.len(), own.collect());
        match &own.vectors[..] {
            [Vector { entries, repeats: true }, ..] if *entries == [1] => {
                Shape::Nim(vec![heaps[class[0]]])
            }
            vectors if class.len() == 1 && vectors.iter().all(|vector| !vector.repeats) => {
                let amounts = vectors.iter().map(|vector| vector.entries[0] as u64);
                subtraction(amounts.collect(), &[heaps[class[0]]])
            }
            _ => played(Ruleset::Vectors(own), heaps, &class),
        }
    };
    let classes = components(set.heaps, usable.clone().map(support));
    Shape::of(Operator::Disjunctive, classes.into_iter().map(part).collect())
}
