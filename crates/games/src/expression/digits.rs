//! Functions of a number's digits, in a numeration. They are what the words for an automaton speak of.

use grundy_base::error::Result;
use grundy_base::numeration::{Digit, Numeration};
use num_bigint::BigUint;
use smallvec::SmallVec;

/// Each looks at the greedy word of a number's absolute value. That of 0 is empty, and each gives 0 for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DigitFunction {
    /// How many zeros the word ends in.
    Zeros,
    /// The number whose word has one more zero at the end.
    Shift,
    /// The value of the lowest place whose digit is not 0.
    LeastTerm,
    DigitSum,
}

impl DigitFunction {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Zeros => "zeros",
            Self::Shift => "shift",
            Self::LeastTerm => "leastterm",
            Self::DigitSum => "digitsum",
        }
    }

    pub fn exact(self, numeration: Numeration, number: &BigUint) -> Result<BigUint> {
        let mut word = numeration.words(&[number], 0)?.remove(0);
        let zeros = word.iter().rev().take_while(|&&digit| digit == 0).count();
        Ok(match self {
            _ if word.is_empty() => BigUint::ZERO,
            Self::Zeros => zeros.into(),
            Self::Shift => {
                word.push(0);
                numeration.number(&word)
            }
            Self::LeastTerm => numeration.places().nth(zeros).expect("the places have no end"),
            Self::DigitSum => word.into_iter().map(u64::from).sum::<u64>().into(),
        })
    }

    /// None at an overflow.
    pub fn machine(self, numeration: Numeration, number: u64) -> Option<u64> {
        let recurrence = numeration.recurrence();
        // They go up to the first that is above the number.
        let mut places = SmallVec::<[u64; 96]>::from_slice(&[1]);
        while places[places.len() - 1] <= number {
            let add = |sum: u64, (&place, &times): (&u64, &Digit)| {
                sum.checked_add(place.checked_mul(times.into())?)
            };
            let missing = u64::from(places.len() < recurrence.len());
            places.push(places.iter().rev().zip(recurrence).try_fold(missing, add)?);
        }

        let mut rest = number;
        let mut result: u64 = 0;
        for place in (0..places.len() - 1).rev() {
            if rest < places[place] {
                continue;
            }
            let digit = rest / places[place];
            rest %= places[place];
            result = match self {
                Self::Zeros => place as u64,
                Self::Shift => result.checked_add(digit.checked_mul(places[place + 1])?)?,
                Self::LeastTerm => places[place],
                Self::DigitSum => result + digit,
            };
        }
        Some(result)
    }
}
