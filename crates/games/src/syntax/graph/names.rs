//! What a name may be. Nearly any text is the edge list of some graph, whose values would be exact and of no use, so a file
//! is refused where a name could as well be something else. No name is ever changed.

use std::borrow::Cow;
use std::collections::HashMap;

use fixedbitset::FixedBitSet;
use grundy_base::error::Result;
use grundy_base::words::{excerpt, is_unprintable};
use unicode_normalization::UnicodeNormalization;

use super::rows::{COMMENT_MARKS, Row, Separator};
use super::{GraphFile, header};
use crate::game::rulesets::{Graph, GraphBuilder};

/// What programs and people write where an edge has no end.
const BLANKS: &str = r"NA N/A n/a #N/A <NA> nan NaN NULL null None \N - -- []";
const LIST_SIGNS: [char; 4] = [',', ';', '|', ' '];

pub fn is_number(name: &str) -> bool {
    let digits = name.strip_prefix('-').unwrap_or(name);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Refuses a name without quotes that has taken up some of the punctuation around it, as in `(0,1)` or `2: 1`.
pub fn refuse_malformed(file: &GraphFile, row: &Row, separator: Separator) -> Result<()> {
    let is_balanced =
        |text: &str| text.matches(['(', '[', '{']).count() == text.matches([')', ']', '}']).count();
    let is_in_angles = row.written.trim().starts_with('<') && row.written.trim().ends_with('>');
    let bare = row.names.iter().filter(|name| !name.is_quoted).map(|name| &*name.text);
    for name in bare.filter(|name| !name.bytes().all(|byte| byte.is_ascii_alphanumeric())) {
        // In `a, b` the comma is never the end of a name.
        let is_stray = separator == Separator::Spaces && name.trim_matches([',', ';']) != name;
        let is_half = !is_balanced(name) && is_balanced(row.written)
            || is_in_angles && name.starts_with('<') != name.ends_with('>');
        let cause = if is_half {
            "has half of a pair of brackets. Write an edge without them, as in `0,1`".into()
        } else if is_stray || name.ends_with([':', ';', ',']) && !file.is_verbatim {
            let lists = file.with_layout("adjacency");
            format!(
                "has punctuation at its end. If each line lists a vertex's edges, write `{lists}`"
            )
        } else {
            continue;
        };
        let name = excerpt(name);
        return Err(
            row.fault(&format!("the name `{name}` {cause}; if it is meant, put it in quotes"))
        );
    }
    Ok(())
}

/// Refuses a first row whose words no later row has, and a last row of words below rows of numbers.
pub fn refuse_title<'a>(
    file: &GraphFile,
    graph: &Graph,
    rows: impl Iterator<Item = Row<'a>> + Clone,
) -> Result<()> {
    let could_have_one = rows.clone().nth(1).is_some() && !graph.names().all(is_number);
    let Some(first) = rows.clone().next().filter(|_| could_have_one) else { return Ok(()) };
    let words: Vec<_> = first.texts().filter(|name| !is_number(name)).collect();
    let apart = if words.is_empty() {
        let mut from_words = rows.skip_while(|row| row.texts().all(is_number));
        from_words
            .next()
            .filter(|row| !is_number(&row.names[0].text) && from_words.next().is_none())
    } else {
        let comes_again = rows.skip(1).any(|row| row.texts().any(|name| words.contains(&name)));
        let has_arrow = first.written.contains("->") || first.written.contains('→');
        (!comes_again && (!has_arrow || header::ends(&first).is_some())).then(|| first.clone())
    };
    let cause = "this could be a title, a header or a footer. Put `# ` before such a line";
    apart.map_or(Ok(()), |row| Err(row.doubt(file, cause)))
}

