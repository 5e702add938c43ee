//! Lines as people type them: names with spaces or arrows between them, in either kind of quotes.

use std::borrow::Cow;

use smallvec::SmallVec;

pub type Names<'a> = SmallVec<[Cow<'a, str>; 4]>;

/// What stands between the names of a line.
#[derive(Clone, Copy, PartialEq)]
pub enum Separator {
    /// Any run of spaces and tabs.
    Spaces,
    Sign(&'static str),
}

impl Separator {
    pub fn occurs_in(self, text: &str) -> bool {
        self.find(text).is_some()
    }

    /// The byte by which `csv` reads such a file.
    pub fn delimiter(self) -> Option<u8> {
        match self {
            Self::Sign(sign @ ("\t" | ";" | "," | "|")) => Some(sign.as_bytes()[0]),
            _ => None,
        }
    }

    fn find(self, text: &str) -> Option<usize> {
        match self {
            Self::Spaces => text.find(char::is_whitespace),
            Self::Sign(sign) => text.find(sign),
        }
    }

    fn without_padding(self, text: &str) -> &str {
        text.trim_start_matches(|c: char| {
            c.is_whitespace() && (c != '\t' || self != Self::Sign("\t"))
        })
    }
}

/// The names of a line, up to a comment, or up to a name of which `ends_row` says that it is none. That
/// gets the number of names so far, and the rest of the line.
pub fn names<'a>(
    line: &'a str,
    separator: Separator,
    ends_row: impl Fn(usize, &str) -> bool,
) -> Result<Names<'a>, &'static str> {
    let mut names = Names::new();
    let mut rest = line;
    loop {
        let (name, after_separator) = first_name(rest, separator)?;
        names.push(name);
        let Some(after_separator) = after_separator else { return Ok(names) };
        rest = separator.without_padding(after_separator);
        // In `a -> #1` an edge must have its end, so that is a name.
        let is_target =
            separator != Separator::Spaces && names.len() == 1 && !rest.starts_with("# ");
        if rest.starts_with('#') && !is_target || ends_row(names.len(), rest) {
            return Ok(names);
        }
    }
}

/// The first name of a line, and what follows its separator, if it has one.
pub fn first_name(
    line: &str,
    separator: Separator,
) -> Result<(Cow<'_, str>, Option<&str>), &'static str> {
    let line = separator.without_padding(line);
    let (name, after_name) = match line.chars().next() {
        Some(quote @ ('"' | '\'')) => {
            let (name, after_quote) = unquoted(&line[1..], quote)?;
            (name.into(), after_quote)
        }
        _ => {
            let name = &line[..separator.find(line).unwrap_or(line.len())];
            let mut marks = name.match_indices('#').map(|(place, _)| place);
            let comment = marks.find(|&place| name[..place].ends_with(char::is_whitespace));
            let (name, after_name) = line.split_at(comment.unwrap_or(name.len()));
            (name.trim_end().into(), after_name)
        }
    };
    let rest = separator.without_padding(after_name);
    match separator {
        _ if rest.is_empty() || rest.starts_with('#') => Ok((name, None)),
        Separator::Spaces if rest.len() < after_name.len() => Ok((name, Some(rest))),
        Separator::Sign(sign) if rest.starts_with(sign) => Ok((name, Some(&rest[sign.len()..]))),
        _ => Err("a name in quotes must be followed by a separator"),
    }
}

/// The text up to the closing quote, and what follows that. Within it, a quote is doubled.
fn unquoted(mut rest: &str, quote: char) -> Result<(String, &str), &'static str> {
    let mut name = String::new();
    loop {
        let (piece, after) = rest.split_once(quote).ok_or("a quote is not closed")?;
        name += piece;
        let Some(more) = after.strip_prefix(quote) else { return Ok((name, after)) };
        name.push(quote);
        rest = more;
    }
}
