//! Answers, tables and summaries, of a named quantity or of any formula.

use super::scan::{Asker, Scan, fold};
use crate::error::{Error, Result};
use crate::game::{Axis, Game, Position, Quantity, Setting};
use crate::solve::{Answer, Inquiry, Session};
use crate::table::{Contents, Entries, Evaluator, Frame, Held, Summary, Table};

pub fn evaluate(
    session: &Session,
    game: &Game,
    position: &Position,
    quantity: Quantity,
) -> Result<Answer> {
    let mut inquiry = Inquiry::new(session, session.configuration.explains);
    if quantity.question().is_ok() {
        let Setting { shape, sizes, .. } = Setting::new(game, position.heaps())?;
        let value = inquiry.quantity(&shape, &sizes, &quantity)?.into();
        return Ok(Answer { value, method: inquiry.method, steps: inquiry.steps });
    }
    let axes: Vec<_> = position.heaps().iter().cloned().map(Axis::from).collect();
    let (frame, level) = (Frame::new(game, &axes, quantity)?, session.context.level);
    let (mut asker, lookup) = (Asker::new(&frame, inquiry), &Held { level, tables: Vec::new() });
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

/// A plain frame is the solver's to compute. A formula is worked out on the tables that it asks about.
pub fn tabulate(session: &Session, frame: Frame) -> Result<Table> {
    if frame.is_plain() {
        return session.table(frame);
    }
    let (scan, budget) = (Scan::new(session, &frame)?, &session.context.budget);
    let (is_kept, mut summary, mut kept) =
        (!scan.is_complete, Summary::default(), Entries::default());
    // A first pass finds any fault, so that reading the table cannot fail.
    let work = |_: &_, entries: &Entries| (Summary::of(entries), is_kept.then(|| entries.clone()));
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

pub fn summarise(session: &Session, frame: Frame) -> Result<Summary> {
    if frame.is_plain() {
        return session.summary(frame);
    }
    let merge = |total: &mut Summary, own| {
        total.merge(own);
        Ok(())
    };
    fold(session, &frame, Summary::default(), |_, entries| Summary::of(entries), merge)?
        .unless_empty(&frame)
}
