//! The first values of an octal or a hexadecimal game, and what their period says of any heap.

use grundy_base::budget::{Charge, Held};
use grundy_base::error::Result;
use grundy_planner::Context;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::repeats::Cycle;

/// The first values, and the period if they prove one.
pub struct Sequence {
    pub values: Vec<u32>,
    pub cycle: Option<Cycle>,
    _held: Held,
}

impl Sequence {
    pub fn new((values, charge): (Vec<u32>, Charge), cycle: Option<Cycle>) -> Self {
        Self { values, cycle, _held: charge.into() }
    }

    pub fn covers(&self, size: &BigUint) -> bool {
        self.cycle.is_some() || *size < self.values.len().into()
    }

    /// Of a heap that is covered.
    pub fn value(&self, size: &BigUint) -> u32 {
        self.values[self.place(size)]
    }

    /// The lesser part and the value of each split of `total`, as far as the lesser part `greatest`. It stops one
    /// period past the preperiod, since both parts repeat from there.
    pub fn splits(
        &self,
        total: &BigUint,
        greatest: &BigUint,
    ) -> impl Iterator<Item = (u64, u32)> + use<'_> {
        let end = self.cycle.map_or(u64::MAX, |cycle| cycle.first_repeating_piece() + cycle.period);
        let end = (greatest + 1u8).to_u64().map_or(end, |past_greatest| past_greatest.min(end));
        let total = total.clone();
        (1..end).map(move |lesser| {
            (lesser, self.values[lesser as usize] ^ self.value(&(&total - lesser)))
        })
    }

    /// Visits each least part of a split of `total` into three, with the values of its splits: first the one whose middle part is
    /// the same, and then with a middle part of one more each time.
    ///
    /// Under a period, the middle part stops one period past the preperiod or the least part, and the least part one period past
    /// the preperiod. Any other split has the value of one of those, since whole periods can be moved to its greatest part.
    pub fn splits_in_three(
        &self,
        context: &Context,
        total: &BigUint,
        mut visit: impl FnMut(u64, &[u32]) -> Result<()>,
    ) -> Result<()> {
        let (start, period) = match self.cycle {
            Some(cycle) => (cycle.first_repeating_piece() as usize, cycle.period as usize),
            None => (self.values.len(), 1),
        };
        // From this total on, the greatest part of every split that is visited is past the preperiod.
        let ample = 3 * start + 5 * period;
        let total =
            if *total < ample.into() { total.clone() } else { (total - ample) % period + ample };
        let total = total.to_usize().expect("it is within a period of an ample total");
        let values: Vec<_> = (0..total).map(|size| self.value(&size.into())).collect();
        let last = (total / 3).min(start + period - 1);
        let mut of_splits = Vec::new();
        for least in 1..=last {
            context.report("scanning options", Some(least as f64 / last as f64))?;
            let rest = total - least;
            let middles = least..(rest / 2 + 1).min(least.max(start) + period);
            of_splits.clear();
            of_splits.extend(
                middles.map(|middle| values[least] ^ values[middle] ^ values[rest - middle]),
            );
            visit(least as u64, &of_splits)?;
        }
        Ok(())
    }

    /// The least heap that is known to have the value of this one, which must be covered.
    pub fn place(&self, size: &BigUint) -> usize {
        let place = match self.cycle {
            Some(Cycle { preperiod, period }) if *size >= preperiod.into() => {
                (size - preperiod) % period + preperiod
            }
            _ => size.clone(),
        };
        place.to_usize().expect("the heap is covered")
    }
}
