//! Follows a rule clause by clause, at one position. A last loop in which every heap moves by a fixed step is handed over
//! as one run.

use fearless_simd::Level;
use grundy_base::error::{Error, ErrorKind, Result};
use grundy_base::watch::Watch;
use grundy_base::words::joined;

use super::{Clause, Move, Rule};
use crate::expression::{Compiled, Lanes, MOST_TURNS, Mark, Variables, count_marks};
use crate::game::rulesets::{HEAP_LIMIT, Visitor, heap_too_large};

/// The conditions of a last loop are worked out on this many turns at once, unless it has very few.
const TURNS_SIEVED: usize = 1024;
const TURNS_WORTH_SIEVING: usize = 24;

/// The state of a player: the variables of the loops that it is in, and the option that it is building.
pub struct Scratch<'a> {
    heaps: usize,
    variables: Vec<i64>,
    option: Vec<u64>,
    step: Vec<i64>,
    /// The turns of the last loop that meet its conditions.
    passed: Vec<i64>,
    watch: &'a Watch,
    /// Of all loops at all positions, since short loops may stand within each other.
    turns_taken: u64,
    /// The turns of each loop that has been started and is no run, and how many those may be.
    pub turns_spent: u64,
    turns_allowed: u64,
}

impl<'a> Scratch<'a> {
    pub fn new(rule: &Rule, watch: &'a Watch) -> Self {
        let heaps = rule.names.len();
        let loops = rule.moves.iter().fold(0, |most, the_move| the_move.loops.max(most));
        Self {
            heaps,
            variables: vec![0; heaps + loops],
            option: Vec::new(),
            step: vec![0; heaps],
            passed: Vec::new(),
            watch,
            turns_taken: 0,
            turns_spent: 0,
            turns_allowed: u64::MAX,
        }
    }

    /// Goes to the position with these heaps.
    pub fn place(&mut self, sizes: impl Iterator<Item = i64>) {
        self.variables.iter_mut().zip(sizes).for_each(|(variable, size)| *variable = size);
    }

    pub fn follow_move(&mut self, the_move: &Move, visitor: &mut dyn Visitor) -> Result<()> {
        self.follow(the_move, &the_move.clauses, self.heaps, visitor)
    }

    pub fn allow(&mut self, turns: u64) {
        self.turns_spent = 0;
        self.turns_allowed = turns;
    }

    pub fn is_spent(&self) -> bool {
        self.turns_spent > self.turns_allowed
    }

    /// Counts work that is about to be done. It is also a poll.
    #[inline]
    pub fn spend(&mut self, turns: u64) -> Result<()> {
        self.turns_spent = self.turns_spent.saturating_add(turns);
        if self.is_spent() {
            return Err(Error::too_large("the rule has too many turns to look through"));
        }
        self.turns_taken += 1;
        self.watch.poll_at(self.turns_taken)
    }

    /// Sets a loop's variable for its next turn.
    #[inline(always)]
    fn start_turn(&mut self, variable: usize, value: i64) -> Result<()> {
        self.variables[variable] = value;
        self.turns_taken += 1;
        self.watch.poll_at(self.turns_taken)
    }

    #[inline(always)]
    fn value(&self, expression: &Compiled) -> Result<i64> {
        expression.clamped(&self.variables, self.watch).map_err(|error| self.at_position(error))
    }

    /// The value of a loop's variable, end or step.
    #[inline(always)]
    fn bound(&self, expression: &Compiled) -> Result<i64> {
        let advised = |error: Error| {
            match error.kind() {
            ErrorKind::BadInput => error.reworded(|cause| {
                format!("{cause}; an `if` can stand before the `for`, to keep a loop from such a position")
            }),
            _ => error,
        }
        };
        match self.value(expression).map_err(advised)? {
            value if value.unsigned_abs() < HEAP_LIMIT => Ok(value),
            _ => Err(self.at_position(Error::too_large("a loop must keep within 2^62 of 0"))),
        }
    }

