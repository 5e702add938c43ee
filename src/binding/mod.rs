//! What the Python package needs beyond the public interface. It may change in any release.

mod pickles;
mod results;

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_base::words;
pub use grundy_engines::sweep::{Patch, Patches};
use grundy_games::expression::within_limit;
use grundy_output::Npy;
pub use grundy_pictures::{Sketch, SketchAxis};
use grundy_queries::query::{Frame, core_seconds, tabulate};
use num_bigint::{BigInt, BigUint};

pub use self::pickles::{SavedGraph, as_in_early_pickles, restore_game, saved_graphs};
pub use self::results::{Collected, collect, list};
use crate::{
    Axis, Figure, Formula, Game, Heap, Position, Progress, Quantity, Selection, Solver, Table,
};

/// A number as the size of a heap, with the limits and the messages of one that was typed.
pub fn natural(number: BigInt) -> Result<BigUint> {
    within_limit(number)?
        .try_into()
        .map_err(|_| Error::bad_input("a number here cannot be negative"))
}

/// The bytes of a size such as `2GB`.
#[cfg(feature = "cli")]
pub fn memory_size(text: &str) -> Result<u64> {
    grundy_program::memory_size(text)
}

/// What to tell the user of work that [is unsaved](Progress::is_unsaved).
pub fn unsaved_remark(progress: &Progress) -> String {
    progress.unsaved_remark()
}

/// What to tell the user of the unproved statements that the solver's answers have rested on.
pub fn remark_on_premises(solver: &Solver) -> Option<String> {
    words::remark_on_premises(&solver.take_premises())
}

/// The word that a quantity is, if it asks for no number, and no heap or definition has that name. Single positions have no axes.
pub fn symbol(quantity: &Quantity, game: &Game, axes: &[Axis]) -> Option<String> {
    quantity.symbol(game, axes).map(|_| quantity.to_string().to_lowercase())
}

/// The position of these heaps, where a name is read as a board wherever the game has one.
pub fn position(game: &Game, heaps: Vec<Heap>) -> Result<Position> {
    Ok(game.with_boards(heaps)?.into_iter().collect())
}

/// Whether one of the game's parts is played on a directed graph.
pub fn has_graph(game: &Game) -> bool {
    game.has_graph()
}

/// Whether this heap of the game, or with `None` the whole game, is played on a graph that has a vertex of this name.
pub fn has_vertex(game: &Game, heap: Option<usize>, name: &str) -> bool {
    let heap = heap.or((!game.has_several_heaps()).then_some(0));
    let graph = heap.and_then(|heap| game.graphs().nth(heap)?);
    graph.is_some_and(|graph| graph.vertex(name).is_some())
}

/// What [`Solver::plot`] would draw, of one range or two.
pub fn sketch(
    solver: &Solver,
    selection: &Selection,
    quantity: Quantity,
    figure: &Figure,
) -> Result<Sketch> {
    grundy_pictures::sketch(&solver.session()?, selection, quantity, figure)
}

/// What [`Solver::plot_list`] would draw.
pub fn sketch_list(
    solver: &Solver,
    selection: &Selection,
    coordinates: [&Formula; 2],
    first: Option<u64>,
    figure: &Figure,
) -> Result<Sketch> {
    grundy_pictures::sketch_list(&solver.session()?, selection, coordinates, first, figure)
}

/// The patch at a row and a column, from the edges to its left and above it.
pub fn patch(
    solver: &Solver,
    patches: &Patches,
    place: [u64; 2],
    [left, top]: [&[u8]; 2],
) -> Result<Patch> {
    let context = solver.session()?.context;
    patches.solve(&context.budget.watch, context.level, place, left, top)
}

/// A table that is to be held as a dense array with cells of at least `width` bytes, refused at once if that cannot fit the memory.
pub fn dense_table(
    solver: &Solver,
    game: &Game,
    axes: &[Axis],
    quantity: Quantity,
    width: usize,
) -> Result<Table> {
    let session = solver.session()?;
    let frame = Frame::new(game, axes, quantity)?.keeping_infinite();
    let cells = frame.indices().cells() as f64;
    let seconds = core_seconds(&session, &frame)? / session.context.workers.count() as f64;
    session.admit(Cost { seconds, bytes: width as f64 * cells })?;
    tabulate(&session, frame)
}

/// A table as an array of little-endian integers.
pub struct Array<'a>(Npy<'a>);

impl<'a> Array<'a> {
    /// Its cells take at least `least_width` bytes. None if one has no number or needs more than 64 bits. It is refused if
    /// it would pass the memory limit, together with a copy that takes `copy_width` bytes for each cell.
    pub fn new(
        solver: &Solver,
        table: &'a Table,
        least_width: usize,
        copy_width: usize,
    ) -> Result<Option<Self>> {
        /// What a Python integer takes, with the pointer to it.
        const OBJECT: usize = 56;
        let session = solver.session()?;
        let npy = if table.frame.is_ragged() {
            None
        } else {
            Npy::new(&session, table, least_width)?.ok()
        };
        let width = npy.as_ref().map_or(OBJECT + table.bytes_per_cell() as usize, |npy| npy.width);
        let bytes = (width + copy_width) as f64 * table.frame.indices().cells() as f64;
        session.admit(Cost { seconds: 0.0, bytes }).map(|()| npy.map(Self))
    }

    /// The bytes of one cell.
    pub fn width(&self) -> usize {
        self.0.width
    }

    /// Fills `bytes` with every cell.
    pub fn write(&self, solver: &Solver, mut bytes: &mut [u8]) -> Result<()> {
        grundy_output::write_cells(&solver.session()?, self.0.table, &self.0, &mut bytes)
    }
}
