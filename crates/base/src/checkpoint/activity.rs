//! Whether the time of a question is going into work that a checkpoint saves.
//!
//! A question is a chain of jobs, and a short one that is not saved often prepares a long one that is. So
//! the kind of a job does not tell whether the user should hear of it, but the time that it takes does.

use std::time::{Duration, Instant};

/// For unsaved work at the start.
const FIRST_PATIENCE: Duration = Duration::from_millis(250);
/// For unsaved work after a saved job, such as writing its table, unless that job took longer.
const LATER_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Activity {
    open_journals: usize,
    /// Of the journals that have closed, if any have.
    saved_time: Option<Duration>,
    idle_since: Option<Instant>,
}

impl Activity {
    pub fn open_journal(&mut self) {
        self.open_journals += 1;
        self.idle_since = None;
    }

    pub fn close_journal(&mut self, time_open: Duration) {
        self.open_journals -= 1;
        *self.saved_time.get_or_insert_default() += time_open;
    }

    /// The time counts from the first call that finds no journal open.
    pub fn is_idle_for_long(&mut self) -> bool {
        let patience = self.saved_time.map_or(FIRST_PATIENCE, |time| time.max(LATER_PATIENCE));
        self.open_journals == 0
            && self.idle_since.get_or_insert_with(Instant::now).elapsed() > patience
    }
}
