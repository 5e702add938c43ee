//! Exact Sprague-Grundy values of impartial games, above all Auxiliary Nim and other selective compounds.
//!
//! Build a [`Game`], and put questions to a [`Solver`]:
//!
//! ```
//! use grundy::{Axis, Format, Game, Position, Quantity, Solver, Target};
//!
//! let solver = Solver::new();
//! let aux: Game = "nim | (nim + nim)".parse()?;
//!
//! assert_eq!(solver.value(&aux, &Position::from([1, 5, 6]))?, 11u8.into());
//!
//! let winning = solver.moves(&aux, &Position::from([3, 5, 6]), Target::WINNING)?;
//! assert_eq!(winning.collect::<Result<Vec<_>, _>>()?, [Position::from([0, 5, 5])]);
//!
//! let cube = [Axis::from(0..256), Axis::from(0..256), Axis::from(0..256)];
//! assert_eq!(solver.summary(&aux, &cube, Quantity::Value)?.sum, 6_278_085_114u64.into());
//!
//! let thresholds = solver.table(&Game::nim(), &[Axis::from(5), Axis::from(5..=7)], Quantity::Threshold)?;
//! assert_eq!(thresholds.get(&[1]), Some(2.into()));
//! let mut csv = Vec::new();
//! solver.write(&thresholds, Format::Csv, &mut csv)?;
//! assert_eq!(csv, b"a,b,threshold\n5,5,3\n5,6,2\n5,7,1\n");
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! An answer is exact or it is an [`Error`]. The default feature `cli` adds the `grundy` program.

pub use grundy_base::error::{Error, ErrorKind, Estimate};
pub use grundy_base::value::Value;
pub use grundy_base::vectors::Vectors;
pub use grundy_base::watch::Progress;
pub use grundy_engines::boards::{Board, BoardSearch};
pub use grundy_games::expression::{Definitions, Formula, Quantity};
pub use grundy_games::game::boards::Diagram;
pub use grundy_games::game::{Axis, Failure, Game, Heap, Options, Position, Rules};
pub use grundy_output::{Format, Listed, Notation, Order, Style};
pub use grundy_pictures::{Figure, Origin, Palette, Picture, Ticks};
pub use grundy_planner::table::Summary;
pub use grundy_planner::{Answer, Bid, Certainty, Decision, Fate, Method, Period};
pub use grundy_proofs::quotient::Quotient;
pub use grundy_queries::Batch;
pub use grundy_queries::play::{Choice, Moves, Target};
pub use grundy_queries::query::{
    Check, Count, Gaps, Genus, Member, PeriodCheck, PeriodVector, Periodicity, Selection, Solved,
    Table, Verdict,
};
pub use grundy_solver::Solver;
pub use grundy_theory::{Step, Theorem};
pub use grundy_verifier::Ruling;
pub use num_bigint::{BigInt, BigUint};

#[doc(hidden)]
pub mod binding;
#[cfg(feature = "cli")]
pub mod cli {
    //! The `grundy` program, as a function.

    pub use grundy_program::run;
}
#[doc(hidden)]
pub mod probes;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/games.md")]
struct Games;
