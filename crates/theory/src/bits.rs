//! The Nim heaps of a position, and the arithmetic on bits that the results share.

use std::fmt;

use grundy_base::words::joined;
use num_bigint::BigUint;

#[derive(Clone, Debug)]
pub struct NimHeaps {
    pub sizes: Vec<BigUint>,
    pub xor: BigUint,
    pub or: BigUint,
    pub sum: BigUint,
}

impl NimHeaps {
    pub fn new(sizes: Vec<BigUint>) -> Self {
        let xor = sizes.iter().fold(BigUint::ZERO, |xor, size| xor ^ size);
        let or = sizes.iter().fold(BigUint::ZERO, |or, size| or | size);
        Self { xor, or, sum: sizes.iter().sum(), sizes }
    }

    /// (b, c) and then (c, b), if there are two heaps.
    pub fn pairs(&self) -> impl Iterator<Item = (&BigUint, &BigUint)> {
        let pair = <&[_; 2]>::try_from(&self.sizes[..]).ok();
        pair.into_iter().flat_map(|[b, c]| [(b, c), (c, b)])
    }

    /// For two heaps P + k and P + l with k ≤ l < P: P, k and l.
    pub fn below_shared_top_bit(&self) -> Option<[BigUint; 3]> {
        let (b, c) = self.pairs().find(|(b, c)| b <= c)?;
        let top = power(b.bits().checked_sub(1).filter(|_| b.bits() == c.bits())?);
        let k = b - &top;
        let l = c - &top;
        Some([top, k, l])
    }

    /// The sizes with `sign` between them.
    pub fn joined(&self, sign: &'static str) -> impl fmt::Display {
        fmt::from_fn(move |f| f.write_str(&joined(&self.sizes, sign)))
    }
}

impl fmt::Display for NimHeaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.joined(", ").fmt(f)
    }
}

pub fn power(exponent: u64) -> BigUint {
    if exponent < 64 { (1u64 << exponent).into() } else { BigUint::ONE << exponent }
}

/// `number` mod 2^`count`.
pub fn low_bits(number: &BigUint, count: u64) -> BigUint {
    match count {
        0..64 => (number.iter_u64_digits().next().unwrap_or(0) & ((1 << count) - 1)).into(),
        _ if number.bits() <= count => number.clone(),
        _ => (power(count) - 1u8) & number,
    }
}

/// The paper's ~b: every bit below the top one, flipped.
pub fn complement(number: &BigUint) -> BigUint {
    power(number.bits()) - 1u8 - number
}
