//! Answers, tables and summaries, of a named quantity or of any formula.

use std::io;

use super::fold::{Subtotal, fold};
use super::frame::Frame;
use super::lookup::QuantityTables;
use super::plain::{plain_summary, plain_table, summary_without_table};
use super::procession::Procession;
use super::scan::{Scan, inquire};
use super::table::{Contents, Table};
use crate::checkpoint::{Reader, Writer};
use crate::engine::cycles::Value;
use crate::error::{Error, Result};
use crate::expression::Quantity;
use crate::game::{Axis, EncodedPosition, Game, Position};
use crate::solve::{Answer, Inquiry, Session};
use crate::table::{Entries, Summary};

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
) -> Result<Answer> {
    let session = inquiry.session;
    if quantity.formula().is_none() {
        let EncodedPosition { shape, sizes, .. } = EncodedPosition::new(game, position.heaps())?;
        if session.context.may_draw(&shape) {
            return Ok(match inquiry.with_draws(&shape, &sizes, &quantity)? {
                Value::Finite(value) => inquiry.answer(value.into()),
                Value::Infinite(options) => {
                    Answer { infinite: Some(options), ..inquiry.answer((-1).into()) }
                }
            });
        }
        let value = inquiry.quantity(&shape, &sizes, &quantity)?;
        return Ok(inquiry.answer(value.into()));
    }
    let axes: Vec<_> = position.heaps().iter().cloned().map(Axis::from).collect();
    let frame = Frame::new(game, &axes, quantity)?;
    let tables = QuantityTables::none(session);
    let evaluator = tables.evaluator(&frame, &session.context.budget.watch);
    let value = evaluator.decided_cell(&[], &mut |asked| inquire(inquiry, &frame, asked))?;
    let value = value.map_err(|_| {
        Error::bad_input(format!(
            "at position {position}, `{}` {}",
            frame.quantity,
            frame.cause_of_skips()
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
    frame.ensure_some(summary.cells + summary.undecided, summary.skipped)?;
    let contents =
        if is_kept { Contents::Listed(kept) } else { Contents::Derived(scan.tables, summary) };
    Ok(Table { frame, convention: session.context.convention, contents })
}

pub fn summarise(session: &Session, frame: Frame) -> Result<Summary> {
    if frame.is_plain() && !session.context.may_draw(&frame.origin.shape) {
        if Procession::of(session, &frame)?.is_none() {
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
    let summary = fold(session, &frame, &describe, work, merge)?;
    frame.ensure_some(summary.cells + summary.undecided, summary.skipped)?;
    Ok(summary)
}

impl Subtotal for Summary {
    fn save(&self, frontier: &mut Writer) {
        let Self { cells, zeros, skipped, undecided, sum, min, max } = self;
        frontier.numbers([*cells, *zeros, *skipped, *undecided]);
        [sum, min, max].into_iter().for_each(|integer| frontier.integer(integer));
    }

    fn load(frontier: &mut Reader) -> io::Result<Self> {
        Ok(Self {
            cells: frontier.number()?,
            zeros: frontier.number()?,
            skipped: frontier.number()?,
            undecided: frontier.number()?,
            sum: frontier.integer()?,
            min: frontier.integer()?,
            max: frontier.integer()?,
        })
    }
}
