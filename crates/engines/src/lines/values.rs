//! Values, as one thread finds them.
//!
//! The options of a position come into its mex in three ways.
//! - A run that only gains options from cell to cell goes into one set, which serves a whole stretch of the row.
//! - Any other long run gets a [`Window`] on its line. The last position to use that had nearly the same run there.
//! - The rest are visited.
//!
//! While the values are [small], a stretch with no window and no option of its own cells goes a quicker way.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use grundy_base::budget::{Budget, Charge};
use grundy_base::error::Result;
use grundy_base::watch::Watch;
use grundy_games::game::Convention;
use grundy_planner::OFFSET_LIMIT;
use smallvec::{SmallVec, smallvec};

use super::copies::Copies;
use super::entries::{Entries, Entry, UNKNOWN};
use super::front::Front;
use super::layout::Layout;
use super::segment::{Along, Present, Run, Segment, Split, Standing};
use super::splits::Splits;
use super::stretch::Stretch;
use super::window::{Set, WORD_BITS, WORDS_AT_ONCE, Window};
use super::{Solving, Verdict, small, tuning};

/// The windows of one line. A position may have several runs on it.
type Line = SmallVec<[Window; 1]>;

pub struct Values<'a, T: Entry> {
    convention: Convention,
    watch: &'a Watch,
    shared: &'a Entries<T>,
    table: &'a [T::Shared],
    front: Option<&'a Front>,
    marks_seen: SmallVec<[u64; 8]>,
    /// These two hold for every entry that this thread may read.
    has_unknown: bool,
    greatest_entry: usize,
    /// For each direction. Its lines are made as they are reached, since the other threads would wait while all were.
    lines: Vec<Vec<Line>>,
    layout: &'a Layout,
    /// The entries of the runs that only gain options.
    gained: Set,
    /// For each entry, one more than the index of the last position that has visited an option with it.
    visited_by: Vec<usize>,
    splits: Splits<T>,
    copies: Copies,
    charge: Charge<'a>,
}

impl<'a, T: Entry> Values<'a, T> {
    pub fn new(
        budget: &'a Budget,
        convention: Convention,
        layout: &'a Layout,
        shared: &'a Entries<T>,
        front: Option<&'a Front>,
    ) -> Self {
        Self {
            convention,
            watch: &budget.watch,
            shared,
            table: &shared.table,
            front,
            marks_seen: smallvec![0; front.map_or(0, Front::threads) as usize],
            has_unknown: false,
            greatest_entry: 0,
            lines: vec![Vec::new(); layout.directions.len()],
            layout,
            gained: Set::default(),
            visited_by: vec![0; 2],
            splits: Splits::default(),
            copies: Copies::default(),
            charge: budget.charge(),
        }
    }

    #[inline(always)]
    fn entry(&self, index: usize) -> usize {
        T::get(&self.table[index]).into() as usize
    }

    fn solve_stretch(
        &mut self,
        segment: &Segment,
        stretch: &mut Stretch,
        splits: &[&Split],
        cells: Range<i64>,
    ) -> Result<Verdict> {
        let only_gains = stretch.only_gains() && splits.is_empty() && segment.lone.is_empty();
        // No entry below this is missing from what has been gained.
        let mut floor = UNKNOWN + 1;
        let is_fixed = |(run, _): &(&Run, _)| run.index.per_cell == 0 && run.count.per_cell == 0;
        let are_alike = only_gains && stretch.gaining.iter().all(is_fixed) && !segment.has_unknown;
        let are_all_runs =
            stretch.windowed.is_empty() && splits.is_empty() && segment.lone.is_empty();
        let solved = if are_all_runs && !are_alike {
            self.solve_while_small(segment, stretch, &cells)?
        } else {
            0
        };
        for cell in cells.start + solved..cells.end {
            let index = segment.index(cell);
            for (run, read) in &mut stretch.gaining {
                self.gain(run, cell, read)?;
            }
            if self.gained.word(floor / WORD_BITS) >> (floor % WORD_BITS) & 1 == 1 {
                floor = self.gained.first_gap(floor);
            }
            let entry = match segment.standings[segment.offset(cell)] {
                Standing::Moving if only_gains && self.gained.word(0) & 1 == 0 => floor,
                _ => self.entry_of_cell(segment, stretch, splits, cell, floor)?,
            };
            let Some(entry) = self.narrowed(entry)? else { return Ok(Verdict::TooWide) };
            if are_alike {
                self.table[index..segment.index(cells.end)].iter().for_each(|cell| entry.set(cell));
                break;
            }
            entry.set(&self.table[index]);
        }
        Ok(Verdict::Solved)
    }

