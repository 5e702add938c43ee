//! Octal games and Grundy's game, a block of heaps at a time.
//!
//! The splits into two heaps from before the block are *far*. The [`Planes`] give most of their values, and a
//! [`Search`] seeks those still missing, both on all threads. What is left for each heap in turn is to seek a
//! few values among the *near* splits, which have a heap of the block itself.

use std::ops::Range;

use fearless_simd::Simd;
use grundy_base::budget::Charge;
use grundy_base::dispatch;
use grundy_base::error::Result;
use grundy_base::vectors::vectorised;
use grundy_games::game::rulesets::Octal;
use grundy_planner::Context;

use super::demand::Demand;
use super::far::{self, Search};
use super::mirror::{Mirror, STEP, STRIDE};
use super::planes::{Effort, Found, LANES, Planes, WORDS, transpose};
use super::rare::RareSplits;
use super::tuning;
use super::view::{self, View};

/// The totals in a block.
const BLOCK: usize = 2 * LANES;
/// The heaps before this have too few splits for blocks. A block's near splits must have a lesser part before it.
const FIRST_BLOCK: usize = BLOCK + 2 * STRIDE;
/// From here on, every total of a block has a step of far splits.
const FIRST_BLOCK_WITH_STEPS: usize = BLOCK + 2 * STEP + 2 * STRIDE;
/// The heaps that are solved plainly between two reports.
const PLAIN_BATCH: usize = 64;
const FIRST_CEILING: usize = 8;
/// The most heaps, and the most values, in one task of a thread.
const HEAPS_PER_TASK: usize = 64;
const VALUES_PER_TASK: usize = 16;

pub struct Splits<'a> {
    context: &'a Context,
    pub octal: Octal,
    /// The amounts that may leave one heap, and two.
    leaving_one: Vec<usize>,
    leaving_two: Vec<usize>,
    values: Vec<u32>,
    /// Above every value so far, and the values below it are sought in the planes.
    ceiling: usize,
    planes: Planes<'a>,
    mirror: Mirror<'a>,
    /// Half of the least total of the block.
    first: usize,
    /// For each parity of total and 64 values, the bits of each total.
    sets: Vec<[Found; 64]>,
    /// For each row of those, before they were transposed.
    efforts: Vec<Effort>,
    /// The work for each of the latest heaps, on one core, as estimated from what was done.
    seconds_per_heap: f64,
    charge: Charge<'a>,
}

impl<'a> Splits<'a> {
    pub fn new(context: &'a Context, octal: &Octal) -> Self {
        Self {
            context,
            octal: octal.clone(),
            leaving_one: octal.leaving(1).collect(),
            leaving_two: octal.splitting().collect(),
            values: Vec::new(),
            ceiling: FIRST_CEILING,
            planes: Planes::new(&context.budget),
            mirror: Mirror::new(&context.budget),
            first: 0,
            sets: Vec::new(),
            efforts: Vec::new(),
            seconds_per_heap: 0.0,
            charge: context.budget.charge(),
        }
    }

    pub fn values(&self) -> &[u32] {
        &self.values
    }

    pub fn into_values(self) -> (Vec<u32>, Charge<'a>) {
        (self.values, self.charge)
    }

    pub fn seconds_per_heap(&self) -> f64 {
        self.seconds_per_heap
    }

    pub fn bytes_of_planes_per_heap(&self) -> f64 {
        self.planes.bytes_per_heap()
    }

    /// Takes the values of the next heaps from elsewhere.
    pub fn append<T: Copy + Into<u32>>(&mut self, values: &[T]) -> Result<()> {
        let values = values.iter().map(|&value| value.into());
        self.charge.reserve(&mut self.values, values.len())?;
        self.raise_ceiling(values.clone().fold(0, u32::max) as usize);
        self.values.extend(values);
        Ok(())
    }

    /// Gives back all the memory but that of the values. The next block makes it again.
    pub fn release_planes(&mut self) {
        self.planes = Planes::new(&self.context.budget);
        self.mirror = Mirror::new(&self.context.budget);
    }

    /// Solves some of the heaps below `end`, a block at most. No later call will go past `horizon`.
    pub fn advance(&mut self, end: usize, horizon: usize) -> Result<()> {
        let start = self.values.len();
        let end = end.min(start + BLOCK);
        self.charge.reserve(&mut self.values, end - start)?;
        let work = match self.leaving_two.last() {
            Some(&most) if most < LANES && start >= FIRST_BLOCK + most => {
                self.block(end, horizon)?
            }
            _ => self.plainly(end.min(start + PLAIN_BATCH)),
        };
        self.seconds_per_heap = work / (self.values.len() - start).max(1) as f64;
        Ok(())
    }

