//! The way through a frame's cells, for every list, count, check and table of a formula.
//!
//! A scan works the formula out window by window, on all cores. What the formula asks is read from the first of these that can
//! give it all:
//!
//! - the [`blocks`] of one job as they finish, if the order of the windows does not matter;
//! - the [`stretches`] of a long range, as one job delivers them in order;
//! - tables that are kept whole.
//!
//! If even the tables leave a question open, the scan stays on this thread and asks the planner.

mod blocks;
mod cover;
mod fold;
mod job;
mod stretches;

use std::ops::Range;

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_base::value::Value;
use grundy_planner::table::{Entries, Windows};
use grundy_planner::{Inquiry, Region, Resumable, Session};

use self::cover::Cover;
pub use self::fold::fold;
use self::stretches::Stretches;
use crate::evaluator::{BYTES_PER_WINDOW, Evaluator, Reading, Unanswered};
use crate::fallback::inquire;
use crate::frame::Frame;
use crate::lookup::QuantityTables;
use crate::option_values::OptionValues;
use crate::reading::cost_by_cell;

const CELLS_PER_WINDOW: u64 = 1 << 15;
/// Where cells are solved one by one, a list that stops early should not have solved many more.
const CELLS_PER_SLOW_WINDOW: u64 = 1 << 6;

pub struct Scan<'a> {
    session: &'a Session,
    frame: &'a Frame,
    pub tables: QuantityTables,
    /// It answers every question in place of the tables, but only as the pass comes by.
    stretches: Option<Stretches>,
    /// What the checkpoint of such a scan keeps of it.
    findings: Option<&'a dyn Resumable>,
}

pub fn admit_pass(session: &Session, frame: &Frame) -> Result<()> {
    let share = Cover::of(frame, CELLS_PER_WINDOW).map_or(1.0, |cover| cover.share());
    frame.admit_pass(session, share * frame.seconds_per_cell())
}

impl<'a> Scan<'a> {
    pub fn new(session: &'a Session, frame: &'a Frame) -> Result<Self> {
        admit_pass(session, frame)?;
        let tables = QuantityTables::for_frame(session, frame)?;
        if !tables.is_complete {
            session.admit(Cost { bytes: 0.0, ..cost_by_cell(frame) })?;
        }
        Ok(Self { session, frame, tables, stretches: None, findings: None })
    }

    /// For a caller that reads no cell but during [`in_order`](Self::in_order), and keeps only these `findings`. It keeps no
    /// table if it can help it.
    pub fn for_one_pass(
        session: &'a Session,
        frame: &'a Frame,
        findings: &'a dyn Resumable,
    ) -> Result<Self> {
        let findings = session.context.checkpoints.as_ref().map(|_| findings);
        Self::without_tables(session, frame, findings)?
            .map_or_else(|| Self::new(session, frame), Ok)
    }

    /// None unless it can do without a table. With a checkpoint, that takes `findings`.
    pub fn without_tables(
        session: &'a Session,
        frame: &'a Frame,
        findings: Option<&'a dyn Resumable>,
    ) -> Result<Option<Self>> {
        if session.context.checkpoints.is_some() && findings.is_none() {
            return Ok(None);
        }
        admit_pass(session, frame)?;
        let Some(stretches) = Stretches::of(session, frame)? else { return Ok(None) };
        let tables = QuantityTables::none(session);
        Ok(Some(Self { session, frame, tables, stretches: Some(stretches), findings }))
    }

    /// Whether [`without_tables`](Self::without_tables) would give a scan, if it has findings.
    pub fn needs_no_tables(session: &Session, frame: &Frame) -> Result<bool> {
        Ok(Stretches::of(session, frame)?.is_some())
    }

    pub fn saves_findings(&self) -> bool {
        self.findings.is_some()
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        let of_tables = self.tables.evaluator(self.frame, &self.session.context.budget.watch);
        match &self.stretches {
            Some(stretches) => Evaluator { lookup: stretches, ..of_tables },
            None => of_tables,
        }
    }

    /// All the columns at an index that has a position. None if one of them skips it.
    pub fn with_further_columns(
        &self,
        inquiry: &mut Inquiry,
        index: &[u64],
        first: Value,
    ) -> Result<Option<Vec<Value>>> {
        let sizes = self.frame.sizes_at(index);
        let further = self.frame.further_columns.iter().map(|column| {
            self.evaluator()
                .column(column, index, &sizes, &mut |asked| inquire(inquiry, self.frame, asked))
        });
        [Ok(Some(first))]
            .into_iter()
            .chain(further)
            .map(Result::transpose)
            .collect::<Option<_>>()
            .transpose()
    }

