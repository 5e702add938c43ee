//! Periods that rest on a repeated window.
//!
//! A *column* is the values at one size of the open heap, for all sizes of the other heaps up to theirs. In
//! some games a column follows from the last few, its [`Window`], so a window that comes again is a proof.

use std::rc::Rc;

use grundy_base::budget::{Cost, Held};
use grundy_base::error::Result;
use grundy_engines::heap::RepeatedWindow;
use grundy_engines::repeats::{Cycle, first_final_cycle};
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_planner::table::Source;
use grundy_planner::{Context, Leaf, Margin, Region, Session, Solution};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::window::{Growth, Window};

/// By default a proof is sought in tables of at most this many cells and seconds.
const DEFAULT_CELLS: f64 = 7e7;
const DEFAULT_SECONDS: f64 = 10.0;
/// No table with this many cells in a column could be held.
const COLUMN_LIMIT: u64 = 1 << 28;
/// With a shorter window, a value less its rise fits 32 bits.
const WINDOW_LIMIT: u64 = 1 << 31;
/// The first table has two windows and this many columns more, and each later one is twice as long.
const SPARE_COLUMNS: u64 = 64;
/// What the search for a repeat takes for each column.
const BYTES_PER_MATCH: f64 = 16.0;
const CELLS_READ_AT_ONCE: u64 = 1 << 16;

/// Columns whose window has come again.
pub struct Columns {
    pub shape: Shape,
    pub open: usize,
    /// The column in which the open heap is 0.
    pub first: Region,
    pub growth: Growth,
    pub repeat: RepeatedWindow,
    /// Column after column, each value less its rise.
    terms: Vec<i32>,
    _held: Held,
}

/// They are kept for their other rows. What covers tasks is a row with its game, in `unfolded.rs`.
impl Solution for Columns {}

struct Search<'s> {
    session: &'s Session,
    shape: &'s Shape,
    open: usize,
    first: &'s Region,
    growth: Growth,
}

impl Columns {
    /// The first column of a search that serves the leaf's row and those within its margins.
    pub fn first(leaf: &Leaf, open: usize) -> Option<Region> {
        let mut corner = leaf.clone();
        corner.margins.iter_mut().for_each(|margin| margin.below = u64::MAX);
        corner.sizes[open] = BigUint::ZERO;
        corner.margins[open] = Margin::default();
        corner.region().ok().filter(|column| column.cells() < COLUMN_LIMIT)
    }

    /// The row of a leaf whose game only lowers its heaps, if a search through at most `most` columns proves its period.
    pub fn proved_row(
        session: &Session,
        leaf: &Leaf,
        open: usize,
        most: u64,
    ) -> Result<Option<ProvedRow>> {
        let shape = &leaf.shape;
        let Some(first) = Self::first(leaf, open) else { return Ok(None) };
        let serves = |columns: &Self| {
            columns.shape == *shape && columns.open == open && columns.first.contains(&first)
        };
        if let Some(earlier) = session.earlier(serves) {
            return Ok(earlier.row(&leaf.sizes));
        }
        let Some(Window { columns, growth }) =
            Window::of(shape, &first, open, session.context.convention)
        else {
            return Ok(None);
        };
        let search = Search { session, shape, open, first: &first, growth };
        let Some((repeat, terms)) =
            columns.to_u64().map_or(Ok(None), |window| search.run(window, most))?
        else {
            return Ok(None);
        };
        let mut held = Held::default();
        held.add(&session.context.budget, size_of_val(&terms[..]))?;
        let columns =
            Rc::new(Self { shape: shape.clone(), open, first, growth, repeat, terms, _held: held });
        session.keep(columns.clone());
        Ok(columns.row(&leaf.sizes))
    }

    /// The row of the position with these sizes. None if it lies outside the columns.
    pub fn row(self: Rc<Self>, sizes: &[BigUint]) -> Option<ProvedRow> {
        let strides = self.first.strides();
        let fixed = (0..sizes.len()).filter(|&heap| heap != self.open);
        let offset = |heap: usize| {
            Some(
                sizes[heap].to_u64().filter(|size| self.first.0[heap].contains(size))?
                    * strides[heap],
            )
        };
        let place = fixed.map(offset).sum::<Option<u64>>()?;
        Some(ProvedRow { repeat: self.repeat, columns: self, place })
    }
}

