//! The genus, which is no number, and so no quantity.

use std::fmt;

use grundy_base::json::{self, Raw};
use grundy_base::words::joined;
use grundy_theory::{NimHeaps, misere_nim};
use num_bigint::BigUint;
use serde::Serialize;

/// The genus of a position, which tells how it plays beside Nim heaps under both conventions. It prints as `4^146`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Genus {
    /// The value in normal play.
    pub value: BigUint,
    /// The misère values beside no Nim heap of 2, beside one, beside two, and so on. The last two alternate for ever.
    pub exponents: Vec<BigUint>,
}

impl Genus {
    /// A Nim heap of 2 adds 2 to the xor, and is a heap of more than 1.
    pub(super) fn of_nim(heaps: NimHeaps) -> Self {
        let is_any_large = heaps.sizes.iter().any(|size| size.bits() > 1);
        let mut exponents =
            vec![misere_nim(&heaps.xor, is_any_large), &heaps.xor ^ BigUint::from(2u8)];
        exponents.extend((!is_any_large).then(|| heaps.xor.clone()));
        Self { value: heaps.xor, exponents }
    }

    #[doc(hidden)]
    pub fn superscript(&self) -> String {
        let has_long_one = self.exponents.iter().any(|exponent| *exponent > 9u8.into());
        joined(&self.exponents, if has_long_one { "," } else { "" })
    }

    #[doc(hidden)]
    pub fn json(&self) -> String {
        #[derive(Serialize)]
        struct Fields<'a> {
            value: Raw<&'a BigUint>,
            genus: Vec<Raw<&'a BigUint>>,
        }
        json::text(&Fields {
            value: Raw(&self.value),
            genus: self.exponents.iter().map(Raw).collect(),
        })
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}^{}", self.value, self.superscript())
    }
}

impl Genus {
    /// From the value and then the exponents.
    pub(super) fn of_terms(terms: Vec<u64>) -> Self {
        Self {
            value: terms[0].into(),
            exponents: terms[1..].iter().map(|&term| term.into()).collect(),
        }
    }
}
