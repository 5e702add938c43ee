//! Reach sets: the mex without a visit to any option. `docs/inside/engines.md` has the argument.
//!
//! For each [`Cone`] of moves, each position keeps a bit set: its own value, and the sets one generator down.
//! What it reaches through the cone is then the set one apex down, the mex is the first zero of the union of
//! those, and the time goes with the width of a set and not with the number of options.
//!
//! In Nim on two heaps the cones are "lower the first" and "lower the second". The set of the first at (5, 3) has
//! the values of (5, 3), (4, 3), …, (0, 3). It is the set at (4, 3) with one more value, and it is all that (6, 3)
//! needs to know of that heap.
//!
//! The engine steps along its longest heap, a *column* at a time, and through a column by *lines* along its
//! next longest. Columns are cut across a third heap into *strips*, which form a wavefront for the threads.

mod line;
mod strip;
pub mod tuning;

use std::cmp::Reverse;

use fearless_simd::Level;
use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::order::PutInOrder;
use grundy_base::vectors::vectorised;
use grundy_games::expression::Quantity;
use grundy_games::game::{Cone, Convention, FreeHeap};
use grundy_planner::{
    Block, Context, Engine, Method, Offers, Region, Session, Sink, Tabulation, Task, offers_of,
    page_sides,
};
use smallvec::smallvec;

use self::strip::Strip;
use super::wavefront::{self, Grid};

/// The window of values moves by half a word, so that a narrow one always fits a single word.
const SLIDE: u64 = 32;
const WORD_BITS: u32 = u64::BITS;
const WORD_BYTES: usize = size_of::<u64>();
/// With fewer words in a set, every value fits a block's offsets.
const TOO_MANY_WORDS: u64 = 1 << 24;

#[derive(Clone, Copy, PartialEq)]
enum Asked {
    Values,
    /// Every value but 0 counts as 1. A set is then one word.
    Outcomes,
}

/// The values that a set has room for.
struct Window {
    /// Where known, how far below the column's number a value can lie. The window then slides.
    lag: Option<u64>,
    words: u64,
}

/// How a region is laid out.
pub struct Reach {
    wanted: Region,
    /// The heap of each axis: the columns' first, then the strips', and the lines' last. None is a heap of 0.
    heaps: Vec<Option<usize>>,
    /// How many sizes each axis runs through, from 0.
    lengths: Vec<u64>,
    /// By axis, not by heap.
    cones: Vec<Cone>,
    window: Window,
    asked: Asked,
    convention: Convention,
    /// The extent of one job along the first two axes.
    columns: u64,
    rows: u64,
}

impl Window {
    /// `order` has the heaps, the one that numbers the columns first.
    fn new(context: &Context, task: &Tabulation, cones: &[Cone], order: &[usize]) -> Self {
        let ends = task.region.ends();
        let depth = task.region.greatest_depth();
        let lag = lag(context, task, cones, order);
        let span = match lag {
            // No value of a column is above its depth.
            Some(lag) => (SLIDE + depth - ends[order[0]]).saturating_add(lag),
            None => greatest_value(cones, &ends) + u64::from(context.convention.terminal_value()),
        };
        let words = span.min(depth + 1) / u64::from(WORD_BITS) + 1;
        Self { lag: lag.filter(|_| span < depth), words }
    }
}

/// How far below a column's number its values can lie, if a theorem says.
fn lag(context: &Context, task: &Tabulation, cones: &[Cone], order: &[usize]) -> Option<u64> {
    let ends = task.region.ends();
    match task.shape.as_auxiliary() {
        _ if !context.shortcuts => None,
        // By the bounds, the other Nim heaps lower a value by at most their sum.
        Some(heaps) if context.convention.is_normal() => {
            let others = order[1..].iter().filter(|heap| heaps.nim.contains(heap));
            Some(others.map(|&heap| ends[heap] - 1).sum())
        }
        _ => FreeHeap::within(cones, &ends, order[0], context.convention).map(|free| free.lag),
    }
}

/// The heaps in the order of the axes. The longest numbers the columns, so that the memory does not grow with it,
/// and the next longest runs along the lines, where the loops are. `within_columns` may not number the columns.
fn axis_order(ends: &[u64], within_columns: Option<usize>) -> Vec<usize> {
    let mut order: Vec<usize> = (0..ends.len()).collect();
    order.order_by_key(|&heap| Reverse((Some(heap) != within_columns, ends[heap])));
    order[1..].order_by_key(|&heap| Reverse(ends[heap]));
    order[1..].rotate_left(1);
    order
}

