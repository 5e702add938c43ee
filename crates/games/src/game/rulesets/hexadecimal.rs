//! Hexadecimal games: octal games in which the bit 8 of a digit allows three heaps to be left.

use std::fmt;

use grundy_base::budget::Budget;
use grundy_base::error::Result;
use grundy_base::words::{approximate, joined};
use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::{Octal, Player, Proposal, Ruleset, SearchSize, visitor};
use crate::game::{Listing, sizes_between};

const LEAVES_THREE: u8 = 8;

/// In .3f a move takes one token and leaves at most one heap, or takes two and leaves at most three.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hexadecimal {
    /// The moves that leave fewer than three heaps.
    pub octal: Octal,
    /// The amounts that may leave three, rising. There is at least one.
    pub leaving_three: Vec<usize>,
}

impl Hexadecimal {
    /// From the digit before the dot on. None if no digit has the bit 8.
    pub fn new(digits: &[u8]) -> Option<Self> {
        let leaving_three: Vec<_> =
            (0..digits.len()).filter(|&place| digits[place] & LEAVES_THREE != 0).collect();
        let octal = Octal::new(digits.iter().map(|digit| digit & !LEAVES_THREE).collect());
        (!leaving_three.is_empty()).then_some(Self { octal, leaving_three })
    }

    /// The greatest amount.
    pub fn last_place(&self) -> usize {
        self.leaving_three[self.leaving_three.len() - 1].max(self.octal.digits.len() - 1)
    }

    /// The numbers of tokens that a move from this heap may leave in three heaps.
    pub fn totals_of_three(&self, size: &BigUint) -> impl Iterator<Item = BigUint> {
        self.leaving_three.iter().map_while(|&taken| size.checked_sub(&taken.into()))
    }

    fn digit(&self, place: usize) -> u8 {
        let leaves_three = self.leaving_three.binary_search(&place).is_ok();
        self.octal.digit(place) | if leaves_three { LEAVES_THREE } else { 0 }
    }
}

impl Ruleset for Hexadecimal {
    fn heaps(&self) -> usize {
        1
    }

    fn player<'a>(&'a self, budget: &'a Budget) -> Player<'a> {
        let mut octal_player = self.octal.player(budget);
        Box::new(move |position, visitor| {
            octal_player(position, visitor)?;
            let amounts = self.leaving_three.iter();
            for total in amounts.map_while(|&taken| position[0].checked_sub(taken as u64)) {
                for least in 1..=total / 3 {
                    for middle in least..=(total - least) / 2 {
                        visitor.split(&[least, middle, total - least - middle])?;
                    }
                }
            }
            Ok(())
        })
    }

    fn may_split(&self) -> bool {
        true
    }

    fn is_fallible(&self) -> bool {
        false
    }

    fn depth_is_sum(&self) -> bool {
        self.leaving_three[0] > 0 && self.octal.depth_is_sum()
    }

    fn search_size(&self, ends: &[u64]) -> Option<SearchSize> {
        let positions = ends[0] as f64;
        // A total n has about n²/12 triples, and the mean square of the heaps is a third of the greatest.
        let options = self.leaving_three.len() as f64 * positions * positions / 36.0;
        Some(SearchSize { positions, options })
    }

    fn dead_below(&self) -> u64 {
        let budget = Budget::new(None);
        (0..).take_while(|&size| visitor::has_no_move(self.player(&budget), &[size])).count() as u64
    }

    fn every_move(&self, budget: &Budget, heaps: &[usize], sizes: &[BigUint]) -> Result<Listing> {
        let heap = heaps[0];
        let in_three = self.totals_of_three(&sizes[0]).map(|total| {
            Listing::new(approximate(&total).powi(2) / 12.0, move || {
                triples_of(total.clone()).map(move |pieces| vec![(heap, pieces.into())])
            })
        });
        let in_fewer = self.octal.every_move(budget, heaps, sizes)?;
        Ok(Listing::either([in_fewer].into_iter().chain(in_three).collect()))
    }

    fn objection(&self, _: &Budget, proposal: &Proposal) -> Result<Option<String>> {
        let by_code = || proposal.objection_by_code(|taken| self.digit(taken));
        Ok(proposal.objection_to_gain().or_else(by_code))
    }
}

/// Each rising.
fn triples_of(total: BigUint) -> impl Iterator<Item = [BigUint; 3]> {
    sizes_between(BigUint::ONE, &total / 3u8 + 1u8).flat_map(move |least| {
        let rest = &total - &least;
        let middles = sizes_between(least.clone(), &rest / 2u8 + 1u8);
        middles.map(move |middle| [least.clone(), middle.clone(), &rest - middle])
    })
}

/// Checkpoints hold this text, so it cannot change.
impl fmt::Display for Hexadecimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let after_dot = (1..=self.last_place()).map(|place| format!("{:x}", self.digit(place)));
        write!(f, "octal({:x}.{})", self.digit(0), joined(after_dot, ""))
    }
}
