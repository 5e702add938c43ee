//! One position of Auxiliary Nim: closed forms first, then smaller positions, a period, and last an engine.

use grundy_base::error::{Error, ErrorKind, Result};
use grundy_base::words::{abridged, joined};
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_planner::{Leaf, Margin};
use grundy_theory::{
    Bounds, Known, MISERE_AUXILIARY, NimHeaps, Note, Rule, SHARED_TOP_BIT, Step, power,
};
use num_bigint::BigUint;

use super::by_period::STEPS_OF_PERIOD;
use super::inquiry::Inquiry;

/// A search for thresholds proves the period of each layer together with so many times as many above it.
const LAYERS_AHEAD: u64 = 3;

impl Inquiry<'_> {
    /// N(a, heaps) for a > 0. The leaf has the auxiliary heap first.
    ///
    /// In misère play the engines serve as they are. Of the positions with a > 0, misere-aux swaps only the one
    /// without Nim tokens, and the bounds settle that.
    pub(super) fn auxiliary_value(&mut self, leaf: &Leaf) -> Result<BigUint> {
        let heaps = NimHeaps::new(leaf.sizes[1..].to_vec());
        let mut known = Known::value(&leaf.sizes[0], &heaps, self.explains());
        let mut refusal = None;
        for bit in shared_bits(&heaps) {
            self.session.context.budget.watch.pulse()?;
            // A greater P leaves a remainder that is no smaller, and so would be refused too.
            if known.is_exact() || known.is_below_power(bit) && refusal.is_some() {
                break;
            }
            if known.least.number.bits() <= bit {
                refusal = self.strip_top_bits(leaf, &heaps, bit, &mut known)?;
            }
        }
        let found = match refusal.filter(|_| !known.is_exact()) {
            Some(refusal) => Err(refusal),
            None => self.settle(leaf, &known),
        };
        found.map_err(|error| unsettled(error, 'N', &leaf.sizes, &known))
    }

    /// The value that a position has under the session's convention, from its N.
    pub(super) fn under_convention(&mut self, leaf: &Leaf, normal: BigUint) -> BigUint {
        let Rule::Misere(misere) = MISERE_AUXILIARY.rule else {
            unreachable!("misere-aux gives a misère value")
        };
        if self.session.context.convention.is_normal() {
            return normal;
        }
        let mut note = Note::new(self.explains());
        let heaps = NimHeaps::new(leaf.sizes[1..].to_vec());
        let value = misere(&leaf.sizes[0], &heaps, &normal, &mut note);
        self.record(&[note.into_step(&MISERE_AUXILIARY)]);
        value
    }

    /// Tightens `known` by shared-top-bit with P = 2^`bit`. Gives the refusal if the remainder is too large.
    ///
    /// The value is that of the remainder if that is below P, and otherwise at least P. So the remainder need not
    /// be settled once its bounds put it at P or above.
    fn strip_top_bits(
        &mut self,
        leaf: &Leaf,
        heaps: &NimHeaps,
        bit: u64,
        known: &mut Known,
    ) -> Result<Option<Error>> {
        let Rule::Remainder(remainder) = SHARED_TOP_BIT.rule else {
            unreachable!("shared-top-bit leaves a remainder")
        };
        let a = &leaf.sizes[0];
        let mut note = Note::new(self.explains());
        let Some(rest) = remainder(heaps, bit, &mut note) else { return Ok(None) };
        let steps_before = self.steps.len();
        self.steps.push(note.into_step(&SHARED_TOP_BIT));
        let known_of_rest = Known::value(a, &rest, self.explains());
        let mut of_rest = known_of_rest.bounds();
        let mut refusal = None;
        if of_rest.least.bits() > bit {
            self.steps.extend(known_of_rest.least.steps);
        } else {
            let smaller = Leaf { sizes: [&leaf.sizes[..1], &rest.sizes].concat(), ..leaf.clone() };
            match self.settle(&smaller, &known_of_rest) {
                Ok(value) => of_rest = Bounds::exactly(value),
                Err(error) if error.kind() == ErrorKind::TooLarge => refusal = Some(error),
                Err(error) => return Err(error),
            }
        }
        let mut steps = self.steps.split_off(steps_before);
        let bounds = Bounds {
            least: of_rest.least.min(power(bit)),
            most: of_rest.most.filter(|most| most.bits() <= bit),
        };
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

    /// N, from what is known if that is enough, and else by computing.
    fn settle(&mut self, leaf: &Leaf, known: &Known) -> Result<BigUint> {
        if let Some(value) = self.conclude(known, || format!("N({})", joined(&leaf.sizes, ", "))) {
            return Ok(value);
        }
        match self.value_by_period(leaf)? {
            Some(value) => Ok(value),
            None => self.compute(leaf, &Quantity::Value),
        }
    }

    /// A of a position of Nim, or any number up to `spare` if it is no greater than that.
    pub(super) fn auxiliary_threshold(&mut self, nim: &Leaf, spare: &BigUint) -> Result<BigUint> {
        let heaps = NimHeaps::new(nim.sizes.clone());
        let known = Known::threshold(&heaps, self.explains());
        if let Some(threshold) = self.conclude(&known, || format!("A({heaps})")) {
            return Ok(threshold);
        }
        if let Some(most) = known.most.as_ref().filter(|most| most.number <= *spare) {
            self.record(&most.steps);
            return Ok(most.number.clone());
        }
        let found = self.threshold_by_periods(nim, &heaps).transpose();
        let found = found.unwrap_or_else(|| self.compute(nim, &Quantity::Threshold));
        found.map_err(|error| unsettled(error, 'A', &nim.sizes, &known))
    }

    /// The first layer in which a period gives the depth as the value. A must be known not to be 0.
    fn threshold_by_periods(&mut self, nim: &Leaf, heaps: &NimHeaps) -> Result<Option<BigUint>> {
        let steps_before = self.steps.len();
        for a in 1u64.. {
            let layer = Leaf {
                shape: Shape::auxiliary(nim.sizes.len()),
                sizes: [&[a.into()], &nim.sizes[..]].concat(),
                margins: [&[Margin { below: 0, above: LAYERS_AHEAD * a }], &nim.margins[..]]
                    .concat(),
            };
            let Some(value) = self.value_by_period(&layer)? else { break };
            if value == a + &heaps.sum {
                // Of the working, only that of this layer and of the one below is needed.
                let first_needed = self.steps.len().saturating_sub(2 * STEPS_OF_PERIOD);
                self.steps.drain(steps_before..first_needed.max(steps_before));
                self.step("saturation", || {
                    format!("N first reaches the depth at {a} = A({heaps})")
                });
                return Ok(Some(a.into()));
            }
        }
        self.steps.truncate(steps_before);
        Ok(None)
    }

    /// The number, if its bounds meet. Their steps then join the working.
    fn conclude(&mut self, known: &Known, name: impl Fn() -> String) -> Option<BigUint> {
        let least = &known.least;
        let most = known.most.as_ref().filter(|_| known.is_exact())?;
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
    let first = heaps.xor.bits();
    let or = &heaps.or;
    let end = if SHARED_TOP_BIT.covers(heaps) { or.bits() } else { 0 };
    (first..end).filter(move |&bit| or.bit(bit) && (bit == first || !or.bit(bit - 1)))
}

/// Adds what is known anyway to a refusal.
fn unsettled(error: Error, letter: char, sizes: &[BigUint], known: &Known) -> Error {
    if error.kind() != ErrorKind::TooLarge {
        return error;
    }
    let sizes = joined(sizes.iter().map(abridged), ", ");
    error.reworded(|cause| {
        format!("{cause}\nNo result settles {letter}({sizes}). It is {}.", known.describe())
    })
}
