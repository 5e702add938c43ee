//! The values or outcomes of a symmetric game, on its sorted positions alone.
//!
//! A game is *symmetric* if any order of its heaps plays alike. Then only one in up to n! positions of a cube need be
//! solved. They are gone through by their greatest heap, then by the next, and so on. A move only lowers heaps, and so leads
//! to an earlier position, once that is sorted.
//!
//! A move is one of a few vectors, or takes any amount equally from some heaps, and so runs along a *line*. When a position
//! is solved, the points below it on its line have been, and those above it have not. So each line keeps the set of its
//! values so far. Lines that differ only in the order of the heaps share one set.

mod ranks;

use std::collections::BTreeSet;

use itertools::Itertools;

use self::ranks::Ranks;
use super::tuning::sorted as tuning;
use super::{Context, Cost, OFFSET_LIMIT, PerHeap, Region};
use crate::error::Result;
use crate::expression::Quantity;
use crate::game::{Cone, Convention, Shape};

/// With more, a cube has too few positions, or a game too many vectors, to matter.
const MOST_HEAPS: usize = 16;
const WORD_BITS: usize = u64::BITS as usize;
/// No memory holds more.
const MOST_POSITIONS: f64 = 1e13;

type Sizes = [u32; MOST_HEAPS];

/// The lines along which these heaps lose tokens equally.
struct Direction {
    lowered: Vec<usize>,
    others: Vec<usize>,
    /// The number of the first line of all directions that lower as many heaps, and how many ways there are for the others.
    first_line: usize,
    ways_of_others: usize,
}

pub struct Sorted {
    heaps: usize,
    side: u64,
    vectors: Vec<Vec<u64>>,
    directions: Vec<Direction>,
    lines: f64,
    convention: Convention,
    /// For outcomes, every value but 0 counts as 1.
    greatest: u64,
    is_of_outcomes: bool,
}

/// The results, in as few bytes as they fit.
pub struct SortedTable {
    heaps: usize,
    side: u64,
    ranks: Ranks,
    width: usize,
    bytes: Vec<u8>,
    pub greatest: u64,
}

impl SortedTable {
    pub fn holds(&self, region: &Region) -> bool {
        region.0.iter().all(|range| range.end <= self.side)
    }

    /// At a position in any order. None if it lies outside the cube.
    #[inline]
    pub fn get(&self, position: impl Iterator<Item = u64>) -> Option<u64> {
        let mut sizes = Sizes::default();
        for (place, size) in position.enumerate() {
            insert(&mut sizes[..=place], Some(size).filter(|&size| size < self.side)? as u32);
        }
        Some(self.at(self.ranks.of(sizes[..self.heaps].iter().copied())) as u64)
    }

    #[inline(always)]
    fn at(&self, rank: usize) -> usize {
        let bytes = self.bytes[rank * self.width..][..self.width].iter();
        bytes.rev().fold(0, |number, &byte| number << u8::BITS | usize::from(byte))
    }
}

/// Puts a size among those before the last place, which rise.
#[inline(always)]
fn insert(sizes: &mut [u32], size: u32) {
    let mut place = sizes.len() - 1;
    while place > 0 && sizes[place - 1] > size {
        sizes[place] = sizes[place - 1];
        place -= 1;
    }
    sizes[place] = size;
}

/// Swaps of neighbouring heaps make every order.
fn is_symmetric(vectors: &BTreeSet<Vec<u64>>) -> bool {
    vectors.iter().all(|vector| {
        (1..vector.len()).all(|heap| {
            let mut swapped = vector.clone();
            swapped.swap(heap - 1, heap);
            vectors.contains(&swapped)
        })
    })
}

