//! Where results are kept: in a tally that holds five figures, in compact pages, or as a list of any integers.

mod cell;
mod entries;
mod pages;
mod source;
mod summary;
mod windows;

pub(crate) use self::cell::Cell;
pub(crate) use self::entries::{Entries, Mark, count_marks};
pub(crate) use self::pages::{Baseline, PageWriter, gather};
pub(crate) use self::source::{Part, Source};
pub use self::summary::Summary;
pub(crate) use self::summary::{Tally, TallySink};
pub(crate) use self::windows::Windows;
