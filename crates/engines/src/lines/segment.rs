//! The options of some neighbouring cells of a row, as indices in the table. No value is needed to list them, so any
//! thread can.

use std::ops::Range;

use grundy_base::budget::Charge;
use grundy_base::error::Result;
use grundy_base::order::PutInOrder;
use grundy_games::expression::Form;
use grundy_games::game::rulesets::{Fan, RowVisitor};
use grundy_planner::PerHeap;
use smallvec::SmallVec;

use super::front::Front;
use super::layout::Layout;
use super::moves::Lister;
use super::tuning;

#[derive(Default)]
pub struct Segment {
    /// The position of the row's cell 0, and its index.
    pub origin: PerHeap,
    pub row_start: usize,
    /// What the index gains from a cell to the next.
    pub stride: i64,
    pub cells: Range<i64>,
    /// If there are any, they have the options. Each is a segment of its own, whose cells are one class of these by their remainder.
    pub strands: Vec<Segment>,
    /// By their first cell, as are the next two.
    pub runs: Vec<Run>,
    pub splits: Vec<Split>,
    /// Options that belong to one cell alone, each with that cell.
    pub lone: Vec<(i64, usize)>,
    /// The index of each piece of each split.
    pub pieces: Vec<Form>,
    pub standings: Vec<Standing>,
    /// Whether one of those is unknown.
    pub has_unknown: bool,
    /// One more than the greatest size that each heap has at an option outside the box, or else 0.
    pub overrun: PerHeap,
    /// For each chunk, if there is a [front](Front).
    pub needs: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Standing {
    Ended,
    Moving,
    /// It has a fault, or an option that is outside the box or does not come before it.
    Unknown,
}

/// `count` options in each of these cells, with rising indices.
pub struct Run {
    pub cells: Range<i64>,
    pub count: Form,
    pub index: Form,
    pub along: Option<Along>,
}

/// Where the first option of a run lies, if its step is one of the layout's directions.
#[derive(Clone, Copy)]
pub struct Along {
    pub direction: usize,
    pub line: Form,
    pub place: Form,
}

/// The same for options that are not one piece.
pub struct Split {
    pub cells: Range<i64>,
    pub count: Form,
    pub pieces: Range<usize>,
}

impl Run {
    #[inline(always)]
    pub fn indices(&self, cell: i64) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let first = self.index.at(cell) as usize;
        let step = self.index.per_turn as usize;
        (0..self.count.at(cell) as usize).map(move |turn| first + turn * step)
    }

    #[inline(always)]
    pub fn last_index(&self, cell: i64) -> usize {
        (self.index.at(cell) + self.index.per_turn * (self.count.at(cell) - 1)) as usize
    }

    /// The greater of what `of` gives at its first cell and at its last.
    pub fn greatest<T: Ord>(&self, of: impl Fn(i64) -> T) -> T {
        of(self.cells.start).max(of(self.cells.end - 1))
    }
}

impl Segment {
    /// Starts afresh with the cells from this index on, which must lie in one row. With several `classes` they are listed in strands.
    pub fn list(
        &mut self,
        layout: &Layout,
        front: Option<&Front>,
        lister: &mut Lister,
        indices: Range<u64>,
        classes: i64,
        charge: &mut Charge,
    ) -> Result<()> {
        self.origin = layout.position_at(indices.start);
        let first = std::mem::take(&mut self.origin[layout.row_heap()]);
        self.row_start = (indices.start - first) as usize;
        let mut position = self.coordinates(layout);
        let cells = first as i64..(first + indices.end - indices.start) as i64;
        let cells =
            layout.within_bounds(&position, Form::ONE, cells).expect("the bounds are not steep");
        self.stride = 1;
        if classes == 1 {
            return self.fill(layout, front, lister, &position, cells, charge);
        }
        self.cells = cells.clone();
        self.overrun = PerHeap::from_elem(0, self.origin.len());
        self.strands.resize_with(classes as usize, Self::default);
        for (strand, class) in self.strands.iter_mut().zip(0..) {
            strand.origin.clone_from(&self.origin);
            strand.row_start = self.row_start + class as usize;
            strand.stride = classes;
            position[layout.row_heap()] = Form { start: class, per_cell: classes, per_turn: 0 };
            let before = |cell: i64| (cell - class + classes - 1) / classes;
            let cells = before(cells.start)..before(cells.end);
            strand.fill(layout, front, lister, &position, cells, charge)?;
            self.overrun
                .iter_mut()
                .zip(&strand.overrun)
                .for_each(|(end, &own)| *end = own.max(*end));
        }
        Ok(())
    }

