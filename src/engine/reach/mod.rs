//! Reach sets: the mex without a visit to any option. `docs/engines.md` has the argument.
//!
//! For each [`Cone`] of moves, each position keeps a bit set: its own value, and the sets one generator down.
//! What it reaches through the cone is then the set one apex down, the mex is the first zero of the union of
//! those, and the time goes with the width of a set and not with the number of options.
//!
//! The engine steps along its longest heap, a *column* at a time, and through a column by *lines* along its
//! next longest. Columns are cut across a third heap into *strips*, which form a wavefront for the threads.

mod line;
mod strip;

use fearless_simd::Level;
use smallvec::smallvec;

use self::strip::Strip;
use super::tuning::reach as tuning;
use super::wavefront::{self, Grid};
use super::{Block, Context, Cost, Engine, Region, Sink, Task, page_sides, vectorised};
use crate::error::Result;
use crate::expression::Quantity;
use crate::game::{Cone, Convention};

/// The window of values moves by half a word, so that a narrow one always fits a single word.
const SLIDE: u64 = 32;
/// With two heaps and sets of this many words, one cell is work enough to be a line, which frees a heap for strips.
const WIDE: u64 = 48;

/// How a region is laid out.
pub struct Reach {
    wanted: Region,
    /// The heap of each axis: the columns' first, then the strips', and the lines' last. None is a heap of 0.
    heaps: Vec<Option<usize>>,
    /// How many sizes each axis runs through, from 0.
    lengths: Vec<u64>,
    /// By axis, not by heap.
    cones: Vec<Cone>,
    /// Where known, how far below the column's number a value can lie. The window then slides.
    lag: Option<u64>,
    /// The words in one set.
    words: u64,
    only_outcome: bool,
    convention: Convention,
    /// The extent of one job along the first two axes.
    columns: u64,
    rows: u64,
}

impl Reach {
    fn new(context: &Context, Task { shape, region: wanted, quantity }: &Task) -> Option<Self> {
        let only_outcome = *quantity == Quantity::Outcome;
        let ends: Vec<_> = wanted.0.iter().map(|range| range.end).collect();
        let cones = shape.cones(&ends).filter(|_| ends.len() > 1)?;
        let has_bounds = context.has_normal_theory() && !only_outcome;
        let auxiliary = shape.as_auxiliary().filter(|_| has_bounds);
        let is_nim = |heap| auxiliary.as_ref().is_none_or(|heaps| heaps.auxiliary != Some(heap));
        let mut order: Vec<usize> = (0..ends.len()).collect();
        order.sort_by_key(|&heap| std::cmp::Reverse((is_nim(heap), ends[heap])));
        order[1..].sort_by_key(|&heap| std::cmp::Reverse(ends[heap]));
        order[1..].rotate_left(1);

        let others: u64 =
            order[1..].iter().filter(|&&heap| is_nim(heap)).map(|&heap| ends[heap] - 1).sum();
        let lag = match auxiliary {
            // By the bounds, the other Nim heaps lower a value by at most their sum.
            Some(_) => Some(others),
            // Landman's bound.
            None => (has_bounds && shape.is_wythoff()).then_some(2 * others),
        };
        let depth = wanted.greatest_depth();
        let sliding = lag.map(|lag| SLIDE + lag + depth - ends[order[0]]);
        let span = sliding.unwrap_or(
            greatest_value(&cones, &ends) + u64::from(context.convention.terminal_value()),
        );
        let words = if only_outcome { 1 } else { span.min(depth + 1) / 64 + 1 };
        let lag = lag.filter(|_| span < depth);

        let mut heaps: Vec<_> = order.into_iter().map(Some).collect();
        if heaps.len() == 2 {
            heaps.insert(if words < WIDE { 1 } else { 2 }, None);
        }
        let by_axis = |vector: &Vec<u64>| {
            heaps.iter().map(|heap| heap.map_or(0, |heap| vector[heap])).collect()
        };
        let turned = |cone: &Cone| Cone {
            generators: cone.generators.iter().map(by_axis).collect(),
            apexes: cone.apexes.iter().map(by_axis).collect(),
        };
        let mut reach = Self {
            wanted: wanted.clone(),
            lengths: heaps.iter().map(|heap| heap.map_or(1, |heap| ends[heap])).collect(),
            cones: cones.iter().map(turned).collect(),
            heaps,
            lag,
            words,
            only_outcome,
            convention: context.convention,
            columns: 1,
            rows: 1,
        };
        reach.cut(context);
        Some(reach)
    }

