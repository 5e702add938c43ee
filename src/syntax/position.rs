//! Positions: `3 5 6`, `3,5,6` or `(3, 5, 6)`.

use std::str::FromStr;

use num_bigint::BigUint;

use super::number::{natural, refuse_thousands};
use super::scanner::Scanner;
use crate::error::{Error, Result};
use crate::game::Position;

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut scanner = Scanner::new(text);
        let enclosed = is_enclosed(text.trim()) && scanner.take("(");
        let mut sizes: Vec<BigUint> = Vec::new();
        let mut starts_word = true;
        loop {
            // Parentheses say that commas part heaps, unless a heap would then start with a zero.
            let zero_leads = |group: &str| {
                group.len() > 1 && group.starts_with('0') && group.as_bytes()[1].is_ascii_digit()
            };
            if starts_word && (!enclosed || scanner.rest().split(',').skip(1).any(zero_leads)) {
                refuse_thousands(&scanner)?;
            }
            sizes.push(natural(&mut scanner)?);
            if scanner.rest().starts_with("..") {
                return Err(
                    scanner.error(scanner.place(), "a position has no ranges; `table` takes them")
                );
            }
            let comma = scanner.take(",");
            starts_word = scanner.space_follows();
            if enclosed && scanner.take(")") || scanner.rest().is_empty() {
                scanner.finish("the end of the position")?;
                return Ok(sizes.into_iter().collect());
            }
            if !comma && !starts_word {
                return Err(scanner.expected("a comma or a space"));
            }
        }
    }
}

/// Whether one pair of parentheses goes around the whole, as in `(3, 5)` but not `(3+1)*(5+1)`.
fn is_enclosed(text: &str) -> bool {
    let mut open = 0;
    let closes = |c| {
        open += i64::from(c == '(') - i64::from(c == ')');
        open == 0
    };
    text.starts_with('(') && text.find(closes) == Some(text.len() - 1)
}
