//! Many positions, one after another, that share their work.

use std::fmt;

use super::tables::evaluate;
use crate::error::{ErrorKind, Result};
use crate::expression::Quantity;
use crate::game::{Game, Position};
use crate::solve::{Answer, Inquiry, Session};

/// Answers positions as they come, and keeps what may serve the next: proved periods, and a table around the positions so
/// far, once they have cost as much as that would. [`Solver::batch`](crate::Solver::batch) lends one.
pub struct Batch<'a> {
    session: &'a Session<'a>,
    /// None before the first position, and after all has been forgotten.
    inquiry: Option<Inquiry<'a>>,
}

impl<'a> Batch<'a> {
    pub(crate) fn new(session: &'a Session<'a>) -> Self {
        Self { session, inquiry: None }
    }

    /// As [`Solver::evaluate`](crate::Solver::evaluate). The answer's method may depend on what came before.
    ///
    /// # Errors
    ///
    /// As there.
    pub fn evaluate(
        &mut self,
        game: &Game,
        position: &Position,
        quantity: Quantity,
    ) -> Result<Answer> {
        let budget = &self.session.context.budget;
        // A working must stand by itself, and what is kept must leave room for the next position.
        let is_kept =
            !self.session.configuration.explains && budget.fits(2.0 * budget.used() as f64);
        if let Some(inquiry) = self.inquiry.as_mut().filter(|_| is_kept) {
            inquiry.turn_to_another();
            match evaluate(inquiry, game, position, quantity.clone()) {
                Err(error) if error.kind() == ErrorKind::TooLarge && error.estimate().is_none() => {
                }
                answer => return answer,
            }
        }
        self.inquiry = None;
        budget.start_anew();
        evaluate(self.inquiry.insert(Inquiry::for_user(self.session)), game, position, quantity)
    }
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").finish_non_exhaustive()
    }
}
