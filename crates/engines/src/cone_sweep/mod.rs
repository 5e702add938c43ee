//! The value sweep for any game of cones, which gives its thresholds. `docs/inside/sweep.md` has the argument.
//!
//! The values are offered in rising order to each position, as if a Nim heap stood beside it. A position takes a
//! value unless one of its options has taken it after as many misses or more. Once a value is taken by all, every
//! position is saturated, and its threshold is the number of values that it took before its last miss.

mod band;
mod lanes;
mod ring;
mod stream;
pub mod tuning;

use std::marker::PhantomData;

use fearless_simd::Level;
use grundy_base::budget::Cost;
use grundy_base::dispatch;
use grundy_base::error::{Error, Result};
use grundy_base::order::Ordered;
use grundy_games::expression::Quantity;
use grundy_games::game::Cone;
use grundy_planner::{
    Context, Engine, Method, Offers, Region, Session, Sink, Tabulation, Task, deliver_each,
    offers_of,
};
use itertools::Itertools;

use self::band::Band;
use self::lanes::{Cell, Count};
use self::ring::Offsets;
use self::stream::Stream;
use super::wavefront::{self, Grid};

pub struct ConeSweep {
    /// The longest first. With that one slowest, the vectors lead back least far. All else has its heaps in this order.
    heaps: Vec<usize>,
    cones: Vec<Cone>,
    whole: Stream,
    depth: u64,
    /// Of a band.
    values: usize,
}

impl ConeSweep {
    fn new(level: Level, cones: &[Cone], ends: &[u64]) -> Option<Self> {
        let heaps = (0..ends.len()).ordered_by_key(|&heap| ends[heap]).rev().collect_vec();
        let in_order = |sizes: &[u64]| heaps.iter().map(|&heap| sizes[heap]).collect_vec();
        let cones = cones.iter().map(|cone| cone.mapped(|vector| in_order(vector))).collect_vec();
        let whole = Stream::new(&cones, Region::from_sides(&in_order(ends)))?;
        let depth = ends.iter().map(|end| end - 1).sum();
        let mut sweep = Self {
            heaps,
            cones,
            whole,
            depth,
            values: dispatch!(level, simd => lanes::values::<u16, _>(simd)),
        };
        sweep.values = sweep.values * size_of::<u16>() / sweep.bytes_per_count();
        Some(sweep)
    }

    /// A cell misses as many values as its position is deep.
    fn has_short_counts(&self) -> bool {
        self.depth < u16::MAX.into()
    }

    /// The last miss comes at a value of the depth plus the threshold, and most thresholds are small.
    fn expected_bands(&self) -> f64 {
        (self.depth as f64 / self.values as f64).ceil() + 1.0
    }

    fn seconds(&self) -> f64 {
        let terms = self.whole.cones.iter().map(Offsets::terms).sum::<usize>();
        let per_step = tuning::SECONDS_PER_STEP + tuning::SECONDS_PER_TERM * terms as f64;
        self.expected_bands() * self.whole.length as f64 * per_step
    }

    fn bytes_per_count(&self) -> usize {
        if self.has_short_counts() { size_of::<u16>() } else { size_of::<u32>() }
    }

    /// The threads meet after each round, and the last one goes further than it need. A cell counts the values that it takes in a
    /// round, and must have room for all.
    fn bands_in_round(&self, threads: usize) -> usize {
        let share = (self.expected_bands() / tuning::ROUNDS / threads as f64).ceil();
        (threads * share as usize).min(usize::from(u16::MAX) / self.values)
    }

    fn bytes(&self, threads: usize) -> f64 {
        let bands = self.bands_in_round(threads);
        let cells = (self.whole.length + bands * self.values) as f64;
        let rings: f64 = self.whole.cones.iter().map(|cone| cone.ring_length() as f64).sum();
        let under_way =
            if threads > 1 { wavefront::slabs_under_way(bands as u64, threads as u64) } else { 1 };
        let counts = 2.0 * cells + under_way as f64 * rings * self.values as f64;
        counts * self.bytes_per_count() as f64 + cells * size_of::<u32>() as f64
    }

    /// For each cell of the whole stream.
    fn thresholds<C: Count>(&self, context: &Context, threads: usize) -> Result<Vec<u32>> {
        let bands = self.bands_in_round(threads);
        let values_in_round = bands * self.values;
        let watch = &context.budget.watch;
        let mut stream = self.whole.clone();
        let mut cells = vec![Cell::<C>::padding(); stream.length + values_in_round];
        stream.for_each_row(watch, &mut |first| {
            cells[stream.row_from(first)].fill(Cell::fresh());
            Ok(())
        })?;
        let mut thresholds = vec![0; stream.length];
        for rounds_done in 0.. {
            let mut lines = cells.chunks_mut(tuning::CELLS_PER_JOB).collect_vec();
            let jobs = lines.len() as f64;
            let round = Round {
                cones: &stream.cones,
                values: self.values,
                level: context.level,
                cells: PhantomData,
            };
            wavefront::run(context, threads as u64, &round, bands as u64, &mut lines, |done| {
                let bands_done = (rounds_done * bands) as f64 + done as f64 / jobs;
                let share = bands_done / self.expected_bands();
                context.report("sweeping", (share <= 1.0).then_some(share))
            })?;
            cells.rotate_left(values_in_round);

            let offered = ((rounds_done + 1) * values_in_round) as u64;
            // The least sum of the heaps at a position that has missed the last value.
            let mut frontier = u64::MAX;
            stream.for_each_row(watch, &mut |first| {
                let row = cells[stream.row_from(first)]
                    .iter_mut()
                    .zip(&mut thresholds[self.whole.row_from(first)]);
                for ((cell, threshold), sum) in row.zip(first.iter().sum::<u64>()..) {
                    let (misses, streak) = cell.end_round();
                    if streak < values_in_round as u64 {
                        *threshold =
                            u32::try_from(offered - misses - streak).map_err(|_| overflow())?;
                    }
                    frontier = frontier.min(if streak == 0 { sum } else { u64::MAX });
                }
                Ok(())
            })?;
            if frontier == u64::MAX {
                break;
            }
            stream = stream.shrink(watch, &self.cones, frontier, &mut cells)?;
            cells.resize(stream.length + values_in_round, Cell::padding());
        }
        Ok(thresholds)
    }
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
        Self::new(context.level, &cones, &ends).filter(|sweep| sweep.depth < u32::MAX.into())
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
        let thresholds = if self.has_short_counts() {
            self.thresholds::<u16>(context, threads)?
        } else {
            self.thresholds::<u32>(context, threads)?
        };
        deliver_each(context, &task.region, sink, |position| {
            Ok(thresholds[self.whole.place_of(self.heaps.iter().map(|&heap| position[heap]))]
                .into())
        })
    }

    fn useful_threads(&self) -> f64 {
        self.expected_bands().min((self.whole.length as f64 / tuning::CELLS_PER_JOB as f64).ceil())
    }
}

/// A few bands, which follow each other down the stream.
struct Round<'a, C> {
    cones: &'a [Offsets],
    values: usize,
    level: Level,
    cells: PhantomData<&'a mut [Cell<C>]>,
}

impl<'a, C: Count> Grid for Round<'a, C> {
    type Slab = Band<'a, C>;
    type Line = &'a mut [Cell<C>];

    fn start(&self, _: u64) -> Self::Slab {
        Band::new(self.cones, self.values)
    }

    fn job(&self, band: &mut Self::Slab, cells: &mut Self::Line) -> Result<u64> {
        dispatch!(self.level, simd => band.pass(simd, cells));
        Ok(1)
    }
}
