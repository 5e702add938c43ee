//! Questions about many positions: tables, formulas, lists, claims, gaps, periods, surveys, and whether the
//! theorems hold.

mod certificates;
mod claims;
mod described;
mod genus;
mod given;
mod list;
mod partitions;
mod period_claims;
mod period_vector;
mod periods;
mod proving;
mod quotients;
mod repeats;
mod saved_rows;
mod selection;
mod solve;
mod stretches;
mod survey;
mod symbols;
mod tables;
mod verify;

pub use grundy_frames::sifting;
pub use grundy_prover::Wording;

pub use self::certificates::{as_refusal, certify_periods, certify_quotient, verify_certificate};
pub use self::claims::{Check, check};
pub use self::genus::Genus;
pub use self::list::{LeftOut, list_as};
pub use self::period_claims::{PeriodCheck, check_periods};
pub use self::period_vector::{PeriodVector, period_vector};
pub use self::periods::{Periodicity, periods};
pub use self::proving::prove;
pub use self::quotients::quotient;
pub use self::selection::{Count, Selection, count};
pub use self::solve::{Solved, WritesSolved, solve};
pub use self::survey::{Member, family, survey};
pub use self::symbols::{Spelt, forms, genera, list_symbols, symbols};
pub use self::tables::{ensure_number, evaluate, summarise, tabulate};
pub use self::verify::{Verdict, verify};
pub use grundy_frames::evaluator::BYTES_PER_WINDOW;
pub use grundy_frames::frame::{Frame, Label};
pub use grundy_frames::gaps::{Gaps, gaps};
pub use grundy_frames::plain::core_seconds;
pub use grundy_frames::scan::Scan;
pub use grundy_frames::table::{HoldsNames, Table};
