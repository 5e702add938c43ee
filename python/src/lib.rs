//! The module `grundy._native`. It only converts; `python/grundy/` gives it its Python form.

mod board;
mod convert;
mod file;
mod game;
mod misere;
mod monitor;
mod picture;
mod solved;
mod solver;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use grundy::{Theorem, binding};
    use pyo3::prelude::*;

    use crate::convert::raised;
    #[pymodule_export]
    use crate::{game::Game, solved::Solved, solver::Solver};

    #[pyfunction]
    fn run(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| grundy::cli::run(arguments))
    }

    /// The bytes of a size such as "2GB".
    #[pyfunction]
    fn memory_size(text: &str) -> PyResult<u64> {
        binding::memory_size(text).map_err(raised)
    }

    /// The name, the statement and the source of each, and whether it is proved.
    #[pyfunction]
    fn theorems() -> Vec<(&'static str, &'static str, &'static str, bool)> {
        let fields = |theorem: &&Theorem| {
            (theorem.name(), theorem.statement(), theorem.source(), theorem.is_proved())
        };
        Theorem::all().iter().map(fields).collect()
    }

    /// The side of a patch, and how many rows of patches need edges.
    #[pyfunction]
    fn patches(length: u64, side: u64) -> PyResult<(u64, u64)> {
        let patches = binding::Patches::new(length, side).map_err(raised)?;
        Ok((patches.side, patches.swept_rows))
    }
}
