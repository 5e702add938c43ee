//! A range whose cells repeat is counted from one period.
//!
//! Let the values along a heap have the proved period p from the size s on, with no saltus. A formula that asks only for its
//! position's value and outcome, and does not use the heap's size, then has that period too. On a range of step d, its cells
//! repeat after q = p / gcd(p, d) of them. So the range is a head of the sizes below s, then k whole rounds of q cells, and then the
//! first r cells of one more round. Those r cells count k + 1 times, and the other q − r count k times.

use std::ops::Range;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_games::expression::{Expression, Quantity};
use grundy_planner::tuning::passes;
use grundy_planner::{Offer, Period, Session, choose_among};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use crate::query::periods::of_row;
use grundy_frames::frame::Frame;
use grundy_frames::plain::is_combined;

/// A shorter range is scanned in about the time that the search for a period is always allowed.
pub const CELLS_WORTH_A_PERIOD: u64 = 1 << 26;

/// A part of a frame, whose cells stand several `times` in the whole.
pub struct Repeated {
    pub frame: Frame,
    pub times: u64,
}

impl Repeated {
    pub fn once(frame: Frame) -> Vec<Self> {
        vec![Self { frame, times: 1 }]
    }
}

/// None unless there is a frame, and it repeats.
pub fn in_parts(session: &Session, frame: &Result<Frame>) -> Result<Option<Vec<Repeated>>> {
    let Ok(frame) = frame else { return Ok(None) };
    let parts = repeated_parts(session, frame.clone(), &frame.formula)?;
    Ok(parts.iter().any(|part| part.times > 1).then_some(parts))
}

/// Parts that add up to the frame, in the order of their first places. Mostly that is just the frame itself, once.
///
/// `first_column` is what the frame's formula stands for.
pub fn repeated_parts(
    session: &Session,
    frame: Frame,
    first_column: &Expression,
) -> Result<Vec<Repeated>> {
    let Some(quantity) = quantity_behind(session, &frame, first_column) else {
        return Ok(Repeated::once(frame));
    };
    let cost = Cost { seconds: seconds_to_beat(session, &frame)?, bytes: 0.0 };
    let by_period = Offer::attempt("one-period", |inquiry| {
        let origin = &frame.origin;
        let open = frame.dimensions[0];
        let row = of_row(inquiry, &origin.shape, &origin.sizes, open, &quantity)?;
        let period = row.filter(|row| row.is_proved).and_then(|row| row.found);
        Ok(period.and_then(|period| parts_by(&frame, &period)))
    });
    let by_scan = Offer::sure("scan", cost, |_| Ok(Some(Repeated::once(frame.clone()))));
    let subject = format!("the figures of {} positions", frame.lengths[0]);
    choose_among(session, &subject, [by_period, by_scan])
}

/// The quantity whose period the cells share, if the frame is one long range.
fn quantity_behind(
    session: &Session,
    frame: &Frame,
    first_column: &Expression,
) -> Option<Quantity> {
    let context = &session.context;
    let shape = &frame.origin.shape;
    let &[open] = &frame.dimensions[..] else { return None };
    let is_long_range = frame.lengths[0] >= CELLS_WORTH_A_PERIOD
        && frame.dependents.is_empty()
        && frame.lists[0].is_none();
    // A checkpoint is of the jobs that the whole range needs.
    let may_be_proved = context.shortcuts
        && context.checkpoints.is_none()
        && !context.may_draw(shape)
        && !shape.has_boards();
    let uses_size = frame.condition.iter().chain([first_column]).any(|part| part.mentions(open));
    if !is_long_range || !may_be_proved || uses_size {
        return None;
    }
    let mut behind = None;
    for asked in frame.questions() {
        match asked.question.quantity().filter(|_| asked.arguments.is_empty())? {
            Quantity::Value => behind = Some(Quantity::Value),
            Quantity::Outcome => behind = behind.or(Some(Quantity::Outcome)),
            _ => return None,
        }
    }
    behind
}

/// What a period would save. The engine that a scan needs would seek the period too, so that is at most a look at each cell. It is less
/// for a plain frame, where theory may give most of it.
fn seconds_to_beat(session: &Session, frame: &Frame) -> Result<f64> {
    let of_cells = frame.lengths[0] as f64 * passes::SECONDS_TO_SUM;
    let Some(region) = frame.region().filter(|_| frame.is_plain()) else { return Ok(of_cells) };
    let plan = session.plan_beside(0.0, &frame.origin.shape, &region, &frame.quantity)?;
    Ok(if is_combined(&plan, &region) {
        of_cells
    } else {
        session.cost(&plan).seconds.min(of_cells)
    })
}

/// None if there is a saltus, or the range ends before a second round.
fn parts_by(frame: &Frame, period: &Period) -> Option<Vec<Repeated>> {
    let first = &frame.origin.sizes[frame.dimensions[0]];
    let step = &frame.steps[0];
    let head = (period.preperiod.clone().max(first.clone()) - first).div_ceil(step).to_u64()?;
    let round = (&period.period / period.period.gcd(step)).to_u64()?;
    let (rounds, rest) = frame.lengths[0].checked_sub(head)?.div_rem(&round);
    if !period.saltus.is_zero() || rounds < 2 {
        return None;
    }
    let parts =
        [(0..head, 1), (head..head + rest, rounds + 1), (head + rest..head + round, rounds)];
    let repeated =
        |(places, times): (Range<u64>, u64)| Repeated { frame: frame.part(places), times };
    Some(parts.into_iter().filter(|(places, _)| !places.is_empty()).map(repeated).collect())
}
