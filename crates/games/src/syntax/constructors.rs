//! Games from numbers, sets and edges, with no text for the caller to write.
//!
//! Each is spelt as the user would have typed it and then read. So it has the same limits and messages, equals the
//! game that was typed, and has a name that reads back.

use std::sync::Arc;

use grundy_base::budget::Budget;
use grundy_base::error::{Error, Result};
use grundy_base::words::{excerpt, joined, json_string};

use super::scanner::Scanner;
use crate::game::rulesets::{GraphBuilder, Vector};
use crate::game::{Axis, Game, Tree};

impl Game {
    /// The subtraction game in which a move takes one of these amounts.
    ///
    /// ```
    /// use grundy::Game;
    ///
    /// assert_eq!(Game::subtraction([1, 3, 4])?, "sub(1,3,4)".parse()?);
    /// assert_eq!(Game::octal(&[0, 7, 7])?, "octal(0.77)".parse()?);
    /// assert_eq!(Game::simplicial([[0, 1], [1, 2]])?, "simplicial({1,2},{2,3})".parse()?);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no amount, or one is 0.
    pub fn subtraction(amounts: impl IntoIterator<Item = u64>) -> Result<Self> {
        format!("sub({})", joined(amounts, ",")).parse()
    }

    /// The game in which a move takes any amount but these.
    ///
    /// # Errors
    ///
    /// If there is no amount, or one is 0.
    pub fn all_but(amounts: impl IntoIterator<Item = u64>) -> Result<Self> {
        format!("allbut({})", joined(amounts, ",")).parse()
    }

    /// The octal or hexadecimal game with these digits, of which the first stands before the dot.
    ///
    /// # Errors
    ///
    /// Unless the first digit is 0, 4, 8 or 12, and each of the others is below 16.
    pub fn octal(digits: &[u8]) -> Result<Self> {
        match digits {
            [first, rest @ ..] if rest.iter().all(|&digit| digit < 16) => {
                let rest = rest.iter().map(|digit| format!("{digit:x}"));
                format!("octal({first:x}.{})", joined(rest, "")).parse()
            }
            _ => Err(Error::bad_input(
                "a code has a digit before its dot, and after it only the digits 0 to 15",
            )),
        }
    }

    /// The game in which a move subtracts one of the vectors in `once`, or any positive multiple of one in
    /// `repeated`.
    ///
    /// # Errors
    ///
    /// If there is no vector, if their lengths differ, or if play could go on for ever.
    pub fn vectors(once: &[Vec<i64>], repeated: &[Vec<i64>]) -> Result<Self> {
        let once = once.iter().map(|entries| Vector { entries: entries.clone(), repeats: false });
        let repeated =
            repeated.iter().map(|entries| Vector { entries: entries.clone(), repeats: true });
        format!("vectors({})", joined(once.chain(repeated), ", ")).parse()
    }

    /// Moore's Nim, in which a move lowers at least one of the `heaps` and at most `most`.
    ///
    /// # Errors
    ///
    /// Unless 1 ≤ `most` ≤ `heaps` ≤ 1000.
    pub fn moore(heaps: usize, most: usize) -> Result<Self> {
        format!("moore({heaps},{most})").parse()
    }

    /// Exact Nim, in which a move lowers exactly `count` of the `heaps`.
    ///
    /// # Errors
    ///
    /// Unless 1 ≤ `count` ≤ `heaps` ≤ 1000.
    pub fn exact(heaps: usize, count: usize) -> Result<Self> {
        format!("exact({heaps},{count})").parse()
    }

    /// Nim in which a move lowers one or more heaps of one of these sets. The heaps count from 0.
    ///
    /// # Errors
    ///
    /// If there is no set, if one is empty, or if there are over 1000 heaps.
    pub fn simplicial(sets: impl IntoIterator<Item: IntoIterator<Item = usize>>) -> Result<Self> {
        format!("simplicial({})", spelt_sets(sets)).parse()
    }

    /// Nim in which a move lowers every heap of one of these sets. The heaps count from 0.
    ///
    /// # Errors
    ///
    /// As for [`simplicial`](Self::simplicial).
    pub fn hypergraph(sets: impl IntoIterator<Item: IntoIterator<Item = usize>>) -> Result<Self> {
        format!("hypergraph({})", spelt_sets(sets)).parse()
    }

    /// The game in which a move follows an edge. Each item of `successors` is a vertex, and the vertices that it
    /// has an edge to. `name` stands where the name of a file would.
    ///
    /// # Errors
    ///
    /// If there is no vertex, or if the graph has a cycle or is too large.
    pub fn graph<V: AsRef<str>>(
        name: &str,
        successors: impl IntoIterator<Item = (V, impl IntoIterator<Item = V>)>,
    ) -> Result<Self> {
        let budget = Budget::new(None);
        let mut builder = GraphBuilder::new(budget.charge());
        for (from, successors) in successors {
            let from = builder.vertex(from.as_ref())?;
            for to in successors {
                let to = builder.vertex(to.as_ref())?;
                builder.edge(from, to)?;
            }
        }
        Ok(Self(Tree::Named(format!("graph({})", json_string(name)), Arc::new(builder.finish()?))))
    }
}

/// In text the heaps count from 1.
fn spelt_sets(sets: impl IntoIterator<Item: IntoIterator<Item = usize>>) -> String {
    let spelt = sets
        .into_iter()
        .map(|set| format!("{{{}}}", joined(set.into_iter().map(|heap| heap as u128 + 1), ",")));
    joined(spelt, ",")
}

impl Axis {
    /// The same sizes, for a heap that formulas and files call by this name.
    ///
    /// # Errors
    ///
    /// Unless the name is a letter, and then letters, digits and `_`.
    pub fn named(self, name: &str) -> Result<Self> {
        if Scanner::new(name).take_name() != Some(name) {
            return Err(Error::bad_input(format!(
                "`{}` cannot name a heap; a name is a letter, and then letters, digits and `_`",
                excerpt(name)
            )));
        }
        Ok(Self { name: Some(name.to_string()), ..self })
    }
}
