//! Periods along one open axis: proved where an argument is known, and otherwise observed.

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_base::watch::Watch;
use grundy_engines::heap::Windowed;
use grundy_games::expression::{Expression, Quantity};
use grundy_games::game::rulesets::{Custom, Ruleset};
use grundy_games::game::{Axis, Extent, Game, Operator, Position, Shape};
use grundy_planner::Region;
use grundy_planner::table::Mark;
use grundy_planner::tuning::passes;
use grundy_proofs::period::{
    Aim, Evidence, Finding, Period, Proof, Row, Run, observed_period, prove,
};
use grundy_theory::{Operation, low_bits};
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::asked::Asked;
use super::frame::Frame;
use super::plain::core_seconds;
use super::table::Table;
use super::tables::tabulate;
use crate::solve::{Inquiry, MisereSum, Session};

/// Without a limit, an observation takes at most this many terms of a row, cells in all, and estimated seconds.
const MOST_TERMS: u64 = 1 << 20;
const MOST_CELLS: u64 = 1 << 24;
const MOST_SECONDS: f64 = 2.0;
/// No estimate tells how fast these grow: a rule can be anything, and pieces make as many positions as partitions.
const TERMS_OF_RULE: u64 = 1 << 12;
const TERMS_IN_PIECES: u64 = 48;
/// An observation starts with so many, and doubles them while that is affordable.
const FEWEST_TERMS: u64 = 32;
const BYTES_PER_ROW: f64 = 400.0;
/// A term, and what the search for a repeat keeps of it.
const BYTES_PER_TERM: f64 = 24.0;

/// What was found along one row.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Periodicity {
    /// The first position of the row.
    pub position: Position,
    /// None if no period was found.
    pub found: Option<Period>,
    /// Whether it is proved to hold for ever. If not, it [`rests_on`](Self::rests_on) an unproved statement, or was only
    /// observed and may break further on.
    pub proved: bool,
    /// The [theorems](grundy_theory::Theorem) that it rests on and that are not proved here. Nearly always there is none.
    pub rests_on: Vec<&'static str>,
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
        bytes: count as f64 * BYTES_PER_ROW,
    })?;

    session.ensure_defined(&quantity)?;
    session.context.ensure_play_ends(&rows.origin.shape)?;
    let uses_open_heap =
        |end: &Option<Expression>| end.as_ref().is_some_and(|end| end.mentions(open));
    if rows.followers.iter().any(|follower| uses_open_heap(&follower.last)) {
        return Err(Error::bad_input("the open heap cannot be the end of another range"));
    }
    // The proofs are of one heap that rises by 1 while the others stay.
    let step = &axes[open].step;
    let is_alone = !rows.followers.iter().any(|follower| uses_open_heap(&follower.first));

    let is_provable = is_alone
        && *step == BigUint::ONE
        && session.context.shortcuts
        && !rows.origin.shape.has_boards()
        && matches!(quantity, Quantity::Value | Quantity::Outcome);

    let mut inquiry = Inquiry::new(session);
    // One table serves every row that has no proof. It is made when the first of those comes.
    let mut table: Option<Table> = None;
    let mut periodicities = Vec::new();
    for number in 0..count {
        session.context.report("seeking a period", Some(number as f64 / count as f64))?;
        let index = rows.indices().position_at(number);
        let Some(sizes) = rows.locate(&index)? else { continue };
        let position = rows.origin.with_sizes(&sizes);
        inquiry.margins = rows.margins_at(&index);
        let sought = if is_provable {
            seek_proof(&mut inquiry, &rows.origin.shape, &sizes, open, &quantity)?
        } else {
            None
        };
        let mut rests_on = session.premises.take();
        let sought = match (sought, &mut table) {
            (Some(sought), _) => sought,
            (None, Some(table)) => observe(session, table, &index, open)?,
            (None, empty) => {
                let table =
                    table_to_observe(session, |terms| frame_with(Extent::Length(terms.into())))?;
                observe(session, empty.insert(table), &index, open)?
            }
        };
        if let (Sought::Observed(..), Some(table)) = (&sought, &table) {
            rests_on.clone_from(&table.rests_on);
        }
        periodicities.push(sought.into_periodicity(position, &sizes[open], step, rests_on));
    }
    Ok(periodicities)
}

