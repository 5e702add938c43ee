//! Nim on a family of sets of heaps: Moore's, exact, circular, simplicial and hypergraph Nim.

use std::sync::Arc;

use grundy_base::budget::Budget;
use grundy_base::error::Result;
use grundy_base::order::{Ordered, PutInOrder};
use grundy_base::words::{approximate, joined};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, Zero};

use super::components::components;
use super::written::{MOST_MOVES, TOO_MANY_MOVES, WrittenMove, WrittenMoves};
use super::{Player, Proposal, Ruleset, SearchSize, Visitor};
use crate::game::{Cone, Listing, Operator, Shape, cones};

/// Seeking a selective compound takes time in the square of the heaps, and a word for each set.
const MOST_HEAPS_FACTORED: usize = 64;
/// Of more sets than this, an estimate looks only at the first.
const MOST_SETS_MEASURED: f64 = 1e4;

/// A move chooses one set of the family, and lowers heaps of it by any amounts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sets {
    pub heaps: usize,
    pub family: Family,
    pub lowering: Lowering,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// Every set of this size, which is from 1 to the number of heaps.
    Every(usize),
    /// Sorted, and none empty. With [`Lowering::AnySubset`], none lies within another.
    Listed(Vec<Vec<usize>>),
}

/// Which heaps of the chosen set a move lowers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lowering {
    /// One or more, as in Moore's Nim.
    AnySubset,
    /// All, as in exact Nim.
    EveryHeap,
}

impl Sets {
    /// The same game whichever way its sets are spelt.
    pub fn listed(heaps: usize, mut sets: Vec<Vec<usize>>, lowering: Lowering) -> Self {
        for set in &mut sets {
            set.order();
            set.dedup();
        }
        sets.retain(|set| !set.is_empty());
        sets.order();
        sets.dedup();
        let has_its_subsets = |set: &Vec<usize>| {
            let without = |place: usize| [&set[..place], &set[place + 1..]].concat();
            set.len() == 1
                || (0..set.len()).all(|place| sets.binary_search(&without(place)).is_ok())
        };
        let lowering =
            if sets.iter().all(has_its_subsets) { Lowering::AnySubset } else { lowering };
        let is_implied = |set: &[usize]| {
            lowering == Lowering::AnySubset
                && sets.iter().any(|other| set.len() < other.len() && is_within(set, other))
        };
        let needed = sets.iter().filter(|set| !is_implied(set)).cloned().collect_vec();
        let family = match needed.iter().map(Vec::len).all_equal_value() {
            Ok(size) if needed.len() as f64 == binomial(heaps, size) => Family::Every(size),
            _ => Family::Listed(needed),
        };
        Self { heaps, family, lowering }
    }

    fn lowers_subsets(&self) -> bool {
        self.lowering == Lowering::AnySubset
    }

    fn count(&self) -> f64 {
        match &self.family {
            Family::Every(size) => binomial(self.heaps, *size),
            Family::Listed(sets) => sets.len() as f64,
        }
    }

    /// There may be too many to collect.
    fn sets(&self) -> Box<dyn Iterator<Item = Vec<usize>> + Send> {
        match &self.family {
            Family::Every(size) => Box::new((0..self.heaps).combinations(*size)),
            Family::Listed(sets) => Box::new(sets.clone().into_iter()),
        }
    }

    /// Each set of heaps that one move lowers, once, when only the heaps in `live` are not empty.
    fn lowered(&self, live: Vec<usize>) -> Box<dyn Iterator<Item = Vec<usize>> + Send> {
        match (self.family.clone(), self.lowering) {
            (Family::Every(most), lowering) => {
                let least = if lowering == Lowering::AnySubset { 1 } else { most };
                let sizes = least..=most.min(live.len());
                Box::new(sizes.flat_map(move |size| live.clone().into_iter().combinations(size)))
            }
            (Family::Listed(sets), Lowering::EveryHeap) => {
                Box::new(sets.into_iter().filter(move |set| is_within(set, &live)))
            }
            // A subset of several sets counts as one of the first.
            (Family::Listed(sets), Lowering::AnySubset) => {
                Box::new((0..sets.len()).flat_map(move |number| {
                    let earlier = sets[..number].to_vec();
                    let members =
                        sets[number].iter().copied().filter(|&heap| is_within(&[heap], &live));
                    let is_new =
                        move |subset: &Vec<_>| !earlier.iter().any(|set| is_within(subset, set));
                    members.collect_vec().into_iter().powerset().skip(1).filter(is_new)
                }))
            }
        }
    }

