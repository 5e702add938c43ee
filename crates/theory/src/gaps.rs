//! The gaps of a Nim position: the numbers that are the value of none of its options.
//!
//! The first is the xor. After it, each bit 2^h that no heap has gives a run of 2^h gaps: the numbers
//! that have this bit and agree with the xor above it.

use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::{Bounds, NimHeaps, Rule, Standing, Theorem, low_bits, power};

pub static GAP_RULE: Theorem = Theorem {
    name: "gap-rule",
    statement: "v is a gap of the Nim position (b, c) exactly when v = b xor c, or every heap has a 0 at the highest bit where v differs from b xor c",
    source: "Lemma 5",
    standing: Standing::Proved,
    any_heaps: true,
    rule: Rule::Gap(gap_after),
};

pub static GAP_BOUND: Theorem = Theorem {
    name: "gap-bound",
    statement: "N(j − 1, b, c) is at least the j-th gap of the Nim position (b, c)",
    source: "Lemma 6",
    standing: Standing::Proved,
    any_heaps: true,
    rule: Rule::Value(|a, heaps, note| {
        let number = a + 1u8;
        let gap = gap_after(heaps, a);
        note.write(format_args!("gap {number} of ({heaps}) is {gap}, so N({a}, {heaps}) ≥ {gap}"));
        Some(Bounds::at_least(gap))
    }),
};

/// How many gaps the runs of the bits below `bit` hold.
fn in_runs_below(heaps: &NimHeaps, bit: u64) -> BigUint {
    power(bit) - 1u8 - low_bits(&heaps.or, bit)
}

/// The gap that has `earlier` gaps before it.
pub fn gap_after(heaps: &NimHeaps, earlier: &BigUint) -> BigUint {
    let Some(in_runs) = earlier.checked_sub(&BigUint::ONE) else { return heaps.xor.clone() };
    // The runs below the top bit of `in_runs` hold too few gaps, and any run above it has enough,
    // so this goes round at most twice at a bit that no heap has.
    let mut bit = in_runs.bits().saturating_sub(1);
    while heaps.or.bit(bit) || in_runs_below(heaps, bit + 1) <= in_runs {
        bit += 1;
    }
    &heaps.xor - low_bits(&heaps.xor, bit) + power(bit) + in_runs - in_runs_below(heaps, bit)
}

/// How many gaps are less than `number`.
pub fn gaps_below(heaps: &NimHeaps, number: &BigUint) -> BigUint {
    if *number <= heaps.xor {
        return BigUint::ZERO;
    }
    let bit = (number ^ &heaps.xor).bits() - 1;
    let in_own_run = if heaps.or.bit(bit) { BigUint::ZERO } else { low_bits(number, bit) };
    in_runs_below(heaps, bit) + in_own_run + 1u8
}
