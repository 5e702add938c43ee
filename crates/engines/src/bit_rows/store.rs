//! The memory that a strip writes to: the last rows of each shadow, and a few rows to work in.

use super::rows::Rows;

const WORKING_ROWS: usize = 3;
const WORDS_OF_CACHE_LINE: usize = 8;
/// A processor fetches ahead of a loop, as far as the end of a page. Were another strip's rows there, it would take them from the core that
/// is writing them. So this many words on either side are left unused.
const GAP: usize = 512;
/// A row of so many words starts on a cache line. A shorter one would waste too great a share.
const FEWEST_ALIGNED_WORDS: usize = 8 * WORDS_OF_CACHE_LINE;

pub struct Store {
    words: Vec<u64>,
    pub rows_done: u64,
}

/// How far apart two rows start.
fn stride(rows: &Rows) -> usize {
    let words = rows.words();
    if words < FEWEST_ALIGNED_WORDS { words } else { words.next_multiple_of(WORDS_OF_CACHE_LINE) }
}

impl Store {
    pub fn bytes(rows: &Rows) -> f64 {
        let depths: f64 = rows.shadows.iter().map(|shadow| shadow.depth as f64).sum();
        let words = (depths + WORKING_ROWS as f64) * stride(rows) as f64 + (2 * GAP) as f64;
        words * size_of::<u64>() as f64
    }

    pub fn new(rows: &Rows) -> Self {
        Self { words: vec![0; Self::bytes(rows) as usize / size_of::<u64>()], rows_done: 0 }
    }

    /// The rows to work in, and the ring of each shadow.
    pub fn parts<'s>(
        &'s mut self,
        rows: &'s Rows,
    ) -> ([&'s mut [u64]; WORKING_ROWS], impl Iterator<Item = Ring<'s>>) {
        let length = rows.words();
        let stride = stride(rows);
        let rows_done = self.rows_done;
        let past_line = self.words.as_ptr().addr() / size_of::<u64>() % WORDS_OF_CACHE_LINE;
        let mut rest = &mut self.words[GAP - past_line..];
        let mut take =
            move |count: usize| rest.split_off_mut(..count * stride).expect("all are counted");
        let working = [(); WORKING_ROWS].map(|()| &mut take(1)[..length]);
        let rings = rows.shadows.iter().map(move |shadow| {
            let start = (rows_done % shadow.depth as u64) as usize * stride;
            Ring { words: take(shadow.depth), length, stride, start }
        });
        (working, rings)
    }
}

/// The last rows of a shadow. A word that has no position is left as it was.
pub struct Ring<'s> {
    words: &'s mut [u64],
    length: usize,
    stride: usize,
    /// Where the present row starts.
    start: usize,
}

impl Ring<'_> {
    /// The oldest row becomes the present one.
    #[inline(always)]
    pub fn turn(&mut self) {
        self.start += self.stride;
        if self.start == self.words.len() {
            self.start = 0;
        }
    }

    #[inline(always)]
    fn start_of(&self, back: usize) -> usize {
        let start = self.start.checked_sub(back * self.stride);
        start.unwrap_or_else(|| self.start + self.words.len() - back * self.stride)
    }

    #[inline(always)]
    pub fn row(&self, back: usize) -> &[u64] {
        &self.words[self.start_of(back)..][..self.length]
    }

    #[inline(always)]
    pub fn present(&mut self) -> &mut [u64] {
        &mut self.words[self.start..][..self.length]
    }

    /// The present row, and an earlier one.
    #[inline(always)]
    pub fn rows_mut(&mut self, back: usize) -> [&mut [u64]; 2] {
        let earlier = self.start_of(back);
        let rows = [self.start..self.start + self.length, earlier..earlier + self.length];
        self.words.get_disjoint_mut(rows).expect("the ring is deeper than any step")
    }
}
