//! The values of a stretch of cells whose options all lie before it, as long as they are small enough for one word to hold the entries that matter.
//!
//! The options come in *columns*, with one for each cell at an index that moves by a fixed step. No read then waits for another, so
//! many of them can miss the cache at once.

use std::ops::Range;

use grundy_base::budget::Charge;
use grundy_base::error::Result;
use grundy_games::expression::Form;

use super::copies::Copies;
use super::entries::Entry;
use super::segment::Run;
use super::tuning;
use super::window::WORD_BITS;

/// The last bit stands for this entry and all that are greater.
pub const ENTRY_LIMIT: usize = WORD_BITS - 1;
const CELLS_AT_ONCE: usize = 256;

pub struct Columns {
    /// Each of these options is one of every later cell too. Those of the first cell are not read.
    pub gained: Vec<Form>,
    pub own: Vec<Form>,
}

impl Columns {
    /// It has as many options in each cell.
    pub fn add_whole(&mut self, run: &Run) {
        self.own.extend((0..run.count.start).map(|turn| shifted(run.index, turn)));
    }

    /// What a run gains at either end from one cell to the next.
    pub fn add_gains(&mut self, Run { index, count, .. }: &Run) {
        let last = index.last_turn(*count).expect("it has been found to lie in the box");
        let last = Form { per_turn: index.per_turn, ..last };
        self.gained.extend((0..-index.per_cell / index.per_turn).map(|turn| shifted(*index, turn)));
        self.gained.extend((0..last.per_cell / index.per_turn).map(|turn| shifted(last, -turn)));
    }

    /// Each cell has an option, and none is unknown. `gained` has the entries that the first cell has gained. It gives those of the
    /// last, and the greatest entry. It writes [`ENTRY_LIMIT`] or more for a cell whose value is too large.
    pub fn solve<T: Entry>(
        &self,
        table: &[T::Shared],
        first_index: usize,
        cells: Range<i64>,
        mut gained: u64,
        (copies, charge): (&mut Copies, &mut Charge),
    ) -> Result<(u64, usize)> {
        let entries = &table[first_index..][..(cells.end - cells.start) as usize];
        let mut greatest = 0;
        let entry_at = |index: usize| T::get(&table[index]).into().min(ENTRY_LIMIT as u32) as u8;
        let mut read = |columns: &[Form], first: i64, sets: &mut [u64]| -> Result<()> {
            let add = |(set, &entry): (&mut u64, &u8)| *set |= 1u64.wrapping_shl(entry.into());
            for column in if sets.is_empty() { &[] } else { columns } {
                let stride = column.per_cell.unsigned_abs();
                if stride < tuning::STRIDE_WORTH_A_COPY {
                    for (set, cell) in sets.iter_mut().zip(first..) {
                        add((set, &entry_at(column.at(cell) as usize)));
                    }
                    continue;
                }
                let least = column.at(first).min(column.at(first + sets.len() as i64 - 1));
                let line =
                    copies.read([least as usize, stride as usize, sets.len()], entry_at, charge)?;
                match column.per_cell > 0 {
                    true => sets.iter_mut().zip(line).for_each(add),
                    false => sets.iter_mut().zip(line.iter().rev()).for_each(add),
                }
            }
            Ok(())
        };
        for (first, entries) in
            cells.clone().step_by(CELLS_AT_ONCE).zip(entries.chunks(CELLS_AT_ONCE))
        {
            let mut sets = [0; CELLS_AT_ONCE];
            let sets = &mut sets[..entries.len()];
            let skipped = first == cells.start;
            read(&self.gained, first + i64::from(skipped), &mut sets[skipped.into()..])?;
            for set in &mut *sets {
                gained |= *set;
                // The unknown entry is no candidate.
                *set = gained | 1;
            }
            read(&self.own, first, sets)?;
            for (entry, set) in entries.iter().zip(sets) {
                greatest = greatest.max(set.trailing_ones());
                T::from(set.trailing_ones() as u8).set(entry);
            }
        }
        Ok((gained, greatest as usize))
    }
}

fn shifted(index: Form, turns: i64) -> Form {
    Form { start: index.start + turns * index.per_turn, ..index }
}
