//! What tells the reader a map's numbers: the colour bar, and the numbers in the cells.

use grundy_base::error::{Error, Result};
use grundy_planner::Session;

use super::Origin;
use super::patches::Patch;
use super::scene::{Anchor, Area, Bitmap, Colour, Item, Scene, TEXT, width_of};
use super::shades::{BOTTOM, TOP, ink_on, of_outcomes, palette, shade};
use super::subject::{BLANK, Subject};

/// The sizes of the numbers in cells: at most, at least where they are not asked for, and at least where they are.
const LARGEST_NUMBER: u32 = 28;
const EASY_NUMBER: u32 = TEXT - 4;
const SMALLEST_NUMBER: u32 = 8;
/// The shares of a cell's width and height that its number may take.
const FILLED: [f32; 2] = [0.8, 0.5];

/// The colour of each percentage of P-positions, from 0 to 100.
pub fn colours_of_shares(subject: &Subject) -> Vec<Colour> {
    (0..=100).map(f64::from).map(|lost| of_outcomes(subject, [lost, 100.0 - lost, 0.0])).collect()
}

pub fn draw_bar(scene: &mut Scene, bar: Area, subject: &Subject, patch: Patch) {
    let bitmap = if subject.shows_shares(patch) {
        let colours = colours_of_shares(subject);
        let height = colours.len() as u32;
        Bitmap {
            width: 1,
            height,
            pixels: colours.into_iter().rev().flatten().collect(),
            palette: None,
        }
    } else {
        bar_of_cells(subject, bar)
    };
    scene.items.push(Item::Image(bar, bitmap));
    scene.outline(bar);
}

fn bar_of_cells(subject: &Subject, bar: Area) -> Bitmap {
    let shade_at = |pixel: u32| {
        if subject.logarithmic.is_some() {
            return BOTTOM + (pixel * u32::from(TOP - BOTTOM) / (bar.height - 1)) as u8;
        }
        let middle = (2 * u128::from(pixel) + 1) * u128::from(subject.spread + 1);
        shade(subject, (middle / (2 * u128::from(bar.height))) as f64)
    };
    let pixels = (0..bar.height).rev().map(shade_at).collect();
    Bitmap { width: 1, height: bar.height, pixels, palette: Some(palette(subject)) }
}

/// The size of the numbers in cells of this width and height, if they are to be shown.
pub fn size_of_numbers(subject: &Subject, [width, height]: [u32; 2]) -> Result<Option<u32>> {
    let ends = [0, subject.spread].map(|above| width_of(&subject.spell(above), LARGEST_NUMBER));
    let by_width = FILLED[0] * (width * LARGEST_NUMBER) as f32 / ends[0].max(ends[1]) as f32;
    let size = (by_width.min(FILLED[1] * height as f32) as u32).min(LARGEST_NUMBER);
    match subject.figure.has_numbers {
        Some(true) if size < SMALLEST_NUMBER => Err(Error::bad_input(
            "the cells are too small for their numbers; draw fewer, or zoom in on a page",
        )),
        Some(has_numbers) => Ok(has_numbers.then_some(size)),
        // Two colours say all that there is to say of outcomes.
        None => Ok((size >= EASY_NUMBER && !subject.is_outcome()).then_some(size)),
    }
}

/// For a map whose cells are large enough.
pub fn draw_numbers(
    session: &Session,
    scene: &mut Scene,
    area: Area,
    subject: &Subject,
    slice: Option<u64>,
    size: u32,
) -> Result<()> {
    let heights = subject.heights(&session.context.budget.watch, &subject.indices(slice))?;
    let [rows, columns] =
        subject.table.shape().last_chunk().expect("it is a map").map(|length| length as u32);
    let palette = palette(subject);
    for (cell, height) in (0..).zip(heights).filter(|&(_, height)| height != BLANK) {
        let row = match subject.figure.origin {
            Origin::Upper => cell / columns,
            Origin::Lower => rows - 1 - cell / columns,
        };
        scene.items.push(Item::Text {
            x: area.x + (2 * (cell % columns) + 1) * area.width / (2 * columns),
            y: Scene::baseline(area.y + (2 * row + 1) * area.height / (2 * rows), size),
            size,
            anchor: Anchor::Middle,
            colour: ink_on(palette[usize::from(shade(subject, (height - 1) as f64))]),
            text: subject.spell(height - 1),
        });
    }
    Ok(())
}
