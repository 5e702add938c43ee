//! The middle of grundy: it decides how a question is answered, and knows no way of answering one.
//!
//! An [`Inquiry`] takes a question apart by the laws of compounds. What is left is a [`Task`]. Each [`Strategy`] looks at
//! that, and may make an [`Offer`]. The planner, in `planner.rs`, takes one, which gives a [`Solution`]. The [`Session`] keeps
//! the solutions, so that the next task may need no offer at all.
//!
//! An [`Engine`] is the commonest kind of strategy: it computes a box of positions, and hands the results to a [`Sink`].

mod block;
mod configuration;
mod context;
mod crew;
mod decision;
mod drawn;
mod effort;
mod engine;
mod inquiry;
mod job;
mod leaf;
mod method;
mod offer;
mod options;
mod pace;
mod period;
mod plan;
mod planner;
mod position;
mod region;
mod session;
mod solution;
pub mod table;
mod tabled;
mod task;
pub mod tuning;
mod workers;

pub use self::block::{Block, OFFSET_LIMIT, Resumable, Sink, deliver_each, page_sides};
pub use self::configuration::Configuration;
pub use self::context::Context;
pub use self::crew::Crew;
pub use self::decision::{Bid, Decision, Fate};
pub use self::drawn::{parts_by_cycles, undecided};
pub use self::engine::{Deliver, Engine, InOrder, Tabulation, rest_of_page, run_in_order};
pub use self::inquiry::{Answer, Inquiry};
pub use self::job::{Job, offers_of};
pub use self::leaf::{Leaf, Margin, region_at, tokens_in};
pub use self::method::Method;
pub use self::offer::{Certainty, Offer, Offers, Strategy, Turn};
pub use self::options::{
    BYTES_PER_HEAP, Pieces, Visit, ask_each_option, change_to, for_each_move, for_each_option,
    moves_of, option_after,
};
pub use self::period::{Period, Repetition, Translation};
pub use self::plan::Plan;
pub use self::planner::{choose, choose_among};
pub use self::region::{CELLS_PER_WANTED_CELL, PerHeap, Region, for_each_run};
pub use self::session::Session;
pub use self::solution::{Points, Solution, solved, solved_at};
pub use self::task::{Means, Need, Row, Task};
pub use self::workers::Workers;
