//! Solutions, quotients and certificates.

use std::path::PathBuf;

use pyo3::prelude::*;

use super::Solver;
use crate::convert::{GivenAxis, Heaps, raised};
use crate::game::Game;
use crate::misere::{Written, written};
use crate::solved::Solved;

#[pymethods]
impl Solver {
    /// With any exception that has stopped it.
    fn quotient<'py>(
        &self,
        py: Python<'py>,
        game: &Game,
    ) -> PyResult<(Written<'py>, Option<PyErr>)> {
        let found = py.detach(|| self.solver.quotient(&game.0));
        let stop = self.monitor.stop.get().map(|stop| stop.clone_ref(py));
        match found.and_then(|quotient| written(py, &quotient)) {
            Ok(written) => Ok((written, stop)),
            Err(error) => Err(stop.unwrap_or_else(|| raised(error))),
        }
    }

    /// For each theorem, its cases and any counterexample.
    fn verify(&self, py: Python, side: u64) -> PyResult<Vec<(u64, Option<Heaps>)>> {
        let verdicts = self.ask(py, |solver| solver.verify(side))?;
        Ok(verdicts
            .into_iter()
            .map(|verdict| (verdict.cases, verdict.counterexample.map(Heaps)))
            .collect())
    }

    fn solve(&self, py: Python, game: &Game, axes: Vec<GivenAxis>, of: &str) -> PyResult<Solved> {
        let axes = game.axes(&axes)?;
        let quantity = self.quantity(of)?;
        self.ask(py, |solver| solver.solve(&game.0, &axes, quantity)).map(Solved)
    }

    fn certify_periods(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        of: &str,
    ) -> PyResult<Option<String>> {
        let axes = game.axes(&axes)?;
        let quantity = self.quantity(of)?;
        self.ask(py, |solver| solver.certify_periods(&game.0, &axes, quantity))
    }

    fn certify_quotient(&self, py: Python, game: &Game) -> PyResult<String> {
        self.ask(py, |solver| solver.certify_quotient(&game.0, &solver.quotient(&game.0)?))
    }

    /// The statement, and any flaw.
    fn verify_certificate(&self, py: Python, text: &str) -> PyResult<(String, Option<String>)> {
        self.ask(py, |solver| solver.verify_certificate(text))
            .map(|ruling| (ruling.statement, ruling.flaw))
    }

    fn verify_file(&self, py: Python, path: PathBuf) -> PyResult<(String, Option<String>)> {
        self.ask(py, |solver| solver.verify_file(path))
            .map(|ruling| (ruling.statement, ruling.flaw))
    }
}
