//! What this engine offers: tables, the options of one position, and the cells of ragged axes.

use std::sync::Arc;

use grundy_base::error::Result;
use grundy_games::expression::{Linear, Quantity};
use grundy_planner::{
    Context, Job, Need, Offer, Offers, Session, Tabulation, Task, moves_of, offers_of, solved_at,
};

use super::table::{Table, Wanted};
use super::{Layout, Lines, Solved, tuning};
use crate::{below, search};

/// This engine as a strategy.
pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    if let Need::Ragged(bounds) = task.need {
        return Vec::from_iter(offer_for_points(context, task, bounds));
    }
    if !matches!(task.need, Need::Options(_)) {
        return offers_of(session, task, |context, task| Lines::if_promising(context, task, &[]));
    }
    let Some(asked) = below::tabulation(context, task).filter(|_| context.has_theory()) else {
        return Vec::new();
    };
    let Some(lines) = Lines::for_task(context, &asked, &[]).filter(Lines::is_large).map(Arc::new)
    else {
        return Vec::new();
    };
    let job = Job::of_shared(context, &asked, lines.clone());
    vec![job.offer(context).doing(move |_| {
        let moves = moves_of(context, task.leaf)?;
        let mut solved = lines.solve(context, &asked)?;
        below::solution(context, task.leaf, moves, &mut |heaps| solved.of(heaps))
    })]
}

/// Ragged axes read few cells of their box, so those are read where they are, and the box is not handed over.
fn offer_for_points<'t>(context: &'t Context, task: &Task, bounds: &[Linear]) -> Option<Offer<'t>> {
    let is_whole = task.leaf.shape.groups().len() == task.leaf.sizes.len()
        && task.leaf.shape.ruleset().is_some();
    let asked = task.tabulation().ok().filter(|_| is_whole && context.checkpoints.is_none())?;
    let lines = Arc::new(Lines::if_promising(context, &asked, bounds)?);
    let mut offer =
        Job::of_shared(context, &asked, lines.clone()).offer(context).doing(move |_| {
            let region = asked.region.clone();
            let table = match lines.solve(context, &asked)? {
                Solved::Table(table, _) => table,
                Solved::Search(mut values) => table_of(context, &asked, &mut values)?,
            };
            context.budget.spend(table.stored.bytes())?;
            solved_at(Wanted { table, region })
        });
    offer.likely_seconds *= tuning::SHARE_WITHOUT_DELIVERY;
    Some(offer)
}

fn table_of(
    context: &Context,
    Tabulation { region, quantity, .. }: &Tabulation,
    values: &mut search::Values,
) -> Result<Table> {
    let greatest = if *quantity == Quantity::Outcome { 1 } else { u32::MAX };
    let mut entries: Vec<u32> = Vec::new();
    let mut charge = context.budget.charge();
    region.try_for_each(|position| {
        charge.push(&mut entries, values.at(position)?.min(greatest) + 1)
    })?;
    let layout = Layout::new(&Vec::from_iter(0..region.0.len()), &region.sides(), &[])
        .expect("a larger box was laid out");
    Ok(Table { layout, corner: region.origin(), stored: Box::new(entries) })
}
