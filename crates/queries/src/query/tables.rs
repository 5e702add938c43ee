//! Answers, tables and summaries, of a named quantity or of any formula.

use grundy_base::error::{Error, Result};
use grundy_base::value::Value;
use grundy_base::words::counted;
use grundy_games::expression::Quantity;
use grundy_games::game::{Axis, EncodedPosition, Game, Position};
use grundy_planner::table::{Entries, Summary};
use grundy_planner::{Answer, Inquiry, Session, undecided};
use num_bigint::BigUint;

use super::repeats::{Repeated, in_parts};
use super::{Selection, described};
use grundy_frames::fallback::inquire;
use grundy_frames::frame::Frame;
use grundy_frames::lookup::QuantityTables;
use grundy_frames::plain::{known_summary, plain_summary, plain_table, summary_without_table};
use grundy_frames::scan::{Scan, fold};
use grundy_frames::table::{Contents, Table};

/// A mark and a machine integer, with the room in which their lists grow.
const BYTES_PER_KEPT_CELL: usize = 18;
/// The second word of a number makes it an allocation of its own.
const BYTES_PER_FURTHER_WORD: usize = 64;

/// A named quantity goes straight to theory. A formula is a table of one cell.
pub fn evaluate(
    inquiry: &mut Inquiry,
    game: &Game,
    position: &Position,
    quantity: Quantity,
) -> Result<Answer<Value>> {
    let session = inquiry.session;
    // A position that was refused may have left some behind.
    session.premises.take();
    if quantity.formula().is_none() {
        let EncodedPosition { shape, sizes, .. } = EncodedPosition::new(game, position.heaps())?;
        if session.context.may_draw(&shape) {
            let value = inquiry.with_draws(&shape, &sizes, &quantity)?;
            return Ok(inquiry.answer(value.cast()));
        }
        let value = inquiry.quantity(&shape, &sizes, &quantity)?;
        return Ok(inquiry.answer(Value::Finite(value.into())));
    }
    let axes: Vec<_> = position.heaps().iter().cloned().map(Axis::from).collect();
    let frame = Frame::new(game, &axes, quantity)?.keeping_infinite();
    let tables = QuantityTables::none(session);
    let evaluator = tables.evaluator(&frame, &session.context.budget.watch);
    let value = evaluator.decided_cell(&[], &mut |asked| inquire(inquiry, &frame, asked))?;
    let value = value.map_err(|_| {
        Error::bad_input(format!(
            "at position {position}, `{}` {}",
            frame.quantity,
            frame.cause_of_skips(&session.context)
        ))
    })?;
    Ok(inquiry.answer(value))
}

/// A plain frame is the solver's to compute. A formula is worked out on the tables that it asks about.
pub fn tabulate(session: &Session, frame: Frame) -> Result<Table> {
    if frame.is_plain() && !session.context.may_draw(&frame.origin.shape) {
        return plain_table(session, frame);
    }
    let scan = Scan::new(session, &frame)?;
    // Where the tables answer every question, the formula is worked out again as the table is read. Where
    // they do not, reading would need the solver, so the cells are kept.
    let is_kept = !scan.tables.is_complete;
    let mut summary = Summary::default();
    let mut kept = Entries::default();
    // This first pass finds any fault, so that reading the table cannot fail.
    let level = session.context.level;
    let work =
        |_: &_, entries: &Entries| (Summary::of(level, entries), is_kept.then(|| entries.clone()));
    scan.in_order(work, |(of_window, entries)| {
        summary.merge(of_window);
        let Some(entries) = entries else { return Ok(true) };
        for entry in (0..entries.len()).map(|cell| entries.value(cell)) {
            let further_words = match &entry {
                Ok(Value::Finite(number)) => number.bits() as usize / 64,
                Ok(Value::Infinite(options)) => {
                    options.iter().map(|option| 1 + option.bits() as usize / 64).sum::<usize>() + 1
                }
                Err(_) => 0,
            };
            session
                .context
                .budget
                .spend(BYTES_PER_KEPT_CELL + further_words * BYTES_PER_FURTHER_WORD)?;
            kept.push(entry);
        }
        Ok(true)
    })?;
    let shown = summary.cells + summary.infinite + summary.undecided;
    frame.ensure_some(&session.context, shown, summary.skipped)?;
    let contents =
        if is_kept { Contents::Listed(kept) } else { Contents::Derived(scan.tables, summary) };
    Ok(Table::new(session, frame, contents))
}

pub fn summarise(
    session: &Session,
    selection: &Selection,
    quantity: Quantity,
) -> Result<Summary<BigUint>> {
    if let Some(partitions) = selection.partitions() {
        return partitions.summary(session, &quantity);
    }
    let frame = selection.frame(Some(&quantity)).map(Frame::keeping_infinite);
    if let Some(frame) = frame.as_ref().ok().filter(|frame| frame.is_plain())
        && let Some(summary) = known_summary(session, frame, &quantity)?
    {
        return Ok(summary.widened());
    }
    let parts = in_parts(session, &frame)?;
    if parts.is_none()
        && let Some(summary) = described::summary(session, selection, &quantity, &frame)?
    {
        return Ok(summary);
    }
    let frame = frame?;
    let mut summary = Summary::default();
    for part in parts.unwrap_or_else(|| Repeated::once(frame.clone())) {
        summary.merge(summary_of(session, part.frame)?.repeated(part.times));
    }
    session.configuration.ensure_whole(summary.undecided, || {
        let others = counted(summary.cells + summary.infinite + summary.skipped, "other");
        format!("a summary would speak only of {others}")
    })?;
    ensure_number(session, &frame, &summary).map(|()| summary.widened())
}

fn summary_of(session: &Session, frame: Frame) -> Result<Summary> {
    if frame.is_plain() && !session.context.may_draw(&frame.origin.shape) {
        if !Scan::needs_no_tables(session, &frame)? {
            return plain_summary(session, frame);
        }
        if let Some(summary) = summary_without_table(session, frame.clone())? {
            return Ok(summary);
        }
    }
    let merge = |total: &mut Summary, of_window| {
        total.merge(of_window);
        Ok(())
    };
    let level = session.context.level;
    let work = |_: &_, entries: &Entries| Summary::of(level, entries);
    let describe = || format!("a summary of {}", frame.asked_in_words(&frame.formula));
    fold(session, &frame, &describe, work, merge)
}

/// Refuses a table that has no least or greatest cell, and says why.
pub fn ensure_number(session: &Session, frame: &Frame, summary: &Summary) -> Result<()> {
    match summary {
        Summary { cells: 0, undecided: 1.., .. } => Err(undecided()),
        Summary { cells: 0, infinite: infinite @ 1.., .. } => Err(Error::bad_input(format!(
            "no position has a number: every value is infinite ({})",
            counted(*infinite, "position")
        ))),
        _ => frame.ensure_some(&session.context, summary.cells, summary.skipped),
    }
}
