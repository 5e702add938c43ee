//! A game described by an automaton, that cut down to the axes that were asked for, and then as a formula or in words, if it can be.

use grundy_automata::{Logic, Set, Track};
use grundy_base::error::{ErrorKind, Result};
use grundy_base::words::{counted, joined};
use grundy_games::game::Axis;
use grundy_planner::Session;
use grundy_prover::{
    Finding, Guess, NAME, Question, Wording, as_beatty_pairs, candidate, describe, formula_for,
    with_bounded_values,
};
use grundy_verifier::{Certificate, Description, Form, Kind, Proof, Statement};
use itertools::Itertools;

use super::{Solved, Subject};

const FORMULA: &str = "formula";

pub fn solve(session: &Session, subject: &Subject, statement: &Statement) -> Result<Solved> {
    let context = &session.context;
    let question = Question {
        shape: &statement.shape,
        quantity: subject.quantity.clone(),
        reach: statement
            .corners
            .iter()
            .map(|(_, greatest)| greatest.clone().map(Into::into))
            .collect(),
        requirement: statement.requirement.clone(),
        names: &subject.names,
        suggestion: None,
    };
    statement.ensure_defined(&Logic::new(&statement.requirement.numeration(), &context.budget))?;
    let Finding { proof, observed, formula, searched, obstacle, may_need_more } =
        describe(session, &question, subject.effort)?;
    let may_need_more = may_need_more && proof.is_none();
    let nothing = Solved { may_need_more, ..Solved::nothing(subject, searched, &obstacle) };

    let whole = proof.as_ref().map(|proof| &proof.description).or(observed.as_ref());
    let mut guess = formula;
    let mut shown = None;
    if let Some(whole) = whole {
        let logic = Logic::new(whole.automaton.numeration(), &context.budget);
        let on_axes = shown.insert(on_axes(&logic, whole, statement, &subject.open_heaps())?);
        let is_whole = on_axes.automaton == whole.automaton;
        let own =
            formula_on_axes(&logic, on_axes, statement, subject, guess.take_if(|_| is_whole))?;
        guess = own.or(guess);
    }
    let (kind, wording) = match (&guess, &shown) {
        (Some(guess), _) => {
            (if guess.is_of_digits { NAME } else { FORMULA }, guess.wording.clone())
        }
        (None, Some(shown)) => (NAME, as_automaton(shown, subject)),
        (None, None) => return Ok(nothing),
    };

    let formula = guess.map(|guess| guess.formula);
    let doubt = proof.is_none().then(|| format!("observed in tables up to side {searched}"));
    let reason = proof.as_ref().map_or(nothing.reason, |proof| in_words(proof, subject));
    Ok(Solved {
        numeration: shown.as_ref().map(|shown| shown.automaton.numeration().to_string()),
        states: shown.as_ref().map(|shown| shown.automaton.states()),
        certificate: proof
            .as_ref()
            .and_then(|proof| certificate(session, subject, proof, formula.as_deref())),
        formula,
        searched,
        may_need_more,
        shown,
        whole: proof.map(|proof| proof.description),
        ..Solved::found(subject, kind, wording, doubt, reason)
    })
}

/// It uses only the heaps that are ranges. One that is `known` is kept.
fn formula_on_axes(
    logic: &Logic,
    shown: &Description,
    statement: &Statement,
    subject: &Subject,
    known: Option<Guess>,
) -> Result<Option<Guess>> {
    let positions = logic.also_on(&logic.decide(&statement.positions())?, &statement.tracks())?;
    let domain = without_fixed_heaps(logic, &positions, statement, &subject.open_heaps())?;
    let names = &subject.open_names();
    let mut found = known;
    let mut seek = || {
        if found.is_none() {
            found = formula_for(logic, shown, &domain, names)?;
        }
        if let Some(guess) = found.as_mut().filter(|guess| guess.is_of_digits) {
            guess.wording.notes.extend(as_beatty_pairs(logic, shown, &domain, names)?);
        }
        Ok(())
    };
    // The automaton is an answer already, so a limit that is met here only ends the search.
    match logic.budget().watch.within(subject.effort.seconds, &mut seek) {
        Err(error) if error.kind() != ErrorKind::TooLarge => Err(error),
        _ => Ok(found),
    }
}