impl Sorted {
    /// For a cube of this side. `shape` is a normal form, in a position of so many heaps.
    pub fn of(
        context: &Context,
        shape: &Shape,
        heaps: usize,
        side: u64,
        quantity: &Quantity,
    ) -> Option<Self> {
        let is_possible = (2..=MOST_HEAPS).contains(&heaps)
            && shape.groups().len() == heaps
            && matches!(quantity, Quantity::Value | Quantity::Outcome)
            && Ranks::count(heaps, side) < MOST_POSITIONS;
        let cones = is_possible.then(|| shape.cones(&vec![side; heaps]))??;
        let is_line = |cone: &Cone| {
            cone.is_closed()
                && cone.generators.len() == 1
                && cone.generators.iter().flatten().all(|&amount| amount <= 1)
        };
        let (lines, finite): (Vec<_>, Vec<_>) = cones.into_iter().partition(is_line);
        let is_finite = finite.iter().all(|cone| cone.generators.is_empty());
        let [steps, vectors] = [lines, finite]
            .map(|cones| cones.into_iter().flat_map(|cone| cone.apexes).collect::<BTreeSet<_>>());
        if !is_finite || !is_symmetric(&steps) || !is_symmetric(&vectors) {
            return None;
        }
        let lowered_by =
            |step: &Vec<u64>| step.iter().positions(|&amount| amount > 0).collect_vec();
        let lines_of =
            |lowered: usize| Ranks::count(lowered - 1, side) * Ranks::count(heaps - lowered, side);
        let kinds: BTreeSet<_> = steps.iter().map(|step| lowered_by(step).len()).collect();
        let direction = |step| {
            let lowered = lowered_by(step);
            Direction {
                others: (0..heaps).filter(|heap| !lowered.contains(heap)).collect(),
                first_line: kinds.range(..lowered.len()).copied().map(lines_of).sum::<f64>()
                    as usize,
                ways_of_others: Ranks::count(heaps - lowered.len(), side) as usize,
                lowered,
            }
        };
        let is_of_outcomes = *quantity == Quantity::Outcome;
        let options = vectors.len() as u64 + steps.len() as u64 * side;
        let greatest = if is_of_outcomes { 1 } else { options.min(heaps as u64 * side).max(1) };
        let lines = kinds.iter().copied().map(lines_of).sum();
        (greatest < OFFSET_LIMIT && lines < MOST_POSITIONS).then(|| Self {
            heaps,
            side,
            // Those that lower the least heap come first, since the next position has them in the cache.
            directions: steps
                .iter()
                .rev()
                .sorted_by_key(|step| step.iter().sum::<u64>())
                .map(direction)
                .collect(),
            vectors: vectors.into_iter().collect(),
            lines,
            convention: context.convention,
            greatest,
            is_of_outcomes,
        })
    }

    pub fn positions(&self) -> f64 {
        Ranks::count(self.heaps, self.side)
    }

    fn words(&self) -> usize {
        self.greatest as usize / WORD_BITS + 1
    }

    fn width(&self) -> usize {
        (self.greatest.ilog2() / u8::BITS) as usize + 1
    }

    fn bytes_of_lines(&self) -> f64 {
        self.lines * (self.words() * size_of::<u64>()) as f64
    }

    pub fn cost(&self) -> Cost {
        let per_term = self.heaps as f64 * tuning::SECONDS_PER_HEAP;
        let per_line = per_term / 2.0 + self.words() as f64 * tuning::SECONDS_PER_WORD;
        let seconds =
            self.vectors.len() as f64 * per_term + self.directions.len() as f64 * per_line;
        Cost {
            seconds: self.positions() * seconds,
            bytes: self.positions() * self.width() as f64 + self.bytes_of_lines(),
        }
    }

    pub fn run(&self, context: &Context) -> Result<SortedTable> {
        let count = self.positions() as usize;
        let width = self.width();
        context.budget.spend(count * width)?;
        let mut charge = context.budget.charge();
        charge.add(self.bytes_of_lines() as usize)?;
        let ranks = Ranks::new(self.heaps, self.side);
        let mut table = SortedTable {
            heaps: self.heaps,
            side: self.side,
            ranks,
            width,
            bytes: vec![0; count * width],
            greatest: 0,
        };
        let mut lines = Lines {
            sets: vec![0; self.lines as usize * self.words()],
            through: PerHeap::new(),
            seen: vec![0; self.words()],
        };
        let mut sizes = Sizes::default();
        let position = &mut sizes[..self.heaps];
        for rank in 0..count {
            if rank % tuning::POSITIONS_PER_REPORT == 0 {
                context.report("solving sorted positions", Some(rank as f64 / count as f64))?;
            }
            let result = if self.is_of_outcomes {
                self.outcome(&table, &mut lines, position)
            } else {
                self.value(&table, &mut lines, position)
            };
            table.greatest = table.greatest.max(result as u64);
            table.bytes[rank * width..][..width]
                .iter_mut()
                .zip(result.to_le_bytes())
                .for_each(|(byte, of_result)| *byte = of_result);
            Ranks::advance(position);
        }
        Ok(table)
    }

