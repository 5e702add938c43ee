//! From cells to colours, with a block of cells to each pixel.

use super::Subject;
use super::scene::{Bitmap, Colour, PAPER};
use crate::engine::{Region, Watch};
use crate::error::Result;
use crate::solve::Session;
use crate::table::Windows;

/// The colour of the greatest cell. That of the least is 1.
pub const TOP: u8 = 255;

/// Viridis, which is perceptually uniform, or for outcomes a dark P and a light N.
pub fn palette(subject: &Subject) -> Vec<Colour> {
    let colour = |shade: u8| match subject.is_outcome() {
        true if shade == 1 => [0x1b, 0x2a, 0x6b],
        true => [0xf3, 0xe6, 0xc4],
        false => colorous::VIRIDIS.eval_rational(usize::from(shade - 1), TOP.into()).into_array(),
    };
    [PAPER].into_iter().chain((1..=TOP).map(colour)).collect()
}

/// Of a mean height above the least cell.
pub fn shade(subject: &Subject, height: f64) -> u8 {
    (1.5 + height * (f64::from(TOP - 1) / subject.spread.max(1) as f64)) as u8
}

/// The last two dimensions at `slice`, or the only one as a row. Each pixel stands for `block` rows and columns.
pub fn bitmap(
    session: &Session,
    subject: &Subject,
    slice: Option<u64>,
    block: [u64; 2],
) -> Result<Bitmap> {
    let mut whole = subject.table.frame.indices();
    if let Some(slice) = slice {
        whole.0[0] = slice..slice + 1;
    }
    let row = whole.0.len().checked_sub(2);
    let last = whole.0.len() - 1;
    let rows = row.map_or(1, |row| whole.0[row].end);
    let columns = whole.0[last].end;
    let height = rows.div_ceil(block[0]);
    let width = columns.div_ceil(block[1]) as usize;
    let band = ((1 << 18) / (block[0] * columns)).max(1);
    let watch = &session.context.budget.watch;
    let produce = |number: u64, pixels: &mut Vec<u8>| {
        let mut own = whole.clone();
        let first = number * band * block[0];
        if let Some(row) = row {
            own.0[row] = first..rows.min(first + band * block[0]);
        }
        *pixels = match block {
            _ if subject.is_narrow() => {
                shaded(watch, subject, own, block, Subject::narrow_heights)?
            }
            _ => shaded(watch, subject, own, block, Subject::heights)?,
        };
        Ok(())
    };
    let mut pixels = Vec::with_capacity(width * height as usize);
    session.context.in_order("drawing", height.div_ceil(band), produce, |own| {
        pixels.append(own);
        Ok(())
    })?;
    Ok(Bitmap { width: width as u32, height: height as u32, pixels, palette: palette(subject) })
}

/// A pixel is the mean of its cells that are not blank. An outcome is P if any is, since those are few and matter most.
fn shaded<T: Copy + Into<u64>>(
    watch: &Watch,
    subject: &Subject,
    band: Region,
    block: [u64; 2],
    read: fn(&Subject, &Watch, &Region) -> Result<Vec<T>>,
) -> Result<Vec<u8>> {
    let cut = Windows::new(band.clone(), subject.table.cells_per_window(1 << 17));
    let windows = (0..cut.count()).map(|number| cut.get(number));
    if block == [1, 1] {
        let of = |height: u64| if height == 0 { 0 } else { shade(subject, (height - 1) as f64) };
        let known = Vec::from_iter((0..=subject.spread.min(1 << 14) + 1).map(of));
        let mut pixels = Vec::new();
        for window in windows {
            let heights = read(subject, watch, &window)?.into_iter().map(T::into);
            pixels.extend(
                heights.map(|own| known.get(own as usize).copied().unwrap_or_else(|| of(own))),
            );
        }
        return Ok(pixels);
    }
    let row = band.0.len() - 2;
    let last = band.0.len() - 1;
    let sides = band.sides();
    let first = band.0[row].start;
    let width = sides[last].div_ceil(block[1]) as usize;
    // For each pixel, the sum of its cells' heights above the least, and how many there are.
    let mut totals = vec![(0.0, 0.0); width * sides[row].div_ceil(block[0]) as usize];
    let mut sums = Vec::<u64>::new();
    let mut blanks = Vec::<u64>::new();
    for window in windows {
        let heights = read(subject, watch, &window)?;
        let columns = window.0[last].clone();
        let length = (columns.end - columns.start) as usize;
        let mut rows = 0;
        sums.resize(length, 0);
        blanks.resize(if subject.is_narrow() { 0 } else { length }, 0);
        // Rows are added up first, which goes in vectors.
        for (number, heights) in window.0[row].clone().zip(heights.chunks(length)) {
            sums.iter_mut().zip(heights).for_each(|(sum, &own)| *sum += own.into());
            blanks
                .iter_mut()
                .zip(heights)
                .for_each(|(count, &own)| *count += u64::from(own.into() == 0));
            rows += 1;
            let is_full = (rows + 1u64).checked_mul(subject.spread + 1).is_none();
            if (number + 1) % block[0] == 0 || number + 1 == window.0[row].end || is_full {
                let pixel = ((number - first) / block[0]) as usize * width
                    + (columns.start / block[1]) as usize;
                let mut start = 0;
                let mut end = (block[1] - columns.start % block[1]) as usize;
                for total in &mut totals[pixel..] {
                    let own = start..end.min(length);
                    let count = rows * own.len() as u64
                        - blanks.get(own.clone()).map_or(0, |own| own.iter().sum());
                    let sum = sums[own].iter().map(|&sum| u128::from(sum)).sum::<u128>()
                        - u128::from(count);
                    total.0 += (sum >> 62) as i64 as f64 * 2f64.powi(62)
                        + (sum as i64 & (i64::MAX >> 1)) as f64;
                    total.1 += count as i64 as f64;
                    if end >= length {
                        break;
                    }
                    start = end;
                    end += block[1] as usize;
                }
                sums.fill(0);
                blanks.fill(0);
                rows = 0;
            }
        }
    }
    let is_outcome = subject.is_outcome();
    let colour = |(sum, count): (f64, f64)| match count {
        0.0 => 0,
        _ if is_outcome && sum < count => 1,
        _ => shade(subject, sum / count),
    };
    Ok(totals.into_iter().map(colour).collect())
}
