//! An aligned grid. One dimension makes two columns, and more than two make a grid for each slice.

use grundy_base::digits::Layout;
use grundy_base::error::Result;
use grundy_base::value::Value;
use grundy_base::words::{OUTCOMES, quoted_if_needed};
use grundy_games::expression::Quantity;
use grundy_planner::Session;
use grundy_queries::query::{Frame, Table};

use super::rows::{RowFormat, Rows, Sizes, admit_heading, characters};

/// Larger tables start at once, in columns as wide as their bound, and not after a pass to find the widest cell.
const MOST_CELLS_MEASURED: u64 = 1 << 28;

pub struct Text<'a> {
    frame: &'a Frame,
    sizes: Vec<Sizes<'a>>,
    label_width: usize,
    cell_width: usize,
}

pub fn encoder<'a>(session: &Session, table: &'a Table) -> Result<Rows<'a, Text<'a>>> {
    let frame = &table.frame;
    let widest = match table.bound() {
        Some(bound) if frame.indices().cells() > MOST_CELLS_MEASURED => bound.to_string(),
        _ => {
            let summary = table.summarise(&session.context)?;
            let infinite = table.infinite_values().iter().map(Value::to_string);
            let texts = [summary.min.to_string(), summary.max.to_string()].into_iter();
            texts.chain(infinite).max_by_key(String::len).expect("there are two texts or more")
        }
    };
    Ok(Rows { table, format: format(session, frame, widest.len())? })
}

/// For cells of at most `cell_width` characters. A column is no narrower than its heading.
pub fn format<'a>(session: &Session, frame: &'a Frame, cell_width: usize) -> Result<Text<'a>> {
    let mut text =
        Text { frame, sizes: Sizes::along(frame, quoted_if_needed), label_width: 0, cell_width };
    let width = |dimension: usize| text.sizes[dimension].width(frame.lengths[dimension]);
    (text.label_width, text.cell_width) = match frame.lengths.len() {
        0 => (0, 0),
        1 => (
            width(0).max(frame.caption(0).len()),
            text.cell_width.max(frame.quantity.to_string().len()),
        ),
        count => (width(count - 2).max(text.corner().len()), text.cell_width.max(width(count - 1))),
    };
    admit_heading(session, frame, text.cell_width as u64 + 1)?;
    Ok(text)
}

fn pad(text: &[u8], width: usize, out: &mut Vec<u8>) {
    out.resize(out.len() + width.saturating_sub(characters(text)), b' ');
    out.extend_from_slice(text);
}

impl Text<'_> {
    fn corner(&self) -> String {
        format!(
            "{}\\{}",
            self.frame.caption(self.sizes.len() - 2),
            self.frame.caption(self.sizes.len() - 1)
        )
    }

    fn heading(&self, slice: &[u64], out: &mut Vec<u8>) {
        if slice.iter().any(|&index| index > 0) {
            out.push(b'\n');
        }
        for (dimension, &index) in slice.iter().enumerate() {
            out.extend_from_slice(format!("{} = ", self.frame.caption(dimension)).as_bytes());
            self.sizes[dimension].spell(index, |digits| out.extend_from_slice(digits));
            out.extend_from_slice(if dimension + 1 == slice.len() { b"\n" } else { b", " });
        }
        pad(self.corner().as_bytes(), self.label_width, out);
        out.push(b' ');
        let last = slice.len() + 1;
        for column in 0..self.frame.lengths[last] {
            self.sizes[last].spell(column, |digits| pad(digits, self.cell_width + 1, out));
        }
        out.push(b'\n');
    }
}

impl RowFormat for Text<'_> {
    const SKIPPED: &'static [u8] = b"-";

    fn header(&self) -> Vec<u8> {
        let mut header = Vec::new();
        if self.sizes.len() == 1 {
            pad(self.frame.caption(0).as_bytes(), self.label_width, &mut header);
            pad(format!("{}\n", self.frame.quantity).as_bytes(), self.cell_width + 3, &mut header);
        }
        header
    }

    fn open(&self, row: &[u64], out: &mut Vec<u8>) {
        let Some((&index, slice)) = row.split_last() else { return };
        if index == 0 {
            self.heading(slice, out);
        }
        self.sizes[slice.len()].spell(index, |digits| pad(digits, self.label_width, out));
        out.push(b' ');
    }

    fn cell(&self, _: &[u64], _: &[u8], column: u64, digits: &[u8], out: &mut Vec<u8>) {
        let shown = match (&self.frame.quantity, digits) {
            (Quantity::Outcome, b"0") => b"P",
            (Quantity::Outcome, b"1") => b"N",
            (Quantity::Outcome, b"2") => b"D",
            _ => digits,
        };
        match &self.sizes[..] {
            [] => out.extend_from_slice(shown),
            [sizes] => {
                sizes.spell(column, |digits| pad(digits, self.label_width, out));
                pad(shown, self.cell_width.max(shown.len()) + 2, out);
            }
            _ => return pad(shown, self.cell_width.max(shown.len()) + 1, out),
        }
        out.push(b'\n');
    }

    fn layout(&self, _: &[u8], column: u64) -> Option<Layout<'_>> {
        let names = if self.frame.quantity == Quantity::Outcome { &OUTCOMES[..] } else { &[] };
        let layout = Layout { width: self.cell_width, names, ..Layout::default() };
        let [sizes] = &self.sizes[..] else { return Some(Layout { before: b" ", ..layout }) };
        let label = sizes.label(column, self.label_width, b"  ")?;
        Some(Layout { label: Some(label), after: b"\n", ..layout })
    }

    fn close(&self, row: &[u64], out: &mut Vec<u8>) {
        if !row.is_empty() {
            out.push(b'\n');
        }
    }
}
