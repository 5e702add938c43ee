//! From cells to colours.

use grundy_base::error::Result;
use grundy_planner::Session;

use super::patches::{self, Mixture, Patch};
use super::scene::{Bitmap, Colour, INK, PAPER};
use super::subject::{BLANK, Subject};
use super::{Origin, Palette};

/// The shades, which are places in the palette: of a blank pixel, of the least cell and of the greatest.
const UNSHADED: u8 = 0;
pub const BOTTOM: u8 = 1;
pub const TOP: u8 = 255;
/// Of the outcomes P, N and D.
const OUTCOME_COLOURS: [Colour; 3] = [[0x1b, 0x2a, 0x6b], [0xf3, 0xe6, 0xc4], [0xd9, 0x6c, 0x2c]];
const OUTCOME_GREYS: [Colour; 3] = [[0; 3], [LIGHTEST_GREY; 3], [0x80; 3]];
/// It can still be told from a blank cell.
const LIGHTEST_GREY: u8 = 0xdd;
const BLUE: Colour = [0x31, 0x68, 0x8e];
/// Where cells share a pixel, their colours are mixed by their shares. A lone cell among thousands would then be lost, so each
/// kind that is there at all gets this much more. The light colours, of N and of a blank, need less of it to be seen.
/// `viewer/shading.js` has the same figures.
const HEAD_START_OF_DARK: f64 = 0.6;
const HEAD_START_OF_LIGHT: f64 = 0.15;
/// The shades of this many heights are worked out beforehand.
const LISTED_HEIGHTS: u64 = 1 << 14;

impl Palette {
    pub(super) fn colour_of_dots(self) -> Colour {
        if self == Self::Grey { [0; 3] } else { BLUE }
    }
}

/// The colour of each shade.
pub fn palette(subject: &Subject) -> Vec<Colour> {
    let palette = subject.figure.palette;
    let colour = |shade: u8| {
        let place = usize::from(shade - BOTTOM);
        let last = usize::from(TOP - BOTTOM);
        let outcome = || (place * subject.spread as usize).div_ceil(last);
        let along =
            |gradient: colorous::Gradient| gradient.eval_rational(place, last + 1).into_array();
        match palette {
            Palette::Grey if subject.is_outcome() => OUTCOME_GREYS[outcome()],
            _ if subject.is_outcome() => OUTCOME_COLOURS[outcome()],
            Palette::Viridis => along(colorous::VIRIDIS),
            Palette::Cividis => along(colorous::CIVIDIS),
            Palette::Magma => along(colorous::MAGMA),
            Palette::Grey => [(place * usize::from(LIGHTEST_GREY) / last) as u8; 3],
        }
    };
    [PAPER].into_iter().chain((BOTTOM..=TOP).map(colour)).collect()
}

/// Dark or light, whichever can be read on this colour.
pub fn ink_on(colour: Colour) -> Colour {
    let [red, green, blue] = colour.map(f32::from);
    let luma = 0.299 * red + 0.587 * green + 0.114 * blue;
    if luma < 128.0 { PAPER } else { INK }
}

/// The nearest shade to what lies this far above the least cell.
pub fn shade(subject: &Subject, above: f64) -> u8 {
    let shades = f64::from(TOP - BOTTOM);
    let steps = match &subject.logarithmic {
        Some(interval) => interval.share(above) * shades,
        None => above * (shades / subject.spread.max(1) as f64),
    };
    (f64::from(BOTTOM) + 0.5 + steps) as u8
}

/// Each colour with its number of cells and its head start. At least one has a cell.
fn mixed<const KINDS: usize>(kinds: [(Colour, f64, f64); KINDS]) -> Colour {
    let cells: f64 = kinds.iter().map(|(_, count, _)| count).sum();
    let weights = kinds
        .map(|(_, count, head_start)| if count > 0.0 { count + head_start * cells } else { 0.0 });
    let scale = weights.iter().sum::<f64>().recip();
    [0, 1, 2].map(|channel| {
        let parts = kinds
            .iter()
            .zip(weights)
            .map(|((colour, ..), weight)| f64::from(colour[channel]) * weight);
        (0.5 + scale * parts.sum::<f64>()) as u8
    })
}

/// The colour of a patch with these numbers of cells that are P, N and D.
pub fn of_outcomes(subject: &Subject, [lost, won, drawn]: [f64; 3]) -> Colour {
    let colours =
        if subject.figure.palette == Palette::Grey { OUTCOME_GREYS } else { OUTCOME_COLOURS };
    mixed([
        (colours[0], lost, HEAD_START_OF_DARK),
        (colours[1], won, HEAD_START_OF_LIGHT),
        (colours[2], drawn, HEAD_START_OF_DARK),
    ])
}

/// That of the patch's mean or of its outcomes, and the paler the more of it is blank.
#[inline(always)]
pub fn of_patch(subject: &Subject, palette: &[Colour], mixture: &Mixture) -> Colour {
    let colour = match mixture.mean() {
        None => return PAPER,
        Some(_) if subject.is_outcome() => of_outcomes(subject, mixture.outcomes),
        Some(mean) => palette[usize::from(shade(subject, mean))],
    };
    if mixture.blank == 0.0 {
        return colour;
    }
    mixed([
        (colour, mixture.filled, HEAD_START_OF_DARK),
        (PAPER, mixture.blank, HEAD_START_OF_LIGHT),
    ])
}

/// The last two dimensions at `slice`, or the only one as a row.
pub fn bitmap(
    session: &Session,
    subject: &Subject,
    slice: Option<u64>,
    patch: Patch,
) -> Result<Bitmap> {
    let indices = subject.indices(slice);
    let width = indices.0[indices.0.len() - 1].end.div_ceil(patch.columns) as usize;
    let palette = palette(subject);
    let (pixels, palette) = if patch == Patch::ONE_CELL {
        let of_height =
            |height| if height == BLANK { UNSHADED } else { shade(subject, (height - 1) as f64) };
        let listed: Vec<_> = (0..=subject.spread.min(LISTED_HEIGHTS) + 1).map(of_height).collect();
        let of_cell =
            |height: u64| listed.get(height as usize).copied().unwrap_or_else(|| of_height(height));
        (
            oriented(subject, patches::cells(session, subject, &indices, of_cell)?, width),
            Some(palette),
        )
    } else if subject.key.is_none() && !subject.is_outcome() {
        // Nothing is mixed into the shade of a mean, and shades take a third of the bytes of colours.
        let of_mean =
            |mixture: &Mixture| mixture.mean().map_or(UNSHADED, |mean| shade(subject, mean));
        let shades = patches::reduced(session, subject, &indices, patch, of_mean)?;
        (oriented(subject, shades, width), Some(palette))
    } else {
        let colour = |mixture: &Mixture| of_patch(subject, &palette, mixture);
        let colours = patches::reduced(session, subject, &indices, patch, colour)?;
        (oriented(subject, colours, width).into_flattened(), None)
    };
    let mut bitmap = Bitmap { width: width as u32, height: 0, pixels, palette };
    bitmap.height = (bitmap.pixels.len() / width / bitmap.bytes_per_pixel()) as u32;
    Ok(bitmap)
}

/// With its rows from the top of the picture down.
fn oriented<P>(subject: &Subject, mut pixels: Vec<P>, width: usize) -> Vec<P> {
    if subject.figure.origin == Origin::Lower {
        pixels.reverse();
        pixels.chunks_mut(width).for_each(<[P]>::reverse);
    }
    pixels
}
