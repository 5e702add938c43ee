//! The options of a row, for a compound of rules and of games of cones.

use std::ops::Range;

use grundy_base::budget::Budget;
use grundy_base::error::Result;
use grundy_base::order::PutInOrder;
use grundy_games::expression::Form;
use grundy_games::game::rulesets::{Fan, RowPlayer, RowVisitor, Rule, Ruleset};
use grundy_games::game::{Operator, Shape};
use grundy_planner::PerHeap;
use num_integer::Integer;

use crate::weighted_sum::WeightedSum;

/// A shape with each part as a rule.
pub enum Moves {
    /// It is played on these heaps of the position.
    Rule(Rule, Vec<usize>),
    /// One in which a move is made in a single part.
    Compound(Operator, Vec<Moves>),
    /// The same moves in [other coordinates](super::summed).
    Summed(WeightedSum, Box<Moves>),
}

impl Moves {
    /// For heaps below `ends`. None if a part cannot be spelt as a rule, or splits within a compound.
    pub fn of(shape: &Shape, ends: &[u64]) -> Option<Self> {
        match shape.ruleset_as::<Rule>() {
            Some(rule) => Some(Self::Rule(rule.clone(), shape.heaps())),
            None => Self::of_part(shape, ends),
        }
    }

    pub fn summed(self, sum: Option<&WeightedSum>) -> Self {
        match sum {
            Some(sum) => Self::Summed(sum.clone(), self.into()),
            None => self,
        }
    }

    /// Of the cells that have these coordinates.
    pub fn heaps_at(&self, coordinates: &[Form]) -> PerHeap<Form> {
        if let Self::Summed(sum, _) = self { sum.heaps_at(coordinates) } else { coordinates.into() }
    }

    fn of_part(shape: &Shape, ends: &[u64]) -> Option<Self> {
        if let Some(cones) = shape.cones(ends) {
            return Some(Self::Rule(Rule::of_cones(ends.len(), &cones), (0..ends.len()).collect()));
        }
        match shape {
            Shape::Compound(Operator::Selective | Operator::Conjunctive, _) => None,
            Shape::Compound(operator, parts) => {
                let parts = parts.iter().map(|part| Self::of_part(part, ends));
                Some(Self::Compound(*operator, parts.collect::<Option<_>>()?))
            }
            leaf => {
                let rule = match leaf.ruleset_as::<Rule>() {
                    Some(rule) => Some(rule.clone()).filter(|rule| !rule.may_split()),
                    // The other built-in games have quicker ways.
                    None => Rule::of_ruleset(leaf.ruleset().filter(|game| !game.only_lowers())?),
                };
                Some(Self::Rule(rule?, leaf.heaps()))
            }
        }
    }

    /// As [`Rule::classes_of_heap`], for a rule that stands alone and a row that has some cells of each class.
    pub fn classes_in_row(&self, heap: usize, length: u64) -> i64 {
        let classes = self.classes_of(heap);
        if classes as u64 * super::tuning::FEWEST_CELLS_OF_CLASS <= length { classes } else { 1 }
    }

    fn classes_of(&self, heap: usize) -> i64 {
        match self {
            // A heap that the rule is not played on is divided nowhere.
            Self::Rule(rule, heaps) => {
                let place = heaps.iter().position(|&played| played == heap);
                place.map_or(1, |place| rule.classes_of_heap(place))
            }
            Self::Compound(..) => 1,
            // The heap that has given way changes along the row too.
            Self::Summed(sum, moves) => moves.classes_of(heap).lcm(&moves.classes_of(sum.replaced)),
        }
    }

    pub fn lister<'a>(&'a self, budget: &'a Budget) -> Lister<'a> {
        match self {
            Self::Rule(rule, heaps) => Lister::Rule(RowPlayer::new(rule, budget).into(), heaps),
            Self::Compound(operator, parts) => {
                Lister::Compound(*operator, parts.iter().map(|part| part.lister(budget)).collect())
            }
            Self::Summed(sum, moves) => Lister::Summed(sum, moves.lister(budget).into()),
        }
    }
}

