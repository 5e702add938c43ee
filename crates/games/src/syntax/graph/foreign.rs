//! Formats that cannot be read. Most of their lines have two words, so they could pass for an edge list.

use std::collections::HashSet;

use grundy_base::error::{Error, Result};
use serde_json::value::RawValue;

use super::{GraphFile, rows};

const OPENINGS: [(&str, &str); 8] = [
    ("graph[", "GML"),
    ("creator\"", "GML"),
    ("<?xml", "XML"),
    ("<graphml", "GraphML"),
    ("<gexf", "GEXF"),
    ("*vertices", "Pajek's format"),
    ("*network", "Pajek's format"),
    ("%%matrixmarket", "a Matrix Market file"),
];
const LONGEST_OPENING: usize = 16;

pub fn refuse(file: &GraphFile, text: &str) -> Result<()> {
    let opening: String =
        text.chars().filter(|c| !c.is_whitespace()).take(LONGEST_OPENING).collect();
    let opening = opening.to_lowercase();
    let is_json =
        opening.starts_with(['{', '[']) && serde_json::from_str::<&RawValue>(text).is_ok();
    let format = match OPENINGS.iter().find(|(start, _)| opening.starts_with(start)) {
        Some((_, format)) => format,
        None if is_json => "JSON",
        None if !file.is_verbatim && has_labels_of_tgf(text) => {
            return Err(Error::bad_input(format!(
                "this could be TGF, where the lines above the `#` give each vertex a label. Remove the labels; {}",
                file.advice_if_meant()
            )));
        }
        None => return Ok(()),
    };
    Err(Error::bad_input(format!(
        "this is {format}, which cannot be read; save the graph as DOT, an edge list or an adjacency list"
    )))
}

/// The Trivial Graph Format has a line for each vertex, then `#`, then the edges. Without labels, that is an edge list.
fn has_labels_of_tgf(text: &str) -> bool {
    let Some((above, below)) = text.split_once("\n#\n") else { return false };
    let vertices: HashSet<_> = above.lines().map(|line| line.split_whitespace().next()).collect();
    let mut ends = below.lines().flat_map(|edge| edge.split_whitespace().take(2));
    rows::numbered_lines(above).any(|(_, line)| line.trim().contains(char::is_whitespace))
        && !below.trim().is_empty()
        && ends.all(|end| vertices.contains(&Some(end)))
}
