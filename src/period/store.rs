//! What the searches for periods have found so far in one question, since one search serves many rows.

use std::rc::Rc;

use num_bigint::BigUint;

use super::Solve;
use super::auxiliary::AuxiliaryRows;
use super::columns::{Columns, Window};
use crate::engine::heap::Sequence;
use crate::engine::{Context, Leaf, region_at};
use crate::error::Result;
use crate::game::rulesets::Octal;

/// The sweep refuses a row unless it is saturated well before this auxiliary heap, which therefore has the
/// deficits of every greater one.
const TALLEST: u32 = u32::MAX;

#[derive(Default)]
pub struct Store<'a> {
    /// For each game, the longest so far.
    sequences: Vec<(Octal, Rc<Sequence<'a>>)>,
    /// Those that were computed for the sake of a period, and so as far as the limit on that.
    sought_sequences: Vec<(Octal, Rc<Sequence<'a>>)>,
    columns: Vec<Rc<Columns>>,
    auxiliary_rows: Vec<Rc<AuxiliaryRows>>,
}

impl<'a> Store<'a> {
    /// The values of every heap up to `size`.
    pub fn sequence(
        &mut self,
        context: &'a Context<'a>,
        octal: &Octal,
        size: &BigUint,
    ) -> Result<Rc<Sequence<'a>>> {
        // A shorter one gives its memory back first.
        self.sequences.retain(|(game, sequence)| game != octal || sequence.covers(size));
        sequence_of(&mut self.sequences, octal, || Sequence::up_to(context, octal, &(size + 1u8)))
    }

    pub(super) fn sequence_until_proved(
        &mut self,
        context: &'a Context<'a>,
        octal: &Octal,
    ) -> Result<Rc<Sequence<'a>>> {
        sequence_of(&mut self.sought_sequences, octal, || Sequence::until_proved(context, octal))
    }

    /// A search through at most `most` columns that hold the leaf's row. None if one column is too large.
    pub(super) fn columns(
        solver: &mut impl Solve<'a>,
        leaf: &Leaf,
        window: &Window,
        most: u64,
    ) -> Result<Option<Rc<Columns>>> {
        let Some(first) = Columns::first(leaf, window.open) else { return Ok(None) };
        let serves = |columns: &&Rc<Columns>| {
            columns.shape == leaf.shape
                && columns.open == window.open
                && columns.first.contains(&first)
        };
        if let Some(earlier) = solver.store().columns.iter().find(serves) {
            return Ok(Some(earlier.clone()));
        }
        let columns = Rc::new(Columns::search(solver, &leaf.shape, first, window, most)?);
        solver.store().columns.push(columns.clone());
        Ok(Some(columns))
    }

    /// A sweep that holds the row with these `fixed` heaps, and the number of the row in it.
    pub(super) fn auxiliary_rows(
        &mut self,
        context: &Context,
        fixed: &Leaf,
        limit: Option<u64>,
    ) -> Result<(Rc<AuxiliaryRows>, usize)> {
        let mut fixed = fixed.clone();
        fixed.sizes[0] = (&fixed.sizes[0]).min(&TALLEST.into()).clone();
        let row = region_at(&fixed.sizes)?;
        let serves = |swept: &&Rc<AuxiliaryRows>| {
            swept.rows.0.len() == row.0.len() && swept.rows.contains(&row)
        };
        let swept = match self.auxiliary_rows.iter().rfind(serves) {
            Some(earlier) => earlier.clone(),
            None => {
                let swept = Rc::new(AuxiliaryRows::search(context, fixed.region()?, limit)?);
                self.auxiliary_rows.push(swept.clone());
                swept
            }
        };
        let number = swept.rows.offset_of(&row, &swept.rows.strides());
        Ok((swept, number as usize))
    }
}

fn sequence_of<'a>(
    known: &mut Vec<(Octal, Rc<Sequence<'a>>)>,
    octal: &Octal,
    compute: impl FnOnce() -> Result<Sequence<'a>>,
) -> Result<Rc<Sequence<'a>>> {
    if let Some((_, sequence)) = known.iter().find(|(game, _)| game == octal) {
        return Ok(sequence.clone());
    }
    let sequence = Rc::new(compute()?);
    known.push((octal.clone(), sequence.clone()));
    Ok(sequence)
}
