//! Results on the values N(a, b, c) of Auxiliary Nim.

use num_bigint::BigUint;

use super::{Bounds, NimHeaps, Note, Rule, Standing, Theorem, low_bits, power};

pub static INCREASING: Theorem = Theorem {
    name: "increasing",
    statement: "N(a + 1, b, c) > N(a, b, c)",
    source: "Lemma 1",
    standing: Standing::Proved,
    any_heaps: true,
    rule: Rule::NextValue(|_, _, before| Some(Bounds::at_least(before + 1u8))),
};

pub static BOUNDS: Theorem = Theorem {
    name: "bounds",
    statement: "a + (b xor c) ≤ N(a, b, c) ≤ a + b + c",
    source: "Lemma 2, Corollary 2",
    standing: Standing::Proved,
    any_heaps: true,
    rule: Rule::Value(|a, heaps, note| {
        let least = a + &heaps.xor;
        let most = a + &heaps.sum;
        let xor = heaps.joined(" xor ");
        let sum = heaps.joined(" + ");
        note.write(format_args!(
            "{a} + ({xor}) = {least} ≤ N({a}, {heaps}) ≤ {most} = {a} + {sum}"
        ));
        Some(Bounds { least, most: Some(most) })
    }),
};

pub static MINIMUM: Theorem = Theorem {
    name: "minimum",
    statement: "N(a, b, c) = a exactly when the Nim heaps xor to 0 and each is a multiple of 2^bitlen(a)",
    source: "Theorem 1",
    standing: Standing::Proved,
    any_heaps: true,
    rule: Rule::Value(|a, heaps, note| {
        let bits = a.bits();
        let are_multiples = heaps.or.trailing_zeros().is_none_or(|zeros| zeros >= bits);
        if heaps.xor == BigUint::ZERO && are_multiples {
            note.write(format_args!(
                "the heaps {heaps} xor to 0 and are multiples of 2^{bits} > {a}, so N({a}, {heaps}) = {a}"
            ));
            return Some(Bounds::exactly(a.clone()));
        }
        note.write(format_args!(
            "the heaps {heaps} are not multiples of 2^{bits} that xor to 0, so N({a}, {heaps}) > {a}"
        ));
        Some(Bounds::at_least(a + 1u8))
    }),
};

pub static SATURATION: Theorem = Theorem {
    name: "saturation",
    statement: "once N(a, b, c) = a + b + c, this holds for every larger a",
    source: "Lemmas 3 and 4",
    standing: Standing::Proved,
    any_heaps: true,
    rule: Rule::NextValue(|a, heaps, before| {
        let depth = a + &heaps.sum;
        let was_saturated = before + 1u8 == depth;
        was_saturated.then(|| value_by_threshold(a, &depth, &Bounds::at_most(a - 1u8)))?
    }),
};

/// What bounds on the threshold say of the value with the auxiliary heap `a`, at a position of this depth.
///
/// The threshold is the least `a` at which the value is the depth. So below it the value is less, and by
/// saturation it is the depth from there on.
pub fn value_by_threshold(a: &BigUint, depth: &BigUint, threshold: &Bounds) -> Option<Bounds> {
    if threshold.most.as_ref().is_some_and(|most| most <= a) {
        return Some(Bounds::exactly(depth.clone()));
    }
    (*a < threshold.least).then(|| Bounds::at_most(depth - 1u8))
}

pub static SHARED_TOP_BIT: Theorem = Theorem {
    name: "shared-top-bit",
    statement: "for k, l < P and any m: if N(a, k, l) < P then N(a, mP + k, mP + l) = N(a, k, l), and otherwise it is at least P",
    source: "Lemma 11",
    standing: Standing::Proved,
    any_heaps: false,
    rule: Rule::Remainder(|heaps, bit, note| {
        let (b, c) = heaps.pairs().next().filter(|_| heaps.xor.bits() <= bit)?;
        let k = low_bits(b, bit);
        let l = low_bits(c, bit);
        note.write(format_args!(
            "{b} and {c} agree from the bit 2^{bit} up, and leave {k} and {l}"
        ));
        Some(NimHeaps::new(vec![k, l]))
    }),
};

pub static SAME_LENGTH: Theorem = Theorem {
    name: "same-length",
    statement: "for k < l ≤ P/2 and P − k − l ≤ a < P − l, with b = P + k and c = P + l: N(a, b, c) = 2a + b + c − (P − l)",
    source: "Theorem 4",
    standing: Standing::Proved,
    any_heaps: false,
    rule: Rule::Value(|a, heaps, note| same_length(a, heaps, note, |k, l| k < l)),
};

pub fn same_length(
    a: &BigUint,
    heaps: &NimHeaps,
    note: &mut Note,
    are_ordered: fn(&BigUint, &BigUint) -> bool,
) -> Option<Bounds> {
    let [top, k, l] = heaps.below_shared_top_bit()?;
    let threshold = &top - &l;
    if !(are_ordered(&k, &l) && l <= threshold && threshold <= a + &k && *a < threshold) {
        return None;
    }
    let value = a + a + &heaps.sum - &threshold;
    note.write(format_args!(
        "with P = {top}, k = {k} and l = {l}, P − k − l ≤ {a} < P − l = {threshold}, so N({a}, {heaps}) = 2·{a} + {} − {threshold} = {value}",
        heaps.joined(" + ")
    ));
    Some(Bounds::exactly(value))
}

pub static POWER_OF_TWO: Theorem = Theorem {
    name: "power-of-two",
    statement: "N(a, P, c) = a + P + c if c lacks the bit P or a ≥ P − (c mod P), and otherwise a + c − P",
    source: "Theorem 5",
    standing: Standing::Proved,
    any_heaps: false,
    rule: Rule::Value(|a, heaps, note| {
        let (b, c) = heaps.pairs().find(|(b, _)| b.count_ones() == 1)?;
        let bit = b.bits() - 1;
        let threshold = power(bit) - low_bits(c, bit);
        let is_shared = c.bit(bit);
        let is_below = *a < threshold;
        let (sign, value) =
            if is_shared && is_below { ('−', a + c - b) } else { ('+', a + c + b) };
        let reason = std::fmt::from_fn(|f| match (is_shared, if is_below { '<' } else { '≥' }) {
            (false, _) => write!(f, "{c} lacks the bit {b}"),
            (true, relation) => {
                write!(
                    f,
                    "{c} has the bit {b}, and {a} {relation} {b} − ({c} mod {b}) = {threshold}"
                )
            }
        });
        note.write(format_args!("{reason}, so N({a}, {heaps}) = {a} + {c} {sign} {b} = {value}"));
        Some(Bounds::exactly(value))
    }),
};
