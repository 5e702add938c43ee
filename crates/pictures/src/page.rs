//! The page to explore a table or a list in: `page.html`, with the numbers and the scripts of `viewer/` put into it.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use grundy_base::budget::Budget;
use grundy_base::digits;
use grundy_base::error::{Error, ErrorKind, Result};
use grundy_base::order::Ordered;
use grundy_base::words::{joined, rough};
use grundy_games::expression::{Expression, Quantity};
use grundy_games::game::Heap;
use grundy_planner::Session;
use grundy_planner::table::Windows;
use grundy_queries::query::{Frame, Label, tabulate};
use itertools::Itertools;
use serde_json::{Value, json};

use super::points::{PointAxis, Points};
use super::scale::Scale;
use super::shades::palette;
use super::subject::{Subject, WINDOW_CELLS};
use super::svg::escape;
use super::title::Title;
use super::{Figure, Origin, Ticks};

const MOST_CELLS: u64 = 1 << 26;
/// Chromium has no string of 2^29 characters.
const LONGEST_STRING: usize = 500_000_000;
/// On their way into the page, the compressed cells are held this many times over, in base64.
const COPIES_OF_CELLS: usize = 6;
const QUICK_COMPRESSION: Compression = Compression::new(3);
/// The last one starts the page.
const SCRIPTS: [&str; 14] = [
    include_str!("viewer/cells.js"),
    include_str!("viewer/scales.js"),
    include_str!("viewer/viewport.js"),
    include_str!("viewer/axes.js"),
    include_str!("viewer/shading.js"),
    include_str!("viewer/patches.js"),
    include_str!("viewer/map.js"),
    include_str!("viewer/dots.js"),
    include_str!("viewer/readout.js"),
    include_str!("viewer/gestures.js"),
    include_str!("viewer/keys.js"),
    include_str!("viewer/controls.js"),
    include_str!("viewer/address.js"),
    include_str!("viewer/explorer.js"),
];

pub fn admit(frame: &Frame) -> Result<()> {
    if frame.indices().cells() <= MOST_CELLS {
        return Ok(());
    }
    Err(Error::too_large(format!(
        "a page holds 2^26 cells, and this has {}; a PNG reduces any table",
        rough(frame.indices().cells() as f64)
    )))
}

pub fn of_table(session: &Session, subject: &Subject) -> Result<String> {
    let Subject { table, selection, figure, .. } = subject;
    let frame = &table.frame;
    // The user's words and scale are for the quantity that was asked for.
    let plain = Figure::from(figure.picture).palette(figure.palette);
    let label = if subject.is_map() { &figure.bar_label } else { &figure.y_label };
    let mut layers = vec![layer(session, subject, label)?];
    let mut notes = Vec::new();
    for quantity in [Quantity::Value, Quantity::Deficit, Quantity::Outcome] {
        let has_no_depth =
            quantity == Quantity::Deficit && session.context.may_draw(&frame.origin.shape);
        if quantity != frame.quantity && !has_no_depth && session.ensure_defined(&quantity).is_ok()
        {
            let table = tabulate(session, frame.clone().asking(quantity.clone())?);
            match table.and_then(|table| Subject::new(session, table, selection, &plain)) {
                Err(error) if error.kind() == ErrorKind::TooLarge => {
                    notes.push(format!("The {quantity} is too large."))
                }
                other => layers.push(layer(session, &other?, &None)?),
            }
        }
    }
    let heaps = frame.labels().into_iter().enumerate();
    let heaps = heaps.map(|(heap, label)| describe_heap(session, subject, &plain, heap, label));
    let data = json!({
        "shape": frame.lengths,
        "heaps": heaps.collect::<Result<Vec<_>>>()?,
        "layers": layers,
        "isBinary": Ticks::for_heaps(frame, figure) == Ticks::Binary,
        "rises": figure.origin == Origin::Lower,
        "isLogarithmic": subject.logarithmic.is_some(),
        "isXLogarithmic": Scale::of_dimension(subject, frame.lengths.len() - 1)?.logarithmic.is_some(),
    });
    page(&subject.title, figure, data, &notes.join(" "))
}

pub fn of_list(session: &Session, points: &Points) -> Result<String> {
    let budget = &session.context.budget;
    let across = &points.axes[0].aboves;
    let rising_x =
        (0..across.len()).ordered_by(|&x, &y| across[x].total_cmp(&across[y])).collect_vec();
    let describe_axis = |PointAxis { caption, interval, aboves }: &PointAxis| {
        let mut packer = Packer::new(budget);
        packer
            .add(&rising_x.iter().flat_map(|&point| aboves[point].to_le_bytes()).collect_vec())?;
        Ok(json!({
            "caption": caption,
            "least": interval.least,
            "span": interval.span,
            "isWhole": interval.is_whole,
            "isLogarithmic": interval.is_logarithmic,
            "aboves": packer.finish()?,
        }))
    };
    let mut readings = Packer::new(budget);
    for &point in &rising_x {
        readings.add(format!("{}\n", json!(points.readings[point])).as_bytes())?;
    }
    let data = json!({
        "axes": points.axes.iter().map(describe_axis).collect::<Result<Vec<_>>>()?,
        "names": points.names,
        "readings": readings.finish()?,
    });
    page(&points.title, points.figure, data, &joined(points.notes(), " "))
}

