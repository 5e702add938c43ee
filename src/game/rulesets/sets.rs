//! Nim on a family of sets of heaps: Moore's, exact, circular, simplicial and hypergraph Nim.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Visitor;
use crate::error::Result;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sets {
    pub heaps: usize,
    pub family: Family,
    /// Whether a move lowers any non-empty subset of a set, and not every heap of it.
    pub subsets: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// Every set of this size, which is from 1 to the number of heaps.
    Every(usize),
    /// Sorted, and none empty. With `subsets`, none lies within another.
    Listed(Vec<Vec<usize>>),
}

impl Sets {
    /// The same game whichever way its sets are spelt.
    pub fn listed(
        heaps: usize,
        sets: impl Iterator<Item = BTreeSet<usize>>,
        subsets: bool,
    ) -> Self {
        let sets: BTreeSet<_> = sets.filter(|set| !set.is_empty()).collect();
        let has_smaller = |set: &BTreeSet<usize>| {
            let without = |heap| set.iter().copied().filter(|other| other != heap).collect();
            set.len() == 1 || set.iter().all(|heap| sets.contains::<BTreeSet<_>>(&without(heap)))
        };
        let subsets = subsets || sets.iter().all(has_smaller);
        let is_needed = |set: &&BTreeSet<usize>| {
            !subsets || !sets.iter().any(|other| set.len() < other.len() && set.is_subset(other))
        };
        let sets: Vec<Vec<_>> =
            sets.iter().filter(is_needed).map(|set| set.iter().copied().collect()).collect();
        let family = match sets.iter().map(Vec::len).all_equal_value() {
            Ok(size) if sets.len() as f64 == binomial(heaps, size) => Family::Every(size),
            _ => Family::Listed(sets),
        };
        Self { heaps, family, subsets }
    }

    pub fn count(&self) -> f64 {
        match &self.family {
            Family::Every(size) => binomial(self.heaps, *size),
            Family::Listed(sets) => sets.len() as f64,
        }
    }

    /// There may be too many to collect.
    pub fn sets(&self) -> Box<dyn Iterator<Item = Vec<usize>> + Send> {
        match &self.family {
            Family::Every(size) => Box::new((0..self.heaps).combinations(*size)),
            Family::Listed(sets) => Box::new(sets.clone().into_iter()),
        }
    }

    /// Each set of heaps that one move lowers, once, when only the heaps in `live` are not empty.
    pub fn lowered(&self, live: Vec<usize>) -> Box<dyn Iterator<Item = Vec<usize>> + Send> {
        let subsets = self.subsets;
        match self.family.clone() {
            Family::Every(most) => {
                let sizes = if subsets { 1 } else { most }..=most.min(live.len());
                Box::new(sizes.flat_map(move |size| live.clone().into_iter().combinations(size)))
            }
            Family::Listed(sets) if !subsets => {
                Box::new(sets.into_iter().filter(move |set| is_within(set, &live)))
            }
            Family::Listed(sets) => Box::new((0..sets.len()).flat_map(move |number| {
                let earlier = sets[..number].to_vec();
                let own = sets[number].iter().copied().filter(|&heap| is_within(&[heap], &live));
                let is_new = move |part: &Vec<_>| !earlier.iter().any(|set| is_within(part, set));
                own.collect_vec().into_iter().powerset().skip(1).filter(is_new)
            })),
        }
    }

    pub(super) fn lowers_each_alone(&self) -> bool {
        match &self.family {
            Family::Every(size) => self.subsets || *size == 1,
            Family::Listed(sets) => {
                let alone = sets.iter().filter(|set| self.subsets || set.len() == 1);
                alone.flatten().unique().count() == self.heaps
            }
        }
    }

    pub(super) fn options(&self, position: &[u64], visitor: &mut dyn Visitor) -> Result<()> {
        let (mut option, mut step) = (position.to_vec(), vec![0; self.heaps]);
        for set in self.lowered(position.iter().positions(|&size| size > 0).collect()) {
            let Some((&last, others)) = set.split_last() else { continue };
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
}

fn is_within(part: &[usize], sorted: &[usize]) -> bool {
    part.iter().all(|heap| sorted.binary_search(heap).is_ok())
}

/// Exact wherever it is small enough to be the length of a list.
pub fn binomial(count: usize, chosen: usize) -> f64 {
    (0..chosen.min(count - chosen)).fold(1.0, |ways, i| ways * (count - i) as f64 / (i + 1) as f64)
}
