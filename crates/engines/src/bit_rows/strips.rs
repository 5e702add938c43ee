//! A wavefront: the box is cut along a coordinate that no move raises, and each thread goes through one *strip*.
//!
//! All that a strip needs of those before it is the shadows in its *margin*, which is as wide as the longest vector. The strip before
//! hands those on as a stream of words, and so no memory is shared. The cut is along the rows, or else along the coordinate before theirs.

use std::mem;
use std::ops::Range;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

use grundy_base::error::{Error, Result};
use grundy_base::watch::Watch;

use super::bits::WORD_BITS;
use super::frame::Frame;

/// So many batches may wait between two strips.
pub const BATCHES_UNDER_WAY: usize = 4;
/// A thread that waits for a batch hears this often whether the job has been stopped.
const PATIENCE: Duration = Duration::from_millis(10);
/// Each thread must cross its strip this often, or the start and the end would leave the others idle.
const FEWEST_CROSSINGS: f64 = 4.0;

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
        Self { held, cut: 0, start: 0, margin: 0, has_next: false }
    }

    /// At most one for each thread, and none with fewer than `fewest_words` of a row. None if there would be only one. The vectors are all
    /// the apexes and generators.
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
            let count = (units / margin.max(fewest_units))
                .min(threads as i64)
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

    /// The most of those in any row.
    pub fn most_handed_on(&self) -> usize {
        let last_row =
            Vec::from_iter(self.held[..self.held.len() - 1].iter().map(|held| held.end - 1));
        self.handed_on(&last_row).map_or(0, |words| words.len())
    }
}

/// The streams into a strip and out of it. One whose other end has gone cancels the strip's pass.
pub struct Border<'b> {
    watch: &'b Watch,
    before: Option<Receiver<Vec<u64>>>,
    received: Vec<u64>,
    taken: usize,
    after: Option<SyncSender<Vec<u64>>>,
    given: Vec<u64>,
}

impl<'b> Border<'b> {
    /// For so many strips, in their order.
    pub fn chain(watch: &'b Watch, strips: usize) -> Vec<Self> {
        let open = |_| Self {
            watch,
            before: None,
            received: Vec::new(),
            taken: 0,
            after: None,
            given: Vec::new(),
        };
        let mut borders = Vec::from_iter((0..strips).map(open));
        for later in 1..strips {
            let (sender, receiver) = sync_channel(BATCHES_UNDER_WAY);
            borders[later - 1].after = Some(sender);
            borders[later].before = Some(receiver);
        }
        borders
    }

    /// The next words, which were given together.
    pub fn take(&mut self, words: &mut [u64]) -> Result<()> {
        while self.taken == self.received.len() {
            match self
                .before
                .as_ref()
                .expect("only a later strip has a margin")
                .recv_timeout(PATIENCE)
            {
                Ok(batch) => (self.received, self.taken) = (batch, 0),
                Err(RecvTimeoutError::Timeout) => self.watch.poll()?,
                Err(RecvTimeoutError::Disconnected) => return Err(Error::cancelled()),
            }
        }
        words.copy_from_slice(&self.received[self.taken..][..words.len()]);
        self.taken += words.len();
        Ok(())
    }

    pub fn give(&mut self, words: &[u64]) {
        self.given.extend_from_slice(words);
    }

    /// Sends what has been given.
    pub fn send(&mut self) -> Result<()> {
        let Some(after) = self.after.as_ref().filter(|_| !self.given.is_empty()) else {
            return Ok(());
        };
        after.send(mem::take(&mut self.given)).map_err(|_| Error::cancelled())
    }
}
