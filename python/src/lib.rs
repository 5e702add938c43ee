//! The module `grundy._native`. It only converts; `python/grundy/` gives it its Python form.

mod convert;
mod game;
mod monitor;
mod solver;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use grundy::binding;
    use pyo3::prelude::*;

    use crate::convert::{parsed, raised};
    #[pymodule_export]
    use crate::{game::Game, solver::Solver};

    #[pyfunction]
    fn run(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| grundy::cli::run(arguments))
    }

    /// The bytes of a size such as "2GB".
    #[pyfunction]
    fn memory_size(text: &str) -> PyResult<u64> {
        binding::memory_size(text).map_err(raised)
    }

    /// Whether a quantity is more than arithmetic on the heaps.
    #[pyfunction]
    fn depends_on_play(quantity: &str) -> PyResult<bool> {
        Ok(binding::depends_on_play(&parsed(quantity)?))
    }

    /// The side of a patch, and how many rows of patches need edges.
    #[pyfunction]
    fn patches(length: u64, side: u64) -> PyResult<(u64, u64)> {
        binding::Patches::new(length, side).map(|own| (own.side, own.swept_rows)).map_err(raised)
    }
}
