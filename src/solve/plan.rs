//! The planner: from a game's shape and a region to formulas, engine jobs and what they will cost.

use super::{Method, Session};
use crate::engine::reach::Reach;
use crate::engine::sweep::Sweep;
use crate::engine::{Context, Cost, Region, Sink, page_sides, search};
use crate::error::{Error, Result};
use crate::game::{Operator, Quantity, Shape};
use crate::table::{Baseline, Operation, PageWriter, Part, Source};

pub type Plan = Source<Job>;

/// One run of one engine.
pub struct Job {
    engine: Engine,
    shape: Shape,
    region: Region,
    quantity: Quantity,
    pub cost: Cost,
}

enum Engine {
    Search,
    Reach(Reach),
    Sweep(Sweep),
}

impl Job {
    fn new(
        cost: Cost,
        engine: Engine,
        shape: &Shape,
        region: &Region,
        quantity: &Quantity,
    ) -> Self {
        Self {
            engine,
            shape: shape.clone(),
            region: region.clone(),
            quantity: quantity.clone(),
            cost,
        }
    }

    pub fn run(&self, context: &Context, sink: &dyn Sink) -> Result<()> {
        match &self.engine {
            Engine::Search => search::run(context, &self.shape, &self.region, &self.quantity, sink),
            Engine::Reach(reach) => reach.run(context, &self.shape.facets(), sink),
            Engine::Sweep(sweep) => sweep.run(context, sink),
        }
    }

    pub fn method(&self) -> Method {
        match self.engine {
            Engine::Search => Method::Definition,
            Engine::Reach(_) => Method::Reach,
            Engine::Sweep(_) => Method::Sweep,
        }
    }

    pub fn wall_seconds(&self, session: &Session) -> f64 {
        let threads = session.context.threads_for(self.cost.seconds);
        match &self.engine {
            Engine::Sweep(sweep) => self.cost.seconds / sweep.useful_threads().min(threads as f64),
            _ => self.cost.seconds,
        }
    }

    pub fn page_writer<'a>(&self, context: &'a Context) -> PageWriter<'a> {
        let baseline =
            if self.quantity == Quantity::Value { Baseline::Depth } else { Baseline::Zero };
        PageWriter::new(&context.budget, context.level, &self.region, self.page_sides(), baseline)
    }

    fn page_sides(&self) -> Vec<u64> {
        match &self.engine {
            Engine::Sweep(sweep) => sweep.page_sides(),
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
        // Nim and Auxiliary Nim repeat their patterns. Other games are taken not to.
        let patterns = if auxiliary.is_some() { 0.0 } else { self.region.cells() as f64 };
        pages * PageWriter::BYTES_PER_PAGE as f64 + patterns
    }
}

pub struct Planner<'a> {
    pub session: &'a Session<'a>,
}

