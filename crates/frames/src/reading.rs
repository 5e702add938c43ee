//! How a quantity is had at the positions of a frame: from a table of the box around them, or one position at a time.

use std::sync::Arc;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::words::counted;
use grundy_games::expression::Quantity;
use grundy_planner::tuning::passes;
use grundy_planner::{
    Inquiry, Leaf, Need, Offer, Plan, Points, Region, Session, Task, choose_among,
};

use crate::frame::Frame;

/// A box with this many cells for each that is asked about is mostly computed in vain.
pub const SPARSE: u64 = 64;
/// What a cell that is solved alone takes beside its digits, and what each heap of its position does.
const BYTES_PER_LISTED_CELL: f64 = 40.0;
const BYTES_PER_HEAP: f64 = 8.0;

#[derive(Clone)]
pub enum Way {
    Table(Plan),
    Points(Arc<dyn Points>),
    OneByOne,
}

/// The plan for the whole region, unless the positions are better solved one by one.
pub fn plan_for(
    session: &Session,
    frame: &Frame,
    quantity: &Quantity,
    region: &Region,
) -> Result<Option<Plan>> {
    Ok(match way_among(session, frame, quantity, region, Vec::new())? {
        Way::Table(plan) => Some(plan),
        _ => None,
    })
}

/// For a reader that can take single positions from any solution. Ragged axes may need far less than their box.
pub fn way_for(
    session: &Session,
    frame: &Frame,
    quantity: &Quantity,
    region: &Region,
) -> Result<Way> {
    let leaf = &Leaf::of_box(frame.origin.shape.normal(&|_| false), region);
    let bounds = frame.bounds_of_questions();
    let task = Task { leaf, quantity, need: Need::Ragged(&bounds) };
    let offers =
        (!frame.dependents.is_empty()).then(|| session.offers(&task)).into_iter().flatten();
    let offers = offers.map(|offer| offer.map(|solution| Way::Points(solution.points())));
    way_among(session, frame, quantity, region, offers.collect())
}

fn way_among(
    session: &Session,
    frame: &Frame,
    quantity: &Quantity,
    region: &Region,
    others: Vec<Offer<Way>>,
) -> Result<Way> {
    let by_cell = cost_by_cell(frame);
    // Theory settles few cells of a box that reaches back towards 0.
    let is_far = region.0.iter().any(|range| range.start > range.end - range.start);
    let is_sparse = region.cells() / SPARSE > frame.indices().cells();
    let may_go_by_cell =
        (is_far || is_sparse) && session.context.has_theory() && session.admit(by_cell).is_ok();

    let rivals = others
        .iter()
        .map(|offer| offer.likely_seconds)
        .chain((may_go_by_cell && is_far).then_some(by_cell.seconds));
    let plan = session.plan_beside(
        rivals.fold(f64::INFINITY, f64::min),
        &frame.origin.shape,
        region,
        quantity,
    )?;
    let of_table = session.cost(&plan);
    let is_refused = session.admit(of_table).is_err();
    let mut by_table = Offer::sure("table", of_table, |_| Ok(Some(Way::Table(plan.clone()))));
    // Nothing tells how long a search would take to get so far, where a period may settle each position.
    let is_unsure = plan.engines().iter().any(|job| !job.has_sure_cost());
    if may_go_by_cell
        && is_far
        && is_unsure
        && engine_seconds_by_cell(session, frame, quantity) == 0.0
    {
        by_table.likely_seconds = f64::INFINITY;
    }
    let mut offers: Vec<_> = others.into_iter().chain([by_table]).collect();
    if may_go_by_cell
        && (is_far
            || is_refused
            || 2.0 * by_cell.seconds + passes::SECONDS_BEFORE_A_TABLE < of_table.seconds)
    {
        let mut offer = Offer::sure("one-by-one", by_cell, |_| Ok(Some(Way::OneByOne)));
        if !is_far && !is_refused {
            offer.likely_seconds =
                2.0 * engine_seconds_by_cell(session, frame, quantity).max(by_cell.seconds);
        }
        offers.push(offer);
    }
    if offers.len() == 1 {
        return Ok(Way::Table(plan.clone()));
    }
    let subject = format!(
        "the {quantity} at {} within {region}",
        counted(frame.indices().cells(), "position")
    );
    choose_among(session, &subject, offers)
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
