//! The header of an edge list, which says which columns have the ends of an edge.

use super::rows::Row;

/// What a header calls the two ends of an edge. The plain ones are hardly ever vertices.
const FROM: &str = "from source src tail parent start origin position node1 u";
const TO: &str = "to target dst head child end dest destination option next node2 v";
const PLAIN: [[&str; 3]; 2] = [["from", "source", "src"], ["to", "target", "dst"]];
/// As in `from_node` or `FromNodeId`.
const ENDINGS: [&str; 7] = ["", "id", "node", "nodeid", "vertex", "state", "position"];

/// The columns of an edge's start and end, if the row has a heading for each.
pub fn ends(row: &Row) -> Option<[usize; 2]> {
    Some([column(row, FROM.split(' '))?, column(row, TO.split(' '))?])
}

/// Whether the row has two such headings as `from` and `to`.
pub fn is_plain(row: &Row) -> bool {
    PLAIN.into_iter().all(|headings| column(row, headings.into_iter()).is_some())
}

fn column<'h>(row: &Row, mut headings: impl Iterator<Item = &'h str>) -> Option<usize> {
    headings.find_map(|heading| row.texts().position(|name| is_spelling_of(name, heading)))
}

pub fn is_heading(name: &str) -> bool {
    FROM.split(' ').chain(TO.split(' ')).any(|heading| is_spelling_of(name, heading))
}

fn is_spelling_of(name: &str, heading: &str) -> bool {
    let letters =
        name.bytes().filter(|byte| !b" _-".contains(byte)).map(|byte| byte.to_ascii_lowercase());
    letters.clone().take(heading.len()).eq(heading.bytes())
        && ENDINGS.iter().any(|ending| letters.clone().skip(heading.len()).eq(ending.bytes()))
}
