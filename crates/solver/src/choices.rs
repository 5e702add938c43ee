//! What a solver is told before it is asked: its limits, the convention of play, and its method.

use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use grundy_base::checkpoint::{Checkpoints, Pace};
use grundy_base::vectors::Vectors;
use grundy_base::watch::Progress;
use grundy_games::game::Convention;
use grundy_planner::{Configuration, Decision, Method, Workers};

use super::Solver;

/// # Choices
impl Solver {
    /// A solver with every core, half of the memory that the process may use, and a day for each question.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses at most this many threads.
    #[must_use]
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self(Configuration {
            workers: Arc::new(Workers::new(Some(threads.get()), self.0.memory)),
            ..self.0
        })
    }

    /// Limits the memory that one question may take. Under a low limit, fewer threads are used.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        let workers = Arc::new(Workers::new(self.0.workers.wanted, Some(bytes)));
        Self(Configuration { memory: Some(bytes), workers, ..self.0 })
    }

    /// Takes on questions that are expected to run for more than a day.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self(Configuration { force, ..self.0 })
    }

    /// With `true`, the last player to move in the whole position loses, and a position with no move has
    /// value 1. The deficit and the threshold are then refused.
    #[must_use]
    pub fn misere(self, misere: bool) -> Self {
        let convention = if misere { Convention::Misere } else { Convention::Normal };
        Self(Configuration { convention, ..self.0 })
    }

    /// With `true`, play may go on for ever, and is then a draw. An outcome may be 2, and a value [infinite](grundy_base::value::Value). Where a game
    /// may have cycles, nothing else is then defined.
    ///
    /// The methods whose names end in `_with_draws` give an infinite value as itself. To the others it is no number, and a formula skips it.
    #[must_use]
    pub fn draws(self, draws: bool) -> Self {
        Self(Configuration { draws, ..self.0 })
    }

    /// With [`draws`](Self::draws), follows play only as far as heaps of this size. By default that grows until all is decided, or for some seconds.
    ///
    /// A position that it leaves open is *undecided*. In a table it has no number, and any other answer that depends on it is
    /// [too large](grundy_base::error::ErrorKind::TooLarge).
    #[must_use]
    pub fn horizon(self, greatest_heap: u64) -> Self {
        Self(Configuration { horizon: Some(greatest_heap), ..self.0 })
    }

    /// With `true`, a list, a count, a summary or a check leaves out the positions that the [`horizon`](Self::horizon) leaves
    /// undecided, and says how many they are.
    #[must_use]
    pub fn decided_only(self, is_decided_only: bool) -> Self {
        Self(Configuration { is_decided_only, ..self.0 })
    }

    /// Looks for a period among this many sizes of a heap, and no more. The default depends on the game.
    #[must_use]
    pub fn period_limit(self, terms: NonZeroU64) -> Self {
        Self(Configuration { period_limit: Some(terms), ..self.0 })
    }

    /// Computes by this method.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self(Configuration { method, ..self.0 })
    }

    /// Uses these vector instructions and not the best at hand. Questions fail if the processor lacks them.
    #[must_use]
    pub fn vectors(self, vectors: Vectors) -> Self {
        Self(Configuration { vectors: Some(vectors), ..self.0 })
    }

    /// With `false`, values rest on no theorem: no formula, bound, saturation, symmetry or xor.
    /// That is slower, and is how to test a theorem without assuming it.
    #[must_use]
    pub fn shortcuts(self, shortcuts: bool) -> Self {
        Self(Configuration { is_plain: !shortcuts, ..self.0 })
    }

    /// With `true`, answers and moves come with their [`Step`](grundy_theory::Step)s.
    #[must_use]
    pub fn explain(self, explains: bool) -> Self {
        Self(Configuration { explains, ..self.0 })
    }

    /// Calls `listener` with each [`Decision`] of the planner, before the job that it has chosen is run. It may be called on any thread.
    #[must_use]
    pub fn on_decision(self, listener: impl Fn(&Decision) + Send + Sync + 'static) -> Self {
        Self(Configuration { listener: Some(Arc::new(listener)), ..self.0 })
    }

    /// Saves sweeps, games of one heap and searches of built-in boards in this folder now and then, and carries on from what it holds.
    /// The first such job of the solver and its clones must be that of any run before. The monitor hears of
    /// other work that it [is unsaved](Progress::is_unsaved).
    #[must_use]
    pub fn checkpoint(self, folder: impl Into<PathBuf>) -> Self {
        self.with_checkpoints(Checkpoints::new(folder.into(), Pace::Timed))
    }

    /// Calls `monitor` many times a second during long work, on the thread that asked the question.
    /// If it breaks, the question fails with [`ErrorKind::Cancelled`](grundy_base::error::ErrorKind::Cancelled).
    #[must_use]
    pub fn monitor(
        self,
        monitor: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self(Configuration { monitor: Some(Arc::new(monitor)), ..self.0 })
    }

    /// The [theorems](grundy_theory::Theorem) that are not proved here, and on which an answer of this solver or its clones has
    /// rested since the last call. Nearly always there is none.
    pub fn take_premises(&self) -> Vec<&'static str> {
        self.0.premises.take()
    }

    /// Whether any job of this solver or its clones has used the [`checkpoint`](Self::checkpoint) folder.
    pub fn has_used_checkpoint(&self) -> bool {
        self.0.checkpoints.as_ref().is_some_and(|checkpoints| checkpoints.is_used())
    }
}
