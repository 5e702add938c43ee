//! A long range of one heap, read stretch by stretch as its engine solves it, so that no table is kept.
//!
//! A formula may also ask about heaps that lie near its own, as `value(a + 12) == value` does. So the stretch that is held
//! reaches as far behind the positions that are due, and as far ahead.

use std::ops::Range;
use std::sync::{PoisonError, RwLock};

use fearless_simd::Level;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::evaluator::Lookup;
use super::frame::{Frame, spans_of};
use super::stream::OneJob;
use crate::budget::Cost;
use crate::engine::Region;
use crate::error::Result;
use crate::expression::Quantity;
use crate::solve::{Job, Session};

/// A formula that looks further from its own heap gets a table.
const FURTHEST: u64 = 1 << 20;
/// A stretch has so many heaps for each of the window's width, which is enough for all threads.
const STRETCHES_PER_WIDTH: u64 = 8;

pub struct Procession {
    source: OneJob,
    level: Level,
    /// The sizes of the frame's range: the first, the step and their number.
    first: u64,
    step: u64,
    length: u64,
    /// How far behind its own heap the formula looks, and how far ahead.
    behind: u64,
    ahead: u64,
    held: RwLock<Stretch>,
}

#[derive(Default)]
struct Stretch {
    first: u64,
    cells: Vec<u32>,
}

impl Procession {
    /// None unless the frame is one long range whose questions one engine answers in order.
    pub fn of(session: &Session, frame: &Frame) -> Result<Option<Self>> {
        let (&[open], Some(hull)) = (&frame.dimensions[..], &frame.hull) else { return Ok(None) };
        let Range { start: first, end } = hull.0[open];
        let step = frame.steps[0].to_u64().filter(|&step| step > 0 && frame.followers.is_empty());
        let Some(step) = step.filter(|_| end - first > session.context.window_width) else {
            return Ok(None);
        };
        let Some((behind, ahead)) = distances(frame, hull, open) else { return Ok(None) };
        let mut ranges = hull.0.clone();
        ranges[open] = first.saturating_sub(behind)..end + ahead;
        let Some(region) = Region::checked(ranges) else { return Ok(None) };
        let Some(source) = OneJob::plan(session, frame, &region)? else { return Ok(None) };
        if source.groups != [[open]] || source.job.in_order(&session.context)?.is_none() {
            return Ok(None);
        }
        let level = session.context.level;
        let length = frame.lengths[0];
        Ok(Some(Self {
            source,
            level,
            first,
            step,
            length,
            behind,
            ahead,
            held: RwLock::default(),
        }))
    }

    /// Runs the engine. `visit` gets the frame's indices in stretches, each while all that it asks can be looked up.
    pub fn run(
        &self,
        session: &Session,
        visit: &mut dyn FnMut(Region) -> Result<()>,
    ) -> Result<()> {
        let context = &session.context;
        let job = &self.source.job;
        let engine = job.in_order(context)?.expect("it was so when it was planned");
        session.admit(Cost { seconds: job.wall_seconds(context), ..job.cost })?;
        let overlap = (self.behind + self.ahead) as usize;
        let stretch_length = (context.window_width / STRETCHES_PER_WIDTH) as usize + 2 * overlap;
        let held = || self.held.write().unwrap_or_else(PoisonError::into_inner);
        let mut charge = context.budget.charge();
        let mut next = 0;
        *held() = Stretch { first: job.task.region.0[0].start, cells: Vec::new() };
        engine.deliver(context, &job.task.region, None, &mut |sizes, cells| {
            charge.extend(&mut held().cells, cells)?;
            let is_last = sizes.end == job.task.region.0[0].end;
            if held().cells.len() < stretch_length && !is_last {
                return Ok(());
            }
            let due = sizes.end.saturating_sub(self.first + self.ahead).div_ceil(self.step);
            let due = next..due.min(self.length);
            if !due.is_empty() {
                next = due.end;
                visit(Region(std::iter::once(due).collect()))?;
            }
            let mut held = held();
            let spent = held.cells.len().saturating_sub(overlap);
            held.cells.drain(..spent);
            held.first += spent as u64;
            Ok(())
        })
    }
}

/// How far the questions reach behind the open heap, and ahead of it. None if that is far, or if they change another heap.
fn distances(frame: &Frame, hull: &Region, open: usize) -> Option<(u64, u64)> {
    let heaps = spans_of(hull);
    let mut behind = 0;
    let mut ahead = 0;
    for asked in frame.questions() {
        asked.question.quantity().filter(|_| asked.nesting == 0)?;
        for (heap, [least, greatest]) in asked.changes(&heaps)?.into_iter().enumerate() {
            let most = if heap == open { FURTHEST } else { 0 };
            let near = |change: BigInt| change.max(BigInt::ZERO).to_u64().filter(|&n| n <= most);
            behind = near(-least)?.max(behind);
            ahead = near(greatest)?.max(ahead);
        }
    }
    Some((behind, ahead))
}

impl Lookup for Procession {
    fn has(&self, _: &Quantity) -> bool {
        true
    }

    fn read(&self, quantity: &Quantity, heaps: &Region, cells: &mut [u64]) -> bool {
        let held = self.held.read().unwrap_or_else(PoisonError::into_inner);
        let Range { start, end } = heaps.0[self.source.groups[0][0]];
        let places =
            start.checked_sub(held.first).map(|from| from as usize..(end - held.first) as usize);
        let Some(results) = places.and_then(|places| held.cells.get(places)) else { return false };
        let read_job = |_: &Job, _: &Region, cells: &mut [u64]| {
            cells.iter_mut().zip(results).for_each(|(cell, &result)| *cell = result.into())
        };
        let plan = self.source.plan_of(quantity);
        plan.map(|plan| plan.read_by(self.level, heaps, cells, &read_job)).is_some()
    }
}
