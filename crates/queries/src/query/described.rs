//! A count, a summary or a list from a proved automaton, where that is quicker than a look at each position.

use std::sync::Arc;

use grundy_automata::{Formula, Linear, Logic, Track, Within};
use grundy_base::budget::Cost;
use grundy_base::error::{Error, ErrorKind, Result};
use grundy_base::words::{approximate, rough};
use grundy_games::expression::Quantity;
use grundy_games::game::{Axis, Extent};
use grundy_games::syntax::{Scope, read_expression};
use grundy_planner::table::Summary;
use grundy_planner::tuning::passes;
use grundy_planner::{Offer, Session, choose_among};
use grundy_proofs::maximum_nim;
use grundy_prover::{Effort, attempt};
use grundy_verifier::{Obstacle, Statement};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use super::given::{Given, given, may_be_given};
use super::selection::{Count, Selection};
use grundy_frames::frame::Frame;
use grundy_frames::plain::is_combined;

/// Fewer positions are soon looked at.
const FEWEST_CELLS: u64 = 1 << 10;
/// To answer one position that lies beyond every table, and to write one of a list that has been found.
const SECONDS_PER_FAR_POSITION: f64 = 5e-5;

/// All that a selection asks of its game, as automata.
pub struct Described<'s> {
    logic: Logic<'s>,
    /// Whether it serves only for the part of a list that it was made for.
    pub is_of_one_part: bool,
}

/// `frame` is that of the selection, or the refusal of it. None if it is better scanned.
pub fn count(
    session: &Session,
    selection: &Selection,
    frame: &Result<Frame>,
) -> Result<Option<Count<BigUint>>> {
    instead_of_scan(session, &|| selection.statement(None), frame, |logic, statement, _| {
        let Some(corners) = corners_of(&statement, &selection.axes)? else { return Ok(None) };
        let count = |formula| -> Result<_> {
            let set = logic.also_on(&logic.decide(&formula)?, &statement.tracks())?;
            Ok(logic.within(&set, &corners)?.count())
        };
        Ok(Some(Count {
            count: count(statement.meeting())?,
            skipped: count(statement.skipped())?,
            ..Count::default()
        }))
    })
}

/// The same for the figures of a quantity, which are those of one more track that holds it. That is done once for each sign.
pub fn summary(
    session: &Session,
    selection: &Selection,
    quantity: &Quantity,
    frame: &Result<Frame>,
) -> Result<Option<Summary<BigUint>>> {
    let Selection { game, axes, conditions } = selection;
    let term = quantity.formula().cloned().map_or_else(|| quantity.to_string().parse(), Ok)?;
    let statement = || Statement::of_term(game, axes, conditions, &term);
    instead_of_scan(session, &statement, frame, |logic, statement, _| {
        let Some(corners) = corners_of(&statement, axes)? else { return Ok(None) };
        let count = |formula| -> Result<_> {
            Ok(logic
                .within(&logic.also_on(&logic.decide(&formula)?, &statement.tracks())?, &corners)?
                .count())
        };
        let last = axes.len() as Track;
        let with_last =
            corners.iter().map(|ends| Some(ends.each_ref())).chain([None]).collect_vec();
        let totals = |formula| -> Result<_> {
            let set = logic.also_on(&logic.decide(&formula)?, &Vec::from_iter(0..=last))?;
            Ok(logic.within_some(&set, &with_last)?.totals())
        };
        let is_zero = Formula::equal(&Linear::track(last), &Linear::default());

        let mut summary = Summary::<BigUint>::default();
        let mut extremes = Vec::new();
        for (sign, may_be) in [(1, Formula::constant(true)), (-1, !is_zero.clone())] {
            let Some(totals) = totals(Formula::all([statement.with_term(sign), may_be]))? else {
                continue;
            };
            summary.cells += totals.count;
            summary.sum += BigInt::from(totals.sum) * sign;
            extremes.extend([totals.least, totals.greatest].map(|end| BigInt::from(end) * sign));
        }
        summary.zeros = count(Formula::exists(vec![last], [statement.with_term(1), is_zero]))?;
        summary.skipped = count(statement.skipped())?;
        (summary.min, summary.max) =
            extremes.into_iter().minmax().into_option().ok_or_else(|| {
                Error::bad_input(
                    "no position is left: none meets the condition, or all are skipped",
                )
            })?;
        Ok(Some(summary))
    })
}

impl<'s> Described<'s> {
    /// For a list of which `wanted` more positions are to come, and whose next `part` has this frame. None if that is better scanned.
    pub fn for_list(
        session: &'s Session,
        selection: &Selection,
        part: &Selection,
        frame: &Result<Frame>,
        wanted: u64,
    ) -> Result<Option<Self>> {
        // A list of sizes has an order of its own, and the stretches of a range have no first size if that follows another heap.
        let leading = selection.axes.iter().find(|axis| !axis.is_fixed());
        if selection.axes.iter().any(|axis| axis.list().is_some())
            || leading.is_some_and(|axis| axis.start.is_some())
        {
            return Ok(None);
        }
        // A recurrence gives the P-positions only up to some size.
        let is_of_one_part = selection.axes.iter().any(Axis::is_open)
            && maximum_nim::game_of(&session.context, &selection.game.shape(selection.axes.len())?)
                .is_some();
        let statement = || if is_of_one_part { part } else { selection }.statement(None);
        instead_of_scan(session, &statement, frame, |logic, statement, seconds_of_scan| {
            let described = Self { logic, is_of_one_part };
            if statement.is_met(&described.logic, statement.skipped())? {
                return Ok(None);
            }
            let Some(members) = described.members_of(part)? else { return Ok(None) };
            let each =
                SECONDS_PER_FAR_POSITION + members.size() as f64 * passes::SECONDS_PER_STEP_OF_WORD;
            let seconds = approximate(&members.count()).min(wanted as f64) * each;
            session.admit(Cost { seconds, bytes: 0.0 })?;
            Ok((seconds < seconds_of_scan).then_some(described))
        })
    }

