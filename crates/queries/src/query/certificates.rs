//! Certificates of periods and of quotients, and the check of a certificate of any kind.

use grundy_base::error::{Error, ErrorKind, Result};
use grundy_base::words::{counted, joined};
use grundy_games::expression::Quantity;
use grundy_games::game::{Axis, Convention, Game};
use grundy_planner::{Configuration, Method, Period, Session};
use grundy_proofs::quotient::{Monoid, Quotient, is_proved};
use grundy_verifier::{Certificate, Kind, MonoidTable, Repeat, Ruling};
use itertools::Itertools;

use super::period_vector::period_vector;
use super::periods::periods;
use super::solve::verify_by_theorem;

const QUOTIENT: &str = "quotient";

pub(super) fn repeat_of(period: &Period, terms: u64) -> Repeat {
    let Period { preperiod, period, saltus, .. } = period;
    Repeat {
        preperiod: preperiod.to_string(),
        period: vec![period.to_string()],
        saltus: saltus.to_string(),
        terms,
    }
}

/// For each row, or for the one quadrant. None where nothing is proved.
fn proved_repeats(
    session: &Session,
    game: &Game,
    axes: &[Axis],
    quantity: &Quantity,
) -> Result<Vec<Option<Repeat>>> {
    if axes.iter().filter(|axis| axis.is_open()).count() == 2 {
        let found = period_vector(session, game, axes, quantity.clone())?;
        let repeat = |(vector, from): ([u64; 2], u64)| Repeat {
            preperiod: from.to_string(),
            period: vector.map(|amount| amount.to_string()).into(),
            saltus: "0".into(),
            terms: found.searched,
        };
        return Ok(vec![found.vector.zip(found.preperiod).filter(|_| found.proved).map(repeat)]);
    }
    let rows = periods(session, game, axes, quantity.clone())?.into_iter();
    Ok(rows
        .map(|row| row.found.filter(|_| row.proved).map(|period| repeat_of(&period, row.searched)))
        .collect())
}

pub(super) fn certificate_of_periods(
    session: &Session,
    game: &Game,
    axes: &[Axis],
    quantity: &Quantity,
    periods: Vec<Repeat>,
) -> Result<String> {
    let mut certificate =
        Certificate::new(Kind::Period, game, session.context.convention, quantity.to_string())?;
    certificate.axes = axes.iter().map(Axis::text).collect();
    certificate.periods = periods;
    Ok(certificate.text())
}

/// None unless every row's period is proved.
pub fn certify_periods(
    session: &Session,
    game: &Game,
    axes: &[Axis],
    quantity: &Quantity,
) -> Result<Option<String>> {
    let repeats =
        proved_repeats(session, game, axes, quantity)?.into_iter().collect::<Option<Vec<_>>>();
    repeats
        .map(|repeats| certificate_of_periods(session, game, axes, quantity, repeats))
        .transpose()
}

pub fn certify_quotient(game: &Game, quotient: &Quotient) -> Result<String> {
    if quotient.title != game.to_string() {
        return Err(Error::bad_input(format!(
            "that is the quotient of `{}`, and not of `{game}`",
            quotient.title
        )));
    }
    let mut certificate =
        Certificate::new(Kind::Quotient, game, Convention::Misere, QUOTIENT.into())?;
    let Monoid { rows, is_p } = quotient.monoid().clone();
    certificate.quotient = Some(MonoidTable {
        products: rows,
        p_portion: is_p.into_iter().positions(|is_p| is_p).map(|element| element as u16).collect(),
        heaps: (0..=quotient.searched())
            .map(|heap| quotient.class(heap).expect("it was verified"))
            .collect(),
        cycle: quotient.cycle().map(|cycle| [cycle.preperiod, cycle.period]),
    });
    Ok(certificate.text())
}

/// The file says how the game is played. A certificate that cannot be checked within the limits is refused as none.
pub fn verify_certificate(configuration: &Configuration, text: &str) -> Result<Ruling> {
    let verify = || {
        let budget = configuration.budget();
        let certificate = Certificate::read(text, &budget)?;
        let configuration = Configuration {
            convention: certificate.convention(),
            memory: Some(budget.room().max(1)),
            draws: false,
            checkpoints: None,
            method: Method::Automatic,
            is_plain: false,
            ..configuration.clone()
        };
        match certificate.kind {
            Kind::Automaton | Kind::Check => certificate.verify(&budget),
            Kind::Period => verify_periods(configuration, &certificate),
            Kind::Recurrence | Kind::Theorem => {
                verify_by_theorem(&configuration.session()?, &certificate)
            }
            Kind::Quotient => verify_quotient(&configuration.session()?, certificate),
        }
    };
    verify().map_err(as_refusal)
}

