//! The look of a plot as Python gives it, and a sketch as Python gets it.

use grundy::{Figure, Picture, binding};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::parsed;

/// What is drawn: a quantity, or a list's x and y and the most dots.
#[derive(FromPyObject)]
pub enum Drawn {
    Quantity(String),
    List(String, String, Option<u64>),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Look {
    format: String,
    title: Option<String>,
    x_label: Option<String>,
    y_label: Option<String>,
    bar_label: Option<String>,
    origin: Option<String>,
    palette: Option<String>,
    ticks: Option<String>,
    log: Option<bool>,
    log_x: Option<bool>,
    numbers: Option<bool>,
}

impl Look {
    pub fn figure(self) -> PyResult<Figure> {
        let mut figure = Figure::from(match self.format.as_str() {
            "png" => Picture::Png,
            "pdf" => Picture::Pdf,
            "svg" => Picture::Svg,
            "html" => Picture::Html,
            "bare" => Picture::BarePng,
            other => {
                return Err(PyValueError::new_err(format!(
                    "unknown kind of picture `{other}`; the choices are png, pdf, svg, html, bare"
                )));
            }
        });
        figure = self.title.into_iter().fold(figure, Figure::title);
        figure = self.x_label.into_iter().fold(figure, Figure::x_label);
        figure = self.y_label.into_iter().fold(figure, Figure::y_label);
        figure = self.bar_label.into_iter().fold(figure, Figure::bar_label);
        figure = chosen(self.origin)?.fold(figure, Figure::origin);
        figure = chosen(self.palette)?.fold(figure, Figure::palette);
        figure = chosen(self.ticks)?.fold(figure, Figure::ticks);
        figure = self.log.into_iter().fold(figure, Figure::log);
        figure = self.log_x.into_iter().fold(figure, Figure::log_x);
        Ok(self.numbers.into_iter().fold(figure, Figure::numbers))
    }
}

fn chosen<T: std::str::FromStr<Err = grundy::Error>>(
    name: Option<String>,
) -> PyResult<impl Iterator<Item = T>> {
    name.as_deref().map(parsed).transpose().map(Option::into_iter)
}

/// It becomes a dictionary, whose keys are those of [`binding::Sketch`].
#[derive(IntoPyObject)]
pub struct Sketch<'py> {
    title: String,
    notes: Vec<String>,
    axes: Vec<SketchAxis>,
    colours: Vec<(u8, u8, u8)>,
    patch: Option<[u64; 2]>,
    rises: bool,
    numbers: Bound<'py, PyArray1<f64>>,
    mixed: Bound<'py, PyArray1<u8>>,
    texts: Vec<String>,
}

#[derive(IntoPyObject)]
struct SketchAxis {
    caption: String,
    first: f64,
    step: f64,
    length: u64,
    names: Vec<String>,
    is_binary: bool,
    logarithm_of: Option<f64>,
}

impl<'py> Sketch<'py> {
    pub fn new(py: Python<'py>, sketch: binding::Sketch) -> Self {
        let binding::Sketch { title, notes, axes, colours, patch, rises, numbers, mixed, texts } =
            sketch;
        let axis = |binding::SketchAxis {
                        caption,
                        first,
                        step,
                        length,
                        names,
                        is_binary,
                        logarithm_of,
                    }| {
            SketchAxis { caption, first, step, length, names, is_binary, logarithm_of }
        };
        Self {
            title,
            notes,
            axes: axes.into_iter().map(axis).collect(),
            colours: colours.into_iter().map(Into::into).collect(),
            patch,
            rises,
            numbers: numbers.into_pyarray(py),
            mixed: mixed.into_flattened().into_pyarray(py),
            texts,
        }
    }
}
