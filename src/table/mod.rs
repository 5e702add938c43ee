//! The two ways out of a computation: a summary that keeps nothing, and a compact table.

mod cell;
mod frame;
mod pages;
mod source;
mod summary;
mod windows;

use std::ops::Range;

use fearless_simd::Level;
use num_bigint::{BigInt, BigUint};

pub(crate) use cell::Cell;
pub(crate) use frame::{Frame, Label};
pub(crate) use pages::{Baseline, PageWriter, gather};
pub(crate) use source::{Operation, Part, Source};
pub use summary::Summary;
pub(crate) use summary::{Tally, TallySink};
pub(crate) use windows::Windows;

use crate::engine::{PerHeap, Region};
use crate::error::{Error, Result};

/// One quantity on a box of positions, held in a compact form from which any window can be read.
///
/// It has one dimension for each axis that is a range. An index counts from the start of its range.
pub struct Table {
    pub(crate) frame: Frame,
    pub(crate) misere: bool,
    pub(crate) contents: Contents,
}

pub(crate) enum Contents {
    /// Every depth fits a machine integer.
    Machine { source: Box<Source>, region: Region, level: Level },
    /// Each cell was solved on its own. They stand last dimension fastest.
    Listed(Vec<BigUint>),
}

impl Table {
    /// The length of each dimension.
    pub fn shape(&self) -> &[u64] {
        &self.frame.shape
    }

    /// The cell at `index`, or `None` if the table has no such index.
    pub fn get(&self, index: &[u64]) -> Option<BigInt> {
        let window: PerHeap<_> = index.iter().map(|&i| i..i.saturating_add(1)).collect();
        self.check(&window).ok()?;
        (!window.iter().any(Range::is_empty)).then(|| self.cells(&Region(window)).remove(0).into())
    }

    /// Fills `cells` with a window, last dimension fastest.
    ///
    /// # Errors
    ///
    /// If the window leaves the table, if `cells` is not its size, or if a cell does not fit both `u64`
    /// and `T`. [`get`](Self::get) gives a cell of any size.
    pub fn read<T: TryFrom<u64>>(&self, window: &[Range<u64>], cells: &mut [T]) -> Result<()> {
        self.check(window)?;
        let window = Region(window.iter().cloned().collect());
        if window.cells() != cells.len() as u64 {
            let message = format!(
                "the window has {} cells, but the buffer has {}",
                window.cells(),
                cells.len()
            );
            return Err(Error::bad_input(message));
        }
        if cells.is_empty() {
            return Ok(());
        }
        let windows = Windows::new(window, 1 << 16);
        let (mut buffer, mut cells) = (Vec::<u64>::new(), cells.iter_mut());
        for number in 0..windows.count() {
            let window = windows.get(number);
            if self.bound().is_none() {
                for (number, cell) in self.cells(&window).iter().zip(&mut cells) {
                    let narrowed = u64::try_from(number).ok().and_then(|n| T::try_from(n).ok());
                    *cell = narrowed.ok_or_else(|| misfit::<T>(number))?;
                }
                continue;
            }
            self.read_machine(&window, &mut buffer);
            for (&number, cell) in buffer.iter().zip(&mut cells) {
                *cell = T::try_from(number).map_err(|_| misfit::<T>(number))?;
            }
        }
        Ok(())
    }

    fn check(&self, window: &[Range<u64>]) -> Result<()> {
        let inside =
            |(range, &length): (&Range<u64>, &u64)| range.start <= range.end && range.end <= length;
        if window.len() == self.shape().len() && window.iter().zip(self.shape()).all(inside) {
            return Ok(());
        }
        Err(Error::bad_input(format!(
            "the window {window:?} is not within a table of shape {:?}",
            self.shape()
        )))
    }

    /// The cells at `indices`, of any size.
    pub(crate) fn cells(&self, indices: &Region) -> Vec<BigUint> {
        if let Contents::Listed(listed) = &self.contents {
            let all = self.frame.indices();
            let strides = all.strides();
            let place = |number| all.number_of(&indices.position_at(number), &strides) as usize;
            return (0..indices.cells()).map(|number| listed[place(number)].clone()).collect();
        }
        let mut cells = Vec::<u64>::new();
        self.read_machine(indices, &mut cells);
        cells.into_iter().map(BigUint::from).collect()
    }

    /// Reads the cells at `indices`. The table must have a [`bound`](Self::bound), and `T` hold it.
    pub(crate) fn read_machine<T: Cell>(&self, indices: &Region, cells: &mut Vec<T>) {
        let Contents::Machine { source, region, level } = &self.contents else { return };
        let mut window = region.clone();
        for (&heap, range) in self.frame.dimensions.iter().zip(&indices.0) {
            window.0[heap] = region.0[heap].start + range.start..region.0[heap].start + range.end;
        }
        cells.resize(window.cells() as usize, T::default());
        source.read(*level, &window, cells);
    }

    /// For a table in machine integers: no cell is greater, nor is any number met on the way to one.
    pub(crate) fn bound(&self) -> Option<u64> {
        let Contents::Machine { source, region, .. } = &self.contents else { return None };
        Some(source.bound(region))
    }
}

fn misfit<T>(number: impl std::fmt::Display) -> Error {
    Error::too_large(format!("the cell {number} does not fit {}", std::any::type_name::<T>()))
}

impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Frame { title, quantity, setting, shape, .. } = &self.frame;
        let origin = setting.position(&setting.sizes, &Vec::new());
        write!(f, "Table({quantity} of {title}, from {origin}, of shape {shape:?})")
    }
}
