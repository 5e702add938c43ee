//! Answers, tables and summaries, of a named quantity or of any formula.

use super::scan::{Asker, Scan, fold};
use crate::error::{Error, Result};
use crate::game::{Axis, Game, Position, Quantity, Setting};
use crate::solve::{Answer, Inquiry, Session};
use crate::table::{Contents, Entries, Evaluator, Frame, Held, Summary, Table};

/// A mark and a machine integer, with the room in which their lists grow.
const BYTES_PER_KEPT_CELL: usize = 18;
/// The second word of a number makes it an allocation of its own.
const BYTES_PER_FURTHER_WORD: usize = 64;

/// A named quantity goes straight to theory. A formula is a table of one cell.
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
    let frame = Frame::new(game, &axes, quantity)?;
    let level = session.context.level;
    let lookup = &Held { level, tables: Vec::new() };
    let evaluator =
        Evaluator { frame: &frame, level, lookup, watch: &session.context.budget.watch };
    let mut asker = Asker::new(&frame, inquiry);
    let value = evaluator.cell(&[], &mut |asked| asker.answer(asked))?;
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
    let scan = Scan::new(session, &frame)?;
    // Where the tables answer every question, the formula is worked out again as the table is read. Where
    // they do not, reading would need the solver, so the cells are kept.
    let is_kept = !scan.is_complete;
    let mut summary = Summary::default();
    let mut kept = Entries::default();
    // This first pass finds any fault, so that reading the table cannot fail.
    let work = |_: &_, entries: &Entries| (Summary::of(entries), is_kept.then(|| entries.clone()));
    scan.in_order(work, |(of_window, entries)| {
        summary.merge(of_window);
        let Some(entries) = entries else { return Ok(true) };
        for entry in (0..entries.len()).map(|cell| entries.get(cell)) {
            let further_words = entry.as_ref().map_or(0, |number| number.bits() as usize / 64);
            session
                .context
                .budget
                .spend(BYTES_PER_KEPT_CELL + further_words * BYTES_PER_FURTHER_WORD)?;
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
    let merge = |total: &mut Summary, of_window| {
        total.merge(of_window);
        Ok(())
    };
    fold(session, &frame, Summary::default(), |_, entries| Summary::of(entries), merge)?
        .unless_empty(&frame)
}
