//! Rules, and passes, solved a row at a time, with each run of options answered along its line.
//!
//! The engine goes through a box from 0 in an order that puts options before their positions. Neither the box nor the
//! order is proved to be right: both come from a [`Sample`]. A position is *unknown* if it has a fault, or an option
//! that lies outside the box, comes later or is unknown. So whatever is known rests on the definition alone. If a wanted
//! position is unknown, the box is widened where that can help. Otherwise a search takes over, which gives the error if
//! there is one. `docs/inside/engines.md` has more.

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
mod stretch;
mod table;
pub mod tuning;
mod values;
mod window;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use grundy_base::budget::{Charge, Cost};
use grundy_base::error::{ErrorKind, Result};
use grundy_games::expression::{Linear, Quantity};
use grundy_games::game::Shape;
use grundy_games::game::pieces::pieces_of;
use grundy_games::game::rulesets::Subtraction;
use grundy_planner::{Context, Engine, Method, PerHeap, Region, Sink, Tabulation, deliver_each};

pub(crate) use self::bits::Bits;
use self::entries::{Entries, Entry};
use self::front::Front;
pub(crate) use self::layout::Layout;
use self::moves::Moves;
pub use self::offers::offers;
use self::outcomes::Outcomes;
use self::pass::{Failure, Pass};
use self::sample::Sample;
use self::segment::Segment;
pub(crate) use self::table::Table;
use self::values::Values;
use super::search;

/// Solves segments, each after all those before it in the table.
trait Solving {
    fn solve(&mut self, segment: &Segment) -> Result<Verdict>;

    /// Whether a segment may come in [strands](Segment::strands).
    fn takes_strands(&self) -> bool;

    /// Hears that these positions of the last segment are wanted, and says whether none of them is unknown.
    fn want(&mut self, indices: Range<usize>) -> bool;
}

#[derive(PartialEq)]
enum Verdict {
    Solved,
    /// An entry does not fit its type, or a move reaches past the ring.
    TooWide,
}

/// The results of a pass.
pub trait Stored: Send + Sync {
    /// Those from the index `first` on.
    fn read(&self, first: usize, cells: &mut [u32]);

    fn at(&self, index: usize) -> u32;

    /// None is greater.
    fn greatest(&self) -> u64;

    fn bytes(&self) -> usize;
}

/// What the table has for each position.
#[derive(Clone, Copy, PartialEq)]
enum Width {
    /// A bit, but only for the latest positions, since the P-positions are only counted. The moves are taken to reach back this many
    /// times as far as those of the sample.
    Passing(u64),
    Bit,
    Byte,
    Short,
    Word,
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
    /// How many wanted positions are P, if no more was asked for.
    Counted(u64),
}

const NO_COUNT: &str = "no count was asked for";

