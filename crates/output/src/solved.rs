//! A solved game as text, JSON or LaTeX, and its automaton for Graphviz or for Walnut.

use std::fmt;
use std::io::Write;
use std::str::FromStr;

use grundy_automata::{Digit, Edge, Logic};
use grundy_base::error::{Error, Result};
use grundy_base::json;
use grundy_base::words::{joined, printable};
use grundy_games::syntax::choose;
use grundy_queries::query::{Solved, WritesSolved};
use grundy_verifier::{Description, Form, Transitions};
use itertools::Itertools;
use serde::Serialize;

use crate::latex;

/// Text and LaTeX list no more edges than this.
const MOST_EDGES_SHOWN: usize = 200;

/// A file format for a `Solved` game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// For people to read.
    Text,
    /// One object.
    Json,
    /// A statement and a table that need no package.
    Latex,
    /// The automaton, for Graphviz to draw.
    Dot,
    /// The automaton, as the prover Walnut reads it.
    Walnut,
}

impl Notation {
    const NAMED: [(&str, Self); 5] = [
        ("text", Self::Text),
        ("json", Self::Json),
        ("latex", Self::Latex),
        ("dot", Self::Dot),
        ("walnut", Self::Walnut),
    ];
}

impl FromStr for Notation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        choose("format", text, &Self::NAMED).map_err(Error::bad_input)
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMED.iter().find(|(_, notation)| notation == self).ok_or(fmt::Error)?.0)
    }
}

impl WritesSolved for Notation {
    fn write_solved(self, solved: &Solved, writer: &mut dyn Write) -> Result<()> {
        let text = match self {
            Self::Text => as_text(solved),
            Self::Json => as_json(solved),
            Self::Latex => as_latex(solved),
            Self::Dot | Self::Walnut => {
                // Neither format could say that it is only a guess.
                let session = solved.subject.configuration.session()?;
                let description = solved.as_automaton(&session)?.filter(|_| solved.proved);
                let description = description.ok_or_else(|| {
                    Error::bad_input(format!("there is no proved automaton to write as {self}"))
                })?;
                let logic = Logic::new(description.automaton.numeration(), &session.context.budget);
                if self == Self::Dot {
                    as_dot(solved, &description)
                } else {
                    for_walnut(&logic, &description)?
                }
            }
        };
        writer
            .write_all(text.as_bytes())
            .and_then(|()| writer.flush())
            .map_err(|error| Error::io("write the solution", error))
    }
}

#[derive(Serialize)]
struct Json<'a> {
    game: String,
    of: String,
    heaps: Vec<&'a String>,
    proved: bool,
    kind: Option<&'a str>,
    formula: Option<&'a str>,
    numeration: Option<&'a str>,
    states: Option<usize>,
    searched: u64,
    statement: &'a str,
    reason: &'a str,
    automaton: Option<Transitions>,
}

fn as_json(solved: &Solved) -> String {
    let subject = &solved.subject;
    let json = Json {
        game: subject.game.to_string(),
        of: subject.quantity.to_string(),
        heaps: subject.open_heaps().into_iter().map(|heap| &subject.names[heap]).collect(),
        proved: solved.proved,
        kind: solved.kind,
        formula: solved.formula.as_deref(),
        numeration: solved.numeration.as_deref(),
        states: solved.states,
        searched: solved.searched,
        statement: &solved.statement,
        reason: &solved.reason,
        automaton: solved.automaton().map(Transitions::of),
    };
    json::text(&json) + "\n"
}

fn how_it_reads(description: &Description) -> String {
    let numeration = description.automaton.numeration();
    format!(
        "It starts at state 0, and reads a digit of each number at a time, from the highest place down. The places are {} ({numeration}).",
        numeration.first_places()
    )
}

/// For each state: its number, what it says at the end of a word, and its edges. None if they are too many to show.
fn rows_of(description: &Description, arrow: &str) -> Option<Vec<[String; 3]>> {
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

fn as_text(solved: &Solved) -> String {
    let mut lines = vec![solved.statement.clone()];
    if let Some(description) = solved.automaton() {
        lines.push(how_it_reads(description));
        match rows_of(description, "→") {
            Some(rows) => lines.extend(rows.iter().map(|[state, verdict, edges]| {
                format!("{state:>5}  {verdict:7}  {edges}").trim_end().into()
            })),
            None => lines.push(
                "Its edges are too many to show here. The formats json, dot and walnut have them."
                    .into(),
            ),
        }
    }
    lines.push(solved.reason.clone());
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

fn as_latex(solved: &Solved) -> String {
    let mut text = format!("\\noindent {}\n", prose(&solved.statement));
    if let Some(description) = solved.automaton() {
        text += &format!("{}\n", prose(&how_it_reads(description)));
        if let Some(rows) = rows_of(description, "$\\to$") {
            let lines = rows
                .iter()
                .map(|row| row.join(" & ").replace("  ", " \\quad ") + " \\\\\n")
                .collect_vec();
            let (heading, body) = (&lines[0], lines[1..].concat());
            text += &format!(
                "\\begin{{center}}\n\\begin{{tabular}}{{r|lp{{0.6\\linewidth}}}}\n{heading}\\hline\n{body}\\end{{tabular}}\n\\end{{center}}\n"
            );
        }
    }
    text + &format!("\n\\noindent {}\n", prose(&solved.reason))
}

/// One of our own sentences. What stands between backticks is set as it is, a word at a time so that lines can break, and so is any word with a sign that LaTeX would act on.
fn prose(sentence: &str) -> String {
    let word = |word: &str, is_quoted: bool| match word {
        "…" => "\\dots".to_string(),
        "misère" => "mis\\`ere".to_string(),
        _ if word.is_empty() => String::new(),
        _ if is_quoted
            || word.contains(|c: char| !c.is_ascii_alphanumeric() && !".,:;()+=-'".contains(c)) =>
        {
            latex::escape(word)
        }
        _ => word.to_string(),
    };
    let part = |(number, part): (usize, &str)| {
        part.split(' ').map(|each| word(each, number % 2 == 1)).join(" ")
    };
    sentence.split('`').enumerate().map(part).collect()
}

fn as_dot(solved: &Solved, description: &Description) -> String {
    let automaton = &description.automaton;
    let comment = |sentence: &str| format!("// {}\n", printable(sentence));
    let mut text = comment(&solved.statement) + &comment(&how_it_reads(description));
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
        automaton.edges().into_iter().sorted_by_key(|&(from, _, to)| (from, to)).collect_vec();
    for alike in edges.chunk_by(|x, y| (x.0, x.2) == (y.0, y.2)) {
        let letters = alike.iter().map(|edge| joined(&edge.1, "")).join(", ");
        text += &format!("  {} -> {} [label = \"{letters}\"]\n", alike[0].0, alike[0].2);
    }
    text + "}\n"
}

/// A state of bounded values that stands for no position gets the output −1.
fn for_walnut(logic: &Logic, description: &Description) -> Result<String> {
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
