//! How [`Rays`] goes through its box, on any number of threads.
//!
//! For several threads the rows are cut into *strips*, each with rings of its own. A vector that takes k from the last heap leads out of a
//! strip from its first k cells. So the strip before hands on its last k tallies of each row, and those stand in the ring as k further cells.

use std::ops::Range;

use fearless_simd::Level;
use grundy_base::budget::Charge;
use grundy_base::error::Result;
use grundy_base::vectors::vectorised;
use grundy_base::watch::Watch;
use grundy_planner::{Block, Context, Engine, Region, Sink, Tabulation};

use super::rays::{PAGE, Rays, Ring, distance};
use crate::wavefront::{self, Grid};

const STAGE: &str = "counting options";
const JOB_SECONDS: f64 = 2e-4;
const STRIPS_PER_THREAD: u64 = 2;
/// With their margins, the rings take up to this many times the memory.
const ROOM_FOR_STRIPS: f64 = 4.0;
/// For a count, which keeps no page.
const LONG_PAGE: u64 = 1 << 16;

/// A line of the wavefront.
#[repr(align(128))]
struct Strip<'r> {
    /// Of the last heap.
    sizes: Range<u64>,
    rings: Vec<Ring<'r>>,
    /// How many wanted P-positions it has had, if they are only counted.
    lost: u64,
}

struct Slab {
    rows: Range<u64>,
    /// From the strip before.
    margins: Vec<u32>,
}

struct Jobs<'r> {
    rays: &'r Rays,
    level: Level,
    watch: &'r Watch,
    whole: &'r Region,
    wanted: &'r Region,
    /// None if the P-positions are only counted.
    sink: Option<&'r dyn Sink>,
    rows: u64,
    rows_per_slab: u64,
}

#[derive(Default)]
struct Buffers {
    results: Vec<u32>,
    lost: Vec<u64>,
}

impl Rays {
    pub fn solve(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        let wanted = &task.region;
        let whole = Region::from_sides(&wanted.ends());
        let last = whole.0.len() - 1;
        let row_length = whole.0[last].end;
        let rows = whole.cells() / row_length;
        let cost = self.cost(context, task);
        let threads = wavefront::Sharing::of(context, cost.seconds).threads as u64;
        let margin = self.vectors.iter().map(|vector| vector[last]).fold(1, u64::max);
        let is_shared = threads > 1
            && rows > threads
            && context.budget.fits(context.budget.used() as f64 + ROOM_FOR_STRIPS * cost.bytes);
        let most_strips = if is_shared { STRIPS_PER_THREAD * threads } else { 1 };
        let length = row_length.div_ceil(most_strips).max(margin).next_multiple_of(PAGE);
        let mut charge = context.budget.charge();
        let mut strips = Vec::new();
        for first in (0..row_length).step_by(length as usize) {
            strips.push(self.strip(&whole, first..row_length.min(first + length), &mut charge)?);
        }
        let per_job = JOB_SECONDS / cost.seconds * rows as f64 * strips.len() as f64;
        let rows_per_slab = wavefront::steps_per_slab(rows, per_job as u64, threads);
        let slabs = rows.div_ceil(rows_per_slab);
        if strips.len() > 1 {
            let per_row: u64 = self.vectors.iter().map(|vector| vector[last] * self.width).sum();
            let margins = wavefront::margins_held(slabs, threads) * rows_per_slab;
            charge.add((margins as f64 * per_row as f64) as usize * size_of::<u32>())?;
        }
        let tally = sink.as_tally().filter(|_| self.width == 1);
        let jobs = Jobs {
            rays: self,
            level: context.level,
            watch: &context.budget.watch,
            whole: &whole,
            wanted,
            sink: tally.is_none().then_some(sink),
            rows,
            rows_per_slab,
        };
        let report = |done: u64| context.report(STAGE, Some(done as f64 / whole.cells() as f64));
        match &mut strips[..] {
            // One row may be the whole job, so this reports as it goes along.
            [lone] => {
                jobs.go_through(&mut Slab { rows: 0..rows, margins: Vec::new() }, lone, &report)?
            }
            strips => wavefront::run(context, threads, &jobs, slabs, strips, report)?,
        }
        if let Some(tally) = tally {
            tally.add_outcomes(wanted.cells(), strips.iter().map(|strip| strip.lost).sum());
        }
        Ok(())
    }

