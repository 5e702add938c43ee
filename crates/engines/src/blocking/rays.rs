//! A blocking game whose moves each take any multiple of one vector, as Wythoff's do.
//!
//! No two of the vectors are parallel, so the options of a position are the earlier positions on its lines, and none is on two.
//! The box is solved with its last heap fastest, and each line keeps a tally: how many of its positions so far have each value. A
//! vector is then a fixed distance d in that order, so the lines that are under way fit a ring of d tallies.

use std::ops::Range;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_games::expression::Quantity;
use grundy_games::game::Cone;
use grundy_planner::{Context, Engine, Region, Sink, Tabulation};
use itertools::{Itertools, iproduct};

const SECONDS_PER_LINE: f64 = 2e-9;
const SECONDS_PER_COUNT: f64 = 1e-10;
pub const PAGE: u64 = 512;
const CELLS_AT_ONCE: usize = 256;
/// The counts of this many values are added up at once.
const VALUES_AT_ONCE: usize = 32;

pub struct Rays {
    pub vectors: Vec<Vec<u64>>,
    forbidden: u32,
    /// The values that a tally counts. For outcomes that is only 0.
    pub width: u64,
}

/// Two threads' rings share no cache line.
#[repr(align(128))]
pub struct Ring<'r> {
    pub vector: &'r [u64],
    pub is_along_row: bool,
    pub tallies: Vec<u32>,
    /// Where that of the present position's line starts.
    pub place: usize,
    /// In the present row, the lines of the sizes below this begin there.
    pub begin_below: u64,
}

impl Rays {
    pub fn for_task(context: &Context, task: &Tabulation) -> Option<Self> {
        let (game, forbidden) =
            task.shape.ruleset().filter(|_| context.shortcuts)?.blocked_game()?;
        let ends = task.region.ends();
        Region::checked(ends.iter().map(|&end| 0..end).collect())?;
        let cones = game.taken_apart(&|_| false).cones(&ends)?;
        let vector = |cone: Cone| {
            cone.is_closed().then(|| cone.generators.into_iter().exactly_one().ok())?
        };
        let vectors: Vec<_> = cones.into_iter().map(vector).collect::<Option<_>>()?;
        let are_parallel = |[x, y]: [&Vec<u64>; 2]| {
            let cross = |i: usize, j: usize| u128::from(x[i]) * u128::from(y[j]);
            iproduct!(0..x.len(), 0..x.len()).all(|(i, j)| cross(i, j) == cross(j, i))
        };
        let longest_line = |vector: &Vec<u64>| {
            vector.iter().zip(&ends).filter_map(|(&amount, end)| end.checked_div(amount)).min()
        };
        let options = vectors.iter().flat_map(longest_line).fold(0, u64::saturating_add);
        let width = match task.quantity {
            Quantity::Outcome => 1,
            _ => (options / (u64::from(forbidden) + 1) + 1).next_multiple_of(VALUES_AT_ONCE as u64),
        };
        let fits = options < 1 << 31 && !vectors.iter().array_combinations().any(are_parallel);
        fits.then_some(Self { vectors, forbidden, width })
    }

    /// Goes on through these sizes of the last heap, and notes those of the P-positions.
    ///
    /// The lines that cross the row are added up for many cells at once. No cell is P where those alone have too many P-positions, and
    /// that is nearly everywhere.
    #[inline(always)]
    pub fn find_lost(&self, rings: &mut [Ring], sizes: Range<u64>, lost: &mut Vec<u64>) {
        let mut first = sizes.start;
        while first < sizes.end {
            let room = |ring: &Ring| {
                if ring.is_along_row { usize::MAX } else { ring.tallies.len() - ring.place }
            };
            let length = rings
                .iter()
                .map(room)
                .fold(CELLS_AT_ONCE.min((sizes.end - first) as usize), usize::min);
            let mut counts = [0; CELLS_AT_ONCE];
            let counts = &mut counts[..length];
            let mut in_row = 0;
            for ring in rings.iter_mut() {
                let begun = ring.begin_below.saturating_sub(first).min(length as u64) as usize;
                if ring.is_along_row {
                    (0..begun).for_each(|cell| *ring.tally_at(cell) = 0);
                    in_row = if ring.tallies.len() == 1 { ring.tallies[0] } else { 0 };
                    continue;
                }
                let tallies = &mut ring.tallies[ring.place..][..length];
                if begun > 0 {
                    tallies[..begun].fill(0);
                }
                counts.iter_mut().zip(tallies).for_each(|(count, tally)| *count += *tally);
            }
            if counts.iter().fold(u32::MAX, |least, &count| least.min(count)) + in_row
                <= self.forbidden
            {
                for cell in (0..length).filter(|&cell| counts[cell] <= self.forbidden) {
                    if rings.iter_mut().map(|ring| *ring.tally_at(cell)).sum::<u32>()
                        <= self.forbidden
                    {
                        rings.iter_mut().for_each(|ring| *ring.tally_at(cell) += 1);
                        lost.push(first + cell as u64);
                    }
                }
            }
            rings.iter_mut().for_each(|ring| ring.advance(length));
            first += length as u64;
        }
    }

