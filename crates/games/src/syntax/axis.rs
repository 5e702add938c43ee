//! Axes: `7`, `0..255`, `0..=255`, `1..255:2`, `0..`, `n+1`, `0..n`, `{1,2,4}`, `[2,4]`, a vertex or `..`, each with an
//! optional name, as in `n=0..100`.

use std::str::FromStr;

use grundy_base::error::{Error, Result};
use grundy_base::words::joined;
use num_bigint::BigUint;

use super::board::{board, is_board};
use super::expression::{Scope, expression};
use super::number::{heap, natural};
use super::scanner::Scanner;
use crate::game::{Axis, Extent, Game, Heap};

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut scanner = Scanner::new(text);
        let mut ahead = scanner.clone();
        let name =
            ahead.take_name().filter(|_| ahead.take("=") && !ahead.take("=")).map(str::to_string);
        if name.is_some() {
            scanner = ahead;
        }
        let mut axis = match scanner.take_quoted()? {
            Some(vertex) => Heap::Vertex(vertex).into(),
            None if scanner.rest().trim_end() == ".." && scanner.take("..") => Self::vertices(),
            None if scanner.take("{") => Self::listed(scanner.list("}", natural)?),
            None => match following(&mut scanner)? {
                Some(start) => Self { start: Some(start), ..0.into() },
                None => heap(&mut scanner)?.into(),
            },
        };
        if axis.extent == Extent::Fixed && scanner.take("..") {
            axis = range(&mut scanner, axis)?;
        }
        if scanner.rest().starts_with(',') {
            let message = "an axis has no commas; part axes by spaces, and write a thousand as `1000` or `1_000`";
            return Err(scanner.error(scanner.place(), message));
        }
        scanner.finish("the end of the axis")?;
        Ok(Self { name, ..axis })
    }
}

/// Takes one end of a range, if that is more than a number. Its names are looked up later.
fn following(scanner: &mut Scanner) -> Result<Option<String>> {
    let place = scanner.place();
    let end = scanner.rest().split("..").next().unwrap_or_default();
    let mut words = end
        .split(':')
        .take(1)
        .flat_map(|end| end.split(|c: char| !c.is_alphanumeric() && c != '_'));
    if !words.any(|word| word.starts_with(|c: char| c.is_ascii_alphabetic())) {
        return Ok(None);
    }
    expression(scanner, Scope::Any)?;
    Ok(Some(joined(scanner.since(place).split_whitespace(), " ")))
}

fn range(scanner: &mut Scanner, mut axis: Axis) -> Result<Axis> {
    axis.extent = Extent::Open;
    if !scanner.rest().is_empty() && !scanner.rest().starts_with(':') {
        scanner.take("=");
        let place = scanner.place();
        axis.extent = match (following(scanner)?, &axis.start) {
            (Some(last), _) => Extent::Until(last),
            (None, Some(_)) => Extent::Until(natural(scanner)?.to_string()),
            (None, None) => match natural(scanner)? {
                last if last < axis.first => {
                    return Err(
                        scanner.error(place, "the range is empty: it ends before it starts")
                    );
                }
                last => Extent::Length(last - &axis.first + 1u8),
            },
        };
    }
    if scanner.take(":") {
        let place = scanner.place();
        let step = natural(scanner)?;
        if step == BigUint::ZERO {
            return Err(scanner.error(place, "a step must be at least 1"));
        }
        axis = axis.thinned(&step);
    }
    Ok(axis)
}

impl Game {
    /// Reads one axis from each word. Where the game has a graph, a vertex's name needs no quotes.
    ///
    /// # Errors
    ///
    /// If a word is no axis.
    pub fn axes(&self, words: &[impl AsRef<str>]) -> Result<Vec<Axis>> {
        let axes = words.iter().map(AsRef::as_ref).zip(self.graphs()).enumerate().map(
            |(heap, (word, graph))| {
                // A name may be that of an earlier heap, so it is a board only if it reads as one.
                if let Some(game) = self.board_game_at(heap).filter(|_| is_board(word)) {
                    match board(game, word) {
                        Err(_) if word.parse::<Axis>().is_ok() && word != ".." => {}
                        read => return Ok(Heap::Board(read?).into()),
                    }
                }
                let is_bare = !word.contains("..") && !word.contains(['"', '\'']);
                match graph {
                    Some(graph) if is_bare || word != ".." && graph.vertex(word).is_some() => {
                        Ok(Heap::Vertex(word.to_string()).into())
                    }
                    _ => word.parse(),
                }
            },
        );
        axes.collect()
    }
}
