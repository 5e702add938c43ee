//! From a position as users write it to a shape over plain numbers, and back.
//!
//! A vertex becomes its number. A split heap becomes a sum, whose further pieces are new heaps after the last. So do the
//! pieces of a rule of several heaps, and the number of a board.

use std::ops::Range;
use std::sync::Arc;

use grundy_base::error::{Error, Result};
use grundy_base::order::Ordered;
use grundy_base::words::{counted, excerpt, quoted_if_needed};
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::boards::{BoardGame, NumberedBoards};
use super::pieces::{columns_of, is_empty_piece, pieces_of, tidy};
use super::rulesets::{Graph, Ruleset};
use super::{Change, Game, Heap, Operator, Position, Shape};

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
    /// Its game, if that can be in pieces and is not Nim.
    ruleset: Option<Arc<dyn Ruleset>>,
    /// If it was written as split, the heaps that stand for it in each piece.
    pieces: Option<Vec<usize>>,
    /// If it is of a game of boards, that game, and the heap that holds the board's number.
    boards: Option<(Arc<NumberedBoards>, usize)>,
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
        let heaps = &game.spread(heaps);
        let mut encoded = Self::plain(Shape::nim(0..0), vec![BigUint::ZERO; heaps.len()]);
        let mut failure = None;
        encoded.shape = game.shape(heaps.len())?.with_leaves(&mut |leaf| {
            let places = leaf.heaps();
            let is_drawn = matches!(heaps[places[0]], Heap::Board(_));
            let entered = match game.board_game_at(places[0]) {
                Some(boards) if is_drawn || leaf.has_boards() => {
                    encoded.enter_board(boards, places, heaps)
                }
                _ => encoded.enter(leaf, heaps),
            };
            entered.unwrap_or_else(|error| {
                failure.get_or_insert(error);
                leaf.clone()
            })
        });
        failure.map_or(Ok(encoded), Err)
    }

    fn enter_board(
        &mut self,
        game: BoardGame,
        mut places: Vec<usize>,
        heaps: &[Heap],
    ) -> Result<Shape> {
        let boards = Arc::new(NumberedBoards::new(game));
        let mut number = 0;
        for &heap in &places {
            self.written[heap].boards = Some((boards.clone(), self.sizes.len()));
            match &heaps[heap] {
                Heap::Size(_) | Heap::Split(_) if let Some(refusal) = game.refusal_of_numbers() => {
                    return Err(refusal);
                }
                Heap::Size(size) => self.sizes[heap].clone_from(size),
                Heap::Board(diagram) if heaps[heap] == heaps[places[0]] => {
                    number = boards.number_of(game.in_own_form(diagram.clone())?.figure).0
                }
                given => {
                    let wanted = if heap == places[0] { "a number or a board" } else { "a number" };
                    return Err(Error::bad_input(format!(
                        "heap {} must be {wanted}, but is `{}`",
                        heap + 1,
                        excerpt(&given.to_string())
                    )));
                }
            }
        }
        places.push(self.sizes.len());
        self.sizes.push(number.into());
        Ok(Shape::Played(boards, places))
    }

    fn enter(&mut self, leaf: &Shape, heaps: &[Heap]) -> Result<Shape> {
        let places = leaf.heaps();
        for &heap in &places {
            if let Shape::Played(ruleset, _) = leaf
                && ruleset.has_pieces()
            {
                self.written[heap].ruleset = Some(ruleset.clone());
            }
        }
        if let Heap::Pieces(pieces) = &heaps[places[0]]
            && places.len() > 1
            && leaf.has(|ruleset| ruleset.may_split())
        {
            return match pieces.iter().find(|piece| piece.len() != places.len()) {
                None => Ok(self.enter_pieces(leaf, pieces)),
                Some(piece) => Err(Error::bad_input(format!(
                    "a piece has {}, but its rule has {}",
                    counted(piece.len() as u64, "heap"),
                    places.len()
                ))),
            };
        }
        for &heap in &places {
            self.sizes[heap] = match (&heaps[heap], self.graph(heap)) {
                (Heap::Size(size), None) => size.clone(),
                (Heap::Size(size), Some(graph)) => vertex(graph, &size.to_string())?,
                (Heap::Vertex(name), Some(graph)) => vertex(graph, name)?,
                (Heap::Split(pieces), None) if places.len() == 1 => {
                    return Ok(self.enter_pieces(leaf, &pieces_of(&[pieces])));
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

    fn enter_pieces(&mut self, leaf: &Shape, pieces: &[Vec<BigUint>]) -> Shape {
        let places = leaf.heaps();
        let mut numbers = Vec::new();
        if let Some((first, rest)) = pieces.split_first() {
            places.iter().zip(first).for_each(|(&heap, size)| self.sizes[heap] = size.clone());
            numbers.push(places.clone());
            for piece in rest {
                numbers.push((self.sizes.len()..).take(piece.len()).collect());
                self.sizes.extend_from_slice(piece);
            }
        }
        for (&heap, column) in places.iter().zip(columns_of(&numbers, places.len())) {
            self.written[heap].pieces = Some(column);
        }
        let part = |heaps: Vec<usize>| match leaf {
            Shape::Played(ruleset, _) => Shape::Played(ruleset.clone(), heaps),
            _ => Shape::Nim(heaps),
        };
        Shape::of(Operator::Disjunctive, numbers.into_iter().map(part).collect())
    }

    pub fn graph(&self, heap: usize) -> Option<&Graph> {
        self.written.get(heap)?.ruleset.as_deref()?.graph()
    }

    /// Whether the heap was written as a plain size.
    pub fn is_number(&self, heap: usize) -> bool {
        self.graph(heap).is_none() && self.written[heap].pieces.is_none() && !self.is_drawn(heap)
    }

    /// Whether the heap was written as a board.
    pub fn is_drawn(&self, heap: usize) -> bool {
        self.written[heap]
            .boards
            .as_ref()
            .is_some_and(|(_, holder)| self.sizes[*holder] != BigUint::ZERO)
    }

    /// The written heaps, with those together that split together.
    fn units(&self) -> impl Iterator<Item = Range<usize>> {
        let from = |first: usize| {
            let Written { ruleset, boards, .. } = self.written.get(first)?;
            let of_board = boards.as_ref().map(|(boards, _)| boards.game.heaps());
            Some(
                first
                    ..first
                        + of_board.or(ruleset.as_ref().map(|ruleset| ruleset.heaps())).unwrap_or(1),
            )
        };
        std::iter::successors(from(0), move |unit| from(unit.end))
    }

    /// The heaps of the shape that make up each piece of a unit.
    fn heaps_of_pieces(&self, unit: Range<usize>) -> Vec<Vec<usize>> {
        let column = |heap: usize| self.written[heap].pieces.clone().unwrap_or_else(|| vec![heap]);
        pieces_of(&unit.map(column).collect_vec())
    }

    /// For each heap, its size in each piece. The pieces rise, and those that are empty and have no move are left out.
    pub fn pieces(&self) -> Vec<Vec<BigUint>> {
        let columns = |unit: Range<usize>| {
            let zero_is_dead = self.zero_is_dead(unit.start);
            let sizes = |heaps: Vec<usize>| {
                heaps.into_iter().map(|heap| self.sizes[heap].clone()).collect_vec()
            };
            let pieces = self.heaps_of_pieces(unit.clone()).into_iter().map(sizes);
            let pieces = pieces.filter(|piece| !(zero_is_dead && is_empty_piece(piece)));
            columns_of(&pieces.ordered().collect_vec(), unit.len())
        };
        self.units().flat_map(columns).collect()
    }

    /// The heaps of the pieces that equal an earlier piece beside them. A move in one of them is nothing new.
    pub fn twins(&self) -> Vec<bool> {
        let mut twins = vec![false; self.sizes.len()];
        for unit in self.units().filter(|unit| self.written[unit.start].pieces.is_some()) {
            let mut seen = std::collections::HashSet::new();
            for heaps in self.heaps_of_pieces(unit) {
                let is_twin =
                    !seen.insert(heaps.iter().map(|&heap| &self.sizes[heap]).collect_vec());
                heaps.into_iter().for_each(|heap| twins[heap] = is_twin);
            }
        }
        twins
    }

    /// The position as users write it.
    pub fn position(&self) -> Position {
        self.with_sizes(&self.sizes)
    }

    /// The position of the same form that has these sizes.
    pub fn with_sizes(&self, sizes: &[BigUint]) -> Position {
        if (0..self.written.len()).all(|heap| self.is_number(heap)) {
            return sizes[..self.written.len()].iter().cloned().collect();
        }
        self.spelt(|heap| vec![sizes[heap].clone()])
    }

    /// The position that a move leads to.
    pub fn after(&self, change: &Change) -> Position {
        self.spelt(|heap| match change.iter().find(|(changed, _)| *changed == heap) {
            Some((_, column)) => column.clone(),
            None => vec![self.sizes[heap].clone()],
        })
    }

    /// `left` gives the column that each heap of the shape has become.
    fn spelt(&self, left: impl Fn(usize) -> Vec<BigUint>) -> Position {
        let mut heaps = Vec::new();
        for unit in self.units() {
            if let Some((boards, holder)) = &self.written[unit.start].boards
                && let Some(number @ 1..) = left(*holder)[0].to_u64()
            {
                heaps.push(Heap::Board(Arc::unwrap_or_clone(boards.board_numbered(number))));
                continue;
            }
            if self.is_number(unit.start) && left(unit.start).len() == 1 {
                heaps.extend(unit.flat_map(&left).map(Heap::Size));
                continue;
            }
            let pieces_left =
                |heaps: Vec<usize>| pieces_of(&heaps.into_iter().map(&left).collect_vec());
            let pieces = self.heaps_of_pieces(unit.clone()).into_iter().flat_map(pieces_left);
            let mut pieces = pieces.flatten().collect_vec();
            tidy(&mut pieces, unit.len(), || self.zero_is_dead(unit.start));
            match self.graph(unit.start) {
                Some(graph) => {
                    let number = pieces[0].to_u64().expect("a graph has at most 2^31 vertices");
                    heaps.push(Heap::Vertex(graph.name(number).to_string()));
                }
                None if pieces.len() == unit.len() => {
                    heaps.extend(pieces.into_iter().map(Heap::Size))
                }
                None if unit.len() == 1 => heaps.push(Heap::Split(pieces)),
                None => {
                    heaps.push(Heap::Pieces(pieces.chunks(unit.len()).map(<[_]>::to_vec).collect()))
                }
            }
        }
        heaps.into_iter().collect()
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
