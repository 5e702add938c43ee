//! The winning moves of Moore's Nim, by moore-outcome. They leave each bit in a multiple of k + 1 heaps.
//!
//! For a set of heaps to lower, the others fix how many of the set must have each bit. The bits are chosen from the top, and a
//! heap is *level* while it still agrees with its old size. A level heap cannot gain a bit, and none may be level at the end.

use std::sync::Arc;

use grundy_base::order::Ordered;
use grundy_games::game::rulesets::binomial;
use grundy_games::game::{Change, Listing};
use itertools::Itertools;
use num_bigint::BigUint;

/// No more than about a second goes into finding the first move.
const MOST_STEPS: f64 = 5e8;
/// This many moves are put in the order of their positions.
const MOST_SORTED: usize = 100_000;

/// A bit for each heap of the set.
type Mask = usize;

/// Where a move lowers at most `most` of these heaps. None if there are too many sets of them.
pub fn winning_moves(heaps: &[usize], most: usize, sizes: &[BigUint]) -> Option<Listing> {
    let position: Arc<[_]> = heaps.iter().map(|&heap| (heap, sizes[heap].clone())).collect();
    let bits = position.iter().map(|(_, size)| size.bits()).fold(0, u64::max);
    let steps_of = |count: usize| {
        binomial(heaps.len(), count) * bits as f64 * (4f64.powi(count as i32) + heaps.len() as f64)
    };
    if (1..=most).map(steps_of).sum::<f64>() > MOST_STEPS {
        return None;
    }
    let all = Listing::new(f64::INFINITY, move || {
        let position = position.clone();
        let count = position.len();
        let sets = (1..=most).flat_map(move |lowered| (0..count).combinations(lowered));
        sets.flat_map(move |set| Choices::new(&position, &set, most + 1, bits))
    });
    let few = all
        .changes()
        .take(MOST_SORTED * u64::BITS as usize / bits.max(u64::BITS.into()) as usize + 1)
        .collect_vec();
    if all.changes().nth(few.len()).is_some() {
        return Some(all);
    }
    let option = |change: &Change| {
        let left = |heap: usize| {
            change
                .iter()
                .find(|(changed, _)| *changed == heap)
                .map_or(&sizes[heap], |(_, left)| &left[0])
        };
        heaps.iter().map(|&heap| left(heap).clone()).collect_vec()
    };
    Some(Listing::of(few.into_iter().ordered_by_cached_key(option)))
}

/// Goes through the ways to lower every heap of one set.
struct Choices {
    heaps: Vec<usize>,
    /// For each bit from the top: the heaps that have it now, and how many must.
    columns: Vec<(Mask, u32)>,
    /// For each number of bits chosen and each set of level heaps, whether the choice can be completed.
    can_finish: Vec<bool>,
    /// For each bit so far, the heaps that were level before it, and those that get it.
    chosen: Vec<(Mask, Mask)>,
    has_started: bool,
}

impl Choices {
    fn new(position: &[(usize, BigUint)], set: &[usize], base: usize, bits: u64) -> Self {
        let column = |bit: u64| {
            let had = set
                .iter()
                .rev()
                .fold(0, |mask: Mask, &place| 2 * mask + Mask::from(position[place].1.bit(bit)));
            let others = position.iter().filter(|(_, size)| size.bit(bit)).count()
                - had.count_ones() as usize;
            (had, ((base - others % base) % base) as u32)
        };
        let masks = 1 << set.len();
        let mut choices = Self {
            heaps: set.iter().map(|&place| position[place].0).collect(),
            columns: (0..bits).rev().map(column).collect(),
            can_finish: vec![false; (bits as usize + 1) * masks],
            chosen: Vec::new(),
            has_started: false,
        };
        choices.can_finish[bits as usize * masks] = true;
        for (done, level) in (0..bits as usize).rev().cartesian_product(0..masks) {
            choices.can_finish[done * masks + level] =
                choices.next_choice(done, level, 0).is_some();
        }
        choices
    }

    /// The first set of heaps from `first` on that can get the next bit.
    fn next_choice(&self, done: usize, level: Mask, first: Mask) -> Option<Mask> {
        let masks = 1 << self.heaps.len();
        let (had, needed) = self.columns[done];
        (first..masks).find(|&getting| {
            getting.count_ones() == needed
                && getting & level & !had == 0
                && self.can_finish[(done + 1) * masks + self.still_level(done, level, getting)]
        })
    }

    fn still_level(&self, done: usize, level: Mask, getting: Mask) -> Mask {
        level & !(self.columns[done].0 ^ getting)
    }
}

impl Iterator for Choices {
    type Item = Change;

    fn next(&mut self) -> Option<Change> {
        let mut level = (1 << self.heaps.len()) - 1;
        if !std::mem::replace(&mut self.has_started, true) {
            self.can_finish[level].then_some(())?;
        } else {
            // The last bit that has another choice takes that.
            loop {
                let (before, getting) = self.chosen.pop()?;
                if let Some(next) = self.next_choice(self.chosen.len(), before, getting + 1) {
                    level = self.still_level(self.chosen.len(), before, next);
                    self.chosen.push((before, next));
                    break;
                }
            }
        }
        for done in self.chosen.len()..self.columns.len() {
            let getting = self.next_choice(done, level, 0).expect("the choice can be completed");
            self.chosen.push((level, getting));
            level = self.still_level(done, level, getting);
        }
        let left = |(place, &heap): (usize, &usize)| {
            let bits =
                self.chosen.iter().map(|&(_, getting)| (getting >> place & 1) as u8).collect_vec();
            (heap, vec![BigUint::from_radix_be(&bits, 2).expect("each digit is a bit")])
        };
        Some(self.heaps.iter().enumerate().map(left).collect())
    }
}
