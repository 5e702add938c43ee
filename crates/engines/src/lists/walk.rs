//! The walk. It lists the options of each list once, and keeps their places on a stack of its own.

use grundy_base::error::{Error, Result};
use grundy_base::words::{excerpt, joined};
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::{ListPlayer, ListRule};
use grundy_planner::Context;

use super::memo::{Memo, ON_PATH, UNSEEN};
use crate::search::folds::{ByRecurrence, Fold, Mex};

const LISTS_PER_REPORT: u64 = 1 << 10;

pub struct Walk {
    fold: Box<dyn Fold>,
    memo: Memo,
}

/// A list on the path. The places of its options end the stack, from `first` on. Those before `next` are solved.
struct Open {
    place: usize,
    first: usize,
    next: usize,
}

impl Walk {
    /// For an outcome it finds the value.
    pub fn new(context: &Context, quantity: &Quantity) -> Self {
        let fold: Box<dyn Fold> = match quantity.recurrence() {
            Some(recurrence) => Box::new(ByRecurrence::new(recurrence, context.convention)),
            None => Box::new(Mex::new(context.convention)),
        };
        Self { fold, memo: Memo::new(context.level) }
    }

    pub fn solve(&mut self, context: &Context, rule: &ListRule, list: &[u64]) -> Result<u32> {
        let solved = self.memo.place(&context.budget, list).and_then(|place| {
            if self.memo.entries[place] == UNSEEN {
                self.descend(context, rule, place)?;
            }
            Ok(self.memo.entries[place])
        });
        // A walk that stops has left marks along its path.
        solved.inspect_err(|_| self.memo = Memo::new(context.level))
    }

    fn descend(&mut self, context: &Context, rule: &ListRule, mut place: usize) -> Result<()> {
        let Self { fold, memo } = self;
        let budget = &context.budget;
        let mut charge = budget.charge();
        let mut player = ListPlayer::new(rule, budget);
        let mut path: Vec<Open> = Vec::new();
        let mut options = Vec::new();
        let mut entries = Vec::new();
        let mut list = Vec::new();
        let mut sought = Vec::new();
        let mut opened = 0;
        loop {
            opened += 1;
            if opened % LISTS_PER_REPORT == 0 {
                context.report("searching", None)?;
            }
            memo.read(place, &mut list);
            if std::mem::replace(&mut memo.entries[place], ON_PATH) == ON_PATH {
                let list = excerpt(&joined(list, ","));
                return Err(Error::endless(format!(
                    "play can go on for ever, from [{list}] back to it"
                )));
            }
            charge.push(&mut path, Open { place, first: options.len(), next: options.len() })?;
            player.options(&list, &mut |option| {
                charge.push(&mut sought, memo.seek(budget, option)?)
            })?;
            charge.reserve(&mut options, sought.len())?;
            for sought in sought.drain(..) {
                options.push(memo.find(budget, sought)?);
            }
            place = loop {
                let Some(open) = path.last_mut() else { return Ok(()) };
                let is_solved = |&&place: &&usize| memo.entries[place] < ON_PATH;
                open.next += options[open.next..].iter().take_while(is_solved).count();
                if let Some(&unsolved) = options.get(open.next) {
                    break unsolved;
                }
                entries.clear();
                entries.extend(options.drain(open.first..).map(|place| memo.entries[place]));
                memo.entries[open.place] = fold.entry(&entries)?;
                path.pop();
            };
        }
    }
}
