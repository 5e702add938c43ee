//! The questions. Each runs without the GIL, and gives plain tuples.

use std::path::PathBuf;
use std::sync::Arc;

use grundy::{BigInt, BigUint, Error, Picture, Quantity, Selection, Target, binding};
use numpy::{IntoPyArray, PyArray1, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::convert::{GivenAxis, GivenHeap, Heaps, natural, parsed, position, raised};
use crate::game::Game;
use crate::monitor::Monitor;

/// For one question.
#[pyclass(module = "grundy._native")]
pub struct Solver {
    solver: grundy::Solver,
    monitor: Arc<Monitor>,
}

type Period = (Heaps, Option<BigUint>, Option<BigUint>, Option<BigInt>, bool, String, u64);
type Listed = (Vec<(Heaps, Option<BigInt>)>, u64);
type Patch<'py> = (Bound<'py, PyArray1<u16>>, Bound<'py, PyBytes>, Bound<'py, PyBytes>);
type Counted = (u64, Vec<(BigInt, u64)>, u64);
type Checked = (u64, u64, u64, Option<Heaps>, Vec<(String, BigInt)>);

fn positive<T: TryFrom<u64>, N: TryFrom<T>>(name: &str, number: i64) -> PyResult<N> {
    let converted =
        u64::try_from(number).ok().and_then(|own| N::try_from(T::try_from(own).ok()?).ok());
    converted.ok_or_else(|| PyValueError::new_err(format!("{name} must be at least 1")))
}

fn selection(game: &Game, axes: &[GivenAxis], condition: Option<&str>) -> PyResult<Selection> {
    let all = Selection::new(&game.0, &game.axes(axes)?);
    condition.into_iter().try_fold(all, |all, condition| Ok(all.meeting(parsed(condition)?)))
}

impl Solver {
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
    #[pyo3(signature = (*, misere=false, force=false, method="automatic", threads=None, memory=None, limit=None, checkpoint=None, progress=None))]
    #[allow(clippy::too_many_arguments)]
    fn new(
        misere: bool,
        force: bool,
        method: &str,
        threads: Option<i64>,
        memory: Option<i64>,
        limit: Option<i64>,
        checkpoint: Option<PathBuf>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let mut solver = grundy::Solver::new().misere(misere).force(force).method(parsed(method)?);
        if let Some(threads) = threads {
            solver = solver.threads(positive::<usize, _>("threads", threads)?);
        }
        if let Some(bytes) = memory {
            solver = solver.memory(positive::<u64, std::num::NonZeroU64>("memory", bytes)?.get());
        }
        if let Some(terms) = limit {
            solver = solver.period_limit(positive::<u64, _>("limit", terms)?);
        }
        if let Some(folder) = checkpoint {
            solver = solver.checkpoint(folder);
        }
        let monitor = Arc::new(Monitor::new(progress));
        let listener = monitor.clone();
        Ok(Self { solver: solver.monitor(move |now| listener.hear(now)), monitor })
    }

    /// Lets go of the checkpoint's folder. A traceback may keep this object for long after its question.
    fn close(&mut self) {
        self.solver = grundy::Solver::new();
    }

    fn game(&self, py: Python, text: &str) -> PyResult<Game> {
        self.ask(py, |solver| solver.game(text)).map(Game)
    }

    fn restored_game(
        &self,
        py: Python,
        text: &str,
        graphs: Vec<binding::SavedGraph>,
    ) -> PyResult<Game> {
        self.ask(py, |solver| binding::restore_game(solver, text, &graphs)).map(Game)
    }

