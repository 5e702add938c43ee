//! A claim on axes that have no end. It is proved, or refuted by its least counterexample, or else left open with the reason.

use grundy_base::error::{Error, ErrorKind, Result};
use grundy_base::words::counted;
use grundy_games::expression::{Definitions, Formula};
use grundy_games::game::{Axis, Extent, Heap, Position};
use grundy_games::syntax::spell;
use grundy_planner::{Configuration, Offer, Session, choose_among};
use grundy_prover::{Effort, Proofs};
use grundy_verifier::{Certificate, Kind, Statement};
use num_bigint::BigUint;

use super::claims::{Check, Unbounded, try_each};
use super::given::{Given, given};
use super::selection::Selection;
use super::solve::is_stated_by_theorem;

/// Most false claims fail early, so boxes get this long before a proof is sought, and this long after that has failed.
const SECONDS_BEFORE: f64 = 0.25;
const SECONDS_AFTER: f64 = 3.0;
const CELLS_BEFORE: f64 = 5e3;
const CELLS_AFTER: f64 = 2e9;
const FIRST_SIDE: u64 = 4;
/// For the values of the claim's parts at a counterexample.
const SECONDS_OF_WORKING: f64 = 5.0;

/// For a proof, which shows that play ends, and whose tables are no jobs to be saved.
pub(super) fn session_for_proof(configuration: &Configuration) -> Result<Session> {
    Configuration { draws: false, checkpoints: None, ..configuration.clone() }.session()
}

pub fn prove(
    configuration: &Configuration,
    selection: &Selection,
    claim: &Formula,
) -> Result<Check> {
    if selection.partitions().is_some() {
        return Err(Error::unproved(
            "an automaton reads a fixed number of heaps, and no partitions",
        ));
    }
    let session = &session_for_proof(configuration)?;
    let statement = selection.statement(Some(claim))?;
    let mut boxes =
        Boxes { configuration, selection, claim, side: 0, has_tried_some: false, refutation: None };
    boxes.grow(session, SECONDS_BEFORE, CELLS_BEFORE)?;
    if let Some(check) = boxes.refutation.take_if(|check| check.is_least()) {
        return Ok(check);
    }
    let by_theorem = Offer::attempt("theorem", |_| {
        // The boxes have then met a position, so it is no empty claim.
        let is_proved = boxes.has_tried_some && is_stated_by_theorem(session, selection, claim)?;
        let unbounded = Unbounded { has_skips: false, is_least: true };
        Ok((is_proved && selection.conditions.is_empty())
            .then(|| Ok(Check { proved: true, ..Check::of(unbounded) })))
    });
    let by_automaton = Offer::attempt(grundy_prover::NAME, |_| {
        Ok(Some(match &statement {
            Ok(statement) => decide(session, selection, claim, statement).or_else(as_obstacle)?,
            Err(obstacle) => Err(obstacle.to_string()),
        }))
    });
    let obstacle = match choose_among(session, &"a proof of the claim", [by_theorem, by_automaton])?
    {
        Ok(check) => return Ok(check),
        Err(obstacle) => obstacle,
    };
    boxes.grow(session, SECONDS_AFTER, CELLS_AFTER)?;
    let extent = match boxes.side {
        0 => "even the first positions are too large to try".to_string(),
        side => format!("it holds on the first {} of each range", counted(side, "size")),
    };
    boxes.refutation.ok_or_else(|| Error::unproved(format!("{extent}, but {obstacle}")))
}

fn as_obstacle(error: Error) -> Result<Result<Check, String>> {
    if error.kind() == ErrorKind::TooLarge {
        Ok(Err(format!("its proof is {error}")))
    } else {
        Err(error)
    }
}

