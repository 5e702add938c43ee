//! A game described by an automaton, and that cut down to the axes that were asked for.

use grundy_automata::{Logic, Set, Track};
use grundy_base::error::Result;
use grundy_base::words::{counted, joined};
use grundy_games::expression::Quantity;
use grundy_games::game::{Axis, Game};
use grundy_planner::Session;
use grundy_prover::{Effort, Finding, NAME, Question, describe, with_bounded_values};
use grundy_verifier::{Certificate, Description, Form, Kind, Proof, Statement};
use itertools::Itertools;

use super::{Solved, Subject};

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
    };
    statement.ensure_natural(&Logic::new(&statement.requirement.numeration(), &context.budget))?;
    let effort = Effort { observes: true, ..Effort::asked(context) };
    let Finding { proof, observed, searched, obstacle, may_need_more } =
        describe(session, &question, effort)?;
    let may_need_more = may_need_more && proof.is_none();
    let nothing = Solved { may_need_more, ..Solved::nothing(subject, searched, &obstacle) };
    let Some(whole) = proof.as_ref().map(|proof| &proof.description).or(observed.as_ref()) else {
        return Ok(nothing);
    };
    let logic = Logic::new(whole.automaton.numeration(), &context.budget);
    let shown = on_axes(&logic, whole, statement, &subject.open_heaps())?;

    let (title, position) = (subject.title(), subject.position());
    let automaton =
        format!("an automaton of {}", counted(shown.automaton.states() as u64, "state"));
    let standing = if proof.is_some() {
        "proved".into()
    } else {
        format!("observed in tables up to side {searched}")
    };
    let read = joined(subject.open_heaps().iter().map(|&heap| &subject.names[heap]), ", ");
    let claim = match shown.form {
        Form::Outcomes => {
            format!("{position} is a P-position just when {automaton} accepts {read}")
        }
        Form::BoundedValues => {
            format!("the value of {position} is what {automaton} gives for {read}")
        }
        Form::Values => {
            format!("{position} has the value v just when {automaton} accepts {read}, v")
        }
    };
    let certify = |proof: &Proof| {
        let certificate = Certificate::new(
            Kind::Automaton,
            &subject.game,
            context.convention,
            subject.quantity.to_string(),
        );
        Some(certificate.ok()?.with_proof(proof).text())
    };
    Ok(Solved {
        proved: proof.is_some(),
        kind: Some(NAME),
        numeration: Some(logic.numeration().to_string()),
        states: Some(shown.automaton.states()),
        statement: format!("In {title}, {claim} ({standing})."),
        reason: proof.as_ref().map_or(nothing.reason.clone(), |proof| in_words(proof, subject)),
        certificate: proof.as_ref().and_then(certify),
        shown: Some(shown),
        whole: proof.map(|proof| proof.description),
        ..nothing
    })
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
    let quantity = &subject.quantity;
    format!(
        "Proof: every move lowers {lowered}, so play ends. By the automaton, the {quantity} of each position is the one that \
         its options call for. Both were decided for all sizes at once."
    )
}

/// The same on the positions of the axes, where it reads only the heaps that are ranges.
fn on_axes(
    logic: &Logic,
    whole: &Description,
    statement: &Statement,
    open: &[usize],
) -> Result<Description> {
    let positions = logic.decide(&statement.positions())?;
    let hidden = statement
        .tracks()
        .into_iter()
        .filter(|&track| !open.contains(&(track as usize)))
        .collect_vec();
    let kept = whole
        .automaton
        .tracks()
        .iter()
        .copied()
        .filter(|track| !hidden.contains(track))
        .collect_vec();
    let mut automaton: Set = logic.also_on(&logic.nothing()?, &kept)?;
    for &output in whole.automaton.outputs().iter().filter(|&&output| output > 0).unique() {
        let set = logic.mapped(&whole.automaton, &|found| (found == output).into())?;
        let set = logic.projected(&logic.intersection(&set, &positions)?, &hidden)?;
        automaton =
            logic.combined(&automaton, &set, &|earlier, is_own| earlier.max(is_own * output))?;
    }
    let automaton = logic.reading(&automaton, &Vec::from_iter(0..kept.len() as Track))?;
    let shown = Description { form: whole.form, automaton, bounds: vec![None; open.len()] };
    if hidden.is_empty() { Ok(shown) } else { with_bounded_values(logic, shown) }
}

/// Of a formula in the one heap that is a range.
pub fn of_formula(
    session: &Session,
    subject: &Subject,
    formula: &str,
) -> Result<Option<Description>> {
    let open = subject.open_heaps()[0];
    let named = |name: String, axis: &Axis| Axis { name: Some(name), ..axis.clone() };
    let name = &subject.names[open];
    let mut axes = vec![named(name.clone(), &subject.axes[open])];
    let (form, condition) = match subject.quantity {
        Quantity::Outcome => (Form::Outcomes, formula.to_string()),
        _ => {
            axes.push(named(format!("value_at_{name}"), &Axis::from(0..)));
            (Form::Values, format!("value_at_{name} == ({formula})"))
        }
    };
    let Ok(statement) = Statement::new(&Game::nim(), &axes, &[condition.parse()?], None)? else {
        return Ok(None);
    };
    let logic = Logic::new(&statement.requirement.numeration(), &session.context.budget);
    let set = logic.intersection(
        &logic.decide(&statement.meeting())?,
        &logic.decide(&statement.positions())?,
    )?;
    let automaton = logic.also_on(&set, &statement.tracks())?;
    with_bounded_values(&logic, Description { form, automaton, bounds: vec![None] }).map(Some)
}
