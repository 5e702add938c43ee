//! The rows of a graph's file, each as its names. `docs/graphs.md` states the grammar.
//!
//! One reader serves every separator, since people type `"b" , 'c'  # last` in files that are otherwise CSV.

use std::borrow::Cow;

use grundy_base::error::{Error, Result};
use grundy_base::words::excerpt;
use smallvec::SmallVec;

use super::{GraphFile, header};
use crate::game::rulesets::GraphBuilder;
use crate::syntax::text::is_delimiter_note;

/// A line that starts with one of these is a comment.
pub const COMMENT_MARKS: [&str; 3] = ["#", "%", "//"];
pub const COMMENT_OR_NAME: &str =
    "this `#` could start a comment or be part of a name; put the name in quotes";

/// What stands between the names of a line.
#[derive(Clone, Copy, PartialEq)]
pub enum Separator {
    /// Any run of spaces and tabs.
    Spaces,
    /// The one character between the cells of a spreadsheet's row.
    Delimiter(&'static str),
    Arrow(&'static str),
}

impl Separator {
    pub fn find(self, text: &str) -> Option<usize> {
        match self {
            Self::Spaces => text.find(char::is_whitespace),
            Self::Delimiter(sign) => memchr::memchr(sign.as_bytes()[0], text.as_bytes()),
            Self::Arrow(sign) => memchr::memmem::find(text.as_bytes(), sign.as_bytes()),
        }
    }

    fn without_padding(self, text: &str) -> &str {
        text.trim_start_matches(|c: char| {
            c.is_whitespace() && c != '\n' && (c != '\t' || self != Self::Delimiter("\t"))
        })
    }

    /// What follows the separator with which the text starts, if it does.
    fn strip(self, text: &str) -> Option<&str> {
        let rest = self.without_padding(text);
        match self {
            Self::Spaces => (rest.len() < text.len()).then_some(rest),
            Self::Delimiter(sign) | Self::Arrow(sign) => rest.strip_prefix(sign),
        }
    }
}

#[derive(Clone, Default)]
pub struct Name<'a> {
    pub text: Cow<'a, str>,
    pub is_quoted: bool,
}

#[derive(Clone)]
pub struct Row<'a> {
    pub number: usize,
    /// Its first line.
    pub written: &'a str,
    /// The last one is not empty.
    pub names: SmallVec<[Name<'a>; 2]>,
}

impl Row<'_> {
    pub fn fault(&self, cause: &str) -> Error {
        fault(self.number, self.written, cause)
    }

    /// The fault of something that could be other than what it says.
    pub fn doubt(&self, file: &GraphFile, cause: &str) -> Error {
        self.fault(&format!("{cause}; {}", file.advice_if_meant()))
    }

    /// Adds its first name as a vertex, with an edge to each of the others. A spreadsheet fills rows with empty cells.
    pub fn add_to(&self, builder: &mut GraphBuilder) -> Result<()> {
        if self.names[0].text.is_empty() {
            return Err(self.fault("these edges have no start"));
        }
        let from = builder.vertex(&self.names[0].text)?;
        for name in self.texts().skip(1).filter(|name| !name.is_empty()) {
            let to = builder.vertex(name)?;
            builder.edge(from, to)?;
        }
        Ok(())
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.iter().map(|name| &*name.text)
    }
}

pub fn fault(number: usize, line: &str, cause: &str) -> Error {
    Error::bad_input(format!("line {number}: {cause}\n  {}", excerpt(&line.replace('\t', " "))))
}

/// Whether a line is blank, or starts as a comment does.
pub fn is_skipped(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || COMMENT_MARKS.iter().any(|mark| line.starts_with(mark))
}

/// The lines that are not skipped, each with its number.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines()).filter(|(_, line)| !is_skipped(line))
}

fn first_line(text: &str) -> &str {
    &text[..memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())]
}

/// How the names of a row are written.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub separator: Separator,
    /// The columns of an edge's start and end. Without them, every column has a vertex.
    pub ends: Option<[usize; 2]>,
}

