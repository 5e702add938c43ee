//! Lists of positions, and counts of them, in every format but NumPy's.

use std::fmt;
use std::io::{self, BufWriter, Write};

use grundy_base::error::{Caller, Error, Result};
use grundy_base::json::{self, Raw, RestsOn};
use grundy_base::value::Value;
use grundy_base::words::{joined, outcome_letter};
use grundy_games::expression::{Expression, Quantity, Span};
use grundy_games::game::{Extent, Heap, Position};
use grundy_planner::{Configuration, Session};
use grundy_queries::query::{
    Count, Frame, LeftOut, Selection, Spelt, count, list_as, list_symbols,
};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use serde::Serialize;

use super::oeis::Sequence;
use super::rows::RowFormat;
use super::{Format, Order, Style, csv, latex};

/// A sequence of counts has a term for each value between the least and the greatest.
const MOST_TERMS: u32 = 100_000_000;

const BYTES_OF_USUAL_LINE: usize = 24;

/// What a list that was written holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listed {
    /// The positions that were written.
    pub count: u64,
    /// Those that were left out on the way, because a formula asks about a negative heap there.
    pub skipped: u64,
    /// With `Solver::decided_only`, those that the horizon leaves open.
    pub undecided: u64,
    /// As for `Table::remarks`.
    pub remarks: Vec<String>,
}

fn failed(error: io::Error) -> Error {
    Error::io("write the list", error)
}

fn admit(style: &Style) -> Result<()> {
    if style.format == Format::Npy || style.order != Order::default() {
        return Err(Error::bad_input("npy and an order are for a table, not for a list"));
    }
    Ok(())
}

/// One position of a list, as text. It is made on any thread.
struct Item {
    /// In a sequence, spaces part its terms.
    text: String,
    /// In JSON, the values follow all the positions.
    later: Option<String>,
}

