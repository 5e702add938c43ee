//! Periods along one open axis: proved where an argument is known, and otherwise observed.

use num_bigint::{BigInt, BigUint};
use num_traits::CheckedSub;

use super::observed::observed_period;
use crate::engine::{Cost, Region};
use crate::error::{Error, Result};
use crate::game::{Axis, Extent, Game, Position, Quantity, Shape};
use crate::solve::{Inquiry, Session, Solver};
use crate::table::{Frame, Table};
use crate::theory::power;

/// Without a limit, an observation takes at most this many terms of a row, cells in all, and estimated seconds.
const MOST_TERMS: u64 = 1 << 20;
const MOST_CELLS: u64 = 1 << 24;
const MOST_SECONDS: f64 = 2.0;

/// g(n + period) = g(n) + saltus for every n ≥ preperiod, with the period least, and then the preperiod.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The size of the heap from which it holds.
    pub preperiod: BigUint,
    /// Its length.
    pub period: BigUint,
    /// What each period adds.
    pub saltus: BigInt,
}

/// What was found along one row.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Periodicity {
    /// The first position of the row.
    pub position: Position,
    /// None if no period was found.
    pub found: Option<Period>,
    /// Whether it holds for ever. If not, it was only observed, and may break further on.
    pub proved: bool,
    /// The proof, or what was seen, in a sentence.
    pub reason: String,
    /// How many sizes of the heap were looked at.
    pub searched: u64,
}

/// A period with its proof.
struct Proved {
    period: Period,
    reason: String,
    searched: u64,
    /// The one size of the heap that gives a P-position, if any does.
    zero: Option<BigUint>,
}

impl Solver {
    /// The period along the one open axis, for each position of the other axes, the last fastest.
    ///
    /// It looks at no more than `limit` sizes of the heap. Without a limit, it seeks a proof for as long as
    /// any question may take, and observes a row that has no proof for a few seconds.
    ///
    /// # Errors
    ///
    /// If there is not exactly one open axis, and as for [`table`](Self::table).
    pub fn periods(
        &self,
        game: &Game,
        axes: &[Axis],
        quantity: Quantity,
        limit: Option<u64>,
    ) -> Result<Vec<Periodicity>> {
        let open: Vec<_> = (0..axes.len()).filter(|&i| axes[i].extent == Extent::Open).collect();
        let [open] = open[..] else {
            let given = open.len();
            let message =
                format!("a period needs one open range, such as `0..`, but there are {given}");
            return Err(Error::bad_input(message));
        };
        if limit == Some(0) {
            return Err(Error::bad_input("the limit must be at least 1"));
        }
        let frame_with = |extent: Extent| {
            let mut axes = axes.to_vec();
            axes[open].extent = extent;
            Frame::new(game, &axes, quantity.clone())
        };
        let (rows, session) = (frame_with(Extent::Fixed)?, self.session()?);
        let count = rows.indices().cells();
        session.admit(Cost { seconds: count as f64 * 1e-5, bytes: count as f64 * 400.0 })?;

        let mut inquiry = Inquiry::new(&session, false);
        let (mut table, mut periodicities) = (None, Vec::new());
        for number in 0..count {
            session.context.report("seeking a period", Some(number as f64 / count as f64))?;
            let index = rows.indices().position_at(number);
            let sizes = inquiry.enter(&rows, &index);
            let position = sizes.iter().cloned().collect();
            if let Some(proved) = prove(&mut inquiry, &rows, &sizes, open, limit)? {
                let Proved { period, reason, searched, .. } = proved;
                periodicities.push(Periodicity {
                    position,
                    found: Some(period),
                    proved: true,
                    reason,
                    searched,
                });
                continue;
            }
            let table: &Table = match &mut table {
                Some(table) => table,
                empty => {
                    let frame = |terms: u64| frame_with(Extent::Length(terms.into()));
                    let terms = limit.map_or_else(|| affordable_terms(&session, frame), Ok)?;
                    session.admit(Cost { seconds: 0.0, bytes: terms as f64 * 100.0 })?;
                    session.admit_pass(&frame(terms)?, 2e-7)?;
                    empty.insert(session.table(frame(terms)?)?)
                }
            };
            periodicities.push(observe(table, &index, open, position));
        }
        Ok(periodicities)
    }
}

