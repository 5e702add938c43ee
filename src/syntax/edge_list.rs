//! Edge lists as people save them. One separator is chosen for the whole file, by trying each on its start.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::game::rulesets::GraphBuilder;
use crate::words::joined;

const SAMPLED_LINES: usize = 1000;

/// From the likeliest to be meant. A space stands for any run of spaces and tabs.
const SEPARATORS: [(&str, &str); 5] =
    [("\t", "tabs"), ("->", "arrows"), (";", "semicolons"), (",", "commas"), (" ", "spaces")];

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

type Fields<'a> = SmallVec<[Cow<'a, str>; 4]>;

pub fn read(text: &str, builder: &mut GraphBuilder) -> Result<()> {
    let (separator, remark) = choose_separator(text);
    let file = File { text, separator };
    let (layout, header_remark) = file.layout(usize::MAX)?;
    file.for_each_edge(&layout, usize::MAX, |from, to| {
        let from = builder.vertex(from)?;
        let to = to.map(|to| builder.vertex(to)).transpose()?;
        to.map_or(Ok(()), |to| builder.edge(from, to))
    })?;
    let counts = layout.header.is_none().then(|| counts_remark(builder)).flatten();
    let others =
        [late_header_remark(builder).filter(|_| header_remark.is_none()), case_remark(builder)];
    builder.graph.remarks.extend(others.into_iter().flatten());
    builder.graph.remarks.extend([remark, header_remark, counts].into_iter().flatten());
    Ok(())
}

fn choose_separator(text: &str) -> (&'static str, Option<String>) {
    let sample = |separator| {
        let (file, mut edges) = (File { text, separator }, Vec::new());
        let layout = file.layout(SAMPLED_LINES).ok()?.0;
        let add = |from: &str, to: Option<&str>| {
            edges.extend(to.map(|to| [from, to].map(str::to_string)));
            Ok(())
        };
        file.for_each_edge(&layout, SAMPLED_LINES, add).ok()?;
        // In `a, b` the comma is not the end of a name.
        let is_stray = |name: &String| name.ends_with([',', ';']) || name.starts_with([',', ';']);
        (!edges.is_empty() && (separator != " " || !edges.iter().flatten().any(is_stray)))
            .then_some(edges)
    };
    let mut readings = SEPARATORS.iter().filter_map(|own| Some((own, sample(own.0)?)));
    let Some(((separator, noun), edges)) = readings.next() else {
        // Reading by the first line's separator names the fault.
        let first = lines(text).next().map_or("", |(_, line)| line.trim());
        return (
            SEPARATORS.iter().map(|own| own.0).find(|own| first.contains(own)).unwrap_or(" "),
            None,
        );
    };
    let remark = readings.find(|(_, other)| *other != edges).map(|((_, other), _)| {
        format!("names were parted at {noun}, but could be at {other}; quotes around them would settle it")
    });
    (separator, remark)
}

/// Some formats start with the numbers of vertices and of edges.
fn counts_remark(builder: &GraphBuilder) -> Option<String> {
    let (first, rest) = builder.edges().split_first()?;
    let [vertices, edges] = first.map(|end| builder.graph.name(end.into()).parse::<u64>().ok());
    let fits = edges? == rest.len() as u64
        && edges? > 2
        && vertices? + 1 >= builder.graph.vertex_count().saturating_sub(1);
    fits.then(|| {
        "the first line was read as an edge; if it counts the vertices and edges, remove it".into()
    })
}

/// A title above a header makes the header an edge.
fn late_header_remark(builder: &GraphBuilder) -> Option<String> {
    let is_among = |vertex: u32, all: &[&str]| {
        all[..PLAIN_HEADINGS].iter().any(|own| is_heading(builder.graph.name(vertex.into()), own))
    };
    let edge = builder
        .edges()
        .iter()
        .take(8)
        .find(|[from, to]| is_among(*from, &FROM) && is_among(*to, &TO))?;
    let names = joined(edge.map(|end| builder.graph.name(end.into())), "`, `");
    Some(format!("`{names}` was read as an edge; if it is a header, remove the lines above it"))
}

