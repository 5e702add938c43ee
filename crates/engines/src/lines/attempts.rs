//! Passes are made again, with a larger box or wider entries, until one has solved every wanted position.

use std::sync::atomic::Ordering;

use grundy_base::budget::Cost;
use grundy_base::error::{ErrorKind, Result};
use grundy_games::expression::Quantity;
use grundy_planner::{Context, PerHeap, Tabulation};

use super::entries::{Entries, Entry};
use super::front::Front;
use super::layout::Layout;
use super::moves::Moves;
use super::outcomes::Outcomes;
use super::pass::{Failure, Pass};
use super::table::{Stored, Table};
use super::values::Values;
use super::{Lines, Solved, tuning};
use crate::search;
use crate::wavefront::Sharing;

/// What a pass gives, or why it gave nothing.
type Attempt<T> = Result<Result<T, Failure>>;

/// One attempt, on one box.
struct Trial<'t> {
    layout: Layout,
    front: Option<&'t Front>,
    /// How many before it have had entries or a ring that proved too small.
    widenings: u32,
}

impl Lines {
    pub(super) fn solve<'a>(
        &self,
        context: &'a Context,
        task: &'a Tabulation,
    ) -> Result<Solved<'a>> {
        let table = self.attempt(context, task, &|trial| self.tabulate(context, task, trial))?;
        let Some(table) = table else { return self.search(context, task) };
        let mut charge = context.budget.charge();
        charge.set(table.stored.bytes())?;
        Ok(Solved::Table(table, charge))
    }

    /// The wanted P-positions, with a bit only for the latest positions. None if a search must take over.
    pub(super) fn count(&self, context: &Context, task: &Tabulation) -> Result<Option<u64>> {
        self.attempt(context, task, &|Trial { layout, widenings, .. }| {
            let ring = self.ring(&layout, tuning::GROWTH_OF_RING.saturating_pow(widenings));
            self.with_pass(context, task, &layout, Outcomes::bytes(&layout, ring), &|pass| {
                let mut outcomes = Outcomes::new(context, &layout, ring)?;
                outcomes.count = Some(0);
                let failure = pass.run_in_turn(context, &mut outcomes)?;
                Ok(failure.map_or_else(|| Ok(outcomes.count.expect("it was started")), Err))
            })
        })
    }

    pub(super) fn search<'a>(
        &self,
        context: &'a Context,
        task: &'a Tabulation,
    ) -> Result<Solved<'a>> {
        self.was_searched.store(true, Ordering::Relaxed);
        let values = search::Values::below(context, &task.shape, &task.region, &Quantity::Value)?;
        Ok(Solved::Search(values.into()))
    }

    /// What the first pass gives that does not fail. None if a search must take over.
    fn attempt<T>(
        &self,
        context: &Context,
        task: &Tabulation,
        pass: &dyn Fn(Trial) -> Attempt<T>,
    ) -> Result<Option<T>> {
        let mut sides = self.sample.ends.clone();
        let mut bounds = self.sample.bounds.clone();
        let mut may_share = task.quantity != Quantity::Outcome;
        let mut widenings = 0;
        while let Some(layout) = Layout::new(&self.sample.order, &sides, &self.sample.steps) {
            let front = may_share.then(|| self.front(context, task, &layout)).flatten();
            let layout = Layout { bounds: bounds.clone(), ..layout };
            // A ring ends as the whole table, which is never too small.
            let may_widen =
                task.quantity == Quantity::Outcome || widenings as usize + 1 < WIDTHS.len();
            match pass(Trial { layout, front: front.as_ref(), widenings }) {
                Ok(Ok(solved)) => return Ok(Some(solved)),
                Ok(Err(Failure::TooWide)) if may_widen => widenings += 1,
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
        Ok(None)
    }

    /// Outcomes get a bit each. Values get a byte at first, then two, and then four.
    fn tabulate(&self, context: &Context, task: &Tabulation, trial: Trial) -> Attempt<Table> {
        let Trial { layout, front, widenings } = trial;
        let stored = if task.quantity == Quantity::Outcome {
            self.with_pass(context, task, &layout, Outcomes::bytes(&layout, None), &|pass| {
                let mut outcomes = Outcomes::new(context, &layout, None)?;
                let failure = pass.run_in_turn(context, &mut outcomes)?;
                Ok(failure.map_or_else(|| Ok(outcomes.into_stored()), Err))
            })
        } else {
            let values = WIDTHS[widenings as usize];
            self.with_pass(context, task, &layout, 0.0, &|pass| {
                values(context, &layout, pass, front)
            })
        };
        let corner = PerHeap::from_elem(0, layout.sides.len());
        let layout = match &self.sample.sum {
            Some(sum) => sum.layout_of_heaps(layout),
            None => layout,
        };
        Ok(stored?.map(|stored| Table { corner, layout, stored }))
    }

    /// Admits a pass that takes these bytes, lays it out, and has `run` make it.
    fn with_pass<T>(
        &self,
        context: &Context,
        task: &Tabulation,
        layout: &Layout,
        bytes: f64,
        run: &dyn Fn(Pass) -> Attempt<T>,
    ) -> Attempt<T> {
        context.admit(Cost { seconds: self.seconds(task, layout), bytes })?;
        let moves = Moves::of(&task.shape, &layout.sides);
        let moves = moves.map(|moves| moves.summed(self.sample.sum.as_ref()));
        let Some(moves) = &moves else { return Ok(Err(Failure::Unknown(layout.sides.clone()))) };
        let segment_length = (tuning::FANS_PER_SEGMENT / self.sample.fans)
            .clamp(tuning::SHORTEST_SEGMENT, layout.longest_segment() as f64)
            .min(tuning::PICKED_PER_SEGMENT / self.sample.picked)
            .ceil() as u64;
        let job_cells = (tuning::JOB_SECONDS / self.seconds_per_cell(task, layout)).ceil() as u64;
        let classes = match self.takes_strands(task, layout) {
            true => moves.classes_in_row(layout.row_heap(), layout.row_length()),
            false => 1,
        };
        run(Pass::new(moves, layout, &task.region, classes, segment_length, job_cells))
    }

    /// For values, where that is worth its threads.
    fn front(&self, context: &Context, task: &Tabulation, layout: &Layout) -> Option<Front> {
        let Sharing { threads, cuts_small } = Sharing::of(context, self.seconds(task, layout));
        let front =
            Front::new(layout, threads, if cuts_small { 1 } else { tuning::FEWEST_CELLS_OF_SLAB });
        front.filter(|_| !task.shape.has(|ruleset| ruleset.may_split()))
    }
}

type PassOfValues = fn(&Context, &Layout, Pass, Option<&Front>) -> Attempt<Box<dyn Stored>>;

const WIDTHS: [PassOfValues; 3] = [values::<u8>, values::<u16>, values::<u32>];

fn values<T: Entry>(
    context: &Context,
    layout: &Layout,
    pass: Pass,
    front: Option<&Front>,
) -> Attempt<Box<dyn Stored>> {
    let mut charge = context.budget.charge();
    charge.add(size_of::<T>() * layout.cells as usize)?;
    let entries = Entries::<T>::new(layout.cells as usize);
    let Context { ref budget, convention, .. } = *context;
    let solver = || Values::new(budget, convention, layout, &entries, front);
    let failure = match front {
        Some(front) => pass.run_abreast(context, front, &|| Box::new(solver()))?,
        None => pass.run_in_turn(context, &mut solver())?,
    };
    Ok(failure.map_or_else(|| Ok(entries.into_stored()), Err))
}
