//! A game that takes up to f(n), solved at any size by [its recurrence](recurrence): values, moves, and the figures of a range.

mod recurrence;

use std::sync::Arc;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::words::{abridged, approximate, counted};
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::MaximumNim;
use grundy_games::game::{Listing, Shape, sizes_between};
use grundy_planner::table::Summary;
use grundy_planner::{
    Context, Inquiry, Leaf, Means, Need, Offer, Offers, Session, Solution, Task, solved,
};
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use self::recurrence::{MACHINE_BITS, Recurrence, Run, Size};

pub const NAME: &str = "recurrence";

/// For a run on machine integers, and the further factor for each word of exact ones.
const SECONDS_PER_RUN: f64 = 6e-8;
const SLOWNESS_PER_WORD: f64 = 10.0;
/// An estimate looks at f in this many places.
const SAMPLES: u64 = 32;
const RUNS_PER_REPORT: u64 = 1 << 12;

/// The game, where the recurrence may be used.
pub fn game_of(context: &Context, shape: &Shape) -> Option<Arc<MaximumNim>> {
    shape
        .ruleset()?
        .maximum_nim()
        .filter(|_| context.has_theory() && context.convention.is_normal())
}

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let Leaf { shape, sizes, margins } = task.leaf;
    let is_wanted = match task.need {
        Need::Options(Some(target)) => *task.quantity == Quantity::Value || target.is_zero(),
        Need::Figures => true,
        _ => task.is_position_for(Means::Proof),
    };
    let game = (is_wanted && task.is_served_by(&Quantity::Value)).then(|| game_of(context, shape));
    let Some(game) = game.flatten() else { return Vec::new() };
    let last = &sizes[0] + margins[0].above;
    let Ok(cost) = cost_of(context, &game, &last) else { return Vec::new() };
    vec![Offer::sure(NAME, cost, move |_| solved(Solved(game.clone()))).resumable()]
}

/// Between n/2 and n there are no more runs than steps, and no more than values of f.
fn cost_of(context: &Context, game: &MaximumNim, size: &BigUint) -> Result<Cost> {
    let recurrence = Recurrence::<BigInt>::new(game, &context.budget.watch);
    let spacing = size.bits().div_ceil(SAMPLES).max(1);
    let mut seconds = 0.0;
    for halvings in (0..size.bits()).step_by(spacing as usize) {
        let upper = BigInt::from(size >> halvings);
        let [high, low] = [recurrence.most_taken(&upper)?, recurrence.most_taken(&(&upper / 2))?];
        let runs = (&high - low + 1u8).min(&upper / (high + 1u8) + 1u8);
        let slowness = 1.0 + SLOWNESS_PER_WORD * (upper.bits() / (MACHINE_BITS + 1)) as f64;
        seconds += spacing as f64 * approximate(runs.magnitude()) * SECONDS_PER_RUN * slowness;
    }
    Ok(Cost { seconds, bytes: 0.0 })
}

struct Solved(Arc<MaximumNim>);

/// What the windows from a heap down to 0 hold.
#[derive(Default)]
struct Descent {
    runs: u64,
    /// Each has one P-position.
    windows: BigInt,
    sum: BigInt,
    /// Of the heap, if that was sought. The descent then ends where it is found.
    value: Option<BigInt>,
}

impl Solved {
    fn descent(&self, context: &Context, size: BigInt, seeks_value: bool) -> Result<Descent> {
        let mut descent = Descent::default();
        let left =
            self.descend(context, size, &(BigInt::ONE << MACHINE_BITS), seeks_value, &mut descent)?;
        if descent.value.is_none() {
            self.descend(
                context,
                left.to_i64().expect("it is below the floor"),
                &0,
                seeks_value,
                &mut descent,
            )?;
        }
        Ok(descent)
    }

    /// It gives the first heap below the floor that the steps come to.
    fn descend<N: Size>(
        &self,
        context: &Context,
        mut size: N,
        floor: &N,
        seeks_value: bool,
        descent: &mut Descent,
    ) -> Result<N> {
        let recurrence = Recurrence::new(&self.0, &context.budget.watch);
        while size >= *floor {
            let run = recurrence.run_down(&size)?;
            descent.runs += 1;
            if descent.runs.is_multiple_of(RUNS_PER_REPORT) {
                context.report("following the recurrence", None)?;
            }
            if !seeks_value {
                let [count, width]: [BigInt; 2] =
                    [run.count.clone().into(), run.width.clone().into()];
                descent.sum += &count * (&width * (&width + 1u8) / 2u8);
                descent.windows += count;
            } else if recurrence.has_risen(&run)? {
                descent.value = Some(run.width.into());
                break;
            }
            size = run.first - run.width - N::one();
        }
        Ok(size)
    }
}

