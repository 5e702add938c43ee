//! What every other crate of grundy stands on: errors and their words, values that may be infinite, numerations, the memory budget, the
//! watch that hears the monitor, checkpoints, JSON, numbers as text, and what the system allows.

pub mod budget;
pub mod checkpoint;
pub mod digits;
pub mod error;
pub mod json;
pub mod numeration;
pub mod order;
pub mod staged;
pub mod system;
pub mod value;
pub mod vectors;
pub mod watch;
pub mod words;
