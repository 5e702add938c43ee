//! Misère outcomes from the game's quotient, where that promises to be quicker than a search.
//!
//! Nothing tells beforehand how long a quotient takes, or whether it is finite. So it gets a share of the time that the other
//! way would need, and if that runs out, the other way is taken.

use std::cell::RefCell;
use std::sync::Arc;

use grundy_base::error::{Error, ErrorKind, Result};
use grundy_base::words::{abridged, joined};
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_games::game::rulesets::{Custom, Graph, Ruleset};
use grundy_planner::{Leaf, Region, Task};
use grundy_proofs::quotient::{ByQuotient, Extent, Quotient, build, tuning};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::inquiry::Inquiry;
use super::plan::{Plan, Planner};
use super::session::Session;

/// What has come of the quotients of one session.
#[derive(Default)]
pub struct Attempts(RefCell<Vec<Attempt>>);

struct Attempt {
    ruleset: Arc<dyn Ruleset>,
    /// None if the game's moves failed, or if it fell short and would take too much memory to keep.
    quotient: Option<Arc<Quotient>>,
    searched: u64,
    /// It is not worth another try with less time than this.
    seconds_for_next: f64,
}

/// A sum of heaps of one game, in misère play.
pub struct MisereSum<'a> {
    session: &'a Session<'a>,
    ruleset: Arc<dyn Ruleset>,
}

impl<'a> MisereSum<'a> {
    /// For a normal form. One heap that never splits is no sum, and has quicker engines.
    pub fn of(session: &'a Session<'a>, shape: &Shape) -> Option<Self> {
        if session.context.convention.is_normal() || !session.has_theory() {
            return None;
        }
        let ruleset = shape.as_sum_of_one_game()?;
        // The user's own function must not be asked about a size that play does not reach.
        let has_sizes =
            ruleset.of_family::<Custom>().is_none() && ruleset.of_family::<Graph>().is_none();
        let is_sum = ruleset.may_split() || shape.ruleset().is_none();
        (has_sizes && is_sum).then(|| Self { session, ruleset: ruleset.clone() })
    }

    /// One that serves the outcomes of a box, unless the plan for those is quicker.
    pub(super) fn quotient_for_box(
        &self,
        region: &Region,
        rival: &Plan,
    ) -> Result<Option<Arc<Quotient>>> {
        let seconds = self.seconds_of(rival, region) - ByQuotient::seconds_for(region);
        if seconds < 0.0 {
            return Ok(None);
        }
        let greatest = region.ends().into_iter().fold(0, u64::max) - 1;
        self.quotient(greatest, || Ok(self.patience_beside(seconds)))
    }

    /// One that serves a position, and all that play can reach from there, unless a search is quicker.
    pub fn quotient_for(&self, leaf: &Leaf) -> Result<Option<Arc<Quotient>>> {
        let greatest =
            leaf.sizes.iter().map(|size| size.to_u64().unwrap_or(u64::MAX)).fold(0, u64::max);
        self.quotient(greatest, || {
            let Ok(region) = leaf.region() else { return Ok(self.patience_beside(f64::INFINITY)) };
            let task = Task { shape: leaf.shape.clone(), region, quantity: Quantity::Outcome };
            let rival = Planner { session: self.session }.outcomes_by_engines(&task)?;
            Ok(self.patience_beside(self.seconds_of(&rival, &task.region)))
        })
    }

    /// One with a proved period.
    pub fn whole_quotient(&self) -> Result<Option<Arc<Quotient>>> {
        self.quotient(u64::MAX, || Ok(self.patience_beside(f64::INFINITY)))
    }

    /// They are endless if it would be refused.
    fn seconds_of(&self, plan: &Plan, region: &Region) -> f64 {
        let cost = self.session.cost(plan);
        if self.session.admit(cost).is_err() {
            return f64::INFINITY;
        }
        let is_sure = plan.engines().iter().all(|job| job.has_sure_cost());
        if is_sure || !self.ruleset.may_split() {
            return cost.seconds;
        }
        cost.seconds.max(tuning::seconds_of_unknown_search(region.greatest_depth()))
    }

    /// How long a quotient may take, beside another way that takes so long.
    fn patience_beside(&self, seconds: f64) -> f64 {
        match seconds {
            ..tuning::SECONDS_OF_SMALL_SEARCH => 0.0,
            f64::INFINITY if self.session.configuration.force => f64::INFINITY,
            f64::INFINITY => tuning::SECONDS_BEFORE_REFUSAL,
            _ => (seconds * tuning::SHARE_OF_SEARCH).max(tuning::LEAST_SECONDS),
        }
    }

