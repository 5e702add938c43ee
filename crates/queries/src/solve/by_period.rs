//! The value of a position far along a row, from that of an early one and the row's proved period.

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::words::joined;
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_games::game::rulesets::Octal;
use grundy_planner::table::Source;
use grundy_planner::{Context, Leaf, Region};
use grundy_proofs::period::{
    Aim, Evidence, Finding, Period, Proof, Quadrant, Row, Solve, Store, far_heap, far_quadrant,
    is_far_across, prove,
};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::computed::{Mode, left_by_dry_run};
use super::inquiry::Inquiry;

impl<'a> Solve<'a> for Inquiry<'a> {
    fn context(&self) -> &'a Context {
        &self.session.context
    }

    fn store(&mut self) -> &mut Store<'a> {
        &mut self.periods
    }

    fn cost_of_values(&self, shape: &Shape, region: &Region) -> Result<Cost> {
        Ok(self.session.cost(&self.session.plan(shape, region, &Quantity::Value)?))
    }

    fn values_on(&self, shape: &Shape, region: &Region) -> Result<Source> {
        self.session.run(self.session.plan(shape, region, &Quantity::Value)?)
    }

    fn quantity_at(
        &mut self,
        shape: &Shape,
        sizes: &[BigUint],
        quantity: &Quantity,
    ) -> Result<BigUint> {
        self.quantity(shape, sizes, quantity)
    }
}

/// The steps of a value by a period: the period itself, and its use.
pub(super) const STEPS_OF_PERIOD: usize = 2;

impl Inquiry<'_> {
    /// The value, if one heap is so long that a period is the quicker way and one is proved.
    pub(super) fn value_by_period(&mut self, leaf: &Leaf) -> Result<Option<BigUint>> {
        let open = far_heap(leaf, self.session.context.convention);
        let octal = open.and(leaf.shape.ruleset_as::<Octal>());
        match (self.computed.mode, octal) {
            // The values of an octal game are kept from one position to the next, and so cost what their table does.
            (Mode::Timing(_), Some(_)) => return Ok(Some(BigUint::ZERO)),
            (Mode::Expecting, Some(octal))
                if !self.periods.octal_runs(octal).expect(&leaf.sizes[0]) =>
            {
                return Err(left_by_dry_run());
            }
            (Mode::Expecting, None) if open.is_some() || is_far_across(leaf) => return Ok(None),
            _ => {}
        }
        if let Some(quadrant) = far_quadrant(self, leaf)? {
            return Ok(Some(self.go_across(leaf, &quadrant)));
        }
        let Some(open) = open else { return Ok(None) };
        let size = &leaf.sizes[open];
        let row = Row {
            shape: &leaf.shape,
            sizes: &leaf.sizes,
            open,
            xor: &BigUint::ZERO,
            margins: &leaf.margins,
        };
        match prove(self, &row, Aim::Value)? {
            // A neighbouring position may have called for the proof, and this one lie before the preperiod.
            Finding::Proof(proof) if *size >= proof.period.preperiod => {
                self.go_along(leaf, open, &proof).map(Some)
            }
            Finding::Value(value) => {
                self.method = "heap";
                self.step("heap", || format!("a heap of {size} has value {value}"));
                Ok(Some(value.into()))
            }
            _ => Ok(None),
        }
    }

    fn go_across(&mut self, leaf: &Leaf, quadrant: &Quadrant) -> BigUint {
        let early = quadrant.early(&leaf.sizes);
        let value = quadrant.value(&early);
        self.method = "period";
        self.step("period", || format!("the values repeat along a vector, since {quadrant}"));
        self.step("period", || {
            let [position, early] = [&leaf.sizes, &early].map(|sizes| joined(sizes, ", "));
            format!("it leads from ({position}) back to ({early}), where a strip has value {value}")
        });
        value
    }

    fn go_along(&mut self, leaf: &Leaf, open: usize, proof: &Proof) -> Result<BigUint> {
        let Period { preperiod, period, saltus, .. } = &proof.period;
        let evidence = &proof.evidence;
        let size = &leaf.sizes[open];
        let (times, past) = (size - preperiod).div_rem(period);
        let narrowed =
            |number: &BigUint| number.to_u64().expect("a search has gone through the first period");
        let mut early = leaf.clone();
        early.sizes[open] = preperiod + past;
        early.margins[open].above = leaf.margins[open].above.min(narrowed(period));
        let early_size = narrowed(&early.sizes[open]);
        let fixed = || joined(leaf.sizes[..open].iter().chain(&leaf.sizes[open + 1..]), ", ");

        self.step("period", || match evidence {
            Evidence::RepeatedFront(_) => {
                let fixed = fixed();
                format!("N({fixed}, c + {period}) = N({fixed}, c) + {period} from c = {preperiod} on, since {evidence}")
            }
            _ => format!("the period is {period} from {preperiod} on, since {evidence}"),
        });
        let early_value = match proof.value_at(early_size)? {
            Some(value) => value,
            None => self.compute(&early, &Quantity::Value)?,
        };
        let rise = &times * saltus.magnitude();
        let value = &early_value + &rise;
        self.method = "period";
        self.step("period", || {
            let division = format!("{size} = {early_size} + {period}·{times}");
            let position = joined(&leaf.sizes, ", ");
            match evidence {
                Evidence::GuyAndSmith { .. } | Evidence::RepeatedWindow { .. } => format!("{division}, so a heap of {size} has value {value}"),
                Evidence::RepeatedFront(_) => format!(
                    "{division} and N({}, {early_size}) = {early_value}, so N({position}) = {early_value} + {rise} = {value}",
                    fixed()
                ),
                _ => format!(
                    "{division} and ({}) has value {early_value}, so ({position}) has value {value}",
                    joined(&early.sizes, ", ")
                ),
            }
        });
        Ok(value)
    }
}
