//! The options of a whole row of positions, as a few [fans](Fan).
//!
//! One loop of each move is [traced](Trace), so that its turns are cut into a few runs and never gone through. The loops
//! around that one are gone through, but once for the row and not once for each cell.
//!
//! Where a trace gets nowhere, as with `if isprime(n + k)`, the move is followed for that one cell in the plain way.

use std::ops::Range;

use grundy_base::budget::Budget;
use grundy_base::error::{ErrorKind, Result};
use grundy_base::order::PutInOrder;
use num_integer::Integer;

use super::fan::{Fan, OneCell, RowVisitor};
use super::player::Scratch;
use super::sieve::{Kind, Sieve};
use super::traced_loop::TracedLoop;
use super::{Clause, Move, Rule};
use crate::expression::{Compiled, Form, Trace};

/// Tracing is given up where `POOR_TRACES` traces in a row have each covered no more than `POOR_COVER` options.
const POOR_TRACES: u32 = 6;
const POOR_COVER: i64 = 4;
/// The ends of a loop that is traced lie nearer to 0, so it has none of the faults of a very long one.
const FAR_END: u64 = 1 << 40;
/// A trace takes about as long as this many turns of a plain loop.
const TURNS_PER_TRACE: u64 = 16;

/// Lists the options of rows. It keeps whatever makes the next call quicker.
pub struct RowPlayer<'a> {
    rule: &'a Rule,
    /// The heaps, and the variables of the loops that it is in.
    variables: Vec<Form>,
    /// The options that the present trace has met, end to end, and where each ends.
    met: Vec<Form>,
    ends: Vec<usize>,
    /// The cells in which the present move is left to the plain player.
    untraced: Vec<i64>,
    plain: Scratch<'a>,
}

/// What is left of a traced loop in some cells.
struct Rest {
    cells: Range<i64>,
    /// The variable at its next turn.
    next: Form,
    poor_traces: u32,
}

/// A loop's variable goes from `first` to `last`.
#[derive(Clone, Copy)]
struct Bounds {
    first: Form,
    last: Form,
    step: i64,
}

impl<'a> RowPlayer<'a> {
    pub fn new(rule: &'a Rule, budget: &'a Budget) -> Self {
        Self {
            rule,
            variables: Vec::new(),
            met: Vec::new(),
            ends: Vec::new(),
            untraced: Vec::new(),
            plain: Scratch::new(rule, &budget.watch),
        }
    }

    /// From now on it gives up, as too large, after the work of `turns` turns of a plain loop.
    pub fn allow(&mut self, turns: u64) {
        self.plain.allow(turns);
    }

    /// The work since then, with the whole of the loop at which it gave up.
    pub fn turns_spent(&self) -> u64 {
        self.plain.turns_spent
    }

    pub fn list(
        &mut self,
        position: &[Form],
        cells: Range<i64>,
        visitor: &mut dyn RowVisitor,
    ) -> Result<()> {
        for the_move in self.rule.moves.iter() {
            position.clone_into(&mut self.variables);
            self.untraced.clear();
            if let Some(Sieve { kind: Kind::Divisors(_) | Kind::Coprime(_), .. }) = the_move.sieve {
                for cell in cells.clone() {
                    self.plain.spend(1)?;
                    self.follow_plainly(the_move, position, cell, visitor)?;
                }
                continue;
            }
            self.around_loop(the_move, 0, cells.clone(), visitor)?;
            self.untraced.order();
            self.untraced.dedup();
            for place in 0..self.untraced.len() {
                self.follow_plainly(the_move, position, self.untraced[place], visitor)?;
            }
        }
        Ok(())
    }

    /// Cuts the cells into stretches on which `work_out` goes the same way, and gives each to `go_on`.
    fn in_stretches<T>(
        &mut self,
        mut cells: Range<i64>,
        work_out: impl Fn(&mut Self, &mut Trace) -> Option<T>,
        mut go_on: impl FnMut(&mut Self, T, Range<i64>) -> Result<()>,
    ) -> Result<()> {
        while !cells.is_empty() {
            self.plain.spend(TURNS_PER_TRACE)?;
            let mut trace = Trace::of_cells(cells.clone());
            if let Some(result) = work_out(self, &mut trace) {
                cells.start = trace.cells.end;
                go_on(self, result, trace.cells)?;
            } else {
                self.untraced.push(cells.start);
                cells.start += 1;
            }
        }
        Ok(())
    }

