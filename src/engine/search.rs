//! The definition itself: a memoised walk over every option, for any game and quantity.
//!
//! It keeps its own stack, so a long play cannot overflow the thread's.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Block, Charge, Context, Cost, Region, Sink, page_sides};
use crate::error::{Error, Result};
use crate::game::{Operator, Quantity, Shape};

/// All that the search needs to know of a game.
pub trait Rules {
    /// Calls `push` on each option of `position`.
    fn options(&self, position: &[u64], push: &mut dyn FnMut(&[u64])) -> Result<()>;
}

impl Rules for Shape {
    fn options(&self, position: &[u64], push: &mut dyn FnMut(&[u64])) -> Result<()> {
        self.for_each_option(&mut position.to_vec(), &mut |option| push(option));
        Ok(())
    }
}

pub fn run(
    context: &Context,
    shape: &Shape,
    region: &Region,
    quantity: &Quantity,
    sink: &dyn Sink,
) -> Result<()> {
    let heaps = region.0.len();
    let mut search = Search::new(context, shape, heaps, positions(region));
    let beside_nim =
        Shape::Compound(Operator::Selective, vec![shape.clone(), Shape::Nim(vec![heaps])]);
    let mut search_beside_nim = Search::new(context, &beside_nim, heaps + 1, f64::INFINITY);
    let mut result = |position: &[u64]| {
        let Known { value, depth } = search.solve(position)?;
        Ok(match quantity {
            Quantity::Value => value,
            Quantity::Outcome => value.min(1),
            Quantity::Depth => depth,
            Quantity::Deficit => depth - value,
            Quantity::Threshold => {
                let mut auxiliary = 0;
                while search_beside_nim.solve(&[position, &[auxiliary.into()]].concat())?.value
                    != auxiliary + depth
                {
                    auxiliary += 1;
                }
                auxiliary
            }
        })
    };
    let sides = page_sides(region);
    region.pages(&sides).try_for_each(|page| {
        let page = region.page(page, &sides);
        let mut offsets = Vec::new();
        page.try_for_each(|position| result(position).map(|result| offsets.push(result)))?;
        sink.block(&Block { strides: page.strides(), region: page, base: 0, offsets: &offsets })
    })
}

pub fn cost(shape: &Shape, region: &Region, quantity: &Quantity) -> Cost {
    /// The mean number of options, plus one.
    fn branching(shape: &Shape, region: &Region) -> f64 {
        match shape {
            Shape::Nim(heaps) => (region.0[heaps[0]].end + 1) as f64 / 2.0,
            Shape::Compound(Operator::Disjunctive, parts) => {
                1.0 + parts.iter().map(|part| branching(part, region) - 1.0).sum::<f64>()
            }
            Shape::Compound(Operator::Selective, parts) => {
                parts.iter().map(|part| branching(part, region)).product()
            }
        }
    }
    // Thresholds run to about a quarter of the depth.
    let layers = if *quantity == Quantity::Threshold {
        1.0 + region.greatest_depth() as f64 / 4.0
    } else {
        1.0
    };
    let positions = positions(region) * layers;
    Cost {
        seconds: positions * branching(shape, region) * (1.0 + layers) / 2.0 * 2e-8,
        bytes: positions * 1.5 * (8 * region.0.len() + 16) as f64,
    }
}

/// How many positions can be reached from the region.
fn positions(region: &Region) -> f64 {
    region.0.iter().map(|range| range.end as f64).product()
}

/// Both are less than the number of positions solved, which is held below 2^31.
#[derive(Clone, Copy)]
struct Known {
    value: u32,
    depth: u32,
}

struct Search<'a> {
    context: &'a Context<'a>,
    rules: &'a dyn Rules,
    heaps: usize,
    expected_positions: f64,
    hasher: DefaultHashBuilder,
    /// Finds a solved position's number, which is its place in `positions` and in `known`.
    numbers: HashTable<u32>,
    positions: Vec<u64>,
    known: Vec<Known>,
    charge: Charge<'a>,
}

impl<'a> Search<'a> {
    fn new(
        context: &'a Context,
        rules: &'a dyn Rules,
        heaps: usize,
        expected_positions: f64,
    ) -> Self {
        Self {
            context,
            rules,
            heaps,
            expected_positions,
            hasher: DefaultHashBuilder::default(),
            numbers: HashTable::new(),
            positions: Vec::new(),
            known: Vec::new(),
            charge: context.budget.charge(),
        }
    }

    fn solve(&mut self, start: &[u64]) -> Result<Known> {
        let mut stack = start.to_vec();
        let mut position = Vec::new();
        let mut values = Vec::new();
        loop {
            let top = stack.len() - self.heaps;
            position.clear();
            position.extend(&stack[top..]);
            if let Some(known) = self.find(&position) {
                if top == 0 {
                    return Ok(known);
                }
                stack.truncate(top);
                continue;
            }
            values.clear();
            let mut depth = 0;
            self.rules.options(&position, &mut |option| match self.find(option) {
                Some(known) => {
                    values.push(known.value);
                    depth = depth.max(known.depth + 1);
                }
                None => stack.extend(option.iter().rev()),
            })?;
            // The options that were listed first are the smallest. Taking them first keeps the stack short.
            let unsolved = &mut stack[top + self.heaps..];
            unsolved.reverse();
            if unsolved.is_empty() {
                self.insert(&position, Known { value: mex(&values), depth })?;
            }
            let words = stack.capacity() + self.positions.capacity() + self.known.capacity();
            self.charge.set(8 * words + self.numbers.allocation_size())?;
            let fraction = self.known.len() as f64 / self.expected_positions;
            self.context
                .report("searching", self.expected_positions.is_finite().then_some(fraction))?;
        }
    }

    fn find(&self, position: &[u64]) -> Option<Known> {
        let matches = |&number: &u32| {
            self.positions[number as usize * self.heaps..].iter().zip(position).all(|(x, y)| x == y)
        };
        self.numbers
            .find(self.hasher.hash_one(position), matches)
            .map(|&number| self.known[number as usize])
    }

    fn insert(&mut self, position: &[u64], known: Known) -> Result<()> {
        let number = i32::try_from(self.known.len())
            .map_err(|_| Error::too_large("a search holds at most 2^31 positions"))?;
        self.positions.extend(position);
        self.known.push(known);
        let hash = |&number: &u32| {
            self.hasher.hash_one(&self.positions[number as usize * self.heaps..][..self.heaps])
        };
        self.numbers.insert_unique(self.hasher.hash_one(position), number as u32, hash);
        Ok(())
    }
}

/// The least number that is not among `values`.
fn mex(values: &[u32]) -> u32 {
    let mut seen = vec![false; values.len()];
    for &value in values {
        if let Some(seen) = seen.get_mut(value as usize) {
            *seen = true;
        }
    }
    seen.iter().take_while(|&&seen| seen).count() as u32
}
