//! What is proved of a game, as the sets that a statement asks about. Any solution that an automaton can read will do.

use grundy_automata::Logic;
use grundy_base::error::{Error, Result};
use grundy_games::expression::Quantity;
use grundy_planner::{Inquiry, Offer, Session, choose_among};
use grundy_proofs::maximum_nim;
use grundy_prover::{Effort, NAME, candidate, logic_for, may_be_linear};
use grundy_verifier::{LinearGame, Proof, Statement};
use num_bigint::{BigInt, BigUint};

use super::solve::formula_of_period;

/// Of the P-positions that a recurrence lists for an automaton.
const MOST_LISTED: usize = 1 << 14;

pub struct Given<'s> {
    pub logic: Logic<'s>,
    /// Where an automaton is all the evidence that there is.
    pub proof: Option<Proof>,
}

/// Whether there is any hope of it.
pub fn may_be_given(statement: &Statement) -> bool {
    statement.quantity.is_none() || may_be_linear(&statement.shape) || statement.names.len() == 1
}

/// Or else what stands in the way, as a clause.
pub fn given<'s>(
    session: &'s Session,
    statement: &Statement,
    effort: Effort,
) -> Result<Result<Given<'s>, String>> {
    let of_logic = |logic: Option<Logic<'s>>| logic.map(|logic| Ok(Given { logic, proof: None }));
    let by_automaton = || {
        let found = logic_for(session, statement, effort)?;
        Ok(found.map(|(logic, proof)| Given { logic, proof }).map_err(|finding| finding.obstacle))
    };
    if statement.names.len() > 1 || statement.quantity.is_none() {
        return by_automaton();
    }
    let offers = [
        Offer::at_once(maximum_nim::NAME, |_| by_recurrence(session, statement).map(of_logic)),
        Offer::attempt("period", |_| by_period(session, statement, effort).map(of_logic)),
        Offer::attempt(NAME, |_| by_automaton().map(Some)),
    ];
    choose_among(session, &"a solution that an automaton reads", offers)
}

/// The P-positions up to some size, if they are few.
fn by_recurrence<'s>(session: &'s Session, statement: &Statement) -> Result<Option<Logic<'s>>> {
    let context = &session.context;
    let game = maximum_nim::game_of(context, &statement.shape.normal(&|_| false));
    let (Some(game), Some(Quantity::Outcome), [Some(last)]) =
        (game, &statement.quantity, &statement.reach[..])
    else {
        return Ok(None);
    };
    let mut lost: Vec<BigUint> = Vec::new();
    let mut is_too_long = false;
    let listed = maximum_nim::for_each_with_value(
        context,
        &game,
        &BigUint::ZERO,
        last,
        &mut |first, step, count| {
            is_too_long = count > BigInt::from(MOST_LISTED - lost.len());
            let count = usize::try_from(count)
                .ok()
                .filter(|_| !is_too_long)
                .ok_or_else(Error::cancelled)?;
            lost.extend((0..count).map(|steps| (&first + &step * steps).into_parts().1));
            Ok(())
        },
    );
    if is_too_long {
        return Ok(None);
    }
    listed?;
    let logic = Logic::new(&statement.requirement.numeration(), &context.budget);
    let set = logic.among(0, &lost)?;
    Ok(Some(logic.given(vec![set])))
}

/// For a game whose moves no automaton reads, such as one that splits.
fn by_period<'s>(
    session: &'s Session,
    statement: &Statement,
    effort: Effort,
) -> Result<Option<Logic<'s>>> {
    let Statement { shape, names, quantity: Some(quantity), .. } = statement else {
        return Ok(None);
    };
    if LinearGame::new(shape, 1).is_ok() {
        return Ok(None);
    }
    let budget = &session.context.budget;
    let sought = || formula_of_period(&mut Inquiry::new(session), shape, &names[0], quantity);
    let formula = budget.watch.within(effort.seconds, sought)?.flatten();
    let Some(candidate) = formula.and_then(|formula| candidate(&formula, names, quantity)) else {
        return Ok(None);
    };
    let logic = Logic::new(&statement.requirement.numeration(), budget);
    let sets = candidate.description(&logic, &[None])?.sets(&logic)?;
    Ok(Some(logic.given(sets)))
}
