//! Listing and counting the positions that meet a condition.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};

use super::frame::Frame;
use super::plain::summary_without_table;
use super::scan::{Scan, fold};
use crate::engine::{PerHeap, Region};
use crate::error::{Error, Result};
use crate::expression::{Comparison, Expression, Formula, Quantity, Question};
use crate::game::rulesets::Subtraction;
use crate::game::{Axis, Extent, Game};
use crate::solve::{Configuration, Inquiry, Session};
use crate::table::{Entries, Mark, count_marks};

/// The positions of a game that some axes give, or those of them that meet a condition.
///
/// ```
/// use grundy::{Axis, Game, Selection, Solver};
///
/// let cube = Selection::new(&Game::aux(), &[(0..16).into(), (0..16).into(), (0..16).into()]);
/// let solver = Solver::new();
/// assert!(solver.check(&cube, &"value >= a + (b xor c)".parse()?)?.holds());
/// assert_eq!(solver.count(&cube.meeting("outcome == P".parse()?), None)?.count, 16);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    pub(crate) game: Game,
    pub(crate) axes: Vec<Axis>,
    conditions: Vec<Formula>,
}

impl Selection {
    /// Every position, with one axis for each heap.
    pub fn new(game: &Game, axes: &[Axis]) -> Self {
        Self { game: game.clone(), axes: axes.to_vec(), conditions: Vec::new() }
    }

    /// Only those that also meet this condition.
    #[must_use]
    pub fn meeting(mut self, condition: Formula) -> Self {
        self.conditions.push(condition);
        self
    }

    pub(crate) fn conditions_in_words(&self) -> Option<String> {
        self.conditions.iter().map(Formula::to_string).reduce(|x, y| format!("({x}) and ({y})"))
    }

    /// Without a quantity, each position's cell is 0.
    pub(crate) fn frame(&self, quantity: Option<&Quantity>) -> Result<Frame> {
        let frame =
            Frame::new(&self.game, &self.axes, quantity.cloned().unwrap_or(Quantity::Value))?;
        let frame = frame.meeting(&self.conditions)?;
        Ok(if quantity.is_some() {
            frame
        } else {
            Frame { formula: Expression::Number(BigInt::ZERO), ..frame }
        })
    }

    pub(crate) fn frame_of_columns(&self, columns: &[Quantity]) -> Result<Frame> {
        let Some((first, further)) = columns.split_first() else { return self.frame(None) };
        self.frame(Some(first))?.also_asking(further)
    }
}

/// How many positions a [`Selection`] has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// In all.
    pub count: u64,
    /// The positions that were left out because a formula asks about a negative heap there.
    pub skipped: u64,
    /// Those that the [`horizon`](crate::Solver::horizon) leaves open.
    pub undecided: u64,
    /// For each value that the quantity takes, if one was given.
    pub by: BTreeMap<BigInt, u64>,
}

/// How many positions a list has passed over.
#[derive(Clone, Copy, Default)]
pub struct LeftOut {
    pub skipped: u64,
    pub undecided: u64,
}

/// Lists the positions in batches, each rendered with its columns.
pub fn list_as<T: Send>(
    configuration: &Configuration,
    selection: &Selection,
    columns: &[Quantity],
    first: Option<u64>,
    render: impl Fn(&Frame, &[u64], &[BigInt]) -> T + Sync,
    mut visit: impl FnMut(Vec<T>) -> Result<()>,
) -> Result<LeftOut> {
    let mut left = first.unwrap_or(u64::MAX);
    let mut skipped = 0;
    let mut undecided = 0;
    for part in growing_parts(selection, first)? {
        // Each part has a session of its own, which gives its memory back.
        let session = configuration.session()?;
        let frame = part.frame_of_columns(columns)?.keeping_infinite();
        if left == 0 {
            break;
        }
        let scan = Scan::for_one_pass(&session, &frame)?;
        let mut inquiry = Inquiry::new(&session);
        // A further column may need the solver, and so this thread. It may also skip the position.
        let is_one_pass = frame.further_columns.is_empty();
        let most = if is_one_pass { left as usize } else { usize::MAX };
        let work = |window: &Region, entries: &Entries| {
            let row = |cell: usize| {
                let index = window.position_at(cell as u64);
                let first = entries.number(cell);
                let row = match is_one_pass {
                    true => Row::Rendered(render(&frame, &index, &[first][..columns.len()])),
                    false => Row::Begun(index, first),
                };
                (cell, row)
            };
            let has_skips = entries.count(Mark::Skipped) + entries.count(Mark::Undecided) > 0;
            let rows: Vec<_> = entries.present().take(most).map(row).collect();
            (rows, if has_skips { entries.marks.clone() } else { Vec::new() })
        };
        scan.in_order(work, |(rows, mut marks)| {
            let mut rendered = Vec::new();
            for (cell, row) in rows {
                let row = match row {
                    Row::Rendered(row) => Some(row),
                    Row::Begun(index, first) => {
                        let numbers = match scan.with_further_columns(&mut inquiry, &index, first) {
                            Err(error) if error.is_undecided() => {
                                undecided += 1;
                                continue;
                            }
                            numbers => numbers?,
                        };
                        numbers.map(|numbers| render(&frame, &index, &numbers))
                    }
                };
                skipped += u64::from(row.is_none());
                left -= u64::from(row.is_some());
                rendered.extend(row);
                if left == 0 {
                    marks.truncate(cell);
                    break;
                }
            }
            skipped += count_marks(&marks, Mark::Skipped);
            undecided += count_marks(&marks, Mark::Undecided);
            if !rendered.is_empty() {
                visit(rendered)?;
            }
            Ok(left > 0)
        })?;
    }
    Ok(LeftOut { skipped, undecided })
}

