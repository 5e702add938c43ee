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

#[doc(hidden)]
pub mod binding;
mod budget;
mod checkpoint;
#[cfg(feature = "cli")]
pub mod cli;
mod engine;
mod error;
mod expression;
mod game;
mod output;
mod period;
mod play;
#[doc(hidden)]
pub mod probes;
mod query;
mod quotient;
mod solve;
mod solver;
mod staged;
mod syntax;
mod system;
mod table;
mod theory;
mod value;
mod watch;
mod words;

pub use num_bigint::{BigInt, BigUint};

pub use self::engine::Vectors;
pub use self::engine::boards::{Board, BoardSearch};
pub use self::error::{Error, ErrorKind, Estimate};
pub use self::expression::{Definitions, Formula, Quantity};
pub use self::game::boards::Diagram;
pub use self::game::{Axis, Failure, Game, Heap, Options, Position, Rules};
pub use self::output::{Figure, Format, Listed, Order, Origin, Palette, Picture, Style, Ticks};
pub use self::period::Period;
pub use self::play::{Choice, Moves, Target};
pub use self::query::{
    Batch, Check, Count, Gaps, Genus, Member, PeriodVector, Periodicity, Selection, Table, Verdict,
};
pub use self::quotient::Quotient;
pub use self::solve::{Answer, Method};
pub use self::solver::Solver;
pub use self::table::Summary;
pub use self::theory::{Step, Theorem};
pub use self::value::Value;
pub use self::watch::Progress;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/games.md")]
struct Games;
