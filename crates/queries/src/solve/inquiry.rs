//! Quantities of single positions of any size. An inquiry follows the reduction, records its working, and keeps
//! what it has had to compute, since the next position is often a neighbour.

use std::rc::Rc;

use grundy_base::error::{ErrorKind, Result};
use grundy_base::words::joined;
use grundy_engines::heap::Sequence;
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::{Hexadecimal, Octal, Rule};
use grundy_games::game::{Operator, Shape};
use grundy_planner::{Leaf, Margin, tokens_in};
use grundy_proofs::period::Store;
use grundy_theory::{Law, Operand, Operation, Reduction, Step};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::computed::{Computed, Mode};
use super::drawn::Decided;
use super::session::Session;

/// One quantity of one position: a number, or where it may be infinite a [`Value`](grundy_base::value::Value).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer<T = BigInt> {
    /// The quantity.
    pub value: T,
    /// What gave it: `theory`, `period`, `sweep`, `reach`, `heap`, `lines`, `board`, `quotient`, `retrograde`, `search` or `definition`. More may come.
    pub method: &'static str,
    /// The working, if the solver was told to [`explain`](grundy_solver::Solver::explain).
    pub steps: Vec<Step>,
    /// The [theorems](grundy_theory::Theorem) that it rests on and that are not proved here. Nearly always there is none.
    pub rests_on: Vec<&'static str>,
}

/// The method of an answer that needed nothing else.
pub(super) const THEORY: &str = "theory";

pub struct Inquiry<'a> {
    pub session: &'a Session<'a>,
    explains: bool,
    pub steps: Vec<Step>,
    /// The last thing other than theory that an answer needed.
    pub(super) method: &'static str,
    /// For each heap, or empty if only one position is asked about.
    pub margins: Vec<Margin>,
    pub(super) computed: Computed,
    pub(super) periods: Store<'a>,
    pub(super) decided: Vec<Decided>,
}

impl<'a> Inquiry<'a> {
    /// It records no working.
    pub fn new(session: &'a Session<'a>) -> Self {
        Self {
            session,
            explains: false,
            steps: Vec::new(),
            method: THEORY,
            margins: Vec::new(),
            computed: Computed::default(),
            periods: Store::default(),
            decided: Vec::new(),
        }
    }

    /// It records its working if the user has asked for that.
    pub fn for_user(session: &'a Session<'a>) -> Self {
        Self { explains: session.configuration.explains, ..Self::new(session) }
    }

    pub fn answer<T>(&mut self, value: T) -> Answer<T> {
        Answer {
            value,
            method: self.method,
            steps: std::mem::take(&mut self.steps),
            rests_on: self.session.premises.take(),
        }
    }

    /// For a position that has nothing to do with the last. What has been computed and proved stays.
    pub fn turn_to_another(&mut self) {
        self.method = THEORY;
        self.steps.clear();
        self.margins.clear();
        self.periods.forget_failures();
    }

    /// About how long the engines would take for a position, beside theory and periods. None of them is run.
    pub fn foresee(&mut self, shape: &Shape, sizes: &[BigUint], quantity: &Quantity) -> f64 {
        self.computed.mode = Mode::Timing(0.0);
        let is_answered = self.quantity(shape, sizes, quantity).is_ok();
        match std::mem::take(&mut self.computed.mode) {
            Mode::Timing(seconds) if is_answered || seconds > 0.0 => seconds,
            _ => f64::INFINITY,
        }
    }

    /// A dry run of `ask`, in which each position that needs an engine is noted as one that is to come, and refused.
    pub fn expecting<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> T {
        self.computed.mode = Mode::Expecting;
        let outcome = ask(self);
        self.computed.mode = Mode::Solving;
        outcome
    }

    pub fn is_dry_run(&self) -> bool {
        self.computed.mode != Mode::Solving
    }

    pub fn expect_nothing(&mut self) {
        self.computed.expect_nothing();
        self.periods.expect_nothing();
    }

    pub(super) fn explains(&self) -> bool {
        self.explains
    }

    pub fn step(&mut self, name: &'static str, text: impl FnOnce() -> String) {
        if self.explains {
            self.steps.push(Step::new(name, text()));
        }
    }

    /// For steps that an answer is going to rest on.
    pub(super) fn record(&mut self, steps: &[Step]) {
        if !self.is_dry_run() {
            let unproved = steps.iter().filter(|step| step.recalled);
            unproved.for_each(|step| self.session.premises.add(step.name));
        }
        if self.explains {
            self.steps.extend_from_slice(steps);
        }
    }

