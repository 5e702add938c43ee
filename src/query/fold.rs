//! A few figures about all of a frame's cells, such as a count, which are added up window by window.

use std::io;
use std::sync::{Mutex, PoisonError};

use super::frame::Frame;
use super::scan::{Scan, admit_pass};
use super::stream::stream;
use crate::checkpoint::{Reader, Writer};
use crate::engine::{Region, Resumable, lock};
use crate::error::Result;
use crate::solve::Session;
use crate::table::Entries;

/// The figures of the windows so far. `docs/long-runs.md` has the format in which each kind is saved.
pub trait Subtotal: Default + Send {
    fn save(&self, frontier: &mut Writer);

    fn load(frontier: &mut Reader) -> io::Result<Self>;
}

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
    if !stream(session, frame, &|window, entries| add(work(window, entries)))? {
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
