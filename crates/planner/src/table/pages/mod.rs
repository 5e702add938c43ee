//! The compact form of an engine's results.
//!
//! The results are cut into small boxes, called *pages*. A page whose entries are 40 41 41 43 is kept as the number 40
//! and the *pattern* 0 1 1 3, which fits in bytes. A page with 90 91 91 93 has the same pattern, and shares it. A page
//! of zeros is not kept at all.
//!
//! For Auxiliary Nim the entries are deficits and not values. Deficits are 0 wherever the game is saturated, which is
//! most of a cube, and elsewhere the same few patterns come again and again, as they do in the table of Nim.

mod writer;

use std::fmt;

use grundy_base::budget::Held;
use hashbrown::HashMap;

pub use self::writer::PageWriter;
use crate::table::Cell;
use crate::{Block, OFFSET_LIMIT, PerHeap, Region, for_each_run};

/// What a page's entries are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Baseline {
    /// The results themselves.
    Zero,
    /// How far each result is below the sum of the heaps.
    Depth,
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Zero { "results" } else { "deficits" })
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Pattern {
    Narrow(Box<[u8]>),
    Medium(Box<[u16]>),
    Wide(Box<[u32]>),
}

impl Pattern {
    fn bytes(&self) -> usize {
        match self {
            Self::Narrow(entries) => size_of_val(&**entries),
            Self::Medium(entries) => size_of_val(&**entries),
            Self::Wide(entries) => size_of_val(&**entries),
        }
    }
}

#[derive(Clone, Copy)]
struct Page {
    least: u64,
    pattern: u32,
}

/// Pages with neighbouring numbers are kept together, so that reading a row takes few look-ups.
const SHELF: u64 = 16;
type Shelves = HashMap<u64, Box<[Option<Page>; SHELF as usize]>>;

pub struct Pages {
    region: Region,
    sides: Vec<u64>,
    pub baseline: Baseline,
    /// The pages, by their number in [`Region::pages`].
    shelves: Shelves,
    patterns: Vec<Pattern>,
    pub greatest_entry: u64,
    _held: Held,
}

/// Puts the entries of `block`, less the least of them, into `entries`, last heap fastest.
/// Gives the least entry, and the greatest of what was put.
#[inline(always)]
pub fn gather(block: &Block, baseline: Baseline, entries: &mut Vec<u32>) -> (u64, u32) {
    /// A cell's deficit is its depth less its result. Up to a number that is the same for the whole block, that is its
    /// distance from the corner less its offset, which this keeps above zero.
    const LIFT: u32 = OFFSET_LIMIT as u32;
    let region = &block.region;
    entries.resize(region.cells() as usize, 0);
    let distances = PerHeap::from_elem(u64::from(baseline == Baseline::Depth), region.0.len());
    for_each_run(
        &region.sides(),
        [&region.strides(), &block.strides, &distances],
        #[inline(always)]
        |[to, from, distance], length, [_, step, _]| {
            let entries = &mut entries[to..][..length];
            let offsets = &block.offsets[from..=from + (length - 1) * step];
            if step == 1 {
                entries.iter_mut().zip(offsets).for_each(|(entry, &offset)| *entry = offset);
            } else {
                entries.iter_mut().enumerate().for_each(|(i, entry)| *entry = offsets[i * step]);
            }
            if baseline == Baseline::Depth {
                entries
                    .iter_mut()
                    .zip(LIFT + distance as u32..)
                    .for_each(|(entry, distance)| *entry = distance - *entry);
            }
        },
    );
    let (least, greatest) = entries
        .iter()
        .fold((u32::MAX, 0), |(least, greatest), &entry| (entry.min(least), entry.max(greatest)));
    entries.iter_mut().for_each(|entry| *entry -= least);
    let least_entry = match baseline {
        Baseline::Zero => block.base + u64::from(least),
        Baseline::Depth => region.least_depth() + u64::from(least) - u64::from(LIFT) - block.base,
    };
    (least_entry, greatest - least)
}

impl Pages {
    /// Brings `cells`, which hold the baseline on `window`, to the results.
    #[inline(always)]
    pub fn apply<T: Cell>(&self, window: &Region, cells: &mut [T]) {
        let all = self.region.pages(&self.sides);
        let met = window.pages(&self.sides);
        let numbering = all.strides();
        let strides = window.strides();
        let mut index = met.origin();
        loop {
            let number = all.number_of(&index, &numbering);
            if let Some(page) = self
                .shelves
                .get(&(number / SHELF))
                .and_then(|shelf| shelf[(number % SHELF) as usize])
            {
                let whole = self.region.page(&index, &self.sides);
                let shared = window.page(&index, &self.sides);
                let page_strides = whole.strides();
                let from = whole.offset_of(&shared, &page_strides) as usize;
                let cells = &mut cells[window.offset_of(&shared, &strides) as usize..];
                let walk = (&shared.sides()[..], [&strides[..], &page_strides[..]]);
                match &self.patterns[page.pattern as usize] {
                    Pattern::Narrow(pattern) => {
                        self.apply_pattern(page.least, &pattern[from..], walk, cells)
                    }
                    Pattern::Medium(pattern) => {
                        self.apply_pattern(page.least, &pattern[from..], walk, cells)
                    }
                    Pattern::Wide(pattern) => {
                        self.apply_pattern(page.least, &pattern[from..], walk, cells)
                    }
                }
            }
            if !met.advance(&mut index) {
                return;
            }
        }
    }

    #[inline(always)]
    fn apply_pattern<T: Cell, P: Copy + Into<u64>>(
        &self,
        least: u64,
        pattern: &[P],
        (sides, strides): (&[u64], [&[u64]; 2]),
        cells: &mut [T],
    ) {
        let least = T::narrow(least);
        let below_depth = self.baseline == Baseline::Depth;
        let apply = |cell: &mut T, above: P| {
            let entry = least + T::narrow(above.into());
            *cell = if below_depth { *cell - entry } else { entry };
        };
        for_each_run(
            sides,
            strides,
            #[inline(always)]
            |[to, from], length, steps| match steps {
                [1, 1] => cells[to..][..length]
                    .iter_mut()
                    .zip(&pattern[from..])
                    .for_each(|(cell, &above)| apply(cell, above)),
                _ => (0..length).for_each(|i| {
                    apply(&mut cells[to + i * steps[0]], pattern[from + i * steps[1]])
                }),
            },
        );
    }
}
