//! Games: rulesets, joined by `+`, `|`, `&` or `then` and grouped by parentheses.

use std::path::Path;
use std::str::FromStr;

use grundy_base::budget::Budget;
use grundy_base::error::{Error, Result};

use super::choose;
use super::rulesets::{GraphSource, RULESETS};
use super::scanner::Scanner;
use super::text::{read_file, without_comment};
use crate::game::{Game, Operator, Tree};

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let budget = Budget::new(None);
        read_game(&game_text(text, &budget)?, &budget)
    }
}

/// The text itself, or for `@FILE` that of the file, without its comments.
pub fn game_text(text: &str, budget: &Budget) -> Result<String> {
    let Some(path) = text.trim().strip_prefix('@') else { return Ok(text.to_string()) };
    let (text, mut charge) = read_file(Path::new(path), budget)?;
    charge.add(text.len())?;
    Ok(text.lines().flat_map(|line| [without_comment(line), "\n"]).collect())
}

/// `budget` limits the graphs that the game reads.
pub fn read_game(text: &str, budget: &Budget) -> Result<Game> {
    read_game_with(text, budget, &mut |file| file.read(budget))
}

/// The same, but `graphs` gives each graph that the text names.
pub fn read_game_with(text: &str, budget: &Budget, graphs: &mut GraphSource) -> Result<Game> {
    let mut scanner = Scanner::new(text);
    let tree = compound(&mut scanner, budget, graphs)?;
    scanner.finish("`+`, `|`, `&`, `then` or the end of the game")?;
    Ok(Game(tree))
}

fn compound(scanner: &mut Scanner, budget: &Budget, graphs: &mut GraphSource) -> Result<Tree> {
    let mut parts = vec![part(scanner, budget, graphs)?];
    let mut joined_by = None;
    loop {
        let place = scanner.place();
        let next = Operator::INFIX
            .into_iter()
            .find(|operator| operator.signs().iter().any(|sign| scanner.take_token(sign)));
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
        parts.push(part(scanner, budget, graphs)?);
    }
}

fn part(scanner: &mut Scanner, budget: &Budget, graphs: &mut GraphSource) -> Result<Tree> {
    if scanner.take("(") {
        let inner = scanner.nested(|scanner| compound(scanner, budget, graphs))?;
        scanner.expect(")")?;
        return Ok(inner);
    }
    let place = scanner.place();
    let name =
        scanner.take_name().ok_or_else(|| scanner.expected("a game, such as `nim` or `aux`"))?;
    let entries: Vec<_> = RULESETS.iter().map(|entry| (entry.name(), entry)).collect();
    let entry = choose("game", name, &entries).map_err(|message| scanner.error(place, message))?;
    entry.read(scanner, budget, graphs)
}

/// Reads one that is the argument of another.
pub(super) fn inner_game(
    scanner: &mut Scanner,
    budget: &Budget,
    graphs: &mut GraphSource,
) -> Result<Game> {
    scanner.nested(|scanner| compound(scanner, budget, graphs)).map(Game)
}
