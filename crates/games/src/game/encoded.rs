//! From a position as users write it to a shape over plain numbers, and back.
//!
//! A vertex becomes its number. A split heap becomes a sum, whose further pieces are new heaps after the last. So do the
//! pieces of a rule of several heaps, and the number of a board or a list.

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
use super::rulesets::{Graph, HEAP_LIMIT, ListRule, NumberedLists, Ruleset};
use super::{Change, Game, Heap, Operator, Position, Shape, Tree};

/// `kayles + nim` at `[2,4] 3` is encoded as `(kayles + kayles) + nim` on the heaps 0, 2 and 1 of the sizes 2, 3, 4.
#[derive(Clone, Debug)]
pub struct EncodedPosition {
    pub shape: Shape,
    pub sizes: Vec<BigUint>,
    /// For each heap as it was written.
    written: Vec<Written>,
    /// If it was written as a sum of positions instead, each with its first heap in the whole.
    summands: Vec<(Self, usize)>,
}

#[derive(Clone, Debug, Default)]
struct Written {
    /// Its game, if that can be in pieces and is not Nim.
    ruleset: Option<Arc<dyn Ruleset>>,
    /// If it was written as split, the heaps that stand for it in each piece.
    pieces: Option<Vec<usize>>,
    /// If it is of a game of boards, that game, and the heap that holds the board's number.
    boards: Option<(Arc<NumberedBoards>, usize)>,
    list: Option<WrittenList>,
}

#[derive(Clone, Debug)]
struct WrittenList {
    lists: Arc<NumberedLists>,
    /// Of the shape.
    heaps: Vec<usize>,
    /// Whether it is the whole position, which then needs no brackets.
    is_alone: bool,
}

impl EncodedPosition {
    /// For a shape whose heaps are all numbers.
    pub fn plain(shape: Shape, sizes: Vec<BigUint>) -> Self {
        Self { written: vec![Written::default(); sizes.len()], shape, sizes, summands: Vec::new() }
    }

