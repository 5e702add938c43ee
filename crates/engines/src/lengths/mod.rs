//! The depth and the remoteness of a game of cones, without a visit to any option.
//!
//! Each follows from a position's *best* option: the deepest, or the quickest win and else the slowest loss. So the
//! argument of reach sets holds with one number in place of a set. For each cone, a position keeps the best of itself and
//! of what is kept one generator down, and its best option in the cone is what is kept one apex down.

pub mod tuning;

use std::cmp::Reverse;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::order::PutInOrder;
use grundy_games::expression::Quantity;
use grundy_games::game::{Cone, Convention};
use grundy_planner::{
    Block, Context, Engine, OFFSET_LIMIT, Offers, PerHeap, Region, Session, Sink, Tabulation, Task,
    offers_of, page_sides,
};

/// How good an option is. The better has the greater, and 0 stands for none.
type Merit = u32;

#[derive(Clone, Copy)]
enum Length {
    Depth,
    Remoteness(Convention),
}

impl Length {
    #[inline(always)]
    fn merit(self, length: u32) -> Merit {
        match self {
            Self::Remoteness(convention) if convention.is_lost_at(length) => Merit::MAX - length,
            _ => length + 1,
        }
    }

    /// Of a position whose best option has this merit.
    #[inline(always)]
    fn after(best: Merit) -> u32 {
        if u64::from(best) > OFFSET_LIMIT { Merit::MAX - best + 1 } else { best }
    }
}

pub struct Lengths {
    length: Length,
    /// The heap of each axis. The longest numbers the layers, and the next longest runs along the rows. A game of one
    /// heap has a single layer.
    heaps: Vec<Option<usize>>,
    sides: Vec<u64>,
    /// By axis, not by heap.
    cones: Vec<Cone>,
}

/// What one cone keeps: as many layers as its vectors reach back, and the present row.
struct Kept<'a> {
    cone: &'a Cone,
    ring: Vec<Merit>,
    layers: u64,
    row: Vec<Merit>,
    /// What its vectors take that stay within a row. The apexes rise.
    serial_apexes: Vec<usize>,
    serial_generator: Option<usize>,
}

fn layers_of(cone: &Cone) -> u64 {
    1 + cone.apexes.iter().chain(&cone.generators).map(|vector| vector[0]).fold(0, u64::max)
}

fn within_row(vector: &[u64]) -> Option<usize> {
    let (along, across) = vector.split_last()?;
    across.iter().all(|&amount| amount == 0).then_some(*along as usize)
}

impl<'a> Kept<'a> {
    fn new(cone: &'a Cone, sides: &[u64]) -> Self {
        let layers = layers_of(cone);
        Self {
            cone,
            ring: vec![0; (layers * sides[1..].iter().product::<u64>()) as usize],
            layers,
            row: vec![0; sides[sides.len() - 1] as usize],
            serial_apexes: cone.apexes.iter().filter_map(|apex| within_row(apex)).collect(),
            serial_generator: cone.generators.iter().find_map(|generator| within_row(generator)),
        }
    }

    /// Where the row that lies this vector before the one `at` starts in the ring, if there is such a row.
    fn start_of(&self, at: &[u64], vector: &[u64], strides: &[u64]) -> Option<usize> {
        let mut start = at[0].checked_sub(vector[0])? % self.layers * strides[0];
        for axis in 1..at.len() {
            start += at[axis].checked_sub(vector[axis])? * strides[axis];
        }
        Some(start as usize)
    }

    /// Raises `row` to what is kept one vector down, for each of them that leads to another row.
    fn gather<'v>(
        &self,
        vectors: impl Iterator<Item = &'v Vec<u64>>,
        at: &[u64],
        strides: &[u64],
        row: &mut [Merit],
    ) {
        for vector in vectors.filter(|vector| within_row(vector).is_none()) {
            if let Some(start) = self.start_of(at, vector, strides) {
                let cells = row[vector[at.len()] as usize..].iter_mut();
                cells.zip(&self.ring[start..]).for_each(|(best, &other)| *best = other.max(*best));
            }
        }
    }
}

impl Lengths {
    fn layer_cells(&self) -> f64 {
        self.sides[1..].iter().map(|&side| side as f64).product()
    }

    /// The number of layers that are delivered together, since they fill a page.
    fn layers_per_block(&self, task: &Tabulation) -> u64 {
        self.heaps[0].map_or(1, |heap| page_sides(&task.region)[heap])
    }

