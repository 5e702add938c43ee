//! When the shifts for a value should stop, and leave the totals that still lack it to the scans.

use super::planes::LANES;
use super::tuning;

/// A value matters only to the heaps whose mex is no less, of which the latest heaps give an idea.
pub struct Demand {
    /// For each value up to the ceiling, the share of the latest heaps that have it or a greater one.
    shares: Vec<f32>,
    splits_per_total: f32,
    has_shortlists: bool,
}

impl Demand {
    pub fn new(
        latest: &[u32],
        ceiling: usize,
        splits_per_total: usize,
        has_shortlists: bool,
    ) -> Self {
        let mut shares = vec![0.0; ceiling + 1];
        latest.iter().for_each(|&value| shares[value as usize] += 1.0 / latest.len() as f32);
        (0..ceiling).rev().for_each(|value| shares[value] += shares[value + 1]);
        Self { shares, splits_per_total: splits_per_total as f32, has_shortlists }
    }

    /// With `missing` totals that lack the value, and `shifts_left` shifts left. A scan in vain is long, so it is better to finish the
    /// shifts if those are few.
    #[inline(always)]
    pub fn is_left_to_scans(&self, value: usize, missing: u32, shifts_left: usize) -> bool {
        let wanted = missing as f32 * self.shares[value];
        let (few_totals, scans) = if self.has_shortlists {
            let in_vain = LANES as f32 * (self.shares[value] - self.shares[value + 1]);
            let scans = wanted * tuning::SCANS_PER_PLACE + in_vain * tuning::SCANS_PER_ROUND;
            (tuning::FEW_TOTALS_FOR_SHORTLISTS, scans)
        } else {
            (tuning::FEW_TOTALS, wanted)
        };
        wanted < few_totals
            && scans * self.splits_per_total < tuning::SPLITS_PER_SHIFT * shifts_left as f32
    }
}
