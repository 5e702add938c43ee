//! Adjacency lists: on each line a vertex, and then all those that a move leads to.
//!
//! The vertex may be set off by a sign, as in `2: 1, 0` or `2 -> [1, 0];`, or not, as in `2 1 0`.

use grundy_base::error::Result;

use super::rows::{self, Dialect, Row, Rows, Separator, numbered_lines};
use super::{GraphFile, names};
use crate::game::rulesets::GraphBuilder;

const SIGNS: [&str; 3] = ["->", "→", ":"];
/// What may part the names where no sign does. Without any of them, spaces do.
const DELIMITERS: [&str; 4] = ["\t", ";", "|", ","];

pub fn read(file: &GraphFile, text: &str, builder: &mut GraphBuilder) -> Result<()> {
    let lines =
        || numbered_lines(text).map(|(_, line)| before_comment(line).unwrap_or(line).trim_end());
    // A colon may be part of a name, as in `12:30`.
    let sets_off = |sign: &&str| match *sign {
        ":" => lines().any(|line| line.contains(": ") || line.ends_with(':')),
        arrow => lines().any(|line| line.contains(arrow)),
    };
    if let Some(sign) = SIGNS.into_iter().find(sets_off) {
        let separator = separator_of_lists(text, sign)?;
        let row = |(number, line)| row_with_sign(number, line, sign, separator);
        return read_rows(file, separator, numbered_lines(text).map(row), builder);
    }
    // With a space between two numbers of a line, a comma is within a name, as in `1,2 0,2`.
    let parts_names = |delimiter: &&str| {
        let is_beside_it = |cell: &str| delimiter == &"\t" || !is_two_numbers(cell);
        lines().any(|line| line.contains(delimiter))
            && lines().all(|line| line.split(delimiter).all(is_beside_it))
    };
    let separator =
        DELIMITERS.into_iter().find(parts_names).map_or(Separator::Spaces, Separator::Delimiter);
    read_rows(file, separator, Rows::new(text, Dialect { separator, ends: None }), builder)
}

fn read_rows<'a>(
    file: &GraphFile,
    separator: Separator,
    rows: impl Iterator<Item = Result<Row<'a>>> + Clone,
    builder: &mut GraphBuilder,
) -> Result<()> {
    for row in rows.clone() {
        let row = row?;
        names::refuse_malformed(file, &row, separator)?;
        row.add_to(builder)?;
    }
    let rows = rows.flatten();
    let Some(first) = rows.clone().next().filter(|_| !file.is_verbatim) else { return Ok(()) };
    if could_be_counts(&first, builder) && !SIGNS.iter().any(|sign| first.written.contains(sign)) {
        return Err(first.doubt(file, "this could be counts, which need `# ` before them"));
    }
    names::refuse_title(file, &builder.graph, rows.clone())?;
    names::refuse_doubtful(file, builder, rows)
}

/// Whether a first row is `n` or `n m`, where no vertex is above n and there are m edges, once or in both directions.
fn could_be_counts(first: &Row, builder: &GraphBuilder) -> bool {
    let Ok(counts) = first.texts().map(str::parse).collect::<Result<Vec<u64>, _>>() else {
        return false;
    };
    let later_edges = (builder.edges().len() + 1 - counts.len()) as u64;
    let has_edges = match counts[1..] {
        [] => true,
        [edges] => later_edges == edges || later_edges == edges.saturating_mul(2),
        _ => false,
    };
    let is_within = |name: &str| {
        name.parse().is_ok_and(|number: u64| number <= counts[0] || counts.contains(&number))
    };
    let has_that_many = builder.graph.vertex_count() >= counts[0];
    has_edges && later_edges > 0 && has_that_many && builder.graph.names().all(is_within)
}

/// Whether a cell such as `2 0` or `2) (0` spans two names that spaces part.
fn is_two_numbers(cell: &str) -> bool {
    let mut words =
        cell.split_whitespace().map(|word| word.trim_matches(|c| "()[]'\"".contains(c)));
    words.clone().count() > 1 && words.all(names::is_number)
}

/// The vertex before the sign as a row, and the list after it.
fn halves<'a>(number: usize, line: &'a str, sign: &'static str) -> Result<(Row<'a>, &'a str)> {
    let mut rest = line;
    let dialect = Dialect { separator: Separator::Arrow(sign), ends: None };
    let (vertex, is_alone) =
        dialect.name(&mut rest, line.len(), 0).map_err(|cause| rows::fault(number, line, cause))?;
    let row = Row { number, written: line, names: [vertex].into_iter().collect() };
    let list = before_comment(rest).ok_or_else(|| row.fault(rows::COMMENT_OR_NAME))?;
    Ok((row, if is_alone { "" } else { without_brackets(list) }))
}

/// Nothing for `#2`, which could be a name. The `#` of `C#` or `'Gate #2'` starts no comment.
fn before_comment(list: &str) -> Option<&str> {
    let mut open_quote = None;
    let mut is_in_name = false;
    let starts_comment = |c: char| {
        let starts = c == '#' && open_quote.is_none() && !is_in_name;
        let opens = (['"', '\''].contains(&c) && !is_in_name).then_some(c);
        open_quote = open_quote.map_or(opens, |quote| (quote != c).then_some(quote));
        is_in_name = c.is_alphanumeric();
        starts
    };
    let (list, comment) = list.split_once(starts_comment).unwrap_or((list, ""));
    (!comment.starts_with(|c: char| c.is_ascii_digit())).then_some(list)
}

/// The vertices show what a name can hold: with `(1,2): (0,2) (1,1)`, commas do not part names.
fn separator_of_lists(text: &str, sign: &'static str) -> Result<Separator> {
    let mut vertices_have_commas = false;
    let mut vertices_have_spaces = false;
    let mut lists_have_commas = false;
    for (number, line) in numbered_lines(text) {
        let (row, list) = halves(number, line, sign)?;
        vertices_have_commas |= row.names[0].text.contains(',');
        vertices_have_spaces |= row.names[0].text.contains(' ');
        lists_have_commas |= list.contains(',');
    }
    Ok(match (vertices_have_commas, vertices_have_spaces) {
        (true, true) => Separator::Delimiter(";"),
        (false, has_spaces) if has_spaces || lists_have_commas => Separator::Delimiter(","),
        _ => Separator::Spaces,
    })
}

fn row_with_sign<'a>(
    number: usize,
    line: &'a str,
    sign: &'static str,
    separator: Separator,
) -> Result<Row<'a>> {
    let (mut row, mut list) = halves(number, line, sign)?;
    if sign != ":" && list.contains(sign) {
        return Err(
            row.fault("a second arrow could mean a path or a list; give each vertex a line")
        );
    }
    let mut successors =
        Dialect { separator, ends: None }.names(&mut list).map_err(|cause| row.fault(cause))?;
    // As in `(1,2): (0,2), (1,1)`.
    for name in
        successors.iter_mut().filter(|name| separator == Separator::Spaces && !name.is_quoted)
    {
        name.text = name.text.trim_end_matches([',', ';']).to_string().into();
    }
    row.names.extend(successors);
    Ok(row)
}

/// `1, 0` for `[1, 0],` or `{1, 0};`.
fn without_brackets(list: &str) -> &str {
    let list = list.trim().trim_end_matches([',', ';']).trim_end();
    let inside = |open, close| {
        list.strip_prefix(open)?
            .strip_suffix(close)
            .filter(|inside| !inside.contains([open, close]))
    };
    inside('[', ']').or_else(|| inside('{', '}')).unwrap_or(list)
}