impl Solved<'_> {
    /// Of the position whose heaps have these pieces.
    pub fn of(&mut self, heaps: &[Vec<u64>]) -> Result<u32> {
        match self {
            Self::Counted(_) => unreachable!("{NO_COUNT}"),
            Self::Search(values) => values.of(heaps),
            Self::Table(table, _) => {
                Ok(pieces_of(heaps).iter().fold(0, |sum, piece| sum ^ table.get(piece)))
            }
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
    Sample::of(&context.budget, &Moves::of(shape, &ends)?, region, bounds)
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

    fn solve<'a>(&self, context: &'a Context, task: &'a Tabulation) -> Result<Solved<'a>> {
        let width = if task.quantity == Quantity::Outcome { Width::Bit } else { Width::Byte };
        self.solve_from(context, task, width)
    }

    fn solve_from<'a>(
        &self,
        context: &'a Context,
        task: &'a Tabulation,
        mut width: Width,
    ) -> Result<Solved<'a>> {
        let mut sides = self.sample.ends.clone();
        let mut bounds = self.sample.bounds.clone();
        let mut may_share = true;
        while let Some(layout) = Layout::new(&self.sample.order, &sides, &self.sample.steps) {
            let is_shared = may_share && task.quantity != Quantity::Outcome;
            let front = is_shared.then(|| self.front(context, task, &layout)).flatten();
            match self.pass(
                context,
                task,
                Layout { bounds: bounds.clone(), ..layout },
                width,
                front.as_ref(),
            ) {
                Ok(Ok(solved)) => return Ok(solved),
                Ok(Err(Failure::TooWide)) if let Width::Passing(times) = width => {
                    width = Width::Passing(times * tuning::GROWTH_OF_RING)
                }
                Ok(Err(Failure::TooWide)) if width == Width::Byte => width = Width::Short,
                Ok(Err(Failure::TooWide)) if width == Width::Short => width = Width::Word,
                Ok(Err(Failure::Unknown(needed))) if needed != sides => {
                    let grown = |(&side, needed): (&u64, u64)| {
                        if needed > side { needed.max(side + side / 2) } else { side }
                    };
                    sides = sides.iter().zip(needed).map(grown).collect();
                }
                Ok(Err(Failure::Unknown(_))) if !bounds.is_empty() => bounds.clear(),
                Err(error) if error.kind() != ErrorKind::TooLarge => return Err(error),
                // Each thread has windows of its own, so one alone needs less memory.
                Err(_) if front.is_some() => may_share = false,
                // A search would go through the same positions, and more slowly.
                Err(error) if task.region.is_dense() && sides == self.sample.ends => {
                    return Err(error);
                }
                _ => break,
            }
        }
        self.was_searched.store(true, Ordering::Relaxed);
        Ok(Solved::Search(
            search::Values::below(context, &task.shape, &task.region, &Quantity::Value)?.into(),
        ))
    }

    fn pass<'a>(
        &self,
        context: &'a Context,
        task: &Tabulation,
        layout: Layout,
        width: Width,
        front: Option<&Front>,
    ) -> Result<Result<Solved<'a>, Failure>> {
        let ring = match width {
            Width::Passing(times) => self.ring(&layout, times),
            _ => None,
        };
        let bytes =
            if task.quantity == Quantity::Outcome { Outcomes::bytes(&layout, ring) } else { 0.0 };
        context.admit(Cost { seconds: self.seconds(task, &layout), bytes })?;
        let moves = Moves::of(&task.shape, &layout.sides);
        let Some(moves) = &moves else { return Ok(Err(Failure::Unknown(layout.sides))) };
        let segment_length = (tuning::FANS_PER_SEGMENT / self.sample.fans)
            .clamp(tuning::SHORTEST_SEGMENT, tuning::LONGEST_SEGMENT)
            .min(tuning::PICKED_PER_SEGMENT / self.sample.picked)
            .ceil() as u64;
        let job_cells = (tuning::JOB_SECONDS / self.seconds_per_cell(task, &layout)).ceil() as u64;
        let pass = Pass::new(moves, &layout, &task.region, segment_length, job_cells);

        let stored = match width {
            Width::Bit | Width::Passing(_) => {
                let mut outcomes = Outcomes::new(context, &layout, ring)?;
                match pass.run_in_turn(context, &mut outcomes)? {
                    Some(failure) => Err(failure),
                    None if ring.is_some() => return Ok(Ok(Solved::Counted(outcomes.count))),
                    None => Ok(outcomes.into_stored()),
                }
            }
            Width::Byte => values::<u8>(context, &layout, pass, front)?,
            Width::Short => values::<u16>(context, &layout, pass, front)?,
            Width::Word => values::<u32>(context, &layout, pass, front)?,
        };
        let stored = match stored {
            Ok(stored) => stored,
            Err(failure) => return Ok(Err(failure)),
        };
        let mut charge = context.budget.charge();
        charge.set(stored.bytes())?;
        let corner = PerHeap::from_elem(0, layout.sides.len());
        Ok(Ok(Solved::Table(Table { corner, layout, stored }, charge)))
    }

    /// The bits that hold a segment and all that it reaches, if moves go so many times as far as in the sample. None if the box has no more.
    fn ring(&self, layout: &Layout, times: u64) -> Option<usize> {
        let falls = self.sample.falls.iter().zip(&layout.strides);
        let reach: u64 = falls.map(|(fall, &stride)| fall * stride as u64).sum();
        let segment = layout.row_length().min(tuning::LONGEST_SEGMENT as u64);
        let bits = (reach + segment + u64::from(u64::BITS)).saturating_mul(times);
        let bits = bits.checked_next_power_of_two().filter(|&bits| bits < layout.cells)?;
        Some(bits as usize)
    }

    /// For values, where that is worth its threads.
    fn front(&self, context: &Context, task: &Tabulation, layout: &Layout) -> Option<Front> {
        let front = if context.method == Method::Reach {
            Front::new(layout, context.workers.count(), 1)
        } else {
            Front::new(
                layout,
                context.threads_for(self.seconds(task, layout)),
                tuning::FEWEST_CELLS_OF_SLAB,
            )
        };
        front.filter(|_| !task.shape.has(|ruleset| ruleset.may_split()))
    }

    fn seconds_per_cell(&self, task: &Tabulation, layout: &Layout) -> f64 {
        let Sample { turns, fans, visited_options, .. } = self.sample;
        let (turns_per_cell, per_fan) = match task.quantity {
            Quantity::Outcome => {
                (self.sample.turns_per_cell_of_strand, tuning::SECONDS_PER_OUTCOME_AND_FAN)
            }
            _ => (self.sample.turns_per_cell, tuning::SECONDS_PER_VALUE_AND_FAN),
        };
        let turns = turns_per_cell.max(turns / layout.row_length() as f64);
        turns * tuning::SECONDS_PER_TURN
            + (1.0 + fans) * per_fan
            + visited_options * tuning::SECONDS_PER_VISIT
    }

    fn seconds(&self, task: &Tabulation, layout: &Layout) -> f64 {
        layout.cells as f64 * self.sample.share * self.seconds_per_cell(task, layout)
    }
}

