//! One heap of an octal game, of any size.

use std::rc::Rc;

use num_bigint::BigUint;

use super::inquiry::{Inquiry, Leaf};
use crate::engine::heap::{Sequence, terms_for_proof};
use crate::engine::repeats::Cycle;
use crate::error::Result;
use crate::game::rulesets::Octal;

pub fn octal_reason(octal: &Octal, cycle: Cycle) -> String {
    let (period, first) = (cycle.period, cycle.preperiod.max(1));
    let end = terms_for_proof(octal, cycle) - period;
    format!("g(n + {period}) = g(n) for {first} ≤ n < {end}, which is the test of Guy and Smith")
}

pub fn finite_reason(window: u64, Cycle { preperiod, period }: Cycle) -> String {
    let again = preperiod + period;
    format!(
        "a move takes at most {window}, and that many values from {preperiod} on come again from {again} on"
    )
}

impl<'a> Inquiry<'a> {
    /// The values of every heap up to `size`.
    pub fn sequence(&mut self, octal: &Octal, size: &BigUint) -> Result<Rc<Sequence<'a>>> {
        let earlier = self.sequences.iter().position(|(own, _)| own == octal);
        if let Some((_, sequence)) = earlier.map(|place| &self.sequences[place])
            && sequence.covers(size)
        {
            return Ok(sequence.clone());
        }
        earlier.map(|place| self.sequences.remove(place));
        let sequence = Rc::new(Sequence::up_to(&self.session.context, octal, &(size + 1u8))?);
        self.sequences.push((octal.clone(), sequence.clone()));
        Ok(sequence)
    }

    pub(super) fn octal_value(&mut self, octal: &Octal, leaf: &Leaf) -> Result<BigUint> {
        let size = &leaf.sizes[0];
        let sequence = self.sequence(octal, &(size + leaf.leeways[0].above))?;
        let place = sequence.place(size);
        let value = sequence.values[place];
        match sequence.cycle.filter(|_| *size >= sequence.values.len().into()) {
            None => {
                self.method = "heap";
                self.step("heap", || format!("a heap of {size} has value {value}"));
            }
            Some(cycle @ Cycle { preperiod, period }) => {
                self.method = "period";
                self.step("period", || {
                    format!(
                        "the period is {period} from {preperiod} on, since {}",
                        octal_reason(octal, cycle)
                    )
                });
                self.step("period", || {
                    let times = (size - place) / period;
                    format!(
                        "{size} = {place} + {period}·{times}, so a heap of {size} has value {value}"
                    )
                });
            }
        }
        Ok(value.into())
    }
}
