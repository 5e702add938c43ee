//! Which argument proves the period of a row, if any does. They all need normal play.

use std::rc::Rc;

use num_bigint::{BigInt, BigUint};
use num_traits::{CheckedSub, ToPrimitive};

use super::Period;
use super::observed::observed_period;
use crate::engine::heap::Sequence;
use crate::engine::repeats::Cycle;
use crate::error::Result;
use crate::game::rulesets::{Octal, Ruleset};
use crate::game::{Operator, Quantity, Shape};
use crate::solve::{Inquiry, Leaf, Session, octal_reason};
use crate::theory::power;

pub enum Sought {
    Proved(Proved),
    /// What the search for a proof saw in this many terms. The preperiod counts from the first of the row.
    Observed(Option<Period>, u64),
    Nothing,
}

pub struct Proved {
    pub period: Period,
    pub reason: String,
    pub searched: u64,
}

pub struct Prover<'a> {
    pub inquiry: Inquiry<'a>,
    quantity: &'a Quantity,
    open: usize,
    /// Of the open heap, if it is one of an octal game.
    sequence: Option<Rc<Sequence<'a>>>,
}

impl<'a> Prover<'a> {
    pub fn new(session: &'a Session<'a>, quantity: &'a Quantity, open: usize) -> Self {
        Self { inquiry: Inquiry::new(session, false), quantity, open, sequence: None }
    }

    /// `sizes` is the first position of the row.
    pub fn seek(&mut self, shape: &Shape, sizes: &[BigUint]) -> Result<Sought> {
        let (context, open) = (&self.inquiry.session.context, self.open);
        if !context.shortcuts
            || !context.convention.is_normal()
            || ![Quantity::Value, Quantity::Outcome].contains(self.quantity)
        {
            return Ok(Sought::Nothing);
        }
        let normal = shape.normal(&|heap| heap != open && sizes[heap] == BigUint::ZERO);
        let is_open = |part: &Shape| part.groups().concat().contains(&open);
        // The other parts of a sum only xor each value with the same number.
        let (own, others): (Vec<_>, Vec<_>) = match &normal {
            Shape::Compound(Operator::Disjunctive, parts) => {
                parts.iter().cloned().partition(is_open)
            }
            _ => [normal.clone()].into_iter().partition(is_open),
        };
        let xor = self
            .inquiry
            .values(&others, sizes)?
            .into_iter()
            .fold(BigUint::ZERO, |xor, value| xor ^ value);
        let mut sought = match own.first() {
            None => Sought::Proved(level(
                Cycle { preperiod: 0, period: 1 },
                "no move changes this heap".into(),
                0,
            )),
            Some(part) if let Some(Ruleset::Octal(octal)) = part.ruleset() => {
                self.of_octal(octal, &xor, &sizes[open])?
            }
            Some(part) => self.of_part(part, &xor, sizes)?.map_or(Sought::Nothing, Sought::Proved),
        };
        if let Sought::Proved(Proved { period, .. }) = &mut sought {
            period.preperiod = period.preperiod.clone().max(sizes[open].clone());
        }
        Ok(sought)
    }

    fn of_octal(&mut self, octal: &Octal, xor: &BigUint, first: &BigUint) -> Result<Sought> {
        let sequence = match &mut self.sequence {
            Some(sequence) => sequence,
            empty => {
                empty.insert(Sequence::until_proved(&self.inquiry.session.context, octal)?.into())
            }
        };
        // Only the bits that a value can have change how the terms differ.
        let (values, low, is_outcome) = (
            &sequence.values,
            xor.iter_u32_digits().next().unwrap_or(0),
            *self.quantity == Quantity::Outcome,
        );
        let term = |n: usize| {
            if is_outcome {
                (values[n] != low || xor.bits() > 32).into()
            } else {
                i64::from(values[n] ^ low)
            }
        };
        Ok(match (sequence.cycle, first.to_usize()) {
            (Some(cycle), _) => {
                let least = cycle.least_of(|n| term(n as usize))?;
                Sought::Proved(level(least, octal_reason(octal, cycle), values.len() as u64))
            }
            (None, Some(first)) if first <= values.len() / 2 => {
                let count = values.len() - first;
                let watch = &self.inquiry.session.context.budget.watch;
                Sought::Observed(observed_period(watch, count, |n| term(first + n))?, count as u64)
            }
            (None, _) => Sought::Nothing,
        })
    }

