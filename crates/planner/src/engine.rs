//! What an engine must be able to do. [`offers_of`](crate::offers_of) makes a strategy of it.

use std::ops::Range;

use grundy_base::budget::Cost;
use grundy_base::checkpoint::Checkpoints;
use grundy_base::error::Result;
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;

use super::table::{Kept, PageWriter};
use super::{Block, Context, Region, Resumable, Sink, page_sides};

/// One quantity of one game, at every position of a box.
#[derive(Clone, PartialEq)]
pub struct Tabulation {
    pub shape: Shape,
    pub region: Region,
    pub quantity: Quantity,
}

/// A way to compute. A value of the type is that way, laid out for one task, which each method gets again.
pub trait Engine: Send + Sync {
    /// What its offer is called, and what an answer gives as its method.
    fn name(&self, context: &Context) -> &'static str;

    fn cost(&self, context: &Context, task: &Tabulation) -> Cost;

    /// Whether that holds within a small factor. If not, the job may take any time longer.
    fn has_sure_cost(&self, _: &Tabulation) -> bool {
        true
    }

    /// If it is likely to take longer than its cost on one core, by which it is refused.
    fn likely_seconds(&self, _: &Context, _: &Tabulation, cost: Cost) -> f64 {
        cost.seconds
    }

    /// Hands every cell of the task's region to `sink`, exactly once.
    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()>;

    /// Runs it for an asker who keeps the results. An engine that ends with all of them in memory need not cut them into pages.
    fn keep(&self, context: &Context, task: &Tabulation, pages: PageWriter) -> Result<Kept> {
        self.run(context, task, &pages)?;
        Ok(pages.finish())
    }

    /// Whether [`run`](Self::run) saves checkpoints, and resumes from them.
    fn can_resume(&self) -> bool {
        false
    }

    /// The same engine, if it has one heap, and solves it in order in less memory than its results would take.
    fn in_order(&self, _: &Context) -> Result<Option<&dyn InOrder>> {
        Ok(None)
    }

    /// How many threads it can keep busy.
    fn useful_threads(&self) -> f64 {
        1.0
    }

    /// The sides of the pages in which its results are kept. No block that it delivers cuts through one.
    fn page_sides(&self, task: &Tabulation) -> Vec<u64> {
        page_sides(&task.region)
    }

    /// About what share of the pages it delivers as blocks. The others are saturated, and take no memory.
    fn share_of_pages_kept(&self) -> f64 {
        1.0
    }

    /// About what a kept cell takes. That is nothing where pages come again and again, and about a byte where none does.
    fn bytes_per_kept_cell(&self, task: &Tabulation) -> f64 {
        if task.shape.as_auxiliary().is_some() { 0.0 } else { 1.0 }
    }
}

/// Takes the results of some neighbouring sizes of one heap.
pub type Deliver<'d> = dyn FnMut(Range<u64>, &[u32]) -> Result<()> + 'd;

/// An engine that delivers the pages of one heap by rising size, on the calling thread.
pub trait InOrder {
    /// It has a checkpoint only if what keeps the results is `resumable`.
    fn deliver(
        &self,
        context: &Context,
        wanted: &Region,
        resumable: Option<&dyn Resumable>,
        deliver: &mut Deliver,
    ) -> Result<()>;

    /// Whether the checkpoint folder serves it whatever keeps the results. Where it does not, a table must keep them, since that
    /// is the job which earlier releases have saved.
    fn is_saved_without_table(&self, _: &Checkpoints, _wanted: &Region) -> bool {
        false
    }
}

/// The wanted sizes of one heap from `first` to the end of its page.
pub fn rest_of_page(wanted: &Region, first: u64) -> Range<u64> {
    let length = page_sides(wanted)[0];
    first..wanted.0[0].end.min((first / length + 1) * length)
}

/// Runs such an engine for a sink.
pub fn run_in_order(
    engine: &dyn InOrder,
    context: &Context,
    wanted: &Region,
    sink: &dyn Sink,
) -> Result<()> {
    engine.deliver(context, wanted, sink.resumable(), &mut |sizes, offsets| {
        let region = Region(std::iter::once(sizes).collect());
        sink.block(&Block { strides: region.strides(), region, base: 0, offsets })
    })
}
