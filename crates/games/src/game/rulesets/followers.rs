//! All that play can reach from one position of any game, as a game of one heap.

use grundy_base::budget::Budget;

use super::{Player, Ruleset, SearchSize, compare_by_address};

/// Each position has a number, which is its heap. Options have lower numbers, so the last is where play starts.
#[derive(Debug)]
pub struct Followers {
    pub options: Vec<Vec<u32>>,
}

compare_by_address!(Followers);

impl Ruleset for Followers {
    fn heaps(&self) -> usize {
        1
    }

    fn player<'a>(&'a self, _: &'a Budget) -> Player<'a> {
        Box::new(|position, visitor| {
            let options = &self.options[position[0] as usize];
            options.iter().try_for_each(|&option| visitor.option(&[option.into()]))
        })
    }

    fn is_fallible(&self) -> bool {
        false
    }

    fn only_lowers(&self) -> bool {
        true
    }

    fn search_size(&self, ends: &[u64]) -> Option<SearchSize> {
        let positions = ends[0] as f64;
        let options: usize = self.options[..ends[0] as usize].iter().map(Vec::len).sum();
        Some(SearchSize { positions, options: options as f64 / positions })
    }
}
