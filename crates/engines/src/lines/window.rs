//! The entries that lie in a stretch of one line, kept as the stretch moves.

use std::ops::Range;

use grundy_base::budget::Charge;
use grundy_base::error::Result;

pub const WORD_BITS: usize = u64::BITS as usize;
/// It is as quick to go through this many words as to be told that they are full.
const FEW_WORDS: usize = 4;
/// Of a union of sets.
pub const WORDS_AT_ONCE: usize = 8;

/// A set of numbers that finds its gaps in a few steps, however many members lie before them.
#[derive(Clone, Default)]
pub struct Set {
    words: Vec<u64>,
    /// The numbers of the words that are full, once one past the first few has been.
    full_words: Option<Box<Set>>,
}

impl Set {
    #[inline(always)]
    pub fn word(&self, number: usize) -> u64 {
        self.words.get(number).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn insert(&mut self, member: usize, charge: &mut Charge) -> Result<()> {
        let number = member / WORD_BITS;
        charge.lengthen(&mut self.words, number + 1)?;
        self.words[number] |= 1 << (member % WORD_BITS);
        if self.words[number] == u64::MAX && (number >= FEW_WORDS || self.full_words.is_some()) {
            self.note_full(number, charge)
        } else {
            Ok(())
        }
    }

    /// Its words from this one on.
    #[inline(always)]
    pub fn add_to(&self, union: &mut [u64; WORDS_AT_ONCE], number: usize) {
        let words = &self.words[number.min(self.words.len())..];
        match words.first_chunk::<WORDS_AT_ONCE>() {
            Some(words) => (0..WORDS_AT_ONCE).for_each(|place| union[place] |= words[place]),
            None => union.iter_mut().zip(words).for_each(|(union, word)| *union |= word),
        }
    }

    fn note_full(&mut self, number: usize, charge: &mut Charge) -> Result<()> {
        if let Some(full_words) = &mut self.full_words {
            return full_words.insert(number, charge);
        }
        charge.add(size_of::<Self>())?;
        let full_words = self.full_words.insert(Box::default());
        (0..=number)
            .filter(|&number| self.words[number] == u64::MAX)
            .try_for_each(|number| full_words.insert(number, charge))
    }

    fn remove(&mut self, member: usize) {
        let number = member / WORD_BITS;
        if let Some(full_words) =
            self.full_words.as_mut().filter(|_| self.words[number] == u64::MAX)
        {
            full_words.remove(number);
        }
        self.words[number] &= !(1 << (member % WORD_BITS));
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.full_words.iter_mut().for_each(|full_words| full_words.clear());
    }

    /// The first word from this one on that is not full.
    #[inline(always)]
    pub fn open_word(&self, mut number: usize) -> usize {
        while self.word(number) == u64::MAX {
            number = match &self.full_words {
                Some(full) => full.first_gap(number + 1),
                None => number + 1,
            };
        }
        number
    }

    /// The least number from `floor` on that is no member.
    pub fn first_gap(&self, floor: usize) -> usize {
        let gaps = !self.word(floor / WORD_BITS) >> (floor % WORD_BITS);
        if gaps != 0 {
            return floor + gaps.trailing_zeros() as usize;
        }
        let number = self.open_word(floor / WORD_BITS + 1);
        number * WORD_BITS + self.word(number).trailing_ones() as usize
    }
}

#[derive(Clone, Default)]
pub struct Window {
    pub entries: Set,
    places: Range<i64>,
    /// How often it has each entry. Most windows only ever grow, so this is empty until one first loses a place.
    tallies: Vec<u32>,
    /// One more than the index of the position that used it last.
    pub used_by: usize,
}

impl Window {
    /// How many places it would have to read, to come to these.
    #[inline(always)]
    pub fn distance_to(&self, places: &Range<i64>) -> i64 {
        let moved = (self.places.start - places.start).abs() + (self.places.end - places.end).abs();
        moved.min(places.end - places.start)
    }

    #[inline(always)]
    pub fn move_to(
        &mut self,
        places: Range<i64>,
        entry_at: impl Fn(i64) -> usize,
        charge: &mut Charge,
    ) -> Result<()> {
        let loses = self.places.start < places.start || places.end < self.places.end;
        let is_far = self.distance_to(&places) == places.end - places.start;
        if is_far || loses && self.tallies.is_empty() {
            let needs_tallies = !is_far || !self.tallies.is_empty();
            self.entries.clear();
            self.tallies.clear();
            charge.lengthen(&mut self.tallies, needs_tallies.into())?;
            self.places = places.start..places.start;
        }
        let old = std::mem::replace(&mut self.places, places.clone());
        for place in places.start..old.start {
            self.gain(entry_at(place), charge)?;
        }
        for place in old.end..places.end {
            self.gain(entry_at(place), charge)?;
        }
        (old.start..places.start).for_each(|place| self.lose(entry_at(place)));
        (places.end..old.end).for_each(|place| self.lose(entry_at(place)));
        Ok(())
    }

    #[inline(always)]
    fn gain(&mut self, entry: usize, charge: &mut Charge) -> Result<()> {
        if !self.tallies.is_empty() {
            charge.lengthen(&mut self.tallies, entry + 1)?;
            self.tallies[entry] += 1;
        }
        self.entries.insert(entry, charge)
    }

    #[inline(always)]
    fn lose(&mut self, entry: usize) {
        self.tallies[entry] -= 1;
        if self.tallies[entry] == 0 {
            self.entries.remove(entry);
        }
    }
}
