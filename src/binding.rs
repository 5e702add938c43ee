//! What the Python package needs beyond the public interface. It may change in any release.

use crate::engine::Cost;
pub use crate::engine::sweep::{Patch, Patches};
use crate::error::Result;
use crate::output::Npy;
use crate::table::Frame;
use crate::{Axis, Game, Quantity, Solver, Table};

/// A table that is to be held as a dense array, refused at once if that cannot fit the memory.
pub fn dense_table(
    solver: &Solver,
    game: &Game,
    axes: &[Axis],
    quantity: Quantity,
) -> Result<Table> {
    let (session, frame) = (solver.session()?, Frame::new(game, axes, quantity)?);
    let cells = frame.indices().cells() as f64;
    let seconds = session.core_seconds(&frame)? / session.context.workers.count() as f64;
    session.admit(Cost { seconds, bytes: 2.0 * cells })?;
    solver.tabulate(&session, frame)
}

/// A table as an array of little-endian integers.
pub struct Array<'a>(Npy<'a>);

impl<'a> Array<'a> {
    /// None if a cell has no number or needs more than 64 bits. It is refused if it would pass the memory limit.
    pub fn new(solver: &Solver, table: &'a Table) -> Result<Option<Self>> {
        /// What a Python integer takes, with the pointer to it.
        const OBJECT: usize = 56;
        let session = solver.session()?;
        let npy = if table.frame.is_ragged() { None } else { Npy::new(&session, table)?.ok() };
        let bytes = npy.as_ref().map_or(OBJECT, |npy| npy.width) as f64
            * table.frame.indices().cells() as f64;
        session.admit(Cost { seconds: 0.0, bytes }).map(|()| npy.map(Self))
    }

    /// The bytes of one cell.
    pub fn width(&self) -> usize {
        self.0.width
    }

    /// Fills `bytes` with every cell.
    pub fn write(&self, solver: &Solver, mut bytes: &mut [u8]) -> Result<()> {
        crate::output::write_cells(&solver.session()?, self.0.table, &self.0, &mut bytes)
    }
}
