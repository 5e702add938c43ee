//! Heaps and errors, from one language to the other.

use std::error::Error as _;
use std::io;

use grundy::{
    BigInt, BigUint, Diagram, Error, ErrorKind, Game, Heap, Position, Target, Value, binding,
};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyTuple};

pyo3::import_exception!(grundy._results, TooLarge);

pub fn raised(error: Error) -> PyErr {
    let io_error = error.source().and_then(|source| source.downcast_ref::<io::Error>());
    let of_file = io_error.and_then(|io_error| io_error.get_ref()?.downcast_ref::<PyErr>());
    let of_rule = error.source().and_then(|source| source.downcast_ref::<PyErr>());
    if let Some(exception) = of_rule.or(of_file) {
        return Python::attach(|py| exception.clone_ref(py));
    }
    let number = io_error.and_then(io::Error::raw_os_error);
    match (error.kind(), number) {
        (ErrorKind::TooLarge, _) => {
            let estimate = error.estimate();
            TooLarge::new_err((
                error.to_string(),
                estimate.map(|estimate| estimate.seconds),
                estimate.map(|estimate| estimate.bytes),
            ))
        }
        (ErrorKind::Io, Some(number)) => PyOSError::new_err((number, error.to_string())),
        (ErrorKind::Io, None) => PyOSError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

pub fn parsed<T: std::str::FromStr<Err = Error>>(text: &str) -> PyResult<T> {
    text.parse().map_err(raised)
}

#[derive(FromPyObject)]
pub enum GivenHeap {
    Size(BigInt),
    Vertex(String),
    Split(Vec<BigInt>),
    Sum(Vec<Vec<GivenHeap>>),
    Graph {
        #[pyo3(item)]
        vertices: Vec<String>,
        #[pyo3(item)]
        edges: Vec<(usize, usize)>,
    },
}

pub fn natural(number: &BigInt) -> PyResult<BigUint> {
    binding::natural(number.clone()).map_err(raised)
}

fn naturals(numbers: &[BigInt]) -> PyResult<Vec<BigUint>> {
    numbers.iter().map(natural).collect()
}

impl GivenHeap {
    pub fn heap(&self) -> PyResult<Heap> {
        Ok(match self {
            Self::Size(size) => Heap::Size(natural(size)?),
            Self::Vertex(name) => Heap::Vertex(name.clone()),
            Self::Graph { vertices, edges } => {
                Heap::Board(Diagram::graph(vertices, edges.iter().copied()).map_err(raised)?)
            }
            Self::Split(pieces) => Heap::Split(naturals(pieces)?),
            Self::Sum(positions) => {
                let position = |heaps: &Vec<Self>| match &heaps[..] {
                    [] => Ok(Position::from_iter([Heap::Split(Vec::new())])),
                    _ => heaps.iter().map(Self::heap).collect(),
                };
                Heap::sum(positions.iter().map(position).collect::<PyResult<_>>()?)
            }
        })
    }
}

pub fn position(game: &Game, heaps: &[GivenHeap]) -> PyResult<Position> {
    binding::position(game, heaps.iter().map(GivenHeap::heap).collect::<PyResult<_>>()?)
        .map_err(raised)
}

#[derive(FromPyObject)]
pub enum GivenAxis {
    Text(String),
    /// The first size, the last if there is one, and the step.
    Range(BigInt, Option<BigInt>, BigInt),
    Fixed(GivenHeap),
}

impl GivenAxis {
    pub fn word(&self) -> PyResult<String> {
        Ok(match self {
            Self::Text(text) => text.clone(),
            Self::Range(first, None, step) => format!("{}..:{}", natural(first)?, natural(step)?),
            Self::Range(first, Some(last), step) => {
                format!("{}..{}:{}", natural(first)?, natural(last)?, natural(step)?)
            }
            Self::Fixed(heap) => heap.heap()?.to_string(),
        })
    }
}

/// A position on its way out, as a tuple.
pub struct Heaps(pub Position);

impl<'py> IntoPyObject<'py> for Heaps {
    type Target = PyTuple;
    type Output = Bound<'py, PyTuple>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let heap = |heap: &Heap| match heap {
            Heap::Size(size) => Ok(size.into_pyobject(py)?.into_any()),
            Heap::Split(pieces) => Ok(PyTuple::new(py, pieces)?.into_any()),
            Heap::Pieces(pieces) => {
                let pieces = pieces.iter().map(|piece| PyTuple::new(py, piece));
                Ok(PyTuple::new(py, pieces.collect::<PyResult<Vec<_>>>()?)?.into_any())
            }
            Heap::Sum(positions) => {
                Ok(PyTuple::new(py, positions.iter().cloned().map(Self))?.into_any())
            }
            Heap::Vertex(name) => Ok(name.into_pyobject(py)?.into_any()),
            Heap::Board(diagram) => py
                .import("grundy._results")?
                .call_method1("Diagram", (diagram.to_string(), diagram.last_move())),
            other => Ok(other.to_string().into_pyobject(py)?.into_any()),
        };
        PyTuple::new(py, self.0.heaps().iter().map(heap).collect::<PyResult<Vec<_>>>()?)
    }
}

/// A number or an `Infinite`, on its way out.
pub struct Cell(pub Value);

impl<'py> IntoPyObject<'py> for Cell {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self.0 {
            Value::Finite(number) => Ok(number.into_pyobject(py)?.into_any()),
            Value::Infinite(options) => py
                .import("grundy._results")?
                .call_method1("Infinite", (PyFrozenSet::new(py, options)?,)),
        }
    }
}

pub fn cells(values: Vec<Value>) -> Vec<Cell> {
    values.into_iter().map(Cell).collect()
}

/// A value to move to, or a word for other moves.
#[derive(FromPyObject)]
pub enum GivenTarget {
    Value(BigInt),
    Word(String),
}

impl GivenTarget {
    pub fn target(&self) -> PyResult<Target> {
        match self {
            Self::Value(value) => natural(value).map(Target::Value),
            Self::Word(word) if word == "any" => Ok(Target::Any),
            Self::Word(word) if word == "best" => Ok(Target::Best),
            Self::Word(word) => Err(PyValueError::new_err(format!(
                "`to` is a number, \"any\" or \"best\", and not {word:?}"
            ))),
        }
    }
}
