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
    fn custom(name: &str, heaps: usize, function: Py<PyAny>) -> Self {
        Self(grundy::Game::custom(name, heaps, Function(function)))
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

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn remarks(&self) -> Vec<&str> {
        self.0.remarks()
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

struct Function(Py<PyAny>);

/// None if it is negative. One that is too large stays so, for the library to refuse.
fn size(number: &Bound<PyAny>) -> PyResult<Option<u64>> {
    match number.extract::<i64>() {
        Err(error) if error.is_instance_of::<PyOverflowError>(number.py()) => {
            Ok(number.gt(0)?.then_some(u64::MAX))
        }
        extracted => Ok(extracted?.try_into().ok()),
    }
}

impl Rules for Function {
    fn options(&self, position: &[u64], options: &mut Options) -> Result<(), Failure> {
        Python::attach(|py| {
            for (number, option) in
                self.0.bind(py).call1(PyTuple::new(py, position)?)?.try_iter()?.enumerate()
            {
                let option = option?;
                let heaps = if option.is_instance_of::<PyInt>() || option.len().is_err() {
                    size(&option)?.map(|size| vec![size])
                } else {
                    option.try_iter()?.map(|heap| size(&heap?)).collect::<PyResult<_>>()?
                };
                heaps.map_or(Ok(()), |heaps: Vec<u64>| options.push(&heaps))?;
                // An iterator that is written in C does not look for Ctrl-C itself.
                if (number + 1) % OPTIONS_PER_CHECK == 0 {
                    py.check_signals()?;
                }
            }
            Ok(())
        })
    }
}
