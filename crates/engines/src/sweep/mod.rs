//! The value sweep, for a Nim heap beside a sum of two or more Nim heaps. `docs/inside/sweep.md` has the argument.
//!
//! Each position of the Nim heaps has a counter, the next auxiliary heap without a value. The values are
//! offered in rising order, and each line along a Nim heap keeps the least counter that has taken the value.
//! The two longest Nim heaps are cut into square *tiles* and the values into *bands*. It is fast because
//! the kernel is a branchless stencil on bytes, and because most bands of a tile are settled by one
//! look at its edges.

mod cells;
mod cost;
mod edge;
mod encoding;
mod grid;
mod kernel;
mod layers;
mod layout;
mod offer;
mod one_take;
mod outlet;
mod parcel;
mod patch;
mod recall;
mod repeat;
mod sheet;
mod thin;
mod tile;
pub mod tuning;
mod width;

use std::time::Instant;

use grundy_base::budget::Cost;
use grundy_base::checkpoint::Journal;
use grundy_base::error::Result;
use grundy_base::order::PutInOrder;
use grundy_games::expression::Quantity;
use grundy_games::game::{AuxiliaryHeaps, Convention};
use grundy_planner::tuning::JOBS_PER_THREAD;
use grundy_planner::{
    Context, Engine, Method, Offers, Region, Resumable, Session, Sink, Tabulation, Task, offers_of,
};

use self::grid::{Afterwards, Front};
use self::outlet::Outlet;
pub use self::patch::{Patch, Patches};
pub use self::repeat::Repeat;
use self::sheet::{Form, Side};

/// The side of a tile.
const SIDE: usize = 32;
/// The values in a band. It equals the side, so that the xor of a tile's heaps stays within one band.
const BAND: usize = SIDE;
/// The greatest counter. A counter plus its distance from a tile's corner must fit a lane.
const MAX_HEIGHT: u16 = 65_000;
/// The least size at which two Nim heaps have a threshold above [`MAX_HEIGHT`].
const FIRST_OVERFLOW: u64 = 1 << 16;

/// A stretch of columns is doubled while this many of them fit between two saves.
const STRETCHES_PER_SAVE: f64 = 4.0;

/// Which tiles of a plane are swept.
#[derive(Clone, Copy, PartialEq)]
enum Coverage {
    Whole,
    /// Those on and above the diagonal. The others are their mirror images.
    Triangle,
}

/// The greatest power of two among the sizes below `end`, or the side of a tile if that is more.
fn top_bit_below(end: u64) -> u64 {
    (end.next_power_of_two() / 2).max(SIDE as u64)
}

/// How a region is cut into tiles.
#[derive(Clone)]
pub struct Sweep {
    wanted: Region,
    /// Without it the results are thresholds, and with it values.
    auxiliary: Option<usize>,
    /// The Nim heap that numbers a tile's rows: the second longest.
    row_heap: usize,
    /// The Nim heap that numbers a tile's columns: the longest.
    column_heap: usize,
    /// The other Nim heaps. Each of their positions has a *plane* of tiles to itself.
    plane_heaps: Vec<usize>,
    /// Counters stop here. The layers below it are exact all the same, since none depends on a higher one.
    height: u16,
    /// The rows that are swept. Any further ones have their thresholds by threshold-same-length.
    rows: u64,
    /// Whether it may lean on the bounds, saturation and symmetry.
    shortcuts: bool,
    /// Of the values that it delivers. Those that it computes are always of normal play.
    convention: Convention,
}