/// Each batch is flushed, so that a reader has the first positions while later ones are sought.
pub fn write_list(
    configuration: &Configuration,
    selection: &Selection,
    quantity: Option<Quantity>,
    first: Option<u64>,
    style: &Style,
    writer: &mut dyn Write,
) -> Result<Listed> {
    admit(style)?;
    let premises = configuration.premises.of_part();
    let configuration = &Configuration { premises, ..configuration.clone() };
    let format = style.format;
    let mut columns = quantity.as_ref().map_or(Vec::new(), Quantity::columns);
    let symbol = quantity.as_ref().and_then(|asked| asked.symbol(&selection.game, &selection.axes));
    if let Some(asked) = quantity.as_ref().filter(|_| symbol.is_some() && format.is_sequence()) {
        return Err(Error::bad_input(format!(
            "a {asked} is no number, and so no term of a sequence"
        )));
    }
    let frame = first_position(selection, if symbol.is_some() { &[] } else { &columns })?;
    if format.is_sequence() && columns.is_empty() {
        columns.push(term_of_sequence(&frame)?);
    }
    // Where the heaps are not always as many, they share a column.
    let has_one_column =
        selection.partitions().is_some() && [Format::Csv, Format::Latex].contains(&format);
    let labels = if has_one_column { vec!["heaps".into()] } else { frame.names.clone() };
    let item = |position: Position, cells| match has_one_column {
        true => item(&Position::from_iter([Heap::Vertex(position.to_string())]), cells, format),
        false => item(&position, cells, format),
    };
    let headings =
        labels.iter().cloned().chain(columns.iter().map(Quantity::to_string)).collect_vec();
    // It waits for the first batch, so that nothing is written of a list that is refused.
    let mut opening = match format {
        Format::Json => r#"{"positions":["#.to_string(),
        _ => heading(&headings, labels.len(), format),
    };
    let mut out = BufWriter::new(writer);
    let mut sequence = Sequence::new(style, BigInt::ONE);
    let mut count: u64 = 0;
    let mut values = String::new();
    let budget = configuration.budget();
    let mut charge = budget.charge();

    let render = |frame: &Frame, index: &[u64], cells: &[Value]| {
        if format.is_sequence() && cells.iter().any(|cell| matches!(cell, Value::Infinite(_))) {
            return Err(Error::bad_input("a value is infinite, and so no term of a sequence"));
        }
        let cells = columns.iter().zip(cells).map(|(quantity, cell)| shown(quantity, cell, format));
        Ok(item(frame.position(index), cells.collect()))
    };
    let mut write_batch = |batch: Vec<Result<Item>>| {
        let batch: Vec<Item> = batch.into_iter().collect::<Result<_>>()?;
        let later_bytes = batch.iter().flat_map(|item| &item.later).map(|value| 1 + value.len());
        charge.reserve_text(&mut values, later_bytes.sum())?;
        out.write_all(std::mem::take(&mut opening).as_bytes()).map_err(failed)?;
        for Item { text, later } in batch {
            let comma = if count > 0 && format == Format::Json { "," } else { "" };
            count += 1;
            values.extend(later.iter().flat_map(|value| [comma, value]));
            let written = if format.is_sequence() {
                text.split(' ').try_for_each(|term| sequence.push(term, &mut out))
            } else {
                write!(out, "{comma}{text}")
            };
            written.map_err(failed)?;
        }
        out.flush().map_err(failed)
    };
    let LeftOut { skipped, undecided } = if let Some(symbol) = symbol {
        let (answers, left_out) = list_symbols(configuration, symbol, selection, first)?;
        let items = answers
            .into_iter()
            .map(|(position, answer)| Ok(item(position, vec![shown_symbol(&answer, format)])));
        write_batch(items.collect()).map(|()| left_out)?
    } else {
        list_as(configuration, selection, &columns, first, render, write_batch)?
    };

    let rests_on = RestsOn { rests_on: configuration.premises.take() };
    let totals = Totals {
        count: Raw(count.into()),
        skipped: Raw(skipped.into()),
        undecided: configuration.draws.then_some(undecided),
        rests_on,
    };
    let mut close = || {
        out.write_all(opening.as_bytes())?;
        match format {
            Format::Json if quantity.is_some() => {
                writeln!(out, r#"],"values":[{values}]{}"#, json::closing(&totals))?
            }
            Format::Json => writeln!(out, "]{}", json::closing(&totals))?,
            Format::Latex => out.write_all(latex::END.as_bytes())?,
            _ => sequence.finish(&mut out)?,
        }
        out.flush()
    };
    close().map_err(failed)?;
    Ok(Listed { count, skipped, undecided, remarks: format.remarks(&frame) })
}

/// What JSON says of a list or a count as a whole.
#[derive(Serialize)]
struct Totals {
    count: Raw<BigUint>,
    skipped: Raw<BigUint>,
    /// Only where play may be drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    undecided: Option<u64>,
    #[serde(flatten)]
    rests_on: RestsOn,
}

fn shown_symbol(answer: &Spelt, format: Format) -> String {
    match (answer, format) {
        (Spelt::Form(form), Format::Json) => json::text(form),
        (_, Format::Json) => answer.json(),
        (Spelt::Genus(genus), Format::Latex) => {
            format!("${}^{{{}}}$", genus.value, genus.superscript())
        }
        (Spelt::Form(form), Format::Latex) => {
            format!("${}$", form.replace('+', "{}_{+}").replace(' ', "\\,"))
        }
        (_, Format::Csv) => csv::escape(&answer.to_string()),
        _ => answer.to_string(),
    }
}

/// The first position alone, which shows the names and any mistake in them.
fn first_position(selection: &Selection, columns: &[Quantity]) -> Result<Frame> {
    if let Some(partitions) = selection.partitions() {
        return partitions.first_frame(columns);
    }
    let mut first = selection.clone();
    for axis in &mut first.axes {
        if matches!(axis.extent, Extent::Open | Extent::Length(_) | Extent::Until(_)) {
            axis.extent = Extent::Length(BigUint::ONE);
        }
    }
    first.frame_of_columns(columns)
}

/// Along one range, the terms are the sizes of that heap unless something else is asked for.
fn term_of_sequence(frame: &Frame) -> Result<Quantity> {
    match frame.dimensions[..] {
        [heap] => frame.names[heap].to_lowercase().parse(),
        _ => Err(Error::bad_input("a sequence has one number for each position").advised(
            |cause, caller| match caller {
                Caller::Program => format!("{cause}; say which with --of, as in `--of a`"),
                Caller::Library => format!("{cause}; give a quantity for it, such as `a`"),
            },
        )),
    }
}

fn item(position: &Position, mut cells: Vec<String>, format: Format) -> Item {
    let field = |heap: &Heap| {
        let escape = if format == Format::Csv { csv::escape } else { latex::escape };
        match heap {
            Heap::Size(size) => size.to_string(),
            Heap::Vertex(name) => escape(name),
            _ => escape(&heap.to_string()),
        }
    };
    let text = match (format, &cells[..]) {
        (Format::Json, [] | [_]) => return Item { text: position.json(), later: cells.pop() },
        (Format::Json, _) => {
            return Item { text: position.json(), later: Some(format!("[{}]", cells.join(","))) };
        }
        (Format::Csv | Format::Latex, _) => {
            row(position.heaps().iter().map(field).chain(cells), format)
        }
        (Format::Text, []) => {
            let mut line = String::with_capacity(BYTES_OF_USUAL_LINE);
            fmt::write(&mut line, format_args!("{position}\n")).expect("a text takes anything");
            line
        }
        (Format::Text, _) => format!("{position}: {}\n", cells.join(" ")),
        _ => cells.join(" "),
    };
    Item { text, later: None }
}

fn shown(quantity: &Quantity, cell: &Value, format: Format) -> String {
    match (cell, format) {
        (Value::Infinite(_), Format::Csv) => csv::Csv::infinite(cell),
        (Value::Infinite(_), Format::Json) => cell.json(),
        (Value::Infinite(_), Format::Latex) => latex::Latex::infinite(cell),
        (Value::Finite(outcome), Format::Text | Format::Latex)
            if *quantity == Quantity::Outcome =>
        {
            outcome_letter(outcome).to_string()
        }
        (_, Format::Latex) => latex::number(&cell.to_string()),
        _ => cell.to_string(),
    }
}

fn row(fields: impl IntoIterator<Item = String>, format: Format) -> String {
    match format {
        Format::Csv => joined(fields, ",") + "\n",
        Format::Latex => joined(fields, " & ") + " \\\\\n",
        _ => joined(fields, " ") + "\n",
    }
}

/// The first `labels` columns say what a row is of.
fn heading(headings: &[String], labels: usize, format: Format) -> String {
    match format {
        Format::Csv => row(headings.iter().map(|heading| csv::escape(heading)), format),
        Format::Latex => latex::begin(
            &headings.iter().map(|heading| latex::escape(heading)).collect_vec(),
            labels,
        ),
        _ => String::new(),
    }
}

pub fn write_count(
    session: &Session,
    selection: &Selection,
    by: Option<Quantity>,
    style: &Style,
    writer: &mut dyn Write,
) -> Result<Count<BigUint>> {
    admit(style)?;
    let counted = count(session, selection, by.clone())?;
    let mut out = BufWriter::new(writer);
    let totals = Totals {
        count: Raw(counted.count.clone()),
        skipped: Raw(counted.skipped.clone()),
        undecided: session.context.draws.then_some(counted.undecided),
        rests_on: RestsOn { rests_on: session.premises.take() },
    };
    let written = match by {
        None => write_total(&totals, style, &mut out),
        Some(by) if style.format.is_sequence() => {
            let values = values_of_sequence(selection, &by, &counted)?;
            write_count_sequence(&counted, values, style, &mut out)
        }
        Some(by) => write_count_rows(&counted, totals, &by, style, &mut out),
    };
    written.and_then(|()| out.flush()).map_err(failed)?;
    Ok(counted)
}

fn write_total(totals: &Totals, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    let count = &totals.count.0;
    match style.format {
        Format::Json => writeln!(out, "{}", json::text(totals)),
        Format::Csv => writeln!(out, "count\n{count}"),
        Format::Bfile => Sequence::new(style, BigInt::ONE).push(&count.to_string(), out),
        _ => writeln!(out, "{count}"),
    }
}

/// The least and the greatest value that get a term. Counted by a heap, a sequence runs the length of its axis.
fn values_of_sequence(
    selection: &Selection,
    by: &Quantity,
    counted: &Count<BigUint>,
) -> Result<Option<Span>> {
    let mut ends =
        counted.by.keys().take(1).chain(counted.by.keys().next_back()).cloned().collect_vec();
    if let Some(partitions) = selection.partitions() {
        ends.extend(partitions.range_of(by)?);
    } else if let frame = selection.frame(Some(by))?
        && let (Expression::Variable(heap), Some(hull), []) =
            (&frame.formula, &frame.hull, &frame.dependents[..])
    {
        ends.extend([hull.0[*heap].start, hull.0[*heap].end - 1].map(BigInt::from));
    }
    let Some((least, greatest)) = ends.into_iter().minmax().into_option() else { return Ok(None) };
    if &greatest - &least >= MOST_TERMS.into() {
        return Err(Error::too_large(format!(
            "a sequence of counts may have at most {MOST_TERMS} terms; text and csv skip the zeros"
        )));
    }
    Ok(Some([least, greatest]))
}

fn write_count_sequence(
    counted: &Count<BigUint>,
    values: Option<Span>,
    style: &Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Some([mut value, greatest]) = values else { return Ok(()) };
    let mut sequence = Sequence::new(style, value.clone());
    let mut counts = counted.by.iter().peekable();
    let mut total = 0;
    while value <= greatest {
        let count =
            counts.next_if(|(counted, _)| **counted == value).map_or(0, |(_, &count)| count);
        total += count;
        sequence.push(&if style.is_cumulative { total } else { count }.to_string(), out)?;
        value += 1;
    }
    sequence.finish(out)
}

#[derive(Serialize)]
struct CountsBy {
    #[serde(flatten)]
    totals: Totals,
    by: String,
}

fn write_count_rows(
    counted: &Count<BigUint>,
    totals: Totals,
    by: &Quantity,
    style: &Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let format = style.format;
    let mut total = 0;
    let rows = counted.by.iter().map(|(value, &count)| {
        total += count;
        (value, if style.is_cumulative { total } else { count })
    });
    if format == Format::Json {
        let opening = json::opening(&CountsBy { totals, by: by.to_string() }, "counts");
        let rows = rows.map(|(value, count)| json::text(&(Raw(value), count))).format(",");
        return writeln!(out, "{opening}[{rows}]}}");
    }
    out.write_all(heading(&[by.to_string(), "count".into()], 1, format).as_bytes())?;
    for (value, count) in rows {
        out.write_all(
            row([shown(by, &Value::Finite(value.clone()), format), count.to_string()], format)
                .as_bytes(),
        )?;
    }
    if format == Format::Latex { out.write_all(latex::END.as_bytes()) } else { Ok(()) }
}
