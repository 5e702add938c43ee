//! [`Solver`]. Each of its methods sets a choice, or hands a question to the code that answers it.

mod choices;
mod games;
mod positions;
mod proving;
mod ranges;
mod strategies;
mod writing;

use std::fmt;

use grundy_base::budget::Budget;
use grundy_base::checkpoint::Checkpoints;
use grundy_base::error::Result;
use grundy_planner::{Configuration, Session, Strategy};

pub use self::strategies::STRATEGIES;

/// Answers questions about games, within limits on threads, memory and time.
///
/// Every answer is exact. A question that cannot be answered within the limits fails with
/// [`ErrorKind::TooLarge`](grundy_base::error::ErrorKind::TooLarge), at once wherever its cost can be estimated.
/// Clones share their threads.
#[derive(Clone)]
pub struct Solver(Configuration);

impl Default for Solver {
    fn default() -> Self {
        Self(Configuration { strategies: STRATEGIES, ..Configuration::default() })
    }
}

impl Solver {
    #[doc(hidden)]
    pub fn with_strategies(self, strategies: &'static [Strategy]) -> Self {
        Self(Configuration { strategies, ..self.0 })
    }

    #[doc(hidden)]
    pub fn configuration(&self) -> &Configuration {
        &self.0
    }

    #[doc(hidden)]
    pub fn with_checkpoints(self, checkpoints: Checkpoints) -> Self {
        Self(Configuration { checkpoints: Some(checkpoints.into()), ..self.0 })
    }

    #[doc(hidden)]
    pub fn with_window(self, width: u64) -> Self {
        Self(Configuration { window_width: Some(width), ..self.0 })
    }

    #[doc(hidden)]
    pub fn budget(&self) -> Budget {
        self.0.budget()
    }

    #[doc(hidden)]
    pub fn session(&self) -> Result<Session> {
        self.0.session()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("method", &self.0.method)
            .field("memory", &self.0.memory)
            .finish_non_exhaustive()
    }
}
