//! Answers, tables and summaries, of a named quantity or of any formula.

use super::scan::{Asker, Scan};
use crate::error::{Error, Result};
use crate::game::{Axis, Game, Position, Quantity, Setting};
use crate::solve::{Answer, Inquiry, Session, Solver};
use crate::table::{Contents, Entries, Evaluator, Frame, Held, Summary, Table};

impl Solver {
    /// Any quantity of a position.
    ///
    /// # Errors
    ///
    /// As for [`value`](Self::value), and if a formula has a fault or asks about a negative heap.
    pub fn evaluate(&self, game: &Game, position: &Position, quantity: Quantity) -> Result<Answer> {
        let session = self.session()?;
        let mut inquiry = Inquiry::new(&session, self.explains);
        if quantity.question().is_ok() {
            let Setting { shape, sizes, .. } = Setting::new(game, position.heaps())?;
            let value = inquiry.quantity(&shape, &sizes, &quantity)?.into();
            return Ok(Answer { value, method: inquiry.method, steps: inquiry.steps });
        }
        let axes: Vec<_> = position.heaps().iter().cloned().map(Axis::from).collect();
        let (frame, level) = (Frame::new(game, &axes, quantity)?, session.context.level);
        let (mut asker, lookup) =
            (Asker::new(self, &frame, inquiry), &Held { level, tables: Vec::new() });
        let watch = &session.context.budget.watch;
        let value = Evaluator { frame: &frame, level, lookup, watch }
            .cell(&[], &mut |asked| asker.answer(asked))?;
        let value = value.map_err(|_| {
            Error::bad_input(format!(
                "at position {position}, `{}` asks about a negative heap",
                frame.quantity
            ))
        })?;
        Ok(Answer { value, method: asker.inquiry.method, steps: asker.inquiry.steps })
    }

    /// A quantity on the positions that the axes give, one for each heap.
    ///
    /// # Errors
    ///
    /// If the game takes another number of heaps, a range is empty or endless, a formula has a fault, or the
    /// table is too large.
    pub fn table(&self, game: &Game, axes: &[Axis], quantity: Quantity) -> Result<Table> {
        self.tabulate(&self.session()?, Frame::new(game, axes, quantity)?)
    }

    /// The figures of a [`table`](Self::table), which need not be kept to get them.
    ///
    /// # Errors
    ///
    /// As for [`table`](Self::table).
    pub fn summary(&self, game: &Game, axes: &[Axis], quantity: Quantity) -> Result<Summary> {
        self.summarise(&self.session()?, Frame::new(game, axes, quantity)?)
    }

    pub(crate) fn tabulate(&self, session: &Session, frame: Frame) -> Result<Table> {
        if frame.is_plain() {
            return session.table(frame);
        }
        let (scan, budget) = (Scan::new(self, session, &frame)?, &session.context.budget);
        let (is_kept, mut summary, mut kept) =
            (!scan.is_complete, Summary::default(), Entries::default());
        // A first pass finds any fault, so that reading the table cannot fail.
        let work =
            |_: &_, entries: &Entries| (Summary::of(entries), is_kept.then(|| entries.clone()));
        scan.in_order(work, |(own, entries)| {
            summary.merge(own);
            for entry in entries.iter().flat_map(|own| (0..own.len()).map(|cell| own.get(cell))) {
                budget.spend(18 + entry.as_ref().map_or(0, |own| own.bits() as usize / 64 * 64))?;
                kept.push(entry);
            }
            Ok(true)
        })?;
        let summary = summary.unless_empty(&frame)?;
        let contents =
            if is_kept { Contents::Listed(kept) } else { Contents::Derived(scan.held, summary) };
        Ok(Table { frame, convention: session.context.convention, contents })
    }

    pub(crate) fn summarise(&self, session: &Session, frame: Frame) -> Result<Summary> {
        if frame.is_plain() {
            return session.summary(frame);
        }
        let merge = |total: &mut Summary, own| {
            total.merge(own);
            Ok(())
        };
        self.fold(session, &frame, Summary::default(), |_, entries| Summary::of(entries), merge)?
            .unless_empty(&frame)
    }
}
