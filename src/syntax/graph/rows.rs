//! The rows of a graph's file, each as its names, without blank lines and comments.
//!
//! In a delimited file a `#` may be data, as in `Room #2`, or start a comment that somebody added by hand.
//! It is data unless it starts a line or stands between spaces, and even then if the file shows that its
//! names look like that.

use std::collections::HashSet;

use super::typed::{self, Names, Separator};
use crate::error::{Error, Result};
use crate::syntax::delimited::{Cell, Record, Records};
use crate::syntax::text::is_delimiter_note;
use crate::words::excerpt;

/// A line that starts with one of these is a comment.
const COMMENT_MARKS: [&str; 3] = ["#", "%", "//"];

pub struct Row<'a> {
    /// The number of its first line.
    pub number: usize,
    pub written: &'a str,
    /// The last one is not empty.
    pub names: Names<'a>,
}

impl Row<'_> {
    pub fn fault(&self, cause: &str) -> Error {
        fault(self.number, self.written, cause)
    }
}

pub fn fault(number: usize, line: &str, cause: &str) -> Error {
    Error::bad_input(format!("line {number}: {cause}\n  {}", excerpt(&line.replace('\t', " "))))
}

/// Whether a line is blank, or a comment where nothing says otherwise.
pub fn is_skipped(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || COMMENT_MARKS.iter().any(|mark| line.starts_with(mark))
}

/// How the rows of one text are written.
pub struct Dialect<'a> {
    text: &'a str,
    pub separator: Separator,
    /// The names that start as a comment does, and stand after a delimiter somewhere.
    marked_names: HashSet<&'a str>,
    /// Whether a row goes on after a ` # `, which is then no comment anywhere.
    has_hash_in_names: bool,
    /// Whether braces after two names are the edge's attributes, as NetworkX writes them.
    pub drops_attributes: bool,
}

impl<'a> Dialect<'a> {
    pub fn new(text: &'a str, separator: Separator) -> Self {
        let mut dialect = Self {
            text,
            separator,
            marked_names: HashSet::new(),
            has_hash_in_names: false,
            drops_attributes: false,
        };
        if let Some(delimiter) = separator.delimiter().map(char::from) {
            dialect.marked_names = marked_names(text, delimiter);
            dialect.has_hash_in_names = has_hash_in_names(text, delimiter);
        }
        dialect
    }

    pub fn rows(&self) -> Rows<'_, 'a> {
        let records =
            self.separator.delimiter().map(|delimiter| Records::new(self.text, delimiter));
        Rows { dialect: self, records, place: 0, lines_read: 0, remark: None }
    }

    /// Whether a line that starts as a comment does is a row: its first name comes again, or the next is like it.
    fn is_marked_row(&self, line: &str) -> bool {
        let Separator::Sign(sign) = self.separator else { return false };
        let mut cells = line.split(sign).map(str::trim);
        let first = cells.next();
        let second = cells.next();
        let is_marked =
            |cell: Option<&str>| cell.is_some_and(|cell| self.marked_names.contains(cell));
        is_marked(first) || first.is_some_and(is_marked_name) && is_marked(second)
    }

    fn are_attributes(&self, names_before: usize, rest: &str) -> bool {
        self.drops_attributes
            && names_before == 2
            && rest.trim_start().starts_with('{')
            && rest.trim_end().ends_with('}')
    }
}

/// As in `#1` or `%done`. A space after the mark makes it a comment.
fn is_marked_name(text: &str) -> bool {
    let mut names = COMMENT_MARKS.iter().filter_map(|mark| text.strip_prefix(mark));
    names.any(|name| name.starts_with(|c: char| !c.is_whitespace() && !"#%/".contains(c)))
}

fn marked_names(text: &str, delimiter: char) -> HashSet<&str> {
    let places = text.match_indices('#').chain(text.match_indices('%')).map(|(place, _)| place);
    places
        .chain(text.match_indices('/').map(|(place, _)| place))
        .filter(|&place| text[..place].trim_end_matches([' ', '"']).ends_with(delimiter))
        .filter_map(|place| text[place..].split([delimiter, '\n', '"']).next())
        .map(str::trim_end)
        .filter(|name| is_marked_name(name))
        .collect()
}

/// Whether some line has a ` # ` before its last cell, and yet has as many cells as other lines.
fn has_hash_in_names(text: &str, delimiter: char) -> bool {
    if !text.contains(" # ") {
        return false;
    }
    let lines = || text.lines().filter(|line| !is_skipped(line));
    let cell_count = |line: &str| line.split(delimiter).count();
    let usual_count = lines().map(cell_count).filter(|&count| count > 1).min();
    lines().filter(|line| line.contains(" # ") && Some(cell_count(line)) == usual_count).any(
        |line| {
            let mut before_last = line.rsplit(delimiter).skip(1);
            before_last.any(|cell| cell.contains(" # ") && !cell.contains('"'))
        },
    )
}

