//! Five figures of a table, folded from its blocks as they finish.

use std::io;
use std::ops::Range;
use std::sync::Mutex;

use fearless_simd::Level;
use grundy_base::checkpoint::{Reader, Subtotal, Writer};
use grundy_base::error::{Error, Result};
use grundy_base::order::PutInOrder;
use grundy_base::vectors::vectorised;
use grundy_base::watch::lock;
use grundy_games::expression::Mark;
use num_bigint::{BigInt, BigUint};

use super::entries::Entries;
use super::pages::{Baseline, gather};
use crate::{Block, PerHeap, Region, Resumable, Sink, for_each_run};

/// The figures of a whole table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary<N = u64> {
    /// How many positions have a number.
    pub cells: N,
    /// The sum of the cells.
    pub sum: BigInt,
    /// The least cell.
    pub min: BigInt,
    /// The greatest cell.
    pub max: BigInt,
    /// How many cells are 0.
    pub zeros: N,
    /// The positions that were left out because a formula asks about a negative heap there.
    pub skipped: N,
    /// Those whose value is infinite.
    pub infinite: u64,
    /// With `Solver::decided_only`, those that the horizon leaves open.
    pub undecided: u64,
}

impl Summary<BigUint> {
    #[doc(hidden)]
    pub fn narrowed(self) -> Result<Summary> {
        let narrow = |count: BigUint| {
            count
                .try_into()
                .map_err(|_| Error::too_large("a count has over 64 bits; `summary_large` gives it"))
        };
        let Self { cells, sum, min, max, zeros, skipped, infinite, undecided } = self;
        let [cells, zeros, skipped] = [narrow(cells)?, narrow(zeros)?, narrow(skipped)?];
        Ok(Summary { cells, sum, min, max, zeros, skipped, infinite, undecided })
    }
}

impl Summary {
    #[doc(hidden)]
    pub fn widened(self) -> Summary<BigUint> {
        let Self { cells, sum, min, max, zeros, skipped, infinite, undecided } = self;
        let [cells, zeros, skipped] = [cells, zeros, skipped].map(BigUint::from);
        Summary { cells, sum, min, max, zeros, skipped, infinite, undecided }
    }

    #[doc(hidden)]
    pub fn of(level: Level, entries: &Entries) -> Self {
        Tally::of_small(level, entries).map_or_else(|| Self::of_any(entries), Self::from)
    }

    fn of_any(entries: &Entries) -> Self {
        let mut sum = 0;
        let mut min = i64::MAX;
        let mut max = i64::MIN;
        let mut zeros = 0;
        for (&number, _) in
            entries.numbers.iter().zip(&entries.marks).filter(|(_, mark)| **mark == Mark::Number)
        {
            sum += i128::from(number);
            min = min.min(number);
            max = max.max(number);
            zeros += u64::from(number == 0);
        }
        let cells = entries.count(Mark::Number);
        let skipped = entries.count(Mark::Skipped);
        let mut summary = Self {
            cells,
            sum: sum.into(),
            min: min.into(),
            max: max.into(),
            zeros,
            skipped,
            infinite: entries.count(Mark::Infinite),
            undecided: entries.count(Mark::Undecided),
        };
        for large in &entries.large {
            summary.merge(Self {
                cells: 1,
                sum: large.clone(),
                min: large.clone(),
                max: large.clone(),
                ..Self::default()
            });
        }
        summary
    }

    /// Refuses a table that has an undecided cell or an infinite one, for a format that holds only numbers.
    #[doc(hidden)]
    pub fn ensure_decided_and_finite(&self) -> Result<()> {
        const FORMATS: &str = "which only text, csv, json and latex can show";
        if self.infinite > 0 {
            return Err(Error::bad_input(format!("a cell is infinite, {FORMATS}")));
        }
        if self.undecided > 0 {
            let reword =
                |cause| format!("{cause}: a cell turns on play past the horizon, {FORMATS}");
            return Err(Error::undecided().reworded(reword));
        }
        Ok(())
    }

    /// Of the same cells, each taken at least once.
    #[doc(hidden)]
    pub fn repeated(self, times: u64) -> Self {
        Self {
            cells: self.cells * times,
            sum: self.sum * times,
            zeros: self.zeros * times,
            skipped: self.skipped * times,
            infinite: self.infinite * times,
            undecided: self.undecided * times,
            ..self
        }
    }

