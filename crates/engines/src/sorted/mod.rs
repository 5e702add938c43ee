//! The values or outcomes of a symmetric game, on its sorted positions alone.
//!
//! A game is *symmetric* if any order of its heaps plays alike. Then only one in up to n! positions of a cube need be
//! solved. They are gone through by their greatest heap, then by the next, and so on. A move only lowers heaps, and so leads
//! to an earlier position, once that is sorted.
//!
//! A move is one of a few vectors, or takes any amount equally from some heaps, and so runs along a *line*. When a position
//! is solved, the points below it on its line have been, and those above it have not. So each line keeps the set of its
//! values so far. Lines that differ only in the order of the heaps share one set. A move that lowers several heaps
//! by any amounts is answered in the same way by [`Corners`].

mod by_options;
mod corners;
mod ranks;
mod table;
pub mod tuning;

use std::collections::BTreeSet;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::order::Ordered;
use grundy_games::expression::Quantity;
use grundy_games::game::{Cone, Convention, Shape};
use grundy_planner::{Context, Need, OFFSET_LIMIT, Offer, Offers, Session, Task, solved_at};
use itertools::Itertools;

use self::by_options::ByOptions;
use self::corners::{Corners, Lowering, unite};
use self::ranks::Ranks;
use self::table::SortedTable;

const NAME: &str = "sorted";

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

struct Sorted {
    heaps: usize,
    side: u64,
    vectors: Vec<Vec<u64>>,
    directions: Vec<Direction>,
    corners: Vec<Corners>,
    /// Those of the lines, and then those of the corners.
    sets: f64,
    convention: Convention,
    /// For outcomes, every value but 0 counts as 1.
    greatest: u64,
    is_of_outcomes: bool,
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

fn are_symmetric(cones: &[Cone]) -> bool {
    let is_among = |image: &Cone| {
        cones.iter().any(|cone| {
            cone.generators == image.generators && cone.apexes.is_superset(&image.apexes)
        })
    };
    let heaps = cones.iter().flat_map(|cone| &cone.apexes).map(Vec::len).next().unwrap_or(0);
    cones.iter().cartesian_product(1..heaps).all(|(cone, heap)| {
        is_among(&cone.mapped(|vector| {
            let mut swapped = vector.clone();
            swapped.swap(heap - 1, heap);
            swapped
        }))
    })
}

/// For a cone that lowers several heaps by any amounts: how many and how, and a 1 for each of them.
fn free_heaps(cone: &Cone) -> Option<((usize, Lowering), Vec<u64>)> {
    let are_units = cone.generators.iter().all(|generator| generator.iter().sum::<u64>() == 1);
    let add = |sum: Vec<u64>, generator: Vec<u64>| {
        sum.iter().zip(generator).map(|(x, y)| x + y).collect()
    };
    let ones = cone.generators.iter().cloned().reduce(add).filter(|_| are_units)?;
    let lowering = match cone.apexes.iter().exactly_one() {
        _ if cone.is_closed() => Lowering::Some,
        Ok(apex) if *apex == ones => Lowering::All,
        _ => return None,
    };
    Some(((cone.generators.len(), lowering), ones))
}

/// This engine as a strategy. A checkpoint is of the whole box.
pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let is_wanted = matches!(task.need, Need::Ragged(_))
        && context.has_theory()
        && context.checkpoints.is_none();
    let Some(ends) = task.leaf.region().ok().filter(|_| is_wanted).map(|region| region.ends())
    else {
        return Vec::new();
    };
    let shape = &task.leaf.shape;
    let side = ends.iter().copied().fold(1, u64::max);
    let offer = match Sorted::of(context, shape, ends.len(), side, task.quantity) {
        Some(sorted) => {
            Some(Offer::sure(NAME, sorted.cost(), move |_| solved_at(sorted.run(context)?)))
        }
        None => ByOptions::of(context, shape, ends.len(), side, task.quantity).map(|sorted| {
            Offer::sure(NAME, sorted.cost(), move |_| solved_at(sorted.run(context)?))
        }),
    };
    let mut offers = Vec::from_iter(offer);
    offers.iter_mut().for_each(|offer| offer.likely_seconds /= tuning::ALLOWANCE);
    offers
}

