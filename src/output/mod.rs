//! Tables as files. Each format turns a window into bytes by itself, so windows are encoded on all cores.

mod csv;
mod json;
mod npy;
mod rows;
mod text;

use std::io::Write;
use std::str::FromStr;

use crate::engine::Region;
use crate::error::{Error, Result};
use crate::solve::{Session, Solver};
use crate::syntax::choose;
use crate::table::{Frame, Table, Windows};

/// A file format for a [`Table`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// An aligned grid, for people to read.
    Text,
    /// A header, then one row for each position.
    Csv,
    /// One object, with the cells as nested arrays.
    Json,
    /// NumPy's format, in C order, with the narrowest signed integers of 16 bits or more that hold the table.
    Npy,
}

impl Format {
    const NAMED: [(&str, Self); 4] =
        [("text", Self::Text), ("csv", Self::Csv), ("json", Self::Json), ("npy", Self::Npy)];

    /// Refuses a table that would take too long to write.
    pub(crate) fn admit(self, session: &Session, frame: &Frame) -> Result<()> {
        session.admit_pass(frame, if self == Self::Npy { 1e-9 } else { 2e-8 })
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        choose("format", text, &Self::NAMED).map_err(Error::bad_input)
    }
}

trait Encoder: Sync {
    fn header(&self) -> Vec<u8>;

    fn cells_per_window(&self) -> u64;

    fn encode(&self, window: &Region, buffers: &mut Buffers);
}

/// Used again from window to window.
#[derive(Default)]
struct Buffers {
    /// A window's bytes are these, or `narrow` as it lies in memory if there are none.
    bytes: Vec<u8>,
    narrow: Vec<u16>,
    wide: Vec<u64>,
}

impl Solver {
    /// Streams a table to `writer`, a window at a time. It needs no buffering.
    ///
    /// # Errors
    ///
    /// If writing fails or would take too long, or if a cell is too large for the format.
    pub fn write(&self, table: &Table, format: Format, mut writer: impl Write) -> Result<()> {
        stream(&self.session()?, table, format, &mut writer)
    }
}

fn stream(session: &Session, table: &Table, format: Format, writer: &mut dyn Write) -> Result<()> {
    format.admit(session, &table.frame)?;
    let encoder: Box<dyn Encoder> = match format {
        Format::Text => Box::new(text::encoder(session, table)?),
        Format::Csv => Box::new(csv::encoder(table)),
        Format::Json => Box::new(json::encoder(table)),
        Format::Npy => Box::new(npy::Npy::new(session, table)?),
    };
    let failed = |error| Error::io("write the table", error);
    writer.write_all(&encoder.header()).map_err(failed)?;
    let windows = Windows::new(table.frame.indices(), encoder.cells_per_window());
    let encode = |number, buffers: &mut Buffers| {
        buffers.bytes.clear();
        encoder.encode(&windows.get(number), buffers);
    };
    session.context.in_order(
        "writing",
        windows.count(),
        encode,
        |Buffers { bytes, narrow, .. }| {
            writer
                .write_all(if bytes.is_empty() { bytemuck::cast_slice(narrow) } else { bytes })
                .map_err(failed)
        },
    )?;
    writer.flush().map_err(failed)
}
