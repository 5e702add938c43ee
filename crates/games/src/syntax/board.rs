//! Boards: a picture such as `..#/.../...`, a word of graph6, or `@FILE`.

use grundy_base::budget::Budget;
use grundy_base::error::Result;

use super::graph::GraphFile;
use super::graph6;
use super::scanner::Scanner;
use crate::game::boards::{BoardGame, Diagram, Figure, Picture};
use crate::game::{Game, Heap};

const PICTURE_SIGNS: [char; 5] = ['.', '#', 'X', 'x', '/'];

/// Whether a word can only be meant for a board. Every number has a digit, and no word of graph6 has one.
pub fn is_board(word: &str) -> bool {
    word.starts_with(['.', '#', '@', '>', ':', '&'])
        || !word.is_empty() && !word.contains(|c: char| c.is_ascii_digit() || c == '"')
}

/// A line up to its comment.
///
/// A picture has `#` too. So a word that starts with one is a picture if it has only the signs of a picture, and among those a
/// free cell or a `/`. If it has only `#`, it starts a comment where a word of letters follows. Anywhere else it could be either.
pub fn before_comment(line: &str) -> Result<&str> {
    let is_picture = |word: &str| word.chars().all(|c| PICTURE_SIGNS.contains(&c));
    let starts_word =
        |&place: &usize| line[..place].chars().next_back().is_none_or(char::is_whitespace);
    for place in line.match_indices('#').map(|(place, _)| place).filter(starts_word) {
        let mut words = line[place..].split_whitespace();
        let first = words.next().expect("it has the `#`");
        if first.chars().all(|c| c == '#') {
            if words.any(|word| !is_picture(word) && word.contains(char::is_alphabetic)) {
                return Ok(&line[..place]);
            }
            let message = "this could be a comment or a picture; give a comment a word, or end a picture with `/`";
            return Err(Scanner::new(line).error(place, message));
        }
        // A slip in a picture is an error, and no comment.
        let is_drawn = is_picture(first) || first.contains('/') && first.contains('.');
        if !is_drawn {
            return Ok(&line[..place]);
        }
    }
    Ok(line)
}

impl Game {
    /// The same heaps, with each name that stands where a board can read as that.
    #[doc(hidden)]
    pub fn with_boards(&self, heaps: Vec<Heap>) -> Result<Vec<Heap>> {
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
    // NetworkX ends a word of graph6 with a line feed.
    let text = text.trim_end_matches(['\r', '\n']);
    let is_picture =
        text.contains(['.', '#', '/']) || text.chars().all(|c| PICTURE_SIGNS.contains(&c));
    let diagram = match text.strip_prefix('@') {
        Some(file) if !file.is_empty() && game.takes_graphs() => {
            GraphFile::of_board(file)?.read_board(&Budget::new(None))?
        }
        _ if game.takes_pictures() && (is_picture || !game.takes_graphs()) => {
            Figure::Picture(picture(game, text)?).into()
        }
        _ => Figure::Network(graph6::word(text)?).into(),
    };
    game.in_own_form(diagram)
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
