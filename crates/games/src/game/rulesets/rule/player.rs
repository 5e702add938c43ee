//! Follows a rule clause by clause, at one position. A last loop in which every heap moves by a fixed step is handed over
//! as one run.

use fearless_simd::Level;
use grundy_base::error::{Error, ErrorKind, Result};
use grundy_base::watch::Watch;
use grundy_base::words::joined;

use super::sieve::{Kind, Progression, factorise};
use super::{Clause, Move, Rule};
use crate::expression::{Compiled, Lanes, MOST_TURNS, Mark, Variables, count_marks};
use crate::game::rulesets::{HEAP_LIMIT, Visitor, heap_too_large};

/// The conditions of a last loop are worked out on this many turns at once, unless it has very few.
const TURNS_SIEVED: i64 = 1024;
const TURNS_WORTH_SIEVING: usize = 24;
/// A shorter loop is sooner gone through than searched for its end.
const TURNS_WORTH_CUTTING: i64 = 16;
/// Where the stretches that pass are shorter on average, it does not pay to make runs of them.
const LONG_STRETCH: usize = 32;
/// A sieve strikes out this many values in the time of one turn.
const STRIKES_PER_TURN: u64 = 4;

/// The state of a player: the variables of the loops that it is in, and the option that it is building.
pub struct Scratch<'a> {
    heaps: usize,
    variables: Vec<i64>,
    option: Vec<u64>,
    step: Vec<i64>,
    /// The turns of the last loop that meet its conditions.
    passed: Vec<i64>,
    /// The factors of the number that it is sieved with.
    primes: Vec<i64>,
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
            primes: Vec::new(),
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
        let is_last = variable + 1 == self.heaps + the_move.loops;
        let turns = match &the_move.cutoff {
            Some(cutoff) if is_last && turns > TURNS_WORTH_CUTTING => {
                self.turns_before(cutoff, variable, Progression { first, step, count: turns })?
            }
            _ => turns,
        };
        if turns == 0 {
            return Ok(());
        }
        if turns as u64 > MOST_TURNS {
            return Err(self.at_position(Error::too_large(format!("a loop has {turns} turns"))));
        }
        let slopes = the_move.slopes.as_ref().filter(|_| is_last);
        if let Some(slopes) = slopes.filter(|_| later.is_empty()) {
            self.variables[variable] = first;
            return self.run(the_move, slopes, (variable, step), turns, visitor);
        }
        if !is_last || later.is_empty() {
            self.spend(turns as u64)?;
            return (0..turns).try_for_each(|number| turn(self, first + number * step));
        }
        let mut passed = std::mem::take(&mut self.passed);
        let followed = self.follow_last(
            the_move,
            later,
            Progression { first, step, count: turns },
            &mut passed,
            visitor,
        );
        self.passed = passed;
        followed
    }

    /// How many turns come before the cutoff is negative. The steps double at first, since a late turn may have a vast power.
    fn turns_before(
        &mut self,
        cutoff: &Compiled,
        variable: usize,
        turns: Progression,
    ) -> Result<i64> {
        // The answer lies between these.
        let mut least = 0;
        let mut most = turns.count;
        while least < most {
            let turn = least + least.min((most - least) / 2);
            self.variables[variable] = turns.first + turn * turns.step;
            match self.value(cutoff) {
                Ok(..0) => most = turn,
                Ok(_) => least = turn + 1,
                // A condition may keep the move itself from this power.
                Err(error) if error.kind() == ErrorKind::TooLarge => return Ok(most),
                Err(error) => return Err(error),
            }
        }
        Ok(least)
    }

    /// The last loop, after which only conditions are left.
    fn follow_last(
        &mut self,
        the_move: &Move,
        conditions: &[Clause],
        turns: Progression,
        passed: &mut Vec<i64>,
        visitor: &mut dyn Visitor,
    ) -> Result<()> {
        let variable = self.heaps + the_move.loops - 1;
        let sieve = match &the_move.sieve {
            Some(sieve) if self.ready_sieve(&sieve.kind, turns)? => Some(sieve),
            _ => None,
        };
        let kind = sieve.map(|sieve| &sieve.kind);
        let at_once = match kind {
            Some(Kind::Divisors(_) | Kind::Series(_)) => turns.count,
            Some(Kind::Coprime(_)) => {
                self.spend(turns.count as u64 / STRIKES_PER_TURN).map(|()| TURNS_SIEVED)?
            }
            None => self.spend(turns.count as u64).map(|()| TURNS_SIEVED)?,
        };
        let mut done = 0;
        while done < turns.count {
            let some = Progression {
                first: turns.first + done * turns.step,
                count: at_once.min(turns.count - done),
                ..turns
            };
            done += some.count;
            passed.clear();
            match kind {
                Some(Kind::Divisors(_)) => some.select_divisors(&self.primes, passed),
                Some(Kind::Coprime(_)) => some.select_coprime(&self.primes, passed),
                Some(Kind::Series(figures)) => some.select_members(*figures, passed),
                None => {
                    passed.extend((0..some.count).map(|number| some.first + number * some.step))
                }
            }
            match sieve.map_or(conditions, |sieve| &sieve.rest) {
                [] if some.count < TURNS_SIEVED => {}
                [] => self.watch.poll()?,
                conditions => self.keep_passing(conditions, variable, passed)?,
            }
            self.emit_passed(the_move, (variable, turns.step), passed, visitor)?;
        }
        Ok(())
    }

    /// Factorises its number. Says no where each turn had better be tried, which also finds any fault.
    fn ready_sieve(&mut self, kind: &Kind<Compiled>, turns: Progression) -> Result<bool> {
        let (Kind::Divisors(number) | Kind::Coprime(number)) = kind else {
            let is_worth = turns.is_worth_sieving_with(turns.last());
            return self
                .spend(if is_worth { turns.last().isqrt() as u64 } else { 0 })
                .map(|()| is_worth);
        };
        let number = self
            .value(number)
            .ok()
            .filter(|&number| number < HEAP_LIMIT as i64 && turns.is_worth_sieving_with(number));
        let Some(number) = number else { return Ok(false) };
        self.primes.clear();
        let divisions = factorise(number, &mut self.primes);
        self.spend(divisions).map(|()| true)
    }

    /// Where the heaps move by fixed steps, each stretch of neighbouring turns is a run. If those are short, all go as one pick.
    fn emit_passed(
        &mut self,
        the_move: &Move,
        (variable, step): (usize, i64),
        passed: &mut [i64],
        visitor: &mut dyn Visitor,
    ) -> Result<()> {
        let Some(slopes) = &the_move.slopes else {
            return passed.iter().try_for_each(|&value| {
                self.start_turn(variable, value)?;
                self.emit(the_move, visitor)
            });
        };
        let neighbours = passed.windows(2).filter(|pair| pair[1] == pair[0] + step).count();
        if passed.len() > 2 && passed.len() < LONG_STRETCH * (passed.len() - neighbours) {
            let least = passed.iter().copied().fold(i64::MAX, i64::min);
            let span = passed.iter().copied().fold(least, i64::max) - least;
            self.start_turn(variable, least)?;
            if self.start_run(the_move, slopes, 1, span + 1)? {
                passed.iter_mut().for_each(|value| *value -= least);
                return visitor.picked(&self.option, &self.step, passed);
            }
        }
        passed.chunk_by(|value, next| *next == value + step).try_for_each(|stretch| {
            self.start_turn(variable, stretch[0])?;
            self.run(the_move, slopes, (variable, step), stretch.len() as i64, visitor)
        })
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
            if conditions.all(|clause| self.keep_at_once(clause, variable, values)) {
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
    fn keep_at_once(&self, clause: &Clause, variable: usize, values: &mut Vec<i64>) -> bool {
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

    /// Works out the first option of a run, and its step. Says whether the options at both ends are positions.
    #[inline(always)]
    fn start_run(
        &mut self,
        the_move: &Move,
        slopes: &[i64],
        step: i64,
        turns: i64,
    ) -> Result<bool> {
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
        Ok(fits)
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
        if self.start_run(the_move, slopes, step, turns)? {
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