impl Sweep {
    /// For normal play. None unless there are two Nim heaps or more.
    pub fn new(context: &Context, heaps: &AuxiliaryHeaps, wanted: &Region) -> Option<Self> {
        let shortcuts = context.shortcuts;
        let mut plane_heaps = heaps.nim.clone();
        plane_heaps.order_by_key(|&heap| wanted.0[heap].end);
        let column_heap = plane_heaps.pop()?;
        let row_heap = plane_heaps.pop()?;
        // The first of these heaps keeps the fewest edges.
        plane_heaps.reverse();
        let layers = heaps.auxiliary.map_or(u64::MAX, |heap| wanted.0[heap].end);
        let height = layers.min(MAX_HEIGHT.into()) as u16;
        // The block where both heaps have the top bit is the dearest, and no other tile reads its edges.
        let mut rows = wanted.0[row_heap].end;
        if shortcuts && heaps.auxiliary.is_none() && plane_heaps.is_empty() {
            rows = rows.min(top_bit_below(wanted.0[column_heap].end));
        }
        Some(Self {
            rows,
            wanted: wanted.clone(),
            auxiliary: heaps.auxiliary,
            row_heap,
            column_heap,
            plane_heaps,
            height,
            shortcuts,
            convention: Convention::Normal,
        })
    }

    /// The checkpoint of this sweep, if there is to be one, with the sink's part in it. The sentence that
    /// describes the job is part of the stored format.
    fn journal<'s>(
        &self,
        context: &Context,
        sink: &'s dyn Sink,
        heaps: &Region,
        job: &str,
    ) -> Result<Option<(Journal, &'s dyn Resumable)>> {
        let Some(kept) = sink.resumable() else { return Ok(None) };
        let describe = || {
            let results = self.auxiliary.map_or("thresholds".into(), |heap| {
                format!("{}values with auxiliary heap {}", self.convention.prefix(), heap + 1)
            });
            let how = if self.shortcuts { "" } else { " without shortcuts" };
            format!("{job}{how} of the {results} on {heaps}, keeping {}", kept.kind())
        };
        Ok(context.journal(describe)?.map(|journal| (journal, kept)))
    }

    /// A page is one layer of one tile.
    fn layer_sides(&self) -> Vec<u64> {
        let is_tiled = |heap| heap == self.row_heap || heap == self.column_heap;
        (0..self.wanted.0.len()).map(|heap| if is_tiled(heap) { SIDE as u64 } else { 1 }).collect()
    }

    /// How many sizes of a heap are swept, from 0.
    fn length(&self, heap: usize) -> u64 {
        if heap == self.row_heap { self.rows } else { self.wanted.0[heap].end }
    }

    fn tiles_along(&self, heap: usize) -> u64 {
        self.length(heap).div_ceil(SIDE as u64)
    }

    /// The greatest sum of the Nim heaps, leaving out the longest.
    fn breadth(&self) -> u64 {
        self.plane_heaps.iter().chain([&self.row_heap]).map(|&heap| self.length(heap) - 1).sum()
    }

    /// A box with few enough layers is *thin*, and has a kernel of its own.
    fn form(&self) -> Form {
        let is_thin =
            self.shortcuts && self.plane_heaps.is_empty() && self.height <= thin::MOST_LAYERS;
        if is_thin { Form::Sets(self.height) } else { Form::Claims }
    }

    /// The side by which the edges of the rows are saved and loaded.
    fn side_of_front(&self) -> Side {
        Side::of_rows(self.form(), SIDE)
    }

    fn planes(&self) -> f64 {
        self.plane_heaps.iter().map(|&heap| self.length(heap) as f64).product()
    }

    fn coverage(&self) -> Coverage {
        if self.shortcuts { Coverage::Triangle } else { Coverage::Whole }
    }

    fn tiles(&self, coverage: Coverage) -> f64 {
        self.tiles_before(self.tiles_along(self.column_heap), coverage)
    }

    /// How many tiles are swept before this column of them.
    fn tiles_before(&self, column: u64, coverage: Coverage) -> f64 {
        let rows = self.tiles_along(self.row_heap) as f64;
        let columns = column as f64;
        let per_plane = match coverage {
            Coverage::Whole => rows * columns,
            Coverage::Triangle => {
                // Row r starts at column r.
                let rows = rows.min(columns);
                rows * (columns - (rows - 1.0) / 2.0)
            }
        };
        self.planes() * per_plane
    }
}

