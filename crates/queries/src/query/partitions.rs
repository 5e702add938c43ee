//! Lists, counts, summaries and checks whose last axis is `partitions(…)`.
//!
//! Such positions have no fixed number of heaps, and so make no frame together. Those of one number of parts share a frame of one
//! cell, whose sizes are changed from each to the next.

use std::iter::successors;

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_base::value::Value;
use grundy_games::expression::{Formula, Mark, Quantity};
use grundy_games::game::{Axis, Extent, Heap, Shape, heap_names, name_by_place};
use grundy_planner::table::{Entries, Summary};
use grundy_planner::{Inquiry, Session};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::claims::{Check, try_each};
use super::{Count, Frame, Selection};
use grundy_frames::evaluator::Unanswered;
use grundy_frames::fallback::inquire;
use grundy_frames::lookup::QuantityTables;

const SECONDS_PER_POSITION: f64 = 5e-6;
/// It is the most heaps that a rule may have, and has some 10^31 partitions.
const GREATEST_NUMBER: u64 = 1000;
const BYTES_PER_VALUE: usize = 128;

pub struct Partitions<'s> {
    selection: &'s Selection,
    /// The axes before, and the numbers that are parted.
    before: &'s [Axis],
    numbers: &'s Axis,
    name: Option<&'s String>,
}

/// It gets a position that meets the condition, as the origin of a frame, with its columns. It says whether more are wanted.
type Visit<'v> = dyn FnMut(&Frame, Vec<Value>) -> Result<bool> + 'v;

impl Selection {
    /// If its last axis is one.
    #[doc(hidden)]
    pub fn partitions(&self) -> Option<Partitions<'_>> {
        let (Axis { name, extent: Extent::Partitions(numbers), .. }, before) =
            self.axes.split_last()?
        else {
            return None;
        };
        Some(Partitions { selection: self, before, numbers, name: name.as_ref() })
    }
}

/// The next in falling order, as in a dictionary. Says no after the last, which is all ones.
fn advance(parts: &mut Vec<u64>) -> bool {
    let Some(place) = parts.iter().rposition(|&part| part > 1) else { return false };
    let part = parts[place] - 1;
    let rest = parts.drain(place..).sum::<u64>();
    parts.extend(
        std::iter::repeat_n(part, (rest / part) as usize)
            .chain(Some(rest % part).filter(|&last| last > 0)),
    );
    true
}

/// By Hardy and Ramanujan's estimate.
fn about_as_many_as(number: u64) -> f64 {
    let number = number.max(1) as f64;
    (std::f64::consts::PI * (2.0 * number / 3.0).sqrt()).exp() / (4.0 * number * 3f64.sqrt())
}

