//! One row, described by its period, and that as a formula.

use std::collections::BTreeMap;

use grundy_base::error::{ErrorKind, Result};
use grundy_base::words::joined;
use grundy_games::expression::{Formula, Quantity};
use grundy_games::game::{Extent, Shape};
use grundy_planner::{Inquiry, Period, Repetition, Session};
use grundy_prover::{Wording, may_be_linear};
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Solved, Subject};
use crate::query::certificates::{certificate_of_periods, repeat_of};
use crate::query::periods::of_row;
use crate::query::tables::tabulate;
use grundy_frames::frame::Frame;

/// Where an automaton is still to be sought, a period gets this share of the time.
const SHARE_BESIDE_AUTOMATON: f64 = 0.3;
/// No formula is made from more.
const MOST_TERMS: u64 = 1 << 12;

/// None unless the axes are one row, and something repeats in it.
pub fn solve(inquiry: &mut Inquiry, subject: &Subject) -> Result<Option<Solved>> {
    let session = inquiry.session;
    let Subject { game, axes, quantity, .. } = subject;
    let &[open] = &subject.open_heaps()[..] else { return Ok(None) };
    if !axes[open].is_open()
        || axes[open].step != 1u8.into()
        || axes.iter().any(|axis| axis.start.is_some())
    {
        return Ok(None);
    }
    let frame_with = |extent| {
        let mut axes = axes.clone();
        axes[open].extent = extent;
        Frame::new(game, &axes, quantity.clone())
    };
    let origin = frame_with(Extent::Fixed)?.origin;
    session.context.ensure_play_ends(&origin.shape)?;
    if !session.context.shortcuts || origin.shape.has_boards() {
        return Ok(None);
    }
    let share = if may_be_linear(&origin.shape) { SHARE_BESIDE_AUTOMATON } else { 1.0 };
    let seconds = share * subject.effort.seconds;
    let row = session
        .context
        .budget
        .watch
        .within(seconds, || of_row(inquiry, &origin.shape, &origin.sizes, open, quantity));
    let Repetition { found, is_proved, reason, searched } = match row {
        Ok(Some(Some(repetition))) => repetition,
        Err(error) if error.kind() != ErrorKind::TooLarge => return Err(error),
        _ => return Ok(None),
    };
    let Some(period) = found else { return Ok(Some(Solved::nothing(subject, searched, &reason))) };

    let frame_of = |terms: u64| frame_with(Extent::Length(terms.into()));
    let formula = formula_of(session, &subject.names[open], &axes[open].first, &frame_of, &period)?;
    let premises = session.premises.take();
    let doubt = match &premises[..] {
        [] if is_proved => None,
        [] => Some(format!("observed in {searched} terms")),
        _ => Some(format!("if {} holds", joined(&premises, " and "))),
    };
    let Period { preperiod, period: length, saltus, .. } = &period;
    let repeats = format!(
        "period {length} and saltus {saltus} from {} = {preperiod} on",
        subject.names[open]
    );
    let wording = formula.as_deref().map_or_else(
        || {
            let term = if *quantity == Quantity::Outcome { "its term is 0" } else { "its term" };
            Wording {
                lead: format!(" {term} in a sequence that has {repeats}"),
                ..Wording::default()
            }
        },
        Wording::of_formula,
    );
    let repeats_row = vec![repeat_of(&period, searched)];
    let certificate = certificate_of_periods(session, game, axes, quantity, repeats_row).ok();
    let reason = format!("Proof: the {quantity}s have {repeats}, since {reason}.");
    Ok(Some(Solved {
        formula,
        searched,
        certificate: certificate.filter(|_| doubt.is_none()),
        ..Solved::found(subject, "period", wording, doubt, reason)
    }))
}

/// For a game of one heap, if its period is proved.
pub fn formula_of_period(
    inquiry: &mut Inquiry,
    shape: &Shape,
    name: &str,
    quantity: &Quantity,
) -> Result<Option<String>> {
    let session = inquiry.session;
    if !session.context.shortcuts || shape.has_boards() || shape.graphs().next().is_some() {
        return Ok(None);
    }
    let row = of_row(inquiry, shape, &[BigUint::ZERO], 0, quantity)?;
    let Some(period) = row.filter(|row| row.is_proved).and_then(|row| row.found) else {
        return Ok(None);
    };
    let frame_of =
        |terms: u64| Frame::untitled(shape.clone(), &[(0..terms).into()], quantity.clone());
    formula_of(session, name, &BigUint::ZERO, &frame_of, &period)
}

