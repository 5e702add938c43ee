//! The pass through the rows of one [strip](super::strips).
//!
//! For each set of generators there is a *shadow*: the positions from which some multiples of those lead to a P-position. A position is
//! in it if it is P, or if one generator leads into it. So a move wins just where its apex leads into its shadow, and that is one shifted
//! row of bits, however many options it has. The shadow of no generator is the P-positions themselves.
//!
//! Only the moves whose apex keeps to the row need that row's own P-positions. For those, the first cell that is not yet won is P, and it
//! then marks the cells that have such a move to it.

use std::ops::Range;

use fearless_simd::Level;
use grundy_base::error::Result;
use grundy_base::vectors::vectorised;
use grundy_base::watch::Watch;
use grundy_games::expression::Linear;
use grundy_games::game::Convention;
use itertools::iproduct;

use super::bits::{self, WORD_BITS};
use super::frame::Guard;
use super::rows::Rows;

/// It gets the outer coordinates of a row, some of its P-positions as bits, which of those are wanted, and the cell of the bit 0.
pub type Visitor<'v> = dyn FnMut(&[i64], &[u64], Range<i64>, i64) + Send + 'v;

/// The last rows of a shadow. A word that has no position is left as it was. Two threads' rings share no cache line.
#[repr(align(128))]
struct Ring {
    words: Vec<u64>,
    /// Where the present row starts.
    start: usize,
}

impl Ring {
    #[inline(always)]
    fn start_of(&self, back: usize, length: usize) -> usize {
        let start = self.start.checked_sub(back * length);
        start.unwrap_or_else(|| self.start + self.words.len() - back * length)
    }

    #[inline(always)]
    fn row(&self, back: usize, length: usize) -> &[u64] {
        &self.words[self.start_of(back, length)..][..length]
    }

    /// The present row, and an earlier one.
    #[inline(always)]
    fn rows_mut(&mut self, back: usize, length: usize) -> [&mut [u64]; 2] {
        let earlier = self.start_of(back, length);
        let rows = [self.start..self.start + length, earlier..earlier + length];
        self.words.get_disjoint_mut(rows).expect("the ring is deeper than any step")
    }
}

/// How far a strip has come.
pub struct Progress<'p> {
    pub rows: &'p Rows,
    rings: Vec<Ring>,
    /// The outer coordinates of the next row.
    row: Vec<i64>,
    visit: Box<Visitor<'p>>,
}

impl<'p> Progress<'p> {
    pub fn new(rows: &'p Rows, visit: Box<Visitor<'p>>) -> Self {
        let ring = |depth: usize| Ring { words: vec![0; depth * rows.words()], start: 0 };
        let (_, outer) = rows.strip.held.split_last().expect("there is a coordinate");
        Self {
            rows,
            rings: rows.shadows.iter().map(|shadow| ring(shadow.depth)).collect(),
            row: outer.iter().map(|held| held.start).collect(),
            visit,
        }
    }

    /// Solves the next `count` rows. `margins` has the words from the strip before, and it gives those for the strip after.
    pub fn advance(
        &mut self,
        (level, convention, watch): (Level, Convention, &Watch),
        wanted: &Guard,
        count: u64,
        mut margins: &[u64],
    ) -> Result<Vec<u64>> {
        if self.pass_over(count) {
            let per_row = self.rings.len() * self.rows.strip.handed_on_per_crossing();
            return Ok(vec![0; count as usize * per_row]);
        }
        let Self { rows, rings, visit, .. } = self;
        let strip = &rows.strip;
        let mut pass = Pass::new(rows, convention, rings);
        let mut row = self.row.clone();
        let mut handed_on = Vec::new();
        let per_poll = rows.per_job();
        for first in (0..count).step_by(per_poll as usize) {
            watch.poll()?;
            vectorised(
                level,
                #[inline(always)]
                || {
                    for _ in first..count.min(first + per_poll) {
                        pass.start_row(&row, &mut margins);
                        if strip.owns(&row) && pass.solve_row(&row) {
                            let cells = strip.own_of(wanted.cells(&row));
                            visit(&row, &pass.lost, cells, strip.first_cell());
                        }
                        if let Some(words) = strip.handed_on(&row) {
                            for ring in &*pass.rings {
                                handed_on.extend(&ring.words[ring.start..][words.clone()]);
                            }
                        }
                        step(&mut row, &strip.held);
                    }
                },
            );
        }
        self.row = row;
        Ok(handed_on)
    }

    /// Skips the next rows of a plane if the strip has no position in them, as in most of a skewed frame. It says whether it did.
    fn pass_over(&mut self, count: u64) -> bool {
        let Rows { strip, positions, .. } = self.rows;
        let ([first], [_, cells]) = (&mut self.row[..], &strip.held[..]) else { return false };
        let corners = iproduct!([*first, *first + count as i64 - 1], [cells.start, cells.end - 1]);
        let fails_throughout =
            |form: &Linear| corners.clone().all(|(row, cell)| form.is_negative_at([row, cell]));
        if !positions.forms.iter().any(fails_throughout) {
            return false;
        }
        *first += count as i64;
        for ring in &mut self.rings {
            ring.start = (ring.start + count as usize * strip.words()) % ring.words.len();
        }
        true
    }
}

/// Goes on to the next row.
#[inline(always)]
fn step(row: &mut [i64], held: &[Range<i64>]) {
    for (coordinate, held) in row.iter_mut().zip(held).rev() {
        *coordinate += 1;
        if *coordinate < held.end {
            return;
        }
        *coordinate = held.start;
    }
}

