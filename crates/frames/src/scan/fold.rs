//! A few figures about all of a frame's cells, such as a count, which are added up window by window.

use std::io;
use std::sync::{Mutex, PoisonError};

use grundy_base::checkpoint::{Reader, Subtotal, Writer};
use grundy_base::error::Result;
use grundy_base::watch::lock;
use grundy_planner::table::Entries;
use grundy_planner::{Region, Resumable, Session};

use super::blocks::visit_blocks;
use super::{Scan, admit_pass};
use crate::frame::Frame;

/// Merges what `work` makes of each window, in any order. It keeps no table if it can help it. `describe` tells a checkpoint
/// what the figures are of, in words that no release may change.
pub fn fold<T: Subtotal>(
    session: &Session,
    frame: &Frame,
    describe: &dyn Fn() -> String,
    work: impl Fn(&Region, &Entries) -> T + Sync,
    merge: impl Fn(&mut T, T) -> Result<()> + Sync,
) -> Result<T> {
    admit_pass(session, frame)?;
    let total = Total { describe, figures: Mutex::default() };
    let add = |made: T| merge(&mut lock(&total.figures), made);
    if !visit_blocks(session, frame, &|window, entries| add(work(window, entries)))? {
        let scan = Scan::for_one_pass(session, frame, &total)?;
        scan.in_order(&work, |made| add(made).map(|()| true))?;
    }
    Ok(total.figures.into_inner().unwrap_or_else(PoisonError::into_inner))
}

struct Total<'a, T> {
    describe: &'a dyn Fn() -> String,
    figures: Mutex<T>,
}

impl<T: Subtotal> Resumable for Total<'_, T> {
    fn kind(&self) -> String {
        (self.describe)()
    }

    fn save(&self, frontier: &mut Writer, _: &mut Writer) {
        lock(&self.figures).save(frontier);
    }

    fn load(&self, frontier: &mut Reader, _: &mut Reader) -> io::Result<()> {
        *lock(&self.figures) = T::load(frontier)?;
        Ok(())
    }
}