    #[doc(hidden)]
    pub fn merge(&mut self, other: Self) {
        if other.cells > 0 && (self.cells == 0 || other.min < self.min) {
            self.min = other.min;
        }
        if other.cells > 0 && (self.cells == 0 || other.max > self.max) {
            self.max = other.max;
        }
        self.cells += other.cells;
        self.sum += other.sum;
        self.zeros += other.zeros;
        self.skipped += other.skipped;
        self.infinite += other.infinite;
        self.undecided += other.undecided;
    }
}

/// A summary in machine integers. Fewer than 2^63 cells below 2^62 cannot overflow the sum.
#[derive(Clone, Copy)]
pub struct Tally {
    cells: u64,
    sum: u128,
    min: u64,
    max: u64,
    zeros: u64,
}

impl Default for Tally {
    fn default() -> Self {
        Self { cells: 0, sum: 0, min: u64::MAX, max: 0, zeros: 0 }
    }
}

impl Tally {
    /// The depths of a region. They lie symmetrically about their middle.
    pub fn of_depths(region: &Region) -> Self {
        let cells = region.cells();
        let min = region.least_depth();
        let max = region.greatest_depth();
        Self {
            cells,
            sum: u128::from(cells) * u128::from(min + max) / 2,
            min,
            max,
            zeros: u64::from(min == 0),
        }
    }

    /// None unless every cell has a number from 0 to below 2^32, and there are fewer cells than that.
    fn of_small(level: Level, entries: &Entries) -> Option<Self> {
        let numbers: &[u64] = bytemuck::cast_slice(&entries.numbers);
        let count = u32::try_from(numbers.len()).ok().filter(|&count| count > 0)?;
        vectorised(
            level,
            #[inline(always)]
            || {
                let bits = numbers.iter().fold(0, |bits, number| bits | number);
                let mut tally = Self::default();
                (bits <= u32::MAX.into() && entries.count(Mark::Number) == u64::from(count)).then(
                    || {
                        tally.add(0, numbers);
                        tally
                    },
                )
            },
        )
    }

    /// Of these numbers, each divided by `divisor` and rounded down.
    pub fn of_quotients(numbers: &Range<u64>, divisor: u64) -> Self {
        // Each whole quotient comes `divisor` times.
        let sum_below = |end: u64| {
            let whole = u128::from(end / divisor);
            whole * whole.saturating_sub(1) / 2 * u128::from(divisor)
                + whole * u128::from(end % divisor)
        };
        Self {
            cells: numbers.end - numbers.start,
            sum: sum_below(numbers.end) - sum_below(numbers.start),
            min: numbers.start / divisor,
            max: (numbers.end - 1) / divisor,
            zeros: numbers.end.min(divisor).saturating_sub(numbers.start),
        }
    }

    /// Of the same cells, with 1 for each that is not 0.
    pub fn of_outcomes(self) -> Self {
        Self {
            sum: (self.cells - self.zeros).into(),
            min: self.min.min(1),
            max: self.max.min(1),
            ..self
        }
    }

    pub fn merge(&mut self, other: &Self) {
        *self = Self {
            cells: self.cells + other.cells,
            sum: self.sum + other.sum,
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            zeros: self.zeros + other.zeros,
        };
    }

    /// Adds the cells `base + offset`. The offsets must sum to less than 2^64.
    #[inline(always)]
    pub fn add<T: Copy + Ord + Into<u64>>(&mut self, base: u64, offsets: &[T]) {
        let mut sum = 0;
        let mut min = offsets[0];
        let mut max = offsets[0];
        for &offset in offsets {
            sum += offset.into();
            min = min.min(offset);
            max = max.max(offset);
        }
        let has_zero = base + min.into() == 0;
        let zeros =
            if has_zero { offsets.iter().map(|&offset| u32::from(offset == min)).sum() } else { 0 };
        let cells = offsets.len() as u64;
        let sum = u128::from(sum) + u128::from(base) * u128::from(cells);
        self.merge(&Self {
            cells,
            sum,
            min: base + min.into(),
            max: base + max.into(),
            zeros: zeros.into(),
        });
    }
}

impl From<Tally> for Summary {
    fn from(Tally { cells, sum, min, max, zeros }: Tally) -> Self {
        Self {
            cells,
            sum: sum.into(),
            min: min.into(),
            max: max.into(),
            zeros,
            skipped: 0,
            infinite: 0,
            undecided: 0,
        }
    }
}

