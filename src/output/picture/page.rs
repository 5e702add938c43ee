//! The page to explore a table in: `page.html`, with the cells and the scripts of `viewer/` put into it.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::{Value, json};

use super::scene::shortened;
use super::shades::palette;
use super::svg::escape;
use super::{Subject, WINDOW_CELLS};
use crate::error::{Error, ErrorKind, Result};
use crate::expression::{Expression, Quantity};
use crate::game::Heap;
use crate::query::{Frame, Label, Selection, tabulate};
use crate::solve::Session;
use crate::table::Windows;
use crate::words::rough;

const MOST_CELLS: u64 = 1 << 26;
/// A browser draws no longer side of a map.
const LONGEST: u64 = 16_384;
/// On their way into the page, the compressed cells are held so many times over, in base64.
const COPIES_OF_CELLS: usize = 6;
const LONGEST_TITLE: usize = 400;
const QUICK_COMPRESSION: Compression = Compression::new(3);
const SCRIPTS: [&str; 3] = [
    include_str!("viewer/cells.js"),
    include_str!("viewer/drawing.js"),
    include_str!("viewer/controls.js"),
];

pub fn admit(frame: &Frame) -> Result<()> {
    let sides = frame.lengths.iter().rev().take(if frame.lengths.len() > 1 { 2 } else { 0 });
    if frame.indices().cells() <= MOST_CELLS && sides.max().is_none_or(|&side| side <= LONGEST) {
        return Ok(());
    }
    Err(Error::too_large(format!(
        "a page holds 2^26 cells, in maps of side {LONGEST}, and this has {} cells; a PNG reduces any table",
        rough(frame.indices().cells() as f64)
    )))
}

pub fn page(session: &Session, subject: &Subject, selection: &Selection) -> Result<String> {
    let frame = &subject.table.frame;
    let mut layers = vec![layer(session, subject)?];
    let mut notes = Vec::new();
    for quantity in [Quantity::Value, Quantity::Deficit, Quantity::Outcome] {
        if quantity != frame.quantity && session.ensure_defined(&quantity).is_ok() {
            let table = tabulate(session, frame.clone().asking(quantity.clone())?);
            match table.and_then(|table| Subject::new(session, table, selection)) {
                Err(error) if error.kind() == ErrorKind::TooLarge => {
                    notes.push(format!("The {quantity} is too large."))
                }
                other => layers.push(layer(session, &other?)?),
            }
        }
    }
    let heaps = frame.labels().into_iter().enumerate();
    let heaps = heaps.map(|(heap, label)| describe_heap(session, frame, selection, heap, label));
    let data = json!({
        "shape": frame.lengths,
        "heaps": heaps.collect::<Result<Vec<_>>>()?,
        "layers": layers,
        "note": notes.join(" "),
    });
    // Without a `<`, no text can end the script that it stands in.
    let parts = [
        escape(&shortened(&subject.title, LONGEST_TITLE)),
        data.to_string().replace('<', "\\u003c"),
        SCRIPTS.concat(),
    ];
    let pieces =
        include_str!("page.html").split("@@").zip(parts.iter().map(String::as_str).chain([""]));
    Ok(pieces.flat_map(|(piece, part)| [piece, part]).collect())
}

/// What the page needs to name one heap of a position.
fn describe_heap(
    session: &Session,
    frame: &Frame,
    selection: &Selection,
    heap: usize,
    label: Label,
) -> Result<Value> {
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
    // A follower's sizes are cells like any others.
    if frame.follower(heap).is_some_and(|follower| follower.first.is_some()) {
        let formula = Expression::Variable(heap);
        let sizes =
            tabulate(session, Frame { formula, quantity: Quantity::Value, ..frame.clone() })?;
        description["sizes"] = layer(session, &Subject::new(session, sizes, selection)?)?;
    }
    let dimension = frame.dimensions.binary_search(&heap).ok();
    description["name"] = frame.names[heap].as_str().into();
    description["dimension"] = dimension.into();
    description["caption"] = dimension.map(|dimension| frame.caption(dimension)).into();
    Ok(description)
}

/// Each cell's height, in as few bytes as hold them all, the lowest first.
fn layer(session: &Session, subject: &Subject) -> Result<Value> {
    let width = (subject.spread + 1).ilog2() as usize / u8::BITS as usize + 1;
    let indices = subject.table.frame.indices();
    let budget = &session.context.budget;
    let windows = Windows::new(indices, subject.table.cells_per_window(WINDOW_CELLS));
    let mut packer = ZlibEncoder::new(Vec::new(), QUICK_COMPRESSION);
    let failed = |error| Error::io("compress the cells", error);
    let produce = |number, bytes: &mut Vec<u8>| {
        let heights = subject.heights(&budget.watch, &windows.get(number))?;
        *bytes = heights
            .into_iter()
            .flat_map(|height| height.to_le_bytes().into_iter().take(width))
            .collect();
        Ok(())
    };
    session.context.in_order("drawing", windows.count(), produce, |bytes| {
        let before = packer.get_ref().len();
        packer.write_all(bytes).map_err(failed)?;
        budget.spend((packer.get_ref().len() - before) * COPIES_OF_CELLS)
    })?;
    Ok(json!({
        "name": subject.table.frame.quantity.to_string(),
        "least": subject.least.to_string(),
        "spread": subject.spread.to_string(),
        "isOutcome": subject.is_outcome(),
        "palette": palette(subject).as_flattened(),
        "width": width,
        "cells": BASE64_STANDARD.encode(packer.finish().map_err(failed)?),
    }))
}
