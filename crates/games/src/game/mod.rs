//! What a game is: its tree, its positions, and the normal form that recognises it under another spelling.

mod axis;
pub mod boards;
mod cones;
mod convention;
mod encoded;
mod free_heap;
mod guarded;
mod listing;
mod normal;
mod other_game;
pub mod pieces;
mod pools;
mod position;
pub mod rulesets;
mod shape;

use std::sync::Arc;
use std::{fmt, ops};

use grundy_base::error::{Error, Result};
use grundy_base::words::counted;
use num_bigint::BigUint;

pub use self::axis::Axis;
pub use self::axis::{Extent, heap_names, is_by_place, name_by_place};
use self::boards::{BoardGame, NumberedBoards};
pub use self::cones::Cone;
pub use self::convention::Convention;
pub use self::encoded::EncodedPosition;
pub use self::free_heap::FreeHeap;
pub use self::guarded::GuardedCone;
pub use self::listing::{Change, Changes, Listing, sizes_between};
pub use self::pools::{Pool, is_emptied};
pub use self::position::{Heap, Position};
use self::rulesets::{
    Blocking, Custom, Graph, ListRule, NumberedLists, Octal, Ruleset, Subtraction, Takes,
};
pub use self::rulesets::{Failure, Options, Rules};
pub use self::shape::{AuxiliaryHeaps, Operator, Shape};

/// No ruleset has this many heaps.
const TOO_MANY_HEAPS: usize = 1 << 24;

/// The deepest nesting of compounds or parentheses.
pub(crate) const MAX_NESTING: usize = 200;
/// The most games in one compound. Listing moves recurses once for each.
const MAX_PARTS: usize = 1000;

const TREBLECROSS_HEAP: &str = "treblecross(heap)";

