//! A scatter plot, for one range.

use super::axes::{BELOW, Direction, Scale, Side};
use super::scene::{Area, Bitmap, Colour, Item, MARGIN, PAPER, Scene};
use super::{BLANK, Subject, WINDOW_CELLS};
use crate::error::Result;
use crate::solve::Session;
use crate::table::Windows;

const WIDTH: u32 = 1024;
const HEIGHT: u32 = 640;
/// Between the dots and the outline.
const PADDING: u32 = 8;
const BLUE: Colour = [0x31, 0x68, 0x8e];
/// More dots than this are drawn as one image.
const MOST_DOTS: usize = 20_000;
/// A dot has a radius of one pixel, and one more for each of these numbers that the dots do not pass.
const DOTS_THAT_GROW: [usize; 4] = [100, 300, 1000, 5000];

pub fn scene(session: &Session, subject: &Subject) -> Result<Scene> {
    let sizes = Scale::of_dimension(subject, 0);
    let cells = Scale::of_cells(subject);
    let table = &subject.table;
    let windows = Windows::new(table.frame.indices(), table.cells_per_window(WINDOW_CELLS));
    let mut pixels = vec![0; (WIDTH * HEIGHT) as usize];
    let watch = &session.context.budget.watch;
    let produce = |number, hit: &mut Vec<u32>| {
        let window = windows.get(number);
        let heights = window.0[0].clone().zip(subject.heights(watch, &window)?);
        let heights = heights.filter(|&(_, height)| height != BLANK);
        hit.clear();
        hit.extend(heights.map(|(index, height)| {
            (HEIGHT - 1 - cells.pixel(height - 1, HEIGHT)) * WIDTH + sizes.pixel(index, WIDTH)
        }));
        Ok(())
    };
    session.context.in_order("drawing", windows.count(), produce, |hit| {
        hit.iter().for_each(|&pixel| pixels[pixel as usize] = 1);
        Ok(())
    })?;

    let left = MARGIN + cells.beside() + PADDING;
    let mut scene = Scene::new(&subject.title, left + WIDTH + PADDING + MARGIN + sizes.width() / 2);
    let area = Area { x: left, y: scene.height + PADDING, width: WIDTH, height: HEIGHT };
    let dots: Vec<_> = (0..WIDTH * HEIGHT).filter(|&pixel| pixels[pixel as usize] == 1).collect();
    if dots.len() > MOST_DOTS {
        scene.items.push(Item::Image(
            area,
            Bitmap { width: WIDTH, height: HEIGHT, pixels, palette: vec![PAPER, BLUE] },
        ));
    } else {
        let radius = DOTS_THAT_GROW.iter().filter(|&&few| dots.len() <= few).count() as u32 + 1;
        let dot = |pixel| Item::Dot {
            x: area.x + pixel % WIDTH,
            y: area.y + pixel / WIDTH,
            radius,
            colour: BLUE,
        };
        scene.items.extend(dots.into_iter().map(dot));
    }
    let wider = Area { x: left - PADDING, width: WIDTH + 2 * PADDING, ..area };
    let taller = Area { y: area.y - PADDING, height: HEIGHT + 2 * PADDING, ..area };
    scene.outline(Area { x: wider.x, width: wider.width, ..taller });
    cells.draw_beside(&mut scene, wider, Side::Left, Direction::Up);
    sizes.draw_below(&mut scene, taller);
    let is_crowded = sizes.length > WIDTH.into();
    let note = if is_crowded {
        "Every position is drawn. Those that fall on one pixel share a dot."
    } else {
        ""
    };
    Ok(scene.finish(taller.y + taller.height + BELOW, note))
}
