//! A guess at a quotient. It keeps only the products with heaps, since most guesses are soon dropped.

use grundy_base::budget::Charge;
use grundy_base::error::{Error, Result};
use hashbrown::HashMap;
use itertools::Itertools;

use super::effort::Effort;
use super::least::{LeastPositions, Step};
use super::monoid::{Element, GREATEST_ORDER, Monoid};
use super::moves::Moves;

/// Before its alike elements are merged, a guess may have this many.
const MOST_KEYS: usize = 1 << 31;
/// What an element takes while it is marked and merged.
const BYTES_TO_REDUCE: usize = 64;

/// Its elements are numbered in the order of their least positions.
pub struct Candidate<'a> {
    pub least: LeastPositions,
    /// For each class that a heap has, its product with each element.
    rows: Vec<Vec<u32>>,
    row_of_heap: Vec<usize>,
    /// Empty until it has been [reduced](Self::reduced).
    pub is_p: Vec<bool>,
    _charge: Charge<'a>,
}

/// A cyclic monoid: it counts up to `tail`, and from there on goes round.
#[derive(Clone, Copy)]
pub struct Counter {
    pub tail: usize,
    pub period: usize,
}

impl<'a> Candidate<'a> {
    /// What the heaps make of the identity. `times` gives the key of a key's product with a heap.
    fn generated(
        effort: &Effort<'a>,
        key_count: usize,
        heaps: usize,
        times: impl Fn(usize, usize) -> usize + Sync,
    ) -> Result<Self> {
        if key_count > MOST_KEYS {
            return Err(Error::too_large("a guess at the quotient has passed 2^31 elements"));
        }
        let mut charge = effort.charge(key_count * LeastPositions::BYTES_PER_KEY)?;
        let least = LeastPositions::new(key_count, heaps, &times, |bytes| charge.add(bytes))?;
        let mut rows_by_key = HashMap::new();
        let mut first_heaps = Vec::new();
        let row_of = |heap: usize| {
            *rows_by_key.entry(times(0, heap)).or_insert_with(|| {
                first_heaps.push(heap);
                first_heaps.len() - 1
            })
        };
        let row_of_heap = (0..heaps).map(row_of).collect();
        let order = least.keys.len();
        charge.add(first_heaps.len() * order * size_of::<u32>())?;
        let rows = effort.map(first_heaps.len(), order, |row| {
            let product = |&key: &u32| least.elements[times(key as usize, first_heaps[row])];
            least.keys.iter().map(product).collect()
        })?;
        Ok(Self { least, rows, row_of_heap, is_p: Vec::new(), _charge: charge })
    }

    pub fn of(effort: &Effort<'a>, monoid: &Monoid, classes: &[Element]) -> Result<Self> {
        let times = |x: usize, heap: usize| monoid.row(classes[heap])[x].into();
        Self::generated(effort, monoid.order(), classes.len(), times)
    }

    pub fn order(&self) -> usize {
        self.least.keys.len()
    }

    pub fn heaps(&self) -> usize {
        self.row_of_heap.len()
    }

    /// The heap's product with each element.
    #[inline(always)]
    pub fn row(&self, heap: usize) -> &[u32] {
        &self.rows[self.row_of_heap[heap]]
    }

    /// Of an element and some heaps.
    #[inline(always)]
    pub fn product(&self, element: usize, heaps: &[usize]) -> usize {
        heaps.iter().fold(element, |product, &heap| self.row(heap)[product] as usize)
    }

    pub fn class(&self, heap: usize) -> usize {
        self.product(0, &[heap])
    }

    /// A finer guess, whose elements also know how many of some heaps a position has.
    pub fn counting(
        &self,
        effort: &Effort<'a>,
        Counter { tail, period }: Counter,
        is_counted: impl Fn(usize) -> bool,
    ) -> Result<Self> {
        let is_counted = (0..self.heaps()).map(is_counted).collect_vec();
        // A key has the count in its low bits.
        let bits = (tail + period).next_power_of_two().trailing_zeros();
        Self::generated(effort, self.order() << bits, self.heaps(), |key, heap| {
            let count = (key & ((1 << bits) - 1)) + usize::from(is_counted[heap]);
            let count = if count == tail + period { tail } else { count };
            self.product(key >> bits, &[heap]) << bits | count
        })
    }

