//! The unproved statements on which answers rest.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The names of those that a piece of work has used. The work that it is a part of has then used them too.
#[derive(Default)]
pub struct Premises {
    names: Mutex<BTreeSet<&'static str>>,
    of_whole: Option<Arc<Self>>,
}

impl Premises {
    /// For one part of this work, such as one question to a solver.
    pub fn of_part(self: &Arc<Self>) -> Arc<Self> {
        Arc::new(Self { names: Mutex::default(), of_whole: Some(self.clone()) })
    }

    pub fn add(&self, name: &'static str) {
        self.names().insert(name);
        if let Some(of_whole) = &self.of_whole {
            of_whole.add(name);
        }
    }

    /// Those that have been used since the last call.
    pub fn take(&self) -> Vec<&'static str> {
        std::mem::take(&mut *self.names()).into_iter().collect()
    }

    fn names(&self) -> MutexGuard<'_, BTreeSet<&'static str>> {
        self.names.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
