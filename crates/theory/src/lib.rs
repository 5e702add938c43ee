//! One item for each known result, on integers of any size. Nothing here computes a table.
//!
//! The solver, the listing and the verifier all go through [`Theorem::rule`], so what is verified is what answers.

mod bits;
pub mod falsehoods;
mod gaps;
mod known;
mod misere;
mod neighbours;
mod premises;
mod reduction;
mod thresholds;
mod values;
mod working;

use num_bigint::BigUint;

pub use self::bits::{NimHeaps, low_bits, power};
pub use self::gaps::gap_after;
pub use self::known::Known;
pub use self::misere::{AUXILIARY as MISERE_AUXILIARY, END_OF_SWAPS, is_swapped_in_misere};
pub use self::neighbours::{
    ClosedForm, EUCLID, MISERE_NIM, WYTHOFF, euclid, misere_nim, wythoff_options,
};
pub use self::premises::Premises;
pub use self::reduction::{Law, Operand, Operation, Reduction, Shortcuts, reduce};
pub use self::thresholds::{QUARTER_SQUARE, same_length_threshold};
pub use self::values::{SHARED_TOP_BIT, value_by_threshold};
pub use self::working::Note;
pub use self::working::Step;

/// A known result.
#[derive(Debug)]
pub struct Theorem {
    name: &'static str,
    statement: &'static str,
    source: &'static str,
    pub(crate) standing: Standing,
    /// Whether it holds for any number of Nim heaps, and not only for two.
    pub(crate) any_heaps: bool,
    #[doc(hidden)]
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Proved,
    /// It is unproved here. An answer that rests on it says so, and is never called proved.
    Recalled,
}

/// A hypothesis and its conclusion. Each function gives `None` where the hypothesis fails.
#[derive(Clone, Copy, Debug)]
pub enum Rule {
    /// Bounds on N, from the auxiliary heap and the Nim heaps.
    Value(fn(&BigUint, &NimHeaps, &mut Note) -> Option<Bounds>),
    /// Bounds on N, from the auxiliary heap, the Nim heaps, and N where the auxiliary heap is one lower.
    NextValue(fn(&BigUint, &NimHeaps, &BigUint) -> Option<Bounds>),
    /// Bounds on A.
    Threshold(fn(&NimHeaps, &mut Note) -> Option<Bounds>),
    /// Bounds on A, from A at each position that has one token fewer.
    NextThreshold(fn(&NimHeaps, &[BigUint]) -> Option<Bounds>),
    /// For the power of two P with this exponent, smaller Nim heaps. Where their N is below P it is
    /// the N of the given heaps too, and otherwise both are at least P.
    Remainder(fn(&NimHeaps, u64, &mut Note) -> Option<NimHeaps>),
    /// The gap of a Nim position that has this many gaps before it.
    Gap(fn(&NimHeaps, &BigUint) -> BigUint),
    Misere(MisereRule),
    /// A subtraction game beside a fixed Nim heap has a period.
    Periodic,
    /// A quantity of some game other than Auxiliary Nim.
    ClosedForm(&'static ClosedForm),
}

/// The misère value, from the auxiliary heap, the Nim heaps and N.
pub type MisereRule = fn(&BigUint, &NimHeaps, &BigUint, &mut Note) -> BigUint;

/// What a number is known to lie within.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub least: BigUint,
    pub most: Option<BigUint>,
}

impl Bounds {
    pub fn exactly(number: BigUint) -> Self {
        Self { least: number.clone(), most: Some(number) }
    }

    fn at_least(least: BigUint) -> Self {
        Self { least, most: None }
    }

    fn at_most(most: BigUint) -> Self {
        Self { least: BigUint::ZERO, most: Some(most) }
    }

    pub fn contains(&self, number: &BigUint) -> bool {
        self.least <= *number && self.most.as_ref().is_none_or(|most| number <= most)
    }

    pub fn is_exact(&self) -> bool {
        self.most.as_ref() == Some(&self.least)
    }
}

static ALL: [&Theorem; 29] = [
    &values::INCREASING,
    &values::BOUNDS,
    &values::MINIMUM,
    &values::SATURATION,
    &gaps::GAP_RULE,
    &gaps::GAP_BOUND,
    &thresholds::ZERO,
    &thresholds::UPPER,
    &thresholds::RESIDUE,
    &thresholds::COMMON,
    &thresholds::FINITE,
    &thresholds::QUARTER_SQUARE,
    &thresholds::LOWER,
    &thresholds::SAME_LENGTH,
    &values::SHARED_TOP_BIT,
    &values::SAME_LENGTH,
    &values::POWER_OF_TWO,
    &thresholds::SMALL_ODD_HEAP,
    &thresholds::ODD_HEAP,
    &SELECTIVE_PERIOD,
    &misere::AUXILIARY,
    &neighbours::MOORE_VALUE,
    &neighbours::MOORE_OUTCOME,
    &neighbours::EXACT_DEPTH,
    &neighbours::EXACT_VALUE,
    &neighbours::WYTHOFF,
    &neighbours::EUCLID,
    &neighbours::MISERE_NIM,
    &neighbours::CIRCULAR,
];

static SELECTIVE_PERIOD: Theorem = Theorem {
    name: "selective-period",
    statement: "a finite subtraction game beside a fixed Nim heap, `nim | sub(…)`, is eventually periodic",
    source: "Theorem 6",
    standing: Standing::Proved,
    any_heaps: false,
    rule: Rule::Periodic,
};

impl Theorem {
    /// Every result that this release knows.
    pub fn all() -> &'static [&'static Self] {
        &ALL
    }

    /// The name that [`Step`]s use for it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The hypothesis and conclusion, in a sentence.
    pub fn statement(&self) -> &'static str {
        self.statement
    }

    /// Where it comes from. A lemma or theorem without an author is from Beideman, Bowen and Müyesser.
    pub fn source(&self) -> &'static str {
        self.source
    }

    /// Whether this very statement has a proof, in its source or in the documentation. If not, it is only checked.
    pub fn is_proved(&self) -> bool {
        self.standing == Standing::Proved
    }

    /// Whether it speaks of this many Nim heaps.
    #[doc(hidden)]
    pub fn covers(&self, heaps: &NimHeaps) -> bool {
        self.any_heaps || heaps.sizes.len() == 2
    }
}
