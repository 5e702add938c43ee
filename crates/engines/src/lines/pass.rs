//! One pass through a box. Either each thread lists and solves its own slabs, along [a front](Front), or all list and one solves.

use std::ops::Range;
use std::sync::{Mutex, OnceLock};

use grundy_base::budget::Charge;
use grundy_base::error::{Error, Result};
use grundy_base::watch::lock;
use grundy_games::expression::Form;
use grundy_planner::{Context, Region};

use super::front::Front;
use super::layout::Layout;
use super::moves::Moves;
use super::segment::Segment;
use super::{Solving, Verdict};

const STAGE: &str = "solving rows";

/// Why a pass gave no table.
pub enum Failure {
    /// An entry does not fit its type, or a move reaches past the ring.
    TooWide,
    /// A wanted position is unknown. These sides would have held every option so far.
    Unknown(Vec<u64>),
}

pub struct Pass<'a> {
    moves: &'a Moves,
    layout: &'a Layout,
    wanted: &'a Region,
    /// The strands of a segment, or 1 if it has none.
    classes: i64,
    /// The cells of a segment, and how many of those make a row, and one thread's job.
    length: u64,
    per_row: u64,
    per_job: u64,
    /// Those that would have held every option so far.
    sides: Mutex<Vec<u64>>,
    failure: OnceLock<Failure>,
}

#[derive(Default)]
struct Job<'a> {
    segments: Vec<Segment>,
    charge: Option<Charge<'a>>,
}

impl<'a> Pass<'a> {
    pub fn new(
        moves: &'a Moves,
        layout: &'a Layout,
        wanted: &'a Region,
        classes: i64,
        longest_segment: u64,
        job_cells: u64,
    ) -> Self {
        let row_length = layout.row_length();
        let length = row_length.div_ceil(row_length.div_ceil(longest_segment));
        Self {
            moves,
            layout,
            wanted,
            classes,
            length,
            per_row: row_length.div_ceil(length),
            per_job: job_cells.div_ceil(length),
            sides: layout.sides.clone().into(),
            failure: OnceLock::new(),
        }
    }

    fn segments_in(&self, cells: u64) -> u64 {
        cells / self.layout.row_length() * self.per_row
    }

    fn indices_of(&self, segment: u64) -> Range<u64> {
        let row_length = self.layout.row_length();
        let row_start = segment / self.per_row * row_length;
        let first = segment % self.per_row * self.length;
        row_start + first..row_start + row_length.min(first + self.length)
    }

    pub fn run_in_turn(
        self,
        context: &Context,
        solving: &mut dyn Solving,
    ) -> Result<Option<Failure>> {
        let segments = self.segments_in(self.layout.cells);
        let budget = &context.budget;
        let jobs = segments.div_ceil(self.per_job);
        context.advance(STAGE, 0.0)?;
        let passed = context.in_turn(
            jobs,
            |number, job: &mut Job| {
                let numbers = number * self.per_job..segments.min((number + 1) * self.per_job);
                let mut lister = self.moves.lister(budget);
                let charge = job.charge.get_or_insert_with(|| budget.charge());
                job.segments.resize_with((numbers.end - numbers.start) as usize, Segment::default);
                job.segments.iter_mut().zip(numbers).try_for_each(|(segment, number)| {
                    segment.list(
                        self.layout,
                        None,
                        &mut lister,
                        self.indices_of(number),
                        self.classes,
                        charge,
                    )
                })
            },
            |number, job| {
                job.segments.iter().try_for_each(|segment| self.solve(solving, segment))?;
                context.advance(STAGE, (number + 1) as f64 / jobs as f64)
            },
        );
        self.ended(passed)
    }

