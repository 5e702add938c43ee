//! The outcomes of a subtraction game, with a bit for each heap and no values.
//!
//! A heap is won if it is a P-position plus an amount. So the won heaps of a *segment* are the union of one of those two sets,
//! as a row of bits, shifted by each member of the other. The set with fewer members gives the shifts. The first heap that this
//! leaves open is a P-position, and marks the heaps of the segment that can move to it.

use std::ops::Range;

use grundy_base::budget::{Charge, Cost};
use grundy_base::error::Result;
use grundy_base::vectors::vectorised;
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::Subtraction;
use grundy_planner::{
    Context, Deliver, Engine, InOrder, Offers, Region, Resumable, Session, Sink, Tabulation, Task,
    offers_of, rest_of_page, run_in_order,
};

// The outcomes of subtraction games. Fitted on the squares and the primes.

/// A heap takes this long, and so much more for each shift. About half of the shifts reach the mean heap.
pub const SECONDS_PER_HEAP: f64 = 2e-9;
pub const SECONDS_PER_SHIFTED_HEAP: f64 = 1.2e-12;
/// A bit for the amounts and one for the P-positions.
pub const BYTES_PER_HEAP: f64 = 0.25;
/// A range of amounts, or a shift in its two lists.
pub const BYTES_PER_MEMBER: f64 = 24.0;
/// The P-positions are foretold from this many heaps.
pub const HEAPS_OF_PILOT: usize = 1 << 14;
/// To mark one heap takes as long as to shift this many.
pub const HEAPS_PER_SINGLE_MARK: usize = 256;
/// With more shifts than this, a segment goes to all threads. They meet after this many, to hear the monitor.
pub const SHIFTS_WORTH_SHARING: usize = 256;
pub const SHIFTS_PER_POLL: usize = 1 << 14;
pub const USEFUL_THREADS: f64 = 4.0;

/// The heaps of a segment, which is a multiple of every page.
const SEGMENT: usize = 1 << 18;
/// A thread takes this many words of it at a time, which stay in the first-level cache.
const WORDS_PER_TASK: usize = 512;

pub struct Sieve(Subtraction);

/// This engine as a strategy.
pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    offers_of(session, task, Sieve::for_task)
}

impl Sieve {
    /// A checkpoint is of the values.
    fn for_task(context: &Context, task: &Tabulation) -> Option<Self> {
        let suits = context.has_theory() && context.checkpoints.is_none();
        let game = task.shape.ruleset_as().filter(|_| suits && task.quantity == Quantity::Outcome);
        game.cloned().map(Self)
    }
}

impl Engine for Sieve {
    fn name(&self, _: &Context) -> &'static str {
        "sieve"
    }

    fn cost(&self, context: &Context, task: &Tabulation) -> Cost {
        let end = task.region.0[0].end as f64;
        let amounts = self.0.count_up_to(end);
        // Whatever stops the pilot will stop the run too, which says why.
        let shifts = amounts.min(expected_p_positions(context, &self.0, end).unwrap_or(end));
        Cost {
            seconds: end * (SECONDS_PER_HEAP + shifts * SECONDS_PER_SHIFTED_HEAP),
            bytes: end * BYTES_PER_HEAP + (shifts + self.0.ranges_up_to(end)) * BYTES_PER_MEMBER,
        }
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        run_in_order(self, context, &task.region, sink)
    }

    fn in_order(&self, _: &Context) -> Result<Option<&dyn InOrder>> {
        Ok(Some(self))
    }

    fn useful_threads(&self) -> f64 {
        USEFUL_THREADS
    }
}

impl InOrder for Sieve {
    fn deliver(
        &self,
        context: &Context,
        wanted: &Region,
        _: Option<&dyn Resumable>,
        deliver: &mut Deliver,
    ) -> Result<()> {
        let Range { start, end } = wanted.0[0];
        let mut sifter = Sifter::new(context, &self.0, end as usize)?;
        let mut outcomes = Vec::new();
        let mut next = start;
        while next < end {
            let sizes = rest_of_page(wanted, next);
            while (sifter.solved as u64) < sizes.end {
                let share = sifter.solved as f64 / end as f64;
                context.report("sifting heaps", Some(share * share.sqrt()))?;
                sifter.segment()?;
            }
            outcomes.clear();
            outcomes.resize((sizes.end - next) as usize, 1);
            sifter.lost.members_in(next as usize..sizes.end as usize).for_each(|size| {
                outcomes[size - next as usize] = 0;
            });
            next = sizes.end;
            deliver(sizes, &outcomes)?;
        }
        Ok(())
    }
}

