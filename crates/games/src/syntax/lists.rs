//! Lists whose length is known as the expression is read: `heaps`, `heaps[1:]`, `[a, 0]` and `[h-1 for h in heaps]`, joined by `+`.
//!
//! Each is put in as its items, so nothing that works an expression out knows of lists.

use grundy_base::error::Result;

use super::clauses::{is_slice, place_of_clauses, values};
use super::expression::{Parser, Scope};
use super::operand::local_name;
use super::scanner::Scanner;
use crate::expression::{Clause, Expression};

const MOST_ITEMS: i64 = 1 << 20;
const NOT_FIXED: &str = "the length of a list here must follow from the number of heaps alone; a loop over places and `[i]` can do the rest";

impl Parser<'_> {
    /// A heap, a variable or a definition that has the name of the list hides it.
    fn is_list_name(&self, name: &str) -> bool {
        self.list.is_some_and(|(list, _)| list.eq_ignore_ascii_case(name))
            && self.local(name).is_none()
            && self.definition(name, false).is_none()
            && !self.scope.names().iter().any(|heap| heap.eq_ignore_ascii_case(name))
    }

    pub fn length(&self) -> usize {
        self.list.map_or(0, |(_, length)| length)
    }

    /// Takes the name of the list, unless one item of it is meant.
    pub fn take_list_name(&self, scanner: &mut Scanner) -> bool {
        let mut ahead = scanner.clone();
        let is_list = ahead.take_name().is_some_and(|name| self.is_list_name(name))
            && ahead.rest().strip_prefix('[').is_none_or(is_slice);
        if is_list {
            *scanner = ahead;
        }
        is_list
    }

    /// After a name: `len(heaps)` or `heaps[i]`, if it starts one of those.
    pub fn of_list(
        &mut self,
        scanner: &mut Scanner,
        place: usize,
        name: &str,
    ) -> Result<Option<Expression>> {
        if name.eq_ignore_ascii_case("len")
            && self.definition(name, true).is_none()
            && scanner.take("(")
        {
            let items = self
                .fixed_list(scanner)?
                .ok_or_else(|| scanner.expected("a list, such as `heaps`"))?;
            return scanner.expect(")").map(|()| Some(Expression::Number(items.len().into())));
        }
        let is_item = scanner.rest().strip_prefix('[').is_some_and(|rest| !is_slice(rest));
        match self.scope {
            _ if !self.is_list_name(name) => return Ok(None),
            _ if is_item => {}
            Scope::Any => return Ok(None),
            _ => {
                let uses = format!("`len({name})`, `{name}[0]` or `sum(x for x in {name})`");
                return Err(scanner
                    .error(place, format!("`{name}` is a list, and no number; write {uses}")));
            }
        }
        scanner.expect("[")?;
        let index = self.place_in_list(scanner)?;
        scanner.expect("]")?;
        Ok(Some(match index.constant().and_then(|index| usize::try_from(index).ok()) {
            Some(index) if index < self.length() => Expression::Variable(index),
            _ => Expression::Item(index.into(), self.length()),
        }))
    }

    /// A number that is written with a minus counts from the end. One that only comes out negative is no place.
    fn place_in_list(&mut self, scanner: &mut Scanner) -> Result<Expression> {
        let has_minus = scanner.rest().starts_with('-');
        let place = self.whole(scanner)?;
        Ok(match place.constant() {
            Some(back @ ..0) if has_minus => {
                Expression::Number((self.length() as i64 + back).into())
            }
            _ => place,
        })
    }

    /// After the name of the list: where the slice starts and ends, which without brackets is where the list does.
    pub fn slice(&mut self, scanner: &mut Scanner) -> Result<[Expression; 2]> {
        let mut ends = [0, self.length()].map(|end| Expression::Number(end.into()));
        if scanner.take("[") {
            for (end, after) in ends.iter_mut().zip([":", "]"]) {
                if !scanner.take(after) {
                    let has_minus = scanner.rest().starts_with('-');
                    *end = self.place_in_list(scanner)?;
                    if has_minus && end.constant().is_some_and(|end| end < 0) {
                        *end = Expression::Number(0.into());
                    }
                    scanner.expect(after)?;
                }
            }
        }
        Ok(ends)
    }

    /// None, and nothing is taken, unless one comes next.
    pub fn fixed_list(&mut self, scanner: &mut Scanner) -> Result<Option<Vec<Expression>>> {
        let mut ahead = scanner.clone();
        let is_bare_name = self.take_list_name(&mut ahead) && !ahead.rest().starts_with('[');
        // Before the names are known, `heaps` may yet be one heap.
        let goes_on_as_number =
            ahead.rest().starts_with(|c: char| c.is_ascii_punctuation() && !")]},;".contains(c))
                && !(ahead.take("+")
                    && (ahead.rest().starts_with('[') || self.take_list_name(&mut ahead)));
        if is_bare_name && goes_on_as_number && matches!(self.scope, Scope::Any) {
            return Ok(None);
        }
        let Some(mut items) = self.part_of_list(scanner)? else { return Ok(None) };
        while scanner.take("+") {
            items.extend(
                self.part_of_list(scanner)?
                    .ok_or_else(|| scanner.expected("a list, such as `[0]`"))?,
            );
        }
        Ok(Some(items))
    }

    fn part_of_list(&mut self, scanner: &mut Scanner) -> Result<Option<Vec<Expression>>> {
        let place = scanner.place();
        if scanner.take("[") {
            return match place_of_clauses(scanner.rest()) {
                _ if scanner.take("]") => Ok(Some(Vec::new())),
                Some(length) => self.built(scanner, length, "]").map(Some),
                None => scanner.list("]", |scanner| self.whole(scanner)).map(Some),
            };
        }
        if !self.take_list_name(scanner) {
            return Ok(None);
        }
        let [start, end] = self.slice(scanner)?.map(|end| self.fixed(scanner, place, &end));
        let [start, end] =
            [start?, end?].map(|end| usize::try_from(end).map(|end| end.min(self.length())));
        let places = start
            .and_then(|start| Ok(start..end?))
            .map_err(|_| scanner.error(place, "a slice cannot end at a negative place"))?;
        self.count_operands(scanner, place, places.len())?;
        Ok(Some(places.map(Expression::Variable).collect()))
    }

    fn fixed(&self, scanner: &Scanner, place: usize, number: &Expression) -> Result<i64> {
        match self.scope {
            Scope::Any => Ok(1),
            _ => number.constant().ok_or_else(|| scanner.error(place, NOT_FIXED)),
        }
    }

    /// `ITEM for NAME in VALUES`, whose item has this length, and is read once for each value.
    fn built(
        &mut self,
        scanner: &mut Scanner,
        length: usize,
        close: &str,
    ) -> Result<Vec<Expression>> {
        let at_item = scanner.clone();
        scanner.take(&scanner.rest()[..length]);
        let place = scanner.place();
        if !scanner.take_word("for") {
            return Err(scanner.error(place, NOT_FIXED));
        }
        let name = local_name(scanner)?;
        scanner.expect("in")?;
        let values = match values(scanner, self, &name)? {
            Clause::Range { first, last, step } => {
                let [first, last, step] =
                    [first, last, step].map(|end| self.fixed(scanner, place, &end));
                let turns = first?..=last?;
                let step = step?;
                if step < 1 || turns.end() - turns.start() > MOST_ITEMS {
                    return Err(scanner.error(
                        place,
                        "a list needs a step of at least 1, and may have 2^20 items",
                    ));
                }
                turns.step_by(step as usize).map(|value| Expression::Number(value.into())).collect()
            }
            list => list.expressions().into_iter().cloned().collect::<Vec<_>>(),
        };
        if !scanner.take(close) {
            let has_more = scanner.clone().take_word("if") || scanner.clone().take_word("for");
            return Err(if has_more {
                scanner.error(scanner.place(), NOT_FIXED)
            } else {
                scanner.expected(format!("`{close}`"))
            });
        }
        let item = |value| {
            let mut at_item = at_item.clone();
            self.locals.push((name.clone(), value));
            let item = self.whole(&mut at_item);
            self.locals.pop();
            item.and_then(|item| {
                if at_item.place() == place { Ok(item) } else { Err(at_item.expected("`for`")) }
            })
        };
        values.into_iter().map(item).collect()
    }

    /// The arguments of a question or a definition, among which a list stands for its items. None, unless a parenthesis comes next.
    ///
    /// It also says whether any came from a list, whose length may not be known yet.
    pub fn arguments(&mut self, scanner: &mut Scanner) -> Result<(Vec<Expression>, bool)> {
        let place = scanner.place();
        if !scanner.take("(") {
            return Ok((Vec::new(), false));
        }
        let mut has_list = false;
        let arguments = match place_of_clauses(scanner.rest()) {
            Some(length) => {
                has_list = true;
                self.built(scanner, length, ")")?
            }
            None => {
                let argument = |scanner: &mut Scanner| {
                    let list = self.fixed_list(scanner)?;
                    has_list |= list.is_some();
                    list.map_or_else(|| Ok(vec![self.whole(scanner)?]), Ok)
                };
                scanner.list(")", argument)?.concat()
            }
        };
        if arguments.is_empty() && !matches!(self.scope, Scope::Any) {
            return Err(scanner.error(place, "this list is empty"));
        }
        Ok((arguments, has_list))
    }
}
