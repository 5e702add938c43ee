//! Expressions about a position.

use std::fmt;
use std::sync::Arc;

use super::NamedGame;

/// An expression in the heaps of a position and its quantities, such as `value - (b xor c)`. As a condition
/// or a claim, it is true where it is not 0.
///
/// Its syntax is checked when it is parsed, and its names when it meets a game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Formula {
    pub(crate) text: String,
    #[doc(hidden)]
    pub definitions: Definitions,
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Names for numbers, functions and [games](Self::with_game), which formulas may then use.
///
/// ```
/// use grundy::{Axis, Definitions, Selection, Solver};
///
/// let definitions = Definitions::new(&["A(n) = (n + isqrt(5*n*n))/2", "d = b - a"])?;
/// let half = Selection::new(&"wythoff".parse()?, &[Axis::from(0..100), "a..99".parse()?]);
/// assert!(Solver::new().check(&half, &definitions.formula("outcome == P <=> a == A(d)")?)?.holds());
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Definitions {
    pub(crate) numbers: Arc<Vec<Definition>>,
    pub(crate) games: Arc<Vec<(String, NamedGame)>>,
}

/// Its body is read anew wherever it is used, and may use the definitions before it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Definition {
    pub name: String,
    pub parameters: Vec<String>,
    pub body: String,
    /// A name of a family gives way to a heap or an outcome that is called the same.
    pub is_of_family: bool,
}