/// This engine as a strategy.
pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    offers_of(session, task, Sweep::for_task)
}

impl Sweep {
    /// It takes the thresholds of Nim, and the values of Auxiliary Nim. In misère play those rest on misere-aux.
    fn for_task(context: &Context, task: &Tabulation) -> Option<Self> {
        if !context.allows(Method::Sweep)
            || task.quantity == Quantity::Threshold && !context.shortcuts
        {
            return None;
        }
        let heaps = task.shape.as_auxiliary()?;
        let is_asked = match task.quantity {
            Quantity::Value => {
                heaps.auxiliary.is_some() && (context.convention.is_normal() || context.shortcuts)
            }
            Quantity::Threshold => heaps.auxiliary.is_none(),
            _ => false,
        };
        let sweep = is_asked.then(|| Self::new(context, &heaps, &task.region))??;
        // The cone sweep counts further, so for thresholds this one gives way.
        let gives_way = task.quantity == Quantity::Threshold && sweep.must_overflow();
        (!gives_way).then_some(Self { convention: context.convention, ..sweep })
    }

    /// A(P, P) = P for a power of two P, so this need not wait until the sweep gets there.
    fn must_overflow(&self) -> bool {
        self.height == MAX_HEIGHT && self.length(self.row_heap) > FIRST_OVERFLOW
    }
}

impl Engine for Sweep {
    fn name(&self, _: &Context) -> &'static str {
        "sweep"
    }

    fn cost(&self, _: &Context, _: &Tabulation) -> Cost {
        self.estimate()
    }

    fn run(&self, context: &Context, _: &Tabulation, sink: &dyn Sink) -> Result<()> {
        if self.must_overflow() {
            return Err(outlet::overflow());
        }
        let outlet = Outlet { sweep: self, sink };
        let seconds =
            self.estimate().seconds + self.wanted.cells() as f64 * sink.seconds_per_cell();
        let mut front = Front::new(context, self, self.coverage(), seconds)?;
        let columns = self.tiles_along(self.column_heap);
        let advance = |front: &mut Front, end: u64| {
            let afterwards = if end == columns { Afterwards::Stops } else { Afterwards::GoesOn };
            front.advance(context, end, afterwards, &outlet, |done| {
                context.report("sweeping", Some(done))
            })
        };
        let Some((mut journal, kept)) = self.journal(context, sink, &self.wanted, "a sweep")?
        else {
            advance(&mut front, columns)?;
            return outlet.emit_same_length(context);
        };
        journal.resume(|frontier, output| {
            front.load(frontier).and_then(|()| kept.load(frontier, output))
        })?;
        // The threads meet between stretches, so these are not much shorter than the time between saves.
        let mut stretch = JOBS_PER_THREAD * front.threads;
        while front.next_column < columns {
            if journal.is_due(context.budget.used()) {
                journal.save(|frontier, output| {
                    front.save(frontier);
                    kept.save(frontier, output);
                })?;
            }
            let start = Instant::now();
            let end = columns.min(front.next_column + stretch);
            advance(&mut front, end)?;
            if start.elapsed().as_secs_f64()
                < journal.spacing(context.budget.used()) / STRETCHES_PER_SAVE
            {
                stretch *= 2;
            }
        }
        outlet.emit_same_length(context)
    }

    fn can_resume(&self) -> bool {
        true
    }

    fn useful_threads(&self) -> f64 {
        (self.planes() * self.tiles_along(self.row_heap) as f64)
            .min(self.tiles_along(self.column_heap) as f64)
    }

    fn page_sides(&self, _: &Tabulation) -> Vec<u64> {
        self.layer_sides()
    }

    fn share_of_pages_kept(&self) -> f64 {
        let share = |heap: usize| self.unsaturated_layers() / self.wanted.sides()[heap] as f64;
        // Only the pages of normal play are kept as deficits, which are 0 where they are saturated.
        self.auxiliary
            .filter(|_| self.convention.is_normal())
            .map_or(1.0, |heap| share(heap).min(1.0))
    }
}
