//! The period of a game in which a move takes any amount but a few.
//!
//! Let m be the greatest amount that is barred. Every heap more than m below this one is an option, so of those only the set of
//! their values matters. A value is at least the *floor*, which is the least that the set lacks. Counted from the floor, that set
//! and the last m values fix the next value and the next such *state*. So a state that comes again is a proof.

use std::collections::BTreeSet;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::words::counted;
use grundy_engines::repeats::Cycle;
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::Subtraction;
use grundy_games::game::{Listing, Shape};
use grundy_planner::{
    Context, Inquiry, Leaf, Need, Offers, Period, Region, Repetition, Row, Session, Solution, Task,
};
use grundy_theory::power;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive};

use super::{MOST_TERMS_WITH_XOR, Sought, go_along, is_along, observed_period, of_rising};

/// By default a proof is sought in at most this many terms and seconds.
const DEFAULT_TERMS: u64 = 1 << 24;
const DEFAULT_SECONDS: f64 = 10.0;
/// The first table has `TERMS_PER_AMOUNT` terms for each of the last m, and `SPARE_TERMS` more. Each later one is twice as long.
const TERMS_PER_AMOUNT: u64 = 4;
const SPARE_TERMS: u64 = 64;
/// A value, and what the search for a repeat keeps of it.
const BYTES_PER_TERM: f64 = 20.0;

/// Values that rise by a saltus with each period.
struct RisingValues {
    shape: Shape,
    /// As far as one period past the preperiod.
    values: Vec<u64>,
    /// The least.
    pub cycle: Cycle,
    /// Never 0, since the values have no bound.
    pub saltus: u64,
    /// The greatest amount that is barred.
    pub barred: u64,
    /// The state at this heap is that of one period before.
    pub searched: u64,
}

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let shape = &task.leaf.shape;
    let Some(barred) = shape.ruleset_as().and_then(Subtraction::greatest_barred) else {
        return Vec::new();
    };
    let for_moves =
        || Sought::far(context, task).filter(|_| matches!(task.need, Need::Options(Some(_))));
    let Some(sought) = Sought::of(context, task).or_else(for_moves) else { return Vec::new() };
    sought.offer("repeated-state", session, task.leaf, move || {
        RisingValues::seek(session, shape, &barred, sought.most)
    })
}

impl Solution for RisingValues {
    fn covers(&self, _: &Session, task: &Task) -> bool {
        let is_for_moves =
            matches!(task.need, Need::Options(Some(_))) && task.leaf.shape == self.shape;
        is_for_moves || is_along(task, &self.shape, 0)
    }

    fn at(&self, inquiry: &mut Inquiry, leaf: &Leaf) -> Result<BigUint> {
        let period = Period::of(self.cycle.preperiod, self.cycle.period, self.saltus);
        go_along(inquiry, (leaf, 0), (period, || self.reason()), |_, size| {
            Ok(self.value(size).into())
        })
    }

    fn period(&self, _: &Context, task: &Task, row: &Row) -> Result<Option<Repetition>> {
        let xor = if *task.quantity == Quantity::Outcome { &BigUint::ZERO } else { &row.xor };
        let of_values = least_with_xor(self, xor)?
            .map(|period| Repetition::proved(period, self.reason(), self.searched));
        Ok(of_values
            .map(|of_values| of_rising(task, of_values, || self.sizes_with(&row.xor).pop_last())))
    }

    /// Only a few heaps have any one value.
    fn moves_to(&self, inquiry: &mut Inquiry, task: &Task, target: &BigUint) -> Result<Listing> {
        let game: &Subtraction = self.shape.ruleset_as().expect("the offer was for such a game");
        let size = &task.leaf.sizes[0];
        let is_option = |left: &BigUint| left < size && game.has(&(size - left));
        let moves = Listing::of(
            self.sizes_with(target).into_iter().filter(is_option).map(|left| vec![(0, vec![left])]),
        );
        inquiry.step("options", || {
            format!("the period leaves {} to value {target}", counted(moves.count as u64, "move"))
        });
        Ok(moves)
    }
}

/// Values that rise keep each period whose saltus is a multiple of the next power of two. None if that is too long to go through.
fn least_with_xor(values: &RisingValues, xor: &BigUint) -> Result<Option<Period>> {
    let RisingValues { cycle, saltus, .. } = *values;
    let period = power(xor.bits()).lcm(&saltus.into()) / saltus * cycle.period;
    let period = period.to_u64().filter(|&period| period <= cycle.period.max(MOST_TERMS_WITH_XOR));
    let (Some(period), Some(xor)) = (period, xor.to_u64()) else { return Ok(None) };
    let term = |size: u64| i128::from(values.value(size) ^ xor);
    // A saltus is the same at every place exactly when the differences repeat.
    let least = Cycle { period, ..cycle }.least_of(|size| term(size + 1) - term(size))?;
    let saltus = term(least.preperiod + least.period) - term(least.preperiod);
    Ok(Some(Period::of(least.preperiod, least.period, saltus)))
}

