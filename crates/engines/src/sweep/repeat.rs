//! Sweeping along the longest heap until the front repeats. `docs/inside/periods.md` shows why that proves a period.

use std::io;

use grundy_base::checkpoint::{Reader, Writer};
use grundy_base::error::Result;
use grundy_planner::{Context, Sink};

use super::edge::EdgeState;
use super::grid::{Afterwards, Front};
use super::outlet::Outlet;
use super::sheet::Side;
use super::{Coverage, SIDE, Sweep};

/// The front was the same, shifted, at `from` and at `from + period`.
#[derive(Clone, Copy, Debug)]
pub struct Repeat {
    pub from: u64,
    pub period: u64,
    /// How many sizes of the heap were swept.
    pub searched: u64,
}

/// A landmark is kept for one part in `SHARE_OF_LANDMARK` of the way that has been swept, and at least for `LEAST_STRIDES_OF_LANDMARK` strides.
const SHARE_OF_LANDMARK: u64 = 32;
const LEAST_STRIDES_OF_LANDMARK: u64 = 3;

/// The front as it was at one size of the longest heap. Until there is one, its state is empty.
#[derive(Default)]
struct Landmark {
    size: u64,
    state: Vec<EdgeState>,
}

impl Landmark {
    fn save(&self, frontier: &mut Writer, side: &Side) {
        frontier.number(self.size);
        frontier.number(self.state.len() as u64);
        self.state.iter().for_each(|edge| edge.write(frontier, side));
    }

    fn load(frontier: &mut Reader, side: &Side) -> io::Result<Self> {
        let size = frontier.number()?;
        let count = frontier.number()?;
        let edges = (0..count).map(|_| EdgeState::read(frontier, side));
        Ok(Self { size, state: edges.collect::<io::Result<_>>()? })
    }
}

impl Sweep {
    /// The fronts are compared at its multiples. The other Nim heaps, all below `end`, have no bit this high.
    pub fn stride_above(end: u64) -> u64 {
        end.next_power_of_two().max(SIDE as u64)
    }

    /// Sweeps until the front repeats, and then `further`, a multiple of the stride. None if the region ends
    /// first. `expected` is a guess at how far that is, for the monitor. It needs the shortcuts.
    ///
    /// A front is too large to keep every one, so this is Brent's method: one front is kept as a landmark, each
    /// later one is held against it, and the landmark moves up whenever it has fallen too far behind. Brent doubles
    /// that distance. Here it stays a small share of the way, since the preperiods are far longer than the periods.
    pub fn run_until_repeat(
        &self,
        context: &Context,
        sink: &dyn Sink,
        further: u64,
        expected: u64,
    ) -> Result<Option<Repeat>> {
        let stride = Self::stride_above(self.length(self.row_heap));
        let outlet = Outlet { sweep: self, sink };
        let mut front = Front::new(context, self, Coverage::Whole, self.estimate().seconds)?;
        let advance = |front: &mut Front, end: u64| {
            let fraction = (end < expected).then_some(end as f64 / expected as f64);
            let report = |_| context.report("seeking a period", fraction);
            front.advance(context, end / SIDE as u64, Afterwards::GoesOn, &outlet, report)
        };
        let mut landmark = Landmark::default();
        let mut rows = self.wanted.clone();
        rows.0.remove(self.column_heap);
        let mut journal = self.journal(context, sink, &rows, "a search for the periods")?;
        if let Some((journal, kept)) = &mut journal {
            journal.resume(|frontier, output| {
                front.load(frontier)?;
                landmark = Landmark::load(frontier, &self.side_of_front())?;
                kept.load(frontier, output)
            })?;
        }
        // Before this, the window of values still starts at 0 and so has not begun to move.
        let first = self.breadth().max(1).next_multiple_of(stride);
        let next = front.next_column * SIDE as u64 + stride;
        let last = self.length(self.column_heap).saturating_sub(further);
        for end in (first.max(next)..=last).step_by(stride as usize) {
            // The landmark is as large as the front, but the budget counts only the front.
            if let Some((journal, kept)) = &mut journal
                && journal.is_due(2 * context.budget.used())
            {
                journal.save(|frontier, output| {
                    front.save(frontier);
                    landmark.save(frontier, &self.side_of_front());
                    kept.save(frontier, output);
                })?;
            }
            advance(&mut front, end)?;
            let state = front.state();
            let distance = end - landmark.size;
            if landmark.state == state {
                advance(&mut front, end + further)?;
                let searched = end + further;
                return Ok(Some(Repeat { from: landmark.size, period: distance, searched }));
            }
            let reach = (end / SHARE_OF_LANDMARK).max(LEAST_STRIDES_OF_LANDMARK * stride);
            if landmark.state.is_empty() || distance >= reach {
                landmark = Landmark { size: end, state };
            }
        }
        Ok(None)
    }
}
