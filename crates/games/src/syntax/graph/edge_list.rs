//! Edge lists: two names to a row, or one for a vertex. The separator is the one by which the whole file is such a list.

use grundy_base::error::{Error, ErrorKind, Result};
use itertools::Itertools;

use super::rows::{Dialect, Row, Rows, Separator, numbered_lines};
use super::{GraphFile, counted, header, names};
use crate::game::rulesets::GraphBuilder;

const SEPARATORS: [Separator; 8] = [
    Separator::Delimiter("\t"),
    Separator::Arrow("->"),
    Separator::Arrow("→"),
    Separator::Delimiter(";"),
    Separator::Delimiter(","),
    Separator::Delimiter("|"),
    UNDIRECTED,
    Separator::Spaces,
];
/// Only for a board.
const UNDIRECTED: Separator = Separator::Arrow("--");

pub fn read(file: &GraphFile, text: &str, builder: &mut GraphBuilder) -> Result<()> {
    let list = only_reading(file, text, builder)?;
    let edges = || list.edges().flatten();
    let Some(first) = edges().next().filter(|_| !file.is_verbatim) else { return Ok(()) };
    let is_vertex = |name| builder.graph.vertex(name).is_some();
    match &list.header {
        _ if builder.edges().is_empty() => Err(without_edges(file, &first)),
        Some(header) if header.names.len() == 2 && header.texts().any(is_vertex) => {
            Err(header.fault(&format!(
                "this could be a header or an edge, since one of its words is a vertex. Put a line \
                 `src dst` above an edge; for a header, write `{}`",
                file.with_layout("edges")
            )))
        }
        Some(_) => Ok(()),
        None if counted::could_start(text, &first, edges(), builder)? => Err(first.fault(&format!(
            "this could be counts or a part of the graph. If it counts, write `{}`; if not, `{}`",
            file.with_layout("counted"),
            file.with_layout("edges")
        ))),
        None => names::refuse_title(file, &builder.graph, edges()),
    }?;
    names::refuse_doubtful(file, builder, edges())
}

fn without_edges(file: &GraphFile, first: &Row) -> Error {
    if file.is_of_board && first.written.trim().chars().all(|c| ".#Xx/".contains(c)) {
        return first.fault("a file holds a graph; type a picture as in `..#/...`, with `/`");
    }
    first.doubt(file, "no edge was found, whose names a tab, `->`, `;`, `,`, `|` or spaces part")
}

/// Builds the graph. Fails unless each separator that fits gives the same edges. If none fits, the fault is that of the one that came furthest.
fn only_reading<'a>(
    file: &'a GraphFile,
    text: &'a str,
    builder: &mut GraphBuilder,
) -> Result<EdgeList<'a>> {
    let budget = builder.charge.budget();
    let first_line = numbered_lines(text).next().map_or("", |(_, line)| line.trim());
    let is_used = |&separator: &Separator| {
        separator.find(text).is_some() && (separator != UNDIRECTED || file.is_of_board)
    };
    let mut readings = Vec::new();
    let mut faults: Vec<(_, Error)> = Vec::new();
    for separator in
        SEPARATORS.into_iter().filter(|sign| *sign == Separator::Spaces || is_used(sign))
    {
        let list = EdgeList::new(file, text, separator);
        let mut trial = GraphBuilder::new(budget.charge());
        let fault = list.edges().try_for_each(|edge| edge?.add_to(&mut trial)).err();
        let edge_count = trial.edges().len();
        // Vertices alone are a reading only of a file that has no other.
        let is_last_resort =
            separator == Separator::Spaces && readings.is_empty() && faults.is_empty();
        match fault {
            Some(stop) if stop.kind() != ErrorKind::BadInput => return Err(stop),
            Some(fault) => faults.push(((edge_count, separator.find(first_line).is_some()), fault)),
            None if edge_count > 0 || is_last_resort => {
                *builder = trial;
                readings.push(list);
            }
            None => {}
        }
    }
    let mut readings = readings.into_iter();
    let Some(reading) = readings.next() else {
        let furthest = faults.into_iter().rev().max_by_key(|&(reach, _)| reach);
        return Err(furthest.expect("spaces give a reading or a fault").1);
    };
    match readings.find_map(|rival| reading.first_difference(&rival)) {
        Some(row) => Err(row.fault("these names could be parted in two ways; put them in quotes")),
        None => Ok(reading),
    }
}

