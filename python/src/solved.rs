//! A game solved for every size.

use grundy::{BigInt, BigUint, Heap, Notation};
use pyo3::prelude::*;

use crate::convert::{natural, parsed, raised};

#[pyclass(module = "grundy._native", frozen)]
pub struct Solved(pub grundy::Solved);

#[pymethods]
impl Solved {
    fn certificate(&self) -> Option<&str> {
        self.0.certificate.as_deref()
    }

    fn written(&self, py: Python, notation: &str) -> PyResult<String> {
        let notation: Notation = parsed(notation)?;
        let mut bytes = Vec::new();
        py.detach(|| self.0.write(notation, &mut bytes)).map_err(raised)?;
        Ok(String::from_utf8(bytes)?)
    }

    fn at(&self, py: Python, sizes: Vec<BigInt>) -> PyResult<BigUint> {
        let position =
            sizes.iter().map(|size| natural(size).map(Heap::Size)).collect::<PyResult<_>>()?;
        py.detach(|| self.0.at(&position)).map_err(raised)
    }
}
