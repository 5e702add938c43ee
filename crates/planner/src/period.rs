//! How a quantity repeats, and the evidence for it.

use num_bigint::{BigInt, BigUint};

/// g(n + period) = g(n) + saltus for every n ≥ preperiod, with the period least, and then the preperiod.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The size of the heap from which it holds.
    pub preperiod: BigUint,
    /// Its length.
    pub period: BigUint,
    /// What each period adds.
    pub saltus: BigInt,
}

impl Period {
    #[doc(hidden)]
    pub fn of(
        preperiod: impl Into<BigUint>,
        period: impl Into<BigUint>,
        saltus: impl Into<BigInt>,
    ) -> Self {
        Self { preperiod: preperiod.into(), period: period.into(), saltus: saltus.into() }
    }
}

/// g(a + p, b + q) = g(a, b) for all a, b ≥ `from`, where (p, q) is the `vector`.
#[derive(Clone, Copy, PartialEq)]
pub struct Translation {
    pub vector: [u64; 2],
    pub from: u64,
}

/// What a solution has to show about a row or a quadrant.
pub struct Repetition<T = Period> {
    /// None if it looked and found nothing.
    pub found: Option<T>,
    /// If not, it was only observed.
    pub is_proved: bool,
    /// The proof, as a clause that can follow "since", or else what was seen.
    pub reason: String,
    /// How many sizes of a heap were looked at.
    pub searched: u64,
}

impl<T> Repetition<T> {
    pub fn proved(found: T, reason: String, searched: u64) -> Self {
        Self { found: Some(found), is_proved: true, reason, searched }
    }

    pub fn unproved(found: Option<T>, reason: String, searched: u64) -> Self {
        Self { found, is_proved: false, reason, searched }
    }
}