    /// For the part that has the open heap, in a sum whose other parts have this xor.
    fn of_part(
        &mut self,
        part: &Shape,
        xor: &BigUint,
        sizes: &[BigUint],
    ) -> Result<Option<Proved>> {
        let (leaf, size) = (self.inquiry.leaf(part, sizes), &sizes[self.open]);
        let own = leaf
            .groups
            .iter()
            .position(|heaps| heaps.contains(&self.open))
            .expect("this is the part with the open heap");
        // The open heap may be only a part of its Nim heap.
        let offset = &leaf.sizes[own] - size;
        if let Shape::Nim(_) = part {
            let period = rising(BigUint::ZERO, power(xor.bits()));
            let reason = format!("the value is that of the heap xor {xor}");
            return Ok(Some(
                self.of_rising(Proved { period, reason, searched: 0 }, xor.checked_sub(&offset)),
            ));
        }
        let recurrence = self.inquiry.recurrence(&leaf, own, u64::MAX)?;
        if let Some((recurrence, proof)) =
            recurrence.as_deref().and_then(|own| Some((own, own.proof.as_ref()?)))
        {
            let (session, reason, searched) =
                (self.inquiry.session, proof.reason.clone(), proof.searched);
            if !proof.rises {
                let losing = (*self.quantity == Quantity::Outcome).then_some(xor);
                return Ok(Some(level(
                    recurrence.of_row(session, proof, &leaf.sizes, losing)?,
                    reason,
                    searched,
                )));
            }
            let Cycle { preperiod, period } =
                recurrence.of_row(session, proof, &leaf.sizes, None)?;
            let proved =
                Proved { period: rising(preperiod.into(), period.into()), reason, searched };
            let zero = recurrence.last_zero(proof, &leaf.sizes).map(BigUint::from);
            return Ok((*xor == BigUint::ZERO).then(|| self.of_rising(proved, zero)));
        }
        // An xor would break up values that rise.
        if *xor != BigUint::ZERO {
            return Ok(None);
        }
        if part.beside_nim().is_some_and(|(heaps, _)| heaps.contains(&self.open)) {
            let preperiod = size + self.inquiry.quantity(part, sizes, &Quantity::Threshold)?;
            let is_zero = self.inquiry.quantity(part, sizes, &Quantity::Outcome)? == BigUint::ZERO;
            let reason = format!("by saturation, the value is the depth from {preperiod} on");
            let proved = Proved { reason, period: rising(preperiod, BigUint::ONE), searched: 0 };
            return Ok(Some(self.of_rising(proved, is_zero.then(|| size.clone()))));
        }
        Ok(self.of_auxiliary(&leaf, own, &offset)?.map(|proved| self.of_rising(proved, None)))
    }

    fn of_auxiliary(
        &mut self,
        leaf: &Leaf,
        own: usize,
        offset: &BigUint,
    ) -> Result<Option<Proved>> {
        let Some(heaps) = leaf.shape.as_auxiliary() else { return Ok(None) };
        let row: Vec<_> =
            heaps.auxiliary.into_iter().chain(heaps.nim).filter(|&heap| heap != own).collect();
        let sizes: Vec<_> = row.iter().map(|&heap| leaf.sizes[heap].clone()).collect();
        let limit = self.inquiry.session.context.period_limit;
        Ok(self.inquiry.cycle(&sizes, &leaf.leeways_of(row), limit)?.map(|(repeat, cycle)| {
            let preperiod = BigUint::from(cycle.preperiod).checked_sub(offset).unwrap_or_default();
            Proved {
                period: rising(preperiod, cycle.deficits.len().into()),
                reason: repeat.to_string(),
                searched: repeat.searched,
            }
        }))
    }

    /// From the proof for values that rise, that for the quantity. `zero` is the last size with the value 0.
    fn of_rising(&self, mut proved: Proved, zero: Option<BigUint>) -> Proved {
        if *self.quantity == Quantity::Outcome {
            let preperiod = zero.map(|zero| zero + 1u8).unwrap_or_default();
            proved.period = Period { preperiod, period: BigUint::ONE, saltus: BigInt::ZERO };
            proved.reason += ", and the values rise, so the P-positions end";
        }
        proved
    }
}

fn rising(preperiod: BigUint, period: BigUint) -> Period {
    Period { preperiod, saltus: period.clone().into(), period }
}

fn level(Cycle { preperiod, period }: Cycle, reason: String, searched: u64) -> Proved {
    Proved {
        period: Period { preperiod: preperiod.into(), period: period.into(), saltus: BigInt::ZERO },
        reason,
        searched,
    }
}
