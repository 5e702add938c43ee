//! A solved game as text, JSON or LaTeX, and its automaton for Graphviz or for Walnut.

mod automaton;
mod mathematics;
mod theorem;

use std::fmt;
use std::io::Write;
use std::str::FromStr;

use grundy_automata::Logic;
use grundy_base::error::{Error, Result};
use grundy_base::json;
use grundy_base::words::printable;
use grundy_games::syntax::choose;
use grundy_queries::query::{Solved, WritesSolved};
use grundy_verifier::Transitions;
use serde::Serialize;

use self::automaton::{as_dot, for_walnut, how_it_reads, rows_of};
use self::theorem::as_latex;

/// A file format for a `Solved` game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// For people to read.
    Text,
    /// One object.
    Json,
    /// A theorem for a paper, with the game's definition. It needs no package.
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

fn as_text(solved: &Solved) -> String {
    let mut lines = Vec::from_iter(solved.statement.lines().map(String::from));
    if let Some(formula) = &solved.formula {
        if !solved.statement.contains(&format!("`{formula}`")) {
            lines.push(format!("As one expression: `{formula}`"));
        }
    } else if let Some(description) = solved.automaton() {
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
