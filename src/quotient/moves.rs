//! The options of each heap, as the heaps that they leave. They are read again for each candidate.

use crate::engine::{Budget, Charge};
use crate::error::{Error, Result};
use crate::game::rulesets::{Octal, Player, Ruleset, Visitor};

pub enum Moves<'a> {
    /// Its options are too many to keep, and quick to list.
    Octal(&'a Octal),
    Kept(Player<'a>, Kept<'a>),
}

pub struct Kept<'a> {
    /// For each heap, its options end to end. Each is its number of pieces, and then those.
    options: Vec<Vec<usize>>,
    charge: Charge<'a>,
}

impl<'a> Moves<'a> {
    pub fn of(ruleset: &'a dyn Ruleset, budget: &'a Budget) -> Self {
        let kept = Kept { options: Vec::new(), charge: budget.charge() };
        ruleset.of_family().map_or_else(|| Self::Kept(ruleset.player(budget), kept), Self::Octal)
    }

    /// To be called for each heap in turn, before its options are asked for.
    pub fn add_heap(&mut self) -> Result<()> {
        let Self::Kept(player, kept) = self else { return Ok(()) };
        let heap = kept.options.len() as u64;
        kept.charge.push(&mut kept.options, Vec::new())?;
        player(&[heap], kept)
    }

    pub fn has_any(&self, heap: usize) -> bool {
        let mut has_any = false;
        self.for_each(heap, |_| has_any = true);
        has_any
    }

    /// Every piece is smaller than the heap.
    #[inline(always)]
    pub fn for_each(&self, heap: usize, mut visit: impl FnMut(&[usize])) {
        match self {
            Self::Octal(octal) => {
                if octal.may_take_all(heap) {
                    visit(&[]);
                }
                for taken in octal.leaving(1).filter(|&taken| taken < heap) {
                    visit(&[heap - taken]);
                }
                for left in octal.splitting().filter_map(|taken| heap.checked_sub(taken)) {
                    for lesser in 1..octal.greatest_lesser(left as u64) as usize + 1 {
                        visit(&[lesser, left - lesser]);
                    }
                }
            }
            Self::Kept(_, kept) => {
                let mut rest = &kept.options[heap][..];
                while let Some((&count, later)) = rest.split_first() {
                    visit(&later[..count]);
                    rest = &later[count..];
                }
            }
        }
    }
}

impl Visitor for Kept<'_> {
    fn option(&mut self, piece: &[u64]) -> Result<()> {
        self.split(piece)
    }

    fn split(&mut self, pieces: &[u64]) -> Result<()> {
        let heap = self.options.len() - 1;
        if let Some(piece) = pieces.iter().find(|&&piece| piece >= heap as u64) {
            return Err(Error::bad_input(format!(
                "a quotient is found heap by heap, so a move must leave only smaller heaps, but one from {heap} leaves {piece}"
            )));
        }
        let options = &mut self.options[heap];
        self.charge.push(options, pieces.len())?;
        pieces.iter().try_for_each(|&piece| self.charge.push(options, piece as usize))
    }
}
