//! Reach sets: the mex without a visit to any option.
//!
//! A *facet* is a largest set of heaps that one move may lower. The values that a position reaches by
//! lowering heaps of a facet are those that its neighbours, one token down in each of these heaps, have or
//! reach. So each facet keeps one bit set for each position, the mex is the first zero of their union, and
//! the time goes with the width of a set and not with the number of options.
//!
//! The engine steps along its longest heap, a *column* at a time, and through a column by *lines* along its
//! next longest. A facet overwrites its sets along its own outermost heap, so it keeps one slab of them.

use smallvec::smallvec;

use super::{Block, Context, Cost, Region, Sink, page_sides, vectorised};
use crate::error::Result;
use crate::game::Shape;

/// The window of values moves by half a word, so that a narrow one always fits a single word.
const SLIDE: u64 = 32;

/// How a region is laid out. It needs two heaps or more.
pub struct Reach {
    wanted: Region,
    /// The heaps, outermost first.
    order: Vec<usize>,
    /// How many sizes each of them runs through, from 0.
    lengths: Vec<u64>,
    /// Where known, how far below the column's number a value can lie. The window then slides.
    lag: Option<u64>,
    /// The words in one set.
    words: u64,
}

impl Reach {
    pub fn new(shape: &Shape, wanted: &Region, shortcuts: bool) -> Self {
        let length = |heap: usize| wanted.0[heap].end;
        let auxiliary = shape.as_auxiliary().filter(|_| shortcuts);
        let mut order: Vec<usize> = (0..wanted.0.len()).collect();
        let is_nim =
            |heap: usize| auxiliary.as_ref().is_none_or(|heaps| heaps.auxiliary != Some(heap));
        order.sort_by_key(|&heap| std::cmp::Reverse((is_nim(heap), length(heap))));
        order[1..].sort_by_key(|&heap| length(heap));
        // By the bounds, the other Nim heaps lower a value by at most their sum.
        let others =
            order[1..].iter().filter(|&&heap| is_nim(heap)).map(|&heap| length(heap) - 1).sum();
        let lag = auxiliary.is_some().then_some(others);
        let depth = wanted.greatest_depth();
        let span = lag.map_or(depth, |lag| depth.min(SLIDE + lag + depth - length(order[0])));
        let lengths = order.iter().map(|&heap| length(heap)).collect();
        Self { wanted: wanted.clone(), order, lengths, lag, words: span / 64 + 1 }
    }

    pub fn cost(&self, facets: f64) -> Cost {
        let column: f64 = self.lengths[1..].iter().map(|&length| length as f64).product();
        let lines = self.lengths[0] as f64 * column / self.lengths[self.lengths.len() - 1] as f64;
        let cells = self.lengths[0] as f64 * column;
        let words = self.words as f64;
        // A value must fit a block's offsets.
        let overflow = if self.words < 1 << 24 { 0.0 } else { f64::INFINITY };
        Cost {
            seconds: (lines * (10.0 + 8.0 * facets) + cells * (2.0 + words * (0.5 + 0.3 * facets)))
                * 1e-9,
            bytes: column * (8.0 * words * facets + 4.0 * self.columns_per_block() as f64)
                + overflow,
        }
    }

    fn columns_per_block(&self) -> u64 {
        page_sides(&self.wanted)[self.order[0]]
    }

    /// The least value that the window holds at `column`.
    fn floor(&self, column: u64) -> u64 {
        self.lag.map_or(0, |lag| column.saturating_sub(lag) / SLIDE * SLIDE)
    }

    pub fn run(&self, context: &Context, facets: &[Vec<usize>], sink: &dyn Sink) -> Result<()> {
        let mut charge = context.budget.charge();
        charge.set(self.cost(facets.len() as f64).bytes as usize)?;
        let mut sets = Sets::new(self, facets);
        let columns = self.columns_per_block();
        let layout = Region::from_sides(&[&[columns], &self.lengths[1..]].concat());
        let mut block = Block {
            region: self.wanted.clone(),
            strides: smallvec![0; self.order.len()],
            base: 0,
            offsets: &[],
        };
        for ((&heap, stride), &length) in self.order.iter().zip(layout.strides()).zip(&self.lengths)
        {
            (block.region.0[heap], block.strides[heap]) = (0..length, stride);
        }
        let mut offsets = vec![0; layout.cells() as usize];
        let lines = Region::from_sides(&self.lengths[..self.lengths.len() - 1]);
        let mut line = lines.origin();
        let lines_per_report = (1 << 20) / sets.seen.len() + 1;
        for first in (0..self.lengths[0]).step_by(columns as usize) {
            let end = self.lengths[0].min(first + columns);
            let base = self.floor(first);
            let cells = offsets.len() / columns as usize * (end - first) as usize;
            for batch in offsets[..cells].chunks_mut(sets.line_length * lines_per_report) {
                context.report("reach sets", Some(line[0] as f64 / self.lengths[0] as f64))?;
                vectorised(
                    context.level,
                    #[inline(always)]
                    || {
                        for offsets in batch.chunks_exact_mut(sets.line_length) {
                            sets.slide_to(self.floor(line[0]));
                            sets.step(&line, (sets.floor - base) as u32, offsets);
                            lines.advance(&mut line);
                        }
                    },
                );
            }
            block.region.0[self.order[0]] = first..end;
            let block = Block {
                region: block.region.clone(),
                strides: block.strides.clone(),
                base,
                offsets: &offsets,
            };
            block.clipped(&self.wanted).map_or(Ok(()), |block| sink.block(&block))?;
        }
        Ok(())
    }
}

