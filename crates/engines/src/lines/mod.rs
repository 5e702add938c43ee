//! Rules, and passes, solved a row at a time, with each run of options answered along its line.
//!
//! The engine goes through a box from 0 in an order that puts options before their positions. Neither the box nor the
//! order is proved to be right: both come from a [`Sample`]. A position is *unknown* if it has a fault, or an option
//! that lies outside the box, comes later or is unknown. So whatever is known rests on the definition alone. If a wanted
//! position is unknown, the box is widened where that can help. Otherwise a search takes over, which gives the error if
//! there is one. `docs/inside/engines.md` has more.

mod attempts;
mod bits;
mod copies;
mod entries;
mod front;
mod layout;
mod moves;
mod offers;
mod outcomes;
mod pass;
mod sample;
mod segment;
mod small;
mod splits;
mod stretch;
mod summed;
mod table;
pub mod tuning;
mod values;
mod window;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use grundy_base::budget::{Charge, Cost};
use grundy_base::error::Result;
use grundy_games::expression::{Linear, Quantity};
use grundy_games::game::Shape;
use grundy_games::game::pieces::pieces_of;
use grundy_games::game::rulesets::Subtraction;
use grundy_planner::table::{Kept, PageWriter};
use grundy_planner::{Context, Engine, Method, Region, Sink, Tabulation, deliver_each};

pub(crate) use self::bits::Bits;
pub(crate) use self::layout::Layout;
use self::moves::Moves;
pub use self::offers::offers;
use self::outcomes::Outcomes;
use self::sample::Sample;
use self::segment::Segment;
pub(crate) use self::table::Table;
use super::search;

/// Solves segments, each after all those before it in the table.
trait Solving {
    fn solve(&mut self, segment: &Segment) -> Result<Verdict>;

    /// Hears that these positions of the last segment are wanted, and says whether none of them is unknown.
    fn want(&mut self, indices: Range<usize>) -> bool;
}

#[derive(PartialEq)]
enum Verdict {
    Solved,
    /// An entry does not fit its type, or a move reaches past the ring.
    TooWide,
}

struct Lines {
    sample: Sample,
    layout: Layout,
    was_searched: AtomicBool,
}

/// The results at the wanted positions and at all that they lead to.
enum Solved<'a> {
    Table(Table, Charge<'a>),
    /// These are values, even where outcomes were asked for.
    Search(Box<search::Values<'a>>),
}

impl Solved<'_> {
    /// Of the position whose heaps have these pieces.
    pub fn of(&mut self, heaps: &[Vec<u64>]) -> Result<u32> {
        match self {
            Self::Search(values) => values.of(heaps),
            Self::Table(table, _) => {
                Ok(pieces_of(heaps).iter().fold(0, |sum, piece| sum ^ table.get(piece)))
            }
        }
    }

    fn deliver(self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        let greatest = if task.quantity == Quantity::Outcome { 1 } else { u32::MAX };
        match self {
            Self::Table(table, _charge) => table.deliver(context, &task.region, sink),
            Self::Search(mut values) => deliver_each(context, &task.region, sink, |position| {
                Ok(values.at(position)?.min(greatest).into())
            }),
        }
    }
}

/// Of a position in the box below a region, if this engine could list them.
pub fn mean_options(context: &Context, shape: &Shape, region: &Region) -> Option<f64> {
    Some(sample(context, shape, region, &[])?.options)
}

/// None if the box is too large to lay out, or its moves cannot be listed by rows.
fn sample(context: &Context, shape: &Shape, region: &Region, bounds: &[Linear]) -> Option<Sample> {
    let ends = region.ends();
    let heaps: Vec<_> = (0..ends.len()).collect();
    Layout::new(&heaps, &ends, &[]).filter(|_| !ends.is_empty())?;
    Sample::of(&context.budget, Moves::of(shape, &ends)?, region, bounds)
}

impl Lines {
    /// None where another engine is sure to do better. To find that out from the cost would take longer than many a job.
    fn if_promising(context: &Context, task: &Tabulation, bounds: &[Linear]) -> Option<Self> {
        let ends = task.region.ends();
        if !context.shortcuts
            || !context.allows(Method::Reach)
            || task.shape.ruleset_as::<Subtraction>().is_some()
        {
            return None;
        }
        let is_asked_for = context.method == Method::Reach;

        if task.shape.cones(&ends).is_some() {
            return None;
        }
        // With short rows and few options, the tracing of a row costs more than it saves.
        let is_worth_tracing = |lines: &Self| {
            lines.layout.row_length() >= tuning::LONG_ROW
                || lines.sample.options >= tuning::MANY_OPTIONS
        };
        Self::for_task(context, task, bounds)
            .filter(|lines| is_asked_for || lines.is_large() && is_worth_tracing(lines))
    }

