//! A quotient and a genus, as plain data.

use grundy::{BigUint, Error, Format, Genus, Quotient};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

pub type Exponents = (BigUint, Vec<BigUint>);

pub fn exponents(genus: Genus) -> Exponents {
    (genus.value, genus.exponents)
}

/// The quotient as JSON, text and LaTeX; its elements' names; its table, row after row; and what stopped it.
pub type Written<'py> = ([String; 3], Vec<String>, Bound<'py, PyArray1<u16>>, Option<String>);

pub fn written<'py>(py: Python<'py>, quotient: &Quotient) -> Result<Written<'py>, Error> {
    let text = |format| {
        let mut bytes = Vec::new();
        quotient.write(format, &mut bytes).map(|()| String::from_utf8_lossy(&bytes).into_owned())
    };
    let elements = 0..quotient.order();
    let pairs = elements.clone().flat_map(|x| elements.clone().map(move |y| (x, y)));
    let product = |(x, y)| quotient.multiply(x, y).and_then(|product| product.try_into().ok());
    let table: Option<Vec<u16>> = pairs.map(product).collect();
    Ok((
        [text(Format::Json)?, text(Format::Text)?, text(Format::Latex)?],
        elements.filter_map(|element| quotient.name(element)).collect(),
        table.expect("the order is at most 2^16").into_pyarray(py),
        quotient.stopped_by().map(ToString::to_string),
    ))
}
