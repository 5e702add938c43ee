//! What the options of a few positions show of a game. It decides only how quickly the game is solved.

use std::cmp::Reverse;
use std::ops::Range;

use grundy_base::budget::Budget;
use grundy_base::error::{ErrorKind, Result};
use grundy_base::order::Ordered;
use grundy_games::expression::{Form, Linear};
use grundy_games::game::rulesets::{Fan, RowVisitor};
use grundy_planner::Region;
use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use super::moves::{Lister, Moves};
use super::tuning;
use crate::weighted_sum::WeightedSum;

/// It keeps a bound from an overflow anywhere in a box that can be laid out.
const STEEPEST_BOUND: i64 = 1 << 10;

pub struct Sample {
    /// If there is one, it stands for its heap in all that follows.
    pub sum: Option<WeightedSum>,
    /// The heaps, the slowest first, in an order that puts every option before its position.
    pub order: Vec<usize>,
    /// The steps of long runs that come again and again. Each leads to later positions.
    pub steps: Vec<Vec<i64>>,
    /// One more than the greatest size that each heap has at a wanted position, or at an option of one.
    pub ends: Vec<u64>,
    /// The most that a move was seen to take from each heap.
    pub falls: Vec<u64>,
    /// Those of the given bounds that no move was seen to cross, and the share of the box within them.
    pub bounds: Vec<Linear>,
    pub share: f64,
    /// The rest are means for a position. The turns are those that it takes to list its options.
    pub turns: f64,
    /// What each further cell of a row adds to them. It is next to nothing where one trace covers many.
    pub turns_per_cell: f64,
    /// The same, where the row is listed in strands.
    pub turns_per_cell_of_strand: f64,
    pub fans: f64,
    pub options: f64,
    /// Those that a condition picks from a run.
    pub picked: f64,
    /// Those that lie along none of the steps, with each piece counted.
    pub visited_options: f64,
}

impl Sample {
    /// None if no order will do.
    pub fn of(budget: &Budget, moves: Moves, wanted: &Region, bounds: &[Linear]) -> Option<Self> {
        if let Some(sample) = Self::in_order(budget, &moves, wanted, bounds) {
            return Some(sample);
        }
        let (sum, around) = WeightedSum::for_moves(budget, &moves, wanted)?;
        let has_position = sum.form(&Linear::unknown(sum.replaced, wanted.0.len()));
        let sample = Self::in_order(budget, &moves.summed(Some(&sum)), &around, &[has_position])?;
        Some(Self { sum: Some(sum), ends: around.ends(), ..sample })
    }

    fn in_order(
        budget: &Budget,
        moves: &Moves,
        wanted: &Region,
        bounds: &[Linear],
    ) -> Option<Self> {
        let below = Region::from_sides(&wanted.ends());
        let mut lister = moves.lister(budget);
        let is_gentle =
            |bound: &&Linear| bound.slopes.iter().all(|slope| slope.abs() <= STEEPEST_BOUND);
        let mut seen = Seen {
            ends: wanted.ends(),
            falls: vec![0; wanted.0.len()],
            bounds: bounds.iter().filter(is_gentle).cloned().collect(),
            ..Seen::default()
        };
        let mut ends = wanted.ends();
        let mut turns = 0.0;
        for number in 0..tuning::SAMPLES {
            let position = sampled_position(wanted, number);
            seen.position = position.iter().map(|size| size.start).collect();
            turns += turns_to_list(&mut lister, &position, 0..1, &mut seen)?;
            if number < tuning::WANTED_SAMPLES {
                ends.clone_from(&seen.ends);
            }
        }
        let order = order_of(seen.changes, &ends)?;
        let mut by_step = HashMap::<_, Runs>::new();
        for (mut step, runs) in seen.runs {
            if order.iter().map(|&heap| step[heap]).find(|&by| by != 0) < Some(0) {
                step.iter_mut().for_each(|by| *by = -*by);
            }
            let all = by_step.entry(step).or_default();
            all.count += runs.count;
            all.options += runs.options;
        }
        let common =
            by_step.into_iter().filter(|(_, runs)| runs.count >= tuning::LEAST_RUNS_OF_STEP);
        let common = common.ordered_by_key(|(step, runs)| (Reverse(runs.options), step.clone()));
        let common = common.take(tuning::MOST_STEPS);
        let (steps, runs): (Vec<_>, Vec<_>) = common.unzip();
        let along_steps: f64 = runs.iter().map(|runs| runs.options as f64).sum();
        let mean = |total: f64| total / tuning::SAMPLES as f64;
        let is_within = |number: &u64| {
            let position = below.scattered(*number);
            !seen
                .bounds
                .iter()
                .any(|bound| bound.is_negative_at(position.iter().map(|&size| size as i64)))
        };
        let row_heap = *order.last()?;
        let is_worth_measuring = mean(turns) < tuning::TURNS_OF_TRACES
            || below.cells() > tuning::CELLS_WORTH_SAMPLED_ROWS;
        let per_cell = |classes| match is_worth_measuring {
            true => turns_per_cell(budget, moves, &below, row_heap, classes),
            false => Some(mean(turns)),
        };
        let classes = moves.classes_in_row(row_heap, ends[row_heap]);
        let turns_per_cell = per_cell(1)?;
        Some(Self {
            sum: None,
            share: mean((0..tuning::SAMPLES).filter(is_within).count().max(1) as f64),
            falls: seen.falls,
            bounds: seen.bounds,
            picked: mean(seen.picked),
            turns_per_cell,
            turns_per_cell_of_strand: if classes > 1 { per_cell(classes)? } else { turns_per_cell },
            order,
            steps,
            ends,
            turns: mean(turns),
            fans: mean(seen.fans),
            options: mean(seen.options),
            visited_options: mean(seen.options - along_steps),
        })
    }
}

