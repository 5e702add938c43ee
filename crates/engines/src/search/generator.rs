//! Lists the options of a position of any shape.

use std::cell::LazyCell;

use grundy_base::budget::{Budget, Charge};
use grundy_base::error::{Error, Result};
use grundy_games::game::pieces::tidy;
use grundy_games::game::rulesets::{Player, Visitor};
use grundy_games::game::{Operator, Pool, Shape, is_emptied};
use grundy_planner::{Context, PerHeap};
use itertools::Itertools;

use super::pieces::Pieces;

/// What becomes of a heap that splits, where the shape is one ruleset.
#[derive(Clone, Copy, PartialEq)]
pub enum Splits {
    /// The visitor gets the pieces, and puts their entries together itself.
    PieceByPiece,
    /// Each set of pieces is a position of its own.
    AsPositions,
}

/// A shape, made ready to list its options. Each ruleset in it has its player.
pub enum Generator<'a> {
    Nim(usize),
    /// A ruleset on every heap, which tells the visitor itself of any split.
    Whole(Player<'a>),
    /// A ruleset on some of the heaps.
    Part {
        player: Player<'a>,
        heaps: Vec<usize>,
    },
    /// A ruleset that may have split. Whether its empty piece is dead is asked only when that matters.
    Splitting {
        player: Player<'a>,
        heaps: Vec<usize>,
        zero_is_dead: LazyCell<bool, Box<dyn FnOnce() -> bool + 'a>>,
        dead_below: u64,
    },
    Compound(Operator, Vec<Part<'a>>),
}

/// A part of a compound, with room for its options.
pub struct Part<'a> {
    generator: Generator<'a>,
    options: List<'a>,
}

/// The options of one part, as the sizes of its own heaps.
struct List<'a> {
    heaps: Vec<usize>,
    sizes: Vec<u64>,
    /// Of the options at all positions so far.
    count: u64,
    charge: Charge<'a>,
}

impl<'a> Generator<'a> {
    pub fn new(
        context: &'a Context,
        shape: &'a Shape,
        heaps: usize,
        splits: Splits,
        pools: &[Pool],
    ) -> Self {
        if let Shape::Played(ruleset, played) = shape
            && played.len() == heaps
            && (splits == Splits::PieceByPiece || !ruleset.may_split())
        {
            return Self::Whole(ruleset.player(&context.budget));
        }
        Self::of_part(&context.budget, shape, pools)
    }

    fn of_part(budget: &'a Budget, shape: &'a Shape, pools: &[Pool]) -> Self {
        match shape {
            Shape::Nim(heaps) => Self::Nim(heaps[0]),
            Shape::Played(ruleset, heaps) if ruleset.may_split() => Self::Splitting {
                player: ruleset.player(budget),
                heaps: heaps.clone(),
                zero_is_dead: LazyCell::new(Box::new(|| ruleset.zero_is_dead_within(budget))),
                dead_below: ruleset.dead_below(),
            },
            Shape::Played(ruleset, heaps) => {
                Self::Part { player: ruleset.player(budget), heaps: heaps.clone() }
            }
            Shape::Compound(operator, parts) => {
                let part = |part: &'a Shape| Part {
                    generator: Self::of_part(budget, part, pools),
                    options: List {
                        heaps: part.heaps(),
                        sizes: Vec::new(),
                        count: 0,
                        charge: budget.charge(),
                    },
                };
                Self::Compound(
                    *operator,
                    parts.iter().filter(|part| !is_emptied(pools, part)).map(part).collect(),
                )
            }
        }
    }

    pub fn options(
        &mut self,
        pieces: &mut Pieces,
        position: &[u64],
        visitor: &mut dyn Visitor,
    ) -> Result<()> {
        match self {
            Self::Whole(player) => player(position, visitor),
            Self::Nim(heap) if position[*heap] == 0 => Ok(()),
            Self::Nim(heap) => {
                Placed::new(&[*heap], position, visitor).run(&mut [0], &[1], position[*heap])
            }
            Self::Part { player, heaps } => {
                let sizes: PerHeap = heaps.iter().map(|&heap| position[heap]).collect();
                player(&sizes, &mut Placed::new(heaps, position, visitor))
            }
            Self::Splitting { player, heaps, zero_is_dead, dead_below } => {
                let all = pieces.on(heaps, position);
                let mut joiner = Joiner {
                    pieces,
                    zero_is_dead: &|| **zero_is_dead,
                    dead_below: *dead_below,
                    others: Vec::new(),
                    left: Vec::new(),
                    placed: Placed::new(heaps, position, visitor),
                };
                // Equal pieces have the same moves.
                for (number, piece) in
                    all.chunks(heaps.len()).enumerate().dedup_by(|x, y| x.1 == y.1)
                {
                    all[..].clone_into(&mut joiner.others);
                    joiner.others.drain(number * heaps.len()..(number + 1) * heaps.len());
                    player(piece, &mut joiner)?;
                }
                Ok(())
            }
            Self::Compound(Operator::Disjunctive, parts) => parts
                .iter_mut()
                .try_for_each(|part| part.generator.options(pieces, position, visitor)),
            Self::Compound(operator, parts) => {
                let mut listed = 0;
                for Part { generator, options } in parts.iter_mut() {
                    options.sizes.clear();
                    generator.options(pieces, position, options)?;
                    listed += 1;
                    match (*operator, options.sizes.is_empty()) {
                        (Operator::Conjunctive, true) => return Ok(()),
                        (Operator::Passing, true) if listed == 1 => return Ok(()),
                        (Operator::Sequential, false) => break,
                        _ => {}
                    }
                }
                let mut option = PerHeap::from_slice(position);
                combine(&parts[..listed], *operator, SoFar::Unmoved, &mut option, visitor)
            }
        }
    }
}