    /// Runs `work` on each window, and then `consume` on this thread and in order, until that says no more.
    /// A fault is reported after the cells before it have been consumed.
    pub fn in_order<T: Default + Send>(
        &self,
        work: impl Fn(&Region, &Entries) -> T + Sync,
        mut consume: impl FnMut(T) -> Result<bool>,
    ) -> Result<()> {
        let mut is_over = false;
        let mut consume = |made| {
            is_over = !consume(made)?;
            if is_over { Err(Error::cancelled()) } else { Ok(()) }
        };
        let is_complete = self.tables.is_complete || self.stretches.is_some();
        let wanted_cells = if is_complete { CELLS_PER_WINDOW } else { CELLS_PER_SLOW_WINDOW };
        // The work may spell out each position.
        let cells = (BYTES_PER_WINDOW / self.frame.bytes_per_position).clamp(1, wanted_cells);
        let windows = Windows::new(self.frame.indices(), cells);
        let passed = match Cover::of(self.frame, cells) {
            _ if let Some(stretches) = &self.stretches => {
                stretches.run(self.session, self.findings, &mut |stretch| {
                    let windows = Windows::new(stretch, cells);
                    let window = |number| windows.get(number);
                    self.pass_on_all_threads((windows.count(), &window), None, &work, &mut consume)
                })
            }
            _ if !is_complete => self.pass_on_this_thread(&windows, &work, &mut consume),
            Some(cover) => self.pass_over_cover(cover, &work, &mut consume),
            None => self.pass_on_all_threads(
                (windows.count(), &|number| windows.get(number)),
                Some(0.0..1.0),
                &work,
                &mut consume,
            ),
        };
        if is_over { Ok(()) } else { passed }
    }

    fn pass_over_cover<T: Default + Send>(
        &self,
        mut cover: Cover,
        work: &(impl Fn(&Region, &Entries) -> T + Sync),
        consume: &mut dyn FnMut(T) -> Result<()>,
    ) -> Result<()> {
        const WINDOWS_AT_ONCE: usize = 1024;
        let expected = cover.share() * self.frame.indices().cells() as f64;
        let mut done = 0.0;
        loop {
            let windows: Vec<_> = cover.by_ref().take(WINDOWS_AT_ONCE).collect();
            if windows.is_empty() {
                return Ok(());
            }
            let before = done;
            done += windows.iter().map(|window| window.cells() as f64 / expected).sum::<f64>();
            let window = |number: u64| windows[number as usize].clone();
            self.pass_on_all_threads(
                (windows.len() as u64, &window),
                Some(before.min(1.0)..f64::min(done, 1.0)),
                work,
                consume,
            )?;
        }
    }

    fn pass_on_this_thread<T>(
        &self,
        windows: &Windows,
        work: &impl Fn(&Region, &Entries) -> T,
        consume: &mut dyn FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut inquiry = Inquiry::new(self.session);
        let mut option_values = OptionValues::for_frame(self.session, self.frame)?;
        let mut answer = |asked: Unanswered| {
            let shared = option_values.as_mut().map(|values| values.answer(&asked)).transpose()?;
            let shared = shared.flatten().map(Value::Finite);
            shared.map_or_else(|| inquire(&mut inquiry, self.frame, asked), Ok)
        };
        let mut entries = Entries::default();
        (0..windows.count()).try_for_each(|number| {
            self.session
                .context
                .report("scanning", Some(number as f64 / windows.count() as f64))?;
            let window = windows.get(number);
            let read = self.evaluator().read(&window, &mut answer, &mut entries);
            consume(work(&window, &entries)).and(read)
        })
    }

    /// On `count` windows, which are known by their numbers. `share` is where they lie in the whole scan, for its progress.
    /// Without it, the progress is the engine's.
    fn pass_on_all_threads<T: Default + Send>(
        &self,
        (count, window): (u64, &(dyn Fn(u64) -> Region + Sync)),
        share: Option<Range<f64>>,
        work: &(impl Fn(&Region, &Entries) -> T + Sync),
        consume: &mut dyn FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let evaluator = self.evaluator();
        let produce = |number, slot: &mut Slot<T>| {
            let window = window(number);
            match evaluator.try_read(&window, &mut slot.entries) {
                Ok(reading) => slot.reading = reading,
                Err(fault) => slot.fault = Some(fault),
            }
            slot.made = work(&window, &slot.entries);
            Ok(())
        };
        let fraction_before = |number: u64| {
            let Range { start, end } = share.clone()?;
            Some(start + (end - start) * number as f64 / count as f64)
        };
        let context = &self.session.context;
        let report_before = |number: u64| match fraction_before(number) {
            Some(fraction) => context.report("scanning", Some(fraction)),
            None => context.budget.watch.poll(),
        };
        report_before(0)?;
        context.in_turn(count, produce, |number, slot| {
            let share = fraction_before(number).zip(fraction_before(number + 1));
            let share = share.map(|(start, end)| start..end);
            if std::mem::take(&mut slot.reading) == Reading::TooBulky {
                let parts = Windows::parts_of(&window(number));
                return self.pass_on_all_threads(
                    (parts.count(), &|number| parts.get(number)),
                    share,
                    work,
                    consume,
                );
            }
            consume(std::mem::take(&mut slot.made))?;
            slot.fault.take().map_or_else(|| report_before(number + 1), Err)
        })
    }
}

/// What a thread makes of one window.
#[derive(Default)]
struct Slot<T> {
    entries: Entries,
    reading: Reading,
    /// From the cells before any fault.
    made: T,
    fault: Option<Error>,
}
