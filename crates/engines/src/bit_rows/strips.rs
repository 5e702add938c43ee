//! For [a wavefront](crate::wavefront), the box is cut into *strips* along a coordinate that no move raises.
//!
//! All that a strip needs of those before it is the shadows in its *margin*, which is as wide as the longest vector. The strip before
//! hands those on as a stream of words. The cut is along the rows, or else along the coordinate before theirs. Each position of
//! the still slower coordinates is one *crossing* of all strips.

use std::ops::Range;

use super::bits::WORD_BITS;
use super::frame::Frame;

/// There must be this many crossings for each strip, or the start and the end would leave the threads idle.
const FEWEST_CROSSINGS: f64 = 4.0;
/// Some strips have more work than others, and a thread that has done a light one takes a further one.
const STRIPS_PER_THREAD: i64 = 2;
/// A longer row is cut even for one thread, so that the last few of a strip stay in the nearest cache.
const WORDS_IN_CACHE: i64 = 768;

pub struct Strip {
    /// For each coordinate, with the margin.
    pub held: Vec<Range<i64>>,
    /// The coordinate of the cut, and where the strip's own positions start along it.
    cut: usize,
    start: i64,
    margin: i64,
    pub has_next: bool,
}

impl Strip {
    pub fn whole(frame: &Frame) -> Self {
        let held = frame.sides.iter().map(|&side| 0..side).collect();
        Self { held, cut: frame.sides.len() - 1, start: 0, margin: 0, has_next: false }
    }

    /// Each has at least `fewest_words` of a row. None if there would be only one. The vectors are all the apexes and generators.
    pub fn cut(
        frame: &Frame,
        vectors: &[Vec<i64>],
        threads: usize,
        fewest_words: i64,
    ) -> Option<Vec<Self>> {
        let along_rows = frame.sides.len() - 1;
        [along_rows - 1, along_rows].into_iter().find_map(|cut| {
            let crossings: f64 = frame.sides[..cut].iter().map(|&side| side as f64).product();
            let entries = vectors.iter().map(|vector| vector[cut]);
            let (unit, fewest_units) =
                if cut == along_rows { (WORD_BITS, fewest_words) } else { (1, 1) };
            let in_units = |length: i64| (length + unit - 1) / unit;
            let margin = in_units(entries.clone().fold(1, i64::max));
            let units = in_units(frame.sides[cut]);
            // A skewed row has its positions in only one part of its length.
            let per_thread = match cut == along_rows {
                true if frame.skew > 0 => STRIPS_PER_THREAD * (frame.skew + 1),
                true => 1,
                false => STRIPS_PER_THREAD,
            };
            let for_threads = if threads > 1 { per_thread * threads as i64 } else { 1 };
            let for_cache = if cut == along_rows { units / WORDS_IN_CACHE } else { 1 };
            let count = (units / margin.max(fewest_units))
                .min(for_threads.max(for_cache))
                .min((crossings / FEWEST_CROSSINGS) as i64);
            let strip = |number: i64| {
                let [start, end] = [number, number + 1].map(|number| units * number / count * unit);
                let mut held = Self::whole(frame).held;
                held[cut] = (start - margin * unit).max(0)..end.min(frame.sides[cut]);
                Self { held, cut, start, margin: margin * unit, has_next: number + 1 < count }
            };
            (count > 1 && entries.into_iter().all(|entry| entry >= 0))
                .then(|| (0..count).map(strip).collect())
        })
    }

    pub fn crossings(&self) -> u64 {
        self.held[..self.cut].iter().map(|held| held.end as u64).product()
    }

    pub fn rows_per_crossing(&self) -> u64 {
        let before_rows = &self.held[self.cut..self.held.len() - 1];
        before_rows.iter().map(|held| (held.end - held.start) as u64).product()
    }

    /// The words that have any of these cells of a row, with those of the margin.
    #[inline(always)]
    pub fn words_with(&self, cells: Range<i64>) -> Range<usize> {
        let offset = |cell: i64| {
            (cell.clamp(self.first_cell(), self.cells().end) - self.first_cell()) as usize
        };
        offset(cells.start) / WORD_BITS as usize..offset(cells.end).div_ceil(WORD_BITS as usize)
    }

    #[inline(always)]
    fn cells(&self) -> &Range<i64> {
        &self.held[self.held.len() - 1]
    }

    #[inline(always)]
    pub fn first_cell(&self) -> i64 {
        self.cells().start
    }

    #[inline(always)]
    pub fn words(&self) -> usize {
        ((self.cells().end - self.first_cell()) as usize).div_ceil(WORD_BITS as usize)
    }

    /// Whether some cells of the row are its own.
    #[inline(always)]
    pub fn owns(&self, row: &[i64]) -> bool {
        row.get(self.cut).is_none_or(|&coordinate| coordinate >= self.start)
    }

    /// Its own among these cells of a row, counted from its first.
    #[inline(always)]
    pub fn own_of(&self, cells: Range<i64>) -> Range<i64> {
        let start = if self.cut + 1 == self.held.len() { self.start } else { 0 };
        let first = self.first_cell();
        cells.start.max(start) - first..cells.end.min(self.cells().end) - first
    }

    /// How many of the row's first words come from the strip before.
    #[inline(always)]
    pub fn words_of_margin(&self, row: &[i64]) -> usize {
        match row.get(self.cut) {
            Some(&coordinate) if coordinate < self.start => self.words(),
            Some(_) => 0,
            None => ((self.start - self.first_cell()) / WORD_BITS) as usize,
        }
    }

    /// The words of the row that lie in the next strip's margin.
    #[inline(always)]
    pub fn handed_on(&self, row: &[i64]) -> Option<Range<usize>> {
        match row.get(self.cut) {
            _ if !self.has_next => None,
            Some(&coordinate) => {
                (coordinate >= self.held[self.cut].end - self.margin).then(|| 0..self.words())
            }
            None => Some(self.words() - (self.margin / WORD_BITS) as usize..self.words()),
        }
    }

    /// How many of those a crossing has.
    pub fn handed_on_per_crossing(&self) -> usize {
        match self.cut + 1 == self.held.len() {
            _ if !self.has_next => 0,
            true => (self.margin / WORD_BITS) as usize,
            false => self.margin as usize * self.words(),
        }
    }
}
