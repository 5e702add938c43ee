//! Quantities of single positions of any size: theory as far as it goes, and an engine for what is left.

use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::inquiry::{Inquiry, Leaf, total};
use crate::error::{ErrorKind, Result};
use crate::game::rulesets::Ruleset;
use crate::game::{Convention, Operator, Quantity, Shape};
use crate::theory::{Bounds, FINITE, NimHeaps, Note, Rule, Theorem};
use crate::words::{abridged, joined};

impl Inquiry<'_> {
    /// A quantity of the part of a position that `shape` covers.
    pub fn quantity(
        &mut self,
        shape: &Shape,
        sizes: &[BigUint],
        quantity: &Quantity,
    ) -> Result<BigUint> {
        self.session.ensure_defined(quantity)?;
        if !self.session.context.shortcuts {
            return self.computed(shape, sizes, quantity);
        }
        let normal = shape.normal(&|heap| sizes[heap] == BigUint::ZERO);
        for heaps in normal.groups().into_iter().filter(|heaps| heaps.len() > 1) {
            self.step("merge", || {
                let parts = joined(heaps.iter().map(|&heap| &sizes[heap]), " | ");
                format!("{parts} plays as one Nim heap of {}", total(&heaps, sizes))
            });
        }
        match quantity {
            Quantity::Value => self.value(&normal, sizes),
            Quantity::Outcome => self.outcome(&normal, sizes),
            Quantity::Remoteness => self.remoteness(&normal, sizes),
            Quantity::Depth => self.depth(&normal, sizes),
            Quantity::Deficit => {
                let (value, depth) = (self.value(&normal, sizes)?, self.depth(&normal, sizes)?);
                self.step("deficit", || format!("{depth} − {value} = {}", &depth - &value));
                Ok(depth - value)
            }
            Quantity::Formula(formula) => Err(super::session::not_a_quantity(formula)),
            Quantity::Threshold => self.threshold(&normal, sizes, &BigUint::ZERO),
        }
    }

    /// The value of each part of a sum. A plain Nim heap needs no step.
    pub fn values(&mut self, parts: &[Shape], sizes: &[BigUint]) -> Result<Vec<BigUint>> {
        let value = |part: &Shape| match part {
            Shape::Nim(heaps) => Ok(total(heaps, sizes)),
            _ => self.quantity(part, sizes, &Quantity::Value),
        };
        parts.iter().map(value).collect()
    }

    fn computed(
        &mut self,
        shape: &Shape,
        sizes: &[BigUint],
        quantity: &Quantity,
    ) -> Result<BigUint> {
        let leaf = self.leaf(shape, sizes);
        self.compute(&leaf.shape, &leaf.sizes, &leaf.leeways, quantity)
    }

    /// What the first closed form that speaks of this game says, if `is_enough` takes that.
    fn closed_form(
        &mut self,
        leaf: &Leaf,
        quantity: &Quantity,
        is_enough: fn(&Bounds) -> bool,
    ) -> Option<Bounds> {
        // The other closed forms are of the depth, which is the same under every convention.
        let convention = match quantity {
            Quantity::Value => self.session.context.convention,
            _ => Convention::Normal,
        };
        let explains = self.explains();
        let (bounds, step) =
            Theorem::all().iter().filter(|_| self.session.has_theory()).find_map(|theorem| {
                let (Rule::ClosedForm(form), mut note) = (theorem.rule, Note::new(explains)) else {
                    return None;
                };
                let applies = form.quantity == *quantity && form.convention == convention;
                let bounds =
                    applies.then(|| (form.conclude)(&leaf.shape, &leaf.sizes, &mut note))?;
                Some((bounds.filter(is_enough)?, note.into_step(theorem)))
            })?;
        self.record(&[step]);
        Some(bounds)
    }

    fn depth(&mut self, shape: &Shape, sizes: &[BigUint]) -> Result<BigUint> {
        if shape.depth_is_sum() {
            let depth = total(&shape.groups().concat(), sizes);
            self.step("depth", || format!("the longest play takes the {depth} tokens one by one"));
            return Ok(depth);
        }
        if let Shape::Compound(operator, parts) = shape {
            let depths =
                parts.iter().map(|part| self.depth(part, sizes)).collect::<Result<Vec<_>>>()?;
            let (word, depth) = match operator {
                Operator::Conjunctive => (
                    "least",
                    depths.iter().min().expect("a conjunctive compound has parts").clone(),
                ),
                _ => ("sum", depths.iter().sum()),
            };
            self.step("depth", || {
                format!("the {word} of the parts' depths {} is {depth}", joined(&depths, ", "))
            });
            return Ok(depth);
        }
        let leaf = self.leaf(shape, sizes);
        if let Some(Ruleset::Subtraction(subtraction)) = shape.ruleset()
            && let Some(least) = subtraction.least()
        {
            let depth = &leaf.sizes[0] / &least;
            self.step("depth", || {
                format!("the longest play takes {least} at a time, {depth} times")
            });
            return Ok(depth);
        }
        match self.closed_form(&leaf, &Quantity::Depth, Bounds::is_exact) {
            Some(bounds) => Ok(bounds.least),
            None => self.computed(shape, sizes, &Quantity::Depth),
        }
    }

    fn remoteness(&mut self, shape: &Shape, sizes: &[BigUint]) -> Result<BigUint> {
        match shape {
            _ if !self.session.context.convention.is_normal() => {}
            Shape::Nim(heaps) => {
                self.step("nim", || {
                    format!("a Nim heap of {} is won in one move", total(heaps, sizes))
                });
                return Ok(BigUint::ONE);
            }
            Shape::Compound(Operator::Conjunctive, parts) => {
                let own = parts
                    .iter()
                    .map(|part| self.remoteness(part, sizes))
                    .collect::<Result<Vec<_>>>()?;
                let least = own.iter().min().expect("a conjunctive compound has parts").clone();
                self.step("conjunctive", || {
                    format!(
                        "the least of the parts' remotenesses {} is {least}",
                        joined(&own, ", ")
                    )
                });
                return Ok(least);
            }
            _ => {}
        }
        self.computed(shape, sizes, &Quantity::Remoteness)
    }

    fn value(&mut self, shape: &Shape, sizes: &[BigUint]) -> Result<BigUint> {
        let is_normal = self.session.context.convention.is_normal();
        match shape {
            Shape::Nim(heaps) if is_normal => {
                let size = total(heaps, sizes);
                self.step("nim", || format!("a Nim heap of {size} has value {size}"));
                return Ok(size);
            }
            Shape::Compound(Operator::Disjunctive, parts) if is_normal => {
                let values = self.values(parts, sizes)?;
                let xor = values.iter().fold(BigUint::ZERO, |xor, value| xor ^ value);
                self.step("sum", || match &values[..] {
                    [] => "there is no move, so the value is 0".to_string(),
                    _ => format!("the parts' values give {} = {xor}", joined(&values, " xor ")),
                });
                return Ok(xor);
            }
            _ => {}
        }
        let leaf = self.leaf(shape, sizes);
        if let Some(bounds) = self.closed_form(&leaf, &Quantity::Value, Bounds::is_exact) {
            return Ok(bounds.least);
        }
        if self.session.has_theory() && is_normal {
            if let Some(heaps) = leaf.shape.as_auxiliary()
                && let Some(a) = heaps.auxiliary
            {
                let leeways = leaf.leeways_of([a].into_iter().chain(heaps.nim.clone()));
                return self.auxiliary_value(&leaf.sizes[a], &leaf.nim_heaps(&heaps.nim), &leeways);
            }
            if let Some(Ruleset::Octal(octal)) = shape.ruleset() {
                return self.octal_value(octal, &leaf);
            }
            if let Some(value) = self.saturated(shape, sizes)? {
                return Ok(value);
            }
            if let Some(value) = self.by_recurrence(&leaf)? {
                return Ok(value);
            }
        }
        self.computed(shape, sizes, &Quantity::Value).map_err(|error| {
            let known = (error.kind() == ErrorKind::TooLarge).then(|| self.closed_form(&leaf, &Quantity::Value, |_| true));
            match known.flatten() {
                Some(bounds) => error.reworded(|cause| {
                    format!("{cause}\nIt is an N-position, of value at least {}; --of outcome shows why.", abridged(&bounds.least))
                }),
                None => error,
            }
        })
    }

    /// The depth of `nim | G`, if threshold-finite shows that to be its value.
    fn saturated(&mut self, shape: &Shape, sizes: &[BigUint]) -> Result<Option<BigUint>> {
        let (Some((beside, rest)), Rule::Threshold(rule)) = (shape.beside_nim(), FINITE.rule)
        else {
            return Ok(None);
        };
        let (a, mark, mut note) =
            (total(beside, sizes), self.steps.len(), Note::new(self.explains()));
        let heaps = NimHeaps::new(match rest.depth_is_sum() {
            true => rest.groups().concat().into_iter().map(|heap| sizes[heap].clone()).collect(),
            // Below this, a search would find the saturation itself.
            false if a.bits() < 24 => return Ok(None),
            false => vec![self.depth(&rest, sizes)?],
        });
        if rule(&heaps, &mut note).and_then(|bounds| bounds.most).is_none_or(|most| most > a) {
            self.steps.truncate(mark);
            return Ok(None);
        }
        self.record(&[note.into_step(&FINITE)]);
        let depth = &a + &heaps.sum;
        self.step("saturation", || format!("{a} ≥ A({heaps}), so the value is the depth, {depth}"));
        Ok(Some(depth))
    }

    fn outcome(&mut self, shape: &Shape, sizes: &[BigUint]) -> Result<BigUint> {
        let decides = |bounds: &Bounds| bounds.is_exact() || bounds.least > BigUint::ZERO;
        if let Some(bounds) = self.closed_form(&self.leaf(shape, sizes), &Quantity::Value, decides)
        {
            return Ok(bounds.least.min(BigUint::ONE));
        }
        match shape {
            Shape::Compound(Operator::Selective, parts)
                if self.session.context.convention.is_normal() =>
            {
                self.selective_outcome(parts, sizes)
            }
            Shape::Compound(Operator::Conjunctive, _)
                if self.session.context.convention.is_normal() =>
            {
                let remoteness = self.remoteness(shape, sizes)?;
                let (parity, letter) =
                    if remoteness.bit(0) { ("odd", "an N") } else { ("even", "a P") };
                self.step("conjunctive", || {
                    format!("{remoteness} is {parity}, so this is {letter}-position")
                });
                Ok(remoteness.bit(0).into())
            }
            _ => Ok(self.value(shape, sizes)?.min(BigUint::ONE)),
        }
    }

    fn selective_outcome(&mut self, parts: &[Shape], sizes: &[BigUint]) -> Result<BigUint> {
        // One part that is an N-position decides it, however large the others are, if they are sure to end.
        let (fallible, sure): (Vec<_>, Vec<_>) =
            parts.iter().partition(|part| part.has(Ruleset::is_fallible));
        let (mut is_won, mut refusal) = (false, None);
        for part in fallible {
            is_won |= self.outcome(part, sizes)? != BigUint::ZERO;
        }
        for part in sure {
            match (!is_won).then(|| self.outcome(part, sizes)) {
                Some(Err(error)) if error.kind() == ErrorKind::TooLarge => refusal = Some(error),
                Some(own) => is_won = own? != BigUint::ZERO,
                None => break,
            }
        }
        self.step("selective", || match is_won {
            true => "a part is an N-position, so the whole is".into(),
            false => "every part is a P-position, so the whole is".into(),
        });
        refusal.filter(|_| !is_won).map_or(Ok(is_won.into()), Err)
    }

    /// The threshold, or any number up to `spare` if it is no greater than that.
    fn threshold(&mut self, shape: &Shape, sizes: &[BigUint], spare: &BigUint) -> Result<BigUint> {
        if shape.groups().len() < 2 && shape.is_of_nim_heaps() {
            self.step("nim", || "one Nim heap has its depth as its value".into());
            return Ok(BigUint::ZERO);
        }
        if let Some((beside, rest)) = shape.beside_nim() {
            let a = total(beside, sizes);
            let left = self.threshold(&rest, sizes, &a)?.checked_sub(&a).unwrap_or_default();
            self.step("merge", || format!("the Nim heap of {a} counts towards it, leaving {left}"));
            return Ok(left);
        }
        let leaf = self.leaf(shape, sizes);
        match leaf.shape.as_auxiliary().filter(|_| self.session.has_theory()) {
            Some(heaps) => {
                let leeways = leaf.leeways_of(heaps.nim.clone());
                self.auxiliary_threshold(&leaf.nim_heaps(&heaps.nim), &leeways, spare)
            }
            None => self.computed(shape, sizes, &Quantity::Threshold),
        }
    }
}