    fn fill(
        &mut self,
        layout: &Layout,
        front: Option<&Front>,
        lister: &mut Lister,
        position: &[Form],
        cells: Range<i64>,
        charge: &mut Charge,
    ) -> Result<()> {
        self.cells = cells.clone();
        self.runs.clear();
        self.splits.clear();
        self.lone.clear();
        self.pieces.clear();
        self.standings.clear();
        self.has_unknown = false;
        self.standings.resize(self.offset(cells.end), Standing::Ended);
        self.overrun = PerHeap::from_elem(0, self.origin.len());
        if cells.is_empty() {
            return Ok(());
        }
        self.needs.clear();
        self.needs.resize(front.map_or(0, |front| front.chunk_of(self, cells.end - 1) + 1), 0);
        lister.list(position, cells, &mut Filler { segment: self, layout, front, charge })?;
        self.runs.order_by_key(|run| run.cells.start);
        self.splits.order_by_key(|split| split.cells.start);
        self.lone.sort_by_key(|&(cell, _)| cell);
        Ok(())
    }

    /// Those of a cell of its row.
    pub fn coordinates(&self, layout: &Layout) -> PerHeap<Form> {
        let mut coordinates: PerHeap<_> =
            self.origin.iter().map(|&size| Form::number(size as i64)).collect();
        coordinates[layout.row_heap()] = Form::CELL;
        coordinates
    }

    #[inline(always)]
    pub fn index(&self, cell: i64) -> usize {
        self.row_start + (self.stride * cell) as usize
    }

    /// Where a cell stands among those of the segment.
    #[inline(always)]
    pub fn offset(&self, cell: i64) -> usize {
        (cell - self.cells.start) as usize
    }

    #[inline]
    pub fn lone_options(&self, cell: i64) -> impl Iterator<Item = usize> {
        let from = &self.lone[self.lone.partition_point(|&(of, _)| of < cell)..];
        from.iter().take_while(move |&&(of, _)| of == cell).map(|&(_, index)| index)
    }

    /// Those that have the options.
    pub fn strands_or_whole(&self) -> &[Self] {
        if self.strands.is_empty() { std::slice::from_ref(self) } else { &self.strands }
    }

    /// The least index of an option that is one piece.
    pub fn least_option(&self) -> Option<usize> {
        let of_run = |run: &Run| run.index.at(run.cells.start).min(run.index.at(run.cells.end - 1));
        let of_runs = self.runs.iter().map(|run| of_run(run) as usize);
        of_runs.chain(self.lone.iter().map(|&(_, index)| index)).min()
    }

    fn raise(&mut self, cells: Range<i64>, standing: Standing) {
        self.has_unknown |= standing == Standing::Unknown;
        let offsets = self.offset(cells.start)..self.offset(cells.end);
        for old in &mut self.standings[offsets] {
            *old = if *old < standing { standing } else { *old };
        }
    }
}

/// Goes through a segment, and knows which of some runs or splits the present cell has.
pub struct Present<'a, T, I: Iterator<Item = &'a T>> {
    later: std::iter::Peekable<I>,
    cells_of: fn(&T) -> &Range<i64>,
    pub items: SmallVec<[&'a T; 16]>,
}

impl<'a, T, I: Iterator<Item = &'a T>> Present<'a, T, I> {
    /// They must come in the order of their first cells.
    pub fn new(all: I, cells_of: fn(&T) -> &Range<i64>) -> Self {
        Self { later: all.peekable(), cells_of, items: SmallVec::new() }
    }

    /// Goes on to this cell, and gives the next one at which the items change.
    #[inline(always)]
    pub fn go_to(&mut self, cell: i64) -> i64 {
        let cells_of = self.cells_of;
        while let Some(item) = self.later.next_if(|item| cells_of(item).start <= cell) {
            self.items.push(item);
        }
        self.items.retain(|item| cells_of(item).end > cell);
        let next_start = self.later.peek().map_or(i64::MAX, |item| cells_of(item).start);
        self.items.iter().fold(next_start, |next, item| next.min(cells_of(item).end))
    }
}

struct Filler<'a, 'b> {
    segment: &'a mut Segment,
    layout: &'a Layout,
    front: Option<&'a Front>,
    charge: &'a mut Charge<'b>,
}

impl RowVisitor for Filler<'_, '_> {
    fn fan(&mut self, fan: Fan) -> Result<()> {
        let known = self.known_cells(&fan).unwrap_or(fan.cells.start..fan.cells.start);
        if known != fan.cells {
            self.note_overrun(&fan);
            self.segment.raise(fan.cells.start..known.start, Standing::Unknown);
            self.segment.raise(known.end..fan.cells.end, Standing::Unknown);
        }
        if known.is_empty() {
            return Ok(());
        }
        self.segment.raise(known.clone(), Standing::Moving);
        let fan = Fan { cells: known, ..fan };
        if fan.heaps.len() == self.layout.sides.len() {
            self.add_run(fan)
        } else {
            self.add_split(fan)
        }
    }

    fn picked(&mut self, fan: Fan, turns: &[i64]) -> Result<()> {
        if self.known_cells(&fan).as_ref() != Some(&fan.cells) {
            return fan.each_of(turns, self);
        }
        self.segment.raise(fan.cells.clone(), Standing::Moving);
        let cell = fan.cells.start;
        let index = self.known_index(fan.heaps);
        self.front.inspect(|front| front.note(self.segment, &fan, index));
        let lone = &mut self.segment.lone;
        self.charge.reserve(lone, turns.len())?;
        lone.extend(
            turns.iter().map(|turn| (cell, (index.start + turn * index.per_turn) as usize)),
        );
        Ok(())
    }

