//! What the formats in decimal digits share: a walk through a window, row by row.

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::value::Value;
use grundy_base::watch::Watch;
use grundy_games::expression::Mark;
use grundy_games::game::rulesets::Graph;
use grundy_planner::{Region, Session};
use grundy_queries::query::{BYTES_PER_WINDOW, Frame, Label, Table};
use num_bigint::BigUint;

use super::{Buffers, Encoder};

/// The text of this many cells stays in the cache.
const MOST_CELLS_PER_WINDOW: u64 = 1 << 15;

/// A row runs along a table's last dimension. A table without dimensions is one row of one cell.
pub trait RowFormat: Sync {
    /// What stands for a cell whose formula asks about a negative heap.
    const SKIPPED: &'static [u8];
    /// And for one that the horizon leaves open.
    const UNDECIDED: &'static [u8] = b"?";

    fn infinite(value: &Value) -> String {
        value.to_string()
    }

    fn header(&self) -> Vec<u8>;

    /// Writes what comes before the first cell of a row. `row` is its index in the other dimensions.
    fn open(&self, _row: &[u64], _out: &mut Vec<u8>) {}

    /// What [`cell`](Self::cell) needs of a row, made once.
    fn prefix(&self, _row: &[u64]) -> Vec<u8> {
        Vec::new()
    }

    /// It is not called past the end of a short row.
    fn cell(&self, row: &[u64], prefix: &[u8], column: u64, digits: &[u8], out: &mut Vec<u8>);

    /// Writes what comes after the last cell of a row.
    fn close(&self, _row: &[u64], _out: &mut Vec<u8>) {}
}

pub struct Rows<'a, F> {
    pub table: &'a Table,
    pub format: F,
}

impl<F: RowFormat> Encoder for Rows<'_, F> {
    fn header(&self) -> Vec<u8> {
        self.format.header()
    }

    fn cells_per_window(&self) -> u64 {
        let bytes = self.table.frame.bytes_per_position + self.table.bytes_per_cell();
        (BYTES_PER_WINDOW / bytes).clamp(1, MOST_CELLS_PER_WINDOW)
    }

    fn encode(&self, watch: &Watch, window: &Region, buffers: &mut Buffers) -> Result<()> {
        let Buffers { bytes, wide, .. } = buffers;
        let mut digits = itoa::Buffer::new();
        if self.table.bound().is_some() {
            self.table.read_machine(window, wide);
            walk(&self.format, self.table.shape(), window, bytes, |cell, write| {
                write(digits.format(wide[cell]).as_bytes())
            });
            return Ok(());
        }
        let entries = self.table.entries(watch, window)?;
        walk(&self.format, self.table.shape(), window, bytes, |cell, write| {
            match entries.marks[cell] {
                Mark::Infinite => {
                    write(F::infinite(&entries.value(cell).expect("it is infinite")).as_bytes())
                }
                Mark::Undecided => write(F::UNDECIDED),
                Mark::Number => write(digits.format(entries.numbers[cell]).as_bytes()),
                Mark::Large => write(entries.number(cell).to_string().as_bytes()),
                Mark::Skipped => write(F::SKIPPED),
                Mark::Absent => {}
            }
        });
        Ok(())
    }
}

/// Refuses a grid whose heading, which is made in one piece, would not fit at `bytes_per_column`.
pub fn admit_heading(session: &Session, frame: &Frame, bytes_per_column: u64) -> Result<()> {
    let [_, .., columns] = frame.lengths[..] else { return Ok(()) };
    session.admit(Cost { seconds: 0.0, bytes: columns as f64 * bytes_per_column as f64 })
}

/// Spells a window of a table with these lengths. `digits` gets the number of each cell, and what writes its digits.
pub fn walk(
    format: &impl RowFormat,
    lengths: &[u64],
    window: &Region,
    out: &mut Vec<u8>,
    mut digits: impl FnMut(usize, &mut dyn FnMut(&[u8])),
) {
    let mut rows = window.clone();
    let columns = rows.0.pop().unwrap_or(0..1);
    let row_length = lengths.last().copied().unwrap_or(1);
    let mut row = rows.origin();
    let mut cell = 0;
    loop {
        if columns.start == 0 {
            format.open(&row, out);
        }
        let prefix = format.prefix(&row);
        for column in columns.clone() {
            digits(cell, &mut |digits| format.cell(&row, &prefix, column, digits, out));
            cell += 1;
        }
        if columns.end == row_length {
            format.close(&row, out);
        }
        if !rows.advance(&mut row) {
            return;
        }
    }
}

/// Spells the heaps along one dimension.
pub enum Sizes<'a> {
    /// The first size and the step. No index can make them overflow.
    Small(u64, u64),
    Large(&'a BigUint, &'a BigUint),
    Listed(&'a [BigUint]),
    /// With the format's way to write a name.
    Vertices(&'a Graph, fn(&str) -> String),
}

impl<'a> Sizes<'a> {
    pub fn along(frame: &'a Frame, escape: fn(&str) -> String) -> Vec<Self> {
        let sizes = |label| match label {
            Label::Fixed(_) | Label::Following => None,
            Label::Sizes { first, step, length } => {
                Some(match (first.try_into(), step.try_into()) {
                    (Ok(small), Ok(by)) if (first + step * length).bits() <= 64 => {
                        Self::Small(small, by)
                    }
                    _ => Self::Large(first, step),
                })
            }
            Label::Listed(sizes) => Some(Self::Listed(sizes)),
            Label::Vertices(graph) => Some(Self::Vertices(graph, escape)),
        };
        frame.labels().into_iter().filter_map(sizes).collect()
    }

    pub fn spell<R>(&self, index: u64, with: impl FnOnce(&[u8]) -> R) -> R {
        match *self {
            Self::Small(first, step) => {
                with(itoa::Buffer::new().format(first + step * index).as_bytes())
            }
            Self::Large(first, step) => with((first + step * index).to_string().as_bytes()),
            Self::Listed(sizes) => with(sizes[index as usize].to_string().as_bytes()),
            Self::Vertices(graph, escape) => with(escape(graph.name(index)).as_bytes()),
        }
    }

    /// The most characters that one of the first `length` takes.
    pub fn width(&self, length: u64) -> usize {
        let first =
            if matches!(self, Self::Vertices(..) | Self::Listed(_)) { 0 } else { length - 1 };
        (first..length).map(|index| self.spell(index, characters)).fold(0, usize::max)
    }
}

/// Of UTF-8 text.
pub fn characters(text: &[u8]) -> usize {
    let continues = |byte: u8| byte.leading_ones() == 1;
    text.iter().filter(|&&byte| !continues(byte)).count()
}