/// An impartial game: parsed from text, or composed with `+` (disjunctive), `|` (selective),
/// `&` (conjunctive) and [`then`](Self::then) (sequential).
///
/// Text may name files, as `graph(FILE)` or `@FILE`, and parsing reads them.
///
/// ```
/// use grundy::Game;
///
/// let composed = Game::nim() | (Game::nim() + "kayles".parse()?);
/// assert_eq!(composed, "NIM ⊞ (nim ⊕ Kayles)".parse()?);
/// assert_eq!(composed.to_string(), "nim | (nim + kayles)");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game(#[doc(hidden)] pub Tree);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Tree {
    Nim,
    /// Auxiliary Nim, with the number of its Nim heaps if that was given.
    Auxiliary(Option<usize>),
    /// A ruleset, and how it is written.
    Named(String, Arc<dyn Ruleset>),
    Boards(BoardGame),
    /// Alone, its heaps are one list. In a compound it has one heap, which is a list.
    Lists(Arc<ListRule>),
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

    /// A game on this many heaps that is written in Rust. `name` stands for it in messages and files.
    pub fn custom(name: &str, heaps: usize, rules: impl Rules) -> Self {
        Self::named(name, Arc::new(Custom::new(heaps, rules)))
    }

    #[doc(hidden)]
    pub fn named(name: &str, ruleset: Arc<dyn Ruleset>) -> Self {
        Self(Tree::Named(name.to_string(), ruleset))
    }

    /// The sequential compound: play is in this game while it has a move, and then in `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        self.compound(Operator::Sequential, next)
    }

    /// The game with one more heap, which counts the passes that are left. Either player may use one, but not where
    /// this game has no move.
    ///
    /// ```
    /// use grundy::Game;
    ///
    /// assert_eq!((Game::nim() + Game::nim()).with_passes(), "pass(nim + nim)".parse()?);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    #[must_use]
    pub fn with_passes(self) -> Self {
        let one_at_a_time =
            Subtraction::new(vec![BigUint::ONE..2u8.into()], Vec::new(), Takes::Members);
        let passes = Tree::Named("passes".into(), Arc::new(one_at_a_time));
        Self(Tree::Compound(Operator::Passing, vec![self.0, passes]))
    }

    /// Whether the game needs more than one heap. One that does not is played on several as their sum.
    #[doc(hidden)]
    pub fn has_several_heaps(&self) -> bool {
        matches!(self.0, Tree::Compound(..)) || self.0.heaps_of_leaf() > 1
    }

    /// How many heaps a position must have, unless it may have any number.
    #[doc(hidden)]
    pub fn fixed_heap_count(&self) -> Option<usize> {
        let is_fixed = self.has_several_heaps() && self.0 != Tree::Auxiliary(None);
        is_fixed.then(|| self.leaves().into_iter().map(Tree::heaps_of_leaf).sum())
    }

    /// The fewest that it can be played on, or for `aux` three.
    #[doc(hidden)]
    pub fn usual_heap_count(&self) -> Result<usize> {
        self.0.heaps(0, &mut 0)
    }

    /// Whether the moves of a part come from the user's own code.
    #[doc(hidden)]
    pub fn has_own_code(&self) -> bool {
        self.leaves()
            .into_iter()
            .any(|leaf| matches!(leaf, Tree::Named(_, ruleset) if ruleset.is_opaque()))
    }

    #[doc(hidden)]
    pub fn has_graph(&self) -> bool {
        self.graph_parts().next().is_some()
    }

    /// Whether one of its parts can be given a picture or a graph.
    #[doc(hidden)]
    pub fn has_boards(&self) -> bool {
        self.leaves().into_iter().any(|leaf| leaf.board_game().is_some())
    }

    /// Whether it is one rule on a list.
    #[doc(hidden)]
    pub fn is_on_list(&self) -> bool {
        matches!(self.0, Tree::Lists(_))
    }

    /// Whether one of its parts is.
    #[doc(hidden)]
    pub fn has_list(&self) -> bool {
        self.leaves().into_iter().any(|leaf| matches!(leaf, Tree::Lists(_)))
    }

    /// The positions of the whole game that these heaps are the sum of, if they are written so. A rule that splits has its pieces instead.
    #[doc(hidden)]
    pub fn summands(&self, heaps: &[Heap]) -> Option<Vec<Position>> {
        let position = |sizes: &Vec<BigUint>| sizes.iter().cloned().collect();
        let is_unsplittable = matches!(&self.0, Tree::Named(_, ruleset) if ruleset.heaps() > 1);
        match heaps {
            [Heap::Sum(positions)] => Some(positions.clone()),
            _ if self.0.splits_several_heaps() => None,
            [Heap::Pieces(pieces)] if !pieces.is_empty() => {
                Some(pieces.iter().map(position).collect())
            }
            // As JSON has them.
            [_, _, ..] if is_unsplittable => heaps
                .iter()
                .map(
                    |heap| if let Heap::Split(sizes) = heap { Some(position(sizes)) } else { None },
                )
                .collect(),
            _ => None,
        }
    }

    /// The game of boards whose heaps start with this one, if there is one.
    pub(crate) fn board_game_at(&self, heap: usize) -> Option<BoardGame> {
        if let Some(game) = self.0.board_game() {
            return heap.is_multiple_of(game.heaps()).then_some(game);
        }
        let leaves = self.leaves();
        let firsts = leaves
            .iter()
            .scan(0, |next, leaf| Some(std::mem::replace(next, *next + leaf.heaps_of_leaf())));
        firsts.zip(&leaves).find(|(first, _)| *first == heap)?.1.board_game()
    }

    /// The parts that are graphs, from left to right.
    #[doc(hidden)]
    pub fn graph_parts(&self) -> impl Iterator<Item = &Graph> {
        self.leaves().into_iter().filter_map(Tree::graph)
    }

    /// The sizes of the heaps, if they were given as one list, as our own JSON has them.
    ///
    /// To a game of one heap that list is a split heap, which has the same value.
    #[doc(hidden)]
    pub fn sizes_in_lone_list<'h>(&self, heaps: &'h [Heap]) -> Option<&'h [BigUint]> {
        match heaps {
            [Heap::Split(sizes)]
                if (self.has_several_heaps() || self.is_on_list()) && !sizes.is_empty() =>
            {
                Some(sizes)
            }
            _ => None,
        }
    }

    /// One for each heap of the game: the pieces of a part with several heaps stand in each of those.
    #[doc(hidden)]
    pub fn spread(&self, heaps: &[Heap]) -> Vec<Heap> {
        let sizes_of = |heap: &Heap| match heap {
            Heap::Split(sizes) if sizes.len() == self.0.heaps_of_leaf() => Some(sizes.clone()),
            _ => None,
        };
        // To a game that is one such part, lists of its length can only be its pieces.
        if self.0.splits_several_heaps()
            && heaps.len() > 1
            && let Some(pieces) = heaps.iter().map(sizes_of).collect()
        {
            return vec![Heap::Pieces(pieces); self.0.heaps_of_leaf()];
        }
        let mut spread = Vec::new();
        let mut given = heaps.iter();
        // A game of boards that stands alone is played on any number of them.
        let copies = if self.0.board_game().is_some() { heaps.len() } else { 1 };
        for leaf in self.leaves().repeat(copies) {
            if let (Some(board @ Heap::Board(_)), Some(game)) =
                (given.clone().next(), leaf.board_game())
            {
                spread.extend(vec![board.clone(); game.heaps()]);
                given.next();
                continue;
            }
            let pieces = match given.clone().next().filter(|_| leaf.splits_several_heaps()) {
                Some(Heap::Pieces(pieces)) => pieces.clone(),
                Some(Heap::Split(sizes)) if sizes.is_empty() => Vec::new(),
                _ => {
                    spread.extend(given.by_ref().take(leaf.heaps_of_leaf()).cloned());
                    continue;
                }
            };
            given.next();
            spread.extend(vec![Heap::Pieces(pieces); leaf.heaps_of_leaf()]);
        }
        spread.extend(given.cloned());
        spread
    }

    /// The game's structure when it is played on `heaps` heaps.
    #[doc(hidden)]
    pub fn shape(&self, heaps: usize) -> Result<Shape> {
        let needed = self.0.heaps(0, &mut 0)?;
        let mut numbers = 0..;
        let takes = match &self.0 {
            Tree::Auxiliary(None) if heaps > 0 => {
                return Ok(Tree::Auxiliary(Some(heaps - 1)).expand(&mut numbers));
            }
            tree if needed == heaps => return Ok(tree.expand(&mut numbers)),
            tree if heaps > 0
                && (needed == 1
                    || matches!(tree, Tree::Boards(_)) && heaps.is_multiple_of(needed)) =>
            {
                let copies = (0..heaps / needed).map(|_| tree.expand(&mut numbers));
                return Ok(Shape::of(Operator::Disjunctive, copies.collect()));
            }
            tree if needed == 1 || *tree == Tree::Auxiliary(None) => "1 heap or more".to_string(),
            _ => counted(needed as u64, "heap"),
        };
        let given = if heaps == 1 { "was" } else { "were" };
        Err(Error::bad_input(format!("`{self}` takes {takes}, but {heaps} {given} given")))
    }

    /// The parts that are no compounds, from left to right.
    fn leaves(&self) -> Vec<&Tree> {
        let mut leaves = Vec::new();
        let mut waiting = vec![&self.0];
        while let Some(tree) = waiting.pop() {
            match tree {
                Tree::Compound(_, parts) => waiting.extend(parts.iter().rev()),
                leaf => leaves.push(leaf),
            }
        }
        leaves
    }

    /// For each heap in turn, its graph if it has one. A game of one heap repeats without end.
    #[doc(hidden)]
    pub fn graphs(&self) -> impl Iterator<Item = Option<&Graph>> {
        let leaves = self.leaves().into_iter();
        let graphs =
            leaves.flat_map(|leaf| std::iter::repeat_n(leaf.graph(), leaf.heaps_of_leaf()));
        graphs.chain(std::iter::repeat(self.0.graph()))
    }

    /// The names that rules give to the first `heaps` heaps.
    #[doc(hidden)]
    pub fn names(&self, heaps: usize) -> Vec<Option<&str>> {
        let mut names = Vec::new();
        for leaf in self.leaves() {
            match leaf {
                Tree::Named(_, ruleset)
                    if let Some(given) = ruleset.heap_names()
                        && (!ruleset.is_opaque() || !takes_letter(given, names.len(), heaps)) =>
                {
                    names.extend(given.iter().map(|name| Some(name.as_str())));
                }
                _ => names.resize(names.len() + leaf.heaps_of_leaf(), None),
            }
        }
        if names.len() == heaps { names } else { vec![None; heaps] }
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

/// Whether one of these names, which start at the heap `first`, is the letter of another of `heaps` heaps. The names of
/// a user's function must not change what a letter means.
fn takes_letter(names: &[String], first: usize, heaps: usize) -> bool {
    let heap_of = |name: &String| {
        ('a'..='z').take(heaps).position(|letter| name.eq_ignore_ascii_case(&letter.to_string()))
    };
    names.iter().zip(first..).any(|(name, heap)| heap_of(name).is_some_and(|other| other != heap))
}

impl Tree {
    fn graph(&self) -> Option<&Graph> {
        match self {
            Self::Named(_, ruleset) => ruleset.graph(),
            _ => None,
        }
    }

    /// The game that takes both a heap of .007 and a picture of Treblecross.
    pub fn treblecross_heap() -> Self {
        Self::Named(TREBLECROSS_HEAP.into(), Arc::new(Octal::new(vec![0, 0, 0, 7])))
    }

    fn board_game(&self) -> Option<BoardGame> {
        match self {
            Self::Boards(game) => Some(*game),
            Self::Named(name, _) if name == TREBLECROSS_HEAP => Some(BoardGame::Treblecross),
            _ => None,
        }
    }

    fn splits_several_heaps(&self) -> bool {
        matches!(self, Self::Named(_, ruleset) if ruleset.heaps() > 1 && ruleset.may_split())
    }

    /// Of a part that is no compound.
    fn heaps_of_leaf(&self) -> usize {
        match self {
            Self::Auxiliary(nim_heaps) => 1 + nim_heaps.unwrap_or(2),
            Self::Named(_, ruleset) => ruleset.heaps(),
            Self::Boards(game) => game.heaps(),
            _ => 1,
        }
    }

    /// Counts the heaps, and holds the tree to the limits that keep recursion over it shallow.
    fn heaps(&self, nesting: usize, parts_seen: &mut usize) -> Result<usize> {
        let Self::Compound(operator, parts) = self else {
            *parts_seen += 1;
            return match self.heaps_of_leaf() {
                _ if *parts_seen > MAX_PARTS => {
                    Err(Error::too_large(format!("a compound may have at most {MAX_PARTS} parts")))
                }
                heaps @ 1..TOO_MANY_HEAPS => Ok(heaps),
                _ => Err(Error::bad_input(format!("`{self}` must have from 1 to 2^24 heaps"))),
            };
        };
        if nesting > MAX_NESTING {
            return Err(Error::too_large(format!("nesting may be at most {MAX_NESTING} deep")));
        }
        let heaps =
            parts.iter().map(|part| part.heaps(nesting + 1, parts_seen)).sum::<Result<_>>()?;
        if *operator != Operator::Disjunctive && self.has_blocking() {
            return Err(Blocking::undefined());
        }
        Ok(heaps)
    }

    fn has_blocking(&self) -> bool {
        match self {
            Self::Named(_, ruleset) => ruleset.blocked_game().is_some(),
            Self::Compound(_, parts) => parts.iter().any(Self::has_blocking),
            _ => false,
        }
    }

    fn expand(&self, numbers: &mut ops::RangeFrom<usize>) -> Shape {
        let mut nim = |heaps| Shape::nim(numbers.by_ref().take(heaps));
        match self {
            Self::Nim => nim(1),
            Self::Auxiliary(nim_heaps) => {
                Shape::Compound(Operator::Selective, vec![nim(1), nim(nim_heaps.unwrap_or(2))])
            }
            Self::Named(_, ruleset) => {
                Shape::Played(ruleset.clone(), numbers.take(ruleset.heaps()).collect())
            }
            // The encoding of a position gives it its last heap.
            Self::Boards(game) => Shape::Played(
                Arc::new(NumberedBoards::new(*game)),
                numbers.take(game.heaps()).collect(),
            ),
            Self::Lists(rule) => Shape::Played(
                Arc::new(NumberedLists::new(rule.clone(), 1)),
                numbers.take(1).collect(),
            ),
            Self::Compound(operator, parts) => {
                Shape::Compound(*operator, parts.iter().map(|part| part.expand(numbers)).collect())
            }
        }
    }
}

impl ops::BitAnd for Game {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.compound(Operator::Conjunctive, other)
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
            Self::Named(text, _) => f.write_str(text),
            Self::Boards(game) => game.fmt(f),
            Self::Lists(rule) => write!(f, "rule({})", rule.text),
            Self::Compound(Operator::Passing, parts) => write!(f, "pass({})", parts[0]),
            Self::Compound(operator, parts) => {
                parts.iter().enumerate().try_for_each(|(i, part)| {
                    if i > 0 {
                        write!(f, " {} ", operator.signs()[0])?;
                    }
                    match part {
                        Self::Compound(inner, _) if *inner != Operator::Passing => {
                            write!(f, "({part})")
                        }
                        _ => write!(f, "{part}"),
                    }
                })
            }
        }
    }
}

impl Game {
    /// In its simplest form. It is what a misère quotient is of.
    #[doc(hidden)]
    pub fn ruleset_of_one_heap(&self) -> Result<Arc<dyn Ruleset>> {
        if let Tree::Boards(boards @ BoardGame::Treblecross) = self.0 {
            return Err(boards.refusal_of_numbers().expect("it takes only pictures"));
        }
        if self.has_several_heaps() || self.has_graph() || self.shape(1)?.has_boards() {
            return Err(Error::bad_input(format!(
                "a quotient is of a game of one heap, such as `kayles`, `sub(1,3,4)` or a rule, which `{self}` is not"
            )));
        }
        let written = self.shape(1)?;
        let simplest = written.taken_apart(&|_| false);
        Ok(match (simplest, written) {
            (Shape::Played(ruleset, _), _) | (_, Shape::Played(ruleset, _)) => ruleset,
            _ => Arc::new(Subtraction::nim()),
        })
    }
}
