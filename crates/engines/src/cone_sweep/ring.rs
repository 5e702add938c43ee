//! How a band remembers the cells that have passed, as far back as each cone reaches.

use fearless_simd::prelude::*;

use super::lanes::{Count, Lanes, load, raise, store, values};

const CACHE_LINE: usize = 64;

/// A cone, with each vector as a distance in the stream.
#[derive(Clone)]
pub struct Offsets {
    pub apexes: Vec<usize>,
    pub generators: Vec<usize>,
}

impl Offsets {
    pub fn ring_length(&self) -> usize {
        self.apexes.iter().chain(&self.generators).copied().fold(1, usize::max)
    }

    /// How often a step goes through its ring.
    pub fn terms(&self) -> usize {
        if self.is_line() { 1 } else { 1 + self.apexes.len() + self.generators.len() }
    }

    /// Whether it takes any multiple of one vector.
    pub fn is_line(&self) -> bool {
        self.apexes.len() == 1 && self.apexes == self.generators
    }
}

/// What a cone keeps of the last cells: the highest claim with which each value was taken, by the cell itself or
/// by one that generators lead to.
pub struct Ring<'a, C> {
    pub offsets: &'a Offsets,
    claims: Vec<C>,
    /// They begin here, at the start of a cache line.
    start: usize,
    /// Where those of the present cell stand, which are still those of the oldest.
    now: usize,
}

impl<'a, C: Count> Ring<'a, C> {
    pub fn new(offsets: &'a Offsets, values: usize) -> Self {
        let length = offsets.ring_length() * values;
        let mut claims = vec![C::zero(); length + CACHE_LINE];
        let start = claims.as_ptr().align_offset(CACHE_LINE);
        claims.truncate(start + length);
        Self { offsets, claims, start, now: start }
    }

    /// From those of the present cell to its end.
    #[inline(always)]
    pub fn ahead(&self) -> &[C] {
        &self.claims[self.now..]
    }

    /// Raises `highest` to what the cells at these distances have.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, distances: &[usize], highest: &mut Lanes<C, S>) {
        for &distance in distances {
            let back = distance * values::<C, S>(simd);
            let around =
                if back > self.now - self.start { self.claims.len() - self.start } else { 0 };
            raise::<C, S>(highest, &load(simd, &self.claims[self.now + around - back..]));
        }
    }

    /// Ends the present cell's turn.
    #[inline(always)]
    pub fn keep<S: Simd>(&mut self, simd: S, highest: &Lanes<C, S>) {
        store::<C, S>(highest, self.take(values::<C, S>(simd)));
    }

    /// The next so many claims, which must come before its end. It moves on past them.
    #[inline(always)]
    pub fn take(&mut self, count: usize) -> &mut [C] {
        let taken = self.now..self.now + count;
        self.now = if taken.end == self.claims.len() { self.start } else { taken.end };
        &mut self.claims[taken]
    }
}