fn case_remark(builder: &GraphBuilder) -> Option<String> {
    let mut names = (0..builder.graph.vertex_count()).map(|vertex| builder.graph.name(vertex));
    let name = names.find(|name| {
        name.contains(char::is_uppercase)
            && builder
                .graph
                .vertex(&name.to_lowercase())
                .is_some_and(|own| builder.graph.name(own.into()) != *name)
    })?;
    Some(format!("`{name}` and `{}` were read as two vertices", name.to_lowercase()))
}

/// Each line that is not blank or a comment, with its number.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter(|&(number, line)| {
        let line = line.trim();
        // Excel's own note of the separator.
        let is_note = number == 1 && line.len() <= 5 && line.starts_with("sep=");
        !(line.is_empty() || line.starts_with(['#', '%']) || line.starts_with("//") || is_note)
    })
}

struct File<'a> {
    text: &'a str,
    separator: &'static str,
}

struct Layout {
    /// The line of the header.
    header: Option<usize>,
    /// The columns of an edge's two ends.
    ends: [usize; 2],
    columns: usize,
}

impl<'a> File<'a> {
    fn rows(&self) -> impl Iterator<Item = Result<(usize, Fields<'a>)>> {
        let rows = lines(self.text).map(|(number, line)| match self.fields(line) {
            Ok(fields) => Ok((number, fields)),
            Err(fault) => Err(fault_in(number, line, fault)),
        });
        rows.filter(|row| !row.as_ref().is_ok_and(|(_, fields)| fields.is_empty()))
    }

