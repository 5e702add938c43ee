//! The positions that meet a condition, and how many they are.

use std::collections::BTreeMap;
use std::io;

use grundy_base::checkpoint::{Reader, Subtotal, Writer};
use grundy_base::error::{Error, Result};
use grundy_games::expression::{Comparison, Expression, Formula, Mark, Quantity, Question};
use grundy_games::game::{Axis, Game};
use grundy_planner::table::Entries;
use grundy_planner::{Region, Session};
use grundy_verifier::{Obstacle, Statement};
use num_bigint::{BigInt, BigUint};

use super::described;
use super::repeats::{Repeated, in_parts};
use grundy_frames::frame::Frame;
use grundy_frames::plain::{known_summary, summary_without_table};
use grundy_frames::scan::fold;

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
    #[doc(hidden)]
    pub game: Game,
    #[doc(hidden)]
    pub axes: Vec<Axis>,
    pub(super) conditions: Vec<Formula>,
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

    /// With the same conditions, on other axes.
    pub(super) fn on(&self, axes: Vec<Axis>) -> Self {
        Self { axes, ..self.clone() }
    }

    pub(super) fn statement(&self, claim: Option<&Formula>) -> Result<Result<Statement, Obstacle>> {
        Statement::new(&self.game, &self.axes, &self.conditions, claim)
    }

    #[doc(hidden)]
    pub fn conditions_in_words(&self) -> Option<String> {
        self.conditions.iter().map(Formula::to_string).reduce(|x, y| format!("({x}) and ({y})"))
    }

    /// Without a quantity, each position's cell is 0.
    #[doc(hidden)]
    pub fn frame(&self, quantity: Option<&Quantity>) -> Result<Frame> {
        self.frame_of_columns(quantity.map_or(&[], std::slice::from_ref))
    }

    #[doc(hidden)]
    pub fn frame_of_columns(&self, columns: &[Quantity]) -> Result<Frame> {
        self.filled(Frame::new(&self.game, &self.axes, Quantity::Value)?, columns)
    }

    /// The frame, with the conditions and these columns.
    pub(super) fn filled(&self, frame: Frame, columns: &[Quantity]) -> Result<Frame> {
        match columns.split_first() {
            Some((first, further)) => {
                frame.asking(first.clone())?.meeting(&self.conditions)?.also_asking(further)
            }
            None => Frame { formula: Expression::Number(BigInt::ZERO), ..frame }
                .meeting(&self.conditions),
        }
    }
}

/// How many positions a [`Selection`] has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count<N = u64> {
    /// In all.
    pub count: N,
    /// The positions that were left out because a formula asks about a negative heap there.
    pub skipped: N,
    /// With `Solver::decided_only`, those that the horizon leaves open.
    pub undecided: u64,
    /// For each value that the quantity takes, if one was given.
    pub by: BTreeMap<BigInt, u64>,
}

impl Count<BigUint> {
    #[doc(hidden)]
    pub fn narrowed(self) -> Result<Count> {
        let narrow = |number: BigUint| {
            number
                .try_into()
                .map_err(|_| Error::too_large("the count has over 64 bits; `count_large` gives it"))
        };
        Ok(Count {
            count: narrow(self.count)?,
            skipped: narrow(self.skipped)?,
            undecided: self.undecided,
            by: self.by,
        })
    }
}

impl Count {
    /// Adds another's positions, each multiplied by `times`. `charge` is told of each value that is new.
    fn add(
        &mut self,
        other: Self,
        times: u64,
        charge: impl Fn(&BigInt) -> Result<()>,
    ) -> Result<()> {
        self.count += other.count * times;
        self.skipped += other.skipped * times;
        self.undecided += other.undecided * times;
        for (value, count) in other.by {
            if let Some(sum) = self.by.get_mut(&value) {
                *sum += count * times;
            } else {
                charge(&value)?;
                self.by.insert(value, count * times);
            }
        }
        Ok(())
    }
}

impl Subtotal for Count {
    fn save(&self, frontier: &mut Writer) {
        frontier.numbers([self.count, self.skipped, self.undecided, self.by.len() as u64]);
        for (value, &count) in &self.by {
            frontier.integer(value);
            frontier.number(count);
        }
    }

    fn load(frontier: &mut Reader) -> io::Result<Self> {
        Ok(Self {
            count: frontier.number()?,
            skipped: frontier.number()?,
            undecided: frontier.number()?,
            by: (0..frontier.number()?)
                .map(|_| Ok((frontier.integer()?, frontier.number()?)))
                .collect::<io::Result<_>>()?,
        })
    }
}

pub fn count(
    session: &Session,
    selection: &Selection,
    by: Option<Quantity>,
) -> Result<Count<BigUint>> {
    if let Some(partitions) = selection.partitions() {
        return partitions.count(session, by.as_ref());
    }
    let frame = selection.frame(by.as_ref());
    if by.is_none()
        && let Ok(frame) = &frame
        && let Some(quantity) = asked_to_be_zero(frame)
        && let Some(summary) = known_summary(session, frame, &quantity)?
    {
        return Ok(Count { count: summary.zeros.into(), ..Count::default() });
    }
    let parts = in_parts(session, &frame)?;
    if by.is_none()
        && parts.is_none()
        && let Some(found) = described::count(session, selection, &frame)?
    {
        return Ok(found);
    }
    let mut found = Count::default();
    for Repeated { frame, times } in parts.map_or_else(|| frame.map(Repeated::once), Ok)? {
        found.add(count_in(session, frame, by.is_some())?, times, |_| Ok(()))?;
    }
    session.configuration.ensure_whole(found.undecided, || {
        format!(
            "the count is at least {} and at most {}",
            found.count,
            found.count + found.undecided
        )
    })?;
    let Count { count, skipped, undecided, by } = found;
    Ok(Count { count: count.into(), skipped: skipped.into(), undecided, by })
}

fn count_in(session: &Session, frame: Frame, is_by_value: bool) -> Result<Count> {
    /// What an entry of the map takes, beside the digits of its value.
    const BYTES_PER_VALUE: usize = 128;
    // A checkpoint is of the jobs that a scan runs.
    if !is_by_value
        && session.context.shortcuts
        && session.context.checkpoints.is_none()
        && !session.context.may_draw(&frame.origin.shape)
        && let Some(quantity) = asked_to_be_zero(&frame)
        && let plain = (Frame { condition: None, ..frame.clone() }).asking(quantity)?
        && let Some(summary) = summary_without_table(session, plain)?
    {
        return Ok(Count { count: summary.zeros, ..Count::default() });
    }
    let count_window = |_: &Region, entries: &Entries| Count {
        count: entries.count(Mark::Number) + entries.count(Mark::Large),
        skipped: entries.count(Mark::Skipped),
        undecided: entries.count(Mark::Undecided),
        by: if is_by_value { entries.counts_by_value() } else { BTreeMap::new() },
    };
    let budget = &session.context.budget;
    let charge = |value: &BigInt| budget.spend(BYTES_PER_VALUE + value.bits() as usize / 8);
    let name = if is_by_value { "a count of each value" } else { "a count" };
    let describe = || format!("{name} of {}", frame.asked_in_words(&frame.formula));
    fold(session, &frame, &describe, count_window, |total, window| total.add(window, 1, charge))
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
    // An engine may find outcomes much quicker than values.
    is_zero.then(|| if *quantity == Quantity::Value { Quantity::Outcome } else { quantity.clone() })
}
