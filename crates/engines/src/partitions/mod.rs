//! The values of a game in which one heap or one pool of heaps splits, and whose pieces cannot be solved one by one.
//!
//! Each set of pieces is then a position of its own. A search would keep them in a hash table. Here they are
//! numbered without a gap, so that a position takes one byte, and its options are found by arithmetic.

mod numbering;
mod pieces;
mod surroundings;
pub mod tuning;

use std::sync::atomic::{AtomicU8, Ordering};

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_base::watch::Watch;
use grundy_games::expression::Quantity;
use grundy_games::game::Convention;
use grundy_planner::{
    Context, Engine, Offers, Session, Sink, Tabulation, Task, deliver_each, offers_of,
};

use self::numbering::{Numbering, Partition};
use self::pieces::Pieces;
use self::surroundings::Surroundings;

const WORD_BITS: usize = u64::BITS as usize;

/// A set of values, each of which fits a byte.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Values([u64; 4]);

/// The set of each value alone.
static SINGLETONS: [Values; 256] = {
    let mut sets = [Values([0; 4]); 256];
    let mut value = 0;
    while value < sets.len() {
        sets[value].0[value / WORD_BITS] = 1 << (value % WORD_BITS);
        value += 1;
    }
    sets
};

impl Values {
    #[inline(always)]
    fn with(self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline(always)]
    fn with_value(self, value: &AtomicU8) -> Self {
        self.with(&SINGLETONS[usize::from(value.load(Ordering::Relaxed))])
    }

    /// Of a position whose options have these values.
    #[inline(always)]
    fn mex(self, convention: Convention) -> u8 {
        if self.0 == [0; 4] {
            return convention.terminal_value() as u8;
        }
        let word =
            self.0.iter().position(|&word| word != u64::MAX).expect("no value is above the depth");
        (word * WORD_BITS) as u8 + self.0[word].trailing_ones() as u8
    }
}

pub struct Partitions {
    /// Those that split.
    heaps: Vec<usize>,
    pieces: Pieces,
    numbering: Numbering,
    surroundings: Surroundings,
    convention: Convention,
}

/// This engine as a strategy.
pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    offers_of(session, task, Partitions::for_task)
}

impl Partitions {
    fn for_task(context: &Context, task: &Tabulation) -> Option<Self> {
        if !context.has_theory() {
            return None;
        }
        let pools = task.shape.pools();
        let shape = task.shape.pooled(&pools);
        let leaves = shape.leaves();
        let mut others =
            leaves.into_iter().filter(|leaf| leaf.has(|ruleset| !ruleset.only_lowers()));
        let leaf = others
            .next()
            .filter(|leaf| leaf.has(|ruleset| ruleset.may_split() && ruleset.heaps() == 1))?;
        let is_by_pieces = context.convention.is_normal() && task.region.0.len() == 1;
        if task.quantity != Quantity::Value || is_by_pieces || others.next().is_some() {
            return None;
        }
        let heaps = pools.first().map_or(leaf.heaps(), |pool| pool.heaps.clone());
        let ends = task.region.ends();
        let ends_of_pool: Vec<_> = heaps.iter().map(|&heap| ends[heap]).collect();
        let pieces = Pieces::new(&context.budget, leaf.ruleset()?, &ends_of_pool)?;
        let surroundings = Surroundings::new(&context.budget, &shape, &heaps, &ends)?;
        let fits_byte = pieces.greatest_depth() + surroundings.greatest_depth() <= u8::MAX.into();
        fits_byte.then(|| Self {
            heaps,
            numbering: Numbering::new(&pieces),
            pieces,
            surroundings,
            convention: context.convention,
        })
    }
}

impl Engine for Partitions {
    fn name(&self, _: &Context) -> &'static str {
        "partitions"
    }

    fn cost(&self, _: &Context, _: &Tabulation) -> Cost {
        let positions = self.surroundings.moves.len() as f64;
        let per_option = tuning::SECONDS_PER_OPTION + positions * tuning::SECONDS_PER_VALUE;
        let within =
            self.surroundings.moves.iter().map(|moves| moves.alone.len() + moves.together.len());
        let seconds = self.pieces.typical_options() * per_option
            + within.sum::<usize>() as f64 * tuning::SECONDS_PER_VALUE;
        let partitions = self.numbering.count();
        let runs = partitions / tuning::PARTITIONS_PER_RUN;
        Cost {
            seconds: partitions * seconds,
            bytes: partitions * positions + runs * tuning::BYTES_PER_RUN,
        }
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        let cost = self.cost(context, task);
        let mut charge = context.budget.charge();
        charge.set(cost.bytes as usize)?;
        let count = self.numbering.count();
        if count > u32::MAX.into() {
            return Err(Error::too_large("a heap's sets of pieces are numbered only up to 2^32"));
        }
        let width = self.surroundings.moves.len();
        let values: Vec<_> =
            std::iter::repeat_with(AtomicU8::default).take(count as usize * width).collect();
        let watch = &context.budget.watch;
        let mut solved = 0;
        let shares = context.threads_for(cost.seconds) > 1;
        let (small, levels) = self.numbering.runs(&self.pieces, tuning::PARTITIONS_PER_RUN);
        // The threads only read what an earlier batch has written, or what they have written themselves.
        for batch in levels.iter().flat_map(|level| level.chunks(tuning::RUNS_PER_BATCH)) {
            let solve = |run: usize| self.solve_run(watch, &values, batch[run], small);
            for count in context.sharing(shares, |crew| crew.map(batch.len(), solve)) {
                solved += count?;
            }
            context.report("searching", Some(solved as f64 / count))?;
        }
        deliver_each(context, &task.region, sink, |position| {
            let number = self
                .numbering
                .of_set(&self.pieces, self.heaps.iter().map(|&heap| position[heap] as usize));
            let place = number as usize * width + self.surroundings.number_of(position);
            Ok(values[place].load(Ordering::Relaxed).into())
        })
    }

    fn useful_threads(&self) -> f64 {
        (self.numbering.count() / tuning::PARTITIONS_PER_THREAD).max(1.0)
    }
}

impl Partitions {
    /// Solves the partition numbered `first`, and all that have only `small` pieces or smaller ones beside its own.
    /// It says how many those are.
    fn solve_run(
        &self,
        watch: &Watch,
        values: &[AtomicU8],
        first: u32,
        small: usize,
    ) -> Result<u64> {
        let moves = &self.surroundings.moves;
        let width = moves.len();
        let mut partition = Partition::numbered(&self.numbering, &self.pieces, first);
        let mut options = Vec::new();
        let mut reached = vec![Values::default(); width];
        for count in 1.. {
            watch.poll_at(count)?;
            partition.list_options(&mut options);
            for (place, reached) in reached.iter_mut().enumerate() {
                let of_option = |&option: &u32| &values[option as usize * width + place];
                *reached =
                    options.iter().map(of_option).fold(Values::default(), Values::with_value);
            }
            let here = &values[partition.number() as usize * width..][..width];
            for (value, moves) in here.iter().zip(moves) {
                let alone = if options.is_empty() { &moves.at_end } else { &moves.alone };
                let seen = alone
                    .iter()
                    .map(|&place| &here[place])
                    .fold(Values::default(), Values::with_value);
                let seen =
                    moves.together.iter().map(|&place| &reached[place]).fold(seen, Values::with);
                value.store(seen.mex(self.convention), Ordering::Relaxed);
            }
            if !partition.advance(small) {
                return Ok(count);
            }
        }
        unreachable!("a run ends")
    }
}
