//! The format of the DIMACS challenges: `p edge n m`, and then `e u v` for each edge, or `a u v` for each arc of a
//! directed graph. The vertices are 1 to n. A line that starts with `c` is a comment, and weights are dropped.

use grundy_base::error::{Error, Result};

use super::{GraphFile, rows};
use crate::game::rulesets::GraphBuilder;

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    rows::numbered_lines(text).filter(|(_, line)| !line.trim_start().starts_with('c'))
}

/// The n and the m of a line `p FORMAT n m`.
fn counts_in(line: &str) -> Option<[u64; 2]> {
    match line.split_whitespace().take(5).collect::<Vec<_>>()[..] {
        ["p", _, vertices, edges] => Some([vertices.parse().ok()?, edges.parse().ok()?]),
        _ => None,
    }
}

/// Whether the text starts as only DIMACS does.
pub fn has_header(text: &str) -> bool {
    lines(text).next().is_some_and(|(_, line)| counts_in(line).is_some())
}

pub fn read(file: &GraphFile, text: &str, builder: &mut GraphBuilder) -> Result<()> {
    let mut lines = lines(text);
    let (number_of_header, header) =
        lines.next().ok_or_else(|| Error::bad_input("the graph has no vertices"))?;
    let in_header = |cause: &str| rows::fault(number_of_header, header, cause);
    let [vertex_count, edge_count] =
        counts_in(header).ok_or_else(|| in_header("DIMACS starts with a line `p edge n m`"))?;
    builder.numbered_vertices(1, vertex_count)?;
    for (number, line) in lines {
        let fault = |cause: &str| rows::fault(number, line, cause);
        let mut words = line.split_whitespace();
        match (words.next(), file.is_of_board) {
            // It gives a vertex a weight or a part to play.
            (Some("n"), _) => continue,
            (Some("e"), true) | (Some("a"), false) => {}
            (Some("a"), true) => return Err(fault("a board has no direction; write `e u v`")),
            (Some("e"), false) => return Err(fault("a move needs a direction; write `a u v`")),
            _ => return Err(fault("a line of DIMACS starts with `c`, `e`, `a` or `n`")),
        }
        let mut vertex = || {
            let number = words.next().and_then(|word| word.parse().ok());
            let vertex = number.filter(|number: &u64| (1..=vertex_count).contains(number));
            vertex.map(|number| number as u32 - 1).ok_or_else(|| {
                fault(&format!("an edge has two vertices, from 1 to {vertex_count}"))
            })
        };
        builder.edge(vertex()?, vertex()?)?;
    }
    // Some published files count an edge once, and list it in both directions.
    let found = builder.edges().len() as u64;
    let rising = builder.edges().iter().filter(|[from, to]| from < to).count() as u64;
    if found == edge_count || file.is_of_board && rising == edge_count && found == 2 * rising {
        return Ok(());
    }
    Err(in_header(&format!("the counts call for {edge_count} edges, but {found} follow")))
}
