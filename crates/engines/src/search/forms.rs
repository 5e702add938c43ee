//! Misère canonical forms, from those of the options (Conway, *On Numbers and Games*, chapter 12).
//!
//! Let the options of G be canonical. G simplifies to H if H's options are among them, each of the others has H as an option, and, where
//! H has no option, G is an N-position. If it does not simplify, it is canonical. Two games are equal in every sum just when they have the same form.

use std::cmp::Reverse;
use std::sync::Arc;

use grundy_base::budget::{Charge, Cost};
use grundy_base::error::Result;
use grundy_base::order::Ordered;
use grundy_base::order::distinct;
use grundy_base::words::joined;
use grundy_games::game::Shape;
use grundy_planner::{Context, PerHeap, Region};
use hashbrown::HashMap;

use super::folds::{Fold, entry};
use super::walk::Walk;

/// Beside its options, with the room in which the two tables grow.
const BYTES_PER_FORM: usize = 160;

/// At each of some positions of a region, as text.
pub fn misere_forms(
    context: &Context,
    shape: &Shape,
    region: &Region,
    positions: &[PerHeap],
) -> Result<Vec<String>> {
    let mut walk = Walk::new(context, shape, region, Forms::new(context.budget.charge()))?;
    let numbers: Vec<_> =
        positions.iter().map(|position| walk.solve(position)).collect::<Result<_>>()?;
    walk.fold.spelt(&numbers)
}

/// An entry is the number of a form. That is greater than those of its options.
struct Forms<'a> {
    all: Vec<Form>,
    numbers: HashMap<Arc<[u32]>, u32>,
    charge: Charge<'a>,
}

struct Form {
    /// In rising order.
    options: Arc<[u32]>,
    is_lost: bool,
    birthday: u32,
    /// Whether it is the Nim heap of its birthday.
    is_heap: bool,
    /// Of its text, or more.
    length: f64,
}

impl<'a> Forms<'a> {
    fn new(charge: Charge<'a>) -> Self {
        Self { all: Vec::new(), numbers: HashMap::new(), charge }
    }

    fn form(&self, number: u32) -> &Form {
        &self.all[number as usize]
    }

    /// What the game with these options simplifies to, if anything. They rise.
    ///
    /// H is older than the further options, and its own options are older still. So the last of G's options is a further one, and has H as an option.
    fn simplified(&self, options: &[u32]) -> Option<u32> {
        let has = |options: &[u32], option: &u32| options.binary_search(option).is_ok();
        self.form(*options.last()?).options.iter().copied().find(|simpler| {
            let own = &self.form(*simpler).options;
            own.iter().all(|option| has(options, option))
                && options
                    .iter()
                    .all(|option| has(own, option) || has(&self.form(*option).options, simpler))
                && (!own.is_empty() || options.iter().any(|&option| self.form(option).is_lost))
        })
    }

    /// A Nim heap is its size, {G} is `G+`, and any other form is its options in parentheses. Those that are no heaps come first, and
    /// the later-born before the earlier. Among the rest, the text decides, so that it owes nothing to the order of the search.
    fn spelt(&mut self, wanted: &[u32]) -> Result<Vec<String>> {
        let mut is_needed = vec![false; self.all.len()];
        wanted.iter().for_each(|&number| is_needed[number as usize] = true);
        let mut bytes = wanted.iter().map(|&number| self.form(number).length).sum::<f64>();
        for (number, form) in self.all.iter().enumerate().rev() {
            if is_needed[number] && !form.is_heap {
                form.options.iter().for_each(|&option| is_needed[option as usize] = true);
                bytes += form.length;
            }
        }
        let budget = self.charge.budget();
        budget
            .admit(Cost { seconds: 0.0, bytes })
            .map_err(|error| error.reworded(|cause| format!("{cause}, to write the form out")))?;
        self.charge.add(bytes as usize)?;

        let mut texts: Vec<String> = Vec::new();
        for (form, is_needed) in self.all.iter().zip(is_needed) {
            budget.watch.poll()?;
            let key = |&option: &u32| {
                (
                    self.form(option).is_heap,
                    Reverse(self.form(option).birthday),
                    &texts[option as usize],
                )
            };
            texts.push(match &form.options[..] {
                _ if !is_needed => String::new(),
                _ if form.is_heap => form.birthday.to_string(),
                [only] => format!("{}+", texts[*only as usize]),
                options => format!(
                    "({})",
                    joined(options.iter().map(key).ordered().map(|(_, _, text)| text), " ")
                ),
            });
        }
        Ok(wanted.iter().map(|&number| texts[number as usize].clone()).collect())
    }
}

impl Fold for Forms<'_> {
    fn entry(&mut self, options: &[u32]) -> Result<u32> {
        let options = distinct(options);
        if let Some(number) =
            self.numbers.get(&options[..]).copied().or_else(|| self.simplified(&options))
        {
            return Ok(number);
        }
        self.charge.add(BYTES_PER_FORM + size_of_val(&options[..]))?;
        let forms = || options.iter().map(|&option| self.form(option));
        let birthday = forms().map(|form| form.birthday + 1).fold(0, u32::max);
        let is_heap = birthday as usize == options.len() && forms().all(|form| form.is_heap);
        let form = Form {
            is_lost: !options.is_empty() && forms().all(|form| !form.is_lost),
            length: if is_heap {
                (birthday.max(1).ilog10() + 1).into()
            } else {
                1.0 + forms().map(|form| 1.0 + form.length).sum::<f64>()
            },
            birthday,
            is_heap,
            options: options.into(),
        };
        let number = entry(self.all.len() as u64)?;
        self.numbers.insert(form.options.clone(), number);
        self.all.push(form);
        Ok(number)
    }
}

#[cfg(test)]
mod tests {
    use grundy_base::budget::Budget;

    use super::*;

    #[test]
    fn as_many_games_are_born_by_each_day_as_conway_counts() {
        let budget = Budget::new(None);
        let mut forms = Forms::new(budget.charge());
        let mut options = Vec::new();
        let mut counts = Vec::new();
        for day in 0..=5 {
            let earlier = forms.all.len() as u32;
            let mut count = 0;
            for set in 0..1u32 << earlier {
                options.clear();
                options.extend((0..earlier).filter(|option| set >> option & 1 == 1));
                count += u32::from(forms.simplified(&options).is_none());
                if day < 5 {
                    forms.entry(&options).unwrap();
                }
            }
            counts.push(count);
        }
        assert_eq!(counts, [1, 2, 3, 5, 22, 4_171_780]);
    }
}
