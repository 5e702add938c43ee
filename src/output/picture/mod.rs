//! Pictures of a table. A figure is laid out once, as a [`Scene`](scene::Scene), and written as PNG or SVG.

mod axes;
mod encoding;
mod heat;
mod page;
mod raster;
mod scatter;
mod scene;
mod shades;
mod svg;

use std::io::Write;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::engine::tuning::passes;
use crate::engine::{Region, Watch};
use crate::error::{Error, Result};
use crate::expression::Quantity;
use crate::game::Axis;
use crate::query::{Label, Selection, Table, tabulate};
use crate::solve::Session;
use crate::table::Mark;
use crate::words::joined;

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Picture {
    /// A figure with axes, a title and a colour bar.
    Png,
    /// The same figure, with its text as text.
    Svg,
    /// One pixel for each cell, and nothing else. The slices of three ranges stand one below another.
    BarePng,
    /// One page that works offline, to pan and zoom in, and to read exact values from.
    Html,
}

pub fn plot(
    session: &Session,
    selection: &Selection,
    quantity: Quantity,
    picture: Picture,
    mut writer: impl Write,
) -> Result<()> {
    let frame = selection.frame(Some(&quantity))?;
    if !(1..=3).contains(&frame.lengths.len()) {
        return Err(Error::bad_input(format!(
            "a plot needs one, two or three ranges, but there are {}",
            frame.lengths.len()
        )));
    }
    frame.admit_pass(session, passes::SECONDS_TO_SHADE)?;
    match picture {
        Picture::Html => page::admit(&frame)?,
        Picture::BarePng => heat::admit_bare(session, &frame)?,
        _ => {}
    }
    let subject = Subject::new(session, tabulate(session, frame)?, selection)?;
    let scene = || {
        if subject.table.shape().len() == 1 {
            scatter::scene(session, &subject)
        } else {
            heat::scene(session, &subject)
        }
    };
    let context = &session.context;
    let bytes = match picture {
        Picture::Png => {
            let scene = scene()?;
            encoding::colours(context, [scene.width, scene.height], &raster::pixels(&scene))?
        }
        Picture::Svg => svg::figure(context, &scene()?)?.into(),
        Picture::BarePng => encoding::bitmap(context, &heat::bare(session, &subject)?)?,
        Picture::Html => page::page(session, &subject, selection)?.into(),
    };
    writer
        .write_all(&bytes)
        .and_then(|()| writer.flush())
        .map_err(|error| Error::io("write the picture", error))
}

/// The cells of a picture lie less than this apart.
const SPREAD_LIMIT: u64 = 1 << 62;
/// The height of a cell that has no number.
const BLANK: u64 = 0;
/// The cells that are read at a time.
const WINDOW_CELLS: u64 = 1 << 16;

/// A table that is to be drawn.
struct Subject {
    table: Table,
    least: BigInt,
    /// The greatest cell less the least.
    spread: u64,
    title: String,
}

impl Subject {
    fn new(session: &Session, table: Table, selection: &Selection) -> Result<Self> {
        let summary = table.summarise(&session.context)?;
        let frame = &table.frame;
        let (least, greatest) = match frame.quantity {
            Quantity::Outcome => (BigInt::ZERO, BigInt::ONE),
            _ => (summary.min, summary.max),
        };
        let spread = (greatest - &least).to_u64().filter(|&spread| spread < SPREAD_LIMIT);
        let spread = spread.ok_or_else(|| {
            Error::too_large(
                "the cells of a picture must lie within 2^62 of each other; try `bitlen(…)`",
            )
        })?;
        Ok(Self { least, spread, title: title(&table, selection), table })
    }

    fn is_outcome(&self) -> bool {
        self.table.frame.quantity == Quantity::Outcome
    }

    /// Whether [`narrow_heights`](Self::narrow_heights) will do. No cell is then blank.
    fn is_narrow(&self) -> bool {
        self.table.bound().is_some_and(|bound| bound < u16::MAX.into())
    }

    fn narrow_heights(&self, watch: &Watch, window: &Region) -> Result<Vec<u16>> {
        watch.pulse()?;
        let least = self.least.to_u16().expect("the cells of a narrow table fit 16 bits");
        let mut cells = Vec::<u16>::new();
        self.table.read_machine(window, &mut cells);
        cells.iter_mut().for_each(|cell| *cell = *cell + 1 - least);
        Ok(cells)
    }

    /// Each cell's *height*: 1 for the least, and so on upwards, or [`BLANK`].
    fn heights(&self, watch: &Watch, window: &Region) -> Result<Vec<u64>> {
        let entries = self.table.entries(watch, window)?;
        let least = self.least.to_i64();
        let height = |cell: usize| match (entries.marks[cell], least) {
            (Mark::Number, Some(least)) => entries.numbers[cell].abs_diff(least) + 1,
            (Mark::Number | Mark::Large, _) => {
                let above = (entries.number(cell) - &self.least).to_u64();
                above.expect("every cell lies within the spread") + 1
            }
            (Mark::Skipped | Mark::Undecided | Mark::Absent, _) => BLANK,
        };
        Ok((0..entries.len()).map(height).collect())
    }
}

/// Such as "value of aux at a = 1 where b < c".
fn title(table: &Table, selection: &Selection) -> String {
    let frame = &table.frame;
    let fixed = |((name, label), axis): ((&String, Label), &Axis)| match label {
        Label::Fixed(heap) => Some(format!("{name} = {heap}")),
        Label::Following => axis.start.as_ref().map(|start| format!("{name} = {start}")),
        _ => None,
    };
    let heaps = frame.names.iter().zip(frame.labels()).zip(&selection.axes);
    let fixed = joined(heaps.filter_map(fixed), ", ");
    let clauses = [
        Some(format!("{} of {}{}", frame.quantity, table.convention.prefix(), frame.title)),
        (!fixed.is_empty()).then(|| format!("at {fixed}")),
        selection.conditions_in_words().map(|conditions| format!("where {conditions}")),
    ];
    joined(clauses.into_iter().flatten(), " ")
}
