//! The value sweep for any game of cones, which gives its thresholds. `docs/inside/sweep.md` has the argument.
//!
//! The values are offered in rising order to each position, as if a Nim heap stood beside it. A position takes a
//! value unless one of its options has taken it after as many misses or more. Once a value is taken by all, every
//! position is saturated, and its threshold is the number of values that it took before its last miss.

mod band;
pub mod tuning;

use std::marker::PhantomData;

use fearless_simd::Level;
use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_base::order::PutInOrder;
use grundy_base::vectors::vectorised;
use grundy_games::expression::Quantity;
use grundy_games::game::Cone;
use grundy_planner::{
    Context, Engine, Method, Offers, Region, Session, Sink, Tabulation, Task, deliver_each,
    offers_of,
};

use self::band::{Band, Cell, Count, DELAY, Offsets, VALUES};
use super::wavefront::{self, Grid};

/// A cell counts the values that it takes in a round, and must have room for all.
const MOST_BANDS_IN_ROUND: usize = u16::MAX as usize / VALUES;
/// No stream of this many cells could be held.
const TOO_MANY_CELLS: f64 = 1e15;

/// The box is laid out as one *stream* of cells, in which each vector leads back by a fixed distance. Each row has
/// *padding* at its end, where a vector lands that leaves the box.
pub struct ConeSweep {
    /// For each heap, the distance between neighbours.
    strides: Vec<u64>,
    /// Of the stream.
    length: u64,
    cones: Vec<Offsets>,
    depth: u64,
}

impl ConeSweep {
    fn new(cones: &[Cone], ends: &[u64]) -> Option<Self> {
        // With the longest heap slowest, the vectors lead back least far.
        let mut heaps: Vec<_> = (0..ends.len()).collect();
        heaps.order_by_key(|&heap| ends[heap]);
        let vectors = || cones.iter().flat_map(|cone| cone.apexes.iter().chain(&cone.generators));
        let mut strides = vec![0; ends.len()];
        let mut length = 1;
        for &heap in &heaps {
            let is_slowest = Some(&heap) == heaps.last();
            let padding =
                vectors().map(|vector| vector[heap]).filter(|_| !is_slowest).fold(0, u64::max);
            let side = ends[heap] + padding;
            strides[heap] = length;
            length = (length as f64 * (side as f64) < TOO_MANY_CELLS).then(|| length * side)?;
        }
        let offset = |vector: &Vec<u64>| place_of(vector, &strides);
        let offsets = |cone: &Cone| Offsets {
            apexes: cone.apexes.iter().map(offset).collect(),
            generators: cone.generators.iter().map(offset).collect(),
        };
        let cones = cones.iter().map(offsets).collect();
        Some(Self { strides, length, cones, depth: ends.iter().map(|end| end - 1).sum() })
    }

    /// A cell misses as many values as its position is deep.
    fn has_short_counts(&self) -> bool {
        self.depth < u16::MAX.into()
    }

    /// The last miss comes at a value of the depth plus the threshold, and most thresholds are small.
    fn expected_bands(&self) -> f64 {
        (self.depth as f64 / VALUES as f64).ceil() + 1.0
    }

    fn seconds(&self) -> f64 {
        let terms = self.cones.iter().map(|cone| 1 + cone.apexes.len() + cone.generators.len());
        let per_step =
            tuning::SECONDS_PER_STEP + tuning::SECONDS_PER_TERM * terms.sum::<usize>() as f64;
        self.expected_bands() * self.length as f64 * per_step * (self.bytes_per_count() / 2) as f64
    }

    fn bytes_per_count(&self) -> usize {
        if self.has_short_counts() { size_of::<u16>() } else { size_of::<u32>() }
    }

    /// The threads meet after each round, and the last one goes further than it need.
    fn bands_in_round(&self, threads: usize) -> usize {
        let share = (self.expected_bands() / tuning::ROUNDS / threads as f64).ceil();
        (threads * share as usize).min(MOST_BANDS_IN_ROUND)
    }

    fn bytes(&self, threads: usize) -> f64 {
        let bands = self.bands_in_round(threads);
        let cells = self.length as f64 + (bands * DELAY) as f64;
        let rings: f64 = self.cones.iter().map(|cone| cone.ring_length() as f64).sum();
        let under_way =
            if threads > 1 { wavefront::slabs_under_way(bands as u64, threads as u64) } else { 1 };
        let counts = 2.0 * cells + under_way as f64 * rings * VALUES as f64;
        counts * self.bytes_per_count() as f64 + cells * size_of::<u32>() as f64
    }

