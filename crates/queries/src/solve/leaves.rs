//! One position of a game that theory cannot take apart: a closed form if one applies, then a period, and last
//! an engine.

use grundy_base::error::{Caller, Error, ErrorKind, Result};
use grundy_base::words::abridged;
use grundy_engines::boards;
use grundy_games::expression::Quantity;
use grundy_games::game::boards::numbers_of;
use grundy_games::game::rulesets::{self, Subtraction};
use grundy_games::game::{AuxiliaryHeaps, Convention, Operator, Shape};
use grundy_planner::{Leaf, tokens_in};
use grundy_theory::{
    Bounds, NimHeaps, Note, QUARTER_SQUARE, Reduction, Rule, Theorem, value_by_threshold,
};
use num_bigint::BigUint;
use num_traits::Zero;

use super::by_quotient::MisereSum;
use super::inquiry::Inquiry;

/// Beside a shorter Nim heap, a search finds the saturation itself as soon as it would find the depth.
const BITS_WORTH_A_BOUND: u64 = 24;
const BITS_OF_NEAR_HEAP: u64 = 18;
/// Below a position with fewer bits in all its heaps, values take next to no time.
const BITS_OF_LARGE_POSITION: u64 = 20;

impl Inquiry<'_> {
    /// Any number up to `spare` may stand for another.
    pub(super) fn of_leaf(
        &mut self,
        shape: &Shape,
        sizes: &[BigUint],
        quantity: &Quantity,
        spare: &BigUint,
    ) -> Result<BigUint> {
        let leaf = Leaf::new(shape, sizes, &self.margins);
        if let Some(boards) = shape.ruleset_as() {
            boards::admit(&self.session.context, boards, &numbers_of(&leaf.sizes))?;
            return self.compute(&leaf, quantity);
        }
        match quantity {
            Quantity::Value => self.value_of_leaf(shape, sizes, &leaf),
            Quantity::Outcome => match MisereSum::of(self.session, &leaf.shape) {
                Some(sum) => match sum.quotient_for(&leaf)? {
                    Some(quotient) => Ok(self.outcome_in(&quotient, &leaf.sizes)),
                    None => self
                        .outcome_of_leaf(shape, sizes, &leaf)
                        .map_err(|error| sum.with_progress(error)),
                },
                None => self.outcome_of_leaf(shape, sizes, &leaf),
            },
            Quantity::Depth => self.depth_of_leaf(&leaf),
            Quantity::Threshold
                if self.session.has_theory()
                    && let Some(heaps) = leaf.shape.as_auxiliary() =>
            {
                let nim = leaf.as_position_of(Shape::nim(0..heaps.nim.len()), &heaps.nim);
                self.auxiliary_threshold(&nim, spare)
            }
            _ => self.compute(&leaf, quantity),
        }
    }

    fn outcome_of_leaf(
        &mut self,
        shape: &Shape,
        sizes: &[BigUint],
        leaf: &Leaf,
    ) -> Result<BigUint> {
        let of_value = Reduction::outcome_of_value(shape);
        if self.has_outcomes_by_lines(leaf) {
            return self.compute(leaf, &Quantity::Outcome);
        }
        if !self.is_worth_outcomes(leaf) {
            return self.follow(&of_value, sizes);
        }
        match self.value_without_engine(shape, sizes, leaf)? {
            Some(value) => Ok(self.conclude_by(&of_value, &[value])),
            None => self.compute(leaf, &Quantity::Outcome),
        }
    }

    /// Whether to ask an engine for outcomes, which takes one bit in place of each set of values. One of many positions does,
    /// however small it is, so that one table can serve them all.
    fn is_worth_outcomes(&self, leaf: &Leaf) -> bool {
        let is_large = leaf.sizes.iter().map(BigUint::bits).sum::<u64>() >= BITS_OF_LARGE_POSITION;
        let is_sifted = is_large && leaf.shape.ruleset_as::<Subtraction>().is_some();
        is_sifted || leaf.sizes.len() > 1 && (is_large || self.computed.has_met_others())
    }

    /// Those are far quicker than values, for a game that no closed form is about and no period reaches.
    fn has_outcomes_by_lines(&self, leaf: &Leaf) -> bool {
        let is_passing = matches!(leaf.shape, Shape::Compound(Operator::Passing, _));
        let is_rule = leaf.shape.ruleset_as::<rulesets::Rule>().is_some();
        let is_near = leaf.sizes.iter().all(|size| size.bits() <= BITS_OF_NEAR_HEAP);
        (is_passing || is_rule) && leaf.sizes.len() > 1 && is_near
    }

    fn value_of_leaf(&mut self, shape: &Shape, sizes: &[BigUint], leaf: &Leaf) -> Result<BigUint> {
        match self.value_without_engine(shape, sizes, leaf)? {
            Some(value) => Ok(value),
            None => self
                .compute(leaf, &Quantity::Value)
                .map_err(|error| self.with_known_outcome(error, leaf)),
        }
    }

    /// By a closed form, saturation or a period. Auxiliary Nim always gets an answer, since its results choose what to compute.
    fn value_without_engine(
        &mut self,
        shape: &Shape,
        sizes: &[BigUint],
        leaf: &Leaf,
    ) -> Result<Option<BigUint>> {
        if let Some(bounds) = self.closed_form(leaf, &Quantity::Value, Bounds::is_exact) {
            return Ok(Some(bounds.least));
        }
        if !self.session.has_theory() {
            return Ok(None);
        }
        if let Some(AuxiliaryHeaps { auxiliary: Some(auxiliary), nim }) = leaf.shape.as_auxiliary()
        {
            let heaps = [&[auxiliary], &nim[..]].concat();
            let leaf = leaf.as_position_of(Shape::auxiliary(nim.len()), &heaps);
            let normal = self.auxiliary_value(&leaf)?;
            return Ok(Some(self.under_convention(&leaf, normal)));
        }
        match self.value_if_saturated(shape, sizes)? {
            None => self.value_by_period(leaf),
            saturated => Ok(saturated),
        }
    }

    /// Adds to a refusal any bound that a closed form gives.
    fn with_known_outcome(&mut self, error: Error, leaf: &Leaf) -> Error {
        if error.kind() != ErrorKind::TooLarge {
            return error;
        }
        let Some(bounds) = self.closed_form(leaf, &Quantity::Value, |_| true) else { return error };
        error.advised(|cause, caller| {
            let question = if caller == Caller::Program {
                "--of outcome"
            } else {
                "the working of its outcome"
            };
            format!(
                "{cause}\nIt is an N-position, of value at least {}; {question} shows why.",
                abridged(&bounds.least)
            )
        })
    }

    fn depth_of_leaf(&mut self, leaf: &Leaf) -> Result<BigUint> {
        if let Some(least) = leaf.shape.ruleset_as().and_then(Subtraction::least) {
            let depth = &leaf.sizes[0] / &least;
            self.step("depth", || {
                format!("the longest play takes {least} at a time, {depth} times")
            });
            return Ok(depth);
        }
        match self.closed_form(leaf, &Quantity::Depth, Bounds::is_exact) {
            Some(bounds) => Ok(bounds.least),
            None => self.compute(leaf, &Quantity::Depth),
        }
    }

    pub(super) fn outcome_by_closed_form(
        &mut self,
        shape: &Shape,
        sizes: &[BigUint],
    ) -> Option<BigUint> {
        let decides = |bounds: &Bounds| bounds.is_exact() || !bounds.least.is_zero();
        let bounds = self.closed_form(&Leaf::new(shape, sizes, &[]), &Quantity::Value, decides)?;
        Some(bounds.least.min(BigUint::ONE))
    }

    /// What the first closed form that speaks of this game says, if `is_enough` takes that.
    fn closed_form(
        &mut self,
        leaf: &Leaf,
        quantity: &Quantity,
        is_enough: fn(&Bounds) -> bool,
    ) -> Option<Bounds> {
        if !self.session.has_theory() {
            return None;
        }
        // The other closed forms are of the depth, which is the same under every convention.
        let convention = match quantity {
            Quantity::Value => self.session.context.convention,
            _ => Convention::Normal,
        };
        for theorem in Theorem::all() {
            let mut note = Note::new(self.explains());
            if let Rule::ClosedForm(form) = theorem.rule
                && (&form.quantity, form.convention) == (quantity, convention)
                && let Some(bounds) =
                    (form.conclude)(&leaf.shape, &leaf.sizes, &mut note).filter(is_enough)
            {
                self.record(&[note.into_step(theorem)]);
                return Some(bounds);
            }
        }
        None
    }

    /// The depth of `nim | G`, if threshold-quarter-square shows that to be its value.
    fn value_if_saturated(&mut self, shape: &Shape, sizes: &[BigUint]) -> Result<Option<BigUint>> {
        let Rule::Threshold(bound) = QUARTER_SQUARE.rule else {
            unreachable!("threshold-quarter-square bounds a threshold")
        };
        let is_normal = self.session.context.convention.is_normal();
        let Some((beside, rest)) = shape.beside_nim().filter(|_| is_normal) else {
            return Ok(None);
        };
        let a = tokens_in(beside, sizes);
        let steps_before = self.steps.len();
        // The bound needs only the depth of G, so any Nim heaps with that sum can stand for it.
        let heaps = NimHeaps::new(if rest.depth_is_sum() {
            rest.heaps().into_iter().map(|heap| sizes[heap].clone()).collect()
        } else if a.bits() >= BITS_WORTH_A_BOUND {
            vec![self.of_normal_form(&rest, sizes, &Quantity::Depth, &BigUint::ZERO)?]
        } else {
            return Ok(None);
        });
        let mut note = Note::new(self.explains());
        let depth = &a + &heaps.sum;
        let value = bound(&heaps, &mut note)
            .and_then(|threshold| value_by_threshold(&a, &depth, &threshold));
        let Some(Bounds { least: value, .. }) = value.filter(Bounds::is_exact) else {
            self.steps.truncate(steps_before);
            return Ok(None);
        };
        self.record(&[note.into_step(&QUARTER_SQUARE)]);
        self.step("saturation", || format!("{a} is no less, so the value is the depth, {value}"));
        Ok(Some(value))
    }
}
