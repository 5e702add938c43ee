//! The proof that an automaton solves a game at every size. It knows nothing of how the automaton was found, and computes no table.
//!
//! In a game whose play ends, just one set has the property that a position is in it exactly when it has no move into it. That is the
//! set of P-positions. A [`LinearGame`] has its moves as formulas, so the property can be decided, and [`Description::flaw`] does
//! that. A [`Statement`] is then decided from the description. A [`Certificate`] holds all of it in a file.
//!
//! `docs/inside/automata.md` has the whole argument.

mod candidate;
mod certificate;
mod conditions;
mod digits;
mod induction;
mod moves;
mod statement;
mod terms;

pub use self::candidate::Candidate;
pub use self::certificate::{Certificate, Kind, MonoidTable, Repeat, Ruling, Transitions};
pub use self::induction::{Description, Form, Proof};
pub use self::moves::{LinearGame, Ranking, Tracks};
pub use self::statement::Statement;
pub use self::terms::{Obstacle, Requirement};