    /// `at` has each axis but the last. `best` becomes the row's results.
    fn solve_row(
        &self,
        context: &Context,
        kept: &mut [Kept],
        at: &[u64],
        strides: &[u64],
        best: &mut [u32],
    ) -> Result<()> {
        best.fill(0);
        for kept in &mut *kept {
            kept.gather(kept.cone.apexes.iter(), at, strides, best);
            let mut row = std::mem::take(&mut kept.row);
            row.fill(0);
            kept.gather(kept.cone.generators.iter(), at, strides, &mut row);
            kept.row = row;
        }
        for (cell, best) in best.iter_mut().enumerate() {
            context.budget.watch.poll_at(cell as u64)?;
            for kept in &*kept {
                let earlier =
                    kept.serial_apexes.iter().map_while(|&amount| cell.checked_sub(amount));
                *best = earlier.fold(*best, |best, earlier| best.max(kept.row[earlier]));
            }
            *best = Length::after(*best);
            let merit = self.length.merit(*best);
            for kept in &mut *kept {
                let earlier = kept.serial_generator.and_then(|amount| cell.checked_sub(amount));
                kept.row[cell] = earlier
                    .map_or(merit, |earlier| merit.max(kept.row[earlier]))
                    .max(kept.row[cell]);
            }
        }
        let nothing = PerHeap::from_elem(0, at.len());
        for kept in kept {
            let start =
                kept.start_of(at, &nothing, strides).expect("the row itself is in the ring");
            kept.ring[start..][..kept.row.len()].copy_from_slice(&kept.row);
        }
        Ok(())
    }

    fn deliver(
        &self,
        task: &Tabulation,
        slab: &Region,
        results: &[u32],
        sink: &dyn Sink,
    ) -> Result<()> {
        let mut region = task.region.clone();
        let mut strides = region.sides();
        for ((heap, range), stride) in self.heaps.iter().zip(&slab.0).zip(slab.strides()) {
            if let Some(heap) = *heap {
                region.0[heap] = range.clone();
                strides[heap] = stride;
            }
        }
        let block = Block { region, strides, base: 0, offsets: results };
        block.clipped(&task.region).map_or(Ok(()), |block| sink.block(&block))
    }
}

/// This engine as a strategy.
pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    offers_of(session, task, Lengths::for_task)
}

impl Lengths {
    fn for_task(context: &Context, task: &Tabulation) -> Option<Self> {
        if !context.shortcuts {
            return None;
        }
        let length = match task.quantity {
            Quantity::Depth => Length::Depth,
            Quantity::Remoteness => Length::Remoteness(context.convention),
            _ => return None,
        };
        let ends = task.region.ends();
        let cones = task
            .shape
            .cones(&ends)
            .filter(|_| !ends.is_empty() && task.region.greatest_depth() < OFFSET_LIMIT - 1)?;
        let mut heaps: Vec<_> = (0..ends.len()).map(Some).collect();
        heaps.order_by_key(|heap| Reverse(heap.map(|heap| ends[heap])));
        if heaps.len() == 1 {
            heaps.insert(0, None);
        }
        heaps[1..].rotate_left(1);
        let by_axis = |vector: &Vec<u64>| {
            heaps.iter().map(|heap| heap.map_or(0, |heap| vector[heap])).collect()
        };
        let cones = cones.iter().map(|cone| cone.mapped(by_axis)).collect();
        let sides = heaps.iter().map(|heap| heap.map_or(1, |heap| ends[heap])).collect();
        Some(Self { length, heaps, sides, cones })
    }
}

impl Engine for Lengths {
    fn name(&self, _: &Context) -> &'static str {
        "lengths"
    }

    fn cost(&self, _: &Context, task: &Tabulation) -> Cost {
        let terms: usize =
            self.cones.iter().map(|cone| 1 + cone.apexes.len() + cone.generators.len()).sum();
        let row_length = self.sides[self.sides.len() - 1] as f64;
        let per_cell = tuning::SECONDS_PER_CELL
            + terms as f64
                * (tuning::SECONDS_PER_TERM + tuning::SECONDS_PER_ROW_AND_TERM / row_length);
        let layers = self.cones.iter().map(|cone| 1 + layers_of(cone)).sum::<u64>()
            + self.layers_per_block(task);
        Cost {
            seconds: self.sides[0] as f64 * self.layer_cells() * per_cell,
            bytes: size_of::<Merit>() as f64 * layers as f64 * self.layer_cells(),
        }
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        let mut charge = context.budget.charge();
        charge.add(self.cost(context, task).bytes as usize)?;
        let mut kept: Vec<_> = self.cones.iter().map(|cone| Kept::new(cone, &self.sides)).collect();
        let mut slab = Region::from_sides(&self.sides);
        let height = self.layers_per_block(task);
        let mut results = Vec::new();
        for first in (0..self.sides[0]).step_by(height as usize) {
            context.report("reach sets", Some(first as f64 / self.sides[0] as f64))?;
            slab.0[0] = first..self.sides[0].min(first + height);
            let strides = slab.strides();
            results.resize(slab.cells() as usize, 0);
            let rows = Region(slab.0[..self.sides.len() - 1].into());
            let mut at = rows.origin();
            for (number, row) in
                (0..).zip(results.chunks_mut(self.sides[self.sides.len() - 1] as usize))
            {
                context.budget.watch.poll_at(number)?;
                self.solve_row(context, &mut kept, &at, &strides, row)?;
                rows.advance(&mut at);
            }
            self.deliver(task, &slab, &results, sink)?;
        }
        Ok(())
    }
}