impl Reach {
    fn new(context: &Context, task: &Tabulation, asked: Asked) -> Option<Self> {
        let ends = task.region.ends();
        let cones = task.shape.cones(&ends).filter(|_| ends.len() > 1)?;
        // The window can slide only along a Nim heap.
        let may_slide = context.has_normal_theory() && asked == Asked::Values;
        let auxiliary = task.shape.as_auxiliary().and_then(|heaps| heaps.auxiliary);
        let order = axis_order(&ends, auxiliary.filter(|_| may_slide));
        let window = match asked {
            Asked::Values => Window::new(context, task, &cones, &order),
            Asked::Outcomes => Window { lag: None, words: 1 },
        };

        // There are always three axes or more, so two heaps get an empty one for the strips or for the lines.
        let mut heaps: Vec<_> = order.into_iter().map(Some).collect();
        if heaps.len() == 2 {
            heaps.insert(if window.words < tuning::WIDE_SET { 1 } else { 2 }, None);
        }
        let by_axis = |vector: &Vec<u64>| {
            heaps.iter().map(|heap| heap.map_or(0, |heap| vector[heap])).collect()
        };
        let mut reach = Self {
            wanted: task.region.clone(),
            lengths: heaps.iter().map(|heap| heap.map_or(1, |heap| ends[heap])).collect(),
            cones: cones.iter().map(|cone| cone.mapped(by_axis)).collect(),
            heaps,
            window,
            asked,
            convention: context.convention,
            columns: 1,
            rows: 1,
        };
        reach.cut(context);
        Some(reach)
    }

    /// Chooses the extent of a job: a strip whose sets stay in the cache, for enough columns to be worth a hand-over.
    fn cut(&mut self, context: &Context) {
        let threads = context.threads_for(self.seconds()) as f64;
        let for_threads = if threads > 1.0 { tuning::STRIPS_PER_THREAD * threads } else { 1.0 };
        let strips = (self.set_bytes() / tuning::STRIP_BYTES).max(for_threads);

        let length = self.lengths[1] as f64;
        let words_per_row = self.cells_in(2..) * self.window.words as f64;
        let halo = self.cones.iter().map(|cone| extent(cone, 1)).fold(0, u64::max);
        let rows = (length / strips)
            .max(tuning::ROWS_PER_HALO_ROW * halo as f64)
            .max(tuning::LEAST_WORDS_PER_STRIP / words_per_row);
        self.rows = (rows.clamp(1.0, length) as u64).next_power_of_two();

        let columns = (tuning::WORDS_PER_JOB / (self.rows as f64 * words_per_row))
            .clamp(tuning::FEWEST_COLUMNS, tuning::MOST_COLUMNS);
        self.columns = (columns as u64).min(self.lengths[0]).next_power_of_two();
    }

    fn cells_in_line(&self) -> f64 {
        self.cells_in(self.lengths.len() - 1..)
    }

    fn bytes_per_set(&self) -> f64 {
        WORD_BYTES as f64 * self.window.words as f64
    }

    fn cells_in(&self, axes: std::ops::RangeFrom<usize>) -> f64 {
        self.lengths[axes].iter().map(|&length| length as f64).product()
    }

    fn strips(&self) -> u64 {
        self.lengths[1].div_ceil(self.rows)
    }

    /// What the rings take. A cone keeps as many layers of the first axis that it lowers as it reaches back.
    fn set_bytes(&self) -> f64 {
        let cells = |cone: &Cone| {
            let lowered = (0..self.lengths.len() - 1).find(|&axis| extent(cone, axis) > 0);
            lowered.map_or(self.cells_in_line(), |axis| {
                let layers = extent(cone, axis) as f64 + tuning::SPARE_LAYERS_OF_RING;
                layers * self.cells_in(axis + 1..)
            })
        };
        self.bytes_per_set() * self.cones.iter().map(cells).sum::<f64>()
    }

    fn seconds(&self) -> f64 {
        let terms = |cone: &Cone| {
            cone.generators.len() + if cone.is_closed() { 0 } else { cone.apexes.len() }
        };
        let terms = self.cones.iter().map(terms).sum::<usize>() as f64;
        let cells = self.cells_in(0..);
        let words = self.window.words as f64;
        let lines = cells / self.cells_in_line();
        let per_line = tuning::SECONDS_PER_LINE + tuning::SECONDS_PER_LINE_AND_TERM * terms;
        let per_word = tuning::SECONDS_PER_WORD + tuning::SECONDS_PER_WORD_AND_TERM * terms;
        lines * per_line + cells * (tuning::SECONDS_PER_CELL + words * per_word)
    }