    /// The thresholds of one patch of a square, and its edges to the right and below.
    fn patch<'py>(
        &self,
        py: Python<'py>,
        length: u64,
        side: u64,
        place: [u64; 2],
        left: &[u8],
        top: &[u8],
    ) -> PyResult<Patch<'py>> {
        let patches = binding::Patches::new(length, side).map_err(raised)?;
        let patch = self.ask(py, |solver| binding::patch(solver, &patches, place, [left, top]))?;
        let edge = |bytes| PyBytes::new(py, bytes);
        Ok((patch.thresholds.into_pyarray(py), edge(&patch.right), edge(&patch.bottom)))
    }

    fn value(
        &self,
        py: Python,
        game: &Game,
        heaps: Vec<GivenHeap>,
        of: &str,
        explains: bool,
    ) -> PyResult<(BigInt, Vec<String>)> {
        let (position, quantity) = (position(&heaps)?, parsed(of)?);
        let answer = self.ask(py, |solver| {
            solver.clone().explain(explains).evaluate(&game.0, &position, quantity)
        })?;
        Ok((answer.value, answer.steps.iter().map(ToString::to_string).collect()))
    }

    fn moves(
        &self,
        py: Python,
        game: &Game,
        heaps: Vec<GivenHeap>,
        to: Option<BigInt>,
        first: usize,
    ) -> PyResult<Vec<Heaps>> {
        let (position, value) = (position(&heaps)?, to.as_ref().map(natural).transpose()?);
        let moves = self.ask(py, |solver| {
            solver.moves(&game.0, &position, value.map_or(Target::Any, Target::Value))
        })?;
        let moves = self.ask(py, |solver| binding::collect(solver, moves.take(first)))?;
        Ok(moves.into_iter().map(Heaps).collect())
    }

    fn gaps(
        &self,
        py: Python,
        game: &Game,
        heaps: Vec<GivenHeap>,
        first: usize,
    ) -> PyResult<Vec<BigUint>> {
        let position = position(&heaps)?;
        self.ask(py, |solver| {
            binding::collect(solver, solver.gaps(&game.0, &position)?.take(first))
        })
    }

    /// The shape, and the bytes of a cell with an array of all the bytes, or else 0 with a list of the cells.
    fn table(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        of: &str,
        copy_width: usize,
    ) -> PyResult<(Vec<u64>, usize, Py<PyAny>)> {
        let (axes, quantity) = (game.axes(&axes)?, parsed(of)?);
        let table =
            self.ask(py, |solver| binding::dense_table(solver, &game.0, &axes, quantity))?;
        let (shape, count) = (table.shape().to_vec(), table.shape().iter().product::<u64>());
        let Some(array) = self.ask(py, |solver| binding::Array::new(solver, &table, copy_width))?
        else {
            let cells = (0..count).map(|mut number| {
                let mut index = shape.clone();
                index
                    .iter_mut()
                    .rev()
                    .for_each(|own| (*own, number) = (number % *own, number / *own));
                Ok(table.get(&index))
            });
            let cells =
                self.ask(py, |solver| binding::collect(solver, cells))?.into_pyobject(py)?;
            return Ok((shape, 0, cells.into_any().unbind()));
        };
        // NumPy owns the memory from the start, and the cells are written straight into it.
        let bytes =
            py.import("numpy")?.call_method1("empty", (count * array.width() as u64, "u1"))?;
        let mut borrowed = bytes.cast::<PyArray1<u8>>()?.readwrite();
        let cells = borrowed.as_slice_mut()?;
        self.ask(py, |solver| array.write(solver, cells))?;
        Ok((shape, array.width(), bytes.unbind()))
    }

    fn summary(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        of: &str,
    ) -> PyResult<(u64, BigInt, BigInt, BigInt, u64, u64)> {
        let (axes, quantity) = (game.axes(&axes)?, parsed(of)?);
        let own = self.ask(py, |solver| solver.summary(&game.0, &axes, quantity))?;
        Ok((own.cells, own.sum, own.min, own.max, own.zeros, own.skipped))
    }

    fn periods(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        of: &str,
    ) -> PyResult<Vec<Period>> {
        let (axes, quantity) = (game.axes(&axes)?, parsed(of)?);
        let rows = self
            .ask(py, |solver| solver.periods(&game.0, &axes, quantity))?
            .into_iter()
            .map(|row| {
                let found =
                    row.found.map(|own| (Some(own.preperiod), Some(own.period), Some(own.saltus)));
                let (preperiod, period, saltus) = found.unwrap_or_default();
                (
                    Heaps(row.position),
                    preperiod,
                    period,
                    saltus,
                    row.proved,
                    row.reason,
                    row.searched,
                )
            });
        Ok(rows.collect())
    }

    fn listed(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        condition: &str,
        of: Option<&str>,
        first: Option<u64>,
    ) -> PyResult<Listed> {
        let selection = selection(game, &axes, Some(condition))?;
        let quantity = of.map(parsed).transpose()?;
        let (listed, skipped) =
            self.ask(py, |solver| binding::list(solver, &selection, quantity.as_ref(), first))?;
        Ok((listed.into_iter().map(|(position, cell)| (Heaps(position), cell)).collect(), skipped))
    }

    fn count(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        condition: &str,
        by: Option<&str>,
    ) -> PyResult<Counted> {
        let (selection, by) =
            (selection(game, &axes, Some(condition))?, by.map(parsed).transpose()?);
        let own = self.ask(py, |solver| solver.count(&selection, by))?;
        Ok((own.count, own.by.into_iter().collect(), own.skipped))
    }

    fn check(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        condition: Option<&str>,
        claim: &str,
    ) -> PyResult<Checked> {
        let (selection, claim) = (selection(game, &axes, condition)?, parsed(claim)?);
        let own = self.ask(py, |solver| solver.check(&selection, &claim))?;
        Ok((own.checked, own.failed, own.skipped, own.counterexample.map(Heaps), own.working))
    }

    fn plot<'py>(
        &self,
        py: Python<'py>,
        game: &Game,
        axes: Vec<GivenAxis>,
        condition: Option<&str>,
        of: &str,
        kind: &str,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let (selection, quantity, mut file) =
            (selection(game, &axes, condition)?, parsed::<Quantity>(of)?, Vec::new());
        let picture = match kind {
            "png" => Picture::Png,
            "svg" => Picture::Svg,
            "html" => Picture::Html,
            "bare" => Picture::BarePng,
            _ => {
                return Err(PyValueError::new_err(format!(
                    "unknown kind of picture `{kind}`; the choices are png, svg, html, bare"
                )));
            }
        };
        self.ask(py, |solver| solver.plot(&selection, quantity, picture, &mut file))?;
        Ok(PyBytes::new(py, &file))
    }
}