    /// For each set, the last of its heaps goes through its sizes in one run, and the others count up like the
    /// digits of an odometer.
    fn options(&self, position: &[u64], visitor: &mut dyn Visitor) -> Result<()> {
        let mut option = position.to_vec();
        let mut step = vec![0; self.heaps];
        for set in self.lowered(position.iter().positions(|&size| size > 0).collect()) {
            let (&last, others) = set.split_last().expect("a move lowers a heap");
            option.copy_from_slice(position);
            set.iter().for_each(|&heap| option[heap] = 0);
            step[last] = 1;
            let mut first = option.clone();
            loop {
                first.copy_from_slice(&option);
                visitor.run(&mut first, &step, position[last])?;
                let can_grow = |&heap: &usize| option[heap] + 1 < position[heap];
                let Some(place) = others.iter().rposition(can_grow) else { break };
                option[others[place]] += 1;
                others[place + 1..].iter().for_each(|&heap| option[heap] = 0);
            }
            step[last] = 0;
        }
        Ok(())
    }

    /// The game on the heaps in `kept` alone, which are numbered anew.
    fn restricted(&self, kept: &[usize]) -> Self {
        let heaps = kept.len();
        let lowering = self.lowering;
        match &self.family {
            Family::Every(size) if heaps > 0 && (self.lowers_subsets() || *size <= heaps) => {
                Self { heaps, family: Family::Every(heaps.min(*size)), lowering }
            }
            Family::Every(_) => Self { heaps, family: Family::Listed(Vec::new()), lowering },
            Family::Listed(_) if heaps == self.heaps => self.clone(),
            Family::Listed(sets) => {
                let share = |set: &Vec<usize>| {
                    let share: Vec<_> =
                        set.iter().filter_map(|heap| kept.binary_search(heap).ok()).collect();
                    (self.lowers_subsets() || share.len() == set.len()).then_some(share)
                };
                Self::listed(heaps, sets.iter().filter_map(share).collect(), lowering)
            }
        }
    }

    /// The simplest shape of the game on the heaps in `kept`, when it is played on `heaps` of a position.
    fn shape_on(&self, heaps: &[usize], kept: &[usize]) -> Shape {
        let game = self.restricted(kept);
        let heaps: Vec<_> = kept.iter().map(|&place| heaps[place]).collect();
        let of_classes = |operator, classes: Vec<Vec<usize>>| {
            Shape::of(operator, classes.iter().map(|class| game.shape_on(&heaps, class)).collect())
        };
        let of_nim_heaps = |operator| {
            Shape::of(operator, heaps.iter().map(|&heap| Shape::Nim(vec![heap])).collect())
        };
        match (&game.family, game.lowering) {
            (Family::Every(1), _) => return of_nim_heaps(Operator::Disjunctive),
            (Family::Every(size), _) if *size < heaps.len() => {}
            (Family::Every(_), Lowering::AnySubset) => return of_nim_heaps(Operator::Selective),
            (Family::Every(_), Lowering::EveryHeap) => return of_nim_heaps(Operator::Conjunctive),
            (Family::Listed(sets), _) => {
                let classes = components(heaps.len(), game.sets());
                if !matches!(&classes[..], [class] if class.len() == heaps.len()) {
                    return of_classes(Operator::Disjunctive, classes);
                }
                if game.lowers_subsets()
                    && let Some(factors) = factors(sets, heaps.len())
                {
                    return of_classes(Operator::Selective, factors);
                }
            }
        }
        Shape::Played(Arc::new(game), heaps)
    }
}

impl Ruleset for Sets {
    fn heaps(&self) -> usize {
        self.heaps
    }

    fn player<'a>(&'a self, _: &'a Budget) -> Player<'a> {
        Box::new(|position, visitor| self.options(position, visitor))
    }

    fn written_moves(&self) -> WrittenMoves {
        let cones = self.cones(&vec![u64::MAX; self.heaps]).ok_or(TOO_MANY_MOVES)?;
        let moves = WrittenMove::of_cones(&cones).take(MOST_MOVES + 1).collect_vec();
        if moves.len() > MOST_MOVES { Err(TOO_MANY_MOVES) } else { Ok(moves) }
    }

    fn is_fallible(&self) -> bool {
        false
    }

    fn only_lowers(&self) -> bool {
        true
    }

    fn depth_is_sum(&self) -> bool {
        match &self.family {
            Family::Every(size) => self.lowers_subsets() || *size == 1,
            Family::Listed(sets) => {
                let alone = sets.iter().filter(|set| self.lowers_subsets() || set.len() == 1);
                alone.flatten().unique().count() == self.heaps
            }
        }
    }

    fn fills_its_box(&self) -> bool {
        true
    }

    fn taken_apart(&self, heaps: &[usize], live: &[usize]) -> Option<Shape> {
        Some(self.shape_on(heaps, live))
    }

    fn cones(&self, ends: &[u64]) -> Option<Vec<Cone>> {
        if self.count() > cones::MOST_APEXES as f64 {
            return None;
        }
        let cone = |set: Vec<usize>| {
            let generators = cones::units(self.heaps, &set);
            match self.lowering {
                Lowering::AnySubset => Cone::closed(generators),
                Lowering::EveryHeap => {
                    Cone { generators, apexes: [cones::ones(self.heaps, &set)].into() }
                }
            }
        };
        cones::gathered(self.sets().map(cone), ends)
    }

