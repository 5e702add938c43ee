//! Octal games and Grundy's game, a block of heaps at a time.
//!
//! The splits into two heaps from before the block are *far*. The [`Planes`] give most of their values, and the
//! [`Mirror`] seeks those still missing, both on all threads. What is left for each heap in turn is to seek a
//! few values among the *near* splits, which have a heap of the block itself.

use std::fmt;
use std::ops::Range;

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::mirror::{Mirror, STRIDE};
use super::planes::{Effort, Found, LANES, Planes, WORDS, transpose};
use super::rare::RareSplits;
use super::view::View;
use crate::checkpoint::Journal;
use crate::engine::tuning::heap as tuning;
use crate::engine::{Charge, Context, Cost, vectorised};
use crate::error::{Error, Result};
use crate::game::rulesets::Octal;

/// The totals in a block.
const BLOCK: usize = 2 * LANES;
/// The heaps before this have too few splits for blocks. A block's near splits must have a lesser part before it.
const FIRST_BLOCK: usize = BLOCK + 2 * STRIDE;
/// When fewer totals than this lack a value that they need, a scan of each beats further shifts.
const FEW_TOTALS: f32 = 50.0;

pub struct Splits<'a> {
    context: &'a Context<'a>,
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
    journal: Option<Journal>,
    /// The values in the checkpoint. They are given out again as if computed, so a run that resumes takes the same turns.
    replayed: Vec<u32>,
    saved: usize,
    /// The work for each of the latest heaps, on one core, as estimated from what was done.
    seconds_per_heap: f64,
    charge: Charge<'a>,
}

impl<'a> Splits<'a> {
    /// `extent` says how far it is to go, in words for a checkpoint.
    pub fn new(context: &'a Context<'a>, octal: &Octal, extent: fmt::Arguments) -> Result<Self> {
        let (mut journal, mut replayed) =
            (context.journal(|| format!("the values of {octal} {extent}"))?, Vec::new());
        if let Some(journal) = &mut journal {
            journal.resume(|frontier, output| {
                let count = frontier.number()?;
                while (replayed.len() as u64) < count {
                    replayed.extend(output.list()?);
                }
                Ok(())
            })?;
        }
        Ok(Self {
            journal,
            saved: replayed.len(),
            replayed,
            context,
            octal: octal.clone(),
            leaving_one: octal.leaving(1).collect(),
            leaving_two: octal.splitting().collect(),
            values: Vec::new(),
            ceiling: 8,
            planes: Planes::new(&context.budget),
            mirror: Mirror::new(&context.budget),
            first: 0,
            sets: Vec::new(),
            efforts: Vec::new(),
            seconds_per_heap: 0.0,
            charge: context.budget.charge(),
        })
    }

    pub fn len(&self) -> u64 {
        self.values.len() as u64
    }

    pub fn values(&self) -> &[u32] {
        &self.values
    }

    pub fn into_values(self) -> (Vec<u32>, Charge<'a>) {
        (self.values, self.charge)
    }

    /// What it would take to reach this many heaps, if none took longer than the latest.
    pub fn forecast(&self, heaps: f64) -> Cost {
        Cost {
            seconds: heaps * self.seconds_per_heap,
            bytes: heaps * (18.0 + self.planes.bytes_per_heap()),
        }
    }

    /// Solves the heaps below `end`.
    pub fn extend(&mut self, end: u64, horizon: u64) -> Result<()> {
        if let Some(known) =
            self.replayed.get(self.values.len()..self.replayed.len().min(end as usize))
        {
            self.charge.extend(&mut self.values, known)?;
            self.raise_ceiling(known.iter().copied().max().unwrap_or(0) as usize);
        }
        while self.len() < end {
            if let Some(journal) =
                self.journal.as_mut().filter(|own| own.is_due(2 * self.values.len() as u64))
            {
                let new = &self.values[std::mem::replace(&mut self.saved, self.values.len())..];
                journal.save(|frontier, output| {
                    frontier.number(self.values.len() as u64);
                    new.chunks(1 << 20).for_each(|values| output.list(values));
                })?;
            }
            if self.len() >= 1 << 32 {
                return Err(Error::too_large("heaps that split are counted to 2^32"));
            }
            self.context.report("solving heaps", Some(self.len() as f64 / horizon as f64))?;
            let (start, end) = (self.values.len(), end.min(self.len() + BLOCK as u64) as usize);
            self.charge.reserve(&mut self.values, end - start)?;
            let work = match self.leaving_two.last() {
                Some(&most) if most < LANES && start >= FIRST_BLOCK + most => {
                    self.block(end, horizon as usize)?
                }
                _ => self.plainly(end.min(start + 64)),
            };
            self.seconds_per_heap = work / (self.values.len() - start).max(1) as f64;
        }
        Ok(())
    }

    fn raise_ceiling(&mut self, value: usize) {
        if value >= self.ceiling {
            self.ceiling = value + value / 16 + 2;
        }
    }

