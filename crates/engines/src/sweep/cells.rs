//! The counters of a tile's cells, and what the sweep needs to know of them between bands.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::SIDE;
use super::encoding::Narrow;
use super::layout::{Lanes, Layout, claim_of, counter_of, digest};
use super::width::{MOST_COLUMNS, Width};

/// A word has a byte for each of this many diagonals.
const PACKED: usize = size_of::<u32>();
/// With the widest vectors, of 16 lanes.
const MOST_DIAGONALS: usize = SIDE + 16 - 1;

/// Diagonal by diagonal.
#[derive(Default)]
pub struct Cells {
    /// The claim of the next auxiliary heap that has no value yet.
    pub claims: Vec<Lanes>,
    /// The claim at the last miss. It is kept up only once a cell is about to be saturated.
    pub thresholds: Vec<Lanes>,
    packed: Packed,
    current: Current,
}

/// The claims of a tile as [narrow](Narrow) bytes.
#[derive(Clone, Copy, Default)]
pub struct Packed {
    pub diagonals: usize,
    pub bytes: [Lanes; MOST_DIAGONALS.div_ceil(PACKED)],
    pub digest: u64,
}

/// Which form of the claims is up to date.
#[derive(Clone, Copy, Default)]
enum Current {
    #[default]
    Words,
    Packed(Narrow),
    Both,
}

/// The least and the greatest of some numbers.
#[derive(Clone, Copy)]
pub struct Extremes {
    pub least: u16,
    pub greatest: u16,
}

impl Extremes {
    /// For cells with these counters, if they lie close enough.
    pub fn narrow(self) -> Option<Narrow> {
        Narrow::between(claim_of(self.greatest), claim_of(self.least))
    }
}

impl Cells {
    /// Sets every counter to 0.
    #[inline(always)]
    pub fn start(&mut self, layout: &Layout) {
        self.claims.clone_from(&layout.first_claims);
        self.current = Current::Words;
    }

    /// `narrow` is that of the present counters.
    #[inline(always)]
    pub fn packed<S: Simd, W: Width<S>>(&mut self, simd: S, narrow: Narrow) -> &Packed {
        if let Current::Words = self.current {
            // This keeps the loop out of line, so that it is compiled once.
            simd.vectorize(
                #[inline(always)]
                || self.pack::<S, W>(simd, narrow),
            );
            self.current = Current::Both;
        }
        &self.packed
    }

    #[inline(always)]
    fn pack<S: Simd, W: Width<S>>(&mut self, simd: S, narrow: Narrow) {
        let mut groups = self.claims.chunks(PACKED);
        for packed in &mut self.packed.bytes {
            let mut bytes = [W::Words::splat(simd, 0); MOST_COLUMNS];
            for claims in groups.next().unwrap_or_default().iter().rev() {
                for (vector, bytes) in bytes[..W::COLUMNS].iter_mut().enumerate() {
                    *bytes =
                        *bytes << u8::BITS | narrow.of_cells::<S, W>(claims.read(simd, vector));
                }
            }
            (0..W::COLUMNS).for_each(|vector| packed.write(vector, bytes[vector]));
        }
        self.packed.diagonals = self.claims.len();
        self.packed.digest = digest::<S, W>(simd, &self.packed.bytes);
    }

    /// The words are out of date until they are [unpacked](Self::unpack).
    #[inline(always)]
    pub fn set_packed(&mut self, packed: &Packed, narrow: Narrow) {
        self.packed = *packed;
        self.current = Current::Packed(narrow);
    }

    /// The words, for a kernel to change. They must be up to date.
    #[inline(always)]
    pub fn claims_mut(&mut self) -> &mut [Lanes] {
        self.current = Current::Words;
        &mut self.claims
    }

    /// Brings the words up to date.
    #[inline(always)]
    pub fn unpack<S: Simd, W: Width<S>>(&mut self, simd: S) {
        if let Current::Packed(narrow) = self.current {
            simd.vectorize(
                #[inline(always)]
                || self.write_words::<S, W>(simd, narrow),
            );
            self.current = Current::Both;
        }
    }

    #[inline(always)]
    fn write_words<S: Simd, W: Width<S>>(&mut self, simd: S, narrow: Narrow) {
        for (packed, diagonals) in self.packed.bytes.iter().zip(self.claims.chunks_mut(PACKED)) {
            for vector in 0..W::COLUMNS {
                let mut bytes: W::Words = packed.read(simd, vector);
                for claims in &mut *diagonals {
                    // The lesser of the two keeps an idle slot at 0.
                    let before: W::Words = claims.read(simd, vector);
                    claims.write(vector, before.min((bytes & u32::from(u8::MAX)) + narrow.floor));
                    bytes >>= u8::BITS;
                }
            }
        }
    }

