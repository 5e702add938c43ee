//! Questions about single positions.

use num_bigint::BigUint;

use super::Solver;
use crate::engine::boards::{Board, BoardSearch};
use crate::error::{Error, Result};
use crate::expression::Quantity;
use crate::game::{Game, Position};
use crate::play::{self, Choice, Moves, Target};
use crate::query::{self, Batch, Gaps, Genus};
use crate::solve::Answer;

/// # Single positions
impl Solver {
    /// The Sprague-Grundy value of a position.
    ///
    /// # Errors
    ///
    /// If the game takes another number of heaps, the position is too large, or its value is infinite.
    pub fn value(&self, game: &Game, position: &Position) -> Result<BigUint> {
        let answer = self.evaluate(game, position, Quantity::Value)?;
        let infinite = |_| Error::bad_input("the value is infinite; `evaluate` gives such a value");
        answer.value.try_into().map_err(infinite)
    }

    /// Any quantity of a position.
    ///
    /// # Errors
    ///
    /// As for [`value`](Self::value), and if a formula has a fault or asks about a negative heap.
    pub fn evaluate(&self, game: &Game, position: &Position, quantity: Quantity) -> Result<Answer> {
        self.batch(|batch| batch.evaluate(game, position, quantity))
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
        play::moves(&self.session()?, game, position, target)
    }

    /// The move of a perfect player, or `None` if there is no move.
    ///
    /// # Errors
    ///
    /// As for [`moves`](Self::moves).
    pub fn best_move(&self, game: &Game, position: &Position) -> Result<Option<Choice>> {
        play::choose(&self.0, game, position)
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
}
