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

    /// The class of a sum of heaps, from the class of each heap.
    #[inline(always)]
    pub fn class_of(&self, heaps: &[usize], classes: &[Element]) -> Element {
        let Some((&first, rest)) = heaps.split_first() else { return IDENTITY };
        let mut product = classes[first];
        for &heap in rest {
            product = self.times(product, classes[heap]);
        }
        product
    }
}

/// The set of the numbers below `end` that pass the test.
#[inline(always)]
pub fn set_where(end: usize, test: impl Fn(usize) -> bool) -> FixedBitSet {
    const BITS: usize = Block::BITS as usize;
    let mut set = FixedBitSet::with_capacity(end);
    for (place, block) in set.as_mut_slice().iter_mut().enumerate() {
        let first = place * BITS;
        let mut bits = 0;
        for number in (first..end.min(first + BITS)).rev() {
            bits = bits << 1 | Block::from(test(number));
        }
        *block = bits;
    }
    set
}
