//! From cells to colours, with a block of cells to each pixel.

use super::Subject;
use super::scene::{Bitmap, Colour, PAPER};
use crate::engine::Region;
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
    let (row, last) = (whole.0.len().checked_sub(2), whole.0.len() - 1);
    let (rows, columns) = (row.map_or(1, |row| whole.0[row].end), whole.0[last].end);
    let (height, width) = (rows.div_ceil(block[0]), columns.div_ceil(block[1]) as usize);
    let band = ((1 << 16) / (block[0] * columns)).max(1);
    let produce = |number: u64, pixels: &mut Vec<u8>| {
        let (mut own, first) = (whole.clone(), number * band * block[0]);
        if let Some(row) = row {
            own.0[row] = first..rows.min(first + band * block[0]);
        }
        *pixels = match block {
            [1, 1] => one_to_one(subject, own),
            _ => reduced(subject, own, block, width),
        };
    };
    let mut pixels = Vec::with_capacity(width * height as usize);
    session.context.in_order("drawing", height.div_ceil(band), produce, |own| {
        pixels.append(own);
        Ok(())
    })?;
    Ok(Bitmap { width: width as u32, height: height as u32, pixels, palette: palette(subject) })
}

fn windows(band: Region) -> impl Iterator<Item = Region> {
    let windows = Windows::new(band, 1 << 16);
    (0..windows.count()).map(move |number| windows.get(number))
}

fn one_to_one(subject: &Subject, band: Region) -> Vec<u8> {
    let of = |height: u64| if height == 0 { 0 } else { shade(subject, (height - 1) as f64) };
    let known: Vec<_> = (0..=subject.spread.min(8192) + 1).map(of).collect();
    let mut pixels = Vec::new();
    for window in windows(band) {
        let heights = subject.heights(&window).into_iter();
        pixels.extend(
            heights.map(|height| known.get(height as usize).copied().unwrap_or_else(|| of(height))),
        );
    }
    pixels
}

/// A pixel is the mean of its cells that are not blank. An outcome is P if any is, since those are few and matter most.
fn reduced(subject: &Subject, band: Region, block: [u64; 2], width: usize) -> Vec<u8> {
    let (row, last) = (band.0.len() - 2, band.0.len() - 1);
    let (first, height) = (band.0[row].start, band.sides()[row].div_ceil(block[0]));
    let mut totals = vec![(0u128, 0u64); width * height as usize];
    // This many heights cannot overflow a word.
    let most_rows = (u64::MAX / (subject.spread + 1)).min(1 << 16);
    let (mut sums, mut counts) = (Vec::<u64>::new(), Vec::<u64>::new());
    for window in windows(band) {
        let (heights, columns) = (subject.heights(&window), window.0[last].clone());
        let length = (columns.end - columns.start) as usize;
        sums.resize(length, 0);
        counts.resize(length, 0);
        // Rows are added up first, which goes in vectors.
        for (number, heights) in window.0[row].clone().zip(heights.chunks(length)) {
            for ((sum, count), &height) in sums.iter_mut().zip(&mut counts).zip(heights) {
                (*sum, *count) = (*sum + height, *count + (height.wrapping_neg() >> 63));
            }
            let next = number + 1;
            if next % block[0] == 0 || next % most_rows == 0 || next == window.0[row].end {
                let mut pixel = ((number - first) / block[0]) as usize * width
                    + (columns.start / block[1]) as usize;
                let mut left = block[1] - columns.start % block[1];
                for (sum, count) in sums.iter_mut().zip(&mut counts) {
                    totals[pixel].0 += u128::from(std::mem::take(sum));
                    totals[pixel].1 += std::mem::take(count);
                    (pixel, left) =
                        if left == 1 { (pixel + 1, block[1]) } else { (pixel, left - 1) };
                }
            }
        }
    }
    let colour = |(sum, count): (u128, u64)| match (sum - u128::from(count), subject.is_outcome()) {
        _ if count == 0 => 0,
        (wins, true) => {
            if wins < count.into() {
                1
            } else {
                TOP
            }
        }
        (sum, false) => shade(
            subject,
            u64::try_from(sum).map_or_else(|_| sum as f64, |sum| sum as f64) / count as f64,
        ),
    };
    totals.into_iter().map(colour).collect()
}
