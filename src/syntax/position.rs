//! Positions: `3 5 6`, `3,5,6` or `(3, 5, 6)`, with `[2,4]` for a split heap and a name for a vertex.

use std::iter;
use std::str::FromStr;

use super::number::{heap, refuse_enclosed_thousands, refuse_thousands};
use super::scanner::Scanner;
use crate::error::{Error, Result};
use crate::game::rulesets::Graph;
use crate::game::{Game, Heap, Position};

/// Without its game, a vertex is known only by quotes. [`Game::position`] needs none.
impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(heaps(text, &mut iter::repeat(None))?.into_iter().collect())
    }
}

impl Game {
    /// Reads a position. Where the game has a graph, a word is a vertex's name even if it looks like a number.
    ///
    /// # Errors
    ///
    /// If the text is no position.
    pub fn position(&self, text: &str) -> Result<Position> {
        self.position_of_words(&[text])
    }

    pub(crate) fn position_of_words(&self, words: &[impl AsRef<str>]) -> Result<Position> {
        let (mut graphs, mut all) = (self.graphs().peekable(), Vec::new());
        for word in words.iter().map(AsRef::as_ref) {
            match graphs.next_if(|graph| graph.is_some_and(|graph| graph.vertex(word).is_some())) {
                Some(_) => all.push(Heap::Vertex(word.to_string())),
                None => all.extend(heaps(word, &mut graphs)?),
            }
        }
        Ok(all.into_iter().collect())
    }
}

fn heaps<'g>(
    text: &str,
    graphs: &mut impl Iterator<Item = Option<&'g Graph>>,
) -> Result<Vec<Heap>> {
    let mut scanner = Scanner::new(text);
    let enclosed = is_enclosed(text.trim()) && scanner.take("(");
    let (mut heaps, mut starts_word) = (Vec::new(), true);
    loop {
        let graph = graphs.next().flatten();
        heaps.push(match (scanner.take_quoted()?, graph) {
            (Some(name), _) => Heap::Vertex(name),
            (None, Some(graph)) => vertex(&mut scanner, graph)?,
            (None, None) => {
                match (starts_word, enclosed) {
                    (true, true) => refuse_enclosed_thousands(&scanner)?,
                    (true, false) => refuse_thousands(&scanner)?,
                    (false, _) => {}
                }
                heap(&mut scanner)?
            }
        });
        if scanner.rest().starts_with("..") {
            return Err(
                scanner.error(scanner.place(), "a position has no ranges; `table` takes them")
            );
        }
        let comma = scanner.take(",");
        starts_word = scanner.space_follows();
        if enclosed && scanner.take(")") || scanner.rest().is_empty() {
            scanner.finish("the end of the position")?;
            return Ok(heaps);
        }
        if !comma && !starts_word {
            return Err(scanner.expected("a comma or a space"));
        }
    }
}

/// A whole word if that is a vertex, and else its start, up to a comma or a parenthesis.
fn vertex(scanner: &mut Scanner, graph: &Graph) -> Result<Heap> {
    let word = scanner.clone().take_while(|c| !c.is_whitespace());
    let is_whole = graph.vertex(word).is_some();
    match scanner.take_while(|c| !c.is_whitespace() && (is_whole || !",)".contains(c))) {
        "" => Err(scanner.expected("a vertex")),
        name => Ok(Heap::Vertex(name.to_string())),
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
