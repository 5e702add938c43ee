//! The values of options that are several pieces, each of which is the xor of those of its pieces.

use grundy_base::budget::Charge;
use grundy_base::error::Result;
use grundy_games::expression::Form;
use grundy_planner::OFFSET_LIMIT;

use super::entries::Entry;

#[derive(Default)]
pub struct Splits<T> {
    /// The table so far. Unlike that, it can be read in vectors.
    copy: Vec<T>,
    sums: Vec<u32>,
}

impl<T: Entry> Splits<T> {
    pub fn catch_up(&mut self, solved: &[T::Shared], charge: &mut Charge) -> Result<()> {
        let new = &solved[self.copy.len()..];
        charge.reserve(&mut self.copy, new.len())?;
        self.copy.extend(new.iter().map(T::get));
        Ok(())
    }

    /// Of the `count` options of a cell, whose pieces have these indices. It must have caught up with them. None if a piece is unknown.
    pub fn values(
        &mut self,
        pieces: &[Form],
        count: Form,
        cell: i64,
        charge: &mut Charge,
    ) -> Result<Option<&[u32]>> {
        self.sums.clear();
        charge.lengthen(&mut self.sums, count.at(cell) as usize)?;
        // The value of an unknown piece wraps round to a number with its top bit set.
        let mut all_values = 0;
        let mut add = |(sum, &entry): (&mut u32, &T)| {
            let value = entry.into().wrapping_sub(1);
            all_values |= value;
            *sum ^= value;
        };
        for piece in pieces {
            let first = piece.at(cell) as usize;
            let sums = self.sums.iter_mut();
            match piece.per_turn {
                0 => sums.for_each(|sum| add((sum, &self.copy[first]))),
                1 => sums.zip(&self.copy[first..]).for_each(&mut add),
                -1 => sums.zip(self.copy[..=first].iter().rev()).for_each(&mut add),
                step => sums.zip(0..).for_each(|(sum, turn)| {
                    add((sum, &self.copy[(first as i64 + turn * step) as usize]))
                }),
            }
        }
        Ok((u64::from(all_values) < OFFSET_LIMIT).then_some(&self.sums))
    }
}
