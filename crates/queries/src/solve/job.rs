//! One task with the engine that is to do it, and what that will cost.

use std::sync::Arc;

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_games::expression::Quantity;
use grundy_planner::table::{Baseline, PageWriter};
use grundy_planner::{Context, Engine, InOrder, Sink, Task};

/// With a checkpoint, a longer job that cannot be saved is refused.
const MOST_UNSAVED_SECONDS: f64 = 60.0;

#[derive(Clone)]
pub struct Job {
    engine: Arc<dyn Engine>,
    pub task: Task,
    pub cost: Cost,
}

impl Job {
    /// None if the engine `E` cannot do the task.
    pub fn by<E: Engine + 'static>(context: &Context, task: &Task) -> Option<Self> {
        E::for_task(context, task).map(|engine| Self::new(context, task, engine))
    }

    pub fn new(context: &Context, task: &Task, engine: impl Engine + 'static) -> Self {
        let cost = engine.cost(context, task);
        Self { engine: Arc::new(engine), task: task.clone(), cost }
    }

    pub fn run(&self, context: &Context, sink: &dyn Sink) -> Result<()> {
        let is_unsaved = context.checkpoints.is_some() && !self.engine.can_resume();
        if is_unsaved && self.cost.seconds > MOST_UNSAVED_SECONDS {
            let refusal = Error::bad_input(
                "only sweeps and games of one heap can be saved, and this long job is neither",
            );
            return Err(refusal.advised(|cause, caller| {
                format!("{cause}; leave {} out", caller.option("checkpoint"))
            }));
        }
        self.engine.run(context, &self.task, sink)
    }

    pub fn in_order(&self, context: &Context) -> Result<Option<&dyn InOrder>> {
        self.engine.in_order(context)
    }

    /// Whether it gives the same results.
    pub fn is_like(&self, other: &Self) -> bool {
        self.task == other.task
    }

    pub fn method(&self, context: &Context) -> &'static str {
        self.engine.name(context)
    }

    pub fn has_sure_cost(&self) -> bool {
        self.engine.has_sure_cost(&self.task)
    }

    pub fn wall_seconds(&self, context: &Context) -> f64 {
        let threads = context.threads_for(self.cost.seconds) as f64;
        self.cost.seconds / self.engine.useful_threads().min(threads)
    }

    pub fn page_writer<'a>(&self, context: &'a Context) -> PageWriter<'a> {
        let Task { shape, region, quantity } = &self.task;
        // Such values lie just below their depth, so their distances from it are small and repeat.
        let nears_depth = *quantity == Quantity::Value
            && shape.is_of_nim_heaps()
            && context.convention.is_normal();
        let baseline = if nears_depth { Baseline::Depth } else { Baseline::Zero };
        let sides = self.engine.page_sides(&self.task);
        PageWriter::new(&context.budget, context.level, region, sides, baseline)
    }

    /// About how much memory the results take as pages.
    pub fn kept_bytes(&self) -> f64 {
        let region = &self.task.region;
        let all_pages = region.pages(&self.engine.page_sides(&self.task)).cells() as f64;
        let pages = all_pages * self.engine.share_of_pages_kept();
        // Where no page repeats, a cell takes about a byte.
        let patterns =
            if self.engine.pages_repeat(&self.task) { 0.0 } else { region.cells() as f64 };
        pages * PageWriter::BYTES_PER_PAGE as f64 + patterns
    }
}
