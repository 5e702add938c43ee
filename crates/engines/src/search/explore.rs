//! All that play can reach from some positions, as a graph, whether or not play ends.

use grundy_base::budget::Charge;
use grundy_base::error::Result;
use grundy_games::game::Shape;
use grundy_games::game::rulesets::Visitor;
use grundy_planner::{Context, Region};

use super::folds::entry;
use super::generator::{Generator, Splits, no_splits};
use super::memo::{Memo, State};
use super::pieces::Pieces;

/// The positions are numbered as they turn up.
pub struct Explored<'a> {
    /// For each position, and one past the last, where its options start among the `options`.
    pub starts: Vec<usize>,
    pub options: Vec<u32>,
    /// For each position, whether it lies past the horizon. Its options are then not listed.
    pub is_beyond: Vec<bool>,
    heaps: usize,
    /// End to end.
    positions: Vec<u64>,
    numbers: Memo<'a>,
    pieces: Pieces<'a>,
    charge: Charge<'a>,
}

impl<'a> Explored<'a> {
    /// `horizon` has the greatest size for each heap. One that splits may have no more pieces than that.
    pub fn new(
        context: &'a Context,
        shape: &'a Shape,
        wanted: &Region,
        horizon: &[u64],
    ) -> Result<Self> {
        let mut sides = wanted.ends();
        shape.graphs().for_each(|(heap, graph)| sides[heap] = graph.vertex_count());
        let mut explored = Self {
            starts: vec![0],
            options: Vec::new(),
            is_beyond: Vec::new(),
            heaps: sides.len(),
            positions: Vec::new(),
            numbers: Memo::new(context, &sides, wanted)?,
            pieces: Pieces::new(context),
            charge: context.budget.charge(),
        };
        wanted.try_for_each(|position| explored.number_for(position).map(drop))?;
        let mut generator = Generator::new(context, shape, sides.len(), Splits::AsPositions, &[]);
        let leaves: Vec<_> = shape.leaves().into_iter().map(Shape::heaps).collect();
        let mut pieces = Pieces::new(context);
        let mut position = Vec::new();
        while explored.is_beyond.len() < explored.positions.len() / explored.heaps {
            let number = explored.is_beyond.len();
            if number.is_multiple_of(1 << 10) {
                context.report("exploring", None)?;
            }
            explored.positions[number * explored.heaps..][..explored.heaps]
                .clone_into(&mut position);
            let is_past = |heaps: &Vec<usize>| {
                let sizes = pieces.on(heaps, &position);
                let is_too_large = sizes
                    .iter()
                    .zip(heaps.iter().cycle())
                    .any(|(&size, &heap)| size > horizon[heap]);
                is_too_large || (sizes.len() / heaps.len()) as u64 > horizon[heaps[0]].max(1)
            };
            let is_beyond = leaves.iter().any(is_past);
            if !is_beyond {
                generator.options(&mut pieces, &position, &mut explored)?;
            }
            explored.charge.push(&mut explored.is_beyond, is_beyond)?;
            explored.charge.push(&mut explored.starts, explored.options.len())?;
        }
        explored.pieces = pieces;
        Ok(explored)
    }

    fn number_for(&mut self, position: &[u64]) -> Result<u32> {
        if let Some(number) = self.numbers.get(position).entry() {
            return Ok(number);
        }
        let number = entry((self.positions.len() / self.heaps) as u64)?;
        self.numbers.set(position, State(number + State::SOLVED))?;
        self.charge.extend(&mut self.positions, position).map(|()| number)
    }

    /// None if play has not come there.
    pub fn number_of(&self, position: &[u64]) -> Option<usize> {
        self.numbers.get(position).entry().map(|number| number as usize)
    }

    /// The same for the position whose heaps have these pieces.
    pub fn number_of_pieces(&mut self, shape: &Shape, heaps: &[Vec<u64>]) -> Result<Option<usize>> {
        let position = self.pieces.position_of(shape, heaps)?;
        Ok(self.number_of(&position))
    }

    pub fn options_of(&self, number: usize) -> &[u32] {
        &self.options[self.starts[number]..self.starts[number + 1]]
    }
}

impl Visitor for Explored<'_> {
    fn option(&mut self, position: &[u64]) -> Result<()> {
        self.charge.budget().watch.poll_at(self.options.len() as u64)?;
        let number = self.number_for(position)?;
        self.charge.push(&mut self.options, number)
    }

    fn split(&mut self, _: &[u64]) -> Result<()> {
        no_splits()
    }
}
