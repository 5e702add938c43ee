//! Games in which the other player may forbid k options. The value is the least number that at most k different options have.
//!
//! `walk.rs` is that definition, for any game and for sums. `rays.rs` is far quicker where all moves run along lines.

mod rays;
mod strips;
mod walk;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_games::game::{Operator, Shape};
use grundy_planner::{
    Context, Engine, Job, Need, Offer, Offers, Session, Sink, Tabulation, Task, deliver_each,
    moves_of, offers_of,
};

use self::rays::Rays;
use self::walk::Walk;
use crate::{below, search};

const NAME: &str = "blocking";
/// Beside the search's, whose memo is an array and which need not sort the options.
const SLOWDOWN: f64 = 20.0;

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let shape = &task.leaf.shape;
    if !shape.has_blocking() {
        return Vec::new();
    }
    if let Err(error) = shape.ensure_blocking_is_defined(context.convention, task.quantity) {
        return vec![Offer::at_once(NAME, move |_| Err(error.echo()))];
    }
    if !matches!(task.need, Need::Options(_)) {
        let mut offers = offers_of(session, task, Rays::for_task);
        offers.extend(offers_of(session, task, |_, _| Some(Walking)));
        return offers;
    }
    let Some(asked) = below::tabulation(context, task) else { return Vec::new() };
    let job = Job::new(context, &asked, Walking);
    let cost = job.cost;
    vec![job.offer(context).doing(move |_| {
        let moves = moves_of(context, task.leaf)?;
        context.admit(cost)?;
        let parts = parts_of(shape);
        let mut walk = Walk::new(context, &parts, task.leaf.sizes.len(), task.quantity);
        below::solution(context, task.leaf, moves, &mut |heaps| walk.solve_pieces(shape, heaps))
    })]
}

/// The parts of a sum with their plain moves, each with how many of those may be forbidden.
fn parts_of(shape: &Shape) -> Vec<(Shape, u32)> {
    match shape {
        Shape::Played(ruleset, places) if let Some((game, forbidden)) = ruleset.blocked_game() => {
            let placed = |heaps: &[usize]| heaps.iter().map(|&heap| places[heap]).collect();
            let game = game.with_leaves(&mut |leaf| match leaf {
                Shape::Played(ruleset, heaps) => Shape::Played(ruleset.clone(), placed(heaps)),
                nim => Shape::Nim(placed(&nim.heaps())),
            });
            vec![(game, forbidden)]
        }
        Shape::Compound(_, parts) if shape.has_blocking() => {
            parts.iter().flat_map(parts_of).collect()
        }
        _ => vec![(shape.clone(), 0)],
    }
}

struct Walking;

impl Engine for Walking {
    fn name(&self, context: &Context) -> &'static str {
        if context.shortcuts { "search" } else { "definition" }
    }

    fn cost(&self, context: &Context, task: &Tabulation) -> Cost {
        let plain = parts_of(&task.shape).into_iter().map(|(part, _)| part).collect();
        let plain = Shape::of(Operator::Disjunctive, plain);
        let cost = search::cost_by_options(context, &plain, &task.region);
        Cost { seconds: SLOWDOWN * cost.seconds, ..cost }
    }

    fn has_sure_cost(&self, _: &Tabulation) -> bool {
        false
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        let parts = parts_of(&task.shape);
        let mut walk = Walk::new(context, &parts, task.region.0.len(), &task.quantity);
        deliver_each(context, &task.region, sink, |position| walk.solve(position).map(u64::from))
    }
}
