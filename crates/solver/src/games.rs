//! Reading games, and asking about many at once.

use grundy_base::error::{Error, Result};
use grundy_games::game::Game;
use grundy_games::syntax::{game_text, read_game};
use grundy_queries::query::{self, Member};

use super::Solver;

/// # Games and families
impl Solver {
    /// Reads a game as [`str::parse`] does, but its files are held to this solver's memory limit, and its
    /// monitor can stop the reading.
    ///
    /// # Errors
    ///
    /// If the text is no game, or a file that it names cannot be read or is too large.
    pub fn game(&self, text: &str) -> Result<Game> {
        let budget = self.budget();
        read_game(&game_text(text, &budget)?, &budget)
    }

    /// The games that `text` stands for when each name in it goes through its range, the last name fastest. A range
    /// may use the names before it, and `{k}` stands for a digit of an octal code.
    ///
    /// ```
    /// let family = grundy::Solver::new().family("sub(2,k,k+3)", &["k=3..20"])?;
    /// assert_eq!((family.len(), family[1].game.to_string()), (18, "sub(2,4,7)".to_string()));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a range has no name or no end, if there are over a million games, and as for [`game`](Self::game).
    pub fn family(&self, text: &str, ranges: &[impl AsRef<str>]) -> Result<Vec<Member>> {
        query::family(&self.budget(), text, ranges)
    }

    /// Runs `ask` on many subjects at once, one to a core, each with a solver that has an equal share of the
    /// memory. `deliver` gets the answers on this thread and in order, each as soon as it can.
    ///
    /// ```
    /// use grundy::{Axis, Error, Game, Quantity, Solver};
    ///
    /// let games = (3..6).map(|k| Game::subtraction([2, k])).collect::<Result<Vec<_>, _>>()?;
    /// let ask = |solver: &Solver, game: &Game| solver.periods(game, &[Axis::from(0..)], Quantity::Value);
    /// let mut periods = Vec::new();
    /// Solver::new().survey(&games, ask, |_, rows| {
    ///     periods.extend(rows?.remove(0).found.map(|found| found.period));
    ///     Ok::<_, Error>(())
    /// })?;
    /// assert_eq!(periods, [5u8, 6, 7].map(Into::into));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `deliver` fails or the monitor breaks. Either stops the questions that are under way.
    pub fn survey<S: Sync, T: Send, E: From<Error>>(
        &self,
        subjects: &[S],
        ask: impl Fn(&Self, &S) -> T + Sync,
        deliver: impl FnMut(&S, T) -> Result<(), E>,
    ) -> Result<(), E> {
        query::survey(
            &self.0,
            subjects,
            |share, subject| ask(&Self(share.clone()), subject),
            deliver,
        )
    }
}
