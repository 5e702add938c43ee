//! The pixels of a map: one for each cell, or one for each patch of cells.

use std::ops::Range;

use grundy_base::error::Result;
use grundy_base::watch::Watch;
use grundy_planner::table::Windows;
use grundy_planner::{Region, Session};

use super::subject::{BLANK, SPREAD_LIMIT, Subject, WINDOW_CELLS};

/// About how many cells one thread shades at a time. They make a *band* of whole rows of pixels.
const BAND_CELLS: u64 = 1 << 18;

/// The cells that one pixel stands for.
#[derive(Clone, Copy, PartialEq)]
pub struct Patch {
    pub rows: u64,
    pub columns: u64,
}

impl Patch {
    pub const ONE_CELL: Self = Self { rows: 1, columns: 1 };
}

/// What the cells of one patch come to.
#[derive(Clone, Copy, Default)]
pub struct Mixture {
    /// How many are blank, and how many are not.
    pub blank: f64,
    pub filled: f64,
    /// Of how far they lie above the least cell.
    pub sum: f64,
    /// In a map of outcomes, how many are P, N and D.
    pub outcomes: [f64; 3],
}

impl Mixture {
    /// None if every cell is blank.
    pub fn mean(&self) -> Option<f64> {
        (self.filled > 0.0).then(|| self.sum / self.filled)
    }
}

/// What takes in the heights of a band, window by window.
trait Pixels {
    fn add_window<T: Copy + Into<u64>>(&mut self, window: &Region, heights: &[T]);
}

/// A pixel for each cell of one map, from its height.
pub fn cells<P: Send>(
    session: &Session,
    subject: &Subject,
    map: &Region,
    pixel: impl Fn(u64) -> P + Sync,
) -> Result<Vec<P>> {
    let watch = &session.context.budget.watch;
    in_bands(session, map, 1, |band| {
        Ok(read(watch, subject, band, Cells { pixel: &pixel, pixels: Vec::new() })?.pixels)
    })
}

/// A pixel for each patch of one map.
pub fn reduced<P: Send>(
    session: &Session,
    subject: &Subject,
    map: &Region,
    patch: Patch,
    pixel: impl Fn(&Mixture) -> P + Sync,
) -> Result<Vec<P>> {
    let watch = &session.context.budget.watch;
    in_bands(session, map, patch.rows, |band| {
        let grid = Grid::new(band, patch);
        Ok(if subject.is_outcome() {
            let counts = vec![[0; 4]; grid.pixels];
            let counts = read(watch, subject, band, Outcomes { counts, grid })?.counts;
            let mixture = |counts: [u64; 4]| {
                let [blank, lost, won, drawn] = counts.map(|count| count as f64);
                let outcomes = [lost, won, drawn];
                Mixture { blank, filled: lost + won + drawn, sum: won + 2.0 * drawn, outcomes }
            };
            counts.into_iter().map(|counts| pixel(&mixture(counts))).collect()
        } else {
            read(watch, subject, band, Means::new(subject, grid))?
                .totals
                .iter()
                .map(&pixel)
                .collect()
        })
    })
}

/// The pixels of all bands, which are made on all threads. A lone range is one row.
fn in_bands<P: Send>(
    session: &Session,
    map: &Region,
    rows_per_pixel: u64,
    pixels_of: impl Fn(&Region) -> Result<Vec<P>> + Sync,
) -> Result<Vec<P>> {
    let row_axis = map.0.len().checked_sub(2);
    let rows = row_axis.map_or(1, |axis| map.0[axis].end);
    let columns = map.0[map.0.len() - 1].end;
    let rows_per_band = (BAND_CELLS / (rows_per_pixel * columns)).max(1) * rows_per_pixel;
    let produce = |number: u64, pixels: &mut Vec<P>| {
        let mut band = map.clone();
        if let Some(axis) = row_axis {
            band.0[axis] = number * rows_per_band..rows.min((number + 1) * rows_per_band);
        }
        pixels_of(&band).map(|made| *pixels = made)
    };
    let mut pixels = Vec::new();
    session.context.in_order("drawing", rows.div_ceil(rows_per_band), produce, |band| {
        pixels.append(band);
        Ok(())
    })?;
    Ok(pixels)
}

fn read<P: Pixels>(watch: &Watch, subject: &Subject, band: &Region, mut pixels: P) -> Result<P> {
    for window in
        Windows::new(band.clone(), subject.table.cells_per_window(2 * WINDOW_CELLS)).iter()
    {
        match subject.is_narrow() {
            true => pixels.add_window(&window, &subject.narrow_heights(watch, &window)?),
            false => pixels.add_window(&window, &subject.heights(watch, &window)?),
        }
    }
    Ok(pixels)
}

struct Cells<P, F> {
    pixel: F,
    pixels: Vec<P>,
}

