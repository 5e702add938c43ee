//! Quantities of single positions of any size. An inquiry follows the laws of compounds, has the planner solve what is left,
//! and records its working.

use std::rc::Rc;

use grundy_base::error::{Caller, Error, ErrorKind, Result};
use grundy_base::words::joined;
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_theory::{Law, Operand, Operation, Reduction, Step};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::session::Session;
use crate::effort::Efforts;
use crate::position::Mode;
use crate::{Leaf, Margin, Means, Need, Solution, Task, choose, tokens_in};

/// One quantity of one position: a number, or where it may be infinite a [`Value`](grundy_base::value::Value).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer<T = BigInt> {
    /// The quantity.
    pub value: T,
    /// What gave it: `theory`, `period`, `quotient`, or the name of an engine, such as `sweep` or `search`.
    pub method: &'static str,
    /// The working, if the solver was told to `Solver::explain`.
    pub steps: Vec<Step>,
    /// The [theorems](grundy_theory::Theorem) that it rests on and that are not proved here. Nearly always there is none.
    pub rests_on: Vec<&'static str>,
}

impl<T> Answer<T> {
    #[doc(hidden)]
    pub fn try_map<U>(self, convert: impl FnOnce(T) -> Result<U>) -> Result<Answer<U>> {
        let Self { value, method, steps, rests_on } = self;
        Ok(Answer { value: convert(value)?, method, steps, rests_on })
    }
}

/// The method of an answer that needed nothing else.
pub const THEORY: &str = "theory";

pub struct Inquiry<'a> {
    pub session: &'a Session,
    explains: bool,
    pub steps: Vec<Step>,
    /// The last thing other than theory that an answer needed.
    pub method: &'static str,
    /// For each heap, or empty if only one position is asked about.
    pub margins: Vec<Margin>,
    /// The asker is about to subtract this and stop at 0, so any number up to it may stand for another.
    pub spare: BigUint,
    /// The offers that are under way and have asked for help. They are not made again meanwhile.
    askers: Vec<&'static str>,
    /// What offers that gave up can add to a refusal.
    hints: Vec<Box<Hint>>,
    pub(crate) mode: Mode,
    pub(crate) efforts: Efforts,
}

type Hint = dyn Fn(Caller) -> String;

impl<'a> Inquiry<'a> {
    /// It records no working.
    pub fn new(session: &'a Session) -> Self {
        Self {
            session,
            explains: false,
            steps: Vec::new(),
            method: THEORY,
            margins: Vec::new(),
            spare: BigUint::ZERO,
            askers: Vec::new(),
            hints: Vec::new(),
            mode: Mode::Solving,
            efforts: Efforts::default(),
        }
    }

    /// It records its working if the user has asked for that.
    pub fn for_user(session: &'a Session) -> Self {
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
        self.hints.clear();
    }

    /// A solution that has been kept, or else that of the best offer. None if no offer gives one.
    pub fn seek(&mut self, task: &Task) -> Result<Option<Rc<dyn Solution>>> {
        let session = self.session;
        if let Some(solution) = session.covering(task) {
            return Ok(Some(solution));
        }
        let askers = self.askers.clone();
        let mut offers = session.offers(task).filter(|offer| !askers.contains(&offer.name));
        let rival_seconds = match task.need {
            Need::Box { rival_seconds } => rival_seconds,
            _ if self.mode == Mode::Expecting => 0.0,
            _ => f64::INFINITY,
        };
        let solution = choose(self, task, &mut offers, rival_seconds)?;
        solution
            .iter()
            .filter(|solution| solution.is_worth_keeping())
            .for_each(|solution| session.keep(solution.clone()));
        Ok(solution)
    }

