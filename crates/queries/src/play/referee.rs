//! Whether one position is an option of another, and if not, why. It lists no moves where there can be very many.

use grundy_base::budget::Budget;
use grundy_base::error::{ErrorKind, Result};
use grundy_base::words::{counted, heaps_by_number};
use grundy_games::game::pieces::pieces_of;
use grundy_games::game::rulesets::{Proposal, Ruleset};
use grundy_games::game::{EncodedPosition, Game, Listing, Operator, Position, Shape};
use grundy_planner::Session;
use num_bigint::BigUint;

/// For each heap, its size in each piece.
type Pieces = Vec<Vec<BigUint>>;

const SAME_POSITION: &str = "that is the same position, and a move must change it";

/// Why there is no move from one position to the other, if there is none.
pub fn objection(
    session: &Session,
    game: &Game,
    from: &Position,
    to: &Position,
) -> Result<Option<String>> {
    if let Some(from) = game.summands(from.heaps()) {
        return objection_in_sum(session, game, &from, game.summands(to.heaps()));
    }
    let heaps = game.spread(from.heaps()).len();
    let given = game.spread(to.heaps()).len();
    if game.summands(to.heaps()).is_some() {
        return Ok(Some("no move of this game leaves a sum of positions".into()));
    }
    if given != heaps && !game.is_on_list() {
        return Ok(Some(format!(
            "the position has {}, but you gave {given}",
            counted(heaps as u64, "heap")
        )));
    }
    let from = EncodedPosition::new(game, from.heaps())?;
    let to = EncodedPosition::new(game, to.heaps())?;
    if from.shape.has_boards() || to.shape.has_boards() {
        return objection_on_boards(
            &session.context.budget,
            &from,
            &if game.has_list() { to.after(&Vec::new()) } else { to.position() },
        );
    }
    let from = from.pieces();
    let to = to.pieces();
    if from == to {
        return Ok(Some(SAME_POSITION.into()));
    }
    let shape = game.shape(heaps)?;
    let referee = Referee { budget: &session.context.budget, from, to };
    match referee.in_part(&shape) {
        // A rule's player stops at large heaps, where a linear rule's automaton goes on.
        Err(error) if error.kind() == ErrorKind::TooLarge => {
            let is_whole = referee.from.iter().chain(&referee.to).all(|pieces| pieces.len() <= 1);
            let [from, to] =
                [&referee.from, &referee.to].map(|pieces| sizes_of(pieces, &shape.heaps()));
            let is_move =
                is_whole.then(|| grundy_prover::is_move(referee.budget, &shape, &from, &to));
            let is_move = is_move.transpose()?.flatten().ok_or(error)?;
            Ok((!is_move).then(|| "no move of the rule leads there".into()))
        }
        objection => objection,
    }
}

fn objection_in_sum(
    session: &Session,
    game: &Game,
    from: &[Position],
    to: Option<Vec<Position>>,
) -> Result<Option<String>> {
    let Some(to) = to.filter(|to| to.len() == from.len()) else {
        return Ok(Some(format!(
            "the position is a sum of {}; give them all, in their order",
            counted(from.len() as u64, "position")
        )));
    };
    let mut changed = Vec::new();
    for (number, (from, to)) in (1..).zip(from.iter().zip(&to)) {
        let [before, after] = [from, to]
            .map(|position| game.with_boards(position.heaps().to_vec()).map(Position::from_iter));
        let before = before?;
        let after = after?;
        let spelt = |position: &Position| {
            EncodedPosition::new(game, position.heaps()).map(|it| it.after(&Vec::new()).to_string())
        };
        if spelt(&before)? != spelt(&after)? {
            changed.push((number, before, after));
        }
    }
    match &changed[..] {
        [] => Ok(Some(SAME_POSITION.into())),
        [(_, from, to)] => objection(session, game, from, to),
        [(first, ..), (second, ..), ..] => Ok(Some(format!(
            "a move is made in one position of a sum, but you changed positions {first} and {second}"
        ))),
    }
}

/// A graph is known only by its text, in which its vertices are numbered anew.
fn objection_on_boards(
    budget: &Budget,
    from: &EncodedPosition,
    to: &Position,
) -> Result<Option<String>> {
    let proposed = to.to_string();
    for change in Listing::every_move(budget, &from.shape, &from.sizes)?.changes() {
        budget.watch.poll()?;
        if from.after(&change).to_string() == proposed {
            return Ok(None);
        }
    }
    Ok(Some("no move leaves that".into()))
}

struct Referee<'a> {
    budget: &'a Budget,
    from: Pieces,
    to: Pieces,
}