/// What one thread needs while it solves rows.
struct Pass<'p> {
    rows: &'p Rows,
    convention: Convention,
    rings: &'p mut [Ring],
    won: Vec<u64>,
    lost: Vec<u64>,
    spare: Vec<u64>,
    /// For each move that keeps to the row: its cells, its apex, and its generator if that keeps to the row too.
    within_row: Vec<(Range<i64>, i64, Option<i64>)>,
}

impl<'p> Pass<'p> {
    fn new(rows: &'p Rows, convention: Convention, rings: &'p mut [Ring]) -> Self {
        let [won, lost, spare] = [(); 3].map(|()| vec![0; rows.words()]);
        Self { rows, convention, rings, won, lost, spare, within_row: Vec::new() }
    }

    /// Each shadow gets a new row, of which only the margin is written yet.
    #[inline(always)]
    fn start_row(&mut self, row: &[i64], margins: &mut &[u64]) {
        let words = self.won.len();
        let margin = self.rows.strip.words_of_margin(row);
        for ring in &mut *self.rings {
            ring.start = if ring.start + words < ring.words.len() { ring.start + words } else { 0 };
            if margin > 0 {
                let given = margins.split_off(..margin).expect("the strip before has handed it on");
                ring.words[ring.start..][..margin].copy_from_slice(given);
            }
        }
    }

    /// Says whether the strip has a position in this row.
    #[inline(always)]
    fn solve_row(&mut self, row: &[i64]) -> bool {
        let Rows { shadows, moves, positions, strip, .. } = self.rows;
        let words = self.won.len();
        let margin = strip.words_of_margin(row);
        let whole = positions.cells(row);
        let cells = strip.own_of(whole.clone());
        if cells.is_empty() {
            return false;
        }
        let live = strip.words_with(whole);
        let live_cells = cells.end - live.start as i64 * WORD_BITS;
        let narrowed = |guard: &Guard| {
            let Range { start, end } = guard.cells(row);
            (start - strip.first_cell()).max(cells.start)..(end - strip.first_cell()).min(cells.end)
        };

        // What each shadow has from earlier rows, and from the strip before.
        for (shadow, ring) in shadows.iter().zip(&mut *self.rings) {
            let mut stale = live.start.max(margin)..live.end;
            for step in &shadow.across {
                let [shade, source] = ring.rows_mut(step.rows, words);
                bits::unite(shade, &mut stale, source, step.cells, narrowed(&step.guard));
            }
            bits::clear(&mut ring.words[ring.start..][stale]);
            if let Some(step) = shadow.along.filter(|_| margin > 0 || !shadow.across.is_empty()) {
                let shade = &mut ring.words[ring.start..][live.clone()];
                bits::close(shade, &mut self.spare[live.clone()], step, live_cells);
            }
        }

        // In misère play a position without a move is won.
        let mut stale = live.clone();
        if self.convention == Convention::Misere {
            stale = 0..0;
            self.spare[live.clone()].fill(0);
            moves.iter().for_each(|(apex, _)| bits::fill(&mut self.spare, narrowed(&apex.guard)));
            bits::set_missing(&mut self.won, &self.spare, cells.clone());
        }
        self.within_row.clear();
        for (apex, shadow) in moves {
            let allowed = narrowed(&apex.guard);
            if allowed.is_empty() {
                continue;
            }
            if apex.rows > 0 || margin > 0 || !shadows[*shadow].across.is_empty() {
                let source = self.rings[*shadow].row(apex.rows, words);
                bits::unite(&mut self.won, &mut stale, source, apex.cells, allowed.clone());
            }
            if apex.rows == 0 {
                self.within_row.push((allowed, apex.cells, shadows[*shadow].along));
            }
        }

        bits::clear(&mut self.won[stale]);
        if !self.within_row.is_empty() {
            self.mark_within_row(cells.clone());
        }
        bits::set_missing(&mut self.lost, &self.won, cells.clone());
        for (shadow, ring) in shadows.iter().zip(&mut *self.rings) {
            let shade = &mut ring.words[ring.start..][live.clone()];
            shade.iter_mut().zip(&self.lost[live.clone()]).for_each(|(shade, lost)| *shade |= lost);
            if let Some(step) = shadow.along.filter(|_| shadow.depth > 1 || strip.has_next) {
                bits::close(shade, &mut self.spare[live.clone()], step, live_cells);
            }
        }
        true
    }

    #[inline(always)]
    fn mark_within_row(&mut self, cells: Range<i64>) {
        let won = &mut self.won[..(cells.end as usize).div_ceil(WORD_BITS as usize)];
        let mut lost = bits::next_missing(won, cells.start);
        while lost < cells.end {
            for (allowed, apex, step) in &mut self.within_row {
                let first = lost + *apex;
                match *step {
                    Some(1) => {
                        let first = first.max(allowed.start);
                        bits::fill(won, first..allowed.end);
                        allowed.end = allowed.end.min(first);
                    }
                    Some(step) => {
                        let first =
                            first + ((allowed.start - first).max(0) + step - 1) / step * step;
                        for cell in (first..allowed.end).step_by(step as usize) {
                            bits::fill(won, cell..cell + 1);
                        }
                    }
                    None if Range::contains(allowed, &first) => bits::fill(won, first..first + 1),
                    None => {}
                }
            }
            lost = bits::next_missing(won, lost + 1);
        }
    }
}
