//! Boards: a picture such as `..#/.../...`, a word of graph6, or `@FILE`.

use fixedbitset::FixedBitSet;

use super::graph::GraphFile;
use super::scanner::Scanner;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::boards::{
    BoardGame, Diagram, Figure, GRAPH6_BASE, GRAPH6_BITS, MOST_VERTICES, Network, Picture,
};
use crate::game::{Game, Heap};

const GRAPH6_HEADER: &str = ">>graph6<<";
const PICTURE_SIGNS: [char; 5] = ['.', '#', 'X', 'x', '/'];

/// Whether a word can only be meant for a board. Every number has a digit, and no word of graph6 has one.
pub fn is_board(word: &str) -> bool {
    word.starts_with(['.', '#', '@', '>', ':', '&'])
        || !word.is_empty() && !word.contains(|c: char| c.is_ascii_digit() || c == '"')
}

/// A line up to its comment. A word that starts with `#` is a picture if it has only the signs of one, and nothing follows that could be a sentence.
#[cfg(feature = "cli")]
pub fn before_comment(line: &str) -> &str {
    let starts_comment = |&(place, _): &(usize, &str)| {
        let mut words = line[place..].split_whitespace();
        let is_picture = |word: &str| word.chars().all(|c| PICTURE_SIGNS.contains(&c));
        let first = words.next().unwrap_or_default();
        let is_drawn = is_picture(first) || first.contains('/') && first.contains('.');
        let is_sentence = first.chars().all(|c| c == '#')
            && words.any(|word| !is_picture(word) && word.contains(char::is_alphabetic));
        line[..place].chars().next_back().is_none_or(char::is_whitespace)
            && (!is_drawn || is_sentence)
    };
    &line[..line.match_indices('#').find(starts_comment).map_or(line.len(), |(place, _)| place)]
}

impl Game {
    /// The same heaps, with each name that stands where a board can read as that.
    pub(crate) fn with_boards(&self, heaps: Vec<Heap>) -> Result<Vec<Heap>> {
        let mut place = 0;
        let read = |heap: Heap| {
            let game = self.board_game_at(place);
            let heap = match (heap, game) {
                (Heap::Vertex(text), Some(game)) => Heap::Board(board(game, &text)?),
                (heap, _) => heap,
            };
            place += game.filter(|_| matches!(heap, Heap::Board(_))).map_or(1, BoardGame::heaps);
            Ok(heap)
        };
        if self.has_boards() { heaps.into_iter().map(read).collect() } else { Ok(heaps) }
    }
}

pub fn board(game: BoardGame, text: &str) -> Result<Diagram> {
    let is_picture =
        text.contains(['.', '#', '/']) || text.chars().all(|c| PICTURE_SIGNS.contains(&c));
    let mut diagram = match text.strip_prefix('@') {
        Some(path) if !path.is_empty() && game.takes_graphs() => {
            GraphFile::at(path).read_board(&Budget::new(None))?
        }
        _ if game.takes_pictures() && (is_picture || !game.takes_graphs()) => {
            Figure::Picture(picture(game, text)?).into()
        }
        _ => Figure::Network(graph6(text)?).into(),
    };
    let remarks = std::mem::take(&mut diagram.remarks);
    Ok(Diagram { remarks, ..game.in_own_form(diagram)? })
}

fn picture(game: BoardGame, text: &str) -> Result<Picture> {
    let scanner = Scanner::new(text);
    if let Some(place) = text.find(|c| !PICTURE_SIGNS.contains(&c)) {
        return Err(scanner.error(
            place,
            "a picture has `.` for a free cell, `#` or `X` for a taken one, and `/` between rows",
        ));
    }
    let rows: Vec<_> = text.strip_suffix('/').unwrap_or(text).split('/').collect();
    let columns = rows[0].len();
    if let Some(row) = rows.iter().position(|row| row.len() != columns || row.is_empty()) {
        let place = row * (columns + 1) + rows[row].len().min(columns);
        let message = match rows[row].len() {
            0 => format!("row {} has no cell", row + 1),
            length => format!(
                "row {} is of length {length}, but the first is of {columns}; fill a short one up with `#`",
                row + 1
            ),
        };
        return Err(scanner.error(place, message));
    }
    let mut picture = Picture::full(rows.len() as u64, columns as u64)?;
    rows.concat().bytes().enumerate().for_each(|(cell, sign)| picture.free.set(cell, sign == b'.'));
    match game.objection_to(&picture) {
        Some((cell, objection)) => Err(scanner.error(cell + cell / columns, objection)),
        None => Ok(picture),
    }
}

fn graph6(text: &str) -> Result<Network> {
    let scanner = Scanner::new(text);
    let word = text.strip_prefix(GRAPH6_HEADER).unwrap_or(text);
    let start = text.len() - word.len();
    if word.starts_with([':', '&']) || word.starts_with(">>") {
        return Err(scanner.error(
            start,
            "this is sparse6 or digraph6, which cannot be read; give the graph in graph6",
        ));
    }
    if let Some(place) = word.find(|c| !('?'..='~').contains(&c)) {
        return Err(scanner.error(
            start + place,
            "a graph is a word of graph6, whose characters go from `?` to `~`, or @FILE",
        ));
    }
    let sextets: Vec<_> = word.bytes().map(|byte| usize::from(byte - GRAPH6_BASE)).collect();
    let (vertices, bits) = match sextets[..] {
        [63, 63, ..] => (usize::MAX, &[][..]),
        [63, high, middle, low, ..] => {
            (high << (2 * GRAPH6_BITS) | middle << GRAPH6_BITS | low, &sextets[4..])
        }
        [] | [63, ..] => {
            return Err(scanner
                .error(text.len(), "this word of graph6 ends before its number of vertices does"));
        }
        [vertices, ..] => (vertices, &sextets[1..]),
    };
    if vertices > MOST_VERTICES {
        return Err(Error::too_large(format!("a board may have at most {MOST_VERTICES} vertices")));
    }
    let pairs = vertices * vertices.saturating_sub(1) / 2;
    let needed = text.len() - bits.len() + pairs.div_ceil(GRAPH6_BITS);
    if needed != text.len() {
        let message = format!(
            "in graph6, a graph of {vertices} vertices takes {needed} characters, but this has {}",
            text.len()
        );
        return Err(scanner.error(needed.min(text.len()), message));
    }
    let is_set =
        |bit: &usize| bits[bit / GRAPH6_BITS] >> (GRAPH6_BITS - 1 - bit % GRAPH6_BITS) & 1 == 1;
    let is_edge: FixedBitSet = (0..GRAPH6_BITS * bits.len()).filter(is_set).collect();
    if is_edge.maximum().is_some_and(|last| last >= pairs) {
        return Err(scanner
            .error(text.len() - 1, "in graph6, the bits after the last pair of vertices are 0"));
    }
    let all_pairs =
        (0..vertices).flat_map(|greater| (0..greater).map(move |lesser| [lesser, greater]));
    Ok(Network::new(
        vertices,
        all_pairs.enumerate().filter(|(bit, _)| is_edge.contains(*bit)).map(|(_, pair)| pair),
    ))
}
