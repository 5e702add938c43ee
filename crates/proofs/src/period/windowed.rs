//! A long run of an octal game that keeps only its window, as a solution. It goes on from heap to heap as it is asked.

use std::collections::BTreeSet;
use std::rc::Rc;

use grundy_base::error::Result;
use grundy_base::words::approximate;
use grundy_engines::heap::sparse::tuning::BYTES_PER_KEPT_HEAP;
use grundy_engines::heap::{OctalValues, RepeatedWindow, Sequence, Windowed};
use grundy_engines::repeats::Cycle;
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_planner::{
    Context, Inquiry, Leaf, Need, Period, Repetition, Row, Session, Solution, Task,
};
use hashbrown::HashMap;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::heaps::of_heap;
use super::{is_along, level, observed};

/// After a window has had to go back so often, every value is kept if the memory allows.
const MOST_REWINDS: u32 = 4;

self_cell::self_cell!(
    /// A window with the context that it computes in.
    pub struct Running {
        owner: Rc<Context>,
        #[not_covariant]
        dependent: Windowed,
    }
);

/// The values of an octal game, in a form that a session can keep.
pub enum Run {
    Kept(Sequence),
    Windowed(Running),
}

impl Run {
    pub fn of(
        session: &Session,
        solve: impl for<'c> FnOnce(&'c Context) -> Result<OctalValues<'c>>,
    ) -> Result<Self> {
        let running = Running::try_new(session.context.clone(), |context| match solve(context) {
            Ok(OctalValues::Windowed(windowed)) => Ok(*windowed),
            Ok(OctalValues::Kept(sequence)) => Err(Ok(sequence)),
            Err(error) => Err(Err(error)),
        });
        running.map(Self::Windowed).or_else(|without_window| without_window.map(Self::Kept))
    }
}

pub struct Window {
    shape: Shape,
    running: Running,
    /// The values of the heap that was last asked about, and of those that are to come and that it has passed.
    noted: HashMap<BigUint, u32>,
    rewinds: u32,
    /// Whether it has gone as far as the limit on the search for a period.
    is_exhausted: bool,
}

impl Window {
    pub fn new(shape: &Shape, running: Running, is_exhausted: bool) -> Self {
        Self { shape: shape.clone(), running, noted: HashMap::new(), rewinds: 0, is_exhausted }
    }

    /// The session keeps it no longer.
    pub fn earlier(session: &Session, shape: &Shape) -> Option<Self> {
        session.take_earlier(|earlier: &Self| earlier.shape == *shape).and_then(Rc::into_inner)
    }

    fn look<T>(&self, look: impl FnOnce(&Windowed) -> T) -> T {
        self.running.with_dependent(|_, windowed| look(windowed))
    }

    pub fn holds(&self, size: &BigUint) -> bool {
        size.to_u64().is_some_and(|size| self.look(|windowed| windowed.holds(size)))
    }

    fn has_passed(&self, size: &BigUint) -> bool {
        size.to_u64().is_some_and(|size| self.look(|windowed| windowed.has_passed(size)))
    }

    /// Whether to keep every value up to `last` is better than to go back once more.
    pub fn is_too_far_on(&self, context: &Context, size: &BigUint, last: &BigUint) -> bool {
        self.rewinds >= MOST_REWINDS
            && self.has_passed(size)
            && context.budget.fits(2.0 * approximate(last) * BYTES_PER_KEPT_HEAP)
    }

    /// Notes the value of this heap, and on the way those of the expected ones before it.
    pub fn go_to(&mut self, size: &BigUint, expected: &mut BTreeSet<BigUint>) -> Result<()> {
        self.rewinds += u32::from(self.has_passed(size));
        if expected.is_empty() {
            self.noted.clear();
        }
        let later = expected.split_off(&(size + 1u8));
        let mut on_the_way = std::mem::replace(expected, later);
        on_the_way.insert(size.clone());
        self.running.with_dependent_mut(|_, windowed| {
            windowed.admit(&(size + 1u8))?;
            for size in on_the_way {
                let value = windowed.value(&size)?;
                self.noted.insert(size, value);
            }
            Ok(())
        })
    }

    fn reason(&self, Cycle { preperiod, period }: Cycle) -> String {
        let window = self.look(|windowed| windowed.repeat).expect("it has proved a period").window;
        format!(
            "each value follows from the first {window} and the {window} before it, and that many from {preperiod} on come again from {} on",
            preperiod + period
        )
    }
}

/// What a window that has proved nothing shows. Of the outcomes, that is no more than that the P-positions have ended.
fn observe(windowed: &Windowed, task: &Task, row: &Row) -> Option<Repetition> {
    let first = task.leaf.sizes[0].to_u64().filter(|&first| first <= windowed.len() / 2)?;
    let searched = windowed.len() - first;
    if *task.quantity == Quantity::Value {
        let reason = format!(
            "no window of {} values is seen to come again within {searched} terms",
            windowed.width()
        );
        return Some(Repetition::unproved(None, reason, searched));
    }
    let preperiod = row.xor.to_u64().map_or(0, |losing| windowed.end_of_value(losing)).max(first);
    (preperiod - first <= searched / 2)
        .then(|| observed(Some(Period::of(preperiod, 1u8, 0)), searched))
}

impl Solution for Window {
    fn covers(&self, _: &Session, task: &Task) -> bool {
        is_along(task, &self.shape, 0)
            && match task.need {
                Need::Row(_) => self.is_exhausted,
                _ => self.noted.contains_key(&task.leaf.sizes[0]),
            }
    }

    fn at(&self, inquiry: &mut Inquiry, leaf: &Leaf) -> Result<BigUint> {
        let size = &leaf.sizes[0];
        let repeat =
            self.look(|windowed| windowed.repeat).filter(|repeat| *size >= repeat.searched.into());
        of_heap(inquiry, leaf, self.noted[size], repeat.map(|repeat| repeat.cycle), |cycle| {
            self.reason(cycle)
        })
    }

    fn period(&self, _: &Context, task: &Task, row: &Row) -> Result<Option<Repetition>> {
        self.look(|windowed| {
            let Some(RepeatedWindow { cycle, searched, .. }) = windowed.repeat else {
                return Ok(observe(windowed, task, row));
            };
            let least = match task.quantity {
                Quantity::Outcome => {
                    windowed.cycle_of_value(cycle, row.xor.to_u64().unwrap_or(u64::MAX))?
                }
                _ => cycle,
            };
            Ok(Some(Repetition::proved(level(least), self.reason(cycle), searched)))
        })
    }
}
