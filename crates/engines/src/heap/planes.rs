//! Which values the splits of a heap have, for a thousand heaps at once.
//!
//! A heap's *symbol* is its value and the last bit of its size, so that the symbol of a pair of heaps is the
//! xor of theirs. Each symbol has a list of its heaps, and a *plane* with a bit for each. To find the totals that
//! split into two given symbols, take each heap of the rarer one and shift the commoner one's plane by it.
//! A value that many splits have is found at every total after a few shifts. One that few have needs them all,
//! but then in each of its pairs one symbol is rare. That is the rare-value method, with no mask to choose.
//!
//! Say that the heaps 2, 6 and 8 have the value 1, and the heap 4 has the value 3. The plane of the first symbol marks
//! 2, 6 and 8. Shifted by 4 it marks 6, 10 and 12, and each of those totals has a split of the value 1 xor 3. All heaps
//! of a plane have one parity, so it needs a bit only for every other size: heap n is at half of n.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use grundy_base::budget::{Budget, Charge};
use grundy_base::error::Result;
use grundy_base::order::PutInOrder;

use super::tuning;

/// The totals of a block fill this many vectors, which stay in registers while the shifts are united.
const VECTORS: usize = 2;
const WORDS_PER_VECTOR: usize = 8;
const BYTES_PER_WORD: usize = 8;
pub const WORDS: usize = WORDS_PER_VECTOR * VECTORS;
/// A word of a plane has a bit for every other one of this many heaps.
const HEAPS_PER_WORD: usize = 2 * 64;
/// Planes are made long enough for this many heaps at once, unless fewer will be solved. Later they grow by half.
const FIRST_ROOM: usize = 1 << 20;
/// The symbols are ranked again whenever the heaps have grown by one part in this many.
const SHARE_BETWEEN_RANKINGS: usize = 16;
/// What a symbol takes beside its list and its plane.
const BYTES_PER_SYMBOL: usize = 128;
/// A heap in the list of its symbol, with the room in which that grows.
const BYTES_PER_LISTED_HEAP: f64 = 6.0;
/// `SIFTED_TOGETHER` symbols are sifted for pairs at once, and `SYMBOLS_PER_SHIFT` in the time of one shift.
const SIFTED_TOGETHER: usize = 64;
const SYMBOLS_PER_SHIFT: usize = 4;
/// The totals of each parity in a block.
pub const LANES: usize = 64 * WORDS;

/// A bit for each of [`LANES`] totals of one parity.
pub type Found = [u64; WORDS];

#[derive(Default)]
struct Symbol {
    /// Half of the size of each heap, rising.
    halves: Vec<u32>,
    /// The bit of a heap is [`LANES`] past half its size.
    plane: Vec<u8>,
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
    /// The length of every plane, in words.
    words: usize,
    charge: Charge<'a>,
}

