//! How far back along its row a position can see.

use grundy_games::game::{Convention, FreeHeap, Shape};
use grundy_planner::Region;
use num_bigint::BigUint;
use num_traits::Zero;

/// What the values of a row do besides repeating.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// Nothing: the saltus is 0.
    Level,
    /// They rise by 1 for each token: the saltus is the period.
    Rising,
}

impl Growth {
    /// What these tokens add.
    pub fn over<T: Zero>(self, tokens: T) -> T {
        match self {
            Self::Level => T::zero(),
            Self::Rising => tokens,
        }
    }
}

/// A fixed number of columns fix the next one.
pub struct Window {
    pub columns: BigUint,
    pub growth: Growth,
}

impl Window {
    /// For columns like `first`, in a game that only lowers its heaps. None if no number of columns will do.
    pub fn of(shape: &Shape, first: &Region, open: usize, convention: Convention) -> Option<Self> {
        if let Some(columns) = bounded_window(shape, open) {
            return Some(Self { columns, growth: Growth::Level });
        }
        // The values of any earlier column are too low to matter.
        let free = FreeHeap::of(shape, &first.ends(), open, convention)?;
        Some(Self { columns: free.window().into(), growth: Growth::Rising })
    }
}

/// The window of a heap from which a move takes only so much. No compound changes that.
pub fn bounded_window(shape: &Shape, heap: usize) -> Option<BigUint> {
    shape.leaves().into_iter().find_map(|leaf| {
        let place = leaf.heaps().iter().position(|&played| played == heap)?;
        leaf.ruleset()?.window(place)
    })
}