    /// Without the empty ones at the end.
    fn fields(&self, line: &'a str) -> std::result::Result<Fields<'a>, &'static str> {
        let by_spaces = self.separator == " ";
        let is_padding = |c: char| c.is_whitespace() && (c != '\t' || self.separator != "\t");
        let (mut rest, mut fields) = (line.trim_start_matches(is_padding), Fields::new());
        loop {
            let (field, after) = match rest.chars().next() {
                // NetworkX adds an edge's attributes in braces.
                Some('{') if by_spaces && fields.len() == 2 && rest.trim_end().ends_with('}') => {
                    break;
                }
                Some(quote @ ('"' | '\'')) => {
                    unquoted(&rest[1..], quote).map(|(name, after)| (name.into(), after))?
                }
                _ => {
                    let end = if by_spaces {
                        rest.find(char::is_whitespace)
                    } else {
                        rest.find(self.separator)
                    };
                    let field = &rest[..end.unwrap_or(rest.len())];
                    let mut marks = field.match_indices('#').map(|(place, _)| place);
                    let comment =
                        marks.find(|&place| field[..place].ends_with(char::is_whitespace));
                    let (field, after) = rest.split_at(comment.unwrap_or(field.len()));
                    let is_whole_line = fields.is_empty()
                        && (comment.is_some() || after.trim().is_empty() && !after.contains('\t'));
                    if is_whole_line && field.trim().contains([' ', '\t', ',', ';']) {
                        return Err(
                            "this could be one vertex or an edge; use one separator throughout, or quotes",
                        );
                    }
                    (Cow::from(field.trim_end()), after)
                }
            };
            fields.push(field);
            rest = after.trim_start_matches(is_padding);
            let next = if by_spaces {
                Some(rest).filter(|_| rest.len() < after.len())
            } else {
                rest.strip_prefix(self.separator)
            };
            rest = next.unwrap_or(rest).trim_start_matches(is_padding);
            let is_name =
                next.is_some() && !by_spaces && fields.len() == 1 && !rest.starts_with("# ");
            if rest.is_empty() || rest.starts_with('#') && !is_name {
                break;
            }
            next.ok_or("a name in quotes must be followed by a separator")?;
        }
        fields.truncate(
            fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1),
        );
        Ok(fields)
    }

    /// Decides from the first `most` rows whether the first is a header, and remarks if that is in doubt.
    fn layout(&self, most: usize) -> Result<(Layout, Option<String>)> {
        let plain = Layout { header: None, ends: [0, 1], columns: 2 };
        let mut rows = self.rows().take(most);
        let Some((number, first)) = rows.next().transpose()?.filter(|(_, first)| first.len() > 1)
        else {
            return Ok((plain, None));
        };
        let find = |headings: &[&str]| {
            let column = |heading: &&str| first.iter().position(|own| is_heading(own, heading));
            headings.iter().enumerate().find_map(|(rank, heading)| Some((rank, column(heading)?)))
        };
        let named = find(&FROM).zip(find(&TO)).filter(|(from, to)| from.1 != to.1);
        let ends = named.map_or(plain.ends, |(from, to)| [from.1, to.1]);
        let header = Layout { header: Some(number), ends, columns: first.len() };
        if first.len() > 2 {
            return Ok((if named.is_some() { header } else { plain }, None));
        }
        let remark = |reading: &str| {
            Some(format!("line {number} (`{}`) was read as {reading}", joined(&first, "`, `")))
        };
        let is_number = |name: &Cow<str>| name.parse::<i128>().is_ok();
        let (mut are_numbers, mut has_more) = (true, false);
        for row in rows {
            let fields = row?.1;
            if fields.iter().any(|field| first.contains(field)) {
                return Ok((
                    plain,
                    named
                        .and_then(|_| remark("an edge and not a header, since a name comes again")),
                ));
            }
            (are_numbers, has_more) = (are_numbers && fields.iter().all(is_number), true);
        }
        Ok(match named {
            Some((from, to)) if from.0.max(to.0) < PLAIN_HEADINGS => (header, None),
            _ if !has_more || first.iter().any(is_number) => (plain, None),
            None if !are_numbers => {
                (plain, remark("an edge; if it is a header, call the columns `from` and `to`"))
            }
            _ => (header, remark("a header; if it is an edge, put a line `from to` above it")),
        })
    }

    /// A row with one name is a vertex that has no edge there.
    fn for_each_edge(
        &self,
        layout: &Layout,
        most: usize,
        mut visit: impl FnMut(&str, Option<&str>) -> Result<()>,
    ) -> Result<()> {
        for row in self.rows().take(most).skip(layout.header.is_some().into()) {
            let (number, fields) = row?;
            let end = |column: usize| {
                fields.get(column).map(|name| &**name).filter(|name| !name.is_empty())
            };
            let fault = match layout.ends.map(end) {
                _ if fields.len() > layout.columns => {
                    "an edge has two names; more could be weights or further edges, so a header must call two columns `from` and `to`"
                }
                [Some(from), to] => {
                    visit(from, to)?;
                    continue;
                }
                [None, _] => "this edge has no start",
            };
            return Err(fault_in(
                number,
                self.text.lines().nth(number - 1).unwrap_or_default(),
                fault,
            ));
        }
        Ok(())
    }
}

/// `from`, but also `From`, `from_node` or `FromNodeId`.
fn is_heading(field: &str, heading: &str) -> bool {
    let letters = field.to_lowercase().replace([' ', '_', '-'], "");
    let endings = ["", "id", "node", "nodeid", "vertex", "state", "position"];
    letters.strip_prefix(heading).is_some_and(|ending| endings.contains(&ending))
}

/// The text up to the closing quote, and what follows that. Within it, a quote is doubled.
fn unquoted(mut rest: &str, quote: char) -> std::result::Result<(String, &str), &'static str> {
    let mut name = String::new();
    loop {
        let (piece, after) = rest.split_once(quote).ok_or("a quote is not closed")?;
        name += piece;
        let Some(more) = after.strip_prefix(quote) else { return Ok((name, after)) };
        name.push(quote);
        rest = more;
    }
}

fn fault_in(number: usize, line: &str, fault: &str) -> Error {
    let shown: String =
        line.chars().take(72).map(|c| if c.is_control() { ' ' } else { c }).collect();
    Error::bad_input(format!("line {number}: {fault}\n  {shown}"))
}
