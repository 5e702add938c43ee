//! A pass over a frame's cells: on all cores where tables answer every question, and else on this one.

use std::ops::Range;
use std::sync::Mutex;

use num_bigint::BigInt;
use num_traits::Signed;

use super::Gaps;
use crate::engine::tuning::passes;
use crate::engine::{Cost, Region, lock};
use crate::error::{Error, Result};
use crate::expression::{Expression, Question};
use crate::game::Quantity;
use crate::game::rulesets::Ruleset;
use crate::solve::{Inquiry, Leeway, Session, cost_by_cell};
use crate::table::{
    BYTES_PER_WINDOW, Entries, Evaluator, Frame, Held, Reading, Unanswered, Windows,
};

pub struct Scan<'a> {
    session: &'a Session<'a>,
    frame: &'a Frame,
    pub held: Held,
    /// Whether the tables answer every question.
    pub is_complete: bool,
}

/// Answers what the tables do not.
pub struct Asker<'a> {
    frame: &'a Frame,
    pub inquiry: Inquiry<'a>,
}

impl<'a> Asker<'a> {
    pub fn new(frame: &'a Frame, inquiry: Inquiry<'a>) -> Self {
        Self { frame, inquiry }
    }

    pub fn answer(
        &mut self,
        Unanswered { index, question, number, sizes }: Unanswered,
    ) -> Result<BigInt> {
        let (shape, session) = (&self.frame.setting.shape, self.inquiry.session);
        session.context.report("solving", None)?;
        let Some(number) = number else {
            // What is computed for one position should serve its neighbours, unless a rule could fail there.
            let most = if shape.has(Ruleset::is_fallible) { 0 } else { 64 };
            self.inquiry.enter(self.frame, index);
            for Leeway { below, above } in &mut self.inquiry.leeways {
                (*below, *above) = (most.min(*below), most.min(*above));
            }
            return Ok(self.inquiry.quantity(shape, sizes, &Quantity::named_by(question))?.into());
        };
        let mut gaps = Gaps::new(session, shape, sizes);
        Ok(match question {
            Question::Reaches => {
                (!number.is_negative() && !gaps.contains(number.magnitude())?).into()
            }
            // A negative number is refused as 0 is.
            _ => gaps.get(number.max(BigInt::ZERO).magnitude())?.into(),
        })
    }
}

fn admit_pass(session: &Session, frame: &Frame) -> Result<()> {
    let operands: usize =
        frame.condition.iter().chain([&frame.formula]).map(Expression::size).sum();
    session.admit_pass(frame, passes::SECONDS_PER_OPERATOR * (2 + operands) as f64)
}

impl<'a> Scan<'a> {
    pub fn new(session: &'a Session<'a>, frame: &'a Frame) -> Result<Self> {
        admit_pass(session, frame)?;
        let (held, is_complete) = session.hold(frame)?;
        if !is_complete {
            session.admit(Cost { bytes: 0.0, ..cost_by_cell(frame) })?;
        }
        Ok(Self { session, frame, held, is_complete })
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        let watch = &self.session.context.budget.watch;
        Evaluator { frame: self.frame, level: self.held.level, lookup: &self.held, watch }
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
        let wanted_cells = if self.is_complete { 1 << 15 } else { 1 << 6 };
        // The work may spell out each position.
        let cells = (BYTES_PER_WINDOW / self.frame.bytes_per_position).clamp(1, wanted_cells);
        let windows = Windows::new(self.frame.indices(), cells);
        let passed = match self.is_complete {
            true => self.pass_on_all_threads(&windows, 0.0..1.0, &work, &mut consume),
            false => self.pass_on_this_thread(&windows, &work, &mut consume),
        };
        if is_over { Ok(()) } else { passed }
    }

    fn pass_on_this_thread<T>(
        &self,
        windows: &Windows,
        work: &impl Fn(&Region, &Entries) -> T,
        consume: &mut dyn FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut asker = Asker::new(self.frame, Inquiry::new(self.session, false));
        let mut entries = Entries::default();
        (0..windows.count()).try_for_each(|number| {
            self.session
                .context
                .report("scanning", Some(number as f64 / windows.count() as f64))?;
            let window = windows.get(number);
            let read =
                self.evaluator().read(&window, &mut |asked| asker.answer(asked), &mut entries);
            consume(work(&window, &entries)).and(read)
        })
    }

    /// `share` is where these windows lie in the whole scan, for its progress.
    fn pass_on_all_threads<T: Default + Send>(
        &self,
        windows: &Windows,
        share: Range<f64>,
        work: &(impl Fn(&Region, &Entries) -> T + Sync),
        consume: &mut dyn FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let evaluator = self.evaluator();
        let produce = |number, slot: &mut Slot<T>| {
            let window = windows.get(number);
            match evaluator.try_read(&window, &mut slot.entries) {
                Ok(reading) => slot.reading = reading,
                Err(fault) => slot.fault = Some(fault),
            }
            slot.made = work(&window, &slot.entries);
            Ok(())
        };
        let fraction_before = |number: u64| {
            share.start + (share.end - share.start) * number as f64 / windows.count() as f64
        };
        let context = &self.session.context;
        context.report("scanning", Some(share.start))?;
        context.in_turn(windows.count(), produce, |number, slot| {
            let share = fraction_before(number)..fraction_before(number + 1);
            if std::mem::take(&mut slot.reading) == Reading::TooBulky {
                let parts = Windows::parts_of(&windows.get(number));
                return self.pass_on_all_threads(&parts, share, work, consume);
            }
            consume(std::mem::take(&mut slot.made))?;
            slot.fault.take().map_or_else(|| context.report("scanning", Some(share.end)), Err)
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

/// Merges what `work` makes of each window into `total`, in any order. It keeps no table if it can help it.
pub(super) fn fold<T: Default + Send, U: Send>(
    session: &Session,
    frame: &Frame,
    total: U,
    work: impl Fn(&Region, &Entries) -> T + Sync,
    merge: impl Fn(&mut U, T) -> Result<()> + Sync,
) -> Result<U> {
    admit_pass(session, frame)?;
    let total = Mutex::new(total);
    let add = |made: T| merge(&mut lock(&total), made);
    if !session.stream(frame, &|window, entries| add(work(window, entries)))? {
        Scan::new(session, frame)?.in_order(&work, |made| add(made).map(|()| true))?;
    }
    Ok(total.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner))
}
