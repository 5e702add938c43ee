//! Scatter plots: of one range, and of the points of a list.

use grundy_base::error::Result;
use grundy_planner::Session;
use grundy_planner::table::Windows;

use super::Figure;
use super::points::Points;
use super::ruler::{BELOW, Direction, Ruler, Side};
use super::scale::Scale;
use super::scene::{Area, Bitmap, Item, MARGIN, PAPER, Scene};
use super::subject::{BLANK, Subject, WINDOW_CELLS};
use super::title::Title;

const WIDTH: u32 = 1024;
const HEIGHT: u32 = 640;
/// Between the dots and the outline.
const PADDING: u32 = 8;
/// More dots than this are drawn as one image.
const MOST_DOTS: usize = 20_000;
/// A dot has a radius of one pixel, and one more for each of these numbers that the dots do not pass.
const DOTS_THAT_GROW: [usize; 4] = [100, 300, 1000, 5000];
const SHARED_DOTS: &str = "Positions that fall on one pixel share a dot.";

/// The number of a pixel, from its distances to the left edge and to the bottom.
fn pixel_at(across: u32, up: u32) -> usize {
    ((HEIGHT - 1 - up) * WIDTH + across) as usize
}

pub fn of_sequence(session: &Session, subject: &Subject) -> Result<Scene> {
    let sizes = Scale::of_dimension(subject, 0)?;
    let cells = Scale::of_cells(subject);
    let table = &subject.table;
    let windows = Windows::new(table.frame.indices(), table.cells_per_window(WINDOW_CELLS));
    let mut pixels = vec![0; (WIDTH * HEIGHT) as usize];
    let watch = &session.context.budget.watch;
    let produce = |number, hit: &mut Vec<usize>| {
        let window = windows.get(number);
        let heights = subject.heights(watch, &window)?;
        let indices = Vec::from_iter(window.0[0].clone());
        hit.clear();
        // A division for each dot would take as long as all else, so the dots of one column are taken together.
        let mut first = 0;
        while first < indices.len() {
            let column = sizes.pixel(indices[first], WIDTH);
            let end = indices.partition_point(|&index| sizes.pixel(index, WIDTH) <= column);
            let shown = heights[first..end].iter().filter(|&&height| height != BLANK);
            hit.extend(shown.map(|height| pixel_at(column, cells.pixel(height - 1, HEIGHT))));
            first = end;
        }
        Ok(())
    };
    session.context.in_order("drawing", windows.count(), produce, |hit| {
        hit.iter().for_each(|&pixel| pixels[pixel] = 1);
        Ok(())
    })?;
    let rulers = [sizes.ruler(Direction::Across, WIDTH), cells.ruler(Direction::Up, HEIGHT)];
    let shared = (sizes.length > WIDTH.into()).then(|| SHARED_DOTS.into());
    let notes = [shared, sizes.note(), cells.note()].into_iter().flatten();
    Ok(scene(&subject.title, subject.figure, pixels, rulers, notes))
}

pub fn of_list(session: &Session, points: &Points) -> Result<Scene> {
    let [x, y] = &points.axes;
    let mut pixels = vec![0; (WIDTH * HEIGHT) as usize];
    let mut are_shared = false;
    for (number, (&across, &up)) in (0..).zip(x.aboves.iter().zip(&y.aboves)) {
        session.context.budget.watch.poll_at(number)?;
        let pixel = pixel_at(x.interval.pixel(across, WIDTH), y.interval.pixel(up, HEIGHT));
        are_shared |= std::mem::replace(&mut pixels[pixel], 1) == 1;
    }
    let rulers = [
        Ruler::of_interval(&x.interval, x.caption.clone(), Direction::Across, WIDTH),
        Ruler::of_interval(&y.interval, y.caption.clone(), Direction::Up, HEIGHT),
    ];
    let notes = are_shared.then(|| SHARED_DOTS.into()).into_iter().chain(points.notes());
    Ok(scene(&points.title, points.figure, pixels, rulers, notes))
}

/// Each pixel that has a dot is 1.
fn scene(
    title: &Title,
    figure: &Figure,
    pixels: Vec<u8>,
    [x, y]: [Ruler; 2],
    notes: impl Iterator<Item = String>,
) -> Scene {
    let colour = figure.palette.colour_of_dots();
    let left = MARGIN + y.beside() + PADDING;
    let mut scene = Scene::new(title, left + WIDTH + PADDING + MARGIN + x.width / 2);
    let area = Area { x: left, y: scene.height + PADDING, width: WIDTH, height: HEIGHT };
    let dots: Vec<_> = (0..WIDTH * HEIGHT).filter(|&pixel| pixels[pixel as usize] == 1).collect();
    if dots.len() > MOST_DOTS {
        let bitmap =
            Bitmap { width: WIDTH, height: HEIGHT, pixels, palette: Some(vec![PAPER, colour]) };
        scene.items.push(Item::Image(area, bitmap));
    } else {
        let radius = DOTS_THAT_GROW.iter().filter(|&&few| dots.len() <= few).count() as u32 + 1;
        let dot = |pixel| Item::Dot {
            x: area.x + pixel % WIDTH,
            y: area.y + pixel / WIDTH,
            radius,
            colour,
        };
        scene.items.extend(dots.into_iter().map(dot));
    }
    let wider = Area { x: left - PADDING, width: WIDTH + 2 * PADDING, ..area };
    let taller = Area { y: area.y - PADDING, height: HEIGHT + 2 * PADDING, ..area };
    scene.outline(Area { x: wider.x, width: wider.width, ..taller });
    y.draw_ticks_beside(&mut scene, wider, Side::Left);
    y.draw_caption_beside(&mut scene, wider, Side::Left);
    x.draw_ticks_below(&mut scene, taller);
    x.draw_caption_below(&mut scene, taller);
    scene.finish(taller.y + taller.height + BELOW, None, notes)
}
