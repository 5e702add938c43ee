//! Sorts the runs of some cells by the way in which [the values](super::values) take them in.

use std::ops::Range;

use grundy_games::expression::Form;
use smallvec::SmallVec;

use super::segment::{Along, Run};
use super::tuning;

/// The runs of a stretch of cells that all have the same ones, sorted by how they are served.
#[derive(Default)]
pub struct Stretch<'s> {
    /// Each with the indices of its first option and of the one after its last, as far as it has been read.
    pub gaining: Vec<(&'s Run, Range<usize>)>,
    pub windowed: Vec<(&'s Run, Along)>,
    pub single: Vec<Form>,
    pub visited: Vec<&'s Run>,
    /// The direction, line and number of the present cell's windows.
    pub windows: Vec<[usize; 3]>,
}

impl<'s> Stretch<'s> {
    pub fn has_visits(&self) -> bool {
        !self.single.is_empty() || !self.visited.is_empty()
    }

    pub fn only_gains(&self) -> bool {
        !self.has_visits() && self.windowed.is_empty()
    }

    /// Says whether its gaining runs hold all that was read for the stretch before, which then need not be read again.
    pub fn sort(&mut self, runs: &[&'s Run], cells: &Range<i64>) -> bool {
        let read_before: SmallVec<[_; 8]> = self.gaining.drain(..).collect();
        self.windowed.clear();
        self.single.clear();
        self.visited.clear();
        for &run in runs {
            let Form { per_cell, per_turn, .. } = run.index;
            let is_worth_reading = run.count.at(cells.start)
                <= tuning::OPTIONS_READ_PER_CELL * (cells.end - cells.start);
            let only_gains = || {
                per_cell <= 0
                    && per_cell + per_turn * run.count.per_cell >= 0
                    && per_cell % per_turn == 0
            };
            match run.along {
                _ if run.count == Form::ONE => self.single.push(run.index),
                _ if is_worth_reading && only_gains() => {
                    let first = run.index.at(cells.start) as usize;
                    self.gaining.push((run, first..first));
                }
                Some(along) => self.windowed.push((run, along)),
                None => self.visited.push(run),
            }
        }
        let holds = |run: &Run, (earlier, read): &(&Run, Range<usize>)| {
            let step = run.index.per_turn as usize;
            let skipped = read.start.checked_sub(run.index.at(cells.start) as usize);
            earlier.index.per_turn == run.index.per_turn
                && skipped.is_some_and(|skipped| skipped % step == 0)
                && read.end - step <= run.last_index(cells.start)
        };
        // Each run can take over from one, and it has read nothing until then.
        let takes_over = |before: (&Run, Range<usize>)| {
            let heir = self
                .gaining
                .iter_mut()
                .find(|(run, read)| read.start == read.end && holds(run, &before));
            heir.map(|(_, read)| *read = before.1).is_some()
        };
        let goes_on = read_before.into_iter().all(takes_over);
        for (run, read) in self.gaining.iter_mut().filter(|_| !goes_on) {
            *read = run.index.at(cells.start) as usize..run.index.at(cells.start) as usize;
        }
        goes_on
    }
}
