//! A Nim heap that is so long that the value is the depth: beside a game in a selective compound, or alone.

use grundy_base::error::Result;
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_planner::{
    Context, Inquiry, Leaf, Need, Offer, Offers, Period, Repetition, Row, Session, Solution, Task,
    solved, tokens_in,
};
use grundy_theory::{
    Bounds, NimHeaps, Note, QUARTER_SQUARE, Rule, Step, power, value_by_threshold,
};
use num_bigint::BigUint;
use num_traits::Zero;

use crate::closed_forms::Settled;
use crate::period::of_rising;

/// Beside a shorter Nim heap, a search finds the saturation itself as soon as it would find the depth.
const BITS_WORTH_A_BOUND: u64 = 24;
const NAME: &str = "saturation";

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let shape = &task.leaf.shape;
    if !context.has_normal_theory() || !task.is_served_by(&Quantity::Value) {
        return Vec::new();
    }
    let offer = match (task.need, shape.beside_nim()) {
        (Need::Row(_), None) if matches!(shape, Shape::Nim(_)) => {
            Offer::at_once("nim", |_| solved(NimHeap))
        }
        (Need::Row(row), Some((heaps, _))) if heaps == [row.open] && row.xor.is_zero() => {
            Offer::at_once(NAME, move |inquiry| solved(Saturating::of(inquiry, task.leaf, row)?))
        }
        (Need::Position(_), Some(_))
            if context.has_theory()
                && *task.quantity == Quantity::Value
                && shape.as_auxiliary().is_none() =>
        {
            Offer::at_once(NAME, |inquiry| by_bound(inquiry, task.leaf)?.map_or(Ok(None), solved))
        }
        _ => return Vec::new(),
    };
    vec![offer]
}

/// The depth of `nim | G`, if threshold-quarter-square shows that to be its value.
fn by_bound(inquiry: &mut Inquiry, leaf: &Leaf) -> Result<Option<Settled>> {
    let Rule::Threshold(bound) = QUARTER_SQUARE.rule else {
        unreachable!("threshold-quarter-square bounds a threshold")
    };
    let (beside, rest) = leaf.shape.beside_nim().expect("the offer is for such a game");
    let a = tokens_in(beside, &leaf.sizes);
    let steps_before = inquiry.steps.len();
    // The bound needs only the depth of G, so any Nim heaps with that sum can stand for it.
    let heaps = NimHeaps::new(if rest.depth_is_sum() {
        rest.heaps().into_iter().map(|heap| leaf.sizes[heap].clone()).collect()
    } else if a.bits() >= BITS_WORTH_A_BOUND {
        vec![inquiry.of_part(&rest, leaf, &Quantity::Depth)?]
    } else {
        return Ok(None);
    });
    let mut steps = inquiry.steps.split_off(steps_before);

    let mut note = Note::new(inquiry.explains());
    let depth = &a + &heaps.sum;
    let value =
        bound(&heaps, &mut note).and_then(|threshold| value_by_threshold(&a, &depth, &threshold));
    let Some(Bounds { least: number, .. }) = value.filter(Bounds::is_exact) else {
        return Ok(None);
    };
    steps.push(note.into_step(&QUARTER_SQUARE));
    if inquiry.explains() {
        steps.push(Step::new(NAME, format!("{a} is no less, so the value is the depth, {number}")));
    }
    Ok(Some(Settled { number, steps }))
}

/// The row of a Nim heap beside any game. Its values rise strictly, so only the first can be 0.
struct Saturating {
    from: BigUint,
    last_zero: Option<BigUint>,
}

impl Saturating {
    fn of(inquiry: &mut Inquiry, leaf: &Leaf, row: &Row) -> Result<Self> {
        let first = &leaf.sizes[row.open];
        let from = first + inquiry.of_part(&leaf.shape, leaf, &Quantity::Threshold)?;
        let is_lost = inquiry.of_part(&leaf.shape, leaf, &Quantity::Outcome)?.is_zero();
        Ok(Self { from, last_zero: is_lost.then(|| first.clone()) })
    }
}

impl Solution for Saturating {
    fn is_worth_keeping(&self) -> bool {
        false
    }

    fn period(&self, _: &Context, task: &Task, _: &Row) -> Result<Option<Repetition>> {
        let reason =
            format!("by saturation, the value is the depth once the Nim heap has {}", self.from);
        let of_values = Repetition::proved(Period::of(self.from.clone(), 1u8, 1), reason, 0);
        Ok(Some(of_rising(task, of_values, || self.last_zero.clone())))
    }
}

struct NimHeap;

impl Solution for NimHeap {
    fn is_worth_keeping(&self) -> bool {
        false
    }

    /// An xor changes only the bits below the next power of two, which is therefore the period.
    fn period(&self, _: &Context, task: &Task, row: &Row) -> Result<Option<Repetition>> {
        let period = power(row.xor.bits());
        let reason = format!("the value is that of the heap xor {}", row.xor);
        let of_values = Repetition::proved(Period::of(0u8, period.clone(), period), reason, 0);
        Ok(Some(of_rising(task, of_values, || Some(row.xor.clone()))))
    }
}
