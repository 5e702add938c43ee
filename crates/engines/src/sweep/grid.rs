//! Lays the tiles out as a wavefront, and routes each edge to the tile that needs it next.
//!
//! A *strip* is one row of tiles in one plane. Strips are ordered by row and then by plane. The front moves
//! along the longest heap and holds one edge for each strip, so memory does not grow with that heap.

use std::io;
use std::ops::Range;
use std::sync::Mutex;

use fearless_simd::Level;
use grundy_base::budget::{Budget, Charge};
use grundy_base::checkpoint::{Reader, Writer};
use grundy_base::dispatch;
use grundy_base::error::Result;
use grundy_base::watch::lock;
use grundy_planner::tuning::JOBS_PER_THREAD;
use grundy_planner::{Context, Region};

use super::edge::{Edge, EdgeState};
use super::layers::Layers;
use super::layout::Layout;
use super::outlet::Outlet;
use super::tile::{Edges, Record, Tile, Wanted};
use super::tuning::{
    BYTES_PER_SCENE, JOB_SECONDS, MOST_SCENES, ROWS_PER_COLUMN_UNDER_WAY, SHARE_FOR_SCENES,
    TILES_PER_SCENE,
};
use super::width::lanes;
use super::{BAND, Coverage, SIDE, Sweep};
use crate::wavefront::{self, Grid};

/// A sweep under way: all tiles before one column are done.
pub struct Front<'a> {
    tiles: Tiles<'a>,
    lines: Vec<Line<'a>>,
    pub next_column: u64,
    pub threads: u64,
    tiles_per_job: u64,
    _charge: Charge<'a>,
}

struct Tiles<'a> {
    sweep: &'a Sweep,
    budget: &'a Budget,
    level: Level,
    coverage: Coverage,
    /// The positions of the further Nim heaps.
    planes: Region,
    /// For full tiles, and for the last row of tiles.
    layouts: [Layout; 2],
    /// How many each thread recalls.
    scenes: usize,
    /// Buffers that no job is using.
    spare: Mutex<Vec<Box<Scratch<'a>>>>,
}

struct Scratch<'a> {
    /// For the record.
    charge: Charge<'a>,
    record: Record,
    layers: Layers,
}

/// Some neighbouring strips, with the edges of their rows.
struct Line<'a> {
    first_strip: u64,
    edges: Vec<Edge<'a>>,
}

/// One column of tiles, with the edges that stay within it.
struct Column<'a> {
    number: u64,
    /// For each plane.
    edges: Vec<Edge<'a>>,
    /// For each of the other heaps, an edge for each position of the heaps after it.
    others: Vec<Vec<Edge<'a>>>,
}

/// What the front does once it has advanced.
#[derive(Clone, Copy, PartialEq)]
pub enum Afterwards {
    GoesOn,
    /// Edges that would only serve later columns are dropped.
    Stops,
}

/// One call of [`Front::advance`].
struct Advance<'r, 'a> {
    tiles: &'r Tiles<'a>,
    columns: Range<u64>,
    columns_per_slab: u64,
    afterwards: Afterwards,
    outlet: &'r Outlet<'r>,
}

impl<'a> Front<'a> {
    /// `seconds` is the work of the whole sweep, with that of its sink.
    pub fn new(
        context: &'a Context,
        sweep: &'a Sweep,
        coverage: Coverage,
        seconds: f64,
    ) -> Result<Self> {
        let lanes = dispatch!(context.level, simd => lanes(simd));
        let last_rows = (sweep.length(sweep.row_heap) - 1) as usize % SIDE + 1;
        let threads = context.threads_for(seconds) as u64;
        let room_per_scene = BYTES_PER_SCENE * threads as f64 / SHARE_FOR_SCENES;
        let wanted = sweep.tiles(coverage) / TILES_PER_SCENE * room_per_scene;
        let scenes = context.budget.room_up_to(wanted) / room_per_scene;
        let tiles = Tiles {
            scenes: 1 << (scenes as usize).clamp(1, MOST_SCENES).ilog2(),
            sweep,
            budget: &context.budget,
            level: context.level,
            coverage,
            planes: Region(sweep.plane_heaps.iter().map(|&heap| 0..sweep.length(heap)).collect()),
            layouts: [SIDE, last_rows].map(|rows| Layout::new(rows, lanes, sweep.form())),
            spare: Mutex::default(),
        };
        let strips = tiles.strips();
        let mut charge = context.budget.charge();
        charge.set(size_of::<Edge>().saturating_mul(strips as usize))?;
        let tiles_per_job = (JOB_SECONDS / seconds * sweep.tiles(sweep.coverage())).ceil() as u64;
        let strips_per_line = (strips / (JOBS_PER_THREAD * threads)).clamp(1, tiles_per_job);
        let line = |first_strip: u64| Line {
            first_strip,
            edges: (first_strip..strips.min(first_strip + strips_per_line))
                .map(|_| tiles.open_edge(0))
                .collect(),
        };
        let lines = (0..strips).step_by(strips_per_line as usize).map(line).collect();
        Ok(Self { tiles, lines, next_column: 0, threads, tiles_per_job, _charge: charge })
    }

