//! A finished table, and the ways to read it.

use std::ops::Range;

use fearless_simd::Level;
use grundy_base::error::{Error, Result};
use grundy_base::value::Value;
use grundy_base::vectors::vectorised;
use grundy_base::watch::{UNWATCHED, Watch};
use grundy_base::words;
use grundy_games::expression::Mark;
use grundy_games::game::Convention;
use grundy_planner::table::{Cell, Entries, Source, Summary, Tally, Windows};
use grundy_planner::{Context, PerHeap, Region, Session};
use num_bigint::{BigInt, BigUint};

use crate::evaluator::{BYTES_PER_WINDOW, no_fallback};
use crate::frame::Frame;
use crate::lookup::QuantityTables;

/// The cells that are read at a time for a caller.
const CELLS_PER_READ: u64 = 1 << 16;
/// The most cells that are added up at a time.
const CELLS_PER_SUM: u64 = 1 << 20;

/// One quantity on a box of positions, held in a compact form from which any window can be read.
///
/// It has one dimension for each axis that is a range. An index counts from the start of its range.
/// A cell has no number if it lies past the end of its row, if its formula asks about a negative heap, or with
/// `Solver::draws` if it is infinite or undecided.
pub struct Table {
    #[doc(hidden)]
    pub frame: Frame,
    #[doc(hidden)]
    pub convention: Convention,
    pub(crate) contents: Contents,
    /// The unproved statements that its cells rest on.
    #[doc(hidden)]
    pub rests_on: Vec<&'static str>,
}

/// A file format. The formats are written from tables, and so stand in a later crate.
pub trait HoldsNames {
    fn remarks_on(self, frame: &Frame) -> Vec<String>;
}

pub enum Contents {
    /// Every depth fits a machine integer.
    Machine { source: Box<Source>, region: Region, level: Level },
    /// Each cell was solved on its own. They stand last dimension fastest.
    Listed(Entries),
    /// The frame's formula is worked out from these as it is read. It has no fault.
    Derived(QuantityTables, Summary),
}

impl Table {
    /// Of cells that this session has just found.
    #[doc(hidden)]
    pub fn new(session: &Session, frame: Frame, contents: Contents) -> Self {
        let rests_on = session.premises.take();
        Self { frame, convention: session.context.convention, contents, rests_on }
    }

    /// A sentence for each way in which a name may not come through when the table is written in this `Format`
    /// and opened: a spreadsheet may take it for a number, or LaTeX may lack one of its letters.
    pub fn remarks(&self, format: impl HoldsNames) -> Vec<String> {
        format.remarks_on(&self.frame)
    }

    /// The length of each dimension. Where a range uses the heaps before it, no row is longer.
    pub fn shape(&self) -> &[u64] {
        &self.frame.lengths
    }

    /// The cell at `index`, or `None` if the table has no number there.
    pub fn get(&self, index: &[u64]) -> Option<BigInt> {
        self.get_with_draws(index)?.finite()
    }

    /// The same, but an infinite value is given as itself.
    pub fn get_with_draws(&self, index: &[u64]) -> Option<Value> {
        let window: PerHeap<_> = index.iter().map(|&i| i..i.saturating_add(1)).collect();
        self.check(&window).ok().filter(|()| !window.iter().any(Range::is_empty))?;
        self.entries(&UNWATCHED, &Region(window))
            .expect("only a monitor stops a reading")
            .value(0)
            .ok()
    }

