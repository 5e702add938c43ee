//! The options of each heap, as the heaps that they leave. They are read again for each candidate.

use grundy_base::budget::{Budget, Charge};
use grundy_base::error::{Error, Result};
use grundy_games::game::rulesets::{Octal, Player, Ruleset, Visitor};

pub enum Moves<'a> {
    /// Its options are quicker to list than to keep.
    Octal(&'a Octal),
    Listed(Lists<'a>),
}

/// Until the quotient has to grow, only the latest heap's options are needed. So the others are listed again then.
pub struct Lists<'a> {
    player: Player<'a>,
    /// For each heap, its options end to end. Each is its number of pieces, and then those.
    options: Vec<Vec<usize>>,
    /// This many of the first heaps have theirs, and so has the latest.
    kept: usize,
    charge: Charge<'a>,
}

impl<'a> Moves<'a> {
    pub fn of(ruleset: &'a dyn Ruleset, budget: &'a Budget) -> Self {
        let lists = || Lists {
            player: ruleset.player(budget),
            options: Vec::new(),
            kept: 0,
            charge: budget.charge(),
        };
        ruleset.of_family().map_or_else(|| Self::Listed(lists()), Self::Octal)
    }

    /// Makes the options of the next heap ready, in place of those of the last.
    pub fn add_heap(&mut self) -> Result<()> {
        let Self::Listed(lists) = self else { return Ok(()) };
        if let Some(last) = lists.options[lists.kept..].last_mut() {
            lists.charge.give_back(std::mem::take(last).capacity() * size_of::<usize>());
        }
        lists.charge.push(&mut lists.options, Vec::new())?;
        lists.list(lists.options.len() - 1)
    }

    /// Makes the options of every heap so far ready, for good.
    pub fn keep_all(&mut self) -> Result<()> {
        let Self::Listed(lists) = self else { return Ok(()) };
        let heaps = lists.options.len();
        (lists.kept..heaps - 1).try_for_each(|heap| lists.list(heap))?;
        lists.kept = heaps;
        Ok(())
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
            Self::Listed(lists) => {
                let mut rest = &lists.options[heap][..];
                while let Some((&count, later)) = rest.split_first() {
                    visit(&later[..count]);
                    rest = &later[count..];
                }
            }
        }
    }
}

impl Lists<'_> {
    fn list(&mut self, heap: usize) -> Result<()> {
        let mut collector =
            Collector { heap, options: &mut self.options[heap], charge: &mut self.charge };
        (self.player)(&[heap as u64], &mut collector)
    }
}

struct Collector<'c, 'a> {
    heap: usize,
    options: &'c mut Vec<usize>,
    charge: &'c mut Charge<'a>,
}

impl Visitor for Collector<'_, '_> {
    fn option(&mut self, piece: &[u64]) -> Result<()> {
        self.split(piece)
    }

    fn split(&mut self, pieces: &[u64]) -> Result<()> {
        let heap = self.heap;
        if let Some(piece) = pieces.iter().find(|&&piece| piece >= heap as u64) {
            return Err(Error::bad_input(format!(
                "a quotient is found heap by heap, so a move must leave only smaller heaps, but one from {heap} leaves {piece}"
            )));
        }
        self.charge.push(self.options, pieces.len())?;
        pieces.iter().try_for_each(|&piece| self.charge.push(self.options, piece as usize))
    }
}
