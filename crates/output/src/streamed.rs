//! The values or outcomes of a long range of one heap, written as they are solved. The bytes are those of the table.

use std::io::{BufWriter, Write};

use grundy_base::digits::pack;
use grundy_base::error::{Error, Result};
use grundy_games::expression::Quantity;
use grundy_planner::table::Entries;
use grundy_planner::{Region, Session};
use grundy_queries::query::{Frame, Scan};
use num_bigint::BigInt;

use super::oeis::Sequence;
use super::rows::{RowFormat, walk};
use super::{Format, Style, csv, failed, json, npy, text};

/// Says whether it did. If not, nothing has been written.
pub fn write(session: &Session, frame: &Frame, style: &Style, out: &mut dyn Write) -> Result<bool> {
    // The width of a column of text and that of an npy cell must be known beforehand. An outcome has one digit, and
    // no run that can be finished gives a heap that splits a value of more than five, or of more than 15 bits.
    let has_short_cells = frame.quantity == Quantity::Outcome
        || frame.quantity == Quantity::Value
            && frame.origin.shape.has(|ruleset| ruleset.may_split());
    if !has_short_cells || frame.names.len() > 1 || style.format == Format::Latex {
        return Ok(false);
    }
    let Some(scan) = Scan::without_tables(session, frame, None)? else { return Ok(false) };
    match style.format {
        Format::Text => write_rows(&scan, frame, text::format(session, frame, 1)?, out),
        Format::Csv => write_rows(&scan, frame, csv::format(frame), out),
        Format::Json => {
            write_rows(&scan, frame, json::format(frame, session.context.convention), out)
        }
        Format::Npy => write_windows(&scan, npy::header(&frame.lengths, 2), as_npy, out),
        _ => write_sequence(&scan, frame, style, out),
    }?;
    out.flush().map_err(failed).map(|()| true)
}

fn write_rows(
    scan: &Scan,
    frame: &Frame,
    format: impl RowFormat,
    out: &mut dyn Write,
) -> Result<()> {
    let spell = |window: &Region, entries: &Entries| {
        let mut bytes = Vec::new();
        walk(&format, &frame.lengths, window, &entries.numbers, None, &mut bytes);
        Some(bytes)
    };
    write_windows(scan, format.header(), spell, out)
}

fn as_npy(_: &Region, entries: &Entries) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    pack(bytemuck::cast_slice(&entries.numbers), size_of::<i16>(), &mut bytes);
    entries.numbers.iter().all(|&number| i16::try_from(number).is_ok()).then_some(bytes)
}

/// The header waits for the first window, so that nothing is written of a table that is refused. `encode` gives None
/// if a cell does not fit.
fn write_windows(
    scan: &Scan,
    mut header: Vec<u8>,
    encode: impl Fn(&Region, &Entries) -> Option<Vec<u8>> + Sync,
    out: &mut dyn Write,
) -> Result<()> {
    let encode = |window: &Region, entries: &Entries| match entries.len() as u64 == window.cells() {
        true => encode(window, entries),
        // The scan reports the fault that cut it short.
        false => Some(Vec::new()),
    };
    scan.in_order(encode, |bytes| {
        let misfit =
            "so long a table is written in 16 bits, which a value has passed; csv holds any";
        let bytes = bytes.ok_or_else(|| Error::too_large(misfit))?;
        out.write_all(&std::mem::take(&mut header)).map_err(failed)?;
        out.write_all(&bytes).map_err(failed).map(|()| true)
    })
}

fn write_sequence(scan: &Scan, frame: &Frame, style: &Style, out: &mut dyn Write) -> Result<()> {
    let mut sequence = Sequence::new(style, BigInt::from(frame.origin.sizes[0].clone()));
    let mut out = BufWriter::new(out);
    scan.in_order(
        |_, entries| entries.numbers.clone(),
        |terms| sequence.extend(&terms, &mut out).map_err(failed).map(|()| true),
    )?;
    sequence.finish(&mut out).and_then(|()| out.flush()).map_err(failed)
}
