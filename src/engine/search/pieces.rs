//! Heaps that have split. Each set of pieces gets a number above every size, so a position keeps its length.

use super::memo::Numbering;
use crate::engine::Context;
use crate::error::Result;
use crate::game::rulesets::HEAP_LIMIT;

pub struct Pieces<'a>(Numbering<'a>);

impl<'a> Pieces<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self(Numbering::new(context))
    }

    /// In rising order.
    pub fn of<'s>(&'s self, heap: &'s u64) -> &'s [u64] {
        match heap.checked_sub(HEAP_LIMIT) {
            Some(place) => self.0.list(place as usize),
            None => std::slice::from_ref(heap),
        }
    }

    /// The heap with these pieces.
    pub fn heap(&mut self, pieces: &mut Vec<u64>, zero_is_dead: bool) -> Result<u64> {
        if zero_is_dead {
            pieces.retain(|&piece| piece > 0);
        }
        pieces.sort_unstable();
        Ok(match pieces[..] {
            [] if zero_is_dead => 0,
            [size] => size,
            _ => HEAP_LIMIT + self.0.find_or_insert(pieces)? as u64,
        })
    }
}
