//! Octal games, and Grundy's game.

use super::Visitor;
use crate::error::Result;

/// The digit at place t says what taking t tokens may leave: 1 no heap, 2 one heap, 4 two heaps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Octal {
    /// From the one before the dot, which is 0 or 4, to the last that is not 0.
    pub digits: Vec<u8>,
    /// Whether two heaps that are left must differ.
    pub unequal: bool,
}

impl Octal {
    pub fn new(mut digits: Vec<u8>) -> Self {
        digits.truncate(1 + digits.iter().rposition(|&digit| digit != 0).unwrap_or(0));
        Self { digits, unequal: false }
    }

    pub fn grundy() -> Self {
        Self { digits: vec![4], unequal: true }
    }

    pub fn digit(&self, place: usize) -> u8 {
        self.digits.get(place).copied().unwrap_or(0)
    }

    /// The amounts that may leave this many heaps.
    pub fn leaving(&self, heaps: u8) -> impl Iterator<Item = usize> + Clone {
        (0..self.digits.len()).filter(move |&place| self.digits[place] >> heaps & 1 == 1)
    }

    pub fn splitting(&self) -> impl Iterator<Item = usize> + Clone {
        self.leaving(2)
    }

    /// The greatest that the lesser of two heaps can be, when they hold `total` together.
    pub fn greatest_lesser(&self, total: u64) -> u64 {
        total.saturating_sub(self.unequal.into()) / 2
    }

    pub(super) fn options(&self, size: u64, visitor: &mut dyn Visitor) -> Result<()> {
        for (taken, digit) in (0..=size).zip(&self.digits) {
            let left = size - taken;
            if digit & if left == 0 { 1 } else { 2 } != 0 {
                visitor.option(&[left])?;
            }
            if digit & 4 != 0 {
                (1..=self.greatest_lesser(left))
                    .try_for_each(|lesser| visitor.split(&[lesser, left - lesser]))?;
            }
        }
        Ok(())
    }
}

impl std::fmt::Display for Octal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.unequal {
            true => f.write_str("grundy"),
            false => write!(
                f,
                "octal({}.{})",
                self.digits[0],
                crate::words::joined(&self.digits[1..], "")
            ),
        }
    }
}