    fn has_finitely_many_cones(&self) -> bool {
        true
    }

    fn search_size(&self, ends: &[u64]) -> Option<SearchSize> {
        let whole_box: f64 = ends.iter().map(|&end| end as f64).product();
        let shortest = *ends.iter().min()? as f64;
        let (smallest_set, positions) = match &self.family {
            Family::Every(size) => (*size, whole_box),
            Family::Listed(sets) => {
                let positions = if self.lowers_subsets() { whole_box } else { shortest };
                (sets.iter().map(Vec::len).min()?, positions)
            }
        };
        let mean_size = (shortest - 1.0) / 2.0;
        Some(SearchSize { positions, options: self.count() * mean_size.powi(smallest_set as i32) })
    }

    fn every_move(&self, _: &Budget, heaps: &[usize], sizes: &[BigUint]) -> Result<Listing> {
        // No set has more moves than the largest would have on the largest heaps.
        let measured = if self.count() < MOST_SETS_MEASURED { usize::MAX } else { 1 };
        let largest_set = self.sets().take(measured).fold(0, |most, set| set.len().max(most));
        let choices =
            sizes.iter().map(|size| 1.0 + approximate(size)).ordered_by(|x, y| y.total_cmp(x));
        let count = self.count() * choices.take(largest_set).product::<f64>();

        let game = self.clone();
        let live = sizes.iter().positions(|size| !size.is_zero()).collect_vec();
        let lowerings: Arc<[_]> = heaps
            .iter()
            .zip(sizes)
            .map(|(&heap, size)| Listing::lowering(heap, size.clone()))
            .collect();
        Ok(Listing::new(count, move || {
            let lowerings = lowerings.clone();
            game.lowered(live.clone()).flat_map(move |set| {
                Listing::each(set.iter().map(|&place| lowerings[place].clone()).collect()).changes()
            })
        }))
    }

    fn objection(&self, _: &Budget, proposal: &Proposal) -> Result<Option<String>> {
        if let Some(objection) = proposal.objection_unless_lowering() {
            return Ok(Some(objection));
        }
        let lowered = proposal.taken().iter().positions(BigInt::is_positive).collect_vec();
        let fits =
            |size: usize| lowered.len() == size || self.lowers_subsets() && lowered.len() < size;
        let is_legal = match &self.family {
            Family::Every(size) => fits(*size),
            Family::Listed(sets) => {
                sets.iter().any(|set| fits(set.len()) && is_within(&lowered, set))
            }
        };
        let numbers = joined(lowered.iter().map(|&place| proposal.heaps[place] + 1), ",");
        Ok((!is_legal).then(|| format!("no move lowers just the heaps {{{numbers}}}")))
    }
}

/// Two classes of heaps that make the game a selective compound, if there are any.
///
/// That is so when the sets are every way to join a share of the one class to a share of the other. Two heaps of
/// different classes then occur independently among the sets. So heaps that do not must be in one class, and only
/// the classes that this forces need be tried, and not every subset of the heaps.
fn factors(sets: &[Vec<usize>], heaps: usize) -> Option<Vec<Vec<usize>>> {
    if heaps > MOST_HEAPS_FACTORED {
        return None;
    }
    let bits = |set: &Vec<usize>| set.iter().map(|heap| 1u64 << heap).sum::<u64>();
    let sets: Vec<u64> = sets.iter().map(bits).collect();
    let holding = |wanted: u64| sets.iter().filter(|&set| set & wanted == wanted).count();
    let are_dependent = |pair: &Vec<usize>| {
        holding(bits(pair)) * sets.len() != holding(1 << pair[0]) * holding(1 << pair[1])
    };
    let dependent = (0..heaps).combinations(2).filter(are_dependent);
    let classes = components(heaps, dependent.chain((0..heaps).map(|heap| vec![heap])));
    let shares = |mask: u64| sets.iter().map(|set| set & mask).unique().count();
    let is_factor = |class: &Vec<usize>| {
        class.len() < heaps && shares(bits(class)) * shares(!bits(class)) == sets.len()
    };
    let class = classes.into_iter().find(is_factor)?;
    let rest = (0..heaps).filter(|heap| !class.contains(heap)).collect();
    Some(vec![class, rest])
}

fn is_within(part: &[usize], sorted: &[usize]) -> bool {
    part.iter().all(|heap| sorted.binary_search(heap).is_ok())
}

/// Exact wherever it is small enough to be the length of a list.
pub fn binomial(count: usize, chosen: usize) -> f64 {
    (0..chosen.min(count - chosen)).fold(1.0, |ways, i| ways * (count - i) as f64 / (i + 1) as f64)
}
