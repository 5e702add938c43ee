//! Games whose positions are pictures or graphs: Cram, Chomp, Treblecross, Node Kayles, Arc Kayles and Graph Nim.
//!
//! This is their definition. The quick forms that the pruned search uses are in `engine/boards/`.

mod diagram;
mod family;
mod graph6;
mod moves;
mod numbered;

use std::fmt;

use grundy_base::error::{Error, Result};
use num_bigint::BigUint;

pub use self::diagram::{Diagram, Figure, MOST_VERTICES, Network, Picture};
pub use self::family::{GraphFamily, Lattice};
pub use self::graph6::{GRAPH6_BASE, GRAPH6_BITS};
pub use self::numbered::NumberedBoards;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BoardGame {
    Cram,
    Chomp,
    Treblecross,
    /// With the family whose graphs its numbers stand for, if it has one.
    OnGraphs(Removal, Option<GraphFamily>),
}

/// What a move takes from a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Removal {
    /// A vertex and its neighbours, in Node Kayles.
    Neighbourhood,
    /// An edge and both its ends, in Arc Kayles.
    Ends,
    /// Any of the edges at one vertex, in Graph Nim.
    Edges,
}

impl BoardGame {
    /// How many numbers give a board. One that is drawn stands for them all.
    pub fn heaps(self) -> usize {
        match self {
            Self::Cram | Self::Chomp => 2,
            Self::OnGraphs(_, Some(family)) => family.heaps(),
            Self::Treblecross | Self::OnGraphs(_, None) => 1,
        }
    }

    /// How the cells of a picture are joined, if the game is played on such a graph.
    pub fn lattice(self) -> Option<Lattice> {
        match self {
            Self::Cram => Some(Lattice::Grid),
            Self::Treblecross => Some(Lattice::NearInRow),
            Self::OnGraphs(_, Some(GraphFamily::Cells(lattice))) => Some(lattice),
            _ => None,
        }
    }

    /// None for Chomp. Cram is Arc Kayles on a grid, and Treblecross is Node Kayles on the cells that are safe to mark.
    pub fn removal(self) -> Option<Removal> {
        match self {
            Self::Cram => Some(Removal::Ends),
            Self::Chomp => None,
            Self::Treblecross => Some(Removal::Neighbourhood),
            Self::OnGraphs(removal, _) => Some(removal),
        }
    }

    pub fn takes_pictures(self) -> bool {
        self == Self::Chomp || self.lattice().is_some()
    }

    pub fn takes_graphs(self) -> bool {
        matches!(self, Self::OnGraphs(..))
    }

    /// The board that these numbers stand for.
    pub fn board_of(self, numbers: &[u64]) -> Result<Diagram> {
        let figure = match self {
            Self::Cram | Self::Chomp => Figure::Picture(Picture::full(numbers[0], numbers[1])?),
            Self::OnGraphs(_, Some(family)) => family.figure(numbers)?,
            _ => return Err(self.refusal_of_numbers().expect("the game has no numbered boards")),
        };
        self.in_own_form(figure.into())
    }

    /// Why no numbers stand for a board of this game, if none do.
    pub fn refusal_of_numbers(self) -> Option<Error> {
        let cause = match self {
            Self::Treblecross => "`treblecross` takes a picture, such as `..X...`, since a number could mean two things. \
                 Write `treblecross(row)` for an empty row of n cells, or `octal(.007)` for a heap of n, which is a row of n − 2"
                .to_string(),
            Self::OnGraphs(_, None) => format!(
                "`{self}` takes a graph, as a graph6 word or @FILE; numbers need a family, as in `{self}(grid)`"
            ),
            _ => return None,
        };
        Some(Error::bad_input(cause))
    }

    /// Refuses a board of another game. Graph Nim takes edges, which a picture cannot show, so it gets the picture's graph.
    pub fn in_own_form(self, diagram: Diagram) -> Result<Diagram> {
        let Figure::Picture(picture) = &diagram.figure else {
            return match (self.removal(), &diagram.repeated_edge) {
                _ if !self.takes_graphs() => {
                    Err(Error::bad_input(format!("`{self}` takes a picture, and no graph")))
                }
                (Some(Removal::Edges), Some(ends)) => Err(Error::bad_input(format!(
                    "the edge between {ends} is given twice. In Graph Nim that is another game than a single edge, \
                     and a board cannot have it; if one edge is meant, give it once"
                ))),
                _ => Ok(diagram),
            };
        };
        if !self.takes_pictures() {
            return Err(Error::bad_input(format!("`{self}` takes a graph, and no picture")));
        }
        if let Some((_, objection)) = self.objection_to(picture) {
            return Err(Error::bad_input(objection));
        }
        Ok(match self.removal() {
            Some(Removal::Edges) => Figure::Network(self.graph_of(&diagram).into_owned()).into(),
            _ => Figure::Picture(Picture {
                has_crosses: self == Self::Treblecross,
                ..picture.clone()
            })
            .into(),
        })
    }

    /// Whether the board of these numbers is so far past every known computation that to start would be in vain.
    pub fn is_beyond_reach(self, numbers: &[u64]) -> bool {
        const MOST_STAIRCASES: f64 = 1e11;
        match (self, numbers) {
            (Self::Chomp, &[rows, columns]) => {
                let ratio = |step: u64| (rows.max(columns) + step) as f64 / step as f64;
                (1..=rows.min(columns)).map(ratio).product::<f64>() > MOST_STAIRCASES
            }
            (Self::Cram, &[rows, columns]) => rows.min(columns) > 1 && rows * columns > 128,
            (Self::OnGraphs(_, Some(family)), _) => family.is_beyond_reach(numbers),
            _ => false,
        }
    }
}

/// A board's number is too large for a machine integer only if the board is far too large.
pub fn numbers_of(sizes: &[BigUint]) -> Vec<u64> {
    sizes.iter().map(|size| u64::try_from(size).unwrap_or(u64::MAX)).collect()
}

/// Checkpoints hold this text, so it cannot change.
impl fmt::Display for BoardGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cram => "cram",
            Self::Chomp => "chomp",
            Self::Treblecross => "treblecross",
            Self::OnGraphs(Removal::Neighbourhood, _) => "nodekayles",
            Self::OnGraphs(Removal::Ends, _) => "arckayles",
            Self::OnGraphs(Removal::Edges, _) => "graphnim",
        })?;
        match self {
            Self::OnGraphs(_, Some(family)) => write!(f, "({})", family.name()),
            _ => Ok(()),
        }
    }
}
