//! A proved automaton as a solution, and the search for one as an offer.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use grundy_automata::{Logic, Set};
use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::words::{abridged, approximate, counted, joined};
use grundy_games::expression::Quantity;
use grundy_games::game::{Listing, Shape};
use grundy_planner::tuning::passes;
use grundy_planner::{
    BYTES_PER_HEAP, Context, Inquiry, Leaf, Means, Need, Offer, Offers, Session, Solution, Task,
};
use grundy_verifier::{Description, Form, LinearGame, Requirement};
use itertools::Itertools;
use num_bigint::BigUint;

use crate::Effort;
use crate::moves::{last_numbers, moves_by};
use crate::search::{Question, describe};

pub const NAME: &str = "automaton";
/// Most games have no automaton, and the estimate of the other way may be five times too high. So this keeps a failure within a tenth of the time.
const SHARE_OF_TRIAL: f64 = 0.02;
const LEAST_SECONDS: f64 = 1e-3;
/// Where no engine is there to compare with, a position with fewer than this many below it is left to one.
const CELLS_WORTH_A_PROOF: f64 = 1e10;

/// Whether the moves of each part can be written as a rule. It does not look at their terms.
pub fn may_be_linear(shape: &Shape) -> bool {
    !shape.has(|ruleset| match ruleset.blocked_game() {
        Some((game, _)) => !may_be_linear(game),
        None => ruleset.written_moves().is_err(),
    })
}

/// An offer whose work seeks an automaton. There is none where the user has chosen another way, or where the learner's tables would
/// be taken for jobs to be saved.
pub fn attempt<'t, T>(
    context: &Context,
    shape: &Shape,
    work: impl Fn(&mut Inquiry) -> Result<Option<T>> + 't,
) -> Option<Offer<'t, T>> {
    if !context.has_theory() || context.checkpoints.is_some() || context.may_draw(shape) {
        return None;
    }
    let mut offer = Offer::attempt(NAME, work).costing(Cost { seconds: LEAST_SECONDS, bytes: 0.0 });
    offer.most_share = SHARE_OF_TRIAL;
    Some(offer)
}

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let Leaf { shape, sizes, .. } = task.leaf;
    let cells: f64 = sizes.iter().map(|size| approximate(size) + 1.0).product();
    let is_wanted = match task.need {
        Need::Position(Means::Proof) => cells >= CELLS_WORTH_A_PROOF,
        Need::Position(Means::Engine) | Need::Options(_) => true,
        _ => false,
    };
    if !is_wanted || !task.is_served_by(&Quantity::Value) || !may_be_linear(shape) {
        return Vec::new();
    }
    Vec::from_iter(attempt(&session.context, shape, move |_| seek(session, task, cells)))
}

/// A search that has failed or been stopped. It is made again only with far more time, or for a far larger position.
struct Failure {
    shape: Shape,
    quantity: Quantity,
    effort: Effort,
}

impl Solution for Failure {}

fn seek(session: &Session, task: &Task, cells: f64) -> Result<Option<Rc<dyn Solution>>> {
    const FAR_MORE: f64 = 4.0;
    let context = &session.context;
    let Leaf { shape, sizes, .. } = task.leaf;
    let effort = Effort::unasked(context, cells);
    let allowed =
        Effort { seconds: effort.seconds.min(context.budget.watch.seconds_left()), ..effort };
    let was_as_great = |failure: &Failure| {
        (&failure.shape, &failure.quantity) == (shape, task.quantity)
            && allowed.seconds < FAR_MORE * failure.effort.seconds
            && allowed.cells < FAR_MORE * failure.effort.cells
    };
    if session.earlier(was_as_great).is_some() {
        return Ok(None);
    }
    session.keep(Rc::new(Failure {
        shape: shape.clone(),
        quantity: task.quantity.clone(),
        effort: allowed,
    }));
    let question = Question {
        shape,
        quantity: task.quantity.clone(),
        reach: vec![None; sizes.len()],
        requirement: Requirement::default(),
        names: &Vec::from_iter((0..sizes.len()).map(|heap| format!("h{heap}"))),
        suggestion: None,
    };
    let Some(proof) = describe(session, &question, effort)?.proof else { return Ok(None) };
    session.take_earlier(|failure: &Failure| {
        (&failure.shape, &failure.quantity) == (shape, task.quantity)
    });
    Ok(Some(Rc::new(Automatic {
        game: LinearGame::new(shape, sizes.len()).expect("it has a proof"),
        shape: shape.clone(),
        quantity: question.quantity,
        description: proof.description,
        moves_into_set: OnceCell::new(),
    })))
}