    /// Goes through the clauses from the one at `place` on, as far as the traced loop.
    fn around_loop(
        &mut self,
        the_move: &Move,
        place: usize,
        cells: Range<i64>,
        visitor: &mut dyn RowVisitor,
    ) -> Result<()> {
        let mut turn = |player: &mut Self, value: Form, cells: Range<i64>| {
            player.variables.push(value);
            player.around_loop(the_move, place + 1, cells, visitor)?;
            player.variables.pop();
            Ok(())
        };
        let bounds =
            |player: &mut Self, trace: &mut Trace| player.bounds(&the_move.clauses[place], trace);
        match (the_move.clauses.get(place), &the_move.traced) {
            (None, _) => self.in_stretches(
                cells,
                |player, trace| player.meet_options(the_move, &[], trace),
                |player, (), cells| player.hand_over(&Trace::of_cells(cells), visitor),
            ),
            (Some(Clause::If(condition)), _) => self.in_stretches(
                cells,
                |player, trace| player.is_met(condition, trace),
                |player, is_met, cells| match is_met {
                    true => player.around_loop(the_move, place + 1, cells, visitor),
                    false => Ok(()),
                },
            ),
            (Some(Clause::List(items)), _) => items.iter().try_for_each(|item| {
                self.in_stretches(
                    cells.clone(),
                    |player, trace| player.bound(item, trace),
                    &mut turn,
                )
            }),
            (Some(_), Some(traced)) if traced.clause == place => {
                self.in_stretches(cells, bounds, |player, bounds, cells| {
                    player.trace_loop(the_move, traced, bounds, cells, visitor)
                })
            }
            (Some(_), _) => self.in_stretches(cells, bounds, |player, bounds, mut cells| {
                for turns in 0.. {
                    let value = bounds.after(turns);
                    cells = bounds.room_after(value).natural_within(cells);
                    if cells.is_empty() || player.is_given_up(&cells) {
                        break;
                    }
                    turn(player, value, cells.clone())?;
                }
                Ok(())
            }),
        }
    }

    fn is_given_up(&self, cells: &Range<i64>) -> bool {
        cells.end - cells.start == 1 && self.untraced.last() == Some(&cells.start)
    }

    fn trace_loop(
        &mut self,
        the_move: &Move,
        traced: &TracedLoop,
        bounds: Bounds,
        cells: Range<i64>,
        visitor: &mut dyn RowVisitor,
    ) -> Result<()> {
        let step = bounds.step * traced.classes;
        let within = &the_move.clauses[traced.clause + 1..];
        let of_class =
            |class| Rest { cells: cells.clone(), next: bounds.after(class), poor_traces: 0 };
        let mut waiting: smallvec::SmallVec<[Rest; 8]> =
            (0..traced.classes).map(of_class).collect();
        while let Some(Rest { cells, next, poor_traces }) = waiting.pop() {
            let room = bounds.room_after(next);
            let cells = room.natural_within(cells);
            if cells.is_empty() {
                continue;
            }
            self.plain.spend(TURNS_PER_TRACE)?;
            let mut trace = Trace::of_cells(cells.clone());
            let outside = self.variables.len();
            let mut follow = || {
                (poor_traces < POOR_TRACES).then_some(())?;
                trace.turns = trace.quotient(room, step)?.plus(Form::ONE)?;
                self.variables.push(Form { per_turn: step, ..next });
                self.meet_options(the_move, within, &mut trace)?;
                next.plus(trace.turns.times(step)?)
            };
            let after = follow();
            self.variables.truncate(outside);
            let Some(after) = after else {
                self.untraced.push(cells.start);
                waiting.push(Rest { cells: cells.start + 1..cells.end, next, poor_traces });
                continue;
            };
            if self.ends.is_empty()
                && let Some(end) = self.end_of_cut_off(the_move, within, next, trace.cells.clone())
            {
                waiting.push(Rest { cells: end..cells.end, next, poor_traces });
                continue;
            }
            self.hand_over(&trace, visitor)?;
            let width = trace.cells.end - trace.cells.start;
            let is_poor = width.saturating_mul(trace.turns.at(cells.start)) <= POOR_COVER;
            waiting.push(Rest { cells: trace.cells.end..cells.end, next, poor_traces });
            let poor_traces = if is_poor { poor_traces + 1 } else { 0 };
            waiting.push(Rest { cells: trace.cells, next: after, poor_traces });
        }
        Ok(())
    }

    /// The end of the first of these cells, if their traced loop gives no option from this value of its variable on.
    fn end_of_cut_off(
        &mut self,
        the_move: &Move,
        within: &[Clause],
        value: Form,
        cells: Range<i64>,
    ) -> Option<i64> {
        let cutoff = the_move.cutoff.as_ref().filter(|_| !within.iter().any(Clause::is_loop))?;
        let mut trace = Trace::of_cells(cells);
        self.variables.push(value);
        let cutoff = trace.value(&cutoff.expression, &self.variables);
        self.variables.pop();
        trace.is_negative(cutoff?)?.then_some(trace.cells.end)
    }

