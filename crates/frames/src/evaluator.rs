//! A frame's formula on a window: in lanes as far as those go, and exactly for the rest.

use fearless_simd::Level;
use grundy_base::error::{Error, Result};
use grundy_base::value::Value;
use grundy_base::watch::Watch;
use grundy_games::expression::{
    self, Expression, Mark, OtherGame, Quantity, Question, count_marks,
};
use grundy_planner::table::{Entries, Windows};
use grundy_planner::{Points, Region};
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use crate::frame::Frame;

/// Where the quantities of positions come from. Each is below 2^63.
pub trait Lookup: Sync {
    fn has(&self, quantity: &Quantity) -> bool;

    /// The quantity as arithmetic on the heaps, which serves at any size.
    fn arithmetic(&self, _: &Quantity) -> Option<&Expression> {
        None
    }

    /// A table that is quick to read at single positions.
    fn points(&self, _: &Quantity) -> Option<&dyn Points> {
        None
    }

    /// The same for another game that a formula names.
    fn of_game(&self, _: &OtherGame) -> Option<&dyn Lookup> {
        None
    }

    /// Fills `cells`, or says that it does not have them all.
    fn read(&self, quantity: &Quantity, heaps: &Region, cells: &mut [u64]) -> bool;

    /// The same in 16 bits, which is quicker. It may also say no because a cell is too large.
    fn read_narrow(&self, _: &Quantity, _: &Region, _: &mut [u16]) -> bool {
        false
    }
}

/// A question that no table answers, asked at `index` about the position with `sizes`.
pub struct Unanswered<'q> {
    pub index: &'q [u64],
    pub question: &'q Question,
    /// The j of a gap, or the value to be reached.
    pub number: Option<BigInt>,
    pub sizes: &'q [BigUint],
}

pub type Fallback<'f> = dyn FnMut(Unanswered) -> Result<Value> + 'f;

/// The fallback where the tables are known to answer everything.
pub fn no_fallback(_: Unanswered) -> Result<Value> {
    Err(Error::too_large("a formula asks about a position beyond its tables"))
}

enum Stop {
    Skip,
    /// A quantity is this infinite value, with which nothing can be computed.
    Infinite(Value),
    Fault(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

impl expression::Stop for Stop {
    fn empty() -> Self {
        Self::Skip
    }
}

/// The large numbers of one window should take no more than this, since many windows are under way at once.
pub const BYTES_PER_WINDOW: u64 = 1 << 19;

/// The operands of this many lanes stay in the first-level cache.
const MOST_LANES: u64 = 2048;
/// Positions of very many heaps get fewer lanes.
const MOST_HEAPS_IN_LANES: u64 = 1 << 18;

/// How far the reading of a window came.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Reading {
    #[default]
    Whole,
    /// Its numbers take too much memory, so it is to be read in [parts](Windows::parts_of).
    TooBulky,
}

#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    pub frame: &'a Frame,
    pub level: Level,
    pub lookup: &'a dyn Lookup,
    pub watch: &'a Watch,
}

