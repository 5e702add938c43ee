//! The definition: a walk over every option, on a stack of its own.

use grundy_base::budget::Charge;
use grundy_base::error::{Error, Result};
use grundy_base::order::{Ordered, distinct};
use grundy_base::words::joined;
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_games::game::rulesets::Visitor;
use grundy_planner::{Context, PerHeap};
use hashbrown::HashMap;
use itertools::Itertools;

use crate::search::generator::{Generator, Splits, no_splits};
use crate::search::pieces::Pieces;

/// With the room in which the table grows.
const BYTES_PER_POSITION: usize = 160;

pub struct Walk<'a> {
    context: &'a Context,
    /// The parts of a sum, each with how many of its options may be forbidden.
    parts: Vec<(Generator<'a>, u32)>,
    pieces: Pieces<'a>,
    /// 1 for outcomes.
    greatest: u32,
    /// None while a position waits for its options.
    memo: HashMap<PerHeap, Option<u32>>,
    charge: Charge<'a>,
}

struct Options<'a> {
    list: Vec<PerHeap>,
    charge: Charge<'a>,
}

impl<'a> Walk<'a> {
    pub fn new(
        context: &'a Context,
        parts: &'a [(Shape, u32)],
        heaps: usize,
        quantity: &Quantity,
    ) -> Self {
        let generator = |shape| Generator::new(context, shape, heaps, Splits::AsPositions, &[]);
        Self {
            context,
            parts: parts.iter().map(|(shape, forbidden)| (generator(shape), *forbidden)).collect(),
            pieces: Pieces::new(context),
            greatest: if *quantity == Quantity::Outcome { 1 } else { u32::MAX },
            memo: HashMap::new(),
            charge: context.budget.charge(),
        }
    }

    pub fn solve_pieces(&mut self, shape: &Shape, heaps: &[Vec<u64>]) -> Result<u32> {
        let position = self.pieces.position_of(shape, heaps)?;
        self.solve(&position)
    }

    pub fn solve(&mut self, start: &[u64]) -> Result<u32> {
        let mut stack = vec![PerHeap::from_slice(start)];
        let mut charge = self.context.budget.charge();
        while let Some(position) = stack.last().cloned() {
            if self.memo.get(&position).is_some_and(Option::is_some) {
                stack.pop();
                continue;
            }
            if self.memo.insert(position.clone(), None).is_none() {
                self.charge.add(BYTES_PER_POSITION + size_of_val(start))?;
                self.context.report("searching", None)?;
            }
            let waiting = stack.len();
            // The values that the player to move can reach, whatever is forbidden.
            let mut sure = Vec::new();
            for (generator, forbidden) in &mut self.parts {
                let mut options =
                    Options { list: Vec::new(), charge: self.context.budget.charge() };
                generator.options(&mut self.pieces, &position, &mut options)?;
                let mut values = Vec::new();
                for option in options.list.into_iter().ordered().rev().dedup() {
                    match self.memo.get(&option) {
                        Some(Some(value)) => values.push(*value),
                        Some(None) => {
                            let again = joined(&option, " ");
                            return Err(Error::bad_input(format!(
                                "play can go on for ever, from {again} back to it"
                            )));
                        }
                        None => charge.push(&mut stack, option)?,
                    }
                }
                let counts = values.into_iter().ordered().dedup_with_count();
                sure.extend(
                    counts
                        .filter(|&(count, _)| count > *forbidden as usize)
                        .map(|(_, value)| value),
                );
            }
            if stack.len() == waiting {
                let reached = distinct(&sure).into_iter();
                let mex = reached
                    .zip(0..self.greatest)
                    .take_while(|(value, place)| value == place)
                    .count();
                self.memo.insert(position, Some(mex as u32));
            }
        }
        Ok(self.memo[start].expect("it has left the stack"))
    }
}

impl Visitor for Options<'_> {
    fn option(&mut self, heaps: &[u64]) -> Result<()> {
        self.charge.budget().watch.poll_at(self.list.len() as u64)?;
        self.charge.push(&mut self.list, heaps.into())
    }

    fn split(&mut self, _: &[u64]) -> Result<()> {
        no_splits()
    }
}
