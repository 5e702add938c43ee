//! What a game is: its tree, its positions, and the normal form that recognises it under another spelling.

mod axis;
mod position;
mod quantity;
mod shape;

use std::{fmt, ops};

pub use axis::Axis;
pub(crate) use axis::{Extent, heap_names};
pub use position::{Heap, Position};
pub use quantity::Quantity;
pub(crate) use shape::{AuxiliaryHeaps, Operator, Shape};

use crate::error::{Error, Result};
use crate::words::counted;

/// The deepest nesting of compounds or parentheses.
pub(crate) const MAX_NESTING: usize = 200;
/// The most games in one compound. Listing moves recurses once for each.
const MAX_PARTS: usize = 1000;

/// An impartial game, parsed from text or composed with `+` (disjunctive) and `|` (selective).
///
/// ```
/// use grundy::Game;
///
/// let composed = Game::nim() | (Game::nim() + Game::nim());
/// assert_eq!(composed, "NIM ⊞ (nim ⊕ nim)".parse()?);
/// assert_eq!(composed.to_string(), "nim | (nim + nim)");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game(pub(crate) Tree);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tree {
    Nim,
    /// Auxiliary Nim, with the number of its Nim heaps if that was given.
    Auxiliary(Option<usize>),
    Compound(Operator, Vec<Tree>),
}

impl Game {
    /// Nim: one heap inside a compound, and any number on its own.
    pub fn nim() -> Self {
        Self(Tree::Nim)
    }

    /// Auxiliary Nim, `nim | (nim + … + nim)`: three heaps inside a compound, and any number on its own.
    pub fn aux() -> Self {
        Self(Tree::Auxiliary(None))
    }

    /// The game's structure when it is played on `heaps` heaps.
    pub(crate) fn shape(&self, heaps: usize) -> Result<Shape> {
        let mut numbers = 0..;
        let takes = match self.0 {
            Tree::Nim if heaps > 0 => return Ok(Shape::nim(0..heaps)),
            Tree::Auxiliary(None) if heaps > 0 => {
                return Ok(Tree::Auxiliary(Some(heaps - 1)).expand(&mut numbers));
            }
            Tree::Nim | Tree::Auxiliary(None) => "1 heap or more".to_string(),
            _ => match self.0.heaps(0, &mut 0)? {
                needed if needed == heaps => return Ok(self.0.expand(&mut numbers)),
                needed => counted(needed as u64, "heap"),
            },
        };
        let given = if heaps == 1 { "was" } else { "were" };
        Err(Error::bad_input(format!("`{self}` takes {takes}, but {heaps} {given} given")))
    }

    fn compound(self, operator: Operator, other: Self) -> Self {
        let mut parts = match self.0 {
            Tree::Compound(same, parts) if same == operator => parts,
            tree => vec![tree],
        };
        parts.push(other.0);
        Self(Tree::Compound(operator, parts))
    }
}

impl Tree {
    /// Counts the heaps, and holds the tree to the limits that keep recursion over it shallow.
    fn heaps(&self, nesting: usize, parts_seen: &mut usize) -> Result<usize> {
        let Self::Compound(_, parts) = self else {
            *parts_seen += 1;
            return match self {
                _ if *parts_seen > MAX_PARTS => {
                    Err(Error::too_large(format!("a compound may have at most {MAX_PARTS} parts")))
                }
                Self::Auxiliary(nim_heaps) => Ok(1 + nim_heaps.unwrap_or(2)),
                _ => Ok(1),
            };
        };
        if nesting > MAX_NESTING {
            return Err(Error::too_large(format!("nesting may be at most {MAX_NESTING} deep")));
        }
        parts.iter().map(|part| part.heaps(nesting + 1, parts_seen)).sum()
    }

    fn expand(&self, numbers: &mut ops::RangeFrom<usize>) -> Shape {
        let mut nim = |heaps| Shape::nim(numbers.by_ref().take(heaps));
        match self {
            Self::Nim => nim(1),
            Self::Auxiliary(nim_heaps) => {
                Shape::Compound(Operator::Selective, vec![nim(1), nim(nim_heaps.unwrap_or(2))])
            }
            Self::Compound(operator, parts) => {
                Shape::Compound(*operator, parts.iter().map(|part| part.expand(numbers)).collect())
            }
        }
    }
}

impl ops::Add for Game {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.compound(Operator::Disjunctive, other)
    }
}

impl ops::BitOr for Game {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.compound(Operator::Selective, other)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nim => f.write_str("nim"),
            Self::Auxiliary(None) => f.write_str("aux"),
            Self::Auxiliary(Some(nim_heaps)) => write!(f, "aux({nim_heaps})"),
            Self::Compound(operator, parts) => {
                parts.iter().enumerate().try_for_each(|(i, part)| {
                    if i > 0 {
                        write!(f, " {} ", operator.signs()[0])?;
                    }
                    match part {
                        Self::Compound(..) => write!(f, "({part})"),
                        _ => write!(f, "{part}"),
                    }
                })
            }
        }
    }
}
