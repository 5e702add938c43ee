//! Proved periods of rows of Auxiliary Nim. A *row* fixes every heap but the last Nim heap, c.
//!
//! The saltus equals the period, so it is the deficits that repeat. One sweep serves all the rows of a box,
//! and keeps only the last few deficits of each.

use std::io;
use std::sync::Mutex;

use fearless_simd::Level;
use grundy_base::budget::Cost;
use grundy_base::checkpoint::{Reader, Writer};
use grundy_base::error::Result;
use grundy_base::watch::lock;
use grundy_engines::sweep::{Repeat, Sweep};
use grundy_games::game::AuxiliaryHeaps;
use grundy_planner::table::{Baseline, gather};
use grundy_planner::{Block, Context, PerHeap, Region, Resumable, Sink, vectorised};
use itertools::Itertools;

/// No sweep gets this far.
const ENDLESS: u64 = 1 << 60;

/// The sweep's front is held so many times: itself, a saved state and the present one.
const COPIES_OF_FRONT: f64 = 3.0;
/// A row's lock, its preperiod and the header of its list.
const BYTES_PER_ROW: f64 = 64.0;

/// One sweep, and what came of it.
pub struct AuxiliaryRows {
    /// The auxiliary heap, and then the Nim heaps but c.
    pub rows: Region,
    /// None if the limit came before a proof.
    pub repeat: Option<Repeat>,
    /// For each row, if there is a proof.
    pub deficits: Vec<PeriodicDeficits>,
}

pub struct PeriodicDeficits {
    pub preperiod: u64,
    /// One least period: from the preperiod on, the deficit at c stands at c mod the length.
    pub deficits: Vec<u32>,
}

impl PeriodicDeficits {
    pub fn at(&self, c: u64) -> u32 {
        self.deficits[(c % self.deficits.len() as u64) as usize]
    }

    /// The same with the least period, which divides this one.
    fn shortened(&self) -> Self {
        let length = self.deficits.len();
        let repeats = |&period: &usize| {
            length.is_multiple_of(period)
                && self.deficits[period..] == self.deficits[..length - period]
        };
        let period = (1..=length).find(repeats).expect("the length is a period");
        Self { preperiod: self.preperiod, deficits: self.deficits[..period].to_vec() }
    }
}

/// About where the slowest of these rows settles. Measured preperiods grow with the square of the stride.
pub fn expected_preperiod(rows: &Region) -> u64 {
    stride(rows).saturating_pow(2).min(ENDLESS)
}

impl AuxiliaryRows {
    /// Looks no further than `limit`, or else than the limit on time.
    pub fn search(context: &Context, rows: Region, limit: Option<u64>) -> Result<Self> {
        let limit = limit.map_or(ENDLESS, |limit| limit.min(ENDLESS));
        let expected = expected_preperiod(&rows).min(limit);
        let lag = stride(&rows);
        let cost = sweep(context, &rows, expected.max(2 * lag)).estimate();
        let seconds = cost.seconds / context.threads_for(cost.seconds) as f64;
        context.admit(Cost {
            seconds,
            bytes: COPIES_OF_FRONT * cost.bytes + Tracker::bytes(&rows, lag),
        })?;
        let affordable = (expected as f64 * context.time_limit / seconds) as u64;

        let Some((repeat, mut deficits)) = follow(context, &rows, lag, limit.min(affordable))?
        else {
            return Ok(Self { rows, repeat: None, deficits: Vec::new() });
        };
        // The few rows whose period does not divide the stride are swept again, with the front's own period.
        let unsettled = deficits.iter().positions(|row| row.preperiod > repeat.from);
        let unsettled = unsettled.map(|number| Region::at(&rows.position_at(number as u64)));
        if let Some(again) = unsettled.reduce(|hull, row| hull.hull(&row)) {
            let Some((_, settled)) = follow(context, &again, repeat.period, ENDLESS)? else {
                return Ok(Self { rows, repeat: None, deficits: Vec::new() });
            };
            for (number, row) in (0..).zip(settled) {
                deficits[rows.number_of(&again.position_at(number), &rows.strides()) as usize] =
                    row;
            }
        }
        Ok(Self { rows, repeat: Some(repeat), deficits })
    }
}

fn stride(rows: &Region) -> u64 {
    Sweep::stride_above(
        rows.0[1..].iter().map(|range| range.end).max().expect("a row fixes a Nim heap"),
    )
}

fn sweep(context: &Context, rows: &Region, end: u64) -> Sweep {
    let heaps = AuxiliaryHeaps { auxiliary: Some(0), nim: (1..=rows.0.len()).collect() };
    let region = Region(rows.0.iter().cloned().chain(std::iter::once(0..end)).collect());
    Sweep::new(context, &heaps, &region).expect("there are two Nim heaps or more")
}

