//! Hexadecimal games, in which a move may leave three heaps.
//!
//! To visit every triple would take cubic time. But a split into three is a least part and a split of the rest into two, and
//! each total keeps the set of the values of those, as bits. So one least part does all its triples at once, for a word of 64
//! values. Where the values stay small, most words fill after a few least parts, and only the one with the mex needs them all.
//!
//! Where they rise, the pairs of a total have few of them, and neighbouring least parts give much the same values. So the least
//! parts are taken in a scattered order. The triples with two equal parts come first, since those cancel, and leave the value of
//! the third.

use grundy_base::budget::{Charge, Cost};
use grundy_base::error::Result;
use grundy_games::game::rulesets::Hexadecimal;
use grundy_planner::Context;
use num_integer::Integer;

use super::Sequence;
use super::saved_values::SavedValues;
use crate::repeats::{Cycle, first_final_cycle};

// Hexadecimal games. Fitted on .28, .3f and .f6.

/// For the splits into two, and again for each amount that may leave three heaps.
pub const SECONDS_PER_SQUARED_HEAP: f64 = 1.5e-9;
/// This many neighbouring least parts are taken together, since their sets share a line of the cache.
pub const PARTS_PER_RUN: usize = 4;
/// Whether a word is full is seen after this many runs.
pub const RUNS_PER_CHECK: usize = 16;
/// To see how the values grow, one part in `SHARE_OF_PILOT` of the heaps is solved first, and at most `HEAPS_OF_PILOT`.
pub const SHARE_OF_PILOT: u64 = 4;
pub const HEAPS_OF_PILOT: u64 = 2048;
/// By default a period is sought in this many heaps.
pub const DEFAULT_TERMS: u64 = 1 << 14;

/// A proof is looked for whenever the heaps have grown by one part in `SHARE_BETWEEN_LOOKS`, and by `TERMS_PER_LOOK` more.
const SHARE_BETWEEN_LOOKS: usize = 4;
const TERMS_PER_LOOK: usize = 64;
/// The heaps that are solved between two reports.
const BATCH: usize = 16;

/// The values of the heaps below `end`, or as many as prove a period. Unless the first few prove one, the rest is admitted.
pub fn hexadecimal_values(context: &Context, game: &Hexadecimal, end: u64) -> Result<Sequence> {
    let saved = SavedValues::open(context, || format!("the values of {game} below {end}"))?;
    let mut triples = Triples::new(context, game, saved);
    let mut cycle = triples.seek(end.min(HEAPS_OF_PILOT), end)?;
    if cycle.is_none() {
        context.admit(triples.forecast(end))?;
        cycle = triples.seek(end, end)?;
    }
    Ok(triples.into_sequence(cycle))
}

/// What that takes, going by the first few heaps.
pub fn cost(context: &Context, game: &Hexadecimal, end: u64) -> Result<Cost> {
    let mut pilot = Triples::new(context, game, SavedValues::default());
    let length = HEAPS_OF_PILOT.min(end / SHARE_OF_PILOT);
    let end = if pilot.seek(length, length)?.is_some() { length } else { end };
    Ok(pilot.forecast(end))
}

/// How many values the test of Guy and Smith needs where three heaps may be left.
pub fn terms_for_three_heaps(game: &Hexadecimal, cycle: Cycle) -> u64 {
    3 * cycle.first_repeating_piece() + 3 * cycle.period + game.last_place() as u64
}

struct Triples<'a> {
    context: &'a Context,
    game: Hexadecimal,
    values: Vec<u32>,
    /// For each word of 64 values, and each total up to the next heap: which of them its splits into two have. The words
    /// are as many as a power of two, and hold every value so far.
    pairs: Vec<Vec<u64>>,
    /// A byte for each value, since that is quicker to set than a bit.
    marks: Vec<u8>,
    saved: SavedValues,
    charge_for_values: Charge<'a>,
    charge: Charge<'a>,
}

impl<'a> Triples<'a> {
    fn new(context: &'a Context, game: &Hexadecimal, saved: SavedValues) -> Self {
        Self {
            context,
            game: game.clone(),
            values: Vec::new(),
            pairs: vec![Vec::new()],
            marks: Vec::new(),
            saved,
            charge_for_values: context.budget.charge(),
            charge: context.budget.charge(),
        }
    }

    fn into_sequence(self, cycle: Option<Cycle>) -> Sequence {
        Sequence::new((self.values, self.charge_for_values), cycle)
    }

    /// For all the heaps below `end`, if the greatest value keeps growing as it did in the last doubling of the heaps.
    fn forecast(&self, end: u64) -> Cost {
        let heaps = end as f64;
        let known = self.values.len();
        let greatest_below = |end| f64::from(self.values[..end].iter().copied().fold(1, u32::max));
        let growth = (greatest_below(known) / greatest_below(known / 2)).min(2.0);
        let doublings = (heaps / known.max(1) as f64).max(1.0).log2();
        let greatest = greatest_below(known) * growth.powf(doublings);
        let amounts = self.game.leaving_three.len() as f64;
        let words = (2.0 * greatest / 64.0).max(1.0);
        Cost {
            seconds: heaps * heaps * (1.0 + amounts) * SECONDS_PER_SQUARED_HEAP,
            bytes: heaps * (words + 1.0) * size_of::<u64>() as f64,
        }
    }