/// About how many lie below `end`, if each doubling of the heaps multiplies them as the last one of a short run did.
fn expected_p_positions(context: &Context, game: &Subtraction, end: f64) -> Result<f64> {
    if end < SEGMENT as f64 {
        return Ok(end);
    }
    let mut pilot = Sifter::new(context, game, HEAPS_OF_PILOT)?;
    pilot.segment()?;
    let below = |end: usize| pilot.lost.members_in(0..end).count().max(1) as f64;
    let growth = below(HEAPS_OF_PILOT) / below(HEAPS_OF_PILOT / 2);
    Ok(below(HEAPS_OF_PILOT) * growth.powf((end / HEAPS_OF_PILOT as f64).log2()))
}

/// A set of numbers, between two margins of zeros that a shifted segment can read.
struct Bits {
    words: Vec<u64>,
    margin: usize,
}

impl Bits {
    fn new(end: usize, segment: usize, charge: &mut Charge) -> Result<Self> {
        let margin = segment + 2 * 64;
        let mut words = Vec::new();
        charge.lengthen(&mut words, (end + 2 * margin).div_ceil(64))?;
        Ok(Self { words, margin })
    }

    fn insert(&mut self, number: usize) {
        self.words[(self.margin + number) / 64] |= 1 << (number % 64);
    }

    fn members_in(&self, numbers: Range<usize>) -> impl Iterator<Item = usize> {
        let of_word = move |word: usize| {
            let first = Some(self.words[self.margin / 64 + word]).filter(|&bits| bits != 0);
            let rests = std::iter::successors(first, |bits| {
                Some(bits & (bits - 1)).filter(|&bits| bits != 0)
            });
            rests.map(move |bits| 64 * word + bits.trailing_zeros() as usize)
        };
        let words = numbers.start / 64..numbers.end.div_ceil(64);
        words.flat_map(of_word).filter(move |number| numbers.contains(number))
    }

    /// Marks each member plus `shift` in `marks`, whose first bit stands for the number `first`.
    #[inline(always)]
    fn mark_shifted(&self, shift: usize, first: usize, marks: &mut [u64]) {
        let start = self.margin + first - shift;
        mark_from(&self.words[start / 64..], start % 64, marks);
    }

    /// The same for each of some shifts that differ by whole words. Their words are united first, and then shifted once.
    #[inline(always)]
    fn mark_all_shifted(&self, shifts: &[usize], first: usize, marks: &mut [u64]) {
        if let [shift] = *shifts {
            return self.mark_shifted(shift, first, marks);
        }
        let start = |shift: usize| self.margin + first - shift;
        let mut union = [0; WORDS_PER_TASK + 1];
        let union = &mut union[..marks.len() + 1];
        for pair in shifts.chunks(2) {
            let [x, y] = [pair[0], pair[pair.len() - 1]]
                .map(|shift| &self.words[start(shift) / 64..][..union.len()]);
            union.iter_mut().zip(x).zip(y).for_each(|((union, x), y)| *union |= x | y);
        }
        mark_from(union, start(shifts[0]) % 64, marks);
    }
}

/// Adds the bits of `words`, from this one on, to `marks`.
#[inline(always)]
fn mark_from(words: &[u64], bit: usize, marks: &mut [u64]) {
    let words = &words[..marks.len() + 1];
    for ((mark, low), high) in marks.iter_mut().zip(words).zip(&words[1..]) {
        // Two shifts, since one by 64 would not give 0.
        *mark |= low >> bit | high << 1 << (63 - bit);
    }
}

struct Sifter<'a> {
    context: &'a Context,
    /// The amounts, as rising ranges and as bits.
    ranges: Vec<Range<usize>>,
    amounts: Bits,
    /// The P-positions, and a list of the first of them. It ends once they outnumber all the amounts.
    lost: Bits,
    listed: Vec<usize>,
    /// The heaps before the next segment.
    solved: usize,
    /// The heaps of a segment that are known to be won.
    won: Vec<u64>,
    charge: Charge<'a>,
}