impl Referee<'_> {
    fn has_changed(&self, part: &Shape) -> bool {
        part.heaps().into_iter().any(|heap| self.from[heap] != self.to[heap])
    }

    /// Whether the part has a move before the one that is proposed.
    fn can_move(&self, part: &Shape) -> Result<bool> {
        let has_move = |sizes: &[BigUint]| {
            Ok(!Listing::every_move(self.budget, &part.standalone().0, sizes)?.is_empty())
        };
        let in_each: Vec<bool> = match (part, &part.heaps()[..]) {
            (Shape::Compound(_, parts), _) => {
                parts.iter().map(|part| self.can_move(part)).collect::<Result<_>>()?
            }
            (_, heaps) if has_pieces(part) => pieces_on(&self.from, heaps)
                .iter()
                .map(|piece| has_move(piece))
                .collect::<Result<_>>()?,
            (_, heaps) => vec![has_move(&sizes_of(&self.from, heaps))?],
        };
        Ok(match part {
            Shape::Compound(Operator::Conjunctive, _) => !in_each.contains(&false),
            Shape::Compound(Operator::Passing, _) => in_each[0],
            _ => in_each.contains(&true),
        })
    }

    /// For a part that has changed.
    fn in_part(&self, shape: &Shape) -> Result<Option<String>> {
        let Shape::Compound(operator, parts) = shape else { return self.in_leaf(shape) };
        let named = |part: &Shape| heaps_by_number(&part.heaps());
        let (changed, left): (Vec<_>, Vec<_>) =
            parts.iter().partition(|part| self.has_changed(part));
        match (operator, &changed[..], &left[..]) {
            (
                Operator::Disjunctive | Operator::Sequential | Operator::Passing,
                [first, second, ..],
                _,
            ) => {
                return Ok(Some(format!(
                    "a move here is made in one part, but you changed {} and {}",
                    named(first),
                    named(second)
                )));
            }
            (Operator::Conjunctive, _, [part, ..]) => {
                return Ok(Some(format!(
                    "a move here is made in every part, but you left {}",
                    named(part)
                )));
            }
            (Operator::Passing, ..) if !self.can_move(&parts[0])? => {
                return Ok(Some(format!(
                    "there is no move in {}, so there is no pass",
                    named(&parts[0])
                )));
            }
            (Operator::Sequential, ..) => {
                for earlier in parts.iter().take_while(|part| !self.has_changed(part)) {
                    if self.can_move(earlier)? {
                        return Ok(Some(format!(
                            "play stays in {} while there is a move",
                            named(earlier)
                        )));
                    }
                }
            }
            _ => {}
        }
        changed.into_iter().find_map(|part| self.in_part(part).transpose()).transpose()
    }

    /// A heap that has split is a sum of its pieces, so any of them may be the one that was moved in.
    fn in_leaf(&self, leaf: &Shape) -> Result<Option<String>> {
        let heaps = &leaf.heaps();
        let judge = |from: &[BigUint], to: &[BigUint]| {
            let proposal = Proposal { heaps, from, to };
            match leaf.ruleset() {
                Some(ruleset) => ruleset.objection(self.budget, &proposal),
                None => Ok(proposal.objection_unless_lowering()),
            }
        };
        if !has_pieces(leaf) {
            return judge(&sizes_of(&self.from, heaps), &sizes_of(&self.to, heaps));
        }
        let pieces = pieces_on(&self.from, heaps);
        let place = heaps_by_number(heaps);
        if pieces.is_empty() {
            let is = if heaps.len() == 1 { "is" } else { "are" };
            return Ok(Some(format!("{place} {is} empty")));
        }
        let mut objection = format!("a move changes one piece of {place}, and leaves the others");
        for moved in 0..pieces.len() {
            let others = pieces[..moved].iter().chain(&pieces[moved + 1..]);
            if let Some(left) = without(pieces_on(&self.to, heaps), others) {
                match judge(&pieces[moved], &left.concat())? {
                    Some(to_this_piece) => objection = to_this_piece,
                    None => return Ok(None),
                }
            }
        }
        Ok(Some(objection))
    }
}

fn has_pieces(leaf: &Shape) -> bool {
    leaf.ruleset().is_none_or(Ruleset::has_pieces)
}

fn pieces_on(columns: &Pieces, heaps: &[usize]) -> Vec<Vec<BigUint>> {
    pieces_of(&heaps.iter().map(|&heap| &columns[heap]).collect::<Vec<_>>())
}

/// Of heaps that cannot split.
fn sizes_of(pieces: &Pieces, heaps: &[usize]) -> Vec<BigUint> {
    heaps.iter().map(|&heap| pieces[heap].iter().sum()).collect()
}

/// The rising pieces, less one of each of `others`. None if one is not there.
fn without<'p>(
    mut left: Vec<Vec<BigUint>>,
    others: impl Iterator<Item = &'p Vec<BigUint>>,
) -> Option<Vec<Vec<BigUint>>> {
    for other in others {
        left.remove(left.binary_search(other).ok()?);
    }
    Some(left)
}
