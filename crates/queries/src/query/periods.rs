//! Periods along one open axis: proved where an argument is known, and otherwise observed.

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_games::expression::{Expression, Mark, Quantity};
use grundy_games::game::rulesets::Ruleset;
use grundy_games::game::{Axis, Extent, Game, Operator, Position, Shape};
use grundy_planner::tuning::passes;
use grundy_planner::{Inquiry, Leaf, Need, Period, Region, Repetition, Row, Session, Task};
use grundy_proofs::period::{observed, period_in_entries};
use grundy_theory::Operation;
use num_bigint::BigUint;
use num_traits::Zero;

use super::tables::tabulate;
use grundy_frames::asked::Asked;
use grundy_frames::frame::Frame;
use grundy_frames::plain::core_seconds;
use grundy_frames::table::Table;

/// Without a limit, an observation takes at most this many terms of a row, cells in all, and estimated seconds.
const MOST_TERMS: u64 = 1 << 20;
const MOST_CELLS: u64 = 1 << 24;
const MOST_SECONDS: f64 = 2.0;
/// No estimate tells how fast these grow: a rule can be anything, and pieces make as many positions as partitions.
const TERMS_OF_RULE: u64 = 1 << 12;
const TERMS_IN_PIECES: u64 = 48;
/// An observation starts with this many, and doubles them while that is affordable.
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
    if rows.dependents.iter().any(|dependent| uses_open_heap(&dependent.last)) {
        return Err(Error::bad_input("the open heap cannot be the end of another range"));
    }
    // The proofs are of one heap that rises by 1 while the others stay.
    let step = &axes[open].step;
    let is_alone = !rows.dependents.iter().any(|dependent| uses_open_heap(&dependent.first));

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
        let first = &sizes[open];
        let solved =
            is_provable.then(|| of_row(&mut inquiry, &rows.origin.shape, &sizes, open, &quantity));
        let mut rests_on = session.premises.take();
        let Repetition { found, is_proved, reason, searched } = match solved.transpose()?.flatten()
        {
            Some(repetition) => repetition,
            None => {
                let table = match &mut table {
                    Some(table) => table,
                    empty => empty.insert(table_to_observe(session, |terms| {
                        frame_with(Extent::Length(terms.into()))
                    })?),
                };
                rests_on.clone_from(&table.rests_on);
                let seen = observe(session, table, &index, open)?;
                let in_sizes = |seen: Period| {
                    Period::of(seen.preperiod * step + first, seen.period * step, seen.saltus)
                };
                Repetition { found: seen.found.map(in_sizes), ..seen }
            }
        };
        let proved = is_proved && rests_on.is_empty();
        periodicities.push(Periodicity { position, found, proved, rests_on, reason, searched });
    }
    Ok(periodicities)
}

/// What the planner finds of the values or the outcomes of the row that starts at `sizes`. None if it has nothing to show.
pub(super) fn of_row(
    inquiry: &mut Inquiry,
    shape: &Shape,
    sizes: &[BigUint],
    open: usize,
    quantity: &Quantity,
) -> Result<Option<Repetition>> {
    let context = &inquiry.session.context;
    let parts = match shape.normal(&|heap| heap != open && sizes[heap].is_zero()) {
        Shape::Compound(Operator::Disjunctive, parts) if context.convention.is_normal() => parts,
        whole => vec![whole],
    };
    let (changing, fixed): (Vec<_>, Vec<_>) =
        parts.into_iter().partition(|part| part.heaps().contains(&open));
    let xor = Operation::Xor.apply(&inquiry.values(&fixed, sizes)?);
    let changing = Shape::of(Operator::Disjunctive, changing);
    let first = &sizes[open];
    let Some(open) = changing.groups().iter().position(|heaps| heaps.contains(&open)) else {
        return Ok(Some(Repetition::proved(
            Period::of(first.clone(), 1u8, 0),
            "no move changes this heap".into(),
            0,
        )));
    };

    let leaf = &Leaf::new(&changing, sizes, &inquiry.margins);
    let row = &Row { open, xor };
    let task = Task { leaf, quantity, need: Need::Row(row) };
    let Some(solution) = inquiry.seek(&task)? else { return Ok(None) };
    // The leaf's heap has the tokens of any other Nim heaps that have merged with the open one.
    let start = &leaf.sizes[open];
    let from_first = |found: Period| {
        Period::of(found.preperiod.max(start.clone()) - start + first, found.period, found.saltus)
    };
    let repetition = solution.period(context, &task, row)?;
    Ok(repetition
        .map(|repetition| Repetition { found: repetition.found.map(from_first), ..repetition }))
}

/// `frame` gives the rows with a given number of terms.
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
        let refusal =
            Error::bad_input("nothing tells how far a game of boards or of lists can be taken");
        return Err(refusal.advised(|cause, caller| {
            format!("{cause}; give the number of terms as {}", caller.option("limit"))
        }));
    }
    let needs_whole_position =
        |asked: &Asked| asked.question.quantity().is_some_and(|quantity| !quantity.adds_up(true));
    let is_solved_by_pieces = session.context.has_normal_theory()
        && shape.is_sum_of_leaves()
        && !first.questions().iter().any(needs_whole_position);
    // A user's function of several heaps is free to split, but few do.
    let splits = |ruleset: &dyn Ruleset| {
        ruleset.may_split() && (ruleset.heaps() == 1 || !ruleset.is_opaque())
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

/// The period that a row shows, in terms from its first. `index` is the row's place in the table's other dimensions.
fn observe(session: &Session, table: &Table, index: &[u64], open: usize) -> Result<Repetition> {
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
    let found = period_in_entries(watch, &entries, first)?;
    Ok(observed(found, count as u64))
}
