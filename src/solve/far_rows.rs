//! Positions of Auxiliary Nim far along a row, by that row's proved period.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::cycles::{Cycle, Cycles};
use super::inquiry::{Inquiry, Leeway, around};
use crate::engine::Region;
use crate::engine::sweep::Repeat;
use crate::error::Result;
use crate::theory::NimHeaps;
use crate::words::joined;

/// The sweep refuses a row unless it is saturated well before this auxiliary heap, which therefore has the
/// deficits of every greater one.
const TALLEST: u32 = u32::MAX;

impl Inquiry<'_> {
    /// The cycle of one row, given by the auxiliary heap and the Nim heaps but the open one, and its proof.
    /// None if there is no proof within `limit`.
    pub fn cycle(
        &mut self,
        row: &[BigUint],
        leeways: &[Leeway],
        limit: Option<u64>,
    ) -> Result<Option<(Repeat, &Cycle)>> {
        let mut row = row.to_vec();
        row[0] = row[0].clone().min(TALLEST.into());
        let cell = around(&row, &vec![Leeway::default(); row.len()])?;
        let covers = |cycles: &Cycles| {
            cycles.rows.0.len() == row.len() && cycles.rows.intersection(&cell).is_some()
        };
        let place = match self.cycles.iter().rposition(covers) {
            Some(place) => place,
            None => {
                self.cycles.push(Cycles::prove(self.session, around(&row, leeways)?, limit)?);
                self.cycles.len() - 1
            }
        };
        let Cycles { rows, proof } = &self.cycles[place];
        let number = rows.offset_of(&cell, &rows.strides()) as usize;
        Ok(proof.as_ref().map(|(repeat, cycles)| (*repeat, &cycles[number])))
    }

    /// N(a, heaps), if one heap is so long that a period is the quicker way and one is proved.
    pub(super) fn by_period(
        &mut self,
        a: &BigUint,
        heaps: &NimHeaps,
        leeways: &[Leeway],
    ) -> Result<Option<BigUint>> {
        let Some(open) = far_heap(heaps) else { return Ok(None) };
        let mut row = [std::slice::from_ref(a), &heaps.sizes].concat();
        let (c, mut leeways) = (row.remove(1 + open), leeways.to_vec());
        leeways.remove(1 + open);
        let Some((repeat, cycle)) = self.cycle(&row, &leeways, c.to_u64())? else {
            return Ok(None);
        };
        let (preperiod, period) = (cycle.preperiod, cycle.deficits.len() as u64);
        // A neighbouring position may have called for the proof, and this one lie before the preperiod.
        let Some(past) = (c >= preperiod.into()).then(|| &c - preperiod) else { return Ok(None) };
        let early =
            preperiod + (&past % period).to_u64().expect("a remainder is less than the period");
        let value = a + &heaps.sum - cycle.deficits[(early % period) as usize];
        self.method = "period";
        let row = joined(&row, ", ");
        self.step("period", || {
            format!(
                "N({row}, c + {period}) = N({row}, c) + {period} from c = {preperiod} on, since {repeat}"
            )
        });
        self.step("period", || {
            let shift = &c - early;
            let (times, first) = (&shift / period, &value - &shift);
            format!(
                "{c} = {early} + {period}·{times} and N({row}, {early}) = {first}, so N({a}, {heaps}) = {first} + {shift} = {value}"
            )
        });
        Ok(Some(value))
    }

    /// A(heaps), likewise. It must not be 0.
    pub(super) fn threshold_by_periods(
        &mut self,
        heaps: &NimHeaps,
        leeways: &[Leeway],
    ) -> Result<Option<BigUint>> {
        let mark = self.steps.len();
        for a in 1u64.. {
            // One proof serves this layer and three times as many above it.
            let leeways = [&[Leeway { below: 0, above: 3 * a }], leeways].concat();
            let Some(value) = self.by_period(&a.into(), heaps, &leeways)? else { break };
            if value == a + &heaps.sum {
                // Of the working, only that of this layer and of the one below is needed.
                self.steps.drain(mark..self.steps.len().saturating_sub(4).max(mark));
                self.step("saturation", || {
                    format!("N first reaches the depth at {a} = A({heaps})")
                });
                return Ok(Some(a.into()));
            }
        }
        self.steps.truncate(mark);
        Ok(None)
    }
}

/// The Nim heap that is well past where its row is expected to settle.
fn far_heap(heaps: &NimHeaps) -> Option<usize> {
    let (open, c) = heaps.sizes.iter().enumerate().max_by_key(|(_, size)| *size)?;
    let others = heaps.sizes.iter().enumerate().filter(|(heap, _)| *heap != open);
    let others = others.map(|(_, size)| size).max()?.to_u32()?;
    let expected = Cycles::expected_length(&Region::at(&[1, others.into()]));
    (*c > BigUint::from(4 * expected)).then_some(open)
}
