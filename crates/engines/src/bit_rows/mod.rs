//! Outcomes, 64 cells of a row at a time, where each move takes the same from every position that meets some linear conditions.
//!
//! [`Frame`] puts the positions in order, and a [`Pass`] solves them. It keeps only the rows that a later one can reach, so a count needs no table.

mod bits;
mod frame;
mod pass;
mod rows;
mod strips;

use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, ScopedJoinHandle};

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_base::watch::lock;
use grundy_games::expression::{Linear, Quantity};
use grundy_games::game::GuardedCone;
use grundy_planner::{
    Context, Engine, Method, Offers, Region, Session, Sink, Tabulation, Task, offers_of,
};
use itertools::Itertools;

use self::frame::{Frame, Guard, dot};
use self::pass::{Pass, Visitor};
use self::rows::Rows;
use self::strips::{BATCHES_UNDER_WAY, Border, Strip};
use crate::lines::{Bits, Layout, Table};

/// For each time that a row is gone through, and for each of its words then.
const SECONDS_PER_TERM: f64 = 6e-9;
const SECONDS_PER_WORD: f64 = 3e-10;
/// For each cell and each short move within the row.
const SECONDS_PER_MARK: f64 = 1e-9;

/// The work of a shorter row is mostly that of starting it.
const FEWEST_WORDS_OF_STRIP: i64 = 32;

/// Those of two threads share no cache line.
#[derive(Clone)]
#[repr(align(128))]
struct Count(u64);

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    offers_of(session, task, |context, Tabulation { shape, region, quantity }| {
        let ends = region.ends();
        let is_possible = *quantity == Quantity::Outcome
            && ends.len() > 1
            && context.shortcuts
            && context.allows(Method::Reach);
        let cones = is_possible.then(|| shape.guarded_cones(&ends))??;
        let frame = Frame::new(&cones, &ends)?;
        Some(BitRows { whole: Rows::new(&frame, &cones, Strip::whole(&frame))?, frame, cones })
    })
}

struct BitRows {
    frame: Frame,
    cones: Vec<GuardedCone>,
    whole: Rows,
}

impl BitRows {
    /// Just one, where one thread is as quick or has alone the memory.
    fn strips(&self, context: &Context, task: &Tabulation) -> Vec<Rows> {
        let (threads, fewest_words) = match context.method {
            Method::Reach => (context.workers.count(), 1),
            _ => (context.threads_for(self.cost(context, task).seconds), FEWEST_WORDS_OF_STRIP),
        };
        let vectors = self.cones.iter().flat_map(|cone| cone.generators.iter().chain([&cone.apex]));
        let mut vectors = vectors.map(|vector| self.frame.vector(vector)).collect_vec();
        vectors.retain(|vector| self.frame.has_room_for(vector));
        let rows =
            |strip| Rows::new(&self.frame, &self.cones, strip).expect("the whole has its rows");
        let fits = |strips: &Vec<Rows>| {
            context.budget.fits(context.budget.used() as f64 + bytes_of(strips))
        };
        Strip::cut(&self.frame, &vectors, threads, fewest_words)
            .map(|strips| strips.into_iter().map(rows).collect())
            .filter(fits)
            .unwrap_or_else(|| vec![rows(Strip::whole(&self.frame))])
    }
}

fn bytes_of(strips: &[Rows]) -> f64 {
    let of_strip = |rows: &Rows| {
        let batch = rows.per_report() as usize * rows.shadows.len() * rows.strip.most_handed_on();
        rows.bytes() + ((BATCHES_UNDER_WAY + 2) * batch * size_of::<u64>()) as f64
    };
    strips.iter().map(of_strip).sum()
}

