//! Subtraction games with many amounts that lie apart, such as the squares or the primes.
//!
//! An amount longer than a batch leads from the whole batch to heaps that are already solved, and that lie
//! side by side. So those options are marked for many heaps at once, and on all threads.

use fearless_simd::Level;
use grundy_base::budget::Charge;
use grundy_base::error::Result;
use grundy_base::vectors::vectorised;
use grundy_planner::Context;

use super::tuning;

const BATCH: usize = 1024;
/// The heaps that go together.
const LANES: usize = 32;
/// The values of a set that one lane holds.
const WORD_BITS: usize = u32::BITS as usize;

pub struct Amounts {
    /// Rising.
    amounts: Vec<usize>,
    /// Above every value so far.
    pub ceiling: usize,
    /// For each heap of a batch, which values its far options have.
    far: Vec<bool>,
    seen: Vec<bool>,
}

impl Amounts {
    pub fn new(amounts: Vec<usize>) -> Self {
        Self { amounts, ceiling: 2, far: Vec::new(), seen: Vec::new() }
    }

    /// Solves `values` from `start` on. Each of those heaps has a move.
    pub fn extend(
        &mut self,
        context: &Context,
        values: &mut [u32],
        start: usize,
        charge: &mut Charge,
    ) -> Result<()> {
        for first in (start..values.len()).step_by(BATCH) {
            context.budget.watch.poll()?;
            let count = BATCH.min(values.len() - first);
            let width = self.ceiling.next_multiple_of(WORD_BITS);
            // The amounts from `near` to `far` lead from every heap of the batch to a heap before it. The shorter ones
            // may stay within the batch, and those from `far` to `fitting` are too long for its first heaps.
            let count_below = |end| self.amounts.partition_point(|&amount| amount < end);
            let near = count_below(BATCH);
            let far = count_below(first + 1).max(near);
            let fitting = count_below(first + count);
            self.far.clear();
            charge.lengthen(&mut self.far, BATCH * width)?;
            let amounts = &self.amounts[near..far];
            let known = &values[..first];
            let level = context.level;
            let mark = |(group, seen): (usize, &mut [bool])| {
                mark(level, amounts, known, first + group * LANES, seen)
            };
            let groups = &mut self.far[..count.next_multiple_of(LANES) * width];
            context.sharing(amounts.len() > tuning::AMOUNTS_WORTH_SHARING, |crew| {
                crew.for_each(groups.chunks_mut(LANES * width).enumerate(), mark)
            });
            for (heap, far_values) in (first..first + count).zip(self.far.chunks(width)) {
                self.seen.clear();
                self.seen.extend(far_values);
                self.seen.resize(width.max(self.ceiling), false);
                for amounts in [&self.amounts[..near], &self.amounts[far..fitting.max(far)]] {
                    let options = amounts.iter().map_while(|&amount| heap.checked_sub(amount));
                    options.for_each(|option| self.seen[values[option] as usize] = true);
                }
                let mex = self.seen.iter().take_while(|&&seen| seen).count();
                // There are too few amounts in memory for it to pass 2^31.
                values[heap] = mex as u32;
                self.ceiling = self.ceiling.max(mex + 1);
            }
        }
        Ok(())
    }
}

/// Marks what these amounts reach from each of [`LANES`] heaps.
fn mark(level: Level, amounts: &[usize], values: &[u32], first: usize, seen: &mut [bool]) {
    let width = seen.len() / LANES;
    let options = |amount: &usize| -> &[u32; LANES] {
        values[first - amount..].first_chunk().expect("a far amount is at least a batch")
    };
    if width / WORD_BITS > tuning::MOST_WORDS_IN_VECTORS {
        for options in amounts.iter().map(options) {
            (0..LANES).for_each(|lane| seen[lane * width + options[lane] as usize] = true);
        }
        return;
    }
    for floor in (0..width).step_by(WORD_BITS) {
        let sets = vectorised(
            level,
            #[inline(always)]
            || {
                let mut sets = [0u32; LANES];
                for options in amounts.iter().map(options) {
                    (0..LANES).for_each(|lane| {
                        sets[lane] |= 1u32.unbounded_shl(options[lane].wrapping_sub(floor as u32))
                    });
                }
                sets
            },
        );
        for (seen, set) in seen.chunks_mut(width).zip(sets) {
            (0..WORD_BITS).for_each(|bit| seen[floor + bit] = set >> bit & 1 == 1);
        }
    }
}