enum Sought<'a> {
    Proved(Proof<'a>),
    /// What was seen in so many terms. It counts terms from the first of the row, and not sizes of the heap.
    Observed(Option<Period>, u64),
    /// No window of this width was seen to come again in so many heaps.
    Unrepeated {
        width: u64,
        searched: u64,
    },
}

impl Sought<'_> {
    /// For a row whose sizes start at `first`, and lie `step` apart.
    fn into_periodicity(
        self,
        position: Position,
        first: &BigUint,
        step: &BigUint,
        rests_on: Vec<&'static str>,
    ) -> Periodicity {
        match self {
            Self::Proved(Proof { mut period, evidence, searched, .. }) => {
                period.preperiod = period.preperiod.max(first.clone());
                Periodicity {
                    position,
                    found: Some(period),
                    proved: rests_on.is_empty(),
                    rests_on,
                    reason: evidence.to_string(),
                    searched,
                }
            }
            Self::Unrepeated { width, searched } => {
                let reason = format!(
                    "no window of {width} values is seen to come again within {searched} terms"
                );
                Periodicity { position, found: None, proved: false, rests_on, reason, searched }
            }
            Self::Observed(seen, searched) => {
                let found = seen.map(|seen| {
                    Period::of(seen.preperiod * step + first, seen.period * step, seen.saltus)
                });
                let subject = if found.is_some() { "with no proof, it" } else { "no period" };
                let reason = format!(
                    "{subject} holds over the last half of {searched} terms and for three periods"
                );
                Periodicity { position, found, proved: false, rests_on, reason, searched }
            }
        }
    }
}

/// For the values or the outcomes of the row that starts at `sizes`. None if it has nothing to show.
fn seek_proof<'a>(
    inquiry: &mut Inquiry<'a>,
    shape: &Shape,
    sizes: &[BigUint],
    open: usize,
    quantity: &Quantity,
) -> Result<Option<Sought<'a>>> {
    let context = &inquiry.session.context;
    let parts = match shape.normal(&|heap| heap != open && sizes[heap].is_zero()) {
        Shape::Compound(Operator::Disjunctive, parts) if context.convention.is_normal() => parts,
        whole => vec![whole],
    };
    let (changing, fixed): (Vec<_>, Vec<_>) =
        parts.into_iter().partition(|part| part.heaps().contains(&open));
    let xor = &Operation::Xor.apply(&inquiry.values(&fixed, sizes)?);
    let margins = &inquiry.margins.clone();
    let row = Row { shape: &Shape::of(Operator::Disjunctive, changing), sizes, open, xor, margins };
    let proof = match prove(inquiry, &row, Aim::Period)? {
        Finding::Proof(proof) if *quantity == Quantity::Outcome => {
            Some(proof.of_outcomes(context, xor)?)
        }
        Finding::Proof(proof) => proof.least(xor)?,
        Finding::Unproved(Run::Windowed(windowed)) => {
            return Ok(observe_window(&windowed.borrow(), &row, quantity));
        }
        Finding::Unproved(Run::Kept(sequence)) => {
            return observe_values(&context.budget.watch, &sequence.values, &row, quantity);
        }
        Finding::Nothing if *quantity == Quantity::Outcome => {
            proof_by_quotient(inquiry.session, &row)?
        }
        Finding::Nothing | Finding::Value(_) => None,
    };
    Ok(proof.map(Sought::Proved))
}

fn proof_by_quotient<'a>(session: &Session, row: &Row) -> Result<Option<Proof<'a>>> {
    let Some(sum) = MisereSum::of(session, row.shape) else { return Ok(None) };
    let Some(quotient) = sum.whole_quotient()? else { return Ok(None) };
    let cycle = quotient.cycle().expect("only a period covers every heap");
    let fixed = row.shape.heaps().into_iter().filter(|&heap| heap != row.open);
    let others = quotient.product(0, fixed.map(|heap| &row.sizes[heap]));
    let least = cycle.least_of(|size| quotient.is_p(quotient.product(others, [&size.into()])))?;
    let last_heap = quotient.searched();
    let evidence = Evidence::Quotient { order: quotient.order(), cycle, last_heap };
    Ok(Some(Proof::without_values(least, evidence, last_heap + 1)))
}

