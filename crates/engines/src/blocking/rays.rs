//! A blocking game whose moves each take any multiple of one vector, as Wythoff's do.
//!
//! No two of the vectors are parallel, so the options of a position are the earlier positions on its lines, and none is on two.
//! The box is solved with its last heap fastest, and each line keeps a tally: how many of its positions so far have each value. A
//! vector is then a fixed distance d in that order, so the lines that are under way fit a ring of d tallies.

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_games::expression::Quantity;
use grundy_games::game::Cone;
use grundy_planner::{Block, Context, Engine, Region, Sink, Tabulation};
use itertools::{Itertools, iproduct};

const SECONDS_PER_LINE: f64 = 2e-9;
const SECONDS_PER_COUNT: f64 = 1e-10;
const PAGE: u64 = 512;
/// The counts of this many values are added up at once.
const VALUES_AT_ONCE: usize = 32;

pub struct Rays {
    vectors: Vec<Vec<u64>>,
    forbidden: u32,
    /// The values that a tally counts. For outcomes that is only 0.
    width: u64,
}

struct Ring<'r> {
    vector: &'r [u64],
    tallies: Vec<u32>,
    /// Where that of the present position's line starts.
    place: usize,
    /// In the present row, the lines of the sizes below this begin there.
    begin_below: u64,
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

    fn solve(&self, context: &Context, wanted: &Region, sink: &dyn Sink) -> Result<()> {
        let whole = Region::from_sides(&wanted.ends());
        let (width, last) = (self.width as usize, whole.0.len() - 1);
        let mut charge = context.budget.charge();
        let mut rings = Vec::new();
        for vector in &self.vectors {
            let mut tallies = Vec::new();
            charge.lengthen(&mut tallies, distance(&whole, vector) as usize * width)?;
            rings.push(Ring { vector, tallies, place: 0, begin_below: 0 });
        }
        let sides = pages_of(last + 1);
        let pages = whole.pages(&sides);
        let mut results = Vec::new();
        let mut done = 0;
        pages.try_for_each(|page| {
            let page = whole.page(page, &sides);
            for ring in &mut rings {
                let has_room = (0..last).all(|heap| page.0[heap].start >= ring.vector[heap]);
                ring.begin_below = if has_room { ring.vector[last] } else { u64::MAX };
            }
            results.clear();
            let sizes = page.0[last].clone();
            match self.width {
                1 => results.extend(sizes.map(|size| self.next_outcome(&mut rings, size))),
                _ => results.extend(sizes.map(|size| self.next_value(&mut rings, size))),
            }
            let block = Block { strides: page.strides(), region: page, base: 0, offsets: &results };
            block.clipped(wanted).map_or(Ok(()), |block| sink.block(&block))?;
            done += 1;
            context.report("counting options", Some(done as f64 / pages.cells() as f64))
        })
    }

    /// Of the next position, whose last heap has this size.
    #[inline(always)]
    fn next_outcome(&self, rings: &mut [Ring], size: u64) -> u32 {
        let mut count = 0;
        for ring in rings.iter_mut() {
            let tally = &mut ring.tallies[ring.place];
            *tally *= u32::from(size >= ring.begin_below);
            count += *tally;
        }
        let is_lost = count <= self.forbidden;
        for ring in rings {
            ring.tallies[ring.place] += u32::from(is_lost);
            ring.advance(1);
        }
        u32::from(!is_lost)
    }

    #[inline(always)]
    fn next_value(&self, rings: &mut [Ring], size: u64) -> u32 {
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
    #[inline(always)]
    fn advance(&mut self, width: usize) {
        self.place += width;
        if self.place == self.tallies.len() {
            self.place = 0;
        }
    }
}

fn distance(whole: &Region, vector: &[u64]) -> u64 {
    whole.strides().iter().zip(vector).map(|(stride, amount)| stride * amount).sum()
}

fn pages_of(heaps: usize) -> Vec<u64> {
    std::iter::repeat_n(1, heaps - 1).chain([PAGE]).collect()
}

impl Engine for Rays {
    fn name(&self, _: &Context) -> &'static str {
        super::NAME
    }

    fn cost(&self, _: &Context, task: &Tabulation) -> Cost {
        let whole = Region::from_sides(&task.region.ends());
        let per_line = SECONDS_PER_LINE + SECONDS_PER_COUNT * self.width as f64 / 3.0;
        let lines: f64 = self.vectors.iter().map(|vector| distance(&whole, vector) as f64).sum();
        Cost {
            seconds: whole.cells() as f64 * self.vectors.len().max(1) as f64 * per_line,
            bytes: lines * self.width as f64 * size_of::<u32>() as f64,
        }
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        self.solve(context, &task.region, sink)
    }

    fn page_sides(&self, task: &Tabulation) -> Vec<u64> {
        pages_of(task.region.0.len())
    }
}
