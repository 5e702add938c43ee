//! Axes: `7`, `0..255`, `0..=255`, `1..255:2`, `0..`, `n+1`, `0..n`, `{1,2,4}`, `[2,4]`, a vertex or `..`, each with an
//! optional name, as in `n=0..100`.

use std::str::FromStr;

use grundy_base::error::{Error, Result};
use grundy_base::words::joined;
use num_bigint::BigUint;

use super::board::{board, is_board};
use super::expression::{Scope, constant, expression};
use super::number::{heap, natural};
use super::rulesets::MOST_HEAPS;
use super::scanner::Scanner;
use crate::game::rulesets::Graph;
use crate::game::{Axis, Extent, Game, Heap};

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(numbers) = arguments_of("partitions", text)? {
            return Ok(Self::partitions(numbers.parse()?));
        }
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

/// What stands in the parentheses, if the text is a call of this word.
fn arguments_of<'t>(word: &str, text: &'t str) -> Result<Option<&'t str>> {
    let mut scanner = Scanner::new(text);
    if !(scanner.take_word(word) && scanner.take("(")) {
        return Ok(None);
    }
    let arguments = scanner.rest().trim_end().strip_suffix(')');
    arguments.map(Some).ok_or_else(|| {
        scanner.error(text.len(), format!("expected `)`; a shell needs quotes around `{word}(…)`"))
    })
}

pub fn is_sorted_axis(word: &str) -> bool {
    matches!(arguments_of("sorted", word), Ok(Some(_)))
}

/// The axes of `sorted(n, RANGE)`, if the word is that.
fn sorted(word: &str, before: usize) -> Result<Option<Vec<Axis>>> {
    let Some(arguments) = arguments_of("sorted", word)? else { return Ok(None) };
    let mut scanner = Scanner::new(arguments);
    let count = usize::try_from(constant(&mut scanner)?.max(0.into()))
        .ok()
        .filter(|&count| count <= MOST_HEAPS);
    let count = count.ok_or_else(|| {
        scanner.too_large(0, format!("`sorted` takes at most {MOST_HEAPS} heaps"))
    })?;
    if !scanner.take(",") {
        return Err(scanner.expected("`,` and a range, as in `sorted(3, 0..10)`"));
    }
    Axis::sorted(before, count, &scanner.rest().parse()?).map(Some)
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
    /// Reads one axis from each word, or from `sorted(n, RANGE)` several. Where the game has a graph, a vertex's name needs no quotes.
    ///
    /// # Errors
    ///
    /// If a word is no axis.
    pub fn axes(&self, words: &[impl AsRef<str>]) -> Result<Vec<Axis>> {
        let mut axes = Vec::new();
        let mut graphs = self.graphs();
        for word in words.iter().map(AsRef::as_ref) {
            let graph = graphs.next().flatten();
            match sorted(word, axes.len())? {
                Some(sorted) => {
                    graphs.by_ref().take(sorted.len() - 1).for_each(drop);
                    axes.extend(sorted);
                }
                None => axes.push(self.axis(word, axes.len(), graph)?),
            }
        }
        Ok(axes)
    }

    fn axis(&self, word: &str, heap: usize, graph: Option<&Graph>) -> Result<Axis> {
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
    }
}
