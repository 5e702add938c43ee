//! A strategy, a game and a quantity, each in one file. In the product each would also have one line in its list:
//! `STRATEGIES`, `RULESETS` or `Quantity::NAMED`.

mod game;
mod quantity;
mod strategy;