/// The sink that keeps nothing but a tally.
pub struct TallySink {
    level: Level,
    /// With [`Baseline::Depth`], it tallies the deficits of the values that it gets.
    baseline: Baseline,
    tally: Mutex<Tally>,
}

impl TallySink {
    pub fn new(level: Level, baseline: Baseline) -> Self {
        Self { level, baseline, tally: Mutex::default() }
    }

    pub fn finish(self) -> Tally {
        *lock(&self.tally)
    }

    /// Of at least one cell.
    pub fn add_outcomes(&self, cells: u64, lost: u64) {
        assert!(self.baseline == Baseline::Zero, "an outcome has no deficit");
        let [min, max] = [lost == 0, lost < cells].map(u64::from);
        lock(&self.tally).merge(&Tally {
            cells,
            sum: (cells - lost).into(),
            min,
            max,
            zeros: lost,
        });
    }

    fn tally_of(&self, block: &Block) -> Tally {
        let mut tally = Tally::default();
        vectorised(
            self.level,
            #[inline(always)]
            || {
                if self.baseline == Baseline::Depth {
                    let mut deficits = Vec::new();
                    let (least, _) = gather(block, self.baseline, &mut deficits);
                    return tally.add(least, &deficits);
                }
                // The order does not matter, so go by that of the block's memory.
                let mut axes: PerHeap<_> =
                    block.strides.iter().copied().zip(block.region.sides()).collect();
                axes.order_by(|x, y| y.cmp(x));
                let (strides, sides): (PerHeap, PerHeap) = axes.into_iter().unzip();
                for_each_run(
                    &sides,
                    [&strides],
                    #[inline(always)]
                    |[from], length, [step]| {
                        let (runs, run) = if step == 1 { (1, length) } else { (length, 1) };
                        for i in 0..runs {
                            tally.add(block.base, &block.offsets[from + i * step..][..run]);
                        }
                    },
                );
            },
        );
        tally
    }
}

impl Resumable for TallySink {
    fn kind(&self) -> String {
        format!("a summary of the {}", self.baseline)
    }

    fn save(&self, frontier: &mut Writer, _: &mut Writer) {
        let Tally { cells, sum, min, max, zeros } = *lock(&self.tally);
        frontier.numbers([cells, sum as u64, (sum >> 64) as u64, min, max, zeros]);
    }

    fn load(&self, frontier: &mut Reader, _: &mut Reader) -> io::Result<()> {
        let mut next = || frontier.number();
        let cells = next()?;
        let sum = u128::from(next()?) | u128::from(next()?) << 64;
        *lock(&self.tally) = Tally { cells, sum, min: next()?, max: next()?, zeros: next()? };
        Ok(())
    }
}

impl Sink for TallySink {
    fn as_tally(&self) -> Option<&TallySink> {
        Some(self)
    }

    fn resumable(&self) -> Option<&dyn Resumable> {
        Some(self)
    }

    fn block(&self, block: &Block) -> Result<()> {
        let tally = self.tally_of(block);
        lock(&self.tally).merge(&tally);
        Ok(())
    }

    fn mirrored(&self, block: &Block, _: &Block) -> Result<()> {
        let mut tally = self.tally_of(block);
        tally.merge(&tally.clone());
        lock(&self.tally).merge(&tally);
        Ok(())
    }

    fn saturated(&self, region: &Region) -> Result<()> {
        let cells = region.cells();
        lock(&self.tally).merge(&match self.baseline {
            Baseline::Zero => Tally::of_depths(region),
            Baseline::Depth => Tally { cells, sum: 0, min: 0, max: 0, zeros: cells },
        });
        Ok(())
    }
}

impl Subtotal for Summary {
    fn save(&self, frontier: &mut Writer) {
        let Self { cells, zeros, skipped, undecided, sum, min, max, infinite } = self;
        assert_eq!(*infinite, 0, "no checkpoint is kept where play may be drawn");
        frontier.numbers([*cells, *zeros, *skipped, *undecided]);
        [sum, min, max].into_iter().for_each(|integer| frontier.integer(integer));
    }

    fn load(frontier: &mut Reader) -> io::Result<Self> {
        Ok(Self {
            cells: frontier.number()?,
            zeros: frontier.number()?,
            skipped: frontier.number()?,
            undecided: frontier.number()?,
            infinite: 0,
            sum: frontier.integer()?,
            min: frontier.integer()?,
            max: frontier.integer()?,
        })
    }
}
