//! Sets of tuples of natural numbers, as finite automata that read their digits. Nothing here knows of games.
//!
//! A [`Numeration`] spells each number as a word. The numbers of a tuple stand one below another, each on its own *track*, and
//! an [`Automaton`] reads them in step, from the highest place down. A [`Logic`] turns a [`Formula`] into the automaton of the
//! tuples that meet it, and so decides it for numbers of every size (Büchi; Bruyère and Hansel). [`Within`] counts and lists
//! the members of a set in a box.
//!
//! `docs/inside/automata.md` has the arguments.

mod automaton;
mod comparison;
mod diagram;
mod elimination;
mod formula;
mod linear;
mod logic;
mod patterns;
mod products;
mod projection;
mod within;

pub use grundy_base::numeration::{Digit, Numeration};

pub use self::automaton::{Automaton, Edge, Set, State, Track};
pub use self::formula::{Formula, Node};
pub use self::linear::Linear;
pub use self::logic::Logic;
pub use self::patterns::Pattern;
pub use self::within::{Members, Totals, Within};
