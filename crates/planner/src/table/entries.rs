//! Cells of any size and sign, some of which may have no number.

use std::collections::BTreeMap;

use grundy_base::value::Value;
use grundy_games::expression::{Mark, count_marks};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// Absent cells are passed over in stretches of this length, whose marks are counted in vectors.
const STRETCH: usize = 128;

#[derive(Clone, Default)]
pub struct Entries {
    pub marks: Vec<Mark>,
    /// For a large cell, its place in `large`, and for an infinite one that in `infinite`.
    pub numbers: Vec<i64>,
    pub large: Vec<BigInt>,
    pub infinite: Vec<Value>,
    /// Of any large cell.
    pub most_bits: u64,
}

impl Entries {
    pub fn clear(&mut self) {
        self.truncate(0);
        self.large.clear();
        self.infinite.clear();
        self.most_bits = 0;
    }

    pub fn truncate(&mut self, length: usize) {
        self.marks.truncate(length);
        self.numbers.truncate(length);
    }

    pub fn len(&self) -> usize {
        self.marks.len()
    }

    /// The cell, or why it has no number.
    pub fn get(&self, cell: usize) -> Result<BigInt, Mark> {
        match self.marks[cell] {
            Mark::Number => Ok(self.numbers[cell].into()),
            Mark::Large => Ok(self.large[self.numbers[cell] as usize].clone()),
            mark => Err(mark),
        }
    }

    /// The same, but an infinite value is given as itself.
    pub fn value(&self, cell: usize) -> Result<Value, Mark> {
        match self.marks[cell] {
            Mark::Infinite => Ok(self.infinite[self.numbers[cell] as usize].clone()),
            _ => self.get(cell).map(Value::Finite),
        }
    }

    /// Of a cell that is known to have one.
    pub fn number(&self, cell: usize) -> BigInt {
        self.get(cell).expect("the cell has a number")
    }

    pub fn set(&mut self, cell: usize, entry: Result<Value, Mark>) {
        (self.marks[cell], self.numbers[cell]) = match entry {
            Ok(Value::Finite(number)) if let Some(small) = number.to_i64() => (Mark::Number, small),
            Ok(Value::Finite(number)) => {
                self.most_bits = self.most_bits.max(number.bits());
                self.large.push(number);
                (Mark::Large, self.large.len() as i64 - 1)
            }
            Ok(infinite) => {
                self.infinite.push(infinite);
                (Mark::Infinite, self.infinite.len() as i64 - 1)
            }
            Err(mark) => (mark, 0),
        };
    }

    pub fn push(&mut self, entry: Result<Value, Mark>) {
        self.marks.push(Mark::Absent);
        self.numbers.push(0);
        self.set(self.len() - 1, entry);
    }

    pub fn count(&self, mark: Mark) -> u64 {
        count_marks(&self.marks, mark)
    }

    /// No cell may be infinite.
    pub fn counts_by_value(&self) -> BTreeMap<BigInt, u64> {
        // Nearly every cell is a machine integer, and those are counted far quicker by themselves.
        let mut of_small = hashbrown::HashMap::new();
        let mut counts = BTreeMap::new();
        for cell in self.present() {
            match self.marks[cell] {
                Mark::Number => *of_small.entry(self.numbers[cell]).or_insert(0) += 1,
                _ => *counts.entry(self.number(cell)).or_insert(0) += 1,
            }
        }
        counts.extend(of_small.into_iter().map(|(value, count)| (value.into(), count)));
        counts
    }

    /// How many cells are not negative, and the first of the least of them. No large cell may be negative.
    pub fn naturals(&self) -> (u64, Option<usize>) {
        if self.numbers.iter().fold(-1, |all, number| all & number) < 0 {
            return (0, None);
        }
        let mut count = 0;
        let naturals =
            self.present().filter(|&cell| self.numbers[cell] >= 0).inspect(|_| count += 1);
        let least = if self.large.is_empty() {
            naturals.min_by_key(|&cell| self.numbers[cell])
        } else {
            naturals.min_by_key(|&cell| self.get(cell).ok())
        };
        (count, least)
    }

    /// The places of the cells that have a number or an infinite value.
    pub fn present(&self) -> impl Iterator<Item = usize> {
        // Most stretches of a list have none.
        let stretches = self.marks.chunks(STRETCH).enumerate();
        let stretches =
            stretches.filter(|(_, marks)| count_marks(marks, Mark::Absent) < marks.len() as u64);
        stretches.flat_map(|(number, marks)| {
            let is_present = |(_, mark): &(usize, &Mark)| {
                matches!(mark, Mark::Number | Mark::Large | Mark::Infinite)
            };
            (STRETCH * number..).zip(marks).filter(is_present).map(|(cell, _)| cell)
        })
    }
}
