//! From a position as users write it to a shape over plain numbers, and back.
//!
//! A vertex becomes its number. A split heap becomes a sum, whose further pieces are new heaps after the last.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::rulesets::{Graph, Ruleset};
use super::{Change, Game, Heap, Operator, Position, Shape};
use crate::error::{Error, Result};
use crate::words::{excerpt, quoted_if_needed};

/// `kayles + nim` at `[2,4] 3` is encoded as `(kayles + kayles) + nim` on the heaps 0, 2 and 1 of the sizes 2, 3, 4.
#[derive(Clone, Debug)]
pub struct EncodedPosition {
    pub shape: Shape,
    pub sizes: Vec<BigUint>,
    /// For each heap as it was written.
    written: Vec<Written>,
}

#[derive(Clone, Debug, Default)]
struct Written {
    /// Its game, if that has no other heap and is not Nim.
    ruleset: Option<Arc<dyn Ruleset>>,
    /// If it was written as split, the heaps that are its pieces.
    pieces: Option<Vec<usize>>,
}

impl EncodedPosition {
    /// For a shape whose heaps are all numbers.
    pub fn plain(shape: Shape, sizes: Vec<BigUint>) -> Self {
        Self { written: vec![Written::default(); sizes.len()], shape, sizes }
    }

    pub fn new(game: &Game, heaps: &[Heap]) -> Result<Self> {
        if let Some(sizes) = game.sizes_in_lone_list(heaps) {
            return Self::new(game, &sizes.iter().cloned().map(Heap::Size).collect::<Vec<_>>());
        }
        let mut encoded = Self::plain(Shape::nim(0..0), vec![BigUint::ZERO; heaps.len()]);
        let mut failure = None;
        encoded.shape = game.shape(heaps.len())?.with_leaves(&mut |leaf| {
            encoded.enter(leaf, heaps).unwrap_or_else(|error| {
                failure.get_or_insert(error);
                leaf.clone()
            })
        });
        failure.map_or(Ok(encoded), Err)
    }

    fn enter(&mut self, leaf: &Shape, heaps: &[Heap]) -> Result<Shape> {
        let places = leaf.heaps();
        for &heap in &places {
            if let (Shape::Played(ruleset, _), 1) = (leaf, places.len()) {
                self.written[heap].ruleset = Some(ruleset.clone());
            }
            self.sizes[heap] = match (&heaps[heap], self.graph(heap)) {
                (Heap::Size(size), None) => size.clone(),
                (Heap::Size(size), Some(graph)) => vertex(graph, &size.to_string())?,
                (Heap::Vertex(name), Some(graph)) => vertex(graph, name)?,
                (Heap::Split(pieces), None) if places.len() == 1 => {
                    return Ok(self.enter_split(leaf, heap, pieces));
                }
                (given, _) => {
                    let wanted = if self.graph(heap).is_some() { "a vertex" } else { "a number" };
                    let message = format!("heap {} must be {wanted}, but is `{given}`", heap + 1);
                    return Err(Error::bad_input(message));
                }
            };
        }
        Ok(leaf.clone())
    }

    fn enter_split(&mut self, leaf: &Shape, heap: usize, pieces: &[BigUint]) -> Shape {
        let numbers: Vec<_> =
            [heap].into_iter().chain(self.sizes.len()..).take(pieces.len()).collect();
        if let Some((first, rest)) = pieces.split_first() {
            self.sizes[heap] = first.clone();
            self.sizes.extend_from_slice(rest);
        }
        let part = |&piece: &usize| match leaf {
            Shape::Played(ruleset, _) => Shape::Played(ruleset.clone(), vec![piece]),
            _ => Shape::Nim(vec![piece]),
        };
        let sum = Shape::of(Operator::Disjunctive, numbers.iter().map(part).collect());
        self.written[heap].pieces = Some(numbers);
        sum
    }

    pub fn graph(&self, heap: usize) -> Option<&Graph> {
        self.written.get(heap)?.ruleset.as_deref()?.of_family()
    }

    /// Whether the heap was written as a plain size.
    pub fn is_number(&self, heap: usize) -> bool {
        self.graph(heap).is_none() && self.written[heap].pieces.is_none()
    }

