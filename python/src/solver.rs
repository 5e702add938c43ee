//! The questions. Each runs without the GIL, and gives plain tuples.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::Arc;

use grundy::{
    BigInt, BigUint, Choice, Definitions, Error, Formula, Periodicity, Position, Quantity,
    Selection, Summary, binding,
};
use numpy::{IntoPyArray, PyArray1, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::board::Functions;
use crate::convert::{
    Cell, GivenAxis, GivenHeap, GivenTarget, Heaps, cells, parsed, position, raised,
};
use crate::file::GivenFile;
use crate::game::Game;
use crate::misere::{Exponents, Written, exponents, written};
use crate::monitor::Monitor;
use crate::picture::{Drawn, Look, Sketch};
use crate::solved::Solved;

/// For one question.
#[pyclass(module = "grundy._native")]
pub struct Solver {
    solver: grundy::Solver,
    monitor: Arc<Monitor>,
    definitions: Definitions,
}

type Period = (Heaps, Option<BigUint>, Option<BigUint>, Option<BigInt>, bool, String, u64);
type PeriodVector = (Option<(u64, u64)>, Option<u64>, bool, String, u64);
type Numbers = Vec<(String, BigUint)>;
type Member = (Numbers, Game);
type CheckedPeriods = (bool, [u64; 4], Option<(Numbers, Period)>);
type Listed = (Vec<(Heaps, Vec<Cell>)>, LeftOut);
type Patch<'py> = (Bound<'py, PyArray1<u16>>, Bound<'py, PyBytes>, Bound<'py, PyBytes>);
type Counted = (BigUint, Vec<(BigInt, u64)>, (BigUint, u64));
/// How many positions were skipped, and how many are undecided.
type LeftOut = [u64; 2];
type Summed = (BigUint, BigInt, BigInt, BigInt, BigUint, BigUint, u64, u64);
type Checked = (u64, u64, LeftOut, Option<Heaps>, Vec<(String, BigInt)>, Proof);
/// Whether a claim is proved, its certificate, whether its counterexample is the least, and whether it skips uncounted positions.
type Proof = (bool, Option<String>, bool, bool);

fn positive(name: &str, number: u64) -> PyResult<NonZeroU64> {
    NonZeroU64::new(number)
        .ok_or_else(|| PyValueError::new_err(format!("{name} must be at least 1")))
}

fn positions_of(game: &Game, positions: &[Vec<GivenHeap>]) -> PyResult<Vec<Position>> {
    positions.iter().map(|heaps| position(&game.0, heaps)).collect()
}

