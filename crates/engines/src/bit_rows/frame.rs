//! Coordinates in which every move leads to an earlier position.
//!
//! Mostly they are the heaps in some order. Where the moves pass tokens back and forth, one of those gives way to a [`WeightedSum`].
//!
//! [Strips](super::strips) need a further coordinate that no move raises. Where there is none, the last one is *skewed*: it gains a multiple of the sum.

use std::ops::Range;

use grundy_base::order::Ordered;
use grundy_games::expression::Linear;
use grundy_games::game::GuardedCone;
use grundy_planner::Region;
use itertools::Itertools;
use num_integer::Integer;

use crate::weighted_sum::WeightedSum;

const GREATEST_SKEW: i64 = 4;
/// These keep every product of a form far from an overflow.
const LONGEST_SIDE: u64 = 1 << 31;
const STEEPEST_SLOPE: u64 = 1 << 16;

pub struct Frame {
    /// The heap that each coordinate stands for, the slowest first. The last runs along the rows.
    pub heaps: Vec<usize>,
    pub sides: Vec<i64>,
    /// How many times the sum is added to the last coordinate.
    pub skew: i64,
    sum: Option<WeightedSum>,
}

impl Frame {
    /// It holds all that play can reach from below `ends`.
    pub fn new(moves: &[GuardedCone], ends: &[u64]) -> Option<Self> {
        let vectors =
            moves.iter().flat_map(|it| it.generators.iter().chain([&it.apex])).collect_vec();
        let slopes = moves.iter().flat_map(|it| &it.guards).flat_map(|guard| &guard.slopes);
        let is_tame = ends.iter().all(|&end| end <= LONGEST_SIDE)
            && slopes.into_iter().all(|slope| slope.unsigned_abs() < STEEPEST_SLOPE)
            && vectors.iter().copied().flatten().all(|entry| entry.unsigned_abs() < LONGEST_SIDE);
        let corner = is_tame.then(|| ends.iter().map(|&end| end as i64 - 1).collect_vec())?;
        let heaps = ends.len();

        let is_raised = |heap: usize| vectors.iter().any(|vector| vector[heap] < 0);
        if !(0..heaps).any(is_raised) {
            return Self::ordered(None, corner, &vectors);
        }
        let mut all_weights = WeightedSum::all_weights(heaps);
        all_weights.retain(|weights| vectors.iter().all(|vector| dot(weights, vector) >= 0));
        all_weights.into_iter().find_map(|weights| {
            let (sum, corner) = WeightedSum::new(weights, &is_raised, &corner)?;
            Some(Self::ordered(Some(sum), corner, &vectors)?.skewed_for_strips(&vectors))
        })
    }

    fn skewed_for_strips(mut self, vectors: &[&Vec<i64>]) -> Self {
        let vectors = vectors.iter().map(|vector| self.vector(vector)).collect_vec();
        let last = self.sides.len() - 1;
        let can_be_cut = |cut: usize, skew: i64| {
            cut > 0 && vectors.iter().all(|vector| vector[cut] + skew * vector[0] >= 0)
        };
        if !can_be_cut(last - 1, 0) {
            // Where no skew will do, there is one strip.
            self.skew = (0..=GREATEST_SKEW).find(|&skew| can_be_cut(last, skew)).unwrap_or(0);
            self.sides[last] += self.skew * (self.sides[0] - 1);
        }
        self
    }

    /// The slowest coordinate must be one that no move raises. A move that lowers it is then in order whatever else it does. Where
    /// there is a choice, the longest goes last.
    fn ordered(sum: Option<WeightedSum>, corner: Vec<i64>, vectors: &[&Vec<i64>]) -> Option<Self> {
        let unordered =
            Self { heaps: (0..corner.len()).collect(), sides: Vec::new(), skew: 0, sum };
        let mut vectors = vectors.iter().map(|vector| unordered.vector(vector)).collect_vec();
        let is_sum = |heap| unordered.sum.as_ref().is_some_and(|sum| sum.replaced == heap);
        let mut left =
            (0..corner.len()).ordered_by_key(|&heap| (!is_sum(heap), corner[heap])).collect_vec();
        let mut heaps = Vec::new();
        while !left.is_empty() {
            let heap = left.remove(
                left.iter().position(|&heap| vectors.iter().all(|vector| vector[heap] >= 0))?,
            );
            vectors.retain(|vector| vector[heap] == 0);
            heaps.push(heap);
        }
        // What is left takes nothing, and so is a cycle.
        let sides = heaps.iter().map(|&heap| corner[heap] + 1).collect();
        vectors.is_empty().then_some(Self { heaps, sides, ..unordered })
    }

