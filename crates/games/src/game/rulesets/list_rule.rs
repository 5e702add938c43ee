//! A game on a list of any length, given by a rule: for each move, a list and the clauses that it runs under.

use std::hash::{Hash, Hasher};
use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, Mutex};

use grundy_base::budget::Budget;
use grundy_base::error::{Error, Result};
use grundy_base::watch::lock;
use grundy_base::words::{excerpt, joined};
use hashbrown::HashMap;

use super::{HEAP_LIMIT, heap_too_large};
use crate::expression::{Clause, Compiled, Expression, MOST_TURNS, Sifter};

const LONGEST_LIST: usize = 1000;
/// A call to copy so few heaps takes longer than they do.
const SHORT_SLICE: usize = 8;

#[derive(Debug)]
pub struct ListRule {
    pub text: String,
    /// Gives the moves for a list of some length.
    read: fn(&str, usize) -> Result<Vec<ListMove>>,
    by_length: Mutex<HashMap<usize, Arc<[ListMove]>>>,
}

/// Its variables are the items of the list, and then those of its loops.
#[derive(Debug)]
pub struct ListMove {
    pub option: Vec<Part>,
    pub clauses: Vec<Clause<Term>>,
}

/// A part of a clause.
#[derive(Debug)]
pub struct Term {
    compiled: Compiled,
    /// For a condition that can be tried on many turns at once.
    sifter: Option<Sifter>,
}

impl Term {
    pub fn new(expression: &Expression) -> Self {
        Self { compiled: Compiled::new(expression.clone()), sifter: Sifter::new(expression) }
    }
}

/// Some items of an option.
#[derive(Debug)]
pub enum Part {
    Item(Compiled),
    /// The items from the first of these places, and before the second.
    Slice([Compiled; 2]),
    Loop(Compiled, Vec<Clause<Term>>),
    /// The same for a loop through these heaps, with one condition or none.
    EachHeap {
        item: Compiled,
        heaps: Range<usize>,
        condition: Option<Compiled>,
    },
    Sorted(Vec<Part>),
    Reversed(Vec<Part>),
}

impl ListRule {
    pub fn new(text: String, read: fn(&str, usize) -> Result<Vec<ListMove>>) -> Self {
        Self { text, read, by_length: Mutex::default() }
    }

    fn moves(&self, length: usize) -> Result<Arc<[ListMove]>> {
        if length > LONGEST_LIST {
            return Err(too_long());
        }
        let mut by_length = lock(&self.by_length);
        if !by_length.contains_key(&length) {
            by_length.insert(length, (self.read)(&self.text, length)?.into());
        }
        Ok(by_length[&length].clone())
    }
}

impl PartialEq for ListRule {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for ListRule {}

impl Hash for ListRule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

fn too_long() -> Error {
    Error::too_large(format!("a list may have at most {LONGEST_LIST} heaps"))
}

/// Lists the options of lists. It keeps whatever makes the next call quicker.
pub struct ListPlayer<'a> {
    rule: &'a ListRule,
    budget: &'a Budget,
    length: usize,
    variables: Vec<i64>,
    option: Vec<i64>,
    turns_taken: u64,
}

impl<'a> ListPlayer<'a> {
    pub fn new(rule: &'a ListRule, budget: &'a Budget) -> Self {
        Self { rule, budget, length: 0, variables: Vec::new(), option: Vec::new(), turns_taken: 0 }
    }

    /// Every heap is below 2^62. An option may come more than once.
    pub fn options(
        &mut self,
        list: &[u64],
        visit: &mut dyn FnMut(&[u64]) -> Result<()>,
    ) -> Result<()> {
        self.length = list.len();
        bytemuck::cast_slice::<u64, i64>(list).clone_into(&mut self.variables);
        for ListMove { option, clauses } in self.rule.moves(self.length)?.iter() {
            self.follow(clauses, &mut |player| {
                player.option.clear();
                player.build(option)?;
                // As in any rule, a negative heap means that there is no such move.
                match player.option.iter().fold(0, |bits, size| bits | size) {
                    ..0 => Ok(()),
                    bits if bits as u64 >= HEAP_LIMIT => Err(player.at_list(heap_too_large())),
                    _ => visit(bytemuck::cast_slice(&player.option)),
                }
            })?;
        }
        Ok(())
    }

    #[inline(always)]
    fn value(&self, expression: &Compiled) -> Result<i64> {
        expression.clamped(&self.variables, &self.budget.watch).map_err(|error| self.at_list(error))
    }

    #[cold]
    fn at_list(&self, error: Error) -> Error {
        let list = excerpt(&joined(&self.variables[..self.length], ", "));
        error.reworded(|cause| format!("{cause}, in the rule at position [{list}]"))
    }

    /// Calls `reached` wherever all the clauses hold.
    fn follow<F: FnMut(&mut Self) -> Result<()>>(
        &mut self,
        clauses: &[Clause<Term>],
        reached: &mut F,
    ) -> Result<()> {
        match clauses {
            [] => reached(self),
            [Clause::If(condition), ..] if self.value(&condition.compiled)? == 0 => Ok(()),
            [Clause::If(_), later @ ..] => self.follow(later, reached),
            [Clause::List(items), later @ ..] => {
                items.iter().try_for_each(|item| self.turn(self.bound(item)?, later, reached))
            }
            [Clause::Range { first, last, step }, later @ ..] => {
                let mut value = self.bound(first)?;
                let last = self.bound(last)?;
                let step = self.bound(step)?;
                if step < 1 {
                    return Err(self.at_list(Error::bad_input("a step must be at least 1")));
                }
                if last - value > MOST_TURNS as i64 && (last - value) / step > MOST_TURNS as i64 {
                    return Err(
                        self.at_list(Error::too_large("a loop may have at most 2^44 turns"))
                    );
                }
                if step == 1 {
                    value = self.sift(value, last, later, reached)?;
                }
                while value <= last {
                    self.turn(value, later, reached)?;
                    value += step;
                }
                Ok(())
            }
        }
    }