    fn raise_ceiling(&mut self, value: usize) {
        if value >= self.ceiling {
            // A further bit may take a further byte, and many games never need it.
            let with_same_bits = (value + 1).next_power_of_two();
            self.ceiling = with_same_bits.min(value + value / tuning::SHARE_OF_HEADROOM + 2);
        }
    }

    /// Solves the heaps below `end` by the definition, one split at a time. Gives the work in seconds.
    fn plainly(&mut self, end: usize) -> f64 {
        let mut seen = Vec::new();
        let mut options = 0;
        for size in self.values.len()..end {
            seen.clear();
            seen.resize(self.ceiling.next_power_of_two() + 1, false);
            seen[0] = size > 0 && self.octal.may_take_all(size);
            for taken in self.leaving_one.iter().take_while(|&&taken| taken < size) {
                seen[self.values[size - taken] as usize] = true;
            }
            for total in self.leaving_two.iter().map_while(|&taken| size.checked_sub(taken)) {
                let count = self.octal.greatest_lesser(total as u64) as usize;
                let pairs = self.values[..total]
                    .iter()
                    .skip(1)
                    .zip(self.values[total - count..total].iter().rev());
                pairs.for_each(|(lesser, greater)| seen[(lesser ^ greater) as usize] = true);
                options += count;
            }
            // The marks are cleared and read a word at a time.
            options += tuning::SPLITS_PER_PLAIN_HEAP
                + self.leaving_one.len()
                + self.ceiling / size_of::<u64>();
            let mex = seen.iter().take_while(|&&seen| seen).count();
            self.raise_ceiling(mex);
            self.values.push(mex as u32);
        }
        options as f64 * tuning::SECONDS_PER_SPLIT
    }

    /// Solves heaps below `end` for as long as the block and the ceiling last. Gives the work in seconds.
    ///
    /// A *total* is what a move leaves to be split. The sets say, for each total of the block, which values its far
    /// splits are known to have. A value that is absent there may still be had, by a far split that the shifts did not
    /// get to or by a near one, so it is sought before it is taken for the mex. The sets therefore need not be
    /// complete, only true, and no threshold here can change a value.
    fn block(&mut self, end: usize, horizon: usize) -> Result<f64> {
        let start = self.values.len();
        let level = self.context.level;
        self.first = (start - self.leaving_two[self.leaving_two.len() - 1]) / 2;
        let end = end.min(2 * self.first + BLOCK + self.leaving_two[0]);
        self.planes.enter(&self.values, self.ceiling, horizon)?;
        self.mirror.enter(&self.values, end, self.ceiling)?;
        let has_shortlists = start >= FIRST_BLOCK_WITH_STEPS
            && self.seconds_per_heap > tuning::SECONDS_WORTH_SHORTLISTS;
        let shifts = self.shift_planes(has_shortlists)?;
        let mut searches = if has_shortlists { self.search_far(start..end) } else { Vec::new() };
        dispatch!(level, simd => self.solve_in_turn(simd, end, searches.iter_mut().flatten()));
        let steps: usize = searches.iter().flatten().map(|search| search.steps as usize).sum();
        let solved = self.values.len() - start;
        Ok(shifts as f64 * tuning::SECONDS_PER_SHIFT
            + (steps * self.leaving_two.len()) as f64 * tuning::SECONDS_PER_STEP
            + solved as f64 * tuning::SECONDS_PER_MEX)
    }