impl Sorted {
    /// For a cube of this side. `shape` is a normal form, in a position of `heaps` heaps.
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
        let (lines, others): (Vec<_>, Vec<_>) = cones.into_iter().partition(is_line);
        let (free, finite): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|cone| free_heaps(cone).is_some());
        let free = free.iter().filter_map(free_heaps).into_group_map();
        let free = free.into_iter().ordered_by_key(|&(kind, _)| kind);
        let (kinds_of_free, free): (Vec<_>, Vec<BTreeSet<_>>) =
            free.map(|(kind, heaps)| (kind, heaps.into_iter().collect())).unzip();
        let is_finite = finite.iter().all(|cone| cone.generators.is_empty());
        let [steps, vectors] = [lines, finite]
            .map(|cones| cones.into_iter().flat_map(|cone| cone.apexes).collect::<BTreeSet<_>>());
        if !is_finite
            || !is_symmetric(&steps)
            || !is_symmetric(&vectors)
            || !free.iter().all(is_symmetric)
        {
            return None;
        }
        let lowered_by =
            |step: &Vec<u64>| step.iter().positions(|&amount| amount > 0).collect_vec();
        let lines_of =
            |lowered: usize| Ranks::count(lowered - 1, side) * Ranks::count(heaps - lowered, side);
        let kinds = steps.iter().map(|step| lowered_by(step).len()).ordered().dedup().collect_vec();
        let direction = |step| {
            let lowered = lowered_by(step);
            let earlier = kinds.iter().take_while(|&&kind| kind < lowered.len());
            Direction {
                others: (0..heaps).filter(|heap| !lowered.contains(heap)).collect(),
                first_line: earlier.copied().map(lines_of).sum::<f64>() as usize,
                ways_of_others: Ranks::count(heaps - lowered.len(), side) as usize,
                lowered,
            }
        };
        let is_of_outcomes = *quantity == Quantity::Outcome;
        let options = if free.is_empty() {
            vectors.len() as u64 + steps.len() as u64 * side
        } else {
            u64::MAX
        };
        let greatest = if is_of_outcomes { 1 } else { options.min(heaps as u64 * side).max(1) };
        let mut sets: f64 = kinds.iter().copied().map(lines_of).sum();
        let mut corners = Vec::new();
        for (lowered, lowering) in kinds_of_free {
            corners.push(Corners::new(heaps, side, lowered, lowering, sets as usize));
            sets += Corners::sets(heaps, side, lowered);
        }
        (greatest < OFFSET_LIMIT && sets < MOST_POSITIONS).then(|| Self {
            heaps,
            side,
            // Those that lower the least heap come first, since the next position has them in the cache.
            directions: steps
                .iter()
                .rev()
                .ordered_by_key(|step| step.iter().sum::<u64>())
                .map(direction)
                .collect(),
            vectors: vectors.into_iter().collect(),
            corners,
            sets,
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

    fn bytes_of_sets(&self) -> f64 {
        self.sets * (self.words() * size_of::<u64>()) as f64
    }

    pub fn cost(&self) -> Cost {
        let per_term = self.heaps as f64 * tuning::SECONDS_PER_HEAP;
        let per_line = per_term / 2.0 + self.words() as f64 * tuning::SECONDS_PER_WORD;
        let sets_read =
            self.directions.len() + self.corners.iter().map(Corners::terms).sum::<usize>();
        let seconds = self.vectors.len() as f64 * per_term + sets_read as f64 * per_line;
        Cost {
            seconds: self.positions() * seconds,
            bytes: self.positions() * self.width() as f64 + self.bytes_of_sets(),
        }
    }

    pub fn run(&self, context: &Context) -> Result<SortedTable> {
        let count = self.positions() as usize;
        let width = self.width();
        context.budget.spend(count * width)?;
        let mut charge = context.budget.charge();
        charge.add(self.bytes_of_sets() as usize)?;
        let mut table = SortedTable::new(self.heaps, self.side, width);
        let mut sets = Sets {
            words: vec![0; self.sets as usize * self.words()],
            through: Vec::new(),
            seen: vec![0; self.words()],
        };
        let mut sizes = Sizes::default();
        let position = &mut sizes[..self.heaps];
        for rank in 0..count {
            if rank % tuning::POSITIONS_PER_REPORT == 0 {
                context.report("solving sorted positions", Some(rank as f64 / count as f64))?;
            }
            let result = if self.is_of_outcomes && self.corners.is_empty() {
                self.outcome(&table, &mut sets, position)
            } else {
                self.value(&table, &mut sets, position)
            };
            table.set(rank, result);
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
                && !self.corners.iter().any(|corners| corners.has_move(position))
                && self.by_vectors(table, position).next().is_none()
        };
        usize::from(self.convention == Convention::Misere && is_ended())
    }

    #[inline(always)]
    fn outcome(&self, table: &SortedTable, sets: &mut Sets, position: &[u32]) -> usize {
        let mut through =
            self.directions.iter().map(|direction| Self::line(direction, &table.ranks, position));
        if through.clone().any(|line| sets.words[line] != 0)
            || self.by_vectors(table, position).any(|outcome| outcome == 0)
            || self.value_without_zero(table, position) == 1
        {
            return 1;
        }
        through.by_ref().for_each(|line| sets.words[line] = 1);
        0
    }

    #[inline(always)]
    fn value(&self, table: &SortedTable, sets: &mut Sets, position: &[u32]) -> usize {
        let Sets { words: sets, through, seen } = sets;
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
        through.iter().for_each(|&start| unite(seen, &sets[start..]));
        for corners in &self.corners {
            corners.gather(&table.ranks, position, (sets, words), seen, through);
        }
        let word = seen
            .iter()
            .position(|&word| word != u64::MAX)
            .expect("a set has room for the greatest value");
        let value = match word * WORD_BITS + seen[word].trailing_ones() as usize {
            0 => self.value_without_zero(table, position),
            mex if self.is_of_outcomes => mex.min(1),
            mex => mex,
        };
        through
            .iter()
            .for_each(|start| sets[start + value / WORD_BITS] |= 1 << (value % WORD_BITS));
        value
    }
}

struct Sets {
    /// End to end.
    words: Vec<u64>,
    /// Where those of the present position start, and their union.
    through: Vec<usize>,
    seen: Vec<u64>,
}