    fn fault(&mut self, cell: i64) {
        self.segment.raise(cell..cell + 1, Standing::Unknown);
    }
}

impl Filler<'_, '_> {
    fn index_of(&self, piece: &[Form]) -> Option<Form> {
        let mut terms = piece.iter().zip(&self.layout.strides);
        terms.try_fold(Form::default(), |sum, (size, &stride)| sum.plus(size.times(stride)?))
    }

    /// Those whose options here lie in the box, and before them. It is enough that the two ends of each run do.
    fn known_cells(&self, fan: &Fan) -> Option<Range<i64>> {
        let greatest = |x: Form| if x.per_turn > 0 { x.last_turn(fan.turns) } else { Some(x) };
        let mut cells = fan.cells.clone();
        for piece in fan.heaps.chunks_exact(self.layout.sides.len()) {
            for (&size, &side) in piece.iter().zip(&self.layout.sides) {
                cells = Form::number(side as i64 - 1).minus(greatest(size)?)?.natural_within(cells);
            }
            cells = self.layout.within_bounds(piece, fan.turns, cells)?;
            let before = Form {
                start: self.segment.row_start as i64 - 1,
                per_cell: self.segment.stride,
                per_turn: 0,
            };
            cells = before.minus(greatest(self.index_of(piece)?)?)?.natural_within(cells);
        }
        Some(cells)
    }

    fn note_overrun(&mut self, fan: &Fan) {
        for (number, size) in fan.heaps.iter().enumerate() {
            let heap = number % self.layout.sides.len();
            let at_ends = [Some(*size), size.last_turn(fan.turns)].into_iter().flatten();
            let corners = at_ends.flat_map(|size| {
                [fan.cells.start, fan.cells.end - 1].map(|cell| size.fixed_at(cell))
            });
            for end in corners.flatten().map(|size| size.start as u64 + 1) {
                if end > self.layout.sides[heap] {
                    self.segment.overrun[heap] = self.segment.overrun[heap].max(end);
                }
            }
        }
    }

    fn known_index(&self, piece: &[Form]) -> Form {
        self.index_of(piece).expect("it has been found to lie in the box")
    }

    fn add_split(&mut self, fan: Fan) -> Result<()> {
        let start = self.segment.pieces.len();
        for piece in fan.heaps.chunks_exact(self.layout.sides.len()) {
            let index = self.known_index(piece);
            self.charge.push(&mut self.segment.pieces, index)?;
        }
        let pieces = start..self.segment.pieces.len();
        self.charge
            .push(&mut self.segment.splits, Split { cells: fan.cells, count: fan.turns, pieces })
    }

    fn add_run(&mut self, fan: Fan) -> Result<()> {
        let mut index = self.known_index(fan.heaps);
        self.front.inspect(|front| front.note(self.segment, &fan, index));
        let Fan { cells, turns, heaps } = fan;
        let count = if index.per_turn == 0 { Form::ONE } else { turns };
        let longest = count.at(cells.start).max(count.at(cells.end - 1));
        if cells.end - cells.start == 1 && longest < tuning::LONG_RUN {
            let option =
                |turn| (cells.start, (index.at(cells.start) + turn * index.per_turn) as usize);
            return (0..longest)
                .try_for_each(|turn| self.charge.push(&mut self.segment.lone, option(turn)));
        }
        let sign = index.per_turn.signum();
        if sign < 0 {
            let last = index.last_turn(count).expect("it has been found to lie in the box");
            index = Form { per_turn: -index.per_turn, ..last };
        }
        let has_step =
            |step: &[i64]| step.iter().zip(heaps).all(|(&by, size)| by == sign * size.per_turn);
        let mut directions = self.layout.directions.iter().enumerate();
        let found = directions
            .find(|(_, direction)| longest >= tuning::LONG_RUN && has_step(&direction.step));
        let Some((number, direction)) = found else {
            return self
                .charge
                .push(&mut self.segment.runs, Run { cells, count, index, along: None });
        };
        // The turn of the option with the least index.
        let turn = |cell: i64| if sign < 0 { count.at(cell) - 1 } else { 0 };
        let locate = |cell: i64| {
            direction.locate(|heap| heaps[heap].at(cell) + heaps[heap].per_turn * turn(cell))
        };
        let width = if direction.is_even_under(|heap| heaps[heap].per_cell) {
            cells.end - cells.start
        } else {
            1
        };
        for first in cells.step_by(width as usize) {
            let (line, place) = locate(first);
            let (next_line, next_place) = if width > 1 { locate(first + 1) } else { (line, place) };
            let through = |at_first: i64, at_next: i64| {
                let per_cell = at_next - at_first;
                Form { start: at_first - per_cell * first, per_cell, per_turn: 0 }
            };
            let along = Along {
                direction: number,
                line: through(line, next_line),
                place: through(place, next_place),
            };
            let run = Run { cells: first..first + width, count, index, along: Some(along) };
            self.charge.push(&mut self.segment.runs, run)?;
        }
        Ok(())
    }
}
