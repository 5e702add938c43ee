//! Games, and those whose options a Python function gives.

use grundy::{Axis, Error, Failure, Options, Rules, binding};
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyTuple};

use crate::convert::{GivenAxis, raised};

#[pyclass(frozen, module = "grundy._native")]
pub struct Game(pub grundy::Game);

#[pymethods]
impl Game {
    #[staticmethod]
    fn custom(name: &str, heaps: usize, function: Py<PyAny>, heap_names: Vec<String>) -> Self {
        Self(grundy::Game::custom(name, heaps, Function { function, heap_names }))
    }

    #[staticmethod]
    fn subtraction(amounts: Vec<u64>) -> PyResult<Self> {
        built(grundy::Game::subtraction(amounts))
    }

    #[staticmethod]
    fn all_but(amounts: Vec<u64>) -> PyResult<Self> {
        built(grundy::Game::all_but(amounts))
    }

    #[staticmethod]
    fn octal(digits: Vec<u8>) -> PyResult<Self> {
        built(grundy::Game::octal(&digits))
    }

    #[staticmethod]
    fn vectors(once: Vec<Vec<i64>>, repeated: Vec<Vec<i64>>) -> PyResult<Self> {
        built(grundy::Game::vectors(&once, &repeated))
    }

    #[staticmethod]
    fn moore(heaps: usize, most: usize) -> PyResult<Self> {
        built(grundy::Game::moore(heaps, most))
    }

    #[staticmethod]
    fn exact(heaps: usize, count: usize) -> PyResult<Self> {
        built(grundy::Game::exact(heaps, count))
    }

    #[staticmethod]
    fn simplicial(sets: Vec<Vec<usize>>) -> PyResult<Self> {
        built(grundy::Game::simplicial(sets))
    }

    #[staticmethod]
    fn hypergraph(sets: Vec<Vec<usize>>) -> PyResult<Self> {
        built(grundy::Game::hypergraph(sets))
    }

    #[staticmethod]
    fn graph(name: &str, successors: Vec<(String, Vec<String>)>) -> PyResult<Self> {
        built(grundy::Game::graph(name, successors))
    }

    fn compound(&self, sign: &str, other: &Self) -> Self {
        let left = self.0.clone();
        let right = other.0.clone();
        Self(match sign {
            "+" => left + right,
            "|" => left | right,
            "&" => left & right,
            _ => left.then(right),
        })
    }

    fn with_passes(&self) -> Self {
        Self(self.0.clone().with_passes())
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn as_in_early_pickles(&self) -> Self {
        Self(binding::as_in_early_pickles(&self.0))
    }

    fn has_graph(&self) -> bool {
        binding::has_graph(&self.0)
    }

    fn has_vertex(&self, heap: Option<usize>, name: &str) -> bool {
        binding::has_vertex(&self.0, heap, name)
    }

    fn graphs(&self) -> Vec<binding::SavedGraph> {
        binding::saved_graphs(&self.0)
    }
}

fn built(game: Result<grundy::Game, Error>) -> PyResult<Game> {
    game.map(Game).map_err(raised)
}

impl Game {
    pub fn axes(&self, given: &[GivenAxis]) -> PyResult<Vec<Axis>> {
        self.0
            .axes(&given.iter().map(GivenAxis::word).collect::<PyResult<Vec<_>>>()?)
            .map_err(raised)
    }
}

const OPTIONS_PER_CHECK: usize = 4096;

struct Function {
    function: Py<PyAny>,
    heap_names: Vec<String>,
}

/// None if it is negative. One that is too large stays so, for the library to refuse.
fn size(number: &Bound<PyAny>) -> PyResult<Option<u64>> {
    match number.extract::<i64>() {
        Err(error) if error.is_instance_of::<PyOverflowError>(number.py()) => {
            Ok(number.gt(0)?.then_some(u64::MAX))
        }
        extracted => Ok(extracted?.try_into().ok()),
    }
}

fn is_sequence(item: &Bound<PyAny>) -> bool {
    !item.is_instance_of::<PyInt>() && item.len().is_ok()
}

/// None if one is negative.
fn sizes(items: &[Bound<PyAny>]) -> PyResult<Option<Vec<u64>>> {
    items.iter().map(size).collect()
}

fn items_of<'py>(sequence: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    sequence.try_iter()?.collect()
}

/// A number, a sequence of heaps, or a sequence of such pieces.
fn push(option: &Bound<PyAny>, options: &mut Options) -> Result<(), Failure> {
    if !is_sequence(option) {
        return Ok(size(option)?.map_or(Ok(()), |size| options.push(&[size]))?);
    }
    let items = items_of(option)?;
    if !items.iter().all(is_sequence) {
        return Ok(sizes(&items)?.map_or(Ok(()), |heaps| options.push(&heaps))?);
    }
    let pieces = items.iter().map(|piece| sizes(&items_of(piece)?));
    let Some(pieces) = pieces.collect::<PyResult<Option<Vec<_>>>>()? else { return Ok(()) };
    Ok(options.push_split(&pieces.iter().map(Vec::as_slice).collect::<Vec<_>>())?)
}

impl Rules for Function {
    fn heap_names(&self) -> Vec<String> {
        self.heap_names.clone()
    }

    fn options(&self, position: &[u64], options: &mut Options) -> Result<(), Failure> {
        Python::attach(|py| {
            for (number, option) in
                self.function.bind(py).call1(PyTuple::new(py, position)?)?.try_iter()?.enumerate()
            {
                push(&option?, options)?;
                // An iterator that is written in C does not look for Ctrl-C itself.
                if (number + 1) % OPTIONS_PER_CHECK == 0 {
                    py.check_signals()?;
                }
            }
            Ok(())
        })
    }
}