    pub fn row_length(&self) -> i64 {
        self.sides[self.sides.len() - 1]
    }

    pub fn outer_sides(&self) -> &[i64] {
        &self.sides[..self.sides.len() - 1]
    }

    /// Whether some position could take a vector in these coordinates.
    pub fn has_room_for(&self, vector: &[i64]) -> bool {
        vector.iter().zip(&self.sides).all(|(entry, side)| entry.abs() < *side)
    }

    /// In these coordinates.
    pub fn vector(&self, of_heaps: &[i64]) -> Vec<i64> {
        let entry = |&heap: &usize| match &self.sum {
            Some(sum) if sum.replaced == heap => dot(&sum.weights, of_heaps),
            _ => of_heaps[heap],
        };
        let mut vector = self.heaps.iter().map(entry).collect_vec();
        vector[self.heaps.len() - 1] += self.skew * vector[0];
        vector
    }

    /// The same form, in these coordinates.
    pub fn form(&self, of_heaps: &Linear) -> Linear {
        let form = self.sum.as_ref().map_or_else(|| of_heaps.clone(), |sum| sum.form(of_heaps));
        let mut slopes = self.heaps.iter().map(|&heap| form.slopes[heap]).collect_vec();
        slopes[0] -= self.skew * slopes[self.heaps.len() - 1];
        Linear { constant: of_heaps.constant, slopes }
    }

    /// The cells that hold a position.
    pub fn positions(&self) -> Guard {
        let size = |heap| Linear::unknown(heap, self.heaps.len());
        self.guard(&(0..self.heaps.len()).map(size).collect_vec())
    }

    pub fn within(&self, region: &Region) -> Guard {
        let ends = region.0.iter().enumerate().flat_map(|(heap, range)| {
            let size = Linear::unknown(heap, self.heaps.len());
            let room = Linear {
                constant: range.end as i64 - 1,
                slopes: size.slopes.iter().map(|slope| -slope).collect(),
            };
            [Linear { constant: -(range.start as i64), ..size }, room]
        });
        self.guard(&ends.collect_vec())
    }

    /// Where none of these forms in the heaps is negative. Those that always hold are left out.
    pub fn guard(&self, forms: &[Linear]) -> Guard {
        let may_fail = |form: &Linear| {
            let falls =
                form.slopes.iter().zip(&self.sides).map(|(slope, side)| slope.min(&0) * (side - 1));
            form.constant + falls.sum::<i64>() < 0
        };
        let forms = forms.iter().map(|form| self.form(form)).filter(may_fail).collect();
        Guard { forms, row_length: self.row_length() }
    }
}

pub struct Guard {
    pub forms: Vec<Linear>,
    row_length: i64,
}

impl Guard {
    /// Those of a row at which it holds. They lie together.
    #[inline(always)]
    pub fn cells(&self, row: &[i64]) -> Range<i64> {
        let mut cells = 0..self.row_length;
        for form in &self.forms {
            let at_start = form.constant + dot(row, &form.slopes);
            match form.slopes[row.len()] {
                0 if at_start < 0 => return 0..0,
                0 => {}
                1 => cells.start = cells.start.max(-at_start),
                -1 => cells.end = cells.end.min(at_start + 1),
                slope @ 2.. => {
                    cells.start = cells.start.max(-Integer::div_floor(&at_start, &slope))
                }
                slope => cells.end = cells.end.min(Integer::div_floor(&at_start, &-slope) + 1),
            }
        }
        cells
    }
}

/// As far as the shorter goes.
#[inline(always)]
pub fn dot(x: &[i64], y: &[i64]) -> i64 {
    match (x, y) {
        // A row of most tables has one coordinate, and a loop would take far longer.
        ([x], [y, ..]) => x * y,
        _ => x.iter().zip(y).map(|(x, y)| x * y).sum(),
    }
}
