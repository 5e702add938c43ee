//! The definition itself: a memoised walk over every option, for any game and quantity.
//!
//! With the shortcuts, the memo is an array where it can be, runs of options are read in one loop, a game that
//! splits is solved piece by piece, and `nim | G` is solved for all its Nim heaps in one visit to G.

mod columns;
mod cost;
mod explore;
pub(crate) mod folds;
mod forecast;
mod forms;
pub(crate) mod generator;
mod genus;
mod likely;
mod memo;
pub(crate) mod pieces;
pub mod tuning;
mod unfold;
mod walk;

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_games::expression::{DEPTH, Quantity};
use grundy_games::game::rulesets::{Rule, VectorSet};
use grundy_games::game::{Convention, Operator, Shape};
use grundy_planner::{
    Context, Engine, Job, Method, Need, Offers, Region, Session, Sink, Tabulation, Task,
    deliver_each, moves_of, offers_of,
};

use self::columns::Columns;
pub use self::cost::{cost, cost_by_options};
pub use self::explore::Explored;
use self::folds::{ByRecurrence, Fold, Mex};
pub use self::forms::misere_forms;
pub use self::genus::genera;
pub use self::unfold::followers;
use self::walk::Walk;
use crate::below;

struct Search;

/// This engine as a strategy. It can do any task but those of a blocking game, whose value is no mex.
pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    if task.leaf.shape.has_blocking() {
        return Vec::new();
    }
    if !matches!(task.need, Need::Options(_)) {
        return offers_of(session, task, Search::for_task);
    }
    let Some(asked) = below::tabulation(context, task) else { return Vec::new() };
    let job = Job::new(context, &asked, Search);
    let cost = job.cost;
    vec![job.offer(context).doing(move |_| {
        let moves = moves_of(context, task.leaf)?;
        context.admit(cost)?;
        let mut values = Values::below(context, &asked.shape, &asked.region, &asked.quantity)?;
        below::solution(context, task.leaf, moves, &mut |heaps| values.of(heaps))
    })]
}

impl Search {
    /// It leaves alone what the user wants from another engine, so that a task which that cannot do is refused.
    fn for_task(context: &Context, task: &Tabulation) -> Option<Self> {
        let is_for_another = match task.quantity {
            Quantity::Outcome => return None,
            Quantity::Value => task.region.0.len() > 1,
            Quantity::Threshold => context.shortcuts,
            _ => false,
        };
        (!is_for_another || ![Method::Reach, Method::Sweep].contains(&context.method))
            .then_some(Self)
    }
}

impl Engine for Search {
    fn name(&self, context: &Context) -> &'static str {
        if context.shortcuts { "search" } else { "definition" }
    }

    fn cost(&self, context: &Context, task: &Tabulation) -> Cost {
        cost(context, &task.shape, &task.region, &task.quantity)
    }

    fn likely_seconds(&self, context: &Context, task: &Tabulation, cost: Cost) -> f64 {
        match context.method {
            Method::Reach | Method::Sweep => f64::INFINITY,
            _ if self.has_sure_cost(task) => likely::seconds(task, cost.seconds),
            _ => likely::guess(context, task).max(cost.seconds),
        }
    }

    fn has_sure_cost(&self, task: &Tabulation) -> bool {
        let is_sampled = task.region.is_dense();
        !task.shape.has(|ruleset| {
            let is_known =
                ruleset.graph().is_some() || is_sampled && ruleset.of_family::<Rule>().is_some();
            ruleset.may_split() && ruleset.sets_of_pieces(&[]).is_none()
                || ruleset.is_fallible() && !is_known
                // Play leaves the box, which is all that the cost counts.
                || ruleset.of_family::<VectorSet>().is_some() && !ruleset.only_lowers()
        })
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        run(context, &task.shape, &task.region, &task.quantity, sink)
    }
}

