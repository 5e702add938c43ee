//! A set of indices of the table, with a bit for each, or only for the latest.

use std::ops::Range;

use super::table::{Stored, View};

const WORD_BITS: usize = u64::BITS as usize;

pub struct Bits {
    words: Vec<u64>,
    /// It takes the number of a word to its place. It has all ones unless the words are a ring.
    mask: usize,
}

impl Bits {
    pub fn new(length: usize) -> Self {
        Self { words: vec![0; length.div_ceil(WORD_BITS)], mask: usize::MAX }
    }

    /// Each index shares its bit with those a multiple of `length` before it. That is a power of two, and at least a word.
    pub fn ring(length: usize) -> Self {
        Self { mask: length / WORD_BITS - 1, ..Self::new(length) }
    }

    /// Readies a ring for the indices that come next, and gives the least index whose bit it still has then.
    pub fn go_on_to(&mut self, indices: Range<usize>) -> usize {
        if self.mask == usize::MAX {
            return 0;
        }
        let begun = indices.start.div_ceil(WORD_BITS)..indices.end.div_ceil(WORD_BITS);
        begun.clone().for_each(|number| self.words[number & self.mask] = 0);
        begun.end.saturating_sub(self.words.len()) * WORD_BITS
    }

    #[inline(always)]
    pub fn insert(&mut self, index: usize) {
        self.words[(index / WORD_BITS) & self.mask] |= 1 << (index % WORD_BITS);
    }

    #[inline(always)]
    fn word(&self, number: usize) -> u64 {
        self.words[number & self.mask]
    }

    #[inline(always)]
    pub fn has(&self, index: usize) -> bool {
        self.word(index / WORD_BITS) >> (index % WORD_BITS) & 1 == 1
    }

    /// The members among these indices.
    #[inline(always)]
    pub fn within(&self, indices: Range<usize>) -> impl Iterator<Item = usize> {
        let mut number = indices.start / WORD_BITS;
        let mut word = self.word(number) & u64::MAX << (indices.start % WORD_BITS);
        std::iter::from_fn(move || {
            while word == 0 {
                number += 1;
                word = (number * WORD_BITS < indices.end).then(|| self.word(number))?;
            }
            let member = number * WORD_BITS + word.trailing_zeros() as usize;
            word &= word - 1;
            (member < indices.end).then_some(member)
        })
    }
}

/// Its members are the P-positions.
impl Stored for Bits {
    fn read(&self, view: &View, cells: &mut [u32]) {
        cells.fill(1);
        view.for_each_run(|[to, from], length, [spacing, step]| {
            let clear = |number: usize| cells[to + number * spacing] = 0;
            match step {
                1 => self.within(from..from + length).map(|index| index - from).for_each(clear),
                _ => (0..length).filter(|number| self.has(from + number * step)).for_each(clear),
            }
        });
    }

    fn at(&self, index: usize) -> u32 {
        (!self.has(index)).into()
    }

    /// To find that all are P-positions would save no file a byte.
    fn greatest_in(&self, _: &View) -> u32 {
        1
    }

    fn bound(&self) -> u64 {
        1
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }
}
