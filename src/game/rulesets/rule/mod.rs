//! A game given by a rule: for each move, an option and the clauses that it runs under.
//!
//! A rule that is a game of cones or an octal game is taken apart into that, and gets its engines and proofs. Any
//! other is followed clause by clause. A last loop in which every heap moves by a fixed step is then handed over as one run.

mod as_cones;
mod as_octal;
mod cases;

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use self::as_cones::as_cones;
use self::as_octal::as_octal;
use self::cases::Allowance;
use super::{HEAP_LIMIT, Octal, Player, Ruleset, Subtraction, Visitor, heap_too_large};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::expression::{Compiled, Expression};
use crate::game::Shape;
use crate::watch::Watch;
use crate::words::joined;

/// A loop of more turns would take over a day.
const MOST_TURNS: u64 = 1 << 44;
/// The steps that the reading of a rule may take, and the most heaps for which it is tried. They keep it to milliseconds.
const READING_STEPS: u32 = 1 << 14;
const MOST_HEAPS_READ: usize = 16;

#[derive(Clone, Debug)]
pub struct Rule {
    text: String,
    /// Of the heaps. They are the first variables, and each loop adds one.
    names: Vec<String>,
    moves: Arc<[Move]>,
    /// The same game in a family that more is known of, if it is one. It is sought when it is first needed.
    equivalent: OnceLock<Option<Arc<dyn Ruleset>>>,
}

#[derive(Debug)]
pub struct Move {
    option: Vec<Compiled>,
    /// Whether the option is a list of heaps in place of the one heap.
    splits: bool,
    clauses: Vec<Clause>,
    /// What each heap gains when the last loop's variable gains 1, if that is fixed.
    slopes: Option<Vec<i64>>,
    loops: usize,
}

#[derive(Debug)]
pub enum Clause {
    If(Compiled),
    Range { first: Compiled, last: Compiled, step: Compiled },
    List(Vec<Compiled>),
}

impl Move {
    pub fn new(heaps: usize, option: Vec<Expression>, splits: bool, clauses: Vec<Clause>) -> Self {
        let loops = clauses.iter().filter(|clause| !matches!(clause, Clause::If(_))).count();
        let slopes = option.iter().map(|heap| heap.slope(heaps + loops - 1)).collect::<Option<_>>();
        let option = option.into_iter().map(Compiled::new).collect();
        Self { option, splits, clauses, slopes: slopes.filter(|_| !splits), loops }
    }
}

impl Rule {
    pub fn new(text: String, names: Vec<String>, moves: Vec<Move>) -> Self {
        Self { text, names, moves: moves.into(), equivalent: OnceLock::new() }
    }

    /// A copy that is only ever followed clause by clause.
    fn unread(&self) -> Self {
        let Self { text, names, moves, .. } = self;
        Self {
            text: text.clone(),
            names: names.clone(),
            moves: moves.clone(),
            equivalent: None.into(),
        }
    }

    fn equivalent(&self) -> Option<&Arc<dyn Ruleset>> {
        let read = || -> Option<Arc<dyn Ruleset>> {
            let allowance = &mut Allowance(READING_STEPS);
            match self.may_split() {
                true => Some(Arc::new(as_octal(self, allowance)?)),
                false if self.heaps() <= MOST_HEAPS_READ => as_cones(self, allowance),
                false => None,
            }
        };
        self.equivalent.get_or_init(read).as_ref()
    }

    /// What kind of game it has been seen to be, in a sentence.
    pub fn reading(&self) -> Option<String> {
        let equivalent = self.equivalent()?;
        Some(match equivalent.of_family::<Octal>() {
            Some(octal) => format!("it has the moves of `{octal}`"),
            None if equivalent.of_family::<Subtraction>().is_some() => {
                "it is a subtraction game".into()
            }
            None => "its moves take the same from every position, so it is a game of cones".into(),
        })
    }
}

impl Ruleset for Rule {
    fn heaps(&self) -> usize {
        self.names.len()
    }

    fn may_split(&self) -> bool {
        self.moves.iter().any(|the_move| the_move.splits)
    }

    fn heap_names(&self) -> Option<&[String]> {
        Some(&self.names)
    }

    fn taken_apart(&self, heaps: &[usize], live: &[usize]) -> Option<Shape> {
        let equivalent = self.equivalent()?;
        let whole = || Shape::Played(equivalent.clone(), heaps.to_vec());
        Some(equivalent.taken_apart(heaps, live).unwrap_or_else(whole))
    }

    fn player<'a>(&'a self, budget: &'a Budget) -> Player<'a> {
        let loops = self.moves.iter().fold(0, |most, the_move| the_move.loops.max(most));
        let mut scratch = Scratch {
            heaps: self.names.len(),
            variables: vec![0; self.names.len() + loops],
            option: Vec::new(),
            step: vec![0; self.names.len()],
            watch: &budget.watch,
            turns_taken: 0,
        };
        Box::new(move |position, visitor| {
            scratch
                .variables
                .iter_mut()
                .zip(position)
                .for_each(|(variable, &size)| *variable = size as i64);
            self.moves.iter().try_for_each(|the_move| {
                scratch.follow(the_move, &the_move.clauses, position.len(), visitor)
            })
        })
    }
}

/// The state of a player: the variables of the loops that it is in, and the option that it is building.
struct Scratch<'a> {
    heaps: usize,
    variables: Vec<i64>,
    option: Vec<u64>,
    step: Vec<i64>,
    watch: &'a Watch,
    /// Of all loops at all positions, since short loops may stand within each other.
    turns_taken: u64,
}

impl Scratch<'_> {
    /// Sets a loop's variable for its next turn.
    #[inline(always)]
    fn start_turn(&mut self, variable: usize, value: i64) -> Result<()> {
        self.variables[variable] = value;
        self.turns_taken += 1;
        self.watch.pulse_at(self.turns_taken)
    }

    #[inline(always)]
    fn value(&self, expression: &Compiled) -> Result<i64> {
        expression.clamped(&self.variables, self.watch).map_err(|error| self.at_position(error))
    }

    /// The value of a loop's variable, end or step.
    #[inline(always)]
    fn bound(&self, expression: &Compiled) -> Result<i64> {
        match self.value(expression)? {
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
        let Some(slopes) = the_move.slopes.as_ref().filter(|_| is_last) else {
            return (0..turns).try_for_each(|number| turn(self, first + number * step));
        };
        // Only conditions are left. Each stretch of turns that passes them is a run.
        let mut start = 0;
        for number in if later.is_empty() { turns } else { 0 }..=turns {
            self.watch.pulse_at(number as u64)?;
            if number == turns || !self.passes(later, variable, first + number * step)? {
                if start < number {
                    self.variables[variable] = first + start * step;
                    self.run(the_move, slopes, (variable, step), number - start, visitor)?;
                }
                start = number + 1;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn passes(&mut self, conditions: &[Clause], variable: usize, value: i64) -> Result<bool> {
        self.variables[variable] = value;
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

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}
