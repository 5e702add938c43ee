//! What the formats in decimal digits share: a walk through a window, row by row.

use grundy_base::budget::Cost;
use grundy_base::digits::{self, Layout};
use grundy_base::error::Result;
use grundy_base::value::Value;
use grundy_base::watch::Watch;
use grundy_games::expression::Mark;
use grundy_games::game::rulesets::Graph;
use grundy_planner::table::Entries;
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

    /// How [`cell`](Self::cell) writes the numbers from this column on, if it writes them all alike. The column is not the first.
    fn layout<'l>(&'l self, _prefix: &'l [u8], _column: u64) -> Option<Layout<'l>> {
        None
    }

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
        let lengths = self.table.shape();
        if self.table.bound().is_some_and(|bound| i64::try_from(bound).is_ok()) {
            self.table.read_machine(window, wide);
            walk(&self.format, lengths, window, bytemuck::cast_slice(wide), None, bytes);
            return Ok(());
        }
        let entries = self.table.entries(watch, window)?;
        let is_marked = entries.count(Mark::Number) < window.cells();
        walk(&self.format, lengths, window, &entries.numbers, is_marked.then_some(&entries), bytes);
        Ok(())
    }
}

/// Refuses a grid whose heading, which is made in one piece, would not fit at `bytes_per_column`.
pub fn admit_heading(session: &Session, frame: &Frame, bytes_per_column: u64) -> Result<()> {
    let [_, .., columns] = frame.lengths[..] else { return Ok(()) };
    session.admit(Cost { seconds: 0.0, bytes: columns as f64 * bytes_per_column as f64 })
}

/// Spells a window of a table with these lengths. `marked` has the same cells, if some are no plain numbers.
pub fn walk<F: RowFormat>(
    format: &F,
    lengths: &[u64],
    window: &Region,
    numbers: &[i64],
    marked: Option<&Entries>,
    out: &mut Vec<u8>,
) {
    let mut rows = window.clone();
    let columns = rows.0.pop().unwrap_or(0..1);
    let row_length = lengths.last().copied().unwrap_or(1);
    let mut row = rows.origin();
    let mut cell = 0;
    let mut digits = itoa::Buffer::new();
    loop {
        if columns.start == 0 {
            format.open(&row, out);
        }
        let prefix = format.prefix(&row);
        let end = cell + (columns.end - columns.start) as usize;
        while cell < end {
            let column = columns.end - (end - cell) as u64;
            let mark = marked.map_or(Mark::Number, |entries| entries.marks[cell]);
            let is_in_run = column > 0 && mark == Mark::Number;
            if is_in_run && let Some(layout) = format.layout(&prefix, column) {
                let run = marked.map_or(end - cell, |entries| {
                    entries.marks[cell..end].iter().take_while(|&&later| later == mark).count()
                });
                layout.write(&numbers[cell..][..run], out);
                cell += run;
                continue;
            }
            let value = || marked.and_then(|entries| entries.value(cell).ok()).expect("it has one");
            let mut write = |digits: &[u8]| format.cell(&row, &prefix, column, digits, out);
            match mark {
                Mark::Number => write(digits.format(numbers[cell]).as_bytes()),
                Mark::Large => write(value().to_string().as_bytes()),
                Mark::Infinite => write(F::infinite(&value()).as_bytes()),
                Mark::Undecided => write(F::UNDECIDED),
                Mark::Skipped => write(F::SKIPPED),
                Mark::Absent => {}
            }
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

    /// Those from this index on, if they rise by a step.
    pub fn label<'l>(
        &self,
        index: u64,
        width: usize,
        after: &'l [u8],
    ) -> Option<digits::Label<'l>> {
        let Self::Small(first, step) = *self else { return None };
        Some(digits::Label { first: first + step * index, step, width, after })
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
