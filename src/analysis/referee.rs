//! Whether one position is an option of another, and if not, why. It lists no moves where there can be very many.

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use super::listing::{Listing, takes};
use crate::engine::Context;
use crate::error::Result;
use crate::game::rulesets::{Family, Ruleset};
use crate::game::{Game, Operator, Position, Setting, Shape};
use crate::solve::Session;
use crate::words::{counted, joined};

/// The pieces of each heap, rising.
type Pieces = Vec<Vec<BigUint>>;

/// Why there is no move from one position to the other, if there is none.
pub fn objection(
    session: &Session,
    game: &Game,
    from: &Position,
    to: &Position,
) -> Result<Option<String>> {
    let (heaps, given) = (from.heaps().len(), to.heaps().len());
    if given != heaps {
        return Ok(Some(format!(
            "the position has {}, but you gave {given}",
            counted(heaps as u64, "heap")
        )));
    }
    let (from, to) =
        (Setting::new(game, from.heaps())?.pieces(), Setting::new(game, to.heaps())?.pieces());
    if from == to {
        return Ok(Some("that is the same position, and a move must change it".into()));
    }
    Referee { context: &session.context, from, to }.objection(&game.shape(heaps)?)
}

struct Referee<'a> {
    context: &'a Context<'a>,
    from: Pieces,
    to: Pieces,
}

/// The heaps of a part, as a player counts them.
fn named(shape: &Shape) -> String {
    let numbers = shape.groups().concat().into_iter().map(|heap| heap + 1).collect_vec();
    format!("heap{} {}", if numbers.len() == 1 { "" } else { "s" }, joined(numbers, ", "))
}

