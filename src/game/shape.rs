//! A game's structure over numbered heaps, and its normal form.

use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Disjunctive,
    Selective,
}

impl Operator {
    pub const ALL: [Self; 2] = [Self::Disjunctive, Self::Selective];

    /// The ways to write it, the usual one first.
    pub fn signs(self) -> [&'static str; 2] {
        match self {
            Self::Disjunctive => ["+", "⊕"],
            Self::Selective => ["|", "⊞"],
        }
    }
}

/// A game with every name expanded. Everything past the parser goes by this, never by a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One Nim heap, as large as these heaps of the position together.
    /// Only the normal form lists more than one: `nim | nim` at (x, y) plays as `nim` at x + y.
    Nim(Vec<usize>),
    Compound(Operator, Vec<Shape>),
}

/// The heaps of a shape that is Auxiliary Nim. Plain Nim is the case without an auxiliary heap.
#[derive(Clone, Debug)]
pub struct AuxiliaryHeaps {
    pub auxiliary: Option<usize>,
    pub nim: Vec<usize>,
}

impl Shape {
    /// The disjunctive sum of these heaps.
    pub fn nim(heaps: impl Iterator<Item = usize>) -> Self {
        Self::of(Operator::Disjunctive, heaps.map(|heap| Self::Nim(vec![heap])).collect())
    }

    /// Auxiliary Nim, with the auxiliary heap first.
    pub fn auxiliary(nim_heaps: usize) -> Self {
        Self::Compound(Operator::Selective, vec![Self::nim(0..1), Self::nim(1..1 + nim_heaps)])
    }

    /// For a normal form `nim | G`, the heaps of the Nim heap, and G.
    pub fn beside_nim(&self) -> Option<(&[usize], Self)> {
        let Self::Compound(Operator::Selective, parts) = self else { return None };
        let (Self::Nim(heaps), rest) = parts.split_first()? else { return None };
        Some((heaps, Self::of(Operator::Selective, rest.to_vec())))
    }

    /// The compound of `parts`. With none, it is the game that has no move.
    pub fn of(operator: Operator, mut parts: Vec<Self>) -> Self {
        match parts.len() {
            0 => Self::Compound(Operator::Disjunctive, parts),
            1 => parts.remove(0),
            _ => Self::Compound(operator, parts),
        }
    }

    /// The same game without the heaps that are empty throughout, with nested compounds of one kind
    /// flattened, and with the Nim heaps of each selective compound merged into its first part.
    pub fn normal(&self, is_empty: &dyn Fn(usize) -> bool) -> Self {
        let (operator, parts) = match self {
            Self::Nim(heaps) if heaps.iter().all(|&heap| is_empty(heap)) => return Self::nim(0..0),
            Self::Nim(_) => return self.clone(),
            Self::Compound(operator, parts) => (*operator, parts),
        };
        let mut merged = Vec::new();
        let mut kept = Vec::new();
        let flattened = parts.iter().flat_map(|part| match part.normal(is_empty) {
            Self::Compound(inner, parts) if inner == operator || parts.is_empty() => parts,
            part => vec![part],
        });
        for part in flattened {
            match part {
                Self::Nim(heaps) if operator == Operator::Selective => merged.extend(heaps),
                part => kept.push(part),
            }
        }
        if !merged.is_empty() {
            kept.insert(0, Self::Nim(merged));
        }
        Self::of(operator, kept)
    }

