//! Numbers the sorted positions without a gap, by their greatest heap, then by the next, and so on.

pub struct Ranks {
    /// At [i][x], how many sorted positions of i + 1 heaps have all of them below x.
    below: Vec<Vec<usize>>,
}

impl Ranks {
    /// How many sorted positions have `heaps` heaps, each below `side`. It is exact below 2^48.
    pub fn count(heaps: usize, side: u64) -> f64 {
        (0..heaps).fold(1.0, |count, heap| {
            (count * (side as f64 + heap as f64) / (heap + 1) as f64).round()
        })
    }

    pub fn new(heaps: usize, side: u64) -> Self {
        let of_place =
            |place: usize| (0..side).map(|size| Self::count(place + 1, size) as usize).collect();
        Self { below: (0..heaps).map(of_place).collect() }
    }

    /// Of sizes that rise. There may be fewer than the heaps.
    #[inline(always)]
    pub fn of(&self, sizes: impl Iterator<Item = u32>) -> usize {
        sizes.zip(&self.below).map(|(size, below)| below[size as usize]).sum()
    }

    /// Goes on to the position of the next rank.
    #[inline(always)]
    pub fn advance(sizes: &mut [u32]) {
        let mut place = 0;
        while place + 1 < sizes.len() && sizes[place] == sizes[place + 1] {
            sizes[place] = 0;
            place += 1;
        }
        sizes[place] += 1;
    }
}
