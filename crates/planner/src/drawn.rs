//! Values and outcomes where play may go on for ever.

use grundy_base::error::{Error, Result};
use grundy_base::order::PutInOrder;
use grundy_base::value::{DRAWN, LOST, Value, WON};
use grundy_base::words::{counted, joined};
use grundy_games::expression::Quantity;
use grundy_games::game::{Operator, Shape};
use num_bigint::BigUint;
use num_traits::Zero;

use super::configuration::Configuration;
use super::inquiry::Inquiry;
use crate::{Leaf, Need, Task};

pub type Smith = Value<BigUint>;

/// The parts of a sum that may cycle, and the rest. In misère play a sum cannot be taken apart.
pub fn parts_by_cycles(shape: &Shape, is_normal: bool) -> (Vec<Shape>, Shape) {
    let mut cycling = Vec::new();
    let mut ending = Vec::new();
    let mut waiting = vec![shape];
    while let Some(part) = waiting.pop() {
        match part {
            Shape::Compound(Operator::Disjunctive, parts) if is_normal => {
                waiting.extend(parts.iter().rev())
            }
            _ if part.may_cycle() => cycling.push(part.clone()),
            _ => ending.push(part.clone()),
        }
    }
    (cycling, Shape::of(Operator::Disjunctive, ending))
}

impl Inquiry<'_> {
    /// The value or the outcome of a position whose play may not end. An outcome is a finite number.
    pub fn with_draws(
        &mut self,
        shape: &Shape,
        sizes: &[BigUint],
        quantity: &Quantity,
    ) -> Result<Smith> {
        if !matches!(quantity, Quantity::Value | Quantity::Outcome) {
            return Err(self.session.context.not_with_draws());
        }
        let (cycling, ending) = parts_by_cycles(shape, self.session.context.has_normal_theory());
        let of_ending = self.value_of_ending(&ending, sizes)?;
        self.method = "retrograde";
        if let (Quantity::Outcome, [only], true) = (quantity, &cycling[..], ending == Shape::EMPTY)
        {
            let outcome = self.of_cycling(only, sizes, quantity)?;
            self.step("retrograde", || {
                "the outcome is found backwards from the positions that have no move".into()
            });
            return Ok(outcome);
        }
        let values: Vec<_> = cycling
            .iter()
            .map(|part| self.of_cycling(part, sizes, &Quantity::Value))
            .collect::<Result<_>>()?;
        let value = values.iter().cloned().fold(Smith::Finite(of_ending.clone()), sum_of);
        self.step("retrograde", || {
            let parts = values
                .iter()
                .map(Smith::to_string)
                .chain((ending != Shape::EMPTY).then(|| of_ending.to_string()));
            match parts.collect::<Vec<_>>()[..] {
                [_] => format!("Smith's value is {value}"),
                ref parts => {
                    format!("Smith's values of the parts give {} = {value}", joined(parts, " + "))
                }
            }
        });
        Ok(if *quantity == Quantity::Outcome {
            Smith::Finite(outcome_of(&value).into())
        } else {
            value
        })
    }

    fn of_cycling(
        &mut self,
        part: &Shape,
        sizes: &[BigUint],
        quantity: &Quantity,
    ) -> Result<Smith> {
        let leaf = &Leaf::new(part, sizes, &self.margins);
        self.solve(&Task { leaf, quantity, need: Need::Drawn })?.with_draws(self, leaf)
    }

    /// The Nim heap that the parts which cannot cycle count as. With none that is 0, in misère play too.
    pub fn value_of_ending(&mut self, ending: &Shape, sizes: &[BigUint]) -> Result<BigUint> {
        if *ending == Shape::EMPTY {
            return Ok(BigUint::ZERO);
        }
        self.quantity(ending, sizes, &Quantity::Value)
    }
}

pub fn undecided() -> Error {
    Error::undecided().advised(|cause, caller| {
        format!(
            "{cause}: it turns on play past the horizon ({} sets that)",
            caller.option("horizon")
        )
    })
}

/// The refusal of an answer about many positions, some of which are undecided. `known` says what the others show.
fn partly_undecided(undecided: u64, known: &str) -> Error {
    let verb = if undecided == 1 { "turns" } else { "turn" };
    let positions = counted(undecided, "position");
    Error::undecided().advised(|cause, caller| {
        let [horizon, decided_only] = ["horizon", "decided-only"].map(|name| caller.option(name));
        format!(
            "{cause}: {positions} {verb} on play past the horizon, so {known}\n\
             {horizon} follows play further, and {decided_only} leaves such positions out"
        )
    })
}

impl Configuration {
    /// Refuses an answer that would leave out undecided positions, unless the user has asked for that.
    pub fn ensure_whole(&self, undecided: u64, known: impl FnOnce() -> String) -> Result<()> {
        if undecided == 0 || self.is_decided_only {
            return Ok(());
        }
        Err(partly_undecided(undecided, &known()))
    }
}
fn sum_of(first: Smith, second: Smith) -> Smith {
    match (first, second) {
        (Smith::Finite(x), Smith::Finite(y)) => Smith::Finite(x ^ y),
        (Smith::Infinite(_), Smith::Infinite(_)) => Smith::Infinite(Vec::new()),
        (Smith::Finite(value), Smith::Infinite(options))
        | (Smith::Infinite(options), Smith::Finite(value)) => {
            let mut options: Vec<_> = options.into_iter().map(|option| option ^ &value).collect();
            options.order();
            Smith::Infinite(options)
        }
    }
}

fn outcome_of(value: &Smith) -> u8 {
    match value {
        Smith::Finite(value) if value.is_zero() => LOST,
        Smith::Infinite(options) if !options.contains(&BigUint::ZERO) => DRAWN,
        _ => WON,
    }
}
