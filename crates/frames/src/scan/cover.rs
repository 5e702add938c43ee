//! Windows that hold every position of a ragged frame, and few of the indices that have none.
//!
//! With `0..30 a..30 b..30 c..30`, only one index in 24 has a position. So a box of indices is first trimmed to the longest
//! of its rows, and then cut while it is large or may still be mostly empty.

use grundy_games::expression::Expression;
use grundy_planner::Region;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::frame::Frame;

/// A box of so few cells is not worth cutting, and one with so few long sides is at least a sixth full.
const FEW_CELLS: u64 = 2048;
const FEW_SIDES: usize = 3;

/// A number, and a multiple of each earlier heap.
#[derive(Clone)]
struct Affine(i128, Vec<i128>);

impl Affine {
    fn of(expression: &Expression, heaps: usize) -> Option<Self> {
        let slopes =
            (0..heaps).map(|heap| Some(i32::try_from(expression.slope(heap)?).ok()?.into()));
        let slopes = slopes.collect::<Option<_>>()?;
        Some(Self(expression.evaluate(&vec![BigInt::ZERO; heaps]).ok()?.to_i64()?.into(), slopes))
    }

    fn less(&self, other: &Self) -> Self {
        Self(self.0 - other.0, self.1.iter().zip(&other.1).map(|(x, y)| x - y).collect())
    }

    /// The least and the greatest, from those of each heap.
    fn span(&self, heaps: &[[i128; 2]]) -> [i128; 2] {
        let end = |is_greatest: bool| {
            let terms = self
                .1
                .iter()
                .zip(heaps)
                .map(|(&slope, span)| slope * span[usize::from((slope > 0) == is_greatest)]);
            self.0 + terms.sum::<i128>()
        };
        [end(false), end(true)]
    }
}

/// How one heap follows from an index and the heaps before it.
struct HeapOf {
    first: Affine,
    /// Its dimension, and its step.
    range: Option<(usize, i128)>,
    /// Its last size, and how far that lies from the first.
    end: Option<(Affine, Affine)>,
}

pub struct Cover {
    heaps: Vec<HeapOf>,
    most_cells: u64,
    /// The last comes first.
    waiting: Vec<Region>,
}

impl Cover {
    /// None unless it would save much, and each axis is linear in the heaps before it.
    pub fn of(frame: &Frame, most_cells: u64) -> Option<Self> {
        let ragged = frame.dependents.iter().filter(|dependent| dependent.last.is_some()).count();
        if ragged < 2 || frame.hull.is_none() || frame.lists.iter().any(Option::is_some) {
            return None;
        }
        let heap_of = |heap: usize| {
            let dependent = frame.dependent(heap);
            let of = |end: Option<&Expression>| {
                end.map_or(Some(None), |end| Affine::of(end, heap).map(Some))
            };
            let mut first = of(dependent.and_then(|dependent| dependent.first.as_ref()))?
                .unwrap_or(Affine(0, vec![0; heap]));
            first.0 += i128::from(frame.origin.sizes[heap].to_i64()?);
            let end = of(dependent.and_then(|dependent| dependent.last.as_ref()))?
                .map(|last| (last.less(&first), last));
            let range = match frame.dimensions.binary_search(&heap) {
                Ok(dimension) => Some((dimension, frame.steps[dimension].to_i128()?)),
                Err(_) => None,
            };
            Some(HeapOf { first, range, end: end.map(|(length, last)| (last, length)) })
        };
        let heaps = (0..frame.names.len()).map(heap_of).collect::<Option<_>>()?;
        Some(Self { heaps, most_cells, waiting: vec![frame.indices()] })
    }

    /// About what share of the indices its windows hold, if each ragged axis is as in a simplex.
    pub fn share(&self) -> f64 {
        let sides = 1 + self.heaps.iter().filter(|heap| heap.end.is_some()).count();
        (FEW_SIDES + 1..=sides).map(|side| 1.0 / side as f64).product()
    }

    /// None if it has no position.
    fn trimmed(&self, mut window: Region) -> Option<Region> {
        let mut spans = Vec::new();
        for HeapOf { first, range, end } in &self.heaps {
            let [mut least, mut greatest] = first.span(&spans);
            // A negative heap is a fault, which must not be passed over.
            if least < 0 {
                return Some(window);
            }
            if let Some((dimension, step)) = *range {
                let indices = &mut window.0[dimension];
                if let Some((_, length)) = end {
                    let longest = u128::try_from(length.span(&spans)[1]).ok()? / step as u128 + 1;
                    indices.end = longest.min(indices.end.into()) as u64;
                }
                least += step * i128::from(indices.clone().next()?);
                greatest += step * i128::from(indices.end - 1);
            }
            greatest =
                end.as_ref().map_or(greatest, |(last, _)| greatest.min(last.span(&spans)[1]));
            spans.push([least, greatest.max(least)]);
        }
        Some(window)
    }
}

/// In the order of the indices.
impl Iterator for Cover {
    type Item = Region;

    fn next(&mut self) -> Option<Region> {
        loop {
            let window = self.waiting.pop()?;
            let Some(mut window) = self.trimmed(window) else { continue };
            let sides = window.sides();
            let is_full_enough = window.cells() <= FEW_CELLS
                || sides.iter().filter(|&&side| side > 1).count() <= FEW_SIDES;
            if is_full_enough && window.cells() <= self.most_cells {
                return Some(window);
            }
            let dimension =
                sides.iter().position(|&side| side > 1).expect("it has more than one cell");
            let middle = window.0[dimension].start + sides[dimension] / 2;
            let mut later = window.clone();
            later.0[dimension].start = middle;
            window.0[dimension].end = middle;
            self.waiting.extend([later, window]);
        }
    }
}
