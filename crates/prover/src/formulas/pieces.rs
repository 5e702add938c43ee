//! The search for one *piece*: some atoms that hold together at many wanted positions, and at none of the others.
//!
//! Atoms are added one at a time, by Quinlan's gain: the wanted positions that are left, times the logarithm of how much purer they
//! have become. The few best beginnings are followed side by side. Then each atom, and each pair, is taken out in turn, and the piece is
//! completed again. That drops the atoms that later ones have made needless, and mends those that were right only by chance.

use grundy_base::error::Result;
use grundy_base::order::{PutInOrder, distinct};
use grundy_base::watch::Watch;
use hashbrown::HashMap;
use itertools::Itertools;

use super::atoms::{Atom, Counts, Histogram, Test};
use super::examples::{Examples, Point, some_of};
use super::vocabulary::{Part, Vocabulary};

const MOST_ATOMS: usize = 10;
/// The beginnings that are followed, and the next atoms of each that are tried on all its positions.
const BEGINNINGS: usize = 4;
/// The further ones that are tried because they leave no other position in the sample.
const PURIFYING: usize = 3;
/// The next atom is chosen from a sample of the wanted positions and of the others.
const SAMPLE: [usize; 2] = [400, 600];
/// What a piece costs beside its atoms. The greater it is, the more a piece is judged by how much it covers.
const COST_OF_PIECE: f64 = 25.0;

#[derive(Clone)]
pub struct Piece {
    pub atoms: Vec<Atom>,
    /// The wanted positions at which it holds, and the others.
    pub points: [Vec<Point>; 2],
}

pub struct PieceFinder<'f> {
    pub vocabulary: &'f Vocabulary,
    pub examples: &'f Examples<'f>,
    /// Where the game has symmetries, a number for each wanted cell that its images share. A piece is credited with those too.
    pub orbits: Option<Vec<u32>>,
    pub watch: &'f Watch,
}

impl Piece {
    fn cost(&self) -> f64 {
        COST_OF_PIECE
            + self.atoms.iter().map(|atom| atom.term.cost() + atom.test.cost()).sum::<f64>()
    }

    fn is_pure(&self) -> bool {
        self.points[1].is_empty()
    }

    fn sizes(&self) -> [f64; 2] {
        self.points.each_ref().map(|points| points.len() as f64)
    }
}

/// Of going from the first numbers of wanted positions and others to the second.
fn gain(before: [f64; 2], after: [f64; 2], cost: f64) -> f64 {
    let purity = |[wanted, others]: [f64; 2]| wanted / (wanted + others);
    after[0] * (purity(after) / purity(before)).ln() / cost
}

