//! A game of boards whose positions are Python's objects, and whose options and parts are its functions.

use std::hash::{Hash, Hasher};
use std::num::NonZeroUsize;
use std::sync::{Arc, OnceLock};

use grundy::{Board, Error, Failure, Solver};
use pyo3::prelude::*;

/// What an object is taken to own beside what Python says of it, which leaves its items out.
const BYTES_BESIDE_OBJECT: usize = 128;

pub struct Functions {
    options: Py<PyAny>,
    parts: Option<Py<PyAny>>,
    /// What the first comparison that failed has raised. Equality in Rust cannot fail, so it waits here.
    failure: Arc<OnceLock<PyErr>>,
}

#[derive(Clone)]
pub struct Object {
    object: Arc<Py<PyAny>>,
    hash: isize,
    failure: Arc<OnceLock<PyErr>>,
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        let compare = |py: Python| {
            self.object.bind(py).eq(&*other.object).map_err(|error| self.failure.set(error))
        };
        Arc::ptr_eq(&self.object, &other.object)
            || self.hash == other.hash && matches!(Python::attach(compare), Ok(true))
    }
}

impl Eq for Object {}

impl Hash for Object {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}

impl Functions {
    pub fn new(options: Py<PyAny>, parts: Option<Py<PyAny>>) -> Self {
        Self { options, parts, failure: Arc::default() }
    }

    pub fn object(&self, object: &Bound<PyAny>) -> PyResult<Object> {
        Ok(Object {
            hash: object.hash()?,
            object: object.clone().unbind().into(),
            failure: self.failure.clone(),
        })
    }

    pub fn failed_comparison(&self, py: Python) -> Option<PyErr> {
        self.failure.get().map(|error| error.clone_ref(py))
    }

    /// As the solver's `on_board` says. The functions hold the GIL, so further threads would gain nothing.
    pub fn solve(
        &self,
        solver: &Solver,
        positions: &[Object],
        wanted: Option<u64>,
        to: Option<u64>,
    ) -> Result<(Vec<u64>, Vec<Py<PyAny>>), Error> {
        solver.clone().threads(NonZeroUsize::MIN).on_board(self, |search| {
            let mut numbers = Vec::new();
            let mut options = Vec::new();
            for position in positions {
                match (to, wanted) {
                    (Some(value), _) => options.extend(search.moves(position, value)?),
                    (None, Some(value)) => numbers.push(search.has_value(position, value)?.into()),
                    (None, None) => numbers.push(search.value(position)?),
                }
            }
            Ok((
                numbers,
                Python::attach(|py| {
                    options.iter().map(|option| option.object.clone_ref(py)).collect()
                }),
            ))
        })
    }

    fn call(
        &self,
        function: &Py<PyAny>,
        position: &Object,
        results: &mut Vec<Object>,
    ) -> Result<(), Failure> {
        Python::attach(|py| {
            self.failed_comparison(py).map_or(Ok(()), Err)?;
            for result in function.bind(py).call1((&*position.object,))?.try_iter()? {
                results.push(self.object(&result?)?);
                py.check_signals()?;
            }
            Ok(())
        })
    }
}

impl Board for Functions {
    type Position = Object;

    fn options(&self, position: &Object, options: &mut Vec<Object>) -> Result<(), Failure> {
        self.call(&self.options, position, options)
    }

    fn parts(&self, position: Object, parts: &mut Vec<Object>) -> Result<(), Failure> {
        let Some(function) = &self.parts else {
            parts.push(position);
            return Ok(());
        };
        self.call(function, &position, parts)
    }

    /// Its length, if it has one.
    fn size(&self, position: &Object) -> u32 {
        Python::attach(|py| position.object.bind(py).len())
            .map_or(0, |length| length.try_into().unwrap_or(u32::MAX))
    }

    fn bytes(&self, position: &Object) -> usize {
        let reported_size = Python::attach(|py| {
            position.object.call_method0(py, "__sizeof__")?.extract::<usize>(py)
        });
        // A user's object need not be able to tell its size.
        BYTES_BESIDE_OBJECT + reported_size.unwrap_or(0)
    }
}
