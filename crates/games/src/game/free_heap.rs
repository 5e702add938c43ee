//! A heap that can be lowered freely on its own, in a game of cones. Its size bounds the value from both sides.
//!
//! Call a cone a *ray* if it may always take one more token from that heap. Say that a position has the value v with
//! n tokens there, and think of the n positions below it in its row. Their values all differ, so at most v of them
//! have a lower value. Each of the others has a higher one, and so has an option of value v. No ray leads there,
//! since the same ray would lead there from the position itself. And no other vector serves twice, since no row
//! has a value twice. So n − v is at most the number of vectors that are in no ray.
//!
//! For Wythoff's game this is Landman's bound.

use super::cones::ones;
use super::{Cone, Convention, Shape};

pub struct FreeHeap {
    pub cones: Vec<Cone>,
    /// No value is further below the size of the heap.
    pub lag: u64,
    /// No value is further above it.
    pub lead: u64,
}

impl FreeHeap {
    /// For the heap `free` at every size, while the others stay below their `ends`. None if it is not free.
    pub fn of(shape: &Shape, ends: &[u64], free: usize, convention: Convention) -> Option<Self> {
        let leaves = shape.leaves();
        let leaf = leaves.iter().find(|leaf| leaf.heaps().contains(&free))?;
        if leaf.has(|ruleset| !ruleset.has_finitely_many_cones()) {
            return None;
        }
        let mut ends = ends.to_vec();
        ends[free] = u64::MAX;
        Self::within(&shape.cones(&ends)?, &ends, free, convention)
    }

    /// The same, for the positions below `ends`, whose cones these are.
    pub fn within(
        cones: &[Cone],
        ends: &[u64],
        free: usize,
        convention: Convention,
    ) -> Option<Self> {
        let one_token = ones(ends.len(), &[free]);
        let (rays, others): (Vec<_>, Vec<_>) =
            cones.iter().partition(|cone| cone.generators.contains(&one_token));
        if !rays.iter().any(|ray| ray.apexes.contains(&one_token)) {
            return None;
        }
        // In misère play, the first of a row may have the value 1 without any option.
        let at_end = u64::from(convention.terminal_value());
        let lag = others
            .iter()
            .try_fold(at_end, |lag, cone| lag.checked_add(count_of_vectors(cone, ends, free)?))?;
        // No value is above the depth, save for that 1.
        let mut fixed = (0..ends.len()).filter(|&heap| heap != free);
        let lead = fixed.try_fold(at_end, |lead, heap| lead.checked_add(ends[heap] - 1))?;
        Some(Self { cones: cones.to_vec(), lag, lead })
    }

    /// How many sizes of the heap can have any one value.
    pub fn window(&self) -> u64 {
        self.lag.saturating_add(self.lead).saturating_add(1)
    }
}

/// At least as many as fit into the heaps other than `free`. None if that is no number of 64 bits.
fn count_of_vectors(cone: &Cone, ends: &[u64], free: usize) -> Option<u64> {
    let mut sums = 1u64;
    for generator in &cone.generators {
        let lowered = (0..ends.len()).filter(|&heap| heap != free && generator[heap] > 0);
        let most_times = lowered.map(|heap| (ends[heap] - 1) / generator[heap]).min()?;
        sums = sums.checked_mul(most_times + 1)?;
    }
    if cone.is_closed() { Some(sums - 1) } else { sums.checked_mul(cone.apexes.len() as u64) }
}
