//! One pass through a box: its rows are listed on all threads, solved in order on one, and delivered on all.

use std::ops::Range;

use grundy_base::budget::Charge;
use grundy_base::error::{Error, Result};
use grundy_planner::{Block, Context, PerHeap, Points, Region, Sink, for_each_run, page_sides};

use super::layout::Layout;
use super::moves::Moves;
use super::segment::Segment;
use super::{Solving, Stored, Verdict, tuning};

const STAGE: &str = "solving rows";

/// Why a pass gave no table.
pub enum Failure {
    /// An entry does not fit its type.
    TooWide,
    /// A wanted position is unknown. These sides would have held every option so far.
    Unknown(Vec<u64>),
}

pub struct Pass<'a> {
    pub context: &'a Context,
    pub moves: &'a Moves,
    pub layout: &'a Layout,
    pub wanted: &'a Region,
    /// The most cells of one segment, and about those of one thread's job.
    pub segment_length: u64,
    pub job_cells: u64,
}

#[derive(Default)]
struct Job<'a> {
    segments: Vec<Segment>,
    charge: Option<Charge<'a>>,
}

impl<'a> Pass<'a> {
    pub fn run(&self, solving: &mut dyn Solving) -> Result<Option<Failure>> {
        let Self { context, moves, layout, .. } = *self;
        let row_length = layout.row_length();
        let per_row = row_length.div_ceil(self.segment_length);
        let length = row_length.div_ceil(per_row);
        let per_row = row_length.div_ceil(length);
        let segments = layout.cells / row_length * per_row;
        let per_job = self.job_cells.div_ceil(length);
        let indices_of = |number: u64| {
            let row_start = number / per_row * row_length;
            let first = number % per_row * length;
            row_start + first..row_start + row_length.min(first + length)
        };
        let budget = &context.budget;
        let list = |number: u64, job: &mut Job<'a>| {
            let numbers = number * per_job..segments.min((number + 1) * per_job);
            let mut lister = moves.lister(budget);
            let charge = job.charge.get_or_insert_with(|| budget.charge());
            job.segments.resize_with((numbers.end - numbers.start) as usize, Segment::default);
            let mut segments = job.segments.iter_mut().zip(numbers);
            segments.try_for_each(|(segment, number)| {
                segment.list(layout, &mut lister, indices_of(number), charge)
            })
        };
        let mut sides = layout.sides.clone();
        let mut failure = None;
        let jobs = segments.div_ceil(per_job);
        let solve = |number: u64, job: &mut Job| {
            for segment in job.segments.iter().filter(|segment| !segment.cells.is_empty()) {
                sides
                    .iter_mut()
                    .zip(&segment.overrun)
                    .for_each(|(side, &end)| *side = end.max(*side));
                if solving.solve(segment)? == Verdict::TooWide {
                    failure = Some(Failure::TooWide);
                } else if self.wanted_of(segment).is_some_and(|indices| !solving.knows(indices)) {
                    failure = Some(Failure::Unknown(sides.clone()));
                }
                if failure.is_some() {
                    return Err(Error::cancelled());
                }
            }
            context.advance(STAGE, (number + 1) as f64 / jobs as f64)
        };
        context.advance(STAGE, 0.0)?;
        let passed = context.in_turn(jobs, list, solve);
        if failure.is_some() { Ok(failure) } else { passed.map(|()| None) }
    }

    fn wanted_of(&self, segment: &Segment) -> Option<Range<usize>> {
        let mut region = Region::at(&segment.origin);
        let row_heap = self.layout.row_heap();
        region.0[row_heap] = segment.cells.start as u64..segment.cells.end as u64;
        let cells = region.intersection(self.wanted)?.0[row_heap].clone();
        Some(segment.index(cells.start as i64)..segment.index(cells.end as i64))
    }
}

/// The results on a box. Those of the wanted positions are known, and so are those of all that they lead to.
pub struct Table {
    pub layout: Layout,
    /// The position at the index 0.
    pub corner: PerHeap,
    pub stored: Box<dyn Stored>,
}

impl Table {
    fn index_of(&self, position: &[u64]) -> usize {
        let terms = position.iter().zip(&self.corner).zip(&self.layout.strides);
        terms.map(|((size, least), &stride)| (size - least) as usize * stride as usize).sum()
    }

    pub fn get(&self, position: &[u64]) -> u32 {
        self.stored.at(self.index_of(position))
    }

    /// Each block is some pages that follow each other along the rows.
    pub fn deliver(&self, context: &Context, wanted: &Region, sink: &dyn Sink) -> Result<()> {
        let Self { layout, stored, .. } = self;
        let mut sides = page_sides(wanted);
        sides[layout.row_heap()] *= tuning::PAGES_PER_BLOCK;
        let blocks = wanted.pages(&sides);
        let in_order = |of_heaps: &[u64]| -> Vec<_> {
            layout.order.iter().map(|&heap| of_heaps[heap]).collect()
        };
        let table_strides =
            in_order(&layout.strides.iter().map(|&stride| stride as u64).collect::<Vec<_>>());
        let deliver = |number: u64, offsets: &mut Vec<u32>| {
            let region = wanted.page(&blocks.position_at(number), &sides);
            let strides = layout.strides_of(&region);
            let first = self.index_of(&region.origin());
            offsets.resize(region.cells() as usize, 0);
            let both_strides = [&in_order(&strides)[..], &table_strides];
            for_each_run(
                &in_order(&region.sides()),
                both_strides,
                |[to, from], length, [_, step]| {
                    let cells =
                        offsets[to..][..length].chunks_mut(if step == 1 { length } else { 1 });
                    cells.enumerate().for_each(|(number, cells)| {
                        stored.read(first + from + number * step, cells)
                    });
                },
            );
            sink.block(&Block { region, strides, base: 0, offsets })
        };
        context.in_order("delivering", blocks.cells(), deliver, |_| Ok(()))
    }
}

/// A table whose wanted positions are read one at a time.
pub struct Wanted {
    pub table: Table,
    pub region: Region,
}

impl Points for Wanted {
    fn holds(&self, region: &Region) -> bool {
        self.table.layout.bounds.is_empty() && self.region.contains(region)
    }

    fn get(&self, position: &[u64]) -> Option<u64> {
        let Table { layout, corner, stored } = &self.table;
        let mut index = 0;
        for (heap, range) in self.region.0.iter().enumerate() {
            let size = Some(position[heap]).filter(|size| range.contains(size))?;
            index += (size - corner[heap]) as usize * layout.strides[heap] as usize;
        }
        let is_solved = !layout
            .bounds
            .iter()
            .any(|bound| bound.is_negative_at(position.iter().map(|&size| size as i64)));
        is_solved.then(|| stored.at(index).into())
    }

    fn greatest(&self) -> u64 {
        self.table.stored.greatest()
    }
}