fn period(row: Periodicity) -> Period {
    let (preperiod, period, saltus) = match row.found {
        Some(found) => (Some(found.preperiod), Some(found.period), Some(found.saltus)),
        None => (None, None, None),
    };
    (Heaps(row.position), preperiod, period, saltus, row.proved, row.reason, row.searched)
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

    /// The shape, and the bytes of a cell with an array of all the bytes, or else 0 with a list of the cells.
    fn table(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        of: &str,
        least_width: usize,
        copy_width: usize,
    ) -> PyResult<(Vec<u64>, usize, Py<PyAny>)> {
        let axes = game.axes(&axes)?;
        let quantity = self.quantity(of)?;
        let table = self.ask(py, |solver| {
            binding::dense_table(solver, &game.0, &axes, quantity, least_width)
        })?;
        let shape = table.shape().to_vec();
        let count = table.shape().iter().product::<u64>();
        let Some(array) =
            self.ask(py, |solver| binding::Array::new(solver, &table, least_width, copy_width))?
        else {
            let cells = (0..count).map(|mut number| {
                let mut index = shape.clone();
                for (place, length) in index.iter_mut().zip(&shape).rev() {
                    *place = number % length;
                    number /= length;
                }
                Ok(table.get_with_draws(&index))
            });
            let cells = self.ask(py, |solver| binding::collect(solver, cells))?;
            let cells: Vec<_> = cells.into_iter().map(|cell| cell.map(Cell)).collect();
            let cells = cells.into_pyobject(py)?;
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
        condition: Option<&str>,
    ) -> PyResult<Summed> {
        let selection = self.selection(game, &axes, condition)?;
        let quantity = self.quantity(of)?;
        let Summary { cells, sum, min, max, zeros, skipped, undecided, infinite, .. } =
            self.ask(py, |solver| solver.summary_large(&selection, quantity))?;
        Ok((cells, sum, min, max, zeros, skipped, undecided, infinite))
    }

    fn periods(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        of: &str,
    ) -> PyResult<Vec<Period>> {
        let axes = game.axes(&axes)?;
        let quantity = self.quantity(of)?;
        let rows = self.ask(py, |solver| solver.periods(&game.0, &axes, quantity))?;
        Ok(rows.into_iter().map(period).collect())
    }

    fn period_vector(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        of: &str,
    ) -> PyResult<PeriodVector> {
        let axes = game.axes(&axes)?;
        let quantity = self.quantity(of)?;
        let found = self.ask(py, |solver| solver.period_vector(&game.0, &axes, quantity))?;
        let vector = found.vector.map(|[p, q]| (p, q));
        Ok((vector, found.preperiod, found.proved, found.reason, found.searched))
    }

    fn survey(
        &self,
        py: Python,
        games: Vec<PyRef<Game>>,
        axes: Vec<GivenAxis>,
        of: &str,
    ) -> PyResult<Vec<Vec<Period>>> {
        let quantity = self.quantity(of)?;
        let subjects = games.iter().map(|game| Ok((game.0.clone(), game.axes(&axes)?)));
        let subjects: Vec<_> = subjects.collect::<PyResult<_>>()?;
        let mut all = Vec::new();
        self.ask(py, |solver| {
            solver.survey(
                &subjects,
                |solver, (game, axes)| solver.periods(game, axes, quantity.clone()),
                |_, rows| rows.map(|rows| all.push(rows.into_iter().map(period).collect())),
            )
        })?;
        Ok(all)
    }

    fn check_periods(
        &self,
        py: Python,
        members: Vec<(Numbers, PyRef<Game>)>,
        axes: Vec<GivenAxis>,
        of: &str,
        claim: &str,
    ) -> PyResult<CheckedPeriods> {
        let member = |(numbers, game): (Numbers, PyRef<Game>)| {
            let mut member = grundy::Member::from(game.0.clone());
            member.numbers = numbers;
            member
        };
        let members = Vec::from_iter(members.into_iter().map(member));
        let axes = axes.iter().map(GivenAxis::word).collect::<PyResult<Vec<_>>>()?;
        let quantity = self.quantity(of)?;
        let claim = self.formula(claim)?;
        let check =
            self.ask(py, |solver| solver.check_periods(&members, &axes, quantity, &claim))?;
        let counts = [check.checked, check.failed, check.unproved, check.skipped];
        Ok((
            check.holds(),
            counts,
            check.counterexample.map(|(member, row)| (member.numbers, period(row))),
        ))
    }

    /// For each theorem, its cases and any counterexample.
    fn verify(&self, py: Python, side: u64) -> PyResult<Vec<(u64, Option<Heaps>)>> {
        let verdicts = self.ask(py, |solver| solver.verify(side))?;
        Ok(verdicts
            .into_iter()
            .map(|verdict| (verdict.cases, verdict.counterexample.map(Heaps)))
            .collect())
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

    /// Gives the remarks.
    fn write_table(
        &self,
        py: Python,
        file: GivenFile,
        game: &Game,
        axes: Vec<GivenAxis>,
        of: &str,
    ) -> PyResult<Vec<String>> {
        let axes = game.axes(&axes)?;
        let quantity = self.quantity(of)?;
        let style = file.style()?;
        self.ask(py, |solver| solver.write_table(&game.0, &axes, quantity, style, file))
    }

    /// Gives how many positions were written and how many left out, and the remarks.
    #[allow(clippy::too_many_arguments)]
    fn write_list(
        &self,
        py: Python,
        file: GivenFile,
        game: &Game,
        axes: Vec<GivenAxis>,
        condition: &str,
        of: Option<&str>,
        first: Option<u64>,
    ) -> PyResult<(u64, LeftOut, Vec<String>)> {
        let selection = self.selection(game, &axes, Some(condition))?;
        let quantity = of.map(|of| self.quantity(of)).transpose()?;
        let style = file.style()?;
        let listed =
            self.ask(py, |solver| solver.write_list(&selection, quantity, first, style, file))?;
        Ok((listed.count, [listed.skipped, listed.undecided], listed.remarks))
    }

    /// Gives how many rows were written, and the remarks.
    fn write_periods(
        &self,
        py: Python,
        file: GivenFile,
        game: &Game,
        axes: Vec<GivenAxis>,
        of: &str,
    ) -> PyResult<(u64, Vec<String>)> {
        let members = [game.0.clone().into()];
        let axes = axes.iter().map(GivenAxis::word).collect::<PyResult<Vec<_>>>()?;
        let quantity = self.quantity(of)?;
        let style = file.style()?;
        let listed =
            self.ask(py, |solver| solver.write_periods(&members, &axes, quantity, style, file))?;
        Ok((listed.count, listed.remarks))
    }

    /// Gives how many positions were counted and how many left out.
    #[allow(clippy::too_many_arguments)]
    fn write_count(
        &self,
        py: Python,
        file: GivenFile,
        game: &Game,
        axes: Vec<GivenAxis>,
        condition: &str,
        by: Option<&str>,
        cumulative: bool,
    ) -> PyResult<(BigUint, (BigUint, u64))> {
        let selection = self.selection(game, &axes, Some(condition))?;
        let by = by.map(|by| self.quantity(by)).transpose()?;
        let style = file.style()?.cumulative(cumulative);
        let counted =
            self.ask(py, |solver| solver.write_large_count(&selection, by, style, file))?;
        Ok((counted.count, (counted.skipped, counted.undecided)))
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
        let selection = self.selection(game, &axes, Some(condition))?;
        let columns =
            of.map(|of| self.quantity(of)).transpose()?.map_or(Vec::new(), |of| of.columns());
        let (listed, left_out) =
            self.ask(py, |solver| binding::list(solver, &selection, &columns, first))?;
        Ok((
            listed.into_iter().map(|(position, row)| (Heaps(position), cells(row))).collect(),
            left_out,
        ))
    }

    fn count(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        condition: &str,
        by: Option<&str>,
    ) -> PyResult<Counted> {
        let selection = self.selection(game, &axes, Some(condition))?;
        let by = by.map(|by| self.quantity(by)).transpose()?;
        let counted = self.ask(py, |solver| solver.count_large(&selection, by))?;
        Ok((counted.count, counted.by.into_iter().collect(), (counted.skipped, counted.undecided)))
    }

    fn check(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        condition: Option<&str>,
        claim: &str,
        by_proof: bool,
    ) -> PyResult<Checked> {
        let selection = self.selection(game, &axes, condition)?;
        let claim = self.formula(claim)?;
        let ask = if by_proof { grundy::Solver::prove } else { grundy::Solver::check };
        let check = self.ask(py, |solver| ask(solver, &selection, &claim))?;
        let has_skips = check.unbounded.as_ref().is_some_and(|unbounded| unbounded.has_skips);
        let proof = (check.proved, check.certificate.clone(), check.is_least(), has_skips);
        Ok((
            check.checked,
            check.failed,
            [check.skipped, check.undecided],
            check.counterexample.map(Heaps),
            check.working,
            proof,
        ))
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

    fn plot<'py>(
        &self,
        py: Python<'py>,
        game: &Game,
        axes: Vec<GivenAxis>,
        condition: Option<&str>,
        drawn: Drawn,
        look: Look,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let selection = self.selection(game, &axes, condition)?;
        let figure = look.figure()?;
        let mut file = Vec::new();
        match drawn {
            Drawn::Quantity(of) => {
                let quantity = self.quantity(&of)?;
                self.ask(py, |solver| solver.plot(&selection, quantity, figure, &mut file))
            }
            Drawn::List(x, y, first) => {
                let coordinates = [&self.formula(&x)?, &self.formula(&y)?];
                self.ask(py, |solver| {
                    solver.plot_list(&selection, coordinates, first, figure, &mut file)
                })
            }
        }?;
        Ok(PyBytes::new(py, &file))
    }

    fn sketch<'py>(
        &self,
        py: Python<'py>,
        game: &Game,
        axes: Vec<GivenAxis>,
        condition: Option<&str>,
        drawn: Drawn,
        look: Look,
    ) -> PyResult<Sketch<'py>> {
        let selection = self.selection(game, &axes, condition)?;
        let figure = look.figure()?;
        let sketch = match drawn {
            Drawn::Quantity(of) => {
                let quantity = self.quantity(&of)?;
                self.ask(py, |solver| binding::sketch(solver, &selection, quantity, &figure))
            }
            Drawn::List(x, y, first) => {
                let coordinates = [&self.formula(&x)?, &self.formula(&y)?];
                self.ask(py, |solver| {
                    binding::sketch_list(solver, &selection, coordinates, first, &figure)
                })
            }
        };
        Ok(Sketch::new(py, sketch?))
    }
}