    /// The last step of a block. It stops early at a value that reaches the ceiling.
    #[inline(always)]
    fn solve_in_turn<'s, S: Simd>(
        &mut self,
        simd: S,
        end: usize,
        mut searches: impl Iterator<Item = &'s mut Search>,
    ) {
        let start = self.values.len();
        let mut rare = RareSplits::new(&self.planes, &self.values[..BLOCK]);
        for size in start..end {
            let total = size - self.leaving_two[0];
            let lane = total / 2 - self.first;
            self.sets[total % 2][lane % 64][lane / 64] |= rare.next(&self.values, total, start);
            let mex = match searches.next() {
                Some(search) => self.view(start).mex_from(simd, size, search, &rare),
                None => self.view(start).mex(simd, size, &rare),
            };
            if mex >= self.ceiling {
                return self.raise_ceiling(mex);
            }
            rare.are_all &= !self.planes.is_rare(size, mex as u32);
            self.values.push(mex as u32);
            self.mirror.push(mex as u32);
        }
    }

    /// The search of each heap as far as its far mex, task by task.
    fn search_far(&self, sizes: Range<usize>) -> Vec<Vec<Search>> {
        let view = self.view(sizes.start);
        let level = self.context.level;
        let search = |task: usize| {
            let first = sizes.start + task * HEAPS_PER_TASK;
            let sizes = first..sizes.end.min(first + HEAPS_PER_TASK);
            dispatch!(level, simd => far::search_together(simd, &view, sizes))
        };
        self.context.sharing(true, |crew| crew.map(sizes.len().div_ceil(HEAPS_PER_TASK), search))
    }

    /// Fills the sets, and gives the number of shifts.
    fn shift_planes(&mut self, has_shortlists: bool) -> Result<usize> {
        let planes = &self.planes;
        let first = self.first;
        let level = self.context.level;
        let ceiling = self.ceiling;
        let unequal = self.octal.unequal;
        let count = 2 * ceiling.div_ceil(64);
        self.charge.reserve(&mut self.sets, count)?;
        self.sets.resize(count, [[0; WORDS]; 64]);
        self.efforts.resize(64 * count, Effort::default());
        let latest = &self.values[self.values.len() - BLOCK..];
        let demand = Demand::new(latest, ceiling, first, has_shortlists);
        let find = |(row, (found, effort)): (usize, (&mut Found, &mut Effort))| {
            let (value, parity) = view::symbol_of_row(row);
            let is_enough = |missing, left| demand.is_left_to_scans(value, missing, left);
            // The planes cannot keep two equal heaps out.
            *effort = if value < ceiling && !(unequal && value == 0) {
                dispatch!(level, simd => planes.find(simd, 2 * value + parity, first, is_enough, found))
            } else {
                *found = [0; WORDS];
                Effort::default()
            };
        };
        let rows = self.sets.as_flattened_mut().chunks_mut(VALUES_PER_TASK);
        let tasks = rows.zip(self.efforts.chunks_mut(VALUES_PER_TASK)).enumerate();
        let shares = self.seconds_per_heap > tuning::SECONDS_WORTH_SHARING_SHIFTS;
        self.context.sharing(shares, |crew| {
            crew.for_each(tasks, |(task, (rows, efforts))| {
                (task * VALUES_PER_TASK..).zip(rows.iter_mut().zip(efforts)).for_each(find)
            })
        });
        vectorised(
            level,
            #[inline(always)]
            || {
                for rows in &mut self.sets {
                    transpose(rows);
                }
            },
        );
        Ok(self.efforts.iter().map(|effort| effort.shifts).sum())
    }

    #[inline(always)]
    fn view(&self, start: usize) -> View<'_> {
        View {
            octal: &self.octal,
            leaving_one: &self.leaving_one,
            leaving_two: &self.leaving_two,
            values: &self.values,
            mirror: &self.mirror,
            sets: &self.sets,
            efforts: &self.efforts,
            start,
            first: self.first,
            ceiling: self.ceiling,
        }
    }
}

#[cfg(test)]
mod tests {
    use grundy_base::budget::Budget;
    use grundy_base::vectors::Vectors;

    use super::*;

    /// By itself, a game gets shortlists only once its heaps are slow.
    #[test]
    fn shortlists_give_the_values_of_the_definition() {
        const HEAPS: usize = 11_000;
        let mut random = fastrand::Rng::with_seed(3);
        let mut games =
            vec![Octal::grundy(), Octal::new(vec![0, 0, 0, 7]), Octal::new(vec![0, 0, 6])];
        while games.len() < 40 {
            let digits =
                (0..random.usize(2..6)).map(|_| random.u8(..8) * u8::from(random.u8(..3) > 0));
            let octal = Octal::new([0].into_iter().chain(digits).collect());
            let may_split = octal.splitting().next().is_some();
            games.extend(may_split.then_some(octal));
        }
        for (octal, vectors) in games.iter().zip(Vectors::available().into_iter().cycle()) {
            let context =
                Context::new(Default::default(), vectors.level().unwrap(), Budget::new(None));
            let mut plain = Splits::new(&context, octal);
            plain.plainly(HEAPS);
            let mut splits = Splits::new(&context, octal);
            while splits.values.len() < HEAPS {
                splits.seconds_per_heap = 2.0 * tuning::SECONDS_WORTH_SHORTLISTS;
                splits.advance(HEAPS, HEAPS).unwrap();
            }
            assert!(splits.values == plain.values, "{octal}");
        }
    }
}
