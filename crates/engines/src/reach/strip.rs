//! One strip's sets. Each cone keeps a ring of lines, just long enough to reach back by its longest vector.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use grundy_base::budget::Charge;
use grundy_base::error::Result;
use grundy_base::order::PutInOrder;
use grundy_games::game::{Cone, Convention};
use grundy_planner::{PerHeap, Region};

use super::line::{Line, Serial, unite};
use super::{Reach, SLIDE, WORD_BITS, extent};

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
    /// `strides` count lines, and are for every axis but the line's.
    fn new(vector: &[u64], strides: &[u64]) -> Self {
        let across = vector[..strides.len()].iter().copied();
        let lines: u64 = across.clone().zip(strides).map(|(amount, stride)| amount * stride).sum();
        Self {
            amounts: across.enumerate().filter(|&(_, amount)| amount > 0).collect(),
            lines: lines as usize,
            cells: vector[strides.len()] as usize,
        }
    }

    fn leaves_line(&self) -> bool {
        self.lines > 0
    }

    /// Whether the heaps of the line at `place` are large enough for it.
    #[inline(always)]
    fn fits(&self, place: &[u64]) -> bool {
        self.amounts.iter().all(|&(axis, amount)| place[axis] >= amount)
    }
}

/// One cone's sets, for the latest lines.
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
    /// Whether a later column reads its sets.
    outlasts_column: bool,
}

impl<'a> Strip<'a> {
    pub fn new(reach: &'a Reach, number: u64, charge: &mut Charge) -> Result<Self> {
        let last = reach.lengths.len() - 1;
        let rows = number * reach.rows..reach.lengths[1].min((number + 1) * reach.rows);
        let mut lines = Region::from_sides(&reach.lengths[1..last]);
        lines.0[0] = rows.clone();
        let rings = reach.cones.iter().map(|cone| Ring::new(reach, &lines, cone, charge));
        let mut rings = rings.collect::<Result<Vec<_>>>()?;

        let cells = reach.lengths[last] as usize;
        let words = reach.window.words as usize;
        charge.add(Line::most_bytes(cells, words))?;
        let line = Line::new(cells, words, reach.asked, rings.iter().map(|ring| &ring.serial));
        // A simple line does the work of the cones that stay within it.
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
        let cells = self.line.cells;
        let size = self.line.seen.len();
        self.take_halo(halo);
        let mut place: PerHeap = [column].into_iter().chain(self.lines.origin()).collect();
        let place = &mut place[..];
        let count = self.lines.cells() as usize * cells;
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
                let cones = self
                    .rings
                    .iter_mut()
                    .map(|ring| (&ring.serial, &mut ring.sets[ring.head..][..size]));
                self.line.solve_with(&mut cones.collect::<PerHeap<_>>(), offsets);
            }
            self.rings.iter_mut().for_each(|ring| ring.advance(size));
            if self.floor > base {
                offsets.iter_mut().for_each(|offset| *offset += (self.floor - base) as u32);
            }
            self.lines.advance(&mut place[1..]);
        }
        self.leave_halo(halo);
    }

    /// Enters the last lines of the strip before, as if this one had just solved them.
    #[inline(always)]
    fn take_halo(&mut self, mut halo: &[u64]) {
        let size = self.line.seen.len();
        for ring in &mut self.rings {
            let lines = halo.split_off(..ring.halo).expect("the halo has a part for each ring");
            for line in lines.chunks_exact(size) {
                ring.sets[ring.head..][..size].copy_from_slice(line);
                ring.advance(size);
            }
        }
    }

    #[inline(always)]
    fn leave_halo(&self, mut halo: &mut [u64]) {
        let size = self.line.seen.len();
        for ring in &self.rings {
            let lines = halo.split_off_mut(..ring.halo).expect("the halo has a part for each ring");
            for (line, back) in lines.rchunks_exact_mut(size).zip(1..) {
                line.copy_from_slice(&ring.sets[ring.before(back * size)..][..size]);
            }
        }
    }

    /// Moves the window up, by one step at most. The sets that later columns read are shifted to match.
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
                        | set
                            .get(word + 1)
                            .map_or(0, |next| next << (u64::from(WORD_BITS) - SLIDE));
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
    /// `lines` are those of one column of the strip.
    fn new(reach: &Reach, lines: &Region, cone: &Cone, charge: &mut Charge) -> Result<Self> {
        let strides = lines.strides();
        let halo_lines = if reach.strips() > 1 { extent(cone, 1) * strides[0] } else { 0 };
        // The lines of a column enter the ring after those of its halo.
        let strides: Vec<_> = [halo_lines + lines.cells()].into_iter().chain(strides).collect();
        let terms = |vectors: &BTreeSet<Vec<u64>>| -> (Vec<_>, Vec<_>) {
            vectors.iter().map(|vector| Term::new(vector, &strides)).partition(Term::leaves_line)
        };
        let (mut generators, serial_generators) = terms(&cone.generators);
        let (apexes, serial_apexes) = terms(&cone.apexes);
        generators.order_by_key(|term| Reverse(term.lines));

        let length = generators.iter().chain(&apexes).map(|term| term.lines).fold(0, usize::max);
        let words_per_line = (reach.lengths[strides.len()] * reach.window.words) as usize;
        let mut sets = Vec::new();
        charge.lengthen(&mut sets, length.max(1).saturating_mul(words_per_line))?;
        Ok(Self {
            sets,
            head: 0,
            generators,
            apexes: if cone.is_closed() { Vec::new() } else { apexes },
            is_closed: cone.is_closed(),
            serial: Serial {
                generator: serial_generators.first().map(|term| term.cells),
                apexes: serial_apexes.iter().map(|term| term.cells).collect(),
                is_read_later: length > 0,
            },
            halo: halo_lines as usize * words_per_line,
            outlasts_column: extent(cone, 0) > 0,
        })
    }

    #[inline(always)]
    fn advance(&mut self, size: usize) {
        self.head = if self.head + size == self.sets.len() { 0 } else { self.head + size };
    }

    /// The place that lies `words` words before the head.
    #[inline(always)]
    fn before(&self, words: usize) -> usize {
        if words <= self.head { self.head - words } else { self.head + self.sets.len() - words }
    }

    /// Starts the present line's sets from those of other lines, and adds what these reach to the line.
    ///
    /// A cell's set is the union of the sets one generator back, and later its own value. What it reaches is the
    /// union of the sets one apex back. In a closed cone those are the same sets, so they are united only once.
    /// A vector that also lowers the line's heap reads the earlier line shifted by that number of cells.
    #[inline(always)]
    fn gather(&mut self, place: &[u64], line: &mut Line) {
        let size = line.seen.len();
        let words = line.words;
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
            let present = &mut self.sets[self.head..][..size];
            present.copy_within(..kept, size - kept);
            present[..size - kept].fill(0);
        }
        for generator in generators.iter().filter(|generator| generator.fits(place)) {
            let from = self.before(generator.lines * size);
            let lines = [self.head..self.head + size, from..from + size];
            let [present, earlier] =
                self.sets.get_disjoint_mut(lines).expect("only one generator goes round the ring");
            unite(&mut present[generator.cells * words..], earlier);
        }
        let present = &self.sets[self.head..][..size];
        if self.is_closed {
            unite(&mut line.seen, present);
        } else if !self.generators.is_empty() {
            self.serial
                .apexes
                .iter()
                .for_each(|cells| unite(&mut line.seen[cells * words..], present));
        }
    }
}
