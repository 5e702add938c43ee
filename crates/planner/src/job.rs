//! One box with the engine that is to fill it, and the offers that engines make.

use std::sync::Arc;

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_games::expression::Quantity;

use crate::table::{Baseline, Kept, PageWriter};
use crate::tabled::Tabled;
use crate::{
    Certainty, Context, Engine, InOrder, Means, Need, Offer, Offers, Session, Sink, Solution,
    Tabulation, Task, Turn, solved,
};

/// With a checkpoint, a longer job that cannot be saved is refused.
const MOST_UNSAVED_SECONDS: f64 = 60.0;

#[derive(Clone)]
pub struct Job {
    engine: Arc<dyn Engine>,
    pub task: Tabulation,
    /// On one core.
    pub cost: Cost,
    /// The trials that it was chosen over had a share of at most so long. None if it is for one position.
    rival_seconds: Option<f64>,
}

/// The offers of an engine for a position or a box. `for_task` lays it out, or gives None if it cannot do that box.
pub fn offers_of<'t, E: Engine + 'static>(
    session: &'t Session,
    task: &'t Task,
    for_task: fn(&Context, &Tabulation) -> Option<E>,
) -> Offers<'t> {
    let context = &session.context;
    let rival_seconds = match task.need {
        Need::Box { rival_seconds } => Some(rival_seconds),
        Need::Position(Means::Engine) => None,
        _ => return Vec::new(),
    };
    let Ok(asked) = task.tabulation() else { return Vec::new() };
    let job = |asked: &Tabulation| {
        for_task(context, asked).map(|engine| Job::new(context, asked, engine))
    };
    let by_values = || match asked.quantity {
        Quantity::Outcome => job(&Tabulation { quantity: Quantity::Value, ..asked.clone() }),
        _ => None,
    };
    let job = job(&asked).or_else(by_values);
    Vec::from_iter(job.map(|job| Job { rival_seconds, ..job }.offer(context)))
}

impl Solution for Job {
    /// A box may be planned several times before it is computed, and its trials need not be made again.
    fn covers(&self, _: &Session, task: &Task) -> bool {
        matches!(task.need, Need::Box { rival_seconds } if Some(rival_seconds) <= self.rival_seconds)
            && task.tabulation().is_ok_and(|asked| asked == self.task)
    }

    fn is_worth_keeping(&self) -> bool {
        self.rival_seconds > Some(0.0)
    }

    fn fill(&self, _: &Context, _: &Tabulation) -> Result<Job> {
        Ok(self.clone())
    }

    fn as_job(&self) -> Option<&Job> {
        Some(self)
    }
}

impl Job {
    pub fn new(context: &Context, task: &Tabulation, engine: impl Engine + 'static) -> Self {
        Self::of_shared(context, task, Arc::new(engine))
    }

    pub fn of_shared(context: &Context, task: &Tabulation, engine: Arc<dyn Engine>) -> Self {
        let cost = engine.cost(context, task);
        Self { engine, task: task.clone(), cost, rival_seconds: None }
    }

    /// If it is chosen it is handed on as it is, since only the asker knows what is to keep the results.
    pub fn offer<'t>(self, context: &Context) -> Offer<'t> {
        let certainty = if self.has_sure_cost() { Certainty::Sure } else { Certainty::AtLeast };
        let cost = Cost { seconds: self.wall_seconds(context), ..self.cost };
        let likely_seconds =
            self.engine.likely_seconds(context, &self.task, self.cost) / self.threads(context);
        let is_resumable = self.engine.can_resume();
        let mut offer =
            Offer::new(self.method(context), certainty, move |inquiry, turn| match turn {
                Turn::Chosen => solved(self.clone()),
                Turn::Trial(_) if inquiry.is_dry_run() => Ok(None),
                Turn::Trial(_) => solved(Tabled::of_job(inquiry.session, &self)?),
            });
        offer.cost = cost;
        offer.likely_seconds = likely_seconds;
        offer.is_resumable = is_resumable;
        offer
    }

    pub fn run(&self, context: &Context, sink: &dyn Sink) -> Result<()> {
        self.ensure_saved_if_long(context)?;
        self.engine.run(context, &self.task, sink)
    }

    pub fn keep(&self, context: &Context) -> Result<Kept> {
        self.ensure_saved_if_long(context)?;
        self.engine.keep(context, &self.task, self.page_writer(context))
    }

    fn ensure_saved_if_long(&self, context: &Context) -> Result<()> {
        let is_unsaved = context.checkpoints.is_some() && !self.engine.can_resume();
        if is_unsaved && self.cost.seconds > MOST_UNSAVED_SECONDS {
            let refusal = Error::bad_input(
                "only sweeps and games of one heap can be saved, and this long job is neither",
            );
            return Err(refusal.advised(|cause, caller| {
                format!("{cause}; leave {} out", caller.option("checkpoint"))
            }));
        }
        Ok(())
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
        self.cost.seconds / self.threads(context)
    }

    fn threads(&self, context: &Context) -> f64 {
        self.engine.useful_threads().min(context.threads_for(self.cost.seconds) as f64)
    }

    fn page_writer<'a>(&self, context: &'a Context) -> PageWriter<'a> {
        let Tabulation { shape, region, quantity } = &self.task;
        // Such values lie just below their depth, so their distances from it are small and repeat.
        let nears_depth = *quantity == Quantity::Value
            && shape.is_of_nim_heaps()
            && context.convention.is_normal();
        let baseline = if nears_depth { Baseline::Depth } else { Baseline::Zero };
        let sides = self.engine.page_sides(&self.task);
        PageWriter::new(&context.budget, context.level, region, sides, baseline)
    }

    /// About how much memory the results take when they are kept.
    pub fn kept_bytes(&self) -> f64 {
        let region = &self.task.region;
        let all_pages = region.pages(&self.engine.page_sides(&self.task)).cells() as f64;
        let pages = all_pages * self.engine.share_of_pages_kept();
        let of_cells = region.cells() as f64 * self.engine.bytes_per_kept_cell(&self.task);
        pages * PageWriter::BYTES_PER_PAGE as f64 + of_cells
    }
}
