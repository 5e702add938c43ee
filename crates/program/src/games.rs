//! `grundy games`.

use grundy_base::error::Result;
use grundy_base::json;
use grundy_games::syntax::RULESETS;
use serde::Serialize;

use super::{Program, write_list_as_json};

/// The form, the heaps, a move, and a game with a position of it.
const COMPOUNDS: [[&str; 5]; 4] = [
    ["G + H", "both", "is made in exactly one part", "nim + kayles", "3 11"],
    ["G | H", "both", "is made in one part or in both", "nim | sub(1,3,4)", "2 100"],
    [
        "G & H",
        "both",
        "is made in both parts, and play ends when either has none",
        "sub(1,2) & kayles",
        "9 7",
    ],
    [
        "G then H",
        "both",
        "is made in G while that has one, and then in H",
        "wythoff then nim",
        "3 5 2",
    ],
];

#[derive(Serialize)]
struct Entry {
    form: &'static str,
    heaps: &'static str,
    #[serde(rename = "move")]
    moves: &'static str,
    example: String,
}

pub fn run(program: &Program) -> Result<()> {
    let rulesets = RULESETS
        .iter()
        .map(|entry| [entry.form, entry.heaps, entry.moves, entry.example[0], entry.example[1]]);
    let example = |game: &str, position: &str| {
        let quote = if game.chars().all(char::is_alphanumeric) { "" } else { "'" };
        format!("grundy value {quote}{game}{quote} {position}")
    };
    let mut entries = rulesets.chain(COMPOUNDS).map(|[form, heaps, moves, game, position]| Entry {
        form,
        heaps,
        moves,
        example: example(game, position),
    });
    program.print(|out| {
        if program.shared.json {
            return write_list_as_json(out, "games", entries.map(|entry| json::text(&entry)));
        }
        entries.try_for_each(|Entry { form, heaps, moves, example }| {
            writeln!(out, "{form}\n  heaps: {heaps}. A move {moves}.\n  {example}")
        })
    })
}
