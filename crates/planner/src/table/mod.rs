//! Where results are kept: in a tally that holds five figures, in compact pages, as their engine left them, or as a list of any integers.

mod cell;
mod entries;
mod kept;
mod pages;
mod source;
mod spread;
mod summary;
mod windows;

pub use self::cell::Cell;
pub use self::entries::Entries;
pub use self::kept::{Kept, Whole};
pub use self::pages::{Baseline, PageWriter, gather};
pub use self::source::{Part, Source};
pub use self::summary::Summary;
pub use self::summary::{Tally, TallySink};
pub use self::windows::Windows;