    /// With the P-portion that the least positions call for, and with the elements merged that it cannot tell apart.
    pub fn reduced(&self, effort: &Effort<'a>, moves: &Moves) -> Result<Self> {
        let _charge = effort.charge(self.order() * BYTES_TO_REDUCE)?;
        let is_p = self.marks(effort, moves)?;
        let blocks = self.blocks_of_alike(effort, &is_p)?;
        let mut members = vec![0; blocks.iter().max().map_or(0, |&last| last as usize + 1)];
        blocks.iter().enumerate().for_each(|(element, &block)| members[block as usize] = element);
        let times =
            |block: usize, heap: usize| blocks[self.product(members[block], &[heap])] as usize;
        let mut reduced = Self::generated(effort, members.len(), self.heaps(), times)?;
        reduced.is_p =
            reduced.least.keys.iter().map(|&block| is_p[members[block as usize]]).collect();
        Ok(reduced)
    }

    /// An element is marked P if its least position has a move, and none to an element that is marked. Those all come earlier.
    fn marks(&self, effort: &Effort, moves: &Moves) -> Result<Vec<bool>> {
        let mut options = vec![Vec::new(); self.heaps()];
        for heap in self.least.generators() {
            let mut by_class = HashMap::new();
            moves.for_each(heap, |pieces| {
                by_class.entry(self.product(0, pieces)).or_insert_with(|| pieces.to_vec());
            });
            options[heap] = by_class.into_values().collect();
        }
        let mut is_p = vec![false; self.order()];
        let mut passed = Vec::new();
        for element in 1..self.order() {
            if element % 4096 == 0 {
                effort.poll()?;
            }
            passed.clear();
            let mut rest = element;
            let mut is_won = false;
            while rest > 0 && !is_won {
                let step = self.least.steps[rest];
                if passed.last() != Some(&step.heap) {
                    let others = self.product(step.rest, &passed);
                    is_won =
                        options[step.heap].iter().any(|pieces| is_p[self.product(others, pieces)]);
                }
                passed.push(step.heap);
                rest = step.rest;
            }
            is_p[element] = !is_won;
        }
        Ok(is_p)
    }

    /// Numbers the blocks of elements that no product tells apart, with 0 for that of the identity.
    ///
    /// This is partition refinement: a block is split while some generator takes its members to different blocks. Since
    /// the generators commute, a split for one keeps what was reached for another, and so one pass through them is enough.
    fn blocks_of_alike(&self, effort: &Effort, is_p: &[bool]) -> Result<Vec<u32>> {
        const NONE: u32 = u32::MAX;
        let mut blocks = is_p.iter().map(|&is_p| u32::from(is_p)).collect_vec();
        let mut count = 2;
        let mut split_off = HashMap::new();
        for heap in self.least.generators() {
            loop {
                effort.poll()?;
                // A block keeps its number for the members that go where its first one does.
                let mut targets = vec![NONE; count];
                split_off.clear();
                let refined = blocks.iter().zip(self.row(heap)).map(|(&block, &product)| {
                    let target = blocks[product as usize];
                    let first_target = &mut targets[block as usize];
                    if *first_target == NONE || *first_target == target {
                        *first_target = target;
                        return block;
                    }
                    let next = (count + split_off.len()) as u32;
                    *split_off
                        .entry(u64::from(block) << u32::BITS | u64::from(target))
                        .or_insert(next)
                });
                blocks = refined.collect();
                count += split_off.len();
                if split_off.is_empty() {
                    break;
                }
            }
        }
        Ok(blocks)
    }

    /// Its whole table, and the class of each heap.
    pub fn written_out(&self, effort: &Effort) -> Result<(Monoid, Vec<Element>)> {
        let order = self.order();
        if order > GREATEST_ORDER {
            return Err(Error::too_large(format!("the order would pass {GREATEST_ORDER}")));
        }
        let _charge = effort.charge(Monoid::bytes_at_order(order))?;
        let mut rows = vec![(0..order).map(|element| element as Element).collect_vec()];
        for &Step { heap, rest } in &self.least.steps[1..] {
            effort.poll()?;
            let of_heap = self.row(heap);
            rows.push(rows[rest].iter().map(|&x| of_heap[usize::from(x)] as Element).collect());
        }
        let classes = (0..self.heaps()).map(|heap| self.class(heap) as Element).collect();
        Ok((Monoid { rows, is_p: self.is_p.clone() }, classes))
    }
}
