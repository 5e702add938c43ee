//! The proofs that reach positions of any size: periods, and misère quotients.

pub mod period;
pub mod quotient;
