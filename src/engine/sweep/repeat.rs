//! Sweeping along the longest heap until the front repeats. `docs/results.md` shows why that proves a period.

use std::io;

use super::edge::EdgeState;
use super::grid::Front;
use super::layout::Layout;
use super::outlet::Outlet;
use super::{SIDE, Sweep};
use crate::engine::{Context, Sink};
use crate::error::Result;

/// The front was the same, shifted, at `from` and at `from + period`.
#[derive(Clone, Copy, Debug)]
pub struct Repeat {
    pub from: u64,
    pub period: u64,
    /// How many sizes of the heap were swept.
    pub searched: u64,
}

impl Sweep {
    /// The fronts are compared at its multiples. The other Nim heaps, all below `end`, have no bit this high.
    pub fn stride_above(end: u64) -> u64 {
        end.next_power_of_two().max(SIDE as u64)
    }

    /// Sweeps until the front repeats, and then `further`, a multiple of the stride. None if the region ends
    /// first. `expected` is a guess at how far that is, for the monitor. It needs the shortcuts.
    pub fn run_until_repeat(
        &self,
        context: &Context,
        sink: &dyn Sink,
        further: u64,
        expected: u64,
    ) -> Result<Option<Repeat>> {
        let stride = Self::stride_above(self.length(self.row_heap));
        let outlet = Outlet { sweep: self, sink };
        let mut front = Front::new(context, self, false)?;
        let advance = |front: &mut Front, end: u64| {
            let fraction = (end < expected).then_some(end as f64 / expected as f64);
            let report = |_| context.report("seeking a period", fraction);
            front.advance(context, end / SIDE as u64, false, &outlet, report)
        };
        // Before this, the window of values still starts at 0 and so has not begun to move.
        let first = self.breadth().max(1).next_multiple_of(stride);
        let (mut saved, slots) = (None::<(u64, Vec<EdgeState>)>, &Layout::row_slots());
        let mut rows = self.wanted.clone();
        rows.0.remove(self.column_heap);
        let mut journal = self.journal(context, sink, &rows, "a search for the periods")?;
        if let Some((journal, kept)) = &mut journal {
            journal.resume(|frontier, output| {
                front.load(frontier)?;
                let (from, count) = (frontier.number()?, frontier.number()?);
                let state = (0..count)
                    .map(|_| EdgeState::read(frontier, slots))
                    .collect::<io::Result<_>>()?;
                saved = (count > 0).then_some((from, state));
                kept.load(frontier, output)
            })?;
        }
        let (next, last) = (
            front.next_column * SIDE as u64 + stride,
            self.length(self.column_heap).saturating_sub(further),
        );
        for end in (first.max(next)..=last).step_by(stride as usize) {
            if let Some((journal, kept)) =
                journal.as_mut().filter(|own| own.0.is_due(2 * context.budget.used()))
            {
                journal.save(|frontier, output| {
                    front.save(frontier);
                    let (from, state) =
                        saved.as_ref().map_or((0, &[][..]), |(from, state)| (*from, state));
                    frontier.number(from);
                    frontier.number(state.len() as u64);
                    state.iter().for_each(|edge| edge.write(frontier, slots));
                    kept.save(frontier, output);
                })?;
            }
            advance(&mut front, end)?;
            let state = front.state();
            match &saved {
                Some((from, earlier)) if *earlier == state => {
                    advance(&mut front, end + further)?;
                    return Ok(Some(Repeat {
                        from: *from,
                        period: end - from,
                        searched: end + further,
                    }));
                }
                // Brent's method, with a slow growth: the preperiods are far longer than the periods.
                Some((from, _)) if end - from < (end / 32).max(3 * stride) => {}
                _ => saved = Some((end, state)),
            }
        }
        Ok(None)
    }
}
