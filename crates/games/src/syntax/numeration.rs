//! A numeration as the last argument of a function of digits: a base, a name, or the terms of a recurrence.

use grundy_base::error::Result;
use grundy_base::numeration::{Digit, Numeration};
use grundy_base::words::joined;

use super::number::literal;
use super::scanner::Scanner;

const NAMED: [(&str, &[Digit]); 3] =
    [("fibonacci", &[1, 1]), ("pell", &[2, 1]), ("tribonacci", &[1, 1, 1])];

const WANTED: &str = "a numeration: a base from 2 to 10, `fibonacci`, `pell`, `tribonacci`, \
    or up to four terms of a recurrence that never rise, as in `(3,1)`";

pub fn numeration(scanner: &mut Scanner) -> Result<Numeration> {
    let before = scanner.clone();
    let term = |scanner: &mut Scanner| {
        let number =
            scanner.rest().starts_with(|c: char| c.is_ascii_digit()).then(|| literal(scanner));
        let digit = number.transpose()?.and_then(|number| Digit::try_from(number).ok());
        digit.ok_or_else(|| before.expected(WANTED))
    };
    let recurrence = match NAMED.iter().find(|(name, _)| scanner.take_word(name)) {
        Some((_, recurrence)) => recurrence.to_vec(),
        None if scanner.take("(") => scanner.list(")", term)?,
        None => vec![term(scanner)?],
    };
    Numeration::new(&recurrence).ok_or_else(|| before.expected(WANTED))
}

/// As text that reads back as the same.
pub fn spell_numeration(numeration: Numeration) -> String {
    match NAMED.iter().find(|(_, recurrence)| *recurrence == numeration.recurrence()) {
        Some((name, _)) => name.to_string(),
        None if let Some(base) = numeration.base() => base.to_string(),
        None => format!("({})", joined(numeration.recurrence(), ",")),
    }
}
