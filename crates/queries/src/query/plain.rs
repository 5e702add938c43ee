//! Tables and summaries of a *plain* frame: one named quantity on a box, with no formula to work out.
//!
//! Such a box goes to the planner whole, unless it lies so far out that theory is quicker for each cell.

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::value::Value;
use grundy_games::expression::Quantity;
use grundy_planner::Region;
use grundy_planner::table::{Entries, Summary};
use grundy_planner::tuning::passes;

use super::asked::Asked;
use super::frame::Frame;
use super::table::{Contents, Table};
use crate::solve::{Inquiry, Plan, Session};

/// A box with so many cells for each that is asked about is mostly computed in vain.
const SPARSE: u64 = 64;
/// What a cell that is solved alone takes beside its digits, and what each heap of its position does.
const BYTES_PER_LISTED_CELL: f64 = 40.0;
const BYTES_PER_HEAP: f64 = 8.0;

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

/// The summary, if it needs no table as large as the box.
pub fn summary_without_table(session: &Session, frame: Frame) -> Result<Option<Summary>> {
    let Some((plan, region)) = plan_box(session, &frame)? else { return Ok(None) };
    if is_combined(&plan, &region) {
        return plain_summary(session, frame).map(Some);
    }
    Ok(session.tally(&plan, &region)?.map(Summary::from))
}

/// Whether each cell is worked out from the smaller tables of its parts.
fn is_combined(plan: &Plan, region: &Region) -> bool {
    plan.engines().iter().all(|job| job.task.region.cells() < region.cells())
}

/// None if the cells are better solved one by one.
fn plan_box(session: &Session, frame: &Frame) -> Result<Option<(Plan, Region)>> {
    let Some(region) = frame.region() else { return Ok(None) };
    let plan = session.plan(&frame.origin.shape, &region, &frame.quantity)?;
    Ok((!prefers_cells(session, frame, &frame.quantity, &plan, &region)).then_some((plan, region)))
}

/// Whether a plan takes longer than theory would for each of the frame's positions, or cannot be run at all.
pub fn prefers_cells(
    session: &Session,
    frame: &Frame,
    quantity: &Quantity,
    plan: &Plan,
    region: &Region,
) -> bool {
    let cost = session.cost(plan);
    let by_cell = cost_by_cell(frame);
    let is_refused = session.admit(cost).is_err();
    // Theory settles few cells of a box that reaches back towards 0.
    let is_far = region.0.iter().any(|range| range.start > range.end - range.start);
    let is_sparse = region.cells() / SPARSE > frame.indices().cells();
    let is_better = is_far && by_cell.seconds < cost.seconds || (is_far || is_sparse) && is_refused;
    let may_be_better =
        is_sparse && 2.0 * by_cell.seconds + passes::SECONDS_BEFORE_A_TABLE < cost.seconds;
    session.has_theory()
        && session.admit(by_cell).is_ok()
        && (is_better
            || may_be_better
                && engine_seconds_by_cell(session, frame, quantity) < cost.seconds / 2.0)
}

/// What the positions would need beside theory and periods, going by a few of them.
fn engine_seconds_by_cell(session: &Session, frame: &Frame, quantity: &Quantity) -> f64 {
    let indices = frame.indices();
    let mut inquiry = Inquiry::new(session);
    let probes =
        (0..passes::PROBES).filter_map(|number| frame.locate(&indices.scattered(number)).ok()?);
    let seconds: Vec<_> =
        probes.map(|sizes| inquiry.foresee(&frame.origin.shape, &sizes, quantity)).collect();
    if seconds.is_empty() {
        f64::INFINITY
    } else {
        seconds.iter().sum::<f64>() / seconds.len() as f64 * indices.cells() as f64
    }
}

pub fn cost_by_cell(frame: &Frame) -> Cost {
    let cells = frame.indices().cells() as f64;
    let bytes: f64 =
        frame.origin.sizes.iter().map(|size| BYTES_PER_HEAP + size.bits() as f64 / 8.0).sum();
    let seconds = passes::SECONDS_PER_POSITION + bytes * passes::SECONDS_PER_BYTE_OF_POSITION;
    Cost { seconds: cells * seconds, bytes: cells * (BYTES_PER_LISTED_CELL + bytes) }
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
        let plan = session.plan(&frame.origin.shape, &region, quantity)?;
        if prefers_cells(session, frame, quantity, &plan, &region) {
            return Ok(by_cell);
        }
        let to_combine = if is_combined(&plan, &region) {
            region.cells() as f64 * passes::SECONDS_TO_SUM
        } else {
            0.0
        };
        Ok(plan.engines().iter().fold(to_combine, |seconds, job| seconds + job.cost.seconds))
    };
    frame.questions().into_iter().map(seconds).sum()
}
