//! The questions about single positions.

use grundy::{BigUint, Choice, binding};
use pyo3::prelude::*;

use super::{Solver, positions_of};
use crate::board::Functions;
use crate::convert::{Cell, GivenAxis, GivenHeap, GivenTarget, Heaps, cells, position};
use crate::game::Game;
use crate::misere::{Exponents, exponents};

#[pymethods]
impl Solver {
    fn value(
        &self,
        py: Python,
        game: &Game,
        heaps: Vec<GivenHeap>,
        of: &str,
        explains: bool,
    ) -> PyResult<(Cell, Vec<String>)> {
        let position = position(&game.0, &heaps)?;
        let quantity = self.quantity(of)?;
        let answer = self.ask(py, |solver| {
            solver.clone().explain(explains).evaluate_with_draws(&game.0, &position, quantity)
        })?;
        let steps = answer.steps.iter().map(ToString::to_string).collect();
        Ok((Cell(answer.value), steps))
    }

    fn values(
        &self,
        py: Python,
        game: &Game,
        positions: Vec<Vec<GivenHeap>>,
        of: &str,
    ) -> PyResult<Vec<Vec<Cell>>> {
        let positions = positions_of(game, &positions)?;
        let columns = self.quantity(of)?.columns();
        self.ask(py, |solver| {
            solver.batch(|batch| {
                batch.expect(&game.0, &positions, &columns)?;
                let mut row = |position| {
                    columns
                        .iter()
                        .map(|column| {
                            Ok(batch.evaluate_with_draws(&game.0, position, column.clone())?.value)
                        })
                        .collect()
                };
                let rows: Vec<Vec<_>> = binding::collect(solver, positions.iter().map(&mut row))?;
                Ok(rows.into_iter().map(cells).collect())
            })
        })
    }

    /// With `to`, the options of that value. Otherwise the value of each position, or with `wanted` 1 where it is that and else 0.
    #[pyo3(signature = (options, parts, positions, *, wanted=None, to=None))]
    fn on_board(
        &self,
        py: Python,
        options: Py<PyAny>,
        parts: Option<Py<PyAny>>,
        positions: Vec<Bound<PyAny>>,
        wanted: Option<u64>,
        to: Option<u64>,
    ) -> PyResult<(Vec<u64>, Vec<Py<PyAny>>)> {
        let board = Functions::new(options, parts);
        let positions: Vec<_> =
            positions.iter().map(|position| board.object(position)).collect::<PyResult<_>>()?;
        let answers = self.ask(py, |solver| board.solve(solver, &positions, wanted, to));
        board.failed_comparison(py).map_or(answers, Err)
    }

    fn symbol(&self, game: &Game, axes: Vec<GivenAxis>, of: &str) -> PyResult<Option<String>> {
        Ok(binding::symbol(&self.quantity(of)?, &game.0, &game.axes(&axes)?))
    }

    fn forms(
        &self,
        py: Python,
        game: &Game,
        positions: Vec<Vec<GivenHeap>>,
    ) -> PyResult<Vec<String>> {
        let positions = positions_of(game, &positions)?;
        self.ask(py, |solver| solver.forms(&game.0, &positions))
    }

    fn genera(
        &self,
        py: Python,
        game: &Game,
        positions: Vec<Vec<GivenHeap>>,
    ) -> PyResult<Vec<Exponents>> {
        let positions = positions_of(game, &positions)?;
        let genera = self.ask(py, |solver| solver.genera(&game.0, &positions))?;
        Ok(genera.into_iter().map(exponents).collect())
    }

    fn moves(
        &self,
        py: Python,
        game: &Game,
        heaps: Vec<GivenHeap>,
        to: GivenTarget,
        first: Option<usize>,
    ) -> PyResult<Vec<Heaps>> {
        let position = position(&game.0, &heaps)?;
        let target = to.target()?;
        let moves = self.ask(py, |solver| solver.moves(&game.0, &position, target))?;
        let moves = self.ask(py, move |solver| {
            let count = first.map_or_else(|| Ok(solver.count_moves(&moves)? as usize), Ok)?;
            binding::collect(solver, moves.take(count))
        })?;
        Ok(moves.into_iter().map(Heaps).collect())
    }

    fn gaps(
        &self,
        py: Python,
        game: &Game,
        heaps: Vec<GivenHeap>,
        first: usize,
    ) -> PyResult<Vec<BigUint>> {
        let position = position(&game.0, &heaps)?;
        self.ask(py, |solver| {
            binding::collect(solver, solver.gaps(&game.0, &position)?.take(first))
        })
    }

    /// The option, and whether it only stalls.
    fn best_move(
        &self,
        py: Python,
        game: &Game,
        heaps: Vec<GivenHeap>,
    ) -> PyResult<Option<(Heaps, bool)>> {
        let position = position(&game.0, &heaps)?;
        let choice = self.ask(py, |solver| solver.best_move(&game.0, &position))?;
        Ok(choice.map(|choice| {
            let stalls = matches!(choice, Choice::Stalling(_));
            (Heaps(choice.into_option()), stalls)
        }))
    }

    fn objection(
        &self,
        py: Python,
        game: &Game,
        before: Vec<GivenHeap>,
        after: Vec<GivenHeap>,
    ) -> PyResult<Option<String>> {
        let before = position(&game.0, &before)?;
        let after = position(&game.0, &after)?;
        self.ask(py, |solver| solver.objection(&game.0, &before, &after))
    }
}