impl Evaluator<'_> {
    /// Overwrites `entries`. At a fault, they are those before it.
    pub fn read(
        &self,
        window: &Region,
        fallback: &mut Fallback,
        entries: &mut Entries,
    ) -> Result<()> {
        self.read_within(u64::MAX, window, fallback, entries).map(drop)
    }

    /// The same from the tables alone, for a window of which nobody knows yet how long its numbers are.
    pub fn try_read(&self, window: &Region, entries: &mut Entries) -> Result<Reading> {
        let most_bytes = if window.cells() > 1 { BYTES_PER_WINDOW } else { u64::MAX };
        self.read_within(most_bytes, window, &mut no_fallback, entries)
    }

    fn read_within(
        &self,
        most_bytes: u64,
        window: &Region,
        fallback: &mut Fallback,
        entries: &mut Entries,
    ) -> Result<Reading> {
        let mut bytes = 0;
        let lanes =
            (MOST_HEAPS_IN_LANES / self.frame.origin.sizes.len() as u64).clamp(1, MOST_LANES);
        let windows = Windows::new(window.clone(), lanes);
        entries.clear();
        for window in windows.iter() {
            self.watch.poll()?;
            let start = entries.len();
            let end = start + window.cells() as usize;
            if self.frame.hull.is_some() {
                entries.marks.resize(end, Mark::Number);
                let marks = &mut entries.marks[start..];
                entries.numbers.extend(super::window::evaluate(self, &window, marks));
                if count_marks(marks, Mark::Large) == 0 {
                    continue;
                }
            }
            entries.marks.resize(end, Mark::Large);
            entries.numbers.resize(end, 0);
            for cell in start..end {
                if entries.marks[cell] == Mark::Large {
                    let entry = self.cell(&window.position_at((cell - start) as u64), fallback);
                    let entry = entry.inspect_err(|_| entries.truncate(cell))?;
                    let integers = entry.iter().flat_map(Value::integers);
                    bytes += integers.map(|integer| integer.bits() / 8).sum::<u64>();
                    if bytes > most_bytes {
                        entries.clear();
                        return Ok(Reading::TooBulky);
                    }
                    entries.set(cell, entry);
                }
            }
        }
        Ok(Reading::Whole)
    }

    pub fn cell(&self, index: &[u64], fallback: &mut Fallback) -> Result<Result<Value, Mark>> {
        match self.decided_cell(index, fallback) {
            Err(error) if error.is_undecided() => Ok(Err(Mark::Undecided)),
            cell => cell,
        }
    }

    /// The same, but it fails if the cell is undecided.
    pub fn decided_cell(
        &self,
        index: &[u64],
        fallback: &mut Fallback,
    ) -> Result<Result<Value, Mark>> {
        self.watch.poll()?;
        let Some(sizes) = self.frame.locate(index)? else { return Ok(Err(Mark::Absent)) };
        if let Some(condition) = &self.frame.condition {
            match self.exactly(condition, index, &sizes, fallback)? {
                None => return Ok(Err(Mark::Skipped)),
                Some(is_met) if is_met.is_zero() => return Ok(Err(Mark::Absent)),
                Some(_) => {}
            }
        }
        Ok(self.column(&self.frame.formula, index, &sizes, fallback)?.ok_or(Mark::Skipped))
    }

    /// As [`exactly`](Self::exactly), but a column that is just the position's value may be infinite, if the frame allows that.
    pub fn column(
        &self,
        column: &Expression,
        index: &[u64],
        sizes: &[BigUint],
        fallback: &mut Fallback,
    ) -> Result<Option<Value>> {
        let is_own_quantity = matches!(column, Expression::Ask(_, heaps) if heaps.is_empty());
        match self.until_stop(column, index, sizes, fallback) {
            Ok(number) => Ok(Some(Value::Finite(number))),
            Err(Stop::Infinite(value)) if self.frame.keeps_infinite && is_own_quantity => {
                Ok(Some(value))
            }
            Err(Stop::Skip | Stop::Infinite(_)) => Ok(None),
            Err(Stop::Fault(error)) => Err(error),
        }
    }

    /// None if it is skipped. `sizes` is the position at `index`.
    pub fn exactly(
        &self,
        expression: &Expression,
        index: &[u64],
        sizes: &[BigUint],
        fallback: &mut Fallback,
    ) -> Result<Option<BigInt>> {
        match self.until_stop(expression, index, sizes, fallback) {
            Ok(number) => Ok(Some(number)),
            Err(Stop::Skip | Stop::Infinite(_)) => Ok(None),
            Err(Stop::Fault(error)) => Err(error),
        }
    }

    fn until_stop(
        &self,
        expression: &Expression,
        index: &[u64],
        sizes: &[BigUint],
        fallback: &mut Fallback,
    ) -> Result<BigInt, Stop> {
        let mut is_fault_of_formula = true;
        let mut ask = |question: &Question, mut given: Vec<BigInt>| {
            let number = question.takes_number().then(|| given.remove(0));
            let given = given.into_iter().map(BigUint::try_from).collect::<Result<Vec<_>, _>>();
            let mut asked = given.map_err(|_| Stop::Skip)?;
            let (lookup, quantity, sizes) = match question {
                Question::Of(other, quantity) => {
                    (self.lookup.of_game(other), Some(quantity), &other.origin().sizes[..])
                }
                _ => (Some(self.lookup), question.quantity(), sizes),
            };
            asked.extend_from_slice(&sizes[asked.len()..]);
            if let Some(arithmetic) =
                question.quantity().and_then(|quantity| self.lookup.arithmetic(quantity))
            {
                return Ok(arithmetic.watched(
                    &asked.into_iter().map(BigInt::from).collect::<Vec<_>>(),
                    self.watch,
                )?);
            }
            let range =
                |size: &BigUint| size.to_u64().and_then(|size| Some(size..size.checked_add(1)?));
            let mut cell = [0];
            if let Some((lookup, quantity)) = lookup.zip(quantity)
                && let Some(heaps) = asked.iter().map(range).collect::<Option<_>>().map(Region)
                && lookup.read(quantity, &heaps, &mut cell)
            {
                return Ok(cell[0].into());
            }
            is_fault_of_formula = false;
            let answer = fallback(Unanswered { index, question, number, sizes: &asked })?;
            is_fault_of_formula = true;
            match answer {
                Value::Finite(number) => Ok(number),
                infinite => Err(Stop::Infinite(infinite)),
            }
        };
        let variables: Vec<_> = sizes.iter().cloned().map(BigInt::from).collect();
        match expression.answered(&variables, self.watch, &mut ask) {
            Err(Stop::Fault(error)) if is_fault_of_formula => {
                let position = self.frame.origin.with_sizes(sizes);
                Err(error.reworded(|cause| format!("{cause}, at position {position}")).into())
            }
            answered => answered,
        }
    }
}
