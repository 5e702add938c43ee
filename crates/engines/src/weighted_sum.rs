//! A coordinate for games whose moves pass tokens back and forth, so that no order of the heaps puts options before their positions.
//!
//! One heap gives way to a weighted sum of them all, which no move raises. A cell at which that heap would be negative holds no position.

use grundy_base::order::Ordered;
use grundy_games::expression::Linear;
use itertools::Itertools;

const GREATEST_WEIGHT: i64 = 4;
const MOST_HEAPS: usize = 5;
/// It keeps every product of a form far from an overflow.
const LEAST_SUM_TOO_LARGE: i64 = 1 << 31;

#[derive(Clone)]
pub struct WeightedSum {
    /// The heap that has given way. Its weight is 1.
    pub replaced: usize,
    pub weights: Vec<i64>,
}

impl WeightedSum {
    /// The weights that are worth a trial, the lightest first.
    pub fn all_weights(heaps: usize) -> Vec<Vec<i64>> {
        let all = (0..heaps).map(|_| 1..=GREATEST_WEIGHT).multi_cartesian_product();
        let all = all.take_while(|_| heaps <= MOST_HEAPS).filter(|weights| weights.contains(&1));
        all.ordered_by_key(|weights| weights.iter().sum::<i64>()).collect()
    }

    /// With the greatest coordinates that play can reach from `corner`. None if those are too great.
    pub fn new(
        weights: Vec<i64>,
        is_raised: &dyn Fn(usize) -> bool,
        corner: &[i64],
    ) -> Option<(Self, Vec<i64>)> {
        let heaps = 0..weights.len();
        let of_weight_one = heaps.clone().filter(|&heap| weights[heap] == 1);
        let replaced = of_weight_one.max_by_key(|&heap| is_raised(heap))?;
        let total: i64 = weights.iter().zip(corner).map(|(weight, size)| weight * size).sum();
        let greatest = |heap| {
            if heap == replaced || is_raised(heap) { total / weights[heap] } else { corner[heap] }
        };
        let corner = heaps.map(greatest).collect();
        (total < LEAST_SUM_TOO_LARGE).then_some((Self { replaced, weights }, corner))
    }

    /// The same form, with the sum in the place of its heap.
    pub fn form(&self, of_heaps: &Linear) -> Linear {
        let of_sum = of_heaps.slopes[self.replaced];
        let slopes = of_heaps.slopes.iter().zip(&self.weights);
        let mut slopes = slopes.map(|(slope, weight)| slope - weight * of_sum).collect_vec();
        slopes[self.replaced] = of_sum;
        Linear { constant: of_heaps.constant, slopes }
    }
}
