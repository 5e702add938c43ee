//! A multiplication table, with a P-portion.

use fixedbitset::{Block, FixedBitSet};

/// The identity is 0.
pub type Element = u16;

pub const IDENTITY: Element = 0;
pub const GREATEST_ORDER: usize = 1 << Element::BITS;

/// Nothing here makes it obey any law. That is for the verifier to see.
#[derive(Clone, Debug)]
pub struct Monoid {
    /// For each element, its product with each.
    pub rows: Vec<Vec<Element>>,
    pub is_p: Vec<bool>,
}

impl Monoid {
    /// That of a game without a move.
    pub fn trivial() -> Self {
        Self { rows: vec![vec![IDENTITY]], is_p: vec![false] }
    }

    pub fn bytes_at_order(order: usize) -> usize {
        order * order * size_of::<Element>()
    }

    pub fn order(&self) -> usize {
        self.rows.len()
    }

    #[inline(always)]
    pub fn row(&self, x: Element) -> &[Element] {
        &self.rows[usize::from(x)]
    }

    #[inline(always)]
    pub fn times(&self, x: Element, y: Element) -> Element {
        self.row(x)[usize::from(y)]
    }

    #[inline(always)]
    pub fn product(&self, factors: impl Iterator<Item = Element>) -> Element {
        factors.reduce(|x, y| self.times(x, y)).unwrap_or(IDENTITY)
    }
}

/// The set of the numbers below `end` that pass the test.
#[inline(always)]
pub fn set_where(end: usize, test: impl Fn(usize) -> bool) -> FixedBitSet {
    const BITS: usize = Block::BITS as usize;
    let block = |first: usize| {
        (0..BITS.min(end - first))
            .fold(0, |block, bit| block | Block::from(test(first + bit)) << bit)
    };
    FixedBitSet::with_capacity_and_blocks(end, (0..end).step_by(BITS).map(block))
}
