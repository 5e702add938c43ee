//! The mex of one heap of a block: what the planes found, and then a search for each value that is missing.

use std::ops::Range;

use fearless_simd::Simd;
use grundy_games::game::rulesets::Octal;

use super::far::Search;
use super::mirror::{Mirror, STRIDE};
use super::planes::{Effort, Found};
use super::rare::RareSplits;

/// The planes' results stand in squares of 64 rows, one for each value of a word: first for the even totals, and then
/// for the odd ones.
#[inline(always)]
fn row_of_symbol(value: usize, parity: usize) -> usize {
    (value / 64 * 2 + parity) * 64 + value % 64
}

/// The value and the parity.
pub fn symbol_of_row(row: usize) -> (usize, usize) {
    let square = row / 64;
    (square / 2 * 64 + row % 64, square % 2)
}

/// What the threads share of a block that starts at heap `start`. The other fields are as in
/// [`Splits`](super::splits::Splits).
pub struct View<'v> {
    pub octal: &'v Octal,
    pub leaving_one: &'v [usize],
    pub leaving_two: &'v [usize],
    pub values: &'v [u32],
    pub mirror: &'v Mirror<'v>,
    pub sets: &'v [[Found; 64]],
    pub efforts: &'v [Effort],
    pub start: usize,
    pub first: usize,
    pub ceiling: usize,
}

impl View<'_> {
    /// Which values of one word of 64 the planes have found, or a move to one solved heap has.
    #[inline(always)]
    pub fn seen(&self, size: usize, word: usize) -> u64 {
        let mut seen = u64::from(word == 0 && self.octal.may_take_all(size));
        for taken in self.leaving_two {
            let total = size - taken;
            let lane = total / 2 - self.first;
            seen |= self.sets[2 * word + total % 2][lane % 64][lane / 64];
        }
        for taken in self.leaving_one.iter().take_while(|&&taken| taken < size) {
            if let Some(value) = self.values.get(size - taken) {
                seen |= 1u64.unbounded_shl(value.wrapping_sub(64 * word as u32));
            }
        }
        seen
    }

    #[inline(always)]
    fn effort(&self, total: usize, value: usize) -> &Effort {
        &self.efforts[row_of_symbol(value, total % 2)]
    }

    /// Whether the planes have been through every far split of this heap that might have the value.
    #[inline(always)]
    pub fn is_settled(&self, size: usize, value: usize) -> bool {
        self.leaving_two.iter().all(|taken| self.effort(size - taken, value).is_complete)
    }

    /// The lesser parts of a total's far splits.
    #[inline(always)]
    pub fn far_parts(&self, total: usize) -> Range<usize> {
        total.saturating_sub(self.start) + 1..self.octal.greatest_lesser(total as u64) as usize + 1
    }

    /// Whether a far split that the planes did not get to has the value.
    #[inline(always)]
    fn is_far<S: Simd>(&self, simd: S, total: usize, value: usize) -> bool {
        !self.effort(total, value).is_complete
            && self.mirror.has_split(simd, total, self.far_parts(total), value)
    }

    /// It seeks one value at a time. Every earlier heap must be solved, and the sets of the values below 64 must have what `rare`
    /// has marked.
    #[inline(always)]
    pub fn mex<S: Simd>(&self, simd: S, size: usize, rare: &RareSplits) -> usize {
        for word in 0..self.sets.len() / 2 {
            let mut seen = self.seen(size, word);
            'values: while seen != u64::MAX {
                let value = 64 * word + seen.trailing_ones() as usize;
                // This sets the first zero.
                seen |= seen + 1;
                for taken in self.leaving_two {
                    let total = size - taken;
                    if value < self.ceiling
                        && (self.is_near(simd, total, value, rare)
                            || self.is_far(simd, total, value))
                    {
                        continue 'values;
                    }
                }
                return value;
            }
        }
        self.ceiling
    }

    /// The same, from the heap's far mex on.
    #[inline(always)]
    pub fn mex_from<S: Simd>(
        &self,
        simd: S,
        size: usize,
        search: &mut Search,
        rare: &RareSplits,
    ) -> usize {
        loop {
            let value = search.mex();
            if value == self.ceiling {
                return value;
            }
            let mut is_reached = self.seen(size, value / 64) >> (value % 64) & 1 == 1;
            for taken in self.leaving_two {
                is_reached = is_reached || self.is_near(simd, size - taken, value, rare);
            }
            if !is_reached {
                return value;
            }
            search.pass_mex(simd, self);
        }
    }

    /// Whether a near split has the value, where `rare` has not marked them all.
    #[inline(always)]
    fn is_near<S: Simd>(&self, simd: S, total: usize, value: usize, rare: &RareSplits) -> bool {
        let near = total.saturating_sub(self.start).next_multiple_of(STRIDE);
        let is_marked = rare.are_all && value < 64 && self.effort(total, value).needs_rare;
        near > 0 && !is_marked && self.mirror.has_split(simd, total, 1..near + 1, value)
    }
}
