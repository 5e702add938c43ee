//! A few entries of the table, which threads can share. A key is always the position itself.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering, fence};

use grundy_base::watch::lock;

use super::known::Known;

/// Its slots fill from the first, and never become empty again.
pub trait Bucket<P>: Default + Send + Sync {
    const SLOTS: usize;

    /// None if it is full and lacks the position, which may then be in the next bucket.
    fn find(&self, position: &P) -> Option<Known>;

    /// Says whether the position is new here. None if it is full and lacks the position, unless it `may_forget` its cheapest entry.
    fn record(&self, position: &P, known: Known, may_forget: bool) -> Option<bool>;

    fn entries(&self) -> impl Iterator<Item = (P, Known)>;

    /// One that can be read without a lock, to bring it into the cache.
    fn any_word(&self) -> u32 {
        0
    }
}

/// Where a position belongs among the first slots of a bucket, whose entries are these.
fn slot_for(
    entries: impl Iterator<Item = (bool, Known)>,
    may_forget: bool,
) -> Option<(usize, Known)> {
    let mut cheapest = (u32::MAX, 0);
    for (slot, (is_same, known)) in entries.enumerate() {
        if known == Known::NOTHING || is_same {
            return Some((slot, known));
        }
        cheapest = cheapest.min((known.work(), slot));
    }
    may_forget.then_some((cheapest.1, Known::NOTHING))
}

/// For positions of any kind.
pub struct Locked<P>(Mutex<[Option<(P, Known)>; LOCKED_SLOTS]>);

const LOCKED_SLOTS: usize = 4;

impl<P> Default for Locked<P> {
    fn default() -> Self {
        Self(Mutex::new([const { None }; LOCKED_SLOTS]))
    }
}

impl<P: Clone + Eq + Send> Locked<P> {
    fn slot_for(
        slots: &[Option<(P, Known)>],
        position: &P,
        may_forget: bool,
    ) -> Option<(usize, Known)> {
        let entry = |slot: &Option<(P, Known)>| {
            slot.as_ref().map_or((false, Known::NOTHING), |(key, known)| (key == position, *known))
        };
        slot_for(slots.iter().map(entry), may_forget)
    }
}

impl<P: Clone + Eq + Send> Bucket<P> for Locked<P> {
    const SLOTS: usize = LOCKED_SLOTS;

    fn find(&self, position: &P) -> Option<Known> {
        Self::slot_for(&*lock(&self.0), position, false).map(|(_, known)| known)
    }

    fn record(&self, position: &P, known: Known, may_forget: bool) -> Option<bool> {
        let mut slots = lock(&self.0);
        let (slot, before) = Self::slot_for(&*slots, position, may_forget)?;
        slots[slot] = Some((position.clone(), known.and(before)));
        Some(before == Known::NOTHING)
    }

    fn entries(&self) -> impl Iterator<Item = (P, Known)> {
        lock(&self.0).clone().into_iter().flatten()
    }
}

/// A position that is `WORDS` machine words.
pub trait Packed<const WORDS: usize>: Copy {
    fn words(self) -> [u64; WORDS];

    fn from_words(words: [u64; WORDS]) -> Self;
}

impl Packed<1> for u64 {
    fn words(self) -> [u64; 1] {
        [self]
    }

    fn from_words([word]: [u64; 1]) -> Self {
        word
    }
}

impl Packed<2> for u128 {
    fn words(self) -> [u64; 2] {
        [self as u64, (self >> u64::BITS) as u64]
    }

    fn from_words([low, high]: [u64; 2]) -> Self {
        Self::from(high) << u64::BITS | Self::from(low)
    }
}

/// One line of the cache, for packed positions.
///
/// A lock would make every reader write to the line, and so take it from the other cores. This is a *sequence lock*: a writer makes the
/// version odd while it works, and a reader that has seen the same even version before and after has read a whole entry.
#[repr(align(64))]
pub struct Line<const WORDS: usize, const SLOTS: usize> {
    version: AtomicU32,
    known: [AtomicU32; SLOTS],
    keys: [[AtomicU64; WORDS]; SLOTS],
}

impl<const WORDS: usize, const SLOTS: usize> Default for Line<WORDS, SLOTS> {
    fn default() -> Self {
        Self {
            version: AtomicU32::new(0),
            known: [const { AtomicU32::new(0) }; SLOTS],
            keys: [const { [const { AtomicU64::new(0) }; WORDS] }; SLOTS],
        }
    }
}

impl<const WORDS: usize, const SLOTS: usize> Line<WORDS, SLOTS> {
    #[inline(always)]
    fn key(&self, slot: usize) -> [u64; WORDS] {
        let mut words = [0; WORDS];
        for (word, stored) in words.iter_mut().zip(&self.keys[slot]) {
            *word = stored.load(Ordering::Relaxed);
        }
        words
    }

    #[inline(always)]
    fn known(&self, slot: usize) -> Known {
        Known(self.known[slot].load(Ordering::Relaxed))
    }

    /// What `read` gives at a moment when nobody writes.
    #[inline(always)]
    fn consistently<T>(&self, read: impl Fn() -> T) -> T {
        loop {
            let version = self.version.load(Ordering::Acquire);
            let result = read();
            fence(Ordering::Acquire);
            if version.is_multiple_of(2) && self.version.load(Ordering::Relaxed) == version {
                return result;
            }
            std::thread::yield_now();
        }
    }
}

impl<P: Packed<WORDS>, const WORDS: usize, const SLOTS: usize> Bucket<P> for Line<WORDS, SLOTS> {
    const SLOTS: usize = SLOTS;

    #[inline(always)]
    fn find(&self, position: &P) -> Option<Known> {
        let words = position.words();
        let (found, last) = self.consistently(
            #[inline(always)]
            || {
                // No branch depends on which slot it is. An empty slot adds nothing, whatever its key.
                let mut found = 0;
                for slot in 0..SLOTS {
                    found |= self.known(slot).0 & u32::from(self.key(slot) == words).wrapping_neg();
                }
                (Known(found), self.known(SLOTS - 1))
            },
        );
        (found != Known::NOTHING || last == Known::NOTHING).then_some(found)
    }

    fn record(&self, position: &P, known: Known, may_forget: bool) -> Option<bool> {
        let version = loop {
            let version = self.version.fetch_or(1, Ordering::Acquire);
            if version.is_multiple_of(2) {
                break version;
            }
            std::thread::yield_now();
        };
        fence(Ordering::Release);
        let words = position.words();
        let place = slot_for(
            (0..SLOTS).map(|slot| (self.key(slot) == words, self.known(slot))),
            may_forget,
        );
        if let Some((slot, before)) = place {
            self.keys[slot]
                .iter()
                .zip(words)
                .for_each(|(key, word)| key.store(word, Ordering::Relaxed));
            self.known[slot].store(known.and(before).0, Ordering::Relaxed);
        }
        self.version.store(version.wrapping_add(2), Ordering::Release);
        place.map(|(_, before)| before == Known::NOTHING)
    }

    fn entries(&self) -> impl Iterator<Item = (P, Known)> {
        let entries: [_; SLOTS] = self.consistently(|| {
            std::array::from_fn(|slot| (P::from_words(self.key(slot)), self.known(slot)))
        });
        entries.into_iter().filter(|(_, known)| *known != Known::NOTHING)
    }

    #[inline(always)]
    fn any_word(&self) -> u32 {
        self.version.load(Ordering::Relaxed)
    }
}
