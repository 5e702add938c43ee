//! The near splits whose lesser part is rare. Where such heaps are few, marking all their values is quicker than
//! a search, and for a value that no two common heaps give, it is all the search that is needed.

use super::planes::Planes;
use super::tuning::MOST_RARE_HEAPS;

/// The totals that are marked together.
const GROUP: usize = 16;

pub struct RareSplits {
    /// The size and value of each rare heap, rising: those below [`GROUP`], and the others.
    small: Vec<(usize, u32)>,
    large: Vec<(usize, u32)>,
    /// What the others give, for each total of the present group.
    sets: [u64; GROUP],
    /// The totals that have been marked.
    count: usize,
    /// Whether every near split with a rare part is marked.
    pub are_all: bool,
}

impl RareSplits {
    /// `lesser_parts` are the values of the heaps from 0 on that can be the lesser part of a near split.
    pub fn new(planes: &Planes, lesser_parts: &[u32]) -> Self {
        let heaps = lesser_parts.iter().copied().enumerate().skip(1);
        let mut small: Vec<_> =
            heaps.filter(|&(size, value)| planes.is_rare(size, value)).collect();
        let are_all = small.len() <= MOST_RARE_HEAPS;
        if !are_all {
            small.clear();
        }
        let large = small.split_off(small.partition_point(|&(size, _)| size < GROUP));
        Self { small, large, sets: [0; GROUP], count: 0, are_all }
    }

    /// The values below 64 that these splits of `total` have. Each total is one more than the last, every lesser heap
    /// is in `values`, and the block begins at the heap `start`.
    ///
    /// Beside a large rare part, the other parts of a whole group of totals are already solved and lie side by side,
    /// so they are read as one vector. Beside a small one, the other part may have been solved only just now.
    #[inline(always)]
    pub fn next(&mut self, values: &[u32], total: usize, start: usize) -> u64 {
        let place = self.count % GROUP;
        self.count += 1;
        if place == 0 {
            let mut sets = [0; GROUP];
            let is_near = |&&(size, _): &&(usize, u32)| size + start < total + GROUP;
            for &(size, value) in self.large.iter().take_while(is_near) {
                let greater = &values[total - size..][..GROUP];
                (0..GROUP).for_each(|i| sets[i] |= 1u64.unbounded_shl(greater[i] ^ value));
            }
            self.sets = sets;
        }
        let mut set = self.sets[place];
        for &(size, value) in &self.small {
            set |= 1u64.unbounded_shl(values[total - size] ^ value);
        }
        set
    }
}
