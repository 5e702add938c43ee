//! From a position as users write it to a shape over plain numbers, and back.
//!
//! A vertex becomes its number. A split heap becomes a sum, whose further pieces are new heaps after the last.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::rulesets::{Graph, Ruleset, Shared};
use super::{Game, Heap, Operator, Position, Shape};
use crate::error::{Error, Result};
use crate::words::{excerpt, quoted_if_needed};

/// The heaps that one move changes, each with the pieces that it leaves.
pub type Change = Vec<(usize, Vec<BigUint>)>;

#[derive(Clone, Debug)]
pub struct Setting {
    pub shape: Shape,
    pub sizes: Vec<BigUint>,
    /// For each heap as it was written.
    written: Vec<Written>,
}

#[derive(Clone, Debug, Default)]
struct Written {
    /// Its game, if that has no other heap and is not Nim.
    ruleset: Option<Arc<Ruleset>>,
    /// If it was written as split, the heaps that are its pieces.
    pieces: Option<Vec<usize>>,
}

impl Setting {
    /// For a shape whose heaps are all numbers.
    pub fn plain(shape: Shape, sizes: Vec<BigUint>) -> Self {
        Self { written: vec![Written::default(); sizes.len()], shape, sizes }
    }

    pub fn new(game: &Game, heaps: &[Heap]) -> Result<Self> {
        if let Some(sizes) = game.sizes_in_lone_list(heaps) {
            return Self::new(game, &sizes.iter().cloned().map(Heap::Size).collect::<Vec<_>>());
        }
        let mut setting = Self::plain(Shape::nim(0..0), vec![BigUint::ZERO; heaps.len()]);
        let mut failure = None;
        setting.shape = game.shape(heaps.len())?.with_leaves(&mut |leaf| {
            setting.enter(leaf, heaps).unwrap_or_else(|error| {
                failure.get_or_insert(error);
                leaf.clone()
            })
        });
        failure.map_or(Ok(setting), Err)
    }

    fn enter(&mut self, leaf: &Shape, heaps: &[Heap]) -> Result<Shape> {
        let own = leaf.groups().concat();
        for &heap in &own {
            if let (Shape::Played(ruleset, _), 1) = (leaf, own.len()) {
                self.written[heap].ruleset = Some(ruleset.clone());
            }
            self.sizes[heap] = match (&heaps[heap], self.graph(heap)) {
                (Heap::Size(size), None) => size.clone(),
                (Heap::Size(size), Some(graph)) => vertex(graph, &size.to_string())?,
                (Heap::Vertex(name), Some(graph)) => vertex(graph, name)?,
                (Heap::Split(pieces), None) if own.len() == 1 => {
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

    pub fn graph(&self, heap: usize) -> Option<&Shared<Graph>> {
        match self.written.get(heap)?.ruleset.as_deref()? {
            Ruleset::Graph(graph) => Some(graph),
            _ => None,
        }
    }

    /// Whether the heap was written as a plain size.
    pub fn is_number(&self, heap: usize) -> bool {
        self.graph(heap).is_none() && self.written[heap].pieces.is_none()
    }

    /// The pieces of each heap, rising, without those of 0 that have no move.
    #[cfg(feature = "cli")]
    pub fn pieces(&self) -> Vec<Vec<BigUint>> {
        let of = |(heap, Written { ruleset, pieces }): (usize, &Written)| {
            let own = pieces.as_deref().unwrap_or(std::slice::from_ref(&heap)).iter();
            let is_dead = ruleset.as_ref().is_none_or(|ruleset| ruleset.zero_is_dead());
            let mut own: Vec<_> = own
                .map(|&piece| self.sizes[piece].clone())
                .filter(|size| !is_dead || size.bits() > 0)
                .collect();
            own.sort_unstable();
            own
        };
        self.written.iter().enumerate().map(of).collect()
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

    /// The position with these sizes, after `change`.
    pub fn position(&self, sizes: &[BigUint], change: &Change) -> Position {
        let left = |heap: usize| match change.iter().find(|(changed, _)| *changed == heap) {
            Some((_, pieces)) => &pieces[..],
            None => std::slice::from_ref(&sizes[heap]),
        };
        let spell = |(heap, Written { ruleset, pieces }): (usize, &Written)| {
            if change.is_empty() && self.is_number(heap) {
                return Heap::Size(sizes[heap].clone());
            }
            let own = pieces.as_deref().unwrap_or(std::slice::from_ref(&heap));
            let mut pieces: Vec<_> = own.iter().flat_map(|&piece| left(piece)).cloned().collect();
            if pieces.len() != 1 && ruleset.as_ref().is_none_or(|ruleset| ruleset.zero_is_dead()) {
                pieces.retain(|piece| *piece != BigUint::ZERO);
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
        };
        self.written.iter().enumerate().map(spell).collect()
    }
}

fn vertex(graph: &Graph, name: &str) -> Result<BigUint> {
    graph.vertex(name).map(BigUint::from).ok_or_else(|| {
        let names = (0..graph.vertex_count().min(100_000)).map(|vertex| graph.name(vertex));
        let is_near = |other: &&str| {
            other.len().abs_diff(name.len()) <= 1
                && name.len() < 100
                && (other.eq_ignore_ascii_case(name)
                    || name.len() > 2 && strsim::damerau_levenshtein(other, name) == 1)
        };
        let hint = names
            .into_iter()
            .find(is_near)
            .map(|near| format!("; did you mean `{}`?", excerpt(near)));
        let name = excerpt(&quoted_if_needed(name));
        Error::bad_input(format!("the graph has no vertex `{name}`{}", hint.unwrap_or_default()))
    })
}
