//! Runs the workers in rounds. A round ends with the answer, or because the table is to grow, and the next then starts from the top
//! again, which costs little since the table has all that was finished.

use std::cell::RefCell;
use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

use grundy_base::checkpoint::{Journal, Reader, Writer, malformed};
use grundy_base::error::{Error, Result};
use grundy_base::watch::lock;
use grundy_base::words::rough;
use grundy_planner::Context;

use super::buckets::Bucket;
use super::contract::Board;
use super::known::{Known, MOST_RULED_OUT, VALUE_LIMIT};
use super::table::Table;
use super::tuning;
use super::worker::{Halt, Shared, Worker};

/// A position that a checkpoint can hold. `docs/inside/checkpoints.md` has the format.
pub trait Saved: Sized {
    fn save(&self, out: &mut Writer);

    fn load(saved: &mut Reader) -> io::Result<Self>;
}

struct Saving<P> {
    journal: RefCell<Journal>,
    save: fn(&P, &mut Writer),
}

pub struct Search<'a, B: Board, K> {
    context: &'a Context,
    table: Table<'a, B::Position, K>,
    pruned_values: u32,
    saving: Option<Saving<B::Position>>,
    start: Instant,
    expanded: AtomicU64,
}

impl<'a, B: Board, K: Bucket<B::Position>> Search<'a, B, K> {
    /// Witnesses are sought for `pruned_values` of the least values.
    pub fn new(context: &'a Context, pruned_values: u32) -> Result<Self> {
        assert!(pruned_values <= MOST_RULED_OUT);
        Ok(Self {
            context,
            table: Table::new(&context.budget, 0)?,
            pruned_values: if context.shortcuts { pruned_values } else { 0 },
            saving: None,
            start: Instant::now(),
            expanded: AtomicU64::new(0),
        })
    }

    /// From now on it saves its table, if there is a checkpoint, and it starts with what that holds.
    pub fn resume(&mut self, board: &B, job: impl FnOnce() -> String) -> Result<()>
    where
        B::Position: Saved,
    {
        let Some(mut journal) = self.context.journal(job)? else { return Ok(()) };
        let table = &mut self.table;
        journal.resume(|saved, _| {
            loop {
                let known = Known(saved.number()?.try_into().map_err(|_| malformed())?);
                if known == Known::NOTHING {
                    return Ok(());
                }
                let position = B::Position::load(saved)?;
                table.admit_keys_of(board.bytes(&position)).map_err(io::Error::other)?;
                *table.recorded.get_mut() +=
                    usize::from(table.record(table.hash(&position), &position, known));
                if table.should_grow() {
                    table.grow().map_err(io::Error::other)?;
                }
            }
        })?;
        self.saving = Some(Saving { journal: journal.into(), save: Saved::save });
        Ok(())
    }

    pub fn value(&mut self, board: &B, position: &B::Position) -> Result<u32> {
        Ok(self.solve(board, position, None)?.expect("every position has a value"))
    }

    pub fn has_value(&mut self, board: &B, position: &B::Position, value: u64) -> Result<bool> {
        match u32::try_from(value) {
            Ok(value @ ..VALUE_LIMIT) => Ok(self.solve(board, position, Some(value))?.is_some()),
            _ => self.value(board, position).map(|_| false),
        }
    }

    fn solve(
        &mut self,
        board: &B,
        position: &B::Position,
        wanted: Option<u32>,
    ) -> Result<Option<u32>> {
        self.table.admit_keys_of(board.bytes(position))?;
        loop {
            if self.table.should_grow() {
                self.table.grow()?;
            }
            if let Some(answer) = self.round(board, position, wanted)? {
                return self.save_if_due().map(|()| answer);
            }
        }
    }

    /// None if the table is to grow.
    fn round(
        &self,
        board: &B,
        position: &B::Position,
        wanted: Option<u32>,
    ) -> Result<Option<Option<u32>>> {
        let context = self.context;
        let is_long = self.expanded.load(Ordering::Relaxed) >= tuning::POSITIONS_WORTH_THREADS;
        let pool = is_long.then(|| context.workers.pool()).flatten();
        let shared = Shared {
            board,
            table: &self.table,
            budget: &context.budget,
            convention: context.convention,
            level: context.level,
            pruned_values: self.pruned_values,
            busy: pool.map_or(Vec::new(), |_| {
                (0..tuning::BUSY_SLOTS).map(|_| AtomicU64::new(0)).collect()
            }),
            is_over: AtomicBool::new(false),
        };
        let outcome = Mutex::new(Ok(None));
        let work = |report: &mut dyn FnMut(u64) -> Result<()>| {
            let _recall = Recall(&shared.is_over);
            match Worker::new(&shared, &mut |positions| report(positions)).solve(position, wanted) {
                Err(Halt::Recalled) => {}
                Err(Halt::Failed(error)) => *lock(&outcome) = Err(error),
                Ok(answer) => lock(&outcome).iter_mut().for_each(|found| *found = Some(answer)),
            }
        };
        let expanded = &self.expanded;
        let watch = &context.budget.watch;
        let mut report = |positions: u64| {
            let total = expanded.fetch_add(positions, Ordering::Relaxed) + positions;
            // The next round will have threads.
            shared
                .is_over
                .fetch_or(!is_long && total >= tuning::POSITIONS_WORTH_THREADS, Ordering::Relaxed);
            self.report(total)
        };
        match pool {
            None => work(&mut report),
            Some(pool) => pool.in_place_scope(|scope| {
                for _ in 1..context.workers.count() {
                    scope.spawn(|_| {
                        work(&mut |positions| {
                            expanded.fetch_add(positions, Ordering::Relaxed);
                            watch.poll()
                        })
                    });
                }
                work(&mut report);
            }),
        }
        outcome.into_inner().expect("a panic has been passed on")
    }

    fn report(&self, positions: u64) -> Result<()> {
        let context = self.context;
        if self.start.elapsed().as_secs_f64() > context.time_limit {
            let refusal = Error::too_large("the search has run for a day");
            return Err(refusal.advised(|cause, caller| {
                format!("{cause} ({} lifts that limit)", caller.option("force"))
            }));
        }
        self.save_if_due()?;
        context
            .budget
            .watch
            .report_in_detail("searching", || format!("{} positions", rough(positions as f64)))
    }

    /// Every entry is a fact by itself, so the other threads need not stop.
    fn save_if_due(&self) -> Result<()> {
        let Some(Saving { journal, save }) = &self.saving else { return Ok(()) };
        let mut journal = journal.borrow_mut();
        if !journal.is_due(self.table.bytes() as u64) {
            return Ok(());
        }
        journal.save(|frontier, _| {
            for (position, known) in self.table.entries() {
                frontier.number(known.0.into());
                save(&position, frontier);
            }
            frontier.number(0);
        })
    }
}

/// Ends the round for all when one thread leaves it, even by a panic.
struct Recall<'a>(&'a AtomicBool);

impl Drop for Recall<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
