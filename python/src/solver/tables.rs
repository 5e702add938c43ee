//! Tables, and what is drawn of them.

use grundy::{BigInt, BigUint, Summary, binding};
use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::Solver;
use crate::convert::{Cell, GivenAxis, raised};
use crate::file::GivenFile;
use crate::game::Game;
use crate::picture::{Drawn, Look, Sketch};

type Patch<'py> = (Bound<'py, PyArray1<u16>>, Edge<'py>, Edge<'py>);
/// It may have many megabytes. As an array it is copied neither on its way to Python, nor before it is sent.
type Edge<'py> = Bound<'py, PyArray1<u8>>;
type Summed = (BigUint, BigInt, BigInt, BigInt, BigUint, BigUint, u64, u64);

#[pymethods]
impl Solver {
    /// The thresholds of one patch of a square, and its edges to the right and below.
    fn patch<'py>(
        &self,
        py: Python<'py>,
        length: u64,
        side: u64,
        place: [u64; 2],
        left: PyReadonlyArray1<u8>,
        top: PyReadonlyArray1<u8>,
    ) -> PyResult<Patch<'py>> {
        let edges = [left.as_slice()?, top.as_slice()?];
        let patches = binding::Patches::new(length, side).map_err(raised)?;
        let patch = self.ask(py, |solver| binding::patch(solver, &patches, place, edges))?;
        let [right, bottom] = [patch.right, patch.bottom].map(|edge| edge.into_pyarray(py));
        Ok((patch.thresholds.into_pyarray(py), right, bottom))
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
