//! The values of `nim | G` at one position of G, for every size of the Nim heap: a *column*.
//!
//! Each size of the Nim heap has all the options of the one below, and that position itself. So one set of
//! seen values serves the whole column, and once a value equals its depth, so does every later one.

use super::folds::{Fold, entry};
use crate::engine::{Charge, Context};
use crate::error::Result;

/// With more, each size of the Nim heap is worth a report.
const MANY_OPTIONS: usize = 1 << 16;

pub struct Columns<'a> {
    context: &'a Context<'a>,
    /// No column goes higher.
    height: u64,
    /// At each entry: the depth of G, the number of values before the first that is saturated, and those.
    records: Vec<u32>,
    /// For each value, the entry of the last column that has seen it, plus 1.
    seen_by: Vec<u32>,
    charge: Charge<'a>,
}

impl<'a> Columns<'a> {
    pub fn new(context: &'a Context<'a>, height: u64) -> Self {
        let charge = context.budget.charge();
        Self { context, height, records: Vec::new(), seen_by: Vec::new(), charge }
    }

    /// The threshold, if that is below the height.
    pub fn unsaturated(&self, entry: u32) -> u64 {
        self.records[entry as usize + 1].into()
    }

    #[inline]
    pub fn value(&self, entry: u32, nim_heap: u64) -> u64 {
        let record = &self.records[entry as usize..];
        match nim_heap < record[1].into() {
            true => record[2 + nim_heap as usize].into(),
            false => nim_heap + u64::from(record[0]),
        }
    }
}

impl Fold for Columns<'_> {
    fn entry(&mut self, options: &[u32]) -> Result<u32> {
        let own = entry(self.records.len() as u64)?;
        let depth =
            options.iter().map(|&option| self.records[option as usize] + 1).max().unwrap_or(0);
        self.charge.extend(&mut self.records, &[depth, 0])?;
        let mut mex = 0;
        for nim_heap in 0..self.height {
            let saturated = entry(nim_heap + u64::from(depth))?;
            self.charge.lengthen(&mut self.seen_by, saturated as usize + 1)?;
            for &option in options {
                let value = self.value(option, nim_heap);
                self.seen_by[value as usize] = own + 1;
            }
            while self.seen_by[mex as usize] == own + 1 {
                mex += 1;
            }
            if mex == saturated {
                break;
            }
            self.charge.push(&mut self.records, mex)?;
            self.records[own as usize + 1] += 1;
            mex += 1;
            if nim_heap % 256 == 255 || options.len() > MANY_OPTIONS {
                self.context.report("searching", None)?;
            }
        }
        Ok(own)
    }
}