    /// One that covers this heap. `u64::MAX` stands for any greater one too.
    fn quotient(
        &self,
        heap: u64,
        patience: impl FnOnce() -> Result<f64>,
    ) -> Result<Option<Arc<Quotient>>> {
        let attempts = &self.session.quotients.0;
        let covering = |attempt: &Attempt| {
            attempt.quotient.clone().filter(|quotient| quotient.class(heap).is_some())
        };
        let place = attempts.borrow().iter().position(|attempt| self.is_of(attempt));
        if let Some(quotient) = place.and_then(|place| covering(&attempts.borrow()[place])) {
            return Ok(Some(quotient));
        }
        let seconds = patience()?;
        let (searched, least_seconds) = place.map_or((0, 0.0), |place| {
            let earlier = &attempts.borrow()[place];
            (earlier.searched, earlier.seconds_for_next)
        });
        let most = match self.session.context.period_limit {
            Some(terms) if heap > tuning::LAST_HEAP || terms > tuning::LAST_HEAP => terms - 1,
            _ => tuning::LAST_HEAP,
        };
        if seconds <= least_seconds || searched >= most {
            return Ok(None);
        }
        // Heaps that rise one by one would otherwise have it found again for each.
        let extent =
            Extent { last_heap: heap.max(2 * searched).min(most), last_growth: heap, seconds };
        let attempt = self.attempt(heap, extent)?;
        let quotient = covering(&attempt);
        attempts.borrow_mut().retain(|earlier| !self.is_of(earlier));
        attempts.borrow_mut().push(attempt);
        Ok(quotient)
    }

    fn is_of(&self, attempt: &Attempt) -> bool {
        *attempt.ruleset == *self.ruleset
    }

    fn attempt(&self, heap: u64, extent: Extent) -> Result<Attempt> {
        let budget = &self.session.context.budget;
        let ruleset = self.ruleset.clone();
        let quotient = match build(&self.session.context, &*ruleset, extent) {
            // A rule may fail at a size that play never comes to, or make a heap larger.
            Err(error) if [ErrorKind::BadInput, ErrorKind::TooLarge].contains(&error.kind()) => {
                return Ok(Attempt {
                    ruleset,
                    quotient: None,
                    searched: 0,
                    seconds_for_next: f64::INFINITY,
                });
            }
            built => built?,
        };
        // A break has only made it partial.
        budget.watch.pulse()?;
        let is_enough = quotient.class(heap).is_some();
        let is_kept =
            is_enough || budget.fits(tuning::ROOM_PER_KEPT_BYTE * quotient.bytes() as f64);
        budget.spend(if is_kept { quotient.bytes() } else { 0 })?;
        Ok(Attempt {
            ruleset,
            searched: quotient.searched(),
            seconds_for_next: if quotient.stopped_by().is_some() {
                2.0 * extent.seconds
            } else {
                0.0
            },
            quotient: is_kept.then(|| quotient.into()),
        })
    }

    /// Adds to a refusal how far the quotient came.
    pub fn with_progress(&self, error: Error) -> Error {
        let attempts = self.session.quotients.0.borrow();
        let attempt = attempts.iter().find(|attempt| self.is_of(attempt) && attempt.searched > 0);
        let Some(attempt) = attempt.filter(|_| error.kind() == ErrorKind::TooLarge) else {
            return error;
        };
        let remedy = match attempt.seconds_for_next {
            0.0 => Some("limit"),
            f64::INFINITY => None,
            _ => Some("force"),
        };
        error.advised(|cause, caller| {
            let remedy = remedy.map(|option| format!(" ({} goes further)", caller.option(option)));
            let heap = attempt.searched;
            format!(
                "{cause}\nThe misère quotient was found only up to heap {heap}{}.",
                joined(remedy, "")
            )
        })
    }
}

impl Inquiry<'_> {
    /// Of a position whose heaps the quotient covers.
    pub fn outcome_in(&mut self, quotient: &Quotient, sizes: &[BigUint]) -> BigUint {
        let product = quotient.product(0, sizes);
        let is_p = quotient.is_p(product);
        self.method = "quotient";
        self.step("quotient", || {
            let order = quotient.order();
            match quotient.cycle() {
                Some(cycle) => format!(
                    "the misère quotient has order {order}, and the heaps' elements have period {} from {} on",
                    cycle.period, cycle.preperiod
                ),
                None => format!("the misère quotient of the heaps up to {} has order {order}", quotient.searched()),
            }
        });
        let name = |element| quotient.name(element).expect("a product is an element");
        self.step("quotient", || {
            let heaps = joined(sizes.iter().map(abridged), ", ");
            let factors = sizes.iter().map(|size| name(quotient.product(0, [size])));
            let place = if is_p { "in" } else { "outside" };
            match sizes {
                [_] => format!(
                    "a heap of {heaps} is {}, which is {place} the P-portion",
                    name(product)
                ),
                _ => format!(
                    "the heaps {heaps} give {} = {}, which is {place} the P-portion",
                    joined(factors, " · "),
                    name(product)
                ),
            }
        });
        (!is_p).into()
    }
}
