//! Records of delimited text, as spreadsheets and data frames write it.

use std::borrow::Cow;
use std::io::Cursor;

use smallvec::SmallVec;

pub struct Records<'a> {
    text: &'a str,
    reader: csv::Reader<Cursor<&'a str>>,
    record: csv::ByteRecord,
}

pub struct Record<'a> {
    /// As it stands in the text. It is several lines if a cell has a line break.
    pub written: &'a str,
    pub cells: SmallVec<[Cell<'a>; 4]>,
}

pub enum Cell<'a> {
    /// With the spaces around it.
    Bare(&'a str),
    /// Without its quotes.
    Quoted(Cow<'a, str>),
}

impl<'a> Cell<'a> {
    pub fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Bare(text) => text.trim().into(),
            Self::Quoted(text) => text,
        }
    }
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .terminator(csv::Terminator::Any(b'\n'))
            .has_headers(false)
            .flexible(true)
            // Each jump over a comment fills the buffer anew.
            .buffer_capacity(1 << 10)
            .from_reader(Cursor::new(text));
        // Otherwise the first jump would parse the first line for a header, and that may be a comment.
        reader.set_byte_headers(csv::ByteRecord::new());
        Self { text, reader, record: csv::ByteRecord::new() }
    }

    /// The record that starts at this place, which is the start of a line that is not empty.
    ///
    /// It is None if its quotes are not those of CSV. The `csv` crate never fails on those: it would take
    /// one stray quote and the rest of the file for one cell, and every edge there would be lost.
    pub fn read_at(&mut self, start: usize) -> Option<Record<'a>> {
        let mut position = csv::Position::new();
        position.set_byte(start as u64);
        self.reader
            .seek(position)
            .and_then(|()| self.reader.read_byte_record(&mut self.record))
            .expect("text in memory can be read");
        let written = &self.text[start..self.reader.position().byte() as usize];
        let written = written.strip_suffix('\n').unwrap_or(written);
        let mut cells = SmallVec::new();
        let mut rest = written;
        for field in &self.record {
            let (cell, length) = cell_at(rest, field)?;
            cells.push(cell);
            rest = rest.get(length + 1..).unwrap_or("");
        }
        Some(Record { written, cells })
    }
}

/// The cell that `text` starts with, and its length there, if `field` is what it says.
fn cell_at<'a>(text: &'a str, field: &[u8]) -> Option<(Cell<'a>, usize)> {
    let Some(inside) = text.strip_prefix('"') else {
        return Some((Cell::Bare(&text[..field.len()]), field.len()));
    };
    let field = str::from_utf8(field).ok()?;
    let doubled: Cow<str> =
        if field.contains('"') { field.replace('"', "\"\"").into() } else { field.into() };
    inside.strip_prefix(&*doubled)?.strip_prefix('"')?;
    let unquoted = match doubled {
        Cow::Borrowed(_) => inside[..field.len()].into(),
        Cow::Owned(_) => field.to_string().into(),
    };
    Some((Cell::Quoted(unquoted), doubled.len() + 2))
}
