//! CSV: a header, then every heap and the quantity for each position.

use grundy_base::digits::Layout;
use grundy_base::value::Value;
use grundy_base::words::{excerpt, printable};
use grundy_games::game::Heap;
use grundy_queries::query::{Frame, Label, Table};

use super::rows::{RowFormat, Rows, Sizes};

pub struct Csv<'a> {
    frame: &'a Frame,
    sizes: Vec<Sizes<'a>>,
    /// What stands before each dimension, and after the last: a comma unless it is the first, and the fields of the fixed heaps.
    fixed: Vec<String>,
}

pub fn encoder(table: &Table) -> Rows<'_, Csv<'_>> {
    Rows { table, format: format(&table.frame) }
}

pub fn format(frame: &Frame) -> Csv<'_> {
    let mut fixed = vec![String::from(","); frame.dimensions.len() + 1];
    fixed[0].clear();
    for (heap, label) in frame.labels().into_iter().enumerate() {
        if let Label::Fixed(fixed_heap) = label {
            let ranges_before = frame.dimensions.partition_point(|&ranged| ranged < heap);
            fixed[ranges_before] += &(field(&fixed_heap) + ",");
        }
    }
    Csv { frame, sizes: Sizes::along(frame, escape), fixed }
}

pub fn field(heap: &Heap) -> String {
    if let Heap::Vertex(name) = heap { escape(name) } else { escape(&heap.to_string()) }
}

/// A user's text as a field that a spreadsheet does not evaluate, and that is safe on a terminal.
pub fn escape(text: &str) -> String {
    // Where a locale's lists have semicolons, a spreadsheet parts fields at those.
    const NEED_QUOTES: [char; 6] = [',', ';', '"', '\t', '\n', '\r'];
    let mut field = String::from(if is_formula(text) { "'" } else { "" });
    for character in text.chars() {
        match character {
            '\t' | '\n' => field.push(character),
            _ => field += &printable(character.encode_utf8(&mut [0; 4])),
        }
    }
    if field.contains(NEED_QUOTES) || field.trim() != field {
        format!("\"{}\"", field.replace('"', "\"\""))
    } else {
        field
    }
}

/// Whether a spreadsheet would evaluate the text. A negative number only looks like a formula.
fn is_formula(text: &str) -> bool {
    const SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let is_negative_number = text.strip_prefix('-').is_some_and(|digits| {
        digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
            && digits.parse::<f64>().is_ok()
    });
    text.trim_start().starts_with(SIGNS) && !is_negative_number
}

/// Whether a spreadsheet would make a number or a date of the text, and show that in another way.
fn is_converted(text: &str) -> bool {
    const MOST_DIGITS_KEPT: usize = 15;
    let digits = text.strip_prefix('-').unwrap_or(text);
    if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return digits.len() > MOST_DIGITS_KEPT || digits.len() > 1 && digits.starts_with('0');
    }
    let is_in_numeral = |c: char| c.is_ascii_digit() || ".,:/-%eE".contains(c);
    digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.ends_with(|c: char| c.is_ascii_digit() || c == '%')
        && digits.chars().all(is_in_numeral)
}

/// What someone who opens these texts in a spreadsheet should know.
///
/// Only a formula is written in another way, since a program that reads the file wants each name as it is.
pub fn remarks<'t>(mut texts: impl Iterator<Item = &'t str> + Clone) -> Vec<String> {
    let on_formula = texts.clone().find(|text| is_formula(text)).map(|text| {
        format!("`{}` has a `'` in front, so that no spreadsheet evaluates it", excerpt(text))
    });
    let on_number = texts.find(|text| is_converted(text)).map(|text| {
        format!(
            "a spreadsheet takes `{}` for a number or a date, unless its column is imported as text",
            excerpt(text)
        )
    });
    on_formula.into_iter().chain(on_number).collect()
}

impl Csv<'_> {
    /// Whether the size of some heap does not follow from its own index alone.
    fn has_moving_start(&self) -> bool {
        self.frame.dependents.iter().any(|dependent| dependent.first.is_some())
    }

    fn field(&self, dimension: usize, index: u64, out: &mut Vec<u8>) {
        self.sizes[dimension].spell(index, |digits| out.extend_from_slice(digits));
        out.extend_from_slice(self.fixed[dimension + 1].as_bytes());
    }
}

impl RowFormat for Csv<'_> {
    const SKIPPED: &'static [u8] = b"";

    fn infinite(value: &Value) -> String {
        escape(&value.to_string())
    }

    fn header(&self) -> Vec<u8> {
        format!("{},{}\n", self.frame.names.join(","), escape(&self.frame.quantity.to_string()))
            .into()
    }

    fn prefix(&self, row: &[u64]) -> Vec<u8> {
        let mut prefix = self.fixed[0].clone().into_bytes();
        row.iter()
            .enumerate()
            .for_each(|(dimension, &index)| self.field(dimension, index, &mut prefix));
        prefix
    }

    fn cell(&self, row: &[u64], prefix: &[u8], column: u64, digits: &[u8], out: &mut Vec<u8>) {
        if self.has_moving_start() {
            let position = self.frame.position(&[row, &[column]].concat());
            out.extend(position.heaps().iter().flat_map(|heap| (field(heap) + ",").into_bytes()));
        } else {
            out.extend_from_slice(prefix);
            if let Some(last) = self.sizes.len().checked_sub(1) {
                self.field(last, column, out);
            }
        }
        out.extend_from_slice(digits);
        out.push(b'\n');
    }

    fn layout<'l>(&'l self, prefix: &'l [u8], column: u64) -> Option<Layout<'l>> {
        let sizes = self.sizes.last().filter(|_| !self.has_moving_start())?;
        let label = sizes.label(column, 0, self.fixed[self.sizes.len()].as_bytes())?;
        Some(Layout { before: prefix, label: Some(label), after: b"\n", ..Layout::default() })
    }
}
