//! Which values the splits of a heap have, for a thousand heaps at once.
//!
//! A heap's *symbol* is its value and the last bit of its size, so that the symbol of a pair of heaps is the
//! xor of theirs. Each symbol has a list of its heaps, and a *plane* with a bit for each. To find the totals that
//! split into two given symbols, take each heap of the rarer one and shift the commoner one's plane by it.
//! A value that many splits have is found at every total after a few shifts. One that few have needs them all,
//! but then in each of its pairs one symbol is rare. That is the rare-value method, with no mask to choose.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use crate::engine::{Budget, Charge};
use crate::error::Result;

const VECTORS: usize = 2;
pub const WORDS: usize = 8 * VECTORS;
/// The totals of each parity in a block.
pub const LANES: usize = 64 * WORDS;

/// A bit for each of [`LANES`] totals of one parity.
pub type Found = [u64; WORDS];

#[derive(Default)]
struct Symbol {
    /// Half of the size of each heap, rising.
    halves: Vec<u32>,
    /// The bit of a heap is [`LANES`] past half its size.
    plane: Vec<u64>,
}

pub struct Planes<'a> {
    /// As many as a power of two.
    symbols: Vec<Symbol>,
    /// The symbols that occur, about the commonest first. Any order gives the same results.
    ranking: Vec<u32>,
    /// Each symbol's place in the ranking, from 1, or 0 if it does not occur.
    ranks: Vec<u32>,
    /// The heaps from 1 up to this have been entered.
    entered: usize,
    ranked_at: usize,
    /// The length of every plane.
    words: usize,
    charge: Charge<'a>,
}

