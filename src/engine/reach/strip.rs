//! One strip's sets. Each cone keeps a ring of lines, just long enough to reach back by its longest vector.

use std::ops::Range;

use super::line::{Line, Serial, unite};
use super::{Reach, SLIDE, extent};
use crate::engine::{Charge, PerHeap, Region};
use crate::error::Result;
use crate::game::{Cone, Convention};

pub struct Strip<'a> {
    reach: &'a Reach,
    pub rows: Range<u64>,
    /// Of the columns of one job.
    pub offsets: Vec<u32>,
    rings: Vec<Ring>,
    /// Every line of a column, by its place on the axes between the first and the last.
    lines: Region,
    line: Line,
    /// The value that bit 0 stands for. Every lower value is an option's.
    floor: u64,
}

/// A vector, as the way back to an earlier set.
struct Term {
    /// What it takes along the axes but the line's, where that is not 0.
    amounts: PerHeap<(usize, u64)>,
    lines: usize,
    /// What it takes along the line.
    cells: usize,
}

impl Term {
    #[inline(always)]
    fn fits(&self, place: &[u64]) -> bool {
        self.amounts.iter().all(|&(axis, amount)| place[axis] >= amount)
    }
}

struct Ring {
    sets: Vec<u64>,
    /// Where the present line is, or will be, in `sets`. Until then the oldest is there.
    head: usize,
    /// The generators that lead to other lines, the furthest first.
    generators: Vec<Term>,
    /// The apexes that lead to other lines. A closed cone needs none.
    apexes: Vec<Term>,
    is_closed: bool,
    /// What the cone does within a line.
    serial: Serial,
    /// The words of the rows that it needs of the strip before.
    halo: usize,
    outlasts_column: bool,
}

impl<'a> Strip<'a> {
    pub fn new(reach: &'a Reach, number: u64, charge: &mut Charge) -> Result<Self> {
        let (last, words) = (reach.lengths.len() - 1, reach.words as usize);
        let rows = number * reach.rows..reach.lengths[1].min((number + 1) * reach.rows);
        let mut lines = Region::from_sides(&reach.lengths[1..last]);
        lines.0[0] = rows.clone();
        let (cells, strides) = (reach.lengths[last] as usize, lines.strides());
        let mut ring = |cone: &Cone| {
            let halo = if reach.strips() > 1 { extent(cone, 1) * strides[0] } else { 0 };
            let term = |vector: &Vec<u64>| Term {
                amounts: vector[..last]
                    .iter()
                    .copied()
                    .enumerate()
                    .filter(|own| own.1 > 0)
                    .collect(),
                lines: (vector[0] * (halo + lines.cells())
                    + vector[1..]
                        .iter()
                        .zip(&strides)
                        .map(|(amount, stride)| amount * stride)
                        .sum::<u64>()) as usize,
                cells: vector[last] as usize,
            };
            let leaves_line = |term: &Term| term.lines > 0;
            let (mut generators, along): (Vec<_>, Vec<_>) =
                cone.generators.iter().map(term).partition(leaves_line);
            let (apexes, near): (Vec<_>, Vec<_>) =
                cone.apexes.iter().map(term).partition(leaves_line);
            generators.sort_by_key(|term| std::cmp::Reverse(term.lines));
            let length = generators.iter().chain(&apexes).map(|term| term.lines).max().unwrap_or(0);
            let mut sets = Vec::new();
            charge.lengthen(&mut sets, length.max(1).saturating_mul(cells * words))?;
            Ok(Ring {
                sets,
                head: 0,
                generators,
                apexes: if cone.is_closed() { Vec::new() } else { apexes },
                is_closed: cone.is_closed(),
                serial: Serial {
                    generator: along.first().map(|term| term.cells),
                    apexes: near.iter().map(|term| term.cells).collect(),
                    is_read_later: length > 0,
                },
                halo: halo as usize * cells * words,
                outlasts_column: extent(cone, 0) > 0,
            })
        };
        let mut rings = reach.cones.iter().map(&mut ring).collect::<Result<Vec<_>>>()?;
        charge.add(24 * cells * words)?;
        let line =
            Line::new(cells, words, reach.only_outcome, rings.iter().map(|ring| &ring.serial));
        rings.retain(|ring| ring.serial.is_read_later || !line.is_simple());
        let mut offsets = Vec::new();
        charge.lengthen(&mut offsets, (reach.columns * lines.cells()) as usize * cells)?;
        Ok(Self { reach, rows, offsets, rings, lines, line, floor: 0 })
    }

    pub fn halo_words(&self) -> usize {
        self.rings.iter().map(|ring| ring.halo).sum()
    }

