//! Octal and hexadecimal games in normal play. Their values are computed in order, and the test of Guy and Smith can only end that early.

use std::collections::BTreeSet;
use std::rc::Rc;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::watch::Watch;
use grundy_base::words::approximate;
use grundy_engines::heap::tuning::SECONDS_PER_OCTAL_HEAP;
use grundy_engines::heap::{
    DEFAULT_TERMS, HEXADECIMAL_TERMS, OctalValues, Sequence, every_value, hexadecimal_values,
    terms_for_proof, terms_for_three_heaps,
};
use grundy_engines::repeats::Cycle;
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::{Hexadecimal, Octal};
use grundy_games::game::{Listing, Shape};
use grundy_planner::{
    Context, Inquiry, Leaf, Means, Need, Offer, Offers, Period, Repetition, Row, Session, Solution,
    Task, region_at, solved,
};
use grundy_theory::low_bits;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::windowed::{Run, Window};
use super::{Sought, go_along, is_along, level, observed, observed_period, of_level};
use crate::splits::Coded;

const NAME: &str = "guy-and-smith";
/// The values of a heap are computed on to one that is expected, if that is at most this many times as large.
const MOST_AHEAD: u32 = 8;

/// The values of every heap so far, and their period if they prove one.
pub(super) struct Kept {
    shape: Shape,
    sequence: Sequence,
    /// Whether it has gone as far as the limit on the search for a period.
    is_exhausted: bool,
}

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let Leaf { shape, sizes, .. } = task.leaf;
    let is_wanted = context.has_normal_theory() && task.is_served_by(&Quantity::Value);
    let Some(game) = Coded::of(shape).filter(|_| is_wanted) else { return Vec::new() };
    let size = &sizes[0];
    let kept = move |sequence, is_exhausted| Kept { shape: shape.clone(), sequence, is_exhausted };
    // Only the run itself can tell whether a period comes in time, so it is left to refuse a heap.
    let heaps = approximate(size).min(DEFAULT_TERMS as f64);
    let cost = Cost { seconds: heaps * SECONDS_PER_OCTAL_HEAP, bytes: 0.0 };

    let offer = match (game, task.need) {
        (Coded::Octal(octal), Need::Row(_)) => Offer::attempt(NAME, move |_| {
            match Run::of(session, |context| OctalValues::until_proved(context, octal))? {
                Run::Kept(sequence) => solved(kept(sequence, true)),
                Run::Windowed(running) => solved(Window::new(shape, running, true)),
            }
        }),
        (Coded::Octal(octal), Need::Position(Means::Engine)) if context.has_theory() => {
            Offer::sure(NAME, cost, move |inquiry| of_octal_heap(inquiry, task, octal))
        }
        (Coded::Octal(octal), Need::Options(_)) => Offer::sure(NAME, cost, move |inquiry| {
            solved(kept(every_value(context, octal, &end_of_run(inquiry, task, size))?, false))
        }),
        (Coded::Hexadecimal(game), Need::Options(_)) => Offer::sure(NAME, cost, move |_| {
            let sought = Sought::far(context, task)
                .map(|sought| seek_hexadecimal(context, game, sought))
                .transpose()?;
            let all = || hexadecimal_values(context, game, region_at(sizes)?.0[0].end);
            solved(kept(
                sought.filter(|sequence| sequence.covers(size)).map_or_else(all, Ok)?,
                false,
            ))
        }),
        (Coded::Hexadecimal(game), need) if let Some(sought) = Sought::of(context, task) => {
            let is_of_row = matches!(need, Need::Row(_));
            return sought.offer(NAME, session, task.leaf, move || {
                let sequence = seek_hexadecimal(context, game, sought)?;
                Ok((is_of_row || sequence.cycle.is_some()).then(|| kept(sequence, is_of_row)))
            });
        }
        _ => return Vec::new(),
    };
    vec![offer.resumable()]
}

fn seek_hexadecimal(context: &Context, game: &Hexadecimal, sought: Sought) -> Result<Sequence> {
    hexadecimal_values(
        context,
        game,
        context.period_limit.unwrap_or(HEXADECIMAL_TERMS).min(sought.most),
    )
}

/// It goes on from an earlier window, if that is the quicker way.
fn of_octal_heap(
    inquiry: &mut Inquiry,
    task: &Task,
    octal: &Octal,
) -> Result<Option<Rc<dyn Solution>>> {
    if inquiry.is_dry_run() {
        // The values are kept from one position to the next, and so cost no more than their table does.
        return Err(inquiry.pass_over(0.0));
    }
    let session = inquiry.session;
    let context = &session.context;
    let Leaf { shape, sizes, margins } = task.leaf;
    let size = &sizes[0];
    let last = size + margins[0].above;
    let kept = |sequence| solved(Kept { shape: shape.clone(), sequence, is_exhausted: false });

    let mut window = match Window::earlier(session, shape) {
        Some(window) if window.is_too_far_on(context, size, &last) => {
            drop(window);
            return kept(every_value(context, octal, &end_of_run(inquiry, task, &last))?);
        }
        // A checkpoint is of the way to one heap.
        Some(window) if context.checkpoints.is_none() || window.holds(size) => window,
        earlier => {
            drop(earlier);
            let end = end_of_run(inquiry, task, &last);
            let run = Run::of(session, |context| {
                let mut values = OctalValues::up_to(context, octal, &end)?;
                if let OctalValues::Windowed(windowed) = &mut values {
                    windowed.resume(format_args!("below {end}"), None)?;
                }
                Ok(values)
            });
            match run? {
                Run::Kept(sequence) => return kept(sequence),
                Run::Windowed(running) => Window::new(shape, running, false),
            }
        }
    };
    window.go_to(size, inquiry.expected_sizes(task))?;
    solved(window)
}

