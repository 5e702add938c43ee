//! Misère quotients, after Plambeck and Siegel. `docs/inside/quotients.md` has the mathematics.
//!
//! Two sums of heaps are *alike* if no third sum, added to both, gives them different outcomes. The classes form a
//! commutative monoid, in which the P-positions make up the *P-portion*. It is found heap by heap, in `builder.rs`.
//! Everything in `candidate.rs`, `failure.rs` and `enlarge.rs` only guesses. The proof is `verifier.rs`.

mod builder;
mod candidate;
mod effort;
mod engine;
mod enlarge;
mod failure;
mod least;
mod monoid;
mod moves;
mod periodicity;
mod play;
mod presentation;
mod solution;
mod strategy;
pub mod tuning;
mod verifier;

pub use self::builder::{Extent, build, is_proved};
pub use self::monoid::Monoid;
pub use self::presentation::Word;
pub use self::solution::{Quotient, WritesQuotient};
pub use self::strategy::offers;
