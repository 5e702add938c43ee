//! The strips of a box as a wavefront. They are its lines, and some crossings are a slab of it.

use fearless_simd::Level;
use grundy_base::error::Result;
use grundy_base::watch::Watch;
use grundy_games::game::Convention;
use grundy_planner::Context;
use itertools::Itertools;

use super::frame::Guard;
use super::pass::{Progress, Visitor};
use super::rows::Rows;
use super::store::Store;
use crate::wavefront::{self, Grid};

const STAGE: &str = "solving rows";

pub struct Cut {
    pub strips: Vec<Rows>,
    threads: u64,
    crossings: u64,
    crossings_per_slab: u64,
}

impl Cut {
    pub fn new(strips: Vec<Rows>, threads: u64) -> Self {
        let crossings = strips[0].strip.crossings();
        let per_job = strips[0].per_job().div_ceil(strips[0].strip.rows_per_crossing());
        let crossings_per_slab = wavefront::steps_per_slab(crossings, per_job, threads);
        Self { strips, threads, crossings, crossings_per_slab }
    }

    fn slabs(&self) -> u64 {
        self.crossings.div_ceil(self.crossings_per_slab)
    }

    pub fn bytes(&self) -> f64 {
        let margin = self.strips[0].handed_on_per_crossing() * size_of::<u64>();
        let margins = wavefront::margins_held(self.slabs(), self.threads);
        let of_margins = margin as f64 * (margins * self.crossings_per_slab) as f64;
        of_margins + self.strips.iter().map(Store::bytes).sum::<f64>()
    }

    /// Each strip has a visitor.
    pub fn solve<'p>(
        &'p self,
        context: &'p Context,
        wanted: &'p Guard,
        visitors: Vec<Box<Visitor<'p>>>,
    ) -> Result<()> {
        let mut charge = context.budget.charge();
        charge.add(self.bytes() as usize)?;
        let strips = self.strips.iter().zip(visitors);
        let mut strips = strips.map(|(rows, visit)| Progress::new(rows, visit)).collect_vec();
        let total = self.crossings as f64 * strips.len() as f64;
        let Context { level, convention, .. } = *context;
        let jobs = Jobs { cut: self, wanted, how: (level, convention, &context.budget.watch) };
        context.advance(STAGE, 0.0)?;
        wavefront::run(context, self.threads, &jobs, self.slabs(), &mut strips, |done| {
            context.advance(STAGE, done as f64 / total)
        })
    }
}

struct Jobs<'p> {
    cut: &'p Cut,
    wanted: &'p Guard,
    how: (Level, Convention, &'p Watch),
}

struct Slab {
    crossings: u64,
    /// From the strip before.
    margins: Vec<u64>,
}

impl<'p> Grid for Jobs<'p> {
    type Slab = Slab;
    type Line = Progress<'p>;

    fn start(&self, slab: u64) -> Slab {
        let Cut { crossings, crossings_per_slab, .. } = *self.cut;
        let crossings = crossings_per_slab.min(crossings - slab * crossings_per_slab);
        Slab { crossings, margins: Vec::new() }
    }

    fn job(&self, slab: &mut Slab, strip: &mut Progress) -> Result<u64> {
        slab.margins = strip.advance(self.how, self.wanted, slab.crossings, &slab.margins)?;
        Ok(slab.crossings)
    }
}
