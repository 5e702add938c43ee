//! Games: names, joined by `+` or `|` and grouped by parentheses.

use std::str::FromStr;

use num_traits::ToPrimitive;

use super::choose;
use super::number::natural;
use super::scanner::Scanner;
use crate::error::{Error, Result};
use crate::game::{Game, Operator, Tree};

const MAX_NIM_HEAPS: usize = 1_000_000;

/// Reads whatever follows a ruleset's name.
type Arguments = fn(&mut Scanner) -> Result<Tree>;

const RULESETS: [(&str, Arguments); 2] = [("nim", |_| Ok(Tree::Nim)), ("aux", auxiliary)];

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut scanner = Scanner::new(text);
        let tree = compound(&mut scanner)?;
        scanner.finish("`+`, `|` or the end of the game")?;
        Ok(Self(tree))
    }
}

fn compound(scanner: &mut Scanner) -> Result<Tree> {
    let mut parts = vec![part(scanner)?];
    let mut joined_by = None;
    loop {
        let place = scanner.place();
        let next = Operator::ALL
            .into_iter()
            .find(|operator| operator.signs().iter().any(|sign| scanner.take(sign)));
        match (joined_by, next) {
            (None, None) => return Ok(parts.remove(0)),
            (Some(operator), None) => return Ok(Tree::Compound(operator, parts)),
            (Some(operator), Some(other)) if operator != other => {
                return Err(scanner.error(
                    place,
                    "mixing operators needs parentheses, as in `nim | (nim + nim)`",
                ));
            }
            _ => joined_by = next,
        }
        parts.push(part(scanner)?);
    }
}

fn part(scanner: &mut Scanner) -> Result<Tree> {
    if scanner.take("(") {
        let inner = scanner.nested(compound)?;
        scanner.expect(")")?;
        return Ok(inner);
    }
    let place = scanner.place();
    let name =
        scanner.take_name().ok_or_else(|| scanner.expected("a game, such as `nim` or `aux`"))?;
    choose("game", name, &RULESETS).map_err(|message| scanner.error(place, message))?(scanner)
}

fn auxiliary(scanner: &mut Scanner) -> Result<Tree> {
    if !scanner.take("(") {
        return Ok(Tree::Auxiliary(None));
    }
    let place = scanner.place();
    let nim_heaps = natural(scanner)?.to_usize().filter(|&heaps| heaps <= MAX_NIM_HEAPS);
    let nim_heaps = nim_heaps
        .ok_or_else(|| scanner.too_large(place, "`aux` may have at most a million Nim heaps"))?;
    scanner.expect(")")?;
    Ok(Tree::Auxiliary(Some(nim_heaps)))
}
