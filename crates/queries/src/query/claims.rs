//! Trying a claim on every position of a selection.

use std::io;

use grundy_base::checkpoint::{Reader, Subtotal, Writer};
use grundy_base::error::{Error, ErrorKind, Result};
use grundy_base::words::counted;
use grundy_games::expression::{Binary, Expression, Formula, Mark, Unary};
use grundy_games::game::{Axis, Position};
use grundy_games::syntax::spell;
use grundy_planner::table::Entries;
use grundy_planner::{Inquiry, PerHeap, Region, Session};
use num_bigint::BigInt;
use num_traits::Zero;

use super::Selection;
use super::proving::prove;
use super::repeats::{Repeated, repeated_parts};
use grundy_frames::fallback::inquire;
use grundy_frames::frame::Frame;
use grundy_frames::lookup::QuantityTables;
use grundy_frames::scan::fold;

/// What came of trying a claim.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// The positions that it was tried on. On open axes they are not counted, and it is 0.
    pub checked: u64,
    /// Those of them where it is false. On open axes it is 1 if there is any.
    pub failed: u64,
    /// The positions that were left out because a formula asks about a negative heap there.
    pub skipped: u64,
    /// Those that the horizon leaves open. Without `Solver::decided_only`, a claim that holds has none.
    pub undecided: u64,
    /// Of those where it is false and the heaps have the least sum, the first.
    pub counterexample: Option<Position>,
    /// The parts of the claim that decide it at the counterexample, each with its value.
    pub working: Vec<(String, BigInt)>,
    /// Whether a proof has shown that it holds for every position, as on open axes.
    pub proved: bool,
    /// Of that proof: the JSON that `Solver::verify_certificate` takes.
    pub certificate: Option<String>,
    #[doc(hidden)]
    pub unbounded: Option<Unbounded>,
}

/// What is known in place of the counts, where the positions have no end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unbounded {
    pub has_skips: bool,
    pub is_least: bool,
}

impl Check {
    /// Whether the claim is true wherever it was tried.
    pub fn holds(&self) -> bool {
        self.failed == 0
    }

    /// Whether the counterexample is known to be the least. On open axes, a claim that no proof reaches may leave that open.
    pub fn is_least(&self) -> bool {
        self.unbounded.as_ref().is_none_or(|unbounded| unbounded.is_least)
    }

    pub(super) fn of(unbounded: Unbounded) -> Self {
        Self { unbounded: Some(unbounded), ..Self::of_nothing() }
    }

    pub(super) fn of_nothing() -> Self {
        Self {
            checked: 0,
            failed: 0,
            skipped: 0,
            undecided: 0,
            counterexample: None,
            working: Vec::new(),
            proved: false,
            certificate: None,
            unbounded: None,
        }
    }
}

#[derive(Default)]
struct Trial {
    checked: u64,
    failed: u64,
    skipped: u64,
    undecided: u64,
    /// The sum and the index of the least counterexample.
    least: Option<(BigInt, PerHeap)>,
}

impl Trial {
    /// A cell is −1 where the claim holds, and else the sum of the heaps.
    fn of(window: &Region, entries: &Entries) -> Self {
        let checked = entries.count(Mark::Number) + entries.count(Mark::Large);
        let (failed, least) = entries.naturals();
        Self {
            checked,
            failed,
            skipped: entries.count(Mark::Skipped),
            undecided: entries.count(Mark::Undecided),
            least: least.map(|cell| (entries.number(cell), window.position_at(cell as u64))),
        }
    }

    fn merge(&mut self, other: Self) -> Result<()> {
        self.checked += other.checked;
        self.failed += other.failed;
        self.skipped += other.skipped;
        self.undecided += other.undecided;
        self.least = self.least.take().into_iter().chain(other.least).min();
        Ok(())
    }
}

impl Subtotal for Trial {
    fn save(&self, frontier: &mut Writer) {
        frontier.numbers([self.checked, self.failed, self.skipped, self.undecided]);
        if let Some((sum, index)) = &self.least {
            frontier.integer(sum);
            frontier.number(index.len() as u64);
            frontier.numbers(index.iter().copied());
        }
    }

    fn load(frontier: &mut Reader) -> io::Result<Self> {
        let mut trial = Self {
            checked: frontier.number()?,
            failed: frontier.number()?,
            skipped: frontier.number()?,
            undecided: frontier.number()?,
            least: None,
        };
        if trial.failed > 0 {
            let sum = frontier.integer()?;
            let index = (0..frontier.number()?).map(|_| frontier.number());
            trial.least = Some((sum, index.collect::<io::Result<_>>()?));
        }
        Ok(trial)
    }
}

/// Axes that have no end, or more positions than a table may have, need a proof.
pub fn check(session: &Session, selection: &Selection, claim: &Formula) -> Result<Check> {
    if let Some(partitions) = selection.partitions() {
        return partitions.check(session, claim);
    }
    let frame = match selection.frame(Some(&claim.clone().into())) {
        Err(error)
            if error.kind() == ErrorKind::TooLarge || selection.axes.iter().any(Axis::is_open) =>
        {
            return prove(&session.configuration, selection, claim);
        }
        frame => frame?,
    };
    let check = try_each(session, selection, claim)?;
    if check.checked == 0 && check.undecided > 0 {
        return Err(grundy_planner::undecided());
    }
    frame.ensure_some(&session.context, check.checked, check.skipped).map(|()| check)
}

