//! Many positions, one after another, that share their work.

use std::fmt;

use grundy_base::error::{ErrorKind, Result};
use grundy_base::value::Value;
use grundy_games::expression::Quantity;
use grundy_games::game::{Game, Position};
use grundy_planner::{Answer, Inquiry, Session};

use crate::play::{Choice, Moves, Target, best_move, moves};
use crate::query::evaluate;

/// Where theory settles the positions, to look ahead would double their time. So only one in this many is tried first.
const POSITIONS_PER_PROBE: usize = 16;

/// Answers positions as they come, and keeps what may serve the next: periods, quotients, and a table around the positions so
/// far, once they have cost as much as that would. `Solver::batch` lends one.
pub struct Batch<'a> {
    session: &'a Session,
    /// None before the first position, and after all has been forgotten.
    inquiry: Option<Inquiry<'a>>,
}

impl<'a> Batch<'a> {
    #[doc(hidden)]
    pub fn new(session: &'a Session) -> Self {
        Self { session, inquiry: None }
    }

    /// Tells it which positions are to come next, and what will be asked of each, so that it can make one table for them all
    /// from the start. That changes only the time that they take.
    ///
    /// # Errors
    ///
    /// If the monitor breaks.
    pub fn expect(
        &mut self,
        game: &Game,
        positions: &[Position],
        columns: &[Quantity],
    ) -> Result<()> {
        let session = self.session;
        if positions.len() < 2
            || session.configuration.explains
            || session.context.checkpoints.is_some()
        {
            return Ok(());
        }
        let inquiry = self.inquiry.get_or_insert_with(|| Inquiry::for_user(session));
        let needs_engine = |inquiry: &mut Inquiry, position: &Position| {
            let mut needs = |column: &Quantity| {
                inquiry.turn_to_another();
                inquiry
                    .expecting(|inquiry| evaluate(inquiry, game, position, column.clone()))
                    .is_err()
            };
            columns.iter().filter(|column| needs(column)).count() > 0
        };
        let is_worth_it = positions
            .iter()
            .step_by(POSITIONS_PER_PROBE)
            .any(|position| needs_engine(inquiry, position));
        inquiry.expect_nothing();
        for position in positions.iter().filter(|_| is_worth_it) {
            session.context.budget.watch.poll()?;
            needs_engine(inquiry, position);
        }
        Ok(())
    }

    /// As `Solver::evaluate`. The answer's method may depend on what came before.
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
        let answer = self.evaluate_with_draws(game, position, quantity)?;
        answer.try_map(|value| value.into_number("evaluate_with_draws"))
    }

    /// The same, but an infinite value is given as itself.
    ///
    /// # Errors
    ///
    /// As for `Solver::evaluate_with_draws`.
    pub fn evaluate_with_draws(
        &mut self,
        game: &Game,
        position: &Position,
        quantity: Quantity,
    ) -> Result<Answer<Value>> {
        self.ask(|inquiry| evaluate(inquiry, game, position, quantity.clone()))
    }

    /// As `Solver::moves`.
    ///
    /// # Errors
    ///
    /// As there.
    pub fn moves(&mut self, game: &Game, position: &Position, target: Target) -> Result<Moves> {
        self.ask(|inquiry| moves(inquiry, game, position, &target))
    }

    /// As `Solver::best_move`.
    ///
    /// # Errors
    ///
    /// As there.
    pub fn best_move(&mut self, game: &Game, position: &Position) -> Result<Option<Choice>> {
        self.ask(|inquiry| best_move(inquiry, game, position))
    }

    /// The value of a position, unless that is too large to find, or to find within `seconds`.
    ///
    /// # Errors
    ///
    /// As for [`evaluate_with_draws`](Self::evaluate_with_draws).
    pub fn value_within(
        &mut self,
        game: &Game,
        position: &Position,
        seconds: f64,
    ) -> Result<Option<Value>> {
        let watch = &self.session.context.budget.watch;
        match watch.within(seconds, || self.evaluate_with_draws(game, position, Quantity::Value)) {
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
            answer => Ok(answer?.map(|answer| answer.value)),
        }
    }

    fn ask<T>(&mut self, ask: impl Fn(&mut Inquiry) -> Result<T>) -> Result<T> {
        let budget = &self.session.context.budget;
        // A working must stand by itself, and what is kept must leave room for the next position.
        let is_kept =
            !self.session.configuration.explains && budget.fits(2.0 * budget.used() as f64);
        if let Some(inquiry) = self.inquiry.as_mut().filter(|_| is_kept) {
            inquiry.turn_to_another();
            match ask(inquiry) {
                // What is kept may have been in its way.
                Err(error)
                    if error.kind() == ErrorKind::TooLarge
                        && error.estimate().is_none()
                        && budget.watch.seconds_left().is_infinite() => {}
                answer => return answer,
            }
        }
        self.inquiry = None;
        self.session.start_anew();
        ask(self.inquiry.insert(Inquiry::for_user(self.session)))
    }
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").finish_non_exhaustive()
    }
}
