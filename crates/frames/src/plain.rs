//! Tables and summaries of a *plain* frame: one named quantity on a box, with no formula to work out.
//!
//! Such a box goes to the planner whole, unless it lies so far out that theory is quicker for each cell.

use grundy_base::error::Result;
use grundy_base::value::Value;
use grundy_games::expression::Quantity;
use grundy_planner::table::{Entries, Summary};
use grundy_planner::tuning::passes;
use grundy_planner::{Inquiry, Plan, Region, Session};

use crate::asked::Asked;
use crate::frame::Frame;
use crate::reading::{cost_by_cell, plan_for};
use crate::table::{Contents, Table};

pub fn plain_table(session: &Session, frame: Frame) -> Result<Table> {
    let contents = match plan_box(session, &frame)? {
        Some((plan, region)) => Contents::Machine {
            source: session.run(plan)?.into(),
            region,
            level: session.context.level,
        },
        None => Contents::Listed(cell_by_cell(session, &frame)?),
    };
    Ok(Table::new(session, frame, contents))
}

pub fn plain_summary(session: &Session, frame: Frame) -> Result<Summary> {
    if let Some((plan, region)) = plan_box(session, &frame)?
        && let Some(tally) = session.tally(&plan, &region)?
    {
        return Ok(tally.into());
    }
    frame.admit_pass(session, passes::SECONDS_TO_SUM)?;
    plain_table(session, frame)?.summarise(&session.context)
}

/// Of a quantity on the frame's box, if a solution has it without the cells.
pub fn known_summary(
    session: &Session,
    frame: &Frame,
    quantity: &Quantity,
) -> Result<Option<Summary>> {
    let shape = &frame.origin.shape;
    let region = frame.region().filter(|_| !session.context.may_draw(shape));
    region.map_or(Ok(None), |region| session.figures(shape, &region, quantity))
}

/// The summary, if it needs no table as large as the box.
pub fn summary_without_table(session: &Session, frame: Frame) -> Result<Option<Summary>> {
    let Some((plan, region)) = plan_box(session, &frame)? else { return Ok(None) };
    if is_combined(&plan, &region) {
        return plain_summary(session, frame).map(Some);
    }
    Ok(session.tally(&plan, &region)?.map(Summary::from))
}

/// Whether each cell is worked out from the smaller tables of its parts.
pub fn is_combined(plan: &Plan, region: &Region) -> bool {
    plan.engines().iter().all(|job| job.task.region.cells() < region.cells())
}

/// None if the cells are better solved one by one.
fn plan_box(session: &Session, frame: &Frame) -> Result<Option<(Plan, Region)>> {
    let Some(region) = frame.region() else { return Ok(None) };
    Ok(plan_for(session, frame, &frame.quantity, &region)?.map(|plan| (plan, region)))
}

fn cell_by_cell(session: &Session, frame: &Frame) -> Result<Entries> {
    let cost = cost_by_cell(frame);
    session.admit(cost)?;
    session.context.budget.spend(cost.bytes as usize)?;
    let indices = frame.indices();
    let count = indices.cells();
    let mut inquiry = Inquiry::new(session);
    // The last cells are the likeliest to be refused, so they come first.
    let mut backwards = Vec::new();
    for number in (0..count).rev() {
        session.context.report("solving", Some(1.0 - number as f64 / count as f64))?;
        let index = indices.position_at(number);
        inquiry.margins = frame.margins_at(&index);
        backwards.push(inquiry.quantity(
            &frame.origin.shape,
            &frame.sizes_at(&index),
            &frame.quantity,
        )?);
    }
    let mut entries = Entries::default();
    backwards.into_iter().rev().for_each(|cell| entries.push(Ok(Value::Finite(cell.into()))));
    Ok(entries)
}

/// The work that the table of any frame takes, on one core.
pub fn core_seconds(session: &Session, frame: &Frame) -> Result<f64> {
    let by_cell = cost_by_cell(frame).seconds;
    let Some(region) = frame.region().filter(|_| !session.context.may_draw(&frame.origin.shape))
    else {
        return Ok(by_cell);
    };
    let seconds = |asked: Asked| {
        let Some(quantity) = asked.question.quantity() else { return Ok(by_cell) };
        let Some(plan) = plan_for(session, frame, quantity, &region)? else { return Ok(by_cell) };
        let to_combine = if is_combined(&plan, &region) {
            region.cells() as f64 * passes::SECONDS_TO_SUM
        } else {
            0.0
        };
        Ok(plan.engines().iter().fold(to_combine, |seconds, job| seconds + job.cost.seconds))
    };
    frame.questions().into_iter().map(seconds).sum()
}
