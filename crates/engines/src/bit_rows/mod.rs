//! Outcomes, 64 cells of a row at a time, where each move takes the same from every position that meets some linear conditions.
//!
//! [`Frame`] puts the positions in order, and [`Rows`] solves them. It keeps only the rows that a later one can reach, so a count needs no table.

mod bits;
mod frame;
mod rows;

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_games::expression::{Linear, Quantity};
use grundy_planner::{
    Context, Engine, Method, Offers, Region, Session, Sink, Tabulation, Task, offers_of,
};
use itertools::Itertools;

use self::frame::{Frame, dot};
use self::rows::Rows;
use crate::lines::{Bits, Layout, Table};

/// For each time that a row is gone through, and for each of its words then.
const SECONDS_PER_TERM: f64 = 6e-9;
const SECONDS_PER_WORD: f64 = 3e-10;
/// For each cell and each short move within the row.
const SECONDS_PER_MARK: f64 = 1e-9;

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    offers_of(session, task, |context, Tabulation { shape, region, quantity }| {
        let ends = region.ends();
        let is_possible = *quantity == Quantity::Outcome
            && ends.len() > 1
            && context.shortcuts
            && context.allows(Method::Reach);
        let cones = is_possible.then(|| shape.guarded_cones(&ends))??;
        Rows::new(Frame::new(&cones, &ends)?, &cones)
    })
}

impl Engine for Rows {
    fn name(&self, _: &Context) -> &'static str {
        "bit-rows"
    }

    fn cost(&self, _: &Context, _: &Tabulation) -> Cost {
        let of_terms =
            self.terms() as f64 * (SECONDS_PER_TERM + self.words() as f64 * SECONDS_PER_WORD);
        let of_marks =
            self.short_moves() as f64 * self.frame.row_length() as f64 * SECONDS_PER_MARK;
        Cost { seconds: self.count() * (of_terms + of_marks), bytes: self.bytes() }
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        let wanted = self.frame.within(&task.region);
        if let Some(tally) = sink.as_tally() {
            let mut lost = 0;
            self.solve(context, &mut |row, bits| lost += bits::count(bits, wanted.cells(row)))?;
            tally.add_outcomes(task.region.cells(), lost);
            return Ok(());
        }

        let layout = Layout::new(&self.frame.heaps, &task.region.sides(), &[]);
        let layout = layout.ok_or_else(|| Error::too_large("the table has over 2^46 cells"))?;
        let index = self.frame.form(&index_in(&task.region, &layout));
        let mut charge = context.budget.charge();
        charge.add(layout.cells as usize / 8)?;
        let mut lost = Bits::new(layout.cells as usize);
        self.solve(context, &mut |row, bits| {
            let at_start = index.constant + dot(row, &index.slopes);
            let per_cell = index.slopes[row.len()];
            bits::for_each_member(bits, wanted.cells(row), |cell| {
                lost.insert((at_start + per_cell * cell) as usize)
            });
        })?;
        let table = Table { layout, corner: task.region.origin(), stored: Box::new(lost) };
        table.deliver(context, &task.region, sink)
    }
}

/// Of a position, in a table of the region.
fn index_in(region: &Region, layout: &Layout) -> Linear {
    let corner = region.0.iter().map(|range| range.start as i64).collect_vec();
    Linear { constant: -dot(&corner, &layout.strides), slopes: layout.strides.clone() }
}
