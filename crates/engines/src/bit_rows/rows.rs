//! The pass through the rows.
//!
//! For each set of generators there is a *shadow*: the positions from which some multiples of those lead to a P-position. A position is
//! in it if it is P, or if one generator leads into it. So a move wins just where its apex leads into its shadow, and that is one shifted
//! row of bits, however many options it has. The shadow of no generator is the P-positions themselves.
//!
//! Only the moves whose apex keeps to the row need that row's own P-positions. For those, the first cell that is not yet won is P, and it
//! then marks the cells that have such a move to it.

use std::ops::Range;

use grundy_base::error::Result;
use grundy_base::vectors::vectorised;
use grundy_games::game::{Convention, GuardedCone};
use grundy_planner::Context;
use itertools::Itertools;

use super::bits::{self, WORD_BITS};
use super::frame::{Frame, Guard, dot};

const WORDS_PER_REPORT: usize = 1 << 16;

/// A vector, as so many rows back and so many cells back.
struct Offset {
    rows: usize,
    cells: i64,
    /// Where to take it leaves a position.
    guard: Guard,
}

struct Shadow {
    generators: Vec<Vec<i64>>,
    /// Those that lead to another row, and the length of the one that does not.
    across: Vec<Offset>,
    along: Option<i64>,
    /// How many rows are kept, the present one too. No later position reaches an earlier one.
    depth: usize,
}

pub struct Rows {
    pub frame: Frame,
    shadows: Vec<Shadow>,
    /// Each apex, with the number of its shadow.
    moves: Vec<(Offset, usize)>,
    positions: Guard,
}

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

impl Rows {
    /// None if two generators of one move keep to the row.
    pub fn new(frame: Frame, cones: &[GuardedCone]) -> Option<Self> {
        let mut strides = vec![1i64; frame.outer_sides().len()];
        for coordinate in (1..strides.len()).rev() {
            strides[coordinate - 1] = strides[coordinate].checked_mul(frame.sides[coordinate])?;
        }
        strides[0].checked_mul(frame.sides[0])?.checked_mul(frame.row_length() + WORD_BITS)?;
        // None for a vector that is too long to be taken anywhere.
        let offset = |cone: &GuardedCone| {
            let vector = frame.vector(&cone.apex);
            let fits = vector.iter().zip(&frame.sides).all(|(entry, side)| entry.abs() < *side);
            let guard = frame.guard(&cone.guards);
            fits.then(|| Offset {
                rows: dot(&strides, &vector) as usize,
                cells: vector[strides.len()],
                guard,
            })
        };

        let mut shadows: Vec<Shadow> = Vec::new();
        let mut moves = Vec::new();
        for (apex, cone) in cones.iter().filter_map(|cone| Some((offset(cone)?, cone))) {
            if shadows.iter().all(|shadow| shadow.generators != cone.generators) {
                let steps =
                    cone.generators.iter().map(|generator| GuardedCone::of_vector(generator));
                let steps = steps.collect::<Option<Vec<_>>>()?;
                let (along, across): (Vec<_>, Vec<_>) =
                    steps.iter().filter_map(offset).partition(|step| step.rows == 0);
                shadows.push(Shadow {
                    generators: cone.generators.clone(),
                    depth: 1 + across.iter().map(|step| step.rows).fold(0, usize::max),
                    along: along.iter().map(|step| step.cells).at_most_one().ok()?,
                    across,
                });
            }
            let shadow = shadows.iter().position(|shadow| shadow.generators == cone.generators)?;
            shadows[shadow].depth = shadows[shadow].depth.max(1 + apex.rows);
            moves.push((apex, shadow));
        }
        Some(Self { positions: frame.positions(), frame, shadows, moves })
    }

    pub fn count(&self) -> f64 {
        self.frame.outer_sides().iter().map(|&side| side as f64).product()
    }

    pub fn words(&self) -> usize {
        (self.frame.row_length() as usize).div_ceil(WORD_BITS as usize)
    }

    /// How often a row is gone through.
    pub fn terms(&self) -> usize {
        let of_shadow = |shadow: &Shadow| {
            let doublings = shadow
                .along
                .filter(|&step| step > 1)
                .map_or(0, |_| self.frame.row_length().ilog2());
            1 + shadow.across.len() + doublings as usize
        };
        2 + self.moves.len() + self.shadows.iter().map(of_shadow).sum::<usize>()
    }

    /// The moves within the row that leave its P-positions many, each of which then takes a step of its own.
    pub fn short_moves(&self) -> usize {
        let within = || self.moves.iter().filter(|(apex, _)| apex.rows == 0);
        let is_thin = within().any(|(_, shadow)| self.shadows[*shadow].along == Some(1));
        if is_thin { 0 } else { within().count() }
    }

    pub fn bytes(&self) -> f64 {
        let rows: f64 = self.shadows.iter().map(|shadow| shadow.depth as f64).sum();
        (rows + 4.0) * (self.words() * size_of::<u64>()) as f64
    }

    /// Visits the outer coordinates of each row, with its P-positions.
    pub fn solve(&self, context: &Context, visit: &mut dyn FnMut(&[i64], &[u64])) -> Result<()> {
        let mut charge = context.budget.charge();
        charge.add(self.bytes() as usize)?;
        let words = self.words();
        let mut pass = Pass {
            rows: self,
            convention: context.convention,
            rings: self
                .shadows
                .iter()
                .map(|shadow| Ring { words: vec![0; shadow.depth * words], start: 0 })
                .collect(),
            won: vec![0; words],
            lost: vec![0; words],
            shade: vec![0; words],
            spare: vec![0; words],
            within_row: Vec::new(),
        };

        let sides = self.frame.outer_sides();
        let mut row = vec![0; sides.len()];
        let count = self.count() as u64;
        let per_report = WORDS_PER_REPORT.div_ceil(words + self.terms()) as u64;
        for first in (0..count).step_by(per_report as usize) {
            context.advance("solving rows", first as f64 / count as f64)?;
            vectorised(
                context.level,
                #[inline(always)]
                || {
                    for _ in first..count.min(first + per_report) {
                        pass.solve_row(&row);
                        visit(&row, &pass.lost);
                        for (coordinate, &side) in row.iter_mut().zip(sides).rev() {
                            *coordinate = if *coordinate + 1 < side { *coordinate + 1 } else { 0 };
                            if *coordinate > 0 {
                                break;
                            }
                        }
                    }
                },
            );
        }
        Ok(())
    }
}

struct Pass<'p> {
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

impl Pass<'_> {
    #[inline(always)]
    fn solve_row(&mut self, row: &[i64]) {
        let Rows { shadows, moves, positions, .. } = self.rows;
        let words = self.won.len();
        let cells = positions.cells(row);
        let narrowed = |guard: &Guard| {
            let own = guard.cells(row);
            own.start.max(cells.start)..own.end.min(cells.end)
        };

        // What each shadow has from earlier rows.
        for (shadow, ring) in shadows.iter().zip(&mut self.rings) {
            ring.start = if ring.start + words < ring.words.len() { ring.start + words } else { 0 };
            self.shade.fill(0);
            for step in &shadow.across {
                bits::unite(
                    &mut self.shade,
                    ring.row(step.rows, words),
                    step.cells,
                    narrowed(&step.guard),
                );
            }
            if let Some(step) = shadow.along.filter(|_| !shadow.across.is_empty()) {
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
            if apex.rows > 0 || !shadows[*shadow].across.is_empty() {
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
            if let Some(step) = shadow.along.filter(|_| shadow.depth > 1) {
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
