//! A formula at many positions. A [`frame`] says where and what, a [`scan`] goes through its cells, and a [`table`] keeps them.
//!
//! Every loop over cells that a query needs is here, and so the queries themselves need not be compiled for speed.

pub mod asked;
pub mod evaluator;
pub mod fallback;
pub mod frame;
pub mod gaps;
pub mod lookup;
pub mod option_values;
pub mod plain;
pub mod reading;
pub mod scan;
pub mod sifting;
pub mod table;
pub mod window;
