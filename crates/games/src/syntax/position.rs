//! Positions: `3 5 6`, `3,5,6`, `(3, 5, 6)` or `[3, 5, 6]`, with `[2,4]` for a split heap and a name for a vertex.

use std::iter;
use std::str::FromStr;

use grundy_base::error::{Error, Result};

use super::board::is_board;
use super::graph::GraphFile;
use super::number::{
    heap, refuse_enclosed_thousands, refuse_spaced_thousands, refuse_thousands, starts_pieces,
};
use super::scanner::Scanner;
use crate::game::rulesets::Graph;
use crate::game::{Game, Heap, Position};

/// Without its game, a vertex is known only by quotes. [`Game::position`] needs none.
impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let brackets = Brackets::in_lone_word(text);
        Ok(heaps(text, brackets, &mut iter::repeat(None))?.into_iter().collect())
    }
}

impl Game {
    /// Reads a position. Where the game has a graph, a word is a vertex's name even if it looks like a number. Where it has
    /// a board, that may be a picture, a word of graph6, or `@FILE`, which is read now.
    ///
    /// # Errors
    ///
    /// If the text is no position.
    pub fn position(&self, text: &str) -> Result<Position> {
        self.position_of_words(&[text])
    }

    #[doc(hidden)]
    pub fn position_of_words(&self, words: &[impl AsRef<str>]) -> Result<Position> {
        let mut words: Vec<_> = words.iter().map(AsRef::as_ref).collect();
        let has_boards = self.has_boards();
        if let [text] = words[..]
            && has_boards
            && text.split_whitespace().any(is_board)
            && !text.strip_prefix('@').is_some_and(GraphFile::is_named_by)
        {
            words = text.split_whitespace().collect();
        }
        // A file of positions has little else.
        if !has_boards
            && !self.has_graph()
            && let Some(sizes) =
                words.iter().flat_map(|word| word.split(' ')).map(plain_size).collect()
        {
            return Ok(sizes);
        }
        let mut graphs = self.graphs().peekable();
        let mut further_heaps = 0;
        let mut all = Vec::new();
        for &word in &words {
            if let Some(game) =
                has_boards.then(|| self.board_game_at(all.len() + further_heaps)).flatten()
                && is_board(word)
            {
                all.push(Heap::Vertex(word.to_string()));
                further_heaps += game.heaps() - 1;
                graphs.nth(game.heaps() - 1);
                continue;
            }
            let has_word = |graph: &Graph| graph.vertex(word).is_some();
            if graphs.next_if(|graph| graph.is_some_and(has_word)).is_some() {
                all.push(Heap::Vertex(word.to_string()));
                continue;
            }
            let brackets = match words.len() {
                1 if self.has_several_heaps() || self.has_graph() => Brackets::MayHoldPosition,
                1 => Brackets::in_lone_word(word),
                _ => Brackets::HoldSplitHeap,
            };
            all.extend(heaps(word, brackets, &mut graphs)?);
        }
        Ok(self.with_boards(all)?.into_iter().collect())
    }
}

/// A word of digits alone, which is no group of thousands.
fn plain_size(word: &str) -> Option<Heap> {
    let is_plain = word == "0" || word.starts_with(|first| ('1'..='9').contains(&first));
    word.parse::<u64>().ok().filter(|_| is_plain).map(|size| Heap::Size(size.into()))
}

/// What square brackets mean when they go around a whole text.
#[derive(Clone, Copy, PartialEq)]
enum Brackets {
    HoldSplitHeap,
    /// As in our own JSON. But `[]` is a heap that has split into nothing.
    MayHoldPosition,
}

impl Brackets {
    /// A split heap has only numbers in it.
    fn in_lone_word(word: &str) -> Self {
        let holds_more = word.matches('[').count() > 1 || word.contains(['"', '\'']);
        if holds_more { Self::MayHoldPosition } else { Self::HoldSplitHeap }
    }
}

fn heaps<'g>(
    text: &str,
    brackets: Brackets,
    graphs: &mut impl Iterator<Item = Option<&'g Graph>>,
) -> Result<Vec<Heap>> {
    let mut scanner = Scanner::new(text);
    let closing = take_opening(&mut scanner, brackets);
    let mut heaps = Vec::new();
    let mut starts_word = true;
    loop {
        let graph = graphs.next().flatten();
        heaps.push(match (scanner.take_quoted()?, graph) {
            (Some(name), _) => Heap::Vertex(name),
            (None, Some(graph)) => vertex(&mut scanner, graph, closing)?,
            (None, None) => {
                match (starts_word, closing) {
                    (true, Some(_)) => refuse_enclosed_thousands(&scanner)?,
                    (true, None) => refuse_thousands(&scanner)?,
                    (false, _) => {}
                }
                refuse_spaced_thousands(&scanner)?;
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
        if closing.is_some_and(|closing| scanner.take(closing)) || scanner.rest().is_empty() {
            scanner.finish("the end of the position")?;
            return Ok(heaps);
        }
        if !comma && !starts_word {
            return Err(scanner.expected("a comma or a space"));
        }
    }
}

/// Takes the bracket that opens the whole position, if it has one, and gives the one that closes it.
fn take_opening(scanner: &mut Scanner, brackets: Brackets) -> Option<&'static str> {
    let text = scanner.rest().trim_end();
    if is_enclosed(text, ['(', ')']) && scanner.take("(") {
        return Some(")");
    }
    let is_list = brackets == Brackets::MayHoldPosition
        && is_enclosed(text, ['[', ']'])
        && text[1..].trim() != "]"
        && !starts_pieces(scanner);
    (is_list && scanner.take("[")).then_some("]")
}

/// A whole word if that is a vertex, and else its start, up to a comma or a closing bracket.
fn vertex(scanner: &mut Scanner, graph: &Graph, closing: Option<&str>) -> Result<Heap> {
    let word = scanner.clone().take_while(|c| !c.is_whitespace());
    let is_whole = graph.vertex(word).is_some();
    let ends_name = |c| c == ',' || closing.unwrap_or(")").contains(c);
    match scanner.take_while(|c| !c.is_whitespace() && (is_whole || !ends_name(c))) {
        "" => Err(scanner.expected("a vertex")),
        name => Ok(Heap::Vertex(name.to_string())),
    }
}

/// Whether one pair of brackets goes around the whole, as in `(3, 5)` but not `(3+1)*(5+1)`.
fn is_enclosed(text: &str, [opening, closing]: [char; 2]) -> bool {
    let mut open = 0;
    let closes = |c| {
        open += i64::from(c == opening) - i64::from(c == closing);
        open == 0
    };
    text.starts_with(opening) && text.find(closes) == Some(text.len() - 1)
}
