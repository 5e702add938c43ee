//! A quantity that follows from the same quantity of a position's options. That is all that a search needs to know of it.

use std::hash::{Hash, Hasher};

#[derive(Debug)]
pub struct Recurrence {
    pub name: &'static str,
    /// It gets a number for each option, and the value of a position with no move: 0 in normal play, and 1 in misère.
    /// An option may come more than once.
    pub of_options: fn(&[u32], u32) -> u64,
    /// Whether it is never above the length of the longest play.
    pub is_within_depth: bool,
    /// That of a disjunctive sum, if it follows from those of two parts under either convention.
    pub of_sum: Option<fn(u32, u32) -> u64>,
}

pub static DEPTH: Recurrence = Recurrence {
    name: "depth",
    of_options: |options, _| options.iter().max().map_or(0, |&depth| u64::from(depth) + 1),
    is_within_depth: true,
    of_sum: Some(|x, y| u64::from(x) + u64::from(y)),
};

pub static REMOTENESS: Recurrence = Recurrence {
    name: "remoteness",
    of_options: |options, lost_parity| {
        let winning = options.iter().filter(|&&option| option % 2 == lost_parity).min();
        winning.or(options.iter().max()).map_or(0, |&option| u64::from(option) + 1)
    },
    is_within_depth: true,
    of_sum: None,
};

impl PartialEq for Recurrence {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Recurrence {}

impl Hash for Recurrence {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
