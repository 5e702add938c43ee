//! What the planner has decided, for a user who asks why.

use std::fmt::{self, Display};

use grundy_base::words::{about, bytes, duration};

use crate::{Certainty, Offer, Session};

/// The offers that were made for one task, and what became of each. It prints as a short table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The task, in a few words.
    pub task: String,
    /// No offer is awaited after one that takes next to no time.
    pub offers: Vec<Bid>,
}

/// One offer in a [`Decision`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bid {
    /// The engine, or the kind of proof.
    pub name: &'static str,
    /// How far the cost can be trusted.
    pub certainty: Certainty,
    /// The wall time that it was expected to take, or at least to take. It is 0 where nothing is known.
    pub seconds: f64,
    /// The same for the memory.
    pub bytes: f64,
    /// What became of it.
    pub fate: Fate,
}

/// What became of an offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// It does the task.
    Taken,
    /// Another was better.
    PassedOver,
    /// It would pass the limit on memory or on time.
    PastLimits,
    /// It was tried, and found nothing.
    GaveUp,
    /// It was tried for a share of another's time.
    RanOutOfTime,
}

impl Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Taken => "taken",
            Self::PassedOver => "passed over",
            Self::PastLimits => "past the limits",
            Self::GaveUp => "gave up",
            Self::RanOutOfTime => "ran out of time",
        })
    }
}

impl Bid {
    /// As in "about 3.2 ms, 1.5 MB".
    pub fn cost_in_words(&self) -> String {
        let memory =
            if self.bytes < 1e5 { String::new() } else { format!(", {}", bytes(self.bytes)) };
        match self.certainty {
            Certainty::AtOnce => "at once".into(),
            Certainty::Sure if self.seconds < 1e-4 => format!("under 0.1 ms{memory}"),
            Certainty::Sure => format!("{}{memory}", about(&duration(self.seconds))),
            Certainty::AtLeast if self.seconds >= 1e-4 => {
                format!("at least {}{memory}", duration(self.seconds))
            }
            _ => "cost unknown".into(),
        }
    }
}

impl Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "offers for {}:", self.task)?;
        self.offers.iter().try_for_each(|bid| {
            write!(f, "\n  {} ({}): {}", bid.name, bid.cost_in_words(), bid.fate)
        })
    }
}

/// A decision as it is being made. It is kept only if someone listens.
pub struct Record<'r> {
    session: &'r Session,
    subject: &'r dyn Display,
    offers: Vec<Bid>,
}

impl<'r> Record<'r> {
    pub fn new(session: &'r Session, subject: &'r dyn Display) -> Self {
        Self { session, subject, offers: Vec::new() }
    }

    pub fn note<T>(&mut self, offer: &Offer<T>, fate: Fate) {
        if self.session.configuration.listener.is_none() {
            return;
        }
        let Offer { name, certainty, cost, likely_seconds, .. } = *offer;
        let is_compared = certainty == Certainty::Sure && likely_seconds.is_finite();
        let seconds = if is_compared { likely_seconds } else { cost.seconds };
        let fate = if self.session.admit(cost).is_ok() { fate } else { Fate::PastLimits };
        self.offers.push(Bid { name, certainty, seconds, bytes: cost.bytes, fate });
    }

    /// Publishes it with the offer that was taken, and those whose turn had not come. It hands the outcome on.
    pub fn ending_with<T, U>(mut self, taken: &Offer<T>, others: &[Offer<T>], outcome: U) -> U {
        others.iter().for_each(|offer| self.note(offer, Fate::PassedOver));
        self.note(taken, Fate::Taken);
        self.publish();
        outcome
    }

    pub fn publish(self) {
        if let (Some(listener), [_, ..]) = (&self.session.configuration.listener, &self.offers[..])
        {
            listener(&Decision { task: self.subject.to_string(), offers: self.offers });
        }
    }
}