    /// For each cell of the stream.
    fn thresholds<C: Count>(
        &self,
        context: &Context,
        threads: usize,
        ends: &[u64],
    ) -> Result<Vec<u32>> {
        let bands = self.bands_in_round(threads);
        let length = self.length as usize;
        let mut stream = vec![
            Cell::<C>::padding();
            (length + bands * DELAY).next_multiple_of(tuning::CELLS_PER_JOB)
        ];
        let watch = &context.budget.watch;
        Region::from_sides(ends).try_for_each(|position| {
            let place = place_of(position, &self.strides);
            stream[place] = Cell::fresh();
            watch.poll_at(place as u64)
        })?;
        let mut thresholds = vec![0; length];
        let values_in_round = (bands * VALUES) as u64;
        for rounds_done in 0.. {
            let mut lines: Vec<_> = stream.chunks_mut(tuning::CELLS_PER_JOB).collect();
            let jobs = lines.len() as f64;
            let round = Round { cones: &self.cones, level: context.level, cells: PhantomData };
            wavefront::run(context, threads as u64, &round, bands as u64, &mut lines, |done| {
                let bands_done = (rounds_done * bands) as f64 + done as f64 / jobs;
                let share = bands_done / self.expected_bands();
                context.report("sweeping", (share <= 1.0).then_some(share))
            })?;
            stream.rotate_left(bands * DELAY);

            let offered = (rounds_done as u64 + 1) * values_in_round;
            let mut is_saturated = true;
            for (cell, threshold) in stream.iter_mut().zip(&mut thresholds) {
                let Some((misses, streak)) = cell.end_round() else { continue };
                if streak < values_in_round {
                    *threshold =
                        u32::try_from(offered - misses - streak).map_err(|_| overflow())?;
                }
                is_saturated &= streak > 0;
            }
            if is_saturated {
                break;
            }
        }
        Ok(thresholds)
    }
}

fn place_of(position: &[u64], strides: &[u64]) -> usize {
    position.iter().zip(strides).map(|(size, stride)| size * stride).sum::<u64>() as usize
}

fn overflow() -> Error {
    Error::too_large("a threshold here passes 2^32, which is as far as the sweep counts")
}

/// This engine as a strategy.
pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    offers_of(session, task, ConeSweep::for_task)
}

impl ConeSweep {
    fn for_task(context: &Context, task: &Tabulation) -> Option<Self> {
        if !context.allows(Method::Sweep) || !context.shortcuts {
            return None;
        }
        let ends = task.region.ends();
        let cones = (task.quantity == Quantity::Threshold).then(|| task.shape.cones(&ends))??;
        Self::new(&cones, &ends).filter(|sweep| sweep.depth < u32::MAX.into())
    }
}

impl Engine for ConeSweep {
    fn name(&self, _: &Context) -> &'static str {
        "cone-sweep"
    }

    fn cost(&self, context: &Context, _: &Tabulation) -> Cost {
        let seconds = self.seconds();
        Cost { seconds, bytes: self.bytes(context.threads_for(seconds)) }
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        let threads = context.threads_for(self.seconds());
        let mut charge = context.budget.charge();
        charge.set(self.bytes(threads) as usize)?;
        let ends = task.region.ends();
        let thresholds = if self.has_short_counts() {
            self.thresholds::<u16>(context, threads, &ends)?
        } else {
            self.thresholds::<u32>(context, threads, &ends)?
        };
        deliver_each(context, &task.region, sink, |position| {
            Ok(thresholds[place_of(position, &self.strides)].into())
        })
    }

    fn useful_threads(&self) -> f64 {
        self.expected_bands().min((self.length as f64 / tuning::CELLS_PER_JOB as f64).ceil())
    }
}

/// A few bands, which follow each other down the stream.
struct Round<'a, C> {
    cones: &'a [Offsets],
    level: Level,
    cells: PhantomData<&'a mut [Cell<C>]>,
}

impl<'a, C: Count> Grid for Round<'a, C> {
    type Slab = Band<'a, C>;
    type Line = &'a mut [Cell<C>];

    fn start(&self, _: u64) -> Self::Slab {
        Band::new(self.cones)
    }

    fn job(&self, band: &mut Self::Slab, cells: &mut Self::Line) -> Result<u64> {
        vectorised(
            self.level,
            #[inline(always)]
            || band.pass(cells),
        );
        Ok(1)
    }
}
