//! The engine for games of one heap: it delivers the values of a range of sizes, a page at a time.

use std::ops::Range;

use grundy_base::budget::Cost;
use grundy_base::checkpoint::Checkpoints;
use grundy_base::error::Result;
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_games::game::rulesets::{Hexadecimal, Octal, Subtraction};
use grundy_planner::{
    Context, Deliver, Engine, InOrder, Means, Offers, Region, Resumable, Session, Sink, Tabulation,
    Task, offers_of, page_sides, rest_of_page, run_in_order,
};

use super::octal::{DEFAULT_TERMS, expected_seconds, may_be_saved, repeats_soon};
use super::stepper::{self, Stepper};
use super::{OctalValues, Windowed, hexadecimal_values, triples, tuning};
use crate::repeats::Cycle;

pub enum OneHeap {
    Subtraction(Subtraction),
    /// The values of a subtraction game, as far as one period past its preperiod.
    Periodic(Vec<u32>, Cycle),
    Octal(Octal),
    Hexadecimal(Hexadecimal),
}

impl OneHeap {
    /// For a subtraction game whose values have this cycle.
    pub fn periodic(context: &Context, game: &Subtraction, cycle: Cycle) -> Result<Self> {
        // A short period is kept many times over, so that each copy is long.
        let cycle = Cycle { period: stepper::BATCH.next_multiple_of(cycle.period), ..cycle };
        let terms = cycle.preperiod + cycle.period;
        let values = Stepper::new(context, game, terms)?.values(0..terms)?.to_vec();
        Ok(Self::Periodic(values, cycle))
    }
}

/// This engine as a strategy.
pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    // One heap of an octal game is left to the search for its period, which goes through the same values and keeps them.
    let is_octal = task.leaf.shape.ruleset_as::<Octal>().is_some();
    if is_octal && task.is_position_for(Means::Engine) && session.context.has_theory() {
        return Vec::new();
    }
    offers_of(session, task, OneHeap::for_task)
}

impl OneHeap {
    fn for_task(context: &Context, task: &Tabulation) -> Option<Self> {
        if !context.shortcuts || task.quantity != Quantity::Value {
            return None;
        }
        if let Shape::Nim(_) = task.shape {
            return Some(Self::Subtraction(Subtraction::nim()));
        }
        let subtraction = task.shape.ruleset_as().cloned().map(Self::Subtraction);
        // Only in normal play does a split heap have the xor of its pieces' values.
        let shape = context.convention.is_normal().then_some(&task.shape);
        let octal = || shape?.ruleset_as().cloned().map(Self::Octal);
        subtraction.or_else(octal).or_else(|| shape?.ruleset_as().cloned().map(Self::Hexadecimal))
    }
}

impl Engine for OneHeap {
    fn name(&self, _: &Context) -> &'static str {
        "heap"
    }

    fn cost(&self, context: &Context, task: &Tabulation) -> Cost {
        let end = task.region.0[0].end;
        let copying = task.region.cells() as f64 * tuning::SECONDS_PER_REPEATED_VALUE;
        // Whatever stops a pilot will stop the run too, which says why. So its cost counts as nothing here.
        match self {
            Self::Subtraction(subtraction) => stepper::cost(subtraction, end),
            Self::Periodic(values, _) => {
                Cost { seconds: copying, bytes: size_of_val(&values[..]) as f64 }
            }
            Self::Hexadecimal(game) => {
                let solving = triples::cost(context, game, end).unwrap_or_default();
                Cost { seconds: solving.seconds + copying, ..solving }
            }
            Self::Octal(octal) => {
                let heaps = end.min(DEFAULT_TERMS).min(context.window_width) as f64;
                let solving = expected_seconds(context, octal, end).unwrap_or(0.0);
                Cost { seconds: solving + copying, bytes: heaps * tuning::BYTES_PER_VALUE }
            }
        }
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        run_in_order(self, context, &task.region, sink)
    }

    fn in_order(&self, context: &Context) -> Result<Option<&dyn InOrder>> {
        // Pages that repeat are kept once, and no hexadecimal game gets far unless they do.
        let repeats = match self {
            Self::Subtraction(_) => false,
            Self::Periodic(..) | Self::Hexadecimal(_) => true,
            Self::Octal(octal) => repeats_soon(context, octal)?,
        };
        Ok((!repeats).then_some(self))
    }

    fn can_resume(&self) -> bool {
        true
    }

    fn bytes_per_kept_cell(&self, _: &Tabulation) -> f64 {
        0.0
    }
}

