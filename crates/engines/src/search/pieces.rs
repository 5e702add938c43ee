//! Heaps that have split. Each set of pieces gets a number above every size, which stands in the first heap of their
//! ruleset, with 0 in any others. So a position keeps its length.

use grundy_base::error::Result;
use grundy_games::game::pieces::{pieces_of, tidy};
use grundy_games::game::rulesets::HEAP_LIMIT;
use grundy_games::game::{Pool, Shape};
use grundy_planner::{Context, PerHeap};

use super::memo::Numbering;

pub struct Pieces<'a> {
    numbering: Numbering<'a>,
    pub has_numbered: bool,
}

impl<'a> Pieces<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { numbering: Numbering::new(context), has_numbered: false }
    }

    /// Those on these heaps of a position, end to end and in rising order.
    pub fn on(&self, heaps: &[usize], position: &[u64]) -> PerHeap {
        match position[heaps[0]].checked_sub(HEAP_LIMIT) {
            Some(place) => self.numbering.list(place as usize).into(),
            None => heaps.iter().map(|&heap| position[heap]).collect(),
        }
    }

    /// The position whose heaps have these pieces.
    pub fn position_of(&mut self, shape: &Shape, heaps: &[Vec<u64>]) -> Result<Vec<u64>> {
        let mut position = vec![0; heaps.len()];
        for leaf in shape.leaves() {
            let places = leaf.heaps();
            let columns: Vec<_> = places.iter().map(|&heap| &heaps[heap]).collect();
            let mut pieces = pieces_of(&columns).concat();
            tidy(&mut pieces, places.len(), || {
                leaf.ruleset().is_some_and(|ruleset| ruleset.zero_is_dead())
            });
            for (&heap, size) in places.iter().zip(self.sizes_for(&pieces, places.len())?) {
                position[heap] = size;
            }
        }
        Ok(position)
    }

    /// The same position with all the pieces of each pool in its first heap.
    pub fn pooled(&mut self, pools: &[Pool], position: &[u64]) -> Result<PerHeap> {
        let mut pooled = PerHeap::from_slice(position);
        for Pool { ruleset, heaps } in pools {
            let pieces = heaps.iter().flat_map(|&heap| self.on(&[heap], position));
            let mut pieces: Vec<_> = pieces.filter(|&size| size >= ruleset.dead_below()).collect();
            tidy(&mut pieces, 1, || true);
            heaps.iter().for_each(|&heap| pooled[heap] = 0);
            pooled[heaps[0]] = self.sizes_for(&pieces, 1)?[0];
        }
        Ok(pooled)
    }

    /// What stands for these pieces in their ruleset's heaps. They must be [`tidy`].
    pub fn sizes_for(&mut self, pieces: &[u64], heaps: usize) -> Result<PerHeap> {
        if pieces.len() == heaps {
            return Ok(pieces.into());
        }
        self.has_numbered = true;
        let mut sizes = PerHeap::from_elem(0, heaps);
        sizes[0] = HEAP_LIMIT + self.numbering.find_or_insert(pieces)? as u64;
        Ok(sizes)
    }
}
