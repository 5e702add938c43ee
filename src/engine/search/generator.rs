//! Lists the options of a position of any shape.

use super::pieces::Pieces;
use crate::engine::{Budget, Charge, Context, PerHeap};
use crate::error::{Error, Result};
use crate::game::rulesets::{Player, Visitor};
use crate::game::{Operator, Shape};

pub enum Generator<'a> {
    Nim(usize),
    /// A ruleset on every heap, which tells the visitor itself of any split.
    Whole(Player<'a>),
    Part {
        player: Player<'a>,
        heaps: Vec<usize>,
    },
    /// A ruleset on one heap, which may have split.
    Splitting {
        player: Player<'a>,
        heap: usize,
        zero_is_dead: bool,
    },
    Compound(Operator, Vec<Part<'a>>),
}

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
    /// With `by_pieces`, a shape that is one ruleset leaves its splits to the visitor.
    pub fn new(context: &'a Context<'a>, shape: &'a Shape, heaps: usize, by_pieces: bool) -> Self {
        match shape {
            Shape::Played(ruleset, own)
                if own.len() == heaps && (by_pieces || !ruleset.may_split()) =>
            {
                Self::Whole(ruleset.player(&context.budget))
            }
            _ => Self::of_part(&context.budget, shape),
        }
    }

    fn of_part(budget: &'a Budget, shape: &'a Shape) -> Self {
        match shape {
            Shape::Nim(heaps) => Self::Nim(heaps[0]),
            Shape::Played(ruleset, heaps) if ruleset.may_split() => Self::Splitting {
                player: ruleset.player(budget),
                heap: heaps[0],
                zero_is_dead: ruleset.zero_is_dead_within(budget),
            },
            Shape::Played(ruleset, heaps) => {
                Self::Part { player: ruleset.player(budget), heaps: heaps.clone() }
            }
            Shape::Compound(operator, parts) => {
                let part = |part: &'a Shape| Part {
                    generator: Self::of_part(budget, part),
                    options: List {
                        heaps: part.heaps(),
                        sizes: Vec::new(),
                        count: 0,
                        charge: budget.charge(),
                    },
                };
                Self::Compound(*operator, parts.iter().map(part).collect())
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
                let own: PerHeap = heaps.iter().map(|&heap| position[heap]).collect();
                player(&own, &mut Placed::new(heaps, position, visitor))
            }
            Self::Splitting { player, heap, zero_is_dead } => {
                let (all, heaps) = (pieces.of(&position[*heap]).to_vec(), [*heap]);
                let placed = Placed::new(&heaps, position, visitor);
                let (others, left) = Default::default();
                let mut joiner =
                    Joiner { pieces, zero_is_dead: *zero_is_dead, others, left, placed };
                for moved in (0..all.len()).filter(|&own| own == 0 || all[own - 1] != all[own]) {
                    joiner.others.clone_from(&all);
                    joiner.others.remove(moved);
                    player(&all[moved..=moved], &mut joiner)?;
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
                        (Operator::Sequential, false) => break,
                        _ => {}
                    }
                }
                let may_stay = *operator != Operator::Conjunctive;
                combine(
                    &parts[..listed],
                    may_stay,
                    false,
                    &mut PerHeap::from_slice(position),
                    visitor,
                )
            }
        }
    }
}

/// Every way to move in each of `parts`, or with `may_stay` in some. It leaves `option` as it was.
fn combine(
    parts: &[Part],
    may_stay: bool,
    has_moved: bool,
    option: &mut [u64],
    visitor: &mut dyn Visitor,
) -> Result<()> {
    let Some((Part { options: List { heaps, sizes, .. }, .. }, later)) = parts.split_first() else {
        return if has_moved { visitor.option(option) } else { Ok(()) };
    };
    let before: PerHeap = heaps.iter().map(|&heap| option[heap]).collect();
    let place = |option: &mut [u64], own: &[u64]| {
        heaps.iter().zip(own).for_each(|(&heap, &size)| option[heap] = size)
    };
    for own in sizes.chunks_exact(heaps.len().max(1)) {
        place(option, own);
        if later.is_empty() {
            visitor.option(option)
        } else {
            combine(later, may_stay, true, option, visitor)
        }?;
    }
    place(option, &before);
    if may_stay { combine(later, may_stay, has_moved, option, visitor) } else { Ok(()) }
}

/// Splits are turned into sizes before they get to a visitor that gives this.
pub fn no_splits() -> Result<()> {
    Err(Error::bad_input("a heap of this game cannot split"))
}

impl Visitor for List<'_> {
    fn option(&mut self, position: &[u64]) -> Result<()> {
        self.count += 1;
        self.charge.budget().watch.pulse_at(self.count)?;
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
    fn option(&mut self, own: &[u64]) -> Result<()> {
        self.heaps.iter().zip(own).for_each(|(&heap, &size)| self.position[heap] = size);
        self.visitor.option(&self.position)
    }

    fn split(&mut self, _: &[u64]) -> Result<()> {
        no_splits()
    }

    fn run(&mut self, first: &mut [u64], own_step: &[i64], count: u64) -> Result<()> {
        let mut step = PerHeap::from_elem(0, self.position.len());
        for (own, &heap) in self.heaps.iter().enumerate() {
            (self.position[heap], step[heap]) = (first[own], own_step[own]);
        }
        self.visitor.run(&mut self.position, &step, count)
    }
}

/// Joins what one piece leaves to the other pieces.
struct Joiner<'j, 'a> {
    pieces: &'j mut Pieces<'a>,
    zero_is_dead: bool,
    others: Vec<u64>,
    left: Vec<u64>,
    placed: Placed<'j>,
}

impl Visitor for Joiner<'_, '_> {
    fn option(&mut self, own: &[u64]) -> Result<()> {
        self.split(own)
    }

    fn split(&mut self, own: &[u64]) -> Result<()> {
        self.left.clone_from(&self.others);
        self.left.extend(own);
        self.placed.option(&[self.pieces.heap(&mut self.left, self.zero_is_dead)?])
    }
}