fn as_automaton(shown: &Description, subject: &Subject) -> Wording {
    let automaton =
        format!("an automaton of {}", counted(shown.automaton.states() as u64, "state"));
    let read = subject.open_names().join(", ");
    let lead = match shown.form {
        Form::Outcomes => format!(" {automaton} accepts ${read}$"),
        Form::BoundedValues => format!(" what {automaton} gives for ${read}$"),
        Form::Values => format!(" the one number that {automaton} accepts after ${read}$"),
    };
    Wording { lead, ..Wording::default() }
}

/// With a formula, that is its claim. None for a game that has no text of its own.
fn certificate(
    session: &Session,
    subject: &Subject,
    proof: &Proof,
    formula: Option<&str>,
) -> Option<String> {
    let (kind, claim) = match formula {
        Some(formula) => (Kind::Check, subject.claim(formula)),
        None => (Kind::Automaton, subject.quantity.to_string()),
    };
    let mut certificate =
        Certificate::new(kind, &subject.game, session.context.convention, claim).ok()?;
    certificate.axes =
        subject.axes.iter().filter(|_| kind == Kind::Check).map(Axis::text).collect();
    Some(certificate.with_proof(proof).text())
}

fn in_words(proof: &Proof, subject: &Subject) -> String {
    let sum = |weights: &Vec<u32>| {
        let terms = weights.iter().zip(&subject.names).filter(|(weight, _)| **weight > 0);
        joined(
            terms.map(
                |(weight, name)| {
                    if *weight == 1 { name.clone() } else { format!("{weight}{name}") }
                },
            ),
            " + ",
        )
    };
    let lowered = proof.ranking.iter().map(sum).join(", or keeps that and lowers ");
    let automaton = &proof.description.automaton;
    format!(
        "Proof: every move lowers {lowered}, so play ends, and an automaton of {} ({}) shows for all sizes at once that \
        each position then has the {} that its options call for.",
        counted(automaton.states() as u64, "state"),
        automaton.numeration(),
        subject.quantity
    )
}

/// A set with the tracks of the other heaps hidden, and those that are left numbered anew.
fn without_fixed_heaps(
    logic: &Logic,
    set: &Set,
    statement: &Statement,
    open: &[usize],
) -> Result<Set> {
    let hidden = statement.tracks().into_iter().filter(|&track| !open.contains(&(track as usize)));
    let set = logic.projected(set, &hidden.collect_vec())?;
    logic.reading(&set, &Vec::from_iter(0..set.tracks().len() as Track))
}

/// The same on the positions of the axes, where it reads only the heaps that are ranges.
fn on_axes(
    logic: &Logic,
    whole: &Description,
    statement: &Statement,
    open: &[usize],
) -> Result<Description> {
    let positions = logic.decide(&statement.positions())?;
    let fixed = statement.names.len() - open.len();
    let kept = Vec::from_iter(0..(whole.automaton.tracks().len() - fixed) as Track);
    let mut automaton: Set = logic.also_on(&logic.nothing()?, &kept)?;
    for &output in whole.automaton.outputs().iter().filter(|&&output| output > 0).unique() {
        let set = logic.mapped(&whole.automaton, &|found| (found == output).into())?;
        let set =
            without_fixed_heaps(logic, &logic.intersection(&set, &positions)?, statement, open)?;
        automaton =
            logic.combined(&automaton, &set, &|earlier, is_own| earlier.max(is_own * output))?;
    }
    let shown = Description { form: whole.form, automaton, bounds: vec![None; open.len()] };
    with_bounded_values(logic, shown)
}

/// None unless the formula is linear.
pub fn of_formula(
    session: &Session,
    subject: &Subject,
    formula: &str,
) -> Result<Option<Description>> {
    let statement = Statement::new(&subject.game, &subject.axes, &[], None)?;
    let (Ok(statement), Some(candidate)) =
        (statement, candidate(formula, &subject.names, &subject.quantity))
    else {
        return Ok(None);
    };
    let logic = Logic::new(&candidate.requirement.numeration(), &session.context.budget);
    let whole = candidate.description(&logic, &vec![None; subject.names.len()])?;
    with_bounded_values(&logic, on_axes(&logic, &whole, &statement, &subject.open_heaps())?)
        .map(Some)
}