/// Each strip has a visitor and a thread. They wait for each other, so they cannot be tasks of a pool. The calling thread takes the last,
/// since it must stay to the end to hear whether the job should stop.
fn solve(
    context: &Context,
    strips: &[Rows],
    wanted: &Guard,
    visitors: Vec<Box<Visitor>>,
) -> Result<()> {
    let mut charge = context.budget.charge();
    charge.add(bytes_of(strips) as usize)?;
    let Context { convention, level, .. } = *context;
    let borders = Border::chain(&context.budget.watch, strips.len());
    let mut jobs = strips.iter().zip(borders).zip(visitors);
    let run = |((rows, border), mut visit): ((_, _), Box<Visitor>),
               report: &dyn Fn(f64) -> Result<()>| {
        Pass::new(rows, convention).run(level, border, (wanted, &mut *visit), report)
    };
    let is_over = AtomicBool::new(false);
    let ensure_going =
        |_| if is_over.load(Ordering::Relaxed) { Err(Error::cancelled()) } else { Ok(()) };
    thread::scope(|scope| {
        let last = jobs.next_back().expect("there is a strip");
        let start = |job| {
            let thread = thread::Builder::new().spawn_scoped(scope, || run(job, &ensure_going));
            thread.map_err(|_| Error::too_large("no further thread could be started"))
        };
        let started: Result<Vec<_>> = jobs.map(start).collect();
        let report = |share| context.advance("solving rows", share);
        let solved = started.and_then(move |threads| run(last, &report).map(|()| threads));
        is_over.store(solved.is_err(), Ordering::Relaxed);
        let joined = |thread: ScopedJoinHandle<_>| {
            thread.join().unwrap_or_else(|panic| resume_unwind(panic))
        };
        solved?.into_iter().try_for_each(joined)
    })
}

impl Engine for BitRows {
    fn name(&self, _: &Context) -> &'static str {
        "bit-rows"
    }

    fn cost(&self, _: &Context, _: &Tabulation) -> Cost {
        let rows = &self.whole;
        let of_terms =
            rows.terms() as f64 * (SECONDS_PER_TERM + rows.words() as f64 * SECONDS_PER_WORD);
        let of_marks =
            rows.short_moves() as f64 * self.frame.row_length() as f64 * SECONDS_PER_MARK;
        Cost { seconds: rows.count() * (of_terms + of_marks), bytes: rows.bytes() }
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        let wanted = self.frame.within(&task.region);
        if let Some(tally) = sink.as_tally() {
            let strips = self.strips(context, task);
            let mut counts = vec![Count(0); strips.len()];
            let visitors = counts.iter_mut().map(|Count(count)| -> Box<Visitor> {
                Box::new(|_, bits, cells, _| *count += bits::count(bits, cells))
            });
            solve(context, &strips, &wanted, visitors.collect())?;
            tally.add_outcomes(task.region.cells(), counts.iter().map(|count| count.0).sum());
            return Ok(());
        }

        let layout = Layout::new(&self.frame.heaps, &task.region.sides(), &[]);
        let layout = layout.ok_or_else(|| Error::too_large("the table has over 2^46 cells"))?;
        let index = self.frame.form(&index_in(&task.region, &layout));
        let mut charge = context.budget.charge();
        charge.add(layout.cells as usize / 8)?;
        let lost = Mutex::new(Bits::new(layout.cells as usize));
        let strips = self.strips(context, task);
        let visit = |row: &[i64], bits: &[u64], cells: Range<i64>, first_cell: i64| {
            let per_cell = index.slopes[row.len()];
            let at_start = index.constant + dot(row, &index.slopes) + per_cell * first_cell;
            let mut held = None;
            bits::for_each_member(bits, cells, |cell| {
                held.get_or_insert_with(|| lock(&lost))
                    .insert((at_start + per_cell * cell) as usize)
            });
        };
        solve(context, &strips, &wanted, strips.iter().map(|_| Box::new(visit) as _).collect())?;
        let lost = lost.into_inner().expect("a panic has ended the job");
        let table = Table { layout, corner: task.region.origin(), stored: Box::new(lost) };
        table.deliver(context, &task.region, sink)
    }
}

/// Of a position, in a table of the region.
fn index_in(region: &Region, layout: &Layout) -> Linear {
    let corner = region.0.iter().map(|range| range.start as i64).collect_vec();
    Linear { constant: -dot(&corner, &layout.strides), slopes: layout.strides.clone() }
}
