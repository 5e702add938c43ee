//! The first and the last values of a game, which are all that the next one is found from.

use std::io;
use std::ops::Range;

use grundy_base::budget::{Budget, Charge};
use grundy_base::checkpoint::{Reader, Writer, malformed};
use grundy_base::error::Result;
use grundy_games::game::rulesets::Octal;

/// The splits that are compared at once.
const STRIDE: usize = 64;
/// The tail has this many values more than the width, so that a caller can still read what has just left the window.
pub const SPARE: usize = 1 << 13;

/// The *head* is the first `width` values, and the *tail* at least the last `width`.
pub struct Window<'a> {
    octal: Octal,
    /// The amounts that may leave one heap, and two.
    leaving_one: Vec<usize>,
    leaving_two: Vec<usize>,
    width: usize,
    /// Empty as long as the tail starts at heap 0.
    head: Vec<u16>,
    /// From the heap `first` on.
    tail: Vec<u16>,
    first: usize,
    charge: Charge<'a>,
}

impl<'a> Window<'a> {
    /// The width is at least the number of values.
    pub fn new(budget: &'a Budget, octal: &Octal, values: &[u16], width: usize) -> Result<Self> {
        let mut charge = budget.charge();
        let mut tail = Vec::new();
        charge.extend(&mut tail, values)?;
        Ok(Self {
            octal: octal.clone(),
            leaving_one: octal.leaving(1).collect(),
            leaving_two: octal.splitting().collect(),
            width,
            head: Vec::new(),
            tail,
            first: 0,
            charge,
        })
    }

    pub fn save(&self, frontier: &mut Writer) {
        let sizes = self.len().saturating_sub(self.width)..self.len();
        frontier.number(self.width as u64);
        frontier.number(self.len() as u64);
        frontier.list(self.head());
        frontier.list(self.values(sizes));
    }

    pub fn load(&mut self, frontier: &mut Reader) -> io::Result<()> {
        self.width = frontier.number()? as usize;
        let length = frontier.number()? as usize;
        for part in [&mut self.head, &mut self.tail] {
            let values: Vec<_> = frontier.list()?.into_iter().map(|value| value as u16).collect();
            if values.len() != self.width.min(length) {
                return Err(malformed());
            }
            part.clear();
            self.charge.extend(part, &values).map_err(io::Error::other)?;
        }
        self.first = length - self.tail.len();
        Ok(())
    }

    pub fn octal(&self) -> &Octal {
        &self.octal
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// The heaps that have been solved.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.first + self.tail.len()
    }

    /// The first heap of the tail.
    pub fn first(&self) -> usize {
        self.first
    }

    #[inline(always)]
    pub fn head(&self) -> &[u16] {
        if self.first == 0 { &self.tail[..self.tail.len().min(self.width)] } else { &self.head }
    }

    /// Of heaps in the tail.
    #[inline(always)]
    pub fn values(&self, sizes: Range<usize>) -> &[u16] {
        &self.tail[sizes.start - self.first..sizes.end - self.first]
    }

    #[inline(always)]
    pub fn value(&self, size: usize) -> u32 {
        self.tail[size - self.first].into()
    }

    /// Makes room for `more` heaps. Old values are dropped only once they are worth the copying.
    pub fn make_room(&mut self, more: usize) -> Result<()> {
        let kept = self.width + SPARE;
        if self.tail.len() > kept + kept / 4 {
            if self.first == 0 {
                self.head.clear();
                self.charge.extend(&mut self.head, &self.tail[..self.width])?;
            }
            let dropped = self.tail.len() - kept;
            self.tail.drain(..dropped);
            self.first += dropped;
        }
        self.charge.reserve(&mut self.tail, more)
    }

    #[inline(always)]
    pub fn push(&mut self, value: u16) {
        self.tail.push(value);
    }

    pub fn truncate(&mut self, length: usize) {
        self.tail.truncate(length - self.first);
    }

    /// Goes back to the end of the head, unless no value has been dropped. The width cannot shrink.
    pub fn rewind(&mut self, width: usize) {
        if self.first > 0 {
            self.tail.clear();
            self.tail.extend(&self.head);
            self.first = 0;
        }
        self.width = width;
    }

    /// Whether the window has every split of this heap, and will have every later split with it as a part.
    pub fn may_be_rare(&self, size: usize) -> bool {
        size + self.octal.digits.len() <= self.width
    }

    /// Whether a heap has an option of this value whose parts lie in the head and in the `width` heaps before it.
    #[inline(always)]
    pub fn has_option(&self, size: usize, value: u32) -> bool {
        self.leaving_one.iter().any(|taken| self.value(size - taken) == value)
            || self.has_split(size, value as u16)
    }

    #[inline(always)]
    fn has_split(&self, size: usize, value: u16) -> bool {
        let head = self.head();
        let end_of_lesser = |taken: usize| {
            let greatest = self.octal.greatest_lesser((size - taken) as u64) as usize;
            greatest.min(self.width - 1 - taken) + 1
        };
        // The amounts take turns, since one may have no such split at all.
        for first in (1..end_of_lesser(self.leaving_two[0])).step_by(STRIDE) {
            for &taken in &self.leaving_two {
                let count = end_of_lesser(taken).saturating_sub(first).min(STRIDE);
                if count == 0 {
                    break;
                }
                let lesser = &head[first..][..count];
                let end_of_greater = size - taken - first + 1;
                let greater = self.values(end_of_greater - count..end_of_greater);
                if has_pair(lesser, greater, value) {
                    return true;
                }
            }
        }
        false
    }
}

/// Whether the value is the xor of one of `rising` and the one as far from the end of `falling`.
#[inline(always)]
fn has_pair(rising: &[u16], falling: &[u16], value: u16) -> bool {
    match (rising.first_chunk::<STRIDE>(), falling.first_chunk::<STRIDE>()) {
        // With a length that it knows, the compiler uses vectors.
        (Some(rising), Some(falling)) => {
            (0..STRIDE).fold(false, |any, i| any | (rising[i] ^ falling[STRIDE - 1 - i] == value))
        }
        _ => rising.iter().zip(falling.iter().rev()).any(|(x, y)| x ^ y == value),
    }
}
