//! Numbers of any size: `1000000`, `1_000_000`, `1e6`, `2^60+5`, `3*(10^18-1)`.

use grundy_base::error::{Error, Result};
use grundy_base::words::digits_of;
use num_bigint::{BigInt, BigUint};

use super::scanner::Scanner;
use crate::expression::{self, MAX_BITS};
use crate::game::{Heap, Position};

/// A number that is not negative.
pub fn natural(scanner: &mut Scanner) -> Result<BigUint> {
    let place = scanner.place();
    sum(scanner)?.try_into().map_err(|_| scanner.error(place, "a number here cannot be negative"))
}

/// Whether `[(1,2),(0,3)]` or the like comes next.
pub fn starts_pieces(scanner: &Scanner) -> bool {
    let mut ahead = scanner.clone();
    ahead.take("[")
        && ahead.take("(")
        && (ahead.rest().starts_with([')', '[', '"', '\''])
            || natural(&mut ahead).is_ok() && ahead.take(","))
}

/// One of those, or as JSON has it.
fn piece(scanner: &mut Scanner) -> Result<Position> {
    let closing = if scanner.take("[") { "]" } else { scanner.expect("(").map(|()| ")")? };
    let mut heaps = Vec::new();
    while !scanner.take(closing) {
        heaps.push(
            scanner
                .take_quoted()?
                .map_or_else(|| scanner.nested(heap), |name| Ok(Heap::Vertex(name)))?,
        );
        if !scanner.take(",") && !scanner.rest().starts_with(closing) {
            return Err(scanner.expected(format!("`,` or `{closing}`")));
        }
    }
    heaps.extend(heaps.is_empty().then(|| Heap::Split(Vec::new())));
    Ok(heaps.into_iter().collect())
}

/// A size, a heap that has split, as in `[2,4]`, or a sum of positions.
pub fn heap(scanner: &mut Scanner) -> Result<Heap> {
    let mut ahead = scanner.clone();
    if starts_pieces(scanner) || ahead.take("[") && ahead.take("[") {
        scanner.expect("[")?;
        return Ok(Heap::sum(scanner.list("]", piece)?));
    }
    Ok(match scanner.take("[") {
        false => Heap::Size(natural(scanner)?),
        true if scanner.take("]") => Heap::Split(Vec::new()),
        true => {
            refuse_enclosed_thousands(scanner)?;
            Heap::Split(scanner.list("]", natural)?)
        }
    })
}

/// Brackets say that commas part heaps, unless a heap would then start with a zero.
pub fn refuse_enclosed_thousands(scanner: &Scanner) -> Result<()> {
    let word = scanner.clone().take_while(|c| c.is_ascii_digit() || c == ',');
    let zero_leads = |group: &str| group.len() > 1 && group.starts_with('0');
    if word.split(',').skip(1).any(zero_leads) { refuse_thousands(scanner) } else { Ok(()) }
}

/// Refuses a word such as `1,000`, which is one heap to some readers and two to others.
pub fn refuse_thousands(scanner: &Scanner) -> Result<()> {
    let rest = scanner.rest();
    let word = rest[..rest.find(|c: char| !c.is_ascii_digit() && c != ',').unwrap_or(rest.len())]
        .trim_end_matches(',');
    let mut groups = word.split(',');
    let leads = groups
        .next()
        .is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'));
    if leads && word.contains(',') && groups.all(|group| group.len() == 3) {
        let one = word.replace(',', "");
        let several = word.replace(',', " ");
        let message =
            format!("`{word}` is ambiguous; write `{one}` for one heap or `{several}` for several");
        return Err(scanner.error(scanner.place(), message));
    }
    Ok(())
}

/// Refuses thousands that are parted by spaces, where those cannot be meant to part heaps: the spaces are the
/// narrow or no-break ones that spreadsheets use for this, or a heap would start with a zero, as in `1 000`.
pub fn refuse_spaced_thousands(scanner: &Scanner) -> Result<()> {
    const THOUSANDS_SPACES: [char; 4] = ['\u{a0}', '\u{2007}', '\u{2009}', '\u{202f}'];
    let text = scanner.rest();
    let digits_at = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let leading_digits = digits_at(text);
    if !(1..=3).contains(&leading_digits) {
        return Ok(());
    }
    let mut rest = &text[leading_digits..];
    loop {
        let group = rest.strip_prefix(|c| c == ' ' || THOUSANDS_SPACES.contains(&c));
        let Some(group) = group.filter(|group| digits_at(group) == 3) else { return Ok(()) };
        // Three digits in front would fit heaps that are all padded with zeros.
        let could_be_padded = leading_digits == 3;
        if rest.starts_with(THOUSANDS_SPACES) || group.starts_with('0') && !could_be_padded {
            let message = "this could be one heap or several; write a thousand as `1000` or `1_000`, \
                           and part heaps by commas";
            return Err(scanner.error(scanner.place(), message));
        }
        if could_be_padded {
            return Ok(());
        }
        rest = &group[3..];
    }
}

