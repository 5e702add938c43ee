//! A game that a published theorem solves: by a closed form, or by Levine's recurrence. `docs/proofs.md` states each with its conditions.

use grundy_base::error::Result;
use grundy_games::expression::{Binary, Expression, Formula, Quantity};
use grundy_games::game::{Axis, Shape};
use grundy_games::syntax::spell;
use grundy_planner::Session;
use grundy_proofs::maximum_nim;
use grundy_prover::Wording;
use grundy_theory::{Rule, Theorem};
use grundy_verifier::{Certificate, Kind, Ruling};

use super::{Solved, Subject};
use crate::query::Selection;

pub const CLOSED_FORM: &str = "theorem";

pub fn by_closed_form(session: &Session, subject: &Subject) -> Result<Option<Solved>> {
    let shape = normal_form(subject)?;
    let with_formula = |theorem: &'static &'static Theorem| {
        let Rule::ClosedForm(form) = theorem.rule else { return None };
        let applies = theorem.is_proved() && form.convention == session.context.convention;
        Some((
            theorem,
            form.formula.filter(|_| applies)?(&shape, &subject.names, &subject.quantity)?,
        ))
    };
    let Some((theorem, formula)) = Theorem::all().iter().find_map(with_formula) else {
        return Ok(None);
    };
    let reason = format!(
        "Proof: this is a theorem of {}, which grundy calls {}.",
        theorem.source(),
        theorem.name()
    );
    Ok(Some(Solved {
        certificate: certificate(session, subject, Kind::Theorem),
        formula: Some(formula.clone()),
        ..Solved::found(subject, CLOSED_FORM, Wording::of_formula(&formula), None, reason)
    }))
}

pub fn by_recurrence(session: &Session, subject: &Subject) -> Result<Option<Solved>> {
    let Some(game) = maximum_nim::game_of(&session.context, &normal_form(subject)?) else {
        return Ok(None);
    };
    let n = &subject.names[0];
    // The recurrence's own letters give way to the heap's.
    let [f, g, r] = ["f", "g", "r"]
        .map(|letter| if n == letter { letter.to_uppercase() } else { letter.into() });

    let limits = game.limits.iter().map(|limit| limit.most.expression.clone());
    let most =
        limits.reduce(|x, y| Expression::binary(Binary::Max, x, y)).expect("a rule has a move");
    let is_explicit = game.limits.iter().all(|limit| limit.margins.is_empty());
    let is_within_heap = game.is_regular && most.evaluate(&[0.into()])? == 0.into();
    let meaning = match spell(&most, &subject.names) {
        most if is_within_heap => format!("`{most}`"),
        _ if !is_explicit => "the most that a move may take".into(),
        most => format!("`{most}`, kept between $0$ and ${n}$"),
    };
    let width = if game.is_regular { &f } else { &r };
    let definitions = match game.is_regular {
        true => format!("Here ${f}({n})$ is {meaning}."),
        false => format!(
            "Here ${r}(0) = 0$ and ${r}({n}) = min({f}({n}), {r}({n} − 1) + 1)$, where ${f}({n})$ is {meaning}."
        ),
    };
    let step = format!("{n} − {width}({n}) − 1");
    let lead = match subject.quantity {
        Quantity::Outcome => {
            format!(" ${n} = 0$, or ${width}({n}) = {width}({n} − 1)$ and ${step}$ is a P-position")
        }
        _ => format!(
            " ${g}({n})$, where ${g}({n}) = {width}({n})$ if ${n} = 0$ or ${width}({n}) > {width}({n} − 1)$, and otherwise ${g}({n}) = {g}({step})$"
        ),
    };
    let wording = Wording { lead, items: Vec::new(), notes: vec![definitions] };
    let reason = "Proof: the rule's text shows that a move takes any amount up to a limit that never falls, \
        so this is Levine's theorem on Maximum Nim.";
    Ok(Some(Solved {
        certificate: certificate(session, subject, Kind::Recurrence),
        ..Solved::found(subject, maximum_nim::NAME, wording, None, reason.into())
    }))
}

/// Whether a claim is just what a closed form says of the game, as `solve` prints that.
pub fn is_stated_by_theorem(
    session: &Session,
    selection: &Selection,
    claim: &Formula,
) -> Result<bool> {
    for quantity in [Quantity::Outcome, Quantity::Value] {
        let subject = Subject::new(session, &selection.game, selection.axes.clone(), quantity)?;
        let Some(formula) = by_closed_form(session, &subject)?.and_then(|solved| solved.formula)
        else {
            continue;
        };
        if subject.claim(&formula).parse::<Formula>()?.bound_to(&subject.names)?
            == claim.bound_to(&subject.names)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn verify_by_theorem(session: &Session, certificate: &Certificate) -> Result<Ruling> {
    let game = certificate.game(&session.context.budget)?;
    let quantity = certificate
        .claim
        .parse()
        .ok()
        .filter(|it| [Quantity::Outcome, Quantity::Value].contains(it));
    let quantity = quantity
        .ok_or_else(|| Certificate::damaged("its claim is neither `outcome` nor `value`"))?;
    let subject =
        Subject::new(session, &game, vec![Axis::from(0..); game.usual_heap_count()?], quantity)?;
    let (solved, source) = match certificate.kind {
        Kind::Recurrence => (by_recurrence(session, &subject)?, "Levine's recurrence"),
        _ => (by_closed_form(session, &subject)?, "a published formula"),
    };
    let formula =
        solved.as_ref().and_then(|solved| solved.formula.as_ref()).map(|it| format!(", `{it}`"));
    let statement = format!(
        "the {}s of {} follow {source}{}",
        subject.quantity,
        certificate.title(&game),
        formula.unwrap_or_default()
    );
    Ok(Ruling::new(
        statement,
        solved.is_none().then(|| "the game does not meet the theorem's conditions".into()),
    ))
}

fn normal_form(subject: &Subject) -> Result<Shape> {
    Ok(subject.game.shape(subject.axes.len())?.normal(&|_| false))
}

/// Its evidence is the game itself, which must meet the theorem's conditions.
fn certificate(session: &Session, subject: &Subject, kind: Kind) -> Option<String> {
    let claim = subject.quantity.to_string();
    Some(Certificate::new(kind, &subject.game, session.context.convention, claim).ok()?.text())
}
