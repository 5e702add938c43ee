//! The search as it is lent for a user's own game.

use std::collections::HashSet;
use std::fmt;

use grundy_base::error::{Error, Result};
use grundy_planner::Context;

use super::buckets::Locked;
use super::contract::Board;
use super::search::Search;
use super::tuning;

/// Solves positions of one [`Board`], and keeps what it learns for the next. `Solver::on_board` lends one.
///
/// Each method fails if the board's own do, if a position comes again in one play, or at a limit of the solver's.
pub struct BoardSearch<'a, B: Board> {
    board: &'a B,
    search: Search<'a, B, Locked<B::Position>>,
}

impl<'a, B: Board> BoardSearch<'a, B> {
    #[doc(hidden)]
    pub fn new(context: &'a Context, board: &'a B) -> Result<Self> {
        Ok(Self { board, search: Search::new(context, tuning::PRUNED_VALUES)? })
    }

    /// The value of a position, under the solver's convention.
    pub fn value(&mut self, position: &B::Position) -> Result<u64> {
        self.search.value(self.board, position).map(u64::from)
    }

    /// Whether a position has this value, which is quicker to tell than what value it has. A P-position has 0.
    pub fn has_value(&mut self, position: &B::Position, value: u64) -> Result<bool> {
        self.search.has_value(self.board, position, value)
    }

    /// The options of a position that have this value, each once. The winning ones have 0.
    pub fn moves(&mut self, position: &B::Position, value: u64) -> Result<Vec<B::Position>> {
        let mut options = Vec::new();
        self.board.options(position, &mut options).map_err(Error::rules)?;
        let mut seen = HashSet::new();
        let mut found = Vec::new();
        for option in options.iter().filter(|option| seen.insert(*option)) {
            found.extend(self.has_value(option, value)?.then(|| option.clone()));
        }
        Ok(found)
    }
}

impl<B: Board> fmt::Debug for BoardSearch<'_, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoardSearch").finish_non_exhaustive()
    }
}