    #[cold]
    fn at_position(&self, error: Error) -> Error {
        let position = joined(&self.variables[..self.heaps], ", ");
        error.reworded(|cause| format!("{cause}, in the rule at position ({position})"))
    }

    /// Goes through the `clauses` that are left of a move, the outermost first, and emits its option wherever
    /// they all hold. `variable` is that of the next loop.
    fn follow(
        &mut self,
        the_move: &Move,
        clauses: &[Clause],
        variable: usize,
        visitor: &mut dyn Visitor,
    ) -> Result<()> {
        let Some((clause, later)) = clauses.split_first() else {
            return self.emit(the_move, visitor);
        };
        let mut turn = |scratch: &mut Self, value: i64| {
            scratch.start_turn(variable, value)?;
            scratch.follow(the_move, later, variable + 1, visitor)
        };
        let (first, last, step) = match clause {
            Clause::If(condition) if self.value(condition)? == 0 => return Ok(()),
            Clause::If(_) => return self.follow(the_move, later, variable, visitor),
            Clause::List(items) => {
                return items.iter().try_for_each(|item| turn(self, self.bound(item)?));
            }
            Clause::Range { first, last, step } => {
                (self.bound(first)?, self.bound(last)?, self.bound(step)?)
            }
        };
        let turns = match step {
            ..=0 => return Err(self.at_position(Error::bad_input("a step must be at least 1"))),
            _ if last < first => return Ok(()),
            1 => last - first + 1,
            _ => (last - first) / step + 1,
        };
        if turns as u64 > MOST_TURNS {
            return Err(self.at_position(Error::too_large(format!("a loop has {turns} turns"))));
        }
        let is_last = variable + 1 == self.heaps + the_move.loops;
        let slopes = the_move.slopes.as_ref().filter(|_| is_last);
        if let Some(slopes) = slopes.filter(|_| later.is_empty()) {
            self.variables[variable] = first;
            return self.run(the_move, slopes, (variable, step), turns, visitor);
        }
        self.spend(turns as u64)?;
        if !is_last || later.is_empty() {
            return (0..turns).try_for_each(|number| turn(self, first + number * step));
        }
        // Only conditions are left. Where the heaps move by fixed steps, each stretch of turns that passes them is a run.
        let mut passed = std::mem::take(&mut self.passed);
        for start in (0..turns).step_by(TURNS_SIEVED) {
            passed.clear();
            passed.extend((start..turns).take(TURNS_SIEVED).map(|number| first + number * step));
            self.keep_passing(later, variable, &mut passed)?;
            for stretch in passed.chunk_by(|value, next| slopes.is_some() && *next == value + step)
            {
                self.start_turn(variable, stretch[0])?;
                match slopes {
                    Some(slopes) => {
                        self.run(the_move, slopes, (variable, step), stretch.len() as i64, visitor)?
                    }
                    None => self.emit(the_move, visitor)?,
                }
            }
        }
        self.passed = passed;
        Ok(())
    }

    /// Keeps the values of the last loop's variable that meet these conditions.
    fn keep_passing(
        &mut self,
        conditions: &[Clause],
        variable: usize,
        values: &mut Vec<i64>,
    ) -> Result<()> {
        if values.len() >= TURNS_WORTH_SIEVING {
            self.watch.poll()?;
            let mut conditions = conditions.iter();
            if conditions.all(|clause| self.sieve(clause, variable, values)) {
                return Ok(());
            }
        }
        let mut kept = 0;
        for turn in 0..values.len() {
            values[kept] = values[turn];
            kept += usize::from(self.passes(conditions, variable, values[turn])?);
        }
        values.truncate(kept);
        Ok(())
    }