/// One facet's sets: for each position, the values of it and of all below it in the facet's heaps.
struct Facet {
    outermost: usize,
    /// The facet's other axes, but for the one along the line.
    inner: Vec<usize>,
    includes_line: bool,
    /// Indexed by the axes inside the outermost.
    sets: Vec<u64>,
    /// Where the current line starts in `sets`.
    start: usize,
}

struct Sets {
    facets: Vec<Facet>,
    words: usize,
    line_length: usize,
    /// In words, for each axis but the line's.
    strides: Vec<usize>,
    /// The value that bit 0 stands for. Every lower value is an option's.
    floor: u64,
    /// For each cell of the line, the values reached in other lines.
    seen: Vec<u64>,
    /// For each cell of the line, the values of it and of the cells before it.
    along: Vec<u64>,
}

impl Sets {
    fn new(reach: &Reach, facets: &[Vec<usize>]) -> Self {
        let last = reach.order.len() - 1;
        let (words, line_length) = (reach.words as usize, reach.lengths[last] as usize);
        let stride =
            |axis: usize| words * reach.lengths[axis + 1..].iter().product::<u64>() as usize;
        let strides: Vec<usize> = (0..last).map(stride).collect();
        let facet = |heaps: &Vec<usize>| {
            let mut axes = (0..last).filter(|&axis| heaps.contains(&reach.order[axis]));
            // A facet of the line's heap alone needs nothing but `along`.
            let outermost = axes.next()?;
            let includes_line = heaps.contains(&reach.order[last]);
            Some(Facet {
                outermost,
                inner: axes.collect(),
                includes_line,
                sets: vec![0; strides[outermost]],
                start: 0,
            })
        };
        let facets = facets.iter().filter_map(facet).collect();
        let line = vec![0; words * line_length];
        Self { facets, words, line_length, strides, floor: 0, seen: line.clone(), along: line }
    }

    #[inline(always)]
    fn slide_to(&mut self, floor: u64) {
        if floor == self.floor {
            return;
        }
        self.floor = floor;
        // Only these facets outlast a column.
        for facet in self.facets.iter_mut().filter(|facet| facet.outermost == 0) {
            for set in facet.sets.chunks_exact_mut(self.words) {
                for word in 0..set.len() {
                    set[word] = set[word] >> SLIDE
                        | set.get(word + 1).map_or(0, |next| next << (64 - SLIDE));
                }
            }
        }
    }

    /// Solves one line. `offsets` gets each value less the floor, plus `lift`.
    #[inline(always)]
    fn step(&mut self, line: &[u64], lift: u32, offsets: &mut [u32]) {
        let size = self.seen.len();
        self.seen.fill(0);
        for facet in &mut self.facets {
            facet.start = (facet.outermost + 1..line.len())
                .map(|axis| line[axis] as usize * self.strides[axis])
                .sum();
            let (earlier, own) = facet.sets.split_at_mut(facet.start);
            let own = &mut own[..size];
            if line[facet.outermost] == 0 {
                own.fill(0);
            }
            for &axis in facet.inner.iter().filter(|&&axis| line[axis] > 0) {
                unite(own, &earlier[facet.start - self.strides[axis]..]);
            }
            unite(&mut self.seen, own);
        }
        self.mex_along_line(offsets);
        for facet in &mut self.facets {
            let own = &mut facet.sets[facet.start..][..size];
            if facet.includes_line {
                unite(own, &self.along);
            } else {
                for (cell, &bit) in offsets.iter().enumerate() {
                    own[cell * self.words + bit as usize / 64] |= 1 << (bit % 64);
                }
            }
        }
        offsets.iter_mut().for_each(|offset| *offset += lift);
    }

    /// The one part that is serial: each cell also sees the values before it in the line.
    /// A value is at most the depth, which the window holds, so there is always a zero to find.
    #[inline(always)]
    fn mex_along_line(&mut self, bits: &mut [u32]) {
        match self.words {
            1 => return self.mex_in_registers::<1>(bits),
            2 => return self.mex_in_registers::<2>(bits),
            3 => return self.mex_in_registers::<3>(bits),
            4 => return self.mex_in_registers::<4>(bits),
            _ => {}
        }
        let words = self.words;
        let mut so_far = vec![0; words];
        let sets = self.seen.chunks_exact(words).zip(self.along.chunks_exact_mut(words));
        for ((seen, along), bit) in sets.zip(bits) {
            let word = seen
                .iter()
                .zip(&so_far)
                .take_while(|&(seen, so_far)| seen | so_far == u64::MAX)
                .count();
            let place = (seen[word] | so_far[word]).trailing_ones();
            along.copy_from_slice(&so_far);
            so_far[word] |= 1 << place;
            along[word] = so_far[word];
            *bit = 64 * word as u32 + place;
        }
    }

    /// Without a branch: adding 1 to a set carries as far as its first zero.
    #[inline(always)]
    fn mex_in_registers<const WORDS: usize>(&mut self, bits: &mut [u32]) {
        let mut so_far = [0u64; WORDS];
        let sets = self.seen.as_chunks::<WORDS>().0.iter().zip(self.along.as_chunks_mut().0);
        for ((seen, along), bit) in sets.zip(bits) {
            let mut carry = true;
            *bit = 0;
            for (seen, so_far) in seen.iter().zip(&mut so_far) {
                let set = seen | *so_far;
                *bit += u32::from(carry) * set.trailing_ones();
                let raised;
                (raised, carry) = set.overflowing_add(carry.into());
                *so_far |= raised & !set;
            }
            *along = so_far;
        }
    }
}

#[inline(always)]
fn unite(sets: &mut [u64], others: &[u64]) {
    sets.iter_mut().zip(others).for_each(|(word, other)| *word |= other);
}
