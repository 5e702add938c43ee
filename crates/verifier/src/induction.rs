//! Whether an automaton has the outcomes or the values of a game.
//!
//! The check is one equation: the automaton must be what the definition makes of it in one step. If play ends, the definition has
//! only one solution, by induction on the ranking. So an automaton that passes is right at every position.

use std::sync::Arc;

use grundy_automata::{Formula, Linear, Logic, Node, Set, Track};
use grundy_base::error::Result;
use grundy_base::words::{abridged, joined};
use grundy_games::game::Convention;
use itertools::Itertools;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::moves::{LinearGame, Ranking};

/// What an automaton says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// It accepts the P-positions.
    Outcomes,
    /// Its output is 1 more than the value.
    BoundedValues,
    /// It reads one more number after the heaps, and accepts if that is the value. Those are the P-positions of the game beside a
    /// Nim heap.
    Values,
}

#[derive(Clone, PartialEq)]
pub struct Description {
    pub form: Form,
    /// On the tracks 0, 1, ….
    pub automaton: Set,
    /// For each heap, its greatest size, if it has one. Past that the output is 0, and says nothing.
    pub bounds: Vec<Option<u64>>,
}

/// All that shows a description to be true.
#[derive(Clone)]
pub struct Proof {
    pub description: Description,
    pub ranking: Ranking,
}

impl Proof {
    /// Why it does not stand, as a clause, or None if it does.
    pub fn flaw(
        &self,
        logic: &Logic,
        game: &LinearGame,
        convention: Convention,
    ) -> Result<Option<String>> {
        if let Some(added) = game.breach_of(logic, &self.ranking)? {
            let added = joined(added, ", ");
            return Ok(Some(format!(
                "a move adds ({added}) to the heaps, which does not lower the ranking"
            )));
        }
        if let Some(heap) = game.escaping_heap(logic, &self.description.bounds)? {
            return Ok(Some(format!("a move raises heap {} past its bound", heap + 1)));
        }
        self.description.flaw(logic, game, convention)
    }
}

impl Description {
    fn heaps(&self) -> Track {
        self.bounds.len() as Track
    }

    /// The outcome or the value of a position that it covers.
    pub fn at(&self, logic: &Logic, sizes: &[BigUint]) -> Result<BigUint> {
        Ok(match self.form {
            Form::Outcomes => (1 - self.automaton.output_at(sizes)?).into(),
            Form::BoundedValues => self.automaton.output_at(sizes)?.strict_sub(1).into(),
            Form::Values => {
                let given = sizes.iter().map(Some).chain([None]).collect_vec();
                let member = Arc::new(logic.completions(&self.automaton, &given)?).members().next();
                member.and_then(|mut member| member.pop()).expect("each position has a value")
            }
        })
    }

    /// The set of P-positions, and then that of the positions with their values, if it has those. Formulas ask about them by their places here.
    pub fn sets(&self, logic: &Logic) -> Result<Vec<Set>> {
        let automaton = &self.automaton;
        let value = self.heaps();
        let with_value =
            |set: &Set, number: u32| logic.intersection(set, &logic.only(value, &number.into())?);
        let of_output = |wanted: u32| logic.mapped(automaton, &|output| (output == wanted).into());
        Ok(match self.form {
            Form::Outcomes => vec![automaton.clone()],
            Form::Values => {
                vec![logic.projected(&with_value(automaton, 0)?, &[value])?, automaton.clone()]
            }
            Form::BoundedValues => {
                let mut values = logic.also_on(&logic.nothing()?, &Vec::from_iter(0..=value))?;
                for &output in automaton.outputs().iter().filter(|&&output| output > 0).unique() {
                    values = logic.union(&values, &with_value(&of_output(output)?, output - 1)?)?;
                }
                vec![of_output(1)?, values]
            }
        })
    }

    /// Where it breaks the definition. It takes for granted that play ends, and keeps within the bounds.
    pub fn flaw(
        &self,
        logic: &Logic,
        game: &LinearGame,
        convention: Convention,
    ) -> Result<Option<String>> {
        let tracks = game.tracks;
        let claimed = self.sets(logic)?.pop().expect("there is a set");
        let has_values = self.form != Form::Outcomes;
        let all_tracks =
            if has_values { tracks.position_and(tracks.value()) } else { tracks.position() };
        let described = logic.reading(&claimed, &all_tracks)?;

        // A position is P if it has no move to a P-position. It has the value v if it has no move to that value, and no lesser value.
        let mut defined = !Formula::of(&game.with_sure_move_into(logic, &described)?);
        let value = Linear::track(tracks.value());
        let lesser = tracks.lesser_value();
        if has_values {
            let has_lesser =
                Node::Set(logic.reading(&claimed, &tracks.position_and(lesser))?).into();
            let is_lesser = Formula::less(&Linear::track(lesser), &value);
            defined =
                Formula::all([defined, !Formula::exists(vec![lesser], [has_lesser, is_lesser])]);
        }
        // In misère play a position without a move is N, and has the value 1.
        if convention == Convention::Misere {
            let has_move = Formula::of(&game.with_move_into(logic, &logic.greedy(&[])?)?);
            let at_end = [
                !has_move.clone(),
                Formula::constant(has_values),
                Formula::equal(&value, &Linear::number(1)),
            ];
            defined = Formula::any([Formula::all([has_move, defined]), Formula::all(at_end)]);
        }
        let defined = logic.decide(&Formula::all([defined, game.domain(&self.bounds)]))?;

        let different = logic.combined(&described, &defined, &|x, y| x ^ y)?;
        Ok(logic.some_member(&different)?.map(|numbers| {
            let position = joined(numbers[..game.heaps()].iter().map(abridged), " ");
            format!("the automaton breaks the definition at {position}")
        }))
    }
}
