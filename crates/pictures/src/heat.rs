//! Heat maps: one for two ranges, and small multiples for three.

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_planner::Session;
use grundy_planner::tuning::passes;
use grundy_queries::query::Frame;

use super::Origin;
use super::legend::{draw_bar, draw_numbers, size_of_numbers};
use super::patches::Patch;
use super::ruler::{BELOW, Direction, Side};
use super::scale::Scale;
use super::scene::{Anchor, Area, Bitmap, Item, MARGIN, Scene, TEXT, shortened, width_of};
use super::shades::bitmap;
use super::subject::Subject;

/// The side of a map, or of all the small ones together.
const SIDE: u32 = 1024;
const MOST_SLICES: u64 = 16;
/// In characters: what stands above the map of a slice.
const LONGEST_HEADING: usize = 48;
/// Between two maps.
const GAP: u32 = 28;
const BAR_WIDTH: u32 = 28;
const SHORTEST_BAR: u32 = 4 * TEXT;
const TALLEST_BAR: u32 = 512;
/// It leaves room for the title.
const NARROWEST_FIGURE: u32 = 640;
/// No map is more than this many times as long one way as the other. Past that, its cells are not square.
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
    /// One slice in this many is shown.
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
}

/// How a map has been reduced, in words.
pub fn note_on_patches(subject: &Subject, patch: Patch) -> Option<String> {
    let Patch { rows, columns } = Some(patch).filter(|&patch| patch != Patch::ONE_CELL)?;
    let cells = format!("its {rows} × {columns} cells");
    let colour = match (subject.is_outcome(), subject.spread) {
        (false, _) => format!("is the mean of {cells}"),
        (true, 1) => {
            format!("shows the share of P-positions among {cells}, and a lone one stays visible")
        }
        (true, _) => {
            format!("mixes the outcomes of {cells} by their shares, and a lone one stays visible")
        }
    };
    let blanks =
        if subject.key.is_some() { " It is paler by its share of blank cells." } else { "" };
    Some(format!("Each pixel {colour}.{blanks}"))
}

pub fn scene(session: &Session, subject: &Subject) -> Result<Scene> {
    let dimensions = subject.table.shape().len();
    let slices = (dimensions == 3).then(|| Scale::of_dimension(subject, 0)).transpose()?;
    let rows = Scale::of_dimension(subject, dimensions - 2)?;
    let columns = Scale::of_dimension(subject, dimensions - 1)?;
    let count = slices.as_ref().map_or(1, |slices| slices.length);
    let Maps { every, shown, across, patch, width, height } =
        Maps::new(count, rows.length, columns.length);
    let cells = Scale::of_colours(subject, patch);
    let pixels_per_cell = [(width, &columns), (height, &rows)]
        .map(|(pixels, scale)| (u64::from(pixels) / scale.length) as u32);
    let size_of_numbers = size_of_numbers(subject, pixels_per_cell)?;

    let heading = if slices.is_some() { 2 * TEXT } else { 0 };
    let all_maps = shown.div_ceil(across) * (heading + height) - heading;
    let tallest = if subject.is_outcome() && !subject.shows_shares(patch) {
        SHORTEST_BAR
    } else {
        TALLEST_BAR
    };
    let bar_height = all_maps.clamp(SHORTEST_BAR, tallest);
    let rises = subject.figure.origin == Origin::Lower;
    let row_ruler = rows.ruler(if rises { Direction::Up } else { Direction::Down }, height);
    let column_ruler = columns.ruler(Direction::Across, width);
    let bar_ruler = cells.ruler(Direction::Up, bar_height);

    let left = MARGIN + row_ruler.beside();
    let right = left + across * (width + GAP);
    let figure_width = right + BAR_WIDTH + bar_ruler.beside() + MARGIN;
    let for_caption = width_of(&column_ruler.caption, TEXT) + 2 * MARGIN;
    let mut scene = Scene::new(&subject.title, figure_width.max(NARROWEST_FIGURE).max(for_caption));
    let whole =
        Area { x: left, y: scene.height + heading, width: right - GAP - left, height: all_maps };
    for number in 0..shown {
        let x = whole.x + number % across * (width + GAP);
        let y = whole.y + number / across * (heading + height);
        let area = Area { x, y, width, height };
        let slice = slices.as_ref().map(|_| u64::from(number) * every);
        scene.items.push(Item::Image(area, bitmap(session, subject, slice, patch)?));
        scene.outline(area);
        if let Some(size) = size_of_numbers {
            draw_numbers(session, &mut scene, area, subject, slice, size)?;
        }
        if let Some((slices, slice)) = slices.as_ref().zip(slice) {
            let text = format!("{} = {}", slices.caption, slices.label(slice));
            scene.label(
                x + width / 2,
                y - TEXT / 2,
                Anchor::Middle,
                &shortened(&text, LONGEST_HEADING),
            );
        }
        if number % across == 0 {
            row_ruler.draw_ticks_beside(&mut scene, area, Side::Left);
        }
        if number + across >= shown {
            column_ruler.draw_ticks_below(&mut scene, area);
        }
    }
    row_ruler.draw_caption_beside(&mut scene, whole, Side::Left);
    column_ruler.draw_caption_below(&mut scene, whole);

    let bar = Area { x: right, y: whole.y, width: BAR_WIDTH, height: bar_height };
    draw_bar(&mut scene, bar, subject, patch);
    bar_ruler.draw_ticks_beside(&mut scene, bar, Side::Right);
    bar_ruler.draw_caption_beside(&mut scene, bar, Side::Right);
    let left_out = (every > 1).then(|| format!("Of the {count} slices, {shown} are shown."));
    let notes = [note_on_patches(subject, patch), left_out, cells.note()].into_iter().flatten();
    Ok(scene.finish(whole.y + all_maps.max(bar.height) + BELOW, subject.key.as_deref(), notes))
}