/// What the search for a proof saw, unless the row starts too late in its values.
fn observe_values<'a>(
    watch: &Watch,
    values: &[u32],
    row: &Row,
    quantity: &Quantity,
) -> Result<Option<Sought<'a>>> {
    let Some(first) = row.sizes[row.open].to_usize().filter(|&first| first <= values.len() / 2)
    else {
        return Ok(None);
    };
    let values = &values[first..];
    let losing = row.xor.to_u32();
    // Only the bits that a value can have change how the terms differ.
    let xor = low_bits(row.xor, u32::BITS.into()).to_u32().expect("these bits fit");
    let term = |n: usize| match quantity {
        Quantity::Outcome => i64::from(Some(values[n]) != losing),
        _ => i64::from(values[n] ^ xor),
    };
    Ok(Some(Sought::Observed(observed_period(watch, values.len(), term)?, values.len() as u64)))
}

/// The same where only a window was kept. Of the outcomes, that shows no more than that the P-positions have ended.
fn observe_window<'a>(windowed: &Windowed, row: &Row, quantity: &Quantity) -> Option<Sought<'a>> {
    let first = row.sizes[row.open].to_u64().filter(|&first| first <= windowed.len() / 2)?;
    let searched = windowed.len() - first;
    if *quantity == Quantity::Value {
        return Some(Sought::Unrepeated { width: windowed.width(), searched });
    }
    let end_of_zeros = row.xor.to_u64().map_or(0, |losing| windowed.end_of_value(losing));
    let preperiod = end_of_zeros.saturating_sub(first);
    let seen = Period::of(preperiod.into(), BigUint::ONE, BigInt::ZERO);
    (preperiod <= searched / 2).then_some(Sought::Observed(Some(seen), searched))
}

/// `frame` gives the rows with so many terms.
pub(super) fn table_to_observe(
    session: &Session,
    frame: impl Fn(u64) -> Result<Frame>,
) -> Result<Table> {
    let terms = match session.context.period_limit {
        Some(limit) => limit,
        None => affordable_terms(session, &frame)?,
    };
    session.admit(Cost { seconds: 0.0, bytes: terms as f64 * BYTES_PER_TERM })?;
    let frame = frame(terms)?;
    session.context.ensure_play_ends(&frame.origin.shape)?;
    frame.admit_pass(session, passes::SECONDS_TO_OBSERVE)?;
    tabulate(session, frame)
}

fn affordable_terms(session: &Session, frame: impl Fn(u64) -> Result<Frame>) -> Result<u64> {
    let first = frame(FEWEST_TERMS)?;
    let shape = &first.origin.shape;
    if shape.has_boards() {
        let refusal = Error::bad_input("nothing tells how far a game of boards can be taken");
        return Err(refusal.advised(|cause, caller| {
            format!("{cause}; give the number of terms as {}", caller.option("limit"))
        }));
    }
    let needs_whole_position = |asked: &Asked| {
        matches!(asked.question.quantity(), Some(Quantity::Remoteness | Quantity::Threshold))
    };
    let is_solved_by_pieces = session.context.has_normal_theory()
        && shape.is_sum_of_leaves()
        && !first.questions().iter().any(needs_whole_position);
    // A user's function of several heaps is free to split, but few do.
    let splits = |ruleset: &dyn Ruleset| {
        ruleset.may_split() && (ruleset.heaps() == 1 || ruleset.of_family::<Custom>().is_none())
    };
    let most = if shape.has(splits) && !is_solved_by_pieces {
        TERMS_IN_PIECES
    } else if shape.is_fallible() {
        TERMS_OF_RULE
    } else {
        MOST_TERMS
    };
    let mut terms = FEWEST_TERMS;
    while terms < most {
        let more = frame(most.min(2 * terms))?;
        if more.indices().cells() > MOST_CELLS || core_seconds(session, &more)? > MOST_SECONDS {
            break;
        }
        terms = most.min(2 * terms);
    }
    Ok(terms)
}

/// The period that a row shows, and its length. `index` is the row's place in the table's other dimensions.
fn observe<'a>(session: &Session, table: &Table, index: &[u64], open: usize) -> Result<Sought<'a>> {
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
        return Err(Error::bad_input(format!(
            "the formula {} in the middle of a row",
            table.frame.cause_of_skips(&session.context)
        )));
    }
    let found = if entries.large.is_empty() {
        observed_period(watch, count, |n| i128::from(entries.numbers[first + n]))?
    } else {
        observed_period(watch, count, |n| entries.number(first + n))?
    };
    let found = found.map(|seen| Period::of(seen.preperiod + first, seen.period, seen.saltus));
    Ok(Sought::Observed(found, count as u64))
}
