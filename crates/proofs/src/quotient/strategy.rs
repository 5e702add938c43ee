//! Misère outcomes from the game's quotient, as a strategy. Nothing tells beforehand how long a quotient takes, or whether it is finite.

use std::rc::Rc;
use std::sync::Arc;

use grundy_base::budget::{Cost, Held};
use grundy_base::error::{ErrorKind, Result};
use grundy_base::words::joined;
use grundy_engines::repeats::Cycle;
use grundy_games::expression::Quantity;
use grundy_games::game::Listing;
use grundy_games::game::rulesets::Ruleset;
use grundy_planner::{
    Certainty, Context, Inquiry, Job, Leaf, Means, Need, Offer, Offers, Period, Repetition, Row,
    Session, Solution, Tabulation, Task, Turn,
};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::engine::ByQuotient;
use super::play::{outcome_in, winning_moves};
use super::{Extent, Quotient, build, tuning};

/// What has come of the search for one game's quotient.
struct Attempt {
    ruleset: Arc<dyn Ruleset>,
    /// None if the game's moves failed, or if it fell short and would take too much memory to keep.
    quotient: Option<Arc<Quotient>>,
    searched: u64,
    /// It is not worth another try with less time than this.
    seconds_for_next: f64,
    _held: Held,
}

/// For the outcomes of a sum of heaps of one game: that game, and the greatest heap. `u64::MAX` stands for any greater one too.
fn sum_of(context: &Context, task: &Task) -> Option<(Arc<dyn Ruleset>, u64)> {
    if *task.quantity != Quantity::Outcome
        || context.convention.is_normal()
        || !context.has_theory()
    {
        return None;
    }
    let Leaf { shape, sizes, .. } = task.leaf;
    let greatest = || sizes.iter().map(|size| size.to_u64().unwrap_or(u64::MAX)).fold(0, u64::max);
    let (shape, heap) = match task.need {
        Need::Position(Means::Proof | Means::Engine) => (shape.clone(), greatest()),
        Need::Options(Some(_)) => (shape.normal(&|heap| sizes[heap].is_zero()), greatest()),
        Need::Box { .. } => (shape.clone(), task.leaf.region().ok()?.ends().into_iter().max()? - 1),
        Need::Row(_) => (shape.clone(), u64::MAX),
        _ => return None,
    };
    let ruleset = shape.as_sum_of_one_game()?;
    let has_sizes = !ruleset.is_opaque() && ruleset.graph().is_none() && !ruleset.is_of_boards();
    // One heap that never splits is no sum, and has quicker engines.
    let is_sum = ruleset.may_split() || shape.ruleset().is_none();
    (has_sizes && is_sum).then(|| (ruleset.clone(), heap))
}

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let Some((ruleset, heap)) = sum_of(context, task) else { return Vec::new() };
    let offer = Offer::new("quotient", Certainty::Unknown, move |inquiry, turn| {
        let seconds = match turn {
            Turn::Trial(seconds) if seconds.is_finite() => seconds,
            _ if context.time_limit.is_finite() => tuning::SECONDS_BEFORE_REFUSAL,
            _ => f64::INFINITY,
        };
        let attempt = Attempt::for_heap(session, &ruleset, heap, seconds)?;
        session.keep(attempt.clone());
        if attempt.reaches(heap) {
            return Ok(Some(attempt as Rc<dyn Solution>));
        }
        // A break has only made it partial.
        context.budget.watch.poll()?;
        attempt.hint(inquiry);
        Ok(None)
    });
    let cells = task.leaf.region().ok().filter(|_| matches!(task.need, Need::Box { .. }));
    let seconds = cells.map_or(0.0, |region| ByQuotient::seconds_for(&region));
    vec![offer.costing(Cost { seconds, bytes: 0.0 })]
}

impl Attempt {
    /// The earlier one, unless a new one could get further.
    fn for_heap(
        session: &Session,
        ruleset: &Arc<dyn Ruleset>,
        heap: u64,
        seconds: f64,
    ) -> Result<Rc<Self>> {
        let most = match session.context.period_limit {
            Some(terms) if heap > tuning::LAST_HEAP || terms > tuning::LAST_HEAP => terms - 1,
            _ => tuning::LAST_HEAP,
        };
        let searched = match session.take_earlier(|earlier: &Self| *earlier.ruleset == **ruleset) {
            Some(earlier) if seconds <= earlier.seconds_for_next || earlier.searched >= most => {
                return Ok(earlier);
            }
            earlier => earlier.map_or(0, |earlier| earlier.searched),
        };
        // Heaps that rise one by one would otherwise have it found again for each.
        let extent =
            Extent { last_heap: heap.max(2 * searched).min(most), last_growth: heap, seconds };
        Self::new(&session.context, ruleset.clone(), extent).map(Rc::new)
    }

