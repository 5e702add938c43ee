//! A hint that a window has come again.
//!
//! Brent's method would keep one earlier window whole, and might go three times as far as the first repeat. This keeps a hash
//! of a thousand windows that lie evenly along the way, and so notices a repeat almost at once. A hash proves nothing, so the
//! values themselves are compared afterwards.

use std::io;

use grundy_base::checkpoint::{Reader, Writer, malformed};
use hashbrown::HashMap;

use super::sparse::Sparse;
use crate::repeats::Cycle;

/// With more, every other one is dropped.
const MOST_KEPT: usize = 1024;
/// The hash is the number that has the window's values as its digits in this base, modulo 2^64.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// They are of one width, and of heaps that were solved without going back.
pub struct Fingerprints {
    /// For the hash of each kept window, the heap that follows it. That is a multiple of the spacing.
    kept: HashMap<u64, u64>,
    /// A power of two.
    spacing: u64,
    /// Of the latest window, once that has left the head behind.
    hash: Option<u64>,
}

impl Fingerprints {
    pub fn new() -> Self {
        Self { kept: HashMap::new(), spacing: 1, hash: None }
    }

    pub fn save(&self, frontier: &mut Writer) {
        frontier.number(self.spacing);
        frontier.number(self.kept.len() as u64);
        for (&hash, &heap) in &self.kept {
            frontier.number(hash);
            frontier.number(heap);
        }
    }

    pub fn load(frontier: &mut Reader) -> io::Result<Self> {
        let spacing = Some(frontier.number()?).filter(|spacing| spacing.is_power_of_two());
        let entries = (0..frontier.number()?).map(|_| Ok((frontier.number()?, frontier.number()?)));
        let kept = entries.collect::<io::Result<_>>()?;
        Ok(Self { kept, spacing: spacing.ok_or_else(malformed)?, hash: None })
    }

    /// Takes in the windows that end with each heap from `start` on, which is where the last call ended. Gives the start of
    /// an earlier window that seems to have come again, and how much later.
    pub fn follow(&mut self, sparse: &Sparse, start: u64) -> Option<Cycle> {
        let width = sparse.width();
        let first = start.checked_sub(width).filter(|&first| first > 0)?;
        let append = |hash: u64, value: u16| hash.wrapping_mul(BASE).wrapping_add(value.into());
        let afresh = || sparse.values(first..start).iter().copied().fold(0, append);
        let mut hash = self.hash.take().unwrap_or_else(afresh);
        let leaving_weight = power_of_base(width);
        let leaving = sparse.values(first..sparse.len() - width);
        let entering = sparse.values(start..sparse.len());
        for (next, (&leaving, &entering)) in (start + 1..).zip(leaving.iter().zip(entering)) {
            hash = append(hash, entering).wrapping_sub(leaving_weight.wrapping_mul(leaving.into()));
            if let Some(&earlier) = self.kept.get(&hash) {
                return Some(Cycle { preperiod: earlier - width, period: next - earlier });
            }
            if next & (self.spacing - 1) == 0 {
                self.keep(hash, next);
            }
        }
        self.hash = Some(hash);
        None
    }

    fn keep(&mut self, hash: u64, next: u64) {
        self.kept.insert(hash, next);
        if self.kept.len() > MOST_KEPT {
            self.spacing *= 2;
            self.kept.retain(|_, next| next.is_multiple_of(self.spacing));
        }
    }
}

fn power_of_base(exponent: u64) -> u64 {
    let high = BASE.wrapping_pow(1 << 31).wrapping_pow((exponent >> 31) as u32);
    high.wrapping_mul(BASE.wrapping_pow(exponent as u32 & (u32::MAX >> 1)))
}
