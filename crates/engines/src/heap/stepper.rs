//! Subtraction games. It keeps only as many values as the greatest amount reaches back.

use std::io;
use std::ops::Range;

use grundy_base::budget::{Charge, Cost};
use grundy_base::checkpoint::{Reader, Writer, malformed};
use grundy_base::error::{Error, Result};
use grundy_base::words::approximate;
use grundy_games::game::rulesets::Subtraction;
use grundy_planner::{Context, OFFSET_LIMIT};

use super::{scattered, tuning};

/// The heaps that are solved between two reports.
pub const BATCH: u64 = 4096;
/// With more, a batch takes too long to go without a poll.
const MANY_RANGES: usize = 4096;
/// An end as far as this only says that there is none, so progress is no share of it.
const FAR_END: u64 = 1 << 60;

pub struct Stepper<'a> {
    context: &'a Context,
    way: Way,
    /// The least amount.
    least: usize,
    /// How far back the values are read.
    memory: usize,
    /// From the heap `first` on.
    values: Vec<u32>,
    first: u64,
    end: u64,
    charge: Charge<'a>,
}

enum Way {
    /// So few amounts that the values of the options fit one word.
    Few(Vec<usize>),
    /// Few ranges of amounts: each gains and loses one option from heap to heap.
    Ranges(Vec<Range<usize>>, Counts),
    Scattered(scattered::Amounts),
}

/// How many options have each value.
#[derive(Default)]
struct Counts {
    counts: Vec<u64>,
    /// A bit for each value whose count is not 0.
    present: Vec<u64>,
    /// Every word before this one is full.
    first_gap: usize,
}

pub fn cost(subtraction: &Subtraction, end: u64) -> Cost {
    let end = end as f64;
    let amounts = subtraction.count_up_to(end);
    let ranges = subtraction.ranges_up_to(end);
    let memory = subtraction.greatest().as_ref().map_or(end, approximate).min(end);
    let per_heap = tuning::SECONDS_PER_HEAP
        + (tuning::SECONDS_PER_AMOUNT * amounts).min(tuning::SECONDS_PER_RANGE * ranges);
    let bytes = tuning::BYTES_PER_VALUE * memory + tuning::BYTES_PER_RANGE * ranges;
    Cost { seconds: end * per_heap, bytes }
}

impl<'a> Stepper<'a> {
    /// For heaps below `end`.
    pub fn new(context: &'a Context, subtraction: &Subtraction, end: u64) -> Result<Self> {
        let mut charge = context.budget.charge();
        let ranges = subtraction.listed_below(end, &mut charge)?.into_iter();
        let ranges: Vec<_> = ranges.map(|range| range.start as usize..range.end as usize).collect();
        let count: usize = ranges.iter().map(Range::len).sum();
        let least = ranges.first().map_or(usize::MAX, |range| range.start);
        let mut memory = ranges.last().map_or(0, |range| range.end);
        let way = if count < u64::BITS as usize
            && count < tuning::AMOUNTS_PER_RANGE * (ranges.len() + 1)
        {
            Way::Few(ranges.into_iter().flatten().collect())
        } else if ranges.len() > tuning::FEW_RANGES
            && count < tuning::AMOUNTS_PER_RANGE * ranges.len()
        {
            charge.add(size_of::<usize>() * count)?;
            Way::Scattered(scattered::Amounts::new(ranges.into_iter().flatten().collect()))
        } else {
            // A range that runs to the end never loses an option.
            memory = ranges
                .last()
                .filter(|last| last.end as u64 == end)
                .map_or(memory, |last| last.start);
            Way::Ranges(ranges, Counts::default())
        };
        Ok(Self { context, way, least, memory, values: Vec::new(), first: 0, end, charge })
    }

    /// The values that later heaps reach back to, and for ranges how many options have each value.
    pub fn save(&self, frontier: &mut Writer) {
        let kept = &self.values[self.values.len().saturating_sub(self.memory)..];
        frontier.number(self.first + self.values.len() as u64);
        frontier.list(kept);
        let counts = if let Way::Ranges(_, counts) = &self.way { &counts.counts[..] } else { &[] };
        frontier.number(counts.len() as u64);
        frontier.numbers(counts.iter().copied());
    }

