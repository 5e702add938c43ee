//! Positions as users see them: heaps of any size.

use std::fmt;

use grundy_base::words::{joined, json_string, quoted_if_needed};
use itertools::Itertools;
use num_bigint::BigUint;

use super::boards::Diagram;

/// One coordinate of a [`Position`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Heap {
    /// A heap of this many tokens.
    Size(BigUint),
    /// A heap that has split into these, which are played as a disjunctive sum.
    Split(Vec<BigUint>),
    /// The vertex of a graph that has this name.
    Vertex(String),
    /// It stands for all the heaps of a rule that has several, once that has split into these positions.
    Pieces(Vec<Vec<BigUint>>),
    /// A picture or a graph. It stands for all the heaps of a game of boards.
    Board(Diagram),
    /// It stands for all the heaps of a game, of which these positions are played as a disjunctive sum. Where each has two numbers or more, they are [`Pieces`](Self::Pieces).
    Sum(Vec<Position>),
}

impl Heap {
    /// The one that stands for a sum of positions.
    pub fn sum(positions: Vec<Position>) -> Self {
        let size =
            |heap: &Self| if let Self::Size(size) = heap { Some(size.clone()) } else { None };
        let piece = |position: &Position| {
            position.0.iter().map(size).collect::<Option<Vec<_>>>().filter(|sizes| sizes.len() > 1)
        };
        positions
            .iter()
            .map(piece)
            .collect::<Option<_>>()
            .map_or(Self::Sum(positions), Self::Pieces)
    }

    #[doc(hidden)]
    pub fn json(&self) -> String {
        match self {
            Self::Vertex(name) => json_string(name),
            Self::Board(diagram) => json_string(&diagram.to_string()),
            Self::Pieces(pieces) => {
                format!(
                    "[{}]",
                    joined(pieces.iter().map(|piece| format!("[{}]", joined(piece, ","))), ",")
                )
            }
            Self::Sum(positions) => {
                format!("[{}]", joined(positions.iter().map(Position::json), ","))
            }
            heap => heap.to_string(),
        }
    }
}

/// The heaps of a position, which go to the parts of a game from left to right.
///
/// ```
/// use grundy::Position;
///
/// let position: Position = "(1, 24, 2^10 + 1)".parse()?;
/// assert_eq!(position, Position::from([1, 24, 1025]));
/// assert_eq!(position.to_string(), "1 24 1025");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position(Vec<Heap>);

impl Position {
    /// The heaps, from left to right.
    pub fn heaps(&self) -> &[Heap] {
        &self.0
    }

    /// What the move that has just led here did on boards, if anything.
    #[doc(hidden)]
    pub fn last_move(&self) -> Option<String> {
        let moves = self.0.iter().filter_map(|heap| match heap {
            Heap::Board(diagram) => diagram.last_move(),
            _ => None,
        });
        Some(joined(moves, ", ")).filter(|names| !names.is_empty())
    }

    #[doc(hidden)]
    pub fn json(&self) -> String {
        format!("[{}]", joined(self.0.iter().map(Heap::json), ","))
    }
}

impl<const N: usize> From<[u64; N]> for Position {
    fn from(sizes: [u64; N]) -> Self {
        sizes.into_iter().collect()
    }
}

impl FromIterator<u64> for Position {
    fn from_iter<I: IntoIterator<Item = u64>>(sizes: I) -> Self {
        sizes.into_iter().map(BigUint::from).collect()
    }
}

impl FromIterator<BigUint> for Position {
    fn from_iter<I: IntoIterator<Item = BigUint>>(sizes: I) -> Self {
        Self(sizes.into_iter().map(Heap::Size).collect())
    }
}

impl FromIterator<Heap> for Position {
    fn from_iter<I: IntoIterator<Item = Heap>>(heaps: I) -> Self {
        Self(heaps.into_iter().collect())
    }
}

impl fmt::Display for Heap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size(size) if let Ok(small) = u64::try_from(size) => small.fmt(f),
            Self::Size(size) => size.fmt(f),
            Self::Split(pieces) => write!(f, "[{}]", joined(pieces, ",")),
            Self::Pieces(pieces) => {
                write!(
                    f,
                    "[{}]",
                    joined(pieces.iter().map(|piece| format!("({})", joined(piece, ","))), ",")
                )
            }
            Self::Sum(positions) => {
                let comma = |position: &Position| if position.0.len() == 1 { "," } else { "" };
                let enclosed = |position: &Position| {
                    format!(
                        "({}{})",
                        joined(position.0.iter().map(Self::json), ","),
                        comma(position)
                    )
                };
                write!(f, "[{}]", joined(positions.iter().map(enclosed), ","))
            }
            Self::Board(diagram) => diagram.fmt(f),
            Self::Vertex(name) => f.write_str(&quoted_if_needed(name)),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.iter().format(" "))
    }
}
