//! Graphs as textbooks and programming contests give them: counts first, and vertices that are numbers.
//!
//! After the number n come either edges, with or without their number m before them, or n *lists*, one for each vertex in
//! turn, with the number of its successors and then those.

use grundy_base::budget::Charge;
use grundy_base::error::{Error, ErrorKind, Result};
use grundy_base::words::counted;

use super::rows::{self, Row, numbered_lines};
use super::{GraphFile, Repeats};
use crate::game::rulesets::GraphBuilder;
use crate::syntax::text::without_comment;

struct Counted {
    vertex_count: u64,
    has_lists: bool,
    /// No vertex is above n. A list's edges start at its place among the lists, from 0, whatever the number of that vertex is.
    edges: Vec<[u64; 2]>,
}

/// Whether the first of these rows of an edge list could be counts.
pub fn could_start<'a>(
    text: &str,
    first: &Row,
    rows: impl Iterator<Item = Row<'a>>,
    builder: &GraphBuilder,
) -> Result<bool> {
    if first.texts().any(|name| name.parse::<u64>().is_err()) || first.names[0].text == "0" {
        return Ok(false);
    }
    // A number that stands alone could count anything, unless it starts a list of all the vertices.
    let listed = rows.take_while(|row| row.names.len() == 1).count() as u64;
    match Counted::of(text, &mut builder.charge.budget().charge()) {
        Ok(graph) if !(graph.mentions(0) && graph.mentions(graph.vertex_count)) => Ok(true),
        Err(error) if error.kind() != ErrorKind::BadInput => Err(error),
        _ => Ok((1..builder.graph.vertex_count()).contains(&listed)),
    }
}

/// `first` is the number of the first vertex, if the user gave it.
pub fn read(
    file: &GraphFile,
    text: &str,
    first: Option<u64>,
    builder: &mut GraphBuilder,
) -> Result<Repeats> {
    let mut charge = builder.charge.budget().charge();
    let graph = Counted::of(text, &mut charge)?;
    let count = graph.vertex_count;
    builder.admit_vertices(count)?;
    let first = match (first, graph.mentions(0), graph.mentions(count)) {
        (None | Some(0), true, false) | (Some(0), false, false) => 0,
        (None | Some(1), false, true) | (Some(1), false, false) => 1,
        // Either way the board has these edges, and one more vertex that none of them meets.
        (None, false, false) if file.is_of_board && !graph.has_lists => 1,
        (None, false, false) => {
            let [zero, one] =
                ["counted from 0", "counted from 1"].map(|name| file.with_layout(name));
            let cause =
                format!("the vertices could start from 0 or from 1; write `{zero}` or `{one}`");
            return Err(Error::bad_input(cause));
        }
        (first, has_zero, _) => {
            let outsider = if first == Some(1) && has_zero { 0 } else { count };
            let from = first.unwrap_or(0);
            return Err(Error::bad_input(format!(
                "{count} vertices that are numbered from {from} have no vertex {outsider}"
            )));
        }
    };
    builder.numbered_vertices(first, count)?;
    for [from, to] in graph.edges {
        let from = if graph.has_lists { from } else { from - first };
        builder.edge(from as u32, (to - first) as u32)?;
    }
    Ok(if graph.has_lists { Repeats::AtEachEnd } else { Repeats::Never })
}

/// A line, its number, and the numbers in it.
type Line<'a> = (usize, &'a str, Vec<u64>);

fn lines_of_numbers(text: &str) -> impl Iterator<Item = Result<Line<'_>>> {
    let lines = numbered_lines(text).map(|(number, line)| {
        let words = without_comment(line).split(|c: char| c.is_whitespace() || ",;\"".contains(c));
        let numbers: Result<_, _> = words.filter(|word| !word.is_empty()).map(str::parse).collect();
        let fault =
            |_| rows::fault(number, line, "a counted file has only whole numbers, from 0 on");
        Ok((number, line, numbers.map_err(fault)?))
    });
    lines.filter(|line: &Result<Line>| !matches!(line, Ok((.., numbers)) if numbers.is_empty()))
}

impl Counted {
    fn of(text: &str, charge: &mut Charge) -> Result<Self> {
        let mut lines = lines_of_numbers(text).peekable();
        let (number_of_first, first, mut counts) =
            lines.next().ok_or_else(|| Error::bad_input("the graph has no vertices"))??;
        // n lists that are also n edges each start with 1, and as edges they would have a loop or a repeat.
        let later =
            || lines_of_numbers(text).skip(1).map_while(Result::ok).map(|(.., numbers)| numbers);
        let could_be_edges = || {
            later().skip(1).all(|line| line.len() == 2)
                && later().last().is_some_and(|last| last.len() == 2)
        };
        let could_be_lists = || {
            later().count() as u64 == counts[0]
                && later().all(|list| list[0] == list.len() as u64 - 1)
        };
        let has_lists = counts.len() == 1 && (!could_be_edges() || could_be_lists());
        let is_count =
            |line: &Result<Line>| matches!(line, Ok((.., numbers)) if numbers.len() == 1);
        if let Some(Ok((.., edge_count))) = lines.next_if(|line| !has_lists && is_count(line)) {
            counts.extend(edge_count);
        }
        let (vertex_count, line_count) = match counts[..] {
            [vertices] => (vertices, has_lists.then_some(vertices)),
            [vertices, edges] => (vertices, Some(edges)),
            _ => {
                return Err(rows::fault(number_of_first, first, "the counts must be `n m` or `n`"));
            }
        };
        let mut edges = Vec::new();
        let mut lines_read = 0;
        for line in lines {
            let (number, line, numbers) = line?;
            let fault = |cause: &str| Err(rows::fault(number, line, cause));
            let (from, successors) = match (has_lists, &numbers[..]) {
                (true, [count, rest @ ..]) if *count == rest.len() as u64 => (lines_read, rest),
                (true, _) => return fault("a list must start with the number of its vertices"),
                (false, [from, to]) => (*from, std::slice::from_ref(to)),
                (false, _) => return fault("an edge has two vertices"),
            };
            if let Some(vertex) =
                numbers[has_lists.into()..].iter().find(|&&vertex| vertex > vertex_count)
            {
                return fault(&format!("{vertex_count} vertices have no vertex {vertex}"));
            }
            successors.iter().try_for_each(|&to| charge.push(&mut edges, [from, to]))?;
            charge.budget().watch.poll_at(lines_read)?;
            lines_read += 1;
        }
        if let Some(expected) = line_count.filter(|&count| count != lines_read) {
            let cause = format!(
                "the counts call for {}, but {lines_read} follow",
                counted(expected, "line")
            );
            return Err(rows::fault(number_of_first, first, &cause));
        }
        Ok(Self { vertex_count, has_lists, edges })
    }

    fn mentions(&self, vertex: u64) -> bool {
        self.edges.iter().any(|&[from, to]| to == vertex || from == vertex && !self.has_lists)
    }
}