fn sum(scanner: &mut Scanner) -> Result<BigInt> {
    let place = scanner.place();
    let mut total = product(scanner)?;
    loop {
        // In `3 -5` the sign belongs to a second number. `3 - 5` and `3-5` are differences.
        let starts_number = scanner.space_follows()
            && !scanner.rest().chars().nth(1).is_some_and(char::is_whitespace);
        if !starts_number && scanner.take("+") {
            total += product(scanner)?;
        } else if !starts_number && scanner.take("-") {
            total -= product(scanner)?;
        } else {
            return within_limit(scanner, place, total);
        }
    }
}

fn product(scanner: &mut Scanner) -> Result<BigInt> {
    let place = scanner.place();
    let mut total = signed_power(scanner)?;
    while scanner.take("*") {
        total *= signed_power(scanner)?;
        total = within_limit(scanner, place, total)?;
    }
    Ok(total)
}

fn signed_power(scanner: &mut Scanner) -> Result<BigInt> {
    if scanner.take("-") {
        return Ok(-scanner.nested(signed_power)?);
    }
    let place = scanner.place();
    let is_literal = !scanner.take("(");
    let base = if is_literal { literal(scanner)? } else { scanner.nested(parenthesised)? };
    if !is_literal && scanner.rest().starts_with('^') {
        return Err(scanner
            .error(scanner.place(), "`^` is a power only after a literal number; write `**`"));
    }
    if scanner.take("^") || scanner.take("**") {
        let exponent_place = scanner.place();
        let exponent = scanner.nested(signed_power)?.try_into();
        let exponent = exponent
            .map_err(|_| scanner.error(exponent_place, "an exponent cannot be negative"))?;
        return power(scanner, place, base, &exponent);
    }
    Ok(base)
}

fn parenthesised(scanner: &mut Scanner) -> Result<BigInt> {
    let inner = sum(scanner)?;
    scanner.expect(")")?;
    Ok(inner)
}

pub fn literal(scanner: &mut Scanner) -> Result<BigInt> {
    let place = scanner.place();
    if !scanner.rest().starts_with(|c: char| c.is_ascii_digit()) {
        return Err(scanner.expected("a number"));
    }
    let word = scanner.take_while(|c| c.is_alphanumeric() || c == '_');
    if !scanner.space_follows()
        && scanner.rest().starts_with('.')
        && !scanner.rest().starts_with("..")
    {
        return Err(scanner.error(
            scanner.place(),
            "a number must be whole; a range has two dots, as in `0..255`",
        ));
    }
    let digits = |text: &str| {
        let sound = text
            .split('_')
            .all(|group| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit()));
        if !sound {
            return Err(scanner.error(
                place,
                "this is not a number; write one as `1000`, `1_000`, `1e3` or `10^3`",
            ));
        }
        // Reading a vast literal takes quadratic time.
        if text.bytes().filter(u8::is_ascii_digit).skip_while(|&b| b == b'0').count() as u64
            > digits_of(MAX_BITS)
        {
            return Err(too_long(scanner, place));
        }
        text.parse::<BigUint>().map_err(|error| scanner.error(place, error))
    };
    let (mantissa, exponent) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
    let number =
        BigInt::from(digits(mantissa)?) * power(scanner, place, 10.into(), &digits(exponent)?)?;
    within_limit(scanner, place, number)
}

fn power(scanner: &Scanner, place: usize, base: BigInt, exponent: &BigUint) -> Result<BigInt> {
    expression::power(base, exponent).map_err(|error| scanner.at(place, error))
}

fn within_limit(scanner: &Scanner, place: usize, number: BigInt) -> Result<BigInt> {
    expression::within_limit(number).map_err(|error| scanner.at(place, error))
}

fn too_long(scanner: &Scanner, place: usize) -> Error {
    scanner.too_large(place, "a number may have at most a million bits")
}
