//! The plain definitions that the tests hold grundy against, and the other long loops of the tests.
//!
//! They are a crate of their own so that they alone are optimised. The tests then build in a sixth of the time.

pub mod automata;
pub mod definition;
pub mod graphs;
pub mod heaps;
pub mod oracle;
pub mod tables;