    /// From what has been gained, in which no entry below `floor` is missing, and from the cell's other options.
    #[inline(never)]
    fn entry_of_cell(
        &mut self,
        segment: &Segment,
        stretch: &mut Stretch,
        splits: &[&Split],
        cell: i64,
        floor: usize,
    ) -> Result<usize> {
        let index = segment.index(cell);
        if stretch.has_visits() || !splits.is_empty() || !segment.lone.is_empty() {
            self.visit(segment, stretch, splits, cell)?;
        }
        stretch.windows.clear();
        for &(run, along) in &stretch.windowed {
            stretch.windows.push(self.window(run, along, cell, index)?);
        }
        Ok(match segment.standings[segment.offset(cell)] {
            Standing::Unknown => UNKNOWN,
            Standing::Ended => self.convention.terminal_value() as usize + 1,
            Standing::Moving => self.first_missing(&stretch.windows, index, floor),
        })
    }

    /// Takes note of an entry that is about to be written. None if it does not fit.
    #[inline(always)]
    fn narrowed(&mut self, entry: usize) -> Result<Option<T>> {
        if entry == UNKNOWN && !self.has_unknown {
            self.has_unknown = true;
            self.shared.has_unknown.store(true, Relaxed);
        }
        if entry > self.greatest_entry {
            if T::try_from(entry).is_err() || entry as u64 >= OFFSET_LIMIT {
                return Ok(None);
            }
            self.make_room_for(entry)?;
        }
        Ok(T::try_from(entry).ok())
    }

    /// The strands take turns, a cell at a time. No set is kept for a stretch, so every long run has a window.
    fn solve_strands(&mut self, segment: &Segment) -> Result<Verdict> {
        let mut states = Vec::new();
        for Segment { runs, splits, cells, .. } in &segment.strands {
            let runs = Present::new(runs.iter(), |run| &run.cells);
            let splits = Present::new(splits.iter(), |split| &split.cells);
            states.push((runs, splits, Stretch::default(), [cells.start; 2]));
        }
        let classes = states.len() as i64;
        self.gained.clear();
        for cell in segment.cells.start / classes..=segment.cells.end / classes {
            for (strand, (runs, splits, stretch, [stretch_end, ready_until])) in
                segment.strands.iter().zip(&mut states)
            {
                if !strand.cells.contains(&cell) {
                    continue;
                }
                if cell == *stretch_end {
                    *stretch_end = runs.go_to(cell).min(splits.go_to(cell));
                    stretch.sort(&runs.items, &(cell..cell));
                }
                if cell == *ready_until {
                    *ready_until = self.wait_at(strand, cell)?;
                }
                let entry =
                    self.entry_of_cell(strand, stretch, &splits.items, cell, UNKNOWN + 1)?;
                let Some(entry) = self.narrowed(entry)? else { return Ok(Verdict::TooWide) };
                entry.set(&self.table[strand.index(cell)]);
            }
        }
        Ok(Verdict::Solved)
    }

    /// Gives the end of the cells, from this one on, for which the other threads have solved all that is needed.
    fn wait_at(&mut self, segment: &Segment, cell: i64) -> Result<i64> {
        let Some(front) = self.front else { return Ok(segment.cells.end) };
        let chunk = front.chunk_of(segment, cell);
        front.wait(self.watch, segment, chunk, &mut self.marks_seen)?;
        self.has_unknown = self.shared.has_unknown.load(Relaxed);
        self.make_room_for(self.shared.greatest.load(Relaxed))?;
        Ok(front.cells_of(segment, chunk).end)
    }

    fn make_room_for(&mut self, entry: usize) -> Result<()> {
        if entry <= self.greatest_entry {
            return Ok(());
        }
        self.greatest_entry = entry;
        if self.front.is_some() {
            self.shared.greatest.fetch_max(entry, Relaxed);
        }
        // An xor of values stays below the next power of two.
        self.charge.lengthen(&mut self.visited_by, entry.next_power_of_two() + 1)
    }

