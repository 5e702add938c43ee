//! The mex of one heap of a block: what the planes found, and then a search for each value that is missing.

use std::ops::Range;

use fearless_simd::Simd;

use super::mirror::{Mirror, STRIDE};
use super::planes::{Effort, Found};
use super::rare::RareSplits;
use crate::engine::tuning::heap::SPLITS_PER_TILE;
use crate::game::rulesets::Octal;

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

/// The search for the far mex of one heap.
struct Search<'m> {
    size: usize,
    /// The value that is being sought.
    mex: &'m mut usize,
    tiles_left: usize,
}

impl View<'_> {
    /// The least value from `floor` on that the planes did not find, that no move to one solved heap has,
    /// and that `is_reached` denies for every total.
    #[inline(always)]
    fn first_missing(
        &self,
        size: usize,
        floor: usize,
        is_reached: impl Fn(usize, usize) -> bool,
    ) -> usize {
        for word in floor / 64..self.sets.len() / 2 {
            let mut seen = if word == floor / 64 { (1 << (floor % 64)) - 1 } else { 0 };
            seen |= u64::from(word == 0 && self.octal.may_take_all(size));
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
            'values: while seen != u64::MAX {
                let value = 64 * word + seen.trailing_ones() as usize;
                // This sets the first zero.
                seen |= seen + 1;
                for taken in self.leaving_two {
                    if value < self.ceiling && is_reached(size - taken, value) {
                        continue 'values;
                    }
                }
                return value;
            }
        }
        self.ceiling
    }

    #[inline(always)]
    fn effort(&self, total: usize, value: usize) -> &Effort {
        &self.efforts[row_of_symbol(value, total % 2)]
    }

    /// Whether a far split that the planes did not get to has the value, and its lesser part in this range.
    #[inline(always)]
    fn is_far<S: Simd>(&self, simd: S, total: usize, value: usize, tile: Range<usize>) -> bool {
        let first = total.saturating_sub(self.start) + 1;
        let end = self.octal.greatest_lesser(total as u64) as usize + 1;
        // A scan needs a whole stride, and a split from outside the range is as good as any.
        let from = tile.start.clamp(first, end - STRIDE);
        let lesser_parts = from..tile.end.clamp(from + STRIDE, end);
        !self.effort(total, value).is_complete
            && self.mirror.has_split(simd, total, lesser_parts, value)
    }

    /// For each of some neighbouring heaps, the least value that no move to heaps from before the block has.
    ///
    /// Their scans read nearly the same values, so they go round the lesser parts together, a *tile* at a time, which stays in the
    /// first-level cache. Each heap seeks one value until it has found that, or has been all the way round.
    #[inline(always)]
    pub fn far_mexes<S: Simd>(&self, simd: S, first_size: usize, mexes: &mut [usize]) {
        let tiles = ((first_size + mexes.len()) / 2 + 1).div_ceil(SPLITS_PER_TILE);
        let mut searches = Vec::with_capacity(mexes.len());
        for (size, mex) in (first_size..).zip(mexes) {
            *mex = self.first_missing(size, 0, |_, _| false);
            searches.push(Search { size, mex, tiles_left: tiles });
        }
        for first in (0..tiles).map(|tile| tile * SPLITS_PER_TILE).cycle() {
            for Search { size, mex, tiles_left } in &mut searches {
                'values: while **mex < self.ceiling {
                    for taken in self.leaving_two {
                        if self.is_far(simd, *size - taken, **mex, first..first + SPLITS_PER_TILE) {
                            **mex = self.first_missing(*size, **mex + 1, |_, _| false);
                            *tiles_left = tiles;
                            continue 'values;
                        }
                    }
                    break;
                }
                *tiles_left -= 1;
            }
            searches.retain(|search| search.tiles_left > 0);
            if searches.is_empty() {
                return;
            }
        }
    }

    /// Every earlier heap must be solved. The sets of the values below 64 must have what `rare` has marked.
    #[inline(always)]
    pub fn mex<S: Simd>(
        &self,
        simd: S,
        size: usize,
        far_mex: Option<usize>,
        rare: &RareSplits,
    ) -> usize {
        self.first_missing(
            size,
            far_mex.unwrap_or(0),
            #[inline(always)]
            |total, value| {
                let near = total.saturating_sub(self.start).next_multiple_of(STRIDE);
                let is_marked = rare.are_all && value < 64 && self.effort(total, value).needs_rare;
                near > 0 && !is_marked && self.mirror.has_split(simd, total, 1..near + 1, value)
                    || far_mex != Some(value) && self.is_far(simd, total, value, 0..total)
            },
        )
    }
}
