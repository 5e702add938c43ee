//! The games that compounds are built from. Each family is one file that implements [`Ruleset`].

mod blocking;
mod components;
mod custom;
mod endless;
mod euclid;
mod followers;
mod graph;
mod hexadecimal;
mod list_rule;
mod numbered_lists;
mod octal;
mod proposal;
mod rule;
mod sets;
mod subtraction;
mod vector_set;
mod visitor;
mod written;

use std::any::Any;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use grundy_base::budget::Budget;
use grundy_base::error::Result;
use num_bigint::BigUint;

pub use self::blocking::Blocking;
pub use self::custom::{Custom, Failure, Options, Rules};
pub use self::euclid::Euclid;
pub use self::followers::Followers;
pub use self::graph::{Graph, GraphBuilder};
pub use self::hexadecimal::Hexadecimal;
pub use self::list_rule::{ListMove, ListPlayer, ListRule, Part, Term};
pub use self::numbered_lists::NumberedLists;
pub use self::octal::{LesserParts, Octal, Remainder};
pub use self::proposal::Proposal;
pub use self::rule::{Fan, Limit, MaximumNim, Move, RowPlayer, RowVisitor, Rule};
pub use self::sets::{Family, Lowering, Sets, binomial};
pub use self::subtraction::{Series, Subtraction, Takes};
pub use self::vector_set::{Vector, VectorSet};
pub use self::visitor::{HEAP_LIMIT, Player, Visitor, heap_too_large, one_by_one};
pub use self::written::{WrittenMove, WrittenMoves};
use super::{Cone, Listing, Shape};

/// A game that is no compound. Its heaps are numbered from 0, wherever it stands in a compound.
///
/// [`heaps`](Self::heaps) and [`player`](Self::player) define the game, and with those two alone every command
/// plays it. Each other method says something that makes a job quicker, or that lets it go on to heaps of any
/// size. Their defaults claim nothing, and the tests hold every answer that rests on one against the player.
pub trait Ruleset: Identity + Debug + Send + Sync {
    fn heaps(&self) -> usize;

    /// The moves, on machine integers.
    fn player<'a>(&'a self, budget: &'a Budget) -> Player<'a>;

    /// Whether a move may leave several positions in place of the one. A game whose player does that must say so.
    fn may_split(&self) -> bool {
        false
    }

    /// The same moves as a rule would state them, so that a proof can read them at every size.
    fn written_moves(&self) -> WrittenMoves {
        Err(if self.may_split() { written::MAY_SPLIT } else { "no formula gives the moves" })
    }

    /// If it has one heap, and a move takes any amount up to a limit that never falls.
    fn maximum_nim(&self) -> Option<Arc<MaximumNim>> {
        None
    }

    /// If the other player may forbid options: the game that has them, and how many may be forbidden.
    fn blocked_game(&self) -> Option<(&Shape, u32)> {
        None
    }

    /// Whether a position may be given as several pieces, as that of any game of one heap may.
    fn has_pieces(&self) -> bool {
        self.heaps() == 1 || self.may_split()
    }

    /// What the game calls its heaps, if it names them.
    fn heap_names(&self) -> Option<&[String]> {
        None
    }

    /// How a game that the user has written was understood, for the working of an answer.
    fn reading(&self) -> Option<String> {
        None
    }

    /// The graph whose vertices the sizes of its heap stand for.
    fn graph(&self) -> Option<&Graph> {
        None
    }

    /// Whether its heaps stand for a board or a list. A position is then no neighbour of the next.
    fn is_of_boards(&self) -> bool {
        false
    }

    /// Whether its moves come from the user's own code, of which nothing is known and which may be asked only about
    /// positions that play reaches.
    fn is_opaque(&self) -> bool {
        false
    }

    /// Whether only a search can tell that play ends, and that every move can be worked out.
    fn is_fallible(&self) -> bool {
        true
    }

    /// Whether play may come round in a cycle, for all that is known.
    fn may_cycle(&self) -> bool {
        self.is_fallible()
    }

    /// A sentence that shows how play can go on for ever, if that is known beforehand. Such a game must be fallible.
    fn endless_play(&self) -> Option<&str> {
        None
    }

    /// Whether a move leaves as many heaps as it found, and none of them larger.
    fn only_lowers(&self) -> bool {
        false
    }

