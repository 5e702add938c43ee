//! Results on the thresholds A(b, c) of Auxiliary Nim.

use std::ops::Sub;

use num_bigint::BigUint;

use super::bits::complement;
use super::{Bounds, NimHeaps, Note, Rule, Standing, Theorem, low_bits, power};

pub static ZERO: Theorem = Theorem {
    name: "threshold-zero",
    statement: "A(b, c) = 0 exactly when b and c share no 1-bit",
    source: "the definition, since N(0, b, c) = b xor c",
    standing: Standing::Proved,
    any_heaps: true,
    rule: Rule::Threshold(|heaps, note| {
        if heaps.xor == heaps.sum {
            note.write(format_args!("the heaps {heaps} share no 1-bit, so A({heaps}) = 0"));
            return Some(Bounds::exactly(BigUint::ZERO));
        }
        note.write(format_args!("the heaps {heaps} share a 1-bit, so A({heaps}) ≥ 1"));
        Some(Bounds::at_least(BigUint::ONE))
    }),
};

pub static UPPER: Theorem = Theorem {
    name: "threshold-upper",
    statement: "A(b, c) ≤ min(~b, ~c) + 1",
    source: "Lemma 7",
    standing: Standing::Proved,
    any_heaps: false,
    rule: Rule::Threshold(|heaps, note| {
        let (flipped, size) = heaps.sizes.iter().map(|size| (complement(size), size)).min()?;
        let most = &flipped + 1u8;
        note.write(format_args!("~{size} = {flipped}, so A({heaps}) ≤ {most}"));
        Some(Bounds::at_most(most))
    }),
};

pub static RESIDUE: Theorem = Theorem {
    name: "threshold-residue",
    statement: "if b < P then A(b, c) ≤ P − (c mod P)",
    source: "this project",
    standing: Standing::Proved,
    any_heaps: false,
    rule: Rule::Threshold(|heaps, note| {
        // A greater P gives no better bound.
        let bound = |(b, c): (&BigUint, _)| (power(b.bits()) - low_bits(c, b.bits()), b.bits());
        let ((most, bits), (b, c)) = heaps.pairs().map(|pair| (bound(pair), pair)).min()?;
        note.write(format_args!(
            "{b} < 2^{bits}, so A({heaps}) ≤ 2^{bits} − ({c} mod 2^{bits}) = {most}"
        ));
        Some(Bounds::at_most(most))
    }),
};

pub static COMMON: Theorem = Theorem {
    name: "threshold-common",
    statement: "if P is above the bitwise and of b and c, then A(b, c) ≤ P − max(b mod P, c mod P)",
    source: "this project",
    standing: Standing::Proved,
    any_heaps: false,
    rule: Rule::Threshold(|heaps, note| {
        let (b, c) = heaps.pairs().next()?;
        let common = b & c;
        // A greater P gives no better bound.
        let bits = common.bits();
        let rest = low_bits(b, bits).max(low_bits(c, bits));
        let most = power(bits) - &rest;
        note.write(format_args!(
            "the bits that {b} and {c} share make {common} < 2^{bits}, and the greater of their remainders is {rest}, so A({heaps}) ≤ 2^{bits} − {rest} = {most}"
        ));
        Some(Bounds::at_most(most))
    }),
};

pub static FINITE: Theorem = Theorem {
    name: "threshold-finite",
    statement: "A(b, c) is finite: it is at most s(s − 1)/2, where s is the sum of the Nim heaps",
    source: "Theorem 2",
    standing: Standing::Proved,
    any_heaps: true,
    rule: Rule::Threshold(|heaps, note| {
        let sum = &heaps.sum;
        let most = (sum * sum - sum) >> 1;
        note.write(format_args!(
            "the heaps sum to {sum}, so A({heaps}) ≤ {sum}·({sum} − 1)/2 = {most}"
        ));
        Some(Bounds::at_most(most))
    }),
};