/// The same, with a player for each rule.
pub enum Lister<'a> {
    Rule(Box<RowPlayer<'a>>, &'a [usize]),
    Compound(Operator, Vec<Lister<'a>>),
    Summed(&'a WeightedSum, Box<Lister<'a>>),
}

impl<'a> Lister<'a> {
    pub fn list(
        &mut self,
        position: &[Form],
        cells: Range<i64>,
        visitor: &mut dyn RowVisitor,
    ) -> Result<()> {
        match self {
            Self::Rule(player, heaps) if heaps.len() == position.len() => {
                player.list(position, cells, visitor)
            }
            Self::Rule(player, heaps) => {
                let of_part: PerHeap<_> = heaps.iter().map(|&heap| position[heap]).collect();
                let mut placed = Placed { heaps, option: position.into(), visitor };
                player.list(&of_part, cells, &mut placed)
            }
            Self::Compound(Operator::Disjunctive, parts) => {
                parts.iter_mut().try_for_each(|part| part.list(position, cells.clone(), visitor))
            }
            Self::Compound(operator, parts) => {
                list_in_turn(*operator, parts, position, cells, visitor)
            }
            Self::Summed(sum, of_heaps) => sum.list(of_heaps, position, cells, visitor),
        }
    }

    pub fn players(&mut self) -> Vec<&mut RowPlayer<'a>> {
        match self {
            Self::Rule(player, _) => vec![player],
            Self::Compound(_, parts) => parts.iter_mut().flat_map(Self::players).collect(),
            Self::Summed(_, of_heaps) => of_heaps.players(),
        }
    }
}

/// Passes are listed where the game has a move, and the later parts of a sequential compound where it has none.
fn list_in_turn(
    operator: Operator,
    parts: &mut [Lister],
    position: &[Form],
    cells: Range<i64>,
    visitor: &mut dyn RowVisitor,
) -> Result<()> {
    let [first, later @ ..] = parts else { return Ok(()) };
    let mut noting = Noting { moving: PerHeap::new(), visitor };
    first.list(position, cells.clone(), &mut noting)?;
    let mut moving = noting.moving;
    moving.order_by_key(|stretch| stretch.start);
    let mut next = cells.start;
    for stretch in moving.into_iter().chain(std::iter::once(cells.end..cells.end)) {
        let open = match operator {
            Operator::Passing => next.max(stretch.start)..stretch.end,
            _ => next..stretch.start,
        };
        if !open.is_empty() {
            list_in_turn(operator, later, position, open, visitor)?;
        }
        next = next.max(stretch.end);
    }
    Ok(())
}

/// Notes the cells that have a move.
struct Noting<'a> {
    moving: PerHeap<Range<i64>>,
    visitor: &'a mut dyn RowVisitor,
}

impl RowVisitor for Noting<'_> {
    fn fan(&mut self, fan: Fan) -> Result<()> {
        match self.moving.last_mut() {
            Some(last) if fan.cells.start <= last.end && last.start <= fan.cells.end => {
                *last = last.start.min(fan.cells.start)..last.end.max(fan.cells.end);
            }
            _ => self.moving.push(fan.cells.clone()),
        }
        self.visitor.fan(fan)
    }

    fn fault(&mut self, cell: i64) {
        self.visitor.fault(cell);
    }
}

/// Puts the options of a part into the whole position.
struct Placed<'a> {
    heaps: &'a [usize],
    option: PerHeap<Form>,
    visitor: &'a mut dyn RowVisitor,
}

impl RowVisitor for Placed<'_> {
    fn fan(&mut self, fan: Fan) -> Result<()> {
        self.heaps.iter().zip(fan.heaps).for_each(|(&heap, &size)| self.option[heap] = size);
        self.visitor.fan(Fan { heaps: &self.option, ..fan })
    }

    fn fault(&mut self, cell: i64) {
        self.visitor.fault(cell);
    }
}