    /// The pieces of each heap, rising, without those of 0 that have no move.
    pub fn pieces(&self) -> Vec<Vec<BigUint>> {
        let pieces = |heap: usize| {
            let zero_is_dead = self.zero_is_dead(heap);
            let sizes = self.pieces_of(heap).into_iter().map(|piece| self.sizes[piece].clone());
            sizes.filter(|size| !(zero_is_dead && size.is_zero())).sorted().collect()
        };
        (0..self.written.len()).map(pieces).collect()
    }

    /// The pieces that equal an earlier piece of their heap. A move in one of them is nothing new.
    pub fn twins(&self) -> Vec<bool> {
        let mut twins = vec![false; self.sizes.len()];
        for pieces in self.written.iter().filter_map(|written| written.pieces.as_ref()) {
            let mut seen = std::collections::HashSet::new();
            pieces.iter().for_each(|&piece| twins[piece] = !seen.insert(&self.sizes[piece]));
        }
        twins
    }

    /// The position as users write it.
    pub fn position(&self) -> Position {
        self.with_sizes(&self.sizes)
    }

    /// The position of the same form that has these sizes.
    pub fn with_sizes(&self, sizes: &[BigUint]) -> Position {
        let spell = |heap: usize| {
            if self.is_number(heap) {
                return Heap::Size(sizes[heap].clone());
            }
            self.spell(
                heap,
                self.pieces_of(heap).into_iter().map(|piece| sizes[piece].clone()).collect(),
            )
        };
        (0..self.written.len()).map(spell).collect()
    }

    /// The position that a move leads to.
    pub fn after(&self, change: &Change) -> Position {
        let left = |piece: usize| match change.iter().find(|(changed, _)| *changed == piece) {
            Some((_, pieces)) => pieces.clone(),
            None => vec![self.sizes[piece].clone()],
        };
        let spell = |heap: usize| {
            self.spell(heap, self.pieces_of(heap).into_iter().flat_map(left).collect())
        };
        (0..self.written.len()).map(spell).collect()
    }

    /// A written heap that now has these pieces.
    fn spell(&self, heap: usize, mut pieces: Vec<BigUint>) -> Heap {
        if pieces.len() != 1 && self.zero_is_dead(heap) {
            pieces.retain(|piece| !piece.is_zero());
            pieces.resize(pieces.len().max(1), BigUint::ZERO);
        }
        pieces.sort_unstable();
        match (<[_; 1]>::try_from(pieces), self.graph(heap)) {
            (Ok([size]), None) => Heap::Size(size),
            (Ok([vertex]), Some(graph)) => {
                let number = vertex.to_u64().expect("a graph has at most 2^31 vertices");
                Heap::Vertex(graph.name(number).to_string())
            }
            (Err(pieces), _) => Heap::Split(pieces),
        }
    }

    /// The heaps of the shape that a written heap stands for.
    fn pieces_of(&self, heap: usize) -> Vec<usize> {
        self.written[heap].pieces.clone().unwrap_or_else(|| vec![heap])
    }

    fn zero_is_dead(&self, heap: usize) -> bool {
        self.written[heap].ruleset.as_ref().is_none_or(|ruleset| ruleset.zero_is_dead())
    }
}

fn vertex(graph: &Graph, name: &str) -> Result<BigUint> {
    /// These keep the search for a hint quick.
    const MOST_NAMES_TRIED: usize = 100_000;
    const MOST_BYTES_COMPARED: usize = 99;
    if let Some(vertex) = graph.vertex(name) {
        return Ok(vertex.into());
    }
    let is_near = |other: &&str| {
        let is_comparable =
            other.len().abs_diff(name.len()) <= 1 && name.len() <= MOST_BYTES_COMPARED;
        is_comparable
            && (other.eq_ignore_ascii_case(name)
                || name.len() > 2 && strsim::damerau_levenshtein(other, name) == 1)
    };
    let near = graph.names().take(MOST_NAMES_TRIED).find(is_near);
    let hint = near.map_or(String::new(), |near| format!("; did you mean `{}`?", excerpt(near)));
    let name = excerpt(&quoted_if_needed(name));
    Err(Error::bad_input(format!("the graph has no vertex `{name}`{hint}")))
}