/// Whatever is too large in a certificate is a fault of the file.
pub fn as_refusal(error: Error) -> Error {
    if error.kind() != ErrorKind::TooLarge {
        return error;
    }
    error
        .into_bad_input()
        .reworded(|cause| format!("this certificate cannot be checked, since it is {cause}"))
}

/// The terms are computed again, about as far as the certificate says, and must pass the same test.
fn verify_periods(configuration: Configuration, certificate: &Certificate) -> Result<Ruling> {
    let terms = certificate.periods.iter().map(|repeat| repeat.terms).max();
    let terms = terms.ok_or_else(|| Certificate::damaged("it has no period"))?;
    let period_limit = terms.saturating_mul(2).saturating_add(1024).try_into().ok();
    let session = Configuration { period_limit, ..configuration }.session()?;
    let game = certificate.game(&session.context.budget)?;
    let axes = game.axes(&certificate.axes)?;
    let quantity = certificate.claim.parse::<Quantity>()?;
    let found = proved_repeats(&session, &game, &axes, &quantity)?;

    let in_words = |Repeat { preperiod, period, saltus, .. }: &Repeat| match &period[..] {
        [period] => format!("period {period}, saltus {saltus}, from {preperiod} on"),
        vector => format!("vector ({}), saltus {saltus}, from {preperiod} on", vector.join(", ")),
    };
    let flaw = |(number, (claimed, found)): (usize, (&Repeat, &Option<Repeat>))| match found {
        None => Some(format!("its terms prove no period in row {}", number + 1)),
        Some(found) => (in_words(found) != in_words(claimed))
            .then(|| format!("row {} has {}", number + 1, in_words(found))),
    };
    let flaw = match found.len() == certificate.periods.len() {
        true => certificate.periods.iter().zip(&found).enumerate().find_map(flaw),
        false => Some(format!("the axes have {}", counted(found.len() as u64, "row"))),
    };
    let title = certificate.title(&game);
    let axes = joined(axes.iter().map(Axis::text), " ");
    let claim = match &certificate.periods[..] {
        [only] => in_words(only),
        rows => format!("the {} periods that the file lists", rows.len()),
    };
    Ok(Ruling::new(format!("the {quantity} of {title} on {axes} has {claim}"), flaw))
}

fn verify_quotient(session: &Session, certificate: Certificate) -> Result<Ruling> {
    let game = certificate.game(&session.context.budget)?;
    let is_claimed = certificate.misere && certificate.claim == QUOTIENT;
    let table = certificate.quotient.filter(|_| is_claimed);
    let MonoidTable { products, p_portion, heaps, cycle } =
        table.ok_or_else(|| Certificate::damaged("it has no misère quotient"))?;
    let order = products.len();
    let mut elements = products.iter().flatten().chain(&p_portion).chain(&heaps);
    let is_square = products.iter().all(|row| row.len() == order) && order <= 1 << u16::BITS;
    if heaps.is_empty() || !is_square || elements.any(|&element| usize::from(element) >= order) {
        return Err(Certificate::damaged(
            "its table is not square, or names an element that it does not have",
        ));
    }
    let mut is_p = vec![false; order];
    p_portion.iter().for_each(|&element| is_p[usize::from(element)] = true);
    let extent = match cycle {
        Some([preperiod, period]) => format!("with period {period} from heap {preperiod} on"),
        None => format!("for the heaps up to {}", heaps.len() - 1),
    };
    let statement = format!("the misère quotient of `{game}` has order {order}, {extent}");
    let monoid = Monoid { rows: products, is_p };
    let stands = is_proved(&session.context, &*game.ruleset_of_one_heap()?, monoid, &heaps, cycle)?;
    Ok(Ruling::new(
        statement,
        (!stands).then(|| "its table does not pass the verifier of quotients".into()),
    ))
}
