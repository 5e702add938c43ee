//! The classes of heaps that no move connects. Each is a part of a disjunctive sum.

/// The heaps that these sets hold, in the smallest classes that no set crosses.
///
/// It is a union-find forest: each heap points towards the least heap of its class, its *leader*.
pub fn components(heaps: usize, sets: impl Iterator<Item = Vec<usize>>) -> Vec<Vec<usize>> {
    let mut parents: Vec<_> = (0..heaps).collect();
    let mut is_used = vec![false; heaps];
    for set in sets {
        for pair in set.windows(2) {
            let first = leader(&mut parents, pair[0]);
            let second = leader(&mut parents, pair[1]);
            parents[first.max(second)] = first.min(second);
        }
        set.into_iter().for_each(|heap| is_used[heap] = true);
    }
    let mut classes = vec![Vec::new(); heaps];
    for heap in (0..heaps).filter(|&heap| is_used[heap]) {
        classes[leader(&mut parents, heap)].push(heap);
    }
    classes.retain(|class| !class.is_empty());
    classes
}

/// It halves the path that it follows, which keeps the next one short.
fn leader(parents: &mut [usize], mut heap: usize) -> usize {
    while parents[heap] != heap {
        parents[heap] = parents[parents[heap]];
        heap = parents[heap];
    }
    heap
}
