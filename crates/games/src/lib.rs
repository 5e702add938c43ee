//! What a game is, and how it is written: rulesets and their compounds, positions and axes, integer expressions, and the
//! parsers of them all. Nothing here solves anything.

pub mod expression;
pub mod game;
pub mod syntax;
