//! Games, and those whose options a Python function gives.

use grundy::{Axis, Failure, Options, Rules, binding};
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

    fn compound(&self, sign: &str, other: &Self) -> Self {
        let (left, right) = (self.0.clone(), other.0.clone());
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

impl Game {
    pub fn axes(&self, given: &[GivenAxis]) -> PyResult<Vec<Axis>> {
        self.0
            .axes(&given.iter().map(GivenAxis::word).collect::<PyResult<Vec<_>>>()?)
            .map_err(raised)
    }
}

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
                let heaps = match option.is_instance_of::<PyInt>() || option.len().is_err() {
                    true => size(&option)?.map(|size| vec![size]),
                    false => {
                        option.try_iter()?.map(|heap| size(&heap?)).collect::<PyResult<_>>()?
                    }
                };
                heaps.map_or(Ok(()), |heaps: Vec<u64>| options.push(&heaps))?;
                // An iterator that is written in C does not look for Ctrl-C itself.
                if number % 4096 == 4095 {
                    py.check_signals()?;
                }
            }
            Ok(())
        })
    }
}
