//! Whether a number belongs to a named series, and how often one number divides another.

use num_bigint::BigUint;
use num_integer::{Integer, Roots};
use num_traits::{CheckedAdd, CheckedMul};

/// A series that takes no base. As in a subtraction set, it has only positive members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Figures {
    Squares,
    Cubes,
    Fibonacci,
    Triangular,
}

impl Figures {
    /// In rising order, as far as they fit.
    pub fn members(self) -> impl Iterator<Item = i64> {
        let mut pair = (1i64, 1i64);
        (1i64..).map_while(move |number| match self {
            Self::Squares => number.checked_pow(2),
            Self::Cubes => number.checked_pow(3),
            Self::Triangular => Some(number.checked_mul(number + 1)? / 2),
            Self::Fibonacci => {
                pair = (pair.1, pair.0.checked_add(pair.1)?);
                Some(pair.0)
            }
        })
    }

    /// None at an overflow.
    pub fn contains<N: Roots + Clone + From<u8> + CheckedAdd + CheckedMul>(
        self,
        number: &N,
    ) -> Option<bool> {
        let is_square = |number: N| number.sqrt() * number.sqrt() == number;
        Some(match self {
            _ if *number < N::one() => false,
            Self::Squares => is_square(number.clone()),
            Self::Cubes => number.cbrt() * number.cbrt() * number.cbrt() == *number,
            Self::Triangular => is_square(number.checked_mul(&8.into())?.checked_add(&N::one())?),
            // Gessel's test: just for these, 5n² + 4 or 5n² − 4 is a square.
            Self::Fibonacci => {
                let middle = number.checked_mul(number)?.checked_mul(&5.into())?;
                is_square(middle.checked_add(&4.into())?) || is_square(middle - 4.into())
            }
        })
    }
}

/// How often a base of 2 or more divides a positive number, and what is left then. It takes the square of the base
/// out first, so a long number needs few divisions.
pub fn divided_out(number: BigUint, base: &BigUint) -> (u64, BigUint) {
    if !number.is_multiple_of(base) {
        return (0, number);
    }
    let (pairs, rest) = divided_out(number / base, &(base * base));
    if rest.is_multiple_of(base) { (2 * pairs + 2, rest / base) } else { (2 * pairs + 1, rest) }
}

/// The same on machine integers.
pub fn small_divided_out(mut number: u64, base: u64) -> (u64, u64) {
    let mut times = 0;
    while number.is_multiple_of(base) {
        number /= base;
        times += 1;
    }
    (times, number)
}
