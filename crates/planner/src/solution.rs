//! What an offer gives, and all that the commands know of how an answer was found.

use std::any::Any;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use grundy_base::error::Result;
use grundy_base::value::Value;
use grundy_games::game::Listing;
use num_bigint::BigUint;

use crate::table::Summary;
use crate::{
    Context, Inquiry, Job, Leaf, Region, Repetition, Row, Session, Tabulation, Task, Translation,
    Visit, ask_each_option, options,
};

/// Anything that knows a quantity on a set of positions: a table, a period, a quotient, a closed form.
///
/// Each [`Need`](crate::Need) has its method here. A solution has those of the tasks that its strategy makes offers
/// for, or that it [`covers`](Self::covers), and no other is ever called. The methods on options ask about each
/// option in turn, unless it knows better.
pub trait Solution: Any {
    /// Whether it can do a later task too, so that no offer is needed.
    fn covers(&self, _: &Session, _: &Task) -> bool {
        false
    }

    /// Whether the session should keep it: for the tasks that it covers, or for its strategy to go on from.
    fn is_worth_keeping(&self) -> bool {
        true
    }

    /// The quantity at the leaf's position. For an outcome, any number but 0 may stand for N. The evidence goes to the inquiry, as steps.
    fn at(&self, _: &mut Inquiry, _: &Leaf) -> Result<BigUint> {
        unreachable!("no offer for a position gives this solution")
    }

    /// The same where play may not end.
    fn with_draws(&self, inquiry: &mut Inquiry, leaf: &Leaf) -> Result<Value<BigUint>> {
        self.at(inquiry, leaf).map(Value::Finite)
    }

    /// The job that hands over every cell of a box.
    fn fill(&self, _: &Context, _: &Tabulation) -> Result<Job> {
        unreachable!("no offer for a box gives this solution")
    }

    /// The summary of a box. None if it cannot tell that of this one.
    fn figures(&self, _: &Context, _: &Task) -> Result<Option<Summary>> {
        unreachable!("no offer for figures gives this solution")
    }

    /// Itself, if it is a job that has yet to run.
    fn as_job(&self) -> Option<&Job> {
        None
    }

    /// What all threads can read at single positions.
    fn points(&self) -> Arc<dyn Points> {
        unreachable!("no offer for ragged axes gives this solution")
    }

    /// The least period of the task's row, with its evidence. None if it has nothing to show after all.
    fn period(&self, _: &Context, _: &Task, _: &Row) -> Result<Option<Repetition>> {
        unreachable!("no offer for a row gives this solution")
    }

    /// The least vector along which the task's quadrant repeats, with its evidence.
    fn vector(&self) -> Repetition<Translation> {
        unreachable!("no offer for a quadrant gives this solution")
    }

    /// Visits each option with its quantity, some perhaps more than once. It may leave out those outside `within`.
    fn options(
        &self,
        session: &Session,
        task: &Task,
        _within: Option<&RangeInclusive<BigUint>>,
        visit: &mut Visit,
    ) -> Result<()> {
        ask_each_option(session, task, visit)
    }

    /// The moves to a value, each once, in the order of their options unless they may be too many to sort.
    fn moves_to(&self, inquiry: &mut Inquiry, task: &Task, target: &BigUint) -> Result<Listing> {
        let session = inquiry.session;
        options::moves_by_options(
            &|within, visit| self.options(session, task, within, visit),
            inquiry,
            task,
            target,
        )
    }

    /// The values that the options have. None if those may be too many, so that they must be asked for range by range.
    /// No value is then above the sum of the heaps.
    fn values_of_options(
        &self,
        session: &Session,
        task: &Task,
    ) -> Result<Option<BTreeSet<BigUint>>> {
        options::values_by_options(
            &|within, visit| self.options(session, task, within, visit),
            session,
        )
        .map(Some)
    }
}

/// What the work of an offer gives when it has succeeded.
pub fn solved(solution: impl Solution) -> Result<Option<Rc<dyn Solution>>> {
    Ok(Some(Rc::new(solution)))
}

/// A quantity on a box, which is quick to read one position at a time.
pub trait Points: Send + Sync {
    fn holds(&self, region: &Region) -> bool;

    /// None outside the box.
    fn get(&self, position: &[u64]) -> Option<u64>;

    /// No position has more.
    fn greatest(&self) -> u64;
}

/// The same as [`solved`], for ragged axes.
pub fn solved_at(points: impl Points + 'static) -> Result<Option<Rc<dyn Solution>>> {
    solved(AtPoints(Arc::new(points)))
}

struct AtPoints(Arc<dyn Points>);

impl Solution for AtPoints {
    fn is_worth_keeping(&self) -> bool {
        false
    }

    fn points(&self) -> Arc<dyn Points> {
        self.0.clone()
    }
}
