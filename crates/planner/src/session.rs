//! One question's worth of solving: its limits, the laws that it may use, and the solutions that it has found.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_games::expression::{Expression, Quantity};
use grundy_games::game::Shape;
use grundy_theory::{Operand, Operation, Premises, Reduction, Shortcuts, reduce};

use super::configuration::Configuration;
use super::method::Method;
use crate::{Context, Offer, Solution, Task};

/// Of the solutions, only this many are kept: those that were used last.
const MOST_KEPT: usize = 128;

pub struct Session {
    pub configuration: Configuration,
    /// A solution that goes on computing has a share in it.
    pub context: Rc<Context>,
    pub premises: Arc<Premises>,
    /// The one that was used last stands last.
    solutions: RefCell<Vec<Rc<dyn Solution>>>,
}

impl Session {
    pub(crate) fn new(configuration: Configuration, context: Context) -> Self {
        let premises = configuration.premises.of_part();
        Self { configuration, context: context.into(), premises, solutions: RefCell::default() }
    }

    /// Each strategy is asked only when its offers are awaited.
    pub fn offers<'t>(&'t self, task: &'t Task) -> impl Iterator<Item = Offer<'t>> {
        self.configuration.strategies.iter().flat_map(move |strategy| strategy(self, task))
    }

    /// A solution that does the task, if one has been kept.
    pub(crate) fn covering(&self, task: &Task) -> Option<Rc<dyn Solution>> {
        let place =
            self.solutions.borrow().iter().rposition(|solution| solution.covers(self, task))?;
        let mut solutions = self.solutions.borrow_mut();
        solutions[place..].rotate_left(1);
        solutions.last().cloned()
    }

    /// The planner's choice is kept anyway. A strategy keeps what else it has found, even that it has failed.
    pub fn keep(&self, solution: Rc<dyn Solution>) {
        let mut solutions = self.solutions.borrow_mut();
        solutions.retain(|kept| !Rc::ptr_eq(kept, &solution));
        if solutions.len() == MOST_KEPT {
            solutions.remove(0);
        }
        solutions.push(solution);
    }

    /// For a strategy: the latest of its own solutions that is sought.
    pub fn earlier<S: Solution>(&self, is_sought: impl Fn(&S) -> bool) -> Option<Rc<S>> {
        let solutions = self.solutions.borrow();
        let mut of_type =
            solutions.iter().rev().filter_map(|kept| (kept.clone() as Rc<dyn Any>).downcast().ok());
        of_type.find(|solution: &Rc<S>| is_sought(solution))
    }

    /// The same, but it is no longer kept. So its memory can be given back, and work on it that fails leaves nothing half done.
    pub fn take_earlier<S: Solution>(&self, is_sought: impl Fn(&S) -> bool) -> Option<Rc<S>> {
        let solution = self.earlier(is_sought)?;
        self.solutions
            .borrow_mut()
            .retain(|kept| !std::ptr::addr_eq(Rc::as_ptr(kept), Rc::as_ptr(&solution)));
        Some(solution)
    }

    /// Drops every solution. Nothing else that was counted against the memory limit may be left.
    pub fn start_anew(&self) {
        self.solutions.take();
        self.context.budget.start_anew();
    }

    pub fn admit(&self, cost: Cost) -> Result<()> {
        self.context.admit(cost)
    }

    pub fn ensure_defined(&self, quantity: &Quantity) -> Result<()> {
        let needs_normal_play = matches!(quantity, Quantity::Deficit | Quantity::Threshold);
        if needs_normal_play && !self.context.convention.is_normal() {
            return Err(Error::bad_input(format!(
                "the {quantity} is defined only for normal play, not for misère"
            )));
        }
        Ok(())
    }

    /// One step of taking a question apart, by the laws that this session allows.
    pub(crate) fn reduce(&self, shape: &Shape, quantity: &Quantity) -> Option<Reduction> {
        let shortcuts = match self.context.method {
            _ if self.context.shortcuts => Shortcuts::All,
            Method::Definition => Shortcuts::None,
            _ => Shortcuts::OnlyDepth,
        };
        reduce(shape, quantity, self.context.convention, shortcuts)
    }

    /// A quantity of a normal form as arithmetic on the heaps, if the laws leave nothing else.
    pub fn arithmetic(&self, shape: &Shape, quantity: &Quantity) -> Option<Expression> {
        let Reduction { operation, operands, .. } = self.reduce(shape, quantity)?;
        let spelt = |operand: &Operand| match operand {
            Operand::Tokens(shape) => {
                Operation::Sum.spelt(shape.heaps().into_iter().map(Expression::Variable).collect())
            }
            Operand::Quantity(shape, quantity) => self.arithmetic(shape, quantity),
        };
        operation.spelt(operands.iter().map(spelt).collect::<Option<_>>()?)
    }
}
