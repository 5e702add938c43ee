//! The games that compounds are built from, and how each lists its options on machine integers.

mod custom;
mod endless;
mod graph;
mod octal;
mod rule;
mod sets;
mod subtraction;
mod vector_set;

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

pub use custom::{Custom, Failure, Options, Rules};
pub use graph::{Graph, GraphBuilder};
pub use octal::Octal;
pub use rule::{Clause, Move, Rule};
pub use sets::{Family, Sets, binomial};
pub use subtraction::{Series, Subtraction};
pub use vector_set::{Vector, VectorSet};

use crate::budget::Budget;
use crate::error::{Error, Result};

/// Every heap that a ruleset sees or leaves is less than this.
pub const HEAP_LIMIT: u64 = 1 << 62;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ruleset {
    Subtraction(Subtraction),
    Octal(Octal),
    Sets(Sets),
    Vectors(VectorSet),
    Rule(Rule),
    Graph(Shared<Graph>),
    Custom(Shared<Custom>),
}

/// Hears of the options of a position. One may come more than once.
pub trait Visitor {
    fn option(&mut self, heaps: &[u64]) -> Result<()>;

    /// The one heap leaves these, which may be none.
    fn split(&mut self, pieces: &[u64]) -> Result<()>;

    /// `count` options, at least one, each `step` on from the last. It may change `first`.
    fn run(&mut self, first: &mut [u64], step: &[i64], count: u64) -> Result<()> {
        one_by_one(self, first, step, count)
    }
}

pub fn one_by_one(
    visitor: &mut (impl Visitor + ?Sized),
    option: &mut [u64],
    step: &[i64],
    count: u64,
) -> Result<()> {
    for _ in 1..count {
        visitor.option(option)?;
        option.iter_mut().zip(step).for_each(|(size, &by)| *size = size.strict_add_signed(by));
    }
    visitor.option(option)
}

/// Lists the options of the position that it is given. It keeps whatever makes the next call quicker.
pub type Player<'a> = Box<dyn FnMut(&[u64], &mut dyn Visitor) -> Result<()> + 'a>;

impl Ruleset {
    pub fn heaps(&self) -> usize {
        match self {
            Self::Subtraction(_) | Self::Octal(_) | Self::Graph(_) => 1,
            Self::Sets(sets) => sets.heaps,
            Self::Vectors(vectors) => vectors.heaps,
            Self::Rule(rule) => rule.names.len(),
            Self::Custom(custom) => custom.heaps,
        }
    }

    pub fn player<'a>(&'a self, budget: &'a Budget) -> Player<'a> {
        match self {
            Self::Subtraction(subtraction) => subtraction.player(budget),
            Self::Octal(octal) => Box::new(|heaps, visitor| octal.options(heaps[0], visitor)),
            Self::Sets(sets) => Box::new(|heaps, visitor| sets.options(heaps, visitor)),
            Self::Vectors(vectors) => Box::new(|heaps, visitor| vectors.options(heaps, visitor)),
            Self::Rule(rule) => rule.player(&budget.watch),
            Self::Graph(graph) => Box::new(|heaps, visitor| {
                graph.successors(heaps[0]).iter().try_for_each(|&to| visitor.option(&[to.into()]))
            }),
            Self::Custom(custom) => Box::new(|heaps, visitor| custom.options(heaps, visitor)),
        }
    }

    /// Whether a move may leave several heaps in place of one.
    pub fn may_split(&self) -> bool {
        match self {
            Self::Octal(octal) => octal.splitting().next().is_some(),
            Self::Rule(rule) => rule.splits(),
            Self::Custom(custom) => custom.heaps == 1,
            _ => false,
        }
    }

    /// Whether only a search can tell that play ends and that every move can be worked out.
    pub fn is_fallible(&self) -> bool {
        matches!(self, Self::Rule(_) | Self::Custom(_))
    }

    /// Whether every move takes tokens away, and any one token can be taken alone.
    pub fn depth_is_sum(&self) -> bool {
        match self {
            Self::Subtraction(subtraction) => subtraction.least() == Some(1u8.into()),
            Self::Octal(octal) => octal.digits[0] == 0 && octal.digit(1) & 3 == 3,
            Self::Sets(sets) => sets.lowers_each_alone(),
            Self::Vectors(vectors) => vectors.only_lowers() && vectors.lowers_each_alone(),
            Self::Rule(_) | Self::Graph(_) | Self::Custom(_) => false,
        }
    }

    /// For a game of one heap, whether a heap of 0 has no move, so that it can be left out of a split heap.
    pub fn zero_is_dead(&self) -> bool {
        self.zero_is_dead_within(&Budget::new(None))
    }

    /// The same, where nothing has shown yet that the rule's loops at 0 end soon. If the job is stopped it
    /// says no, which is always safe.
    pub fn zero_is_dead_within(&self, budget: &Budget) -> bool {
        struct Objector;
        impl Visitor for Objector {
            fn option(&mut self, _: &[u64]) -> Result<()> {
                Err(Error::cancelled())
            }
            fn split(&mut self, _: &[u64]) -> Result<()> {
                Err(Error::cancelled())
            }
        }
        self.heaps() == 1
            && !matches!(self, Self::Graph(_))
            && self.player(budget)(&[0], &mut Objector).is_ok()
    }
}

pub fn heap_too_large() -> Error {
    Error::too_large("a move leads to a heap of 2^62 or more, where the engines stop")
}

/// What is too large or too opaque to compare by content, and so equals only its own clones.
#[derive(Debug)]
pub struct Shared<T>(pub Arc<T>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Shared<T> {}

impl<T> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}
