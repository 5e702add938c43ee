//! `--explain`: the planner's decisions, on standard error as they are made.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use grundy_solver::Solver;

use super::complain;
use super::progress::ProgressBar;

/// A table that is solved position by position has a decision for each.
const MOST_SHOWN: u64 = 20;

/// How many decisions the present answer has needed.
#[derive(Clone, Default)]
pub struct Explanation(Arc<AtomicU64>);

impl Explanation {
    pub fn listening_to(&self, solver: Solver, bar: &ProgressBar) -> Solver {
        let count = self.0.clone();
        let bar = bar.clone();
        solver.on_decision(move |decision| {
            if count.fetch_add(1, Ordering::Relaxed) < MOST_SHOWN {
                bar.clear();
                complain(&decision.to_string());
            }
        })
    }

    /// Ends the decisions of one answer, and says what was not shown.
    pub fn finish(&self) {
        match self.0.swap(0, Ordering::Relaxed) {
            0 => complain("no offers were needed"),
            count if count > MOST_SHOWN => {
                complain(&format!("and {} more decisions", count - MOST_SHOWN))
            }
            _ => {}
        }
    }
}
