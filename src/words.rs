//! Amounts as they read in a message.

use std::fmt::Display;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub fn bytes(bytes: f64) -> String {
    let units = [(1e15, "PB"), (1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    scaled(bytes, &units, "bytes")
}

pub fn duration(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    scaled(seconds, &units, "seconds")
}

fn scaled(amount: f64, units: &[(f64, &str)], least: &str) -> String {
    let (size, unit) = *units.iter().find(|(size, _)| amount >= *size).unwrap_or(&(1.0, least));
    format!("{} {unit}", rough(amount / size))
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
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// A number in full, unless it would fill many lines.
pub fn abridged(number: &BigUint) -> String {
    let digits = number.to_string();
    match digits.len() {
        length @ 200.. => format!("{}…{} ({length} digits)", &digits[..20], &digits[length - 20..]),
        _ => digits,
    }
}

pub fn approximate(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::INFINITY)
}

/// The stops of a cycle, without the middle of a long one.
pub fn cycle<T>(stops: &[T], spell: impl Fn(&T) -> String) -> String {
    let path = |stops: &[T]| joined(stops.iter().map(&spell), " → ");
    match stops.len() {
        count @ 16.. => {
            format!(
                "{} → … → {} ({} moves)",
                path(&stops[..8]),
                path(&stops[count - 4..]),
                count - 1
            )
        }
        _ => path(stops),
    }
}

/// A vertex's name, in a form that reads back as one heap.
pub fn quoted_if_needed(name: &str) -> String {
    let is_plain = |c: char| !c.is_whitespace() && !c.is_control() && !"\"'(),#\\".contains(c);
    match name.chars().all(is_plain) && !["", "-", ".."].contains(&name) {
        true => name.to_string(),
        false => serde_json::Value::from(name).to_string(),
    }
}