impl<P, F: Fn(u64) -> P> Pixels for Cells<P, F> {
    fn add_window<T: Copy + Into<u64>>(&mut self, _: &Region, heights: &[T]) {
        self.pixels.extend(heights.iter().map(|&height| (self.pixel)(height.into())));
    }
}

/// How the pixels of a band lie.
#[derive(Clone, Copy)]
struct Grid {
    patch: Patch,
    first_row: u64,
    width: usize,
    pixels: usize,
}

fn rows_and_columns(region: &Region) -> &[Range<u64>; 2] {
    region.0.last_chunk().expect("a map has rows and columns")
}

impl Grid {
    fn new(band: &Region, patch: Patch) -> Self {
        let [rows, columns] = rows_and_columns(band);
        let width = columns.end.div_ceil(patch.columns) as usize;
        let height = (rows.end - rows.start).div_ceil(patch.rows) as usize;
        Self { patch, first_row: rows.start, width, pixels: width * height }
    }

    /// Each pixel that has some of these columns of a row, with those, counted from the first.
    fn pixels_in(
        self,
        row: u64,
        columns: &Range<u64>,
    ) -> impl Iterator<Item = (usize, Range<usize>)> {
        let Range { start, end } = *columns;
        let wide = self.patch.columns;
        let first_of_row = ((row - self.first_row) / self.patch.rows) as usize * self.width;
        (start / wide..end.div_ceil(wide)).map(move |column| {
            let [from, to] =
                [column, column + 1].map(|edge| ((edge * wide).clamp(start, end) - start) as usize);
            (first_of_row + column as usize, from..to)
        })
    }
}

struct Outcomes {
    grid: Grid,
    /// For each pixel, how many of its cells have each height.
    counts: Vec<[u64; 4]>,
}

impl Pixels for Outcomes {
    fn add_window<T: Copy + Into<u64>>(&mut self, window: &Region, heights: &[T]) {
        let [rows, columns] = rows_and_columns(window);
        for (row, heights) in
            rows.clone().zip(heights.chunks((columns.end - columns.start) as usize))
        {
            for (pixel, columns) in self.grid.pixels_in(row, columns) {
                // The four counts share a word, 16 bits to each, so that a cell takes a shift and a sum.
                for heights in heights[columns].chunks(u16::MAX.into()) {
                    let packed: u64 = heights.iter().map(|&height| 1 << (16 * height.into())).sum();
                    for (height, count) in self.counts[pixel].iter_mut().enumerate() {
                        *count += packed >> (16 * height) & u64::from(u16::MAX);
                    }
                }
            }
        }
    }
}

/// The pixels of a band, while their cells are added up.
///
/// To add each cell to its pixel would take a division and a scattered write. So the rows of a patch are first added
/// column by column, which goes in vectors, and only those sums are dealt out to the pixels.
struct Means<'a> {
    subject: &'a Subject<'a>,
    grid: Grid,
    totals: Vec<Mixture>,
    /// For each column, the heights and the blank cells of the rows that have not been dealt out yet.
    sums: Vec<u64>,
    blanks: Vec<u64>,
    pending_rows: u64,
}

impl<'a> Means<'a> {
    fn new(subject: &'a Subject, grid: Grid) -> Self {
        let totals = vec![Mixture::default(); grid.pixels];
        Self { subject, grid, totals, sums: Vec::new(), blanks: Vec::new(), pending_rows: 0 }
    }

    /// Moves the sums of these columns to the pixels of `row`.
    fn deal_out(&mut self, row: u64, columns: &Range<u64>) {
        for (pixel, columns) in self.grid.pixels_in(row, columns) {
            let blanks = self.blanks.get(columns.clone()).map_or(0, |blanks| blanks.iter().sum());
            let count = self.pending_rows * columns.len() as u64 - blanks;
            let heights: u128 = self.sums[columns].iter().map(|&sum| u128::from(sum)).sum();
            // The least cell has the height 1.
            self.totals[pixel].sum += to_float(heights - u128::from(count));
            self.totals[pixel].filled += count as i64 as f64;
            self.totals[pixel].blank += blanks as i64 as f64;
        }
        self.sums.fill(0);
        self.blanks.fill(0);
        self.pending_rows = 0;
    }
}

impl Pixels for Means<'_> {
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
            if (row + 1) % self.grid.patch.rows == 0 || row + 1 == rows.end || is_full {
                self.deal_out(row, columns);
            }
        }
    }
}

/// In two parts, since a processor converts only signed words in one instruction.
fn to_float(number: u128) -> f64 {
    let unit = u128::from(SPREAD_LIMIT);
    (number / unit) as i64 as f64 * SPREAD_LIMIT as f64 + (number % unit) as i64 as f64
}
