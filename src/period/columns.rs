//! Periods that rest on a repeated window: a finite subtraction game, alone or beside fixed Nim heaps, and the
//! rows of Wythoff's game.
//!
//! A *column* is the values at one size of the open heap, for all sizes of the other heaps up to theirs. In
//! these games a column follows from the last few, its *window*, so a window that comes again is a proof.

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Solve;
use super::evidence::Growth;
use crate::budget::Cost;
use crate::engine::heap::{RepeatedWindow, prove_finite};
use crate::engine::repeats::{Cycle, first_final_cycle};
use crate::engine::{Context, Leaf, Margin, Region};
use crate::error::Result;
use crate::game::Shape;
use crate::game::rulesets::Subtraction;
use crate::table::Source;

/// By default a proof is sought in tables of at most this many cells and seconds.
const DEFAULT_CELLS: f64 = 7e7;
const DEFAULT_SECONDS: f64 = 10.0;
/// With fewer cells than this in a column, a value less its rise fits 32 bits.
const COLUMN_LIMIT: u64 = 1 << 28;
/// No table of a longer window could be held.
const WINDOW_LIMIT: u64 = 1 << 40;
/// The first table has two windows and so many columns more, and each later one is twice as long.
const SPARE_COLUMNS: u64 = 64;
/// What the search for a repeat takes for each column.
const BYTES_PER_MATCH: f64 = 16.0;
const CELLS_READ_AT_ONCE: u64 = 1 << 16;

/// How far back a column of some game can see.
pub struct Window {
    pub open: usize,
    columns: BigUint,
    growth: Growth,
}

impl Window {
    /// None if the game is of no such kind.
    pub fn of(leaf: &Leaf, open: usize) -> Option<Self> {
        if leaf.shape.is_wythoff() {
            // By Landman's bounds, column c has its values from c − 2b to c + b, so it sees no further back.
            let b = &leaf.sizes[1 - open] + leaf.margins[1 - open].above;
            return Some(Self { open, columns: b * 3u8 + 1u8, growth: Growth::Rising });
        }
        let played = leaf.shape.leaves().into_iter().filter(|part| part.ruleset().is_some());
        let played = played.exactly_one().ok()?;
        if played.heaps() != [open] || !leaf.shape.only_sums_and_selects() {
            return None;
        }
        Some(Self {
            open,
            columns: played.ruleset_as::<Subtraction>()?.greatest()?,
            growth: Growth::Level,
        })
    }
}

/// One search, and what came of it.
pub struct Columns {
    pub shape: Shape,
    pub open: usize,
    /// The column in which the open heap is 0.
    pub first: Region,
    pub growth: Growth,
    /// None if the limit came before a proof.
    pub repeat: Option<RepeatedWindow>,
    /// Column after column, each value less its rise. A subtraction game alone keeps none.
    terms: Vec<i32>,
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

    /// Looks at no more than `most` columns.
    pub fn search<'a>(
        solver: &impl Solve<'a>,
        shape: &Shape,
        first: Region,
        window: &Window,
        most: u64,
    ) -> Result<Self> {
        let Window { open, growth, .. } = *window;
        let mut columns =
            Self { shape: shape.clone(), open, first, growth, repeat: None, terms: Vec::new() };
        columns.repeat = match (shape.ruleset_as(), window.columns.to_u64()) {
            (Some(subtraction), _) => prove_finite(solver.context(), subtraction, most)?,
            (None, Some(window)) => columns.search_tables(solver, window, most)?,
            (None, None) => None,
        };
        if columns.repeat.is_none() {
            columns.terms = Vec::new();
        }
        Ok(columns)
    }

    /// Computes ever longer tables, until one ends in a window that it has had before.
    fn search_tables<'a>(
        &mut self,
        solver: &impl Solve<'a>,
        window: u64,
        most: u64,
    ) -> Result<Option<RepeatedWindow>> {
        let context = solver.context();
        let limit = context.period_limit.map_or(most, |limit| limit.min(most));
        if window >= limit.min(WINDOW_LIMIT) {
            return Ok(None);
        }
        let mut length = limit.min(2 * window + SPARE_COLUMNS);
        loop {
            self.terms = Vec::new();
            let Some(table) = self.table(solver, length)? else { return Ok(None) };
            self.read_terms(context, &table, length)?;
            let cells = self.first.cells() as usize;
            let column = |number: usize| &self.terms[number * cells..][..cells];
            let are_equal = |x, y| column(x) == column(y);
            let holds_window = |cycle: Cycle| cycle.preperiod + cycle.period + window <= length;
            let count = length as usize;
            if let Some(cycle) =
                first_final_cycle(&context.budget.watch, count, count, are_equal, holds_window)?
            {
                return Ok(Some(RepeatedWindow { cycle, window, searched: length }));
            }
            if length == limit {
                return Ok(None);
            }
            length = limit.min(2 * length);
        }
    }

    /// The values of so many columns. None if that is more than is worth computing unasked.
    fn table<'a>(&self, solver: &impl Solve<'a>, length: u64) -> Result<Option<Source>> {
        let context = solver.context();
        let is_unasked = context.period_limit.is_none();
        let mut ranges = self.first.0.clone();
        ranges[self.open] = 0..length;
        let Some(region) = Region::checked(ranges) else { return Ok(None) };
        let cells = region.cells() as f64;
        if is_unasked && cells > DEFAULT_CELLS {
            return Ok(None);
        }
        let cost = solver.cost_of_values(&self.shape, &region)?;
        if is_unasked && cost.seconds > DEFAULT_SECONDS {
            return Ok(None);
        }
        let bytes = cost.bytes + size_of::<i32>() as f64 * cells + BYTES_PER_MATCH * length as f64;
        context.admit(Cost { bytes, ..cost })?;
        solver.values_on(&self.shape, &region).map(Some)
    }

    /// A table is read with its last heap fastest, and the terms stand with the open heap slowest. So each *run* of
    /// the heaps after the open one is copied to its column.
    fn read_terms(&mut self, context: &Context, table: &Source, length: u64) -> Result<()> {
        let cells = self.first.cells();
        let run_length = self.first.strides()[self.open];
        let batch = CELLS_READ_AT_ONCE / cells + 1;
        let mut values = Vec::<u64>::new();
        self.terms = vec![0; (length * cells) as usize];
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
                let terms =
                    &mut self.terms[(column * cells + number / count * run_length) as usize..];
                terms
                    .iter_mut()
                    .zip(run)
                    .for_each(|(term, &value)| *term = value.wrapping_sub(rise) as i32);
            }
        }
        Ok(())
    }

    /// Where the row of a position stands within each column.
    pub fn place_of_row(&self, sizes: &[BigUint]) -> u64 {
        let fixed = sizes
            .iter()
            .zip(self.first.strides())
            .enumerate()
            .filter(|(heap, _)| *heap != self.open);
        fixed
            .map(|(_, (size, stride))| {
                size.to_u64().expect("the row lies within the column") * stride
            })
            .sum()
    }

    /// A value less its rise.
    pub fn term(&self, place: u64, column: u64) -> i32 {
        self.terms[(column * self.first.cells() + place) as usize]
    }

    pub fn value(&self, place: u64, column: u64) -> u64 {
        self.growth.over(column).strict_add_signed(self.term(place, column).into())
    }
}
