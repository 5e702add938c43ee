//! The periods of many rows, as CSV or as a sequence.

use std::io::{self, BufWriter, Write};

use grundy_base::error::{Error, Result};
use grundy_base::words::{counted, joined};
use grundy_games::expression::Quantity;
use grundy_games::game::{Heap, Position, heap_names};
use grundy_planner::Configuration;
use grundy_queries::query::{Member, period_vector, periods, survey};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use super::oeis::Sequence;
use super::{Format, Listed, Order, Style, csv};

/// A period or a vector.
struct Row {
    /// The numbers of its member, and its heaps but for the open ones, each with its name.
    labels: Vec<(String, Heap)>,
    /// Each under its heading. Without a period, they are empty.
    figures: [(&'static str, Option<BigInt>); 3],
    proved: bool,
    searched: u64,
}

impl Row {
    fn period(&self) -> Option<&BigInt> {
        self.figures[1].1.as_ref()
    }
}

fn failed(error: io::Error) -> Error {
    Error::io("write the periods", error)
}

pub fn write_periods(
    configuration: &Configuration,
    members: &[Member],
    axes: &[&str],
    quantity: &Quantity,
    style: &Style,
    writer: &mut dyn Write,
) -> Result<Listed> {
    let format = style.format;
    if format != Format::Csv && !format.is_sequence() || style.order != Order::default() {
        return Err(Error::bad_input(
            "periods are written as text, json, csv, bfile or terms, and in no other order",
        ));
    }
    let mut out = BufWriter::new(writer);
    let mut listed = Listed { count: 0, skipped: 0, undecided: 0, remarks: Vec::new() };
    // A sequence's index is known only when all its rows are.
    let mut terms = Vec::new();
    let ask = |share: &Configuration, member: &Member| {
        rows_of(share, member, axes, member.quantity(quantity), format)
    };
    survey(configuration, members, ask, |member, rows| {
        for row in rows.map_err(|error| Member::named_in(&member.numbers, error))? {
            listed.skipped +=
                u64::from(row.period().is_none() || format.is_sequence() && !row.proved);
            if format == Format::Csv {
                write_csv(&row, listed.count == 0, &mut out).map_err(failed)?;
                listed.count += 1;
            } else {
                terms.push(row);
            }
        }
        out.flush().map_err(failed)
    })?;
    if format.is_sequence() {
        write_sequence(&terms, style, &mut listed, &mut out)
            .and_then(|()| out.flush())
            .map_err(failed)?;
    }
    Ok(listed)
}

fn rows_of(
    configuration: &Configuration,
    member: &Member,
    axes: &[&str],
    quantity: Quantity,
    format: Format,
) -> Result<Vec<Row>> {
    let session = configuration.session()?;
    let axes = member.axes(axes)?;
    let names = heap_names(Some(&member.game), &axes)?;
    let labels = |position: &Position| {
        let numbers =
            member.numbers.iter().map(|(name, number)| (name.clone(), Heap::Size(number.clone())));
        let heaps = names.iter().cloned().zip(position.heaps().iter().cloned()).zip(&axes);
        numbers.chain(heaps.filter(|(_, axis)| !axis.is_open()).map(|(label, _)| label)).collect()
    };
    if axes.iter().filter(|axis| axis.is_open()).count() == 2 {
        if format.is_sequence() {
            return Err(Error::bad_input(
                "a sequence has one number for each row, and a vector has two",
            ));
        }
        let found = period_vector(&session, &member.game, &axes, quantity)?;
        let entry = |place: usize| found.vector.map(|vector| vector[place].into());
        let figures =
            [("p", entry(0)), ("q", entry(1)), ("preperiod", found.preperiod.map(BigInt::from))];
        return Ok(vec![Row {
            labels: labels(&found.position),
            figures,
            proved: found.proved,
            searched: found.searched,
        }]);
    }
    let rows = periods(&session, &member.game, &axes, quantity)?.into_iter().map(|row| {
        let found = row.found.as_ref();
        let figures = [
            ("preperiod", found.map(|found| found.preperiod.clone().into())),
            ("period", found.map(|found| found.period.clone().into())),
            ("saltus", found.map(|found| found.saltus.clone())),
        ];
        Row { labels: labels(&row.position), figures, proved: row.proved, searched: row.searched }
    });
    Ok(rows.collect())
}

fn write_csv(row: &Row, is_first: bool, out: &mut dyn Write) -> io::Result<()> {
    if is_first {
        let names = row.labels.iter().map(|(name, _)| name.as_str());
        writeln!(
            out,
            "{},proved,searched",
            joined(names.chain(row.figures.iter().map(|&(name, _)| name)), ",")
        )?;
    }
    let figures = row.figures.iter().map(|(_, figure)| joined(figure, ""));
    let fields = row.labels.iter().map(|(_, heap)| csv::field(heap)).chain(figures);
    writeln!(out, "{},{},{}", joined(fields, ","), row.proved, row.searched)
}

/// The first size of the one label that counts the rows, if there is such a label.
fn first_index(rows: &[Row]) -> Option<&BigUint> {
    let varies = |&place: &usize| !rows.iter().map(|row| &row.labels[place]).all_equal();
    let place = (0..rows.first()?.labels.len()).filter(varies).exactly_one().ok()?;
    let Heap::Size(first) = &rows[0].labels[place].1 else { return None };
    let counts = rows
        .iter()
        .zip(0u64..)
        .all(|(row, number)| row.labels[place].1 == Heap::Size(first + number));
    counts.then_some(first)
}

fn write_sequence(
    rows: &[Row],
    style: &Style,
    listed: &mut Listed,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut sequence =
        Sequence::new(style, first_index(rows).map_or(BigInt::ONE, |first| first.clone().into()));
    // A bare term cannot say that it may be wrong, so a period that is not proved is none.
    for row in rows {
        let Some(period) = row.period().filter(|_| row.proved) else {
            let lack = if row.period().is_some() {
                "whose period is not proved; csv has it"
            } else {
                "that has no period"
            };
            let terms = counted(listed.count, "term");
            listed.remarks.push(format!("the sequence ends after {terms}, at a row {lack}"));
            break;
        };
        sequence.push(&period.to_string(), out)?;
        listed.count += 1;
    }
    sequence.finish(out)
}
