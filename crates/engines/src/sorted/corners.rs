//! Moves that lower several heaps by any amounts, as in Moore's Nim.
//!
//! Part a position into the heaps A that a move may lower, and the others B. Its *corner* is every position with the same B, and
//! no more in any heap of A. Each corner keeps the set of its values. That is the position's own value, and the sets of the
//! corners that have one token less in a heap of A. Corners that differ only in the order within A or within B share one set.

use grundy_planner::PerHeap;
use itertools::Itertools;

use super::ranks::Ranks;

/// What a move does to the heaps A.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Lowering {
    /// Its options are the corner without the position itself.
    Some,
    /// Its options are the corner of the position that has one token less in each.
    All,
}

/// The corners of each position for every choice of a fixed number of heaps.
pub struct Corners {
    lowering: Lowering,
    choices: Vec<Choice>,
    /// The number of the first of their sets, and how many ways there are for B.
    first_set: usize,
    ways_of_others: usize,
}

struct Choice {
    lowered: Vec<usize>,
    others: Vec<usize>,
}

impl Corners {
    pub fn new(
        heaps: usize,
        side: u64,
        lowered: usize,
        lowering: Lowering,
        first_set: usize,
    ) -> Self {
        let choice = |lowered: Vec<usize>| Choice {
            others: (0..heaps).filter(|heap| !lowered.contains(heap)).collect(),
            lowered,
        };
        let choices = (0..heaps).combinations(lowered).map(choice).collect();
        Self {
            lowering,
            choices,
            first_set,
            ways_of_others: Ranks::count(heaps - lowered, side) as usize,
        }
    }

    pub fn sets(heaps: usize, side: u64, lowered: usize) -> f64 {
        Ranks::count(lowered, side) * Ranks::count(heaps - lowered, side)
    }

    /// How many sets are read for one position.
    pub fn terms(&self) -> usize {
        self.choices.iter().map(|choice| choice.lowered.len() + 1).sum()
    }

    pub fn has_move(&self, position: &[u32]) -> bool {
        let lowered = self.choices[0].lowered.len();
        let fewest = if self.lowering == Lowering::All { lowered } else { 1 };
        position[position.len() - fewest] > 0
    }

    /// Adds the values of the options to `seen`. It also makes the set of each of the position's corners, all but its own value, and
    /// adds to `own` where those start. A set takes `words`, of which only as many as `seen` has can be in use.
    #[inline(always)]
    pub fn gather(
        &self,
        ranks: &Ranks,
        position: &[u32],
        (sets, words): (&mut [u64], usize),
        seen: &mut [u64],
        own: &mut Vec<usize>,
    ) {
        let mut sizes = PerHeap::<u32>::new();
        for Choice { lowered, others } in &self.choices {
            let of_others = self.first_set + ranks.of(others.iter().map(|&heap| position[heap]));
            let start_of = |rank: usize| (of_others + rank * self.ways_of_others) * words;
            sizes.clear();
            sizes.extend(lowered.iter().map(|&heap| position[heap]));
            let start = start_of(ranks.of(sizes.iter().copied()));
            for place in 0..sizes.len() {
                // Of equal heaps only the first is lowered, which keeps them sorted.
                if sizes[place] > place.checked_sub(1).map_or(0, |before| sizes[before]) {
                    sizes[place] -= 1;
                    let lower = start_of(ranks.of(sizes.iter().copied()));
                    sizes[place] += 1;
                    let (earlier, set) = sets.split_at_mut(start);
                    unite(&mut set[..seen.len()], &earlier[lower..]);
                }
            }
            match self.lowering {
                Lowering::Some => unite(seen, &sets[start..]),
                Lowering::All if sizes[0] > 0 => {
                    unite(seen, &sets[start_of(ranks.of(sizes.iter().map(|size| size - 1)))..])
                }
                Lowering::All => {}
            }
            own.push(start);
        }
    }
}

#[inline(always)]
pub fn unite(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, of_other)| *word |= of_other);
}
