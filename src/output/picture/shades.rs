//! From cells to colours, with a patch of cells to each pixel.

use std::ops::Range;

use super::scene::{Bitmap, Colour, PAPER};
use super::{BLANK, SPREAD_LIMIT, Subject, WINDOW_CELLS};
use crate::engine::Region;
use crate::error::Result;
use crate::solve::Session;
use crate::table::Windows;

/// The shades, which are places in the palette: of a blank pixel, of the least cell and of the greatest.
const UNSHADED: u8 = 0;
const BOTTOM: u8 = 1;
const TOP: u8 = 255;
const DARK_BLUE: Colour = [0x1b, 0x2a, 0x6b];
const CREAM: Colour = [0xf3, 0xe6, 0xc4];
/// About how many cells one thread shades at a time. They make a *band* of whole rows of pixels.
const BAND_CELLS: u64 = 1 << 18;
/// The shades of so many heights are worked out beforehand.
const LISTED_HEIGHTS: u64 = 1 << 14;

/// The cells that one pixel stands for.
#[derive(Clone, Copy, PartialEq)]
pub struct Patch {
    pub rows: u64,
    pub columns: u64,
}

impl Patch {
    pub const ONE_CELL: Self = Self { rows: 1, columns: 1 };
}

/// Viridis, which is perceptually uniform, or for outcomes a dark P and a light N.
pub fn palette(subject: &Subject) -> Vec<Colour> {
    let colour = |shade: u8| match shade {
        BOTTOM if subject.is_outcome() => DARK_BLUE,
        _ if subject.is_outcome() => CREAM,
        _ => colorous::VIRIDIS.eval_rational((shade - BOTTOM).into(), TOP.into()).into_array(),
    };
    [PAPER].into_iter().chain((BOTTOM..=TOP).map(colour)).collect()
}

/// The nearest shade to what lies this far above the least cell.
pub fn shade(subject: &Subject, above: f64) -> u8 {
    let shades_per_unit = f64::from(TOP - BOTTOM) / subject.spread.max(1) as f64;
    (f64::from(BOTTOM) + 0.5 + above * shades_per_unit) as u8
}

/// The last two dimensions at `slice`, or the only one as a row.
pub fn bitmap(
    session: &Session,
    subject: &Subject,
    slice: Option<u64>,
    patch: Patch,
) -> Result<Bitmap> {
    let mut whole = subject.table.frame.indices();
    if let Some(slice) = slice {
        whole.0[0] = slice..slice + 1;
    }
    let row_axis = whole.0.len().checked_sub(2);
    let rows = row_axis.map_or(1, |axis| whole.0[axis].end);
    let columns = whole.0[whole.0.len() - 1].end;
    let rows_per_band = (BAND_CELLS / (patch.rows * columns)).max(1) * patch.rows;
    let watch = &session.context.budget.watch;
    let shade_band = |number: u64, pixels: &mut Vec<u8>| {
        let mut band = whole.clone();
        if let Some(axis) = row_axis {
            band.0[axis] = number * rows_per_band..rows.min((number + 1) * rows_per_band);
        }
        *pixels = if subject.is_narrow() {
            shaded(subject, &band, patch, |window| subject.narrow_heights(watch, window))?
        } else {
            shaded(subject, &band, patch, |window| subject.heights(watch, window))?
        };
        Ok(())
    };
    let width = columns.div_ceil(patch.columns);
    let height = rows.div_ceil(patch.rows);
    let mut pixels = Vec::with_capacity((width * height) as usize);
    session.context.in_order("drawing", rows.div_ceil(rows_per_band), shade_band, |band| {
        pixels.append(band);
        Ok(())
    })?;
    Ok(Bitmap { width: width as u32, height: height as u32, pixels, palette: palette(subject) })
}

/// The pixels of a band. `heights` reads a window of it.
fn shaded<T: Copy + Into<u64>>(
    subject: &Subject,
    band: &Region,
    patch: Patch,
    heights: impl Fn(&Region) -> Result<Vec<T>>,
) -> Result<Vec<u8>> {
    let windows = Windows::new(band.clone(), subject.table.cells_per_window(2 * WINDOW_CELLS));
    if patch != Patch::ONE_CELL {
        let mut means = Means::new(subject, band, patch);
        for window in windows.iter() {
            means.add_window(&window, &heights(&window)?);
        }
        return Ok(means.into_shades());
    }
    let of_height =
        |height| if height == BLANK { UNSHADED } else { shade(subject, (height - 1) as f64) };
    let listed: Vec<_> = (0..=subject.spread.min(LISTED_HEIGHTS) + 1).map(of_height).collect();
    let of_cell =
        |height: u64| listed.get(height as usize).copied().unwrap_or_else(|| of_height(height));
    let mut pixels = Vec::new();
    for window in windows.iter() {
        pixels.extend(heights(&window)?.into_iter().map(T::into).map(of_cell));
    }
    Ok(pixels)
}