/// Where a run to this heap should end. It gives back the memory of the run so far.
fn end_of_run(inquiry: &mut Inquiry, task: &Task, size: &BigUint) -> BigUint {
    let session = inquiry.session;
    let earlier = session.take_earlier(|earlier: &Kept| earlier.shape == task.leaf.shape);
    // Sizes that rise one by one would otherwise have it computed again for each.
    let known = earlier
        .filter(|_| session.context.checkpoints.is_none())
        .map_or(0, |earlier| earlier.sequence.values.len());
    let expected = inquiry.expected_sizes(task).range(..=size * MOST_AHEAD).next_back();
    (expected.map_or(size, |expected| expected.max(size)) + 1u8).max((known + known / 2).into())
}

impl Kept {
    fn game(&self) -> Coded<'_> {
        Coded::of(&self.shape).expect("the offer was for such a game")
    }

    fn reason(&self, cycle: Cycle) -> String {
        let terms = match self.game() {
            Coded::Octal(octal) => terms_for_proof(octal, cycle),
            Coded::Hexadecimal(game) => terms_for_three_heaps(game, cycle),
        };
        let start = cycle.first_repeating_piece();
        let period = cycle.period;
        format!(
            "g(n + {period}) = g(n) for {start} ≤ n < {}, which is the test of Guy and Smith",
            terms - period
        )
    }

    /// What the search for a proof saw, unless the row starts too late in its values.
    fn observe(&self, watch: &Watch, task: &Task, row: &Row) -> Result<Option<Repetition>> {
        let all = &self.sequence.values;
        let Some(first) = task.leaf.sizes[0].to_usize().filter(|&first| first <= all.len() / 2)
        else {
            return Ok(None);
        };
        let values = &all[first..];
        let losing = row.xor.to_u32();
        // Only the bits that a value can have change how the terms differ.
        let xor = low_bits(&row.xor, u32::BITS.into()).to_u32().expect("these bits fit");
        let term = |n: usize| match task.quantity {
            Quantity::Outcome => i64::from(Some(values[n]) != losing),
            _ => i64::from(values[n] ^ xor),
        };
        let seen = observed_period(watch, values.len(), term)?;
        let seen = seen.map(|seen| Period::of(seen.preperiod + first, seen.period, seen.saltus));
        Ok(Some(observed(seen, values.len() as u64)))
    }
}

impl Solution for Kept {
    fn covers(&self, _: &Session, task: &Task) -> bool {
        let has_heap = || self.sequence.covers(&task.leaf.sizes[0]);
        match task.need {
            Need::Options(_) => {
                task.is_served_by(&Quantity::Value) && task.leaf.shape == self.shape && has_heap()
            }
            Need::Row(_) => {
                is_along(task, &self.shape, 0)
                    && (self.is_exhausted || self.sequence.cycle.is_some())
            }
            _ => is_along(task, &self.shape, 0) && has_heap(),
        }
    }

    fn at(&self, inquiry: &mut Inquiry, leaf: &Leaf) -> Result<BigUint> {
        let size = &leaf.sizes[0];
        let cycle = self.sequence.cycle.filter(|_| *size >= self.sequence.values.len().into());
        of_heap(inquiry, leaf, self.sequence.value(size), cycle, |cycle| self.reason(cycle))
    }

    fn period(&self, context: &Context, task: &Task, row: &Row) -> Result<Option<Repetition>> {
        let values = &self.sequence.values;
        let Some(cycle) = self.sequence.cycle else {
            return self.observe(&context.budget.watch, task, row);
        };
        let period = of_level(task, row, cycle, |size| values[size as usize].into())?;
        Ok(Some(Repetition::proved(period, self.reason(cycle), values.len() as u64)))
    }

    fn moves_to(&self, inquiry: &mut Inquiry, task: &Task, target: &BigUint) -> Result<Listing> {
        let size = &task.leaf.sizes[0];
        let moves = self.game().moves_to(&inquiry.session.context, &self.sequence, size, target)?;
        inquiry.step("heap", || {
            let can = if moves.is_empty() { "cannot" } else { "can" };
            format!(
                "a heap of {size}, of value {}, {can} be moved to value {target}",
                self.sequence.value(size)
            )
        });
        Ok(moves)
    }

    fn values_of_options(
        &self,
        session: &Session,
        task: &Task,
    ) -> Result<Option<BTreeSet<BigUint>>> {
        self.game()
            .values_of_options(&session.context, &self.sequence, &task.leaf.sizes[0])
            .map(Some)
    }
}

/// Gives the value of a heap with its working. `cycle` is the one that it rests on, unless it was computed itself.
pub(super) fn of_heap(
    inquiry: &mut Inquiry,
    leaf: &Leaf,
    value: u32,
    cycle: Option<Cycle>,
    reason: impl Fn(Cycle) -> String,
) -> Result<BigUint> {
    if let Some(cycle) = cycle {
        return go_along(inquiry, (leaf, 0), (level(cycle), || reason(cycle)), |_, _| {
            Ok(value.into())
        });
    }
    inquiry.method = "heap";
    inquiry.step("heap", || format!("a heap of {} has value {value}", leaf.sizes[0]));
    Ok(value.into())
}