impl RisingValues {
    fn reason(&self) -> String {
        let Self { barred, searched, .. } = self;
        let from = searched - self.cycle.period;
        format!(
            "a value follows from the last {barred} and from those that older heaps lack, and these come again, shifted, from {from} to {searched}"
        )
    }

    /// For the shape of such a game. It looks at no more than `most` heaps.
    fn seek(session: &Session, shape: &Shape, barred: &BigUint, most: u64) -> Result<Option<Self>> {
        let context = &session.context;
        let limit = context.period_limit.unwrap_or(DEFAULT_TERMS).min(most);
        let Some(barred) = barred.to_u64().filter(|&barred| barred < limit / 2) else {
            return Ok(None);
        };
        let mut length =
            limit.min(barred.saturating_mul(TERMS_PER_AMOUNT).saturating_add(SPARE_TERMS));
        loop {
            let Some(region) = Region::checked(std::iter::once(0..length).collect()) else {
                return Ok(None);
            };
            let plan = session.plan(shape, &region, &Quantity::Value)?;
            let cost = session.cost(&plan);
            let bytes = cost.bytes + BYTES_PER_TERM * length as f64;
            let is_dear = cost.seconds > DEFAULT_SECONDS || !context.budget.fits(bytes);
            if is_dear && context.period_limit.is_none() {
                return Ok(None);
            }
            context.admit(Cost { bytes, ..cost })?;
            let mut values = vec![0u64; length as usize];
            session.run(plan)?.read(context.level, &region, &mut values);
            let seen = observed_period(&context.budget.watch, values.len(), |n| values[n] as i64)?;
            let narrowed = |number: &BigUint| number.to_u64().expect("it lies within the values");
            let cycle = seen.map(|seen| Cycle {
                preperiod: narrowed(&seen.preperiod),
                period: narrowed(&seen.period),
            });
            if let Some(proved) = cycle.and_then(|cycle| Self::proved(shape, values, cycle, barred))
            {
                return Ok(Some(proved));
            }
            if length == limit {
                return Ok(None);
            }
            length = limit.min(2 * length);
        }
    }

    /// The values keep to the cycle as far as they go. None unless their last state is that of one period before.
    fn proved(shape: &Shape, mut values: Vec<u64>, cycle: Cycle, barred: u64) -> Option<Self> {
        let searched = values.len() as u64;
        // From there on every heap has a move, so misère play is no different.
        let earlier = Some(searched - cycle.period).filter(|&earlier| earlier > barred)?;
        let (earlier_floor, earlier_state) = state_after(&values[..earlier as usize], barred);
        let (floor, state) = state_after(&values, barred);
        values.truncate((cycle.preperiod + cycle.period) as usize);
        values.shrink_to_fit();
        let saltus = floor - earlier_floor;
        (state == earlier_state).then_some(Self {
            shape: shape.clone(),
            values,
            cycle,
            saltus,
            barred,
            searched,
        })
    }

    pub fn value(&self, size: u64) -> u64 {
        let Cycle { preperiod, period } = self.cycle;
        let periods = size.saturating_sub(preperiod) / period;
        self.values[(size - periods * period) as usize] + periods * self.saltus
    }

    /// Every heap that has this value, rising.
    pub fn sizes_with(&self, value: &BigUint) -> BTreeSet<BigUint> {
        let with_value = |(size, &early): (u64, &u64)| {
            let (periods, rest) = value.checked_sub(&early.into())?.div_rem(&self.saltus.into());
            let repeats = size >= self.cycle.preperiod || periods == BigUint::ZERO;
            (repeats && rest == BigUint::ZERO).then(|| periods * self.cycle.period + size)
        };
        (0..).zip(&self.values).filter_map(with_value).collect()
    }
}

/// Each value is counted from the floor. One of the last that lies below it can no longer matter, and is None.
#[derive(PartialEq)]
struct State {
    older: Vec<u64>,
    last: Vec<Option<u64>>,
}

/// The floor and the state of the heap that follows these values.
fn state_after(values: &[u64], barred: u64) -> (u64, State) {
    let (older, last) = values.split_at(values.len() - barred as usize);
    let mut is_had = vec![false; values.len() + 2];
    older.iter().for_each(|&value| is_had[value as usize] = true);
    let floor = is_had.iter().take_while(|&&is_had| is_had).count() as u64;
    let from_floor = |value: &u64| u64::checked_sub(*value, floor);
    let older = (floor..).zip(&is_had[floor as usize..]).filter(|(_, is_had)| **is_had);
    let older = older.map(|(value, _)| value - floor).collect();
    (floor, State { older, last: last.iter().map(from_floor).collect() })
}