impl Referee<'_> {
    fn has_changed(&self, part: &Shape) -> bool {
        part.groups().concat().into_iter().any(|heap| self.from[heap] != self.to[heap])
    }

    fn can_move(&self, shape: &Shape) -> Result<bool> {
        let heaps = shape.groups().concat();
        let own = |sizes: &[BigUint]| {
            Ok(Listing::every_move(self.context, &shape.standalone().0, sizes)?
                .changes()
                .next()
                .is_some())
        };
        let found: Vec<Result<bool>> = match (shape, &heaps[..]) {
            (Shape::Compound(_, parts), _) => {
                parts.iter().map(|part| self.can_move(part)).collect()
            }
            (_, &[heap]) => self.from[heap].chunks(1).map(own).collect(),
            _ => vec![own(&self.sizes(&self.from, &heaps))],
        };
        let found = found.into_iter().collect::<Result<Vec<_>>>()?;
        Ok(if matches!(shape, Shape::Compound(Operator::Conjunctive, _)) {
            !found.contains(&false)
        } else {
            found.contains(&true)
        })
    }

    fn sizes(&self, pieces: &Pieces, heaps: &[usize]) -> Vec<BigUint> {
        heaps.iter().map(|&heap| pieces[heap].iter().sum()).collect()
    }

    /// For a part that has changed.
    fn objection(&self, shape: &Shape) -> Result<Option<String>> {
        let Shape::Compound(operator, parts) = shape else { return self.in_leaf(shape) };
        let changed = parts.iter().filter(|part| self.has_changed(part)).collect_vec();
        match operator {
            Operator::Disjunctive | Operator::Sequential if changed.len() > 1 => {
                return Ok(Some(format!(
                    "a move here is made in one part, but you changed {} and {}",
                    named(changed[0]),
                    named(changed[1])
                )));
            }
            Operator::Conjunctive
                if let Some(part) = parts.iter().find(|part| !self.has_changed(part)) =>
            {
                return Ok(Some(format!(
                    "a move here is made in every part, but you left {}",
                    named(part)
                )));
            }
            Operator::Sequential => {
                for part in parts.iter().take_while(|part| !self.has_changed(part)) {
                    if self.can_move(part)? {
                        return Ok(Some(format!(
                            "play stays in {} while there is a move",
                            named(part)
                        )));
                    }
                }
            }
            _ => {}
        }
        changed.into_iter().find_map(|part| self.objection(part).transpose()).transpose()
    }

    fn in_leaf(&self, leaf: &Shape) -> Result<Option<String>> {
        let heaps = leaf.groups().concat();
        let [heap] = heaps[..] else {
            return self.in_move(
                leaf,
                &self.sizes(&self.from, &heaps),
                &self.sizes(&self.to, &heaps),
            );
        };
        let mut objection =
            format!("a move changes one piece of {}, and leaves the others", named(leaf));
        for (moved, size) in self.from[heap].iter().enumerate() {
            let mut left = self.to[heap].clone();
            let mut others = self.from[heap].iter().enumerate().filter(|own| own.0 != moved);
            if others
                .all(|(_, other)| left.binary_search(other).map(|place| left.remove(place)).is_ok())
            {
                let Some(own) = self.in_move(leaf, std::slice::from_ref(size), &left)? else {
                    return Ok(None);
                };
                objection = own;
            }
        }
        Ok(Some(if self.from[heap].is_empty() {
            format!("{} is empty", named(leaf))
        } else {
            objection
        }))
    }

    /// For one heap, `to` is the pieces that it leaves.
    fn in_move(&self, leaf: &Shape, from: &[BigUint], to: &[BigUint]) -> Result<Option<String>> {
        let (name, left) = (named(leaf), [to.iter().sum::<BigUint>()]);
        let after = if from.len() == 1 { &left[..] } else { to };
        let taken = from
            .iter()
            .zip(after)
            .map(|(x, y)| BigInt::from(x.clone()) - BigInt::from(y.clone()))
            .collect_vec();
        let unless = |is_legal: bool, objection: String| Ok((!is_legal).then_some(objection));
        match leaf.ruleset() {
            Some(Ruleset::Rule(_) | Ruleset::Graph(_) | Ruleset::Custom(_)) => {
                let is_dead = leaf.ruleset().is_some_and(Ruleset::zero_is_dead);
                let mut options =
                    Listing::every_move(self.context, &leaf.standalone().0, from)?.changes();
                let is_it = |change: Vec<(usize, Vec<BigUint>)>| {
                    change
                        .iter()
                        .flat_map(|own| &own.1)
                        .filter(|size| !is_dead || size.bits() > 0)
                        .eq(to)
                };
                unless(options.any(is_it), format!("the game has no such move in {name}"))
            }
            own if from.len() < to.len() && !own.is_some_and(Ruleset::may_split) => {
                unless(false, format!("{name} cannot split"))
            }
            Some(Ruleset::Vectors(set)) => unless(
                set.vectors.iter().any(|vector| takes(vector, &taken)),
                format!(
                    "that takes ({}) from {name}, but a move takes one of {}",
                    joined(&taken, ","),
                    joined(set.vectors.iter().take(12), ", ")
                ),
            ),
            _ if taken.iter().any(|own| *own < BigInt::ZERO) => {
                unless(false, format!("no move adds tokens to {name}"))
            }
            Some(Ruleset::Subtraction(subtraction)) => unless(
                subtraction.has(taken[0].magnitude()),
                format!("that takes {} from {name}, which is not an amount of the game", taken[0]),
            ),
            Some(Ruleset::Octal(octal)) if octal.unequal && to.len() == 2 && to[0] == to[1] => {
                unless(false, "the two parts must differ".into())
            }
            Some(Ruleset::Octal(octal)) => {
                let digit = usize::try_from(&taken[0]).map_or(0, |place| octal.digit(place));
                let leaves = counted(to.len() as u64, "heap");
                unless(
                    to.len() < 3 && digit >> to.len() & 1 == 1,
                    format!("no move takes {} from {name} and leaves {leaves}", taken[0]),
                )
            }
            Some(Ruleset::Sets(sets)) => {
                let lowered = taken.iter().positions(|own| *own > BigInt::ZERO).collect_vec();
                let fits =
                    |size: usize| lowered.len() == size || sets.subsets && lowered.len() < size;
                let is_legal = match &sets.family {
                    Family::Every(size) => fits(*size),
                    Family::Listed(all) => all
                        .iter()
                        .any(|set| fits(set.len()) && lowered.iter().all(|own| set.contains(own))),
                };
                let numbers = leaf.groups().concat();
                unless(
                    is_legal,
                    format!(
                        "no move lowers just the heaps {{{}}}",
                        joined(lowered.iter().map(|&own| numbers[own] + 1), ",")
                    ),
                )
            }
            None => Ok(None),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use crate::{Game, Position, Solver, Target};

    #[test]
    fn it_objects_to_just_the_positions_that_are_no_options() {
        let cases = [
            ("aux", "2 2 3"),
            ("kayles | (grundy + nim)", "5 [3,4] 1"),
            ("sub(squares) & allbut(2) & octal(4.17)", "6 4 5"),
            ("(sub(2) & nim) then dawson then nim", "4 1 6 1"),
            ("exact(3,2) + vectors((1,0)*, (0,2), (2,-1)*)", "1 2 2 3 1"),
            ("hypergraph({1,2},{3}) | circular(4,2)", "1 1 1 1 1 1 1"),
            ("rule(n: [] if n == 0; [0, n-2]; n-1) + rule(x, y: (x-1, y+1); (x, y-2))", "3 2 1"),
        ];
        let solver = Solver::new();
        for (text, start) in cases {
            let game: Game = text.parse().unwrap();
            let options = |from: &Position| -> HashSet<_> {
                solver.moves(&game, from, Target::Any).unwrap().map(Result::unwrap).collect()
            };
            let mut all = HashSet::from([start.parse().unwrap()]);
            for _ in 0..3 {
                all = all.iter().flat_map(&options).chain(all.iter().cloned()).collect();
            }
            for from in &all {
                let own = options(from);
                for to in &all {
                    assert_eq!(
                        super::objection(&solver.session().unwrap(), &game, from, to)
                            .unwrap()
                            .is_none(),
                        own.contains(to),
                        "{text}: {from} to {to}"
                    );
                }
            }
        }
    }
}
