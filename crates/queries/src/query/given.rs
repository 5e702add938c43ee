//! What is proved of a game, as the sets that a statement asks about. Any solution that an automaton can read will do.

use grundy_automata::Logic;
use grundy_base::error::{Error, Result};
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_planner::{Inquiry, Offer, Session, choose_among};
use grundy_proofs::maximum_nim;
use grundy_prover::{Effort, NAME, Proofs, candidate, logic_for, may_be_linear};
use grundy_verifier::{LinearGame, Statement};
use num_bigint::{BigInt, BigUint};

use super::repeats::CELLS_WORTH_A_PERIOD;
use super::solve::formula_of_period;

/// Of the P-positions that a recurrence lists for an automaton.
const MOST_LISTED: usize = 1 << 14;

pub struct Given<'s> {
    pub logic: Logic<'s>,
    /// Where automata are all the evidence that there is.
    pub proofs: Option<Proofs>,
}

/// Whether there is any hope of it.
pub fn may_be_given(statement: &Statement) -> bool {
    let mut asked = games(statement).flatten();
    is_of_single_heaps(statement) || asked.all(|(shape, ..)| may_be_linear(shape))
}

/// The game itself, if it is asked about, and then each other: its shape, its number of heaps, and the quantity that is needed.
fn games(statement: &Statement) -> impl Iterator<Item = Option<(&Shape, usize, &Quantity)>> {
    let Statement { shape, names, quantity, others, .. } = statement;
    let others = others
        .iter()
        .map(|(other, quantity, _)| Some((&other.origin().shape, other.heaps, quantity)));
    [quantity.as_ref().map(|quantity| (shape, names.len(), quantity))].into_iter().chain(others)
}

fn is_of_single_heaps(statement: &Statement) -> bool {
    games(statement).flatten().map(|(_, heaps, _)| heaps).max() == Some(1)
}

/// Or else what stands in the way, as a clause. It is to stand in for a look at so many `cells`, which may be infinite.
pub fn given<'s>(
    session: &'s Session,
    statement: &Statement,
    effort: Effort,
    cells: f64,
) -> Result<Result<Given<'s>, String>> {
    let of_logic = |logic: Option<Logic<'s>>| logic.map(|logic| Ok(Given { logic, proofs: None }));
    let by_automaton = || {
        let found = logic_for(session, statement, effort)?;
        Ok(found
            .map(|(logic, proofs)| Given { logic, proofs: Some(proofs) })
            .map_err(|finding| finding.obstacle))
    };
    if !is_of_single_heaps(statement) {
        return by_automaton();
    }
    let offers = [
        Offer::at_once(maximum_nim::NAME, |_| by_recurrence(session, statement).map(of_logic)),
        Offer::attempt("period", |_| match cells >= CELLS_WORTH_A_PERIOD as f64 {
            true => by_period(session, statement, effort).map(of_logic),
            false => Ok(None),
        }),
        Offer::attempt(NAME, |_| by_automaton().map(Some)),
    ];
    choose_among(session, &"a solution that an automaton reads", offers)
}

/// The P-positions up to some size, if they are few.
fn by_recurrence<'s>(session: &'s Session, statement: &Statement) -> Result<Option<Logic<'s>>> {
    let context = &session.context;
    let game = maximum_nim::game_of(context, &statement.shape.normal(&|_| false));
    let (Some(game), Some(Quantity::Outcome), [Some(last)], []) =
        (game, &statement.quantity, &statement.reach[..], &statement.others[..])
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

/// Where no automaton reads the moves of some game, as when it splits. Every game then needs a period.
fn by_period<'s>(
    session: &'s Session,
    statement: &Statement,
    effort: Effort,
) -> Result<Option<Logic<'s>>> {
    if games(statement).flatten().all(|(shape, ..)| LinearGame::new(shape, 1).is_ok()) {
        return Ok(None);
    }
    let budget = &session.context.budget;
    let logic = Logic::new(&statement.requirement.numeration(), budget);
    let names = ["n".to_string()];
    let mut descriptions = Vec::new();
    for game in games(statement) {
        let Some((shape, _, quantity)) = game else {
            descriptions.push(None);
            continue;
        };
        let sought = || formula_of_period(&mut Inquiry::new(session), shape, &names[0], quantity);
        let formula = budget.watch.within(effort.seconds, sought)?.flatten();
        let Some(candidate) = formula.and_then(|formula| candidate(&formula, &names, quantity))
        else {
            return Ok(None);
        };
        descriptions.push(Some(candidate.description(&logic, &[None])?));
    }
    Statement::given(logic, &Vec::from_iter(descriptions.iter().map(Option::as_ref))).map(Some)
}
