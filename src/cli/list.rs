//! `grundy list`.

use std::io::{self, Write};

use serde_json::Value;

use super::destination::Output;
use super::{Program, arguments, json_position};
use crate::analysis::list_as;
use crate::error::{Error, Result};
use crate::game::{Extent, Heap};
use crate::output::{Sequence, csv_field, latex};
use crate::table::Frame;
use crate::words::{counted, joined};
use crate::{BigInt, Count, Format, Quantity, Selection, Style};

/// A sequence of counts has a term for each value between the least and the greatest.
const MOST_TERMS: u32 = 100_000_000;
/// The condition where none is given.
const P_POSITIONS: &str = "outcome == P";

pub fn run(program: &Program, arguments: &arguments::List) -> Result<()> {
    let condition = arguments.condition.clone().map_or_else(|| P_POSITIONS.parse(), Ok)?;
    let selection = program.selection(&arguments.axes, Some(&condition))?;
    let style = arguments.file.style(program.shared.json)?;
    if style.format == Format::Npy || arguments.file.order.is_some() {
        return Err(Error::bad_input("npy and --order are for a table, not for a list"));
    }
    let mut output = Output::open(program, arguments.file.output.as_deref())?;
    let skipped = match arguments.count {
        true => counts(program, arguments, &selection, &style, &mut output)?,
        false => positions(program, arguments, &selection, &style, &mut output)?,
    };
    output.commit()?;
    if arguments.condition.is_none() && arguments.by.as_ref().is_some_and(Quantity::depends_on_play)
    {
        program.remark("only the P-positions were counted; `--where 1` counts all positions");
    }
    if skipped > 0 {
        program.remark(&format!(
            "skipped {}, where a formula asks about a negative heap",
            counted(skipped, "position")
        ));
    }
    Ok(())
}

/// The first position alone, which shows the names and any mistake in them.
fn first_frame(selection: &Selection, quantity: Option<&Quantity>) -> Result<Frame> {
    let mut first = selection.clone();
    for axis in first
        .axes
        .iter_mut()
        .filter(|axis| matches!(axis.extent, Extent::Open | Extent::Length(_) | Extent::Until(_)))
    {
        axis.extent = Extent::Length(1u8.into());
    }
    first.frame(quantity)
}

fn shown(quantity: &Quantity, cell: &BigInt, format: Format) -> String {
    match (quantity, format) {
        (Quantity::Outcome, Format::Text | Format::Latex) => {
            if *cell == BigInt::ZERO { "P" } else { "N" }.to_string()
        }
        (_, Format::Latex) => latex::number(&cell.to_string()),
        _ => cell.to_string(),
    }
}

fn row(fields: impl Iterator<Item = String>, format: Format) -> String {
    if format == Format::Csv {
        joined(fields, ",") + "\n"
    } else {
        joined(fields, " & ") + " \\\\\n"
    }
}

fn heading(headings: &[String], labels: usize, format: Format) -> String {
    match format {
        Format::Csv => row(headings.iter().map(|own| csv_field(own)), format),
        Format::Latex => {
            latex::begin(&headings.iter().map(|own| latex::escape(own)).collect::<Vec<_>>(), labels)
        }
        _ => String::new(),
    }
}

