//! Node Kayles and Arc Kayles on a graph of up to 128 vertices. A position is the set of those that are left, as bits.

use std::hash::Hash;

use grundy_games::game::Failure;
use grundy_games::game::boards::Removal;
use num_traits::PrimInt;

use super::contract::Board;
use super::grid::Grid;
use super::symmetry::Symmetry;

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

impl<W: Word> Subsets<W> {
    #[inline(always)]
    fn cram(&self) -> Option<&Grid<W>> {
        self.grid.as_ref().filter(|_| self.removal == Removal::Ends)
    }

    /// That of the first vertex.
    #[inline(always)]
    fn component(&self, set: W) -> W {
        let mut component = set & !(set - W::one());
        if let Some(grid) = &self.grid {
            return grid.component(set, component);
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

    #[inline(always)]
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

    #[inline(always)]
    fn parts(&self, mut set: W, parts: &mut Vec<W>) -> Result<(), Failure> {
        if let Some(grid) = self.cram() {
            set = grid.without_spare_cells(set);
        }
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

    #[inline(always)]
    fn size(&self, set: &W) -> u32 {
        match self.cram() {
            Some(grid) => grid.hardness(*set),
            None => set.count_ones(),
        }
    }
}
