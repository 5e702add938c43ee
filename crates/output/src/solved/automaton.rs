//! An automaton as a table, for Graphviz, and for Walnut.

use grundy_automata::{Digit, Edge, Logic};
use grundy_base::error::{Error, Result};
use grundy_base::order::Ordered;
use grundy_base::words::{joined, printable};
use grundy_queries::query::Solved;
use grundy_verifier::{Description, Form};
use itertools::Itertools;

/// Text and LaTeX list no more edges than this.
const MOST_EDGES_SHOWN: usize = 200;

pub fn how_it_reads(description: &Description) -> String {
    let numeration = description.automaton.numeration();
    format!(
        "It starts at state 0, and reads a digit of each number at a time, from the highest place down. The places are {} ({numeration}).",
        numeration.first_places()
    )
}

/// For each state: its number, what it says at the end of a word, and its edges. None if they are too many to show.
pub fn rows_of(description: &Description, arrow: &str) -> Option<Vec<[String; 3]>> {
    let edges =
        Some(description.automaton.edges()).filter(|edges| edges.len() <= MOST_EDGES_SHOWN)?;
    let row = |(state, &output): (usize, &u32)| {
        let verdict = match (output, description.form) {
            (0, _) => String::new(),
            (_, Form::BoundedValues) => (output - 1).to_string(),
            _ => "yes".into(),
        };
        let leaving = edges.iter().filter(|edge| edge.0 == state);
        [
            state.to_string(),
            verdict,
            joined(
                leaving.map(|(_, letter, to)| format!("{}{arrow}{to}", joined(letter, ""))),
                "  ",
            ),
        ]
    };
    let heading = [
        "state",
        if description.form == Form::BoundedValues { "value" } else { "accepts" },
        "edges",
    ];
    Some(
        [heading.map(String::from)]
            .into_iter()
            .chain(description.automaton.outputs().iter().enumerate().map(row))
            .collect(),
    )
}

pub fn as_dot(solved: &Solved, description: &Description) -> String {
    let automaton = &description.automaton;
    let comment = |sentence: &str| format!("// {}\n", printable(sentence));
    let mut text =
        solved.statement.lines().map(comment).join("") + &comment(&how_it_reads(description));
    text += "digraph {\n  rankdir = LR\n  node [shape = circle]\n  start [shape = point]\n";
    for (state, &output) in automaton.outputs().iter().enumerate() {
        text += &match (output, description.form) {
            (0, _) => format!("  {state}\n"),
            (_, Form::BoundedValues) => {
                format!("  {state} [label = \"{state}: {}\"]\n", output - 1)
            }
            _ => format!("  {state} [shape = doublecircle]\n"),
        };
    }
    if !automaton.is_empty() {
        text += "  start -> 0\n";
    }
    let edges =
        automaton.edges().into_iter().ordered_by_key(|&(from, _, to)| (from, to)).collect_vec();
    for alike in edges.chunk_by(|x, y| (x.0, x.2) == (y.0, y.2)) {
        let letters = alike.iter().map(|edge| joined(&edge.1, "")).join(", ");
        text += &format!("  {} -> {} [label = \"{letters}\"]\n", alike[0].0, alike[0].2);
    }
    text + "}\n"
}

/// A state of bounded values that stands for no position gets the output −1.
pub fn for_walnut(logic: &Logic, description: &Description) -> Result<String> {
    let numeration = logic.numeration();
    let (name, automaton) = match *numeration.recurrence() {
        [base] => (base.to_string(), description.automaton.clone()),
        [1, 1] => ("fib".into(), description.automaton.clone()),
        [1, 1, 1] => ("trib".into(), description.automaton.clone()),
        [2, 1] => ("pell".into(), logic.in_ostrowskis_places(&description.automaton)?),
        _ => {
            return Err(Error::bad_input(format!("Walnut has no numeration for the {numeration}")));
        }
    };
    let mut text = automaton.tracks().iter().map(|_| format!("msd_{name}")).join(" ") + "\n";
    let edges: Vec<Edge> = automaton.edges();
    let mut later = &edges[..];
    let outputs = if automaton.is_empty() { &[0] } else { automaton.outputs() };
    for (state, &output) in outputs.iter().enumerate() {
        text += &format!(
            "\n{state} {}\n",
            i64::from(output) - i64::from(description.form == Form::BoundedValues)
        );
        let leaving = later
            .split_off(..later.partition_point(|edge| edge.0 == state))
            .expect("it is in range");
        text.extend(leaving.iter().map(|(_, letter, to)| {
            format!("{} -> {to}\n", letter.iter().map(Digit::to_string).join(" "))
        }));
    }
    Ok(text)
}