impl<'a> Sifter<'a> {
    /// For the heaps below `end`.
    fn new(context: &'a Context, game: &Subtraction, end: usize) -> Result<Self> {
        let mut charge = context.budget.charge();
        let segment = SEGMENT.min(end.next_multiple_of(64));
        let ranges = game.listed_below(end as u64, &mut charge)?.into_iter();
        let ranges: Vec<_> = ranges.map(|range| range.start as usize..range.end as usize).collect();
        let mut amounts = Bits::new(end, segment, &mut charge)?;
        for amount in ranges.iter().cloned().flatten() {
            context.budget.watch.poll_at(amount as u64)?;
            amounts.insert(amount);
        }
        let lost = Bits::new(end, segment, &mut charge)?;
        let won = vec![0; segment / 64];
        Ok(Self { context, ranges, amounts, lost, listed: Vec::new(), solved: 0, won, charge })
    }

    fn amounts_below(&self, end: usize) -> impl Iterator<Item = Range<usize>> + Clone {
        let ranges = self.ranges.iter().take_while(move |range| range.start < end);
        ranges.map(move |range| range.start..range.end.min(end))
    }

    fn count_below(&self, end: usize) -> usize {
        self.amounts_below(end).map(|range| range.len()).sum()
    }

    fn segment(&mut self) -> Result<()> {
        self.mark_moves_out_of_segment()?;
        let first = self.solved;
        let length = 64 * self.won.len();
        let most_listed = self.count_below(usize::MAX);
        let are_few = self.count_below(length) * HEAPS_PER_SINGLE_MARK < length;
        let few: Option<Vec<_>> = are_few.then(|| self.amounts_below(length).flatten().collect());
        // In misère play, a heap without a move is won.
        let first_lost = match self.context.convention.is_normal() {
            true => 0,
            false => self.ranges.first().map_or(usize::MAX, |range| range.start),
        };
        for word in 0..self.won.len() {
            self.context.budget.watch.poll_at(word as u64)?;
            while self.won[word] != u64::MAX {
                let place = 64 * word + self.won[word].trailing_ones() as usize;
                // This sets the first zero.
                self.won[word] |= self.won[word] + 1;
                if first + place < first_lost {
                    continue;
                }
                self.lost.insert(first + place);
                if self.listed.len() < most_listed {
                    self.charge.push(&mut self.listed, first + place)?;
                }
                match &few {
                    Some(amounts) => {
                        let places = amounts.iter().map(|amount| place + amount);
                        for won in places.take_while(|&won| won < length) {
                            self.won[won / 64] |= 1 << (won % 64);
                        }
                    }
                    None => vectorised(
                        self.context.level,
                        #[inline(always)]
                        || self.amounts.mark_shifted(place, 64 * word, &mut self.won[word..]),
                    ),
                }
            }
        }
        self.solved += length;
        Ok(())
    }

    /// Starts a segment with the heaps that can move to a P-position before it.
    fn mark_moves_out_of_segment(&mut self) -> Result<()> {
        let mut won = std::mem::take(&mut self.won);
        let end = self.solved + 64 * won.len();
        let amounts = self.count_below(end);
        let shifts = amounts.min(self.listed.len());
        let level = self.context.level;
        let watch = &self.context.budget.watch;
        let Self { solved, listed, lost, amounts: amount_bits, .. } = &*self;
        let few_amounts: Vec<_> = self.amounts_below(end).flatten().take(shifts).collect();
        // The list is whole for as long as it is the shorter.
        let (bits, shifts) =
            if listed.len() < amounts { (amount_bits, listed) } else { (lost, &few_amounts) };
        won.fill(0);
        for shifts in shifts.chunks(SHIFTS_PER_POLL) {
            watch.poll()?;
            let mut by_bit = vec![Vec::new(); 64];
            shifts.iter().for_each(|&shift| by_bit[shift % 64].push(shift));
            by_bit.retain(|shifts| !shifts.is_empty());
            let mark = |(task, won): (usize, &mut [u64])| {
                let first = solved + 64 * WORDS_PER_TASK * task;
                vectorised(
                    level,
                    #[inline(always)]
                    || {
                        for shifts in &by_bit {
                            bits.mark_all_shifted(shifts, first, won);
                        }
                    },
                )
            };
            self.context.sharing(shifts.len() > SHIFTS_WORTH_SHARING, |crew| {
                crew.for_each(won.chunks_mut(WORDS_PER_TASK).enumerate(), mark)
            });
        }
        self.won = won;
        Ok(())
    }
}
