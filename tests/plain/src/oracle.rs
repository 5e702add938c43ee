//! The definition, short enough to check by eye. It shares no code with the crate.

use std::fmt;
use std::ops::Range;

use grundy::{Game, Quantity};
use proptest::prelude::*;

use crate::tables::positions;

#[derive(Clone, Debug)]
pub enum Tree {
    Nim,
    Sum(Box<Tree>, Box<Tree>),
    Select(Box<Tree>, Box<Tree>),
}

/// The value and depth of every position below some bounds, last heap fastest.
pub struct Oracle {
    bounds: Vec<u64>,
    values: Vec<u64>,
    depths: Vec<u64>,
}

/// How far before a position each of its options stands. `heaps` gives each heap's size and stride.
fn moves(game: &Tree, heaps: &mut impl Iterator<Item = (u64, u64)>) -> Vec<u64> {
    match game {
        Tree::Nim => heaps
            .next()
            .map(|(size, stride)| (1..=size).map(|taken| taken * stride).collect())
            .unwrap(),
        Tree::Sum(left, right) => [moves(left, heaps), moves(right, heaps)].concat(),
        Tree::Select(left, right) => {
            let left = moves(left, heaps);
            let right = moves(right, heaps);
            let mut all = [&left[..], &right].concat();
            left.iter().for_each(|x| all.extend(right.iter().map(|y| x + y)));
            all
        }
    }
}

impl Oracle {
    pub fn new(game: &Tree, bounds: &[u64]) -> Self {
        let mut oracle = Self { bounds: bounds.to_vec(), values: vec![], depths: vec![] };
        for place in 0..bounds.iter().product() {
            let mut seen = vec![false; 1 + bounds.iter().sum::<u64>() as usize];
            let mut depth = 0;
            for back in oracle.moves_at(game, place) {
                seen[oracle.values[(place - back) as usize] as usize] = true;
                depth = depth.max(1 + oracle.depths[(place - back) as usize]);
            }
            oracle.values.push(seen.iter().position(|seen| !seen).unwrap() as u64);
            oracle.depths.push(depth);
        }
        oracle
    }

    fn moves_at(&self, game: &Tree, place: u64) -> Vec<u64> {
        moves(game, &mut self.position(place).into_iter().zip(self.strides()))
    }

    fn strides(&self) -> impl Iterator<Item = u64> {
        (0..self.bounds.len()).map(|heap| self.bounds[heap + 1..].iter().product())
    }

    fn position(&self, place: u64) -> Vec<u64> {
        self.strides().zip(&self.bounds).map(|(stride, bound)| place / stride % bound).collect()
    }

    fn place(&self, position: &[u64]) -> usize {
        assert!(
            position.iter().zip(&self.bounds).all(|(size, bound)| size < bound),
            "{position:?} is out of bounds"
        );
        self.strides().zip(position).map(|(stride, size)| stride * size).sum::<u64>() as usize
    }

    pub fn value(&self, position: &[u64]) -> u64 {
        self.values[self.place(position)]
    }

    /// The values or the deficits on a box whose heaps are the oracle's in another `order`.
    pub fn shuffled(
        &self,
        quantity: &Quantity,
        order: &[usize],
        ranges: &[Range<u64>],
    ) -> Vec<u64> {
        let of_position = |position: &Vec<u64>| {
            let mut unshuffled = position.clone();
            order.iter().zip(position).for_each(|(&heap, &size)| unshuffled[heap] = size);
            let value = self.value(&unshuffled);
            if *quantity == Quantity::Deficit {
                position.iter().sum::<u64>() - value
            } else {
                value
            }
        };
        positions(ranges).iter().map(of_position).collect()
    }

    /// In lexicographic order.
    pub fn options(&self, game: &Tree, position: &[u64]) -> Vec<Vec<u64>> {
        let place = self.place(position) as u64;
        let mut options: Vec<_> =
            self.moves_at(game, place).iter().map(|back| self.position(place - back)).collect();
        options.sort();
        options
    }

    /// For the oracle of `nim | G`, a quantity of `G`.
    pub fn beside_nim(&self, quantity: &Quantity, position: &[u64]) -> u64 {
        let place = |a: u64| self.place(&[&[a], position].concat());
        let value = self.values[place(0)];
        let depth = self.depths[place(0)];
        match quantity {
            Quantity::Value => value,
            Quantity::Outcome => u64::from(value > 0),
            Quantity::Depth => depth,
            Quantity::Deficit => depth - value,
            Quantity::Threshold => {
                (0..u64::MAX).find(|&a| self.values[place(a)] == a + depth).unwrap()
            }
            _ => panic!("the oracle does not know {quantity}"),
        }
    }
}

impl Tree {
    pub fn nim(heaps: usize) -> Self {
        (1..heaps).fold(Self::Nim, |sum, _| Self::Sum(sum.into(), Self::Nim.into()))
    }

    pub fn beside_nim(&self) -> Self {
        Self::Select(Self::Nim.into(), self.clone().into())
    }

    pub fn heaps(&self) -> usize {
        match self {
            Self::Nim => 1,
            Self::Sum(left, right) | Self::Select(left, right) => left.heaps() + right.heaps(),
        }
    }

    pub fn is_nim(&self) -> bool {
        match self {
            Self::Nim => true,
            Self::Sum(left, right) => left.is_nim() && right.is_nim(),
            Self::Select(..) => false,
        }
    }

    pub fn game(&self) -> Game {
        self.to_string().parse().unwrap()
    }

    /// Games of up to five heaps, each with bounds small enough for the oracle.
    pub fn arbitrary() -> impl Strategy<Value = (Self, Vec<u64>)> {
        let tree = Just(Self::Nim).prop_recursive(4, 12, 2, |part| {
            (part.clone(), part, any::<bool>()).prop_map(|(left, right, sum)| match sum {
                true => Self::Sum(left.into(), right.into()),
                false => Self::Select(left.into(), right.into()),
            })
        });
        tree.prop_filter("few heaps", |tree| tree.heaps() <= 5).prop_flat_map(|tree| {
            let most: u64 = [0, 70, 20, 8, 5, 4][tree.heaps()];
            (Just(tree.clone()), prop::collection::vec(1..=most, tree.heaps()))
        })
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nim => write!(f, "nim"),
            Self::Sum(left, right) => write!(f, "({left} + {right})"),
            Self::Select(left, right) => write!(f, "({left} | {right})"),
        }
    }
}
