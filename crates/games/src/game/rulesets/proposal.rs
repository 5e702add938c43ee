//! A move that a player proposes in one ruleset, and the objections that several families share.

use grundy_base::budget::Budget;
use grundy_base::error::{Error, Result};
use grundy_base::words::{counted, heaps_by_number};
use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::Ruleset;
use crate::game::Change;
use crate::game::pieces::{is_empty_piece, pieces_of};

/// A player does not wait for more.
const MOST_MOVES_TRIED: f64 = 1e8;

/// `from` and `to` differ.
pub struct Proposal<'a> {
    /// Where the ruleset's heaps stand in the position.
    pub heaps: &'a [usize],
    pub from: &'a [BigUint],
    /// For a game that can be in pieces, these are the ones that are left, rising, without any that is empty and dead.
    pub to: &'a [BigUint],
}

impl Proposal<'_> {
    /// The heaps as a player counts them, such as "heaps 2, 3".
    pub fn place(&self) -> String {
        heaps_by_number(self.heaps)
    }

    /// The tokens that each heap loses, which are negative where it gains.
    pub fn taken(&self) -> Vec<BigInt> {
        let difference =
            |from: &BigUint, to: &BigUint| BigInt::from(from.clone()) - BigInt::from(to.clone());
        match self.from {
            [size] => vec![difference(size, &self.to.iter().sum())],
            sizes => sizes.iter().zip(self.to).map(|(from, to)| difference(from, to)).collect(),
        }
    }

    pub fn objection_to_split(&self) -> Option<String> {
        (self.to.len() > self.from.len()).then(|| format!("{} cannot split", self.place()))
    }

    pub fn objection_to_gain(&self) -> Option<String> {
        let gains = self.taken().iter().any(BigInt::is_negative);
        gains.then(|| format!("no move adds tokens to {}", self.place()))
    }

    /// To any move but one that lowers some heaps. It is the only objection that a Nim heap has.
    pub fn objection_unless_lowering(&self) -> Option<String> {
        self.objection_to_split().or_else(|| self.objection_to_gain())
    }

    /// For a code whose digit at each amount has the bit 2^k if that may leave k heaps.
    pub(super) fn objection_by_code(&self, digit: impl Fn(usize) -> u8) -> Option<String> {
        let taken = &self.taken()[0];
        let heaps_left = self.to.len();
        let allows = |taken: usize| digit(taken).unbounded_shr(heaps_left as u32) & 1 == 1;
        let left = counted(heaps_left as u64, "heap");
        (!usize::try_from(taken).is_ok_and(allows))
            .then(|| format!("no move takes {taken} from {} and leaves {left}", self.place()))
    }

    pub(super) fn objection_by_listing(
        &self,
        ruleset: &(impl Ruleset + ?Sized),
        budget: &Budget,
    ) -> Result<Option<String>> {
        let zero_is_dead = ruleset.zero_is_dead();
        let is_proposed = |change: Change| {
            let columns: Vec<_> = change.into_iter().map(|(_, column)| column).collect();
            let left = pieces_of(&columns);
            left.iter()
                .filter(|piece| !(zero_is_dead && is_empty_piece(piece)))
                .flatten()
                .eq(self.to)
        };
        let listing = ruleset.every_move(budget, self.heaps, self.from)?;
        if listing.count > MOST_MOVES_TRIED {
            return Err(Error::too_large("there are too many moves to look through"));
        }
        for change in listing.changes() {
            budget.watch.poll()?;
            if is_proposed(change) {
                return Ok(None);
            }
        }
        Ok(Some(format!("the game has no such move in {}", self.place())))
    }
}
