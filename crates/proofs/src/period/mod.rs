//! Periods of a *row*: the positions that differ only in the size of one heap, the *open* one.
//!
//! Each kind of argument is a strategy with a file of its own. Its solution serves `period`, and the value and the moves of a
//! position far along the row. `docs/inside/periods.md` has the arguments. This file has what they share.

pub mod all_but;
pub mod auxiliary;
mod columns;
pub mod heaps;
pub mod kinds;
mod observed;
pub mod quadrant;
pub mod subtraction;
mod tail;
pub mod unfolded;
mod window;
mod windowed;

use std::rc::Rc;

use grundy_base::error::Result;
use grundy_base::words::joined;
use grundy_engines::repeats::Cycle;
use grundy_games::expression::Quantity;
use grundy_games::game::{Convention, Shape};
use grundy_planner::{
    Context, Inquiry, Leaf, Margin, Means, Need, Offer, Offers, Period, Region, Repetition, Row,
    Session, Solution, Task, region_at, solved,
};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use self::auxiliary::expected_preperiod;
use self::observed::observed_period;
pub use self::observed::{observed, period_in_entries, vector_in_entries};
pub(crate) use self::tail::Tail;

/// A shorter heap is as quick to compute through as its period is to prove.
pub const FAR: u64 = 1 << 12;
/// A heap is far along a row of Auxiliary Nim at this many times the expected preperiod.
const FAR_IN_PREPERIODS: u64 = 4;
/// A search that fails should cost much less than computing through to the heap, so it goes one part in this many.
const SHARE_SOUGHT: u64 = 4;
/// The steps of a value by a period: the period itself, and its use.
pub const STEPS_OF_PERIOD: usize = 2;
/// A period that an xor has made longer is sought through at most this many terms.
const MOST_TERMS_WITH_XOR: u64 = 1 << 26;

/// The row whose period would do a task.
#[derive(Clone, Copy)]
struct Sought {
    open: usize,
    /// No more sizes of the heap are worth a look. The user's limit, or the default for the game, may be lower.
    most: u64,
}

impl Sought {
    /// For a row, or a position that lies far along one.
    fn of(context: &Context, task: &Task) -> Option<Self> {
        match task.need {
            Need::Row(row) if context.shortcuts && task.is_served_by(&Quantity::Value) => {
                Some(Self { open: row.open, most: u64::MAX })
            }
            _ => Self::far(context, task).filter(|_| task.is_position_for(Means::Proof)),
        }
    }

    /// Whatever the task needs of its position.
    fn far(context: &Context, task: &Task) -> Option<Self> {
        let is_wanted = context.has_theory() && task.is_served_by(&Quantity::Value);
        let open = is_wanted.then(|| far_heap(task.leaf, context.convention))??;
        Some(Self { open, most: worth_seeking(&task.leaf.sizes[open]) })
    }

    /// The offer of a search, unless one that went about as far has failed on the leaf's row. It serves the rows within the margins too.
    fn offer<'t, S: Solution>(
        self,
        name: &'static str,
        session: &'t Session,
        leaf: &Leaf,
        search: impl Fn() -> Result<Option<S>> + 't,
    ) -> Offers<'t> {
        let mut rows = leaf.clone();
        rows.sizes[self.open] = BigUint::ZERO;
        rows.margins[self.open] = Margin::default();
        let has_failed = |earlier: &Fruitless| {
            let has_row = |(first, row): (Region, Region)| first.contains(&row);
            (earlier.name, earlier.sought.open, &earlier.rows.shape)
                == (name, self.open, &rows.shape)
                && self.most <= earlier.sought.most.saturating_mul(2)
                && earlier.rows.region().ok().zip(region_at(&rows.sizes).ok()).is_some_and(has_row)
        };
        if session.earlier(has_failed).is_some() {
            return Vec::new();
        }
        vec![Offer::attempt(name, move |_| {
            search()?.map_or_else(
                || {
                    session.keep(Rc::new(Fruitless { name, rows: rows.clone(), sought: self }));
                    Ok(None)
                },
                solved,
            )
        })]
    }
}

/// A search that has found no period. It covers nothing, and is kept so that it is not made again.
struct Fruitless {
    name: &'static str,
    rows: Leaf,
    sought: Sought,
}

