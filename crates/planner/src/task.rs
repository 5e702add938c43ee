//! What is left of a question when the laws of compounds have done their part.

use std::fmt;

use grundy_base::error::Result;
use grundy_base::words::{abridged, joined};
use grundy_games::expression::{Linear, Quantity};
use num_bigint::BigUint;

use crate::{Leaf, Tabulation};

/// One quantity of one game, on the positions that the need names.
#[derive(Clone, Copy)]
pub struct Task<'t> {
    pub leaf: &'t Leaf,
    /// It is no formula.
    pub quantity: &'t Quantity,
    pub need: Need<'t>,
}

/// Which positions a solution must cover, and what will be asked of it.
#[derive(Clone, Copy, PartialEq)]
pub enum Need<'t> {
    /// The leaf's own. Those within its margins may be asked about next. For [`Solution::at`](crate::Solution::at).
    Position(Means),
    /// The same where play may not end. For [`Solution::with_draws`](crate::Solution::with_draws).
    Drawn,
    /// All within the margins. The asker has another way, which would take these seconds. For [`Solution::fill`](crate::Solution::fill).
    Box { rival_seconds: f64 },
    /// All within the margins, of which only the summary is wanted. For [`Solution::figures`](crate::Solution::figures).
    Figures,
    /// A part of those within the margins, such as the sorted ones. None of these forms in the heaps is negative there. For
    /// [`Solution::points`](crate::Solution::points).
    Ragged(&'t [Linear]),
    /// The leaf's options, or only those of one value. No heaps are merged in such a leaf. For [`Solution::options`](crate::Solution::options).
    Options(Option<&'t BigUint>),
    /// Every size of one heap. For [`Solution::period`](crate::Solution::period).
    Row(&'t Row),
    /// Every size of both heaps. For [`Solution::vector`](crate::Solution::vector).
    Quadrant,
}

/// How much may be spent on a position. Each allows those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Means {
    /// A known result.
    Theory,
    /// A search for a proof, such as that of a period.
    Proof,
    /// To compute through all that play can reach.
    Engine,
}

/// The positions that differ from the leaf's only in the size of one heap, the *open* one. The leaf's is the first.
#[derive(PartialEq)]
pub struct Row {
    pub open: usize,
    /// The value of the parts that stand beside the leaf in a sum. It is xored into every value of the row.
    pub xor: BigUint,
}

impl Task<'_> {
    /// Whether a solution that has this quantity will do. A P-position is one of value 0, so values serve for outcomes.
    pub fn is_served_by(&self, quantity: &Quantity) -> bool {
        self.quantity == quantity
            || (self.quantity, quantity) == (&Quantity::Outcome, &Quantity::Value)
    }

    /// Whether it is for one position, on which this much may be spent.
    pub fn is_position_for(&self, means: Means) -> bool {
        matches!(self.need, Need::Position(allowed) if allowed >= means)
    }

    /// The box within the leaf's margins, if the engines can count that far.
    pub fn tabulation(&self) -> Result<Tabulation> {
        let Self { leaf, quantity, .. } = *self;
        Ok(Tabulation {
            shape: leaf.shape.clone(),
            region: leaf.region()?,
            quantity: quantity.clone(),
        })
    }
}

impl fmt::Display for Task<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { leaf, quantity, need } = self;
        let size = |(heap, size): (usize, &BigUint)| match need {
            Need::Box { .. } | Need::Figures | Need::Ragged(_) if leaf.margins[heap].above > 0 => {
                format!("{size}..{}", size + leaf.margins[heap].above)
            }
            Need::Row(row) if row.open == heap => format!("{}..", abridged(size)),
            Need::Quadrant => "0..".into(),
            _ => abridged(size),
        };
        let heaps = joined(leaf.sizes.iter().enumerate().map(size), " ");
        match need {
            Need::Position(_) | Need::Drawn => write!(f, "the {quantity} at {heaps}"),
            Need::Box { .. } | Need::Figures | Need::Ragged(_) => {
                write!(f, "the {quantity} on {heaps}")
            }
            Need::Options(_) => write!(f, "the {quantity} of each option of {heaps}"),
            Need::Row(_) | Need::Quadrant => write!(f, "the period of the {quantity} on {heaps}"),
        }
    }
}
