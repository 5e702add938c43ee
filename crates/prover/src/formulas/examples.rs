//! The outcomes or the values on a box, from which a formula is guessed, and the translations that they show.

use grundy_automata::{Numeration, Set};
use grundy_base::budget::{Budget, Charge};
use grundy_base::error::Result;
use grundy_base::order::Ordered;
use grundy_verifier::{Description, Form};
use itertools::Itertools;

use crate::sample::Sample;

pub const MOST_HEAPS: usize = 8;
/// The sizes of a position, and then zeros.
pub type Point = [u16; MOST_HEAPS];
/// What each heap gains.
pub type Translation = Vec<i32>;

/// The label of a position that nothing is asked or known of.
const UNKNOWN: u32 = u32::MAX;
/// Two points in lists, beside the label.
const BYTES_PER_CELL: usize = 4 + 4 * size_of::<Point>();

const CELLS_PER_THIN_POINT: usize = 12;

/// A translation is tried on this many positions, and kept if it leaves the label of this share.
const POINTS_PER_TRANSLATION: usize = 300;
const LEAST_AGREEMENT: f64 = 0.25;
const MOST_TRANSLATIONS: usize = 4;
/// It is in that share too.
const COST_OF_LENGTH: f64 = 1e-3;
/// Of those that start at these positions.
const STRETCHES_OF_PERIOD: usize = 3;

pub struct Examples<'a> {
    pub sides: Vec<usize>,
    pub has_values: bool,
    /// The value, or the outcome as 0 for P and 1 for N, with the last heap fastest.
    labels: Vec<u32>,
    _charge: Charge<'a>,
}

impl<'a> Examples<'a> {
    fn filled(budget: &'a Budget, sides: Vec<usize>, has_values: bool, label: u32) -> Result<Self> {
        let cells = sides.iter().product();
        let mut charge = budget.charge();
        charge.add(cells * BYTES_PER_CELL)?;
        Ok(Self { sides, has_values, labels: vec![label; cells], _charge: charge })
    }

    /// Of the corner of a sample that has these sides.
    pub fn of_sample(budget: &'a Budget, sample: &Sample, sides: Vec<usize>) -> Result<Self> {
        let has_values = sample.tracks > sides.len();
        let mut examples =
            Self::filled(budget, sides, has_values, if has_values { UNKNOWN } else { 1 })?;
        for &member in &sample.members {
            let mut numbers = sample.numbers(member);
            if numbers.clone().zip(&examples.sides).any(|(size, &side)| size >= side) {
                continue;
            }
            let cell = examples
                .sides
                .iter()
                .zip(&mut numbers)
                .fold(0, |cell, (side, size)| cell * side + size);
            examples.labels[cell] = numbers.next().map_or(0, |value| value as u32);
        }
        Ok(examples)
    }

    /// Of the positions of a cube that lie in the domain, which reads every heap.
    pub fn of_automaton(
        budget: &'a Budget,
        description: &Description,
        domain: &Set,
        side: usize,
    ) -> Result<Self> {
        let Description { form, automaton, bounds } = description;
        let sides = vec![side; bounds.len()];
        let mut examples = Self::filled(budget, sides.clone(), *form != Form::Outcomes, UNKNOWN)?;
        let labels: Vec<u32> = match form {
            Form::Outcomes => {
                automaton.outputs_below(&sides)?.iter().map(|output| 1 - output).collect()
            }
            Form::BoundedValues => {
                let label = |output: &u32| output.checked_sub(1).unwrap_or(UNKNOWN);
                automaton.outputs_below(&sides)?.iter().map(label).collect()
            }
            Form::Values => {
                let values = side * sides.len();
                let label = |outputs: &[u32]| outputs.iter().position(|&output| output > 0);
                let outputs = automaton.outputs_below(&[&sides[..], &[values]].concat())?;
                outputs
                    .chunks(values)
                    .map(|row| label(row).map_or(UNKNOWN, |it| it as u32))
                    .collect()
            }
        };
        for (cell, _) in domain.outputs_below(&sides)?.iter().enumerate().filter(|(_, it)| **it > 0)
        {
            examples.labels[cell] = labels[cell];
        }
        Ok(examples)
    }

    pub fn heaps(&self) -> usize {
        self.sides.len()
    }

    pub fn side(&self) -> usize {
        self.sides.iter().copied().fold(1, usize::max)
    }

    pub fn cells(&self) -> usize {
        self.labels.len()
    }

    /// The point must be in the box.
    pub fn cell(&self, point: &Point) -> usize {
        self.sides.iter().zip(point).fold(0, |cell, (side, &size)| cell * side + usize::from(size))
    }

    pub fn label(&self, point: &Point) -> Option<u32> {
        let is_inside = self.sides.iter().zip(point).all(|(&side, &size)| usize::from(size) < side);
        is_inside.then(|| self.labels[self.cell(point)]).filter(|&label| label != UNKNOWN)
    }

