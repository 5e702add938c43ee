//! Where each position of the box stands in the table, and which lines it lies on.

use std::ops::Range;

use grundy_games::expression::{Form, Linear};
use grundy_planner::{PerHeap, Region};

use super::tuning;

/// A place along a line then fits 32 bits, with its sign.
const LONGEST_SIDE: u64 = i32::MAX as u64;
/// No memory holds a bit for each of this many.
const MOST_CELLS: u64 = 1 << 46;

pub struct Layout {
    /// The heaps, the slowest first. The last runs along the rows.
    pub order: Vec<usize>,
    pub sides: Vec<u64>,
    /// What one token of each heap adds to a position's *index* in the table.
    pub strides: Vec<i64>,
    pub cells: u64,
    pub directions: Vec<Direction>,
    /// A position at which one of these is negative is left unknown.
    pub bounds: Vec<Linear>,
}

impl Layout {
    /// None if the box is too large. A step whose lines are too many to keep gets no direction.
    pub fn new(order: &[usize], sides: &[u64], steps: &[Vec<i64>]) -> Option<Self> {
        let mut strides = vec![0; sides.len()];
        let mut cells = 1u64;
        for &heap in order.iter().rev() {
            strides[heap] = cells as i64;
            cells = cells.checked_mul(sides[heap]).filter(|&cells| cells <= MOST_CELLS)?;
        }
        let directions = steps.iter().filter_map(|step| Direction::new(order, sides, step));
        sides.iter().all(|&side| side <= LONGEST_SIDE).then(|| Self {
            order: order.to_vec(),
            sides: sides.to_vec(),
            strides,
            cells,
            bounds: Vec::new(),
            directions: directions.filter(|direction| direction.lines as u64 <= cells).collect(),
        })
    }

    /// Those of the cells in which these heaps keep to the bounds at each of the turns. None at an overflow.
    pub fn within_bounds(
        &self,
        heaps: &[Form],
        turns: Form,
        cells: Range<i64>,
    ) -> Option<Range<i64>> {
        self.bounds.iter().try_fold(cells, |cells, bound| {
            let mut terms = heaps.iter().zip(&bound.slopes).filter(|(_, slope)| **slope != 0);
            let form = terms.try_fold(Form::number(bound.constant), |sum, (size, &slope)| {
                sum.plus(size.times(slope)?)
            })?;
            let least = if form.per_turn < 0 { form.last_turn(turns)? } else { form };
            Some(least.natural_within(cells))
        })
    }

    pub fn row_heap(&self) -> usize {
        self.order[self.order.len() - 1]
    }

    pub fn longest_segment(&self) -> u64 {
        let has_many_rows = self.cells / self.row_length() >= tuning::ROWS_WORTH_KEEPING_WHOLE;
        tuning::LONGEST_SEGMENT.max(if has_many_rows { self.row_length() } else { 0 })
    }

    pub fn row_length(&self) -> u64 {
        self.sides[self.row_heap()]
    }

    pub fn position_at(&self, index: u64) -> PerHeap {
        self.sides
            .iter()
            .zip(&self.strides)
            .map(|(side, &stride)| index / stride as u64 % side)
            .collect()
    }

    /// The strides of a region whose heaps are in the same order.
    pub fn strides_of(&self, region: &Region) -> PerHeap {
        let mut strides = region.sides();
        let mut cells = 1;
        for &heap in self.order.iter().rev() {
            cells *= std::mem::replace(&mut strides[heap], cells);
        }
        strides
    }
}

/// The lines that run by one step, such as the diagonals of a square.
///
/// One heap that the step changes is the *pivot*. A position's *place* along its line is the number of steps that make
/// up its pivot heap. To go back that many steps leads to the same point from everywhere on the line, perhaps outside the
/// box, and the line's number is that of this point.
pub struct Direction {
    pub step: Vec<i64>,
    pub lines: usize,
    pivot: usize,
    /// What each heap of that point adds to the number, and what makes the least number 0.
    strides: Vec<i64>,
    offset: i64,
}

impl Direction {
    fn new(order: &[usize], sides: &[u64], step: &[i64]) -> Option<Self> {
        let changed = order.iter().copied().filter(|&heap| step[heap] != 0);
        let pivot = changed.min_by_key(|&heap| step[heap].abs())?;
        let last_place = (sides[pivot] - 1) as i64 / step[pivot];
        let mut strides = vec![0; sides.len()];
        let mut offset = 0;
        let mut lines = 1i64;
        for &heap in order.iter().rev() {
            let gone_back = if heap == pivot { 0 } else { step[heap].checked_mul(last_place)? };
            let side = if heap == pivot { step[heap].abs() } else { sides[heap] as i64 };
            strides[heap] = lines;
            lines = lines.checked_mul(side.checked_add(gone_back.abs())?)?;
            offset += gone_back.max(0) * strides[heap];
        }
        Some(Self { step: step.to_vec(), lines: lines as usize, pivot, strides, offset })
    }

    /// The line of a position in the box, and its place there.
    #[inline]
    pub fn locate(&self, size_of: impl Fn(usize) -> i64) -> (i64, i64) {
        let place = match self.step[self.pivot] {
            1 => size_of(self.pivot),
            by => size_of(self.pivot) / by,
        };
        let of_heap = |heap: usize| (size_of(heap) - place * self.step[heap]) * self.strides[heap];
        (self.offset + (0..self.step.len()).map(of_heap).sum::<i64>(), place)
    }

    /// Whether line and place change by fixed amounts, for positions whose heaps change by these.
    pub fn is_even_under(&self, change_of: impl Fn(usize) -> i64) -> bool {
        change_of(self.pivot) % self.step[self.pivot] == 0
    }
}