pub static QUARTER_SQUARE: Theorem = Theorem {
    name: "threshold-quarter-square",
    statement: "a position of depth d, in any game, has a threshold of at most ⌊d²/4⌋",
    source: "an unrefereed note of 2026 on Question 3, which credits OpenAI Codex",
    standing: Standing::Proved,
    any_heaps: true,
    rule: Rule::Threshold(|heaps, note| {
        let depth = &heaps.sum;
        let most = (depth * depth) >> 2;
        note.write(format_args!(
            "the depth is {depth}, so the threshold is at most ⌊{depth}²/4⌋ = {most}"
        ));
        Some(Bounds::at_most(most))
    }),
};

pub static LOWER: Theorem = Theorem {
    name: "threshold-lower",
    statement: "for b, c > 0: A(b, c) ≥ min(A(b − 1, c), A(b, c − 1))",
    source: "Lemma 9",
    standing: Standing::Proved,
    any_heaps: false,
    rule: Rule::NextThreshold(|_, before| {
        before.iter().min().filter(|_| before.len() == 2).cloned().map(Bounds::at_least)
    }),
};

pub static SAME_LENGTH: Theorem = Theorem {
    name: "threshold-same-length",
    statement: "for k, l < P: A(P + k, P + l) = P − max(k, l)",
    source: "Lemma 10",
    standing: Standing::Proved,
    any_heaps: false,
    rule: Rule::Threshold(|heaps, note| {
        let [top, k, l] = heaps.below_shared_top_bit()?;
        let threshold = same_length_threshold(top.clone(), k.clone(), l.clone());
        note.write(format_args!(
            "the heaps are {top} + {k} and {top} + {l}, so A({heaps}) = {top} − {l} = {threshold}"
        ));
        Some(Bounds::exactly(threshold))
    }),
};

/// A(P + k, P + l), where `top` is the power of two P. The sweep uses this too, on machine integers.
#[inline(always)]
pub fn same_length_threshold<T: Ord + Sub<Output = T>>(top: T, k: T, l: T) -> T {
    top - k.max(l)
}

/// The tests prove the period of every row N(1, b, c) whose b has at most this many bits.
const BITS_OF_SMALL_HEAP: u64 = 9;

pub static SMALL_ODD_HEAP: Theorem = Theorem {
    name: "small-odd-heap",
    statement: "odd-heap holds for b < 512",
    source: "the proved period of each of those rows",
    standing: Standing::Proved,
    any_heaps: false,
    rule: Rule::Threshold(|heaps, note| odd_heap(heaps, BITS_OF_SMALL_HEAP, note)),
};

pub static ODD_HEAP: Theorem = Theorem {
    name: "odd-heap",
    statement: "for odd b, i = bitlen(b) − 1 and c ≥ 2^(2i+1) − 2^(i+2) − 1: N(1, b, c) = 1 + b + c",
    source: "Theorem 3",
    standing: Standing::Recalled,
    any_heaps: false,
    rule: Rule::Threshold(|heaps, note| odd_heap(heaps, u64::MAX, note)),
};

/// `most_bits` limits the odd heap.
fn odd_heap(heaps: &NimHeaps, most_bits: u64, note: &mut Note) -> Option<Bounds> {
    let is_far = |i: u64, c: &BigUint| c + power(i + 2) + 1u8 >= power(2 * i + 1);
    let (b, c) = heaps
        .pairs()
        .find(|(b, c)| b.bit(0) && b.bits() <= most_bits && is_far(b.bits() - 1, c))?;
    let bits = b.bits();
    note.write(format_args!(
        "{b} is odd and {c} ≥ 2^{} − 2^{} − 1, so N(1, {heaps}) = 1 + {} and A({heaps}) ≤ 1",
        2 * bits - 1,
        bits + 1,
        heaps.joined(" + ")
    ));
    Some(Bounds::at_most(BigUint::ONE))
}
