//! Whether a number is prime.

use std::sync::LazyLock;

use fixedbitset::FixedBitSet;

/// The numbers below this are looked up.
const SIEVED: usize = 1 << 20;

/// For the odd numbers, the sieve of Eratosthenes. It takes about a millisecond.
static IS_COMPOSITE: LazyLock<FixedBitSet> = LazyLock::new(|| {
    let mut is_composite = FixedBitSet::with_capacity(SIEVED / 2);
    for divisor in (3..=SIEVED.isqrt()).step_by(2) {
        if !is_composite[divisor / 2] {
            let multiples = (divisor * divisor / 2..SIEVED / 2).step_by(divisor);
            multiples.for_each(|place| is_composite.insert(place));
        }
    }
    is_composite
});

pub fn is_prime(number: u64) -> bool {
    match number {
        ..=7 => matches!(number, 2 | 3 | 5 | 7),
        // A division is far quicker than the test, and rules out most numbers.
        _ if [2, 3, 5, 7].iter().any(|&prime| number.is_multiple_of(prime)) => false,
        _ if number < SIEVED as u64 => !IS_COMPOSITE[number as usize / 2],
        _ => primal_check::miller_rabin(number),
    }
}