impl<'a> Planes<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self {
            symbols: Vec::new(),
            ranking: Vec::new(),
            ranks: Vec::new(),
            entered: 1,
            ranked_at: 0,
            words: 0,
            charge: budget.charge(),
        }
    }

    /// About how many bytes each further heap takes.
    pub fn bytes_per_heap(&self) -> f64 {
        let heaps_per_byte = (HEAPS_PER_WORD / BYTES_PER_WORD) as f64;
        BYTES_PER_LISTED_HEAP + self.ranking.len() as f64 / heaps_per_byte
    }

    /// Enters the new values, and makes ready for values below `ceiling`. There will be at most `horizon` heaps.
    pub fn enter(&mut self, values: &[u32], ceiling: usize, horizon: usize) -> Result<()> {
        self.make_room(values.len(), horizon)?;
        let count = (2 * ceiling).next_power_of_two().max(self.symbols.len());
        self.symbols.resize_with(count, Symbol::default);
        self.ranks.resize(count, 0);
        for (size, &value) in values.iter().enumerate().skip(self.entered) {
            let number = 2 * value as usize + size % 2;
            let Symbol { halves, plane } = &mut self.symbols[number];
            if halves.is_empty() {
                self.charge.add(BYTES_PER_WORD * self.words + BYTES_PER_SYMBOL)?;
                *plane = vec![0; BYTES_PER_WORD * self.words];
                self.ranking.push(number as u32);
                self.ranks[number] = self.ranking.len() as u32;
            }
            self.charge.push(halves, (size / 2) as u32)?;
            plane[(LANES + size / 2) / 8] |= 1 << (size / 2 % 8);
        }
        self.entered = values.len();
        if self.entered > self.ranked_at + self.ranked_at / SHARE_BETWEEN_RANKINGS {
            self.ranking.order_by_key(|&symbol| {
                std::cmp::Reverse(self.symbols[symbol as usize].halves.len())
            });
            (1..).zip(&self.ranking).for_each(|(rank, &symbol)| self.ranks[symbol as usize] = rank);
            self.ranked_at = self.entered;
        }
        Ok(())
    }

    fn make_room(&mut self, heaps: usize, horizon: usize) -> Result<()> {
        // A shift reads up to a block's width before the first heap, and as much past the last.
        let words_for = |heaps: usize| heaps / HEAPS_PER_WORD + 2 * (WORDS + 1);
        if words_for(heaps) <= self.words {
            return Ok(());
        }
        let words = words_for(FIRST_ROOM.max(heaps / 2 * 3).min(horizon).max(heaps));
        self.charge.add(BYTES_PER_WORD * (words - self.words) * self.ranking.len())?;
        for &symbol in &self.ranking {
            let plane = &mut self.symbols[symbol as usize].plane;
            plane.reserve_exact(BYTES_PER_WORD * words - plane.len());
            plane.resize(BYTES_PER_WORD * words, 0);
        }
        self.words = words;
        Ok(())
    }

    /// Whether few entered heaps have the symbol of this one, whose value is below the ceiling.
    #[inline(always)]
    pub fn is_rare(&self, size: usize, value: u32) -> bool {
        self.are_few(&self.symbols[2 * value as usize + size % 2].halves)
    }

    #[inline(always)]
    fn are_few(&self, halves: &[u32]) -> bool {
        halves.len() * tuning::HEAPS_PER_RARE_HEAP < self.entered
    }

    /// Finds which totals split into two entered heaps with `target` as their symbol. The totals have the
    /// target's parity, and their halves start at `first`, which is less than [`LANES`] before that of the
    /// next heap. It stops early if `is_enough` accepts the numbers of totals not found and of shifts left.
    #[inline(always)]
    pub fn find<S: Simd>(
        &self,
        simd: S,
        target: usize,
        first: usize,
        is_enough: impl Fn(u32, usize) -> bool,
        found: &mut Found,
    ) -> Effort {
        // Most searches end within the first few of many pairs, so those are met only as their turn comes. But where all
        // are rare, it matters how few shifts there are.
        let mut pairs = Vec::with_capacity(self.ranking.len());
        let mut sifted = 0;
        let mut shifts_met = 0;
        let mut needs_rare = true;
        while needs_rare && sifted < self.ranking.len() {
            let met = self.meet_pairs(target, first, &mut sifted, &mut pairs);
            shifts_met += met.iter().map(|pair| pair.halves.len()).sum::<usize>();
            needs_rare = met.iter().all(|pair| self.are_few(pair.halves));
        }
        let mut sets = [u64x8::splat(simd, 0); VECTORS];
        let mut shifts = 0;
        let mut next_check = 0;
        // A pair tends to miss the same totals again and again, so the pairs take turns, of growing length.
        let mut share = tuning::SHIFTS_OF_FIRST_TURN / pairs.first().map_or(1.0, |pair| pair.count);
        let mut next_pair = 0;
        while shifts < shifts_met || sifted < self.ranking.len() {
            if shifts >= next_check {
                store(sets, found);
                let missing = found.iter().map(|word| word.count_zeros()).sum();
                let left =
                    if sifted == self.ranking.len() { shifts_met - shifts } else { usize::MAX };
                if missing == 0 || is_enough(missing, left) {
                    break;
                }
                next_check =
                    shifts + tuning::SHIFTS_PER_COUNT + shifts / tuning::SHARE_BETWEEN_COUNTS;
            }
            let Some(pair) = pairs.get_mut(next_pair) else {
                if sifted < self.ranking.len() {
                    let met = self.meet_pairs(target, first, &mut sifted, &mut pairs);
                    shifts_met += met.iter().map(|pair| pair.halves.len()).sum::<usize>();
                } else {
                    pairs.retain(|pair| !pair.halves.is_empty());
                    share *= 2.0;
                    next_pair = 0;
                }
                continue;
            };
            shifts += pair.take_turn(simd, (share * pair.count) as usize + 1, &mut sets);
            next_pair += 1;
        }
        store(sets, found);
        Effort {
            shifts: shifts + sifted / SYMBOLS_PER_SHIFT,
            is_complete: sifted == self.ranking.len() && shifts == shifts_met,
            needs_rare,
        }
    }

    /// Adds the pairs with this xor whose commoner symbol is among the next few of the ranking, and gives those.
    #[inline(always)]
    fn meet_pairs<'p, 'v>(
        &'p self,
        target: usize,
        first: usize,
        sifted: &mut usize,
        pairs: &'v mut Vec<Pair<'p>>,
    ) -> &'v [Pair<'p>] {
        // Sifting them first saves a branch on each.
        let mut commoner = [0; SIFTED_TOGETHER];
        let mut count = 0;
        for &symbol in self.ranking[*sifted..].iter().take(SIFTED_TOGETHER) {
            *sifted += 1;
            commoner[count % SIFTED_TOGETHER] = symbol as usize;
            count += usize::from(self.ranks[symbol as usize ^ target] as usize >= *sifted);
        }
        pairs.extend(commoner[..count].iter().map(|&symbol| Pair {
            plane: &self.symbols[symbol].plane,
            count: self.symbols[symbol].halves.len() as f32,
            halves: &self.symbols[symbol ^ target].halves,
            // Two odd heaps carry 1 into the half of their total.
            origin: LANES + first - (symbol & !target & 1),
        }));
        &pairs[pairs.len() - count..]
    }
}

