//! How a position's entry follows from those of its options.

use grundy_base::error::Result;
use grundy_games::expression::Recurrence;
use grundy_games::game::Convention;
use grundy_planner::OFFSET_LIMIT;

use super::too_many;

/// An *entry* is what the memo keeps of a solved position, such as its value. Each is below [`OFFSET_LIMIT`].
pub trait Fold {
    fn entry(&mut self, options: &[u32]) -> Result<u32>;

    /// The entry of a disjunctive sum, if it follows from those of its parts.
    fn of_sum(&self) -> Option<fn(u32, u32) -> u64> {
        None
    }
}

pub fn entry(number: u64) -> Result<u32> {
    if number < OFFSET_LIMIT { Ok(number as u32) } else { Err(too_many()) }
}

pub struct Mex {
    convention: Convention,
    seen: Vec<bool>,
    /// No entry so far is greater.
    greatest: u32,
}

impl Mex {
    pub fn new(convention: Convention) -> Self {
        Self { convention, seen: Vec::new(), greatest: 0 }
    }
}

impl Fold for Mex {
    fn entry(&mut self, options: &[u32]) -> Result<u32> {
        // An xor of entries stays below the next power of two. The last place takes all that cannot matter.
        let last = options.len().min((self.greatest as usize + 1).next_power_of_two());
        self.seen.clear();
        self.seen.resize(last + 1, false);
        let seen = &mut self.seen[..=last];
        options.iter().for_each(|&value| seen[last.min(value as usize)] = true);
        let mex = seen[..last].iter().take_while(|&&seen| seen).count();
        let value =
            if options.is_empty() { self.convention.terminal_value() } else { entry(mex as u64)? };
        self.greatest = self.greatest.max(value);
        Ok(value)
    }

    fn of_sum(&self) -> Option<fn(u32, u32) -> u64> {
        self.convention.is_normal().then_some(|x, y| (x ^ y).into())
    }
}

/// Any quantity but the value.
pub struct ByRecurrence {
    recurrence: &'static Recurrence,
    convention: Convention,
}

impl ByRecurrence {
    /// Only shows that play ends.
    pub const ENDING: Self = Self::new(
        &Recurrence {
            name: "ending",
            of_options: |_, _| 0,
            is_within_depth: false,
            of_sum: Some(|_, _| 0),
        },
        Convention::Normal,
    );

    pub const fn new(recurrence: &'static Recurrence, convention: Convention) -> Self {
        Self { recurrence, convention }
    }
}

impl Fold for ByRecurrence {
    fn entry(&mut self, options: &[u32]) -> Result<u32> {
        entry((self.recurrence.of_options)(options, self.convention.terminal_value()))
    }

    fn of_sum(&self) -> Option<fn(u32, u32) -> u64> {
        self.recurrence.of_sum
    }
}
