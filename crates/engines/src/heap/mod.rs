//! The values of one heap, in order of its size: subtraction games, octal and hexadecimal games, and Grundy's game.
//! `docs/inside/engines.md` has the arguments.

mod demand;
mod far;
mod fingerprints;
mod finite;
mod kept;
mod mirror;
mod octal;
pub mod one_heap;
mod planes;
mod rare;
mod saved_values;
mod scattered;
mod sequence;
mod shortlist;
pub mod sieve;
pub mod sparse;
mod splits;
mod stepper;
mod triples;
pub mod tuning;
mod view;
mod windowed;

pub use self::finite::RepeatedWindow;
pub use self::finite::{least_cycle, prove_finite};
pub use self::octal::{DEFAULT_TERMS, OctalValues, every_value, terms_for_proof};
pub use self::one_heap::OneHeap;
pub use self::sequence::Sequence;
pub use self::triples::{
    DEFAULT_TERMS as HEXADECIMAL_TERMS, hexadecimal_values, terms_for_three_heaps,
};
pub use self::windowed::Windowed;
