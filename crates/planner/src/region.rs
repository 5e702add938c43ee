//! Boxes of positions, and walks through them.

use std::ops::Range;

use grundy_games::game::rulesets::HEAP_LIMIT;
use smallvec::{SmallVec, smallvec};

/// A region is dense if the box below it has no more than this many cells for each of its own.
pub const CELLS_PER_WANTED_CELL: f64 = 8.0;

/// One item for each heap. Regions are made for every page, so those of a few heaps need no allocation.
pub type PerHeap<T = u64> = SmallVec<[T; 4]>;

/// A box of positions: one non-empty range for each heap.
///
/// The solver makes sure that the heaps of a position sum to less than 2^62 and that the number of
/// cells fits 64 bits, so arithmetic on either cannot wrap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region(pub PerHeap<Range<u64>>);

impl Region {
    pub fn from_sides(sides: &[u64]) -> Self {
        Self(sides.iter().map(|&side| 0..side).collect())
    }

    /// None if the region breaks the limits above.
    pub fn checked(ranges: PerHeap<Range<u64>>) -> Option<Self> {
        let depth: u128 = ranges.iter().map(|range| u128::from(range.end)).sum();
        ranges.iter().try_fold(2u64, |cells, range| cells.checked_mul(range.end - range.start))?;
        (depth < HEAP_LIMIT.into()).then_some(Self(ranges))
    }

    /// The region of one position.
    pub fn at(position: &[u64]) -> Self {
        Self(position.iter().map(|&size| size..size + 1).collect())
    }

    /// The least region that holds both.
    pub fn hull(&self, other: &Self) -> Self {
        Self(
            self.0
                .iter()
                .zip(&other.0)
                .map(|(x, y)| x.start.min(y.start)..x.end.max(y.end))
                .collect(),
        )
    }

    pub fn origin(&self) -> PerHeap {
        self.0.iter().map(|range| range.start).collect()
    }

    /// Whether it fills so much of the box below it that a search from its positions could save little.
    pub fn is_dense(&self) -> bool {
        let below: f64 = self.0.iter().map(|range| range.end as f64).product();
        below <= CELLS_PER_WANTED_CELL * self.cells() as f64
    }

    /// One more than the greatest size of each heap.
    pub fn ends(&self) -> Vec<u64> {
        self.0.iter().map(|range| range.end).collect()
    }

    pub fn sides(&self) -> PerHeap {
        self.0.iter().map(|range| range.end - range.start).collect()
    }

    pub fn cells(&self) -> u64 {
        self.0.iter().map(|range| range.end - range.start).product()
    }

    /// The sum of the heaps at the first cell.
    pub fn least_depth(&self) -> u64 {
        self.0.iter().map(|range| range.start).sum()
    }