/// Whether any of the earlier parts has moved.
#[derive(Clone, Copy, PartialEq)]
enum SoFar {
    Unmoved,
    Moved,
}

/// Every way to move in each of `parts`, or in some of them unless the compound is conjunctive. It leaves `option`
/// as it was. Of a sequential compound's parts, only the last that was listed has any option. A pass is a move by itself.
fn combine(
    parts: &[Part],
    operator: Operator,
    so_far: SoFar,
    option: &mut [u64],
    visitor: &mut dyn Visitor,
) -> Result<()> {
    let Some((Part { options: List { heaps, sizes, .. }, .. }, later)) = parts.split_first() else {
        return if so_far == SoFar::Moved { visitor.option(option) } else { Ok(()) };
    };
    let before: PerHeap = heaps.iter().map(|&heap| option[heap]).collect();
    let place = |option: &mut [u64], of_part: &[u64]| {
        heaps.iter().zip(of_part).for_each(|(&heap, &size)| option[heap] = size)
    };
    for of_part in sizes.chunks_exact(heaps.len().max(1)) {
        place(option, of_part);
        if later.is_empty() || operator == Operator::Passing {
            visitor.option(option)
        } else {
            combine(later, operator, SoFar::Moved, option, visitor)
        }?;
    }
    place(option, &before);
    match operator {
        Operator::Conjunctive => Ok(()),
        _ => combine(later, operator, so_far, option, visitor),
    }
}

/// Splits are turned into sizes before they get to a visitor that gives this.
pub fn no_splits() -> Result<()> {
    Err(Error::bad_input("a heap of this game cannot split"))
}

impl Visitor for List<'_> {
    fn option(&mut self, position: &[u64]) -> Result<()> {
        self.count += 1;
        self.charge.budget().watch.poll_at(self.count)?;
        self.charge.reserve(&mut self.sizes, self.heaps.len())?;
        self.sizes.extend(self.heaps.iter().map(|&heap| position[heap]));
        Ok(())
    }

    fn split(&mut self, _: &[u64]) -> Result<()> {
        no_splits()
    }
}

/// Puts the options of a part into the whole position.
struct Placed<'p> {
    heaps: &'p [usize],
    position: PerHeap,
    visitor: &'p mut dyn Visitor,
}

impl<'p> Placed<'p> {
    fn new(heaps: &'p [usize], position: &[u64], visitor: &'p mut dyn Visitor) -> Self {
        Self { heaps, position: position.into(), visitor }
    }
}

impl Visitor for Placed<'_> {
    fn option(&mut self, of_part: &[u64]) -> Result<()> {
        self.heaps.iter().zip(of_part).for_each(|(&heap, &size)| self.position[heap] = size);
        self.visitor.option(&self.position)
    }

    fn split(&mut self, _: &[u64]) -> Result<()> {
        no_splits()
    }

    fn run(&mut self, first: &mut [u64], step_of_part: &[i64], count: u64) -> Result<()> {
        let mut step = PerHeap::from_elem(0, self.position.len());
        for (place, &heap) in self.heaps.iter().enumerate() {
            self.position[heap] = first[place];
            step[heap] = step_of_part[place];
        }
        self.visitor.run(&mut self.position, &step, count)
    }
}

/// Joins what one piece leaves to the other pieces.
struct Joiner<'j, 'a> {
    pieces: &'j mut Pieces<'a>,
    zero_is_dead: &'j dyn Fn() -> bool,
    dead_below: u64,
    others: Vec<u64>,
    left: Vec<u64>,
    placed: Placed<'j>,
}

impl Visitor for Joiner<'_, '_> {
    fn option(&mut self, piece: &[u64]) -> Result<()> {
        if self.others.is_empty() { self.placed.option(piece) } else { self.split(piece) }
    }

    fn split(&mut self, pieces: &[u64]) -> Result<()> {
        self.left.clone_from(&self.others);
        // Dead pieces would only tell apart positions that play alike.
        self.left.extend(pieces.iter().map(|&size| if size < self.dead_below { 0 } else { size }));
        let heaps = self.placed.heaps.len();
        tidy(&mut self.left, heaps, self.zero_is_dead);
        self.placed.option(&self.pieces.sizes_for(&self.left, heaps)?)
    }
}
