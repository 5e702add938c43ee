//! Moves where play may go on for ever. Not every move to a P-position wins there, since the opponent may be able to come back.
//!
//! The parts that may cycle are analysed together. The others end, and count as a Nim heap of their value.

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::value::{DRAWN, LOST, Value, WON};
use grundy_engines::cycles::{Analysis, Goal};
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::heap_too_large;
use grundy_games::game::{Change, EncodedPosition, Game, Listing, Operator, Shape};
use grundy_planner::tuning::passes;
use grundy_planner::{
    BYTES_PER_HEAP, Inquiry, Leaf, change_to, option_after, parts_by_cycles, region_at, undecided,
};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::moves::moves_to;

/// The moves that keep a position's outcome.
pub enum Best {
    /// Each brings the end nearer, so that to play only these wins.
    Winning(Listing),
    Drawing(Listing),
    /// Those that put the end off longest, among the parts that may cycle.
    Losing(Listing),
}

pub fn best_moves(inquiry: &mut Inquiry, game: &Game, from: &EncodedPosition) -> Result<Best> {
    let EncodedPosition { shape, sizes, .. } = from;
    let session = inquiry.session;
    let context = &session.context;
    let (cycling, ending) = parts_by_cycles(shape, context.has_normal_theory());
    let beside = inquiry.value_of_ending(&ending, sizes)?;
    let cycling = Shape::of(Operator::Disjunctive, cycling);
    let heaps = cycling.heaps();
    let leaf = Leaf::new(&cycling, sizes, &[]);
    let goal = Goal::Outcomes(beside.to_u64().unwrap_or(u64::MAX));
    let is_enough = |analysis: &Analysis, number: usize| match analysis.outcome(number) {
        Some(DRAWN) => analysis
            .explored
            .options_of(number)
            .iter()
            .all(|&option| analysis.outcome(option as usize).is_some()),
        outcome => outcome.is_some(),
    };
    let horizon = session.configuration.horizon;
    let mut analysis =
        Analysis::new(context, &leaf.shape, &region_at(&leaf.sizes)?, (goal, horizon), is_enough)?;
    let outcome = analysis.outcome(0).filter(|_| is_enough(&analysis, 0)).ok_or_else(undecided)?;

    let mut best = Vec::new();
    for change in Listing::every_move(&context.budget, &leaf.shape, &leaf.sizes)?.changes() {
        context.budget.watch.poll()?;
        let option = option_after(change, &leaf.sizes);
        let narrowed = |pieces: &Vec<BigUint>| {
            pieces.iter().map(|size| size.to_u64().ok_or_else(heap_too_large)).collect()
        };
        let pieces: Vec<_> = option.iter().map(narrowed).collect::<Result<_>>()?;
        let number = analysis
            .explored
            .number_of_pieces(&leaf.shape, &pieces)?
            .expect("every option has been explored");
        let is_next =
            analysis.moves_to_end(number).checked_add(1) == Some(analysis.moves_to_end(0));
        let is_best = match outcome {
            DRAWN => analysis.outcome(number) == Some(DRAWN),
            WON => is_next && analysis.outcome(number) == Some(LOST),
            _ => is_next,
        };
        best.extend(is_best.then(|| change_to(option, &heaps, sizes)));
    }
    let in_cycling = Listing::of(best);
    Ok(match (outcome, analysis.finite_value(0)) {
        (LOST, _) => Best::Losing(in_cycling),
        (WON, Some(value)) if BigUint::from(value) < beside => {
            Best::Winning(moves_to(inquiry, &ending, sizes, &value.into())?)
        }
        (WON, _) => Best::Winning(in_cycling),
        _ => {
            let is_drawn = |inquiry: &mut Inquiry, option: &EncodedPosition| {
                Ok(inquiry.with_draws(&option.shape, &option.sizes, &Quantity::Outcome)?
                    == Value::Finite(DRAWN.into()))
            };
            Best::Drawing(Listing::either(vec![
                in_cycling,
                chosen(inquiry, game, from, &ending, is_drawn)?,
            ]))
        }
    })
}

/// The moves to a finite value.
pub fn moves_to_value(
    inquiry: &mut Inquiry,
    game: &Game,
    from: &EncodedPosition,
    value: &BigUint,
) -> Result<Listing> {
    chosen(inquiry, game, from, &from.shape, |inquiry, option| {
        Ok(inquiry.with_draws(&option.shape, &option.sizes, &Quantity::Value)?
            == Value::Finite(value.clone()))
    })
}

/// The moves in a part that lead to a position that is wanted.
fn chosen(
    inquiry: &Inquiry,
    game: &Game,
    from: &EncodedPosition,
    part: &Shape,
    is_wanted: impl Fn(&mut Inquiry, &EncodedPosition) -> Result<bool>,
) -> Result<Listing> {
    let session = inquiry.session;
    let every_move = Listing::every_move(&session.context.budget, part, &from.sizes)?;
    session.admit(Cost {
        seconds: every_move.count * passes::SECONDS_PER_SMALL_TABLE,
        bytes: every_move.count * BYTES_PER_HEAP as f64,
    })?;
    let mut silent = Inquiry::new(session);
    let mut wanted: Vec<Change> = Vec::new();
    for change in every_move.changes() {
        session.context.report("scanning options", None)?;
        let option = EncodedPosition::new(game, from.after(&change).heaps())?;
        wanted.extend(is_wanted(&mut silent, &option)?.then_some(change));
    }
    Ok(Listing::of(wanted))
}
