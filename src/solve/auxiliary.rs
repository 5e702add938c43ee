//! One position of Auxiliary Nim: closed forms first, then smaller positions, a period, and last an engine.

use std::iter;

use num_bigint::BigUint;

use super::inquiry::{Inquiry, Leeway};
use super::known::Known;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Quantity, Shape};
use crate::theory::{Bounds, NimHeaps, Note, Rule, SHARED_TOP_BIT, Step, power};
use crate::words::{abridged, joined};

impl Inquiry<'_> {
    /// N(a, heaps), for a > 0. `leeways` are for a and then for each Nim heap.
    pub(super) fn auxiliary_value(
        &mut self,
        a: &BigUint,
        heaps: &NimHeaps,
        leeways: &[Leeway],
    ) -> Result<BigUint> {
        let mut known = Known::value(a, heaps, self.explains());
        let mut refusal = None;
        for bit in shared_bits(heaps) {
            self.session.context.budget.watch.pulse()?;
            if known.is_exact() || known.is_below_power(bit) && refusal.is_some() {
                break;
            }
            if known.least.number.bits() <= bit {
                refusal = self.strip_top_bits(a, heaps, leeways, bit, &mut known)?;
            }
        }
        let found = match refusal.filter(|_| !known.is_exact()) {
            Some(refusal) => Err(refusal),
            None => self.settle(a, heaps, leeways, &known),
        };
        found.map_err(|error| unsettled(error, 'N', iter::once(a).chain(&heaps.sizes), &known))
    }

    /// Tightens `known` by shared-top-bit with P = 2^`bit`. Gives the refusal if the remainder is too large.
    fn strip_top_bits(
        &mut self,
        a: &BigUint,
        heaps: &NimHeaps,
        leeways: &[Leeway],
        bit: u64,
        known: &mut Known,
    ) -> Result<Option<Error>> {
        let mut note = Note::new(self.explains());
        let Rule::Remainder(rule) = SHARED_TOP_BIT.rule else { return Ok(None) };
        let Some(rest) = rule(heaps, bit, &mut note) else { return Ok(None) };
        let (mark, inner) = (self.steps.len(), Known::value(a, &rest, self.explains()));
        self.steps.push(note.into_step(&SHARED_TOP_BIT));
        let (mut least, mut refusal) = (inner.least.number.clone(), None);
        let mut most = inner.most.as_ref().map(|most| most.number.clone());
        if least.bits() > bit {
            self.steps.extend(inner.least.steps);
        } else {
            match self.settle(a, &rest, leeways, &inner) {
                Ok(value) => (least, most) = (value.clone(), Some(value)),
                Err(error) if error.kind() == ErrorKind::TooLarge => refusal = Some(error),
                Err(error) => return Err(error),
            }
        }
        let mut steps = self.steps.split_off(mark);
        let bounds =
            Bounds { least: least.min(power(bit)), most: most.filter(|most| most.bits() <= bit) };
        if self.explains() && refusal.is_none() {
            let text = match &bounds.most {
                Some(value) => format!("{value} < 2^{bit}, so N({a}, {heaps}) = {value}"),
                None => format!("N({a}, {rest}) ≥ 2^{bit}, so N({a}, {heaps}) ≥ 2^{bit}"),
            };
            steps.push(Step::new(SHARED_TOP_BIT.name(), text));
        }
        known.tighten(bounds, || steps);
        Ok(refusal)
    }

    /// N(a, heaps), from what is known if that is enough, and else by computing.
    fn settle(
        &mut self,
        a: &BigUint,
        heaps: &NimHeaps,
        leeways: &[Leeway],
        known: &Known,
    ) -> Result<BigUint> {
        if let Some(value) = self.conclude(known, || format!("N({a}, {heaps})")) {
            return Ok(value);
        }
        if let Some(value) = self.by_period(a, heaps, leeways)? {
            return Ok(value);
        }
        let sizes = [std::slice::from_ref(a), &heaps.sizes].concat();
        self.compute(&Shape::auxiliary(heaps.sizes.len()), &sizes, leeways, &Quantity::Value)
    }

    /// A(heaps), or any number up to `spare` if it is no greater than that.
    pub(super) fn auxiliary_threshold(
        &mut self,
        heaps: &NimHeaps,
        leeways: &[Leeway],
        spare: &BigUint,
    ) -> Result<BigUint> {
        let known = Known::threshold(heaps, self.explains());
        if let Some(threshold) = self.conclude(&known, || format!("A({heaps})")) {
            return Ok(threshold);
        }
        if let Some(most) = known.most.as_ref().filter(|most| most.number <= *spare) {
            self.record(&most.steps);
            return Ok(most.number.clone());
        }
        let found = self.threshold_by_periods(heaps, leeways).transpose().unwrap_or_else(|| {
            let nim = Shape::nim(0..heaps.sizes.len());
            self.compute(&nim, &heaps.sizes, leeways, &Quantity::Threshold)
        });
        found.map_err(|error| unsettled(error, 'A', heaps.sizes.iter(), &known))
    }

    /// The number, if its bounds meet. Their steps then join the working.
    fn conclude(&mut self, known: &Known, name: impl Fn() -> String) -> Option<BigUint> {
        let (least, most) = (&known.least, known.most.as_ref().filter(|_| known.is_exact())?);
        self.record(&least.steps);
        if most.steps != least.steps {
            self.record(&most.steps);
            self.step("bounds meet", || format!("{} = {}", name(), least.number));
        }
        Some(least.number.clone())
    }
}

/// The exponents of the P that are worth trying with shared-top-bit, rising.
///
/// Where both heaps lack the bit P, 2P leaves the same remainder and says more. Where both have the bit P/2,
/// no value from P/2 to P is a gap, so P fails if P/2 does.
fn shared_bits(heaps: &NimHeaps) -> impl Iterator<Item = u64> {
    let (first, or) = (heaps.xor.bits(), &heaps.or);
    let end = if SHARED_TOP_BIT.covers(heaps) { or.bits() } else { 0 };
    (first..end).filter(move |&bit| or.bit(bit) && (bit == first || !or.bit(bit - 1)))
}

/// Adds what is known anyway to a refusal.
fn unsettled<'a>(
    error: Error,
    letter: char,
    sizes: impl Iterator<Item = &'a BigUint>,
    known: &Known,
) -> Error {
    if error.kind() != ErrorKind::TooLarge {
        return error;
    }
    let sizes = joined(sizes.map(abridged), ", ");
    error.reworded(|cause| {
        format!("{cause}\nNo result settles {letter}({sizes}). It is {}.", known.describe())
    })
}
