//! Runs a grid of jobs on all cores, where each job needs the one to its left and the one above.
//!
//! A *slab* is a column of the grid and a *line* is a row. Each has a state, which its jobs get in turn.
//! A thread takes a slab down the lines until it catches up with the slab before, and leaves it waiting
//! there. Few slabs are under way at once, so memory does not grow with their number.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, OnceLock};

use grundy_base::error::{Error, Result};
use grundy_base::watch::{REPORT_INTERVAL, lock};
use grundy_planner::tuning::JOBS_PER_THREAD;
use grundy_planner::{Context, Method};
use rayon_core::Scope;

pub trait Grid: Sync {
    type Slab: Send;
    type Line: Send;

    fn start(&self, slab: u64) -> Self::Slab;

    /// Does one short job, and says how many units of work that was.
    fn job(&self, slab: &mut Self::Slab, line: &mut Self::Line) -> Result<u64>;
}

/// How a table is to be shared.
pub struct Sharing {
    pub threads: usize,
    /// Whether to cut it even into pieces that are too small to pay.
    pub cuts_small: bool,
}

impl Sharing {
    /// For a table that takes `seconds` on one thread. A method that is asked for by name shares any table, so that small ones can
    /// hold its wavefront against the definition.
    pub fn of(context: &Context, seconds: f64) -> Self {
        let cuts_small = context.method == Method::Reach;
        let threads =
            if cuts_small { context.workers.count() } else { context.threads_for(seconds) };
        Self { threads, cuts_small }
    }
}

/// The most slabs that are unfinished at once.
pub fn slabs_under_way(slabs: u64, threads: u64) -> u64 {
    slabs.min(JOBS_PER_THREAD * threads)
}

/// The most margins that are held at once, where each slab carries one from line to line. A job has the one that it was given, and the one that it hands on.
pub fn margins_held(slabs: u64, threads: u64) -> u64 {
    slabs_under_way(slabs, threads) + threads
}

/// How many of some steps go into a slab, where `per_job` of them make a short job. Several threads need enough slabs to share.
pub fn steps_per_slab(steps: u64, per_job: u64, threads: u64) -> u64 {
    const SLABS_PER_THREAD: u64 = 48;
    let slabs = if threads > 1 { SLABS_PER_THREAD * threads } else { 1 };
    per_job.clamp(1, steps.div_ceil(slabs))
}

/// `report` hears the units of work done so far, on the calling thread, and may stop the run.
pub fn run<G: Grid>(
    context: &Context,
    threads: u64,
    grid: &G,
    slabs: u64,
    lines: &mut [G::Line],
    report: impl Fn(u64) -> Result<()>,
) -> Result<()> {
    let Some(pool) =
        (threads > 1 && slabs > 1 && lines.len() > 1).then(|| context.workers.pool()).flatten()
    else {
        let mut done = 0;
        for number in 0..slabs {
            let mut slab = grid.start(number);
            for line in &mut *lines {
                done += grid.job(&mut slab, line)?;
                report(done)?;
            }
        }
        return Ok(());
    };
    let wavefront = Wavefront {
        grid,
        gates: lines
            .iter_mut()
            .map(|line| Mutex::new(Gate { turn: 0, line: Some(line), waiting: Vec::new() }))
            .collect(),
        slabs,
        under_way: slabs_under_way(slabs, threads),
        done: AtomicU64::new(0),
        failure: OnceLock::new(),
    };
    pool.in_place_scope(|scope| {
        let (alive, all_ended) = mpsc::channel();
        (0..wavefront.under_way)
            .for_each(|number| wavefront.spawn(scope, Runner::new(number), &alive));
        drop(alive);
        while all_ended.recv_timeout(REPORT_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            if let Err(error) = report(wavefront.done.load(Ordering::Relaxed)) {
                wavefront.failure.get_or_init(|| error);
                break;
            }
        }
    });
    wavefront.failure.into_inner().map_or(Ok(()), Err)
}

struct Wavefront<'a, G: Grid> {
    grid: &'a G,
    gates: Vec<Mutex<Gate<'a, G>>>,
    slabs: u64,
    /// The most slabs that may be unfinished at once.
    under_way: u64,
    done: AtomicU64,
    failure: OnceLock<Error>,
}

/// What lets the slabs have one line, in their order.
struct Gate<'a, G: Grid> {
    /// The slab that gets the line next.
    turn: u64,
    line: Option<&'a mut G::Line>,
    waiting: Vec<Runner<G>>,
}

/// A slab on its way down the lines.
struct Runner<G: Grid> {
    number: u64,
    line: usize,
    slab: Option<G::Slab>,
}

impl<G: Grid> Runner<G> {
    fn new(number: u64) -> Self {
        Self { number, line: 0, slab: None }
    }
}

impl<G: Grid> Wavefront<'_, G> {
    /// Nothing is sent on `alive`: its channel closes when the last task has ended.
    fn spawn<'s>(&'s self, scope: &Scope<'s>, runner: Runner<G>, alive: &Sender<()>) {
        let alive = alive.clone();
        scope.spawn(move |scope| {
            if let Err(error) = self.descend(scope, runner, &alive) {
                self.failure.get_or_init(|| error);
            }
        });
    }

    /// Takes a slab down the lines. No thread ever blocks: a slab that finds its line busy is left at the gate, and
    /// whichever slab has the line starts it again as a new task. One that gets to the end starts a fresh slab.
    fn descend<'s>(
        &'s self,
        scope: &Scope<'s>,
        mut runner: Runner<G>,
        alive: &Sender<()>,
    ) -> Result<()> {
        while let Some(gate) = self.gates.get(runner.line) {
            if self.failure.get().is_some() {
                return Ok(());
            }
            let mut open = lock(gate);
            let is_turn = open.turn == runner.number;
            let Some(line) = open.line.take_if(|_| is_turn) else {
                open.waiting.push(runner);
                return Ok(());
            };
            drop(open);
            let slab = runner.slab.get_or_insert_with(|| self.grid.start(runner.number));
            self.done.fetch_add(self.grid.job(slab, line)?, Ordering::Relaxed);
            runner.line += 1;

            let mut open = lock(gate);
            open.turn = runner.number + 1;
            open.line = Some(line);
            if let Some(next) =
                open.waiting.iter().position(|next| next.number == runner.number + 1)
            {
                self.spawn(scope, open.waiting.swap_remove(next), alive);
            }
        }
        if runner.number + self.under_way < self.slabs {
            self.spawn(scope, Runner::new(runner.number + self.under_way), alive);
        }
        Ok(())
    }
}