    /// All that the columns to come depend on, with its values counted from the next column's heap.
    pub fn state(&self) -> Vec<EdgeState> {
        let edges = self.lines.iter().flat_map(|line| &line.edges);
        edges.map(|edge| edge.state(self.next_column)).collect()
    }

    pub fn save(&self, frontier: &mut Writer) {
        frontier.number(self.next_column);
        let edges = self.lines.iter().flat_map(|line| &line.edges);
        let side = self.tiles.sweep.side_of_front();
        edges.for_each(|edge| edge.state(0).write(frontier, &side));
    }

    pub fn load(&mut self, frontier: &mut Reader) -> io::Result<()> {
        self.next_column = frontier.number()?;
        let side = self.tiles.sweep.side_of_front();
        self.lines.iter_mut().flat_map(|line| &mut line.edges).try_for_each(|edge| {
            *edge = Edge::of(
                self.tiles.budget,
                self.tiles.sweep.height,
                EdgeState::read(frontier, &side)?,
            );
            edge.settle_budget().map_err(io::Error::other)
        })
    }

    /// Does the columns of tiles before `end`. `report` hears what share of the whole sweep is done.
    pub fn advance(
        &mut self,
        context: &Context,
        end: u64,
        afterwards: Afterwards,
        outlet: &Outlet,
        report: impl Fn(f64) -> Result<()>,
    ) -> Result<()> {
        let columns = std::mem::replace(&mut self.next_column, end)..end;
        let count = columns.end - columns.start;
        let most_per_slab = (count / (JOBS_PER_THREAD * self.threads)).max(1);
        // The edges of many rows leave the cache between slabs. A wider slab fetches them less often.
        let rows = self.tiles.sweep.tiles_along(self.tiles.sweep.row_heap);
        let least_per_slab =
            (rows / ROWS_PER_COLUMN_UNDER_WAY / (JOBS_PER_THREAD * self.threads)).max(1);
        let columns_per_slab = (self.tiles_per_job / self.lines[0].edges.len() as u64)
            .max(least_per_slab)
            .min(most_per_slab);
        let before = self.tiles.sweep.tiles_before(columns.start, self.tiles.coverage);
        let total = self.tiles.sweep.tiles(self.tiles.coverage);
        let advance = Advance { tiles: &self.tiles, columns, columns_per_slab, afterwards, outlet };
        wavefront::run(
            context,
            self.threads,
            &advance,
            count.div_ceil(columns_per_slab),
            &mut self.lines,
            |done| report((before + done as f64) / total),
        )
    }
}

impl<'a> Tiles<'a> {
    fn strips(&self) -> u64 {
        self.sweep.tiles_along(self.sweep.row_heap) * self.planes.cells()
    }

    /// By the bounds, no tile of this column or a later one has a value below this band.
    fn floor(&self, column: u64) -> u64 {
        if self.sweep.shortcuts {
            column.saturating_sub(self.sweep.breadth() / BAND as u64)
        } else {
            0
        }
    }

    fn scratch(&self) -> Box<Scratch<'a>> {
        let spare = lock(&self.spare).pop();
        spare.unwrap_or_else(|| {
            let record = Record::new(self.scenes);
            Box::new(Scratch { charge: self.budget.charge(), record, layers: Layers::default() })
        })
    }

    fn open_edge(&self, column: u64) -> Edge<'a> {
        Edge::open(self.budget, self.sweep.height, self.floor(column))
    }
}

