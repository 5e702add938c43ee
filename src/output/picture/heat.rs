//! Heat maps: one for two ranges, and small multiples for three.

use super::Subject;
use super::axes::{BELOW, Direction, Scale, Side};
use super::scene::{Anchor, Area, Bitmap, Item, MARGIN, Scene, TEXT};
use super::shades::{Patch, bitmap, palette, shade};
use crate::engine::Cost;
use crate::engine::tuning::passes;
use crate::error::{Error, Result};
use crate::query::Frame;
use crate::solve::Session;

/// The side of a map, or of all the small ones together.
const SIDE: u32 = 1024;
const MOST_SLICES: u64 = 16;
/// Between two maps.
const GAP: u32 = 28;
const BAR_WIDTH: u32 = 28;
const SHORTEST_BAR: u32 = 4 * TEXT;
const TALLEST_BAR: u32 = 512;
/// It leaves room for the title.
const NARROWEST_FIGURE: u32 = 640;
/// No map is more than so many times as long one way as the other. Past that, its cells are not square.
const MOST_ASPECT: u64 = 4;
/// A pixel of a bare picture, and what it takes while it is compressed.
const BYTES_PER_PIXEL: f64 = 3.0;

pub fn admit_bare(session: &Session, frame: &Frame) -> Result<()> {
    let cells = frame.indices().cells();
    let width = frame.lengths[frame.lengths.len() - 1];
    if i32::try_from(width.max(cells / width)).is_err() {
        return Err(Error::too_large("a PNG has fewer than 2^31 pixels on a side"));
    }
    session.admit(Cost {
        seconds: cells as f64 * passes::SECONDS_TO_ENCODE,
        bytes: cells as f64 * BYTES_PER_PIXEL,
    })
}

pub fn bare(session: &Session, subject: &Subject) -> Result<Bitmap> {
    let draw = |slice| bitmap(session, subject, slice, Patch::ONE_CELL);
    let [slices, _, _] = subject.table.shape()[..] else { return draw(None) };
    let mut all = draw(Some(0))?;
    for slice in 1..slices {
        let next = draw(Some(slice))?;
        all.height += next.height;
        all.pixels.extend(next.pixels);
    }
    Ok(all)
}

/// How the maps of a figure lie.
struct Maps {
    /// One slice in so many is shown.
    every: u64,
    shown: u32,
    /// The maps in one row.
    across: u32,
    patch: Patch,
    /// Of one map.
    width: u32,
    height: u32,
}

impl Maps {
    /// Every pixel takes equally many cells, and every cell equally many pixels.
    fn new(slices: u64, rows: u64, columns: u64) -> Self {
        let every = slices.div_ceil(MOST_SLICES);
        let shown = slices.div_ceil(every) as u32;
        let across = (shown - 1).isqrt() + 1;
        let side = u64::from(SIDE / across);
        let fit = |length: u64| {
            let scaled_as = rows.max(columns).min(length * MOST_ASPECT);
            let cells_per_pixel = scaled_as.div_ceil(side);
            let pixels_per_cell = (side / scaled_as).max(1);
            (cells_per_pixel, (length.div_ceil(cells_per_pixel) * pixels_per_cell) as u32)
        };
        let (tall, height) = fit(rows);
        let (wide, width) = fit(columns);
        Self { every, shown, across, patch: Patch { rows: tall, columns: wide }, width, height }
    }

    /// What the figure leaves out, in words.
    fn note(&self, subject: &Subject, slices: u64) -> String {
        let mut notes = Vec::new();
        if self.patch != Patch::ONE_CELL {
            let how = if subject.is_outcome() {
                "is P if there is one among its"
            } else {
                "is the mean of its"
            };
            let Patch { rows, columns } = self.patch;
            notes.push(format!("Each pixel {how} {rows} × {columns} cells."));
        }
        if self.every > 1 {
            notes.push(format!("Of the {slices} slices, {} are shown.", self.shown));
        }
        notes.join(" ")
    }
}

pub fn scene(session: &Session, subject: &Subject) -> Result<Scene> {
    let dimensions = subject.table.shape().len();
    let slices = (dimensions == 3).then(|| Scale::of_dimension(subject, 0));
    let rows = Scale::of_dimension(subject, dimensions - 2);
    let columns = Scale::of_dimension(subject, dimensions - 1);
    let cells = Scale::of_cells(subject);
    let count = slices.as_ref().map_or(1, |slices| slices.length);
    let maps = Maps::new(count, rows.length, columns.length);
    let Maps { shown, across, width, height, .. } = maps;

    let heading = if slices.is_some() { 2 * TEXT } else { 0 };
    let left = MARGIN + rows.beside();
    let right = left + across * (width + GAP);
    let figure_width = right + BAR_WIDTH + cells.beside() + MARGIN;
    let mut scene = Scene::new(&subject.title, figure_width.max(NARROWEST_FIGURE));
    let top = scene.height + heading;
    for number in 0..shown {
        let x = left + number % across * (width + GAP);
        let y = top + number / across * (heading + height);
        let area = Area { x, y, width, height };
        let slice = u64::from(number) * maps.every;
        let map = bitmap(session, subject, slices.as_ref().map(|_| slice), maps.patch)?;
        scene.items.push(Item::Image(area, map));
        scene.outline(area);
        if let Some(slices) = &slices {
            let text = format!("{} = {}", slices.caption, slices.label(slice));
            scene.label(x + width / 2, y - TEXT / 2, Anchor::Middle, &text);
        }
        if number % across == 0 {
            rows.draw_beside(&mut scene, area, Side::Left, Direction::Down);
        }
        if number + across >= shown {
            columns.draw_below(&mut scene, area);
        }
    }

    let all_maps = shown.div_ceil(across) * (heading + height) - heading;
    let tallest = if subject.is_outcome() { SHORTEST_BAR } else { TALLEST_BAR };
    let bar =
        Area { x: right, y: top, width: BAR_WIDTH, height: all_maps.clamp(SHORTEST_BAR, tallest) };
    draw_bar(&mut scene, bar, subject, &cells);
    Ok(scene.finish(top + all_maps.max(bar.height) + BELOW, &maps.note(subject, count)))
}

/// The colour bar.
fn draw_bar(scene: &mut Scene, bar: Area, subject: &Subject, cells: &Scale) {
    let shade_at = |pixel: u32| {
        let middle = (2 * u128::from(pixel) + 1) * u128::from(cells.length);
        shade(subject, (middle / (2 * u128::from(bar.height))) as f64)
    };
    let pixels = (0..bar.height).rev().map(shade_at).collect();
    let bitmap = Bitmap { width: 1, height: bar.height, pixels, palette: palette(subject) };
    scene.items.push(Item::Image(bar, bitmap));
    scene.outline(bar);
    cells.draw_beside(scene, bar, Side::Right, Direction::Up);
}
