//! The questions, in a file for each kind. Each runs without the GIL, and gives plain tuples.

mod periods;
mod positions;
mod proofs;
mod selections;
mod tables;

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::Arc;

use grundy::{BigUint, Definitions, Error, Formula, Position, Quantity, Selection, binding};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{GivenAxis, GivenHeap, parsed, position, raised};
use crate::game::Game;
use crate::monitor::Monitor;

/// For one question.
#[pyclass(module = "grundy._native")]
pub struct Solver {
    solver: grundy::Solver,
    monitor: Arc<Monitor>,
    definitions: Definitions,
}

type Numbers = Vec<(String, BigUint)>;
type Member = (Numbers, Game);

fn positive(name: &str, number: u64) -> PyResult<NonZeroU64> {
    NonZeroU64::new(number)
        .ok_or_else(|| PyValueError::new_err(format!("{name} must be at least 1")))
}

fn positions_of(game: &Game, positions: &[Vec<GivenHeap>]) -> PyResult<Vec<Position>> {
    positions.iter().map(|heaps| position(&game.0, heaps)).collect()
}

impl Solver {
    fn formula(&self, text: &str) -> PyResult<Formula> {
        self.definitions.formula(text).map_err(raised)
    }

    fn quantity(&self, text: &str) -> PyResult<Quantity> {
        self.definitions.quantity(text).map_err(raised)
    }

    fn selection(
        &self,
        game: &Game,
        axes: &[GivenAxis],
        condition: Option<&str>,
    ) -> PyResult<Selection> {
        let all = Selection::new(&game.0, &game.axes(axes)?);
        condition
            .into_iter()
            .try_fold(all, |all, condition| Ok(all.meeting(self.formula(condition)?)))
    }

    fn ask<T: Send>(
        &self,
        py: Python,
        question: impl FnOnce(&grundy::Solver) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let answer = py.detach(|| question(&self.solver));
        match self.monitor.stop.get() {
            Some(stop) => Err(stop.clone_ref(py)),
            None => answer.map_err(raised),
        }
    }
}

#[pymethods]
impl Solver {
    #[new]
    #[pyo3(signature = (*, misere=false, draws=false, horizon=None, decided_only=false, force=false, method="automatic", threads=None, memory=None, limit=None, checkpoint=None, progress=None, offers=None, definitions=Vec::new(), games=Vec::new()))]
    #[allow(clippy::too_many_arguments)]
    fn new(
        misere: bool,
        draws: bool,
        horizon: Option<u64>,
        decided_only: bool,
        force: bool,
        method: &str,
        threads: Option<u64>,
        memory: Option<u64>,
        limit: Option<u64>,
        checkpoint: Option<PathBuf>,
        progress: Option<Py<PyAny>>,
        offers: Option<Py<PyAny>>,
        definitions: Vec<String>,
        games: Vec<(String, PyRef<Game>)>,
    ) -> PyResult<Self> {
        let mut solver = grundy::Solver::new()
            .misere(misere)
            .draws(draws)
            .decided_only(decided_only)
            .force(force)
            .method(parsed(method)?);
        if let Some(greatest_heap) = horizon {
            solver = solver.horizon(greatest_heap);
        }
        if let Some(threads) = threads {
            solver = solver.threads(positive("threads", threads)?.try_into()?);
        }
        if let Some(bytes) = memory {
            solver = solver.memory(positive("memory", bytes)?.get());
        }
        if let Some(terms) = limit {
            solver = solver.period_limit(positive("limit", terms)?);
        }
        if let Some(folder) = checkpoint {
            solver = solver.checkpoint(folder);
        }
        let games = games.iter().try_fold(Definitions::default(), |games, (name, game)| {
            games.with_game(name, game.0.clone())
        });
        let definitions = games.and_then(|games| games.and(&definitions)).map_err(raised)?;
        let monitor = Arc::new(Monitor::new(progress));
        if let Some(offers) = offers {
            let monitor = monitor.clone();
            solver = solver.on_decision(move |decision| monitor.pass_on(decision, &offers));
        }
        let listener = monitor.clone();
        Ok(Self { solver: solver.monitor(move |now| listener.hear(now)), monitor, definitions })
    }

    fn remark_on_premises(&self) -> Option<String> {
        binding::remark_on_premises(&self.solver)
    }

    /// Lets go of the checkpoint's folder. A traceback may keep this object for long after its question.
    fn close(&mut self) {
        self.solver = grundy::Solver::new();
    }

    fn game(&self, py: Python, text: &str) -> PyResult<Game> {
        self.ask(py, |solver| solver.game(text)).map(Game)
    }

    /// Each member's numbers, and its game.
    fn family(&self, py: Python, text: &str, ranges: Vec<String>) -> PyResult<Vec<Member>> {
        let members = self.ask(py, |solver| solver.family(text, &ranges))?;
        Ok(members.into_iter().map(|member| (member.numbers, Game(member.game))).collect())
    }

    /// Each column of a quantity, as text.
    fn columns(&self, of: &str) -> PyResult<Vec<String>> {
        Ok(self.quantity(of)?.columns().iter().map(Quantity::to_string).collect())
    }

    /// Whether a quantity is more than arithmetic on the heaps.
    fn depends_on_play(&self, quantity: &str) -> PyResult<bool> {
        Ok(self.quantity(quantity)?.depends_on_play())
    }

    fn restored_game(
        &self,
        py: Python,
        text: &str,
        graphs: Vec<binding::SavedGraph>,
    ) -> PyResult<Game> {
        self.ask(py, |solver| binding::restore_game(solver, text, &graphs)).map(Game)
    }
}
