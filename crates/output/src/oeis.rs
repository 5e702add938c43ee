//! The two formats of the OEIS: a b-file, and terms on one line.

use std::io::{self, BufWriter, Write};
use std::ops::Range;

use grundy_base::budget::Cost;
use grundy_base::digits::{Label, Layout};
use grundy_base::error::{Error, Result};
use grundy_base::watch::Watch;
use grundy_games::expression::Mark;
use grundy_planner::table::{Entries, Summary, Windows};
use grundy_planner::{Region, Session};
use grundy_queries::query::{Frame, Table};
use num_bigint::BigInt;

use super::{Format, Order, Style};

/// Antidiagonals are read together in a band, since a table is quick to read only along its rows.
const CELLS_PER_BAND: u64 = 1 << 17;
const MOST_ANTIDIAGONALS: u64 = 64;
const TERMS_PER_WINDOW: u64 = 1 << 13;

/// Writes terms as they come.
pub struct Sequence {
    is_bfile: bool,
    index: BigInt,
    is_empty: bool,
}

impl Sequence {
    /// `first` is the index to start from, unless the style has its own.
    pub fn new(style: &Style, first: BigInt) -> Self {
        Self {
            is_bfile: style.format == Format::Bfile,
            index: style.offset.clone().unwrap_or(first),
            is_empty: true,
        }
    }

    pub fn push(&mut self, term: &str, out: &mut dyn Write) -> io::Result<()> {
        match (self.is_bfile, std::mem::take(&mut self.is_empty)) {
            (true, _) => writeln!(out, "{} {term}", self.index)?,
            (false, is_first) => write!(out, "{}{term}", if is_first { "" } else { ", " })?,
        }
        self.index += 1;
        Ok(())
    }

    pub fn extend(&mut self, terms: &[i64], out: &mut dyn Write) -> io::Result<()> {
        for (place, term) in terms.iter().enumerate() {
            // The first term has no comma before it, and an index may be negative or huge.
            let index = i64::try_from(&self.index).ok().and_then(|index| index.try_into().ok());
            let Some(first) = index.filter(|_| !self.is_empty) else {
                self.push(itoa::Buffer::new().format(*term), out)?;
                continue;
            };
            let label = Some(Label { first, step: 1, width: 0, after: b" " });
            let layout = match self.is_bfile {
                true => Layout { label, after: b"\n", ..Layout::default() },
                false => Layout { before: b", ", ..Layout::default() },
            };
            let mut text = Vec::new();
            layout.write(&terms[place..], &mut text);
            self.index += terms.len() - place;
            return out.write_all(&text);
        }
        Ok(())
    }

    pub fn finish(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.is_bfile || self.is_empty { Ok(()) } else { writeln!(out) }
    }
}

pub fn admit(frame: &Frame, order: Order) -> Result<()> {
    match (frame.lengths.len(), frame.is_ragged(), order) {
        (3.., false, _) => Err(Error::bad_input(
            "the OEIS formats take one range, a square or a triangle, but there are three ranges or more",
        )),
        (2, false, _) | (.., Order::Descending) => Ok(()),
        _ => Err(Error::bad_input("is for a square; anything else is read by rows")
            .advised(|cause, caller| format!("{} {cause}", caller.option("order")))),
    }
}

pub fn write(
    session: &Session,
    table: &Table,
    style: &Style,
    writer: &mut dyn Write,
) -> Result<()> {
    let frame = &table.frame;
    let summary = table.bound().is_none().then(|| table.summarise(&session.context)).transpose()?;
    summary.iter().try_for_each(Summary::ensure_decided_and_finite)?;
    if summary.is_some_and(|summary| summary.skipped > 0) {
        return Err(Error::bad_input(format!(
            "a sequence can have no hole, but the formula {}; start the range later",
            frame.cause_of_skips(&session.context)
        )));
    }
    let first = match frame.dimensions[..] {
        [heap] if frame.lists[0].is_none() => frame.sizes_at(&[0])[heap].clone().into(),
        _ => BigInt::ZERO,
    };
    let mut sequence = Sequence::new(style, first);
    let mut out = BufWriter::new(writer);
    let consume = |entries: &mut Entries| {
        if entries.count(Mark::Number) == entries.len() as u64 {
            return sequence.extend(&entries.numbers, &mut out).map_err(super::failed);
        }
        let mut digits = itoa::Buffer::new();
        let write_term = |cell| match entries.marks[cell] {
            Mark::Number => sequence.push(digits.format(entries.numbers[cell]), &mut out),
            _ => sequence.push(&entries.number(cell).to_string(), &mut out),
        };
        entries.present().try_for_each(write_term).map_err(super::failed)
    };
    let watch = &session.context.budget.watch;
    match frame.lengths[..] {
        [rows, columns] if !frame.is_ragged() => {
            let count = rows.min(columns);
            session.admit(Cost { seconds: 0.0, bytes: (count * table.bytes_per_cell()) as f64 })?;
            let band =
                (table.cells_per_window(CELLS_PER_BAND) / count).clamp(1, MOST_ANTIDIAGONALS);
            let produce = |number: u64, entries: &mut Entries| {
                let sums = number * band..count.min((number + 1) * band);
                read_antidiagonals(watch, table, sums, style.order, entries)
            };
            session.context.in_order("writing", count.div_ceil(band), produce, consume)?;
        }
        _ => {
            let windows = Windows::new(frame.indices(), table.cells_per_window(TERMS_PER_WINDOW));
            let produce = |number, entries: &mut Entries| {
                *entries = table.entries(watch, &windows.get(number))?;
                Ok(())
            };
            session.context.in_order("writing", windows.count(), produce, consume)?;
        }
    }
    sequence.finish(&mut out).and_then(|()| out.flush()).map_err(super::failed)
}

/// Overwrites `terms` with the cells whose row and column add up to one of `sums`. They are read by rows.
fn read_antidiagonals(
    watch: &Watch,
    table: &Table,
    sums: Range<u64>,
    order: Order,
    terms: &mut Entries,
) -> Result<()> {
    // The antidiagonal of each sum has one cell more than that.
    let cells_before = |sum: u64| (sum * (sum + 1) - sums.start * (sums.start + 1)) as usize / 2;
    terms.clear();
    terms.marks.resize(cells_before(sums.end), Mark::Number);
    terms.numbers.resize(cells_before(sums.end), 0);
    for row in 0..sums.end {
        let columns = sums.start.saturating_sub(row)..sums.end - row;
        let window = Region([row..row + 1, columns.clone()].into_iter().collect());
        let entries = table.entries(watch, &window)?;
        for (cell, column) in columns.enumerate() {
            let place_within = if order == Order::Descending { row } else { column };
            let place = cells_before(row + column) + place_within as usize;
            match entries.marks[cell] {
                Mark::Number => terms.numbers[place] = entries.numbers[cell],
                _ => terms.set(place, entries.value(cell)),
            }
        }
    }
    Ok(())
}
