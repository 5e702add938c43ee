//! A false statement of each kind, for the verifier to catch.

use grundy_games::expression::Quantity;
use grundy_games::game::Convention;
use num_bigint::BigUint;

use super::{Bounds, ClosedForm, NimHeaps, Rule, Theorem, bits, gaps, low_bits, values};

pub static FALSEHOODS: [Theorem; 9] = {
    const fn claim(rule: Rule) -> Theorem {
        Theorem { rule, ..values::SAME_LENGTH }
    }
    [
        // same-length without its `k < l`.
        claim(Rule::Value(|a, heaps, note| values::same_length(a, heaps, note, |_, _| true))),
        // N rises by exactly 1.
        claim(Rule::NextValue(|_, _, before| Some(Bounds::exactly(before + 1u8)))),
        // The threshold is at most the number of gaps below c with all the bits of b's length set.
        claim(Rule::Threshold(|heaps, _| {
            let (b, c) = heaps.pairs().next().filter(|(b, c)| BigUint::ZERO < **b && b <= c)?;
            Some(Bounds::at_most(gaps::gaps_below(heaps, &(c | (b + bits::complement(b))))))
        })),
        // threshold-lower with the greater neighbour.
        claim(Rule::NextThreshold(|_, before| before.iter().max().cloned().map(Bounds::at_least))),
        // shared-top-bit where the heaps may differ in the bit P.
        claim(Rule::Remainder(|heaps, bit, _| {
            let rest = heaps.sizes.iter().map(|size| low_bits(size, bit));
            (heaps.xor.bits() <= bit + 1).then(|| NimHeaps::new(rest.collect()))
        })),
        // Every number from the xor on is a gap.
        claim(Rule::Gap(|heaps, earlier| &heaps.xor + earlier)),
        // threshold-common with a bound that is 1 lower.
        claim(Rule::Threshold(|heaps, _| {
            let (b, c) = heaps.pairs().next()?;
            let bits = (b & c).bits();
            let rest = low_bits(b, bits).max(low_bits(c, bits));
            Some(Bounds::at_most(bits::power(bits) - rest - 1u8))
        })),
        // misere-aux with every position swapped in which no heap exceeds 1.
        claim(Rule::Misere(|a, heaps, normal, _| {
            normal ^ BigUint::from(a.bits() <= 1 && heaps.or.bits() <= 1)
        })),
        // Misère Nim has the values of normal play.
        claim(Rule::ClosedForm(&ClosedForm {
            quantity: Quantity::Value,
            convention: Convention::Misere,
            samples: &[("nim", 2)],
            formula: None,
            conclude: |_, sizes, _| Some(Bounds::exactly(NimHeaps::new(sizes.to_vec()).xor)),
        })),
    ]
};
