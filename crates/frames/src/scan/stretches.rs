//! A long range of one heap, read stretch by stretch as its engine solves it, so that no table is kept.
//!
//! A formula may also ask about heaps that lie near its own, as `value(a + 12) == value` does. So the stretch that is held
//! reaches as far behind the positions that are due, and as far ahead.

use std::cell::Cell;
use std::io;
use std::ops::Range;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use fearless_simd::Level;
use grundy_base::budget::Cost;
use grundy_base::checkpoint::{Reader, Writer};
use grundy_base::error::Result;
use grundy_games::expression::Quantity;
use grundy_planner::{Region, Resumable, Session};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::job::OneJob;
use crate::evaluator::Lookup;
use crate::frame::{Frame, spans_of};

/// A formula that looks further from its own heap gets a table.
const FURTHEST: u64 = 1 << 20;
/// A stretch has this many heaps for each of the window's width, which is enough for all threads.
const STRETCHES_PER_WIDTH: u64 = 8;

pub struct Stretches {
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

impl Stretches {
    /// None unless the frame is one long range whose questions one engine answers in order.
    pub fn of(session: &Session, frame: &Frame) -> Result<Option<Self>> {
        let (&[open], Some(hull)) = (&frame.dimensions[..], &frame.hull) else { return Ok(None) };
        let Range { start: first, end } = hull.0[open];
        let step = frame.steps[0].to_u64().filter(|&step| step > 0 && frame.dependents.is_empty());
        let Some(step) = step.filter(|_| end - first > session.context.window_width) else {
            return Ok(None);
        };
        let Some((behind, ahead)) = distances(frame, hull, open) else { return Ok(None) };
        let mut ranges = hull.0.clone();
        ranges[open] = first.saturating_sub(behind)..end + ahead;
        let Some(region) = Region::checked(ranges) else { return Ok(None) };
        let Some(source) = OneJob::plan(session, frame, &region)? else { return Ok(None) };
        if source.groups != [[open]] {
            return Ok(None);
        }
        let Some(engine) = source.job.in_order(&session.context)? else { return Ok(None) };
        // A checkpoint names the engine's game, which is the frame's only if no other heap stands beside it.
        let can_save = |checkpoints| {
            frame.names.len() == 1 && engine.is_saved_without_table(checkpoints, &region)
        };
        if !session.context.checkpoints.as_deref().is_none_or(can_save) {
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

    /// Runs the engine. `visit` gets the frame's indices in stretches, each while all that it asks can be looked up. A
    /// checkpoint has the `findings` in place of the stretches that have been visited.
    pub fn run(
        &self,
        session: &Session,
        findings: Option<&dyn Resumable>,
        visit: &mut dyn FnMut(Region) -> Result<()>,
    ) -> Result<()> {
        let context = &session.context;
        let job = &self.source.job;
        let wanted = &job.task.region;
        let engine = job.in_order(context)?.expect("it was so when it was planned");
        session.admit(Cost { seconds: job.wall_seconds(context), ..job.cost })?;
        let overlap = (self.behind + self.ahead) as usize;
        let stretch_length = (context.window_width / STRETCHES_PER_WIDTH) as usize + 2 * overlap;
        let mut charge = context.budget.charge();
        let next = Cell::new(0);
        *self.held_mut() = Stretch { first: wanted.0[0].start, cells: Vec::new() };
        let pass = findings.map(|findings| Pass { stretches: self, next: &next, findings });
        let resumable = pass.as_ref().map(|pass| pass as &dyn Resumable);
        engine.deliver(context, wanted, resumable, &mut |sizes, cells| {
            charge.extend(&mut self.held_mut().cells, cells)?;
            if self.held().cells.len() < stretch_length && sizes.end < wanted.0[0].end {
                return Ok(());
            }
            let due = sizes.end.saturating_sub(self.first + self.ahead).div_ceil(self.step);
            let due = next.get()..due.min(self.length);
            if !due.is_empty() {
                next.set(due.end);
                visit(Region(std::iter::once(due).collect()))?;
            }
            let mut held = self.held_mut();
            let spent = held.cells.len().saturating_sub(overlap);
            held.cells.drain(..spent);
            held.first += spent as u64;
            Ok(())
        })
    }

    fn held(&self) -> RwLockReadGuard<'_, Stretch> {
        self.held.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn held_mut(&self) -> RwLockWriteGuard<'_, Stretch> {
        self.held.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A scan under way, as its engine saves it between two pages.
struct Pass<'a> {
    stretches: &'a Stretches,
    /// The first index that has yet to be visited.
    next: &'a Cell<u64>,
    findings: &'a dyn Resumable,
}

impl Resumable for Pass<'_> {
    fn kind(&self) -> String {
        let Stretches { first, step, length, .. } = self.stretches;
        let last = first + step * (length - 1);
        format!("{} at {first}..{last}:{step}", self.findings.kind())
    }

    fn save(&self, frontier: &mut Writer, output: &mut Writer) {
        let held = self.stretches.held();
        frontier.number(self.next.get());
        frontier.number(held.first);
        frontier.list(&held.cells);
        self.findings.save(frontier, output);
    }

    fn load(&self, frontier: &mut Reader, output: &mut Reader) -> io::Result<()> {
        self.next.set(frontier.number()?);
        *self.stretches.held_mut() = Stretch { first: frontier.number()?, cells: frontier.list()? };
        self.findings.load(frontier, output)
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

impl Lookup for Stretches {
    fn has(&self, _: &Quantity) -> bool {
        true
    }

    fn read(&self, quantity: &Quantity, heaps: &Region, cells: &mut [u64]) -> bool {
        let held = self.held();
        let Range { start, end } = heaps.0[self.source.groups[0][0]];
        let places =
            start.checked_sub(held.first).map(|from| from as usize..(end - held.first) as usize);
        let Some(results) = places.and_then(|places| held.cells.get(places)) else { return false };
        let read_job = |_: &Region, cells: &mut [u64]| {
            cells.iter_mut().zip(results).for_each(|(cell, &result)| *cell = result.into())
        };
        self.source.read(self.level, quantity, (heaps, cells), &read_job)
    }
}