pub fn sampled_position(wanted: &Region, number: u64) -> Vec<Form> {
    let below = Region::from_sides(&wanted.ends());
    let region = if number < tuning::WANTED_SAMPLES { wanted } else { &below };
    region.scattered(number).iter().map(|&size| Form::number(size as i64)).collect()
}

/// Lists the options of some cells of a row, for a limited number of turns, and gives the turns. None if the job must stop.
pub fn turns_to_list(
    lister: &mut Lister,
    position: &[Form],
    cells: Range<i64>,
    visitor: &mut dyn RowVisitor,
) -> Option<f64> {
    let allowed = tuning::TURNS_PER_SAMPLE * (cells.end - cells.start) as u64;
    lister.players().into_iter().for_each(|player| player.allow(allowed));
    // A row that runs out of turns has shown enough.
    let is_cancelled = lister
        .list(position, cells, visitor)
        .is_err_and(|error| error.kind() == ErrorKind::Cancelled);
    (!is_cancelled).then(|| lister.players().iter().map(|player| player.turns_spent() as f64).sum())
}

fn turns_per_cell(
    budget: &Budget,
    moves: &Moves,
    below: &Region,
    row_heap: usize,
    classes: i64,
) -> Option<f64> {
    let mut lister = moves.lister(budget);
    let mut turns_of = |number: u64, cells: i64| {
        let mut position =
            below.scattered(number).iter().map(|&size| Form::number(size as i64)).collect_vec();
        let class = Form { per_cell: classes, ..Form::CELL };
        let first = std::mem::replace(&mut position[row_heap], class).start / classes;
        turns_to_list(&mut lister, &position, first..first + cells, &mut Unseen)
    };
    let cells = tuning::SAMPLED_CELLS;
    // The least is taken, since any one stretch may cross a border at which the moves change.
    let mut least_added = f64::INFINITY;
    for number in 0..tuning::SAMPLED_ROWS {
        least_added = least_added.min(turns_of(number, 2 * cells)? - turns_of(number, cells)?);
    }
    Some(least_added.max(0.0) / cells as f64)
}

struct Unseen;

impl RowVisitor for Unseen {
    fn fan(&mut self, _: Fan) -> Result<()> {
        Ok(())
    }

    fn picked(&mut self, _: Fan, _: &[i64]) -> Result<()> {
        Ok(())
    }

    fn fault(&mut self, _: i64) {}
}

/// The slowest heap must be one that no move raises. A move that lowers it is then in order whatever else it does,
/// and the next heap must be one that no other move raises. Where there is a choice, the longest heap goes last.
fn order_of(mut changes: HashSet<Vec<i8>>, ends: &[u64]) -> Option<Vec<usize>> {
    let mut left = (0..ends.len()).ordered_by_key(|&heap| ends[heap]).collect_vec();
    let mut order = Vec::new();
    while !left.is_empty() {
        let next = left.iter().position(|&heap| changes.iter().all(|signs| signs[heap] <= 0))?;
        let heap = left.remove(next);
        changes.retain(|signs| signs[heap] == 0);
        order.push(heap);
    }
    Some(order)
}

#[derive(Default)]
struct Runs {
    count: u64,
    options: u64,
}

#[derive(Default)]
struct Seen {
    position: Vec<i64>,
    /// For each option at the end of a run, whether it has less, as much or more in each heap.
    changes: HashSet<Vec<i8>>,
    /// The long ones, by their step.
    runs: HashMap<Vec<i64>, Runs>,
    ends: Vec<u64>,
    falls: Vec<u64>,
    bounds: Vec<Linear>,
    fans: f64,
    options: f64,
    picked: f64,
}

impl RowVisitor for Seen {
    fn fan(&mut self, fan: Fan) -> Result<()> {
        let count = fan.turns.start;
        let heaps = self.position.len();
        self.fans += 1.0;
        self.options += count as f64 * (fan.heaps.len() / heaps) as f64;
        for (piece, turn) in fan.heaps.chunks(heaps).cartesian_product([0, count - 1]) {
            let sizes = piece
                .iter()
                .map(|size| size.per_turn.saturating_mul(turn).saturating_add(size.start));
            self.bounds.retain(|bound| {
                bound.is_negative_at(self.position.iter().copied())
                    || !bound.is_negative_at(sizes.clone())
            });
            self.changes.insert(
                sizes.clone().zip(&self.position).map(|(to, from)| to.cmp(from) as i8).collect(),
            );
            for ((fall, from), to) in self.falls.iter_mut().zip(&self.position).zip(sizes.clone()) {
                *fall = (*fall).max(from.saturating_sub(to).clamp(0, *from) as u64);
            }
            self.ends
                .iter_mut()
                .zip(sizes)
                .for_each(|(end, size)| *end = (*end).max(size as u64 + 1));
        }
        let moves = fan.heaps.iter().any(|size| size.per_turn != 0);
        if fan.heaps.len() == heaps && count >= tuning::LONG_RUN && moves {
            let runs =
                self.runs.entry(fan.heaps.iter().map(|size| size.per_turn).collect()).or_default();
            runs.count += 1;
            runs.options += count as u64;
        }
        Ok(())
    }

    fn picked(&mut self, fan: Fan, turns: &[i64]) -> Result<()> {
        self.picked += turns.len() as f64;
        self.options += turns.len() as f64 - 2.0;
        fan.each_of(&[0, fan.turns.start - 1], self)
    }

    fn fault(&mut self, _: i64) {}
}