impl PieceFinder<'_> {
    #[inline(always)]
    pub fn holds(&self, atom: &Atom, point: &Point) -> bool {
        atom.test.passes(self.vocabulary.term_at(&atom.term, self.examples.heaps(), point))
    }

    /// How many wanted positions it has, but for those that are images of each other.
    fn coverage(&self, piece: &Piece) -> usize {
        let Some(orbits) = &self.orbits else { return piece.points[0].len() };
        let orbit = |point| orbits[self.examples.cell(point)];
        distinct(&piece.points[0].iter().map(orbit).collect_vec()).len()
    }

    /// If it is pure. No piece that begins with it has more.
    fn merit(&self, piece: &Piece) -> f64 {
        self.coverage(piece) as f64 / piece.cost()
    }

    /// `all` has no atom, and some wanted position.
    pub fn best_piece(&self, all: &Piece) -> Result<Option<Piece>> {
        let piece = self.completed(all, MOST_ATOMS, BEGINNINGS)?;
        piece.map(|piece| self.improved(piece.atoms, all)).transpose()
    }

    /// These atoms make a pure piece. The result covers at least as many of the wanted positions.
    pub fn improved(&self, mut atoms: Vec<Atom>, all: &Piece) -> Result<Piece> {
        'anew: loop {
            // For each position at which at most two atoms fail, those as bits.
            let near = all.points.each_ref().map(|points| {
                let failures = |&point: &Point| {
                    let failing = atoms.iter().positions(|atom| !self.holds(atom, &point));
                    let bits: u32 = failing.take(3).map(|atom| 1 << atom).sum();
                    (bits.count_ones() <= 2).then_some((bits, point))
                };
                points.iter().filter_map(failures).collect_vec()
            });
            let without = |dropped: u32| {
                let kept = atoms.iter().enumerate().filter(|(atom, _)| dropped >> atom & 1 == 0);
                let points = near.each_ref().map(|near| {
                    near.iter()
                        .filter(|(bits, _)| bits & !dropped == 0)
                        .map(|&(_, point)| point)
                        .collect()
                });
                Piece { atoms: kept.map(|(_, atom)| atom.clone()).collect(), points }
            };

            let piece = without(0);
            let coverage = self.coverage(&piece);
            let merit = self.merit(&piece);
            let sets = (1..=2).flat_map(|size| (0..atoms.len()).combinations(size));
            for dropped in sets {
                let beginning = without(dropped.iter().map(|atom| 1 << atom).sum());
                let is_better = |other: &Piece| {
                    self.coverage(other) >= coverage && self.merit(other) > merit * (1.0 + 1e-9)
                };
                if let Some(better) =
                    self.completed(&beginning, dropped.len(), 1)?.filter(is_better)
                {
                    atoms = better.atoms;
                    continue 'anew;
                }
            }
            return Ok(piece);
        }
    }

    /// The best pure piece that is found with at most `more` further atoms.
    fn completed(&self, start: &Piece, more: usize, width: usize) -> Result<Option<Piece>> {
        if start.is_pure() {
            return Ok(Some(start.clone()));
        }
        let mut best: Option<(f64, Piece)> = None;
        let mut beginnings = Vec::new();
        for step in 0..more {
            let mut longer = Vec::new();
            for beginning in if step == 0 { std::slice::from_ref(start) } else { &beginnings[..] } {
                for atom in self.next_atoms(beginning, width)? {
                    let passing = |points: &Vec<Point>| {
                        points.iter().filter(|point| self.holds(&atom, point)).copied().collect()
                    };
                    let points = beginning.points.each_ref().map(passing);
                    longer.push(Piece { atoms: [&beginning.atoms[..], &[atom]].concat(), points });
                }
            }

            let pure = longer
                .extract_if(.., |piece| piece.is_pure())
                .map(|piece| (self.merit(&piece), piece));
            best = best.into_iter().chain(pure).max_by(|x, y| x.0.total_cmp(&y.0));
            let promise = |piece: &Piece| gain(start.sizes(), piece.sizes(), piece.cost());
            longer
                .retain(|piece| best.as_ref().is_none_or(|(merit, _)| self.merit(piece) > *merit));
            longer.order_by(|x, y| promise(y).total_cmp(&promise(x)));
            let different =
                longer.into_iter().unique_by(|piece| piece.points.each_ref().map(Vec::len));
            beginnings = different.take(width).collect();
        }
        Ok(best.map(|(_, piece)| piece))
    }

    fn next_atoms(&self, piece: &Piece, most: usize) -> Result<Vec<Atom>> {
        self.watch.poll()?;
        let sample = [0, 1].map(|side| some_of(&piece.points[side], SAMPLE[side]));
        let weights = [0, 1].map(|side| piece.sizes()[side] / sample[side].len() as f64);
        let points = sample.concat();
        let mut of_parts: HashMap<Part, Vec<i32>> = HashMap::new();
        let mut values = Vec::new();
        let mut counts: Vec<Counts> = Vec::new();

        let mut gaining: Vec<(f64, usize, Test, Counts)> = Vec::new();
        let mut purifying = Vec::new();
        let cost_so_far = piece.cost();
        for (number, term) in self.vocabulary.terms.iter().enumerate() {
            values.clear();
            values.resize(points.len(), 0i32);
            for &(part, times) in &term.parts {
                let column = of_parts.entry(part).or_insert_with(|| {
                    points
                        .iter()
                        .map(|point| self.vocabulary.part_at(part, self.examples.heaps(), point))
                        .collect()
                });
                // The sizes are far too small to overflow, and a check would keep this from vectors.
                let add = |(sum, value): (&mut i32, &i32)| {
                    *sum = sum.wrapping_add(value.wrapping_mul(times))
                };
                values.iter_mut().zip(&*column).for_each(add);
            }
            let least = values.iter().copied().fold(i32::MAX, i32::min);
            let greatest = values.iter().copied().fold(least, i32::max);
            counts.clear();
            counts.resize((greatest - least + 1) as usize, Counts::default());
            for (place, value) in values.iter().enumerate() {
                counts[(value - least) as usize][usize::from(place >= sample[0].len())] += 1;
            }

            let cost_with_term = cost_so_far + term.cost();
            let mut best: Option<(f64, usize, Test, Counts)> = None;
            let mut purest: Option<(f64, usize, Test, Counts)> = None;
            Histogram { least, counts: &counts }.for_each_test(term, &mut |test, passing| {
                let sizes = [0, 1].map(|side| f64::from(passing[side]) * weights[side]);
                let is_purer = sizes[0] * piece.sizes()[1] > sizes[1] * piece.sizes()[0];
                if !is_purer {
                    return;
                }
                let cost = cost_with_term + test.cost();
                if passing[1] == 0 && purest.is_none_or(|(merit, ..)| sizes[0] / cost > merit) {
                    purest = Some((sizes[0] / cost, number, test, passing));
                }
                // A sample that misses the others does not show that there are none.
                let gain =
                    gain(piece.sizes(), [sizes[0], sizes[1] + (weights[1] - 1.0) / 2.0], cost);
                if best.is_none_or(|(most, ..)| gain > most) {
                    best = Some((gain, number, test, passing));
                }
            });
            gaining.extend(best);
            purifying.extend(purest);
        }

        let mut chosen = Vec::new();
        for (mut ranked, most) in [(gaining, most), (purifying, PURIFYING)] {
            ranked.order_by(|x, y| y.0.total_cmp(&x.0));
            for (_, term, test, _) in
                ranked.into_iter().unique_by(|&(.., passing)| passing).take(most)
            {
                chosen.extend(Some((term, test)).filter(|atom| !chosen.contains(atom)));
            }
        }
        let atom =
            |(term, test): (usize, Test)| Atom { term: self.vocabulary.terms[term].clone(), test };
        Ok(chosen.into_iter().map(atom).collect())
    }
}