    /// Whether every move takes tokens away, and any one token can be taken alone.
    fn depth_is_sum(&self) -> bool {
        false
    }

    /// Whether play from a position reaches most of the box below it, so that a search would save nothing.
    fn fills_its_box(&self) -> bool {
        false
    }

    /// The same game, move for move, in simpler parts. It is played on `heaps` of a position, of which only
    /// those at the places `live` can have a token.
    fn taken_apart(&self, _heaps: &[usize], _live: &[usize]) -> Option<Shape> {
        None
    }

    /// The moves as cones, without those that are too long for heaps below `ends`.
    fn cones(&self, _ends: &[u64]) -> Option<Vec<Cone>> {
        None
    }

    /// Whether one list of cones holds for heaps of every size, so that `ends` only drop what does not fit.
    fn has_finitely_many_cones(&self) -> bool {
        false
    }

    /// A size from which this heap's size no longer changes what a move can do, and that no move takes more than.
    /// Only a game that [only lowers](Self::only_lowers) can have one.
    fn window(&self, _heap: usize) -> Option<BigUint> {
        None
    }

    /// What a search from the heaps just below `ends` has to go through, if that can be told.
    fn search_size(&self, _ends: &[u64]) -> Option<SearchSize> {
        None
    }

    /// For a game of one heap that splits, about how many sets of pieces play can make of these heaps together, or else fewer.
    fn sets_of_pieces(&self, _sizes: &[u64]) -> Option<f64> {
        None
    }

    /// For a game of one heap that splits, a size below which no piece has a move.
    fn dead_below(&self) -> u64 {
        0
    }

    /// Every move, when the game is played on `heaps` of a position and they have these `sizes`. By default
    /// the player lists them all at once, which is for heaps below 2^62 with few enough moves to keep.
    fn every_move(&self, budget: &Budget, heaps: &[usize], sizes: &[BigUint]) -> Result<Listing> {
        visitor::collect_moves(self, budget, heaps, sizes)
    }

    /// Why a proposed move is none, in words for the player. By default it is sought among every move.
    fn objection(&self, budget: &Budget, proposal: &Proposal) -> Result<Option<String>> {
        proposal.objection_by_listing(self, budget)
    }

    /// For a game that can be in pieces, whether an empty piece has no move, so that it can be left out.
    /// If the job is stopped meanwhile it says no, which is always safe.
    fn zero_is_dead_within(&self, budget: &Budget) -> bool {
        self.has_pieces() && visitor::has_no_move(self.player(budget), &vec![0; self.heaps()])
    }

    /// The same, where something has already shown that the moves at 0 are soon listed.
    fn zero_is_dead(&self) -> bool {
        self.zero_is_dead_within(&Budget::new(None))
    }
}

/// An estimate of how much a search has to go through.
#[derive(Clone, Copy)]
pub struct SearchSize {
    pub positions: f64,
    /// The mean for a position.
    pub options: f64,
}

/// Equality and a hash across families. Every type that has `Eq` and `Hash` has this.
pub trait Identity: Any {
    fn is_same_as(&self, other: &dyn Any) -> bool;

    fn hash_into(&self, state: &mut dyn Hasher);
}

impl<T: Any + Eq + Hash> Identity for T {
    fn is_same_as(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn hash_into(&self, mut state: &mut dyn Hasher) {
        self.hash(&mut state);
    }
}

impl dyn Ruleset {
    /// The ruleset, if it is of the family `R`. It is for a theorem or an engine that is about that family.
    pub fn of_family<R: Ruleset>(&self) -> Option<&R> {
        (self as &dyn Any).downcast_ref()
    }
}

impl PartialEq for dyn Ruleset {
    fn eq(&self, other: &Self) -> bool {
        self.is_same_as(other)
    }
}

impl Eq for dyn Ruleset {}

impl Hash for dyn Ruleset {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash_into(state);
    }
}

/// Makes a ruleset equal only itself, for a family whose games are too large or too opaque to compare.
/// A ruleset stays behind one `Arc` for all its life, so its address tells it apart.
macro_rules! compare_by_address {
    ($family:ty) => {
        impl PartialEq for $family {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self, other)
            }
        }

        impl Eq for $family {}

        impl std::hash::Hash for $family {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                std::ptr::hash(self, state);
            }
        }
    };
}
pub(super) use compare_by_address;
