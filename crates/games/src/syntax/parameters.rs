//! The names of a family, put into the text of a game or of an axis as numbers.

use grundy_base::error::{Error, Result};
use num_bigint::BigUint;

use super::expression::constant;
use super::scanner::Scanner;

/// The text with `number` wherever `name` stands for one, or `{name}` for a digit of a code. None if that is nowhere.
pub fn with_number(text: &str, name: &str, number: &BigUint) -> Result<Option<String>> {
    let mut scanner = Scanner::new(text);
    let mut written = String::new();
    let mut copied = 0;
    let mut is_in_code = false;
    while let Some(next) = scanner.rest().chars().next() {
        let place = scanner.place();
        let mut ahead = scanner.clone();
        if is_in_code && ahead.take("{") && ahead.take_word(name) && ahead.take("}") {
            if *number > 0xfu8.into() {
                return Err(Error::bad_input(format!(
                    "`{{{name}}}` stands for one digit of a code"
                )));
            }
            written += &format!("{}{number:x}", &text[copied..place]);
            copied = place + ahead.since(place).len();
            scanner = ahead;
        } else if is_in_code {
            is_in_code = next != ')';
            scanner.take(next.encode_utf8(&mut [0; 4]));
        } else if scanner.take_word("octal") {
            is_in_code = true;
        } else if scanner.take_word("graph") {
            scanner.take("(");
            let _ = scanner.take_quoted();
            scanner.take_while(|c| c != ')');
        } else if scanner.take_word(name) {
            // In parentheses, it is still no literal, after which `^` would pass for a power.
            let [open, close] = if scanner.rest().starts_with('^') { ["(", ")"] } else { ["", ""] };
            written += &format!("{}{open}{number}{close}", &text[copied..place]);
            copied = place + name.len();
        } else if scanner.take_while(|c| c.is_alphanumeric() || c == '_').is_empty() {
            scanner.take(next.encode_utf8(&mut [0; 4]));
        }
    }
    Ok((copied > 0).then(|| written + &text[copied..]))
}

/// The same for an axis or a heap, with each end worked out that then has no name left.
pub fn with_numbers_in_axis(word: &str, numbers: &[(String, BigUint)]) -> Result<String> {
    let mut scanner = Scanner::new(word);
    let is_named = scanner.take_name().is_some() && scanner.take("=") && !scanner.take("=");
    let (name, sizes) = word.split_at(if is_named { scanner.place() } else { 0 });
    let filled = |end: &str| {
        let mut text = end.to_string();
        for (name, number) in numbers {
            text = with_number(&text, name, number)?.unwrap_or(text);
        }
        let mut scanner = Scanner::new(&text);
        let value =
            constant(&mut scanner).ok().filter(|_| text != end && scanner.rest().is_empty());
        Ok(value.map_or(text, |value| value.to_string()))
    };
    let with_step =
        |end: &str| Ok(end.split(':').map(filled).collect::<Result<Vec<_>>>()?.join(":"));
    Ok(name.to_string() + &sizes.split("..").map(with_step).collect::<Result<Vec<_>>>()?.join(".."))
}
