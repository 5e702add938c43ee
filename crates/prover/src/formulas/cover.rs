//! Pieces that together hold just at the wanted positions.

use grundy_base::error::Result;
use itertools::Itertools;

use super::atoms::{Atom, Test};
use super::examples::{Examples, Point};
use super::pieces::{Piece, PieceFinder};
use super::symmetry::{Permutation, image};
use super::vocabulary::{Part, Term};

/// Past these a formula only repeats the table, and nobody would print it. The second counts each image of a piece.
const MOST_PIECES: usize = 24;
const MOST_ATOMS: usize = 200;
/// A piece that is to hold beyond the table covers this many positions in it for each of its atoms.
const POINTS_PER_ATOM: usize = 3;
const POINTS_PER_FAR_POINT: usize = 3;

/// A piece, and those of the symmetries whose images of it are needed.
#[derive(Clone)]
pub struct Orbit {
    pub atoms: Vec<Atom>,
    pub permutations: Vec<Permutation>,
}

pub struct Coverer<'c> {
    pub finder: &'c PieceFinder<'c>,
    pub examples: &'c Examples<'c>,
    /// They take wanted positions to wanted ones.
    pub permutations: &'c [Permutation],
}

impl Coverer<'_> {
    /// None if no short cover is found.
    pub fn cover(&self, wanted: &[Point], others: Vec<Point>) -> Result<Option<Vec<Orbit>>> {
        let mut left = Piece { atoms: Vec::new(), points: [wanted.to_vec(), others] };
        let mut pieces = Vec::new();
        let mut is_covered = vec![false; self.examples.cells()];
        while !left.points[0].is_empty() {
            let before = left.points[0].len();
            let Some(atoms) = self.next_piece(&left)?.filter(|_| pieces.len() < MOST_PIECES) else {
                return Ok(None);
            };
            self.mark(&atoms, &left.points[0], &mut is_covered)?;
            left.points[0].retain(|point| !is_covered[self.examples.cell(point)]);
            // At this pace, twice the pieces that are allowed must be enough.
            if (before - left.points[0].len()) * 2 * (MOST_PIECES - pieces.len()) < before {
                return Ok(None);
            }
            pieces.push(atoms);
        }

        // With the later pieces at hand, an earlier one may be simpler, or needless.
        for number in (0..pieces.len()).rev().chain(0..pieces.len()) {
            if number >= pieces.len() || pieces.len() == 1 {
                continue;
            }
            let atoms = pieces.remove(number);
            is_covered.fill(false);
            for other in &pieces {
                self.mark(other, wanted, &mut is_covered)?;
            }
            let is_own = |point: &&Point| {
                !is_covered[self.examples.cell(point)] && self.holds(&atoms, point)
            };
            left.points[0] = wanted.iter().filter(is_own).copied().collect();
            if !left.points[0].is_empty() {
                pieces.insert(number, self.finder.improved(atoms, &left)?.atoms);
            }
        }

        is_covered.fill(false);
        let orbit = |atoms: Vec<Atom>| {
            Ok(Orbit { permutations: self.mark(&atoms, wanted, &mut is_covered)?, atoms })
        };
        let orbits: Vec<Orbit> = pieces.into_iter().map(orbit).collect::<Result<_>>()?;
        let atoms: usize =
            orbits.iter().map(|orbit| orbit.atoms.len() * orbit.permutations.len()).sum();
        Ok((atoms <= MOST_ATOMS).then_some(orbits))
    }

    /// None if the best piece looks like no part of a formula. While wanted positions are left in the far half of the table, it must
    /// have its share of those, as any line or cone has. Only then come the exceptions near the origin.
    fn next_piece(&self, left: &Piece) -> Result<Option<Vec<Atom>>> {
        let Some(Piece { atoms, points: [points, _] }) = self.finder.best_piece(left)? else {
            return Ok(None);
        };
        let is_far = |point: &&Point| {
            point.iter().any(|&size| 2 * usize::from(size) >= self.examples.side())
        };
        if left.points[0].iter().any(|point| is_far(&point)) {
            let is_large = points.len() >= POINTS_PER_ATOM * atoms.len();
            // The values of the places grow too fast for that.
            let has_share = POINTS_PER_FAR_POINT * points.iter().filter(is_far).count()
                >= points.len()
                || atoms
                    .iter()
                    .any(|atom| matches!(atom.term.parts[..], [(Part::IsPlace { .. }, _)]));
            return Ok((is_large && has_share).then_some(atoms));
        }
        // A few positions are better named than described.
        let heaps = self.examples.heaps();
        let is_size = |heap: usize| Atom {
            term: Term::of_heap(heap),
            test: Test::Equal(points[0][heap].into()),
        };
        let is_awkward = atoms.len() > heaps && points.len() <= POINTS_PER_ATOM;
        Ok(Some(if is_awkward { (0..heaps).map(is_size).collect() } else { atoms }))
    }

    fn holds(&self, atoms: &[Atom], point: &Point) -> bool {
        atoms.iter().all(|atom| self.finder.holds(atom, point))
    }

    /// Marks each image of those of the points that are in a piece. It gives the permutations that have marked a new one.
    fn mark(
        &self,
        atoms: &[Atom],
        points: &[Point],
        is_covered: &mut [bool],
    ) -> Result<Vec<Permutation>> {
        let within = points.iter().filter(|point| self.holds(atoms, point)).collect_vec();
        let mut needed = Vec::new();
        for permutation in self.permutations {
            self.finder.watch.poll()?;
            let cells = within.iter().map(|point| self.examples.cell(&image(point, permutation)));
            if cells.filter(|&cell| !std::mem::replace(&mut is_covered[cell], true)).count() > 0 {
                needed.push(permutation.clone());
            }
        }
        Ok(needed)
    }
}
