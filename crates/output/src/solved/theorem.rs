//! A solved game as a theorem for a paper: the game's definition, the statement, and a sentence on the proof.

use grundy_games::expression::Expression;
use grundy_games::game::rulesets::WrittenMove;
use grundy_games::game::{Game, Operator, Tree};
use grundy_games::syntax::RULESETS;
use grundy_queries::query::{Solved, Wording};
use itertools::Itertools;

use super::automaton::{how_it_reads, rows_of};
use super::mathematics::{Typesetter, prose, verbatim};

/// A paper that has its own keeps that.
const DECLARATION: &str = "\\ifdefined\\theorem\\else\\newtheorem{theorem}{Theorem}\\fi\n";

/// What is not proved is a plain paragraph.
pub fn as_latex(solved: &Solved) -> String {
    let Some(Wording { lead, items, notes }) = solved.wording.as_ref().filter(|_| solved.proved)
    else {
        return format!("\\noindent {}\n{}\n", prose(&solved.statement), prose(&solved.reason));
    };
    let subject = &solved.subject;
    let typesetter = Typesetter { names: &subject.names };
    let ending = if subject.configuration.convention.is_normal() { "loses" } else { "wins" };
    let mut lines = vec![format!(
        "Consider the impartial game {}, in which the player who cannot move {ending}.",
        verbatim(&subject.game.to_string())
    )];
    if !subject.game.has_several_heaps() && subject.axes.len() > 1 {
        lines.push(format!(
            "It has {} heaps, and a move is made in one of them.",
            subject.axes.len()
        ));
    }
    lines.extend(definitions(&subject.game.0).into_iter().unique());

    let limits = subject.limits().iter().map(|limit| verbatim(limit)).join(", ");
    let then = if limits.is_empty() { "Then".into() } else { format!("With {limits},") };
    let claim = typesetter.sentence(&(subject.opening() + lead));
    lines.push(format!("{then} {claim}{}", if items.is_empty() { '.' } else { ':' }));
    if !items.is_empty() {
        lines.push(list(items.iter().map(|item| typesetter.sentence(item))));
    }
    lines.extend(notes.iter().map(|note| typesetter.sentence(note)));
    if lines.iter().any(|line| line.contains("\\oplus")) {
        lines.push("Here $\\oplus$ is addition in base 2 without carries.".into());
    }
    if let Some(description) = solved.automaton().filter(|_| solved.formula.is_none()) {
        lines.push(prose(&how_it_reads(description)));
        lines.push(
            rows_of(description, "$\\to$")
                .map_or_else(|| "Its edges are in its certificate.".into(), table),
        );
    }

    let proof = solved.reason.strip_prefix("Proof: ").expect("it is proved");
    format!(
        "{DECLARATION}\\begin{{theorem}}\n{}\n\\end{{theorem}}\n\\noindent\\textit{{Proof.}} By the program \\texttt{{grundy}}: {}\n",
        lines.join("\n"),
        prose(proof)
    )
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!(
        "\\begin{{itemize}}\n{}\\end{{itemize}}",
        items.map(|item| format!("\\item {item}\n")).join("")
    )
}

fn table(rows: Vec<[String; 3]>) -> String {
    let lines =
        rows.iter().map(|row| row.join(" & ").replace("  ", " \\quad ") + " \\\\\n").collect_vec();
    format!(
        "\\begin{{center}}\n\\begin{{tabular}}{{r|lp{{0.6\\linewidth}}}}\n{}\\hline\n{}\\end{{tabular}}\n\\end{{center}}",
        lines[0],
        lines[1..].concat()
    )
}

/// A sentence for each compound in a game, and for each of its parts.
fn definitions(tree: &Tree) -> Vec<String> {
    let text = tree.to_string();
    let by_name = || {
        let name = text.split('(').next();
        let entry = RULESETS.iter().find(|entry| Some(entry.name()) == name);
        entry.map(|entry| prose(&format!("In `{}` a move {}.", entry.form, entry.moves)))
    };
    match tree {
        Tree::Compound(Operator::Passing, parts) => {
            by_name().into_iter().chain(definitions(&parts[0])).collect()
        }
        Tree::Compound(operator, parts) => {
            let place = match operator {
                Operator::Disjunctive => "in just one of the parts",
                Operator::Selective => "in one of the parts or in both",
                Operator::Conjunctive => "in both parts",
                _ => "in G, or in H once G has none",
            };
            let sentence =
                prose(&format!("In `G {} H` a move is made {place}.", operator.signs()[0]));
            [sentence].into_iter().chain(parts.iter().flat_map(definitions)).collect()
        }
        Tree::Named(_, ruleset) if ruleset.blocked_game().is_some() => {
            let inner = text.split_once('(').and_then(|(_, rest)| rest.rsplit_once(','));
            let inner: Option<Game> = inner.and_then(|(inner, _)| inner.parse().ok());
            by_name()
                .into_iter()
                .chain(definitions(&inner.expect("it has been read before").0))
                .collect()
        }
        Tree::Named(_, ruleset)
            if let (Some(_), Ok(moves)) = (ruleset.heap_names(), ruleset.written_moves()) =>
        {
            let moves = list(moves.iter().map(as_arrow));
            vec![format!("The rule has these moves, where they leave no heap negative:\n{moves}")]
        }
        _ => by_name().into_iter().collect(),
    }
}

fn as_arrow(WrittenMove { names, option, clauses }: &WrittenMove) -> String {
    let typesetter = Typesetter { names };
    let position = Vec::from_iter((0..option.len()).map(Expression::Variable));
    let mut next = option.len();
    let clauses =
        clauses.iter().map(|clause| format!(" {}", typesetter.clause(clause, &mut next))).join(",");
    format!("${} \\to {}${clauses}", typesetter.tuple(&position), typesetter.tuple(option))
}
