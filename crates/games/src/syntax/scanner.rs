//! A cursor over text, and errors that show the place.

use std::fmt::Display;

use grundy_base::error::{Error, Result};

use crate::game::MAX_NESTING;

/// How many characters an error shows on each side of its place.
const CONTEXT: usize = 36;

#[derive(Clone)]
pub struct Scanner<'a> {
    text: &'a str,
    /// The end of the last token taken.
    taken: usize,
    nesting: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, taken: 0, nesting: 0 }
    }

    /// A cursor over another text, which stands within this one.
    pub fn turned_to<'t>(&self, text: &'t str) -> Scanner<'t> {
        Scanner { text, taken: 0, nesting: self.nesting }
    }

    /// The text from the next token on.
    pub fn rest(&self) -> &'a str {
        self.text[self.taken..].trim_start()
    }

    /// Where the next token starts.
    pub fn place(&self) -> usize {
        self.text.len() - self.rest().len()
    }

    pub fn space_follows(&self) -> bool {
        self.place() > self.taken
    }

    pub fn take(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        if found {
            self.taken = self.place() + token.len();
        }
        found
    }

    pub fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let token = &rest[..rest.find(|c| !belongs(c)).unwrap_or(rest.len())];
        if !token.is_empty() {
            self.take(token);
        }
        token
    }

    pub fn take_name(&mut self) -> Option<&'a str> {
        let starts = self.rest().starts_with(|c: char| c.is_ascii_alphabetic());
        starts.then(|| self.take_while(|c| c.is_ascii_alphanumeric() || c == '_'))
    }

    /// Takes a whole word, in any letter case.
    pub fn take_word(&mut self, word: &str) -> bool {
        let mut ahead = self.clone();
        let found = ahead.take_name().is_some_and(|name| name.eq_ignore_ascii_case(word));
        if found {
            *self = ahead;
        }
        found
    }

    /// Takes a word or a sign.
    pub fn take_token(&mut self, token: &str) -> bool {
        if token.starts_with(char::is_alphabetic) {
            self.take_word(token)
        } else {
            self.take(token)
        }
    }

    /// Takes text in quotes, if a quote comes next. In double quotes it has JSON's escapes.
    pub fn take_quoted(&mut self) -> Result<Option<String>> {
        let rest = self.rest();
        let (text, length) = if let Some(inner) = rest.strip_prefix('\'') {
            inner.find('\'').map(|end| (inner[..end].to_string(), end + 2))
        } else if rest.starts_with('"') {
            let mut texts = serde_json::Deserializer::from_str(rest).into_iter();
            texts.next().and_then(|text| text.ok()).map(|text| (text, texts.byte_offset()))
        } else {
            return Ok(None);
        }
        .ok_or_else(|| self.error(self.place(), "this quote is not closed, or has a stray `\\`"))?;
        self.take(&rest[..length]);
        Ok(Some(text))
    }

    /// The text that has been taken from `place` on.
    pub fn since(&self, place: usize) -> &'a str {
        &self.text[place..self.taken]
    }

    /// One item or more, parted by commas, and then `close`.
    pub fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while !self.take(close) {
            if !self.take(",") {
                return Err(self.expected(format!("`,` or `{close}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.take_token(token) { Ok(()) } else { Err(self.expected(format!("`{token}`"))) }
    }

    /// Succeeds at the end of the text. `wanted` is what else could have come.
    pub fn finish(&self, wanted: &str) -> Result<()> {
        if self.rest().is_empty() { Ok(()) } else { Err(self.expected(wanted)) }
    }

    /// Runs `parse` one level deeper.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            return Err(
                self.too_large(self.place(), format!("nesting may be at most {MAX_NESTING} deep"))
            );
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    pub fn expected(&self, wanted: impl Display) -> Error {
        let found = match self.rest().chars().next() {
            Some(next) => format!("found `{}`", next.escape_debug()),
            None => "the text ends".to_string(),
        };
        self.error(self.place(), format!("expected {wanted}, but {found}"))
    }

    pub fn error(&self, place: usize, message: impl Display) -> Error {
        Error::bad_input(self.marked(place, message))
    }

    pub fn too_large(&self, place: usize, message: impl Display) -> Error {
        Error::too_large(self.marked(place, message))
    }

    /// Makes an error point at a place.
    pub fn at(&self, place: usize, error: Error) -> Error {
        error.reworded(|message| self.marked(place, message))
    }

    fn marked(&self, place: usize, message: impl Display) -> String {
        let shown = |side: &mut dyn Iterator<Item = char>| -> Vec<char> {
            let mut shown: Vec<_> =
                side.take(CONTEXT).map(|c| if c.is_control() { ' ' } else { c }).collect();
            shown.extend(side.next().map(|_| '…'));
            shown
        };
        let is_in_line = |c: &char| !['\n', '\r'].contains(c);
        // A fault at the very end is shown after the last thing that was written.
        let place = place.min(self.text.trim_end().len());
        let before = shown(&mut self.text[..place].chars().rev().take_while(is_in_line));
        let after = shown(&mut self.text[place..].chars().take_while(is_in_line));
        let line: String = before.iter().rev().chain(&after).collect();
        let number = if self.text.trim_end().contains('\n') {
            format!("line {}: ", 1 + self.text[..place].matches('\n').count())
        } else {
            String::new()
        };
        format!("{number}{message}\n  {}\n  {}^", line.trim_end(), " ".repeat(before.len()))
    }
}