impl<'a> Grid for Advance<'_, 'a> {
    type Slab = Vec<Column<'a>>;
    type Line = Line<'a>;

    fn start(&self, slab: u64) -> Self::Slab {
        let first = self.columns.start + slab * self.columns_per_slab;
        let column = |number| {
            let edges = |count: u64| (0..count).map(|_| self.tiles.open_edge(number)).collect();
            let others = self.tiles.planes.strides().into_iter().map(edges).collect();
            Column { number, edges: edges(self.tiles.planes.cells()), others }
        };
        (first..self.columns.end.min(first + self.columns_per_slab)).map(column).collect()
    }

    fn job(&self, slab: &mut Self::Slab, line: &mut Self::Line) -> Result<u64> {
        let mut scratch = self.tiles.scratch();
        let mut done = 0;
        for column in slab {
            for (strip, rows) in (line.first_strip..).zip(&mut line.edges) {
                let row = strip / self.tiles.planes.cells();
                if self.tiles.coverage == Coverage::Whole || row <= column.number {
                    self.tile(strip, rows, column, &mut scratch)?;
                    done += 1;
                }
            }
        }
        scratch.charge.set(scratch.record.bytes())?;
        lock(&self.tiles.spare).push(scratch);
        Ok(done)
    }
}

impl<'a> Advance<'_, 'a> {
    /// Sweeps the tile where a strip meets a column, and delivers it.
    fn tile(
        &self,
        strip: u64,
        rows: &mut Edge<'a>,
        column: &mut Column<'a>,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let Tiles { sweep, planes, layouts, coverage, level, .. } = self.tiles;
        let row = strip / planes.cells();
        let plane_number = strip % planes.cells();
        let strides = planes.strides();
        let plane = planes.position_at(plane_number);
        let is_last_row = row + 1 == sweep.tiles_along(sweep.row_heap);
        let is_diagonal = *coverage == Coverage::Triangle && row == column.number;
        // No value is below the xor of the Nim heaps, whose high bits are the same throughout the tile.
        let xor = plane.iter().fold(row ^ column.number, |xor, size| xor ^ (size / BAND as u64));
        let layout = &layouts[usize::from(is_last_row)];
        let corner = [row, column.number].map(|tiles| tiles * SIDE as u64);
        let images = self.outlet.images(&plane, corner, layout.rows, *coverage);
        let tile = Tile {
            layout,
            corner: (row + column.number) * SIDE as u64 + plane.iter().sum::<u64>(),
            first_band: if sweep.shortcuts { xor } else { 0 },
            height: sweep.height,
            shortcuts: sweep.shortcuts,
            form: sweep.form(),
            wanted: match sweep.auxiliary {
                _ if images.is_empty() => Wanted::Nothing,
                Some(_) => Wanted::Values,
                None => Wanted::Thresholds,
            },
        };

        let columns = &mut column.edges[plane_number as usize];
        if is_diagonal {
            rows.mirror(columns, tile.layout, &mut scratch.record.spare);
        }
        let mut floor = self.tiles.floor(column.number);
        if sweep.shortcuts && plane.is_empty() && self.afterwards == Afterwards::Stops {
            // The top bit of the xor never falls along a row. This floor does not move evenly, so it would hide a period of the front.
            floor = floor.max((xor + 1).next_power_of_two() / 2);
        }
        rows.forget_below(floor, &mut scratch.record.spare);
        let others = column
            .others
            .iter_mut()
            .zip(&strides)
            .map(|(edges, stride)| &mut edges[(plane_number % stride) as usize]);
        let mut edges = Edges { rows, columns, others: others.collect() };
        let Scratch { record, layers, .. } = scratch;
        tile.sweep_at(*level, &mut edges, record);
        if !images.is_empty() {
            dispatch!(*level, simd => self.outlet.emit(simd, &tile, record, &images, layers))?;
        }

        // An edge that no later tile reads is opened again, which frees it and readies it for another line.
        let row_has_ended =
            self.afterwards == Afterwards::Stops && column.number + 1 == self.columns.end;
        let column_has_ended = is_last_row || is_diagonal;
        let others_have_ended =
            plane.iter().zip(&planes.0).map(|(size, range)| size + 1 == range.end);
        let sides = [(edges.rows, row_has_ended), (edges.columns, column_has_ended)];
        for (edge, has_ended) in
            sides.into_iter().chain(edges.others.into_iter().zip(others_have_ended))
        {
            if has_ended {
                edge.forget_below(u64::MAX, &mut record.spare);
                *edge = self.tiles.open_edge(column.number);
            }
            edge.settle_budget()?;
        }
        Ok(())
    }
}