/// Sweeps until the front repeats, and holds each row against itself `lag` earlier. A row's cycle is right
/// if its preperiod comes out no later than the repeat, since it has then kept the lag for a whole period.
fn follow(
    context: &Context,
    rows: &Region,
    lag: u64,
    end: u64,
) -> Result<Option<(Repeat, Vec<PeriodicDeficits>)>> {
    if end <= 2 * lag {
        return Ok(None);
    }
    let mut charge = context.budget.charge();
    charge.set(Tracker::bytes(rows, lag) as usize)?;
    let fresh = |_| Mutex::new(PeriodicDeficits { preperiod: 0, deficits: vec![0; lag as usize] });
    let cycles = (0..rows.cells()).map(fresh).collect();
    let tracker = Tracker { level: context.level, rows, strides: rows.strides(), lag, cycles };
    let repeat = sweep(context, rows, end).run_until_repeat(
        context,
        &tracker,
        lag,
        expected_preperiod(rows),
    )?;
    let shortened = |row: &Mutex<PeriodicDeficits>| lock(row).shortened();
    Ok(repeat.map(|repeat| (repeat, tracker.cycles.iter().map(shortened).collect())))
}

/// The sink that keeps each row's last `lag` deficits, and where one last differed from that before it.
/// The sweep delivers a row in order, in runs that do not straddle a multiple of the lag.
struct Tracker<'a> {
    level: Level,
    rows: &'a Region,
    strides: PerHeap,
    lag: u64,
    cycles: Vec<Mutex<PeriodicDeficits>>,
}

impl Tracker<'_> {
    fn bytes(rows: &Region, lag: u64) -> f64 {
        rows.0.iter().map(|range| (range.end - range.start) as f64).product::<f64>()
            * (size_of::<u32>() as f64 * lag as f64 + BYTES_PER_ROW)
    }

    /// `deficits` gives the next row of `region`, which is of this length.
    #[inline(always)]
    fn enter<'d>(&self, region: &Region, mut deficits: impl FnMut(usize) -> &'d [u32]) {
        let mut rows = region.clone();
        let run = rows.0.pop().expect("the last heap is c");
        let length = (run.end - run.start) as usize;
        let place = (run.start % self.lag) as usize;
        let mut row = rows.origin();
        loop {
            let mut cycle = lock(&self.cycles[self.rows.number_of(&row, &self.strides) as usize]);
            let new = deficits(length);
            let old = &mut cycle.deficits[place..][..length];
            if new.iter().zip(&*old).fold(0, |changed, (new, old)| changed | new ^ old) != 0 {
                let last = new.iter().zip(&*old).rposition(|(new, old)| new != old);
                old.copy_from_slice(new);
                cycle.preperiod = (run.start + last.expect("a deficit has changed") as u64 + 1)
                    .saturating_sub(self.lag);
            }
            if !rows.advance(&mut row) {
                return;
            }
        }
    }
}

impl Resumable for Tracker<'_> {
    fn kind(&self) -> String {
        format!("the last {} deficits of each row", self.lag)
    }

    fn save(&self, frontier: &mut Writer, _: &mut Writer) {
        for cycle in self.cycles.iter().map(lock) {
            frontier.number(cycle.preperiod);
            frontier.list(&cycle.deficits);
        }
    }

    fn load(&self, frontier: &mut Reader, _: &mut Reader) -> io::Result<()> {
        self.cycles.iter().try_for_each(|cycle| {
            *lock(cycle) =
                PeriodicDeficits { preperiod: frontier.number()?, deficits: frontier.list()? };
            Ok(())
        })
    }
}

impl Sink for Tracker<'_> {
    fn resumable(&self) -> Option<&dyn Resumable> {
        Some(self)
    }

    fn block(&self, block: &Block) -> Result<()> {
        vectorised(
            self.level,
            #[inline(always)]
            || {
                let mut deficits = Vec::new();
                let (least, _) = gather(block, Baseline::Depth, &mut deficits);
                // A deficit is at most twice the sum of the other Nim heaps, which no sweep takes near 2^31.
                deficits.iter_mut().for_each(|deficit| *deficit += least as u32);
                let mut rest = &deficits[..];
                self.enter(&block.region, |length| {
                    rest.split_off(..length).expect("the block has each of its rows")
                });
            },
        );
        Ok(())
    }

    fn saturated(&self, region: &Region) -> Result<()> {
        let zeros = vec![0; region.sides()[region.0.len() - 1] as usize];
        self.enter(region, |_| &zeros);
        Ok(())
    }
}