impl Planner<'_> {
    pub fn plan(&self, shape: &Shape, region: &Region, quantity: &Quantity) -> Result<Plan> {
        if self.session.method == Method::Definition {
            return Ok(self.search(shape, region, quantity));
        }
        let normal = if self.session.context.shortcuts {
            shape.normal(&|heap| region.0[heap].end == 1)
        } else {
            shape.clone()
        };
        self.plan_part(&normal, region, quantity)
            .map(|part| Source::Combined(Operation::Xor, vec![part]))
    }

    fn plan_part(&self, shape: &Shape, region: &Region, quantity: &Quantity) -> Result<Part<Job>> {
        let (shape, groups) = shape.standalone();
        Ok(Part { source: self.plan_normal(&shape, &region.merged(&groups), quantity)?, groups })
    }

    fn plan_normal(&self, shape: &Shape, region: &Region, quantity: &Quantity) -> Result<Plan> {
        let whole = |source| Part { groups: shape.groups(), source };
        let values = || self.plan_normal(shape, region, &Quantity::Value).map(whole);
        let each = |operation, parts: &[Shape]| {
            let parts = parts.iter().map(|part| self.plan_part(part, region, quantity));
            Ok(Source::Combined(operation, parts.collect::<Result<_>>()?))
        };
        let shortcuts = self.session.context.shortcuts;
        match (quantity, shape) {
            (Quantity::Depth, _) => Ok(Source::Depth),
            (Quantity::Deficit, _) => {
                Ok(Source::Combined(Operation::Excess, vec![whole(Source::Depth), values()?]))
            }

            // A selective compound is a P-position only when every part is.
            (Quantity::Outcome, Shape::Compound(Operator::Selective, parts)) if shortcuts => {
                each(Operation::Any, parts)
            }
            (Quantity::Outcome, _) => Ok(Source::Combined(Operation::Any, vec![values()?])),

            (Quantity::Value, Shape::Nim(_)) if shortcuts => Ok(Source::Depth),
            (Quantity::Value, Shape::Compound(Operator::Disjunctive, parts)) if shortcuts => {
                each(Operation::Xor, parts)
            }
            (Quantity::Value, _) => self.values(shape, region),

            (Quantity::Threshold, _) if !shortcuts => Ok(self.search(shape, region, quantity)),
            (Quantity::Threshold, _) if region.0.len() < 2 => each(Operation::Xor, &[]),
            // A Nim heap that is already beside the game counts towards its threshold.
            (Quantity::Threshold, _) if let Some((heaps, rest)) = shape.beside_nim() => {
                let beside =
                    self.plan_part(&Shape::Nim(heaps.to_vec()), region, &Quantity::Depth)?;
                let rest = self.plan_part(&rest, region, quantity)?;
                Ok(Source::Combined(Operation::Excess, vec![rest, beside]))
            }
            (Quantity::Threshold, _) => {
                match (self.session.method, self.sweep(shape, region, quantity)) {
                    (Method::Automatic | Method::Sweep, Some(job)) => Ok(Source::Engine(job)),
                    (Method::Automatic, None) => Ok(self.search(shape, region, quantity)),
                    _ => Err(self.unsuited(quantity)),
                }
            }
        }
    }

    /// The quickest engine that fits the memory.
    fn values(&self, shape: &Shape, region: &Region) -> Result<Plan> {
        if region.0.len() < 2 {
            return Ok(self.search(shape, region, &Quantity::Value));
        }
        let reach = Reach::new(shape, region, self.session.context.shortcuts);
        let reach = Job::new(
            reach.cost(shape.facet_count()),
            Engine::Reach(reach),
            shape,
            region,
            &Quantity::Value,
        );
        let sweep = match shape.as_auxiliary() {
            Some(heaps) if heaps.auxiliary.is_some() && self.session.method != Method::Reach => {
                self.sweep(shape, region, &Quantity::Value)
            }
            _ => None,
        };
        let rank = |job: &Job| {
            let fits = self.session.context.budget.exceeded_by(job.cost.bytes).is_none();
            (!fits, if fits { job.wall_seconds(self.session) } else { job.cost.bytes })
        };
        Ok(Source::Engine(match (self.session.method, sweep) {
            (Method::Sweep, sweep) => sweep.ok_or_else(|| self.unsuited(&Quantity::Value))?,
            (_, Some(sweep)) if rank(&sweep) <= rank(&reach) => sweep,
            _ => reach,
        }))
    }

    fn sweep(&self, shape: &Shape, region: &Region, quantity: &Quantity) -> Option<Job> {
        let sweep = Sweep::new(&shape.as_auxiliary()?, region, self.session.context.shortcuts)?;
        Some(Job::new(
            sweep.cost(self.session.context.shortcuts),
            Engine::Sweep(sweep),
            shape,
            region,
            quantity,
        ))
    }

    fn search(&self, shape: &Shape, region: &Region, quantity: &Quantity) -> Plan {
        Source::Engine(Job::new(
            search::cost(shape, region, quantity),
            Engine::Search,
            shape,
            region,
            quantity,
        ))
    }

    fn unsuited(&self, quantity: &Quantity) -> Error {
        Error::bad_input(format!(
            "the method `{}` cannot compute the {quantity} of this game; leave the method out to have one chosen",
            self.session.method
        ))
    }
}
