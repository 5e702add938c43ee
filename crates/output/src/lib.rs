//! Tables as files. Each format turns a window into bytes by itself, so windows are encoded on all cores.

mod csv;
mod json;
mod latex;
mod latex_symbols;
mod list;
mod npy;
mod oeis;
mod periods;
mod quotient;
mod rows;
mod solved;
mod streamed;
mod text;

use std::fmt;
use std::io::{self, Write};
use std::str::FromStr;

use grundy_base::error::{Error, Result};
use grundy_base::watch::Watch;
use grundy_games::game::Heap;
use grundy_games::syntax::choose;
use grundy_planner::table::Windows;
use grundy_planner::tuning::passes;
use grundy_planner::{Configuration, Region, Session};
use grundy_queries::query::{Frame, HoldsNames, Label, Table, tabulate};
use num_bigint::BigInt;

pub use self::list::{Listed, write_count, write_list};
pub use self::npy::Npy;
pub use self::periods::write_periods;
pub use self::quotient::admit_quotient;
pub use self::solved::Notation;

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
    /// A `tabular` that needs no package.
    Latex,
    /// A b-file for the OEIS: an index and a term on each line. A square is read by its complete antidiagonals,
    /// and a triangle by rows.
    Bfile,
    /// The same terms on one line, with commas.
    Terms,
}

/// The way along each antidiagonal of a square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Order {
    /// T(0,0), T(0,1), T(1,0), …
    #[default]
    Descending,
    /// T(0,0), T(1,0), T(0,1), …
    Ascending,
}

/// A [`Format`], with the choices that sequences and counts leave open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Style {
    pub(crate) format: Format,
    pub(crate) offset: Option<BigInt>,
    pub(crate) order: Order,
    pub(crate) is_cumulative: bool,
}

impl Format {
    const NAMED: [(&str, Self); 7] = [
        ("text", Self::Text),
        ("csv", Self::Csv),
        ("json", Self::Json),
        ("npy", Self::Npy),
        ("latex", Self::Latex),
        ("bfile", Self::Bfile),
        ("terms", Self::Terms),
    ];

    pub(crate) fn remarks(self, frame: &Frame) -> Vec<String> {
        let labels = frame.labels();
        let names = labels.iter().flat_map(|label| {
            let (graph, vertex) = match label {
                Label::Vertices(graph) => (Some(graph), None),
                Label::Fixed(Heap::Vertex(name)) => (None, Some(name.as_str())),
                _ => (None, None),
            };
            graph.into_iter().flat_map(|graph| graph.names()).chain(vertex)
        });
        match self {
            Self::Csv => csv::remarks(names),
            Self::Latex => latex::remarks(names),
            _ => Vec::new(),
        }
    }

    pub(crate) fn is_sequence(self) -> bool {
        matches!(self, Self::Bfile | Self::Terms)
    }
}

impl HoldsNames for Format {
    fn remarks_on(self, frame: &Frame) -> Vec<String> {
        self.remarks(frame)
    }
}

impl From<Format> for Style {
    fn from(format: Format) -> Self {
        Self { format, offset: None, order: Order::default(), is_cumulative: false }
    }
}

impl Style {
    /// Starts the index here, and not at the first size of the one range, or at 0 for an array.
    #[must_use]
    pub fn offset(self, first: BigInt) -> Self {
        Self { offset: Some(first), ..self }
    }

    /// Reads a square in this order.
    #[must_use]
    pub fn order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// With `true`, a count by a quantity is of the positions that have each value or a lesser one.
    #[must_use]
    pub fn cumulative(self, is_cumulative: bool) -> Self {
        Self { is_cumulative, ..self }
    }

    /// The fewest bytes that a table can take, once it is [admitted](Self::admit).
    #[doc(hidden)]
    pub fn least_bytes(&self, session: &Session, frame: &Frame) -> Result<u64> {
        /// A digit and what parts it from the next, or NumPy's narrowest integer.
        const BYTES_PER_CELL: u64 = 2;
        self.admit(session, frame)?;
        let leaves_cells_out = frame.is_ragged() || self.format.is_sequence();
        Ok(if leaves_cells_out { 0 } else { BYTES_PER_CELL * frame.indices().cells() })
    }

