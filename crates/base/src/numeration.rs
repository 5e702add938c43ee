//! Greedy numerations: bases, and the systems of Fibonacci and their kin.
//!
//! The place values follow a recurrence U(n) = t₀·U(n−1) + t₁·U(n−2) + …, to which 1 is added while terms are missing. So (2) gives
//! 1, 2, 4, 8, and (1, 1) gives 1, 2, 3, 5, 8. A number is spelt by taking each place as often as it fits, from the highest down.

use std::fmt;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::error::{Error, Result};
use crate::words::joined;

pub type Digit = u8;

/// To spell a number takes time in the square of its length.
pub const MOST_BITS: u64 = 20_000;
/// Of a recurrence.
pub const MOST_TERMS: usize = 4;
const GREATEST_BASE: Digit = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Numeration {
    /// Those of the recurrence, and then zeros.
    terms: [Digit; MOST_TERMS],
    length: u8,
}

impl Numeration {
    /// None unless it has one to four terms that never rise, and its digits are some of 0 to 9.
    ///
    /// With such terms the places grow by a Pisot number (Brauer), which keeps the automata of linear conditions finite.
    pub fn new(recurrence: &[Digit]) -> Option<Self> {
        let is_greedy = match *recurrence {
            [] => false,
            [base] => (2..=GREATEST_BASE).contains(&base),
            [first, .., last] => first < GREATEST_BASE && last > 0,
        };
        let never_rises = recurrence.is_sorted_by(|x, y| x >= y);
        (is_greedy && never_rises && recurrence.len() <= MOST_TERMS).then(|| {
            let mut terms = [0; MOST_TERMS];
            terms[..recurrence.len()].copy_from_slice(recurrence);
            Self { terms, length: recurrence.len() as u8 }
        })
    }

    pub fn binary() -> Self {
        Self { terms: [2, 0, 0, 0], length: 1 }
    }

    pub fn fibonacci() -> Self {
        Self { terms: [1, 1, 0, 0], length: 2 }
    }

    pub fn recurrence(&self) -> &[Digit] {
        &self.terms[..self.length.into()]
    }

    pub fn base(&self) -> Option<Digit> {
        if let [base] = *self.recurrence() { Some(base) } else { None }
    }

    /// How many different digits there are.
    pub fn radix(&self) -> Digit {
        self.base().unwrap_or(self.recurrence()[0] + 1)
    }

    /// One step of the automaton that tells greedy words from the rest, or None if the digit may not follow.
    ///
    /// A word is greedy if none of its stretches reaches t₀t₁… in the order of a dictionary (Parry). The state is how much of
    /// that the last digits have matched. In Fibonacci's system this forbids 11.
    pub fn after(&self, matched: u8, digit: Digit) -> Option<u8> {
        let term = self.recurrence()[usize::from(matched)];
        let is_last = usize::from(matched) + 1 == self.recurrence().len();
        if digit < term { Some(0) } else { (digit == term && !is_last).then_some(matched + 1) }
    }

    /// The place values, from the lowest up.
    pub fn places(&self) -> impl Iterator<Item = BigUint> {
        let mut latest: Vec<BigUint> = Vec::new();
        std::iter::repeat_with(move || {
            let terms = latest.iter().zip(self.recurrence()).map(|(place, &times)| place * times);
            let place = terms.sum::<BigUint>() + u8::from(latest.len() < self.recurrence().len());
            latest.insert(0, place.clone());
            latest.truncate(self.recurrence().len());
            place
        })
    }

    /// Those that fit a machine integer.
    pub fn small_places(&self) -> impl Iterator<Item = u64> {
        self.places().map_while(|place| place.to_u64())
    }

    /// The words of some numbers, all of one length: that of the longest, and `padding` more.
    pub fn words(&self, numbers: &[&BigUint], padding: usize) -> Result<Vec<Vec<Digit>>> {
        let Some(&greatest) = numbers.iter().max() else { return Ok(Vec::new()) };
        if greatest.bits() > MOST_BITS {
            return Err(Error::too_large(format!(
                "only a number of at most {MOST_BITS} bits is spelt in digits"
            )));
        }
        let places: Vec<_> = self.places().take_while(|place| place <= greatest).collect();
        let word = |&number: &&BigUint| {
            let mut rest = number.clone();
            let mut digits = vec![0; padding];
            for place in places.iter().rev() {
                let mut digit = 0;
                while rest >= *place {
                    rest -= place;
                    digit += 1;
                }
                digits.push(digit);
            }
            digits
        };
        Ok(numbers.iter().map(word).collect())
    }

    pub fn number(&self, word: &[Digit]) -> BigUint {
        word.iter().rev().zip(self.places()).map(|(&digit, place)| place * digit).sum()
    }

    /// As in "1, 2, 3, 5, 8, …".
    pub fn first_places(&self) -> String {
        format!("{}, …", joined(self.places().take(5), ", "))
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self.recurrence() {
            [base] => write!(f, "base {base}"),
            [1, 1] => f.write_str("Fibonacci"),
            [2, 1] => f.write_str("Pell"),
            [1, 1, 1] => f.write_str("Tribonacci"),
            [1, 1, 1, 1] => f.write_str("Tetranacci"),
            _ => write!(f, "recurrence ({})", joined(self.recurrence(), ",")),
        }
    }
}
