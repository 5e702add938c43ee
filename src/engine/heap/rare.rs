//! The near splits whose lesser part is rare. Where such heaps are few, marking all their values is quicker than
//! a search, and for a value that no two common heaps give, it is all the search that is needed.

use super::planes::Planes;

/// With more rare heaps than this, none is marked.
const MOST: usize = 100;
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
    /// `lessers` are the values of the heaps from 0 on that can be the lesser part of a near split.
    pub fn new(planes: &Planes, lessers: &[u32]) -> Self {
        let heaps = lessers.iter().copied().enumerate().skip(1);
        let mut small: Vec<_> =
            heaps.filter(|&(size, value)| planes.is_rare(size, value)).collect();
        let are_all = small.len() <= MOST;
        small.truncate(if are_all { MOST } else { 0 });
        let large = small.split_off(small.partition_point(|&(size, _)| size < GROUP));
        Self { small, large, sets: [0; GROUP], count: 0, are_all }
    }

    /// Their values below 64. Each `total` is one more than the last, and every lesser heap is in `values`.
    #[inline(always)]
    pub fn next(&mut self, values: &[u32], total: usize, start: usize) -> u64 {
        let place = self.count % GROUP;
        self.count += 1;
        if place == 0 {
            let mut sets = [0; GROUP];
            for &(size, value) in self.large.iter().take_while(|own| own.0 + start < total + GROUP)
            {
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