    /// Solves a column, the `number`-th of its job, as offsets from `base`. It takes the sets of the rows
    /// before the strip from `halo`, and leaves those of its own last rows there.
    #[inline(always)]
    pub fn step(&mut self, column: u64, number: usize, base: u64, halo: &mut [u64]) {
        self.slide_to(self.reach.floor(column));
        let (cells, size) = (self.line.cells, self.line.seen.len());
        let mut rest = &*halo;
        for ring in &mut self.rings {
            let lines = rest.split_off(..ring.halo).expect("the halo has a part for each ring");
            for line in lines.chunks_exact(size) {
                ring.sets[ring.head..][..size].copy_from_slice(line);
                ring.advance(size);
            }
        }
        let mut place: PerHeap = [column].into_iter().chain(self.lines.origin()).collect();
        let (place, count) = (&mut place[..], self.lines.cells() as usize * cells);
        for offsets in self.offsets[number * count..][..count].chunks_exact_mut(cells) {
            self.line.seen.fill(0);
            for ring in &mut self.rings {
                ring.gather(place, &mut self.line);
            }
            if self.reach.convention == Convention::Misere {
                self.line.give_option_zero(terminal_cells(self.reach, place));
            }
            if self.line.is_simple() {
                self.line.solve(offsets);
                for ring in &mut self.rings {
                    self.line.record(&ring.serial, offsets, &mut ring.sets[ring.head..][..size]);
                }
            } else {
                let own = self
                    .rings
                    .iter_mut()
                    .map(|ring| (&ring.serial, &mut ring.sets[ring.head..][..size]));
                self.line.solve_with(&mut own.collect::<PerHeap<_>>(), offsets);
            }
            self.rings.iter_mut().for_each(|ring| ring.advance(size));
            if self.floor > base {
                offsets.iter_mut().for_each(|offset| *offset += (self.floor - base) as u32);
            }
            self.lines.advance(&mut place[1..]);
        }
        let mut rest = halo;
        for ring in &self.rings {
            let lines = rest.split_off_mut(..ring.halo).expect("the halo has a part for each ring");
            for (line, back) in lines.rchunks_exact_mut(size).zip(1..) {
                line.copy_from_slice(&ring.sets[ring.before(back * size)..][..size]);
            }
        }
    }

    #[inline(always)]
    fn slide_to(&mut self, floor: u64) {
        if floor == self.floor {
            return;
        }
        self.floor = floor;
        for ring in self.rings.iter_mut().filter(|ring| ring.outlasts_column) {
            for set in ring.sets.chunks_exact_mut(self.line.words) {
                for word in 0..set.len() {
                    set[word] = set[word] >> SLIDE
                        | set.get(word + 1).map_or(0, |next| next << (64 - SLIDE));
                }
            }
        }
    }
}

/// How many cells at the start of a line have no move.
fn terminal_cells(reach: &Reach, place: &[u64]) -> usize {
    let apexes = reach.cones.iter().flat_map(|cone| &cone.apexes);
    let fitting = apexes.filter(|apex| apex.iter().zip(place).all(|(amount, size)| amount <= size));
    fitting.map(|apex| apex[place.len()] as usize).min().unwrap_or(usize::MAX)
}

impl Ring {
    #[inline(always)]
    fn advance(&mut self, size: usize) {
        self.head = if self.head + size == self.sets.len() { 0 } else { self.head + size };
    }

    #[inline(always)]
    fn before(&self, words: usize) -> usize {
        if words <= self.head { self.head - words } else { self.head + self.sets.len() - words }
    }

    /// Starts the present line's sets from those of other lines, and adds what these reach to the line.
    #[inline(always)]
    fn gather(&mut self, place: &[u64], line: &mut Line) {
        let (size, words) = (line.seen.len(), line.words);
        for apex in self.apexes.iter().filter(|apex| apex.fits(place)) {
            unite(
                &mut line.seen[apex.cells * words..],
                &self.sets[self.before(apex.lines * size)..],
            );
        }
        let mut generators = &self.generators[..];
        // The oldest line is where the new one goes, so its sets need no copying.
        let kept =
            match generators.first().filter(|furthest| furthest.lines * size == self.sets.len()) {
                Some(furthest) => {
                    generators = &generators[1..];
                    if furthest.fits(place) { size - furthest.cells * words } else { 0 }
                }
                None => 0,
            };
        if kept < size {
            let own = &mut self.sets[self.head..][..size];
            own.copy_within(..kept, size - kept);
            own[..size - kept].fill(0);
        }
        for generator in generators.iter().filter(|generator| generator.fits(place)) {
            let from = self.before(generator.lines * size);
            let lines = [self.head..self.head + size, from..from + size];
            if let Ok([own, earlier]) = self.sets.get_disjoint_mut(lines) {
                unite(&mut own[generator.cells * words..], earlier);
            }
        }
        let own = &self.sets[self.head..][..size];
        if self.is_closed {
            unite(&mut line.seen, own);
        } else if !self.generators.is_empty() {
            self.serial.apexes.iter().for_each(|cells| unite(&mut line.seen[cells * words..], own));
        }
    }
}
