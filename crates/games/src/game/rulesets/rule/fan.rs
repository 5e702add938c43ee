//! The form in which the options of a row are handed over.
//!
//! A *fan* is a run of options in each of some neighbouring cells, such as "(k, y) for k in 0..x-1, for every y below 40".

use std::ops::Range;

use grundy_base::error::{Error, Result};

use crate::expression::Form;
use crate::game::rulesets::Visitor;

pub struct Fan<'a> {
    pub cells: Range<i64>,
    /// How many options each cell has here, which is at least 1.
    pub turns: Form,
    /// The option's heaps, none of them negative. If it has split, those of each piece follow each other.
    pub heaps: &'a [Form],
}

impl Fan<'_> {
    /// Hands over each of these turns of its one cell as a fan of its own.
    pub fn each_of(&self, turns: &[i64], visitor: &mut (impl RowVisitor + ?Sized)) -> Result<()> {
        turns.iter().try_for_each(|turn| {
            let at_turn =
                |size: &Form| Form::number(size.at(self.cells.start) + turn * size.per_turn);
            let heaps: smallvec::SmallVec<[_; 8]> = self.heaps.iter().map(at_turn).collect();
            visitor.fan(Fan { cells: self.cells.clone(), turns: Form::ONE, heaps: &heaps })
        })
    }
}

/// Hears of the options of a row. One may come more than once.
pub trait RowVisitor {
    fn fan(&mut self, fan: Fan) -> Result<()>;

    /// Only these turns of a fan of one cell, in which no heap has a slope along the row. Its first turn and its last are among them.
    fn picked(&mut self, fan: Fan, turns: &[i64]) -> Result<()> {
        fan.each_of(turns, self)
    }

    /// The options of this cell cannot all be worked out.
    fn fault(&mut self, cell: i64);
}

/// Hands what the plain player finds over as fans of one cell.
pub(super) struct OneCell<'a> {
    pub cell: i64,
    pub heaps: &'a mut Vec<Form>,
    pub visitor: &'a mut dyn RowVisitor,
    /// The visitor's own, which is no fault of the rule.
    pub failure: Option<Error>,
}

impl OneCell<'_> {
    fn hand_over(
        &mut self,
        first: &[u64],
        step: impl Iterator<Item = i64>,
        count: u64,
        picked: Option<&[i64]>,
    ) -> Result<()> {
        let form = |(&size, per_turn): (&u64, i64)| Form { per_turn, ..Form::number(size as i64) };
        self.heaps.clear();
        self.heaps.extend(first.iter().zip(step).map(form));
        let turns = Form::number(count as i64);
        let fan = Fan { cells: self.cell..self.cell + 1, turns, heaps: self.heaps };
        let heard = match picked {
            Some(turns) => self.visitor.picked(fan, turns),
            None => self.visitor.fan(fan),
        };
        heard.map_err(|failure| self.failure.insert(failure).echo())
    }
}

impl Visitor for OneCell<'_> {
    fn option(&mut self, heaps: &[u64]) -> Result<()> {
        self.hand_over(heaps, std::iter::repeat(0), 1, None)
    }

    fn split(&mut self, pieces: &[u64]) -> Result<()> {
        self.option(pieces)
    }

    fn run(&mut self, first: &mut [u64], step: &[i64], count: u64) -> Result<()> {
        if count == 1 {
            self.option(first)
        } else {
            self.hand_over(first, step.iter().copied(), count, None)
        }
    }

    fn picked(&mut self, first: &[u64], step: &[i64], turns: &[i64]) -> Result<()> {
        let count = 1 + turns.iter().copied().fold(0, i64::max);
        self.hand_over(first, step.iter().copied(), count as u64, Some(turns))
    }
}
