//! All that a user has chosen about how questions are answered. Each question starts a session from it.

use std::num::NonZeroU64;
use std::sync::Arc;

use fearless_simd::Level;
use grundy_base::budget::Budget;
use grundy_base::checkpoint::Checkpoints;
use grundy_base::error::{Error, Result};
use grundy_base::vectors::Vectors;
use grundy_base::watch::{Monitor, Progress};
use grundy_games::game::Convention;
use grundy_theory::Premises;

use super::Method;
use super::session::Session;
use crate::{Context, Decision, Strategy, Workers};

const SECONDS_PER_DAY: f64 = 86_400.0;

/// The methods of `Solver` that set these say what each means.
#[derive(Clone, Default)]
pub struct Configuration {
    pub workers: Arc<Workers>,
    pub memory: Option<u64>,
    pub force: bool,
    pub convention: Convention,
    pub draws: bool,
    pub horizon: Option<u64>,
    pub is_decided_only: bool,
    pub period_limit: Option<NonZeroU64>,
    pub window_width: Option<u64>,
    pub method: Method,
    pub vectors: Option<Vectors>,
    /// Whether every shortcut is off.
    pub is_plain: bool,
    pub explains: bool,
    pub checkpoints: Option<Arc<Checkpoints>>,
    pub monitor: Option<Arc<Monitor>>,
    pub listener: Option<Arc<Listener>>,
    pub premises: Arc<Premises>,
    /// In the order in which they are asked for their offers.
    pub strategies: &'static [Strategy],
}

/// It hears each decision of the planner.
pub type Listener = dyn Fn(&Decision) + Send + Sync;

impl Configuration {
    pub fn budget(&self) -> Budget {
        let monitor = match (self.monitor.clone(), self.checkpoints.clone()) {
            (Some(monitor), Some(checkpoints)) => Some(Arc::new(move |progress: &Progress| {
                let mut progress = progress.clone();
                progress.is_unsaved = checkpoints.is_idle_for_long();
                monitor(&progress)
            }) as Arc<Monitor>),
            (monitor, _) => monitor,
        };
        Budget::new(self.memory).reserving(self.workers.reserved_bytes()).monitored(monitor)
    }

    pub fn session(&self) -> Result<Session> {
        let level = self.vectors.map_or(Some(Level::new()), Vectors::level);
        let level = level.ok_or_else(|| {
            Error::bad_input("this processor lacks the vector instructions asked for")
        })?;
        let usual = Context::new(self.workers.clone(), level, self.budget());
        let context = Context {
            shortcuts: !self.is_plain && self.method != Method::Definition,
            convention: self.convention,
            method: self.method,
            draws: self.draws,
            time_limit: if self.force { f64::INFINITY } else { SECONDS_PER_DAY },
            period_limit: self.period_limit.map(u64::from),
            window_width: self.window_width.unwrap_or(usual.window_width),
            checkpoints: self.checkpoints.clone(),
            ..usual
        };
        Ok(Session::new(self.clone(), context))
    }
}
