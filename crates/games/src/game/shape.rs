//! A game's structure over numbered heaps.

use std::collections::HashMap;
use std::sync::Arc;

use grundy_base::order::PutInOrder;
use itertools::Itertools;

use super::rulesets::{Graph, Ruleset, VectorSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Disjunctive,
    Selective,
    Conjunctive,
    Sequential,
    /// Of two parts: a game, and the passes that are left. A move is made in either, but only while the game has one.
    Passing,
}

impl Operator {
    /// Those that stand between their parts.
    pub const INFIX: [Self; 4] =
        [Self::Disjunctive, Self::Selective, Self::Conjunctive, Self::Sequential];

    /// The ways to write it, the usual one first.
    pub fn signs(self) -> &'static [&'static str] {
        match self {
            Self::Disjunctive => &["+", "⊕"],
            Self::Selective => &["|", "⊞"],
            Self::Conjunctive => &["&"],
            Self::Sequential => &["then"],
            Self::Passing => &[],
        }
    }
}

/// A game with every name expanded. Everything past the parser goes by this, never by a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One Nim heap, as large as these heaps of the position together.
    /// Only the normal form lists more than one: `nim | nim` at (x, y) plays as `nim` at x + y.
    Nim(Vec<usize>),
    /// A ruleset, played on these heaps of the position, which rise.
    Played(Arc<dyn Ruleset>, Vec<usize>),
    Compound(Operator, Vec<Shape>),
}

/// The heaps of a shape that is Auxiliary Nim. Plain Nim is the case without an auxiliary heap.
#[derive(Clone, Debug)]
pub struct AuxiliaryHeaps {
    pub auxiliary: Option<usize>,
    pub nim: Vec<usize>,
}

