//! What the formats in decimal digits share: a walk through a window, row by row.

use num_bigint::BigUint;

use super::{Buffers, Encoder};
use crate::engine::Region;
use crate::game::rulesets::Graph;
use crate::table::{Frame, Label, Table};

/// A row runs along a table's last dimension. A table without dimensions is one row of one cell.
pub trait RowFormat: Sync {
    fn header(&self) -> Vec<u8>;

    /// Writes what comes before the first cell of a row. `row` is its index in the other dimensions.
    fn open(&self, _row: &[u64], _out: &mut Vec<u8>) {}

    /// What [`cell`](Self::cell) needs of a row, made once.
    fn prefix(&self, _row: &[u64]) -> Vec<u8> {
        Vec::new()
    }

    fn cell(&self, prefix: &[u8], column: u64, digits: &[u8], out: &mut Vec<u8>);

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
        let digits: u64 =
            self.table.frame.setting.sizes.iter().map(|size| 2 + size.bits() / 3).sum();
        ((1 << 20) / digits).clamp(1, 1 << 15)
    }

    fn encode(&self, window: &Region, Buffers { bytes, wide, .. }: &mut Buffers) {
        if self.table.bound().is_none() {
            let cells = self.table.cells(window);
            return self
                .walk(window, bytes, |cell, write| write(cells[cell].to_string().as_bytes()));
        }
        self.table.read_machine(window, wide);
        let mut digits = itoa::Buffer::new();
        self.walk(window, bytes, |cell, write| write(digits.format(wide[cell]).as_bytes()));
    }
}

impl<F: RowFormat> Rows<'_, F> {
    fn walk(
        &self,
        window: &Region,
        out: &mut Vec<u8>,
        mut digits: impl FnMut(usize, &mut dyn FnMut(&[u8])),
    ) {
        let mut rows = window.clone();
        let columns = rows.0.pop().unwrap_or(0..1);
        let row_length = self.table.shape().last().copied().unwrap_or(1);
        let (mut row, mut cell) = (rows.origin(), 0);
        loop {
            if columns.start == 0 {
                self.format.open(&row, out);
            }
            let prefix = self.format.prefix(&row);
            for column in columns.clone() {
                digits(cell, &mut |digits| self.format.cell(&prefix, column, digits, out));
                cell += 1;
            }
            if columns.end == row_length {
                self.format.close(&row, out);
            }
            if !rows.advance(&mut row) {
                return;
            }
        }
    }
}

/// Spells the heaps along one dimension.
pub enum Sizes<'a> {
    /// From this size on. No index can make it overflow.
    Small(u64),
    Large(&'a BigUint),
    /// With the format's way to write a name.
    Vertices(&'a Graph, fn(&str) -> String),
}

impl<'a> Sizes<'a> {
    pub fn along(frame: &'a Frame, escape: fn(&str) -> String) -> Vec<Self> {
        let sizes = |label| match label {
            Label::Fixed(_) => None,
            Label::Sizes { first, .. } => {
                let small = u64::try_from(first).ok().filter(|&first| first < 1 << 63);
                Some(small.map_or(Self::Large(first), Self::Small))
            }
            Label::Vertices(graph) => Some(Self::Vertices(graph, escape)),
        };
        frame.labels().into_iter().filter_map(sizes).collect()
    }

    pub fn spell<R>(&self, index: u64, with: impl FnOnce(&[u8]) -> R) -> R {
        match *self {
            Self::Small(first) => with(itoa::Buffer::new().format(first + index).as_bytes()),
            Self::Large(first) => with((first + index).to_string().as_bytes()),
            Self::Vertices(graph, escape) => with(escape(graph.name(index)).as_bytes()),
        }
    }

    /// The most characters that one of the first `length` takes.
    pub fn width(&self, length: u64) -> usize {
        let first = if matches!(self, Self::Vertices(..)) { 0 } else { length - 1 };
        (first..length).map(|index| self.spell(index, characters)).max().unwrap_or(0)
    }
}

/// Of UTF-8 text.
pub fn characters(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}
