//! Signs, in the names of a graph, that its file is not what it was taken for.
//!
//! Nearly any text is an edge list of some graph, whose values would be exact and of no use. A name is
//! never changed here: the file is refused where the sign is sure, and else the user gets a remark.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::BuildHasher;

use unicode_normalization::UnicodeNormalization;

use super::GraphFile;
use super::typed::Separator;
use crate::error::{Error, Result};
use crate::game::rulesets::{Graph, GraphBuilder};
use crate::words::{excerpt, is_unprintable};

/// A file with a fault in every name should not bury the answer.
const MOST_PAIRS_OF_SPELLINGS: usize = 5;

/// What programs and people write where an edge has no end.
const BLANKS: [&str; 14] = [
    "NA", "N/A", "n/a", "#N/A", "<NA>", "nan", "NaN", "NULL", "null", "None", "\\N", "-", "--",
    "[]",
];

struct Doubt<'g> {
    name: &'g str,
    cause: String,
    is_sure: bool,
}

/// A graph's names, and the part that each plays in the edges.
struct Vertices<'g> {
    graph: &'g Graph,
    is_start: Vec<bool>,
    is_end: Vec<bool>,
}

impl<'g> Vertices<'g> {
    fn of(builder: &'g GraphBuilder) -> Self {
        let mut is_start = vec![false; builder.graph.vertex_count() as usize];
        let mut is_end = is_start.clone();
        for &[from, to] in builder.edges() {
            is_start[from as usize] = true;
            is_end[to as usize] = true;
        }
        Self { graph: &builder.graph, is_start, is_end }
    }

    /// The names of those for which `role` holds. It gets whether an edge starts there, and whether one ends.
    fn names(&self, role: fn(bool, bool) -> bool) -> impl Iterator<Item = &'g str> {
        let roles = self.is_start.iter().zip(&self.is_end);
        let names = self.graph.names().zip(roles);
        names.filter(move |(_, (starts, ends))| role(**starts, **ends)).map(|(name, _)| name)
    }

    fn has(&self, name: &str) -> bool {
        self.graph.vertex(name).is_some()
    }

    /// As in `2: 1`, `2 -> 1;` or `2 --> 1`, where the sign has become part of a name.
    fn punctuated(&self) -> Option<Doubt<'g>> {
        const SIGNS: [char; 6] = [':', ';', ',', '-', '=', '<'];
        let stem_of = |name: &'g str| {
            let stem = name.trim_end_matches(SIGNS).trim_end();
            // Dashes alone, as in `x--`, may well draw a position.
            let is_signed = name.ends_with([':', ';', ',']) || name[stem.len()..].starts_with(' ');
            (is_signed && stem.ends_with(char::is_alphanumeric)).then_some(stem)
        };
        let (name, stem) = self.graph.names().find_map(|name| Some((name, stem_of(name)?)))?;
        let is_in_every_edge = !self.is_start.iter().all(|starts| !starts)
            && (self.names(|starts, _| starts).all(|name| stem_of(name).is_some())
                || self.names(|_, ends| ends).all(|name| stem_of(name).is_some()));
        let cause = format!(
            "the name `{}` ends in the punctuation `{}`",
            excerpt(name),
            excerpt(name[stem.len()..].trim())
        );
        let mut stems = self.graph.names().filter_map(stem_of);
        Some(Doubt { name, cause, is_sure: is_in_every_edge || stems.any(|stem| self.has(stem)) })
    }

    /// As in `2 -> 1, 0`, where a list has become one vertex, which has no move.
    fn listed(&self, separator: Separator) -> Option<Doubt<'g>> {
        let is_arrow = matches!(separator, Separator::Sign("->" | "→"));
        // Where the start of an edge has such a sign, it is simply part of the names.
        let is_free =
            |sign: &char| !self.names(|starts, _| starts).any(|name| name.contains(*sign));
        let mut ends = self.names(|starts, ends| ends && !starts).peekable();
        ends.peek()?;
        let signs: Vec<char> = [',', ';', '|', ' '].into_iter().filter(is_free).collect();
        ends.find_map(|name| {
            let list = name.trim_matches(['[', ']', '{', '}']);
            let items = || list.split(&signs[..]).map(str::trim).filter(|item| !item.is_empty());
            items().nth(1)?;
            let are_vertices = items().all(|item| self.has(item));
            let looks_listed = is_arrow && name.contains(',') && signs.contains(&',');
            let are_numbers = items().all(|item| item.parse::<u64>().is_ok());
            let could_be = are_numbers || is_arrow && items().any(|item| self.has(item));
            (are_vertices || looks_listed || could_be).then(|| Doubt {
                name,
                cause: format!("the name `{}` looks like a list of vertices", excerpt(name)),
                is_sure: is_arrow && (are_vertices || looks_listed),
            })
        })
    }

    /// As in `1-2` or `a=>b`, where an edge has become a vertex that no other edge meets.
    fn joined(&self) -> Option<Doubt<'g>> {
        let has_edges = self.is_start.contains(&true);
        self.names(|starts, ends| !starts && !ends).find_map(|name| {
            let is_sign = |c: char| !c.is_alphanumeric() && c != '_';
            let mut halves = name.split(is_sign).filter(|half| !half.is_empty());
            let from = halves.next()?;
            let to = halves.next()?;
            let cause = match has_edges {
                true if !self.has(from) && !self.has(to) => return None,
                true => format!("`{}` is one vertex, but looks like an edge", excerpt(name)),
                false => format!("no edge was found, and `{}` is one vertex", excerpt(name)),
            };
            Some(Doubt { name, cause, is_sure: !has_edges })
        })
    }
}