    /// Chooses the extent of a job.
    fn cut(&mut self, context: &Context) {
        let (length, threads) =
            (self.lengths[1] as f64, context.threads_for(self.seconds()) as f64);
        let strips = (self.set_bytes() / tuning::STRIP_BYTES).max(if threads > 1.0 {
            2.0 * threads
        } else {
            1.0
        });
        let row_cells = self.cells_in(2..);
        let halo = self.cones.iter().map(|cone| extent(cone, 1)).max().unwrap_or(0);
        let rows = (length / strips)
            .max(4.0 * halo as f64)
            .max(tuning::LEAST_WORDS_PER_STRIP / (row_cells * self.words as f64));
        self.rows = (rows.clamp(1.0, length) as u64).next_power_of_two();
        let columns = (tuning::WORDS_PER_JOB / (self.rows as f64 * row_cells * self.words as f64))
            .clamp(4.0, 4096.0);
        self.columns = (columns as u64).min(self.lengths[0]).next_power_of_two();
    }

    fn cells_in(&self, axes: std::ops::RangeFrom<usize>) -> f64 {
        self.lengths[axes].iter().map(|&length| length as f64).product()
    }

    fn strips(&self) -> u64 {
        self.lengths[1].div_ceil(self.rows)
    }

    fn set_bytes(&self) -> f64 {
        let cells = |cone: &Cone| {
            let kept = (0..self.lengths.len() - 1).find(|&axis| extent(cone, axis) > 0);
            let line = self.cells_in(self.lengths.len() - 1..);
            kept.map_or(line, |axis| (extent(cone, axis) as f64 + 0.1) * self.cells_in(axis + 1..))
        };
        8.0 * self.words as f64 * self.cones.iter().map(cells).sum::<f64>()
    }

    fn seconds(&self) -> f64 {
        let terms = |cone: &Cone| {
            cone.generators.len() + if cone.is_closed() { 0 } else { cone.apexes.len() }
        };
        let terms = self.cones.iter().map(terms).sum::<usize>() as f64;
        let (cells, words) = (self.cells_in(0..), self.words as f64);
        let lines = cells / self.cells_in(self.lengths.len() - 1..);
        let per_line = tuning::SECONDS_PER_LINE + tuning::SECONDS_PER_LINE_AND_TERM * terms;
        let per_word = tuning::SECONDS_PER_WORD + tuning::SECONDS_PER_WORD_AND_TERM * terms;
        lines * per_line + cells * (tuning::SECONDS_PER_CELL + words * per_word)
    }

    /// The least value that the window holds at `column`.
    fn floor(&self, column: u64) -> u64 {
        self.lag.map_or(0, |lag| column.saturating_sub(lag) / SLIDE * SLIDE)
    }
}

impl Engine for Reach {
    /// It takes the values or the outcomes of a game that has two heaps or more, and is made of cones.
    fn for_task(context: &Context, task: &Task) -> Option<Self> {
        let is_asked = [Quantity::Value, Quantity::Outcome].contains(&task.quantity);
        is_asked.then(|| Self::new(context, task)).flatten()
    }