    /// Gives the next heap.
    pub fn load(&mut self, frontier: &mut Reader) -> io::Result<u64> {
        let next = frontier.number()?;
        let kept = frontier.list()?;
        self.first = next.checked_sub(kept.len() as u64).ok_or_else(malformed)?;
        self.charge.extend(&mut self.values, &kept).map_err(io::Error::other)?;
        if let Way::Scattered(amounts) = &mut self.way {
            amounts.ceiling =
                amounts.ceiling.max(1 + kept.iter().copied().fold(0, u32::max) as usize);
        }
        for value in 0..frontier.number()? as usize {
            if let (count @ 1.., Way::Ranges(_, counts)) = (frontier.number()?, &mut self.way) {
                counts.add(value, &mut self.charge).map_err(io::Error::other)?;
                counts.counts[value] = count;
            }
        }
        Ok(next)
    }

    /// The values of these heaps. Each call must start no earlier than the one before.
    pub fn values(&mut self, sizes: Range<u64>) -> Result<&[u32]> {
        loop {
            let next = self.first + self.values.len() as u64;
            if next >= sizes.end {
                return Ok(&self.values
                    [(sizes.start - self.first) as usize..(sizes.end - self.first) as usize]);
            }
            // Values that nothing reads any more are dropped, but only once they are worth the copying.
            let spare =
                next.saturating_sub(self.memory as u64).min(sizes.start).saturating_sub(self.first)
                    as usize;
            if spare > self.values.len() / 2 {
                self.values.drain(..spare);
                self.first += spare as u64;
            }
            let fraction = (self.end < FAR_END).then(|| next as f64 / self.end as f64);
            self.context.report("solving heaps", fraction)?;
            self.extend((sizes.end - next).min(BATCH) as usize)?;
        }
    }

    fn extend(&mut self, count: usize) -> Result<()> {
        let start = self.values.len();
        let values = &mut self.values;
        self.charge.lengthen(values, start + count)?;
        // Below the least amount there is no move. Nothing has been dropped yet while that lasts.
        let terminal = (self.least as u64)
            .saturating_sub(self.first)
            .clamp(start as u64, values.len() as u64) as usize;
        values[start..terminal].fill(self.context.convention.terminal_value());
        match &mut self.way {
            Way::Few(amounts) => {
                for heap in terminal..values.len() {
                    let options = amounts.iter().map_while(|&amount| heap.checked_sub(amount));
                    values[heap] = options
                        .fold(0u64, |seen, option| seen | 1 << values[option])
                        .trailing_ones();
                }
            }
            Way::Ranges(ranges, counts) => {
                for heap in terminal..values.len() {
                    if ranges.len() > MANY_RANGES {
                        self.context.budget.watch.poll()?;
                    }
                    for range in ranges.iter().take_while(|range| range.start <= heap) {
                        counts.add(values[heap - range.start] as usize, &mut self.charge)?;
                        if range.end <= self.memory.min(heap) {
                            counts.remove(values[heap - range.end] as usize);
                        }
                    }
                    values[heap] = counts.mex()?;
                }
            }
            Way::Scattered(amounts) => {
                amounts.extend(self.context, values, terminal, &mut self.charge)?
            }
        }
        Ok(())
    }
}

impl Counts {
    #[inline]
    fn add(&mut self, value: usize, charge: &mut Charge) -> Result<()> {
        if value >= self.counts.len() {
            charge.lengthen(&mut self.counts, value + 1)?;
            charge.lengthen(&mut self.present, value / 64 + 2)?;
        }
        self.counts[value] += 1;
        self.present[value / 64] |= 1 << (value % 64);
        Ok(())
    }

    #[inline]
    fn remove(&mut self, value: usize) {
        self.counts[value] -= 1;
        let is_gone = self.counts[value] == 0;
        self.present[value / 64] ^= u64::from(is_gone) << (value % 64);
        if is_gone {
            self.first_gap = self.first_gap.min(value / 64);
        }
    }

    /// There must be an option.
    #[inline]
    fn mex(&mut self) -> Result<u32> {
        while self.present[self.first_gap] == u64::MAX {
            self.first_gap += 1;
        }
        let mex = 64 * self.first_gap + self.present[self.first_gap].trailing_ones() as usize;
        if mex as u64 >= OFFSET_LIMIT {
            return Err(Error::too_large("the values of one heap are counted to 2^31"));
        }
        Ok(mex as u32)
    }
}