fn affordable_terms(session: &Session, frame: impl Fn(u64) -> Result<Frame>) -> Result<u64> {
    let mut terms = 32;
    while terms < MOST_TERMS {
        let more = frame(2 * terms)?;
        if more.indices().cells() > MOST_CELLS || session.core_seconds(&more)? > MOST_SECONDS {
            break;
        }
        terms *= 2;
    }
    Ok(terms)
}

/// `index` is the row's place in the table's other dimensions.
fn observe(table: &Table, index: &[u64], open: usize, position: Position) -> Periodicity {
    let dimension = table.frame.dimensions.partition_point(|&heap| heap < open);
    let searched = table.shape()[dimension];
    let mut row = Region::at(index);
    row.0.insert(dimension, 0..searched);
    let found = observed_period(&table.cells(&row))
        .map(|seen| Period { preperiod: seen.preperiod + &table.frame.origin[open], ..seen });
    let subject = if found.is_some() { "with no proof, it" } else { "no period" };
    let reason =
        format!("{subject} holds over the last half of {searched} terms and for three periods");
    Periodicity { position, found, proved: false, reason, searched }
}

fn prove(
    inquiry: &mut Inquiry,
    rows: &Frame,
    sizes: &[BigUint],
    open: usize,
    limit: Option<u64>,
) -> Result<Option<Proved>> {
    let is_inherited = rows.quantity == Quantity::Outcome;
    if !inquiry.session.context.shortcuts || !is_inherited && rows.quantity != Quantity::Value {
        return Ok(None);
    }
    let normal = rows.game.normal(&|heap| heap != open && sizes[heap] == BigUint::ZERO);
    let Some(mut proved) = prove_values(inquiry, &normal, sizes, open, limit)? else {
        return Ok(None);
    };
    if is_inherited {
        let after_zero = proved.zero.take().map(|zero| zero + 1u8).unwrap_or_default();
        proved.period =
            Period { preperiod: after_zero, period: BigUint::ONE, saltus: BigInt::ZERO };
        proved.reason += ", and the values rise, so the P-positions end";
    }
    proved.period.preperiod = proved.period.preperiod.max(sizes[open].clone());
    Ok(Some(proved))
}

/// `sizes` is the first position of the row. The preperiod may come out before it.
fn prove_values(
    inquiry: &mut Inquiry,
    normal: &Shape,
    sizes: &[BigUint],
    open: usize,
    limit: Option<u64>,
) -> Result<Option<Proved>> {
    let rising =
        |preperiod, period: BigUint| Period { preperiod, saltus: period.clone().into(), period };
    if normal.beside_nim().is_some_and(|(heaps, _)| heaps.contains(&open)) {
        let preperiod = &sizes[open] + inquiry.quantity(normal, sizes, &Quantity::Threshold)?;
        let is_zero = inquiry.quantity(normal, sizes, &Quantity::Outcome)? == BigUint::ZERO;
        return Ok(Some(Proved {
            reason: format!("by saturation, the value is the depth from {preperiod} on"),
            period: rising(preperiod, BigUint::ONE),
            searched: 0,
            zero: is_zero.then(|| sizes[open].clone()),
        }));
    }
    let leaf = inquiry.leaf(normal, sizes);
    let Some(heaps) = leaf.shape.as_auxiliary() else { return Ok(None) };
    let (own, others): (Vec<_>, Vec<_>) =
        heaps.nim.iter().partition(|&&heap| leaf.groups[heap].contains(&open));
    // The open heap may be only a part of its Nim heap.
    let offset = &leaf.sizes[own[0]] - &sizes[open];
    let Some(a) = heaps.auxiliary else {
        let xor = leaf.nim_heaps(&others).xor;
        return Ok(Some(Proved {
            period: rising(BigUint::ZERO, power(xor.bits())),
            reason: format!("the value is that of the heap xor {xor}"),
            searched: 0,
            zero: xor.checked_sub(&offset),
        }));
    };
    let row = [vec![a], others].concat();
    let sizes: Vec<_> = row.iter().map(|&heap| leaf.sizes[heap].clone()).collect();
    Ok(inquiry.cycle(&sizes, &leaf.leeways_of(row), limit)?.map(|(repeat, cycle)| {
        let preperiod = BigUint::from(cycle.preperiod).checked_sub(&offset).unwrap_or_default();
        Proved {
            period: rising(preperiod, cycle.deficits.len().into()),
            reason: repeat.to_string(),
            searched: repeat.searched,
            zero: None,
        }
    }))
}