impl Dialect {
    /// Reads the names with which `rest` starts, and leaves it at the comment or the end of the last line.
    pub fn names<'a>(self, rest: &mut &'a str) -> Result<SmallVec<[Name<'a>; 2]>, &'static str> {
        let mut names = SmallVec::<[Name; 2]>::new();
        let mut line = first_line(rest).len();
        loop {
            let before = rest.len();
            let (name, is_last) = self.name(rest, line, names.len())?;
            names.push(name);
            // A name in quotes may have gone on into later lines.
            line = line.checked_sub(before - rest.len()).unwrap_or_else(|| first_line(rest).len());
            if is_last || self.are_attributes(names.len(), &rest[..line]) {
                break;
            }
        }
        while names.last().is_some_and(|name| name.text.is_empty()) {
            names.pop();
        }
        Ok(names)
    }

    /// Takes a name and its separator from `rest`, whose line has `line` more bytes. Says whether the row ends there.
    pub fn name<'a>(
        self,
        rest: &mut &'a str,
        line: usize,
        column: usize,
    ) -> Result<(Name<'a>, bool), &'static str> {
        let text = self.separator.without_padding(rest);
        let line = &text[..line - (rest.len() - text.len())];
        let (name, after) = match self.quoted(text, line)? {
            Some((name, after)) => (Name { text: name, is_quoted: true }, after),
            None => {
                let length = self.bare_length(line, column)?;
                let name = line[..length].trim_end();
                (Name { text: name.into(), is_quoted: false }, &text[name.len()..])
            }
        };
        let next = self.separator.strip(after).filter(|_| !self.is_at_end(after));
        *rest = next.unwrap_or(after);
        if let (Separator::Arrow(sign), Some(next)) = (self.separator, next)
            && (next.starts_with('>')
                || after.starts_with(sign)
                    && text[..text.len() - after.len()].ends_with(['-', '<', '=']))
        {
            return Err("the sign between the names is too long; write `->`, or on a board `--`");
        }
        Ok((name, next.is_none()))
    }

    /// Whether only a comment follows a name.
    fn is_at_end(self, after_name: &str) -> bool {
        let rest = self.separator.without_padding(after_name);
        rest.is_empty() || rest.starts_with(['\n', '#'])
    }

    /// The name in quotes with which the text starts, and what follows it. A single quote that opens none is an apostrophe.
    fn quoted<'a>(
        self,
        text: &'a str,
        line: &'a str,
    ) -> Result<Option<(Cow<'a, str>, &'a str)>, &'static str> {
        let Some(quote) = text.chars().next().filter(|c| ['"', '\''].contains(c)) else {
            return Ok(None);
        };
        // As in CSV, a cell may have line breaks.
        let may_break = quote == '"' && matches!(self.separator, Separator::Delimiter(_));
        let inside = if may_break { &text[1..] } else { &line[1..] };
        let cause = match unquoted(inside, quote) {
            Some((name, length)) => {
                let after = &text[1 + length..];
                if self.is_at_end(after) || self.separator.strip(after).is_some() {
                    return Ok(Some((name, after)));
                }
                let is_apostrophe = quote == '\'' && after.starts_with(char::is_alphanumeric);
                (!is_apostrophe).then_some("a name in quotes must be followed by a separator")
            }
            None => (quote == '"').then_some("a quote is not closed"),
        };
        cause.map_or(Ok(None), Err)
    }

    /// How far a name without quotes goes: to the separator, a comment or the end of the line.
    fn bare_length(self, line: &str, column: usize) -> Result<usize, &'static str> {
        let cell = &line[..self.separator.find(line).unwrap_or(line.len())];
        let is_delimited = matches!(self.separator, Separator::Delimiter(_));
        let starts_comment = |&place: &usize| {
            let is_before_space =
                line[place + 1..].starts_with(|c: char| c.is_whitespace() && c != '\t');
            let ends_line = place + 1 == line.len();
            match cell[..place].chars().next_back() {
                None => is_before_space,
                Some(before) => {
                    before.is_whitespace() && (is_before_space || ends_line || !is_delimited)
                }
            }
        };
        let Some(comment) = memchr::memchr_iter(b'#', cell.as_bytes()).find(starts_comment) else {
            return Ok(cell.len());
        };
        let is_of_vertex = self.ends.is_none_or(|ends| ends.contains(&column));
        let hides_vertex = cell.len() < line.len()
            && self.ends.is_some_and(|ends| ends.iter().any(|&end| end > column));
        let number = cell[comment + 1..].trim_end();
        let could_number_name = comment > 0
            && if is_delimited { number.trim_start() } else { number }.parse::<u64>().is_ok();
        match (is_of_vertex, hides_vertex) {
            (false, true) => Ok(cell.len()),
            (true, _) if hides_vertex || could_number_name => Err(COMMENT_OR_NAME),
            _ => Ok(comment),
        }
    }

    /// NetworkX writes them in braces after the two names.
    fn are_attributes(self, names_before: usize, rest_of_line: &str) -> bool {
        let rest = rest_of_line.trim();
        names_before == 2
            && self.ends.is_some_and(|ends| ends.iter().all(|&end| end < 2))
            && rest.starts_with('{')
            && rest.ends_with('}')
    }
}

