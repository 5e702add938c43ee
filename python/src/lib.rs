//! The module `grundy._native`. It only converts; `python/grundy/` gives it its Python form.

mod convert;
mod game;
mod solver;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use grundy::binding;
    use numpy::{IntoPyArray, PyArray1};
    use pyo3::prelude::*;
    use pyo3::types::PyBytes;

    use crate::convert::raised;
    #[pymodule_export]
    use crate::{game::Game, solver::Solver};

    #[pyfunction]
    fn run(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| grundy::cli::run(arguments))
    }

    /// The side of a patch, and how many rows of patches need edges.
    #[pyfunction]
    fn patches(length: u64, side: u64) -> PyResult<(u64, u64)> {
        binding::Patches::new(length, side).map(|own| (own.side, own.swept_rows)).map_err(raised)
    }

    type Patch<'py> = (Bound<'py, PyArray1<u16>>, Bound<'py, PyBytes>, Bound<'py, PyBytes>);

    #[pyfunction]
    fn patch<'py>(
        py: Python<'py>,
        length: u64,
        side: u64,
        place: [u64; 2],
        left: &[u8],
        top: &[u8],
    ) -> PyResult<Patch<'py>> {
        let patch = py
            .detach(|| binding::Patches::new(length, side)?.solve(place, left, top))
            .map_err(raised)?;
        Ok((
            patch.thresholds.into_pyarray(py),
            PyBytes::new(py, &patch.right),
            PyBytes::new(py, &patch.bottom),
        ))
    }
}
