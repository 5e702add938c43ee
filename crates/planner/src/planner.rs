//! The planner. It takes the cheapest offer that is sure to end, after giving the others a share of that time.
//!
//! So a proof that is soon found saves all of a long computation, and one that is not found adds only a part to it.

use std::fmt::Display;

use grundy_base::error::{ErrorKind, Result};

use crate::decision::Record;
use crate::{Certainty, Context, Fate, Inquiry, Offer, Session, Turn};

/// No trial and no further offer could save much beside a job that is shorter than this.
const TRIFLING_SECONDS: f64 = 1.5e-3;
/// A search for a proof gets this share of the favourite's time, and at least so long, since its result is kept.
const SHARE_OF_PROOF: f64 = 0.5;
const LEAST_SECONDS_OF_PROOF: f64 = 0.05;
/// An offer that may take any time longer than its cost gets this share.
const SHARE_OF_GAMBLE: f64 = 0.2;

/// What the best offer gives. None if there is no offer, or if each gives up.
///
/// `rival_seconds` is what the asker would spend otherwise. No trial is worth more than a share of that.
pub fn choose<'t, T>(
    inquiry: &mut Inquiry,
    subject: &dyn Display,
    offers: &mut dyn Iterator<Item = Offer<'t, T>>,
    rival_seconds: f64,
) -> Result<Option<T>> {
    let context = &inquiry.session.context;
    let mut record = Record::new(inquiry.session, subject);
    // A run that resumes must come to the same jobs, whatever the clock says.
    let is_saved = context.checkpoints.is_some();
    let is_trifle = |seconds: f64| seconds < TRIFLING_SECONDS && !is_saved;

    let mut waiting = Vec::new();
    for offer in offers {
        if offer.certainty == Certainty::AtOnce {
            match offer.take(inquiry, Turn::Chosen).transpose() {
                Some(outcome) => return record.ending_with(&offer, &waiting, outcome).map(Some),
                None => record.note(&offer, Fate::GaveUp),
            }
            continue;
        }
        let is_enough = offer.certainty == Certainty::Sure && is_trifle(offer.likely_seconds);
        waiting.push(offer);
        if is_enough {
            break;
        }
    }

    let favourite = favourite(context, &waiting).map(|place| waiting.remove(place));
    let is_possible = |offer: &&Offer<T>| {
        context.admit(offer.cost).is_ok() && offer.likely_seconds <= context.time_limit
    };
    let seconds = favourite
        .iter()
        .filter(is_possible)
        .fold(rival_seconds, |seconds, offer| seconds.min(offer.likely_seconds));

    let mut refusal = None;
    while !waiting.is_empty() {
        let offer = waiting.remove(0);
        let patience = match offer.certainty {
            _ if is_trifle(seconds) => 0.0,
            Certainty::Unknown => (SHARE_OF_PROOF * seconds)
                .max(LEAST_SECONDS_OF_PROOF)
                .min(offer.most_share * seconds),
            Certainty::AtLeast if context.admit(offer.cost).is_ok() => SHARE_OF_GAMBLE * seconds,
            _ => 0.0,
        };
        if patience <= offer.cost.seconds {
            record.note(&offer, Fate::PassedOver);
            continue;
        }
        let deadline = if is_saved && offer.is_resumable { f64::INFINITY } else { patience };
        match context.budget.watch.within(deadline, || offer.take(inquiry, Turn::Trial(patience))) {
            Ok(Some(Some(found))) => {
                waiting.extend(favourite);
                return record.ending_with(&offer, &waiting, Ok(Some(found)));
            }
            Ok(Some(None)) => record.note(&offer, Fate::GaveUp),
            Ok(None) => record.note(&offer, Fate::RanOutOfTime),
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                record.note(&offer, Fate::GaveUp);
                refusal.get_or_insert(error);
            }
            Err(error) => return Err(error),
        }
    }

    let Some(offer) = favourite else {
        record.publish();
        return refusal.map_or(Ok(None), Err);
    };
    record.ending_with(&offer, &[], Ok(()))?;
    offer.take(inquiry, Turn::Chosen)
}

/// The same for the few ways of one query, of which one does not give up.
pub fn choose_among<'t, T>(
    session: &Session,
    subject: &dyn Display,
    offers: impl IntoIterator<Item = Offer<'t, T>>,
) -> Result<T> {
    let found =
        choose(&mut Inquiry::new(session), subject, &mut offers.into_iter(), f64::INFINITY)?;
    Ok(found.expect("one of these offers does not give up"))
}

/// The place of the best offer that is sure to end. If none is within the limits, its refusal will be the user's.
fn favourite<T>(context: &Context, offers: &[Offer<T>]) -> Option<usize> {
    let rank = |offer: &Offer<T>| {
        let is_refused = context.admit(offer.cost).is_err();
        let is_unsaved = context.checkpoints.is_some() && !offer.is_resumable;
        (is_refused, is_unsaved, offer.certainty != Certainty::Sure)
    };
    let ending =
        offers.iter().enumerate().filter(|(_, offer)| offer.certainty != Certainty::Unknown);
    let best = ending.min_by(|(_, x), (_, y)| {
        rank(x).cmp(&rank(y)).then(x.likely_seconds.total_cmp(&y.likely_seconds))
    });
    best.map(|(place, _)| place)
}