/// Refuses a name that, beside the others, could as well be no vertex, several, or one that is spelt in another way.
pub fn refuse_doubtful<'a>(
    file: &GraphFile,
    builder: &GraphBuilder,
    mut rows: impl Iterator<Item = Row<'a>>,
) -> Result<()> {
    /// What an entry of the map takes while that grows, beside its text.
    const BYTES_PER_ENTRY: usize = 96;
    let graph = &builder.graph;
    let [starts, ends] = [0, 1]
        .map(|end| builder.edges().iter().map(|edge| edge[end] as usize).collect::<FixedBitSet>());
    // Where the start of an edge has such a sign, it is simply part of the names.
    let is_free =
        |sign: &char| !starts.ones().any(|start| graph.name(start as u64).contains(*sign));
    let signs: Vec<char> = LIST_SIGNS.into_iter().filter(is_free).collect();
    let mut charge = builder.charge.budget().charge();
    // Most names are their own plain spelling, and are not kept here.
    let mut spellings = HashMap::new();
    for (vertex, name) in graph.names().enumerate() {
        charge.budget().watch.poll_at(vertex as u64)?;
        let plain = plain_spelling(name);
        let mut twin =
            graph.vertex(&plain).filter(|_| plain != name).map(|other| graph.name(other.into()));
        if plain != name {
            charge.add(BYTES_PER_ENTRY + plain.len())?;
            twin = twin.or(spellings.insert(plain, name));
        }
        let other_reading = match (starts.contains(vertex), ends.contains(vertex)) {
            _ if let Some(twin) = twin => format!("`{}` in another spelling", excerpt(twin)),
            _ if name.contains(char::REPLACEMENT_CHARACTER) => {
                "several names that have lost a letter".into()
            }
            _ if has_comment(graph, name) => {
                "a vertex and a comment, which starts with ` # `".into()
            }
            (false, _) if BLANKS.split(' ').any(|blank| blank == name) => {
                "a blank, which must be left out".into()
            }
            (false, true) if is_list(graph, name, &signs) => {
                format!("a list, which `{}` reads", file.with_layout("adjacency"))
            }
            (false, false) if is_joined(graph, name) => {
                "an edge with another separator, or no vertex at all".into()
            }
            _ => continue,
        };
        let row =
            rows.find(|row| row.texts().any(|text| text == name)).expect("a row has named it");
        return Err(row.doubt(file, &format!("`{}` could be {other_reading}", excerpt(name))));
    }
    Ok(())
}

/// As in `b #note`.
fn has_comment(graph: &Graph, name: &str) -> bool {
    let starts_comment =
        |text: &str| COMMENT_MARKS.iter().any(|mark| text.trim_start().starts_with(mark));
    name.split_once(' ')
        .is_some_and(|(start, rest)| starts_comment(rest) && graph.vertex(start).is_some())
}

/// As in `2 -> 1, 0`.
fn is_list(graph: &Graph, name: &str, signs: &[char]) -> bool {
    let mut items =
        name.trim_matches(['[', ']', '{', '}']).split(signs).filter(|item| !item.is_empty());
    let is_punctuated = name.contains(|c| c != ' ' && signs.contains(&c));
    let is_vertex = |item| graph.vertex(item).is_some();
    items.clone().nth(1).is_some()
        && (is_punctuated && items.clone().any(is_vertex)
            || items.all(|item| is_number(item) || is_vertex(item)))
}

/// As in `1-2`, or in a line of dashes.
fn is_joined(graph: &Graph, name: &str) -> bool {
    let mut parts =
        name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|part| !part.is_empty());
    match parts.clone().count() {
        0 => true,
        1 => false,
        _ => parts.any(|part| graph.vertex(part).is_some()),
    }
}

/// A name without letter case, the encoding of accents, odd spaces, and what a spreadsheet adds to a number: `7` for
/// `007`, `'7`, `7.0` and `7E+00`.
fn plain_spelling(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        && !name.starts_with('0')
    {
        return name.into();
    }
    let is_invisible =
        |c| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}') || is_unprintable(c);
    let folded: String =
        name.trim_start_matches('\'').nfkc().flat_map(char::to_lowercase).collect();
    let spaced = folded.split_whitespace().collect::<Vec<_>>().join(" ");
    let plain = spaced.replace(is_invisible, "").replace('’', "'").replace(['−', '–'], "-");
    // A full stop may end a word, but after a few letters it is more likely a cell of a position, as in `xo.`.
    if let Some(word) = plain
        .strip_suffix('.')
        .filter(|word| word.len() > 3 && word.chars().all(char::is_alphabetic))
    {
        return word.to_string().into();
    }
    // Without its sign an exponent may well be a name, such as `1e4` in chess. A long number would be rounded.
    let is_numeral = plain.replace("e+", "").bytes().all(|byte| b"+-.0123456789".contains(&byte));
    match plain.parse::<f64>() {
        Ok(number) if is_numeral && number.abs() < 1e15 => number.to_string().into(),
        _ => plain.into(),
    }
}
