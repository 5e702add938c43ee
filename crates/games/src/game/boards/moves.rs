//! The moves on a board, each with its name.

use std::borrow::Cow;

use grundy_base::error::{Error, Result};
use itertools::Itertools;

use super::diagram::{Diagram, Figure, Network, Picture};
use super::{BoardGame, Lattice, Removal};

/// A vertex of Graph Nim with more edges has too many moves to list.
const MOST_EDGES_AT_VERTEX: usize = 24;

/// Gets a function that names the move, and the board that is left.
pub type Visit<'a> = &'a mut dyn FnMut(&dyn Fn() -> String, Figure) -> Result<()>;

impl BoardGame {
    /// The graph on which the game is played. That of a picture has the numbers of its cells.
    pub fn graph_of(self, diagram: &Diagram) -> Cow<'_, Network> {
        let picture = match &diagram.figure {
            Figure::Network(network) => return Cow::Borrowed(network),
            Figure::Picture(picture) => picture,
        };
        let lattice = self
            .lattice()
            .expect("a picture is only taken for a graph in a game that has a lattice");
        let are_joined =
            |x: usize, y: usize| lattice.joins(picture.place_of(x), picture.place_of(y));
        let mut vertices = picture.free.clone();
        if self == Self::Treblecross {
            // A mark near a cross would let the other player make three in a row.
            for cross in picture.free.zeroes() {
                let near = cross.saturating_sub(2)..picture.free.len().min(cross + 3);
                near.filter(|&cell| are_joined(cell, cross)).for_each(|cell| vertices.remove(cell));
            }
        }
        let reach = if lattice == Lattice::Queens { usize::MAX } else { 2 * picture.columns + 2 };
        let edges_from = |x: usize| {
            let later = (x + 1..vertices.len()).take(reach);
            later
                .filter(|&y| vertices.contains(y))
                .filter(move |&y| are_joined(x, y))
                .map(move |y| [x as u16, y as u16])
        };
        let edges = vertices.ones().flat_map(edges_from).collect();
        let names = (self.removal() == Some(Removal::Edges))
            .then(|| (0..vertices.len()).map(|cell| picture.name_of(cell)).collect());
        Cow::Owned(Network { vertices, edges, names, rings: None })
    }

    /// The first cell that no play of this game could leave so, and why.
    pub fn objection_to(self, picture: &Picture) -> Option<(usize, String)> {
        let is_free = |cell: usize| picture.free.contains(cell);
        let objection = |cell: usize| {
            let [row, column] = picture.place_of(cell);
            let name = picture.name_of(cell);
            let is_crossed = |back: usize| column >= back && !is_free(cell - back);
            match self {
                Self::Chomp if cell == 0 && !is_free(cell) => {
                    Some("in Chomp the top left corner cannot be taken".to_string())
                }
                Self::Chomp
                    if is_free(cell)
                        && (is_crossed(1) || row > 0 && !is_free(cell - picture.columns)) =>
                {
                    Some(format!(
                        "in Chomp a move takes all below it and to its right, so {name} cannot be left"
                    ))
                }
                Self::Treblecross if !is_free(cell) && (is_crossed(1) || is_crossed(2)) => {
                    Some(format!(
                        "the cross at {name} is within two cells of another, so the game is won or can be won at once, and has no value"
                    ))
                }
                _ => None,
            }
        };
        (0..picture.free.len()).find_map(|cell| Some((cell, objection(cell)?)))
    }

    pub fn for_each_move(self, diagram: &Diagram, visit: Visit) -> Result<()> {
        let Some(removal) = self.removal() else { return bites(diagram, visit) };
        let graph = self.graph_of(diagram);
        let name = |vertex: usize| match &diagram.figure {
            Figure::Picture(picture) => picture.name_of(vertex),
            Figure::Network(network) => network.name_of(vertex),
        };
        let name_of_edge = |edge: &[u16; 2]| edge.map(|end| name(end.into())).join("-");
        match removal {
            Removal::Neighbourhood => {
                let neighbours = graph.neighbours();
                graph.vertices.ones().try_for_each(|vertex| {
                    let taken = if self == Self::Treblecross { &[][..] } else { &neighbours[vertex] };
                    visit(&|| name(vertex), diagram.figure.without(&[taken, &[vertex]].concat()))
                })
            }
            Removal::Ends => graph.edges.iter().try_for_each(|edge| visit(&|| name_of_edge(edge), diagram.figure.without(&edge.map(usize::from)))),
            Removal::Edges => graph.vertices.ones().try_for_each(|vertex| {
                let edges = graph.edges.iter().filter(|edge| edge.contains(&(vertex as u16))).collect_vec();
                if edges.len() > MOST_EDGES_AT_VERTEX {
                    return Err(Error::too_large(format!("the moves of Graph Nim are listed only where no vertex has over {MOST_EDGES_AT_VERTEX} edges")));
                }
                // One edge alone is taken at its lesser end.
                let is_new = |taken: &Vec<&[u16; 2]>| taken.len() > 1 || taken.first().is_some_and(|edge| usize::from(edge[0]) == vertex);
                edges.into_iter().powerset().filter(is_new).try_for_each(|taken| {
                    let edges = graph.edges.iter().filter(|edge| !taken.contains(edge)).copied().collect();
                    let left = Network { edges, vertices: graph.vertices.clone(), names: graph.names.clone(), rings: None };
                    visit(&|| taken.iter().copied().map(name_of_edge).join(" "), Figure::Network(left))
                })
            }),
        }
    }
}

/// The moves of Chomp.
fn bites(diagram: &Diagram, visit: Visit) -> Result<()> {
    let Figure::Picture(picture) = &diagram.figure else {
        unreachable!("Chomp takes only pictures")
    };
    picture.free.ones().skip(1).try_for_each(|bitten| {
        let [row, column] = picture.place_of(bitten);
        let is_taken =
            |&cell: &usize| picture.place_of(cell)[0] >= row && picture.place_of(cell)[1] >= column;
        visit(
            &|| picture.name_of(bitten),
            diagram.figure.without(&picture.free.ones().filter(is_taken).collect_vec()),
        )
    })
}

impl Figure {
    /// Without these cells or vertices.
    fn without(&self, taken: &[usize]) -> Self {
        let mut left = self.clone();
        match &mut left {
            Self::Picture(picture) => taken.iter().for_each(|&cell| picture.free.remove(cell)),
            Self::Network(Network { vertices, edges, .. }) => {
                taken.iter().for_each(|&vertex| vertices.remove(vertex));
                edges.retain(|edge| edge.iter().all(|&end| vertices.contains(end.into())));
            }
        }
        left
    }

    /// About what it takes beside its own size.
    pub fn bytes(&self) -> usize {
        const BYTES_PER_ALLOCATION: usize = 48;
        match self {
            Self::Picture(picture) => BYTES_PER_ALLOCATION + picture.free.len() / 8,
            Self::Network(network) => {
                2 * BYTES_PER_ALLOCATION
                    + network.vertices.len() / 8
                    + network.edges.capacity() * size_of::<[u16; 2]>()
            }
        }
    }
}
