//! NumPy's format. Whole windows are written as they lie in memory, which no library for it offers.

use grundy_base::digits::pack;
use grundy_base::error::{Error, Result};
use grundy_base::watch::Watch;
use grundy_base::words::joined;
use grundy_planner::{Region, Session};
use grundy_queries::query::Table;
use num_bigint::BigInt;

use super::{Buffers, Encoder};

/// The cells start at a multiple of this many bytes.
const ALIGNMENT: usize = 64;
/// The cells of a window, where they are read straight into the file's bytes, and where they are read as words.
const NARROW_WINDOW: u64 = 1 << 19;
const WIDE_WINDOW: u64 = 1 << 16;

/// NumPy opens no array with more.
const MAX_DIMENSIONS: usize = 64;

pub struct Npy<'a> {
    pub table: &'a Table,
    /// The bytes of one cell.
    pub width: usize,
    /// Whether cells can be read as 16-bit integers.
    narrow: bool,
}

impl<'a> Npy<'a> {
    /// With cells of at least `least_width` bytes. The inner error says why the format cannot hold a cell.
    pub fn new(session: &Session, table: &'a Table, least_width: usize) -> Result<Result<Self>> {
        if table.shape().len() > MAX_DIMENSIONS {
            return Err(Error::too_large(format!(
                "an npy file has at most {MAX_DIMENSIONS} dimensions"
            )));
        }
        let width_for = |bits: u64| {
            [2, 4, 8].into_iter().find(|&width| width >= least_width && bits < 8 * width as u64)
        };
        let bound = table.bound();
        let last: Vec<_> = table.shape().iter().map(|length| length - 1).collect();
        let mut width =
            bound.and_then(|bound| width_for((u64::BITS - bound.leading_zeros()).into()));
        // A pass for the greatest cell is needed only if the bound and the last cell disagree.
        if width.is_none() || width != table.get(&last).and_then(|cell| width_for(cell.bits())) {
            let summary = table.summarise(&session.context)?;
            if let Err(refusal) = summary.ensure_decided_and_finite() {
                return Ok(Err(refusal));
            }
            if summary.skipped > 0 {
                return Ok(Err(Error::bad_input(format!(
                    "npy has no blank cell, but the formula {}; start the range later",
                    table.frame.cause_of_skips(&session.context)
                ))));
            }
            let bits = |cell: BigInt| if cell < BigInt::ZERO { !cell } else { cell }.bits();
            width = width_for(bits(summary.min).max(bits(summary.max)));
        }
        let width = width.ok_or_else(|| {
            Error::too_large("npy holds integers below 2^63; csv and json hold any")
        });
        Ok(width.map(|width| Self {
            table,
            width,
            narrow: bound.is_some_and(|bound| bound <= u16::MAX.into())
                && width == 2
                && cfg!(target_endian = "little"),
        }))
    }
}

/// For cells of `width` bytes.
pub fn header(shape: &[u64], width: usize) -> Vec<u8> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    let shape = joined(shape, ", ") + if shape.len() == 1 { "," } else { "" };
    let fields = format!("{{'descr': '<i{width}', 'fortran_order': False, 'shape': ({shape}), }}");
    let start = MAGIC.len() + size_of::<u16>();
    let length = (start + fields.len() + "\n".len()).next_multiple_of(ALIGNMENT) - start;
    [MAGIC, &(length as u16).to_le_bytes(), format!("{fields:0$}\n", length - 1).as_bytes()]
        .concat()
}

impl Encoder for Npy<'_> {
    fn header(&self) -> Vec<u8> {
        header(self.table.shape(), self.width)
    }

    fn cells_per_window(&self) -> u64 {
        if self.narrow { NARROW_WINDOW } else { WIDE_WINDOW }
    }

    fn encode(&self, watch: &Watch, window: &Region, buffers: &mut Buffers) -> Result<()> {
        let Buffers { bytes, narrow, wide } = buffers;
        if self.narrow {
            self.table.read_machine(window, narrow);
            return Ok(());
        }
        match self.table.bound() {
            Some(_) => self.table.read_machine(window, wide),
            // The width has shown that no cell is large.
            None => {
                let numbers = self.table.entries(watch, window)?.numbers;
                *wide = numbers.into_iter().map(i64::cast_unsigned).collect()
            }
        }
        pack(wide, self.width, bytes);
        Ok(())
    }
}