    /// Fills `cells` with a window, last dimension fastest.
    ///
    /// # Errors
    ///
    /// If the window leaves the table, if `cells` is not its size, or if a cell has no number or does not
    /// fit `T`. [`get`](Self::get) gives a cell of any size.
    pub fn read<T: TryFrom<i128>>(&self, window: &[Range<u64>], cells: &mut [T]) -> Result<()> {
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
        let windows = Windows::new(window, self.cells_per_window(CELLS_PER_READ));
        let mut buffer = Vec::<u64>::new();
        let mut cells = cells.iter_mut();
        for window in windows.iter() {
            if self.bound().is_some() {
                self.read_machine(&window, &mut buffer);
                for (&number, cell) in buffer.iter().zip(&mut cells) {
                    *cell = T::try_from(number.into()).map_err(|_| misfit::<T>(number))?;
                }
                continue;
            }
            let entries = self.entries(&UNWATCHED, &window)?;
            for (place, cell) in (0..entries.len()).zip(&mut cells) {
                let number = entries.get(place).map_err(|_| {
                    let index = window.position_at(place as u64);
                    Error::bad_input(format!("the table has no number at index {index:?}"))
                })?;
                let narrowed = i128::try_from(&number).ok().and_then(|wide| T::try_from(wide).ok());
                *cell = narrowed.ok_or_else(|| misfit::<T>(number))?;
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

    /// About the most that one cell takes as text, which is more than it takes as a number.
    #[doc(hidden)]
    pub fn bytes_per_cell(&self) -> u64 {
        let bits = match &self.contents {
            Contents::Machine { .. } => 0,
            Contents::Listed(entries) => entries.most_bits,
            Contents::Derived(_, summary) => summary.min.bits().max(summary.max.bits()),
        };
        words::digits_of(bits)
    }

    /// As many as are `wanted`, unless they would take too much memory.
    #[doc(hidden)]
    pub fn cells_per_window(&self, wanted: u64) -> u64 {
        (BYTES_PER_WINDOW / self.bytes_per_cell().max(1)).clamp(1, wanted)
    }

    /// It fails only if the watch stops it.
    #[doc(hidden)]
    pub fn entries(&self, watch: &Watch, indices: &Region) -> Result<Entries> {
        watch.poll()?;
        let mut entries = Entries::default();
        match &self.contents {
            Contents::Machine { .. } => {
                let mut cells = Vec::<u64>::new();
                self.read_machine(indices, &mut cells);
                entries.marks = vec![Mark::Number; cells.len()];
                entries.numbers = cells.into_iter().map(|cell| cell as i64).collect();
            }
            Contents::Listed(listed) => {
                let all = self.frame.indices();
                let strides = self.frame.indices().strides();
                let place = |number| all.number_of(&indices.position_at(number), &strides) as usize;
                (0..indices.cells()).for_each(|number| entries.push(listed.value(place(number))));
            }
            Contents::Derived(tables, _) => {
                let evaluator = tables.evaluator(&self.frame, watch);
                evaluator.read(indices, &mut no_fallback, &mut entries)?;
            }
        }
        Ok(entries)
    }

    /// The cells at `indices` of a plain frame, which all have a number that is not negative.
    #[doc(hidden)]
    pub fn cells(&self, watch: &Watch, indices: &Region) -> Result<Vec<BigUint>> {
        let entries = self.entries(watch, indices)?;
        Ok((0..entries.len()).map(|cell| entries.number(cell).into_parts().1).collect())
    }

    /// Reads the cells at `indices`. The table must have a [`bound`](Self::bound), and `T` hold it.
    #[doc(hidden)]
    pub fn read_machine<T: Cell>(&self, indices: &Region, cells: &mut Vec<T>) {
        let Contents::Machine { source, level, .. } = &self.contents else {
            unreachable!("the table has a bound")
        };
        let window = self.frame.heaps_in(indices);
        cells.resize(window.cells() as usize, T::default());
        source.read(*level, &window, cells);
    }

    /// For a table in machine integers: no cell is greater, nor is any number met on the way to one.
    #[doc(hidden)]
    pub fn bound(&self) -> Option<u64> {
        let Contents::Machine { source, region, .. } = &self.contents else { return None };
        Some(source.bound(region))
    }
}

fn misfit<T>(number: impl std::fmt::Display) -> Error {
    Error::too_large(format!("the cell {number} does not fit {}", std::any::type_name::<T>()))
}

impl Table {
    /// Its cells that are infinite, in no order.
    #[doc(hidden)]
    pub fn infinite_values(&self) -> &[Value] {
        // The tables from which a formula is worked out hold only numbers.
        if let Contents::Listed(entries) = &self.contents { &entries.infinite } else { &[] }
    }

    /// Reads every cell.
    #[doc(hidden)]
    pub fn summarise(&self, context: &Context) -> Result<Summary> {
        Ok(match &self.contents {
            Contents::Machine { source, region, level } => match source.bound(region) {
                bound @ ..=0xffff => self.tally::<u16>(context, *level, bound)?.into(),
                bound => self.tally::<u64>(context, *level, bound)?.into(),
            },
            Contents::Listed(entries) => Summary::of(context.level, entries),
            Contents::Derived(_, summary) => summary.clone(),
        })
    }

    fn tally<T: Cell>(&self, context: &Context, level: Level, bound: u64) -> Result<Tally> {
        let windows = Windows::new(self.frame.indices(), BYTES_PER_WINDOW / size_of::<T>() as u64);
        // This many cells can be added up in one word.
        let summable = (u64::MAX / bound.max(1)).min(CELLS_PER_SUM) as usize;
        let produce = |number, (cells, tally): &mut (Vec<T>, Tally)| {
            self.read_machine(&windows.get(number), cells);
            *tally = Tally::default();
            vectorised(
                level,
                #[inline(always)]
                || {
                    for cells in cells.chunks(summable) {
                        tally.add(0, cells);
                    }
                },
            );
            Ok(())
        };
        let mut total = Tally::default();
        context.in_order("summing", windows.count(), produce, |(_, tally)| {
            total.merge(tally);
            Ok(())
        })?;
        Ok(total)
    }
}

impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Frame { title, quantity, lengths, .. } = &self.frame;
        let origin = self.frame.origin.position();
        write!(f, "Table({quantity} of {title}, from {origin}, of shape {lengths:?})")
    }
}
