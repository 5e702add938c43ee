//! How long a search will take, where only the game's own moves can tell.
//!
//! A position that waits on very many others will take at least the time in which all of those are listed. A few of them
//! are tried.

use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use grundy_base::budget::{Budget, Cost};
use grundy_base::error::{Error, ErrorKind, Result};
use grundy_games::game::rulesets::Visitor;
use hashbrown::DefaultHashBuilder;

use super::tuning;

const TRIALS: usize = 3;
/// Only this many of the positions are told apart.
const MOST_COUNTED: usize = 1 << 24;

/// It stops a listing at its deadline, which leaves the forecast a lower bound.
struct Counter {
    options: f64,
    calls: u64,
    deadline: Instant,
}

impl Counter {
    fn add(&mut self, options: u64) -> Result<()> {
        const CALLS_PER_LOOK: u64 = 1024;
        self.options += options as f64;
        self.calls += 1;
        if self.calls.is_multiple_of(CALLS_PER_LOOK) && Instant::now() > self.deadline {
            return Err(Error::too_large("the trial has had its time"));
        }
        Ok(())
    }
}

impl Visitor for Counter {
    fn option(&mut self, _: &[u64]) -> Result<()> {
        self.add(1)
    }

    fn split(&mut self, pieces: &[u64]) -> Result<()> {
        self.option(pieces)
    }

    fn run(&mut self, _: &mut [u64], _: &[i64], count: u64) -> Result<()> {
        self.add(count)
    }
}

/// At least what it takes to solve these positions of `heaps` heaps, which stand end to end. `list` lists the options of one.
pub fn forecast(
    budget: &Budget,
    waiting: &[u64],
    heaps: usize,
    list: &mut impl FnMut(&[u64], &mut dyn Visitor) -> Result<()>,
) -> Result<Cost> {
    let count = waiting.len() / heaps;
    let start = Instant::now();
    let mut counter = Counter { options: 0.0, calls: 0, deadline: start };
    for trial in 1..=TRIALS {
        let position = &waiting[count * trial / (TRIALS + 1) * heaps..][..heaps];
        counter.deadline = Instant::now() + Duration::from_secs_f64(tuning::SECONDS_PER_TRIAL);
        // The search will come to any fault itself.
        list(position, &mut counter).or_else(|error| {
            if error.kind() == ErrorKind::Cancelled { Err(error) } else { Ok(()) }
        })?;
    }
    let seconds = (start.elapsed().as_secs_f64()
        + counter.options * tuning::SECONDS_PER_COPIED_OPTION)
        / TRIALS as f64;
    let counted = count.min(MOST_COUNTED);
    if seconds * (count as f64) < tuning::SECONDS_WORTH_A_FORECAST
        || !budget.fits((budget.used() as usize + counted * size_of::<u64>()) as f64)
    {
        return Ok(Cost::default());
    }
    let hasher = DefaultHashBuilder::default();
    let mut hashes: Vec<_> =
        waiting.chunks(heaps).take(counted).map(|position| hasher.hash_one(position)).collect();
    hashes.sort_unstable();
    hashes.dedup();
    Ok(Cost { seconds: seconds * hashes.len() as f64, bytes: 0.0 })
}