    #[inline(always)]
    pub fn counters<S: Simd, W: Width<S>>(&self, simd: S) -> Extremes {
        counters_in::<S, W>(simd, &self.claims)
    }

    /// Of the sum of a counter and its cell's distance from the corner, which is how much deeper than the corner the
    /// cell's next position is.
    #[inline(always)]
    pub fn depths<S: Simd, W: Width<S>>(&self, simd: S, layout: &Layout) -> Extremes {
        let mut finder = Finder::<S, W>::new(simd);
        for (claims, distant) in self.claims.iter().zip(&layout.distant_claims) {
            for vector in 0..W::COLUMNS {
                let distant: W::Words = distant.read(simd, vector);
                finder.enter(vector, distant - claims.read::<S, W::Words>(simd, vector));
            }
        }
        let [least, greatest] = finder.finish();
        Extremes { least: (least - 1) as u16, greatest: (greatest - 1) as u16 }
    }

    /// From the first to the last diagonal with a counter below `ceiling`. There must be one.
    #[inline(always)]
    pub fn diagonals_below<S: Simd, W: Width<S>>(&self, simd: S, ceiling: u16) -> Range<usize> {
        let mut diagonals = 0..self.claims.len();
        while !has_counter_below::<S, W>(simd, &self.claims[diagonals.start], ceiling) {
            diagonals.start += 1;
        }
        while !has_counter_below::<S, W>(simd, &self.claims[diagonals.end - 1], ceiling) {
            diagonals.end -= 1;
        }
        diagonals
    }

    /// Takes note that every cell has just missed a value.
    #[inline(always)]
    pub fn note_missed_band(&mut self) {
        self.thresholds.clone_from(&self.claims);
    }

    /// Takes note of a band that has just been swept. A cell's claim has fallen by 1 for each value that it took
    /// after its last miss.
    #[inline(always)]
    pub fn note_misses<S: Simd, W: Width<S>>(&mut self, simd: S, takes: &[Lanes]) {
        let cells = self.thresholds.iter_mut().zip(&self.claims).zip(takes);
        for ((thresholds, claims), takes) in cells {
            for vector in 0..W::COLUMNS {
                let misses = !takes.read::<S, W::Words>(simd, vector);
                let taken_since =
                    W::Words::splat(simd, u32::BITS - 1) - W::place_of_top_bit(misses);
                let at_last_miss = claims.read::<S, W::Words>(simd, vector) + taken_since;
                let before: W::Words = thresholds.read(simd, vector);
                thresholds.write(vector, misses.simd_eq(0).select(before, at_last_miss));
            }
        }
    }

    #[inline(always)]
    pub fn greatest_threshold<S: Simd, W: Width<S>>(&self, simd: S) -> u16 {
        counters_in::<S, W>(simd, &self.thresholds).greatest
    }
}

#[inline(always)]
fn has_counter_below<S: Simd, W: Width<S>>(simd: S, claims: &Lanes, ceiling: u16) -> bool {
    let mut highest: W::Words = claims.read(simd, 0);
    for vector in 1..W::COLUMNS {
        highest = highest.max(claims.read::<S, W::Words>(simd, vector));
    }
    highest.bitcast::<W::Signed>().simd_gt(claim_of(ceiling) as i32).any_true()
}

#[inline(always)]
fn counters_in<S: Simd, W: Width<S>>(simd: S, claims: &[Lanes]) -> Extremes {
    let mut finder = Finder::<S, W>::new(simd);
    for claims in claims {
        for vector in 0..W::COLUMNS {
            finder.enter(vector, claims.read(simd, vector));
        }
    }
    let [lowest, highest] = finder.finish();
    Extremes { least: counter_of(highest), greatest: counter_of(lowest) }
}

/// Finds the least and the greatest of the words that are not 0. It keeps those of each vector of a diagonal apart,
/// so that none waits for another.
struct Finder<S: Simd, W: Width<S>> {
    /// Less 1, which takes a 0 round to the top.
    least: [W::Words; MOST_COLUMNS],
    greatest: [W::Words; MOST_COLUMNS],
}

impl<S: Simd, W: Width<S>> Finder<S, W> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self {
            least: [W::Words::splat(simd, u32::MAX); _],
            greatest: [W::Words::splat(simd, 0); _],
        }
    }

    #[inline(always)]
    fn enter(&mut self, vector: usize, words: W::Words) {
        self.least[vector] = self.least[vector].min(words - 1);
        self.greatest[vector] = self.greatest[vector].max(words);
    }

    #[inline(always)]
    fn finish(self) -> [u32; 2] {
        let mut least = self.least[0];
        let mut greatest = self.greatest[0];
        for vector in 1..W::COLUMNS {
            least = least.min(self.least[vector]);
            greatest = greatest.max(self.greatest[vector]);
        }
        [least.reduce_min() + 1, greatest.reduce_max()]
    }
}
