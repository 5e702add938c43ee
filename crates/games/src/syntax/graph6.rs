//! Reads graph6, McKay's format for an undirected graph.

use fixedbitset::FixedBitSet;
use grundy_base::error::{Error, Result};

use super::scanner::Scanner;
use crate::game::boards::{GRAPH6_BASE, GRAPH6_BITS, MOST_VERTICES, Network};

const GRAPH6_HEADER: &str = ">>graph6<<";

/// Whether a file has nothing but words of graph6. As an edge list it would have no edge.
pub fn fits(text: &str) -> bool {
    text.starts_with(GRAPH6_HEADER)
        || !text.trim().is_empty()
            && text.lines().all(|line| line.trim().is_empty() || word(line.trim()).is_ok())
}

pub fn file(text: &str) -> Result<Network> {
    if text.trim().contains('\n') {
        return Err(Error::bad_input(
            "a board is one graph, but this has several lines; to answer each, give the position `-` and the file as standard input",
        ));
    }
    word(text.trim())
}

pub fn word(text: &str) -> Result<Network> {
    let scanner = Scanner::new(text);
    let word = text.strip_prefix(GRAPH6_HEADER).unwrap_or(text);
    let start = text.len() - word.len();
    if word.starts_with([':', '&']) || word.starts_with(">>") {
        return Err(scanner.error(
            start,
            "this is sparse6 or digraph6, which cannot be read; give the graph in graph6",
        ));
    }
    if let Some(place) = word.find(|c| !('?'..='~').contains(&c)) {
        return Err(scanner.error(
            start + place,
            "a graph is a word of graph6, whose characters go from `?` to `~`, or @FILE",
        ));
    }
    let sextets: Vec<_> = word.bytes().map(|byte| usize::from(byte - GRAPH6_BASE)).collect();
    let (vertices, bits) = match sextets[..] {
        [63, 63, ..] => (usize::MAX, &[][..]),
        [63, high, middle, low, ..] => {
            (high << (2 * GRAPH6_BITS) | middle << GRAPH6_BITS | low, &sextets[4..])
        }
        [] | [63, ..] => {
            return Err(scanner
                .error(text.len(), "this word of graph6 ends before its number of vertices does"));
        }
        [vertices, ..] => (vertices, &sextets[1..]),
    };
    if vertices > MOST_VERTICES {
        return Err(Error::too_large(format!("a board may have at most {MOST_VERTICES} vertices")));
    }
    let pairs = vertices * vertices.saturating_sub(1) / 2;
    let needed = text.len() - bits.len() + pairs.div_ceil(GRAPH6_BITS);
    if needed != text.len() {
        let message = format!(
            "in graph6, a graph of {vertices} vertices takes {needed} characters, but this has {}",
            text.len()
        );
        return Err(scanner.error(needed.min(text.len()), message));
    }
    let is_set =
        |bit: &usize| bits[bit / GRAPH6_BITS] >> (GRAPH6_BITS - 1 - bit % GRAPH6_BITS) & 1 == 1;
    let is_edge: FixedBitSet = (0..GRAPH6_BITS * bits.len()).filter(is_set).collect();
    if is_edge.maximum().is_some_and(|last| last >= pairs) {
        return Err(scanner
            .error(text.len() - 1, "in graph6, the bits after the last pair of vertices are 0"));
    }
    let all_pairs =
        (0..vertices).flat_map(|greater| (0..greater).map(move |lesser| [lesser, greater]));
    Ok(Network::new(
        vertices,
        all_pairs.enumerate().filter(|(bit, _)| is_edge.contains(*bit)).map(|(_, pair)| pair),
    ))
}
