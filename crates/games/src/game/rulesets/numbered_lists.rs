//! A rule on a list as a game of a fixed number of heaps, so that it can be played by the definition, and in any compound.
//!
//! It has the heaps that were written as numbers, and one more that users never see. While that is 0, the list is those others. A list
//! of another length gets a number as it turns up, which stands in the last heap, with 0 in the rest.

use std::sync::{Arc, Mutex};

use grundy_base::budget::Budget;
use grundy_base::error::{Error, Result};
use grundy_base::watch::lock;
use hashbrown::HashMap;

use super::{ListPlayer, ListRule, Player, Ruleset, compare_by_address};

/// With the room in which the two tables grow.
const BYTES_PER_LIST: usize = 96;

/// It serves one question, and its lists go with it.
#[derive(Debug)]
pub struct NumberedLists {
    pub rule: Arc<ListRule>,
    /// The length of a list that needs no number.
    pub length: usize,
    lists: Mutex<Lists>,
}

#[derive(Debug, Default)]
struct Lists {
    /// From the number 1 on.
    all: Vec<Arc<[u64]>>,
    numbers: HashMap<Arc<[u64]>, u64>,
}

impl NumberedLists {
    pub fn new(rule: Arc<ListRule>, length: usize) -> Self {
        Self { rule, length, lists: Mutex::default() }
    }

    /// Gives the bytes that it has added.
    pub fn write_position(&self, list: &[u64], position: &mut Vec<u64>) -> usize {
        position.clear();
        if list.len() == self.length {
            position.extend(list.iter().chain(&[0]));
            return 0;
        }
        position.resize(self.length, 0);
        let Lists { all, numbers } = &mut *lock(&self.lists);
        let is_new = !numbers.contains_key(list);
        if is_new {
            all.push(list.into());
            numbers.insert(all[all.len() - 1].clone(), all.len() as u64);
        }
        position.push(numbers[list]);
        if is_new { BYTES_PER_LIST + size_of_val(list) } else { 0 }
    }

    pub fn list_at(&self, position: &[u64]) -> Result<Arc<[u64]>> {
        match position[self.length].checked_sub(1) {
            None => Ok(position[..self.length].into()),
            Some(place) => lock(&self.lists)
                .all
                .get(place as usize)
                .cloned()
                .ok_or_else(|| Error::bad_input("no list has this number")),
        }
    }
}

impl Ruleset for NumberedLists {
    fn heaps(&self) -> usize {
        self.length + 1
    }

    fn player<'a>(&'a self, budget: &'a Budget) -> Player<'a> {
        let mut player = ListPlayer::new(&self.rule, budget);
        let mut option = Vec::new();
        Box::new(move |position, visitor| {
            player.options(&self.list_at(position)?, &mut |list| {
                budget.spend(self.write_position(list, &mut option))?;
                visitor.option(&option)
            })
        })
    }

    fn is_of_boards(&self) -> bool {
        true
    }

    fn has_pieces(&self) -> bool {
        false
    }
}

compare_by_address!(NumberedLists);
