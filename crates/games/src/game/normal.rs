//! The normal form, which is the same for the spellings of one game.
//!
//! Each step gives a game with the same tree of moves, so it holds in any compound and in misère play.

use itertools::Itertools;

use super::{Operator, Shape};

impl Shape {
    /// The same game with its rulesets taken apart, without the heaps that are empty throughout, with nested
    /// compounds of one kind flattened, and with the Nim heaps of each selective compound merged into its
    /// first part.
    pub fn normal(&self, is_empty: &dyn Fn(usize) -> bool) -> Self {
        self.taken_apart(is_empty).tidied(is_empty)
    }

    /// The same game, move for move, with each ruleset in its simplest parts. No heaps are merged.
    pub fn taken_apart(&self, is_empty: &dyn Fn(usize) -> bool) -> Self {
        self.with_leaves(&mut |leaf| {
            let Self::Played(ruleset, heaps) = leaf else { return leaf.clone() };
            let live: Vec<_> = heaps.iter().positions(|&heap| !is_empty(heap)).collect();
            ruleset.taken_apart(heaps, &live).unwrap_or_else(|| leaf.clone())
        })
    }

    fn tidied(&self, is_empty: &dyn Fn(usize) -> bool) -> Self {
        let (operator, parts) = match self {
            Self::Nim(heaps) if heaps.iter().all(|&heap| is_empty(heap)) => return Self::EMPTY,
            Self::Compound(Operator::Passing, parts) => {
                return match parts[0].tidied(is_empty) {
                    game if game == Self::EMPTY || parts[1].heaps().into_iter().all(is_empty) => {
                        game
                    }
                    game => Self::Compound(Operator::Passing, vec![game, parts[1].clone()]),
                };
            }
            Self::Compound(operator, parts) => (*operator, parts),
            leaf => return leaf.clone(),
        };
        let mut merged = Vec::new();
        let mut kept = Vec::new();
        for part in parts {
            let flattened = match part.tidied(is_empty) {
                // A conjunctive compound has no move if one of its parts has none.
                Self::Compound(_, parts)
                    if parts.is_empty() && operator == Operator::Conjunctive =>
                {
                    return Self::EMPTY;
                }
                Self::Compound(inner, parts) if inner == operator || parts.is_empty() => parts,
                part => vec![part],
            };
            for part in flattened {
                match part {
                    Self::Nim(heaps) if operator == Operator::Selective => merged.extend(heaps),
                    part => kept.push(part),
                }
            }
        }
        if !merged.is_empty() {
            kept.insert(0, Self::Nim(merged));
        }
        Self::of(operator, kept)
    }
}
