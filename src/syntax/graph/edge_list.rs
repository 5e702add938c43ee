//! Edge lists as people save them. One separator is chosen for the whole file, by trying each on its start.

use std::borrow::Cow;

use super::rows::{Dialect, Row, is_skipped};
use super::typed::Separator;
use super::{GraphFile, doubts};
use crate::error::Result;
use crate::game::rulesets::GraphBuilder;
use crate::words::{excerpt, joined};

const SAMPLED_LINES: usize = 1000;

/// From the likeliest to be meant, each with its name.
const SEPARATORS: [(Separator, &str); 7] = [
    (Separator::Sign("\t"), "tabs"),
    (Separator::Sign("->"), "arrows"),
    (Separator::Sign(";"), "semicolons"),
    (Separator::Sign(","), "commas"),
    (Separator::Spaces, "spaces"),
    (Separator::Sign("→"), "arrows"),
    (Separator::Sign("|"), "bars"),
];

/// What a header calls the two ends of an edge. The first few are hardly ever vertices.
const FROM: [&str; 10] =
    ["from", "source", "src", "tail", "parent", "start", "origin", "position", "node1", "u"];
const TO: [&str; 12] = [
    "to",
    "target",
    "dst",
    "head",
    "child",
    "end",
    "dest",
    "destination",
    "option",
    "next",
    "node2",
    "v",
];
const PLAIN_HEADINGS: usize = 3;

pub fn read(file: &GraphFile, text: &str, builder: &mut GraphBuilder) -> Result<()> {
    let (separator, separator_remark) = choose_separator(file, text);
    let list = EdgeList::new(file, text, separator)?;
    let comment_remark = list.for_each_edge(|from, to| {
        let from = builder.vertex(from)?;
        let Some(to) = to else { return Ok(()) };
        let to = builder.vertex(to)?;
        builder.edge(from, to)
    })?;
    let header_remark = list.header_remark.or_else(|| late_header_remark(builder));
    builder.remarks.extend([separator_remark, header_remark, comment_remark].into_iter().flatten());
    match file.layout {
        Some(_) => Ok(()),
        None => doubts::check_layout(file, text, separator, builder),
    }
}

fn choose_separator(file: &GraphFile, text: &str) -> (Separator, Option<String>) {
    let sample = sample_of(text);
    let edges_by = |separator: Separator| {
        let mut edges = Vec::new();
        let list = EdgeList::new(file, sample, separator).ok()?;
        let collect = |from: &str, to: Option<&str>| {
            edges.extend(to.map(|to| [from, to].map(str::to_string)));
            Ok(())
        };
        list.for_each_edge(collect).ok()?;
        // In `a, b` the comma is not the end of a name.
        let is_stray = |name: &String| name.ends_with([',', ';']) || name.starts_with([',', ';']);
        let has_stray = separator == Separator::Spaces && edges.iter().flatten().any(is_stray);
        (!edges.is_empty() && !has_stray).then_some(edges)
    };
    let mut readings: Vec<_> = SEPARATORS
        .into_iter()
        .filter_map(|(separator, noun)| Some((separator, noun, edges_by(separator)?)))
        .collect();
    // In a file of lines such as `New York|Boston`, spaces make an edge of only some.
    if let [(Separator::Spaces, _, by_spaces), (_, _, by_sign), ..] = &readings[..]
        && by_sign.len() > by_spaces.len()
    {
        readings.remove(0);
    }
    let Some((separator, noun, edges)) = readings.first() else {
        // Reading by the separator that most lines have names the fault.
        let lines_without = |separator: &Separator| {
            let lines = sample.lines().filter(|line| !is_skipped(line));
            lines.filter(|line| !separator.occurs_in(line.trim())).count()
        };
        let separators = SEPARATORS.into_iter().map(|(separator, _)| separator);
        return (separators.min_by_key(lines_without).expect("there are separators"), None);
    };
    let rival = readings.iter().find(|(.., other_edges)| other_edges != edges);
    let remark = rival.map(|(_, other_noun, _)| {
        format!("names were parted at {noun}, but could be at {other_noun}; quotes around them would settle it")
    });
    (*separator, remark)
}

/// The first lines of a text, up to a line end that is not within quotes.
fn sample_of(text: &str) -> &str {
    let mut length = 0;
    let mut rows = 0;
    let mut quotes = 0;
    for line in text.split_inclusive('\n') {
        length += line.len();
        if !is_skipped(line) {
            rows += 1;
            quotes += line.matches('"').count();
        }
        // A quote within a name, as in `5" disk`, is never closed.
        if rows >= SAMPLED_LINES && quotes % 2 == 0 || rows == 2 * SAMPLED_LINES {
            break;
        }
    }
    &text[..length]
}

/// A title above a header makes the header an edge.
fn late_header_remark(builder: &GraphBuilder) -> Option<String> {
    let name = |vertex: u32| builder.graph.name(vertex.into());
    let is_among = |vertex: u32, headings: &[&str]| {
        headings[..PLAIN_HEADINGS].iter().any(|heading| is_heading(name(vertex), heading))
    };
    const LINES_OF_PREAMBLE: usize = 8;
    let mut first_edges = builder.edges().iter().take(LINES_OF_PREAMBLE);
    let edge = first_edges.find(|[from, to]| is_among(*from, &FROM) && is_among(*to, &TO))?;
    let names = joined(edge.map(|end| excerpt(name(end))), "`, `");
    Some(format!("`{names}` was read as an edge; if it is a header, remove the lines above it"))
}

