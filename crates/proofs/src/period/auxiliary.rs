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
use grundy_base::vectors::vectorised;
use grundy_base::watch::lock;
use grundy_engines::sweep::{Repeat, Sweep};
use grundy_games::expression::Quantity;
use grundy_games::game::{AuxiliaryHeaps, Shape};
use grundy_planner::table::{Baseline, gather};
use grundy_planner::{
    Block, Context, Inquiry, Leaf, Means, Need, Offers, PerHeap, Period, Region, Repetition,
    Resumable, Row, Session, Sink, Solution, Task, region_at,
};
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::{Sought, go_along, of_rising};

/// The sweep refuses a row unless it is saturated well before this auxiliary heap, which therefore has the
/// deficits of every greater one.
const TALLEST: u32 = u32::MAX;
/// No sweep gets this far.
const ENDLESS: u64 = 1 << 60;

/// The sweep's front is held this many times: itself, a saved state and the present one.
const COPIES_OF_FRONT: f64 = 3.0;
/// A row's lock, its preperiod and the header of its list.
const BYTES_PER_ROW: f64 = 64.0;

/// One sweep whose state has come again.
struct AuxiliaryRows {
    /// The auxiliary heap, and then the Nim heaps but c.
    pub rows: Region,
    repeat: Repeat,
    /// For each row.
    pub deficits: Vec<PeriodicDeficits>,
}

struct PeriodicDeficits {
    pub preperiod: u64,
    /// One least period: from the preperiod on, the deficit at c stands at c mod the length.
    pub deficits: Vec<u32>,
}

impl PeriodicDeficits {
    fn period(&self) -> Period {
        Period::of(self.preperiod, self.deficits.len(), self.deficits.len())
    }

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

/// The row of a task, if it is of this kind: the open heap, and the others, with the auxiliary one first.
///
/// The auxiliary heap and a Nim heap have tokens, so misère play has the same values.
pub(super) fn row_of(context: &Context, task: &Task) -> Option<(usize, Leaf)> {
    let AuxiliaryHeaps { auxiliary, nim } = task.leaf.shape.as_auxiliary()?;
    let open = Sought::of(context, task)?.open;
    let has_xor = matches!(task.need, Need::Row(row) if !row.xor.is_zero());
    let auxiliary = auxiliary.filter(|&heap| heap != open && !has_xor)?;
    let others: Vec<_> = [auxiliary].into_iter().chain(nim).filter(|&heap| heap != open).collect();
    let mut fixed = task.leaf.as_position_of(Shape::auxiliary(others.len() - 1), &others);
    fixed.sizes[0] = (&fixed.sizes[0]).min(&TALLEST.into()).clone();
    Some((open, fixed))
}

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let Some(((_, fixed), sought)) = row_of(context, task).zip(Sought::of(context, task)) else {
        return Vec::new();
    };
    // The position lies before the preperiod.
    if session.earlier(|swept: &AuxiliaryRows| swept.deficits_of(&fixed).is_some()).is_some() {
        return Vec::new();
    }
    let limit = if matches!(task.need, Need::Row(_)) {
        context.period_limit
    } else {
        task.leaf.sizes[sought.open].to_u64()
    };
    sought.offer("repeated-front", session, task.leaf, move || {
        let swept = AuxiliaryRows::search(context, fixed.region()?, limit)?;
        Ok(swept.filter(|swept| swept.covers(session, task)))
    })
}

impl AuxiliaryRows {
    fn deficits_of(&self, fixed: &Leaf) -> Option<&PeriodicDeficits> {
        let row = region_at(&fixed.sizes)
            .ok()
            .filter(|row| row.0.len() == self.rows.0.len() && self.rows.contains(row))?;
        Some(&self.deficits[self.rows.offset_of(&row, &self.rows.strides()) as usize])
    }

    /// The open heap and the deficits of a task that it covers.
    fn row_for(&self, context: &Context, task: &Task) -> Option<(usize, &PeriodicDeficits)> {
        let (open, fixed) = row_of(context, task)?;
        let is_reached = |row: &&PeriodicDeficits| {
            matches!(task.need, Need::Row(_)) || task.leaf.sizes[open] >= row.preperiod.into()
        };
        Some((open, self.deficits_of(&fixed).filter(is_reached)?))
    }

    fn reason(&self) -> String {
        let Repeat { from, period, .. } = self.repeat;
        format!("the sweep's state at {from} comes again, shifted, at {}", from + period)
    }
}

impl Solution for AuxiliaryRows {
    fn covers(&self, session: &Session, task: &Task) -> bool {
        self.row_for(&session.context, task).is_some()
    }

    fn at(&self, inquiry: &mut Inquiry, leaf: &Leaf) -> Result<BigUint> {
        let task = Task { leaf, quantity: &Quantity::Value, need: Need::Position(Means::Proof) };
        let (open, row) =
            self.row_for(&inquiry.session.context, &task).expect("it covers the position");
        let others = leaf.sizes.iter().sum::<BigUint>() - &leaf.sizes[open];
        go_along(inquiry, (leaf, open), (row.period(), || self.reason()), |_, size| {
            Ok(others + size - row.at(size))
        })
    }

    fn period(&self, context: &Context, task: &Task, _: &Row) -> Result<Option<Repetition>> {
        let (_, row) = self.row_for(context, task).expect("it covers the row");
        let of_values = Repetition::proved(row.period(), self.reason(), self.repeat.searched);
        // A value is at least its auxiliary heap, which is not empty.
        Ok(Some(of_rising(task, of_values, || None)))
    }
}

/// About where the slowest of these rows settles. Measured preperiods grow with the square of the stride.
pub fn expected_preperiod(rows: &Region) -> u64 {
    stride(rows).saturating_pow(2).min(ENDLESS)
}

impl AuxiliaryRows {
    /// Looks no further than `limit`, or else than the limit on time.
    fn search(context: &Context, rows: Region, limit: Option<u64>) -> Result<Option<Self>> {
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
            return Ok(None);
        };
        // The few rows whose period does not divide the stride are swept again, with the front's own period.
        let unsettled = deficits.iter().positions(|row| row.preperiod > repeat.from);
        let unsettled = unsettled.map(|number| Region::at(&rows.position_at(number as u64)));
        if let Some(again) = unsettled.reduce(|hull, row| hull.hull(&row)) {
            let Some((_, settled)) = follow(context, &again, repeat.period, ENDLESS)? else {
                return Ok(None);
            };
            for (number, row) in (0..).zip(settled) {
                deficits[rows.number_of(&again.position_at(number), &rows.strides()) as usize] =
                    row;
            }
        }
        Ok(Some(Self { rows, repeat, deficits }))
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
