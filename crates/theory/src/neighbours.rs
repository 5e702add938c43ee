//! Closed forms of the games that neighbour Auxiliary Nim. `docs/proofs.md` proves those of Moore's Nim and of exact Nim.

use grundy_base::error::Result;
use grundy_base::order::PutInOrder;
use grundy_base::watch::Watch;
use grundy_base::words::joined;
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::{Euclid, Family, Lowering, Sets};
use grundy_games::game::{Convention, Operator, Shape};
use num_bigint::BigUint;
use num_traits::{CheckedSub, Zero};

use super::{Bounds, NimHeaps, Note, Rule, Standing, Theorem};

#[derive(Debug)]
pub struct ClosedForm {
    /// The value or the depth.
    pub quantity: Quantity,
    pub convention: Convention,
    /// Games for the verifier, with their numbers of heaps.
    pub samples: &'static [(&'static str, usize)],
    /// From a normal form that covers every heap. None where the hypothesis fails.
    pub conclude: fn(&Shape, &[BigUint], &mut Note) -> Option<Bounds>,
    /// Where it settles every position, the same as an expression.
    pub formula: Option<Spelling>,
}

/// From a normal form, the names of its heaps, and the quantity. For the outcome it is a condition that holds at the P-positions.
type Spelling = fn(&Shape, &[String], &Quantity) -> Option<String>;