struct EdgeList<'a> {
    file: &'a GraphFile,
    dialect: Dialect<'a>,
    columns: Columns,
    /// Where it is in doubt whether the first row is a header.
    header_remark: Option<String>,
}

struct Columns {
    has_header: bool,
    /// Those of an edge's start and end.
    ends: [usize; 2],
    count: usize,
}

impl Columns {
    const WITHOUT_HEADER: Self = Self { has_header: false, ends: [0, 1], count: 2 };

    /// Decides whether the first row is a header, and remarks if that is in doubt.
    fn of(dialect: &Dialect) -> Result<(Self, Option<String>)> {
        let mut rows = dialect.rows();
        let Some(first) = rows.next().transpose()?.filter(|first| first.names.len() > 1) else {
            return Ok((Self::WITHOUT_HEADER, None));
        };
        let find = |headings: &[&str]| {
            let column = |heading| first.names.iter().position(|name| is_heading(name, heading));
            headings.iter().enumerate().find_map(|(rank, heading)| Some((rank, column(heading)?)))
        };
        let named = find(&FROM).zip(find(&TO)).filter(|((_, from), (_, to))| from != to);
        let ends = named.map_or(Self::WITHOUT_HEADER.ends, |((_, from), (_, to))| [from, to]);
        let with_header = Self { has_header: true, ends, count: first.names.len() };
        if first.names.len() > 2 {
            return Ok((if named.is_some() { with_header } else { Self::WITHOUT_HEADER }, None));
        }
        let remark = |reading: &str| {
            let names = joined(first.names.iter().map(|name| excerpt(name)), "`, `");
            Some(format!("line {} (`{names}`) was read as {reading}", first.number))
        };
        let is_number = |name: &Cow<str>| name.parse::<i128>().is_ok();
        if named.is_none() && first.names.iter().any(is_number) {
            return Ok((Self::WITHOUT_HEADER, None));
        }
        let mut has_more_rows = false;
        let mut rest_are_numbers = true;
        for row in rows {
            let names = row?.names;
            if names.iter().any(|name| first.names.contains(name)) {
                let reading = "an edge and not a header, since a name comes again";
                return Ok((Self::WITHOUT_HEADER, named.and_then(|_| remark(reading))));
            }
            has_more_rows = true;
            rest_are_numbers &= names.iter().all(is_number);
        }
        Ok(match named {
            Some(((from_rank, _), (to_rank, _))) if from_rank.max(to_rank) < PLAIN_HEADINGS => {
                (with_header, None)
            }
            _ if !has_more_rows => (Self::WITHOUT_HEADER, None),
            None if !rest_are_numbers => (
                Self::WITHOUT_HEADER,
                remark("an edge; if it is a header, call the columns `from` and `to`"),
            ),
            _ => (with_header, remark("a header; if it is an edge, put a line `from to` above it")),
        })
    }
}

impl<'a> EdgeList<'a> {
    fn new(file: &'a GraphFile, text: &'a str, separator: Separator) -> Result<Self> {
        let mut dialect = Dialect::new(text, separator);
        dialect.drops_attributes = true;
        let (columns, header_remark) = Columns::of(&dialect)?;
        dialect.drops_attributes = columns.ends.iter().all(|&column| column < 2);
        Ok(Self { file, dialect, columns, header_remark })
    }

    /// A row with one name is a vertex that has no edge there. It gives any remark on the comments.
    fn for_each_edge(
        &self,
        mut visit: impl FnMut(&str, Option<&str>) -> Result<()>,
    ) -> Result<Option<String>> {
        let mut rows = self.dialect.rows();
        for row in rows.by_ref().skip(self.columns.has_header.into()) {
            let row = row?;
            self.refuse_further_names(&row)?;
            let name_in = |column: usize| {
                row.names.get(column).map(|name| &**name).filter(|name| !name.is_empty())
            };
            let [from, to] = self.columns.ends.map(name_in);
            visit(from.ok_or_else(|| row.fault("this edge has no start"))?, to)?;
        }
        Ok(rows.remark)
    }

    fn refuse_further_names(&self, row: &Row) -> Result<()> {
        let has_heading = |headings: &[&str]| {
            row.names.iter().any(|name| headings.iter().any(|heading| is_heading(name, heading)))
        };
        match row.names.get(self.columns.count) {
            Some(_)
                if has_heading(&FROM[..PLAIN_HEADINGS]) && has_heading(&TO[..PLAIN_HEADINGS]) =>
            {
                Err(row.fault("this looks like a header; remove the lines above it"))
            }
            Some(further) if !further.starts_with('#') => Err(row.fault(&format!(
                "an edge has two names. If the others are further edges, write `{}`; if they are \
                 weights or notes, a header must call two columns `from` and `to`",
                self.file.with_layout("adjacency")
            ))),
            _ => Ok(()),
        }
    }
}

/// `from`, but also `From`, `from_node` or `FromNodeId`.
fn is_heading(name: &str, heading: &str) -> bool {
    let letters = name.to_lowercase().replace([' ', '_', '-'], "");
    let endings = ["", "id", "node", "nodeid", "vertex", "state", "position"];
    letters.strip_prefix(heading).is_some_and(|ending| endings.contains(&ending))
}
