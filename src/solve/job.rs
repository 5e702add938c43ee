//! One run of one engine, and what it will cost.

use std::sync::Arc;

use crate::engine::reach::Reach;
use crate::engine::sweep::Sweep;
use crate::engine::{Context, Cost, Region, Sink, heap, page_sides, search};
use crate::error::{Error, Result};
use crate::game::rulesets::Ruleset;
use crate::game::{Quantity, Shape};
use crate::table::{Baseline, PageWriter};

pub struct Job {
    engine: Engine,
    shape: Shape,
    region: Region,
    quantity: Quantity,
    pub cost: Cost,
}

pub enum Engine {
    Heap(Arc<Ruleset>),
    Search,
    Reach(Reach),
    Sweep(Sweep),
}

impl Job {
    pub fn new(
        context: &Context,
        engine: Engine,
        shape: &Shape,
        region: &Region,
        quantity: &Quantity,
    ) -> Self {
        let cost = match &engine {
            Engine::Heap(ruleset) => heap::cost(ruleset, region),
            Engine::Search => search::cost(context, shape, region, quantity),
            Engine::Reach(reach) => reach.cost(),
            Engine::Sweep(sweep) => sweep.cost(context.shortcuts),
        };
        Self {
            engine,
            shape: shape.clone(),
            region: region.clone(),
            quantity: quantity.clone(),
            cost,
        }
    }

    pub fn run(&self, context: &Context, sink: &dyn Sink) -> Result<()> {
        let is_unsaved = matches!(self.engine, Engine::Search | Engine::Reach(_));
        if is_unsaved && context.checkpoints.is_some() && self.cost.seconds > 60.0 {
            return Err(Error::bad_input(
                "only sweeps and games of one heap can be saved, and this long job is neither; leave --checkpoint out",
            ));
        }
        match &self.engine {
            Engine::Search => search::run(context, &self.shape, &self.region, &self.quantity, sink),
            Engine::Reach(reach) => reach.run(context, sink),
            Engine::Heap(ruleset) => heap::run(context, ruleset, &self.region, sink),
            Engine::Sweep(sweep) => sweep.run(context, sink),
        }
    }

    /// Whether it gives the same results.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.shape, &self.region, &self.quantity)
            == (&other.shape, &other.region, &other.quantity)
    }

    pub fn method(&self, context: &Context) -> &'static str {
        match self.engine {
            Engine::Heap(_) => "heap",
            Engine::Search if context.shortcuts => "search",
            Engine::Search => "definition",
            Engine::Reach(_) => "reach",
            Engine::Sweep(_) => "sweep",
        }
    }

    pub fn wall_seconds(&self, context: &Context) -> f64 {
        let useful_threads = match &self.engine {
            Engine::Sweep(sweep) => sweep.useful_threads(),
            Engine::Reach(reach) => reach.useful_threads(),
            _ => return self.cost.seconds,
        };
        self.cost.seconds / useful_threads.min(context.threads_for(self.cost.seconds) as f64)
    }

    pub fn page_writer<'a>(&self, context: &'a Context) -> PageWriter<'a> {
        let nears_depth = self.quantity == Quantity::Value
            && self.shape.is_of_nim_heaps()
            && context.convention.is_normal();
        let baseline = if nears_depth { Baseline::Depth } else { Baseline::Zero };
        PageWriter::new(&context.budget, context.level, &self.region, self.page_sides(), baseline)
    }

    fn page_sides(&self) -> Vec<u64> {
        match &self.engine {
            Engine::Sweep(sweep) => sweep.page_sides(),
            Engine::Reach(reach) => reach.page_sides(),
            _ => page_sides(&self.region),
        }
    }

    /// About how much memory the results take as pages.
    pub fn kept_bytes(&self) -> f64 {
        let mut pages = self.region.pages(&self.page_sides()).cells() as f64;
        let auxiliary = self.shape.as_auxiliary();
        if let (Engine::Sweep(sweep), Some(Some(heap))) =
            (&self.engine, auxiliary.as_ref().map(|heaps| heaps.auxiliary))
        {
            pages *= (sweep.unsaturated_layers() / self.region.sides()[heap] as f64).min(1.0);
        }
        // Nim, Auxiliary Nim and most heap games repeat their patterns. Other games are taken not to.
        let repeats = auxiliary.is_some() || matches!(self.engine, Engine::Heap(_));
        let patterns = if repeats { 0.0 } else { self.region.cells() as f64 };
        pages * PageWriter::BYTES_PER_PAGE as f64 + patterns
    }
}