    pub fn new(game: &Game, heaps: &[Heap]) -> Result<Self> {
        if let Some(sizes) = game.sizes_in_lone_list(heaps) {
            return Self::new(game, &sizes.iter().cloned().map(Heap::Size).collect::<Vec<_>>());
        }
        if let Some(positions) = game.summands(heaps) {
            return Self::of_sum(game, positions);
        }
        let heaps = &game.spread(heaps);
        let mut encoded = Self::plain(Shape::nim(0..0), vec![BigUint::ZERO; heaps.len()]);
        if let Tree::Lists(rule) = &game.0
            && (heaps.len() == 1
                || heaps.iter().all(|heap| matches!(heap, Heap::Size(_))) && !heaps.is_empty())
        {
            encoded.shape = encoded.enter_list(rule, (0..heaps.len()).collect(), heaps, true)?;
            return Ok(encoded);
        }
        let mut failure = None;
        encoded.shape = game.shape(heaps.len())?.with_leaves(&mut |leaf| {
            let places = leaf.heaps();
            let is_drawn = matches!(heaps[places[0]], Heap::Board(_));
            let entered = match game.board_game_at(places[0]) {
                Some(boards) if is_drawn || leaf.has_boards() => {
                    encoded.enter_board(boards, places, heaps)
                }
                _ if let Some(lists) = leaf.ruleset_as::<NumberedLists>() => {
                    encoded.enter_list(&lists.rule, places, heaps, false)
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

    fn of_sum(game: &Game, positions: Vec<Position>) -> Result<Self> {
        let mut sum = Self::plain(Shape::EMPTY, Vec::new());
        let mut parts = Vec::new();
        for (position, number) in positions.into_iter().zip(1..) {
            let summand = game
                .with_boards(position.heaps().to_vec())
                .and_then(|heaps| Self::new(game, &heaps));
            let summand = summand.map_err(|error| {
                error.reworded(|cause| format!("in position {number} of the sum: {cause}"))
            })?;
            let first = sum.sizes.len();
            let placed = |heaps: &[usize]| heaps.iter().map(|heap| first + heap).collect();
            parts.push(summand.shape.with_leaves(&mut |leaf| match leaf {
                Shape::Played(ruleset, heaps) => Shape::Played(ruleset.clone(), placed(heaps)),
                nim => Shape::Nim(placed(&nim.heaps())),
            }));
            sum.sizes.extend_from_slice(&summand.sizes);
            sum.summands.push((summand, first));
        }
        Ok(Self { shape: Shape::of(Operator::Disjunctive, parts), ..sum })
    }

    /// The list is the numbers at these places, or else the pieces of the one heap there.
    fn enter_list(
        &mut self,
        rule: &Arc<ListRule>,
        mut places: Vec<usize>,
        heaps: &[Heap],
        is_alone: bool,
    ) -> Result<Shape> {
        let narrowed = |size: &BigUint| {
            size.to_u64()
                .filter(|&size| size < HEAP_LIMIT)
                .ok_or_else(|| Error::too_large("a rule stops at heaps of 2^62"))
        };
        let written = places.clone();
        let is_split = matches!(heaps[places[0]], Heap::Split(_));
        let lists =
            Arc::new(NumberedLists::new(rule.clone(), if is_split { 0 } else { places.len() }));
        for &heap in &written {
            self.sizes[heap] = match &heaps[heap] {
                Heap::Size(size) => narrowed(size)?.into(),
                Heap::Split(sizes) => {
                    let mut position = Vec::new();
                    lists.write_position(
                        &sizes.iter().map(narrowed).collect::<Result<Vec<_>>>()?,
                        &mut position,
                    );
                    position[0].into()
                }
                given => {
                    return Err(Error::bad_input(format!(
                        "heap {} must be a number or a list, but is `{}`",
                        heap + 1,
                        excerpt(&given.to_string())
                    )));
                }
            };
        }
        if !is_split {
            places.push(self.sizes.len());
            self.sizes.push(BigUint::ZERO);
        }
        let list = WrittenList { lists: lists.clone(), heaps: places.clone(), is_alone };
        written.into_iter().for_each(|heap| self.written[heap].list = Some(list.clone()));
        Ok(Shape::Played(lists, places))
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
        let Written { pieces, list, .. } = &self.written[heap];
        let is_split = pieces.is_some() || list.as_ref().is_some_and(|list| list.lists.length == 0);
        self.graph(heap).is_none() && !is_split && !self.is_drawn(heap)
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
            let Written { ruleset, boards, list, .. } = self.written.get(first)?;
            let of_board = boards.as_ref().map(|(boards, _)| boards.game.heaps());
            let of_board = of_board.or(list.as_ref().map(|list| list.lists.length.max(1)));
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
        let mut twins = self.summands.iter().flat_map(|(summand, _)| summand.twins()).collect_vec();
        twins.resize(self.sizes.len(), false);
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
        if self.summands.is_empty() && (0..self.written.len()).all(|heap| self.is_number(heap)) {
            return sizes[..self.written.len()].iter().cloned().collect();
        }
        self.spelt(&|heap| vec![sizes[heap].clone()])
    }

    /// The position that a move leads to.
    pub fn after(&self, change: &Change) -> Position {
        self.spelt(&|heap| match change.iter().find(|(changed, _)| *changed == heap) {
            Some((_, column)) => column.clone(),
            None => vec![self.sizes[heap].clone()],
        })
    }

    /// `left` gives the column that each heap of the shape has become.
    fn spelt(&self, left: &dyn Fn(usize) -> Vec<BigUint>) -> Position {
        let summands =
            self.summands.iter().map(|(summand, first)| summand.spelt(&|heap| left(first + heap)));
        let mut heaps =
            Vec::from_iter((!self.summands.is_empty()).then(|| Heap::sum(summands.collect())));
        for unit in self.units() {
            if let Some(WrittenList { lists, heaps: places, is_alone }) =
                &self.written[unit.start].list
            {
                let position = places
                    .iter()
                    .flat_map(|&heap| left(heap))
                    .map(|size| size.to_u64().expect("it is below 2^62"));
                let list = lists.list_at(&position.collect_vec()).expect("a move has numbered it");
                let sizes = list.iter().map(|&size| BigUint::from(size));
                match *is_alone && !list.is_empty() {
                    true => heaps.extend(sizes.map(Heap::Size)),
                    false => heaps.push(Heap::Split(sizes.collect())),
                }
                continue;
            }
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