fn positions(
    program: &Program,
    arguments: &arguments::List,
    selection: &Selection,
    style: &Style,
    output: &mut Output,
) -> Result<u64> {
    let (format, frame) = (style.format, first_frame(selection, arguments.of.as_ref())?);
    let quantity = match (&arguments.of, &frame.dimensions[..]) {
        (None, &[heap]) if format.is_sequence() => Some(frame.names[heap].to_lowercase().parse()?),
        (None, _) if format.is_sequence() => {
            return Err(Error::bad_input(
                "a sequence has one number for each position; say which with --of, as in `--of a`",
            ));
        }
        (given, _) => given.clone(),
    };
    let render = |frame: &Frame, index: &[u64], cell: BigInt| {
        let (position, cell) =
            (frame.position(index), quantity.as_ref().map(|own| shown(own, &cell, format)));
        let field = |heap: &Heap| match (heap, format) {
            (Heap::Size(size), _) => size.to_string(),
            (Heap::Vertex(name), Format::Csv) => csv_field(name),
            (Heap::Vertex(name), _) => latex::escape(name),
            (_, Format::Csv) => csv_field(&heap.to_string()),
            _ => latex::escape(&heap.to_string()),
        };
        match format {
            Format::Text => (
                format!("{position}{}\n", cell.map(|cell| format!(": {cell}")).unwrap_or_default()),
                None,
            ),
            Format::Json => (json_position(&position), cell),
            Format::Csv | Format::Latex => {
                (row(position.heaps().iter().map(field).chain(cell), format), None)
            }
            _ => (cell.unwrap_or_default(), None),
        }
    };
    let headings: Vec<_> =
        frame.names.iter().cloned().chain(quantity.as_ref().map(Quantity::to_string)).collect();
    let mut start = if format == Format::Json {
        r#"{"positions":["#.into()
    } else {
        heading(&headings, frame.names.len(), format)
    };
    let (mut sequence, mut count, mut values) =
        (Sequence::new(style, BigInt::ONE), 0, String::new());
    let budget = program.solver.budget();
    let mut values_charge = budget.charge();
    let skipped = list_as(
        &program.solver.0,
        selection,
        quantity.as_ref(),
        arguments.first,
        render,
        |batch| {
            // In JSON the values follow all the positions, so they wait in memory.
            let cells = batch.iter().filter_map(|(_, cell)| cell.as_ref());
            values_charge.reserve_text(&mut values, cells.map(|cell| 1 + cell.len()).sum())?;
            output.write(|out| {
                out.write_all(std::mem::take(&mut start).as_bytes())?;
                batch.into_iter().try_for_each(|(text, cell)| {
                    let comma = if count > 0 && format == Format::Json { "," } else { "" };
                    count += 1;
                    values.extend(cell.iter().flat_map(|cell| [comma, cell]));
                    if format.is_sequence() {
                        sequence.push(&text, out)
                    } else {
                        write!(out, "{comma}{text}")
                    }
                })
            })
        },
    )?;
    output.write(|out| {
        out.write_all(start.as_bytes())?;
        match format {
            Format::Json => {
                write!(out, "],")?;
                if quantity.is_some() {
                    write!(out, r#""values":[{values}],"#)?;
                }
                writeln!(out, r#""count":{count},"skipped":{skipped}}}"#)
            }
            Format::Latex => out.write_all(latex::END.as_bytes()),
            _ => sequence.finish(out),
        }
    })?;
    format.remarks(&frame).iter().for_each(|remark| program.remark(remark));
    match arguments.first {
        _ if format == Format::Json => {}
        Some(0) => {}
        _ if count == 0 => program.remark("no position meets the condition"),
        Some(first) if count < first => {
            program.remark(&format!("the ranges end after {}", counted(count, "position")))
        }
        _ => {}
    }
    Ok(skipped)
}

fn counts(
    program: &Program,
    arguments: &arguments::List,
    selection: &Selection,
    style: &Style,
    output: &mut Output,
) -> Result<u64> {
    let (Count { count, skipped, mut by }, format) =
        (program.solver.count(selection, arguments.by.clone())?, style.format);
    let Some(quantity) = &arguments.by else {
        let text = match format {
            Format::Json => format!("{{\"count\":{count},\"skipped\":{skipped}}}\n"),
            Format::Csv => format!("count\n{count}\n"),
            Format::Bfile => format!("{} {count}\n", style.offset.clone().unwrap_or(BigInt::ONE)),
            _ => format!("{count}\n"),
        };
        return output.write(|out| out.write_all(text.as_bytes())).map(|()| skipped);
    };
    if format.is_sequence() {
        // Counted by a heap, the sequence runs the length of its axis.
        let frame = selection.frame(Some(quantity))?;
        if let (crate::expression::Expression::Variable(heap), Some(hull), true) =
            (&frame.formula, &frame.hull, frame.followers.is_empty())
        {
            for end in [hull.0[*heap].start, hull.0[*heap].end - 1] {
                by.entry(end.into()).or_insert(0);
            }
        }
        if by
            .keys()
            .next()
            .zip(by.keys().next_back())
            .is_some_and(|(least, greatest)| greatest - least >= MOST_TERMS.into())
        {
            return Err(Error::too_large(format!(
                "a sequence of counts may have at most {MOST_TERMS} terms; text and csv skip the zeros"
            )));
        }
    }
    let mut total = 0;
    for own in by.values_mut().filter(|_| arguments.cumulative) {
        total += *own;
        *own = total;
    }
    let write = |out: &mut dyn Write| -> io::Result<()> {
        if format.is_sequence() {
            let mut next = by.keys().next().cloned().unwrap_or_default();
            let (mut sequence, mut between) = (Sequence::new(style, next.clone()), 0);
            for (value, &own) in &by {
                while next <= *value {
                    sequence.push(&if next == *value { own } else { between }.to_string(), out)?;
                    next += 1;
                }
                between = if arguments.cumulative { own } else { 0 };
            }
            return sequence.finish(out);
        }
        if format == Format::Json {
            let (of, rows) = (
                Value::from(quantity.to_string()),
                joined(by.iter().map(|(value, own)| format!("[{value},{own}]")), ","),
            );
            return writeln!(
                out,
                r#"{{"count":{count},"skipped":{skipped},"by":{of},"counts":[{rows}]}}"#
            );
        }
        out.write_all(heading(&[quantity.to_string(), "count".into()], 1, format).as_bytes())?;
        for fields in
            by.iter().map(|(value, own)| [shown(quantity, value, format), own.to_string()])
        {
            let line = if format == Format::Text {
                fields.join(" ") + "\n"
            } else {
                row(fields.into_iter(), format)
            };
            out.write_all(line.as_bytes())?;
        }
        out.write_all(if format == Format::Latex { latex::END } else { "" }.as_bytes())
    };
    output.write(write).map(|()| skipped)
}