    fn new(context: &Context, ruleset: Arc<dyn Ruleset>, extent: Extent) -> Result<Self> {
        let mut held = Held::default();
        let quotient = match build(context, &*ruleset, extent) {
            // A rule may fail at a size that play never comes to, or make a heap larger.
            Err(error) if [ErrorKind::BadInput, ErrorKind::TooLarge].contains(&error.kind()) => {
                return Ok(Self {
                    ruleset,
                    quotient: None,
                    searched: 0,
                    seconds_for_next: f64::INFINITY,
                    _held: held,
                });
            }
            built => built?,
        };
        let is_enough = quotient.class(extent.last_growth).is_some();
        let is_kept =
            is_enough || context.budget.fits(tuning::ROOM_PER_KEPT_BYTE * quotient.bytes() as f64);
        // Its memory was counted while it was built, so this fails only if the time is up, which must not lose the attempt.
        let is_kept = is_kept
            && held
                .add(&context.budget, quotient.bytes())
                .err()
                .is_none_or(|error| error.kind() == ErrorKind::Cancelled);
        Ok(Self {
            ruleset,
            searched: quotient.searched(),
            seconds_for_next: if quotient.stopped_by().is_some() {
                2.0 * extent.seconds
            } else {
                0.0
            },
            quotient: is_kept.then(|| quotient.into()),
            _held: held,
        })
    }

    fn reaches(&self, heap: u64) -> bool {
        self.quotient.as_ref().is_some_and(|quotient| quotient.class(heap).is_some())
    }

    fn quotient(&self) -> &Arc<Quotient> {
        self.quotient.as_ref().expect("it covers the task")
    }

    fn hint(&self, inquiry: &mut Inquiry) {
        let heap = self.searched;
        let remedy = match self.seconds_for_next {
            0.0 => Some("limit"),
            f64::INFINITY => None,
            _ => Some("force"),
        };
        if heap > 0 {
            inquiry.hint(move |caller| {
                let remedy =
                    remedy.map(|option| format!(" ({} goes further)", caller.option(option)));
                format!(
                    "The misère quotient was found only up to heap {heap}{}.",
                    joined(remedy, "")
                )
            });
        }
    }
}

impl Solution for Attempt {
    fn covers(&self, session: &Session, task: &Task) -> bool {
        sum_of(&session.context, task)
            .is_some_and(|(ruleset, heap)| *ruleset == *self.ruleset && self.reaches(heap))
    }

    fn at(&self, inquiry: &mut Inquiry, leaf: &Leaf) -> Result<BigUint> {
        Ok(outcome_in(inquiry, self.quotient(), &leaf.sizes))
    }

    fn fill(&self, context: &Context, asked: &Tabulation) -> Result<Job> {
        Ok(Job::new(context, asked, ByQuotient(self.quotient().clone())))
    }

    fn period(&self, _: &Context, task: &Task, row: &Row) -> Result<Option<Repetition>> {
        let quotient = self.quotient();
        let cycle @ Cycle { preperiod, period } =
            quotient.cycle().expect("only a period covers every heap");
        let fixed = task.leaf.sizes.iter().enumerate().filter(|&(heap, _)| heap != row.open);
        let others = quotient.product(0, fixed.map(|(_, size)| size));
        let least =
            cycle.least_of(|size| quotient.is_p(quotient.product(others, [&size.into()])))?;
        let last_heap = quotient.searched();
        let reason = format!(
            "in the misère quotient, of order {}, the heaps from {preperiod} to {last_heap} have period {period}, and so all later ones do",
            quotient.order()
        );
        Ok(Some(Repetition::proved(
            Period::of(least.preperiod, least.period, 0),
            reason,
            last_heap + 1,
        )))
    }

    fn moves_to(&self, inquiry: &mut Inquiry, task: &Task, _: &BigUint) -> Result<Listing> {
        let Leaf { shape, sizes, .. } = task.leaf;
        winning_moves(inquiry, self.quotient(), &shape.normal(&|heap| sizes[heap].is_zero()), sizes)
    }
}