/// None if it would be too long. `frame_of` gives the row with so many sizes, from the first on.
fn formula_of(
    session: &Session,
    name: &str,
    first: &BigUint,
    frame_of: &dyn Fn(u64) -> Result<Frame>,
    period: &Period,
) -> Result<Option<String>> {
    let terms =
        (&period.preperiod + &period.period - first).to_u64().filter(|&terms| terms <= MOST_TERMS);
    let formula =
        terms.map(|terms| spelt(session, name, first, frame_of(terms)?, period)).transpose()?;
    Ok(formula.filter(|formula| formula.parse::<Formula>().is_ok()))
}

/// The frame has the sizes before the period, and one period.
fn spelt(
    session: &Session,
    name: &str,
    first: &BigUint,
    frame: Frame,
    period: &Period,
) -> Result<String> {
    let is_of_outcomes = frame.quantity == Quantity::Outcome;
    let start = BigInt::from(period.preperiod.clone());
    let length = BigInt::from(period.period.clone());
    let table = tabulate(session, frame)?;
    let terms = (0..table.shape()[0])
        .map(|index| ((first + index).into(), table.get(&[index]).expect("each cell is a number")));
    let (early, later): (Vec<(BigInt, BigInt)>, Vec<_>) =
        terms.partition(|(size, _)| *size < start);

    // With the saltus of each whole period taken out, a term goes by its remainder alone.
    let rise = |size: &BigInt| &period.saltus * (size / &length);
    let by_remainder: BTreeMap<_, _> =
        later.iter().map(|(size, term)| (size % &length, term - rise(size))).collect();
    let is_exception =
        |(size, term): &&(BigInt, BigInt)| *term != &by_remainder[&(size % &length)] + rise(size);
    let exceptions = grouped(early.iter().filter(is_exception).map(|(size, term)| (size, term)));
    let mut usual = grouped(by_remainder.iter());
    let is_among = |number: &str, listed: &[&BigInt]| match listed {
        [only] => format!("{number} == {only}"),
        _ => format!("{number} in {{{}}}", joined(listed, ", ")),
    };
    let remainder = format!("{name} % {length}");

    if is_of_outcomes {
        let [lost, won] = [BigInt::ZERO, BigInt::ONE];
        let mut mostly = Vec::from_iter(
            usual.get(&lost).filter(|_| usual.len() > 1).map(|listed| is_among(&remainder, listed)),
        );
        mostly.extend(exceptions.get(&won).map(|listed| match listed[..] {
            [only] => format!("{name} != {only}"),
            _ => format!("{name} not in {{{}}}", joined(listed, ", ")),
        }));
        let mostly = usual
            .contains_key(&lost)
            .then(|| if mostly.is_empty() { "1".into() } else { mostly.join(" and ") });
        let ways = Vec::from_iter(
            mostly.into_iter().chain(exceptions.get(&lost).map(|listed| is_among(name, listed))),
        );
        return Ok(if ways.is_empty() { "0".into() } else { ways.join(" or ") });
    }
    let cases = |number: &str, groups: &BTreeMap<&BigInt, Vec<&BigInt>>| {
        joined(
            groups
                .iter()
                .map(|(term, listed)| format!("{term} if {} else ", is_among(number, listed))),
            "",
        )
    };
    let (last, _) = usual.pop_last().expect("a period has a term");
    let periodic = format!("{}{last}", cases(&remainder, &usual));
    let periods =
        if length == BigInt::ONE { name.to_string() } else { format!("({name} / {length})") };
    let rising = if period.saltus == BigInt::ONE {
        periods
    } else {
        format!("{} * {periods}", period.saltus)
    };
    let tail = match (period.saltus.is_zero(), usual.is_empty()) {
        (true, _) => periodic,
        (false, false) => format!("{rising} + ({periodic})"),
        (false, true) if last.is_zero() => rising,
        (false, true) => {
            format!("{rising} {} {}", if last.is_negative() { "-" } else { "+" }, last.abs())
        }
    };
    Ok(cases(name, &exceptions) + &tail)
}

/// For each term, the numbers that have it.
fn grouped<'t>(
    terms: impl Iterator<Item = (&'t BigInt, &'t BigInt)>,
) -> BTreeMap<&'t BigInt, Vec<&'t BigInt>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    terms.for_each(|(number, term)| groups.entry(term).or_default().push(number));
    groups
}