impl InOrder for OneHeap {
    fn deliver(
        &self,
        context: &Context,
        wanted: &Region,
        resumable: Option<&dyn Resumable>,
        deliver: &mut Deliver,
    ) -> Result<()> {
        match self {
            Self::Subtraction(game) => run_subtraction(context, game, wanted, resumable, deliver),
            Self::Hexadecimal(game) => {
                let sequence = hexadecimal_values(context, game, wanted.0[0].end)?;
                repeat(context, &sequence.values, sequence.cycle, wanted, deliver)
            }
            Self::Periodic(values, cycle) => repeat(context, values, Some(*cycle), wanted, deliver),
            Self::Octal(octal) => {
                match OctalValues::up_to(context, octal, &wanted.0[0].end.into())? {
                    OctalValues::Kept(sequence) => {
                        repeat(context, &sequence.values, sequence.cycle, wanted, deliver)
                    }
                    OctalValues::Windowed(windowed) => {
                        run_in_window(context, *windowed, wanted, resumable, deliver)
                    }
                }
            }
        }
    }

    fn is_saved_without_table(&self, checkpoints: &Checkpoints, wanted: &Region) -> bool {
        matches!(self, Self::Octal(octal) if may_be_saved(checkpoints, octal, wanted.0[0].end))
    }
}

fn run_in_window<'a>(
    context: &Context,
    mut windowed: Windowed<'a>,
    wanted: &Region,
    resumable: Option<&'a dyn Resumable>,
    deliver: &mut Deliver,
) -> Result<()> {
    let Range { start, end } = wanted.0[0];
    windowed.delivered = start;
    if let Some(kept) = resumable {
        windowed.resume(format_args!("on {wanted}, keeping {}", kept.kind()), resumable)?;
    }
    windowed.admit(&end.into())?;
    let mut values = Vec::new();
    while windowed.delivered < end {
        let first = windowed.delivered;
        if windowed.repeat.is_some() {
            windowed.save_if_due()?;
            let done = (first - start) as f64 / wanted.cells() as f64;
            context.report("repeating the period", Some(done))?;
        }
        let sizes = rest_of_page(wanted, first);
        values.clear();
        values.extend(windowed.values(sizes.clone())?.iter().map(|&value| u32::from(value)));
        deliver(sizes.clone(), &values)?;
        windowed.delivered = sizes.end;
    }
    Ok(())
}

/// Steps through every size from 0, and delivers those that are wanted as it passes them.
fn run_subtraction(
    context: &Context,
    subtraction: &Subtraction,
    wanted: &Region,
    resumable: Option<&dyn Resumable>,
    deliver: &mut Deliver,
) -> Result<()> {
    let Range { start, end } = wanted.0[0];
    let mut stepper = Stepper::new(context, subtraction, end)?;
    let mut next = 0;

    let mut checkpoint = None;
    if let Some(kept) = resumable {
        let play = context.convention.prefix();
        let describe =
            || format!("the {play}values of {subtraction} on {wanted}, keeping {}", kept.kind());
        checkpoint = context.journal(describe)?.map(|journal| (journal, kept));
    }
    if let Some((journal, kept)) = &mut checkpoint {
        journal.resume(|frontier, output| {
            next = stepper.load(frontier)?;
            kept.load(frontier, output)
        })?;
    }

    while next < end {
        if let Some((journal, kept)) = &mut checkpoint
            && journal.is_due(context.budget.used())
        {
            journal.save(|frontier, output| {
                stepper.save(frontier);
                kept.save(frontier, output);
            })?;
        }
        let first = next;
        if first < start {
            // Asking for no values at `next` solves the heaps before it.
            next = start.min(first + stepper::BATCH);
            stepper.values(next..next)?;
        } else {
            next = rest_of_page(wanted, first).end;
            deliver(first..next, stepper.values(first..next)?)?;
        }
    }
    Ok(())
}

/// Delivers the first values, and repeats their period from where they end. Without one, they must be enough.
fn repeat(
    context: &Context,
    first_values: &[u32],
    cycle: Option<Cycle>,
    wanted: &Region,
    deliver: &mut Deliver,
) -> Result<()> {
    let start = wanted.0[0].start;
    let sides = page_sides(wanted);
    let mut values = Vec::new();
    wanted.pages(&sides).try_for_each(|page| {
        let sizes = wanted.page(page, &sides).0[0].clone();
        let done = (sizes.start - start) as f64 / wanted.cells() as f64;
        context.report("repeating the period", Some(done))?;
        let length = (sizes.end - sizes.start) as usize;
        values.clear();
        while values.len() < length {
            let next_size = sizes.start + values.len() as u64;
            let repeated = cycle.filter(|cycle| next_size >= cycle.preperiod);
            let place = repeated.map_or(next_size, |Cycle { preperiod, period }| {
                preperiod + (next_size - preperiod) % period
            });
            let known = &first_values[place as usize..];
            values.extend(known.iter().take(length - values.len()));
        }
        deliver(sizes, &values)
    })
}