/// `quantity` is the value, the threshold, or one that has a recurrence.
fn run(
    context: &Context,
    shape: &Shape,
    region: &Region,
    quantity: &Quantity,
    sink: &dyn Sink,
) -> Result<()> {
    let convention = context.convention;
    match (quantity, columns_of(context, shape)) {
        _ if let Some(recurrence) = quantity.recurrence() => fill(
            context,
            Walk::new(context, shape, region, ByRecurrence::new(recurrence, convention))?,
            region,
            sink,
        ),
        (Quantity::Threshold, _) if context.shortcuts => {
            let mut walk = Walk::new(context, shape, region, Columns::new(context, u64::MAX))?;
            deliver_each(context, region, sink, |position| {
                walk.solve(position).map(|entry| walk.fold.unsaturated(entry))
            })
        }
        (Quantity::Threshold, _) => plain_thresholds(context, shape, region, sink),
        (_, Some((heap, rest))) => {
            let mut others = region.clone();
            let height = std::mem::replace(&mut others.0[heap], 0..1).end;
            let mut walk = Walk::new(context, &rest, &others, Columns::new(context, height))?;
            let mut of_rest = Vec::new();
            deliver_each(context, region, sink, |position| {
                position.clone_into(&mut of_rest);
                of_rest[heap] = 0;
                walk.solve(&of_rest).map(|entry| walk.fold.value(entry, position[heap]))
            })
        }
        _ => fill(context, Walk::new(context, shape, region, Mex::new(convention))?, region, sink),
    }
}

/// For `nim | G`, the Nim heap and G.
fn columns_of(context: &Context, shape: &Shape) -> Option<(usize, Shape)> {
    let (heaps, rest) = shape.beside_nim().filter(|_| context.has_normal_theory())?;
    Some((heaps[0], rest))
}

/// Raises a Nim heap beside each position until the value is the depth.
fn plain_thresholds(
    context: &Context,
    shape: &Shape,
    region: &Region,
    sink: &dyn Sink,
) -> Result<()> {
    let nim = Shape::Nim(vec![region.0.len()]);
    let beside_nim = Shape::Compound(Operator::Selective, vec![shape.clone(), nim]);
    let mut wider = region.clone();
    wider.0.push(0..1);
    let mut depths =
        Walk::new(context, shape, region, ByRecurrence::new(&DEPTH, Convention::Normal))?;
    let mut values = Walk::new(context, &beside_nim, &wider, Mex::new(Convention::Normal))?;
    deliver_each(context, region, sink, |position| {
        let depth = u64::from(depths.solve(position)?);
        let mut auxiliary = 0;
        while u64::from(values.solve(&[position, &[auxiliary]].concat())?) != auxiliary + depth {
            auxiliary += 1;
        }
        Ok(auxiliary)
    })
}

fn fill(
    context: &Context,
    mut walk: Walk<impl Fold>,
    region: &Region,
    sink: &dyn Sink,
) -> Result<()> {
    deliver_each(context, region, sink, |position| walk.solve(position).map(u64::from))
}

/// The values, or another quantity, of one position's options, which share a memo.
pub enum Values<'a> {
    Mex(Walk<'a, Mex>),
    Other(Walk<'a, ByRecurrence>),
}

impl<'a> Values<'a> {
    pub fn below(
        context: &'a Context,
        shape: &'a Shape,
        position: &Region,
        quantity: &Quantity,
    ) -> Result<Self> {
        let convention = context.convention;
        match quantity.recurrence() {
            Some(recurrence) => {
                Walk::new(context, shape, position, ByRecurrence::new(recurrence, convention))
                    .map(Self::Other)
            }
            _ => Walk::new(context, shape, position, Mex::new(convention)).map(Self::Mex),
        }
    }

    /// One for each option of a position, some perhaps more than once.
    pub fn of_options(&mut self, position: &[u64]) -> Result<&[u32]> {
        match self {
            Self::Mex(walk) => walk.entries_of_options(position),
            Self::Other(walk) => walk.entries_of_options(position),
        }
    }

    pub fn at(&mut self, position: &[u64]) -> Result<u32> {
        match self {
            Self::Mex(walk) => walk.solve(position),
            Self::Other(walk) => walk.solve(position),
        }
    }

    /// Of the position whose heaps have these pieces.
    pub fn of(&mut self, heaps: &[Vec<u64>]) -> Result<u32> {
        match self {
            Self::Mex(walk) => walk.solve_pieces(heaps),
            Self::Other(walk) => walk.solve_pieces(heaps),
        }
    }
}

fn too_many() -> Error {
    Error::too_large("a search counts to 2^31, in positions, values and moves")
}
