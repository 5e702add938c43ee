//! The mex of one heap of a block: what the planes found, and then a search for each value that is missing.

use super::mirror::{Mirror, STRIDE};
use super::planes::{Effort, Found};
use super::rare::RareSplits;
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

    /// Whether a far split that the planes did not get to has the value.
    #[inline(always)]
    fn is_far(&self, total: usize, value: usize) -> bool {
        let lesser_parts = total.saturating_sub(self.start) + 1
            ..self.octal.greatest_lesser(total as u64) as usize + 1;
        !self.effort(total, value).is_complete && self.mirror.has_split(total, lesser_parts, value)
    }

    /// The least value that no move to heaps from before the block has.
    #[inline(always)]
    pub fn far_mex(&self, size: usize) -> usize {
        self.first_missing(
            size,
            0,
            #[inline(always)]
            |total, value| self.is_far(total, value),
        )
    }

    /// Every earlier heap must be solved. The sets of the values below 64 must have what `rare` has marked.
    #[inline(always)]
    pub fn mex(&self, size: usize, far_mex: Option<usize>, rare: &RareSplits) -> usize {
        self.first_missing(
            size,
            far_mex.unwrap_or(0),
            #[inline(always)]
            |total, value| {
                let near = total.saturating_sub(self.start).next_multiple_of(STRIDE);
                let is_marked = rare.are_all && value < 64 && self.effort(total, value).needs_rare;
                near > 0 && !is_marked && self.mirror.has_split(total, 1..near + 1, value)
                    || far_mex != Some(value) && self.is_far(total, value)
            },
        )
    }
}