    fn name(&self, _: &Context) -> &'static str {
        "reach"
    }

    fn cost(&self, _: &Context, _: &Task) -> Cost {
        // A value must fit a block's offsets.
        let overflow = if self.words < 1 << 24 { 0.0 } else { f64::INFINITY };
        let offsets = 4.0 * self.columns as f64 * self.cells_in(1..);
        let lines = 16.0
            * (self.strips() as f64)
            * self.words as f64
            * self.cells_in(self.lengths.len() - 1..);
        Cost { seconds: self.seconds(), bytes: self.set_bytes() + offsets + lines + overflow }
    }

    fn run(&self, context: &Context, _: &Task, sink: &dyn Sink) -> Result<()> {
        let mut charge = context.budget.charge();
        let strips = (0..self.strips()).map(|number| Strip::new(self, number, &mut charge));
        let mut strips = strips.collect::<Result<Vec<_>>>()?;
        let (threads, slabs) =
            (context.threads_for(self.seconds()) as u64, self.lengths[0].div_ceil(self.columns));
        charge
            .add(8 * strips[0].halo_words() * (self.columns * slabs.min(4 * threads)) as usize)?;
        let jobs = slabs as f64 * strips.len() as f64;
        let grid = Jobs { reach: self, level: context.level, sink };
        wavefront::run(context, threads, &grid, slabs, &mut strips, |done| {
            context.report("reach sets", Some(done as f64 / jobs))
        })
    }

    fn useful_threads(&self) -> f64 {
        self.strips().min(self.lengths[0].div_ceil(self.columns)) as f64
    }

    /// No page is larger than a job.
    fn page_sides(&self, _: &Task) -> Vec<u64> {
        let mut sides = self.wanted.sides();
        for (heap, extent) in self
            .heaps
            .iter()
            .flatten()
            .zip([self.columns, self.rows])
            .take(1 + usize::from(self.heaps[1].is_some()))
        {
            sides[*heap] = sides[*heap].min(extent);
        }
        page_sides(&Region::from_sides(&sides))
    }
}

/// The most that a vector of the cone takes along one axis.
fn extent(cone: &Cone, axis: usize) -> u64 {
    cone.generators.iter().chain(&cone.apexes).map(|vector| vector[axis]).max().unwrap_or(0)
}

/// A value is at most the length of the longest play, and at most the number of options.
fn greatest_value(cones: &[Cone], ends: &[u64]) -> u64 {
    let least_taken =
        cones.iter().flat_map(|cone| &cone.apexes).map(|apex| apex.iter().sum::<u64>()).min();
    let multiples = |generator: &Vec<u64>| {
        let lowered = ends.iter().zip(generator).filter(|(_, amount)| **amount > 0);
        lowered.map(|(end, &amount)| end.div_ceil(amount)).min().unwrap_or(1)
    };
    let options = |cone: &Cone| {
        cone.generators.iter().map(multiples).fold(cone.apexes.len() as u64, u64::saturating_mul)
    };
    let tokens: u64 = ends.iter().map(|end| end - 1).sum();
    cones.iter().map(options).fold(0, u64::saturating_add).min(tokens / least_taken.unwrap_or(1))
}

struct Jobs<'a> {
    reach: &'a Reach,
    level: Level,
    sink: &'a dyn Sink,
}

/// A few columns, on their way through the strips.
struct Slab {
    columns: std::ops::Range<u64>,
    /// For each column, the sets of the last rows of the strip before.
    halos: Vec<u64>,
}

impl<'a> Grid for Jobs<'a> {
    type Slab = Slab;
    type Line = Strip<'a>;

    fn start(&self, slab: u64) -> Slab {
        let Reach { columns, lengths, .. } = self.reach;
        Slab { columns: slab * columns..lengths[0].min((slab + 1) * columns), halos: Vec::new() }
    }

    fn job(&self, slab: &mut Slab, strip: &mut Strip<'a>) -> Result<u64> {
        let (reach, halo) = (self.reach, strip.halo_words());
        slab.halos.resize(halo * reach.columns as usize, 0);
        let base = reach.floor(slab.columns.start);
        vectorised(
            self.level,
            #[inline(always)]
            || {
                for (number, column) in slab.columns.clone().enumerate() {
                    strip.step(column, number, base, &mut slab.halos[number * halo..][..halo]);
                }
            },
        );
        let mut layout = Region::from_sides(&reach.lengths);
        (layout.0[0], layout.0[1]) = (slab.columns.clone(), strip.rows.clone());
        let (mut region, mut strides) = (reach.wanted.clone(), smallvec![0; reach.wanted.0.len()]);
        for ((heap, range), stride) in reach.heaps.iter().zip(&layout.0).zip(layout.strides()) {
            if let Some(heap) = *heap {
                (region.0[heap], strides[heap]) = (range.clone(), stride);
            }
        }
        let block = Block { region, strides, base, offsets: &strip.offsets };
        block.clipped(&reach.wanted).map_or(Ok(()), |block| self.sink.block(&block))?;
        Ok(1)
    }
}