    #[inline(always)]
    pub fn next_value(&self, rings: &mut [Ring], size: u64) -> u32 {
        let width = self.width as usize;
        for ring in rings.iter_mut().filter(|ring| size < ring.begin_below) {
            ring.tallies[ring.place..][..width].fill(0);
        }
        let least_rare = |first: usize| {
            let mut counts = [0; VALUES_AT_ONCE];
            for ring in rings.iter() {
                let tally = &ring.tallies[ring.place + first..][..VALUES_AT_ONCE];
                counts.iter_mut().zip(tally).for_each(|(count, on_line)| *count += on_line);
            }
            let is_rare = |count: &u32| *count <= self.forbidden;
            let has_rare = counts.iter().fold(false, |so_far, count| so_far | is_rare(count));
            has_rare.then(|| counts.iter().position(is_rare))?.map(|place| first + place)
        };
        let value = (0..width).step_by(VALUES_AT_ONCE).find_map(least_rare);
        let value = value.expect("the options are too few to fill a tally");
        for ring in rings {
            ring.tallies[ring.place + value] += 1;
            ring.advance(width);
        }
        value as u32
    }
}

impl Ring<'_> {
    /// Goes on through the cells of a margin, whose tallies these are.
    pub fn take_over(&mut self, margin: &[u32]) {
        let (before, after) = self.tallies.split_at_mut(self.place);
        after.iter_mut().chain(before).zip(margin).for_each(|(tally, &given)| *tally = given);
        self.advance(margin.len());
    }

    /// Appends the last so many counts.
    pub fn hand_on(&self, counts: usize, margins: &mut Vec<u32>) {
        let (newer, older) = self.tallies.split_at(self.place);
        margins.extend(&older[older.len() - counts.saturating_sub(newer.len())..]);
        margins.extend(&newer[newer.len().saturating_sub(counts)..]);
    }

    #[inline(always)]
    fn place_after(&self, tallies: usize) -> usize {
        match self.place + tallies {
            place if place < self.tallies.len() => place,
            _ if self.tallies.len() == 1 => 0,
            place => place % self.tallies.len(),
        }
    }

    /// For outcomes, that of the position so many cells on.
    #[inline(always)]
    fn tally_at(&mut self, cell: usize) -> &mut u32 {
        let place = self.place_after(cell);
        &mut self.tallies[place]
    }

    #[inline(always)]
    fn advance(&mut self, tallies: usize) {
        self.place = self.place_after(tallies);
    }
}

pub fn distance(whole: &Region, vector: &[u64]) -> u64 {
    whole.strides().iter().zip(vector).map(|(stride, amount)| stride * amount).sum()
}

impl Engine for Rays {
    fn name(&self, _: &Context) -> &'static str {
        super::NAME
    }

    fn cost(&self, _: &Context, task: &Tabulation) -> Cost {
        let whole = Region::from_sides(&task.region.ends());
        let per_line = match self.width {
            1 if task.region.0.last().is_some_and(|row| row.end > PAGE) => SECONDS_PER_COUNT,
            width => SECONDS_PER_LINE + SECONDS_PER_COUNT * width as f64 / 3.0,
        };
        let lines: f64 = self.vectors.iter().map(|vector| distance(&whole, vector) as f64).sum();
        Cost {
            seconds: whole.cells() as f64 * self.vectors.len().max(1) as f64 * per_line,
            bytes: lines * self.width as f64 * size_of::<u32>() as f64,
        }
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        self.solve(context, task, sink)
    }

    fn page_sides(&self, task: &Tabulation) -> Vec<u64> {
        std::iter::repeat_n(1, task.region.0.len() - 1).chain([PAGE]).collect()
    }
}
