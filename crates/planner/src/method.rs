//! The ways to get an answer.

use std::fmt;
use std::str::FromStr;

use grundy_base::error::{Error, Result};
use grundy_games::syntax::choose;

/// How a `Solver` computes. Every method gives the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Known results first, and then the quickest engine that fits the memory.
    #[default]
    Automatic,
    /// The plain mex over every option, with no shortcut of any kind.
    Definition,
    /// Reach sets, wherever a value of two heaps or more has to be computed. They suit games whose moves
    /// are the same from every position. For a rule or a pass, it is the lines.
    Reach,
    /// The value sweep, wherever a value or threshold has to be computed. It suits the values of Auxiliary Nim,
    /// and the thresholds of games whose moves are the same from every position.
    Sweep,
}

const NAMED: [(&str, Method); 4] = [
    ("automatic", Method::Automatic),
    ("definition", Method::Definition),
    ("reach", Method::Reach),
    ("sweep", Method::Sweep),
];

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMED.into_iter().find(|(_, method)| method == self).ok_or(fmt::Error)?.0)
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        choose("method", text, &NAMED).map_err(Error::bad_input)
    }
}
