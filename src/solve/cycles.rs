//! Proved periods of rows of Auxiliary Nim. A *row* fixes every heap but the last Nim heap, c.
//!
//! The saltus equals the period, so it is the deficits that repeat. One sweep serves all the rows of a box,
//! and keeps only the last few deficits of each.

use std::io;
use std::sync::Mutex;

use fearless_simd::Level;

use super::Session;
use crate::checkpoint::{Reader, Writer};
use crate::engine::sweep::{Repeat, Sweep};
use crate::engine::{Block, Cost, PerHeap, Region, Resumable, Sink, lock, vectorised};
use crate::error::Result;
use crate::game::AuxiliaryHeaps;
use crate::table::{Baseline, gather};

/// No sweep gets this far.
const ENDLESS: u64 = 1 << 60;

pub struct Cycles {
    /// The auxiliary heap, and then the Nim heaps but c.
    pub rows: Region,
    /// For each row. None if the limit came before a proof.
    pub proof: Option<(Repeat, Vec<Cycle>)>,
}

pub struct Cycle {
    pub preperiod: u64,
    /// One least period: from the preperiod on, the deficit at c stands at c mod the length.
    pub deficits: Vec<u32>,
}

impl Cycles {
    /// About where the slowest of these rows settles. Measured preperiods grow with the square of the stride.
    pub fn expected_length(rows: &Region) -> u64 {
        stride(rows).saturating_pow(2).min(ENDLESS)
    }

    /// Looks no further than `limit`, or else than the limit on time.
    pub fn prove(session: &Session, rows: Region, limit: Option<u64>) -> Result<Self> {
        let expected = Self::expected_length(&rows).min(limit.unwrap_or(ENDLESS));
        let lag = stride(&rows);
        let cost = sweep(&rows, expected.max(2 * lag))
            .map_or(Cost::default(), |sweep| sweep.estimate(true));
        let seconds = cost.seconds / session.context.threads_for(cost.seconds) as f64;
        // The front is held three times: itself, a saved state and the present one.
        session.admit(Cost { seconds, bytes: 3.0 * cost.bytes + Tracker::bytes(&rows, lag) })?;
        let affordable = (expected as f64 * session.context.time_limit / seconds) as u64;
        let end = limit.unwrap_or(ENDLESS).min(affordable).min(ENDLESS);

        let Some((repeat, mut cycles)) = follow(session, &rows, lag, end)? else {
            return Ok(Self { rows, proof: None });
        };
        // The few rows whose period does not divide the stride are swept again, with the front's own period.
        let unsettled =
            cycles.iter().enumerate().filter(|(_, cycle)| cycle.preperiod > repeat.from);
        let cells = unsettled.map(|(number, _)| Region::at(&rows.position_at(number as u64)));
        if let Some(again) = cells.reduce(|hull, cell| hull.hull(&cell)) {
            let Some((_, settled)) = follow(session, &again, repeat.period, ENDLESS)? else {
                return Ok(Self { rows, proof: None });
            };
            for (number, cycle) in (0..).zip(settled) {
                cycles[rows.number_of(&again.position_at(number), &rows.strides()) as usize] =
                    cycle;
            }
        }
        Ok(Self { rows, proof: Some((repeat, cycles)) })
    }
}

fn stride(rows: &Region) -> u64 {
    Sweep::stride_above(rows.0[1..].iter().map(|range| range.end).max().unwrap_or(1))
}

fn sweep(rows: &Region, end: u64) -> Option<Sweep> {
    let heaps = AuxiliaryHeaps { auxiliary: Some(0), nim: (1..=rows.0.len()).collect() };
    let region = Region(rows.0.iter().cloned().chain(std::iter::once(0..end)).collect());
    Sweep::new(&heaps, &region, true)
}

/// Sweeps until the front repeats, and holds each row against itself `lag` earlier. A row's cycle is right
/// if its preperiod comes out no later than the repeat, since it has then kept the lag for a whole period.
fn follow(
    session: &Session,
    rows: &Region,
    lag: u64,
    end: u64,
) -> Result<Option<(Repeat, Vec<Cycle>)>> {
    let Some(sweep) = sweep(rows, end).filter(|_| end > 2 * lag) else { return Ok(None) };
    let context = &session.context;
    let mut charge = context.budget.charge();
    charge.set(Tracker::bytes(rows, lag) as usize)?;
    let fresh = |_| Mutex::new(Cycle { preperiod: 0, deficits: vec![0; lag as usize] });
    let cycles = (0..rows.cells()).map(fresh).collect();
    let tracker = Tracker { level: context.level, rows, strides: rows.strides(), lag, cycles };
    let repeat = sweep.run_until_repeat(context, &tracker, lag, Cycles::expected_length(rows))?;
    let shortened = |cycle: &Mutex<Cycle>| {
        let Cycle { preperiod, deficits } = &*lock(cycle);
        let repeats = |&period: &usize| {
            deficits.len() % period == 0
                && deficits[period..] == deficits[..deficits.len() - period]
        };
        let period = (1..deficits.len()).find(repeats).unwrap_or(deficits.len());
        Cycle { preperiod: *preperiod, deficits: deficits[..period].to_vec() }
    };
    Ok(repeat.map(|repeat| (repeat, tracker.cycles.iter().map(shortened).collect())))
}

/// The sink that keeps each row's last `lag` deficits, and where one last differed from that before it.
/// The sweep delivers a row in order, in runs that do not straddle a multiple of the lag.
struct Tracker<'a> {
    level: Level,
    rows: &'a Region,
    strides: PerHeap,
    lag: u64,
    cycles: Vec<Mutex<Cycle>>,
}

impl Tracker<'_> {
    fn bytes(rows: &Region, lag: u64) -> f64 {
        rows.0.iter().map(|range| (range.end - range.start) as f64).product::<f64>()
            * (4.0 * lag as f64 + 64.0)
    }

    /// `deficits` gives the next row of `region`, which is of this length.
    #[inline(always)]
    fn enter<'d>(&self, region: &Region, mut deficits: impl FnMut(usize) -> &'d [u32]) {
        let mut rows = region.clone();
        let Some(run) = rows.0.pop() else { return };
        let (length, place) = ((run.end - run.start) as usize, (run.start % self.lag) as usize);
        let mut row = rows.origin();
        loop {
            let mut cycle = lock(&self.cycles[self.rows.number_of(&row, &self.strides) as usize]);
            let (new, old) = (deficits(length), &mut cycle.deficits[place..][..length]);
            if new.iter().zip(&*old).fold(0, |changed, (new, old)| changed | new ^ old) != 0 {
                let last = new.iter().zip(&*old).rposition(|(new, old)| new != old);
                old.copy_from_slice(new);
                cycle.preperiod =
                    (run.start + last.map_or(0, |last| last as u64 + 1)).saturating_sub(self.lag);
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
            *lock(cycle) = Cycle { preperiod: frontier.number()?, deficits: frontier.list()? };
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

    fn saturated(&self, region: &Region) {
        let zeros = vec![0; region.sides().last().map_or(0, |&length| length as usize)];
        self.enter(region, |_| &zeros);
    }
}