    /// Keeps the values at which one condition holds, all at once. Says no, and keeps them all, if that takes exact work.
    fn sieve(&self, clause: &Clause, variable: usize, values: &mut Vec<i64>) -> bool {
        let Clause::If(condition) = clause else { unreachable!("no loop follows the last") };
        let turns = Turns { outer: &self.variables[..variable], values };
        let mut marks = vec![Mark::Number; values.len()];
        let truths =
            Lanes::new(Level::new(), self.watch, &turns).of(&condition.expression, &mut marks);
        if count_marks(&marks, Mark::Number) < marks.len() as u64 {
            return false;
        }
        let mut kept = 0;
        for (turn, truth) in truths.into_iter().enumerate() {
            values[kept] = values[turn];
            kept += usize::from(truth != 0);
        }
        values.truncate(kept);
        true
    }

    #[inline(always)]
    fn passes(&mut self, conditions: &[Clause], variable: usize, value: i64) -> Result<bool> {
        self.start_turn(variable, value)?;
        for clause in conditions {
            if let Clause::If(condition) = clause
                && self.value(condition)? == 0
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn emit(&mut self, the_move: &Move, visitor: &mut dyn Visitor) -> Result<()> {
        self.option.clear();
        let mut least = 0;
        let mut greatest = 0;
        for heap in &the_move.option {
            let size = self.value(heap)?;
            least = size.min(least);
            greatest = size.max(greatest);
            self.option.push(size as u64);
        }
        match the_move.splits {
            _ if least < 0 => Ok(()),
            _ if greatest as u64 >= HEAP_LIMIT => Err(self.at_position(heap_too_large())),
            true => visitor.split(&self.option),
            false => visitor.option(&self.option),
        }
    }

    /// Emits `turns` turns of the last loop, from its variable's present value.
    ///
    /// Each heap moves in a straight line, so if the options at both ends are positions, all between them are, and
    /// the visitor gets them as one run. Otherwise the turns with no negative heap are found, and taken one by one.
    #[inline(always)]
    fn run(
        &mut self,
        the_move: &Move,
        slopes: &[i64],
        (variable, step): (usize, i64),
        turns: i64,
        visitor: &mut dyn Visitor,
    ) -> Result<()> {
        let is_heap = |size: i128| (0..HEAP_LIMIT.into()).contains(&size);
        let mut fits = true;
        self.option.resize(self.heaps, 0);
        for (heap, &slope) in slopes.iter().enumerate() {
            let size = self.value(&the_move.option[heap])?;
            let (by, overflows) = slope.overflowing_mul(step);
            let end = i128::from(size) + i128::from(by) * i128::from(turns - 1);
            fits &= !overflows & is_heap(size.into()) & is_heap(end);
            self.option[heap] = size as u64;
            self.step[heap] = by;
        }
        if fits {
            return visitor.run(&mut self.option, &self.step, turns as u64);
        }
        // Heaps move in a straight line, so the turns at which none is negative lie together.
        let mut from = 0;
        let mut to = i128::from(turns);
        for (&size, &slope) in self.option.iter().zip(slopes) {
            match (i128::from(size as i64), i128::from(slope) * i128::from(step)) {
                (size, _) if size.unsigned_abs() >= HEAP_LIMIT.into() => {}
                (..0, ..=0) => return Ok(()),
                (size @ ..0, by) => from = from.max((by - 1 - size) / by),
                (size, by @ ..0) => to = to.min(size / -by + 1),
                _ => {}
            }
        }
        let first = self.variables[variable];
        (from.min(to) as i64..to as i64).try_for_each(|number| {
            self.start_turn(variable, first + number * step)?;
            self.emit(the_move, visitor)
        })
    }
}

/// The turns of the innermost loop, whose variable comes after the outer ones.
struct Turns<'t> {
    outer: &'t [i64],
    values: &'t [i64],
}

impl Variables for Turns<'_> {
    fn variable(&self, number: usize) -> Vec<i64> {
        self.outer
            .get(number)
            .map_or_else(|| self.values.to_vec(), |&value| vec![value; self.values.len()])
    }
}
