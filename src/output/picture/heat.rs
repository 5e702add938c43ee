//! Heat maps: one for two ranges, and small multiples for three.

use super::Subject;
use super::axes::{BELOW, Scale};
use super::scene::{Anchor, Area, Bitmap, Item, MARGIN, Scene, TEXT};
use super::shades::{bitmap, palette, shade};
use crate::engine::Cost;
use crate::engine::tuning::passes;
use crate::error::{Error, Result};
use crate::query::Frame;
use crate::solve::Session;

/// The side of a map, or of all the small ones together.
const SIDE: u32 = 1024;
const MOST_SLICES: u64 = 16;
const GAP: u32 = 28;
const BAR: u32 = 28;

pub fn admit_bare(session: &Session, frame: &Frame) -> Result<()> {
    let cells = frame.indices().cells();
    let width = frame.lengths[frame.lengths.len() - 1];
    if width.max(cells / width) >= 1 << 31 {
        return Err(Error::too_large("a PNG has fewer than 2^31 pixels on a side"));
    }
    session.admit(Cost {
        seconds: cells as f64 * passes::SECONDS_TO_ENCODE,
        bytes: cells as f64 * 3.0,
    })
}

pub fn bare(session: &Session, subject: &Subject) -> Result<Bitmap> {
    let [slices, _, _] = subject.table.shape()[..] else {
        return bitmap(session, subject, None, [1, 1]);
    };
    (1..slices).try_fold(bitmap(session, subject, Some(0), [1, 1])?, |mut all, slice| {
        let own = bitmap(session, subject, Some(slice), [1, 1])?;
        all.height += own.height;
        all.pixels.extend(own.pixels);
        Ok(all)
    })
}

pub fn scene(session: &Session, subject: &Subject) -> Result<Scene> {
    let dimensions = subject.table.shape().len();
    let [rows, columns] = [2, 1].map(|back| Scale::of_dimension(subject, dimensions - back));
    let slices = (dimensions == 3).then(|| Scale::of_dimension(subject, 0));
    let cells = Scale::of_cells(subject);
    let count = slices.as_ref().map_or(1, |slices| slices.length);
    let every = count.div_ceil(MOST_SLICES);
    let shown = count.div_ceil(every) as u32;
    let across = (shown - 1).isqrt() + 1;

    // Every pixel takes as many cells, and every cell as many pixels. They are square unless the map would be too thin.
    let side = u64::from(SIDE / across);
    let longest = rows.length.max(columns.length);
    let fit = |length: u64| {
        let as_long = if length * 4 >= longest { longest } else { length * 4 };
        let block = as_long.div_ceil(side);
        let zoom = (side / as_long).max(1);
        (block, (length.div_ceil(block) * zoom) as u32)
    };
    let (tall, height) = fit(rows.length);
    let (wide, width) = fit(columns.length);

    let left = MARGIN + rows.beside();
    let heading = if slices.is_some() { 2 * TEXT } else { 0 };
    let right = left + across * (width + GAP);
    let mut scene = Scene::new(&subject.title, (right + BAR + cells.beside() + MARGIN).max(640));
    let top = scene.height;
    for number in 0..shown {
        let x = left + number % across * (width + GAP);
        let y = top + heading + number / across * (heading + height);
        let area = Area { x, y, width, height };
        let slice = u64::from(number) * every;
        scene.items.push(Item::Image(
            area,
            bitmap(session, subject, slices.as_ref().map(|_| slice), [tall, wide])?,
        ));
        scene.outline(area);
        if let Some(slices) = &slices {
            scene.label(
                x + width / 2,
                y - TEXT / 2,
                Anchor::Middle,
                &format!("{} = {}", slices.caption, slices.label(slice)),
            );
        }
        if number % across == 0 {
            rows.draw_beside(&mut scene, area, true, false);
        }
        if number + across >= shown {
            columns.draw_below(&mut scene, area);
        }
    }
    let bottom = top + shown.div_ceil(across) * (heading + height);
    let tallest = if subject.is_outcome() { 4 * TEXT } else { 512 };
    let bar = Area {
        x: right,
        y: top + heading,
        width: BAR,
        height: (bottom - top - heading).clamp(4 * TEXT, tallest),
    };
    let pixels = (0..bar.height).rev().map(|pixel| {
        let place =
            (2 * u128::from(pixel) + 1) * u128::from(cells.length) / (2 * u128::from(bar.height));
        shade(subject, place as f64)
    });
    scene.items.push(Item::Image(
        bar,
        Bitmap {
            width: 1,
            height: bar.height,
            pixels: pixels.collect(),
            palette: palette(subject),
        },
    ));
    scene.outline(bar);
    cells.draw_beside(&mut scene, bar, false, true);

    let mut notes = Vec::new();
    if tall * wide > 1 {
        let how = if subject.is_outcome() {
            "is P if there is one among its"
        } else {
            "is the mean of its"
        };
        notes.push(format!("Each pixel {how} {tall} × {wide} cells."));
    }
    if every > 1 {
        notes.push(format!("Of the {count} slices, {shown} are shown."));
    }
    Ok(scene.finish(bottom.max(bar.y + bar.height) + BELOW, &notes.join(" ")))
}