    /// The values of an octal game at every heap up to `size`.
    pub fn sequence(&mut self, octal: &Octal, size: &BigUint) -> Result<Rc<Sequence<'a>>> {
        self.periods.octal_runs(octal).sequence(&self.session.context, size)
    }

    /// The same for a hexadecimal game.
    pub fn hexadecimal_sequence(
        &mut self,
        game: &Hexadecimal,
        size: &BigUint,
    ) -> Result<Rc<Sequence<'a>>> {
        self.periods.hexadecimal_up_to(&self.session.context, game, size)
    }

    /// A named quantity of the part of a position that `shape` covers.
    pub fn quantity(
        &mut self,
        shape: &Shape,
        sizes: &[BigUint],
        quantity: &Quantity,
    ) -> Result<BigUint> {
        self.session.ensure_defined(quantity)?;
        self.session.context.ensure_play_ends(shape)?;
        if !self.session.context.shortcuts {
            return self.compute(&Leaf::new(shape, sizes, &self.margins), quantity);
        }
        if self.explains {
            let readings =
                shape.leaves().into_iter().filter_map(Shape::ruleset_as).map(Rule::reading);
            self.steps.extend(readings.unique().map(|reading| Step::new("rule", reading)));
        }
        let normal = shape.normal(&|heap| sizes[heap].is_zero());
        for heaps in normal.groups().into_iter().filter(|heaps| heaps.len() > 1) {
            self.step("merge", || {
                let parts = joined(heaps.iter().map(|&heap| &sizes[heap]), " | ");
                format!("{parts} plays as one Nim heap of {}", tokens_in(&heaps, sizes))
            });
        }
        self.of_normal_form(&normal, sizes, quantity, &BigUint::ZERO)
    }

    /// The value of each part of a sum. A plain Nim heap needs no step.
    pub fn values(&mut self, parts: &[Shape], sizes: &[BigUint]) -> Result<Vec<BigUint>> {
        let value = |part: &Shape| match part {
            Shape::Nim(heaps) => Ok(tokens_in(heaps, sizes)),
            _ => self.quantity(part, sizes, &Quantity::Value),
        };
        parts.iter().map(value).collect()
    }

    /// The caller is about to subtract `spare` and stop at 0, so any number up to that may stand for another.
    pub(super) fn of_normal_form(
        &mut self,
        shape: &Shape,
        sizes: &[BigUint],
        quantity: &Quantity,
        spare: &BigUint,
    ) -> Result<BigUint> {
        // A result on the P-positions of a whole game is the shorter way, even where the game is a compound.
        if *quantity == Quantity::Outcome
            && let Some(outcome) = self.outcome_by_closed_form(shape, sizes)
        {
            return Ok(outcome);
        }
        // That of a conjunctive compound goes by remoteness, which has no period.
        if *quantity == Quantity::Outcome
            && matches!(shape, Shape::Compound(Operator::Conjunctive, _))
            && self.session.has_theory()
            && let Some(value) = self.value_by_period(&Leaf::new(shape, sizes, &self.margins))?
        {
            return Ok(value.min(BigUint::ONE));
        }
        match self.session.reduce(shape, quantity) {
            Some(reduction) => self.follow(&reduction, sizes),
            None => self.of_leaf(shape, sizes, quantity, spare),
        }
    }

    pub(super) fn follow(&mut self, reduction: &Reduction, sizes: &[BigUint]) -> Result<BigUint> {
        let Reduction { law, operation, operands } = reduction;
        let is_dry_run = self.is_dry_run();
        let numbers = match (operation, &operands[..]) {
            (Operation::Any, [_, _, ..]) => vec![self.any_is_won(operands, sizes)?.into()],
            (Operation::Excess, [minuend, subtrahend]) => {
                let subtrahend = self.operand(subtrahend, sizes, &BigUint::ZERO)?;
                vec![self.operand(minuend, sizes, &subtrahend)?, subtrahend]
            }
            _ => {
                let number = |operand: &Operand| match operand {
                    // The working of a sum shows each part as a position of its own.
                    Operand::Quantity(part, quantity) if *law == Law::SumValue => {
                        self.quantity(part, sizes, quantity)
                    }
                    _ => self.operand(operand, sizes, &BigUint::ZERO),
                };
                let numbers = operands.iter().map(number);
                // A dry run goes on past a refusal, to see what the other parts need.
                if is_dry_run {
                    numbers.collect_vec().into_iter().collect::<Result<_>>()?
                } else {
                    numbers.collect::<Result<_>>()?
                }
            }
        };
        Ok(self.conclude_by(reduction, &numbers))
    }

    /// The result of a reduction whose operands have these numbers.
    pub(super) fn conclude_by(&mut self, reduction: &Reduction, numbers: &[BigUint]) -> BigUint {
        let result = reduction.operation.apply(numbers);
        if self.explains {
            self.steps.extend(reduction.law.step(numbers, &result));
        }
        result
    }

    fn operand(
        &mut self,
        operand: &Operand,
        sizes: &[BigUint],
        spare: &BigUint,
    ) -> Result<BigUint> {
        match operand {
            Operand::Tokens(shape) => Ok(tokens_in(&shape.heaps(), sizes)),
            Operand::Quantity(shape, quantity) => {
                self.of_normal_form(shape, sizes, quantity, spare)
            }
        }
    }

    /// Whether one of these outcomes is N.
    ///
    /// One such part decides it, however large the others are, so a part that is too large is passed over until
    /// the end. That holds only if play is sure to end in them, so each fallible part is solved first.
    fn any_is_won(&mut self, outcomes: &[Operand], sizes: &[BigUint]) -> Result<bool> {
        let is_fallible = |outcome: &&Operand| matches!(outcome, Operand::Quantity(part, _) if part.is_fallible());
        let (fallible, sure): (Vec<_>, Vec<_>) = outcomes.iter().partition(is_fallible);
        let mut is_won = false;
        for outcome in fallible {
            is_won |= !self.operand(outcome, sizes, &BigUint::ZERO)?.is_zero();
        }
        let mut refusal = None;
        for outcome in sure {
            if is_won {
                break;
            }
            match self.operand(outcome, sizes, &BigUint::ZERO) {
                Err(error) if error.kind() == ErrorKind::TooLarge => refusal = Some(error),
                found => is_won = !found?.is_zero(),
            }
        }
        refusal.filter(|_| !is_won).map_or(Ok(is_won), Err)
    }
}