    /// The result at each option by one of the vectors.
    #[inline(always)]
    fn by_vectors<'s>(
        &'s self,
        table: &'s SortedTable,
        position: &'s [u32],
    ) -> impl Iterator<Item = usize> + 's {
        let left = |vector: &'s Vec<u64>| {
            position.iter().zip(vector).map(|(&size, &taken)| u64::from(size).wrapping_sub(taken))
        };
        self.vectors
            .iter()
            .filter_map(move |vector| table.get(left(vector)))
            .map(|result| result as usize)
    }

    /// A line is known by its lowest point, at which the least of the lowered heaps is 0.
    #[inline(always)]
    fn line(direction: &Direction, ranks: &Ranks, position: &[u32]) -> usize {
        let least = position[direction.lowered[0]];
        let lowered = ranks.of(direction.lowered[1..].iter().map(|&heap| position[heap] - least));
        direction.first_line
            + lowered * direction.ways_of_others
            + ranks.of(direction.others.iter().map(|&heap| position[heap]))
    }

    /// Of a position at which no option has been found to have the value 0.
    fn value_without_zero(&self, table: &SortedTable, position: &[u32]) -> usize {
        let is_ended = || {
            self.directions.iter().all(|direction| position[direction.lowered[0]] == 0)
                && self.by_vectors(table, position).next().is_none()
        };
        usize::from(self.convention == Convention::Misere && is_ended())
    }

    #[inline(always)]
    fn outcome(&self, table: &SortedTable, lines: &mut Lines, position: &[u32]) -> usize {
        let mut through =
            self.directions.iter().map(|direction| Self::line(direction, &table.ranks, position));
        if through.clone().any(|line| lines.sets[line] != 0)
            || self.by_vectors(table, position).any(|outcome| outcome == 0)
            || self.value_without_zero(table, position) == 1
        {
            return 1;
        }
        through.by_ref().for_each(|line| lines.sets[line] = 1);
        0
    }

    #[inline(always)]
    fn value(&self, table: &SortedTable, lines: &mut Lines, position: &[u32]) -> usize {
        let Lines { sets, through, seen } = lines;
        let words = seen.len();
        through.clear();
        through.extend(
            self.directions
                .iter()
                .map(|direction| Self::line(direction, &table.ranks, position) * words),
        );
        // No value is above the sum of the heaps, save for the 1 of misère play.
        let needed = words.min((position.iter().sum::<u32>() as usize + 1) / WORD_BITS + 1);
        let seen = &mut seen[..needed];
        seen.fill(0);
        self.by_vectors(table, position)
            .for_each(|value| seen[value / WORD_BITS] |= 1 << (value % WORD_BITS));
        for &start in &*through {
            seen.iter_mut().zip(&sets[start..]).for_each(|(word, of_line)| *word |= of_line);
        }
        let word = seen
            .iter()
            .position(|&word| word != u64::MAX)
            .expect("a set has room for the greatest value");
        let value = match word * WORD_BITS + seen[word].trailing_ones() as usize {
            0 => self.value_without_zero(table, position),
            mex => mex,
        };
        through
            .iter()
            .for_each(|start| sets[start + value / WORD_BITS] |= 1 << (value % WORD_BITS));
        value
    }
}

struct Lines {
    /// End to end.
    sets: Vec<u64>,
    /// Where those of the present position start, and their union.
    through: PerHeap<usize>,
    seen: Vec<u64>,
}
