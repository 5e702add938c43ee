//! Cuts a box into windows that follow each other when it is laid out with its last axis fastest.

use crate::{PerHeap, Region};

pub struct Windows {
    /// The box with its corner at 0.
    whole: Region,
    origin: PerHeap,
    sides: PerHeap,
    numbers: Region,
}

impl Windows {
    /// Each has at most `most` cells.
    pub fn new(region: Region, most: u64) -> Self {
        let mut sides = region.sides();
        let whole = Region::from_sides(&sides);
        let mut room = most;
        for side in sides.iter_mut().rev() {
            // A power of two lines up with the pages.
            (*side, room) =
                if *side <= room { (*side, room / *side) } else { (1 << room.ilog2(), 1) };
        }
        Self { numbers: whole.pages(&sides), origin: region.origin(), whole, sides }
    }

    /// The smaller windows in which to read one that has proved too bulky.
    pub fn parts_of(window: &Region) -> Self {
        const PARTS: u64 = 16;
        Self::new(window.clone(), window.cells().div_ceil(PARTS))
    }

    pub fn count(&self) -> u64 {
        self.numbers.cells()
    }

    pub fn iter(&self) -> impl Iterator<Item = Region> {
        (0..self.count()).map(|number| self.get(number))
    }

    pub fn get(&self, number: u64) -> Region {
        let page = self.numbers.position_at(number);
        let ranges = self.whole.page(&page, &self.sides).0.into_iter().zip(&self.origin);
        Region(ranges.map(|(range, first)| first + range.start..first + range.end).collect())
    }
}
