//! Adjacency lists: on each line a vertex, and then all those that a move leads to.
//!
//! The vertex may be set off by a sign, as in `2: 1, 0` or `2 -> [1, 0];`, or not, as in `2 1 0`.

use super::rows::{self, Dialect, is_skipped};
use super::typed::{self, Separator};
use crate::error::Result;
use crate::game::rulesets::GraphBuilder;
use crate::syntax::text::without_comment;
use crate::words::excerpt;

const SIGNS: [&str; 3] = ["->", "→", ":"];
/// What may part the names where no sign does, from the likeliest. Without any of them, spaces do.
const DELIMITERS: [&str; 4] = ["\t", ";", ",", "|"];

pub fn read(text: &str, builder: &mut GraphBuilder) -> Result<()> {
    let lines = || numbered_lines(text).map(|(_, line)| without_comment(line).trim_end());
    // A colon may be part of a name, as in `12:30`.
    let sets_off = |sign: &&str| match *sign {
        ":" => lines().any(|line| line.contains(": ") || line.ends_with(':')),
        arrow => lines().any(|line| line.contains(arrow)),
    };
    if let Some(sign) = SIGNS.into_iter().find(sets_off) {
        return read_with_sign(text, sign, builder);
    }
    // With a space between two names of a line, a comma is more likely within a name, as in `1,2 0,2`.
    let parts_names = |delimiter: &&str| {
        let is_beside_it = |cell: &str| delimiter == &"\t" || !is_two_numbers(cell);
        lines().any(|line| line.contains(delimiter))
            && lines().all(|line| line.split(delimiter).all(is_beside_it))
    };
    let separator =
        DELIMITERS.into_iter().find(parts_names).map_or(Separator::Spaces, Separator::Sign);
    let dialect = Dialect::new(text, separator);
    let mut rows = dialect.rows();
    let mut first_row = None;
    for row in rows.by_ref() {
        let row = row?;
        let successors = row.names[1..].iter().map(|name| &**name);
        if row.names[0].is_empty() {
            return Err(row.fault("these edges have no start"));
        }
        add_edges(&row.names[0], successors, builder)?;
        first_row.get_or_insert(row);
    }
    builder.remarks.extend(rows.remark);
    if let Some(row) = first_row.filter(|row| is_set_apart(row.names.len(), builder)) {
        builder.remarks.push(format!(
            "line {} (`{}`) was read as a vertex and its edges; if it is a header, remove it",
            row.number,
            excerpt(&row.written.replace('\t', " "))
        ));
    }
    Ok(())
}

/// Whether a cell such as `2 0` or `2) (0` spans two names that spaces part.
fn is_two_numbers(cell: &str) -> bool {
    let mut words = cell.split_whitespace().map(|word| word.trim_matches(['(', ')', '[', ']']));
    words.clone().count() > 1 && words.all(|word| word.parse::<i64>().is_ok())
}

/// Whether the names of the first row, which are so many, are words that no other row mentions.
fn is_set_apart(name_count: usize, builder: &GraphBuilder) -> bool {
    let is_in_first_row = |&vertex: &u32| (vertex as usize) < name_count;
    let later_edges = builder.edges().iter().filter(|[from, _]| *from > 0);
    name_count > 1
        && builder.graph.vertex_count() > name_count as u64
        && builder.graph.name(0).parse::<i64>().is_err()
        && !later_edges.flatten().any(is_in_first_row)
}

fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !is_skipped(line))
}

fn read_with_sign(text: &str, sign: &'static str, builder: &mut GraphBuilder) -> Result<()> {
    let halves = |(number, line)| {
        let (vertex, list) = typed::first_name(line, Separator::Sign(sign))
            .map_err(|cause| rows::fault(number, line, cause))?;
        Ok((vertex, without_brackets(list.unwrap_or(""))))
    };
    // The vertices show what a name can hold: with `(1,2): (0,2) (1,1)`, commas do not part names.
    let mut vertices_have_commas = false;
    let mut vertices_have_spaces = false;
    let mut lists_have_commas = false;
    for halves in numbered_lines(text).map(halves) {
        let (vertex, list): (_, &str) = halves?;
        vertices_have_commas |= vertex.contains(',');
        vertices_have_spaces |= vertex.contains(' ');
        lists_have_commas |= list.contains(',');
    }
    let separator = match (vertices_have_commas, vertices_have_spaces) {
        (true, true) => Separator::Sign(";"),
        (true, false) => Separator::Spaces,
        (false, true) => Separator::Sign(","),
        (false, false) if lists_have_commas => Separator::Sign(","),
        (false, false) => Separator::Spaces,
    };
    for (number, line) in numbered_lines(text) {
        let (vertex, list) = halves((number, line))?;
        let fault = |cause| rows::fault(number, line, cause);
        if vertex.is_empty() {
            return Err(fault("these edges have no start"));
        }
        if sign != ":" && list.contains(sign) {
            return Err(fault(
                "a second arrow could mean a path or a list; give each vertex a line",
            ));
        }
        let successors = typed::names(list, separator, |_, _| false).map_err(fault)?;
        let successors = successors.iter().map(|name| match separator {
            Separator::Spaces => name.trim_end_matches([',', ';']),
            Separator::Sign(_) => name,
        });
        add_edges(&vertex, successors, builder)?;
    }
    Ok(())
}

/// `1, 0` for `[1, 0],` or `{1, 0};`.
fn without_brackets(list: &str) -> &str {
    let list = without_comment(list).trim().trim_end_matches([',', ';']).trim_end();
    let inside = |open, close| {
        list.strip_prefix(open)?
            .strip_suffix(close)
            .filter(|inside| !inside.contains([open, close]))
    };
    inside('[', ']').or_else(|| inside('{', '}')).unwrap_or(list)
}

fn add_edges<'n>(
    vertex: &str,
    successors: impl Iterator<Item = &'n str>,
    builder: &mut GraphBuilder,
) -> Result<()> {
    let from = builder.vertex(vertex)?;
    // A spreadsheet fills short rows with empty cells.
    for name in successors.filter(|name| !name.is_empty()) {
        let to = builder.vertex(name)?;
        builder.edge(from, to)?;
    }
    Ok(())
}
