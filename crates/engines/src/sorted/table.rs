//! The results at the sorted positions of a cube, which answer for any order of the heaps.

use grundy_planner::{Points, Region};

use super::Sizes;
use super::ranks::Ranks;

/// The results, in as few bytes as they fit.
pub struct SortedTable {
    heaps: usize,
    side: u64,
    pub(super) ranks: Ranks,
    width: usize,
    bytes: Vec<u8>,
    pub greatest: u64,
}

impl SortedTable {
    /// Every result is 0 at first, and takes `width` bytes.
    pub fn new(heaps: usize, side: u64, width: usize) -> Self {
        let bytes = vec![0; Ranks::count(heaps, side) as usize * width];
        Self { heaps, side, ranks: Ranks::new(heaps, side), width, bytes, greatest: 0 }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, rank: usize, result: usize) {
        self.greatest = self.greatest.max(result as u64);
        let bytes = self.bytes[rank * self.width..][..self.width].iter_mut();
        bytes.zip(result.to_le_bytes()).for_each(|(byte, of_result)| *byte = of_result);
    }

    /// At a position in any order. None if it lies outside the cube.
    #[inline]
    pub fn get(&self, position: impl Iterator<Item = u64>) -> Option<u64> {
        let mut sizes = Sizes::default();
        for (place, size) in position.enumerate() {
            insert(&mut sizes[..=place], Some(size).filter(|&size| size < self.side)? as u32);
        }
        Some(self.at(self.ranks.of(sizes[..self.heaps].iter().copied())) as u64)
    }

    #[inline(always)]
    fn at(&self, rank: usize) -> usize {
        let bytes = self.bytes[rank * self.width..][..self.width].iter();
        bytes.rev().fold(0, |number, &byte| number << u8::BITS | usize::from(byte))
    }
}

impl Points for SortedTable {
    fn holds(&self, region: &Region) -> bool {
        region.0.iter().all(|range| range.end <= self.side)
    }

    fn get(&self, position: &[u64]) -> Option<u64> {
        self.get(position.iter().copied())
    }

    fn greatest(&self) -> u64 {
        self.greatest
    }
}

/// Puts a size among those before the last place, which rise.
#[inline(always)]
fn insert(sizes: &mut [u32], size: u32) {
    let mut place = sizes.len() - 1;
    while place > 0 && sizes[place - 1] > size {
        sizes[place] = sizes[place - 1];
        place -= 1;
    }
    sizes[place] = size;
}
