//! Amounts and users' text, as they read in a message.

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::mem;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

pub fn bytes(bytes: f64) -> String {
    let units = [(1e15, "PB"), (1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    scaled(bytes, &units, "bytes")
}

pub fn duration(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    if seconds < 0.1 {
        return format!("{} ms", rough(1e3 * seconds));
    }
    scaled(seconds, &units, "seconds")
}

fn scaled(amount: f64, units: &[(f64, &str)], least: &str) -> String {
    let (size, unit) = *units.iter().find(|(size, _)| amount >= *size).unwrap_or(&(1.0, least));
    format!("{} {unit}", rough(amount / size))
}

/// "about 3 days", but "over 1e300 years" as it is.
pub fn about(amount: &str) -> String {
    if amount.starts_with(char::is_alphabetic) { amount.into() } else { format!("about {amount}") }
}

/// A number to two or three figures.
pub fn rough(amount: f64) -> String {
    match amount {
        ..10.0 => format!("{amount:.1}"),
        ..1e4 => format!("{amount:.0}"),
        ..1e300 => format!("{amount:.1e}"),
        _ => "over 1e300".to_string(),
    }
}

pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn joined(items: impl IntoIterator<Item: Display>, separator: &str) -> String {
    let mut text = String::new();
    let mut before = "";
    for item in items {
        add_to(&mut text, mem::replace(&mut before, separator), &item);
    }
    text
}

fn add_to(text: &mut String, separator: &str, item: &dyn Display) {
    text.push_str(separator);
    write!(text, "{item}").expect("a text takes anything");
}

/// Heaps of a position as a player counts them, from 1.
pub fn heaps_by_number(heaps: &[usize]) -> String {
    let noun = if heaps.len() == 1 { "heap" } else { "heaps" };
    format!("{noun} {}", joined(heaps.iter().map(|heap| heap + 1), ", "))
}

/// The letters of the outcomes 0, 1 and 2.
pub const OUTCOMES: [&str; 3] = ["P", "N", "D"];

pub fn outcome_letter(outcome: &BigInt) -> &'static str {
    OUTCOMES[outcome.to_usize().expect("an outcome is at most 2")]
}

/// A number in full, unless it would fill many lines.
pub fn abridged(number: &BigUint) -> String {
    const TOO_LONG: usize = 200;
    const AT_EACH_END: usize = 20;
    let digits = number.to_string();
    let length = digits.len();
    if length < TOO_LONG {
        return digits;
    }
    format!("{}…{} ({length} digits)", &digits[..AT_EACH_END], &digits[length - AT_EACH_END..])
}

pub fn approximate(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::INFINITY)
}

/// The stops of a cycle, without the middle of a long one.
pub fn cycle<T>(stops: &[T], spell: impl Fn(&T) -> String) -> String {
    const TOO_LONG: usize = 16;
    const AT_START: usize = 8;
    const AT_END: usize = 4;
    let path = |stops: &[T]| joined(stops.iter().map(&spell), " → ");
    if stops.len() < TOO_LONG {
        return path(stops);
    }
    let start = path(&stops[..AT_START]);
    let end = path(&stops[stops.len() - AT_END..]);
    format!("{start} → … → {end} ({} moves)", stops.len() - 1)
}

/// No fewer than the digits of a number with `bits` bits, less one. Each digit takes more than three.
pub fn digits_of(bits: u64) -> u64 {
    bits / 3
}

/// A vertex's name, in a form that reads back as one heap.
pub fn quoted_if_needed(name: &str) -> String {
    let is_plain = |c: char| !c.is_whitespace() && !is_unprintable(c) && !"\"'(),#\\".contains(c);
    if name.chars().all(is_plain) && !["", "-", ".."].contains(&name) {
        name.to_string()
    } else {
        json_string(name)
    }
}

/// Text in JSON's quotes, which is safe to show on a terminal too.
pub fn json_string(text: &str) -> String {
    printable(&serde_json::Value::from(text).to_string()).into_owned()
}

/// Whether a terminal would act on a character, or reorder the text around it, and not show it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text with each unprintable character as its escape in JSON, such as `\u001b`.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let spell = |c| if is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    text.chars().map(spell).collect()
}

/// As much of a user's text as a message should quote.
pub fn excerpt(text: &str) -> String {
    const MOST_CHARACTERS: usize = 72;
    clipped(text, MOST_CHARACTERS)
}

/// A message that is safe to show, whatever it quotes. Its own line breaks stay.
pub fn safe_message(message: &str) -> String {
    const MOST_CHARACTERS_IN_LINE: usize = 2000;
    joined(message.split('\n').map(|line| clipped(line, MOST_CHARACTERS_IN_LINE)), "\n")
}

/// Printable, and without the middle if it has more than `most` characters.
fn clipped(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return printable(text).into_owned();
    }
    let mut places = text.char_indices().map(|(place, _)| place);
    let head_end = places.nth(most * 3 / 4).expect("the text is longer than that");
    let tail_start = places.nth_back(most / 8).expect("the text is longer than that");
    format!("{}…{}", printable(&text[..head_end]), printable(&text[tail_start..]))
}

/// Words that no heap or variable may be called.
pub const KEYWORDS: [&str; 8] = ["and", "or", "not", "xor", "if", "else", "for", "in"];

/// Whether an expression would read it as the name of a variable.
pub fn is_free_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(name))
}

/// What a user is told of an answer that rests on these unproved statements.
pub fn remark_on_premises(names: &[&str]) -> Option<String> {
    let names = names.iter().map(|name| name.to_string()).reduce(|x, y| format!("{x} and {y}"))?;
    Some(format!("this rests on {names}, which is published but not proved here"))
}