    /// Gives the work in seconds.
    fn plainly(&mut self, end: usize) -> f64 {
        let (mut seen, mut options) = (Vec::new(), 0);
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
            options += 8 + self.leaving_one.len() + self.ceiling / 8;
            let mex = seen.iter().take_while(|&&seen| seen).count();
            self.raise_ceiling(mex);
            self.values.push(mex as u32);
        }
        options as f64 * tuning::SECONDS_PER_SPLIT
    }

    /// Solves heaps below `end` for as long as the block and the ceiling last. Gives the work in seconds.
    fn block(&mut self, end: usize, horizon: usize) -> Result<f64> {
        let (start, level) = (self.values.len(), self.context.level);
        self.first = (start - self.leaving_two[self.leaving_two.len() - 1]) / 2;
        let end = end.min(2 * self.first + BLOCK + self.leaving_two[0]);
        self.planes.enter(&self.values, self.ceiling, horizon)?;
        self.mirror.enter(&self.values, end, self.ceiling)?;
        let shifts = self.shift_planes()?;
        let far_mexes = self.far_mexes(start..end);
        let mut rare = RareSplits::new(&self.planes, &self.values[..BLOCK]);
        vectorised(
            level,
            #[inline(always)]
            || {
                for size in start..end {
                    let total = size - self.leaving_two[0];
                    let lane = total / 2 - self.first;
                    self.sets[total % 2][lane % 64][lane / 64] |=
                        rare.next(&self.values, total, start);
                    let far_mex = far_mexes.get(size - start).copied();
                    let mex = self.view(start).mex(size, far_mex, rare.are_all);
                    if mex >= self.ceiling {
                        return self.raise_ceiling(mex);
                    }
                    rare.are_all &= !self.planes.is_rare(size, mex as u32);
                    self.values.push(mex as u32);
                    self.mirror.push(mex as u32);
                }
            },
        );
        let solved = (self.values.len() - start) as f64;
        Ok(shifts as f64 * tuning::SECONDS_PER_SHIFT + solved * tuning::SECONDS_PER_MEX)
    }

    /// None, unless there are scans enough to share out.
    fn far_mexes(&self, sizes: Range<usize>) -> Vec<usize> {
        let (block, level) = (self.view(sizes.start), self.context.level);
        let seek = |size| {
            vectorised(
                level,
                #[inline(always)]
                || block.far_mex(size),
            )
        };
        self.context.sharing(
            self.seconds_per_heap > tuning::SECONDS_WORTH_SHARING_SCANS,
            |shares| match shares {
                true => sizes.into_par_iter().with_max_len(64).map(seek).collect(),
                false => Vec::new(),
            },
        )
    }

    /// Fills the sets, and gives the number of shifts.
    fn shift_planes(&mut self) -> Result<usize> {
        let (planes, first, level) = (&self.planes, self.first, self.context.level);
        let (ceiling, unequal) = (self.ceiling, self.octal.unequal);
        let count = 2 * ceiling.div_ceil(64);
        self.charge.reserve(&mut self.sets, count)?;
        self.sets.resize(count, [[0; WORDS]; 64]);
        self.efforts.resize(64 * count, Effort::default());
        // A value matters only to the heaps whose mex is no less, of which the last block gives an idea.
        let mut shares = vec![0.0; ceiling + 1];
        let latest = &self.values[self.values.len() - BLOCK..];
        latest.iter().for_each(|&value| shares[value as usize] += 1.0 / BLOCK as f32);
        (0..ceiling).rev().for_each(|value| shares[value] += shares[value + 1]);
        let find = |(row, (found, effort)): (usize, (&mut Found, &mut Effort))| {
            let value = row / 128 * 64 + row % 64;
            // A scan in vain is long, so it is better to finish the shifts if few are left.
            let is_enough = |missing: u32, left: usize| {
                let wanted = missing as f32 * shares[value];
                wanted < FEW_TOTALS && wanted * (first as f32) < 512.0 * left as f32
            };
            // The planes cannot keep two equal heaps out.
            *effort = match value < ceiling && !(unequal && value == 0) {
                true => {
                    dispatch!(level, simd => planes.find(simd, 2 * value + row / 64 % 2, first, is_enough, found))
                }
                false => {
                    *found = [0; WORDS];
                    Effort::default()
                }
            };
        };
        let (rows, efforts) = (self.sets.as_flattened_mut(), &mut self.efforts);
        self.context.sharing(
            self.seconds_per_heap > tuning::SECONDS_WORTH_SHARING_SHIFTS,
            |shares| match shares {
                true => {
                    rows.par_iter_mut().zip(efforts).with_max_len(16).enumerate().for_each(find)
                }
                false => rows.iter_mut().zip(efforts).enumerate().for_each(find),
            },
        );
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
        let Self { octal, leaving_one, leaving_two, values, mirror, sets, efforts, .. } = self;
        let (first, ceiling) = (self.first, self.ceiling);
        View {
            octal,
            leaving_one,
            leaving_two,
            values,
            mirror,
            sets,
            efforts,
            start,
            first,
            ceiling,
        }
    }
}
