//! The first values of an octal game, and what their period says of any heap.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::engine::Charge;
use crate::engine::repeats::Cycle;

/// The first values of an octal game, and its period if they prove one.
pub struct Sequence<'a> {
    pub values: Vec<u32>,
    pub cycle: Option<Cycle>,
    _charge: Charge<'a>,
}

impl<'a> Sequence<'a> {
    pub(super) fn new((values, _charge): (Vec<u32>, Charge<'a>), cycle: Option<Cycle>) -> Self {
        Self { values, cycle, _charge }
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
        let end = self.cycle.map_or(u64::MAX, |cycle| cycle.preperiod.max(1) + cycle.period);
        let end = (greatest + 1u8).to_u64().map_or(end, |past_greatest| past_greatest.min(end));
        let total = total.clone();
        (1..end).map(move |lesser| {
            (lesser, self.values[lesser as usize] ^ self.value(&(&total - lesser)))
        })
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