impl Shape {
    /// The game that has no move.
    pub const EMPTY: Self = Self::Compound(Operator::Disjunctive, Vec::new());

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
            0 => Self::EMPTY,
            1 => parts.remove(0),
            _ => Self::Compound(operator, parts),
        }
    }

    /// The parts that are no compounds.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Compound(_, parts) => parts.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    pub fn ruleset(&self) -> Option<&dyn Ruleset> {
        if let Self::Played(ruleset, _) = self { Some(&**ruleset) } else { None }
    }

    /// Its ruleset, if it is one of the family `R`.
    pub fn ruleset_as<R: Ruleset>(&self) -> Option<&R> {
        self.ruleset()?.of_family()
    }

    /// Whether one of its rulesets has this property.
    pub fn has(&self, property: impl Fn(&dyn Ruleset) -> bool) -> bool {
        self.leaves().into_iter().filter_map(Self::ruleset).any(property)
    }

    /// Whether one of its rulesets [is fallible](Ruleset::is_fallible).
    pub fn is_fallible(&self) -> bool {
        self.has(|ruleset| ruleset.is_fallible())
    }

    /// Each heap that is the vertex of a graph, with that graph.
    pub fn graphs(&self) -> impl Iterator<Item = (usize, &Graph)> {
        self.leaves()
            .into_iter()
            .filter_map(|leaf| leaf.ruleset()?.graph().map(|graph| (leaf.heaps()[0], graph)))
    }

    /// Whether only a search can tell that its play ends.
    pub fn may_cycle(&self) -> bool {
        self.has(|ruleset| ruleset.may_cycle())
    }

    /// Why play can go on for ever, if that is known beforehand.
    pub fn endless_play(&self) -> Option<&str> {
        match self {
            Self::Nim(_) => None,
            Self::Played(ruleset, _) => ruleset.endless_play(),
            Self::Compound(_, parts) => parts.iter().find_map(Self::endless_play),
        }
    }

    pub fn has_boards(&self) -> bool {
        self.has(|ruleset| ruleset.is_of_boards())
    }

    pub fn is_wythoff(&self) -> bool {
        self.ruleset_as::<VectorSet>().is_some_and(|vectors| *vectors == VectorSet::wythoff())
    }

    /// Whether the only compounds in it are `+` and `|`.
    pub fn only_sums_and_selects(&self) -> bool {
        match self {
            Self::Compound(Operator::Disjunctive | Operator::Selective, parts) => {
                parts.iter().all(Self::only_sums_and_selects)
            }
            Self::Compound(..) => false,
            _ => true,
        }
    }

    /// Whether the only compound in it is `+`.
    pub fn is_sum_of_leaves(&self) -> bool {
        match self {
            Self::Compound(operator, parts) => {
                *operator == Operator::Disjunctive && parts.iter().all(Self::is_sum_of_leaves)
            }
            _ => true,
        }
    }

    /// Whether it is made of Nim heaps by `+` and `|`, so that it has [`facets`](Self::facets).
    pub fn is_of_nim_heaps(&self) -> bool {
        self.only_sums_and_selects() && !self.has(|_| true)
    }

    /// Whether the longest play is as long as its heaps are large together.
    pub fn depth_is_sum(&self) -> bool {
        match self {
            Self::Nim(_) => true,
            Self::Played(ruleset, _) => ruleset.depth_is_sum(),
            Self::Compound(Operator::Conjunctive | Operator::Passing, _) => false,
            Self::Compound(_, parts) => parts.iter().all(Self::depth_is_sum),
        }
    }

    /// The heaps of the position that it is played on.
    pub fn heaps(&self) -> Vec<usize> {
        self.groups().concat()
    }

    /// For each heap of the shape, in the position's order, the heaps of the position that it stands for.
    ///
    /// That is one heap, unless Nim heaps were merged: `nim | kayles | nim` has the groups `[0, 2]` and `[1]`.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups = match self {
            Self::Nim(heaps) => vec![heaps.clone()],
            Self::Played(_, heaps) => heaps.iter().map(|&heap| vec![heap]).collect(),
            Self::Compound(_, parts) => parts.iter().flat_map(Self::groups).collect(),
        };
        groups.order();
        groups
    }

    /// The same compounds, with each leaf replaced.
    pub fn with_leaves(&self, replace: &mut dyn FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Compound(operator, parts) => Self::Compound(
                *operator,
                parts.iter().map(|part| part.with_leaves(replace)).collect(),
            ),
            leaf => replace(leaf),
        }
    }

    /// The shape as a game of its own, whose heap `i` is the `i`-th of its [`groups`](Self::groups).
    pub fn standalone(&self) -> (Self, Vec<Vec<usize>>) {
        let groups = self.groups();
        let numbers: HashMap<_, _> = groups.iter().map(|heaps| heaps[0]).zip(0..).collect();
        let renumbered = self.with_leaves(&mut |leaf| match leaf {
            Self::Nim(heaps) => Self::Nim(vec![numbers[&heaps[0]]]),
            Self::Played(ruleset, heaps) => {
                Self::Played(ruleset.clone(), heaps.iter().map(|heap| numbers[heap]).collect())
            }
            compound => compound.clone(),
        });
        (renumbered, groups)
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
    pub fn as_nim(&self) -> Option<Vec<usize>> {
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
            Self::Compound(Operator::Disjunctive, parts) => {
                parts.iter().map(Self::facet_count).sum::<f64>().max(1.0)
            }
            Self::Compound(_, parts) => parts.iter().map(Self::facet_count).product(),
            _ => 1.0,
        }
    }

    /// The largest sets of heaps that one move may lower.
    pub fn facets(&self) -> Vec<Vec<usize>> {
        match self {
            Self::Nim(heaps) | Self::Played(_, heaps) => vec![heaps.clone()],
            Self::Compound(_, parts) if parts.is_empty() => vec![vec![]],
            Self::Compound(Operator::Disjunctive, parts) => {
                parts.iter().flat_map(Self::facets).collect()
            }
            Self::Compound(_, parts) => {
                let choices = parts.iter().map(Self::facets).multi_cartesian_product();
                choices.map(|facets| facets.concat()).collect()
            }
        }
    }
}