/// Refuses or remarks on an edge list that seems to have another layout.
pub fn check_layout(
    file: &GraphFile,
    text: &str,
    separator: Separator,
    builder: &mut GraphBuilder,
) -> Result<()> {
    let vertices = Vertices::of(builder);
    let as_lists =
        format!("If each line lists a vertex's edges, write `{}`", file.with_layout("adjacency"));
    let as_edges = "The two names of an edge are parted by a tab, `->`, `;`, `,`, `|` or spaces";
    let doubts = [
        (vertices.punctuated(), &*as_lists),
        (vertices.listed(separator), &as_lists),
        (vertices.joined(), as_edges),
    ];
    let mut remarks = Vec::new();
    for (doubt, advice) in doubts {
        let Some(Doubt { name, cause, is_sure }) = doubt else { continue };
        let message = format!(
            "{cause}. {advice}; if the name is meant, write `{}`",
            file.with_layout("edges")
        );
        // Whoever put a name in quotes meant it.
        let is_quoted = |quote: &str| {
            text.contains(&format!("{quote}{}{quote}", name.replace(quote, &quote.repeat(2))))
        };
        if is_sure && !is_quoted("\"") && !is_quoted("'") {
            return Err(Error::bad_input(message));
        }
        remarks.push(message);
    }
    builder.remarks.extend(remarks);
    Ok(())
}

/// Remarks on what is odd in a graph of any layout.
pub fn remark_on_names(builder: &mut GraphBuilder) -> Result<()> {
    let graph = &builder.graph;
    let mut remarks = two_spellings(builder)?;
    if builder.edges().is_empty() && graph.vertex_count() > 0 {
        remarks.push("the graph has no edge, so there is no move anywhere".into());
    }
    let has_move = |vertex| builder.edges().iter().any(|[from, _]| *from == vertex);
    let is_dead_end = |name: &&str| graph.vertex(name).is_some_and(|vertex| !has_move(vertex));
    if let Some(blank) = BLANKS.into_iter().find(is_dead_end) {
        remarks.push(format!(
            "`{blank}` was read as a vertex; if it stands for no move, leave it out"
        ));
    }
    let is_damaged = |c: char| is_unprintable(c) || c == char::REPLACEMENT_CHARACTER;
    if let Some(name) = graph.names().find(|name| name.contains(is_damaged)) {
        remarks.push(format!("the name `{}` has a character that is not text", excerpt(name)));
    }
    builder.remarks.extend(remarks);
    Ok(())
}

fn two_spellings(builder: &GraphBuilder) -> Result<Vec<String>> {
    /// What an entry of the map takes while that grows.
    const BYTES_PER_ENTRY: usize = 64;
    let graph = &builder.graph;
    let mut charge = builder.charge.budget().charge();
    // Most names are their own plain spelling. For each of the others, this has the first vertex by its hash.
    let mut first_with_hash: HashMap<u64, u32> = HashMap::new();
    let mut remarks = Vec::new();
    for (vertex, name) in (0..).zip(graph.names()) {
        charge.budget().watch.pulse_at(vertex.into())?;
        let plain = plain_spelling(name);
        if plain == name {
            continue;
        }
        charge.add(BYTES_PER_ENTRY)?;
        let hash = first_with_hash.hasher().hash_one(&plain);
        let other =
            graph.vertex(&plain).unwrap_or_else(|| *first_with_hash.entry(hash).or_insert(vertex));
        let other_name = graph.name(other.into());
        if other != vertex && plain_spelling(other_name) == plain {
            let look_alike = name.nfc().eq(other_name.nfc());
            let reason =
                if look_alike { ", since their accents are encoded in two ways" } else { "" };
            remarks.push(format!(
                "`{}` and `{}` were read as two vertices{reason}",
                excerpt(name),
                excerpt(other_name)
            ));
            if remarks.len() == MOST_PAIRS_OF_SPELLINGS {
                break;
            }
        }
    }
    Ok(remarks)
}

/// What is left of a name without letter case, the encoding of accents, odd spaces, and zeros that a
/// number does not need.
fn plain_spelling(name: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !byte.is_ascii_uppercase();
    if name.bytes().all(is_plain) {
        return plain_number(name).unwrap_or(name.into());
    }
    let is_invisible = |c: &char| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}');
    let folded: String =
        name.nfkc().filter(|c| !is_invisible(c)).flat_map(char::to_lowercase).collect();
    let folded = folded.replace('’', "'").replace(['−', '–'], "-");
    let spaced = folded.split_whitespace().collect::<Vec<_>>().join(" ");
    plain_number(&spaced).map(Cow::into_owned).unwrap_or(spaced).into()
}

/// `7` for `007`, `+7`, `7.0` and `7e+00`.
fn plain_number(name: &str) -> Option<Cow<'_, str>> {
    // As R and spreadsheets write a number. Without the sign it may well be a name, such as `1e4` in chess.
    if name.contains('+') && name.contains('e') {
        return name.parse::<f64>().ok().map(|number| number.to_string().into());
    }
    let unsigned = name.strip_prefix('+').unwrap_or(name);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let is_whole = fraction.bytes().all(|digit| digit == b'0');
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    if !is_whole || digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let significant = whole.trim_start_matches('0');
    Some(if significant.is_empty() { "0" } else { significant }.into())
}