fn page(title: &Title, figure: &Figure, mut data: Value, note: &str) -> Result<String> {
    data["note"] = note.into();
    data["description"] = title.description.as_str().into();
    data["dotColour"] = figure.palette.colour_of_dots().into();
    data["hasNumbers"] = (figure.has_numbers != Some(false)).into();
    // Without a `<`, no text can end the script that it stands in.
    let parts = [escape(&title.text), data.to_string().replace('<', "\\u003c"), SCRIPTS.concat()];
    if parts.iter().any(|part| part.len() > LONGEST_STRING) {
        return Err(Error::too_large(
            "a browser reads no more than 500 MB of numbers; a PNG reduces any table",
        ));
    }
    let pieces =
        include_str!("page.html").split("@@").zip(parts.iter().map(String::as_str).chain([""]));
    Ok(pieces.flat_map(|(piece, part)| [piece, part]).collect())
}

/// What the page needs to name one heap of a position.
fn describe_heap(
    session: &Session,
    subject: &Subject,
    plain: &Figure,
    heap: usize,
    label: Label,
) -> Result<Value> {
    let frame = &subject.table.frame;
    let mut description = match label {
        Label::Fixed(Heap::Size(size)) => json!({"first": size.to_string()}),
        Label::Fixed(heap) => json!({"names": [heap.to_string()]}),
        Label::Sizes { first, step, .. } => {
            json!({"first": first.to_string(), "step": step.to_string()})
        }
        Label::Listed(sizes) => {
            json!({"names": Value::from_iter(sizes.iter().map(ToString::to_string))})
        }
        Label::Vertices(graph) => {
            let names = (0..graph.vertex_count()).map(|vertex| graph.name(vertex));
            json!({"names": Value::from_iter(names)})
        }
        Label::Following => json!({}),
    };
    // A dependent axis's sizes are cells like any others.
    if frame.dependent(heap).is_some_and(|dependent| dependent.first.is_some()) {
        let formula = Expression::Variable(heap);
        let sizes =
            tabulate(session, Frame { formula, quantity: Quantity::Value, ..frame.clone() })?;
        description["sizes"] =
            layer(session, &Subject::new(session, sizes, subject.selection, plain)?, &None)?;
    }
    let dimension = frame.dimensions.binary_search(&heap).ok();
    description["name"] = frame.names[heap].as_str().into();
    description["dimension"] = dimension.into();
    let caption = |dimension| {
        let label = subject.figure.label_of(dimension, frame.lengths.len());
        label.clone().unwrap_or_else(|| frame.caption(dimension))
    };
    description["caption"] = dimension.map(caption).into();
    Ok(description)
}

/// One quantity. Each cell is its height, in the fewest of 1, 2, 4 or 8 bytes that hold them all, the lowest first.
///
/// From each byte that of the cell before is subtracted. Values rise along a row where their steps repeat, so the steps compress far better.
fn layer(session: &Session, subject: &Subject, label: &Option<String>) -> Result<Value> {
    let width = ((subject.spread + 1).ilog2() as usize / u8::BITS as usize + 1).next_power_of_two();
    let indices = subject.table.frame.indices();
    let budget = &session.context.budget;
    let windows = Windows::new(indices, subject.table.cells_per_window(WINDOW_CELLS));
    let mut packer = Packer::new(budget);
    let produce = |number, bytes: &mut Vec<u8>| {
        let heights = subject.heights(&budget.watch, &windows.get(number))?;
        digits::pack(&heights, width, bytes);
        Ok(())
    };
    let mut last_cell = vec![0; width];
    session.context.in_order("drawing", windows.count(), produce, |bytes| {
        let mut steps = [&last_cell[..], bytes].concat();
        last_cell = steps.split_off(bytes.len());
        for (step, byte) in steps.iter_mut().zip(bytes.iter()) {
            *step = byte.wrapping_sub(*step);
        }
        packer.add(&steps)
    })?;
    Ok(json!({
        "name": subject.table.frame.quantity.to_string(),
        "label": label,
        "title": subject.title.text,
        "key": subject.key,
        "least": subject.least.to_string(),
        "spread": subject.spread.to_string(),
        "isOutcome": subject.is_outcome(),
        "palette": palette(subject).as_flattened(),
        "width": width,
        "cells": packer.finish()?,
    }))
}

/// Bytes on their way into the page: compressed, and then in base64.
struct Packer<'a> {
    budget: &'a Budget,
    encoder: ZlibEncoder<Vec<u8>>,
}

impl<'a> Packer<'a> {
    fn new(budget: &'a Budget) -> Self {
        Self { budget, encoder: ZlibEncoder::new(Vec::new(), QUICK_COMPRESSION) }
    }

    fn add(&mut self, bytes: &[u8]) -> Result<()> {
        let before = self.encoder.get_ref().len();
        self.encoder.write_all(bytes).map_err(failed)?;
        self.budget.spend((self.encoder.get_ref().len() - before) * COPIES_OF_CELLS)
    }

    fn finish(self) -> Result<String> {
        Ok(BASE64_STANDARD.encode(self.encoder.finish().map_err(failed)?))
    }
}

fn failed(error: std::io::Error) -> Error {
    Error::io("compress the cells", error)
}