#[inline(always)]
fn store<S: Simd>(sets: [u64x8<S>; VECTORS], found: &mut Found) {
    for (words, set) in found.chunks_mut(WORDS_PER_VECTOR).zip(sets) {
        set.store_slice(words);
    }
}

struct Pair<'p> {
    /// Of the commoner symbol, and how many heaps that has.
    plane: &'p [u8],
    count: f32,
    /// Of the rarer symbol, those still to shift by.
    halves: &'p [u32],
    /// The bit of the plane that a shift by 0 would put at the first total.
    origin: usize,
}

impl Pair<'_> {
    /// Adds at most `most` shifts of the plane to the sets, and says how many.
    ///
    /// A shift by whole bytes is only a load from another place. For the bits that remain, each word is put together from
    /// two loads that lie one byte apart.
    #[inline(always)]
    fn take_turn<S: Simd>(
        &mut self,
        simd: S,
        most: usize,
        sets: &mut [u64x8<S>; VECTORS],
    ) -> usize {
        const BYTES: usize = BYTES_PER_WORD * WORDS_PER_VECTOR;
        let turn;
        (turn, self.halves) = self.halves.split_at(self.halves.len().min(most));
        for &half in turn {
            let start = self.origin - half as usize;
            let bit = start as u32 % 8;
            let bytes = &self.plane[start / 8..][..VECTORS * BYTES + 1];
            for (vector, set) in sets.iter_mut().enumerate() {
                let words_from = |byte: usize| {
                    let words = bytes[BYTES * vector + byte..].as_chunks().0;
                    u64x8::load_array(
                        simd,
                        std::array::from_fn(|word| u64::from_le_bytes(words[word])),
                    )
                };
                *set |= words_from(0) >> bit | words_from(1) << (8 - bit);
            }
        }
        turn.len()
    }
}

/// How the search for one symbol went.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub shifts: usize,
    /// Whether a total that was not found has no such split.
    pub is_complete: bool,
    /// Whether every split with the symbol has a rare part.
    pub needs_rare: bool,
}

/// Turns 64 values' bits for each total into each total's 64 bits: row r gets total 64·w + r in its word w.
///
/// Each word position is a square of 64 × 64 bits. Swapping its two off-diagonal quarters, and then doing the same within
/// every quarter, transposes it in six rounds.
#[inline(always)]
pub fn transpose(rows: &mut [Found; 64]) {
    let mut width = 32;
    let mut mask = u64::from(u32::MAX);
    while width > 0 {
        for row in (0..64).filter(|row| row & width == 0) {
            let mut low = rows[row];
            let mut high = rows[row + width];
            for word in 0..WORDS {
                let swapped = (low[word] >> width ^ high[word]) & mask;
                low[word] ^= swapped << width;
                high[word] ^= swapped;
            }
            rows[row] = low;
            rows[row + width] = high;
        }
        width /= 2;
        mask ^= mask << width;
    }
}