/// Where a comment starts in a cell that has no quotes.
fn comment_in(cell: &str) -> Option<usize> {
    cell.match_indices('#').map(|(place, _)| place).find(|&place| {
        let follows_space = cell[..place].ends_with(char::is_whitespace);
        match cell[place + 1..].chars().next() {
            Some(next) => next.is_whitespace() && (follows_space || place == 0),
            None => follows_space && !cell[..place].trim().is_empty(),
        }
    })
}

pub struct Rows<'d, 'a> {
    dialect: &'d Dialect<'a>,
    /// For a delimited file.
    records: Option<Records<'a>>,
    place: usize,
    lines_read: usize,
    /// On the first comment so far that could have been data.
    pub remark: Option<String>,
}

impl<'a> Iterator for Rows<'_, 'a> {
    type Item = Result<Row<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let start = self.place;
            let line = self.dialect.text.get(start..)?.split('\n').next()?;
            self.place += line.len() + 1;
            self.lines_read += 1;
            if self.skips(line) {
                continue;
            }
            let mut row = match self.row_at(start, line) {
                Ok(row) => row,
                Err(cause) => return Some(Err(fault(self.lines_read, line, cause))),
            };
            while row.names.last().is_some_and(|name| name.is_empty()) {
                row.names.pop();
            }
            if !row.names.is_empty() {
                return Some(Ok(row));
            }
        }
    }
}

impl<'a> Rows<'_, 'a> {
    fn skips(&mut self, line: &str) -> bool {
        if !is_skipped(line) {
            return self.lines_read == 1 && is_delimiter_note(line);
        }
        if self.dialect.is_marked_row(line) {
            return false;
        }
        if self.records.is_some()
            && is_marked_name(line.trim_start())
            && self.dialect.separator.occurs_in(line.trim())
        {
            self.remark_on_comment(line);
        }
        true
    }

    fn remark_on_comment(&mut self, comment: &str) {
        self.remark.get_or_insert_with(|| {
            format!(
                "`{}` in line {} was read as a comment; a name that looks like one needs quotes",
                excerpt(&comment.replace('\t', " ")),
                self.lines_read
            )
        });
    }

    fn row_at(&mut self, start: usize, line: &'a str) -> Result<Row<'a>, &'static str> {
        let dialect = self.dialect;
        let number = self.lines_read;
        let as_typed = || {
            let ends_row = |names_before, rest: &str| dialect.are_attributes(names_before, rest);
            let names = typed::names(line, dialect.separator, ends_row)?;
            Ok(Row { number, written: line, names })
        };
        // CSV knows no spaces around quotes and no single quotes, but people type both.
        let row = match self.records.as_mut().and_then(|records| records.read_at(start)) {
            None => as_typed()?,
            Some(record) if has_bare_cell_in(&record, '"') => as_typed()?,
            Some(record)
                if has_bare_cell_in(&record, '\'')
                    && let Ok(row) = as_typed() =>
            {
                row
            }
            Some(record) => {
                let row = self.row_of(record);
                self.place = start + row.written.len() + 1;
                self.lines_read += row.written[line.len()..].matches('\n').count();
                row
            }
        };
        if let [name] = &row.names[..]
            && name.contains([' ', '\t', ',', ';'])
            && line.trim_start().starts_with(&**name)
            && !dialect.separator.occurs_in(line)
        {
            return Err(
                "this could be one vertex or an edge; use one separator throughout, or quotes",
            );
        }
        Ok(row)
    }

    fn row_of(&mut self, Record { written, cells }: Record<'a>) -> Row<'a> {
        let mut names = Names::new();
        for cell in cells {
            if let Cell::Bare(text) = cell {
                if text.trim_start().starts_with('{')
                    && self
                        .dialect
                        .are_attributes(names.len(), &written[offset_in(written, text)..])
                {
                    break;
                }
                if let Some(place) = comment_in(text).filter(|_| !self.dialect.has_hash_in_names) {
                    if text[place + 1..].trim().parse::<u64>().is_ok() {
                        self.remark_on_comment(&text[place..]);
                    }
                    names.push(text[..place].trim().into());
                    break;
                }
            }
            names.push(cell.into_text());
        }
        Row { number: self.lines_read, written, names }
    }
}

/// Whether a cell that CSV takes as it stands starts with this quote.
fn has_bare_cell_in(record: &Record, quote: char) -> bool {
    record
        .cells
        .iter()
        .any(|cell| matches!(cell, Cell::Bare(text) if text.trim_start().starts_with(quote)))
}

/// Where `part`, which is a slice of `whole`, starts in it.
fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}
