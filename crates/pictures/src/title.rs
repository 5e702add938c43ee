//! The words above a picture.

use grundy_base::words::joined;
use grundy_games::game::{Axis, Convention};
use grundy_queries::query::{Frame, Label, Selection};
use itertools::Itertools;

use super::Figure;
use super::scene::{LONGEST_TITLE, shortened};

/// A game with more characters than this is given in outline.
const LONGEST_GAME: usize = 48;

pub struct Title {
    /// The user's, or else such as "value of aux at a = 1 where b < c".
    pub text: String,
    /// All that is drawn, however long. A file keeps it out of sight.
    pub description: String,
}

impl Title {
    /// `what` comes before the game, as "value of" does.
    pub fn new(
        what: String,
        convention: Convention,
        frame: &Frame,
        selection: &Selection,
        figure: &Figure,
    ) -> Self {
        let fixed = |((name, label), axis): ((&String, Label), &Axis)| match label {
            Label::Fixed(heap) => Some(format!("{name} = {heap}")),
            Label::Following => axis.start.as_ref().map(|start| format!("{name} = {start}")),
            _ => None,
        };
        let heaps = frame.names.iter().zip(frame.labels()).zip(&selection.axes);
        let fixed = joined(heaps.filter_map(fixed), ", ");
        let with_game = |game: &str| {
            let clauses = [
                Some(format!("{what} {}{game}", convention.prefix())),
                (!fixed.is_empty()).then(|| format!("at {fixed}")),
                selection.conditions_in_words().map(|conditions| format!("where {conditions}")),
            ];
            joined(clauses.into_iter().flatten(), " ")
        };
        let text = figure.title.clone().unwrap_or_else(|| with_game(&outline(&frame.title)));
        Self {
            text: shortened(&text, LONGEST_TITLE),
            description: shortened(&with_game(&frame.title), usize::MAX),
        }
    }
}

/// A long game with `…` for the arguments of its longest parts, as in `nim | rule(…)`.
fn outline(game: &str) -> String {
    let mut outline = game.to_string();
    while outline.chars().count() > LONGEST_GAME
        && let Some(longest) = arguments_in(&outline).into_iter().max_by_key(|range| range.len())
        && longest.len() > '…'.len_utf8()
    {
        outline.replace_range(longest, "…");
    }
    shortened(&outline, LONGEST_GAME)
}

/// What lies within each pair of parentheses that follows a name, and lies in no other such pair.
fn arguments_in(game: &str) -> Vec<std::ops::Range<usize>> {
    let mut arguments = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for ((_, before), (place, sign)) in game.char_indices().tuple_windows() {
        match (sign, depth) {
            ('(', 0) if before.is_alphanumeric() => (start, depth) = (place + 1, 1),
            ('(', 1..) => depth += 1,
            (')', 1..) => {
                depth -= 1;
                arguments.extend((depth == 0).then_some(start..place));
            }
            _ => {}
        }
    }
    arguments
}