    /// Says how many cells it has solved. That is none unless every option lies before the stretch.
    fn solve_while_small(
        &mut self,
        segment: &Segment,
        stretch: &mut Stretch,
        cells: &Range<i64>,
    ) -> Result<i64> {
        let last = cells.end - 1;
        // What is gained must be kept in full, for later cells.
        let may_gain_large =
            !stretch.gaining.is_empty() && self.greatest_entry + 1 >= small::ENTRY_LIMIT;
        let has_ended = segment.standings[segment.offset(last)] == Standing::Ended;
        if last - cells.start < tuning::CELLS_WORTH_WORDS
            || may_gain_large
            || has_ended
            || self.has_unknown
            || segment.has_unknown
        {
            return Ok(0);
        }
        let first_index = segment.index(cells.start);
        let is_before =
            |run: &&Run| run.last_index(cells.start).max(run.last_index(last)) < first_index;
        let is_possible = stretch.gaining.iter().all(|(run, _)| is_before(run))
            && stretch.visited.iter().all(|run| is_before(run) && run.count.as_number().is_some())
            && stretch
                .single
                .iter()
                .all(|index| index.at(cells.start).max(index.at(last)) < first_index as i64);
        if !is_possible {
            return Ok(0);
        }

        let mut columns = small::Columns { gained: Vec::new(), own: stretch.single.clone() };
        stretch.visited.iter().for_each(|run| columns.add_whole(run));
        for (run, read) in &mut stretch.gaining {
            self.gain(run, cells.start, read)?;
            columns.add_gains(run);
            *read = run.index.at(last) as usize..run.last_index(last) + run.index.per_turn as usize;
        }
        let (mut gained, greatest) = columns.solve::<T>(
            self.table,
            first_index,
            cells.clone(),
            self.gained.word(0),
            (&mut self.copies, &mut self.charge),
        )?;
        let indices = first_index..segment.index(cells.end);
        let solved = if greatest < small::ENTRY_LIMIT {
            indices.len()
        } else {
            indices.take_while(|&index| self.entry(index) < small::ENTRY_LIMIT).count()
        };
        while gained != 0 {
            self.gained.insert(gained.trailing_zeros() as usize, &mut self.charge)?;
            gained &= gained - 1;
        }
        self.make_room_for(greatest.min(small::ENTRY_LIMIT - 1)).map(|()| solved as i64)
    }

    /// Reads the options that a run has gained at either end.
    #[inline(always)]
    fn gain(&mut self, run: &Run, cell: i64, read: &mut Range<usize>) -> Result<()> {
        let step = run.index.per_turn as usize;
        while read.start > run.index.at(cell) as usize {
            read.start -= step;
            self.gained.insert(self.entry(read.start), &mut self.charge)?;
        }
        let last = run.last_index(cell);
        while read.end <= last {
            self.gained.insert(self.entry(read.end), &mut self.charge)?;
            read.end += step;
        }
        Ok(())
    }

    fn visit(
        &mut self,
        segment: &Segment,
        stretch: &Stretch,
        splits: &[&Split],
        cell: i64,
    ) -> Result<()> {
        let stamp = segment.index(cell) + 1;
        let table = self.table;
        let visited_by = &mut self.visited_by[..];
        let mut visit = |index: usize| visited_by[T::get(&table[index]).into() as usize] = stamp;
        stretch.single.iter().for_each(|index| visit(index.at(cell) as usize));
        stretch.visited.iter().for_each(|run| run.indices(cell).for_each(&mut visit));
        segment.lone_options(cell).for_each(visit);
        if !splits.is_empty() {
            self.splits.catch_up(&table[..stamp - 1], &mut self.charge)?;
        }
        for split in splits {
            let pieces = &segment.pieces[split.pieces.clone()];
            match self.splits.values(pieces, split.count, cell, &mut self.charge)? {
                Some(values) => stamp_all(&mut visited_by[1..], values, stamp),
                None => visited_by[UNKNOWN] = stamp,
            }
        }
        self.watch.poll_at(stamp as u64 * tuning::TURNS_PER_VISIT + tuning::TURNS_PER_VISIT - 1)
    }