/// A position of a list, as a worker leaves it.
enum Row<T> {
    Rendered(T),
    /// Its index, and its first column.
    Begun(PerHeap, BigInt),
}

pub fn count(session: &Session, selection: &Selection, by: Option<Quantity>) -> Result<Count> {
    /// What an entry of the map takes, beside the digits of its value.
    const BYTES_PER_VALUE: usize = 128;
    let frame = selection.frame(by.as_ref())?;
    // A checkpoint is of the jobs that a scan runs.
    if by.is_none()
        && session.has_theory()
        && session.context.checkpoints.is_none()
        && !session.context.may_draw(&frame.origin.shape)
        && let Some(quantity) = asked_to_be_zero(&frame)
        && let Some(summary) =
            summary_without_table(session, Frame::new(&selection.game, &selection.axes, quantity)?)?
    {
        return Ok(Count { count: summary.zeros, ..Count::default() });
    }
    let count_window = |_: &Region, entries: &Entries| Count {
        count: entries.count(Mark::Number) + entries.count(Mark::Large),
        skipped: entries.count(Mark::Skipped),
        undecided: entries.count(Mark::Undecided),
        by: if by.is_some() { counts_by_value(entries) } else { BTreeMap::new() },
    };
    let budget = &session.context.budget;
    let merge = |total: &mut Count, window: Count| {
        total.count += window.count;
        total.skipped += window.skipped;
        total.undecided += window.undecided;
        for (value, count) in window.by {
            if let Some(sum) = total.by.get_mut(&value) {
                *sum += count;
            } else {
                budget.spend(BYTES_PER_VALUE + value.bits() as usize / 8)?;
                total.by.insert(value, count);
            }
        }
        Ok(())
    };
    fold(session, &frame, Count::default(), count_window, merge)
}

/// The quantity whose zeros in a box are just the frame's positions.
fn asked_to_be_zero(frame: &Frame) -> Option<Quantity> {
    let Expression::Chain(left, links) = frame.condition.as_ref().filter(|_| frame.is_box())?
    else {
        return None;
    };
    let Expression::Ask(Question::Quantity(quantity), arguments) = &**left else { return None };
    let is_zero = arguments.is_empty()
        && links[..] == [(Comparison::Equal, Expression::Number(BigInt::ZERO))];
    // For several heaps or a subtraction game, there are engines that find outcomes much quicker than values.
    let has_engine =
        frame.names.len() > 1 || frame.origin.shape.ruleset_as::<Subtraction>().is_some();
    let is_of_outcomes = *quantity == Quantity::Value && has_engine;
    is_zero.then(|| if is_of_outcomes { Quantity::Outcome } else { quantity.clone() })
}

fn counts_by_value(entries: &Entries) -> BTreeMap<BigInt, u64> {
    // Nearly every cell is a machine integer, and those are counted far quicker by themselves.
    let mut of_small = hashbrown::HashMap::new();
    let mut counts = BTreeMap::new();
    for cell in entries.present() {
        match entries.marks[cell] {
            Mark::Number => *of_small.entry(entries.numbers[cell]).or_insert(0) += 1,
            _ => *counts.entry(entries.number(cell)).or_insert(0) += 1,
        }
    }
    counts.extend(of_small.into_iter().map(|(value, count)| (value.into(), count)));
    counts
}

/// The selection whole, or if only the `first` so many are wanted, in ever longer stretches of its first range.
fn growing_parts(
    selection: &Selection,
    first: Option<u64>,
) -> Result<impl Iterator<Item = Selection>> {
    /// Each part is as long as all those before it together, and so many sizes more.
    const FIRST_PART: u8 = 16;
    let may_stop = first.is_some();
    let axes = &selection.axes;
    let leading = axes.iter().position(|axis| !axis.is_fixed());
    if let Some(open) = axes.iter().rposition(|axis| axis.extent == Extent::Open) {
        match (may_stop, Some(open) == leading) {
            (false, _) => {
                let endless = Error::bad_input("a list along an open range has no end");
                return Err(endless.advised(|cause, caller| {
                    format!("{cause}; give {}, or close the range", caller.option("first"))
                }));
            }
            (_, false) => {
                return Err(Error::bad_input(
                    "only the first range of a list can be open, since the last heap runs fastest",
                ));
            }
            _ => {}
        }
    }
    let is_cut =
        |&heap: &usize| may_stop && matches!(axes[heap].extent, Extent::Open | Extent::Length(_));
    let cut = leading.filter(is_cut);
    let mut done = Some(BigUint::ZERO);
    Ok(std::iter::from_fn(move || {
        let before = done.take()?;
        let mut part = selection.clone();
        let Some(axis) = cut.map(|heap| &mut part.axes[heap]) else { return Some(part) };
        let mut end = &before * 2u8 + FIRST_PART;
        let total = axis.length("").ok();
        match total {
            Some(total) if total <= end => end = total,
            None if axis.extent != Extent::Open => return Some(part),
            _ => done = Some(end.clone()),
        }
        axis.first += &before * &axis.step;
        axis.extent = Extent::Length(end - before);
        Some(part)
    }))
}
