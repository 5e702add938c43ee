//! A picture as numbers, for another library to draw.

use grundy_base::error::{Error, Result};
use grundy_base::words::approximate;
use grundy_games::expression::{Formula, Quantity};
use grundy_planner::Session;
use grundy_queries::query::{Selection, tabulate};
use num_traits::ToPrimitive;

use super::heat::note_on_patches;
use super::legend::{colours_of_shares, size_of_numbers};
use super::patches::{Mixture, Patch, cells, reduced};
use super::points::Points;
use super::scale::{Kind, Scale};
use super::scene::Colour;
use super::shades::{of_patch, palette};
use super::subject::{BLANK, Subject};
use super::{Figure, Origin, Ticks, admitted_frame};

/// A map is reduced to at most this many patches each way.
const SIDE: u64 = 1024;
/// A dot takes this here, and in the hands of the other library.
const BYTES_PER_DOT: usize = 64;

/// What a plot would show.
pub struct Sketch {
    /// What stands above it.
    pub title: String,
    /// The sentences that stand below it.
    pub notes: Vec<String>,
    /// The horizontal axis, the upright one, and for a map the colour bar.
    pub axes: Vec<SketchAxis>,
    /// The colours of a map from its least cell to its greatest, or the one colour of the dots.
    pub colours: Vec<Colour>,
    /// For a map, the rows and the columns of cells that one number stands for.
    pub patch: Option<[u64; 2]>,
    /// Whether the rows of a map rise.
    pub rises: bool,
    /// The patches of a map row by row, or the x and y of each dot. A blank is NaN.
    pub numbers: Vec<f64>,
    /// For a map whose patches mix outcomes or blanks, the colour of each, in place of its number.
    pub mixed: Vec<Colour>,
    /// What is written in each cell of a small map.
    pub texts: Vec<String>,
}

/// An axis whose `length` places have the numbers from `first` on, `step` apart. One of real numbers has no places.
#[derive(Default)]
pub struct SketchAxis {
    /// What stands beside it.
    pub caption: String,
    /// The number of its first place.
    pub first: f64,
    /// From one place to the next.
    pub step: f64,
    /// How many places it has.
    pub length: u64,
    /// What to call each place, if not by its number.
    pub names: Vec<String>,
    /// Whether its round numbers are the multiples of powers of two.
    pub is_binary: bool,
    /// Whether its scale is that of the logarithm, and if so, of how much more than each number.
    pub logarithm_of: Option<f64>,
}

impl From<Scale<'_>> for SketchAxis {
    fn from(scale: Scale) -> Self {
        let logarithm_of = scale.logarithmic.map(|interval| interval.added());
        let axis = Self {
            caption: scale.caption.clone(),
            step: 1.0,
            length: scale.length,
            logarithm_of,
            ..Self::default()
        };
        match &scale.kind {
            Kind::Numbers { first, step, ticks } => Self {
                first: first.to_f64().expect("an integer has a nearest float"),
                step: approximate(step),
                is_binary: *ticks == Ticks::Binary,
                ..axis
            },
            Kind::Names(_) => {
                Self { names: (0..scale.length).map(|place| scale.label(place)).collect(), ..axis }
            }
        }
    }
}

pub fn sketch(
    session: &Session,
    selection: &Selection,
    quantity: Quantity,
    figure: &Figure,
) -> Result<Sketch> {
    let frame = admitted_frame(session, selection, &quantity, figure)?;
    match frame.lengths[..] {
        [length] => {
            session.context.budget.spend((length as usize).saturating_mul(BYTES_PER_DOT))?
        }
        [_, _] => {}
        _ => {
            return Err(Error::bad_input(
                "one pair of axes takes one range or two, but there are 3",
            ));
        }
    }
    let subject = Subject::new(session, tabulate(session, frame)?, selection, figure)?;
    let dimensions = (0..subject.table.shape().len()).rev();
    let mut scales = dimensions
        .map(|dimension| Scale::of_dimension(&subject, dimension))
        .collect::<Result<Vec<_>>>()?;
    let patch = match &scales[..] {
        [columns, rows] => {
            Patch { rows: rows.length.div_ceil(SIDE), columns: columns.length.div_ceil(SIDE) }
        }
        _ => Patch::ONE_CELL,
    };
    scales.push(Scale::of_colours(&subject, patch));
    let mut notes: Vec<_> = scales.iter().filter_map(Scale::note).collect();
    let axes: Vec<_> = scales.into_iter().map(SketchAxis::from).collect();
    let least = axes[axes.len() - 1].first;
    let number = |above: Option<f64>| above.map_or(f64::NAN, |above| least + above);
    let map = subject.indices(None);
    let palette = palette(&subject);
    let mut numbers = Vec::new();
    let mut mixed = Vec::new();
    if patch == Patch::ONE_CELL {
        let of_cell = |height| number((height != BLANK).then(|| (height - 1) as f64));
        numbers = cells(session, &subject, &map, of_cell)?;
    } else if subject.is_outcome() || subject.key.is_some() {
        let colour = |mixture: &Mixture| of_patch(&subject, &palette, mixture);
        mixed = reduced(session, &subject, &map, patch, colour)?;
    } else {
        numbers = reduced(session, &subject, &map, patch, |mixture| number(mixture.mean()))?;
    }
    let mut colours = if subject.shows_shares(patch) {
        colours_of_shares(&subject)
    } else {
        palette[1..].to_vec()
    };
    let mut texts = Vec::new();
    if let [columns, rows, _] = &axes[..] {
        let pixels_per_cell = (SIDE / rows.length.max(columns.length)) as u32;
        if size_of_numbers(&subject, [pixels_per_cell; 2])?.is_some() {
            let text =
                |height| if height == BLANK { String::new() } else { subject.spell(height - 1) };
            texts = cells(session, &subject, &map, text)?;
        }
        notes.extend(note_on_patches(&subject, patch));
        notes.extend(subject.key.iter().map(|key| format!("A cell is {key}.")));
    } else {
        let dots = (0..).zip(numbers).filter(|(_, y): &(u64, f64)| !y.is_nan());
        numbers =
            dots.flat_map(|(place, y)| [axes[0].first + axes[0].step * place as f64, y]).collect();
        colours = vec![figure.palette.colour_of_dots()];
    }
    let patch = subject.is_map().then_some([patch.rows, patch.columns]);
    let rises = figure.origin == Origin::Lower;
    Ok(Sketch {
        title: subject.title.text,
        notes,
        axes,
        colours,
        patch,
        rises,
        numbers,
        mixed,
        texts,
    })
}

pub fn sketch_list(
    session: &Session,
    selection: &Selection,
    coordinates: [&Formula; 2],
    first: Option<u64>,
    figure: &Figure,
) -> Result<Sketch> {
    let points = Points::new(session, selection, coordinates, first, figure)?;
    let [x, y] = &points.axes;
    session.context.budget.spend(x.aboves.len() * BYTES_PER_DOT)?;
    let dots = x.aboves.iter().zip(&y.aboves);
    let axes = points.axes.iter().map(|axis| SketchAxis {
        caption: axis.caption.clone(),
        logarithm_of: axis.interval.is_logarithmic.then(|| axis.interval.added()),
        ..SketchAxis::default()
    });
    Ok(Sketch {
        title: points.title.text.clone(),
        notes: points.notes().collect(),
        axes: axes.collect(),
        colours: vec![figure.palette.colour_of_dots()],
        patch: None,
        rises: true,
        numbers: dots
            .flat_map(|(across, up)| [x.interval.least + across, y.interval.least + up])
            .collect(),
        mixed: Vec::new(),
        texts: Vec::new(),
    })
}