    /// Those that have a label, with it.
    pub fn points(&self) -> impl Iterator<Item = (Point, u32)> {
        let all = self.labels.iter().scan(Point::default(), |point, &label| {
            let here = *point;
            for heap in (0..self.heaps()).rev() {
                point[heap] += 1;
                if usize::from(point[heap]) < self.sides[heap] {
                    break;
                }
                point[heap] = 0;
            }
            Some((here, label))
        });
        all.filter(|&(_, label)| label != UNKNOWN)
    }

    /// The numeration (t, 1), if the least P-position with a heap of 1 is (1, t + 1), as in the games that widen Wythoff's.
    pub fn numeration_of_first_pair(&self) -> Option<Numeration> {
        let is_lost = |size: &u8| self.label(&[1, u16::from(*size), 0, 0, 0, 0, 0, 0]) == Some(0);
        let partner =
            (0..=u8::MAX).find(is_lost).filter(|_| self.heaps() == 2 && !self.has_values)?;
        Numeration::new(&[partner.checked_sub(1)?, 1])
    }

    /// Whether the P-positions of two heaps lie along a few lines or curves.
    pub fn is_thin(&self) -> bool {
        self.heaps() == 2
            && self.labels.iter().filter(|&&label| label == 0).count() * CELLS_PER_THIN_POINT
                < self.cells()
    }

    /// What shows the periods of the table.
    pub fn repeats(&self) -> Repeats<'_> {
        let lost =
            self.points().filter(|&(_, label)| label == 0).map(|(point, _)| point).collect_vec();
        Repeats { examples: self, lost: some_of(&lost, POINTS_PER_TRANSLATION) }
    }
}

/// The translations that take P-positions to P-positions. They give a formula its slopes and its moduli.
pub struct Repeats<'r> {
    examples: &'r Examples<'r>,
    lost: Vec<Point>,
}

impl Repeats<'_> {
    /// Of two that do about as well, the shorter gets more.
    fn merit(&self, vector: &[i32]) -> f64 {
        self.share(vector) - COST_OF_LENGTH * f64::from(vector.iter().sum::<i32>())
    }

    pub fn is_exact(&self, vector: &[i32]) -> bool {
        let is_kept = |(point, label)| {
            self.examples.label(&moved(&point, vector)).is_none_or(|other| other == label)
        };
        self.examples.points().all(is_kept)
    }

    /// Of the P-positions, those that it takes to others.
    fn share(&self, vector: &[i32]) -> f64 {
        let labels = self
            .lost
            .iter()
            .filter_map(|point| self.examples.label(&moved(point, vector)))
            .collect_vec();
        labels.iter().filter(|&&label| label == 0).count() as f64 / labels.len().max(1) as f64
    }

    /// The least periods of stretches along one heap, where some share of them have one. A stretch is twice the longest period.
    pub fn periods(&self, heap: usize, longest: i32) -> Vec<i32> {
        let period = |point: &Point| {
            let label = |further: i32| {
                let mut moved = *point;
                moved[heap] += further as u16;
                self.examples.label(&moved)
            };
            let stretch = (0..2 * longest).map(label).collect::<Option<Vec<_>>>()?;
            (1..=longest)
                .find(|&length| stretch.ends_with(&stretch[..stretch.len() - length as usize]))
        };
        let periods = self.lost.iter().filter_map(period).ordered().dedup_with_count();
        periods
            .filter(|&(count, _)| count >= STRETCHES_OF_PERIOD)
            .map(|(_, period)| period)
            .collect()
    }

    /// Those that move several heaps, the best first.
    pub fn slanting(&self) -> Vec<Translation> {
        let heaps = self.examples.heaps();
        let longest: i32 = match heaps {
            2 => 16,
            3 => 6,
            4 => 2,
            _ => return Vec::new(),
        };
        let longest = longest.min(self.examples.side() as i32 / 4);
        let vectors = (0..heaps).map(|_| 0..=longest).multi_cartesian_product();
        let slanting = vectors.filter(|vector| vector.iter().filter(|&&gain| gain > 0).count() > 1);
        let ranked = slanting
            .map(|vector| (self.merit(&vector), vector))
            .ordered_by(|x, y| y.0.total_cmp(&x.0));

        let mut kept: Vec<Translation> = Vec::new();
        for (_, vector) in ranked.take_while(|(merit, _)| *merit >= LEAST_AGREEMENT) {
            let is_parallel = |other: &Translation| {
                vector.iter().zip(other).array_combinations().all(|[(x, u), (y, v)]| x * v == y * u)
            };
            if kept.len() < MOST_TRANSLATIONS && !kept.iter().any(is_parallel) {
                kept.push(vector);
            }
        }
        kept
    }
}

pub fn moved(point: &Point, vector: &[i32]) -> Point {
    let mut moved = *point;
    moved.iter_mut().zip(vector).for_each(|(size, &gain)| *size += gain as u16);
    moved
}

/// At most this many, spread evenly but with no period that a table could share.
pub fn some_of<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    const GOLDEN_FRACTION: u64 = 0x9e37_79b9_7f4a_7c15;
    if items.len() <= most {
        return items.to_vec();
    }
    let place =
        |turn: u64| (u128::from(turn.wrapping_mul(GOLDEN_FRACTION)) * items.len() as u128) >> 64;
    (0..most as u64).map(|turn| items[place(turn) as usize]).collect()
}