const fn theorem(
    [name, statement, source]: [&'static str; 3],
    form: &'static ClosedForm,
) -> Theorem {
    let rule = Rule::ClosedForm(form);
    Theorem { name, statement, source, standing: Standing::Proved, any_heaps: true, rule }
}

pub static MOORE_VALUE: Theorem = theorem(
    [
        "moore-value",
        "for n ≥ 3, `moore(n, n−1)` with least heap m and sum u has value JM(m, u − nm, u). With t = y(y + 1)/2, JM(m, y, h) is h if m ≤ t, and otherwise t + ((m − t − 1) mod (y + 1))",
        "Jenkyns and Mayberry",
    ],
    &ClosedForm {
        quantity: Quantity::Value,
        convention: Convention::Normal,
        samples: &[("moore(3,2)", 3), ("moore(4,3)", 4), ("moore(5,4)", 5)],
        formula: Some(|shape, names, quantity| {
            let heaps = names.len();
            chosen(shape, Lowering::AnySubset)
                .filter(|&most| most >= 2 && most + 1 == heaps && *quantity == Quantity::Value)?;
            let least = format!("min({})", names.join(", "));
            let sum = names.join(" + ");
            let excess = format!("{sum} - {heaps}*{least}");
            let triangle = format!("({excess}) * ({excess} + 1) / 2");
            Some(format!(
                "{sum} if {least} <= {triangle} else {triangle} + ({least} - {triangle} - 1) % ({excess} + 1)"
            ))
        }),
        conclude: |shape, sizes, note| {
            chosen(shape, Lowering::AnySubset)
                .filter(|&most| most >= 2 && most + 1 == sizes.len())?;
            let least = sizes.iter().min()?;
            let sum = sizes.iter().sum::<BigUint>();
            Some(jenkyns_mayberry(least, &sum - least * sizes.len(), sum, note))
        },
    },
);

pub static MOORE_OUTCOME: Theorem = theorem(
    [
        "moore-outcome",
        "let M have as its digit j in base k + 1 the number of heaps with bit j, mod k + 1. `moore(n, k)` has value 0 or 1 exactly when M is that",
        "Moore; Jenkyns and Mayberry",
    ],
    &ClosedForm {
        quantity: Quantity::Value,
        convention: Convention::Normal,
        samples: &[("moore(3,2)", 3), ("moore(4,2)", 4), ("moore(5,2)", 5), ("moore(5,3)", 5)],
        formula: None,
        conclude: |shape, sizes, note| {
            let base = chosen(shape, Lowering::AnySubset)? + 1;
            let digit = |bit| sizes.iter().filter(|size| size.bit(bit)).count() % base;
            // M has the one digit 0 if it has no other.
            let top = (0..sizes.iter().map(BigUint::bits).max()?)
                .rfind(|&bit| digit(bit) > 0)
                .unwrap_or(0);
            if let (0, last @ 0..=1) = (top, digit(top)) {
                note.write(format_args!(
                    "in base {base}, M = {last} for ({}), so that is the value",
                    joined(sizes, ", ")
                ));
                return Some(Bounds::exactly(last.into()));
            }
            note.write(format_args!(
                "{} mod {base} of the heaps have the bit 2^{top}, so M ≥ 2, and so is the value",
                digit(top)
            ));
            Some(Bounds::at_least(2u8.into()))
        },
    },
);

const EXACT_SOURCE: &str = "Boros, Gurvich, Ho, Makino and Mursic";

pub static EXACT_DEPTH: Theorem = theorem(
    [
        "exact-depth",
        "`exact(n, k)` has depth T(x), the least over j < k of the sum of the n − j least heaps, divided by k − j and rounded down",
        EXACT_SOURCE,
    ],
    &ClosedForm {
        quantity: Quantity::Depth,
        convention: Convention::Normal,
        samples: &[("exact(3,2)", 3), ("exact(4,2)", 4), ("exact(5,2)", 5), ("exact(5,3)", 5)],
        formula: None,
        conclude: |shape, sizes, note| {
            let depth = exact_depth(sizes.to_vec(), chosen(shape, Lowering::EveryHeap)?);
            note.write(format_args!("T({}) = {depth}", joined(sizes, ", ")));
            Some(Bounds::exactly(depth))
        },
    },
);

pub static EXACT_VALUE: Theorem = theorem(
    [
        "exact-value",
        "`exact(n, k)` with least heap m has value T(x) for n < 2k, and JM(m, T(x − m), T(x)) for n = 2k ≥ 4",
        EXACT_SOURCE,
    ],
    &ClosedForm {
        quantity: Quantity::Value,
        convention: Convention::Normal,
        samples: &[("exact(3,2)", 3), ("exact(4,2)", 4), ("exact(5,3)", 5), ("exact(6,3)", 6)],
        formula: None,
        conclude: |shape, sizes, note| {
            let count = chosen(shape, Lowering::EveryHeap)
                .filter(|&count| count >= 2 && sizes.len() <= 2 * count)?;
            let depth = exact_depth(sizes.to_vec(), count);
            let least = sizes.iter().min()?;
            if sizes.len() == 2 * count {
                let above = exact_depth(sizes.iter().map(|size| size - least).collect(), count);
                return Some(jenkyns_mayberry(least, above, depth, note));
            }
            note.write(format_args!(
                "{} < 2·{count}, so the value is T({}) = {depth}",
                sizes.len(),
                joined(sizes, ", ")
            ));
            Some(Bounds::exactly(depth))
        },
    },
);

pub static WYTHOFF: Theorem = theorem(
    [
        "wythoff",
        "the P-positions of `wythoff` are (⌊kφ⌋, ⌊kφ⌋ + k) and their mirrors, where φ is the golden ratio",
        "Wythoff",
    ],
    &ClosedForm {
        quantity: Quantity::Value,
        convention: Convention::Normal,
        samples: &[("wythoff", 2)],
        formula: None,
        conclude: |shape, sizes, note| {
            let lesser = sizes.iter().min().filter(|_| shape.is_wythoff())?;
            let greater = sizes.iter().max()?;
            let difference = greater - lesser;
            let golden = golden_multiple(&(greater - lesser));
            let (verb, letter) = if golden == *lesser { ("is", "a P") } else { ("is not", "an N") };
            note.write(format_args!(
                "the heaps differ by {difference}, and ⌊{difference}φ⌋ = {golden} {verb} the lesser, so this is {letter}-position"
            ));
            Some(if golden == *lesser {
                Bounds::exactly(BigUint::ZERO)
            } else {
                Bounds::at_least(BigUint::ONE)
            })
        },
    },
);

pub static EUCLID: Theorem = theorem(
    ["euclid", "`euclid` at (a, b), with both positive, has value ⌊|a/b − b/a|⌋", "Nivasch"],
    &ClosedForm {
        quantity: Quantity::Value,
        convention: Convention::Normal,
        samples: &[("euclid", 2)],
        formula: Some(|shape, names, quantity| {
            let [a, b] = names else { return None };
            let difference = format!("abs({a}*{a} - {b}*{b})");
            shape.ruleset_as::<Euclid>().map(|_| match quantity {
                Quantity::Outcome => format!("{a}*{b} == 0 or {difference} < {a}*{b}"),
                _ => format!("{difference} / ({a}*{b}) if {a}*{b} > 0 else 0"),
            })
        }),
        conclude: |shape, sizes, note| {
            let (Some(Euclid), [a, b]) = (shape.ruleset_as(), sizes) else { return None };
            let value = euclid(a, b);
            if sizes.iter().any(Zero::is_zero) {
                note.write(format_args!("with an empty heap there is no move, so the value is 0"));
            } else {
                note.write(format_args!("⌊|{a}/{b} − {b}/{a}|⌋ = {value}"));
            }
            Some(Bounds::exactly(value))
        },
    },
);

pub static MISERE_NIM: Theorem = theorem(
    [
        "misere-nim",
        "the misère value of `nim` is the xor, with its last bit flipped if no heap exceeds 1",
        "Bouton; Conway",
    ],
    &ClosedForm {
        quantity: Quantity::Value,
        convention: Convention::Misere,
        samples: &[("nim", 1), ("nim", 2), ("nim", 3), ("nim", 5)],
        formula: None,
        conclude: |shape, sizes, note| {
            let heaps = shape.as_nim().map(|_| NimHeaps::new(sizes.to_vec()))?;
            let value = misere_nim(&heaps.xor, heaps.or.bits() > 1);
            let word = if heaps.or.bits() > 1 { "a" } else { "no" };
            note.write(format_args!(
                "the xor is {} and {word} heap exceeds 1, so the value is {value}",
                heaps.xor
            ));
            Some(Bounds::exactly(value))
        },
    },
);

/// The game is `(nim + nim) | (nim + nim)` on opposite heaps, and both parts must be P-positions.
pub static CIRCULAR: Theorem = theorem(
    ["circular", "the P-positions of `circular(4, 2)` are (x, y, x, y)", "Dufour and Heubach"],
    &ClosedForm {
        quantity: Quantity::Value,
        convention: Convention::Normal,
        samples: &[("circular(4,2)", 4)],
        formula: None,
        conclude: |shape, sizes, note| {
            let opposite = [[0, 2], [1, 3]].map(|heaps| Shape::nim(heaps.into_iter()));
            (*shape == Shape::Compound(Operator::Selective, opposite.into())).then_some(())?;
            let is_lost = sizes[..2] == sizes[2..];
            note.write(format_args!(
                "({}) is {}of the form (x, y, x, y)",
                joined(sizes, ", "),
                if is_lost { "" } else { "not " }
            ));
            Some(if is_lost {
                Bounds::exactly(BigUint::ZERO)
            } else {
                Bounds::at_least(BigUint::ONE)
            })
        },
    },
);

/// The k of `moore(n, k)` or of `exact(n, k)`, which differ in their lowering.
fn chosen(shape: &Shape, lowering: Lowering) -> Option<usize> {
    let sets = shape.ruleset_as::<Sets>().filter(|sets| sets.lowering == lowering)?;
    if let Family::Every(count) = sets.family { Some(count) } else { None }
}

fn jenkyns_mayberry(least: &BigUint, excess: BigUint, depth: BigUint, note: &mut Note) -> Bounds {
    let triangle = &excess * (&excess + 1u8) / 2u8;
    let past = least.checked_sub(&(&triangle + 1u8));
    let relation = if past.is_some() { '>' } else { '≤' };
    let value = past.map_or(depth.clone(), |past| &triangle + past % (&excess + 1u8));
    note.write(format_args!("m = {least} {relation} t = {triangle}, so the value is JM({least}, {excess}, {depth}) = {value}"));
    Bounds::exactly(value)
}

fn exact_depth(mut sizes: Vec<BigUint>, count: usize) -> BigUint {
    sizes.order();
    let without = |greatest: usize| {
        sizes[..sizes.len() - greatest].iter().sum::<BigUint>() / (count - greatest)
    };
    (0..count).map(without).min().expect("a move takes from at least one heap")
}

pub fn euclid(a: &BigUint, b: &BigUint) -> BigUint {
    let [lesser, greater] = [a.min(b), a.max(b)];
    if lesser.is_zero() { BigUint::ZERO } else { (greater * greater - lesser * lesser) / (a * b) }
}

pub fn misere_nim(xor: &BigUint, has_large_heap: bool) -> BigUint {
    if has_large_heap { xor.clone() } else { xor ^ BigUint::ONE }
}

/// ⌊kφ⌋.
fn golden_multiple(k: &BigUint) -> BigUint {
    (k + (k * k * 5u8).sqrt()) / 2u8
}

/// The P-positions of Wythoff's game that are options of (x, y), in order. Each row, column and diagonal has one.
pub fn wythoff_options(watch: &Watch, x: &BigUint, y: &BigUint) -> Result<Vec<[BigUint; 2]>> {
    // For the longest heaps, each square root takes half a second.
    let golden_multiple = |k: &BigUint| watch.poll().map(|()| golden_multiple(k));
    let partner = |size: &BigUint| -> Result<BigUint> {
        // ⌊n/φ⌋ = ⌊nφ⌋ − n. A lesser heap n has k = ⌊n/φ⌋ + 1, and a greater one has ⌊n/φ⌋ as its partner.
        let over = golden_multiple(size)? - size;
        let is_lesser = !size.is_zero() && golden_multiple(&(&over + 1u8))? == *size;
        Ok(if is_lesser { size + over + 1u8 } else { over })
    };
    let difference = x.max(y) - x.min(y);
    let lesser = golden_multiple(&difference)?;
    let diagonal =
        if x < y { [lesser.clone(), lesser + difference] } else { [&lesser + difference, lesser] };
    let mut options = vec![[x.clone(), partner(x)?], [partner(y)?, y.clone()], diagonal];
    options.retain(|[to_x, to_y]| to_x <= x && to_y <= y && (to_x, to_y) != (x, y));
    options.order();
    Ok(options)
}