    /// The sum of the heaps at the last cell.
    pub fn greatest_depth(&self) -> u64 {
        self.0.iter().map(|range| range.end - 1).sum()
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(x, y)| x.start <= y.start && y.end <= x.end)
    }

    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let overlaps =
            self.0.iter().zip(&other.0).map(|(x, y)| x.start.max(y.start)..x.end.min(y.end));
        overlaps.map(|range| (!range.is_empty()).then_some(range)).collect::<Option<_>>().map(Self)
    }

    /// The region whose heaps are the sums of these groups of heaps.
    pub fn merged(&self, groups: &[Vec<usize>]) -> Self {
        let add = |sum: Range<u64>, &heap: &usize| {
            sum.start + self.0[heap].start..sum.end + self.0[heap].end - 1
        };
        Self(groups.iter().map(|heaps| heaps.iter().fold(0..1, add)).collect())
    }

    /// The strides of the region laid out with its last heap fastest.
    pub fn strides(&self) -> PerHeap {
        let mut strides: PerHeap = smallvec![1; self.0.len()];
        for heap in (1..self.0.len()).rev() {
            strides[heap - 1] = strides[heap] * (self.0[heap].end - self.0[heap].start);
        }
        strides
    }

    /// Where `inner` starts when this region is laid out by `strides`.
    pub fn offset_of(&self, inner: &Self, strides: &[u64]) -> u64 {
        self.0
            .iter()
            .zip(&inner.0)
            .zip(strides)
            .map(|((outer, inner), stride)| (inner.start - outer.start) * stride)
            .sum()
    }

    /// Where `position` stands when this region is laid out by `strides`.
    #[inline]
    pub fn number_of(&self, position: &[u64], strides: &[u64]) -> u64 {
        self.0
            .iter()
            .zip(position)
            .zip(strides)
            .map(|((range, size), stride)| (size - range.start) * stride)
            .sum()
    }

    /// The position that stands at `number`, last heap fastest.
    pub fn position_at(&self, number: u64) -> PerHeap {
        let mut position = PerHeap::from_elem(0, self.0.len());
        let mut rest = number;
        for (size, range) in position.iter_mut().zip(&self.0).rev() {
            let side = range.end - range.start;
            *size = range.start + rest % side;
            rest /= side;
        }
        position
    }

    /// The last position, and for a later number one that looks random.
    pub fn scattered(&self, number: u64) -> PerHeap {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let mut state = number;
        let size = |range: &Range<u64>| {
            state = (state ^ state >> 29).wrapping_mul(GOLDEN_RATIO);
            let back = (u128::from(state) * u128::from(range.end - range.start)) >> u64::BITS;
            range.end - 1 - back as u64
        };
        self.0.iter().map(size).collect()
    }

    /// Moves `position` to the next cell, last heap fastest. After the last cell it starts over and says no.
    pub fn advance(&self, position: &mut [u64]) -> bool {
        for (size, range) in position.iter_mut().zip(&self.0).rev() {
            *size += 1;
            if *size < range.end {
                return true;
            }
            *size = range.start;
        }
        false
    }

    pub fn try_for_each<E>(&self, mut visit: impl FnMut(&[u64]) -> Result<(), E>) -> Result<(), E> {
        let mut position = self.origin();
        loop {
            visit(&position)?;
            if !self.advance(&mut position) {
                return Ok(());
            }
        }
    }

    /// The pages that the region meets, when space is cut into pages with these sides.
    pub fn pages(&self, sides: &[u64]) -> Self {
        Self(
            self.0
                .iter()
                .zip(sides)
                .map(|(range, side)| range.start / side..range.end.div_ceil(*side))
                .collect(),
        )
    }

    /// The region's share of one of its [`pages`](Self::pages).
    pub fn page(&self, page: &[u64], sides: &[u64]) -> Self {
        let share = |((range, page), side): ((&Range<u64>, &u64), &u64)| {
            range.start.max(page * side)..range.end.min((page + 1) * side)
        };
        Self(self.0.iter().zip(page).zip(sides).map(share).collect())
    }
}

/// Walks a box in `N` layouts at once, last axis fastest, in runs as long as all the layouts allow.
/// `visit` gets each layout's offset at the start of the run, the run's length, and each layout's step.
#[inline(always)]
pub fn for_each_run<const N: usize>(
    sides: &[u64],
    strides: [&[u64]; N],
    mut visit: impl FnMut([usize; N], usize, [usize; N]),
) {
    let mut axes: PerHeap<(usize, [usize; N])> = PerHeap::new();
    for (axis, &side) in sides.iter().enumerate().filter(|(_, side)| **side > 1) {
        let side = side as usize;
        let steps = strides.map(|strides| strides[axis] as usize);
        // An axis that follows on from the one outside it in every layout is merged with it.
        match axes.last_mut() {
            Some(outer) if outer.1 == steps.map(|step| step * side) => {
                *outer = (outer.0 * side, steps)
            }
            _ => axes.push((side, steps)),
        }
    }
    // The two innermost axes get loops of their own. A box that lacks one has it with a length of 1.
    let (length, steps) = axes.pop().unwrap_or((1, [1; N]));
    let (runs, run_strides) = axes.pop().unwrap_or((1, [0; N]));
    let mut index: PerHeap<usize> = smallvec![0; axes.len()];
    loop {
        let mut starts: [usize; N] = std::array::from_fn(|n| {
            index.iter().zip(&axes).map(|(i, (_, strides))| i * strides[n]).sum()
        });
        for _ in 0..runs {
            visit(starts, length, steps);
            starts = std::array::from_fn(|n| starts[n] + run_strides[n]);
        }
        let Some(axis) = (0..axes.len()).rfind(|&axis| index[axis] + 1 < axes[axis].0) else {
            return;
        };
        index[axis] += 1;
        index[axis + 1..].fill(0);
    }
}

/// As the axes are typed.
impl std::fmt::Display for Region {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&grundy_base::words::joined(
            self.0.iter().map(|range| format!("{}..{}", range.start, range.end - 1)),
            " ",
        ))
    }
}