    /// Each Nim heap of the shape, as the heaps of the position that it sums, in the position's order.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups = match self {
            Self::Nim(heaps) => vec![heaps.clone()],
            Self::Compound(_, parts) => parts.iter().flat_map(Self::groups).collect(),
        };
        groups.sort_unstable();
        groups
    }

    /// The shape as a game of its own, whose heap `i` is the `i`-th of its [`groups`](Self::groups).
    pub fn standalone(&self) -> (Self, Vec<Vec<usize>>) {
        fn renumber(shape: &Shape, numbers: &HashMap<usize, usize>) -> Shape {
            match shape {
                Shape::Nim(heaps) => Shape::Nim(vec![numbers[&heaps[0]]]),
                Shape::Compound(operator, parts) => Shape::Compound(
                    *operator,
                    parts.iter().map(|part| renumber(part, numbers)).collect(),
                ),
            }
        }
        let groups = self.groups();
        let numbers = groups.iter().enumerate().map(|(number, heaps)| (heaps[0], number)).collect();
        (renumber(self, &numbers), groups)
    }

    /// Recognises Nim and Auxiliary Nim in a shape that has no merged heaps.
    pub fn as_auxiliary(&self) -> Option<AuxiliaryHeaps> {
        let beside = |auxiliary: &Self, sum: &Self| match auxiliary.as_nim()?[..] {
            [heap] => Some(AuxiliaryHeaps { auxiliary: Some(heap), nim: sum.as_nim()? }),
            _ => None,
        };
        match self {
            Self::Compound(Operator::Selective, parts) if parts.len() == 2 => {
                beside(&parts[0], &parts[1]).or_else(|| beside(&parts[1], &parts[0]))
            }
            _ => Some(AuxiliaryHeaps { auxiliary: None, nim: self.as_nim()? }),
        }
    }

    /// The heaps, if the shape is their disjunctive sum.
    fn as_nim(&self) -> Option<Vec<usize>> {
        match self {
            Self::Nim(heaps) if heaps.len() == 1 => Some(heaps.clone()),
            Self::Compound(Operator::Disjunctive, parts) => {
                Some(parts.iter().map(Self::as_nim).collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }

    /// How many [`facets`](Self::facets) there are. It may be far too many to list.
    pub fn facet_count(&self) -> f64 {
        match self {
            Self::Nim(_) => 1.0,
            Self::Compound(Operator::Disjunctive, parts) => {
                parts.iter().map(Self::facet_count).sum::<f64>().max(1.0)
            }
            Self::Compound(Operator::Selective, parts) => {
                parts.iter().map(Self::facet_count).product()
            }
        }
    }

    /// The largest sets of heaps that one move may lower.
    pub fn facets(&self) -> Vec<Vec<usize>> {
        match self {
            Self::Nim(heaps) => vec![heaps.clone()],
            Self::Compound(_, parts) if parts.is_empty() => vec![vec![]],
            Self::Compound(Operator::Disjunctive, parts) => {
                parts.iter().flat_map(Self::facets).collect()
            }
            Self::Compound(Operator::Selective, parts) => {
                parts.iter().fold(vec![vec![]], |so_far, part| {
                    let facets = part.facets();
                    so_far
                        .iter()
                        .flat_map(|left| {
                            facets.iter().map(move |right| [&left[..], right].concat())
                        })
                        .collect()
                })
            }
        }
    }

    /// Calls `visit` on each option, and leaves `position` as it was. No heaps may be merged.
    pub fn for_each_option(&self, position: &mut [u64], visit: &mut dyn FnMut(&mut [u64])) {
        match self {
            Self::Nim(heaps) => {
                let size = position[heaps[0]];
                for smaller in 0..size {
                    position[heaps[0]] = smaller;
                    visit(position);
                }
                position[heaps[0]] = size;
            }
            Self::Compound(Operator::Disjunctive, parts) => {
                parts.iter().for_each(|part| part.for_each_option(position, visit));
            }
            Self::Compound(Operator::Selective, parts) => select(parts, position, visit),
        }
    }
}

/// Every way to move in at least one of `parts`, told apart by the first part that moves.
fn select(parts: &[Shape], position: &mut [u64], visit: &mut dyn FnMut(&mut [u64])) {
    for (first, part) in parts.iter().enumerate() {
        part.for_each_option(position, &mut |position| {
            select(&parts[first + 1..], position, visit);
            visit(position);
        });
    }
}
