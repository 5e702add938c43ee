//! The walk. It lists the options of each list once, and keeps those that are not yet solved on a stack of its own.

use grundy_base::error::{Error, Result};
use grundy_base::words::{excerpt, joined};
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::{ListPlayer, ListRule};
use grundy_planner::Context;

use super::memo::Memo;
use crate::search::folds::{ByRecurrence, Fold, Mex};

/// No entry is as large.
const ON_PATH: u32 = u32::MAX;
const LISTS_PER_REPORT: u64 = 1 << 10;

pub struct Walk {
    fold: Box<dyn Fold>,
    memo: Memo,
}

/// A list whose options have been listed.
struct Open {
    /// Where its entries start, and where it ends among the waiting lists. Its options that wait lie after that.
    entries: usize,
    end: usize,
}

impl Walk {
    /// For an outcome it finds the value.
    pub fn new(context: &Context, quantity: &Quantity) -> Self {
        let fold: Box<dyn Fold> = match quantity.recurrence() {
            Some(recurrence) => Box::new(ByRecurrence::new(recurrence, context.convention)),
            None => Box::new(Mex::new(context.convention)),
        };
        Self { fold, memo: Memo::default() }
    }

    pub fn solve(&mut self, context: &Context, rule: &ListRule, list: &[u64]) -> Result<u32> {
        let solve = |walk: &mut Self| {
            walk.descend(context, rule, list).inspect_err(|_| walk.memo = Memo::default())
        };
        self.memo.get(list).map_or_else(|| solve(self), Ok)
    }

    fn descend(&mut self, context: &Context, rule: &ListRule, start: &[u64]) -> Result<u32> {
        let Self { fold, memo } = self;
        let budget = &context.budget;
        let mut charge = budget.charge();
        let mut player = ListPlayer::new(rule, budget);
        // Each list is followed by its length.
        let mut waiting = [start, &[start.len() as u64]].concat();
        let mut path: Vec<Open> = Vec::new();
        let mut entries = Vec::new();
        let mut list = Vec::new();
        let mut opened = 0;
        while let Some((&length, before)) = waiting.split_last() {
            let first = before.len() - length as usize;
            before[first..].clone_into(&mut list);
            let entry = match path.pop_if(|open| open.end == waiting.len()) {
                Some(open) => {
                    let entry = fold.entry(&entries[open.entries..])?;
                    entries.truncate(open.entries);
                    memo.set(budget, &list, entry).map(|()| entry)?
                }
                None if let Some(entry) = memo.get(&list) => solved(entry, &list)?,
                None => {
                    opened += 1;
                    if opened % LISTS_PER_REPORT == 0 {
                        context.report("searching", None)?;
                    }
                    memo.set(budget, &list, ON_PATH)?;
                    charge.push(&mut path, Open { entries: entries.len(), end: waiting.len() })?;
                    player.options(&list, &mut |option| match memo.get(option) {
                        Some(entry) => charge.push(&mut entries, solved(entry, option)?),
                        None => charge
                            .extend(&mut waiting, option)
                            .and_then(|()| charge.push(&mut waiting, option.len() as u64)),
                    })?;
                    continue;
                }
            };
            waiting.truncate(first);
            charge.push(&mut entries, entry)?;
        }
        Ok(entries[0])
    }
}

#[inline(always)]
fn solved(entry: u32, list: &[u64]) -> Result<u32> {
    if entry == ON_PATH {
        Err(Error::endless(format!(
            "play can go on for ever, from [{}] back to it",
            excerpt(&joined(list, ","))
        )))
    } else {
        Ok(entry)
    }
}