impl Solution for Fruitless {}

fn worth_seeking(size: &BigUint) -> u64 {
    size.to_u64().map_or(u64::MAX, |size| size / SHARE_SOUGHT)
}

/// The heap of a position that is so long that a period may be the quicker way to its value.
fn far_heap(leaf: &Leaf, convention: Convention) -> Option<usize> {
    let longest = |heaps: &[usize]| heaps.iter().copied().max_by_key(|&heap| &leaf.sizes[heap]);
    if let Some(heaps) = leaf.shape.as_auxiliary() {
        let open = longest(&heaps.nim)?;
        let others = heaps.nim.iter().filter(|&&heap| heap != open);
        let next_longest = others.map(|&heap| &leaf.sizes[heap]).max()?.to_u32()?;
        let expected = expected_preperiod(&Region::at(&[1, next_longest.into()]));
        return (leaf.sizes[open] > (FAR_IN_PREPERIODS * expected).into()).then_some(open);
    }
    // In normal play, a Nim heap beside a game is left to saturation.
    let beside = leaf.shape.beside_nim().filter(|_| convention.is_normal());
    let heaps = beside.map_or_else(|| leaf.shape.heaps(), |(_, rest)| rest.heaps());
    longest(&heaps).filter(|&open| leaf.sizes[open] > FAR.into())
}

/// Whether a solution of the values along this heap of the task's game does the task, if it has the task's row.
fn is_along(task: &Task, shape: &Shape, open: usize) -> bool {
    let is_along = match task.need {
        Need::Row(row) => row.open == open,
        Need::Position(_) => true,
        _ => false,
    };
    is_along && task.is_served_by(&Quantity::Value) && task.leaf.shape == *shape
}

/// The period of values that do not rise.
fn level(cycle: Cycle) -> Period {
    Period::of(cycle.preperiod, cycle.period, 0)
}

/// What a task asks of a row whose values rise for ever: their period, or else that of the outcomes, which ends with the last P-position.
pub fn of_rising(
    task: &Task,
    of_values: Repetition,
    last_zero: impl FnOnce() -> Option<BigUint>,
) -> Repetition {
    if *task.quantity != Quantity::Outcome {
        return of_values;
    }
    let preperiod = last_zero().map_or(BigUint::ZERO, |size| size + 1u8);
    let reason = format!("{}, and the values rise, so the P-positions end", of_values.reason);
    Repetition::proved(Period::of(preperiod, 1u8, 0), reason, of_values.searched)
}

/// The least period that a task asks of a row whose values have this cycle, and do not rise. An xor changes no period of those.
fn of_level(task: &Task, row: &Row, cycle: Cycle, value: impl Fn(u64) -> u64) -> Result<Period> {
    let losing = row.xor.to_u64();
    Ok(level(match task.quantity {
        Quantity::Outcome => cycle.least_of(|size| Some(value(size)) == losing)?,
        _ => cycle.least_of(value)?,
    }))
}

/// The value of a position, from that of the one in its row that lies within the first period, with the working.
fn go_along(
    inquiry: &mut Inquiry,
    (leaf, open): (&Leaf, usize),
    (Period { preperiod, period, saltus, .. }, reason): (Period, impl Fn() -> String),
    early_value: impl FnOnce(&mut Inquiry, u64) -> Result<BigUint>,
) -> Result<BigUint> {
    let size = &leaf.sizes[open];
    let times = (size - size.min(&preperiod)) / &period;
    let early =
        (size - &times * &period).to_u64().expect("a search has gone through the first period");
    inquiry.step("period", || {
        let rise =
            if saltus.is_zero() { String::new() } else { format!(", with saltus {saltus},") };
        format!("the period is {period}{rise} from {preperiod} on, since {}", reason())
    });
    let early_value = early_value(inquiry, early)?;
    let value = &early_value + &times * saltus.magnitude();
    inquiry.method = "period";
    inquiry.step("period", || {
        let mut early_sizes = leaf.sizes.clone();
        early_sizes[open] = early.into();
        let [position, early_position] = [&leaf.sizes, &early_sizes].map(|sizes| joined(sizes, ", "));
        format!("{size} = {early} + {period}·{times} and ({early_position}) has value {early_value}, so ({position}) has value {value}")
    });
    Ok(value)
}