impl Solution for Solved {
    fn is_worth_keeping(&self) -> bool {
        false
    }

    fn at(&self, inquiry: &mut Inquiry, leaf: &Leaf) -> Result<BigUint> {
        let size = &leaf.sizes[0];
        let Descent { runs, value, .. } =
            self.descent(&inquiry.session.context, size.clone().into(), true)?;
        let value = value.expect("the heap 0 has a value").into_parts().1;
        inquiry.method = NAME;
        inquiry.step(NAME, || {
            format!(
                "a move takes up to f(n), which never falls, so Levine's recurrence gives g({}) = {}, in {} of equal steps",
                abridged(size),
                abridged(&value),
                counted(runs, "run")
            )
        });
        Ok(value)
    }

    fn moves_to(&self, inquiry: &mut Inquiry, task: &Task, target: &BigUint) -> Result<Listing> {
        let context = &inquiry.session.context;
        let size = BigInt::from(task.leaf.sizes[0].clone());
        let least =
            &size - Recurrence::<BigInt>::new(&self.0, &context.budget.watch).most_taken(&size)?;
        let mut parts = Vec::new();
        for_each_with_value(context, &self.0, target, &(size - 1u8), &mut |first, step, count| {
            let passed = ((&least - &first + &step - 1u8) / &step).max(BigInt::ZERO);
            if passed < count {
                context.budget.spend(BYTES_PER_RUN + 4 * least.bits() as usize / 8)?;
                let [first, step, passed, count] =
                    [first, step, passed, count].map(|it| it.into_parts().1);
                parts.push(Listing::new(approximate(&(&count - &passed)), move || {
                    let first = first.clone();
                    let step = step.clone();
                    sizes_between(passed.clone(), count.clone())
                        .map(move |steps| vec![(0, vec![&first + steps * &step])])
                }));
            }
            Ok(())
        })?;
        inquiry.method = NAME;
        inquiry.step(NAME, || {
            format!(
                "the heaps of value {} follow each other by Levine's recurrence",
                abridged(target)
            )
        });
        Ok(Listing::either(parts))
    }

    fn figures(&self, context: &Context, task: &Task) -> Result<Option<Summary>> {
        let first = BigInt::from(task.leaf.sizes[0].clone());
        let further = task.leaf.margins[0].above;
        let last = &first + further;
        // A range that holds the whole of its last window has every value that is in any.
        let width = Recurrence::<BigInt>::new(&self.0, &context.budget.watch).width(&last)?;
        if width > further.into() {
            return Ok(None);
        }
        let all = self.descent(context, last, false)?;
        let before = self.descent(context, first - 1u8, false)?;
        let mut summary = Summary::default();
        summary.cells = further + 1;
        summary.zeros = (all.windows - before.windows).to_u64().expect("they are among the cells");
        (summary.sum, summary.max) = match task.quantity {
            Quantity::Outcome => ((summary.cells - summary.zeros).into(), width.min(BigInt::ONE)),
            _ => (all.sum - before.sum, width),
        };
        Ok(Some(summary))
    }
}

/// Of a listing of moves, beside its numbers.
const BYTES_PER_RUN: usize = 256;

/// Visits the heaps up to `last` that have a value, in runs: the first, the step and the count.
pub fn for_each_with_value(
    context: &Context,
    game: &MaximumNim,
    value: &BigUint,
    last: &BigInt,
    visit: &mut dyn FnMut(BigInt, BigInt, BigInt) -> Result<()>,
) -> Result<()> {
    let watch = &context.budget.watch;
    let mut runs: u64 = 0;
    let mut visit = |Run { first, width, count }: Run<BigInt>| {
        runs += 1;
        if runs.is_multiple_of(RUNS_PER_REPORT) {
            context.report("following the recurrence", None)?;
        }
        visit(first, width + 1u8, count)
    };
    let value = BigInt::from(value.clone());
    match [&value, last].map(|number| number.to_i64().filter(|_| number.bits() <= MACHINE_BITS)) {
        [Some(value), Some(last)] => {
            Recurrence::new(game, watch).for_each_with_value(&value, &last, &mut |run| {
                visit(Run {
                    first: run.first.into(),
                    width: run.width.into(),
                    count: run.count.into(),
                })
            })
        }
        _ => Recurrence::new(game, watch).for_each_with_value(&value, last, &mut visit),
    }
}
