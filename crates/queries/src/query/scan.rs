//! A pass over a frame's cells: on all cores where tables answer every question, and else on this one.

use std::ops::Range;

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_base::value::Value;
use grundy_games::expression::Question;
use grundy_planner::table::{Entries, Windows};
use grundy_planner::{Inquiry, Margin, Region, Resumable, Session};
use num_bigint::BigInt;
use num_traits::Signed;

use super::Gaps;
use super::cover::Cover;
use super::evaluator::{BYTES_PER_WINDOW, Evaluator, Reading, Unanswered};
use super::frame::Frame;
use super::lookup::QuantityTables;
use super::option_values::OptionValues;
use super::procession::Procession;
use super::reading::cost_by_cell;

/// What is computed for one position serves its neighbours up to this far.
const NEIGHBOURHOOD: u64 = 64;
const CELLS_PER_WINDOW: u64 = 1 << 15;
/// Where cells are solved one by one, a list that stops early should not have solved many more.
const CELLS_PER_SLOW_WINDOW: u64 = 1 << 6;

pub struct Scan<'a> {
    session: &'a Session,
    frame: &'a Frame,
    pub tables: QuantityTables,
    /// It answers every question in place of the tables, but only as the pass comes by.
    procession: Option<Procession>,
    /// What the checkpoint of a procession keeps of it.
    findings: Option<&'a dyn Resumable>,
}

/// Answers a question that the tables do not.
pub fn inquire(inquiry: &mut Inquiry, frame: &Frame, asked: Unanswered) -> Result<Value> {
    let Unanswered { index, question, number, sizes } = asked;
    let shape = &frame.origin.shape;
    let session = inquiry.session;
    session.context.report("solving", None)?;
    let gaps = || Gaps::new(session, shape, sizes);
    Ok(Value::Finite(match (question, number) {
        // One analysis serves all the positions of a box. Between those of any other frame, a rule might fail.
        (Question::Quantity(quantity), _) if session.context.may_draw(shape) => {
            let is_own = frame.is_box() && frame.sizes_at(index) == sizes;
            inquiry.margins = if is_own { frame.margins_at(index) } else { Vec::new() };
            return Ok(inquiry.with_draws(shape, sizes, quantity)?.cast());
        }
        (Question::Quantity(quantity), _) => {
            // A rule might fail at a neighbour.
            let most = if shape.is_fallible() { 0 } else { NEIGHBOURHOOD };
            let near = |margin: Margin| Margin {
                below: margin.below.min(most),
                above: margin.above.min(most),
            };
            inquiry.margins = frame.margins_at(index).into_iter().map(near).collect();
            inquiry.quantity(shape, sizes, quantity)?.into()
        }
        _ if inquiry.is_dry_run() => return Err(inquiry.pass_over(0.0)),
        (Question::Reaches, Some(value)) => {
            (!value.is_negative() && !gaps().contains(value.magnitude())?).into()
        }
        // A negative number is refused as 0 is.
        (Question::Gap, Some(j)) => gaps().get(j.max(BigInt::ZERO).magnitude())?.into(),
        (_, None) => unreachable!("the parser requires the number"),
    }))
}

pub(super) fn admit_pass(session: &Session, frame: &Frame) -> Result<()> {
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
        Ok(Self { session, frame, tables, procession: None, findings: None })
    }

    /// For a caller that reads no cell but during [`in_order`](Self::in_order), and keeps only these `findings`. It keeps no
    /// table if it can help it.
    pub fn for_one_pass(
        session: &'a Session,
        frame: &'a Frame,
        findings: &'a dyn Resumable,
    ) -> Result<Self> {
        let findings = session.context.checkpoints.as_ref().map(|_| findings);
        Self::in_procession(session, frame, findings)?.map_or_else(|| Self::new(session, frame), Ok)
    }

    /// None unless it can do without a table. With a checkpoint, that takes `findings`.
    pub fn in_procession(
        session: &'a Session,
        frame: &'a Frame,
        findings: Option<&'a dyn Resumable>,
    ) -> Result<Option<Self>> {
        if session.context.checkpoints.is_some() && findings.is_none() {
            return Ok(None);
        }
        admit_pass(session, frame)?;
        let Some(procession) = Procession::of(session, frame)? else { return Ok(None) };
        let tables = QuantityTables::none(session);
        Ok(Some(Self { session, frame, tables, procession: Some(procession), findings }))
    }

    pub fn saves_findings(&self) -> bool {
        self.findings.is_some()
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        let of_tables = self.tables.evaluator(self.frame, &self.session.context.budget.watch);
        match &self.procession {
            Some(procession) => Evaluator { lookup: procession, ..of_tables },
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
        let is_complete = self.tables.is_complete || self.procession.is_some();
        let wanted_cells = if is_complete { CELLS_PER_WINDOW } else { CELLS_PER_SLOW_WINDOW };
        // The work may spell out each position.
        let cells = (BYTES_PER_WINDOW / self.frame.bytes_per_position).clamp(1, wanted_cells);
        let windows = Windows::new(self.frame.indices(), cells);
        let passed = match Cover::of(self.frame, cells) {
            _ if let Some(procession) = &self.procession => {
                procession.run(self.session, self.findings, &mut |stretch| {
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

    /// On so many windows, which are known by their numbers. `share` is where they lie in the whole scan, for its progress.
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
            None => context.budget.watch.pulse(),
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
