//! The results of one job, in the form in which they are kept.

use grundy_base::budget::Held;

use super::pages::Pages;
use crate::Region;

pub enum Kept {
    Pages(Pages),
    /// The engine's own table, with the memory that it takes.
    Whole(Box<dyn Whole>, Held),
}

/// A table that an engine has in memory at its end, and from which any window can be read.
pub trait Whole: Send + Sync {
    /// Overwrites `cells` with `window`, last heap fastest.
    fn read(&self, window: &Region, cells: &mut [u32]);

    /// No wanted cell is greater. The width of a file's numbers follows from it.
    fn greatest(&self) -> u64;
}