/// Or else what stands in the way.
fn decide(
    session: &Session,
    selection: &Selection,
    claim: &Formula,
    statement: &Statement,
) -> Result<Result<Check, String>> {
    let effort = Effort::asked(&session.context);
    let Given { logic, proofs } = match given(session, statement, effort, f64::INFINITY)? {
        Ok(given) => given,
        Err(obstacle) => return Ok(Err(obstacle)),
    };
    if let Some(fault) = statement.fault(&logic)? {
        return Ok(Err(fault.0));
    }
    let watch = &session.context.budget.watch;
    let decided = watch.within(effort.seconds, || {
        watch.report("deciding the claim", None)?;
        statement.ensure_defined(&logic)?;
        let [meets, has_skips, has_doubts] =
            [statement.meeting(), statement.skipped(), statement.doubtful()]
                .map(|formula| statement.is_met(&logic, formula));
        Ok((statement.least(&logic, statement.failing())?, meets?, has_skips?, has_doubts?))
    })?;
    let Some((least, meets, has_skips, has_doubts)) = decided else {
        return Ok(Err("the time was up before its automaton was made".into()));
    };
    let unbounded = Unbounded { has_skips: has_skips || has_doubts, is_least: true };
    let Some(sizes) = least else {
        if !meets {
            return Err(Error::bad_input(
                "no position is left to try: none meets the condition, or all are skipped",
            ));
        }
        let with_proofs = |(certificate, proofs): (Certificate, Proofs)| {
            let certificate = proofs[0].iter().fold(certificate, Certificate::with_proof);
            let mut others = statement.others.iter().zip(proofs[1..].iter().flatten());
            others.try_fold(certificate, |certificate, ((other, ..), proof)| {
                certificate.with_other(other, proof)
            })
        };
        let certificate =
            certificate_of(session, selection, claim, statement)?.zip(proofs).and_then(with_proofs);
        return Ok(Ok(Check {
            proved: true,
            certificate: certificate.map(|it| it.text()),
            ..Check::of(unbounded)
        }));
    };

    // The plain evaluator has the last word, where it can reach the position.
    let fixed =
        |(axis, size): (&Axis, &BigUint)| Axis { name: axis.name.clone(), ..size.clone().into() };
    let alone = selection.on(selection.axes.iter().zip(&sizes).map(fixed).collect());
    let working = match watch.within(SECONDS_OF_WORKING, || try_each(session, &alone, claim)) {
        Ok(Some(check)) if !check.holds() => check.working,
        Err(error) if error.kind() != ErrorKind::TooLarge => return Err(error),
        _ if has_doubts => {
            return Ok(Err(
                "a quantifier may ask about a negative heap before it is decided".into()
            ));
        }
        Ok(Some(_)) => {
            panic!("the claim holds at {sizes:?}, where its automaton says that it fails")
        }
        _ => Vec::new(),
    };
    let counterexample = Some(sizes.into_iter().map(Heap::Size).collect());
    Ok(Ok(Check { failed: 1, counterexample, working, ..Check::of(unbounded) }))
}

/// None for a game that has no text of its own. Definitions are written out.
fn certificate_of(
    session: &Session,
    selection: &Selection,
    claim: &Formula,
    statement: &Statement,
) -> Result<Option<Certificate>> {
    let text = |formula: &Formula| match formula.definitions == Definitions::default() {
        true => Ok(formula.to_string()),
        false => formula
            .bound_to(&statement.names)
            .map(|expression| spell(&expression, &statement.names)),
    };
    let Ok(mut certificate) =
        Certificate::new(Kind::Check, &selection.game, session.context.convention, text(claim)?)
    else {
        return Ok(None);
    };
    certificate.axes = selection.axes.iter().map(Axis::text).collect();
    certificate.conditions = selection.conditions.iter().map(text).collect::<Result<_>>()?;
    Ok(Some(certificate))
}

/// The first sizes of each range, ever more of them.
struct Boxes<'b> {
    configuration: &'b Configuration,
    selection: &'b Selection,
    claim: &'b Formula,
    /// Of the last box that was tried.
    side: u64,
    has_tried_some: bool,
    refutation: Option<Check>,
}

impl Boxes<'_> {
    fn grow(&mut self, outer: &Session, seconds: f64, most_cells: f64) -> Result<()> {
        let session =
            &Configuration { checkpoints: None, ..self.configuration.clone() }.session()?;
        let ranges = self.selection.axes.iter().filter(|axis| !axis.is_fixed()).count() as i32;
        let grown = session.context.budget.watch.within(seconds, || {
            loop {
                let side = FIRST_SIDE.max(2 * self.side);
                if (side as f64).powi(ranges.max(1)) > most_cells
                    || self.refutation.as_ref().is_some_and(Check::is_least)
                {
                    return Ok(());
                }
                self.try_box(session, side)?;
            }
        });
        outer.context.budget.watch.poll()?;
        match grown {
            Err(error) if error.kind() != ErrorKind::TooLarge => Err(error),
            _ => Ok(()),
        }
    }

    fn try_box(&mut self, session: &Session, side: u64) -> Result<()> {
        let cut = |axis: &Axis| match &axis.extent {
            Extent::Length(length) if *length <= side.into() => axis.clone(),
            Extent::Length(_) | Extent::Open => {
                Axis { extent: Extent::Length(side.into()), ..axis.clone() }
            }
            _ => axis.clone(),
        };
        let axes = &self.selection.axes;
        let part = self.selection.on(axes.iter().map(cut).collect());
        let check = try_each(session, &part, self.claim)?;
        self.side = side;
        self.has_tried_some |= check.checked > 0;
        if let Some(position) = &check.counterexample {
            // Any position outside the box has a heap that is at least `side` past its least size.
            let least = |axis: &Axis| {
                axis.list().and_then(|sizes| sizes.iter().min()).unwrap_or(&axis.first).clone()
            };
            let least_outside =
                axes.iter().filter(|axis| axis.start.is_none()).map(least).sum::<BigUint>() + side;
            let is_least = part.axes == *axes || sum_of(position) < least_outside;
            let unbounded = Unbounded { has_skips: check.skipped > 0, is_least };
            let Check { counterexample, working, .. } = check;
            self.refutation =
                Some(Check { failed: 1, counterexample, working, ..Check::of(unbounded) });
        }
        Ok(())
    }
}

fn sum_of(position: &Position) -> BigUint {
    let size = |heap: &Heap| if let Heap::Size(size) = heap { size.clone() } else { BigUint::ZERO };
    position.heaps().iter().map(size).sum()
}