    /// Refuses a table that the format cannot hold, or that would take too long to write.
    pub(crate) fn admit(&self, session: &Session, frame: &Frame) -> Result<()> {
        match self.format {
            Format::Npy if frame.is_ragged() => {
                return Err(Error::bad_input(
                    "npy needs rows of one length; csv and json hold a triangle",
                ));
            }
            Format::Bfile | Format::Terms => oeis::admit(frame, self.order)?,
            _ => {}
        }
        let seconds_per_cell = match self.format {
            Format::Npy => passes::SECONDS_TO_WRITE_AS_BYTES,
            _ => passes::SECONDS_TO_WRITE_AS_DIGITS,
        };
        frame.admit_pass(session, seconds_per_cell)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMED.iter().find(|(_, format)| format == self).ok_or(fmt::Error)?.0)
    }
}

impl FromStr for Order {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        choose("order", text, &[("descending", Self::Descending), ("ascending", Self::Ascending)])
            .map_err(Error::bad_input)
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        choose("format", text, &Self::NAMED).map_err(Error::bad_input)
    }
}

pub trait Encoder: Sync {
    fn header(&self) -> Vec<u8>;

    fn cells_per_window(&self) -> u64;

    fn encode(&self, watch: &Watch, window: &Region, buffers: &mut Buffers) -> Result<()>;
}

const MOST_BYTES_KEPT: usize = 1 << 21;

/// Used again from window to window.
#[derive(Default)]
pub struct Buffers {
    /// A window's bytes are these, or `narrow` as it lies in memory if there are none.
    bytes: Vec<u8>,
    narrow: Vec<u16>,
    wide: Vec<u64>,
}

fn failed(error: io::Error) -> Error {
    Error::io("write the table", error)
}

pub fn write(
    session: &Session,
    table: &Table,
    style: &Style,
    writer: &mut dyn Write,
) -> Result<()> {
    style.admit(session, &table.frame)?;
    let encoder: Box<dyn Encoder> = match style.format {
        Format::Text => Box::new(text::encoder(session, table)?),
        Format::Csv => Box::new(csv::encoder(table)),
        Format::Json => Box::new(json::encoder(table)),
        Format::Npy => Box::new(Npy::new(session, table, size_of::<i16>())??),
        Format::Latex => Box::new(latex::encoder(session, table)?),
        Format::Bfile | Format::Terms => return oeis::write(session, table, style, writer),
    };
    writer.write_all(&encoder.header()).map_err(failed)?;
    write_cells(session, table, &*encoder, writer)
}

/// Computes a table and writes it, and gives its [remarks](Table::remarks).
pub fn write_table(
    configuration: &Configuration,
    frame: Frame,
    style: &Style,
    writer: &mut dyn Write,
) -> Result<Vec<String>> {
    let session = configuration.session()?;
    style.admit(&session, &frame)?;
    let remarks = style.format.remarks(&frame);
    if !streamed::write(&session, &frame, style, writer)? {
        let table = tabulate(&session, frame)?;
        write(&configuration.session()?, &table, style, writer)?;
    }
    Ok(remarks)
}

pub fn write_cells(
    session: &Session,
    table: &Table,
    encoder: &dyn Encoder,
    writer: &mut dyn Write,
) -> Result<()> {
    let windows = Windows::new(table.frame.indices(), encoder.cells_per_window());
    let watch = &session.context.budget.watch;
    let encode = |number, buffers: &mut Buffers| {
        buffers.bytes.clear();
        // The window before may have had the heading of a wide grid.
        buffers.bytes.shrink_to(MOST_BYTES_KEPT);
        encoder.encode(watch, &windows.get(number), buffers)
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