    /// Brings the nearest free window of the run's line to it, or a new one if all are far.
    #[inline(always)]
    fn window(&mut self, run: &Run, along: Along, cell: i64, index: usize) -> Result<[usize; 3]> {
        let lines = &mut self.lines[along.direction];
        let line = along.line.at(cell) as usize;
        if line >= lines.len() {
            let unmade = self.layout.directions[along.direction].lines - lines.len();
            self.charge.reserve(lines, unmade)?;
            lines.resize_with(line + 1, Line::new);
        }
        let windows = &mut lines[line];
        let count = run.count.at(cell);
        let places = along.place.at(cell)..along.place.at(cell) + count;
        let free = windows.iter().enumerate().filter(|(_, window)| window.used_by != index + 1);
        let nearest = free.map(|(number, window)| (window.distance_to(&places), number)).min();
        let number = match nearest {
            Some((distance, number))
                if distance < count.max(tuning::LONG_RUN)
                    || windows.len() >= tuning::WINDOWS_PER_LINE =>
            {
                number
            }
            _ => {
                self.charge.add(if windows.is_empty() {
                    tuning::BYTES_PER_ALLOCATION
                } else {
                    2 * size_of::<Window>()
                })?;
                windows.push(Window::default());
                windows.len() - 1
            }
        };
        let at_place_0 = run.index.at(cell) - places.start * run.index.per_turn;
        let entry_at = |place: i64| {
            T::get(&self.table[(at_place_0 + place * run.index.per_turn) as usize]).into() as usize
        };
        windows[number].used_by = index + 1;
        windows[number].move_to(places, entry_at, &mut self.charge)?;
        Ok([along.direction, line, number])
    }

    /// The least entry that no option of the position has, or the unknown one if an option has that.
    #[inline(always)]
    fn first_missing(&self, windows: &[[usize; 3]], index: usize, floor: usize) -> usize {
        let of_windows = windows
            .iter()
            .map(|&[direction, line, number]| &self.lines[direction][line][number].entries);
        let mut sets = SmallVec::<[&Set; 8]>::new();
        sets.push(&self.gained);
        of_windows.for_each(|set| sets.push(set));
        let union = |number: usize| sets.iter().fold(0, |union, set| union | set.word(number));
        let is_visited = |entry: usize| self.visited_by.get(entry) == Some(&(index + 1));
        if self.has_unknown && (union(0) & 1 == 1 || is_visited(UNKNOWN)) {
            return UNKNOWN;
        }
        let first_of = |number: usize, union: u64| {
            let mut missing = !union & !u64::from(number == 0);
            while missing != 0 {
                let entry = number * WORD_BITS + missing.trailing_zeros() as usize;
                if !is_visited(entry) {
                    return Some(entry);
                }
                missing &= missing - 1;
            }
            None
        };
        let mut number = floor / WORD_BITS;
        if let Some(entry) = first_of(number, union(number)) {
            return entry;
        }
        number += 1;
        loop {
            let mut words = [0; WORDS_AT_ONCE];
            for set in &sets {
                number = set.open_word(number);
            }
            sets.iter().for_each(|set| set.add_to(&mut words, number));
            if words.iter().any(|&word| word != u64::MAX)
                && let Some(entry) = words
                    .into_iter()
                    .zip(number..)
                    .find_map(|(word, number)| first_of(number, word))
            {
                return entry;
            }
            number += WORDS_AT_ONCE;
        }
    }
}

/// Out of line, this loop has the registers to itself.
#[inline(never)]
fn stamp_all(stamps: &mut [usize], values: &[u32], stamp: usize) {
    values.iter().for_each(|&value| stamps[value as usize] = stamp);
}

impl<T: Entry> Solving for Values<'_, T> {
    fn solve(&mut self, segment: &Segment) -> Result<Verdict> {
        if !segment.strands.is_empty() {
            return self.solve_strands(segment);
        }
        let mut runs = Present::new(segment.runs.iter(), |run| &run.cells);
        let mut splits = Present::new(segment.splits.iter(), |split| &split.cells);
        let mut stretch = Stretch::default();
        self.gained.clear();
        let mut next = segment.cells.start;
        let mut ready_until = next;
        while next < segment.cells.end {
            let mut cells = next..runs.go_to(next).min(splits.go_to(next)).min(segment.cells.end);
            next = cells.end;
            if !stretch.sort(&runs.items, &cells) {
                self.gained.clear();
            }
            while !cells.is_empty() {
                if cells.start == ready_until {
                    ready_until = self.wait_at(segment, cells.start)?;
                }
                let ready = cells.start..cells.end.min(ready_until);
                cells.start = ready.end;
                if self.solve_stretch(segment, &mut stretch, &splits.items, ready)?
                    == Verdict::TooWide
                {
                    return Ok(Verdict::TooWide);
                }
            }
        }
        Ok(Verdict::Solved)
    }

    fn want(&mut self, mut indices: Range<usize>) -> bool {
        !self.has_unknown || indices.all(|index| self.entry(index) != UNKNOWN)
    }
}
