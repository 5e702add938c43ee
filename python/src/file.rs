//! A binary file of Python's, and the style in which it is to be written.

use std::io::{self, Write};

use grundy::{BigInt, Format, Style};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::convert::parsed;

/// The file, its format, and any offset and order.
#[derive(FromPyObject)]
pub struct GivenFile(Py<PyAny>, String, Option<BigInt>, Option<String>);

impl GivenFile {
    fn format(&self) -> PyResult<Format> {
        parsed(&self.1)
    }

    pub fn style(&self) -> PyResult<Style> {
        let Self(_, _, offset, order) = self;
        let style = offset.iter().cloned().fold(self.format()?.into(), Style::offset);
        order.iter().try_fold(style, |style, order| Ok(style.order(parsed(order)?)))
    }
}

/// What the file raises is the source of the error, and is raised again as it is.
impl Write for GivenFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = Python::attach(|py| {
            self.0
                .call_method1(py, "write", (PyBytes::new(py, bytes),))?
                .extract::<Option<usize>>(py)
        });
        // A raw file may take only a part, and says how much. Many other objects say nothing, and take it all.
        Ok(written.map_err(io::Error::other)?.map_or(bytes.len(), |count| count.min(bytes.len())))
    }

    /// Whoever opened the file closes it.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
