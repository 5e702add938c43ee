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
use grundy_games::game::Convention;

use super::bits;
use super::frame::Guard;
use super::rows::Rows;
use super::strips::Border;

/// It gets the outer coordinates of a row, some of its P-positions as bits, which of those are wanted, and the cell of the bit 0.
pub type Visitor<'v> = dyn FnMut(&[i64], &[u64], Range<i64>, i64) + Send + 'v;

/// The last rows of a shadow.
struct Ring {
    words: Vec<u64>,
    /// Where the present row starts.
    start: usize,
}

impl Ring {
    #[inline(always)]
    fn row(&self, back: usize, length: usize) -> &[u64] {
        let start = self
            .start
            .checked_sub(back * length)
            .unwrap_or_else(|| self.start + self.words.len() - back * length);
        &self.words[start..][..length]
    }
}

pub struct Pass<'p> {
    rows: &'p Rows,
    convention: Convention,
    rings: Vec<Ring>,
    won: Vec<u64>,
    lost: Vec<u64>,
    /// A shadow's row as it is made.
    shade: Vec<u64>,
    spare: Vec<u64>,
    /// For each move that keeps to the row: its cells, its apex, and its generator if that keeps to the row too.
    within_row: Vec<(Range<i64>, i64, Option<i64>)>,
}

impl<'p> Pass<'p> {
    pub fn new(rows: &'p Rows, convention: Convention) -> Self {
        let words = rows.words();
        let ring = |depth: usize| Ring { words: vec![0; depth * words], start: 0 };
        Self {
            rows,
            convention,
            rings: rows.shadows.iter().map(|shadow| ring(shadow.depth)).collect(),
            won: vec![0; words],
            lost: vec![0; words],
            shade: vec![0; words],
            spare: vec![0; words],
            within_row: Vec::new(),
        }
    }

    /// `report` hears what share is done.
    pub fn run(
        &mut self,
        level: Level,
        mut border: Border,
        (wanted, visit): (&Guard, &mut Visitor),
        report: &dyn Fn(f64) -> Result<()>,
    ) -> Result<()> {
        let strip = &self.rows.strip;
        let outer = &strip.held[..strip.held.len() - 1];
        let mut row = Vec::from_iter(outer.iter().map(|held| held.start));
        let count = self.rows.count() as u64;
        let per_report = self.rows.per_report();
        for first in (0..count).step_by(per_report as usize) {
            report(first as f64 / count as f64)?;
            vectorised(
                level,
                #[inline(always)]
                || -> Result<()> {
                    for _ in first..count.min(first + per_report) {
                        self.start_row(&row, &mut border)?;
                        if strip.owns(&row) {
                            self.solve_row(&row);
                            visit(
                                &row,
                                &self.lost,
                                strip.own_of(wanted.cells(&row)),
                                strip.first_cell(),
                            );
                        }
                        if let Some(words) = strip.handed_on(&row) {
                            self.rings.iter().for_each(|ring| {
                                border.give(&ring.words[ring.start..][words.clone()])
                            });
                        }
                        for (coordinate, held) in row.iter_mut().zip(outer).rev() {
                            *coordinate = if *coordinate + 1 < held.end {
                                *coordinate + 1
                            } else {
                                held.start
                            };
                            if *coordinate > held.start {
                                break;
                            }
                        }
                    }
                    Ok(())
                },
            )?;
            border.send()?;
        }
        Ok(())
    }

    /// Each shadow gets a new row, of which only the margin is written yet.
    #[inline(always)]
    fn start_row(&mut self, row: &[i64], border: &mut Border) -> Result<()> {
        let words = self.won.len();
        let margin = self.rows.strip.words_of_margin(row);
        for ring in &mut self.rings {
            ring.start = if ring.start + words < ring.words.len() { ring.start + words } else { 0 };
            if margin > 0 {
                border.take(&mut ring.words[ring.start..][..margin])?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn solve_row(&mut self, row: &[i64]) {
        let Rows { shadows, moves, positions, strip, .. } = self.rows;
        let words = self.won.len();
        let margin = strip.words_of_margin(row);
        let whole = positions.cells(row);
        let cells = strip.own_of(whole.clone());
        let narrowed = |guard: &Guard| {
            let guarded = guard.cells(row);
            strip.own_of(guarded.start.max(whole.start)..guarded.end.min(whole.end))
        };

        // What each shadow has from earlier rows, and from the strip before.
        for (shadow, ring) in shadows.iter().zip(&mut self.rings) {
            self.shade.fill(0);
            if margin > 0 {
                self.shade[..margin].copy_from_slice(&ring.words[ring.start..][..margin]);
            }
            for step in &shadow.across {
                bits::unite(
                    &mut self.shade,
                    ring.row(step.rows, words),
                    step.cells,
                    narrowed(&step.guard),
                );
            }
            if let Some(step) = shadow.along.filter(|_| margin > 0 || !shadow.across.is_empty()) {
                bits::close(&mut self.shade, &mut self.spare, step, cells.end);
            }
            ring.words[ring.start..][..words].copy_from_slice(&self.shade);
        }

        // In misère play a position without a move is won.
        self.won.fill(0);
        if self.convention == Convention::Misere {
            self.spare.fill(0);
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
                bits::unite(
                    &mut self.won,
                    self.rings[*shadow].row(apex.rows, words),
                    apex.cells,
                    allowed.clone(),
                );
            }
            if apex.rows == 0 {
                self.within_row.push((allowed, apex.cells, shadows[*shadow].along));
            }
        }

        if !self.within_row.is_empty() {
            self.mark_within_row(cells.clone());
        }
        self.lost.fill(0);
        bits::set_missing(&mut self.lost, &self.won, cells.clone());
        for (shadow, ring) in shadows.iter().zip(&mut self.rings) {
            let shade = &mut ring.words[ring.start..][..words];
            shade.iter_mut().zip(&self.lost).for_each(|(shade, lost)| *shade |= lost);
            if let Some(step) = shadow.along.filter(|_| shadow.depth > 1 || strip.has_next) {
                bits::close(shade, &mut self.spare, step, cells.end);
            }
        }
    }

    #[inline(always)]
    fn mark_within_row(&mut self, cells: Range<i64>) {
        let mut lost = bits::next_missing(&self.won, cells.start);
        while lost < cells.end {
            for (allowed, apex, step) in &mut self.within_row {
                let first = lost + *apex;
                match *step {
                    Some(1) => {
                        let first = first.max(allowed.start);
                        bits::fill(&mut self.won, first..allowed.end);
                        allowed.end = allowed.end.min(first);
                    }
                    Some(step) => {
                        let first =
                            first + ((allowed.start - first).max(0) + step - 1) / step * step;
                        for cell in (first..allowed.end).step_by(step as usize) {
                            bits::fill(&mut self.won, cell..cell + 1);
                        }
                    }
                    None if Range::contains(allowed, &first) => {
                        bits::fill(&mut self.won, first..first + 1)
                    }
                    None => {}
                }
            }
            lost = bits::next_missing(&self.won, lost + 1);
        }
    }
}
