//! Node Kayles and Arc Kayles on a graph of up to 128 vertices. A position is the set of those that are left, as bits.

use std::hash::Hash;

use num_traits::PrimInt;

use super::contract::Board;
use super::symmetry::Symmetry;
use crate::game::Failure;
use crate::game::boards::Removal;

/// A set of vertices.
pub trait Word: PrimInt + Hash + Send + Sync + 'static {
    const BITS: usize = 8 * size_of::<Self>();

    #[inline(always)]
    fn bit(vertex: usize) -> Self {
        Self::one() << vertex
    }

    /// The numbers below this.
    fn below(end: usize) -> Self {
        (0..end).fold(Self::zero(), |set, vertex| set | Self::bit(vertex))
    }

    #[inline(always)]
    fn members(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let first = (!self.is_zero()).then(|| self.trailing_zeros() as usize)?;
            self = self & (self - Self::one());
            Some(first)
        })
    }

    fn byte(self, place: usize) -> u8;
}

impl Word for u64 {
    #[inline(always)]
    fn byte(self, place: usize) -> u8 {
        self.to_le_bytes()[place]
    }
}

impl Word for u128 {
    #[inline(always)]
    fn byte(self, place: usize) -> u8 {
        self.to_le_bytes()[place]
    }
}

pub struct Subsets<W> {
    pub removal: Removal,
    /// For each vertex.
    pub neighbours: Vec<W>,
    pub grid: Option<Grid<W>>,
    pub symmetry: Symmetry<W>,
}

/// In a grid, the neighbours of a whole set are four shifts of it.
pub struct Grid<W> {
    columns: usize,
    without_first_column: W,
    without_last_column: W,
}

impl<W: Word> Grid<W> {
    pub fn new(rows: usize, columns: usize) -> Self {
        let first_column = (0..rows).fold(W::zero(), |column, row| column | W::bit(row * columns));
        Self {
            columns,
            without_first_column: !first_column,
            without_last_column: !(first_column << (columns - 1)),
        }
    }

    #[inline(always)]
    fn around(&self, set: W) -> W {
        (set << 1) & self.without_first_column
            | (set >> 1) & self.without_last_column
            | set << self.columns
            | set >> self.columns
    }
}

impl<W: Word> Subsets<W> {
    /// That of the first vertex.
    #[inline(always)]
    fn component(&self, set: W) -> W {
        let mut component = set & !(set - W::one());
        if let Some(grid) = &self.grid {
            loop {
                let wider = component | grid.around(component) & set;
                let wider = wider | grid.around(wider) & set;
                if wider == component || wider == set {
                    return wider;
                }
                component = wider;
            }
        }
        let mut newest = component;
        while !newest.is_zero() && component != set {
            let around =
                newest.members().fold(W::zero(), |around, vertex| around | self.neighbours[vertex]);
            newest = around & set & !component;
            component = component | newest;
        }
        component
    }
}

impl<W: Word> Board for Subsets<W> {
    type Position = W;

    #[inline]
    fn options(&self, &set: &W, options: &mut Vec<W>) -> Result<(), Failure> {
        for vertex in set.members() {
            let rest = set ^ W::bit(vertex);
            let neighbours = self.neighbours[vertex] & set;
            match self.removal {
                Removal::Neighbourhood => options.push(rest ^ neighbours),
                _ => options.extend(
                    (neighbours & (W::bit(vertex) - W::one()))
                        .members()
                        .map(|other| rest ^ W::bit(other)),
                ),
            }
        }
        Ok(())
    }

    #[inline]
    fn parts(&self, mut set: W, parts: &mut Vec<W>) -> Result<(), Failure> {
        while !set.is_zero() {
            let component = self.component(set);
            set = set ^ component;
            let is_lone = (component & (component - W::one())).is_zero();
            match (is_lone, self.removal) {
                (true, Removal::Neighbourhood) => parts.push(W::one()),
                (true, _) => {}
                (false, _) => parts.push(self.symmetry.least_image(component)),
            }
        }
        Ok(())
    }

    #[inline]
    fn size(&self, set: &W) -> u32 {
        set.count_ones()
    }
}