    /// Starts a trace's options afresh, with those under these clauses.
    fn meet_options(
        &mut self,
        the_move: &Move,
        clauses: &[Clause],
        trace: &mut Trace,
    ) -> Option<()> {
        self.met.clear();
        self.ends.clear();
        self.within_loop(the_move, clauses, trace)
    }

    /// Any decision here may cut the trace short, so no option is handed over until all have been met.
    fn within_loop(
        &mut self,
        the_move: &Move,
        clauses: &[Clause],
        trace: &mut Trace,
    ) -> Option<()> {
        let Some((clause, later)) = clauses.split_first() else {
            return self.meet_option(the_move, trace);
        };
        let turn = |player: &mut Self, value: Form, trace: &mut Trace| {
            player.variables.push(value);
            let followed = player.within_loop(the_move, later, trace);
            player.variables.pop();
            followed
        };
        match clause {
            Clause::If(condition) if !self.is_met(condition, trace)? => Some(()),
            Clause::If(_) => self.within_loop(the_move, later, trace),
            Clause::List(items) => {
                items.iter().try_for_each(|item| turn(self, self.bound(item, trace)?, trace))
            }
            // Its ends are numbers, or it would be the loop that is traced.
            Clause::Range { .. } => {
                let bounds = self.bounds(clause, trace)?;
                let turns =
                    Integer::div_floor(&bounds.room_after(bounds.first).as_number()?, &bounds.step)
                        + 1;
                (0..turns).try_for_each(|turns| turn(self, bounds.after(turns), trace))
            }
        }
    }

    fn meet_option(&mut self, the_move: &Move, trace: &mut Trace) -> Option<()> {
        const MOST_OPTIONS: usize = 1 << 10;
        self.plain.spend(1).ok().filter(|()| self.ends.len() < MOST_OPTIONS)?;
        let start = self.met.len();
        let mut is_move = true;
        for heap in &the_move.option {
            let size = trace.value(&heap.expression, &self.variables)?;
            is_move = is_move && !trace.is_negative(size)?;
            self.met.push(size);
        }
        if is_move {
            self.ends.push(self.met.len());
        } else {
            self.met.truncate(start);
        }
        Some(())
    }

    fn hand_over(&self, trace: &Trace, visitor: &mut dyn RowVisitor) -> Result<()> {
        let mut start = 0;
        for &end in &self.ends {
            let heaps = &self.met[std::mem::replace(&mut start, end)..end];
            visitor.fan(Fan { cells: trace.cells.clone(), turns: trace.turns, heaps })?;
        }
        Ok(())
    }

    fn is_met(&self, condition: &Compiled, trace: &mut Trace) -> Option<bool> {
        let condition = trace.value(&condition.expression, &self.variables)?;
        trace.is_true(condition)
    }

    /// The value of a loop's variable, end or step.
    fn bound(&self, expression: &Compiled, trace: &mut Trace) -> Option<Form> {
        const STEEP: u64 = 1 << 12;
        let bound = trace.value(&expression.expression, &self.variables)?;
        let is_near = bound.start.unsigned_abs() < FAR_END
            && (bound.per_cell.unsigned_abs() | bound.per_turn.unsigned_abs()) < STEEP;
        is_near.then_some(bound)
    }

    fn bounds(&self, range: &Clause, trace: &mut Trace) -> Option<Bounds> {
        let Clause::Range { first, last, step } = range else {
            unreachable!("only a range has bounds")
        };
        let first = self.bound(first, trace)?;
        let last = self.bound(last, trace)?;
        let step = self.bound(step, trace)?;
        Some(Bounds { first, last, step: trace.pinned(step).filter(|&step| step > 0)? })
    }

    fn follow_plainly(
        &mut self,
        the_move: &Move,
        position: &[Form],
        cell: i64,
        visitor: &mut dyn RowVisitor,
    ) -> Result<()> {
        let mut adapter = OneCell { cell, heaps: &mut self.met, visitor, failure: None };
        self.plain.place(position.iter().map(|heap| heap.at(cell)));
        let followed = self.plain.follow_move(the_move, &mut adapter);
        match (followed, adapter.failure) {
            (_, Some(failure)) => Err(failure),
            (Err(error), _) if error.kind() == ErrorKind::Cancelled || self.plain.is_spent() => {
                Err(error)
            }
            (Err(_), _) => {
                visitor.fault(cell);
                Ok(())
            }
            (Ok(()), _) => Ok(()),
        }
    }
}

impl Bounds {
    fn after(self, turns: i64) -> Form {
        Form { start: self.first.start + turns * self.step, ..self.first }
    }

    /// How far the variable may still rise from this value. The loop has ended where that is negative.
    fn room_after(self, value: Form) -> Form {
        Form {
            start: self.last.start - value.start,
            per_cell: self.last.per_cell - value.per_cell,
            per_turn: 0,
        }
    }
}