impl<'a> Planes<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        let (symbols, ranking, ranks) = Default::default();
        Self {
            symbols,
            ranking,
            ranks,
            entered: 1,
            ranked_at: 0,
            words: 0,
            charge: budget.charge(),
        }
    }

    /// About how many bytes each further heap takes.
    pub fn bytes_per_heap(&self) -> f64 {
        6.0 + self.ranking.len() as f64 / 16.0
    }

    /// Enters the new values, and makes ready for values below `ceiling`. There will be at most `horizon` heaps.
    pub fn enter(&mut self, values: &[u32], ceiling: usize, horizon: usize) -> Result<()> {
        let words_for = |heaps: usize| heaps / 128 + 2 * WORDS + 2;
        if words_for(values.len()) > self.words {
            let words = words_for(
                horizon.min(1 << 20).max(values.len() / 2 * 3).min(horizon).max(values.len()),
            );
            self.charge.add(8 * (words - self.words) * self.ranking.len())?;
            for &symbol in &self.ranking {
                let plane = &mut self.symbols[symbol as usize].plane;
                plane.reserve_exact(words - plane.len());
                plane.resize(words, 0);
            }
            self.words = words;
        }
        let count = (2 * ceiling).next_power_of_two().max(self.symbols.len());
        self.symbols.resize_with(count, Symbol::default);
        self.ranks.resize(count, 0);
        for (size, &value) in values.iter().enumerate().skip(self.entered) {
            let number = 2 * value as usize + size % 2;
            let Symbol { halves, plane } = &mut self.symbols[number];
            if halves.is_empty() {
                self.charge.add(8 * self.words + 128)?;
                *plane = vec![0; self.words];
                self.ranking.push(number as u32);
                self.ranks[number] = self.ranking.len() as u32;
            }
            self.charge.push(halves, (size / 2) as u32)?;
            plane[WORDS + size / 128] |= 1 << (size / 2 % 64);
        }
        self.entered = values.len();
        if self.entered > self.ranked_at + self.ranked_at / 16 {
            self.ranking.sort_by_key(|&symbol| {
                std::cmp::Reverse(self.symbols[symbol as usize].halves.len())
            });
            (1..).zip(&self.ranking).for_each(|(rank, &symbol)| self.ranks[symbol as usize] = rank);
            self.ranked_at = self.entered;
        }
        Ok(())
    }

    /// Whether few entered heaps have the symbol of this one, whose value is below the ceiling.
    #[inline(always)]
    pub fn is_rare(&self, size: usize, value: u32) -> bool {
        self.are_few(&self.symbols[2 * value as usize + size % 2].halves)
    }

    #[inline(always)]
    fn are_few(&self, halves: &[u32]) -> bool {
        halves.len() * 1000 < self.entered
    }

    /// Finds which totals split into two entered heaps with `target` as their symbol. The totals have the
    /// target's parity, and their halves start at `first`, which is less than [`LANES`] before that of the
    /// next heap. It stops early if `is_enough` takes the numbers of totals not found and of shifts left.
    #[inline(always)]
    pub fn find<S: Simd>(
        &self,
        simd: S,
        target: usize,
        first: usize,
        is_enough: impl Fn(u32, usize) -> bool,
        found: &mut Found,
    ) -> Effort {
        const CHECKED_EVERY: usize = 48;
        const FIRST_TURN: f32 = 100.0;
        let mut pairs = self.pairs(target, first);
        let needs_rare = pairs.iter().all(|pair| self.are_few(pair.halves));
        let all: usize = pairs.iter().map(|pair| pair.halves.len()).sum();
        let (mut sets, mut shifts, mut next_check) = ([u64x8::splat(simd, 0); VECTORS], 0, 0);
        // A pair tends to miss the same totals again and again, so the pairs take turns, of growing length.
        let mut share = FIRST_TURN / pairs.first().map_or(1.0, |pair| pair.count);
        'turns: while shifts < all {
            for Pair { plane, halves, origin, count } in &mut pairs {
                if shifts >= next_check {
                    found.chunks_mut(8).zip(sets).for_each(|(words, set)| set.store_slice(words));
                    let missing = found.iter().map(|word| word.count_zeros()).sum();
                    if missing == 0 || is_enough(missing, all - shifts) {
                        break 'turns;
                    }
                    next_check = shifts + CHECKED_EVERY + shifts / 16;
                }
                let turn;
                (turn, *halves) = halves.split_at(halves.len().min((share * *count) as usize + 1));
                for &half in turn {
                    let (word, bit) =
                        ((*origin - half as usize) / 64, (*origin - half as usize) as u32 % 64);
                    let words = &plane[word..][..WORDS + 1];
                    for (vector, set) in sets.iter_mut().enumerate() {
                        let low = u64x8::from_slice(simd, &words[8 * vector..][..8]);
                        let high = u64x8::from_slice(simd, &words[8 * vector + 1..][..8]);
                        *set |= low >> bit | high << 1 << (63 - bit);
                    }
                }
                shifts += turn.len();
            }
            pairs.retain(|pair| !pair.halves.is_empty());
            share *= 2.0;
        }
        found.chunks_mut(8).zip(sets).for_each(|(words, set)| set.store_slice(words));
        Effort { shifts: shifts + self.ranking.len() / 4, is_complete: shifts == all, needs_rare }
    }

    /// Each pair of symbols with this xor, about the commonest first.
    #[inline(always)]
    fn pairs(&self, target: usize, first: usize) -> Vec<Pair<'_>> {
        // Sifting them first saves a branch on each.
        let (mut commoner, mut count) = (vec![0; self.ranking.len() + 1], 0);
        for (rank, &symbol) in (1..).zip(&self.ranking) {
            commoner[count] = symbol;
            count += usize::from(self.ranks[symbol as usize ^ target] >= rank);
        }
        let pair = |&symbol: &u32| Pair {
            plane: &self.symbols[symbol as usize].plane,
            count: self.symbols[symbol as usize].halves.len() as f32,
            halves: &self.symbols[symbol as usize ^ target].halves,
            // Two odd heaps carry 1 into the half of their total.
            origin: LANES + first - (symbol as usize & !target & 1),
        };
        commoner[..count].iter().map(pair).collect()
    }
}

struct Pair<'p> {
    /// Of the commoner symbol, and how many heaps that has.
    plane: &'p [u64],
    count: f32,
    /// Of the rarer symbol, those still to shift by.
    halves: &'p [u32],
    origin: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub shifts: usize,
    /// Whether a total that was not found has no such split.
    pub is_complete: bool,
    /// Whether every split with the symbol has a rare part.
    pub needs_rare: bool,
}

/// Turns 64 values' bits for each total into each total's 64 bits: row r gets total 64·w + r in its word w.
#[inline(always)]
pub fn transpose(rows: &mut [Found; 64]) {
    let (mut width, mut mask) = (32, u64::from(u32::MAX));
    while width > 0 {
        for row in (0..64).filter(|row| row & width == 0) {
            let (mut low, mut high) = (rows[row], rows[row + width]);
            for word in 0..WORDS {
                let swapped = (low[word] >> width ^ high[word]) & mask;
                (low[word], high[word]) = (low[word] ^ swapped << width, high[word] ^ swapped);
            }
            (rows[row], rows[row + width]) = (low, high);
        }
        width /= 2;
        mask ^= mask << width;
    }
}