    /// The same for a task that some engine can do, unless it is too large or the user has ruled that engine out.
    pub fn solve(&mut self, task: &Task) -> Result<Rc<dyn Solution>> {
        if let Some(solution) = self.seek(task)? {
            return Ok(solution);
        }
        task.leaf.region()?;
        Err(Error::bad_input(format!(
            "the method `{}` cannot compute the {} of this game; leave the method out to have one chosen",
            self.session.context.method, task.quantity
        )))
    }

    /// For the work of an offer, which asks what the others make of a position.
    pub fn without<T>(&mut self, asker: &'static str, ask: impl FnOnce(&mut Self) -> T) -> T {
        self.askers.push(asker);
        let answer = ask(self);
        self.askers.pop();
        answer
    }

    /// For an offer that gives up: a sentence on what it knows, in case no other does better.
    pub fn hint(&mut self, hint: impl Fn(Caller) -> String + 'static) {
        self.hints.push(Box::new(hint));
    }

    /// Adds to a refusal the hints that were given on the way.
    pub fn with_hints<T>(&mut self, ask: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::take(&mut self.hints);
        let answer = ask(self);
        let hints = std::mem::replace(&mut self.hints, outer);
        let hinted = |error: Error, hint: &Hint| {
            error.advised(|cause, caller| format!("{cause}\n{}", hint(caller)))
        };
        answer.map_err(|error| match error.kind() {
            ErrorKind::TooLarge => hints.iter().map(Box::as_ref).fold(error, hinted),
            _ => error,
        })
    }

    pub fn explains(&self) -> bool {
        self.explains
    }

    pub fn step(&mut self, name: &'static str, text: impl FnOnce() -> String) {
        if self.explains {
            self.steps.push(Step::new(name, text()));
        }
    }

    /// For steps that an answer is going to rest on.
    pub fn record(&mut self, steps: &[Step]) {
        if !self.is_dry_run() {
            let unproved = steps.iter().filter(|step| step.recalled);
            unproved.for_each(|step| self.session.premises.add(step.name));
        }
        if self.explains {
            self.steps.extend_from_slice(steps);
        }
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
            return self.of_normal_form(shape, sizes, quantity, &BigUint::ZERO);
        }
        if self.explains {
            let readings = shape.leaves().into_iter().filter_map(|leaf| leaf.ruleset()?.reading());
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

    /// For the work of an offer: a quantity of some of a leaf's heaps, which play as `shape`, with the leaf's margins.
    pub fn of_part(&mut self, shape: &Shape, leaf: &Leaf, quantity: &Quantity) -> Result<BigUint> {
        let margins = std::mem::replace(&mut self.margins, leaf.margins.clone());
        let normal = shape.normal(&|heap| leaf.sizes[heap].is_zero());
        let number = self.of_normal_form(&normal, &leaf.sizes, quantity, &BigUint::ZERO);
        self.margins = margins;
        number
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
    fn of_normal_form(
        &mut self,
        shape: &Shape,
        sizes: &[BigUint],
        quantity: &Quantity,
        spare: &BigUint,
    ) -> Result<BigUint> {
        let leaf = || Leaf::new(shape, sizes, &self.margins);
        let Some(reduction) = self.session.reduce(shape, quantity) else {
            let leaf = leaf();
            self.spare.clone_from(spare);
            return self.of_leaf(&leaf, quantity);
        };
        // A result on the P-positions of a whole game is the shorter way, even where the game is a compound. So is a period,
        // where the law leads to the remoteness, which has none.
        if *quantity == Quantity::Outcome {
            let means =
                if reduction.law == Law::ConjunctiveOutcome { Means::Proof } else { Means::Theory };
            if let Some(outcome) = self.by(means, &leaf(), quantity)? {
                return Ok(outcome);
            }
        }
        self.follow(&reduction, sizes)
    }

    fn follow(&mut self, reduction: &Reduction, sizes: &[BigUint]) -> Result<BigUint> {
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
        let result = operation.apply(&numbers);
        if self.explains {
            self.steps.extend(law.step(&numbers, &result));
        }
        Ok(result)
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
