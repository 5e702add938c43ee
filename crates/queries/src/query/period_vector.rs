//! Periods along two open axes at once.

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_games::expression::Quantity;
use grundy_games::game::{Axis, EncodedPosition, Extent, Game, Position};
use grundy_planner::{Inquiry, Leaf, Need, Repetition, Session, Task, Translation};
use grundy_proofs::period::vector_in_entries;
use num_bigint::BigUint;
use num_traits::Zero;

use super::Table;
use super::periods::table_to_observe;
use grundy_frames::frame::Frame;

/// A number as it is read, as it is kept, and its mark.
const BYTES_PER_CELL: f64 = 17.0;

/// What was found along two open axes: g(a + p, b + q) = g(a, b) for all a and b from the preperiod on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PeriodVector {
    /// The first position of the two axes.
    pub position: Position,
    /// (p, q) with the least sum, and then the least preperiod. None if none was found.
    pub vector: Option<[u64; 2]>,
    /// None if no vector was found.
    pub preperiod: Option<u64>,
    /// Whether it holds for ever. If not, it was only observed, and may break further on.
    pub proved: bool,
    /// The proof, or what was seen, in a sentence.
    pub reason: String,
    /// The side of the square that was looked at.
    pub searched: u64,
}

pub fn period_vector(
    session: &Session,
    game: &Game,
    axes: &[Axis],
    quantity: Quantity,
) -> Result<PeriodVector> {
    let is_plain = |axis: &Axis| axis.start.is_none() && axis.step == BigUint::ONE;
    let open: Vec<_> = (0..axes.len()).filter(|&heap| axes[heap].is_open()).collect();
    let fits =
        |axis: &Axis| is_plain(axis) && (axis.is_fixed() || axis.is_open() && axis.first.is_zero());
    if open.len() != 2 || !axes.iter().all(fits) {
        return Err(Error::bad_input(
            "a period vector needs `0..` for two heaps, and every other heap fixed",
        ));
    }
    let frame_with = |extent: Extent| {
        let mut axes = axes.to_vec();
        open.iter().for_each(|&heap| axes[heap].extent = extent.clone());
        Frame::new(game, &axes, quantity.clone())
    };
    let origin = frame_with(Extent::Fixed)?.origin;
    session.ensure_defined(&quantity)?;
    let position = origin.with_sizes(&origin.sizes);
    let Repetition { found, is_proved, reason, searched } =
        match by_proof(session, &origin, &open, &quantity)? {
            Some(repetition) => repetition,
            None => observe(
                session,
                &table_to_observe(session, |side| frame_with(Extent::Length(side.into())))?,
            )?,
        };
    let (vector, preperiod) = found.map(|found| (found.vector, found.from)).unzip();
    Ok(PeriodVector { position, vector, preperiod, proved: is_proved, reason, searched })
}

fn by_proof(
    session: &Session,
    origin: &EncodedPosition,
    open: &[usize],
    quantity: &Quantity,
) -> Result<Option<Repetition<Translation>>> {
    let shape = origin.shape.normal(&|heap| !open.contains(&heap) && origin.sizes[heap].is_zero());
    if shape.heaps() != open || quantity.formula().is_some() {
        return Ok(None);
    }
    let task =
        Task { leaf: &Leaf::new(&shape, &origin.sizes, &[]), quantity, need: Need::Quadrant };
    Ok(Inquiry::new(session).seek(&task)?.map(|solution| solution.vector()))
}

fn observe(session: &Session, table: &Table) -> Result<Repetition<Translation>> {
    let square = table.frame.indices();
    let bytes = square.cells() as f64 * (BYTES_PER_CELL + table.bytes_per_cell() as f64);
    session.admit(Cost { seconds: 0.0, bytes })?;
    let watch = &session.context.budget.watch;
    let entries = table.entries(watch, &square)?;
    let side = table.shape()[0];
    let found = vector_in_entries(watch, &entries, side)?;
    let subject = if found.is_some() { "with no proof, it" } else { "no vector" };
    let reason = format!(
        "{subject} holds on a square of side {side}, but for the first eighth of each heap"
    );
    Ok(Repetition::unproved(found, reason, side))
}
