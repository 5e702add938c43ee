//! The PNG file of some pixels.

use std::io::{self, Write};

use grundy_base::error::{Error, Result};
use grundy_planner::Context;

use super::scene::{Bitmap, Colour};

/// The monitor hears of the work after each piece of this size.
const BYTES_PER_REPORT: usize = 1 << 18;

/// With a palette, a blank pixel is transparent.
pub fn bitmap(context: &Context, bitmap: &Bitmap) -> Result<Vec<u8>> {
    let Some(palette) = &bitmap.palette else {
        return colours(context, [bitmap.width, bitmap.height], bitmap.pixels.as_chunks().0);
    };
    let mut info = png::Info::with_size(bitmap.width, bitmap.height);
    info.color_type = png::ColorType::Indexed;
    info.palette = Some(palette.as_flattened().into());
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
    let mut file = Vec::new();
    let mut encoder = png::Encoder::with_info(&mut file, info).map_err(failed)?;
    // A row of a table is much like the one above it.
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header().map_err(failed)?;
    let mut rows = writer.stream_writer_with_size(BYTES_PER_REPORT).map_err(failed)?;
    for (number, piece) in data.chunks(BYTES_PER_REPORT).enumerate() {
        context.report("encoding", Some((number * BYTES_PER_REPORT) as f64 / data.len() as f64))?;
        rows.write_all(piece).map_err(failed)?;
    }
    rows.finish().map_err(failed)?;
    writer.finish().map_err(failed)?;
    Ok(file)
}
