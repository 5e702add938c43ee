//! One position of a game that theory cannot take apart, and the box around it that an engine may be given.

use std::ops::Range;

use grundy_base::error::{Error, Result};
use grundy_base::words::{approximate, rough};
use grundy_games::game::{Operator, Shape};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::region::Region;

/// How much smaller and how much larger a heap is in the positions that may be asked about next.
/// Whatever has to be computed is computed for them too.
#[derive(Clone, Copy, Default)]
pub struct Margin {
    pub below: u64,
    pub above: u64,
}

/// A part of a position as a game of its own, with its heaps numbered from 0.
#[derive(Clone)]
pub struct Leaf {
    pub shape: Shape,
    pub sizes: Vec<BigUint>,
    pub margins: Vec<Margin>,
}

impl Leaf {
    /// The part that `shape` covers. Merged Nim heaps become one, whose size and margins are the sums of theirs.
    /// `margins` may be empty, if only this position is asked about.
    pub fn new(shape: &Shape, sizes: &[BigUint], margins: &[Margin]) -> Self {
        let (shape, groups) = shape.standalone();
        let margin = |heaps: &Vec<usize>| {
            let margins = || heaps.iter().filter_map(|&heap| margins.get(heap));
            Margin {
                below: margins().map(|margin| margin.below).sum(),
                above: margins().map(|margin| margin.above).sum(),
            }
        };
        let sizes = groups.iter().map(|heaps| tokens_in(heaps, sizes)).collect();
        Self { shape, sizes, margins: groups.iter().map(margin).collect() }
    }

    /// The first position of a box, with the rest as its margins.
    pub fn of_box(shape: Shape, region: &Region) -> Self {
        let margin = |range: &Range<u64>| Margin { below: 0, above: range.end - range.start - 1 };
        let sizes = region.0.iter().map(|range| range.start.into()).collect();
        Self { shape, sizes, margins: region.0.iter().map(margin).collect() }
    }

    /// Whether its options are best asked about one by one: they lie in the box below it, for which there are engines.
    /// Near the start, those of a sequential compound or a pass are found sooner from the position itself.
    pub fn has_options_in_box(&self) -> bool {
        let are_near = self.sizes.iter().all(|size| size.to_u16().is_some());
        let is_in_turns =
            matches!(self.shape, Shape::Compound(Operator::Sequential | Operator::Passing, _));
        let may_leave_box = self.shape.has(|ruleset| !ruleset.only_lowers());
        !(may_leave_box || are_near && is_in_turns)
    }

    /// These of its heaps, in this order, as a position of another game.
    pub fn as_position_of(&self, shape: Shape, heaps: &[usize]) -> Self {
        Self {
            shape,
            sizes: heaps.iter().map(|&heap| self.sizes[heap].clone()).collect(),
            margins: heaps.iter().map(|&heap| self.margins[heap]).collect(),
        }
    }

    /// The positions within its margins.
    pub fn region(&self) -> Result<Region> {
        region_within(&self.sizes, self.margins.iter().copied())
    }
}

pub fn tokens_in(heaps: &[usize], sizes: &[BigUint]) -> BigUint {
    heaps.iter().map(|&heap| &sizes[heap]).sum()
}

/// The region of one position, if the engines can count that far.
pub fn region_at(sizes: &[BigUint]) -> Result<Region> {
    region_within(sizes, std::iter::repeat(Margin::default()))
}

/// The positions within these margins of `sizes`, if the engines can count that far.
pub fn region_within(sizes: &[BigUint], margins: impl Iterator<Item = Margin>) -> Result<Region> {
    let range = |(size, margin): (&BigUint, Margin)| {
        let size = u64::try_from(size).ok()?;
        Some(size.saturating_sub(margin.below)..size.checked_add(margin.above)?.checked_add(1)?)
    };
    let ranges = sizes.iter().zip(margins).map(range).collect::<Option<_>>();
    ranges.and_then(Region::checked).ok_or_else(|| {
        let positions = rough(sizes.iter().map(|size| approximate(size) + 1.0).product());
        Error::too_large(format!(
            "this would take computing through {positions} positions, and the engines stop at heaps of 2^62"
        ))
    })
}
