//! Expressions about a position.

use std::fmt;

/// An expression in the heaps of a position and its quantities, such as `value - (b xor c)`. As a condition
/// or a claim, it is true where it is not 0.
///
/// Its syntax is checked when it is parsed, and its names when it meets a game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Formula(pub(crate) String);

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
