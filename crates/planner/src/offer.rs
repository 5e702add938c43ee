//! What a strategy tells the planner: a way to do a task, and what that would cost.

use std::rc::Rc;

use grundy_base::budget::Cost;
use grundy_base::error::Result;

use crate::{Inquiry, Session, Solution, Task};

/// One way of answering, such as an engine or a kind of proof. It makes no offer for a task that it cannot do.
///
/// To make an offer must take little time. The work belongs in the offer itself.
pub type Strategy = for<'t> fn(&'t Session, &'t Task) -> Offers<'t>;

pub type Offers<'t> = Vec<Offer<'t>>;

pub struct Offer<'t, T = Rc<dyn Solution>> {
    pub name: &'static str,
    pub certainty: Certainty,
    /// In wall time. It is held against the limits, so it errs on the low side.
    pub cost: Cost,
    /// What it is likely to take, which is what offers are compared by.
    pub likely_seconds: f64,
    /// Whether a checkpoint can save it.
    pub is_resumable: bool,
    /// Of the favourite's time, for a search that seldom succeeds, and should not get what a proof usually does.
    pub most_share: f64,
    work: Work<'t, T>,
}

/// It gives None if it gives up.
type Work<'t, T> = Box<dyn Fn(&mut Inquiry, Turn) -> Result<Option<T>> + 't>;

/// How far the cost of an offer can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Certainty {
    /// It is a known result, which applies or does not. No other offer is awaited.
    AtOnce,
    /// It ends, and the cost holds within a small factor.
    Sure,
    /// It ends, but may take any time longer.
    AtLeast,
    /// It may give up, and nothing tells when.
    Unknown,
}

/// Why an offer has been taken up.
#[derive(Clone, Copy, PartialEq)]
pub enum Turn {
    /// To see whether it ends within these seconds. They are endless if there is no other way within the limits.
    Trial(f64),
    /// It has won.
    Chosen,
}

impl<'t, T> Offer<'t, T> {
    pub fn new(
        name: &'static str,
        certainty: Certainty,
        work: impl Fn(&mut Inquiry, Turn) -> Result<Option<T>> + 't,
    ) -> Self {
        let work = Box::new(work);
        Self {
            name,
            certainty,
            cost: Cost::default(),
            likely_seconds: 0.0,
            is_resumable: false,
            most_share: f64::INFINITY,
            work,
        }
    }

    pub fn at_once(
        name: &'static str,
        work: impl Fn(&mut Inquiry) -> Result<Option<T>> + 't,
    ) -> Self {
        Self::new(name, Certainty::AtOnce, move |inquiry, _| work(inquiry))
    }

    /// A search for a proof. It must set itself a limit, since the planner may set none.
    pub fn attempt(
        name: &'static str,
        work: impl Fn(&mut Inquiry) -> Result<Option<T>> + 't,
    ) -> Self {
        Self::new(name, Certainty::Unknown, move |inquiry, _| work(inquiry)).resumable()
    }

    pub fn sure(
        name: &'static str,
        cost: Cost,
        work: impl Fn(&mut Inquiry) -> Result<Option<T>> + 't,
    ) -> Self {
        Self::new(name, Certainty::Sure, move |inquiry, _| work(inquiry)).costing(cost)
    }

    pub fn costing(self, cost: Cost) -> Self {
        Self { cost, likely_seconds: cost.seconds, ..self }
    }

    pub fn resumable(self) -> Self {
        Self { is_resumable: true, ..self }
    }

    /// The same terms for other work.
    pub fn doing<U>(self, work: impl Fn(&mut Inquiry) -> Result<Option<U>> + 't) -> Offer<'t, U> {
        let Self { name, certainty, cost, likely_seconds, is_resumable, most_share, .. } = self;
        let work: Work<U> = Box::new(move |inquiry, _| work(inquiry));
        Offer { name, certainty, cost, likely_seconds, is_resumable, most_share, work }
    }

    pub fn map<U>(self, convert: impl Fn(T) -> U + 't) -> Offer<'t, U>
    where
        T: 't,
    {
        let Self { name, certainty, cost, likely_seconds, is_resumable, most_share, work } = self;
        let work: Work<U> = Box::new(move |inquiry, turn| Ok(work(inquiry, turn)?.map(&convert)));
        Offer { name, certainty, cost, likely_seconds, is_resumable, most_share, work }
    }

    pub fn take(&self, inquiry: &mut Inquiry, turn: Turn) -> Result<Option<T>> {
        (self.work)(inquiry, turn)
    }
}
