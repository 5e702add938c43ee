//! The working behind an answer, as a reader would check it by hand.

use std::fmt;

use super::{Standing, Theorem};

/// One step towards an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The [`Theorem`] that was used, or a word for what was done, such as `sum` or `sweep`.
    pub name: &'static str,
    /// The step, with the numbers put in.
    pub text: String,
    /// Whether it rests on a statement that has been checked on many cases, but is unproved here.
    pub recalled: bool,
}

impl Step {
    #[doc(hidden)]
    pub fn new(name: &'static str, text: String) -> Self {
        Self { name, text, recalled: false }
    }

    /// What follows the name.
    pub(crate) fn mark(&self) -> &'static str {
        if self.recalled { " †" } else { "" }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}: {}", self.name, self.mark(), self.text)
    }
}

/// Where a rule writes its working. Spelling out long numbers is slow, so it is done only on request.
pub struct Note(Option<String>);

impl Note {
    pub fn new(wanted: bool) -> Self {
        Self(wanted.then(String::new))
    }

    pub fn unwanted() -> Self {
        Self(None)
    }

    pub fn write(&mut self, working: fmt::Arguments) {
        if let Some(text) = &mut self.0 {
            *text = working.to_string();
        }
    }

    pub fn into_step(self, theorem: &Theorem) -> Step {
        let recalled = theorem.standing != Standing::Proved;
        // A step whose working was not wanted still names its result.
        Step { name: theorem.name, text: self.0.unwrap_or_default(), recalled }
    }
}
