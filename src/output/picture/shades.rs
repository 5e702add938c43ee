//! From cells to colours.

use super::patches::{self, Patch};
use super::scene::{Bitmap, Colour, INK, PAPER};
use super::subject::{BLANK, Subject};
use super::{Origin, Palette};
use crate::error::Result;
use crate::solve::Session;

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
/// The shades of so many heights are worked out beforehand.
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

/// The last two dimensions at `slice`, or the only one as a row.
pub fn bitmap(
    session: &Session,
    subject: &Subject,
    slice: Option<u64>,
    patch: Patch,
) -> Result<Bitmap> {
    let indices = subject.indices(slice);
    let mut pixels = if patch == Patch::ONE_CELL {
        let of_height =
            |height| if height == BLANK { UNSHADED } else { shade(subject, (height - 1) as f64) };
        let listed: Vec<_> = (0..=subject.spread.min(LISTED_HEIGHTS) + 1).map(of_height).collect();
        let of_cell =
            |height: u64| listed.get(height as usize).copied().unwrap_or_else(|| of_height(height));
        patches::cells(session, subject, &indices, of_cell)?
    } else {
        let of_patch = |above: Option<f64>| above.map_or(UNSHADED, |above| shade(subject, above));
        patches::reduced(session, subject, &indices, patch, of_patch)?
    };
    let width = indices.0[indices.0.len() - 1].end.div_ceil(patch.columns) as usize;
    if subject.figure.origin == Origin::Lower {
        pixels.reverse();
        pixels.chunks_mut(width).for_each(<[u8]>::reverse);
    }
    let height = (pixels.len() / width) as u32;
    Ok(Bitmap { width: width as u32, height, pixels, palette: palette(subject) })
}
