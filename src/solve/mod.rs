//! The solver: follows theory as far as it goes, picks an engine for the rest, estimates, and refuses.

mod auxiliary;
mod configuration;
mod cycles;
mod far_rows;
mod heaps;
mod holding;
mod inquiry;
mod job;
mod known;
mod method;
mod plan;
mod quantities;
mod recurrence;
mod session;
mod stream;

use num_bigint::BigInt;

pub(crate) use configuration::Configuration;
use heaps::finite_reason;
pub(crate) use heaps::octal_reason;
pub(crate) use holding::questions_of;
pub(crate) use inquiry::{Inquiry, Leaf, Leeway, around};
pub use method::Method;
pub(crate) use session::{Session, cost_by_cell};

use crate::theory::Step;

/// One quantity of one position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The quantity.
    pub value: BigInt,
    /// What gave it: `theory`, `period`, `sweep`, `reach`, `heap`, `search` or `definition`. More may come.
    pub method: &'static str,
    /// The working, if the solver was told to [`explain`](crate::Solver::explain).
    pub steps: Vec<Step>,
}