    /// Solves heaps until they prove a period, or else those below `end`. No later call will go past `horizon`.
    fn seek(&mut self, end: u64, horizon: u64) -> Result<Option<Cycle>> {
        while (self.values.len() as u64) < end {
            let known = self.values.len();
            let next_look = end.min((known + known / SHARE_BETWEEN_LOOKS + TERMS_PER_LOOK) as u64);
            for size in known..next_look as usize {
                if size % BATCH == 0 {
                    let share = size as f64 / horizon as f64;
                    self.context.report("solving heaps", Some(share * share))?;
                    if size >= self.saved.replayed.len() {
                        self.saved.save_if_due(&self.values)?;
                    }
                }
                self.solve_next()?;
            }
            let count = self.values.len();
            let are_equal = |x: usize, y: usize| self.values[x] == self.values[y];
            let is_proved = |cycle| terms_for_three_heaps(&self.game, cycle) <= count as u64;
            let watch = &self.context.budget.watch;
            if let cycle @ Some(_) =
                first_final_cycle(watch, count, count / 3, are_equal, is_proved)?
            {
                return Ok(cycle);
            }
        }
        Ok(None)
    }

    fn solve_next(&mut self) -> Result<()> {
        let size = self.values.len();
        self.enter_pairs_of(size)?;
        let value = self.saved.replayed.get(size).copied().unwrap_or_else(|| self.mex(size));
        if value as usize == 64 * self.pairs.len() {
            let words = 2 * self.pairs.len();
            self.pairs.resize_with(words, Vec::new);
        }
        self.charge_for_values.push(&mut self.values, value)
    }

    fn enter_pairs_of(&mut self, total: usize) -> Result<()> {
        self.marks.clear();
        self.marks.resize(64 * self.pairs.len(), 0);
        let lesser = self.values.iter().skip(1).take(total / 2);
        for (lesser, greater) in lesser.zip(self.values.iter().rev()) {
            self.marks[(lesser ^ greater) as usize] = 1;
        }
        for (sets, marks) in self.pairs.iter_mut().zip(self.marks.as_chunks().0) {
            // A new word has none of the earlier totals' values.
            self.charge.lengthen(sets, total + 1)?;
            sets[total] = as_bits(marks);
        }
        Ok(())
    }

    fn mex(&mut self, size: usize) -> u32 {
        let octal = &self.game.octal;
        let totals = |amounts: &[usize]| -> Vec<_> {
            amounts.iter().map_while(|&taken| size.checked_sub(taken)).collect()
        };
        let of_two = totals(&octal.splitting().collect::<Vec<_>>());
        let of_three = totals(&self.game.leaving_three);
        self.marks.fill(0);
        self.marks[0] = u8::from(size > 0 && octal.may_take_all(size));
        for taken in octal.leaving(1).take_while(|&taken| taken < size) {
            self.marks[self.values[size - taken] as usize] = 1;
        }
        for &total in &of_three {
            for third in (2 - total % 2..total.saturating_sub(1)).step_by(2) {
                self.marks[self.values[third] as usize] = 1;
            }
        }
        let runs = scattered_runs(size / 3);
        for (word, marks) in self.marks.as_chunks().0.iter().enumerate() {
            let sets = of_two.iter().map(|&total| self.pairs[word][total]);
            let mut seen = sets.fold(as_bits(marks), |seen, set| seen | set);
            for runs in runs.chunks(RUNS_PER_CHECK) {
                if seen == u64::MAX {
                    break;
                }
                seen |= self.triples(word, &of_three, runs);
            }
            if seen != u64::MAX {
                return 64 * word as u32 + seen.trailing_ones();
            }
        }
        64 * self.pairs.len() as u32
    }

    /// Which values of one word the triples of these totals have, whose least parts are in the runs that start with these.
    fn triples(&self, word: usize, totals: &[usize], runs: &[usize]) -> u64 {
        let mut by_low_bits = [0; 64];
        for &total in totals {
            for &first in runs {
                for least in first..(first + PARTS_PER_RUN).min(total / 3 + 1) {
                    let value = self.values[least] as usize;
                    by_low_bits[value % 64] |= self.pairs[word ^ (value / 64)][total - least];
                }
            }
        }
        united_with_xor(by_low_bits)
    }
}

/// The first number of each of the runs that cover 1 to `last`. A stride near the golden section spreads any few of them evenly,
/// and one with no factor in common with their count meets each.
fn scattered_runs(last: usize) -> Vec<usize> {
    const GOLDEN_SECTION: f64 = 0.618;
    let count = last.div_ceil(PARTS_PER_RUN);
    let mut stride = (count as f64 * GOLDEN_SECTION) as usize;
    while stride.gcd(&count) != 1 {
        stride += 1;
    }
    let next = move |run: &usize| Some((run + stride).checked_sub(count).unwrap_or(run + stride));
    std::iter::successors(Some(0), next).take(count).map(|run| 1 + run * PARTS_PER_RUN).collect()
}

/// Each mark is 0 or 1.
fn as_bits(marks: &[u8; 64]) -> u64 {
    /// It moves the lowest bit of each byte into the top byte, in order.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let gathered = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(GATHER) >> 56;
    marks.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gathered(eight))
}

/// The union of the sets, once each member of a set, which is below 64, is xored with the set's place.
///
/// To xor every member with a power of two is to swap neighbouring runs of that width. The upper half of the sets have the top
/// bit in their places, so they get that swap and join the lower half, and so on with the next bit.
fn united_with_xor(mut sets: [u64; 64]) -> u64 {
    for width in [32, 16, 8, 4, 2, 1] {
        let lower_runs = u64::MAX / ((1 << width) + 1);
        for place in 0..width {
            let upper = sets[width + place];
            sets[place] |= (upper & lower_runs) << width | upper >> width & lower_runs;
        }
    }
    sets[0]
}