struct Automatic {
    shape: Shape,
    quantity: Quantity,
    game: LinearGame,
    description: Description,
    /// The moves to P-positions, or each move with the value that it leads to.
    moves_into_set: OnceCell<Vec<Set>>,
}

impl Automatic {
    fn logic<'s>(&self, session: &'s Session) -> Logic<'s> {
        Logic::new(self.description.automaton.numeration(), &session.context.budget)
    }

    fn has_values(&self) -> bool {
        self.description.form != Form::Outcomes
    }

    /// The P-positions or the positions with their values, on the game's tracks.
    fn set(&self, logic: &Logic) -> Result<Set> {
        let tracks = self.game.tracks;
        let tracks =
            if self.has_values() { tracks.position_and(tracks.value()) } else { tracks.position() };
        logic.reading(&self.description.sets(logic)?.pop().expect("there is a set"), &tracks)
    }

    fn introduce(&self, inquiry: &mut Inquiry) {
        let automaton = &self.description.automaton;
        inquiry.method = NAME;
        inquiry.step(NAME, || {
            let states = counted(automaton.states() as u64, "state");
            format!(
                "one of {states} ({}) is proved to give every {}",
                automaton.numeration(),
                self.quantity
            )
        });
    }
}

impl Solution for Automatic {
    fn covers(&self, _: &Session, task: &Task) -> bool {
        matches!(task.need, Need::Position(_) | Need::Options(_))
            && task.is_served_by(&self.quantity)
            && task.leaf.shape == self.shape
    }

    fn at(&self, inquiry: &mut Inquiry, leaf: &Leaf) -> Result<BigUint> {
        let number = self.description.at(&self.logic(inquiry.session), &leaf.sizes)?;
        self.introduce(inquiry);
        inquiry.step(NAME, || {
            let position = joined(leaf.sizes.iter().map(abridged), ", ");
            format!("it gives ({position}) the {} {}", self.quantity, abridged(&number))
        });
        Ok(number)
    }

    fn moves_to(&self, inquiry: &mut Inquiry, task: &Task, target: &BigUint) -> Result<Listing> {
        let logic = self.logic(inquiry.session);
        if self.moves_into_set.get().is_none() {
            let options = self.game.as_options(&logic, &self.set(&logic)?)?;
            let relations = self.game.relations(&logic)?;
            let into_set = relations
                .iter()
                .map(|relation| logic.intersection(relation, &options))
                .try_collect()?;
            self.moves_into_set.get_or_init(|| into_set);
        }
        self.introduce(inquiry);
        let relations = self.moves_into_set.get().expect("they have been made");
        moves_by(&logic, relations, &task.leaf.sizes, self.has_values().then_some(target))
    }

    fn values_of_options(
        &self,
        session: &Session,
        task: &Task,
    ) -> Result<Option<BTreeSet<BigUint>>> {
        let logic = self.logic(session);
        let tracks = self.game.tracks;
        let reached = self.game.with_move_into(&logic, &self.set(&logic)?)?;
        let values =
            last_numbers(&logic, &reached, &tracks.position_and(tracks.value()), &task.leaf.sizes)?;
        let count = approximate(&values.count());
        let seconds = count * values.size() as f64 * passes::SECONDS_PER_STEP_OF_WORD;
        session.admit(Cost { seconds, bytes: count * BYTES_PER_HEAP as f64 })?;
        let value = |mut member: Vec<BigUint>| {
            session.context.budget.spend(BYTES_PER_HEAP as usize)?;
            Ok(member.pop().expect("it ends with the value"))
        };
        values.members().map(value).collect::<Result<_>>().map(Some)
    }
}
