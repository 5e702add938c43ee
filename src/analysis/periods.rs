//! Periods along one open axis: proved where an argument is known, and otherwise observed.

use num_bigint::{BigInt, BigUint};

use super::observed::observed_period;
use super::proofs::{Proved, Prover, Sought};
use super::tables::tabulate;
use crate::engine::tuning::passes;
use crate::engine::{Cost, Region};
use crate::error::{Error, Result};
use crate::expression::{Expression, Question};
use crate::game::rulesets::Ruleset;
use crate::game::{Axis, Extent, Game, Position, Quantity};
use crate::solve::{Session, questions_of};
use crate::table::{Frame, Mark, Table};

/// Without a limit, an observation takes at most this many terms of a row, cells in all, and estimated seconds.
const MOST_TERMS: u64 = 1 << 20;
const MOST_CELLS: u64 = 1 << 24;
const MOST_SECONDS: f64 = 2.0;
const TERMS_OF_RULE: u64 = 1 << 12;
const TERMS_IN_PIECES: u64 = 48;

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

pub fn periods(
    session: &Session,
    game: &Game,
    axes: &[Axis],
    quantity: Quantity,
) -> Result<Vec<Periodicity>> {
    let open: Vec<_> = (0..axes.len()).filter(|&i| axes[i].extent == Extent::Open).collect();
    let [open] = open[..] else {
        let given = open.len();
        let message =
            format!("a period needs one open range, such as `0..`, but there are {given}");
        return Err(Error::bad_input(message));
    };
    let frame_with = |extent: Extent| {
        let mut axes = axes.to_vec();
        axes[open].extent = extent;
        Frame::new(game, &axes, quantity.clone())
    };
    let rows = frame_with(Extent::Fixed)?;
    let count = rows.indices().cells();
    session.admit(Cost {
        seconds: count as f64 * passes::SECONDS_PER_SMALL_TABLE,
        bytes: count as f64 * 400.0,
    })?;

    session.ensure_defined(&quantity)?;
    let uses_open_heap =
        |end: &Option<Expression>| end.as_ref().is_some_and(|end| end.mentions(open));
    if rows.followers.iter().any(|follower| uses_open_heap(&follower.last)) {
        return Err(Error::bad_input("the open heap cannot be the end of another range"));
    }
    // The proofs are of one heap that rises by 1 while the others stay.
    let step = &axes[open].step;
    let is_alone = !rows.followers.iter().any(|follower| uses_open_heap(&follower.first));

    let mut prover = Prover::new(session, &quantity, open);
    let limit = session.context.period_limit;
    // One table serves every row that has no proof. It is made when the first of those comes.
    let mut table = None;
    let mut periodicities = Vec::new();
    for number in 0..count {
        session.context.report("seeking a period", Some(number as f64 / count as f64))?;
        let index = rows.indices().position_at(number);
        let Some(sizes) = rows.locate(&index)? else { continue };
        prover.inquiry.enter(&rows, &index);
        let position = rows.setting.position(&sizes, &Vec::new());
        let sought =
            (is_alone && *step == BigUint::ONE).then(|| prover.seek(&rows.setting.shape, &sizes));
        match sought.unwrap_or(Ok(Sought::Nothing))? {
            Sought::Proved(Proved { period, reason, searched, .. }) => {
                periodicities.push(Periodicity {
                    position,
                    found: Some(period),
                    proved: true,
                    reason,
                    searched,
                });
                continue;
            }
            Sought::Observed(found, searched) => {
                periodicities.push(observation(position, found, [&sizes[open], step], searched));
                continue;
            }
            Sought::Nothing => {}
        }
        let table: &Table = match &mut table {
            Some(table) => table,
            empty => {
                let frame = |terms: u64| frame_with(Extent::Length(terms.into()));
                let terms = limit.map_or_else(|| affordable_terms(session, frame), Ok)?;
                session.admit(Cost { seconds: 0.0, bytes: terms as f64 * 24.0 })?;
                session.admit_pass(&frame(terms)?, passes::SECONDS_TO_OBSERVE)?;
                empty.insert(tabulate(session, frame(terms)?)?)
            }
        };
        let (found, searched) = observe(session, table, &index, open)?;
        periodicities.push(observation(position, found, [&sizes[open], step], searched));
    }
    Ok(periodicities)
}

fn affordable_terms(session: &Session, frame: impl Fn(u64) -> Result<Frame>) -> Result<u64> {
    let first = frame(32)?;
    let (shape, has_xor) = (&first.setting.shape, session.context.has_normal_theory());
    // No estimate tells how fast these grow: a rule can be anything, and pieces make as many positions as partitions.
    let by_pieces = has_xor
        && shape.is_sum_of_leaves()
        && questions_of(&first)
            .iter()
            .all(|own| ![Question::Remoteness, Question::Threshold].contains(&own.1));
    let most = match shape.has(Ruleset::may_split) && !by_pieces {
        true => TERMS_IN_PIECES,
        false if shape.has(Ruleset::is_fallible) => TERMS_OF_RULE,
        false => MOST_TERMS,
    };
    let mut terms = 32;
    while terms < most {
        let more = frame(most.min(2 * terms))?;
        if more.indices().cells() > MOST_CELLS || session.core_seconds(&more)? > MOST_SECONDS {
            break;
        }
        terms = most.min(2 * terms);
    }
    Ok(terms)
}

/// The period that a row shows, and its length. `index` is the row's place in the table's other dimensions.
fn observe(
    session: &Session,
    table: &Table,
    index: &[u64],
    open: usize,
) -> Result<(Option<Period>, u64)> {
    let dimension = table.frame.dimensions.partition_point(|&heap| heap < open);
    let searched = table.shape()[dimension];
    let mut row = Region::at(index);
    row.0.insert(dimension, 0..searched);
    session.admit(Cost { seconds: 0.0, bytes: searched as f64 * table.bytes_per_cell() as f64 })?;
    let watch = &session.context.budget.watch;
    let entries = table.entries(watch, &row)?;
    // A formula that looks back has no value at the start.
    let first = entries.marks.iter().take_while(|&&mark| mark == Mark::Skipped).count();
    let count = entries.len() - first;
    if entries.count(Mark::Skipped) > first as u64 {
        return Err(Error::bad_input(
            "the formula asks about a negative heap in the middle of a row",
        ));
    }
    let found = match entries.large.is_empty() {
        true => observed_period(watch, count, |n| i128::from(entries.numbers[first + n]))?,
        false => observed_period(watch, count, |n| entries.number(first + n))?,
    };
    Ok((found.map(|seen| Period { preperiod: seen.preperiod + first, ..seen }), count as u64))
}

/// `found` counts terms, which start at the size `first` and lie `step` apart.
fn observation(
    position: Position,
    found: Option<Period>,
    [first, step]: [&BigUint; 2],
    searched: u64,
) -> Periodicity {
    let found = found.map(|seen| Period {
        preperiod: seen.preperiod * step + first,
        period: seen.period * step,
        ..seen
    });
    let subject = if found.is_some() { "with no proof, it" } else { "no period" };
    let reason =
        format!("{subject} holds over the last half of {searched} terms and for three periods");
    Periodicity { position, found, proved: false, reason, searched }
}
