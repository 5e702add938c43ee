//! A table as a set of tuples: the P-positions, or each position with its value after it.

use grundy_base::budget::Charge;
use grundy_base::error::Result;
use grundy_games::expression::Quantity;
use grundy_planner::table::Windows;
use grundy_planner::{Plan, Region, Session};

const CELLS_PER_WINDOW: u64 = 1 << 16;

/// The numbers of a tuple side by side, the first in the highest bits.
pub type Packed = u128;

pub struct Sample<'a> {
    pub tracks: usize,
    /// Of each number in a [`Packed`].
    pub bits: u32,
    /// It has every member whose numbers are all below this, and no other.
    pub side: u64,
    pub members: Vec<Packed>,
    _charge: Charge<'a>,
}

impl<'a> Sample<'a> {
    /// The plan is for this quantity on this region. None if the tuples are too long to be packed.
    pub fn of_plan(
        session: &'a Session,
        plan: Plan,
        quantity: &Quantity,
        region: &Region,
        side: u64,
    ) -> Result<Option<Self>> {
        let has_values = *quantity == Quantity::Value;
        let tracks = region.0.len() + usize::from(has_values);
        let bits = side.next_power_of_two().ilog2();
        if tracks as u32 * bits > Packed::BITS {
            return Ok(None);
        }
        let context = &session.context;
        let table = session.run(plan)?;
        let mut charge = context.budget.charge();
        let mut members = Vec::new();
        let pack = |packed: Packed, number: u64| packed << bits | Packed::from(number);
        let mut outcomes = Vec::<u16>::new();
        let mut values = Vec::<u64>::new();
        for window in Windows::new(region.clone(), CELLS_PER_WINDOW).iter() {
            context.budget.watch.poll()?;
            let cells = window.cells() as usize;
            let position = |cell: usize| window.position_at(cell as u64).into_iter().fold(0, pack);
            if has_values {
                values.resize(cells, 0);
                table.read(context.level, &window, &mut values);
                for (cell, &value) in values.iter().enumerate().filter(|(_, value)| **value < side)
                {
                    charge.push(&mut members, pack(position(cell), value))?;
                }
            } else {
                outcomes.resize(cells, 0);
                table.read(context.level, &window, &mut outcomes);
                let mut next = 0;
                while let Some(cell) = first_zero(&outcomes, next) {
                    charge.push(&mut members, position(cell))?;
                    next = cell + 1;
                }
            }
        }
        Ok(Some(Self { tracks, bits, side, members, _charge: charge }))
    }

    /// From the first to the last.
    pub fn numbers(&self, packed: Packed) -> impl Iterator<Item = usize> + Clone {
        let bits = self.bits;
        (0..self.tracks as u32)
            .rev()
            .map(move |track| (packed >> (track * bits)) as usize & ((1 << bits) - 1))
    }

    pub fn pack(&self, numbers: impl Iterator<Item = usize>) -> Packed {
        numbers.fold(0, |packed, number| packed << self.bits | number as Packed)
    }
}

/// P-positions are often few, so it passes over many cells at a time.
fn first_zero(outcomes: &[u16], from: usize) -> Option<usize> {
    const AT_ONCE: usize = 32;
    let has_zero = |cells: &[u16]| cells.iter().fold(false, |so_far, &cell| so_far | (cell == 0));
    let first = from + AT_ONCE * outcomes[from..].chunks(AT_ONCE).position(has_zero)?;
    outcomes[first..].iter().position(|&cell| cell == 0).map(|cell| first + cell)
}
