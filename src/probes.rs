//! What the tests and the benchmarks need beyond the public interface. It may change in any release.
//!
//! Unit tests could reach these directly, but one that asks the solver anything makes Cargo compile all of the
//! library a second time.

use std::path::Path;

use grundy_base::checkpoint::{Checkpoints, Pace};
use grundy_base::error::Result;
use grundy_engines::heap::Windowed;
use grundy_proofs::quotient::{Monoid, is_proved};
use grundy_queries::query;
use grundy_theory::falsehoods::FALSEHOODS;

use crate::{Axis, Game, Quantity, Solver, Verdict};

/// The heaps that are read from a window at a time.
const PAGE: u64 = 1000;

/// A solver that saves at every chance, and cancels each job once it has saved more often than `saves`.
pub fn stopping(folder: &Path, saves: u32) -> Solver {
    Solver::new().with_checkpoints(Checkpoints::new(folder.into(), Pace::StopAfter(saves)))
}

/// The solver with a window of another width. Each length at which a window takes over goes with that.
pub fn with_window(solver: Solver, width: u64) -> Solver {
    solver.with_window(width)
}

/// The first `count` values of an octal game that splits, from a window that starts with the `given` ones and is no wider, whether
/// or not the game suits it. It also gives the width in the end.
pub fn values_in_window(
    solver: &Solver,
    game: &Game,
    given: &[u32],
    count: u64,
) -> Result<(Vec<u32>, u64)> {
    let session = solver.session()?;
    let shape = game.shape(1)?;
    let octal = shape.ruleset_as().expect("the game is octal");
    let mut windowed = Windowed::new(&session.context, octal, given, 0)?;
    let mut values = Vec::new();
    for start in (0..count).step_by(PAGE as usize) {
        let sizes = start..count.min(start + PAGE);
        values.extend(windowed.values(sizes)?.iter().map(|&value| u32::from(value)));
    }
    Ok((values, windowed.width()))
}

/// The seconds that the planner expects a table to take on one core.
pub fn estimate(solver: &Solver, game: &Game, axes: &[Axis], quantity: Quantity) -> Result<f64> {
    query::core_seconds(&solver.session()?, &query::Frame::new(game, axes, quantity)?)
}

/// What the verifier makes of one false statement of each kind.
pub fn verify_falsehoods(side: u64) -> Result<Vec<Verdict>> {
    let statements: Vec<_> = FALSEHOODS.iter().collect();
    query::verify(Solver::new().configuration(), &statements, side)
}

/// Whether the verifier takes a table, its P-portion and the element of each heap for the misère quotient of a ruleset.
pub fn is_quotient(
    game: &Game,
    rows: Vec<Vec<u16>>,
    is_p: Vec<bool>,
    classes: &[u16],
) -> Result<bool> {
    let shape = game.shape(1)?;
    let ruleset = shape.ruleset().expect("the game is no compound");
    is_proved(&Solver::new().session()?.context, ruleset, Monoid { rows, is_p }, classes, None)
}