    /// The least value that the window holds at `column`.
    fn floor(&self, column: u64) -> u64 {
        self.window.lag.map_or(0, |lag| column.saturating_sub(lag) / SLIDE * SLIDE)
    }
}

/// This engine as a strategy.
pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    offers_of(session, task, Reach::for_task)
}

impl Reach {
    /// It takes the values or the outcomes of a game that has two heaps or more, and is made of cones.
    fn for_task(context: &Context, task: &Tabulation) -> Option<Self> {
        if !context.allows(Method::Reach) {
            return None;
        }
        match task.quantity {
            Quantity::Value => Self::new(context, task, Asked::Values),
            Quantity::Outcome if context.shortcuts => Self::new(context, task, Asked::Outcomes),
            _ => None,
        }
    }
}

impl Engine for Reach {
    fn name(&self, _: &Context) -> &'static str {
        "reach"
    }

    fn cost(&self, _: &Context, _: &Tabulation) -> Cost {
        let seconds = self.seconds();
        if self.window.words >= TOO_MANY_WORDS {
            return Cost { seconds, bytes: f64::INFINITY };
        }
        let offsets = size_of::<u32>() as f64 * self.columns as f64 * self.cells_in(1..);
        // Each strip's line has two sets for each cell.
        let lines = self.strips() as f64 * 2.0 * self.bytes_per_set() * self.cells_in_line();
        Cost { seconds, bytes: self.set_bytes() + offsets + lines }
    }

    fn run(&self, context: &Context, _: &Tabulation, sink: &dyn Sink) -> Result<()> {
        let mut charge = context.budget.charge();
        let strips = (0..self.strips()).map(|number| Strip::new(self, number, &mut charge));
        let mut strips = strips.collect::<Result<Vec<_>>>()?;
        let threads = context.threads_for(self.seconds()) as u64;
        let slabs = self.lengths[0].div_ceil(self.columns);
        let columns_under_way = self.columns * wavefront::slabs_under_way(slabs, threads);
        charge.add(WORD_BYTES * strips[0].halo_words() * columns_under_way as usize)?;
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
    fn page_sides(&self, _: &Tabulation) -> Vec<u64> {
        let mut sides = self.wanted.sides();
        for (heap, extent) in self.heaps.iter().zip([self.columns, self.rows]) {
            if let Some(heap) = *heap {
                sides[heap] = sides[heap].min(extent);
            }
        }
        page_sides(&Region::from_sides(&sides))
    }
}

/// The most that a vector of the cone takes along one axis.
fn extent(cone: &Cone, axis: usize) -> u64 {
    cone.generators.iter().chain(&cone.apexes).map(|vector| vector[axis]).fold(0, u64::max)
}

/// A value is at most the length of the longest play, and at most the number of options.
fn greatest_value(cones: &[Cone], ends: &[u64]) -> u64 {
    let apexes = cones.iter().flat_map(|cone| &cone.apexes);
    // Where no move fits, every position is terminal.
    let Some(least_taken) = apexes.map(|apex| apex.iter().sum::<u64>()).min() else { return 0 };
    let multiples = |generator: &Vec<u64>| {
        let lowered = ends.iter().zip(generator).filter(|(_, amount)| **amount > 0);
        let counts = lowered.map(|(end, &amount)| end.div_ceil(amount));
        counts.min().expect("a generator lowers some heap")
    };
    let options = |cone: &Cone| {
        cone.generators.iter().map(multiples).fold(cone.apexes.len() as u64, u64::saturating_mul)
    };
    let tokens: u64 = ends.iter().map(|end| end - 1).sum();
    cones.iter().map(options).fold(0, u64::saturating_add).min(tokens / least_taken)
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
        let reach = self.reach;
        let halo = strip.halo_words();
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
        layout.0[0] = slab.columns.clone();
        layout.0[1] = strip.rows.clone();
        let mut region = reach.wanted.clone();
        let mut strides = smallvec![0; reach.wanted.0.len()];
        for ((heap, range), stride) in reach.heaps.iter().zip(&layout.0).zip(layout.strides()) {
            if let Some(heap) = *heap {
                region.0[heap] = range.clone();
                strides[heap] = stride;
            }
        }
        let block = Block { region, strides, base, offsets: &strip.offsets };
        block.clipped(&reach.wanted).map_or(Ok(()), |block| self.sink.block(&block))?;
        Ok(1)
    }
}