/// The cells of one pixel that are not blank.
#[derive(Clone, Copy, Default)]
struct Total {
    /// Of how far they lie above the least cell.
    sum: f64,
    count: f64,
}

/// The pixels of a band, while their cells are added up.
///
/// To add each cell to its pixel would take a division and a scattered write. So the rows of a patch are first added
/// column by column, which goes in vectors, and only those sums are dealt out to the pixels.
struct Means<'a> {
    subject: &'a Subject,
    patch: Patch,
    first_row: u64,
    width: usize,
    totals: Vec<Total>,
    /// For each column, the heights and the blank cells of the rows that have not been dealt out yet.
    sums: Vec<u64>,
    blanks: Vec<u64>,
    pending_rows: u64,
}

fn rows_and_columns(region: &Region) -> &[Range<u64>; 2] {
    region.0.last_chunk().expect("a map has rows and columns")
}

impl<'a> Means<'a> {
    fn new(subject: &'a Subject, band: &Region, patch: Patch) -> Self {
        let [rows, columns] = rows_and_columns(band);
        let width = columns.end.div_ceil(patch.columns) as usize;
        let height = (rows.end - rows.start).div_ceil(patch.rows) as usize;
        Self {
            subject,
            patch,
            first_row: rows.start,
            width,
            totals: vec![Total::default(); width * height],
            sums: Vec::new(),
            blanks: Vec::new(),
            pending_rows: 0,
        }
    }

    fn add_window<T: Copy + Into<u64>>(&mut self, window: &Region, heights: &[T]) {
        let [rows, columns] = rows_and_columns(window);
        let length = (columns.end - columns.start) as usize;
        let may_be_blank = !self.subject.is_narrow();
        self.sums.resize(length, 0);
        self.blanks.resize(if may_be_blank { length } else { 0 }, 0);
        for (row, heights) in rows.clone().zip(heights.chunks(length)) {
            self.sums.iter_mut().zip(heights).for_each(|(sum, &height)| *sum += height.into());
            for (blanks, &height) in self.blanks.iter_mut().zip(heights) {
                *blanks += u64::from(height.into() == BLANK);
            }
            self.pending_rows += 1;
            let is_full = (self.pending_rows + 1).checked_mul(self.subject.spread + 1).is_none();
            if (row + 1) % self.patch.rows == 0 || row + 1 == rows.end || is_full {
                self.deal_out(row, columns.start);
            }
        }
    }

    /// Moves the sums of the columns to the pixels of `row`.
    fn deal_out(&mut self, row: u64, first_column: u64) {
        let Patch { rows: tall, columns: wide } = self.patch;
        let first_pixel =
            ((row - self.first_row) / tall) as usize * self.width + (first_column / wide) as usize;
        let length = self.sums.len();
        let mut start = 0;
        let mut end = (wide - first_column % wide) as usize;
        for total in &mut self.totals[first_pixel..] {
            let columns = start..end.min(length);
            let blanks = self.blanks.get(columns.clone()).map_or(0, |blanks| blanks.iter().sum());
            let count = self.pending_rows * columns.len() as u64 - blanks;
            let heights: u128 = self.sums[columns].iter().map(|&sum| u128::from(sum)).sum();
            // The least cell has the height 1.
            total.sum += to_float(heights - u128::from(count));
            total.count += count as i64 as f64;
            if end >= length {
                break;
            }
            start = end;
            end += wide as usize;
        }
        self.sums.fill(0);
        self.blanks.fill(0);
        self.pending_rows = 0;
    }

    /// A pixel is the mean of its cells. An outcome is P if any of them is, since those are few and matter most.
    fn into_shades(self) -> Vec<u8> {
        let is_outcome = self.subject.is_outcome();
        let of_total = |Total { sum, count }| match count {
            0.0 => UNSHADED,
            _ if is_outcome && sum < count => BOTTOM,
            _ => shade(self.subject, sum / count),
        };
        self.totals.into_iter().map(of_total).collect()
    }
}

/// In two parts, since a processor converts only signed words in one instruction.
fn to_float(number: u128) -> f64 {
    let unit = u128::from(SPREAD_LIMIT);
    (number / unit) as i64 as f64 * SPREAD_LIMIT as f64 + (number % unit) as i64 as f64
}
