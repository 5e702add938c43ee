//! The values of `nim | G` at one position of G, for every size of the Nim heap: a *column*.
//!
//! Each size of the Nim heap has all the options of the one below, and that position itself. So one set of
//! seen values serves the whole column, and once a value equals its depth, so does every later one.

use grundy_base::budget::Charge;
use grundy_base::error::Result;
use grundy_planner::Context;

use super::folds::{Fold, entry};

/// With more, each size of the Nim heap is worth a report.
const MANY_OPTIONS: usize = 1 << 16;
const SIZES_PER_REPORT: u64 = 256;

/// The places in a column's record: the depth of G, how many values come before the first that is saturated, and those.
const DEPTH: usize = 0;
const UNSATURATED: usize = 1;
const VALUES: usize = 2;

pub struct Columns<'a> {
    context: &'a Context,
    /// No column goes higher.
    height: u64,
    /// End to end. A column's entry is the place of its record.
    records: Vec<u32>,
    /// For each value, the entry of the last column that has seen it, plus 1. So it is never cleared.
    seen_by: Vec<u32>,
    charge: Charge<'a>,
}

impl<'a> Columns<'a> {
    pub fn new(context: &'a Context, height: u64) -> Self {
        let charge = context.budget.charge();
        Self { context, height, records: Vec::new(), seen_by: Vec::new(), charge }
    }

    /// The threshold, if that is below the height.
    pub fn unsaturated(&self, entry: u32) -> u64 {
        self.records[entry as usize + UNSATURATED].into()
    }

    #[inline]
    pub fn value(&self, entry: u32, nim_heap: u64) -> u64 {
        let record = &self.records[entry as usize..];
        if nim_heap < record[UNSATURATED].into() {
            record[VALUES + nim_heap as usize].into()
        } else {
            nim_heap + u64::from(record[DEPTH])
        }
    }
}

impl Fold for Columns<'_> {
    fn entry(&mut self, options: &[u32]) -> Result<u32> {
        let column = entry(self.records.len() as u64)?;
        let mark = column + 1;
        let depths = options.iter().map(|&option| self.records[option as usize + DEPTH]);
        let depth = depths.max().map_or(0, |deepest| deepest + 1);
        self.charge.extend(&mut self.records, &[depth, 0])?;
        let mut mex = 0;
        for nim_heap in 0..self.height {
            let saturated = entry(nim_heap + u64::from(depth))?;
            self.charge.lengthen(&mut self.seen_by, saturated as usize + 1)?;
            for &option in options {
                let value = self.value(option, nim_heap);
                self.seen_by[value as usize] = mark;
            }
            while self.seen_by[mex as usize] == mark {
                mex += 1;
            }
            if mex == saturated {
                break;
            }
            self.charge.push(&mut self.records, mex)?;
            self.records[column as usize + UNSATURATED] += 1;
            mex += 1;
            if (nim_heap + 1).is_multiple_of(SIZES_PER_REPORT) || options.len() > MANY_OPTIONS {
                self.context.report("searching", None)?;
            }
        }
        Ok(column)
    }
}
