//! Rows in coordinates that have a [`WeightedSum`]. The moves are listed for the heaps, and each option is brought back.

use std::ops::Range;

use grundy_base::budget::Budget;
use grundy_base::error::Result;
use grundy_games::expression::Form;
use grundy_games::game::rulesets::{Fan, RowVisitor};
use grundy_planner::{PerHeap, Region};

use super::layout::Layout;
use super::moves::{Lister, Moves};
use super::sample::{sampled_position, turns_to_list};
use super::tuning;
use crate::weighted_sum::WeightedSum;

impl WeightedSum {
    /// The lightest that no move of a sample raises, with a box in its coordinates that holds all that play can reach.
    pub(super) fn for_moves(
        budget: &Budget,
        moves: &Moves,
        wanted: &Region,
    ) -> Option<(Self, Region)> {
        let heaps = wanted.0.len();
        let mut seen = Weighing {
            position: Vec::new(),
            all_weights: Self::all_weights(heaps),
            is_raised: vec![false; heaps],
        };
        let mut lister = moves.lister(budget);
        for number in 0..tuning::SAMPLES {
            let position = sampled_position(wanted, number);
            seen.position = position.iter().map(|size| size.start).collect();
            turns_to_list(&mut lister, &position, 0..1, &mut seen)?;
        }
        let corner = Vec::from_iter(wanted.0.iter().map(|range| range.end as i64 - 1));
        let weights = seen.all_weights.into_iter().next()?;
        let (sum, corner) = Self::new(weights, &|heap| seen.is_raised[heap], &corner)?;
        Some((sum, Region(corner.into_iter().map(|greatest| 0..greatest as u64 + 1).collect())))
    }

    /// Of the cells that have these coordinates.
    pub(super) fn heaps_at(&self, coordinates: &[Form]) -> PerHeap<Form> {
        let mut heaps = PerHeap::from(coordinates);
        heaps[self.replaced] = Form::default();
        let others = self.of(&heaps).and_then(|others| coordinates[self.replaced].minus(others));
        heaps[self.replaced] = others.expect("the box is far from an overflow");
        heaps
    }

    /// None at an overflow.
    fn of(&self, heaps: &[Form]) -> Option<Form> {
        let mut terms = heaps.iter().zip(&self.weights);
        terms.try_fold(Form::default(), |sum, (size, &weight)| sum.plus(size.times(weight)?))
    }

    pub(super) fn list(
        &self,
        of_heaps: &mut Lister,
        coordinates: &[Form],
        cells: Range<i64>,
        visitor: &mut dyn RowVisitor,
    ) -> Result<()> {
        let heaps = self.heaps_at(coordinates);
        let cells = heaps[self.replaced].natural_within(cells);
        if cells.is_empty() {
            return Ok(());
        }
        of_heaps.list(&heaps, cells, &mut Summing { sum: self, option: PerHeap::new(), visitor })
    }

    /// For reading: its strides become those of the heaps. Its one bound keeps out no position.
    pub(super) fn layout_of_heaps(&self, mut layout: Layout) -> Layout {
        let of_sum = std::mem::take(&mut layout.strides[self.replaced]);
        let strides = layout.strides.iter_mut().zip(&self.weights);
        strides.for_each(|(stride, weight)| *stride += weight * of_sum);
        Layout { bounds: Vec::new(), ..layout }
    }
}

struct Weighing {
    position: Vec<i64>,
    /// Those whose sum no move has raised so far.
    all_weights: Vec<Vec<i64>>,
    is_raised: Vec<bool>,
}

impl RowVisitor for Weighing {
    fn fan(&mut self, fan: Fan) -> Result<()> {
        for piece in fan.heaps.chunks(self.position.len()) {
            for turn in [0, fan.turns.start - 1] {
                let rise = |(size, from): (&Form, &i64)| {
                    i128::from(size.start - from) + i128::from(size.per_turn) * i128::from(turn)
                };
                let rises: PerHeap<_> = piece.iter().zip(&self.position).map(rise).collect();
                self.is_raised.iter_mut().zip(&rises).for_each(|(was, &rise)| *was |= rise > 0);
                self.all_weights.retain(|weights| {
                    let terms = weights.iter().zip(&rises);
                    terms.map(|(&weight, rise)| i128::from(weight) * rise).sum::<i128>() <= 0
                });
            }
        }
        Ok(())
    }

    fn picked(&mut self, fan: Fan, _: &[i64]) -> Result<()> {
        self.fan(fan)
    }

    fn fault(&mut self, _: i64) {}
}

/// Puts the sum in the place of its heap, in each piece of each option.
struct Summing<'a> {
    sum: &'a WeightedSum,
    option: PerHeap<Form>,
    visitor: &'a mut dyn RowVisitor,
}

impl Summing<'_> {
    /// Says no at an overflow, and then the cells have a fault.
    fn take_option(&mut self, fan: &Fan) -> bool {
        self.option.clear();
        self.option.extend_from_slice(fan.heaps);
        for piece in self.option.chunks_mut(self.sum.weights.len()) {
            let Some(sum) = self.sum.of(piece) else {
                fan.cells.clone().for_each(|cell| self.visitor.fault(cell));
                return false;
            };
            piece[self.sum.replaced] = sum;
        }
        true
    }
}

impl RowVisitor for Summing<'_> {
    fn fan(&mut self, fan: Fan) -> Result<()> {
        if !self.take_option(&fan) {
            return Ok(());
        }
        self.visitor.fan(Fan { heaps: &self.option, ..fan })
    }

    fn picked(&mut self, fan: Fan, turns: &[i64]) -> Result<()> {
        if !self.take_option(&fan) {
            return Ok(());
        }
        self.visitor.picked(Fan { heaps: &self.option, ..fan }, turns)
    }

    fn fault(&mut self, cell: i64) {
        self.visitor.fault(cell);
    }
}