impl Search<'_> {
    /// Computes ever longer tables, until one ends in a window that it has had before.
    fn run(&self, window: u64, most: u64) -> Result<Option<(RepeatedWindow, Vec<i32>)>> {
        let context = &self.session.context;
        let limit = context.period_limit.map_or(most, |limit| limit.min(most));
        if window >= limit.min(WINDOW_LIMIT) {
            return Ok(None);
        }
        let mut length = limit.min(2 * window + SPARE_COLUMNS);
        loop {
            let Some(table) = self.table(length)? else { return Ok(None) };
            let terms = self.read_terms(context, &table, length)?;
            let cells = self.first.cells() as usize;
            let column = |number: usize| &terms[number * cells..][..cells];
            let are_equal = |x, y| column(x) == column(y);
            let holds_window = |cycle: Cycle| cycle.preperiod + cycle.period + window <= length;
            let count = length as usize;
            if let Some(cycle) =
                first_final_cycle(&context.budget.watch, count, count, are_equal, holds_window)?
            {
                return Ok(Some((RepeatedWindow { cycle, window, searched: length }, terms)));
            }
            if length == limit {
                return Ok(None);
            }
            length = limit.min(2 * length);
        }
    }

    /// The values of the first `length` columns. None if that is more than is worth computing unasked.
    fn table(&self, length: u64) -> Result<Option<Source>> {
        let context = &self.session.context;
        let is_unasked = context.period_limit.is_none();
        let mut ranges = self.first.0.clone();
        ranges[self.open] = 0..length;
        let Some(region) = Region::checked(ranges) else { return Ok(None) };
        let cells = region.cells() as f64;
        if is_unasked && cells > DEFAULT_CELLS {
            return Ok(None);
        }
        let plan = self.session.plan(self.shape, &region, &Quantity::Value)?;
        let cost = self.session.cost(&plan);
        let bytes = cost.bytes + size_of::<i32>() as f64 * cells + BYTES_PER_MATCH * length as f64;
        if is_unasked && (cost.seconds > DEFAULT_SECONDS || !context.budget.fits(bytes)) {
            return Ok(None);
        }
        context.admit(Cost { bytes, ..cost })?;
        self.session.run(plan).map(Some)
    }

    /// A table is read with its last heap fastest, and the terms stand with the open heap slowest. So each *run* of
    /// the heaps after the open one is copied to its column.
    fn read_terms(&self, context: &Context, table: &Source, length: u64) -> Result<Vec<i32>> {
        let cells = self.first.cells();
        let run_length = self.first.strides()[self.open];
        let batch = CELLS_READ_AT_ONCE / cells + 1;
        let mut values = Vec::<u64>::new();
        let mut all = vec![0; (length * cells) as usize];
        for first in (0..length).step_by(batch as usize) {
            context.report("seeking a period", None)?;
            let count = batch.min(length - first);
            let mut window = self.first.clone();
            window.0[self.open] = first..first + count;
            values.resize(window.cells() as usize, 0);
            table.read(context.level, &window, &mut values);
            for (number, run) in (0..).zip(values.chunks(run_length as usize)) {
                let column = first + number % count;
                let rise = self.growth.over(column);
                let terms = &mut all[(column * cells + number / count * run_length) as usize..];
                terms
                    .iter_mut()
                    .zip(run)
                    .for_each(|(term, &value)| *term = value.wrapping_sub(rise) as i32);
            }
        }
        Ok(all)
    }
}

/// One row of columns that repeat.
#[derive(Clone)]
pub struct ProvedRow {
    pub columns: Rc<Columns>,
    /// Where it stands within each column.
    pub place: u64,
    pub repeat: RepeatedWindow,
}

impl ProvedRow {
    /// A value less its rise.
    pub fn term(&self, size: u64) -> i32 {
        let Cycle { preperiod, period } = self.repeat.cycle;
        let is_kept = size < self.repeat.searched;
        let column = if is_kept { size } else { preperiod + (size - preperiod) % period };
        self.columns.terms[(column * self.columns.first.cells() + self.place) as usize]
    }

    pub fn value(&self, size: u64) -> u64 {
        self.columns.growth.over(size).strict_add_signed(self.term(size).into())
    }

    pub fn far_value(&self, size: &BigUint) -> BigUint {
        let early = self.size_from(self.repeat.cycle.preperiod, size);
        self.columns.growth.over(size - early) + self.value(early)
    }

    /// The least size that lies whole periods below `size` but not below `first`, or else `size` itself.
    pub fn size_from(&self, first: u64, size: &BigUint) -> u64 {
        let early = if *size < first.into() {
            size.clone()
        } else {
            (size - first).mod_floor(&self.repeat.cycle.period.into()) + first
        };
        early.to_u64().expect("a search has gone through the first period")
    }
}
