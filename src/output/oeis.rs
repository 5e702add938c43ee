//! The two formats of the OEIS: a b-file, and terms on one line.

use std::io::{self, BufWriter, Write};

use num_bigint::BigInt;

use super::{Format, Order, Style};
use crate::engine::Region;
use crate::error::{Error, Result};
use crate::solve::Session;
use crate::table::{Entries, Frame, Mark, Table, Windows};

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

    pub fn finish(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.is_bfile || self.is_empty { Ok(()) } else { writeln!(out) }
    }
}

pub fn admit(frame: &Frame, order: Order) -> Result<()> {
    match (frame.shape.len(), frame.is_ragged(), order) {
        (3.., false, _) => Err(Error::bad_input(
            "the OEIS formats take one range, a square or a triangle, but there are three ranges or more",
        )),
        (2, false, _) | (.., Order::Descending) => Ok(()),
        _ => Err(Error::bad_input("--order is for a square; anything else is read by rows")),
    }
}

pub fn write(
    session: &Session,
    table: &Table,
    style: &Style,
    writer: &mut dyn Write,
) -> Result<()> {
    let frame = &table.frame;
    if table.bound().is_none() && table.summarise(&session.context)?.skipped > 0 {
        return Err(Error::bad_input(
            "a sequence can have no hole, but the formula asks about a negative heap; start the range later",
        ));
    }
    let first = match frame.dimensions[..] {
        [heap] => frame.sizes_at(&[0])[heap].clone().into(),
        _ => BigInt::ZERO,
    };
    let (mut sequence, mut out) = (Sequence::new(style, first), BufWriter::new(writer));
    let consume = |terms: &mut Vec<String>| {
        terms.iter().try_for_each(|term| sequence.push(term, &mut out)).map_err(super::failed)
    };
    match frame.shape[..] {
        [rows, columns] if !frame.is_ragged() => {
            let count = rows.min(columns);
            let band = ((1 << 18) / count).clamp(1, 64);
            let produce = |number: u64, terms: &mut Vec<String>| {
                *terms = antidiagonals(
                    table,
                    number * band,
                    count.min((number + 1) * band),
                    style.order,
                );
            };
            session.context.in_order("writing", count.div_ceil(band), produce, consume)?;
        }
        _ => {
            let windows = Windows::new(frame.indices(), 1 << 13);
            let produce = |number, terms: &mut Vec<String>| {
                let entries = table.entries(&windows.get(number));
                *terms = entries.present().map(|cell| spelt(&entries, cell)).collect();
            };
            session.context.in_order("writing", windows.count(), produce, consume)?;
        }
    }
    sequence.finish(&mut out).and_then(|()| out.flush()).map_err(super::failed)
}

fn spelt(entries: &Entries, cell: usize) -> String {
    match entries.marks[cell] {
        Mark::Number => entries.numbers[cell].to_string(),
        _ => entries.get(cell).unwrap_or_default().to_string(),
    }
}

/// The terms whose row and column sum to `first` or more, and less than `end`.
fn antidiagonals(table: &Table, first: u64, end: u64, order: Order) -> Vec<String> {
    let mut diagonals = vec![Vec::new(); (end - first) as usize];
    for row in 0..end {
        let columns = first.saturating_sub(row)..end - row;
        let entries = table.entries(&Region([row..row + 1, columns.clone()].into_iter().collect()));
        for (cell, column) in columns.enumerate() {
            diagonals[(row + column - first) as usize].push(spelt(&entries, cell));
        }
    }
    if order == Order::Ascending {
        diagonals.iter_mut().for_each(|terms| terms.reverse());
    }
    diagonals.concat()
}
