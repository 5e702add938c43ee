//! Questions about many positions: tables, formulas, lists, claims, gaps, periods, surveys, and whether the
//! theorems hold.

mod asked;
mod certificates;
mod claims;
mod described;
mod evaluator;
mod fallback;
mod frame;
mod gaps;
mod genus;
mod given;
mod list;
mod lookup;
mod option_values;
mod period_vector;
mod periods;
mod plain;
mod proving;
mod quotients;
mod reading;
mod saved_rows;
mod scan;
mod selection;
pub mod sifting;
mod solve;
mod stretches;
mod survey;
mod table;
mod tables;
mod verify;
mod window;

pub use grundy_prover::Wording;

pub use self::certificates::{as_refusal, certify_periods, certify_quotient, verify_certificate};
pub use self::claims::{Check, check};
pub use self::evaluator::BYTES_PER_WINDOW;
pub use self::frame::{Frame, Label};
pub use self::gaps::{Gaps, gaps};
pub use self::genus::{Genus, genera, list_genera};
pub use self::list::{LeftOut, list_as};
pub use self::period_vector::{PeriodVector, period_vector};
pub use self::periods::{Periodicity, periods};
pub use self::plain::core_seconds;
pub use self::proving::prove;
pub use self::quotients::quotient;
pub use self::scan::Scan;
pub use self::selection::{Count, Selection, count};
pub use self::solve::{Solved, WritesSolved, solve};
pub use self::survey::{Member, family, survey};
pub use self::table::{HoldsNames, Table};
pub use self::tables::{ensure_number, evaluate, summarise, tabulate};
pub use self::verify::{Verdict, verify};
