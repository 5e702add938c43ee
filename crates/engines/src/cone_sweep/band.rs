//! One band of values on its way down the stream.
//!
//! Each value has a lane. A cell must be offered the values in order, so each lane is one cell behind the one
//! before, and a cell moves from lane to lane. Every lane finds a cell's options at the same distances in its own
//! past, so one step does all lanes with the same few vector instructions.

use fearless_simd::prelude::*;

use super::lanes::{Cell, Count, Inside, VECTORS, load, raise, under, values};
use super::ring::{Offsets, Ring};

/// A game of more lines than this, beside that along the row, would gain little from steps of its own.
const MOST_PLAIN_LINES: usize = 3;
/// Plain steps stop at the end of each ring, and to start them again takes as long as a few.
const SHORTEST_PLAIN_RING: usize = 16;

pub struct Band<'a, C> {
    inside: Inside<C>,
    /// The steps until the last padding has left it.
    padded_steps: usize,
    /// A line across the rows reads only the place of its ring that it then writes.
    lines: Vec<Ring<'a, C>>,
    others: Vec<Ring<'a, C>>,
}

impl<'a, C: Count> Band<'a, C> {
    pub fn new(cones: &'a [Offsets], values: usize) -> Self {
        let is_row = |offsets: &&Offsets| offsets.is_line() && offsets.apexes == [1];
        let (rows, across): (Vec<_>, Vec<_>) = cones.iter().partition(is_row);
        let rings = across.into_iter().map(|offsets| Ring::new(offsets, values));
        let (lines, others) = rings.partition(|ring| ring.offsets.is_line());
        Self { inside: Inside::new(values, !rows.is_empty()), padded_steps: values, lines, others }
    }

    /// Takes these cells in, and puts as many in their place that have come through.
    #[inline(always)]
    pub fn pass<S: Simd>(&mut self, simd: S, mut cells: &mut [Cell<C>]) {
        let is_long = |ring: &Ring<C>| ring.offsets.ring_length() >= SHORTEST_PLAIN_RING;
        // Wide counts are so rare that they are not worth the time to compile these steps again.
        let has_plain_steps = const { size_of::<C>() == size_of::<u16>() }
            && self.others.is_empty()
            && (1..=MOST_PLAIN_LINES).contains(&self.lines.len())
            && self.lines.iter().all(is_long);
        let values = values::<C, S>(simd);
        while let [first, ..] = cells {
            let is_plain = has_plain_steps && self.padded_steps == 0 && !first.is_padding();
            let length = match has_plain_steps {
                true if is_plain => self.plain_steps(cells, values),
                true => self.steps_with_padding(cells, values),
                false => cells.len(),
            };
            let (stretch, later) = cells.split_at_mut(length);
            match self.lines.len() {
                _ if !is_plain => self.pass_any(simd, stretch),
                1 => self.pass_plain::<S, 1>(simd, stretch),
                2 => self.pass_plain::<S, 2>(simd, stretch),
                _ => self.pass_plain::<S, MOST_PLAIN_LINES>(simd, stretch),
            }
            cells = later;
        }
    }

    /// How many of these cells go in before the band has no padding.
    fn steps_with_padding(&mut self, cells: &[Cell<C>], values: usize) -> usize {
        let has_left = |cell: &Cell<C>| {
            self.padded_steps = if cell.is_padding() { values } else { self.padded_steps - 1 };
            self.padded_steps == 0
        };
        cells.iter().position(has_left).map_or(cells.len(), |last| last + 1)
    }

    /// How many of them go in before padding comes, or the end of a ring.
    #[inline(never)]
    fn plain_steps(&self, cells: &[Cell<C>], values: usize) -> usize {
        const AT_ONCE: usize = 32;
        let to_end = |ring: &Ring<C>| ring.ahead().len() / values;
        let cells = &cells[..self.lines.iter().map(to_end).fold(cells.len(), usize::min)];
        let is_plain = |some: &&[Cell<C>; AT_ONCE]| {
            !some.iter().fold(false, |has_padding, cell| has_padding | cell.is_padding())
        };
        let passed = AT_ONCE * cells.as_chunks().0.iter().take_while(is_plain).count();
        passed + cells[passed..].iter().take_while(|cell| !cell.is_padding()).count()
    }

    /// For a game of lines, while the band has no padding and no ring comes to its end. Long rows have few other steps.
    /// With nothing to look up, a step has half the instructions, and each vector is done with before the next.
    #[inline(always)]
    fn pass_plain<S: Simd, const LINES: usize>(&mut self, simd: S, cells: &mut [Cell<C>]) {
        let length = C::Vector::<S>::LEN;
        let values = values::<C, S>(simd);
        let mut held = self.inside.hold(simd);
        let rings: &mut [_; LINES] = self.lines.as_mut_array().expect("it has so many lines");
        let mut rings =
            rings.each_mut().map(|ring| ring.take(values * cells.len()).chunks_exact_mut(values));
        let none = C::Vector::<S>::splat(simd, C::zero());
        for cell in cells {
            held.admit(cell);
            let places = rings.each_mut().map(|ring| ring.next().expect("each cell has a place"));
            for vector in 0..VECTORS {
                let mut highest = [none; LINES];
                let mut to_beat = none;
                for line in 0..LINES {
                    highest[line] = C::Vector::<S>::from_slice(
                        simd,
                        &places[line][vector * length..][..length],
                    );
                    to_beat = to_beat.max(highest[line]);
                }
                let made = held.offer(vector, to_beat, !none);
                for line in 0..LINES {
                    highest[line]
                        .max(made)
                        .store_slice(&mut places[line][vector * length..][..length]);
                }
            }
        }
        self.inside.put_back(&held);
    }

    #[inline(always)]
    fn pass_any<S: Simd>(&mut self, simd: S, cells: &mut [Cell<C>]) {
        let none = C::Vector::<S>::splat(simd, C::zero());
        let mut held = self.inside.hold(simd);
        for cell in cells {
            held.admit(cell);
            let mut to_beat = [none; VECTORS];
            for ring in &self.lines {
                raise::<C, S>(&mut to_beat, &load(simd, ring.ahead()));
            }
            for ring in &self.others {
                ring.gather(simd, &ring.offsets.apexes, &mut to_beat);
            }

            let mut made = [none; VECTORS];
            // Padding must not hand on what the row before it has taken, so nothing is kept above this.
            let mut ceiling = [none; VECTORS];
            for vector in 0..VECTORS {
                ceiling[vector] = held.live(vector);
                made[vector] = held.offer(vector, to_beat[vector], ceiling[vector]);
            }

            for ring in &mut self.lines {
                let mut highest = load(simd, ring.ahead());
                raise::<C, S>(&mut highest, &made);
                ring.keep(simd, &under::<C, S>(highest, &ceiling));
            }
            for ring in &mut self.others {
                let mut highest = made;
                ring.gather(simd, &ring.offsets.generators, &mut highest);
                ring.keep(simd, &under::<C, S>(highest, &ceiling));
            }
        }
        self.inside.put_back(&held);
    }
}
