//! Pictures of a table or a list. A figure is laid out once, as a scene, and written as PNG, SVG or PDF.

mod encoding;
mod figure;
mod heat;
mod interval;
mod legend;
mod page;
mod patches;
mod pdf;
mod points;
mod raster;
mod ruler;
mod scale;
mod scatter;
mod scene;
mod shades;
mod sketch;
mod subject;
mod svg;
mod title;

use std::io::Write;

use grundy_base::error::{Error, Result};
use grundy_base::words::excerpt;
use grundy_games::expression::{Formula, Quantity};
use grundy_planner::tuning::passes;
use grundy_planner::{Context, Session};
use grundy_queries::query::{Frame, Selection, tabulate};

use self::figure::beyond_font;
pub use self::figure::{Figure, Origin, Palette, Picture, Ticks};
use self::points::Points;
use self::scene::Scene;
pub use self::sketch::{Sketch, SketchAxis, sketch, sketch_list};
use self::subject::Subject;

pub fn plot(
    session: &Session,
    selection: &Selection,
    quantity: Quantity,
    figure: &Figure,
    writer: impl Write,
) -> Result<()> {
    let frame = admitted_frame(session, selection, &quantity, figure)?;
    match figure.picture {
        Picture::Html => page::admit(&frame)?,
        Picture::BarePng => heat::admit_bare(session, &frame)?,
        _ => {}
    }
    let subject = Subject::new(session, tabulate(session, frame)?, selection, figure)?;
    let context = &session.context;
    let file = match figure.picture {
        Picture::Html => page::of_table(session, &subject)?.into(),
        Picture::BarePng => encoding::bitmap(context, &heat::bare(session, &subject)?)?,
        _ if subject.is_map() => file_of(context, &heat::scene(session, &subject)?, figure)?,
        _ => file_of(context, &scatter::of_sequence(session, &subject)?, figure)?,
    };
    write(&file, writer)
}

pub fn plot_list(
    session: &Session,
    selection: &Selection,
    coordinates: [&Formula; 2],
    first: Option<u64>,
    figure: &Figure,
    writer: impl Write,
) -> Result<()> {
    if figure.picture == Picture::BarePng {
        return Err(Error::bad_input(
            "a bare picture has a pixel for each cell, and a list has none",
        ));
    }
    let points = Points::new(session, selection, coordinates, first, figure)?;
    let file = match figure.picture {
        Picture::Html => page::of_list(session, &points)?.into(),
        _ => file_of(&session.context, &scatter::of_list(session, &points)?, figure)?,
    };
    write(&file, writer)
}

fn admitted_frame(
    session: &Session,
    selection: &Selection,
    quantity: &Quantity,
    figure: &Figure,
) -> Result<Frame> {
    let frame = selection.frame(Some(quantity))?.keeping_infinite();
    let ranges = frame.lengths.len();
    if !(1..=3).contains(&ranges) {
        return Err(Error::bad_input(format!(
            "a plot needs one, two or three ranges, but there are {ranges}"
        )));
    }
    figure.admit(ranges > 1)?;
    frame.admit_pass(session, passes::SECONDS_TO_SHADE)?;
    Ok(frame)
}

fn file_of(context: &Context, scene: &Scene, figure: &Figure) -> Result<Vec<u8>> {
    if let Some((text, missing)) =
        scene.text_beyond_font().filter(|_| figure.picture.has_own_font())
    {
        return Err(Error::bad_input(beyond_font(&format!("`{}`", excerpt(text)), missing)));
    }
    match figure.picture {
        Picture::Png => {
            encoding::colours(context, [scene.width, scene.height], &raster::pixels(scene))
        }
        Picture::Svg => svg::figure(context, scene).map(Vec::from),
        Picture::Pdf => pdf::figure(scene),
        Picture::BarePng | Picture::Html => unreachable!("those have no scene"),
    }
}

fn write(file: &[u8], mut writer: impl Write) -> Result<()> {
    writer
        .write_all(file)
        .and_then(|()| writer.flush())
        .map_err(|error| Error::io("write the picture", error))
}
