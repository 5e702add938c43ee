//! The clauses of a rule's move or of a quantifier: `for k in 1..n`, `for k in {1, 3}` and `if CONDITION`.

use grundy_base::error::Result;

use super::expression::SERIES;
use super::scanner::Scanner;
use crate::expression::{Clause, Expression};
use crate::game::MAX_NESTING;

/// What reads the parts of clauses, and knows the names that are in scope.
pub trait Loops {
    fn expression(&mut self, scanner: &mut Scanner) -> Result<Expression>;

    /// Reads a list of a fixed length, such as `heaps`, if one comes next.
    fn list(&mut self, scanner: &mut Scanner) -> Result<Option<Vec<Expression>>>;

    /// Reads the name of a loop's variable.
    fn name(&self, scanner: &mut Scanner) -> Result<String>;

    /// Brings that into scope, once the loop's ends have been read.
    fn declare(&mut self, name: String);
}

/// All that come next. `owner` is what they belong to, for a message.
pub fn clauses(scanner: &mut Scanner, loops: &mut dyn Loops, owner: &str) -> Result<Vec<Clause>> {
    let mut clauses = Vec::new();
    loop {
        let clause = if scanner.take_word("if") {
            Clause::If(loops.expression(scanner)?)
        } else if scanner.take_word("for") {
            let name = loops.name(scanner)?;
            scanner.expect("in")?;
            let values = values(scanner, loops, &name)?;
            loops.declare(name);
            values
        } else {
            return Ok(clauses);
        };
        if clauses.len() == MAX_NESTING {
            let message = format!("{owner} may have at most {MAX_NESTING} clauses");
            return Err(scanner.too_large(scanner.place(), message));
        }
        clauses.push(clause);
    }
}

/// Those that a loop goes through.
pub fn values(scanner: &mut Scanner, loops: &mut dyn Loops, name: &str) -> Result<Clause> {
    if scanner.take("{") {
        return Ok(Clause::List(scanner.list("}", |scanner| loops.expression(scanner))?));
    }
    let number = |number: u8| Expression::Number(number.into());
    match loops.list(scanner)? {
        Some(items) if items.is_empty() => {
            return Ok(Clause::Range { first: number(1), last: number(0), step: number(1) });
        }
        Some(items) => return Ok(Clause::List(items)),
        None => {}
    }
    let mut ahead = scanner.clone();
    if let Some((series, _)) = SERIES.iter().find(|(series, _)| ahead.take_word(series))
        && [")", ";", "if", "for"].iter().any(|next| ahead.take_token(next))
    {
        let message =
            format!("a loop needs an end; write `for {name} in 1..n if {name} in {series}`");
        return Err(scanner.error(scanner.place(), message));
    }
    let first = loops.expression(scanner)?;
    if !scanner.take("..") {
        return Err(scanner.expected("`..`, as in `1..n`"));
    }
    scanner.take("=");
    let last = loops.expression(scanner)?;
    let step = if scanner.take(":") { loops.expression(scanner)? } else { number(1) };
    Ok(Clause::Range { first, last, step })
}

/// The parts of a text between the commas that stand in no bracket. It ends at a bracket that it has not opened.
pub fn outermost_parts(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (place, character) in outermost(text) {
        if character == ',' {
            parts.push(&text[std::mem::replace(&mut start, place + 1)..place]);
        }
    }
    parts.push(&text[start..]);
    parts
}

/// Where the clauses of an argument start, if it has a `for` outside all its own brackets. An `if` before that is a
/// clause too, unless it has an `else`.
pub fn place_of_clauses(text: &str) -> Option<usize> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut first_if = None;
    for (place, character) in outermost(text).take_while(|&(_, character)| character != ',') {
        let starts_word = is_in_word(character) && !text[..place].ends_with(is_in_word);
        let is = |word: &str| starts_word && Scanner::new(&text[place..]).take_word(word);
        if is("for") {
            return first_if.or(Some(place));
        } else if is("if") {
            first_if = first_if.or(Some(place));
        } else if is("else") {
            first_if = None;
        }
    }
    None
}

/// Whether the text after a `[` is that of a slice, as in `1:]`.
pub fn is_slice(text: &str) -> bool {
    outermost(text).any(|(_, character)| character == ':')
}

/// The characters that stand in no bracket, as far as one that closes more than was opened.
fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let with_depths = text.char_indices().scan(0usize, |depth, (place, character)| {
        match character {
            '(' | '{' | '[' => *depth += 1,
            ')' | '}' | ']' => *depth = depth.checked_sub(1)?,
            _ => {}
        }
        Some((*depth, place, character))
    });
    with_depths.filter(|&(depth, ..)| depth == 0).map(|(_, place, character)| (place, character))
}