    /// Takes the turns of a loop a word at a time, as long as its first condition allows that. It gives the next turn.
    #[inline(always)]
    fn sift<F: FnMut(&mut Self) -> Result<()>>(
        &mut self,
        mut first: i64,
        last: i64,
        clauses: &[Clause<Term>],
        reached: &mut F,
    ) -> Result<i64> {
        while let [Clause::If(Term { sifter: Some(sifter), .. }), later @ ..] = clauses
            && first <= last
            && let Some(passing) = sifter.passing(&self.variables, first)
        {
            let turns = (last - first + 1).min(u64::BITS.into());
            let mut passing = passing & u64::MAX >> (i64::from(u64::BITS) - turns);
            while passing != 0 {
                self.turn(first + i64::from(passing.trailing_zeros()), later, reached)?;
                passing &= passing - 1;
            }
            first += turns;
            self.turns_taken += 1;
            self.budget.watch.poll_at(self.turns_taken)?;
        }
        Ok(first)
    }

    /// The value of a loop's variable, end or step.
    #[inline(always)]
    fn bound(&self, term: &Term) -> Result<i64> {
        let value =
            Some(self.value(&term.compiled)?).filter(|value| value.unsigned_abs() < HEAP_LIMIT);
        value.ok_or_else(|| self.at_list(Error::too_large("a loop must keep within 2^62 of 0")))
    }

    #[inline(always)]
    fn turn<F: FnMut(&mut Self) -> Result<()>>(
        &mut self,
        value: i64,
        mut later: &[Clause<Term>],
        reached: &mut F,
    ) -> Result<()> {
        self.turns_taken += 1;
        self.budget.watch.poll_at(self.turns_taken)?;
        self.variables.push(value);
        while let [Clause::If(condition), rest @ ..] = later
            && self.value(&condition.compiled)? != 0
        {
            later = rest;
        }
        match later {
            [] => reached(self)?,
            [Clause::If(_), ..] => {}
            _ => self.follow(later, reached)?,
        }
        self.variables.pop();
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, item: &Compiled) -> Result<()> {
        let size = self.value(item)?;
        self.option.push(size);
        if self.option.len() > LONGEST_LIST { Err(self.at_list(too_long())) } else { Ok(()) }
    }

    /// The usual loop through the heaps, as in `[x-1 for x in h if x > 1]`. It has no branch, and no sum of two such numbers overflows.
    fn push_shifted(
        &mut self,
        heaps: Range<usize>,
        kept: RangeInclusive<i64>,
        shift: i64,
    ) -> Result<()> {
        let start = self.option.len();
        self.option.extend_from_slice(&self.variables[heaps]);
        let sizes = &mut self.option[start..];
        let mut count = 0;
        for place in 0..sizes.len() {
            let size = sizes[place];
            sizes[count] = size + shift;
            count += usize::from(*kept.start() <= size) & usize::from(size <= *kept.end());
        }
        self.option.truncate(start + count);
        if self.option.len() > LONGEST_LIST { Err(self.at_list(too_long())) } else { Ok(()) }
    }

    fn build(&mut self, parts: &[Part]) -> Result<()> {
        for part in parts {
            let start = self.option.len();
            match part {
                Part::Item(item) => self.push(item)?,
                Part::Slice([first, end]) => {
                    let first = self.value(first)?;
                    let end = self.value(end)?;
                    if first | end < 0 {
                        return Err(self
                            .at_list(Error::bad_input("a slice cannot end at a negative place")));
                    }
                    let end = self.length.min(end as usize);
                    match &self.variables[end.min(first as usize)..end] {
                        slice if slice.len() > SHORT_SLICE => self.option.extend_from_slice(slice),
                        slice => slice.iter().for_each(|&size| self.option.push(size)),
                    }
                }
                Part::Loop(item, clauses) => {
                    self.follow(clauses, &mut |player| player.push(item))?
                }
                Part::EachHeap { item, heaps, condition }
                    if let Some(shift) = item.shift_of_next(&self.variables)
                        && let Some(kept) =
                            condition.as_ref().map_or(Some(i64::MIN..=i64::MAX), |condition| {
                                condition.range_of(self.variables.len())
                            })
                        && shift.unsigned_abs() < HEAP_LIMIT =>
                {
                    self.push_shifted(heaps.clone(), kept, shift)?
                }
                Part::EachHeap { item, heaps, condition } => {
                    let own = self.variables.len();
                    self.variables.push(0);
                    for heap in heaps.clone() {
                        self.variables[own] = self.variables[heap];
                        if condition.as_ref().map_or(Ok(1), |condition| self.value(condition))? != 0
                        {
                            self.push(item)?;
                        }
                    }
                    self.variables.pop();
                }
                Part::Sorted(parts) => {
                    self.build(parts)?;
                    self.option[start..].sort_unstable();
                }
                Part::Reversed(parts) => {
                    self.build(parts)?;
                    self.option[start..].reverse();
                }
            }
        }
        Ok(())
    }
}
