//! The classes of heaps that no move connects. Each is a part of a disjunctive sum.

use std::collections::BTreeSet;

use itertools::Itertools;

/// The heaps that these sets hold, in the smallest classes that no set crosses.
///
/// It is a union-find forest: each heap points towards the least heap of its class, its *leader*.
pub fn components(heaps: usize, sets: impl Iterator<Item = Vec<usize>>) -> Vec<Vec<usize>> {
    let mut parents: Vec<_> = (0..heaps).collect();
    let mut used = BTreeSet::new();
    for set in sets {
        for pair in set.windows(2) {
            let first = leader(&mut parents, pair[0]);
            let second = leader(&mut parents, pair[1]);
            parents[first.max(second)] = first.min(second);
        }
        used.extend(set);
    }
    let classes = used.into_iter().into_group_map_by(|&heap| leader(&mut parents, heap));
    classes.into_values().sorted().collect()
}

/// It halves the path that it follows, which keeps the next one short.
fn leader(parents: &mut [usize], mut heap: usize) -> usize {
    while parents[heap] != heap {
        parents[heap] = parents[parents[heap]];
        heap = parents[heap];
    }
    heap
}
