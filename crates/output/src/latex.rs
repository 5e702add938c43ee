//! LaTeX: a `tabular` that needs no package. More than two dimensions make one for each slice.

use grundy_base::error::Result;
use grundy_base::value::Value;
use grundy_base::words::{excerpt, is_unprintable, joined};
use grundy_games::expression::Quantity;
use grundy_planner::Session;
use grundy_queries::query::{Frame, Table};
use unicode_normalization::UnicodeNormalization;

use super::latex_symbols::{LETTERS_OF_ROMAN_FONT, is_in_plain_latex, math_command};
use super::rows::{RowFormat, Rows, Sizes, admit_heading};

pub const END: &str = "\\end{tabular}\n";

pub struct Latex<'a> {
    frame: &'a Frame,
    sizes: Vec<Sizes<'a>>,
}

pub fn encoder<'a>(session: &Session, table: &'a Table) -> Result<Rows<'a, Latex<'a>>> {
    /// Each heading is a string of its own, and is then copied twice.
    const BYTES_PER_HEADING: u64 = 100;
    let frame = &table.frame;
    admit_heading(session, frame, BYTES_PER_HEADING + 3 * frame.bytes_per_position)?;
    Ok(Rows { table, format: Latex { frame, sizes: Sizes::along(frame, escape) } })
}

/// Text that is set as it stands.
pub fn escape(text: &str) -> String {
    let escaped = text.nfc().map(|c| match c {
        // The typewriter font has every one of these in its usual place.
        '\\' | '{' | '}' | '$' | '&' | '#' | '%' | '_' | '^' | '~' => {
            format!("\\symbol{{{}}}", u32::from(c))
        }
        '`' => "{}`".to_string(),
        _ if is_unprintable(c) => " ".to_string(),
        _ if let Some(command) = math_command(c) => format!("\\ensuremath{{{command}}}"),
        _ if LETTERS_OF_ROMAN_FONT.contains(c) => format!("\\textrm{{{c}}}"),
        _ => c.to_string(),
    });
    format!("\\texttt{{{}}}", escaped.collect::<String>())
}

/// What these texts need beyond pdfLaTeX without packages.
pub fn remarks<'t>(mut texts: impl Iterator<Item = &'t str>) -> Vec<String> {
    let remark = texts.find_map(|text| {
        let character = text.nfc().find(|&c| !is_in_plain_latex(c))?;
        Some(format!(
            "pdfLaTeX cannot set the `{character}` (U+{:04X}) of `{}`; use LuaLaTeX or XeLaTeX, with a \
             typewriter font that has it",
            u32::from(character),
            excerpt(text)
        ))
    });
    remark.into_iter().collect()
}

pub fn number(digits: &str) -> String {
    if digits.starts_with('-') { format!("${digits}$") } else { digits.to_string() }
}

/// The start of a table whose first `labels` columns are set apart.
pub fn begin(headings: &[String], labels: usize) -> String {
    let rule = if labels < headings.len() { "|" } else { "" };
    let columns = "r".repeat(labels) + rule + &"r".repeat(headings.len() - labels);
    format!("\\begin{{tabular}}{{{columns}}}\n{} \\\\\n\\hline\n", headings.join(" & "))
}

impl Latex<'_> {
    fn label(&self, dimension: usize, index: u64) -> String {
        self.sizes[dimension].spell(index, |label| String::from_utf8_lossy(label).into_owned())
    }
}

impl RowFormat for Latex<'_> {
    const SKIPPED: &'static [u8] = b"";

    fn infinite(value: &Value) -> String {
        format!("$\\infty\\{{{}\\}}$", joined(value.integers(), ","))
    }

    fn header(&self) -> Vec<u8> {
        match self.sizes.len() {
            1 => begin(
                &[self.frame.caption(0), self.frame.quantity.to_string()]
                    .map(|heading| escape(&heading)),
                1,
            )
            .into(),
            _ => Vec::new(),
        }
    }

    fn open(&self, row: &[u64], out: &mut Vec<u8>) {
        let Some((&index, slice)) = row.split_last() else { return };
        let rows = slice.len();
        let columns = slice.len() + 1;
        if index == 0 {
            let fixed = |(dimension, &index): (usize, &u64)| {
                format!(
                    "{} = {}",
                    escape(&self.frame.caption(dimension)),
                    self.label(dimension, index)
                )
            };
            if !slice.is_empty() {
                out.extend(
                    format!(
                        "\n\\noindent {}\n\n",
                        joined(slice.iter().enumerate().map(fixed), ", ")
                    )
                    .bytes(),
                );
            }
            let corner =
                escape(&format!("{}\\{}", self.frame.caption(rows), self.frame.caption(columns)));
            let labels = (0..self.frame.lengths[columns]).map(|column| self.label(columns, column));
            out.extend(begin(&[corner].into_iter().chain(labels).collect::<Vec<_>>(), 1).bytes());
        }
        out.extend(self.label(rows, index).bytes());
    }

    fn cell(&self, _: &[u64], _: &[u8], column: u64, digits: &[u8], out: &mut Vec<u8>) {
        let shown = match (&self.frame.quantity, digits) {
            (Quantity::Outcome, b"0") => "P".to_string(),
            (Quantity::Outcome, b"1") => "N".to_string(),
            (Quantity::Outcome, b"2") => "D".to_string(),
            _ => number(&String::from_utf8_lossy(digits)),
        };
        let text = match self.sizes.len() {
            0 => format!("{shown}\n"),
            1 => format!("{} & {shown} \\\\\n", self.label(0, column)),
            _ => format!(" & {shown}"),
        };
        out.extend(text.bytes());
    }

    fn close(&self, row: &[u64], out: &mut Vec<u8>) {
        if !row.is_empty() {
            out.extend(b" \\\\\n");
        }
        let is_last = row.last().is_none_or(|index| index + 1 == self.frame.lengths[row.len() - 1]);
        if is_last && !self.sizes.is_empty() {
            out.extend(END.bytes());
        }
    }
}