impl Partitions<'_> {
    fn numbers(&self) -> Result<Vec<u64>> {
        let Axis { first, step, extent, start, .. } = self.numbers;
        let count = match extent {
            Extent::Fixed | Extent::Length(_) | Extent::Listed(_) if start.is_none() => {
                self.numbers.length("`partitions`")?
            }
            Extent::Open if start.is_none() => {
                (BigUint::from(GREATEST_NUMBER + 1).max(first + 1u8) - first - 1u8) / step + 1u8
            }
            _ => {
                return Err(Error::bad_input(
                    "`partitions` takes a number or a range of numbers, as in `partitions(n=1..20)`",
                ));
            }
        };
        let stepped = successors(Some(first.clone()), |number| Some(number + step))
            .take(count.to_usize().unwrap_or(usize::MAX));
        let small = |number: BigUint| number.to_u64().filter(|&number| number <= GREATEST_NUMBER);
        let numbers = match self.numbers.list() {
            Some(listed) => listed.iter().cloned().map(small).collect::<Option<_>>(),
            None => stepped.map(small).collect(),
        };
        numbers.ok_or_else(|| {
            Error::too_large(format!("`partitions` takes numbers up to {GREATEST_NUMBER}"))
        })
    }

    /// If the quantity is the name of the number, the least and the greatest of those.
    pub fn range_of(&self, quantity: &Quantity) -> Result<Vec<BigInt>> {
        let is_named =
            self.name.is_some_and(|name| quantity.to_string().eq_ignore_ascii_case(name));
        Ok(self
            .numbers()?
            .into_iter()
            .minmax()
            .into_option()
            .filter(|_| is_named)
            .map_or(Vec::new(), |(least, greatest)| vec![least.into(), greatest.into()]))
    }

    fn with_number(&self, formula: &Formula, number: u64) -> Formula {
        formula.with_meanings(self.name.iter().map(|name| (&name[..], number.to_string())))
    }

    /// The one position that has these heaps. A part has no letter, since it may not be there.
    fn alone(&self, heaps: &[BigUint], number: u64) -> Result<Selection> {
        let names = heap_names(Some(&self.selection.game), self.before)?
            .into_iter()
            .chain((self.before.len()..).map(name_by_place));
        let axes = heaps
            .iter()
            .zip(names)
            .map(|(size, name)| Axis { name: Some(name), ..size.clone().into() });
        let axes = axes.chain(heaps.is_empty().then(|| Heap::Split(Vec::new()).into())).collect();
        let conditions =
            self.selection.conditions.iter().map(|condition| self.with_number(condition, number));
        Ok(Selection { game: self.selection.game.clone(), axes, conditions: conditions.collect() })
    }

    fn frame(&self, heaps: &[BigUint], number: u64, columns: &[Quantity]) -> Result<Frame> {
        let game = &self.selection.game;
        if game.fixed_heap_count().is_some() || game.has_graph() {
            return Err(Error::bad_input(format!(
                "`partitions` is for a game on any number of heaps, which `{game}` is not"
            )));
        }
        let alone = self.alone(heaps, number)?;
        let mut frame = Frame::new(game, &alone.axes, Quantity::Value)?;
        frame.names.truncate(heaps.len());
        let column = |column: &Quantity| {
            column
                .formula()
                .map_or_else(|| column.clone(), |formula| self.with_number(formula, number).into())
        };
        alone.filled(frame.keeping_infinite(), &columns.iter().map(column).collect_vec())
    }

    /// Of the first position, which shows any mistake in the names.
    pub fn first_frame(&self, columns: &[Quantity]) -> Result<Frame> {
        let heaps = self.before.iter().map(|axis| axis.first.clone()).chain([BigUint::ONE]);
        self.frame(&heaps.collect_vec(), 1, columns)
    }

    /// The axes before run slowest. It gives how many positions were skipped.
    pub(super) fn visit(
        &self,
        session: &Session,
        columns: &[Quantity],
        may_stop: bool,
        visit: &mut Visit,
    ) -> Result<u64> {
        if self.numbers.is_open() && !may_stop {
            return Err(Error::bad_input(
                "`partitions` of an open range is only for the first few of a list",
            ));
        }
        let numbers = self.numbers()?;
        let before =
            Frame::untitled(Shape::nim(0..self.before.len()), self.before, Quantity::Value)?;
        let total = before.indices().cells() as f64
            * numbers.iter().copied().map(about_as_many_as).sum::<f64>();
        if !may_stop {
            session.admit(Cost { seconds: total * SECONDS_PER_POSITION, bytes: 0.0 })?;
        }
        let tables = QuantityTables::none(session);
        let mut inquiry = Inquiry::new(session);
        let mut skipped = 0;
        let mut done = 0.0;
        for cell in 0..before.indices().cells() {
            let Some(leading) = before.locate(&before.indices().position_at(cell))? else {
                continue;
            };
            for &number in &numbers {
                let mut frames: Vec<Option<Frame>> = vec![None; number as usize + 1];
                let mut parts = Vec::from_iter((number > 0).then_some(number));
                loop {
                    done += 1.0;
                    session.context.report(
                        "going through partitions",
                        (!may_stop).then_some(f64::min(done / total, 1.0)),
                    )?;
                    let heaps = leading
                        .iter()
                        .cloned()
                        .chain(parts.iter().copied().map(BigUint::from))
                        .collect_vec();
                    let frame = match &mut frames[parts.len()] {
                        Some(frame) => frame,
                        none => none.insert(self.frame(&heaps, number, columns)?),
                    };
                    frame.origin.sizes[..heaps.len()].clone_from_slice(&heaps);
                    match cells_of(frame, &tables, &mut inquiry)? {
                        Ok(cells) if !visit(frame, cells[..columns.len()].to_vec())? => {
                            return Ok(skipped);
                        }
                        Err(Mark::Skipped) => skipped += 1,
                        _ => {}
                    }
                    if !advance(&mut parts) {
                        break;
                    }
                }
            }
        }
        Ok(skipped)
    }

    /// Visits the number that a quantity gives at each position. An infinite value counts as skipped.
    fn visit_numbers(
        &self,
        session: &Session,
        quantity: &Quantity,
        visit: &mut dyn FnMut(&Frame, BigInt) -> Result<()>,
    ) -> Result<u64> {
        let mut infinite = 0;
        let skipped =
            self.visit(session, std::slice::from_ref(quantity), false, &mut |frame, mut cells| {
                match cells.remove(0) {
                    Value::Finite(number) => visit(frame, number)?,
                    Value::Infinite(_) => infinite += 1,
                }
                Ok(true)
            })?;
        Ok(skipped + infinite)
    }

    pub(super) fn count(&self, session: &Session, by: Option<&Quantity>) -> Result<Count<BigUint>> {
        let mut count = Count::<BigUint>::default();
        let skipped =
            self.visit_numbers(session, by.unwrap_or(&"0".parse()?), &mut |_, value| {
                count.count += 1u8;
                if by.is_some() {
                    let bytes = if count.by.contains_key(&value) {
                        0
                    } else {
                        BYTES_PER_VALUE + value.bits() as usize / 8
                    };
                    session.context.budget.spend(bytes)?;
                    *count.by.entry(value).or_insert(0) += 1;
                }
                Ok(())
            })?;
        Ok(Count { skipped: skipped.into(), ..count })
    }

    pub(super) fn summary(
        &self,
        session: &Session,
        quantity: &Quantity,
    ) -> Result<Summary<BigUint>> {
        let mut summary = Summary::default();
        let mut entries = Entries::default();
        summary.skipped += self.visit_numbers(session, quantity, &mut |_, number| {
            entries.clear();
            entries.push(Ok(Value::Finite(number)));
            summary.merge(Summary::of(session.context.level, &entries));
            Ok(())
        })?;
        let frame = self.first_frame(std::slice::from_ref(quantity))?;
        frame
            .ensure_some(&session.context, summary.cells, summary.skipped)
            .map(|()| summary.widened())
    }

    pub(super) fn check(&self, session: &Session, claim: &Formula) -> Result<Check> {
        let mut check = Check::of_nothing();
        let mut least: Option<(BigUint, Vec<BigUint>)> = None;
        let quantity = claim.clone().into();
        check.skipped = self.visit_numbers(session, &quantity, &mut |frame, holds| {
            check.checked += 1;
            check.failed += u64::from(holds.is_zero());
            let heaps = &frame.origin.sizes[..frame.names.len()];
            if holds.is_zero()
                && least.as_ref().is_none_or(|(sum, _)| heaps.iter().sum::<BigUint>() < *sum)
            {
                least = Some((heaps.iter().sum(), heaps.to_vec()));
            }
            Ok(())
        })?;
        self.first_frame(&[quantity])?.ensure_some(
            &session.context,
            check.checked,
            check.skipped,
        )?;
        if let Some((_, heaps)) = least {
            let number = heaps[self.before.len()..]
                .iter()
                .sum::<BigUint>()
                .to_u64()
                .expect("it has been parted");
            let alone = self.alone(&heaps, number)?;
            check.counterexample = Some(self.frame(&heaps, number, &[])?.position(&[]));
            // The empty position has no heap for a part of the claim to speak of.
            if !heaps.is_empty() {
                check.working =
                    try_each(session, &alone, &self.with_number(claim, number))?.working;
            }
        }
        Ok(check)
    }
}

/// Every column of a frame of one cell.
fn cells_of(
    frame: &Frame,
    tables: &QuantityTables,
    inquiry: &mut Inquiry,
) -> Result<Result<Vec<Value>, Mark>> {
    let evaluator = tables.evaluator(frame, &inquiry.session.context.budget.watch);
    let fallback = &mut |asked: Unanswered| inquire(inquiry, frame, asked);
    let mut cells = match evaluator.decided_cell(&[], fallback)? {
        Ok(first) => vec![first],
        Err(mark) => return Ok(Err(mark)),
    };
    for column in &frame.further_columns {
        let Some(cell) = evaluator.column(column, &[], &frame.origin.sizes, fallback)? else {
            return Ok(Err(Mark::Skipped));
        };
        cells.push(cell);
    }
    Ok(Ok(cells))
}
