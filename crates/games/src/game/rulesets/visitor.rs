//! How a ruleset hands over its options on machine integers, and two ways to listen to them.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use grundy_base::budget::{Budget, Charge, Cost};
use grundy_base::error::{Error, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Ruleset;
use crate::game::Listing;
use crate::game::pieces::{columns_of, tidy};

/// Every heap that a player sees or leaves is less than this.
pub const HEAP_LIMIT: u64 = 1 << 62;

/// Lists the options of the position that it is given. It keeps whatever makes the next call quicker.
pub type Player<'a> = Box<dyn FnMut(&[u64], &mut dyn Visitor) -> Result<()> + 'a>;

/// Hears of the options of a position. One may come more than once.
pub trait Visitor {
    fn option(&mut self, heaps: &[u64]) -> Result<()>;

    /// The position leaves these pieces, which may be none. Their heaps stand end to end.
    fn split(&mut self, pieces: &[u64]) -> Result<()>;

    /// `count` options, at least one, each `step` on from the last. It may change `first`.
    fn run(&mut self, first: &mut [u64], step: &[i64], count: u64) -> Result<()> {
        one_by_one(self, first, step, count)
    }

    /// The options that lie these numbers of steps on from `first`. One of the numbers is 0, and none is less.
    fn picked(&mut self, first: &[u64], step: &[i64], turns: &[i64]) -> Result<()> {
        let mut option = smallvec::SmallVec::<[u64; 8]>::from_slice(first);
        turns.iter().try_for_each(|turn| {
            for ((size, first), by) in option.iter_mut().zip(first).zip(step) {
                *size = first.strict_add_signed(turn * by);
            }
            self.option(&option)
        })
    }
}

/// Visits each option of a [run](Visitor::run).
pub fn one_by_one(
    visitor: &mut (impl Visitor + ?Sized),
    option: &mut [u64],
    step: &[i64],
    count: u64,
) -> Result<()> {
    for _ in 1..count {
        visitor.option(option)?;
        option.iter_mut().zip(step).for_each(|(size, &by)| *size = size.strict_add_signed(by));
    }
    visitor.option(option)
}

pub fn heap_too_large() -> Error {
    Error::too_large("a move leads to a heap of 2^62 or more, where the engines stop")
}

/// Says no as well if the player fails.
pub(super) fn has_no_move(mut player: Player, position: &[u64]) -> bool {
    struct StopsAtFirst;

    impl Visitor for StopsAtFirst {
        fn option(&mut self, _: &[u64]) -> Result<()> {
            Err(Error::cancelled())
        }

        fn split(&mut self, _: &[u64]) -> Result<()> {
            Err(Error::cancelled())
        }
    }

    player(position, &mut StopsAtFirst).is_ok()
}

/// Every move that the ruleset's player gives, each once and in order.
pub(super) fn collect_moves(
    ruleset: &(impl Ruleset + ?Sized),
    budget: &Budget,
    heaps: &[usize],
    sizes: &[BigUint],
) -> Result<Listing> {
    let narrowed = |size: &BigUint| size.to_u64().filter(|&size| size < HEAP_LIMIT);
    let position: Option<Vec<_>> = sizes.iter().map(narrowed).collect();
    let position = position.ok_or_else(|| Error::too_large("a rule stops at heaps of 2^62"))?;
    let zero_is_dead = LazyCell::new(|| ruleset.zero_is_dead_within(budget));
    let mut collector = Collector {
        heaps: heaps.len(),
        zero_is_dead: &|| *zero_is_dead,
        options: BTreeSet::new(),
        charge: budget.charge(),
    };
    ruleset.player(budget)(&position, &mut collector)?;
    let change = |option: Vec<u64>| {
        let left: Vec<_> = option.into_iter().map(BigUint::from).collect();
        let pieces: Vec<_> = left.chunks(heaps.len()).collect();
        heaps.iter().copied().zip(columns_of(&pieces, heaps.len())).collect()
    };
    Ok(Listing::of(collector.options.into_iter().map(change)))
}

struct Collector<'a> {
    heaps: usize,
    zero_is_dead: &'a dyn Fn() -> bool,
    options: BTreeSet<Vec<u64>>,
    charge: Charge<'a>,
}

/// What a heap of an option takes in a [`Listing`].
const BYTES_PER_HEAP: usize = 160;

impl Visitor for Collector<'_> {
    fn option(&mut self, heaps: &[u64]) -> Result<()> {
        let is_new = self.options.insert(heaps.to_vec());
        self.charge.add(if is_new { heaps.len() * BYTES_PER_HEAP } else { 0 })
    }

    fn split(&mut self, pieces: &[u64]) -> Result<()> {
        let mut pieces = pieces.to_vec();
        tidy(&mut pieces, self.heaps, self.zero_is_dead);
        self.option(&pieces)
    }

    fn run(&mut self, first: &mut [u64], step: &[i64], count: u64) -> Result<()> {
        let bytes = count as f64 * BYTES_PER_HEAP as f64;
        self.charge.budget().admit(Cost { seconds: 0.0, bytes })?;
        one_by_one(self, first, step, count)
    }
}
