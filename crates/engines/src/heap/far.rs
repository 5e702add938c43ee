//! For each heap of a block, the least value that no move to heaps from before the block has: its *far mex*.
//!
//! The planes leave a heap some dozens of values in doubt. The least eight are on its [`Shortlist`], and each one that a scan finds
//! makes room for the next. A scan may begin anywhere, so it goes round and round the lesser parts, a *step* at a time, and a value
//! is absent once it has been all the way round.

use std::ops::Range;

use fearless_simd::Simd;

use super::mirror::STEP;
use super::shortlist::{PLACES, Shortlist};
use super::view::View;

/// The value of a place that is empty, and its deadline.
const EMPTY: u32 = u32::MAX;
/// The finds of this many heaps fill a word.
const HEAPS_PER_WORD: usize = u64::BITS as usize / PLACES;

/// The far mex of each of some neighbouring heaps, which take each step together while its values are in the first-level cache.
/// Each total must have a [`STEP`] of far splits at least.
#[inline(always)]
pub fn search_together<S: Simd>(simd: S, view: &View, sizes: Range<usize>) -> Vec<Search> {
    let steps_per_round = (sizes.end / 2 + 1).div_ceil(STEP) as u32;
    let mut searches = Vec::with_capacity(sizes.len());
    for size in sizes {
        searches.push(Search::new(view, size, steps_per_round));
    }
    let mut under_way: Vec<_> = searches.iter_mut().collect();
    let mut found = vec![[0; HEAPS_PER_WORD]; under_way.len().div_ceil(HEAPS_PER_WORD)];
    loop {
        under_way.retain(|search| !search.has_mex());
        if under_way.is_empty() {
            return searches;
        }
        for (search, places) in under_way.iter_mut().zip(found.as_flattened_mut()) {
            *places = search.take_step(simd, view);
        }
        // One loop serves a word of finds, since the end of each such loop is a branch that cannot be foreseen.
        for (group, places) in under_way.chunks_mut(HEAPS_PER_WORD).zip(&mut found) {
            let mut bits = u64::from_le_bytes(std::mem::take(places));
            while bits != 0 {
                let bit = bits.trailing_zeros() as usize;
                group[bit / PLACES].replace(view, bit % PLACES);
                bits &= bits - 1;
            }
        }
    }
}

/// The search of one heap. Each value in doubt that is below `next` has a place, or has been found.
pub struct Search {
    size: usize,
    shortlist: Shortlist,
    /// For each place, its value, and the number of steps after which that will have been all the way round.
    values: [u32; PLACES],
    deadlines: [u32; PLACES],
    /// The least value in doubt that has had no place, or the ceiling.
    next: usize,
    /// The values in doubt after that, in its word of 64.
    later: u64,
    /// How many steps it has taken, and which of a round is due.
    pub steps: u32,
    step: u32,
    steps_per_round: u32,
}

impl Search {
    #[inline(always)]
    fn new(view: &View, size: usize, steps_per_round: u32) -> Self {
        let mut search = Self {
            size,
            shortlist: Shortlist::new(view.mirror.digits()),
            values: [EMPTY; PLACES],
            deadlines: [EMPTY; PLACES],
            next: 0,
            later: !view.seen(size, 0),
            steps: 0,
            step: 0,
            steps_per_round,
        };
        search.pass_next(view);
        search
    }

    /// Once it has been searched for.
    #[inline(always)]
    pub fn mex(&self) -> usize {
        self.values.iter().map(|&value| value as usize).fold(self.next, usize::min)
    }

    /// Goes on as if the mex had been found, to the next value that is absent. The mex must be below the ceiling.
    #[inline(always)]
    pub fn pass_mex<S: Simd>(&mut self, simd: S, view: &View) {
        let mex = self.mex() as u32;
        match self.values.iter().position(|&value| value == mex) {
            Some(place) => self.replace(view, place),
            None => self.pass_next(view),
        }
        while !self.has_mex() {
            let mut places = self.take_step(simd, view);
            while places != 0 {
                self.replace(view, places.trailing_zeros() as usize);
                places &= places - 1;
            }
        }
    }

    /// The values got their places in rising order, so the first deadline is that of the least.
    #[inline(always)]
    fn has_mex(&self) -> bool {
        let deadline = self.deadlines.iter().copied().fold(EMPTY, u32::min);
        deadline <= self.steps || deadline == EMPTY
    }

    /// Gives the places whose values it has found.
    #[inline(always)]
    fn take_step<S: Simd>(&mut self, simd: S, view: &View) -> u8 {
        let mut places = 0;
        for taken in view.leaving_two {
            let total = self.size - taken;
            // A step is moved to lie among the far splits. Any of those is as good as another.
            let parts = view.far_parts(total);
            let first = (self.step as usize * STEP).clamp(parts.start, parts.end - STEP);
            places |= view.mirror.places_found(simd, total, first, &self.shortlist);
        }
        self.steps += 1;
        self.step = if self.step + 1 == self.steps_per_round { 0 } else { self.step + 1 };
        places
    }

    #[inline(always)]
    fn replace(&mut self, view: &View, place: usize) {
        self.shortlist.toggle(place, self.values[place] as usize);
        self.fill(view, place);
    }

    /// Fills a list that is empty with the values of `later` and beyond, so that `next` is passed over.
    #[inline(always)]
    fn pass_next(&mut self, view: &View) {
        self.advance(view);
        for place in 0..PLACES {
            self.fill(view, place);
        }
    }

    /// A value that is known to be absent gets no place, and those above it wait, since they cannot be the mex.
    #[inline(always)]
    fn fill(&mut self, view: &View, place: usize) {
        if self.next == view.ceiling || view.is_settled(self.size, self.next) {
            self.values[place] = EMPTY;
            self.deadlines[place] = EMPTY;
        } else {
            self.values[place] = self.next as u32;
            self.deadlines[place] = self.steps + self.steps_per_round;
            self.shortlist.toggle(place, self.next);
            self.advance(view);
        }
    }

    #[inline(always)]
    fn advance(&mut self, view: &View) {
        let mut word = self.next / 64;
        while self.later == 0 {
            word += 1;
            // Past the sets, any value will do, since it is cut down to the ceiling.
            self.later = if 64 * word < view.ceiling { !view.seen(self.size, word) } else { 1 };
        }
        self.next = view.ceiling.min(64 * word + self.later.trailing_zeros() as usize);
        self.later &= self.later - 1;
    }
}
