//! Heaps of one game in one sum. They play as the pieces of a single heap do, so their order makes no difference.

use std::sync::Arc;

use super::rulesets::Ruleset;
use super::{Operator, Shape};

/// Two heaps or more of a game that splits, and whose empty heap has no move. Where each set of pieces is a position,
/// the first heap can hold the pieces of them all.
#[derive(Clone)]
pub struct Pool {
    pub ruleset: Arc<dyn Ruleset>,
    pub heaps: Vec<usize>,
}

impl Shape {
    /// Its ruleset, if it is one heap or a flat sum of heaps of the same game.
    pub fn as_sum_of_one_game(&self) -> Option<&Arc<dyn Ruleset>> {
        let parts = match self {
            Self::Compound(Operator::Disjunctive, parts) => &parts[..],
            _ => std::slice::from_ref(self),
        };
        let first = parts.first()?.ruleset_of_one_heap()?;
        parts.iter().all(|part| part.ruleset() == Some(&**first)).then_some(first)
    }

    fn ruleset_of_one_heap(&self) -> Option<&Arc<dyn Ruleset>> {
        match self {
            Self::Played(ruleset, heaps) if heaps.len() == 1 => Some(ruleset),
            _ => None,
        }
    }

    pub fn pools(&self) -> Vec<Pool> {
        let Self::Compound(operator, parts) = self else { return Vec::new() };
        let mut pools: Vec<Pool> = Vec::new();
        for part in parts.iter().filter(|_| *operator == Operator::Disjunctive) {
            let Some(ruleset) = part.ruleset_of_one_heap().filter(|ruleset| ruleset.may_split())
            else {
                continue;
            };
            match pools.iter_mut().find(|pool| *pool.ruleset == **ruleset) {
                Some(pool) => pool.heaps.extend(part.heaps()),
                None => pools.push(Pool { ruleset: ruleset.clone(), heaps: part.heaps() }),
            }
        }
        pools.retain(|pool| pool.heaps.len() > 1 && pool.ruleset.zero_is_dead());
        pools.extend(parts.iter().flat_map(Self::pools));
        pools
    }

    /// With no move in any heap of a pool but its first.
    pub fn pooled(&self, pools: &[Pool]) -> Self {
        self.with_leaves(&mut |leaf| {
            if is_emptied(pools, leaf) { Self::EMPTY } else { leaf.clone() }
        })
    }
}

/// Whether a part is a heap that has given its pieces to the first of its pool.
pub fn is_emptied(pools: &[Pool], part: &Shape) -> bool {
    matches!(part, Shape::Played(_, heaps) if pools.iter().any(|pool| pool.heaps[1..].contains(&heaps[0])))
}