    fn is_large(&self) -> bool {
        self.layout.cells > tuning::FEW_CELLS
    }

    /// The bits that hold a segment and all that it reaches, if moves go so many times as far as in the sample. None if the box has no more.
    fn ring(&self, layout: &Layout, times: u64) -> Option<usize> {
        let falls = self.sample.falls.iter().zip(&layout.strides);
        let reach: u64 = falls.map(|(fall, &stride)| fall * stride as u64).sum();
        let segment = layout.row_length().min(layout.longest_segment());
        let bits = (reach + segment + u64::from(u64::BITS)).saturating_mul(times);
        let bits = bits.checked_next_power_of_two().filter(|&bits| bits < layout.cells)?;
        Some(bits as usize)
    }

    /// Whether a row that its rule divides is listed in [strands](Segment::strands). The values of several rows then lose the sets
    /// that a stretch shares, so most of the tracing must be saved.
    fn takes_strands(&self, task: &Tabulation, layout: &Layout) -> bool {
        let Sample { turns_per_cell, turns_per_cell_of_strand, .. } = self.sample;
        task.quantity == Quantity::Outcome
            || layout.cells == layout.row_length()
            || turns_per_cell > tuning::GAIN_OF_STRANDS * turns_per_cell_of_strand
    }

    fn seconds_per_cell(&self, task: &Tabulation, layout: &Layout) -> f64 {
        let Sample { turns, fans, visited_options, .. } = self.sample;
        let turns_per_cell = match self.takes_strands(task, layout) {
            true => self.sample.turns_per_cell_of_strand,
            false => self.sample.turns_per_cell,
        };
        let per_fan = match task.quantity {
            Quantity::Outcome => tuning::SECONDS_PER_OUTCOME_AND_FAN,
            _ => tuning::SECONDS_PER_VALUE_AND_FAN,
        };
        let turns = turns_per_cell.max(turns / layout.row_length() as f64);
        turns * tuning::SECONDS_PER_TURN
            + (1.0 + fans) * per_fan
            + visited_options * tuning::SECONDS_PER_VISIT
    }

    fn seconds(&self, task: &Tabulation, layout: &Layout) -> f64 {
        layout.cells as f64 * self.sample.share * self.seconds_per_cell(task, layout)
    }

    /// It takes values and outcomes. Of a game that splits it takes only the values, and those in normal play.
    fn for_task(context: &Context, task: &Tabulation, bounds: &[Linear]) -> Option<Self> {
        let splits = task.shape.has(|ruleset| ruleset.may_split());
        let is_possible = match task.quantity {
            Quantity::Value => !splits || context.convention.is_normal(),
            Quantity::Outcome => !splits,
            _ => false,
        };
        let sample = is_possible.then(|| sample(context, &task.shape, &task.region, bounds))??;
        let layout = Layout::new(&sample.order, &sample.ends, &sample.steps)?;
        Some(Self { sample, layout, was_searched: AtomicBool::new(false) })
    }
}

impl Engine for Lines {
    fn name(&self, _: &Context) -> &'static str {
        if self.was_searched.load(Ordering::Relaxed) { "search" } else { "lines" }
    }

    fn cost(&self, _: &Context, task: &Tabulation) -> Cost {
        let bytes = match task.quantity {
            // The whole table is admitted once it is known to be wanted.
            Quantity::Outcome => Outcomes::bytes(&self.layout, self.ring(&self.layout, 1)),
            _ => self.layout.cells as f64,
        };
        Cost { seconds: self.seconds(task, &self.layout), bytes }
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        let Some(tally) = sink.as_tally().filter(|_| task.quantity == Quantity::Outcome) else {
            return self.solve(context, task)?.deliver(context, task, sink);
        };
        match self.count(context, task)? {
            Some(lost) => tally.add_outcomes(task.region.cells(), lost),
            None => self.search(context, task)?.deliver(context, task, sink)?,
        }
        Ok(())
    }

    fn keep(&self, context: &Context, task: &Tabulation, pages: PageWriter) -> Result<Kept> {
        match self.solve(context, task)? {
            Solved::Table(table, charge) => table.keep(context, &task.region, charge, pages),
            search => search.deliver(context, task, &pages).map(|()| pages.finish()),
        }
    }

    fn bytes_per_kept_cell(&self, task: &Tabulation) -> f64 {
        let has_bits =
            task.quantity == Quantity::Outcome && Table::stays_whole(&self.layout, &task.region);
        if has_bits { self.layout.cells as f64 / 8.0 / task.region.cells() as f64 } else { 1.0 }
    }
}