struct EdgeList<'a> {
    file: &'a GraphFile,
    header: Option<Row<'a>>,
    /// Those after any header.
    rows: Rows<'a>,
}

impl<'a> EdgeList<'a> {
    fn new(file: &'a GraphFile, text: &'a str, separator: Separator) -> Self {
        let all = Rows::new(text, Dialect { separator, ends: Some([0, 1]) });
        let mut rest = all.clone();
        let Some(Ok(first)) = rest.next() else { return Self { file, header: None, rows: all } };
        let is_above_numbers = || {
            let mut rows = rest.clone().map_while(Result::ok).peekable();
            let has_words = first.names.len() == 2 && !first.texts().any(names::is_number);
            has_words && rows.peek().is_some() && rows.all(|row| row.texts().all(names::is_number))
        };
        // The three words of `u -> v` are an edge.
        let is_sign = |name: &str| !name.is_empty() && !name.contains(char::is_alphanumeric);
        let is_wide = first.names.len() > 2 && !is_sign(&first.names[1].text);
        rest.dialect.ends = match header::ends(&first) {
            Some(ends) if header::is_plain(&first) || is_wide || is_above_numbers() => Some(ends),
            None if is_above_numbers() => Some([0, 1]),
            _ => return Self { file, header: None, rows: all },
        };
        Self { file, header: Some(first), rows: rest }
    }

    /// Each row with only the start of its edge, and the end if it has one.
    fn edges(&self) -> impl Iterator<Item = Result<Row<'a>>> + Clone {
        self.rows.clone().map(|row| self.edge_in(row?))
    }

    fn edge_in(&self, mut row: Row<'a>) -> Result<Row<'a>> {
        let Dialect { separator, ends } = self.rows.dialect;
        if !self.file.is_verbatim && header::is_plain(&row) {
            return Err(
                row.fault("a header must be the first row; remove the lines above it, or this one")
            );
        }
        let columns = self.header.as_ref().map_or(2, |header| header.names.len());
        if row.texts().nth(columns).is_some_and(|further| !further.starts_with('#')) {
            return Err(row.fault(&format!(
                "an edge has two names. If the others are further edges, write `{}`; if they are \
                 weights or notes, a header must call two columns `from` and `to`",
                self.file.with_layout("adjacency")
            )));
        }
        let ends = ends.expect("an edge list has its ends");
        let has_figures = row
            .texts()
            .skip(ends[0].max(ends[1]) + 1)
            .any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
        let [from, to] = ends.map(|column| {
            row.names.get_mut(column).map(std::mem::take).filter(|name| !name.text.is_empty())
        });
        row.names = [from.ok_or_else(|| row.fault("this edge has no start"))?]
            .into_iter()
            .chain(to)
            .collect();
        if row.names.len() == 1 && has_figures && !self.file.is_verbatim {
            return Err(row.doubt(self.file, "this has figures but no edge, as totals do"));
        }
        let has_other = |name| {
            SEPARATORS.iter().any(|other| *other != UNDIRECTED && other.find(name).is_some())
        };
        if let [name] = &row.names[..]
            && !name.is_quoted
            && has_other(&name.text)
            && (separator == Separator::Spaces || separator.find(row.written).is_none())
        {
            return Err(row.fault(
                "this could be one vertex or an edge; use one separator throughout, or quotes",
            ));
        }
        names::refuse_malformed(self.file, &row, separator).map(|()| row)
    }

    fn first_difference(&self, other: &Self) -> Option<Row<'a>> {
        let mut pairs = self.edges().flatten().zip_longest(other.edges().flatten());
        let are_equal = |(x, y): (&Row, &Row)| x.texts().eq(y.texts());
        let differing = pairs.find(|pair| !pair.as_ref().both().is_some_and(are_equal))?;
        Some(differing.reduce(|first, _| first))
    }
}
