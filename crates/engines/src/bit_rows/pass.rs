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
use grundy_planner::PerHeap;
use itertools::iproduct;
use smallvec::SmallVec;

use super::bits::{self, WORD_BITS};
use super::frame::Guard;
use super::rows::{Rows, Shadow};
use super::store::{Ring, Store};

/// It gets the outer coordinates of a row, some of its P-positions as bits, which of those are wanted, and the cell of the bit 0.
pub type Visitor<'v> = dyn FnMut(&[i64], &[u64], Range<i64>, i64) + Send + 'v;

/// How far a strip has come.
pub struct Progress<'p> {
    rows: &'p Rows,
    store: Store,
    /// The outer coordinates of the next row.
    row: PerHeap<i64>,
    visit: Box<Visitor<'p>>,
}

impl<'p> Progress<'p> {
    pub fn new(rows: &'p Rows, visit: Box<Visitor<'p>>) -> Self {
        let (_, outer) = rows.strip.held.split_last().expect("there is a coordinate");
        let row = outer.iter().map(|held| held.start).collect();
        Self { rows, store: Store::new(rows), row, visit }
    }

    /// Solves the rows of the next `crossings`. `margins` has the words from the strip before, and it gives those for the strip after.
    pub fn advance(
        &mut self,
        (level, convention, watch): (Level, Convention, &Watch),
        wanted: &Guard,
        crossings: u64,
        mut margins: &[u64],
    ) -> Result<Vec<u64>> {
        let count = crossings * self.rows.strip.rows_per_crossing();
        let handed_words = crossings as usize * self.rows.handed_on_per_crossing();
        if self.pass_over(count) {
            return Ok(vec![0; handed_words]);
        }
        let Self { rows, store, visit, .. } = self;
        let strip = &rows.strip;
        let mut pass = Pass::new(rows, convention, store);
        let mut row = self.row.clone();
        let mut handed_on = Vec::with_capacity(handed_words);
        let per_poll = rows.per_job();
        for first in (0..count).step_by(per_poll as usize) {
            watch.poll()?;
            vectorised(
                level,
                #[inline(always)]
                || {
                    for _ in first..count.min(first + per_poll) {
                        pass.start_row(&row, &mut margins);
                        if strip.owns(&row)
                            && let Some(open) = pass.solve_row(&row)
                        {
                            let cells = strip.own_of(wanted.cells(&row));
                            let cells = cells.start.max(open.start)..cells.end;
                            visit(&row, pass.lost, cells, strip.first_cell());
                        }
                        if let Some(words) = strip.handed_on(&row) {
                            for ring in &pass.rings {
                                match &ring.row(0)[words.clone()] {
                                    &[word] => handed_on.push(word),
                                    words => handed_on.extend(words),
                                }
                            }
                        }
                        step(&mut row, &strip.held);
                    }
                },
            );
        }
        drop(pass);
        self.row = row;
        self.store.rows_done += count;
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
        self.store.rows_done += count;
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

/// What one thread needs while it solves rows. Its short lists are on the stack, where they share no cache line with another thread's.
struct Pass<'p> {
    rows: &'p Rows,
    convention: Convention,
    rings: SmallVec<[Ring<'p>; 8]>,
    won: &'p mut [u64],
    lost: &'p mut [u64],
    spare: &'p mut [u64],
    within_row: SmallVec<[WithinRow; 8]>,
}

/// A move that keeps to the row: its cells, its apex, and its generator if that keeps to the row too.
type WithinRow = (Range<i64>, i64, Option<i64>);

impl<'p> Pass<'p> {
    fn new(rows: &'p Rows, convention: Convention, store: &'p mut Store) -> Self {
        let ([won, lost, spare], rings) = store.parts(rows);
        Self {
            rows,
            convention,
            rings: rings.collect(),
            won,
            lost,
            spare,
            within_row: SmallVec::new(),
        }
    }

    /// Each shadow gets a new row, of which only the margin is written yet.
    #[inline(always)]
    fn start_row(&mut self, row: &[i64], margins: &mut &[u64]) {
        let margin = self.rows.strip.words_of_margin(row);
        for ring in &mut *self.rings {
            ring.turn();
            if margin > 0 {
                let given = margins.split_off(..margin).expect("the strip before has handed it on");
                bits::copy(&mut ring.present()[..margin], given);
            }
        }
    }

    /// It gives the strip's cells from the first P-position on, if this row has one. Only for those is `lost` written.
    #[inline(always)]
    fn solve_row(&mut self, row: &[i64]) -> Option<Range<i64>> {
        let Rows { shadows, moves, positions, strip, .. } = self.rows;
        let Self { won, lost, spare, within_row, .. } = self;
        let rings = &mut self.rings[..];
        let margin = strip.words_of_margin(row);
        let whole = positions.cells(row);
        let cells = strip.own_of(whole.clone());
        if cells.is_empty() {
            return None;
        }
        let live = strip.words_with(whole);
        let live_cells = cells.end - live.start as i64 * WORD_BITS;
        let narrowed = Narrowing { row, first_cell: strip.first_cell(), own: cells.clone() };

        // What each shadow has from earlier rows, and from the strip before.
        let may_inherit = |shadow: &Shadow, ring: &Ring| {
            !shadow.across.is_empty() || ring.row(0)[..margin].iter().any(|&word| word != 0)
        };
        for (shadow, ring) in shadows.iter().zip(&mut *rings) {
            let mut stale = live.start.max(margin)..live.end;
            for step in &shadow.across {
                let [shade, source] = ring.rows_mut(step.rows);
                bits::unite(shade, &mut stale, source, step.cells, narrowed.to(&step.guard));
            }
            bits::clear(&mut ring.present()[stale]);
            if let Some(step) = shadow.along.filter(|_| may_inherit(shadow, ring)) {
                let shade = &mut ring.present()[live.clone()];
                bits::close(shade, &mut spare[live.clone()], step, live_cells);
            }
        }

        // In misère play a position without a move is won.
        let mut stale = live.clone();
        if self.convention == Convention::Misere {
            stale = 0..0;
            spare[live.clone()].fill(0);
            for (apex, _) in moves {
                bits::fill(spare, narrowed.to(&apex.guard));
            }
            bits::set_missing(won, spare, cells.clone());
        }
        within_row.clear();
        for (apex, shadow) in moves {
            let allowed = narrowed.to(&apex.guard);
            if allowed.is_empty() {
                continue;
            }
            if apex.rows > 0 || may_inherit(&shadows[*shadow], &rings[*shadow]) {
                let source = rings[*shadow].row(apex.rows);
                bits::unite(won, &mut stale, source, apex.cells, allowed.clone());
            }
            if apex.rows == 0 {
                within_row.push((allowed, apex.cells, shadows[*shadow].along));
            }
        }

        bits::clear(&mut won[stale]);
        let won = &mut won[..live.end];
        // Nothing is left to do before the first P-position, and most rows of a strip have none.
        let open = bits::next_missing(won, cells.start)..cells.end;
        if open.is_empty() {
            return None;
        }
        if !within_row.is_empty() {
            mark_within_row(won, within_row, open.clone());
        }
        bits::set_missing(lost, won, open.clone());
        let changed = (open.start / WORD_BITS) as usize..live.end;
        for (shadow, ring) in shadows.iter().zip(&mut *rings) {
            let shade = &mut ring.present()[changed.clone()];
            shade.iter_mut().zip(&lost[changed.clone()]).for_each(|(shade, lost)| *shade |= lost);
            if let Some(step) = shadow.along.filter(|_| shadow.depth > 1 || strip.has_next) {
                let end = cells.end - changed.start as i64 * WORD_BITS;
                bits::close(shade, &mut spare[changed.clone()], step, end);
            }
        }
        Some(open)
    }
}

/// The strip's own positions in one row.
struct Narrowing<'n> {
    row: &'n [i64],
    first_cell: i64,
    own: Range<i64>,
}

impl Narrowing<'_> {
    /// Those at which the guard holds.
    #[inline(always)]
    fn to(&self, guard: &Guard) -> Range<i64> {
        let Range { start, end } = guard.cells(self.row);
        (start - self.first_cell).max(self.own.start)..(end - self.first_cell).min(self.own.end)
    }
}

/// The first of the cells is P.
#[inline(always)]
fn mark_within_row(won: &mut [u64], moves: &mut [WithinRow], cells: Range<i64>) {
    let mut lost = cells.start;
    while lost < cells.end {
        for (allowed, apex, step) in &mut *moves {
            let first = lost + *apex;
            match *step {
                Some(1) => {
                    let first = first.max(allowed.start);
                    bits::fill(won, first..allowed.end);
                    allowed.end = allowed.end.min(first);
                }
                Some(step) => {
                    let first = first + ((allowed.start - first).max(0) + step - 1) / step * step;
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