    /// The threads of the front wait for each other, so they cannot be tasks of a pool.
    ///
    /// Each thread calls `solver` for itself. The allocator then keeps their buffers apart, and they share no cache line.
    pub fn run_abreast<'s>(
        self,
        context: &Context,
        front: &Front,
        solver: &(dyn Fn() -> Box<dyn Solving + 's> + Sync),
    ) -> Result<Option<Failure>> {
        let Self { layout, moves, .. } = self;
        let budget = &context.budget;
        let slabs = layout.cells / front.slab_cells;
        let per_slab = self.segments_in(front.slab_cells);
        let go = |first: u64, report: &dyn Fn(f64) -> Result<()>| {
            let mut solving = solver();
            let mut lister = moves.lister(budget);
            let mut charge = budget.charge();
            let mut segment = Segment::default();
            let mut until_report = 0..0;
            for slab in (first..slabs).step_by(front.threads() as usize) {
                for number in slab * per_slab..(slab + 1) * per_slab {
                    if until_report.next().is_none() {
                        front.ensure_going(&budget.watch)?;
                        report(number as f64 / (slabs * per_slab) as f64)?;
                        until_report = 1..self.per_job;
                    }
                    segment.list(
                        layout,
                        Some(front),
                        &mut lister,
                        self.indices_of(number),
                        self.classes,
                        &mut charge,
                    )?;
                    self.solve(&mut *solving, &segment)?;
                    front.pass(slab, self.indices_of(number).end);
                }
                front.pass(slab, (slab + front.threads()) * front.slab_cells);
            }
            Ok(())
        };
        // Only the first error is a cause. The others come of its stopping the front.
        let cause = OnceLock::new();
        let fail = |error: Error| {
            cause.get_or_init(|| error);
            front.stop();
        };
        std::thread::scope(|scope| {
            for first in 1..front.threads() {
                let work = move || {
                    front.stopping_at_a_panic(|| go(first, &|_| Ok(())).unwrap_or_else(fail))
                };
                if std::thread::Builder::new().spawn_scoped(scope, work).is_err() {
                    fail(Error::too_large("no further thread could be started"));
                }
            }
            front.stopping_at_a_panic(|| {
                let solved = go(0, &|share| context.advance(STAGE, share));
                solved
                    .and_then(|()| front.wait_for_all(&budget.watch, layout.cells))
                    .unwrap_or_else(fail);
            });
        });
        self.ended(cause.into_inner().map_or(Ok(()), Err))
    }

    /// It is cancelled at a failure.
    fn solve(&self, solving: &mut dyn Solving, segment: &Segment) -> Result<()> {
        if segment.cells.is_empty() {
            return Ok(());
        }
        if segment.overrun.iter().any(|&end| end > 0) {
            lock(&self.sides)
                .iter_mut()
                .zip(&segment.overrun)
                .for_each(|(side, &end)| *side = end.max(*side));
        }
        let failure = if solving.solve(segment)? == Verdict::TooWide {
            Failure::TooWide
        } else if self.wanted_of(segment).is_some_and(|indices| !solving.want(indices)) {
            Failure::Unknown(lock(&self.sides).clone())
        } else {
            return Ok(());
        };
        self.failure.get_or_init(|| failure);
        Err(Error::cancelled())
    }

    fn ended(self, passed: Result<()>) -> Result<Option<Failure>> {
        self.failure.into_inner().map_or(passed.map(|()| None), |failure| Ok(Some(failure)))
    }

    fn wanted_of(&self, segment: &Segment) -> Option<Range<usize>> {
        let heaps = self.moves.heaps_at(&segment.coordinates(self.layout));
        let mut cells = segment.cells.clone();
        for (size, range) in heaps.into_iter().zip(&self.wanted.0) {
            let above = Form { start: size.start - range.start as i64, ..size };
            let below =
                Form { start: range.end as i64 - 1 - size.start, per_cell: -size.per_cell, ..size };
            cells = below.natural_within(above.natural_within(cells));
        }
        (!cells.is_empty()).then(|| segment.index(cells.start)..segment.index(cells.end))
    }
}
