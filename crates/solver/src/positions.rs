//! Questions about single positions.

use grundy_base::error::{Error, Result};
use grundy_base::value::Value;
use grundy_engines::boards::{Board, BoardSearch};
use grundy_games::expression::Quantity;
use grundy_games::game::{Game, Position};
use grundy_planner::Answer;
use grundy_queries::Batch;
use grundy_queries::play::{self, Choice, Moves, Target};
use grundy_queries::query::{self, Gaps, Genus};
use num_bigint::BigUint;

use super::Solver;

/// # Single positions
impl Solver {
    /// The Sprague-Grundy value of a position.
    ///
    /// # Errors
    ///
    /// If the game takes another number of heaps, the position is too large, or its value is infinite.
    pub fn value(&self, game: &Game, position: &Position) -> Result<BigUint> {
        let answer = self.evaluate(game, position, Quantity::Value)?;
        Ok(answer.value.try_into().expect("no value is negative"))
    }

    /// Any quantity of a position.
    ///
    /// # Errors
    ///
    /// As for [`value`](Self::value), and if a formula has a fault or asks about a negative heap.
    pub fn evaluate(&self, game: &Game, position: &Position, quantity: Quantity) -> Result<Answer> {
        self.batch(|batch| batch.evaluate(game, position, quantity))
    }

    /// The same, but with [`draws`](Self::draws) an infinite value is given as itself.
    ///
    /// ```
    /// use grundy::{Quantity, Solver, Value};
    ///
    /// let swing = "rule(n: 1-n if n < 2)".parse()?;
    /// let answer = Solver::new().draws(true).evaluate_with_draws(&swing, &[0].into(), Quantity::Value)?;
    /// assert_eq!(answer.value, Value::Infinite(Vec::new()));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`evaluate`](Self::evaluate), but not for an infinite value, unless a formula computes with it.
    pub fn evaluate_with_draws(
        &self,
        game: &Game,
        position: &Position,
        quantity: Quantity,
    ) -> Result<Answer<Value>> {
        self.batch(|batch| batch.evaluate_with_draws(game, position, quantity))
    }

    /// Lends `work` a [`Batch`], in which many positions cost little more than a table around them would.
    ///
    /// ```
    /// use grundy::{Error, Game, Position, Quantity, Solver};
    ///
    /// let answers: Vec<_> = Solver::new().batch(|batch| {
    ///     (0..99).map(|c| batch.evaluate(&Game::aux(), &Position::from([1, 5, c]), Quantity::Value)).collect()
    /// })?;
    /// assert_eq!(answers[6].value, 11.into());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of `work`.
    pub fn batch<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&mut Batch) -> Result<T, E>,
    ) -> Result<T, E> {
        work(&mut Batch::new(&self.session()?))
    }

    /// Lends `work` a search of a game of your own, whose positions are objects. [`Board`] has an example.
    ///
    /// # Errors
    ///
    /// Those of `work`.
    pub fn on_board<B: Board, T, E: From<Error>>(
        &self,
        board: &B,
        work: impl FnOnce(&mut BoardSearch<B>) -> Result<T, E>,
    ) -> Result<T, E> {
        work(&mut BoardSearch::new(&self.session()?.context, board)?)
    }

    /// The options of a position that meet `target`.
    ///
    /// # Errors
    ///
    /// If the game takes another number of heaps, or the values of the options are too large to find.
    pub fn moves(&self, game: &Game, position: &Position, target: Target) -> Result<Moves> {
        self.batch(|batch| batch.moves(game, position, target))
    }

    /// How many these moves are. A caller that is about to gather them all learns here whether it can.
    ///
    /// # Errors
    ///
    /// If a list of them would pass the memory limit.
    pub fn count_moves(&self, moves: &Moves) -> Result<u64> {
        moves.total(&self.budget())
    }

    /// The move of a perfect player, or `None` if there is no move.
    ///
    /// # Errors
    ///
    /// As for [`moves`](Self::moves).
    pub fn best_move(&self, game: &Game, position: &Position) -> Result<Option<Choice>> {
        self.batch(|batch| batch.best_move(game, position))
    }

    /// Why there is no move from one position to the other, in words for a player, or `None` if there is one.
    /// It needs no values, and lists no moves where there can be very many.
    ///
    /// # Errors
    ///
    /// If the game cannot have these heaps, or if its rules fail.
    pub fn objection(&self, game: &Game, from: &Position, to: &Position) -> Result<Option<String>> {
        play::objection(&self.session()?, game, from, to)
    }

    /// The gaps of a position.
    ///
    /// # Errors
    ///
    /// If the game takes another number of heaps.
    pub fn gaps(&self, game: &Game, position: &Position) -> Result<Gaps> {
        query::gaps(&self.session()?, game, position)
    }

    /// The genus of a position, whatever the solver's convention.
    ///
    /// ```
    /// let genus = grundy::Solver::new().genus(&"kayles".parse()?, &[5].into())?;
    /// assert_eq!(genus.to_string(), "4^146");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`value`](Self::value).
    pub fn genus(&self, game: &Game, position: &Position) -> Result<Genus> {
        Ok(self.genera(game, std::slice::from_ref(position))?.remove(0))
    }

    /// The [`genus`](Self::genus) of each position. They share one search.
    ///
    /// # Errors
    ///
    /// As for [`value`](Self::value).
    pub fn genera(&self, game: &Game, positions: &[Position]) -> Result<Vec<Genus>> {
        query::genera(&self.session()?, game, positions)
    }

    /// The canonical form of a position. Two positions have the same text just when they are equal in every sum.
    ///
    /// In misère play it is Conway's: a Nim heap is its size, {G} is `G+`, and any other form is its options in parentheses. In normal play
    /// it is the Nim heap of the value.
    ///
    /// ```
    /// let solver = grundy::Solver::new().misere(true);
    /// assert_eq!(solver.form(&grundy::Game::nim(), &[2, 2].into())?, "(3 2)");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`value`](Self::value), and if the text would pass the memory limit.
    pub fn form(&self, game: &Game, position: &Position) -> Result<String> {
        Ok(self.forms(game, std::slice::from_ref(position))?.remove(0))
    }

    /// The [`form`](Self::form) of each position. They share one search.
    ///
    /// # Errors
    ///
    /// As there.
    pub fn forms(&self, game: &Game, positions: &[Position]) -> Result<Vec<String>> {
        query::forms(&self.session()?, game, positions)
    }
}
