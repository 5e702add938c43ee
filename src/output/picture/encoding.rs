//! The PNG file of some pixels. Compressing takes most of a picture's time, so bands of rows go to all threads.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use png::chunk::IDAT;
use simd_adler32::Adler32;

use super::scene::{Bitmap, Colour};
use crate::engine::Context;
use crate::error::{Error, Result};

const BAND_BYTES: usize = 1 << 18;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x9c];
const EMPTY_LAST_BLOCK: [u8; 2] = [0x03, 0x00];
/// The filter that takes from each byte the one above it.
const UP: u8 = 2;

#[derive(Default)]
struct Band {
    filtered: Vec<u8>,
    compressed: Option<io::Result<Vec<u8>>>,
}

/// A blank pixel is transparent.
pub fn bitmap(context: &Context, bitmap: &Bitmap) -> Result<Vec<u8>> {
    let mut info = png::Info::with_size(bitmap.width, bitmap.height);
    info.color_type = png::ColorType::Indexed;
    info.palette = Some(bitmap.palette.as_flattened().into());
    info.trns = Some(vec![0].into());
    encoded(context, info, &bitmap.pixels)
}

pub fn colours(context: &Context, [width, height]: [u32; 2], pixels: &[Colour]) -> Result<Vec<u8>> {
    let mut info = png::Info::with_size(width, height);
    info.color_type = png::ColorType::Rgb;
    encoded(context, info, pixels.as_flattened())
}

fn failed(cause: impl Into<io::Error>) -> Error {
    Error::io("encode the picture", cause.into())
}

fn encoded(context: &Context, info: png::Info, data: &[u8]) -> Result<Vec<u8>> {
    let (height, length) = (info.height as usize, info.raw_row_length() - 1);
    let (mut file, mut checksum) = (Vec::new(), Adler32::new());
    let encoder = png::Encoder::with_info(&mut file, info).map_err(failed)?;
    let mut writer = encoder.write_header().map_err(failed)?;
    let (rows, blank) = (BAND_BYTES.div_ceil(length), vec![0; length]);
    let row = |number: usize| &data[number * length..][..length];
    let produce = |number: u64, band: &mut Band| {
        band.filtered.clear();
        for number in (number as usize * rows..height).take(rows) {
            let above = number.checked_sub(1).map_or(&blank[..], row);
            band.filtered.push(UP);
            band.filtered.extend(row(number).iter().zip(above).map(|(x, y)| x.wrapping_sub(*y)));
        }
        band.compressed = Some(compressed(&band.filtered));
    };
    writer.write_chunk(IDAT, &ZLIB_HEADER).map_err(failed)?;
    context.in_order("encoding", height.div_ceil(rows) as u64, produce, |band| {
        checksum.write(&band.filtered);
        let compressed = band.compressed.take().transpose().map_err(failed)?;
        writer.write_chunk(IDAT, &compressed.unwrap_or_default()).map_err(failed)
    })?;
    let end = [&EMPTY_LAST_BLOCK[..], &checksum.finish().to_be_bytes()].concat();
    writer.write_chunk(IDAT, &end).and_then(|()| writer.finish()).map_err(failed)?;
    Ok(file)
}

/// Flushed but not finished, so that it ends on a whole byte and the next band can follow.
fn compressed(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    encoder.flush()?;
    Ok(std::mem::take(encoder.get_mut()))
}