    fn strip(&self, whole: &Region, sizes: Range<u64>, charge: &mut Charge) -> Result<Strip<'_>> {
        let last = whole.0.len() - 1;
        let mut rings = Vec::new();
        for vector in &self.vectors {
            let margin = if sizes.start > 0 { vector[last] } else { 0 };
            let mut held = whole.clone();
            held.0[last] = sizes.start - margin..sizes.end;
            let mut tallies = Vec::new();
            charge.lengthen(&mut tallies, (distance(&held, vector) * self.width) as usize)?;
            let is_along_row = vector[..last].iter().all(|&amount| amount == 0);
            rings.push(Ring { vector, is_along_row, tallies, place: 0, begin_below: 0 });
        }
        Ok(Strip { sizes, rings, lost: 0 })
    }
}

impl<'r> Grid for Jobs<'r> {
    type Slab = Slab;
    type Line = Strip<'r>;

    fn start(&self, slab: u64) -> Slab {
        let first = slab * self.rows_per_slab;
        Slab { rows: first..self.rows.min(first + self.rows_per_slab), margins: Vec::new() }
    }

    fn job(&self, slab: &mut Slab, strip: &mut Strip) -> Result<u64> {
        self.go_through(slab, strip, &|_| self.watch.poll())?;
        Ok((slab.rows.end - slab.rows.start) * (strip.sizes.end - strip.sizes.start))
    }
}

impl Jobs<'_> {
    /// `report` hears where in the box each page starts.
    fn go_through(
        &self,
        slab: &mut Slab,
        strip: &mut Strip,
        report: &dyn Fn(u64) -> Result<()>,
    ) -> Result<()> {
        let last = self.whole.0.len() - 1;
        let row_length = self.whole.0[last].end;
        let width = self.rays.width as usize;
        let given = std::mem::take(&mut slab.margins);
        let mut given = &given[..];
        let mut buffers = Buffers::default();
        let page_length = if self.sink.is_some() { PAGE } else { LONG_PAGE };
        for row in slab.rows.clone() {
            let mut page = Region::at(&self.whole.position_at(row * row_length));
            for ring in &mut strip.rings {
                let has_room = (0..last).all(|heap| page.0[heap].start >= ring.vector[heap]);
                ring.begin_below = if has_room { ring.vector[last] } else { u64::MAX };
                if strip.sizes.start > 0 {
                    let margin = given.split_off(..ring.vector[last] as usize * width);
                    ring.take_over(margin.expect("the strip before has handed it on"));
                }
            }
            for first in strip.sizes.clone().step_by(page_length as usize) {
                report(row * row_length + first)?;
                page.0[last] = first..strip.sizes.end.min(first + page_length);
                self.solve_page(&page, strip, &mut buffers)?;
            }
            if strip.sizes.end < row_length {
                for ring in &strip.rings {
                    ring.hand_on(ring.vector[last] as usize * width, &mut slab.margins);
                }
            }
        }
        Ok(())
    }

    fn solve_page(&self, page: &Region, strip: &mut Strip, buffers: &mut Buffers) -> Result<()> {
        let Buffers { results, lost } = buffers;
        let last = page.0.len() - 1;
        let sizes = page.0[last].clone();
        results.clear();
        lost.clear();
        if self.rays.width > 1 {
            results.extend(sizes.clone().map(|size| self.rays.next_value(&mut strip.rings, size)));
        } else {
            vectorised(
                self.level,
                #[inline(always)]
                || self.rays.find_lost(&mut strip.rings, sizes.clone(), lost),
            );
        }
        let Some(sink) = self.sink else {
            let counted = page.intersection(self.wanted).map_or(0..0, |page| page.0[last].clone());
            strip.lost += lost.iter().filter(|size| counted.contains(size)).count() as u64;
            return Ok(());
        };
        results.resize(page.cells() as usize, 1);
        lost.iter().for_each(|size| results[(size - sizes.start) as usize] = 0);
        let block =
            Block { strides: page.strides(), region: page.clone(), base: 0, offsets: results };
        block.clipped(self.wanted).map_or(Ok(()), |block| sink.block(&block))
    }
}
