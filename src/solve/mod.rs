//! The solver: follows theory as far as it goes, picks an engine for the rest, estimates, and refuses.

mod auxiliary;
mod cycles;
mod far_rows;
mod heaps;
mod holding;
mod inquiry;
mod job;
mod known;
mod method;
mod plan;
mod quantities;
mod recurrence;
mod session;
mod stream;

use std::fmt;
use std::marker::PhantomData;
use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use fearless_simd::Level;
use num_bigint::{BigInt, BigUint};

use heaps::finite_reason;
pub(crate) use heaps::octal_reason;
pub(crate) use holding::questions_of;
pub(crate) use inquiry::{Inquiry, Leaf, Leeway, around};
pub use method::Method;
pub(crate) use session::{Session, cost_by_cell};

use crate::checkpoint::Checkpoints;
use crate::engine::{Budget, Context, Vectors, Workers};
use crate::error::{Error, Result};
use crate::game::{Convention, Game, Position, Quantity};
use crate::syntax::{game_text, read_game};
use crate::theory::Step;
use crate::watch::{Monitor, Progress};

const DAY: f64 = 86_400.0;

/// Answers questions about games, within limits on threads, memory and time.
///
/// Every answer is exact. A question that cannot be answered within the limits fails with
/// [`ErrorKind::TooLarge`](crate::ErrorKind::TooLarge), at once wherever its cost can be estimated.
/// Clones share their threads.
#[derive(Clone, Default)]
pub struct Solver {
    workers: Arc<Workers>,
    memory: Option<u64>,
    force: bool,
    convention: Convention,
    period_limit: Option<NonZeroU64>,
    method: Method,
    vectors: Option<Vectors>,
    plain: bool,
    pub(crate) explains: bool,
    pub(crate) checkpoints: Option<Arc<Checkpoints>>,
    pub(crate) monitor: Option<Arc<Monitor>>,
}

/// One quantity of one position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The quantity.
    pub value: BigInt,
    /// What gave it: `theory`, `period`, `sweep`, `reach`, `heap`, `search` or `definition`. More may come.
    pub method: &'static str,
    /// The working, if the solver was told to [`explain`](Solver::explain).
    pub steps: Vec<Step>,
}

impl Solver {
    /// A solver with every core, half of the memory that the process may use, and a day for each question.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses at most this many threads.
    #[must_use]
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { workers: Arc::new(Workers::new(Some(threads.get()), self.memory)), ..self }
    }

    /// Limits the memory that one question may take. Under a low limit, fewer threads are used.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        let workers = Arc::new(Workers::new(self.workers.wanted, Some(bytes)));
        Self { memory: Some(bytes), workers, ..self }
    }

    /// Takes on questions that are expected to run for more than a day.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// With `true`, the last player to move in the whole position loses, and a position with no move has
    /// value 1. The deficit and the threshold are then refused.
    #[must_use]
    pub fn misere(self, misere: bool) -> Self {
        let convention = if misere { Convention::Misere } else { Convention::Normal };
        Self { convention, ..self }
    }

    /// Looks for a period among this many sizes of a heap, and no more. The default depends on the game.
    #[must_use]
    pub fn period_limit(self, terms: NonZeroU64) -> Self {
        Self { period_limit: Some(terms), ..self }
    }

    /// Computes by this method.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Uses these vector instructions and not the best at hand. Questions fail if the processor lacks them.
    #[must_use]
    pub fn vectors(self, vectors: Vectors) -> Self {
        Self { vectors: Some(vectors), ..self }
    }

    /// With `false`, values rest on no theorem: no formula, bound, saturation, symmetry or xor.
    /// That is slower, and is how to test a theorem without assuming it.
    #[must_use]
    pub fn shortcuts(self, shortcuts: bool) -> Self {
        Self { plain: !shortcuts, ..self }
    }

    /// With `true`, answers and moves come with their [`Step`]s.
    #[must_use]
    pub fn explain(self, explains: bool) -> Self {
        Self { explains, ..self }
    }

    /// Saves sweeps and games of one heap in this folder now and then, and carries on from what it holds.
    /// The first such job of the solver and its clones must be that of any run before. The monitor hears of
    /// other work that it [is unsaved](Progress::is_unsaved).
    #[must_use]
    pub fn checkpoint(self, folder: impl Into<PathBuf>) -> Self {
        Self { checkpoints: Some(Checkpoints::new(folder.into()).into()), ..self }
    }

    /// Calls `monitor` many times a second during long work, on the thread that asked the question.
    /// If it breaks, the question fails with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    #[must_use]
    pub fn monitor(
        self,
        monitor: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self { monitor: Some(Arc::new(monitor)), ..self }
    }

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

    /// The Sprague-Grundy value of a position.
    ///
    /// # Errors
    ///
    /// If the game takes another number of heaps, or the position is too large.
    pub fn value(&self, game: &Game, position: &Position) -> Result<BigUint> {
        Ok(self.evaluate(game, position, Quantity::Value)?.value.into_parts().1)
    }

    pub(crate) fn budget(&self) -> Budget {
        let monitor = match (self.monitor.clone(), self.checkpoints.clone()) {
            (Some(monitor), Some(checkpoints)) => Some(Arc::new(move |progress: &Progress| {
                monitor(&Progress { is_unsaved: checkpoints.is_idle_for_long(), ..*progress })
            }) as Arc<Monitor>),
            (monitor, _) => monitor,
        };
        Budget::new(self.memory).reserving(self.workers.reserved_bytes()).monitored(monitor)
    }

    pub(crate) fn session(&self) -> Result<Session<'_>> {
        let level = self.vectors.map_or(Some(Level::new()), Vectors::level);
        let context = Context {
            workers: &self.workers,
            level: level.ok_or_else(|| {
                Error::bad_input("this processor lacks the vector instructions asked for")
            })?,
            budget: self.budget(),
            shortcuts: !self.plain && self.method != Method::Definition,
            convention: self.convention,
            time_limit: if self.force { f64::INFINITY } else { DAY },
            period_limit: self.period_limit.map(u64::from),
            checkpoints: self.checkpoints.as_deref(),
            not_sync: PhantomData,
        };
        Ok(Session { context, method: self.method })
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("method", &self.method)
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}
