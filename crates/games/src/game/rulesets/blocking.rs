//! `block(G, k)`: before each move, the other player may forbid up to k of the options.
//!
//! So a position has a value only if more than k options have each lesser one, and at most k have that. Sums still go by the xor.
//! But the value is not the mex of any list of options, so this ruleset has no player, and an engine of its own.

use std::hash::{Hash, Hasher};

use grundy_base::budget::Budget;
use grundy_base::error::{Error, Result};
use num_bigint::BigUint;

use super::{Player, Ruleset};
use crate::expression::Quantity;
use crate::game::{Convention, Listing, Shape};

#[derive(Debug, PartialEq, Eq)]
pub struct Blocking {
    game: Shape,
    heaps: usize,
    names: Option<Vec<String>>,
    /// At least 1.
    forbidden: u32,
}

impl Hash for Blocking {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.heaps, self.forbidden).hash(state);
    }
}

impl Blocking {
    pub fn new(game: Shape, forbidden: u32) -> Result<Self> {
        let is_unfit = |ruleset: &dyn Ruleset| {
            ruleset.may_split() || ruleset.is_of_boards() || ruleset.graph().is_some()
        };
        if game.has(is_unfit) || game.has_blocking() {
            return Err(Error::bad_input(
                "`block` takes a game of heaps that do not split, with no `block` of its own",
            ));
        }
        let names = game.ruleset().and_then(Ruleset::heap_names).map(<[_]>::to_vec);
        Ok(Self { heaps: game.heaps().len(), game, names, forbidden })
    }

    pub fn undefined() -> Error {
        Error::bad_input(
            "`block` has values, outcomes and moves, in normal play, alone or in a sum, and nothing else",
        )
    }
}

impl Shape {
    pub fn has_blocking(&self) -> bool {
        match self {
            Self::Nim(_) => false,
            Self::Played(ruleset, _) => ruleset.blocked_game().is_some(),
            Self::Compound(_, parts) => parts.iter().any(Self::has_blocking),
        }
    }

    pub fn ensure_blocking_is_defined(
        &self,
        convention: Convention,
        quantity: &Quantity,
    ) -> Result<()> {
        let is_defined =
            convention.is_normal() && matches!(quantity, Quantity::Value | Quantity::Outcome);
        if is_defined || !self.has_blocking() { Ok(()) } else { Err(Blocking::undefined()) }
    }
}

impl Ruleset for Blocking {
    fn heaps(&self) -> usize {
        self.heaps
    }

    fn player<'a>(&'a self, _: &'a Budget) -> Player<'a> {
        Box::new(|_, _| Err(Self::undefined()))
    }

    fn blocked_game(&self) -> Option<(&Shape, u32)> {
        Some((&self.game, self.forbidden))
    }

    fn heap_names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    fn is_fallible(&self) -> bool {
        self.game.taken_apart(&|_| false).is_fallible()
    }

    fn endless_play(&self) -> Option<&str> {
        self.game.endless_play()
    }

    fn only_lowers(&self) -> bool {
        !self.game.taken_apart(&|_| false).has(|ruleset| !ruleset.only_lowers())
    }

    fn every_move(&self, budget: &Budget, heaps: &[usize], sizes: &[BigUint]) -> Result<Listing> {
        let game = self.game.taken_apart(&|_| false);
        Ok(Listing::every_move(budget, &game, sizes)?.on_heaps(heaps.to_vec()))
    }
}