    /// Each position of a part of the list, as a selection of that alone.
    pub fn positions(&self, part: &Selection) -> Result<impl Iterator<Item = Selection> + use<>> {
        let members = self.members_of(part)?.expect("its axes are like those of the first part");
        let game = part.game.clone();
        let axes = part.axes.clone();
        let fixed =
            |(axis, size): (&Axis, BigUint)| Axis { name: axis.name.clone(), ..size.into() };
        Ok(members.members().map(move |sizes| {
            Selection::new(&game, &Vec::from_iter(axes.iter().zip(sizes).map(fixed)))
        }))
    }

    fn members_of(&self, part: &Selection) -> Result<Option<Arc<Within>>> {
        let Ok(statement) = part.statement(None)? else { return Ok(None) };
        let Some(corners) = corners_of(&statement, &part.axes)? else { return Ok(None) };
        let set =
            self.logic.also_on(&self.logic.decide(&statement.meeting())?, &statement.tracks())?;
        Ok(Some(self.logic.within(&set, &corners)?.into()))
    }
}

/// Puts the two ways to the planner. `work` also gets the seconds that the scan would take, and may give up.
fn instead_of_scan<'s, T>(
    session: &'s Session,
    translate: &dyn Fn() -> Result<Result<Statement, Obstacle>>,
    frame: &Result<Frame>,
    work: impl Fn(Logic<'s>, Statement, f64) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let cells = match frame {
        Ok(frame) if frame.indices().cells() >= FEWEST_CELLS => frame.indices().cells() as f64,
        Err(error) if error.kind() == ErrorKind::TooLarge => f64::INFINITY,
        _ => return Ok(None),
    };
    let Ok(Ok(statement)) = translate() else { return Ok(None) };
    if !may_be_given(&statement) {
        return Ok(None);
    }
    let seconds =
        frame.as_ref().map_or(cells, |frame| seconds_to_scan(session, frame, &statement.quantity));
    let by_automaton = attempt(&session.context, &statement.shape, |_| {
        let statement = translate()?.expect("it has been translated before");
        let effort = Effort::unasked(&session.context, f64::INFINITY);
        let Ok(Given { logic, .. }) = given(session, &statement, effort, cells)? else {
            return Ok(None);
        };
        if statement.ensure_defined(&logic).is_err()
            || statement.is_met(&logic, statement.doubtful())?
        {
            return Ok(None);
        }
        Ok(work(logic, statement, seconds)?.map(Some))
    });
    let Some(by_automaton) = by_automaton else { return Ok(None) };
    let by_scan = Offer::sure("scan", Cost { seconds, bytes: 0.0 }, |_| Ok(Some(None)));
    choose_among(
        session,
        &format!("a selection from {} positions", rough(cells)),
        [by_automaton, by_scan],
    )
}

/// At least.
fn seconds_to_scan(session: &Session, frame: &Frame, quantity: &Option<Quantity>) -> f64 {
    let cells = frame.indices().cells() as f64;
    let to_sum = cells * passes::SECONDS_TO_SUM;
    let by_table = |quantity| {
        let region = frame.region()?;
        let plan = session.plan_beside(0.0, &frame.origin.shape, &region, quantity).ok()?;
        let cost = session.cost(&plan);
        // An engine sums the cells of a plain frame as it goes, and may never look at most of them.
        let needs_pass = !frame.is_plain() || is_combined(&plan, &region);
        session.admit(cost).ok().map(|()| cost.seconds + if needs_pass { to_sum } else { 0.0 })
    };
    let one_by_one = cells * SECONDS_PER_FAR_POSITION + to_sum;
    quantity.as_ref().map_or(to_sum, |quantity| by_table(quantity).unwrap_or(one_by_one))
}

/// A box around the positions, if one can be told.
fn corners_of(statement: &Statement, axes: &[Axis]) -> Result<Option<Vec<[BigUint; 2]>>> {
    let mut corners: Vec<[BigUint; 2]> = Vec::new();
    for ((least, greatest), axis) in statement.corners.iter().zip(axes) {
        let last = match &axis.extent {
            Extent::Until(last) => Some(last),
            _ => axis.start.as_ref().filter(|_| axis.is_fixed()),
        };
        let greatest = match (greatest, last) {
            (None, Some(last)) => {
                let spans: Vec<_> =
                    corners.iter().map(|ends| ends.clone().map(BigInt::from)).collect();
                let last =
                    read_expression(last, Scope::Earlier(&statement.names[..corners.len()]))?;
                last.tight_span(&spans).map(|[_, greatest]| greatest.into_parts().1 + &axis.first)
            }
            _ => greatest.clone(),
        };
        let Some(greatest) = greatest else { return Ok(None) };
        corners.push([least.clone(), greatest]);
    }
    Ok(Some(corners))
}