/// There may be no position to try.
pub(super) fn try_each(session: &Session, selection: &Selection, claim: &Formula) -> Result<Check> {
    let mut frame = selection.frame(Some(&claim.clone().into()))?;
    let claim = frame.formula.clone();
    let varies = |heap: &usize| frame.dimensions.contains(heap) || frame.dependent(*heap).is_some();
    let heaps = (0..frame.names.len()).filter(varies).filter(|&heap| frame.origin.is_number(heap));
    let add = |sum, heap| Expression::binary(Binary::Add, sum, Expression::Variable(heap));
    let sum = heaps.fold(Expression::Number(BigInt::ZERO), add);
    frame.formula =
        Expression::Conditional([Expression::Number((-1).into()), claim.clone(), sum].into());

    let describe = || format!("a check of {}", frame.asked_in_words(&claim));
    let [mut checked, mut failed, mut skipped, mut undecided] = [0; 4];
    let mut least = None;
    for Repeated { frame: part, times } in repeated_parts(session, frame.clone(), &claim)? {
        let trial = fold(session, &part, &describe, Trial::of, Trial::merge)?;
        checked += trial.checked * times;
        failed += trial.failed * times;
        skipped += trial.skipped * times;
        undecided += trial.undecided * times;
        least = least.or(trial.least.map(|(_, index)| (part, index)));
    }
    // One counterexample settles the claim, whatever is undecided.
    if failed == 0 {
        session.configuration.ensure_whole(undecided, || {
            format!("the claim is known to hold only on {}", counted(checked, "other"))
        })?;
    }

    let working = match &least {
        Some((part, index)) => working(session, part, &claim, index)?,
        None => Vec::new(),
    };
    let counterexample = least.map(|(part, index)| part.position(&index));
    Ok(Check {
        checked,
        failed,
        skipped,
        undecided,
        counterexample,
        working,
        ..Check::of_nothing()
    })
}

fn working(
    session: &Session,
    frame: &Frame,
    claim: &Expression,
    index: &[u64],
) -> Result<Vec<(String, BigInt)>> {
    let tables = QuantityTables::none(session);
    let evaluator = tables.evaluator(frame, &session.context.budget.watch);
    // With one position to solve, nothing need be computed for its neighbours.
    let alone = Frame { dimensions: Vec::new(), ..frame.clone() };
    let mut inquiry = Inquiry::new(session);
    let sizes = frame.sizes_at(index);
    let mut value = |part: &Expression| {
        let value = evaluator
            .exactly(part, index, &sizes, &mut |asked| inquire(&mut inquiry, &alone, asked))?;
        value.ok_or_else(|| {
            Error::bad_input(format!(
                "a part of the claim {}",
                frame.cause_of_skips(&session.context)
            ))
        })
    };
    let mut parts = Vec::new();
    deciding(claim, &mut value, &mut parts)?;
    let mut working: Vec<(String, BigInt)> = Vec::new();
    for part in parts.into_iter().filter(|part| !matches!(part, Expression::Number(_))) {
        let text = spell(part, &frame.names);
        if working.iter().all(|(shown, _)| *shown != text) {
            working.push((text, value(part)?));
        }
    }
    Ok(working)
}

/// The sides of the comparisons that make a claim as true or false as it is, each followed by the quantities in it.
fn deciding<'e>(
    claim: &'e Expression,
    value: &mut dyn FnMut(&Expression) -> Result<BigInt>,
    parts: &mut Vec<&'e Expression>,
) -> Result<()> {
    let mut is_true = |part: &Expression| value(part).map(|number| !number.is_zero());
    let inner: Vec<&Expression> = match claim {
        Expression::Unary(Unary::Not, operand) => vec![operand],
        Expression::Binary(
            operator @ (Binary::And | Binary::Or | Binary::Implies | Binary::Equivalent),
            operands,
        ) => {
            let [left, right] = &**operands;
            match (operator, is_true(left)?) {
                (Binary::And | Binary::Implies, false) | (Binary::Or, true) => vec![left],
                (Binary::And | Binary::Implies, true) => vec![right],
                _ => vec![left, right],
            }
        }
        Expression::Conditional(operands) => {
            vec![&operands[if is_true(&operands[1])? { 0 } else { 2 }]]
        }
        Expression::Chain(first, rest) => {
            let mut left = &**first;
            with_quantities(left, parts);
            for (comparison, right) in rest {
                with_quantities(right, parts);
                if !comparison.holds(&value(left)?, &value(right)?) {
                    break;
                }
                left = right;
            }
            Vec::new()
        }
        _ => {
            with_quantities(claim, parts);
            Vec::new()
        }
    };
    inner.into_iter().try_for_each(|part| deciding(part, value, parts))
}

fn with_quantities<'e>(side: &'e Expression, parts: &mut Vec<&'e Expression>) {
    parts.push(side);
    let mut waiting = vec![side];
    while let Some(part) = waiting.pop() {
        match part {
            Expression::Ask(..) => parts.push(part),
            // What lies past a short circuit, or in a loop, may have no value.
            Expression::Binary(Binary::And | Binary::Or | Binary::Implies, _)
            | Expression::Chain(..)
            | Expression::Conditional(_)
            | Expression::Quantified(_) => {}
            _ => waiting.extend(part.operands().into_iter().rev()),
        }
    }
}
