//! `grundy games`.

use grundy_base::error::Result;
use grundy_base::words::joined;
use grundy_games::syntax::RULESETS;
use serde_json::Value;

use super::Program;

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

pub fn run(program: &Program) -> Result<()> {
    let rulesets = RULESETS
        .iter()
        .map(|entry| [entry.form, entry.heaps, entry.moves, entry.example[0], entry.example[1]]);
    let example = |game: &str, position: &str| {
        let quote = if game.chars().all(char::is_alphanumeric) { "" } else { "'" };
        format!("grundy value {quote}{game}{quote} {position}")
    };
    let mut entries = rulesets
        .chain(COMPOUNDS)
        .map(|[form, heaps, moves, game, position]| (form, heaps, moves, example(game, position)));
    program.print(|out| {
        if !program.shared.json {
            return entries.try_for_each(|(form, heaps, moves, example)| {
                writeln!(out, "{form}\n  heaps: {heaps}. A move {moves}.\n  {example}")
            });
        }
        let objects = entries.map(|(form, heaps, moves, example)| {
            let [form, heaps, moves, example] = [form, heaps, moves, &example].map(Value::from);
            format!(r#"{{"form":{form},"heaps":{heaps},"move":{moves},"example":{example}}}"#)
        });
        writeln!(out, r#"{{"games":[{}]}}"#, joined(objects, ",\n"))
    })
}
