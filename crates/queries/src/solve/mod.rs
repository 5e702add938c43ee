//! The solver: follows theory as far as it goes, picks an engine for the rest, estimates, and refuses.
//!
//! Both of its halves follow [`reduce`](grundy_theory::reduce). `plan` does so for a box of positions, and ends in
//! engines. `inquiry` does so for one position of any size, and ends in closed forms, periods or a small plan.

mod auxiliary;
mod by_period;
mod by_quotient;
mod computed;
mod configuration;
mod drawn;
mod effort;
mod inquiry;
mod job;
mod leaves;
mod method;
mod plan;
mod session;

pub use self::by_quotient::MisereSum;
pub use self::computed::left_by_dry_run;
pub use self::configuration::Configuration;
pub use self::drawn::{parts_by_cycles, undecided};
pub use self::inquiry::Answer;
pub use self::inquiry::Inquiry;
pub use self::job::Job;
pub use self::method::Method;
pub use self::plan::Plan;
pub use self::session::Session;