/// The text up to the closing quote, and its length with that quote. Within it, a quote is doubled.
fn unquoted(text: &str, quote: char) -> Option<(Cow<'_, str>, usize)> {
    let mut end = text.find(quote)?;
    while text[end + 1..].starts_with(quote) {
        end += 2 + text[end + 2..].find(quote)?;
    }
    let name = &text[..end];
    let undoubled = || name.replace(&format!("{quote}{quote}"), &quote.to_string()).into();
    Some((if name.contains(quote) { undoubled() } else { name.into() }, end + 1))
}

/// The rows of a text, without blank lines and comments.
#[derive(Clone)]
pub struct Rows<'a> {
    pub dialect: Dialect,
    text: &'a str,
    rest: &'a str,
    lines_read: usize,
    /// Whether a name after a separator starts as a comment does. Few files make it worth finding out.
    has_marked_names: Option<bool>,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, dialect: Dialect) -> Self {
        Self { dialect, text, rest: text, lines_read: 0, has_marked_names: None }
    }

    fn row(&mut self, line: &'a str) -> Result<Option<Row<'a>>, &'static str> {
        let number = self.lines_read;
        if number == 1 && is_delimiter_note(line)
            || is_skipped(line) && !self.is_marked_row(line)?
        {
            return Ok(None);
        }
        let names = self.dialect.names(&mut self.rest)?;
        let in_quotes = names.iter().filter(|name| name.is_quoted);
        self.lines_read += in_quotes.map(|name| name.text.matches('\n').count()).sum::<usize>();
        Ok((!names.is_empty()).then_some(Row { number, written: line, names }))
    }

    /// Whether a line such as `#2,#1` is a row: the file has names of that kind where no comment can start.
    fn is_marked_row(&mut self, line: &str) -> Result<bool, &'static str> {
        let (Separator::Delimiter(sign) | Separator::Arrow(sign)) = self.dialect.separator else {
            return Ok(false);
        };
        let first_cell = line.split_once(sign).map(|(cell, _)| cell.trim());
        let Some(name) = first_cell.and_then(without_mark) else { return Ok(false) };
        if name.contains(' ') || header::is_heading(name) {
            return Ok(false);
        }
        let mut cells =
            self.text.split(sign).skip(1).map(|cell| cell.trim_start_matches([' ', '"']));
        if *self
            .has_marked_names
            .get_or_insert_with(|| cells.any(|cell| without_mark(cell).is_some()))
        {
            return Ok(true);
        }
        Err("this could be a comment or an edge; put a space after the mark, or the name in quotes")
    }
}

/// `1` for `#1`. A space after the mark leaves no doubt that it starts a comment.
fn without_mark(text: &str) -> Option<&str> {
    let mut names = COMMENT_MARKS.iter().filter_map(|mark| text.strip_prefix(mark));
    names.find(|name| name.starts_with(|c: char| !c.is_whitespace() && !"#%/".contains(c)))
}

impl<'a> Iterator for Rows<'a> {
    type Item = Result<Row<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.rest.is_empty() {
            let line = first_line(self.rest);
            self.lines_read += 1;
            let number = self.lines_read;
            let row = self.row(line).map_err(|cause| fault(number, line, cause));
            self.rest = self.rest.get(first_line(self.rest).len() + 1..).unwrap_or("");
            if let Some(row) = row.transpose() {
                return Some(row);
            }
        }
        None
    }
}