fn values<T: Entry>(
    context: &Context,
    layout: &Layout,
    pass: Pass,
    front: Option<&Front>,
) -> Result<Result<Box<dyn Stored>, Failure>> {
    let mut charge = context.budget.charge();
    charge.add(size_of::<T>() * layout.cells as usize)?;
    let entries = Entries::<T>::new(layout.cells as usize);
    let failure = if let Some(front) = front {
        let mut all = Vec::from_iter(
            (0..front.threads()).map(|_| Values::new(context, layout, &entries, Some(front))),
        );
        pass.run_abreast(
            context,
            front,
            &mut Vec::from_iter(all.iter_mut().map(|values| values as _)),
        )?
    } else {
        pass.run_in_turn(context, &mut Values::new(context, layout, &entries, None))?
    };
    Ok(failure.map_or_else(|| Ok(entries.into_stored()), Err))
}

impl Lines {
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
        let greatest = if task.quantity == Quantity::Outcome { 1 } else { u32::MAX };
        let tally = sink.as_tally().filter(|_| task.quantity == Quantity::Outcome);
        let solved = match tally {
            Some(_) => self.solve_from(context, task, Width::Passing(1))?,
            None => self.solve(context, task)?,
        };
        match solved {
            Solved::Counted(lost) => {
                tally.expect(NO_COUNT).add_outcomes(task.region.cells(), lost);
                Ok(())
            }
            Solved::Table(table, _charge) => table.deliver(context, &task.region, sink),
            Solved::Search(mut values) => deliver_each(context, &task.region, sink, |position| {
                Ok(values.at(position)?.min(greatest).into())
            }),
        }
    }
}
